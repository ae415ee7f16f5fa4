// Cuts a lap out of its clip, and takes out its travel, its turning and the gap at its seam.
#include "gait/loop.h"

#include "gait/contact.h"
#include "gait/title.h"

// Radians between the way that the hips face and the way that they go. More is a strafe.
#define WIDEST_DRIFT 0.6f
// A clip whose hips cover less than this share of what its feet do is meant to be in place.
#define LEAST_TRAVEL 0.5f
// Leg lengths in one cycle. Less is marking time.
#define LEAST_STRIDE 0.2f

// A cycle is a walk if its feet are down for more than this share of it, or if its name says so.
// Where that says nothing, it is one if its speed squared, over the length of a leg, is under a
// third of gravity, for nothing runs so slowly.
#define WALKING_DUTY 0.46f
#define STROLLING 3.3f

// The line that the hips keep to during a lap.
typedef struct Course {
    vec3s start, travel;
    float heading, turn; // radians: in the middle of the lap, and from its start to its end
} Course;

static Course find_course(const Rig *rig, Poser *poser, const Clip *clip, Lap lap) {
    Course course = {0};
    int last = lap.steps - lap.open;
    vec3s *centres = NEW(rig->arena, vec3s, last + 1);
    float first = 0, heading = 0;
    for (int step = 0; step <= last; step++) {
        poser_seek(poser, clip, lap.first + step);
        centres[step] = rig_centre(rig, poser);
        heading += wrap_angle(rig_heading(rig, poser) - heading);
        first = step ? first : heading;
        course.heading += step < lap.steps ? heading / (float)lap.steps : 0;
    }
    vec3s end = glms_vec3_lerp(centres[last - 1], centres[last], 1 + (float)lap.open);
    course.turn = lap.open ? 0 : heading - first;
    course.travel = glms_vec3_sub(end, centres[0]);
    for (int step = 0; step < lap.steps; step++) {
        float t = (float)step / (float)lap.steps;
        vec3s start = glms_vec3_muladds(course.travel, -t, centres[step]);
        course.start = glms_vec3_muladds(start, 1 / (float)lap.steps, course.start);
    }
    return course;
}

// Spreads over all the frames whatever keeps the last from being the first.
static void close_seam(Transform *frames, int steps, int joints) {
    for (int j = 0; j < joints; j++) {
        Transform first = frames[j], last = frames[steps * joints + j], gap = TRANSFORM_IDENTITY;
        gap.rotation = glms_quat_mul(first.rotation, glms_quat_conjugate(last.rotation));
        gap.translation = glms_vec3_sub(first.translation, last.translation);
        for (int step = 1; step <= steps; step++) {
            Transform share = transform_mix(TRANSFORM_IDENTITY, gap, (float)step / (float)steps);
            Transform *local = &frames[step * joints + j];
            local->rotation = glms_quat_mul(share.rotation, local->rotation);
            local->translation = glms_vec3_add(share.translation, local->translation);
        }
    }
}

// The pose at a phase of `count` poses that run round in a loop.
static void sample_round(const Transform *poses, int count, int joints, float phase,
                         Transform *pose) {
    float at = (phase - floorf(phase)) * (float)count;
    const Transform *before = poses + (int)at % count * joints;
    const Transform *after = poses + ((int)at + 1) % count * joints;
    for (int j = 0; j < joints; j++)
        pose[j] = transform_mix(before[j], after[j], at - floorf(at));
}

