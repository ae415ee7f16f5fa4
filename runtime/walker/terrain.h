/* How the body sits on uneven ground: tilted to it, and low enough for its lowest foot. */
#ifndef LOPE_WALKER_TERRAIN_H
#define LOPE_WALKER_TERRAIN_H

#include "rig/joints.h"
#include "walker/blend.h"

/* Call it after the feet have moved. */
LOPEI_PRIVATE void lopei_settle_on_terrain(lope_walker *walker, const lopei_blend *blend,
                                           float seconds);
/* The same at once, for a walker that has been placed. */
LOPEI_PRIVATE void lopei_place_on_terrain(lope_walker *walker, const lopei_blend *blend);

/* How far a slope moves a foot from its stance, in the world. `facing` is the legs'. */
LOPEI_PRIVATE lope_vec3 lopei_shift_on_slope(const lope_walker *walker, const lopei_stance *stance,
                                             lope_quat facing);
/* From a level body to one that is tilted to the ground, in leg space. */
LOPEI_PRIVATE lopei_rigid lopei_tilt_of(const lope_walker *walker);

static inline bool lopei_is_tilted(const lope_walker *walker) {
    const lopei_terrain *terrain = &walker->internal.terrain;
    return terrain->rise_left.value != 0 || terrain->rise_ahead.value != 0;
}

/* Metres that the plane which the body is tilted to is above the walker, at a point in leg space.
 */
static inline float lopei_plane_height(const lope_walker *walker, float x, float z) {
    const lopei_terrain *terrain = &walker->internal.terrain;
    return terrain->rise_left.value * x + terrain->rise_ahead.value * z;
}

#endif
