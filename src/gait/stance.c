// Reduces each foot's path to the few numbers of a stance, and keeps the stances in the legs'
// range.
#include "gait/stance.h"

#include "gait/contact.h"
#include "gait/least_squares.h"

// Duty factors. A walk's stances must overlap, and a stance briefer than a run's could fall between
// two frames.
#define MIN_WALK_DUTY 0.52f
#define MIN_RUN_DUTY 0.14f
#define MAX_DUTY 0.75f
// Radians of a foot's pitch.
#define MAX_HEEL_PITCH (-0.5f)
#define MAX_BALL_PITCH 1.1f
#define MAX_PENETRATION 0.1f // leg lengths that the toe of a stiff shoe may go under the floor
// The cost of tilting from the bind pose, in which nearly every foot is flat. It is small, so that
// a foot modelled on tiptoe is not taken to be flat at toe-off.
#define TILT_COST 0.3f
// The fraction of its length that a planted leg extends to. Any straighter, and a small move of the
// hips pops the knee; more so in a run, where they move faster.
#define WALKING_EXTENSION 0.987f
#define RUNNING_EXTENSION 0.975f
// Leg lengths. Where the hips would have to sink further for a foot to reach, its stance is moved
// or shortened, a step at a time.
#define MAX_HIP_DROP 0.06f
#define SHIFT_STEP 0.02f
#define SHORTENING 0.96f
enum { MAX_SHIFTS = 15, MAX_SHORTENINGS = 15 };
// The least-squares weight of a foot reaching the ground, against 1 for the hips staying put.
#define CONTACT_WEIGHT 30
enum { DROP_ITERATIONS = 8 };

// The height of a foot's lowest vertex, or else of its shin's, or of its lowest joint.
static float sole_height(const GaitRig *rig, Poser *poser, Limb leg) {
    const Mesh *mesh = &rig->scene->mesh;
    const vec3s *vertices = poser_vertices(poser);
    float lowest = poser_joint(poser, leg.end).y, lowest_vertex = INFINITY;
    for (int v = 0; v < mesh->vertex_count; v++)
        if (vertex_is_under(rig->scene, v, leg.end))
            lowest_vertex = fminf(lowest_vertex, vertices[v].y);
    bool has_foot = lowest_vertex < INFINITY;
    for (int v = 0; !has_foot && !limb_is_one_bone(&leg) && v < mesh->vertex_count; v++)
        if (vertex_joint(mesh, v) == leg.lower)
            lowest_vertex = fminf(lowest_vertex, vertices[v].y);
    if (leg.ball != NO_JOINT)
        lowest = fminf(lowest, poser_joint(poser, leg.ball).y);
    if (leg.tip != NO_JOINT && lowest_vertex == INFINITY)
        lowest = fminf(lowest, poser_joint(poser, leg.tip).y);
    return fminf(lowest, lowest_vertex);
}

// How far a flat foot can roll about its ball before the shoe, which may be stiff far beyond that
// joint, digs into the floor.
static float max_roll(const GaitRig *rig, Poser *poser, Limb leg) {
    const vec3s *vertices = poser_vertices(poser);
    float ball = poser_joint(poser, leg.ball).z, beyond = 0;
    for (int v = 0; v < rig->scene->mesh.vertex_count; v++)
        if (vertex_is_under(rig->scene, v, leg.end) && !vertex_is_under(rig->scene, v, leg.ball))
            beyond = fmaxf(beyond, vertices[v].z - ball);
    float depth = MAX_PENETRATION * rig->leg_length;
    return beyond > depth ? fminf(MAX_BALL_PITCH, asinf(depth / beyond)) : MAX_BALL_PITCH;
}

// The sine of the angle that an ankle is tipped from the bind pose; 0 where no mesh was bound.
static float tilt_of(const GaitRig *rig, int ankle, versors rotation) {
    if (!rig->scene->has_bind_pose || !rig->scene->mesh.vertex_count)
        return 0;
    versors rest = transform_from_matrix(rig->rest[ankle]).rotation;
    vec3s up = glms_quat_rotatev(glms_quat_mul(rotation, glms_quat_conjugate(rest)), v3(0, 1, 0));
    return sqrtf(up.x * up.x + up.z * up.z);
}

// The sample of a stance at which the foot is lowest, turns least and lies as it was modelled.
static int flattest_sample(const GaitRig *rig, int ankle, const FootPath *foot) {
    int best = foot->landing;
    float least = INFINITY;
    for (int i = 0; i < foot->stance_samples; i++) {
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

void soles_find(const GaitRig *rig, const SampledLoop *slowest, Sole *soles) {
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
                    .ankle_height = path->ankle[sample].y - sole_height(rig, &poser, leg)},
            .flat = flat,
            .to_ball = to_ball,
            .max_pitch = has_ball ? max_roll(rig, &poser, leg) : 0, // nothing to roll onto
        };
    }
}

