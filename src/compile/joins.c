// A join is one step of the joints that is far longer than those around it.
#include "compile/joins.h"

#include "scene/poser.h"

#define MIN_JOIN_OF_HEIGHT 0.03f // RMS over the joints
#define MIN_JOIN_RATIO 3.0f
// Frames. An author may put a neutral pose between two motions, so a join can take two steps.
enum { JOIN_WIDTH = 2 };

// For each frame, how far the joints have moved from the one before.
static float *step_lengths(Arena *arena, const Scene *scene, const Clip *take) {
    Poser poser = poser_new(arena, scene);
    vec3s *before = NEW(arena, vec3s, scene->joint_count);
    float *steps = NEW(arena, float, take->frame_count);
    for (int frame = 0; frame < take->frame_count; frame++) {
        poser_seek(&poser, take, frame);
        float sum = 0;
        for (int j = 0; j < scene->joint_count; j++) {
            sum += glms_vec3_distance2(before[j], poser_joint(&poser, j));
            before[j] = poser_joint(&poser, j);
        }
        steps[frame] = frame ? sqrtf(sum / (float)scene->joint_count) : 0;
    }
    return steps;
}

Joins find_joins(Arena *arena, const Scene *scene, const Clip *take) {
    Joins joins = {0};
    if (!take->poses)
        return joins;
    Arena work = {0};
    const float *steps = step_lengths(&work, scene, take);
    for (int frame = JOIN_WIDTH + 1; frame + JOIN_WIDTH < take->frame_count; frame++) {
        float around = fmaxf(steps[frame - JOIN_WIDTH], steps[frame + JOIN_WIDTH]);
        if (steps[frame] < fmaxf(MIN_JOIN_OF_HEIGHT * scene->height, MIN_JOIN_RATIO * around))
            continue;
        LIST_ADD(arena, joins,
                 take->numbers.first + (int)ceil(frame * ((double)take->numbered_fps / take->fps)));
        frame += JOIN_WIDTH;
    }
    arena_free(&work);
    return joins;
}
