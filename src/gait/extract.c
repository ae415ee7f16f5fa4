// Cuts one cycle out of a clip, and removes its root motion, its turning and the gap at its seam.
#include "gait/extract.h"

#include "gait/clip_name.h"
#include "gait/contact.h"

// Radians between the way that the hips face and the way that they go. More is a strafe.
#define MAX_DRIFT 0.6f
// A clip whose hips cover less than this fraction of what its feet do is meant to be in place.
#define MIN_TRAVEL 0.5f
// Leg lengths in one cycle. Less is walking on the spot.
#define MIN_STRIDE 0.2f
// Leg lengths. A knee that brings the ankle no nearer to the hip than this does not bend.
#define MIN_KNEE_TRAVEL 0.002f

// A cycle is a walk if its feet are down for more than this fraction of it, or if its name says so.
#define MIN_WALKING_DUTY 0.46f
// Metres a second squared. An unnamed cycle is also a walk if its speed squared, over the length of
// a leg, is under a third of gravity (a Froude number of 1/3), as nothing runs so slowly.
#define THIRD_OF_GRAVITY 3.3f

// Leg lengths in the stride of an unnamed walk on stiff legs, which swing by up to 53 degrees.
#define MAX_STIFF_WALK 3.2f

// The straight line that the hips follow during a cycle, less their sway.
typedef struct RootPath {
    vec3s start, travel;
    float heading, turn; // radians: in the middle of the cycle, and from its start to its end
} RootPath;

static RootPath find_root_path(const GaitRig *rig, Poser *poser, const Clip *clip, CycleSpan span) {
    RootPath root = {0};
    int last = span.steps - span.open;
    vec3s *centres = NEW(rig->arena, vec3s, last + 1);
    float first = 0, heading = 0;
    for (int step = 0; step <= last; step++) {
        poser_seek(poser, clip, span.first + step);
        centres[step] = rig_centre(rig, poser);
        heading += wrap_angle(rig_heading(rig, poser) - heading);
        first = step ? first : heading;
        root.heading += step < span.steps ? heading / (float)span.steps : 0;
    }
    vec3s end = glms_vec3_lerp(centres[last - 1], centres[last], 1 + (float)span.open);
    root.turn = span.open ? 0 : heading - first;
    root.travel = glms_vec3_sub(end, centres[0]);
    for (int step = 0; step < span.steps; step++) {
        float t = (float)step / (float)span.steps;
        vec3s start = glms_vec3_muladds(root.travel, -t, centres[step]);
        root.start = glms_vec3_muladds(start, 1 / (float)span.steps, root.start);
    }
    return root;
}

// Spreads the difference between the last frame and the first evenly over all the frames.
static void close_seam(Transform *frames, int steps, int joints) {
    for (int j = 0; j < joints; j++) {
        Transform first = frames[j], last = frames[steps * joints + j], gap = TRANSFORM_IDENTITY;
        gap.rotation = glms_quat_mul(first.rotation, glms_quat_conjugate(last.rotation));
        gap.translation = glms_vec3_sub(first.translation, last.translation);
        for (int step = 1; step <= steps; step++) {
            Transform correction =
                transform_mix(TRANSFORM_IDENTITY, gap, (float)step / (float)steps);
            Transform *local = &frames[step * joints + j];
            local->rotation = glms_quat_mul(correction.rotation, local->rotation);
            local->translation = glms_vec3_add(correction.translation, local->translation);
        }
    }
}

// Fills in the poses and the foot paths, from `start`, a phase of the cycle.
static void resample(const GaitRig *rig, Poser *poser, RootPath root, float start,
                     SampledLoop *loop) {
    int joints = rig->scene->joint_count, steps = loop->span.steps;
    Arena arena = {0};
    Transform *frames = NEW(&arena, Transform, (steps + 1) * joints);
    for (int step = 0; step <= steps - loop->span.open; step++) {
        float t = (float)step / (float)steps;
        poser_seek(poser, loop->clip, loop->span.first + step);
        rig_recentre(rig, poser, glms_vec3_muladds(root.travel, t, root.start),
                     root.heading + root.turn * (t - 0.5f), frames + step * joints);
    }
    if (!loop->span.open)
        close_seam(frames, steps, joints);

    for (int sample = 0; sample < SAMPLES; sample++) {
        Transform *pose = loop->poses + sample * joints;
        sample_cyclic(frames, steps, joints, start + (float)sample / SAMPLES, pose);
        poser_set(poser, pose);
        for (int foot = 0; foot < rig->foot_count; foot++) {
            loop->feet[foot].hip[sample] = poser_joint(poser, rig->legs[foot].upper);
            loop->feet[foot].ankle[sample] = poser_joint(poser, rig->legs[foot].end);
            loop->feet[foot].ball[sample] = poser_joint(poser, rig_ball(rig, foot));
            loop->feet[foot].rotation[sample] = world_rotation(poser, rig->legs[foot].end);
        }
    }
    arena_free(&arena);
}