void soles_measure_legs(const GaitRig *rig, const Transform *idle, Sole *soles) {
    Poser poser = poser_new(rig->arena, rig->scene);
    poser_set(&poser, idle);
    for (int foot = 0; foot < rig->foot_count; foot++)
        soles[foot].length = leg_length(&poser, rig->legs[foot]);
}

float sole_lift(const Sole *sole, float ball_height) {
    return sole->leg.ankle_height + sole->to_ball.y - ball_height;
}

// Radians, positive with the heel up.
static float pitch_at(const Sole *sole, const FootPath *path, float phase) {
    versors rotation = path->rotation[wrap_sample((int)roundf(phase * SAMPLES))];
    versors turn = glms_quat_mul(rotation, glms_quat_conjugate(sole->flat));
    vec3s forward = rotate_about_y(glms_quat_rotatev(turn, v3(0, 0, 1)), -sole->yaw);
    return glm_clamp(atan2f(-forward.y, forward.z), MAX_HEEL_PITCH, sole->max_pitch);
}

// Where the walker has the ankle, `progress` of the way through a stance.
static vec3s planted_ankle(const Sole *sole, const lopei_stance *stance, float stride,
                           float progress) {
    vec3s ankle = v3(stance->x, sole->leg.ankle_height,
                     stance->z + stride * stance->duty * (0.5f - progress));
    vec3s pivot = sole->to_ball;
    float pitch = fmaxf(0, lopei_stance_pitch(stance, progress));
    vec3s roll = glms_vec3_sub(pivot, glms_vec3_rotate(pivot, pitch, v3(1, 0, 0)));
    return glms_vec3_add(ankle, rotate_about_y(roll, sole->yaw));
}

static lopei_stance find_stance(const Sole *sole, const SampledLoop *loop, int foot) {
    const FootPath *path = &loop->feet[foot];
    float least = loop->is_walk ? MIN_WALK_DUTY : MIN_RUN_DUTY;
    lopei_stance stance = {
        .middle = mid_stance(path),
        .duty = glm_clamp((float)path->stance_samples / SAMPLES, least, MAX_DUTY),
        .yaw = sole->yaw,
    };
    stance.landing_pitch = pitch_at(sole, path, stance.middle - stance.duty / 2);
    stance.lift_off_pitch = fmaxf(0, pitch_at(sole, path, stance.middle + stance.duty / 2));

    vec3s offset = {{0}};
    for (int i = 0; i < path->stance_samples; i++) {
        float progress =
            0.5f + ((float)i - (float)(path->stance_samples - 1) / 2) / SAMPLES / stance.duty;
        vec3s planted =
            planted_ankle(sole, &stance, loop->speed * loop->period, glm_clamp_zo(progress));
        vec3s gap = glms_vec3_sub(path->ankle[wrap_sample(path->landing + i)], planted);
        offset = glms_vec3_muladds(gap, 1 / (float)path->stance_samples, offset);
    }
    stance.x = offset.x;
    stance.z = offset.z;
    return stance;
}

// The height at which the ball of a foot spends the lower half of its stance.
static float ball_height(const FootPath *path) {
    float sum = 0;
    for (int i = 0; i < path->stance_samples; i++)
        sum += path->ball[wrap_sample(path->landing + i)].y;
    return (sum / (float)path->stance_samples + path_min_height(path->ball)) / 2;
}

// The metres that a hip must sink for its foot to be planted at this phase; negative if none.
static float hip_drop_at(const Sole *sole, const lopei_stance *stance, float stride, float phase,
                         vec3s hip) {
    float from_middle = phase - stance->middle;
    from_middle -= roundf(from_middle);
    if (fabsf(from_middle) > stance->duty / 2 + 1.0f / SAMPLES)
        return -sole->length;
    float extended =
        sole->length * (stance->duty < MIN_WALK_DUTY ? RUNNING_EXTENSION : WALKING_EXTENSION);
    float progress = glm_clamp_zo(0.5f + from_middle / stance->duty);
    vec3s gap = glms_vec3_sub(hip, planted_ankle(sole, stance, stride, progress));
    return gap.y - sqrtf(fmaxf(0, extended * extended - gap.x * gap.x - gap.z * gap.z));
}

// The largest such drop in a loop, in leg lengths.
static float max_hip_drop(const Sole *sole, const SampledLoop *loop, int foot,
                          lopei_stance stance) {
    float most = 0;
    for (int sample = 0; sample < SAMPLES; sample++)
        most = fmaxf(most, hip_drop_at(sole, &stance, loop->speed * loop->period,
                                       (float)sample / SAMPLES, loop->feet[foot].hip[sample]));
    return most / sole->length;
}

