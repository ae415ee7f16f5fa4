/* A foot lies along a slope, stands wholly on one stair, and keeps off walls and ledges. */
#include "walker/foothold.h"

#include "rig/maths.h"
#include "walker/ground.h"

/* In leg lengths. */
#define LOPEI_HEEL 0.08f          /* behind the ankle */
#define LOPEI_TOE_ROOM 0.05f      /* in front of the toes, for lifting them past a riser */
#define LOPEI_MIN_EDGE 0.03f      /* a lower one is only a rough slope */
#define LOPEI_MAX_SHORT_STEP 0.4f /* a step is cut no shorter than this, to stay on a ledge */
#define LOPEI_MAX_HURDLE 0.4f
enum { LOPEI_STAIR_BISECTIONS = 4, LOPEI_HURDLE_PROBES = 8 };

/* Metres from the ankle to about the tips of the toes. */
static float foot_length_of(const lopei_leg *leg) {
    return 1.6f * lopei_ground_length(lopei_rotate(leg->flat, leg->to_ball)) + leg->length / 50;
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

/* The ground between two near points. */
typedef struct lopei_profile {
    float rise;   /* metres, from the first to the second */
    bool is_edge; /* all at once, rather than as a slope */
} lopei_profile;

static lopei_profile profile_of(const lope_walker *walker, lope_vec3 from, lope_vec3 to) {
    float start = lopei_ground_at(walker, from);
    lopei_profile profile = {lopei_ground_at(walker, to) - start, false};
    float size = fabsf(profile.rise);
    if (size > LOPEI_MIN_EDGE * lopei_leg_length(lopei_gait_of(walker))) {
        /* A quarter of the way, since two stairs would look like a slope from their middle. */
        float bulge =
            lopei_ground_at(walker, lopei_lerp(from, to, 0.25f)) - start - profile.rise / 4;
        profile.is_edge =
            fabsf(bulge) > size / 5 || size > 1.2f * lopei_ground_length(lopei_sub(to, from));
    }
    return profile;
}

/* The fraction of the way at which the first edge is. */
static float find_edge(const lope_walker *walker, lope_vec3 from, lope_vec3 to, float rise) {
    float start = lopei_ground_at(walker, from), at = 0.5f, span = 0.25f;
    for (int i = 0; i < LOPEI_STAIR_BISECTIONS; i++) {
        float change = lopei_ground_at(walker, lopei_lerp(from, to, at)) - start;
        at += fabsf(change) < fabsf(rise) / 3 ? span : -span;
        span /= 2;
    }
    return at;
}

/* Moves a foot that lies across an edge, from `heel` to `toes`, by the least that will do. Either
 * all of it is on the lower tread, or the part that takes the weight is on the upper one. */
static void settle_on_stair(const lope_walker *walker, lope_vec3 heel, lope_vec3 toes, float rise,
                            lopei_step *step) {
    const float on_top_by_toes = 0.45f, on_top_by_heel = 0.7f, past_the_end = 0.04f;
    float edge = find_edge(walker, heel, toes, rise), up = rise > 0 ? past_the_end : -past_the_end;
    float upper = lopei_ground_at(walker, lopei_lerp(heel, toes, edge + up));
    float lower = lopei_ground_at(walker, lopei_lerp(heel, toes, edge - up));
    float to_upper = edge - (rise > 0 ? on_top_by_toes : on_top_by_heel);
    float to_lower = edge - (rise > 0 ? 1 : 0) - up;
    bool meets_next_riser = rise > 1.5f * (upper - lower);
    if (to_upper * rise < 0 && !meets_next_riser)
        to_upper = 0;
    bool goes_up = fabsf(to_upper) < fabsf(to_lower);
    if (fabsf((goes_up ? upper : lower) - step->goal.y) > walker->max_step)
        goes_up = !goes_up;
    float height = goes_up ? upper : lower;
    if (fabsf(height - step->goal.y) > walker->max_step)
        return;
    step->goal =
        lopei_add(step->goal, lopei_scale(lopei_sub(toes, heel), goes_up ? to_upper : to_lower));
    step->goal.y = height;
}

void lopei_fit_goal_to_ground(const lope_walker *walker, const lopei_leg *leg, lopei_step *step) {
    float length = foot_length_of(leg) + LOPEI_TOE_ROOM * leg->length,
          back = LOPEI_HEEL * leg->length;
    if (!keep_goal_reachable(walker, leg, length, step))
        return;
    lope_vec3 ahead = lopei_rotate(step->goal_rotation, lopei_v3(0, 0, 1));
    lope_vec3 left = lopei_scale(lopei_v3(ahead.z, 0, -ahead.x), back);
    lope_vec3 heel = lopei_sub(step->goal, lopei_scale(ahead, back));
    lope_vec3 toes = lopei_add(step->goal, lopei_scale(ahead, length));
    lopei_profile along = profile_of(walker, heel, toes);
    lopei_profile across =
        profile_of(walker, lopei_sub(step->goal, left), lopei_add(step->goal, left));
    if (along.is_edge)
        settle_on_stair(walker, heel, toes, along.rise, step);
    lope_vec3 normal = {across.is_edge ? 0 : -across.rise / (2 * back), 1,
                        along.is_edge ? 0 : -along.rise / (length + back)};
    step->goal_rotation =
        lopei_quat_mul(step->goal_rotation, lopei_rotation_between(lopei_v3(0, 1, 0), normal));
}

/* Going up, it is the toes that would catch. */
float lopei_hurdle_between(const lope_walker *walker, const lopei_leg *leg, lope_vec3 from,
                           lope_vec3 to) {
    float distance = lopei_ground_length(lopei_sub(to, from)), highest = 0;
    for (int i = 1; i < LOPEI_HURDLE_PROBES; i++) {
        lope_vec3 point = lopei_lerp(from, to, (float)i / (float)LOPEI_HURDLE_PROBES);
        float height = lopei_ground_at(walker, point) - point.y;
        highest = lopei_max(highest, height < walker->max_step ? height : 0);
    }
    float toes =
        lopei_max(to.y - from.y, 0) * foot_length_of(leg) / (distance + foot_length_of(leg));
    return lopei_min(highest + lopei_min(toes, highest), LOPEI_MAX_HURDLE * leg->length);
}
