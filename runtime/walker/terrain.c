/* Two legs stay upright on a slope; more legs tilt the body with it. Whatever a foot is still below
 * that plane, the hips are lowered by: through a spring, and from before the foot lands, since hips
 * that followed each foot exactly would lurch at every step. */
#include "walker/terrain.h"

#include "walker/ground.h"
#include "walker/spring.h"

#include <string.h>

/* Stiffnesses, in radians a second. */
#define LOPEI_TILT_STIFFNESS 12.0f
#define LOPEI_DROP_STIFFNESS 14.0f
#define LOPEI_CLIMB_LEAN_STIFFNESS 6.0f /* slow enough not to nod at each stair */

#define LOPEI_MAX_TILT 0.7f /* metres in a metre */
/* Leg lengths of a step's depth that the foot makes up by pointing its toes. */
#define LOPEI_TIPTOE 0.03f
#define LOPEI_MAX_RAISE                                                                            \
    0.1f /* leg lengths that the hips rise when every foot is on higher ground */
/* In leg lengths, for each metre that the ground rises in one. */
#define LOPEI_UPHILL_SHIFT 0.35f /* of a tilted body, to stay over its feet */
#define LOPEI_TILTED_DROP 0.15f  /* and down, as its legs then slant */
/* Of the length of a stance, likewise: upright legs tread uphill, where they have length to spare.
 */
#define LOPEI_UPHILL_TREAD 0.2f

/* The ground's rise in a metre, between two points this far to either side of the walker. */
static float slope_across(const lope_walker *walker, lope_vec3 half) {
    lope_vec3 high, low;
    lopei_trace_ground(walker, lopei_add(walker->position, half), &high);
    lopei_trace_ground(walker, lopei_sub(walker->position, half), &low);
    return lopei_clamp((high.y - low.y) / (2 * lopei_length(half)), -LOPEI_MAX_TILT,
                       LOPEI_MAX_TILT);
}

/* The rise in a metre to the left (x) and ahead (z). In the air the body points along its path. */
static lope_vec3 tilt_wanted(const lope_walker *walker) {
    const lopei_gait *gait = lopei_gait_of(walker);
    lope_vec3 tilt = {0, 0, 0};
    if (gait->foot_count == 2 || gait->plain)
        return tilt;
    float leg = lopei_leg_length(gait);
    if (walker->airborne) {
        tilt.z = walker->velocity.y / (2 * walker->speed + 10 * leg);
        tilt.z =
            lopei_clamp(tilt.z, -LOPEI_MAX_TILT, LOPEI_MAX_TILT) * walker->internal.travel.along;
    } else if (walker->ground) {
        float heading = walker->heading + walker->internal.travel.leg_yaw.value;
        lope_vec3 ahead = lopei_along_heading(heading, 1), left = {ahead.z, 0, -ahead.x};
        tilt.z = slope_across(walker, lopei_scale(ahead, lopei_max(gait->spread.z, leg / 2)));
        if (gait->spread.x >
            leg / 2) /* legs that are under the body keep it level from side to side */
            tilt.x = slope_across(walker, lopei_scale(left, gait->spread.x));
    }
    return tilt;
}

/* Metres that a foot is below the body's plane, at the worst moment of its current or next stance:
 * as it lands going down, and as it lifts off going up. */
static float depth_of_step(const lope_walker *walker, const lopei_blend *blend, int foot) {
    const lopei_step *step = &walker->internal.steps[foot];
    const lopei_stance *stance = &blend->stances[foot];
    float plane = walker->position.y + lopei_plane_height(walker, stance->x, stance->z);
    float climb = walker->internal.support.rise.value * blend->pace.stride; /* in a cycle */
    float tilted =
        lopei_plane_height(walker, 0, walker->internal.travel.along) * blend->pace.stride;
    float in_stance = lopei_max(climb - tilted, 0) * stance->duty;
    if (step->in_stance)
        return plane - step->goal.y + (1 - step->progress) * in_stance +
               (0.5f - step->progress) * stance->duty * tilted;
    float depth = plane - step->goal.y + (1 - step->progress) * (1 - stance->duty) * climb +
                  in_stance + stance->duty * tilted / 2;
    return lopei_min(depth, depth * lopei_smoothstep(2 * step->progress));
}