// Slides a stance along the ground until the leg can reach it, and says whether it can.
static bool slide_into_range(const Sole *sole, const SampledLoop *loop, int foot,
                             lopei_stance *stance) {
    lopei_stance tried = *stance;
    float z = stance->z, least = INFINITY;
    for (int i = 0; i <= 2 * MAX_SHIFTS && least > MAX_HIP_DROP; i++) {
        int steps = i % 2 ? (i + 1) / 2 : -i / 2; // 0, 1, -1, 2, -2 ...
        tried.z = z + SHIFT_STEP * sole->length * (float)steps;
        float drop = max_hip_drop(sole, loop, foot, tried);
        if (drop < least) {
            least = drop;
            *stance = tried;
        }
    }
    return least <= MAX_HIP_DROP;
}

// A hand-keyed clip may swing its feet further than they could go along the ground. A guessed speed
// is then lowered; otherwise the stances are shortened.
static void shorten_into_range(const GaitRig *rig, const Sole *soles, SampledLoop *loop,
                               lopei_stance *stances) {
    for (int i = 0; i < MAX_SHORTENINGS; i++) {
        bool all_in_range = true;
        for (int foot = 0; foot < rig->foot_count; foot++)
            all_in_range &= slide_into_range(&soles[foot], loop, foot, &stances[foot]);
        if (all_in_range)
            return;
        if (loop->speed_guessed)
            loop->speed *= SHORTENING;
        for (int foot = 0; !loop->speed_guessed && foot < rig->foot_count; foot++)
            stances[foot].duty = fmaxf(SHORTENING * stances[foot].duty,
                                       loop->is_walk ? MIN_WALK_DUTY : MIN_RUN_DUTY);
    }
}

void stances_find(const GaitRig *rig, const Sole *soles, SampledLoop *loop, lopei_stance *stances) {
    float lift = 0;
    for (int foot = 0; foot < rig->foot_count; foot++) {
        const FootPath *path = &loop->feet[foot];
        lift += sole_lift(&soles[foot],
                          loop->is_stiff ? path_min_height(path->ball) : ball_height(path));
    }
    loop_raise(rig, loop, lift / (float)rig->foot_count);
    for (int foot = 0; foot < rig->foot_count; foot++)
        stances[foot] = find_stance(&soles[foot], loop, foot);
    if (!loop->is_stiff)
        shorten_into_range(rig, soles, loop, stances);
}

static float hip_drop_needed(const GaitRig *rig, const Sole *soles, const lopei_cycle *cycle,
                             const Poser *poser, float phase) {
    float most = -INFINITY;
    for (int foot = 0; foot < rig->foot_count; foot++)
        most = fmaxf(most, hip_drop_at(&soles[foot], &cycle->stances[foot], cycle->stride, phase,
                                       poser_joint(poser, rig->legs[foot].upper)));
    return most;
}

void keys_lower_hips(const GaitRig *rig, const Sole *soles, Gait *gait, int cycle) {
    Scene scene = *rig->scene;
    scene.gait = gait;
    const lopei_cycle *plan = &gait->plan.cycles[cycle];
    Poser poser = poser_new(rig->arena, &scene);
    Transform *pose = NEW(rig->arena, Transform, scene.joint_count);
    int count = gait->plan.key_count;
    float needed[SAMPLES], weights[SAMPLES][LOPEI_MAX_KEYS], drops[LOPEI_MAX_KEYS] = {0};
    for (int sample = 0; sample < SAMPLES; sample++) {
        float phase = (float)sample / SAMPLES;
        gait_pose(&scene, plan->speed, phase, pose);
        poser_set(&poser, pose);
        needed[sample] = hip_drop_needed(rig, soles, plan, &poser, phase);
        lopei_key_weights(&gait->plan, cycle, phase, weights[sample]);
    }

    // An active-set method with penalties. A sample that has been out of range once stays active,
    // so that the iterations converge.
    bool active[SAMPLES] = {0};
    NormalEquations equations = equations_new(rig->arena, count);
    for (int iteration = 0; iteration < DROP_ITERATIONS; iteration++) {
        equations_clear(&equations);
        for (int sample = 0; sample < SAMPLES; sample++) {
            float now = 0;
            for (int key = 0; key < count; key++)
                now += weights[sample][key] * drops[key];
            active[sample] |= now < needed[sample];
            equations_add(&equations, weights[sample], 0, 1);
            if (active[sample])
                equations_add(&equations, weights[sample], fmaxf(now, needed[sample]),
                              CONTACT_WEIGHT);
        }
        equations_solve(&equations);
        for (int key = 0; key < count; key++)
            drops[key] = (float)equations.values[key];
    }
    for (int key = 0; key < count; key++)
        rig_shift(rig, gait->keys.poses + gait_frame(gait, cycle, key) * scene.joint_count, 1,
                  v3(0, -drops[key], 0));
}
