// From foot paths to the few numbers of a stance.
#include "gait/footing.h"

#include "gait/contact.h"
#include "gait/solve.h"

// Shares of a cycle. A walk's stances overlap, and a briefer one than a run's is a tap between
// frames.
#define OVERLAPPING 0.52f
#define BRIEFEST 0.14f
#define LONGEST 0.75f
// Radians of a foot's pitch.
#define STEEPEST_HEEL (-0.5f)
#define STEEPEST_BALL 1.1f
#define DEEPEST_DIGGING 0.1f // leg lengths that the toe of a stiff shoe may go under the floor
// Nearly every foot is modelled flat. This is too little to mistake a pointed one's toe-off for
// that.
#define TILT_COST 0.3f
// The share of its length that a planted leg stretches to. Any straighter, and a small move of
// the hips snaps the knee; the more so in a run, where they move faster.
#define WALKING_REACH 0.987f
#define RUNNING_REACH 0.975f
// Leg lengths. Where the hips would have to sink further for a foot to reach, its stance is moved
// or shortened, a step at a time.
#define DEEPEST_SINKING 0.06f
#define SHIFT_STEP 0.02f
#define SHORTENING 0.96f
enum { MOST_SHIFTS = 15, MOST_SHORTENINGS = 15 };
// How many times more it matters that a foot reaches the ground than that the hips stay put.
#define REACH_WEIGHT 30
enum { REACH_ROUNDS = 8 };

// The height of the lowest vertex that a foot carries, or else of its lowest joint.
static float underside(const Rig *rig, Poser *poser, Limb leg) {
    const Mesh *mesh = &rig->scene->mesh;
    const vec3s *vertices = poser_vertices(poser);
    float lowest = poser_joint(poser, leg.end).y, lowest_vertex = INFINITY;
    for (int v = 0; v < mesh->vertex_count; v++)
        if (vertex_is_under(rig->scene, v, leg.end))
            lowest_vertex = fminf(lowest_vertex, vertices[v].y);
    if (leg.ball != NO_JOINT)
        lowest = fminf(lowest, poser_joint(poser, leg.ball).y);
    if (leg.tip != NO_JOINT && lowest_vertex == INFINITY)
        lowest = fminf(lowest, poser_joint(poser, leg.tip).y);
    return fminf(lowest, lowest_vertex);
}

// How far a flat foot can roll about its ball before the shoe, which may be stiff far beyond that
// joint, digs into the floor.
static float steepest_roll(const Rig *rig, Poser *poser, Limb leg) {
    const vec3s *vertices = poser_vertices(poser);
    float ball = poser_joint(poser, leg.ball).z, beyond = 0;
    for (int v = 0; v < rig->scene->mesh.vertex_count; v++)
        if (vertex_is_under(rig->scene, v, leg.end) && !vertex_is_under(rig->scene, v, leg.ball))
            beyond = fmaxf(beyond, vertices[v].z - ball);
    float depth = DEEPEST_DIGGING * rig->leg_length;
    return beyond > depth ? fminf(STEEPEST_BALL, asinf(depth / beyond)) : STEEPEST_BALL;
}

// The sine of the angle that an ankle is tipped from the bind pose; 0 where no mesh was bound.
static float tilt_of(const Rig *rig, int ankle, versors rotation) {
    if (!rig->scene->has_bind_pose || !rig->scene->mesh.vertex_count)
        return 0;
    versors rest = transform_from_matrix(rig->rest[ankle]).rotation;
    vec3s up = glms_quat_rotatev(glms_quat_mul(rotation, glms_quat_conjugate(rest)), v3(0, 1, 0));
    return sqrtf(up.x * up.x + up.z * up.z);
}

// The sample of a stance at which the foot is lowest, turns least and lies as it was modelled.
static int flattest_sample(const Rig *rig, int ankle, const FootPath *foot) {
    int best = foot->landing;
    float least = INFINITY;
    for (int i = 0; i < foot->down; i++) {
        int sample = wrap_sample(foot->landing + i);
        versors before = glms_quat_conjugate(foot->rotation[wrap_sample(sample - 2)]);
        float turn =
            glms_quat_imaglen(glms_quat_mul(foot->rotation[wrap_sample(sample + 2)], before));
        float cost = (foot->ankle[sample].y + foot->ball[sample].y) / rig->leg_length + turn +
                     TILT_COST * tilt_of(rig, ankle, foot->rotation[sample]);
        if (cost < least) {
            least = cost;
            best = sample;
        }
    }
    return best;
}

