// Writes all of a gait's section that comes before its key poses.
#ifndef LOPE_PACK_GAIT_H
#define LOPE_PACK_GAIT_H

#include "pack/writer.h"
#include "scene/gait.h"

// The plan's joints are numbered as in the packed skeleton. `height` is as the reader will get it.
void write_gait_plan(Writer *writer, const lopei_gait *plan, float height);
// The part of that which is one cycle.
void write_cycle(Writer *writer, const lopei_gait *plan, const lopei_cycle *cycle, float height);

#endif
