// Samples the paths of the feet, knees, hands and head, and compares poses by them.
#include "gait/trace.h"

#include "scene/motion.h"

// Ten minutes at 30 frames a second. It bounds the search, and a take has a good cycle before then.
enum { MAX_TRACED_FRAMES = 18000 };

Trace trace_take(Arena *arena, const GaitRig *rig, const Clip *take) {
    const Body *body = &rig->scene->body;
    const Limb *legs = rig->legs;
    const int joints[TRACE_POINTS] = {
        legs[LEFT].end,       legs[RIGHT].end,       legs[LEFT].lower, legs[RIGHT].lower,
        body->arms[LEFT].end, body->arms[RIGHT].end, body->head};
    int count = min_int(take->numbers.last - take->numbers.first + 1, MAX_TRACED_FRAMES);
    Trace trace = {
        .frame_count = count,
        .fps = take->numbered_fps,
        .poses = NEW(arena, TracedPose, count),
        .hips = NEW(arena, vec3s, count),
        .headings = NEW(arena, float, count),
    };
    Poser poser = poser_new(arena, rig->scene);
    for (int frame = 0; frame < count; frame++) {
        poser_seek(&poser, take, clip_frame_at(take, take->numbers.first + frame));
        vec3s hips =
            glms_vec3_center(rig_socket(rig, &poser, LEFT), rig_socket(rig, &poser, RIGHT));
        trace.hips[frame] = glms_vec3_divs(hips, rig->leg_length);
        trace.headings[frame] = rig_heading(rig, &poser);
        for (int i = 0; i < TRACE_POINTS; i++) {
            if (joints[i] == NO_JOINT)
                continue;
            vec3s offset = glms_vec3_sub(poser_joint(&poser, joints[i]), hips);
            trace.poses[frame].points[i] =
                glms_vec3_divs(rotate_about_y(offset, -trace.headings[frame]), rig->leg_length);
        }
    }
    return trace;
}

float traced_distance(const TracedPose *a, const TracedPose *b) {
    float sum = 0;
    for (int i = 0; i < TRACE_POINTS; i++)
        sum += glms_vec3_distance2(a->points[i], b->points[i]);
    return sqrtf(sum / TRACE_POINTS);
}

float trace_gap(const Trace *trace, int last, int frame) {
    TracedPose next;
    for (int i = 0; i < TRACE_POINTS; i++)
        next.points[i] =
            glms_vec3_lerp(trace->poses[last - 1].points[i], trace->poses[last].points[i], 2);
    return traced_distance(&next, &trace->poses[frame]);
}

TracedPose trace_mean(const Trace *trace, FrameRange frames) {
    TracedPose mean = {0};
    float weight = 1 / (float)(frames.last - frames.first + 1);
    for (int frame = frames.first; frame <= frames.last; frame++)
        for (int i = 0; i < TRACE_POINTS; i++)
            mean.points[i] =
                glms_vec3_muladds(trace->poses[frame].points[i], weight, mean.points[i]);
    return mean;
}