void soles_find(const Rig *rig, const Loop *slowest, Sole *soles) {
    const Scene *scene = rig->scene;
    Poser poser = poser_new(rig->arena, scene);
    for (int foot = 0; foot < rig->foot_count; foot++) {
        const FootPath *path = &slowest->feet[foot];
        Limb leg = rig->legs[foot];
        int sample = flattest_sample(rig, leg.end, path);
        poser_set(&poser, slowest->poses + sample * scene->joint_count);

        versors flat = path->rotation[sample];
        vec3s to_ball = glms_vec3_sub(path->ball[sample], path->ankle[sample]);
        // The joint that an exporter ends a chain with may point anywhere.
        bool has_ball = leg.ball != NO_JOINT && scene->joints[leg.ball].parent == leg.end &&
                        to_ball.z > -fabsf(to_ball.y);
        soles[foot] = (Sole){
            .sample = sample,
            .leg = {.hip = leg.upper,
                    .knee = leg.lower,
                    .ankle = leg.end,
                    .ball = has_ball ? leg.ball : LOPE_NONE,
                    .flat = {flat.x, flat.y, flat.z, flat.w},
                    .ankle_height = path->ankle[sample].y - underside(rig, &poser, leg)},
            .flat = flat,
            .to_ball = to_ball,
            .steepest = has_ball ? steepest_roll(rig, &poser, leg) : 0, // nothing to roll onto
        };
    }
}

void soles_measure_legs(const Rig *rig, const Transform *idle, Sole *soles) {
    Poser poser = poser_new(rig->arena, rig->scene);
    poser_set(&poser, idle);
    for (int foot = 0; foot < rig->foot_count; foot++)
        soles[foot].length = leg_length(&poser, rig->legs[foot]);
}

float sole_shortfall(const Sole *sole, float ball_height) {
    return sole->leg.ankle_height + sole->to_ball.y - ball_height;
}

// Radians, positive with the heel up.
static float pitch_at(const Sole *sole, const FootPath *path, float phase) {
    versors rotation = path->rotation[wrap_sample((int)roundf(phase * SAMPLES))];
    versors turn = glms_quat_mul(rotation, glms_quat_conjugate(sole->flat));
    vec3s forward = glms_quat_rotatev(turn, v3(0, 0, 1));
    return glm_clamp(atan2f(-forward.y, forward.z), STEEPEST_HEEL, sole->steepest);
}

// Where the walker has the ankle, `progress` of the way through a stance.
static vec3s planted_ankle(const Sole *sole, const lopei_stance *stance, float stride,
                           float progress) {
    vec3s ankle = v3(stance->x, sole->leg.ankle_height,
                     stance->z + stride * stance->share * (0.5f - progress));
    vec3s pivot = sole->to_ball;
    float pitch = fmaxf(0, lopei_stance_pitch(stance, progress));
    return glms_vec3_add(ankle, glms_vec3_sub(pivot, glms_vec3_rotate(pivot, pitch, v3(1, 0, 0))));
}

static lopei_stance find_stance(const Sole *sole, const Loop *loop, int foot) {
    const FootPath *path = &loop->feet[foot];
    float least = loop->walks ? OVERLAPPING : BRIEFEST;
    lopei_stance stance = {
        .middle = mid_stance(path),
        .share = glm_clamp((float)path->down / SAMPLES, least, LONGEST),
    };
    stance.landing = pitch_at(sole, path, stance.middle - stance.share / 2);
    stance.leaving = fmaxf(0, pitch_at(sole, path, stance.middle + stance.share / 2));

    vec3s offset = {{0}};
    for (int i = 0; i < path->down; i++) {
        float progress = 0.5f + ((float)i - (float)(path->down - 1) / 2) / SAMPLES / stance.share;
        vec3s planted =
            planted_ankle(sole, &stance, loop->speed * loop->period, glm_clamp_zo(progress));
        vec3s gap = glms_vec3_sub(path->ankle[wrap_sample(path->landing + i)], planted);
        offset = glms_vec3_muladds(gap, 1 / (float)path->down, offset);
    }
    stance.x = offset.x;
    stance.z = offset.z;
    return stance;
}

// The height at which the ball of a foot spends the lower half of its stance.
static float ball_height(const FootPath *path) {
    float sum = 0;
    for (int i = 0; i < path->down; i++)
        sum += path->ball[wrap_sample(path->landing + i)].y;
    return (sum / (float)path->down + lowest_of(path->ball)) / 2;
}

// The metres that a hip must sink for its foot to be planted at this phase; negative if none.
static float sinking_at(const Sole *sole, const lopei_stance *stance, float stride, float phase,
                        vec3s hip) {
    float away = phase - stance->middle;
    away -= roundf(away);
    if (fabsf(away) > stance->share / 2 + 1.0f / SAMPLES)
        return -sole->length;
    float reach = sole->length * (stance->share < OVERLAPPING ? RUNNING_REACH : WALKING_REACH);
    float progress = glm_clamp_zo(0.5f + away / stance->share);
    vec3s gap = glms_vec3_sub(hip, planted_ankle(sole, stance, stride, progress));
    return gap.y - sqrtf(fmaxf(0, reach * reach - gap.x * gap.x - gap.z * gap.z));
}