static float drop_wanted(const lope_walker *walker, const lopei_blend *blend) {
    const lopei_gait *gait = lopei_gait_of(walker);
    if (!walker->ground || walker->airborne || !gait->locks_feet)
        return 0;
    float leg = lopei_leg_length(gait), depth = -LOPEI_MAX_RAISE * leg;
    for (int foot = 0; foot < gait->foot_count; foot++)
        depth = lopei_max(depth, depth_of_step(walker, blend, foot));
    float steepness = lopei_min(3 * fabsf(walker->internal.support.rise.value), 1);
    return depth - LOPEI_TIPTOE * leg * steepness;
}

void lopei_settle_on_terrain(lope_walker *walker, const lopei_blend *blend, float seconds) {
    lopei_terrain *terrain = &walker->internal.terrain;
    lope_vec3 tilt = tilt_wanted(walker);
    lopei_settle(&terrain->rise_left, tilt.x, LOPEI_TILT_STIFFNESS, seconds);
    lopei_settle(&terrain->rise_ahead, tilt.z, LOPEI_TILT_STIFFNESS, seconds);
    float climb = walker->internal.support.rise.value * walker->internal.travel.along;
    lopei_settle(&terrain->climb, lopei_clamp(climb, -LOPEI_MAX_TILT, LOPEI_MAX_TILT),
                 LOPEI_CLIMB_LEAN_STIFFNESS, seconds);
    lopei_settle(&terrain->drop, drop_wanted(walker, blend), LOPEI_DROP_STIFFNESS, seconds);
}

void lopei_place_on_terrain(lope_walker *walker, const lopei_blend *blend) {
    lopei_terrain *terrain = &walker->internal.terrain;
    lope_vec3 tilt = tilt_wanted(walker);
    memset(terrain, 0, sizeof *terrain);
    terrain->rise_left.value = tilt.x;
    terrain->rise_ahead.value = tilt.z;
    terrain->drop.value = drop_wanted(walker, blend);
}

lope_vec3 lopei_shift_on_slope(const lope_walker *walker, const lopei_stance *stance,
                               lope_quat facing) {
    const lopei_terrain *terrain = &walker->internal.terrain;
    lope_vec3 shift = {0, 0, 0};
    if (lopei_gait_of(walker)->foot_count == 2) {
        float rise =
            lopei_clamp(walker->internal.support.rise.value, -LOPEI_MAX_TILT, LOPEI_MAX_TILT);
        shift = lopei_v3(walker->internal.travel.across, 0, walker->internal.travel.along);
        float behind = lopei_max(-stance->z * shift.z * (rise > 0 ? 1.0f : -1.0f),
                                 0); /* downhill of the hips */
        shift = lopei_scale(shift, rise * (LOPEI_UPHILL_TREAD * stance->duty * walker->stride +
                                           behind / LOPEI_MAX_TILT));
    } else { /* seen from above, a tilted body is shorter */
        float rise = terrain->rise_ahead.value;
        shift.z = stance->z * (1 / sqrtf(1 + rise * rise) - 1);
    }
    return lopei_rotate(facing, shift);
}

lopei_rigid lopei_tilt_of(const lope_walker *walker) {
    const lopei_terrain *terrain = &walker->internal.terrain;
    lope_vec3 uphill = {terrain->rise_left.value, 0, terrain->rise_ahead.value};
    float square = lopei_dot(uphill, uphill), leg = lopei_leg_length(lopei_gait_of(walker));
    lopei_rigid tilt = {
        lopei_rotation_between(lopei_v3(0, 1, 0), lopei_v3(-uphill.x, 1, -uphill.z)),
        lopei_scale(uphill, LOPEI_UPHILL_SHIFT * leg)};
    tilt.origin.y = (LOPEI_UPHILL_SHIFT - 2 * LOPEI_TILTED_DROP) * leg * square;
    return tilt;
}
