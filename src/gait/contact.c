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
// Of a cycle: the stance given to a foot whose clip shows none.
#define WALKING_SHARE 0.5f
#define RUNNING_SHARE 0.2f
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

// The median velocity of the ball of a foot while it is down and not going against `along`.
static vec3s median_slide(const Rig *rig, const FootPath *foot, vec3s along) {
    float x[SAMPLES], z[SAMPLES], ceiling = lowest_of(foot->ball) + SURELY_DOWN * rig->leg_length;
    size_t count = 0;
    for (int sample = 0; sample < SAMPLES; sample++) {
        vec3s velocity = velocity_at(foot->ball, sample);
        if (foot->ball[sample].y <= ceiling && glms_dot(velocity, along) >= 0) {
            x[count] = velocity.x;
            z[count++] = velocity.z;
        }
    }
    qsort(x, count, sizeof *x, compare_floats);
    qsort(z, count, sizeof *z, compare_floats);
    return count ? v3(x[count / 2], 0, z[count / 2]) : along;
}

// A foot is lower on its way back than on its way forward, which shows which way is back.
static vec3s way_back(const Rig *rig, const Loop *loop) {
    vec3s sum = {{0}};
    for (const FootPath *foot = loop->feet; foot < loop->feet + rig->foot_count; foot++)
        for (int sample = 0; sample < SAMPLES; sample++) {
            float height = foot->ball[sample].y + foot->ankle[sample].y;
            sum = glms_vec3_muladds(velocity_at(foot->ball, sample), -height / SAMPLES, sum);
        }
    return v3(sum.x, 0, sum.z);
}

vec3s stride_of_feet(const Rig *rig, const Loop *loop) {
    vec3s back = way_back(rig, loop), stride = {{0}};
    for (const FootPath *foot = loop->feet; foot < loop->feet + rig->foot_count; foot++)
        stride =
            glms_vec3_muladds(median_slide(rig, foot, back), -1 / (float)rig->foot_count, stride);
    return stride;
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

static void find_contact(const Rig *rig, const Loop *loop, FootPath *foot) {
    bool down[SAMPLES];
    for (int sample = 0; sample < SAMPLES; sample++)
        down[sample] = is_down(rig, loop, foot, sample, LOOSE);
    find_longest(down, foot);
    foot->touching = foot->down;
    int most = (int)(MOST_TRIMMED * (float)foot->down), early = 0, late = 0;
    while (early < most && !is_down(rig, loop, foot, foot->landing + early, FIRM))
        early++;
    while (late < most && !is_down(rig, loop, foot, foot->landing + foot->down - 1 - late, FIRM))
        late++;
    foot->landing = wrap_sample(foot->landing + early);
    foot->down -= early + late;
}

// Takes a foot's stance to be `share` of the cycle around the middle of its way back, and returns
// the metres that it covers in that time.
static float assume_contact(FootPath *foot, float share) {
    float most = -INFINITY;
    foot->down = foot->touching = (int)(share * SAMPLES);
    for (int first = 0; first < SAMPLES; first++) {
        int last = wrap_sample(first + foot->down);
        // Between equally long sweeps, the one with its ends nearer the ground is better.
        float score =
            foot->ball[first].z - foot->ball[last].z - foot->ball[first].y - foot->ball[last].y;
        if (score > most) {
            most = score;
            foot->landing = first;
        }
    }
    return foot->ball[foot->landing].z - foot->ball[wrap_sample(foot->landing + foot->down)].z;
}

void find_contacts(const Rig *rig, Loop *loop) {
    for (FootPath *foot = loop->feet; foot < loop->feet + rig->foot_count; foot++) {
        find_contact(rig, loop, foot);
        if (!foot->down)
            assume_contact(foot, RUNNING_SHARE);
    }
}

float assume_walking(const Rig *rig, Loop *loop) {
    float sweep = 0;
    for (FootPath *foot = loop->feet; foot < loop->feet + rig->foot_count; foot++)
        sweep += assume_contact(foot, WALKING_SHARE) / (float)rig->foot_count;
    return sweep / WALKING_SHARE;
}
