// A foot is down while it is low and keeps up with the ground.
#include "gait/contact.h"

#include <stdlib.h>

// Leg lengths above the lowest that a point gets: surely on the ground, and perhaps on it.
#define FIRMLY_DOWN 0.03f
#define LOW 0.05f
// The share of the ground's speed that a low foot keeps up. Hand-made clips slip a good deal.
#define KEEPING_UP 0.55f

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
        float ceiling = lowest_of(foot->ball) + FIRMLY_DOWN * rig->leg_length;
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

static void mark_down(const Rig *rig, const vec3s *path, float stride, bool *down) {
    float ceiling = lowest_of(path) + LOW * rig->leg_length;
    for (int sample = 0; sample < SAMPLES; sample++)
        down[sample] |=
            path[sample].y <= ceiling && -velocity_at(path, sample).z > KEEPING_UP * stride;
}

bool find_contacts(const Rig *rig, Loop *loop) {
    for (FootPath *foot = loop->feet; foot < loop->feet + rig->foot_count; foot++) {
        bool down[SAMPLES] = {0};
        mark_down(rig, foot->ankle, loop->speed * loop->period, down);
        mark_down(rig, foot->ball, loop->speed * loop->period, down);
        foot->down = 0;
        for (int first = 0; first < SAMPLES; first++) {
            // The longest run, over any stumble of a sample or two.
            for (int count = 1, missed = 0; down[first] && missed <= 2 && count < SAMPLES;
                 count++) {
                missed = down[wrap_sample(first + count - 1)] ? 0 : missed + 1;
                if (!missed && count > foot->down) {
                    foot->landing = first;
                    foot->down = count;
                }
            }
        }
        if (!foot->down)
            return false;
    }
    return true;
}
