/* The last step of loading a gait: all that the loader knows of the walker. */
#ifndef LOPE_WALKER_GAIT_FINISH_H
#define LOPE_WALKER_GAIT_FINISH_H

#include "core/private.h"

struct lopei_gait;

/* Checks a decoded gait, whose keys are in place, and derives the rest. Call it after
 * lopei_finish_character. False means that the file is damaged. */
LOPEI_PRIVATE bool lopei_finish_gait(lope_character *character, struct lopei_gait *gait);

#endif
