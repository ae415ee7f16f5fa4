// Writes all of the moves' section that comes before its key poses.
#ifndef LOPE_PACK_MOVES_H
#define LOPE_PACK_MOVES_H

#include "pack/writer.h"
#include "scene/gait_moves.h"

// `height` is as the reader will get it.
void write_moves_plan(Writer *writer, const lopei_moves *plan, float height);

#endif
