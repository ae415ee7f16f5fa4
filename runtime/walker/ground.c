/* Probes the game's ground, which is only a height at each position. A wall or a ledge is a change
 * of more than max_step between two probes that are close together. */
#include "walker/ground.h"

#include "rig/guard.h"

/* In leg lengths. */
#define LOPEI_PROBE_SPACING 0.3f /* about a stair's tread */
#define LOPEI_BODY_RADIUS 0.4f
#define LOPEI_HEEL 0.08f          /* behind the ankle */
#define LOPEI_MAX_SHORT_STEP 0.4f /* a step is cut no shorter than this, to stay on a ledge */
enum { LOPEI_MAX_PROBES = 12, LOPEI_EDGE_BISECTIONS = 3, LOPEI_WALL_BISECTIONS = 8 };

float lopei_ground_at(const lope_walker *walker, lope_vec3 position) {
    return lopei_usable_or(walker->ground(walker->user, position.x, position.z),
                           walker->internal.support.ground);
}

static lope_vec3 on_ground(const lope_walker *walker, lope_vec3 position) {
    position.y = lopei_ground_at(walker, position);
    return position;
}

float lopei_trace_ground(const lope_walker *walker, lope_vec3 to, lope_vec3 *reached) {
    lope_vec3 from = {walker->position.x, walker->internal.support.ground, walker->position.z};
    *reached = on_ground(walker, to);
    if (fabsf(reached->y - from.y) <= walker->max_step)
        return 0;
    float spacing = LOPEI_PROBE_SPACING * lopei_leg_length(lopei_gait_of(walker));
    int count =
        1 + (int)lopei_min(lopei_ground_length(lopei_sub(to, from)) / spacing, LOPEI_MAX_PROBES);
    *reached = from;
    for (int i = 1; i <= count; i++) {
        lope_vec3 next = on_ground(walker, lopei_lerp(from, to, (float)i / (float)count));
        float step = next.y - reached->y;
        if (fabsf(step) > walker->max_step) {
            for (int k = 0; k < LOPEI_EDGE_BISECTIONS; k++) {
                lope_vec3 middle = on_ground(walker, lopei_lerp(*reached, next, 0.5f));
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

/* Keeps a goal out of a wall, and on the near side of a drop. Well past a drop the body will have
 * gone over before the foot comes down, so there it only keeps its height. True if it is then on
 * the ground. */
static bool keep_goal_reachable(const lope_walker *walker, const lopei_leg *leg, float foot_length,
                                lopei_step *step) {
    lope_vec3 edge;
    float obstacle = lopei_trace_ground(walker, step->goal, &edge);
    step->goal.y = edge.y;
    if (obstacle == 0)
        return true;
    lope_vec3 beyond = lopei_sub(step->goal, edge);
    if (obstacle < 0 && lopei_length(beyond) > LOPEI_MAX_SHORT_STEP * leg->length)
        return false;
    float margin = obstacle > 0 ? foot_length : foot_length / 2;
    step->goal = lopei_sub(edge, lopei_scale(lopei_normalise(beyond), margin));
    return false;
}

/* The ground's rise from the goal to `delta` away, as a slope. If there is an edge between, that is
 * 0, and `*edge` is where: a fraction of `delta`, negative for an edge that goes down. */
static float slope_from_goal(const lope_walker *walker, lope_vec3 at, lope_vec3 delta,
                             float *edge) {
    float span = lopei_length(delta);
    float far = lopei_ground_at(walker, lopei_add(at, delta)) - at.y;
    float middle = lopei_ground_at(walker, lopei_add(at, lopei_scale(delta, 0.5f))) - at.y;
    *edge = 0;
    if (fabsf(far) <= span && fabsf(2 * middle - far) <= fabsf(far) / 2) /* straight, not steep */
        return far / span;
    if (far != 0)
        *edge = (fabsf(2 * middle) > fabsf(far) ? 0.25f : 0.75f) * (far > 0 ? 1.0f : -1.0f);
    return 0;
}

void lopei_fit_goal_to_ground(const lope_walker *walker, const lopei_leg *leg, lopei_step *step) {
    /* To about the tips of the toes. */
    float length =
        1.6f * lopei_ground_length(lopei_rotate(leg->flat, leg->to_ball)) + leg->length / 50;
    if (!keep_goal_reachable(walker, leg, length, step))
        return;
    lope_vec3 toes = lopei_rotate(step->goal_rotation, lopei_v3(0, 0, length));
    lope_vec3 left = lopei_v3(toes.z, 0, -toes.x);
    float edge, roll = slope_from_goal(walker, step->goal, left, &edge);
    float pitch = slope_from_goal(walker, step->goal, toes, &edge);
    if (edge != 0) { /* on a stair: land wholly on the tread that has most of the foot */
        float heel = LOPEI_HEEL * leg->length / length;
        float shift = fabsf(edge) < 0.5f ? 0.5f + (edge < 0 ? heel : 0) : edge > 0 ? -0.5f : -0.25f;
        lope_vec3 moved = on_ground(walker, lopei_add(step->goal, lopei_scale(toes, shift)));
        if (fabsf(moved.y - step->goal.y) > walker->max_step)
            moved = on_ground(walker, lopei_sub(step->goal, lopei_scale(toes, 0.75f)));
        if (fabsf(moved.y - step->goal.y) <= walker->max_step)
            step->goal = moved;
    }
    lope_quat tilt = lopei_rotation_between(lopei_v3(0, 1, 0), lopei_v3(-roll, 1, -pitch));
    step->goal_rotation = lopei_quat_mul(step->goal_rotation, tilt);
}