// Fills in the poses and the foot paths, from `start`, a phase of the lap.
static void resample(const Rig *rig, Poser *poser, Course course, float start, Loop *loop) {
    int joints = rig->scene->joint_count, steps = loop->lap.steps;
    Arena arena = {0};
    Transform *frames = NEW(&arena, Transform, (steps + 1) * joints);
    for (int step = 0; step <= steps - loop->lap.open; step++) {
        float t = (float)step / (float)steps;
        poser_seek(poser, loop->clip, loop->lap.first + step);
        rig_recentre(rig, poser, glms_vec3_muladds(course.travel, t, course.start),
                     course.heading + course.turn * (t - 0.5f), frames + step * joints);
    }
    if (!loop->lap.open)
        close_seam(frames, steps, joints);

    for (int sample = 0; sample < SAMPLES; sample++) {
        Transform *pose = loop->poses + sample * joints;
        sample_round(frames, steps, joints, start + (float)sample / SAMPLES, pose);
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

static void find_stances(const Rig *rig, Loop *loop) {
    find_contacts(rig, loop);
    Role role = read_title(loop->clip->name).role;
    bool strolls = role == WALK ||
                   (role >= UNNAMED && loop->speed * loop->speed < STROLLING * rig->leg_length);
    loop->walks = loop_duty(rig, loop) > WALKING_DUTY;
    if (strolls && !loop->walks) {
        float stride = assume_walking(rig, loop);
        loop->walks = true;
        loop->guessed = !loop->travels;
        if (loop->guessed)
            loop->speed =
                fminf(loop->speed, fmaxf(stride, LEAST_STRIDE * rig->leg_length) / loop->period);
    }
}

bool loop_cut(Context *ctx, const Rig *rig, const Clip *clip, Loop *loop) {
    *loop = (Loop){.clip = clip};
    if (!lap_find(ctx, rig, clip, &loop->lap))
        return false;
    loop->period = (float)loop->lap.steps / clip->fps;
    loop->poses = NEW(rig->arena, Transform, SAMPLES * rig->scene->joint_count);
    Poser poser = poser_new(rig->arena, rig->scene);
    Course course = find_course(rig, &poser, clip, loop->lap);
    resample(rig, &poser, course, 0, loop);

    vec3s by_feet = stride_of_feet(rig, loop), by_hips = turned(course.travel, -course.heading);
    loop->travels = glms_vec3_norm(by_hips) > LEAST_TRAVEL * glms_vec3_norm(by_feet);
    vec3s stride = loop->travels ? by_hips : by_feet;
    float drift = atan2f(stride.x, stride.z);
    if (!(glms_vec3_norm(stride) > LEAST_STRIDE * rig->leg_length))
        return fail(ctx, ERROR_MISMATCH, "its steps cover no ground");
    loop->backward = fabsf(drift) > PI - WIDEST_DRIFT;
    if (fabsf(drift) > WIDEST_DRIFT)
        return fail(ctx, ERROR_MISMATCH, "it goes %s", loop->backward ? "backward" : "sideways");
    loop->speed = glms_vec3_norm(stride) / loop->period;
    course.heading += drift;
    loop->heading = wrap_angle(course.heading);

    find_stances(rig, loop);
    resample(rig, &poser, course, mid_stance(&loop->feet[LEFT]), loop);
    loop->speed = glms_vec3_norm(stride) / loop->period;
    find_stances(rig, loop);
    return true;
}

void loop_raise(const Rig *rig, Loop *loop, float metres) {
    rig_shift(rig, loop->poses, SAMPLES, v3(0, metres, 0));
    for (FootPath *foot = loop->feet; foot < loop->feet + rig->foot_count; foot++)
        for (int sample = 0; sample < SAMPLES; sample++) {
            foot->hip[sample].y += metres;
            foot->ankle[sample].y += metres;
            foot->ball[sample].y += metres;
        }
}

void loop_sample(const Rig *rig, const Loop *loop, float phase, Transform *pose) {
    sample_round(loop->poses, SAMPLES, rig->scene->joint_count, phase, pose);
}

float loop_duty(const Rig *rig, const Loop *loop) {
    int down = 0;
    for (int foot = 0; foot < rig->foot_count; foot++)
        down += loop->feet[foot].touching;
    return (float)down / (float)(SAMPLES * rig->foot_count);
}