// The most of that in a loop, in leg lengths.
static float deepest_sinking(const Sole *sole, const Loop *loop, int foot, lopei_stance stance) {
    float most = 0;
    for (int sample = 0; sample < SAMPLES; sample++)
        most = fmaxf(most, sinking_at(sole, &stance, loop->speed * loop->period,
                                      (float)sample / SAMPLES, loop->feet[foot].hip[sample]));
    return most / sole->length;
}

// Slides a stance along the ground until the foot is within reach, and says whether it is.
static bool bring_within_reach(const Sole *sole, const Loop *loop, int foot, lopei_stance *stance) {
    lopei_stance tried = *stance;
    float z = stance->z, least = INFINITY;
    for (int i = 0; i <= 2 * MOST_SHIFTS && least > DEEPEST_SINKING; i++) {
        int steps = i % 2 ? (i + 1) / 2 : -i / 2; // 0, 1, -1, 2, -2 ...
        tried.z = z + SHIFT_STEP * sole->length * (float)steps;
        float sinking = deepest_sinking(sole, loop, foot, tried);
        if (sinking < least) {
            least = sinking;
            *stance = tried;
        }
    }
    return least <= DEEPEST_SINKING;
}

// A clip made by eye may swing its feet further than they could go along the ground. Where its
// speed was a guess, that gives way; otherwise the feet are down for less of the time.
static void shorten_to_reach(const Rig *rig, const Sole *soles, Loop *loop, lopei_stance *stances) {
    for (int i = 0; i < MOST_SHORTENINGS; i++) {
        bool all_reach = true;
        for (int foot = 0; foot < rig->foot_count; foot++)
            all_reach &= bring_within_reach(&soles[foot], loop, foot, &stances[foot]);
        if (all_reach)
            return;
        if (loop->guessed)
            loop->speed *= SHORTENING;
        for (int foot = 0; !loop->guessed && foot < rig->foot_count; foot++)
            stances[foot].share =
                fmaxf(SHORTENING * stances[foot].share, loop->walks ? OVERLAPPING : BRIEFEST);
    }
}

void stances_find(const Rig *rig, const Sole *soles, Loop *loop, lopei_stance *stances) {
    float shortfall = 0;
    for (int foot = 0; foot < rig->foot_count; foot++)
        shortfall += sole_shortfall(&soles[foot], ball_height(&loop->feet[foot]));
    loop_raise(rig, loop, shortfall / (float)rig->foot_count);
    for (int foot = 0; foot < rig->foot_count; foot++)
        stances[foot] = find_stance(&soles[foot], loop, foot);
    shorten_to_reach(rig, soles, loop, stances);
}

static float sinking_needed(const Rig *rig, const Sole *soles, const lopei_cycle *cycle,
                            const Poser *poser, float phase) {
    float most = -INFINITY;
    for (int foot = 0; foot < rig->foot_count; foot++)
        most = fmaxf(most, sinking_at(&soles[foot], &cycle->stances[foot], cycle->stride, phase,
                                      poser_joint(poser, rig->legs[foot].upper)));
    return most;
}

void keys_reach_ground(const Rig *rig, const Sole *soles, Gait *gait, int cycle) {
    Scene scene = *rig->scene;
    scene.gait = gait;
    const lopei_cycle *plan = &gait->plan.cycles[cycle];
    Poser poser = poser_new(rig->arena, &scene);
    Transform *pose = NEW(rig->arena, Transform, scene.joint_count);
    int count = gait->plan.key_count;
    float needed[SAMPLES], weights[SAMPLES][LOPEI_MAX_KEYS], sunk[LOPEI_MAX_KEYS] = {0};
    for (int sample = 0; sample < SAMPLES; sample++) {
        float phase = (float)sample / SAMPLES;
        gait_pose(&scene, plan->speed, phase, pose);
        poser_set(&poser, pose);
        needed[sample] = sinking_needed(rig, soles, plan, &poser, phase);
        lopei_key_weights(&gait->plan, cycle, phase, weights[sample]);
    }

    // A sample that has been out of reach once stays in the problem, so that the rounds settle.
    bool binds[SAMPLES] = {0};
    Equations equations = equations_new(rig->arena, count);
    for (int round = 0; round < REACH_ROUNDS; round++) {
        equations_clear(&equations);
        for (int sample = 0; sample < SAMPLES; sample++) {
            float now = 0;
            for (int key = 0; key < count; key++)
                now += weights[sample][key] * sunk[key];
            binds[sample] |= now < needed[sample];
            equations_add(&equations, weights[sample], 0, 1);
            if (binds[sample])
                equations_add(&equations, weights[sample], fmaxf(now, needed[sample]),
                              REACH_WEIGHT);
        }
        equations_solve(&equations);
        for (int key = 0; key < count; key++)
            sunk[key] = (float)equations.values[key];
    }
    for (int key = 0; key < count; key++)
        rig_shift(rig, gait->keys.poses + gait_frame(gait, cycle, key) * scene.joint_count, 1,
                  v3(0, -sunk[key], 0));
}