static bool legs_stay_straight(const GaitRig *rig, const SampledLoop *loop) {
    if (limb_is_one_bone(&rig->legs[LEFT]) || limb_is_one_bone(&rig->legs[RIGHT]))
        return true;
    const FootPath *foot = &loop->feet[LEFT];
    float shortest = INFINITY, longest = 0;
    for (int sample = 0; sample < SAMPLES; sample++) {
        float length = glms_vec3_distance(foot->hip[sample], foot->ankle[sample]);
        shortest = fminf(shortest, length);
        longest = fmaxf(longest, length);
    }
    return longest - shortest < MIN_KNEE_TRAVEL * rig->leg_length &&
           shortest > (1 - MIN_KNEE_TRAVEL) * rig->leg_length;
}

// A pendulum is as low on its way forward as on its way back, so only the body shows which way it
// goes. Each foot is taken to be down while it sweeps back.
static vec3s stride_of_pendulums(const GaitRig *rig, SampledLoop *loop) {
    float stride = assume_walking(rig, loop), sideways = 0;
    for (int sample = 0; sample < SAMPLES; sample++)
        sideways = fmaxf(sideways, fabsf(loop->feet->ankle[sample].x - loop->feet->ankle->x));
    return sideways > stride / 2 ? v3(2 * sideways, 0, 0) : v3(0, 0, stride);
}

static void classify_contacts(const GaitRig *rig, SampledLoop *loop) {
    Locomotion kind = parse_clip_name(loop->clip->name).kind;
    bool must_be_walk =
        kind == LOCOMOTION_WALK || (kind >= LOCOMOTION_UNKNOWN &&
                                    loop->speed * loop->speed < THIRD_OF_GRAVITY * rig->leg_length);
    if (loop->is_stiff) {
        assume_walking(rig, loop);
        loop->is_walk =
            must_be_walk || (kind >= LOCOMOTION_UNKNOWN &&
                             loop->speed * loop->period < MAX_STIFF_WALK * rig->leg_length);
        return;
    }
    find_contacts(rig, loop);
    loop->is_walk = loop_duty(rig, loop) > MIN_WALKING_DUTY;
    if (must_be_walk && !loop->is_walk) {
        float stride = assume_walking(rig, loop);
        loop->is_walk = true;
        loop->speed_guessed = !loop->has_root_motion;
        if (loop->speed_guessed)
            loop->speed =
                fminf(loop->speed, fmaxf(stride, MIN_STRIDE * rig->leg_length) / loop->period);
    }
}

bool loop_extract(Context *ctx, const GaitRig *rig, const Clip *clip, SampledLoop *loop) {
    *loop = (SampledLoop){.clip = clip};
    if (!find_cycle_span(ctx, rig, clip, &loop->span))
        return false;
    loop->period = (float)loop->span.steps / clip->fps;
    loop->poses = NEW(rig->arena, Transform, SAMPLES * rig->scene->joint_count);
    Poser poser = poser_new(rig->arena, rig->scene);
    RootPath root = find_root_path(rig, &poser, clip, loop->span);
    resample(rig, &poser, root, 0, loop);

    loop->is_stiff = legs_stay_straight(rig, loop);
    vec3s by_feet = loop->is_stiff ? stride_of_pendulums(rig, loop) : stride_of_feet(rig, loop);
    vec3s by_hips = rotate_about_y(root.travel, -root.heading);
    loop->has_root_motion = glms_vec3_norm(by_hips) > MIN_TRAVEL * glms_vec3_norm(by_feet);
    vec3s stride = loop->has_root_motion ? by_hips : by_feet;
    float drift = atan2f(stride.x, stride.z);
    if (!(glms_vec3_norm(stride) > MIN_STRIDE * rig->leg_length))
        return fail(ctx, ERROR_MISMATCH, "its steps cover no ground");
    loop->backward = fabsf(drift) > PI - MAX_DRIFT;
    if (fabsf(drift) > MAX_DRIFT)
        return fail(ctx, ERROR_MISMATCH, "it goes %s", loop->backward ? "backward" : "sideways");
    loop->speed = glms_vec3_norm(stride) / loop->period;
    root.heading += drift;
    loop->heading = wrap_angle(root.heading);

    classify_contacts(rig, loop);
    resample(rig, &poser, root, mid_stance(&loop->feet[LEFT]), loop);
    loop->speed = glms_vec3_norm(stride) / loop->period;
    classify_contacts(rig, loop);
    return true;
}
