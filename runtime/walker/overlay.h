/* The clip that a walker plays over its gait. */
#ifndef LOPE_WALKER_OVERLAY_H
#define LOPE_WALKER_OVERLAY_H

#include "core/private.h"
#include "lope_walker.h"

/* Advances its time and its fade. */
LOPEI_PRIVATE void lopei_advance_overlay(lope_walker *walker, float seconds);
/* Samples it into `spare`, and blends that into `pose`. */
LOPEI_PRIVATE void lopei_blend_overlay(const lope_walker *walker, lope_pose *pose,
                                       lope_pose *spare);

#endif
