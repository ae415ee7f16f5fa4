// Contact detection by thresholds: a foot is down while it is low and moves with the ground.
#include "gait/contact.h"

#include <stdlib.h>

// A point is down while it is within `height` leg lengths of the lowest that it gets, and moves
// back at over `pace` times the ground's speed.
typedef struct ContactThresholds {
    float height, pace;
} ContactThresholds;

// Hand-keyed clips slip a good deal, so a stance is found with loose thresholds. Its ends, where
// the foot rolls on its heel or its toe tip, are then trimmed with strict ones.
static const ContactThresholds LOOSE = {.height = 0.05f, .pace = 0.5f};
static const ContactThresholds STRICT = {.height = 0.02f, .pace = 0.8f};
#define MAX_TRIMMED 0.2f // of a stance, at each end
// Of a cycle: the stance given to a foot whose clip shows none.
#define WALKING_DUTY 0.5f
#define RUNNING_DUTY 0.2f
#define CONTACT_HEIGHT 0.03f // leg lengths above its lowest, within which a ball is surely down
// Square leg lengths that a foot's path must enclose, to show which way it goes round.
#define MIN_PATH_AREA 5e-4f
enum { MAX_GAP = 2 }; // samples in a row that may be missing from a stance

float path_min_height(const vec3s *path) {
    float lowest = path[0].y;
    for (int sample = 1; sample < SAMPLES; sample++)
        lowest = fminf(lowest, path[sample].y);
    return lowest;
}

// By central differences, in metres a cycle.
static vec3s velocity_at(const vec3s *path, int sample) {
    vec3s move = glms_vec3_sub(path[wrap_sample(sample + 1)], path[wrap_sample(sample - 1)]);
    return glms_vec3_scale(move, SAMPLES / 2.0f);
}

static int compare_floats(const void *a, const void *b) {
    float x = *(const float *)a, y = *(const float *)b;
    return (x > y) - (x < y);
}

// The median velocity of the ball of a foot while it is down and not going against `along`.
static vec3s median_ground_velocity(const GaitRig *rig, const FootPath *foot, vec3s along) {
    float x[SAMPLES], z[SAMPLES],
        ceiling = path_min_height(foot->ball) + CONTACT_HEIGHT * rig->leg_length;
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

// A foot is lower on its way back than on its way forward, which shows which way is back. One
// that swings between two poses retraces its path, and is taken to go the way that the body faces.
static vec3s backward_direction(const GaitRig *rig, const SampledLoop *loop) {
    vec3s sum = {{0}};
    for (const FootPath *foot = loop->feet; foot < loop->feet + rig->foot_count; foot++)
        for (int sample = 0; sample < SAMPLES; sample++) {
            float height = foot->ball[sample].y + foot->ankle[sample].y;
            sum = glms_vec3_muladds(velocity_at(foot->ball, sample), -height / SAMPLES, sum);
        }
    sum.y = 0;
    float area = glms_vec3_norm(sum) / (float)(2 * rig->foot_count);
    return area < MIN_PATH_AREA * glm_pow2(rig->leg_length) ? v3(0, 0, -FLT_EPSILON) : sum;
}

vec3s stride_of_feet(const GaitRig *rig, const SampledLoop *loop) {
    vec3s back = backward_direction(rig, loop), stride = {{0}};
    for (const FootPath *foot = loop->feet; foot < loop->feet + rig->foot_count; foot++)
        stride = glms_vec3_muladds(median_ground_velocity(rig, foot, back),
                                   -1 / (float)rig->foot_count, stride);
    return stride;
}

static bool is_still(const GaitRig *rig, const SampledLoop *loop, const vec3s *path, int sample,
                     ContactThresholds limits) {
    return path[wrap_sample(sample)].y <= path_min_height(path) + limits.height * rig->leg_length &&
           -velocity_at(path, sample).z > limits.pace * loop->speed * loop->period;
}

static bool is_down(const GaitRig *rig, const SampledLoop *loop, const FootPath *foot, int sample,
                    ContactThresholds limits) {
    return is_still(rig, loop, foot->ankle, sample, limits) ||
           is_still(rig, loop, foot->ball, sample, limits);
}

// Sets the stance to the longest run of samples that are down, bridging short gaps.
static void find_longest_contact(const bool *down, FootPath *foot) {
    foot->stance_samples = 0;
    for (int first = 0; first < SAMPLES; first++)
        for (int count = 1, gap = 0; down[first] && gap <= MAX_GAP && count < SAMPLES; count++) {
            gap = down[wrap_sample(first + count - 1)] ? 0 : gap + 1;
            if (!gap && count > foot->stance_samples) {
                foot->landing = first;
                foot->stance_samples = count;
            }
        }
}

static void find_contact(const GaitRig *rig, const SampledLoop *loop, FootPath *foot) {
    bool down[SAMPLES];
    for (int sample = 0; sample < SAMPLES; sample++)
        down[sample] = is_down(rig, loop, foot, sample, LOOSE);
    find_longest_contact(down, foot);
    foot->contact_samples = foot->stance_samples;
    int most = (int)(MAX_TRIMMED * (float)foot->stance_samples), early = 0, late = 0;
    while (early < most && !is_down(rig, loop, foot, foot->landing + early, STRICT))
        early++;
    while (late < most &&
           !is_down(rig, loop, foot, foot->landing + foot->stance_samples - 1 - late, STRICT))
        late++;
    foot->landing = wrap_sample(foot->landing + early);
    foot->stance_samples -= early + late;
}

// Takes a foot's stance to be the part of the cycle, `duty` long, in which it sweeps furthest back.
// Returns the metres that it covers in that time.
static float assume_contact(const SampledLoop *loop, FootPath *foot, float duty) {
    float most = -INFINITY;
    foot->stance_samples = (int)(duty * SAMPLES);
    foot->contact_samples = foot->stance_samples;
    for (int first = 0; first < SAMPLES; first++) {
        int last = wrap_sample(first + foot->stance_samples);
        // Between equally long sweeps, the one with its ends nearer the ground is better. A stiff
        // leg is highest at the ends of its sweep.
        float height = loop->is_stiff ? 0 : foot->ball[first].y + foot->ball[last].y;
        float score = foot->ball[first].z - foot->ball[last].z - height;
        if (score > most) {
            most = score;
            foot->landing = first;
        }
    }
    return foot->ball[foot->landing].z -
           foot->ball[wrap_sample(foot->landing + foot->stance_samples)].z;
}

void find_contacts(const GaitRig *rig, SampledLoop *loop) {
    for (FootPath *foot = loop->feet; foot < loop->feet + rig->foot_count; foot++) {
        find_contact(rig, loop, foot);
        if (!foot->stance_samples)
            assume_contact(loop, foot, RUNNING_DUTY);
    }
}

float assume_walking(const GaitRig *rig, SampledLoop *loop) {
    float sweep = 0;
    for (FootPath *foot = loop->feet; foot < loop->feet + rig->foot_count; foot++)
        sweep += assume_contact(loop, foot, WALKING_DUTY) / (float)rig->foot_count;
    return sweep / WALKING_DUTY;
}
