/* Collide and slide, for a round body against the ground's cliffs. */
#include "walker/walls.h"

#include "walker/ground.h"
#include "walker/spring.h"
#include "walker/steering.h"

/* Of the speed wanted. With less than this along a wall, it stands and faces it. */
#define LOPEI_MIN_SLIDE 0.3f
#define LOPEI_BUMP_RATE 25.0f /* a second: how fast the pose loses its speed into a wall */

static lope_vec3 without_part_into(lope_vec3 v, lope_vec3 wall, float share) {
    return lopei_sub(v, lopei_scale(wall, share * lopei_max(lopei_dot(v, wall), 0)));
}

lope_vec3 lopei_steer_along_wall(lope_walker *walker, lopei_intent *intent) {
    lope_vec3 going = intent->speed > 0 ? intent->velocity : walker->velocity;
    if (lopei_ground_length(going) == 0)
        return lopei_v3(0, 0, 0);
    lope_vec3 wall = lopei_find_wall(walker, going);
    /* In the air it keeps pushing, so as to go on when it has risen over the top. */
    if (lopei_dot(wall, intent->velocity) <= 0 || walker->airborne)
        return wall;
    lope_vec3 slide = without_part_into(intent->velocity, wall, 1);
    if (lopei_length(slide) < LOPEI_MIN_SLIDE * intent->speed) {
        slide = lopei_v3(0, 0, 0);
        intent->has_facing = true;
    }
    lopei_redirect(walker, slide, intent);
    return wall;
}

lope_vec3 lopei_stop_at_wall(lope_walker *walker, lope_vec3 wall, lope_vec3 moved, float seconds) {
    lopei_travel *travel = &walker->internal.travel;
    if (lopei_dot(wall, moved) > 0) {
        moved = without_part_into(moved, wall, 1);
        walker->velocity = without_part_into(walker->velocity, wall, 1);
        if (!walker->airborne) {
            lopei_start_drifting(walker);
            lope_vec3 drift = without_part_into(lopei_shown_velocity(walker), wall,
                                                lopei_smoothing_weight(LOPEI_BUMP_RATE * seconds));
            travel->drift_x.value = drift.x;
            travel->drift_z.value = drift.z;
        }
    }
    /* A corner can slip between the probes round the body, but never under its middle. */
    if (lopei_is_wall(walker, lopei_add(walker->position, moved)) &&
        !lopei_is_wall(walker, walker->position))
        moved.x = moved.z = walker->velocity.x = walker->velocity.z = 0;
    return moved;
}
