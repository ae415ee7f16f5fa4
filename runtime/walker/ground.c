/* Probes the game's ground, which is only a height at each position. A wall or a ledge is a change
 * of more than max_step between two probes that are close together. */
#include "walker/ground.h"

#include "rig/guard.h"

/* In leg lengths. */
#define LOPEI_PROBE_SPACING 0.3f /* about a stair's tread */
#define LOPEI_BODY_RADIUS 0.4f
enum { LOPEI_MAX_PROBES = 12, LOPEI_EDGE_BISECTIONS = 3, LOPEI_WALL_BISECTIONS = 8 };

float lopei_ground_at(const lope_walker *walker, lope_vec3 position) {
    return lopei_usable_or(walker->ground(walker->user, position.x, position.z),
                           walker->internal.support.ground);
}

float lopei_trace_ground(const lope_walker *walker, lope_vec3 to, lope_vec3 *reached) {
    lope_vec3 from = {walker->position.x, walker->internal.support.ground, walker->position.z};
    *reached = lopei_on_ground(walker, to);
    if (fabsf(reached->y - from.y) <= walker->max_step)
        return 0;
    float spacing = LOPEI_PROBE_SPACING * lopei_leg_length(lopei_gait_of(walker));
    int count =
        1 + (int)lopei_min(lopei_ground_length(lopei_sub(to, from)) / spacing, LOPEI_MAX_PROBES);
    *reached = from;
    for (int i = 1; i <= count; i++) {
        lope_vec3 next = lopei_on_ground(walker, lopei_lerp(from, to, (float)i / (float)count));
        float step = next.y - reached->y;
        if (fabsf(step) > walker->max_step) {
            for (int k = 0; k < LOPEI_EDGE_BISECTIONS; k++) {
                lope_vec3 middle = lopei_on_ground(walker, lopei_lerp(*reached, next, 0.5f));
                *(fabsf(middle.y - reached->y) < fabsf(step) / 2 ? reached : &next) = middle;
            }
            return step;
        }
        *reached = next;
    }
    return 0;
}

bool lopei_is_wall(const lope_walker *walker, lope_vec3 position) {
    float feet = lopei_max(walker->position.y, walker->internal.support.ground);
    return lopei_ground_at(walker, position) > feet + walker->max_step;
}

/* Metres from the walker's position to the front of its body. */
static float body_radius(const lopei_gait *gait) {
    float forefeet = gait->foot_count == 4 ? gait->legs[LOPE_LEFT_FOREFOOT].idle.translation.z : 0;
    return LOPEI_BODY_RADIUS * lopei_leg_length(gait) + lopei_max(forefeet, 0);
}

static bool touches_wall(const lope_walker *walker, float heading) {
    lope_vec3 reached, rim = lopei_along_heading(heading, body_radius(lopei_gait_of(walker)));
    rim = lopei_add(walker->position, rim);
    return lopei_is_wall(walker, rim) &&
           (walker->airborne || lopei_trace_ground(walker, rim, &reached) > 0);
}

/* A wall cuts an arc off the circle round the body, and faces the middle of that arc. */
lope_vec3 lopei_find_wall(const lope_walker *walker, lope_vec3 velocity) {
    const float sides[] = {0, -1, 1}; /* radians */
    float heading = lopei_heading_of(velocity);
    for (int i = 0; i < 3; i++) {
        if (!touches_wall(walker, heading + sides[i]))
            continue;
        float ends[2] = {heading + sides[i], heading + sides[i]}, span = LOPEI_TURN / 4;
        for (int k = 0; k < LOPEI_WALL_BISECTIONS; k++) {
            ends[0] -= touches_wall(walker, ends[0] - span) ? span : 0;
            ends[1] += touches_wall(walker, ends[1] + span) ? span : 0;
            span /= 2;
        }
        return lopei_along_heading((ends[0] + ends[1]) / 2, 1);
    }
    return lopei_v3(0, 0, 0);
}
