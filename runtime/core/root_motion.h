/* Extracts a clip's root motion from its keys. */
#ifndef LOPE_CORE_ROOT_MOTION_H
#define LOPE_CORE_ROOT_MOTION_H

#include "core/layout.h"

/* Fills clip->path. */
LOPEI_PRIVATE void lopei_trace_path(const lope_character *character, lopei_clip *clip);

#endif
