// A foot is down while it is low and keeps up with the ground.
#include "gait/contact.h"

#include <stdlib.h>

// How still a point is: leg lengths above the lowest that it gets, and the share of the ground's
// speed that it keeps up.
typedef struct Stillness {
    float height, pace;
} Stillness;

// Hand-made clips slip a good deal, so a stance is found loosely. Its ends, where the foot rolls on
// its heel or its toe tip, are then trimmed firmly.
static const Stillness LOOSE = {0.05f, 0.5f}, FIRM = {0.02f, 0.8f};
#define MOST_TRIMMED 0.2f // of a stance, at each end
#define SURELY_DOWN 0.03f // leg lengths

float lowest_of(const vec3s *path) {
    float lowest = path[0].y;
    for (int sample = 1; sample < SAMPLES; sample++)
        lowest = fminf(lowest, path[sample].y);
    return lowest;
}

// In metres a cycle.
static vec3s velocity_at(const vec3s *path, int sample) {
    vec3s move = glms_vec3_sub(path[wrap_sample(sample + 1)], path[wrap_sample(sample - 1)]);
    return glms_vec3_scale(move, SAMPLES / 2.0f);
}

static int compare_floats(const void *a, const void *b) {
    float x = *(const float *)a, y = *(const float *)b;
    return (x > y) - (x < y);
}

// The median velocity of the ball of each foot while it is down and not going against `along`.
static vec3s median_slide(const Rig *rig, const Loop *loop, vec3s along) {
    float x[SAMPLES * LOPE_MAX_FEET], z[SAMPLES * LOPE_MAX_FEET];
    size_t count = 0;
    for (const FootPath *foot = loop->feet; foot < loop->feet + rig->foot_count; foot++) {
        float ceiling = lowest_of(foot->ball) + SURELY_DOWN * rig->leg_length;
        for (int sample = 0; sample < SAMPLES; sample++) {
            vec3s velocity = velocity_at(foot->ball, sample);
            if (foot->ball[sample].y <= ceiling && glms_dot(velocity, along) >= 0) {
                x[count] = velocity.x;
                z[count++] = velocity.z;
            }
        }
    }
    qsort(x, count, sizeof *x, compare_floats);
    qsort(z, count, sizeof *z, compare_floats);
    return count ? v3(x[count / 2], 0, z[count / 2]) : along;
}

vec3s stride_of_feet(const Rig *rig, const Loop *loop) {
    // The second look leaves out a foot that skims the floor on its way forward.
    vec3s roughly = median_slide(rig, loop, v3(0, 0, 0));
    return glms_vec3_negate(median_slide(rig, loop, roughly));
}

static bool is_still(const Rig *rig, const Loop *loop, const vec3s *path, int sample,
                     Stillness how) {
    return path[wrap_sample(sample)].y <= lowest_of(path) + how.height * rig->leg_length &&
           -velocity_at(path, sample).z > how.pace * loop->speed * loop->period;
}

static bool is_down(const Rig *rig, const Loop *loop, const FootPath *foot, int sample,
                    Stillness how) {
    return is_still(rig, loop, foot->ankle, sample, how) ||
           is_still(rig, loop, foot->ball, sample, how);
}

// The longest run of samples that are down, over any stumble of a sample or two.
static void find_longest(const bool *down, FootPath *foot) {
    foot->down = 0;
    for (int first = 0; first < SAMPLES; first++)
        for (int count = 1, missed = 0; down[first] && missed <= 2 && count < SAMPLES; count++) {
            missed = down[wrap_sample(first + count - 1)] ? 0 : missed + 1;
            if (!missed && count > foot->down) {
                foot->landing = first;
                foot->down = count;
            }
        }
}

bool find_contacts(const Rig *rig, Loop *loop) {
    for (FootPath *foot = loop->feet; foot < loop->feet + rig->foot_count; foot++) {
        bool down[SAMPLES];
        for (int sample = 0; sample < SAMPLES; sample++)
            down[sample] = is_down(rig, loop, foot, sample, LOOSE);
        find_longest(down, foot);
        if (!foot->down)
            return false;
        int most = (int)(MOST_TRIMMED * (float)foot->down), early = 0, late = 0;
        while (early < most && !is_down(rig, loop, foot, foot->landing + early, FIRM))
            early++;
        while (late < most &&
               !is_down(rig, loop, foot, foot->landing + foot->down - 1 - late, FIRM))
            late++;
        foot->landing = wrap_sample(foot->landing + early);
        foot->down -= early + late;
    }
    return true;
}
