// Counts the left foot's swings, and searches for the best matching pair of frames a whole cycle
// apart.
#include "gait/cycle_span.h"

enum {
    MAX_SEARCHED_FRAMES = 8000, // a long capture has a good cycle before then
    MAX_CYCLE_FRAMES = 1000,    // in one cycle
    MAX_POINTS = 13,
};

// In leg lengths.
#define MIN_SWING 0.15f        // a foot that moves less, fore and aft, takes no step
#define MAX_SEAM 0.04f         // the ends of a clip made as a loop are no further apart
#define MAX_MATCH_COST 0.25f   // frames that differ more are not a cycle apart
#define MIN_FRAME_CHANGE 1e-4f // a frame that differs less from its neighbour is a copy of it
// Hysteresis against jitter: a swing counts once the foot is this fraction of its range past the
// middle.
#define SWING_MARGIN 0.15f
// Seconds. Velocities are compared as the distance that they cover in this time.
#define LOOK_AHEAD 0.05f
// Costs in leg lengths: for each radian that a cycle turns, and for being a short step at the start
// or the end of a walk.
#define TURN_COST 0.3f
#define SHORT_STEP_COST 0.2f
// The gap between a clip's ends, in frames' worth of motion: 0 if the loop is closed, 1 if open.
#define MAX_CLOSED_GAP 0.6f
#define MAX_OPEN_GAP 1.5f

// The positions of a few joints in each frame, relative to the hips' position and heading.
typedef struct PoseFeatures {
    int frame_count, point_count;
    vec3s *points;  // frame_count x point_count, in leg lengths. The first is the left ankle
    float *heading; // radians, one per frame
    int *swings;    // per frame: how often the left foot has crossed the middle so far
    float range;    // of the left foot, fore and aft
} PoseFeatures;

static const vec3s *points_at(const PoseFeatures *features, int frame) {
    return features->points + frame * features->point_count;
}

static PoseFeatures extract_features(Arena *arena, const GaitRig *rig, const Clip *clip) {
    const Body *body = &rig->scene->body;
    const Limb *legs = rig->legs, *arms = body->arms;
    int wanted[MAX_POINTS] = {legs[0].end,   legs[1].end,   legs[0].lower, legs[1].lower,
                              legs[0].ball,  legs[1].ball,  arms[0].end,   arms[1].end,
                              arms[0].lower, arms[1].lower, body->head,    body->chest,
                              body->hips};
    int joints[MAX_POINTS];
    PoseFeatures features = {.frame_count = min_int(clip->frame_count, MAX_SEARCHED_FRAMES)};
    for (int i = 0; i < MAX_POINTS; i++)
        if (wanted[i] != NO_JOINT)
            joints[features.point_count++] = wanted[i];
    features.points = NEW(arena, vec3s, features.frame_count * features.point_count);
    features.heading = NEW(arena, float, features.frame_count);
    features.swings = NEW(arena, int, features.frame_count);

    Poser poser = poser_new(arena, rig->scene);
    for (int frame = 0; frame < features.frame_count; frame++) {
        poser_seek(&poser, clip, frame);
        vec3s centre = rig_centre(rig, &poser);
        features.heading[frame] = rig_heading(rig, &poser);
        for (int i = 0; i < features.point_count; i++) {
            vec3s offset = glms_vec3_sub(poser_joint(&poser, joints[i]), centre);
            features.points[frame * features.point_count + i] =
                glms_vec3_divs(rotate_about_y(offset, -features.heading[frame]), rig->leg_length);
        }
    }
    return features;
}

// How far the left foot goes fore and aft between two frames, and the middle of that.
static float foot_range(const PoseFeatures *features, int first, int last, float *middle) {
    float low = INFINITY, high = -INFINITY;
    for (int frame = first; frame <= last; frame++) {
        low = fminf(low, points_at(features, frame)->z);
        high = fmaxf(high, points_at(features, frame)->z);
    }
    *middle = (low + high) / 2;
    return high - low;
}

// Fills in `range` and `swings`, and returns the swings in one cycle of the clip played as a loop.
static int count_swings(PoseFeatures *features) {
    float middle;
    features->range = foot_range(features, 0, features->frame_count - 1, &middle);
    int side = 0, swings = 0, changes = 0;
    for (int frame = 0; frame < features->frame_count; frame++) {
        float ahead = points_at(features, frame)->z - middle;
        int now = fabsf(ahead) < SWING_MARGIN * features->range ? side : ahead > 0 ? 1 : -1;
        swings += now != side;
        changes += now * side < 0;
        features->swings[frame] = swings;
        side = now;
    }
    return changes + changes % 2;
}

// The RMS distance between two sets of points.
static float points_distance(const PoseFeatures *features, const vec3s *a, const vec3s *b) {
    float sum = 0;
    for (int i = 0; i < features->point_count; i++)
        sum += glms_vec3_distance2(a[i], b[i]);
    return sqrtf(sum / (float)features->point_count);
}

static float frame_distance(const PoseFeatures *features, int a, int b) {
    return points_distance(features, points_at(features, a), points_at(features, b));
}

// The distance between two frames in pose and in velocity. A T-pose at frame 0 matches nothing.
static float match_cost(const PoseFeatures *features, int a, int b, float fps) {
    vec3s ahead[2][MAX_POINTS];
    for (int i = 0; i < features->point_count; i++) {
        float t = LOOK_AHEAD * fps;
        ahead[0][i] = glms_vec3_lerp(points_at(features, a)[i], points_at(features, a + 1)[i], t);
        ahead[1][i] = glms_vec3_lerp(points_at(features, b)[i], points_at(features, b - 1)[i], -t);
    }
    return (frame_distance(features, a, b) + points_distance(features, ahead[0], ahead[1])) / 2;
}

// An exporter pads a clip to the length of the longest, or of the timeline, by holding its ends.
// Drops those frames, and returns how many came first.
static int trim_padding(PoseFeatures *features) {
    int first = 0, last = features->frame_count - 1;
    while (last > 0 && frame_distance(features, last, last - 1) < MIN_FRAME_CHANGE)
        last--;
    while (first < last && frame_distance(features, first, first + 1) < MIN_FRAME_CHANGE)
        first++;
    features->points += first * features->point_count;
    features->heading += first;
    features->frame_count = last + 1 - first;
    return first;
}

// Whether the whole clip is one loop, as clip_analyse found or nearly so.
static bool whole_clip_loops(const PoseFeatures *features, const Clip *clip, CycleSpan *span) {
    int last = features->frame_count - 1;
    Looping looping = features->frame_count == clip->frame_count ? clip->looping : LOOP_NONE;
    float gap = frame_distance(features, 0, last);
    float step = fminf(frame_distance(features, 0, 1), frame_distance(features, last - 1, last));
    bool open = looping == LOOP_NONE ? gap > MAX_CLOSED_GAP * step : looping == LOOP_OPEN;
    *span = (CycleSpan){.steps = last + open, .open = open};
    return looping != LOOP_NONE || gap < fmaxf(MAX_SEAM, MAX_OPEN_GAP * step);
}

static bool search_for_cycle(const PoseFeatures *features, float fps, CycleSpan *span) {
    float least = INFINITY, middle;
    for (int a = 0; a < features->frame_count; a++) {
        int end = min_int(features->frame_count, a + MAX_CYCLE_FRAMES);
        for (int b = a + 3; b < end && features->swings[b] <= features->swings[a] + 2; b++) {
            float cost = features->swings[b] < features->swings[a] + 2
                             ? INFINITY
                             : match_cost(features, a, b, fps);
            if (cost > fminf(MAX_MATCH_COST, least))
                continue;
            cost += TURN_COST * fabsf(wrap_angle(features->heading[b] - features->heading[a])) +
                    SHORT_STEP_COST * (1 - foot_range(features, a, b, &middle) / features->range);
            if (cost < least) {
                least = cost;
                *span = (CycleSpan){.first = a, .steps = b - a};
            }
        }
    }
    return least < INFINITY;
}

bool find_cycle_span(Context *ctx, const GaitRig *rig, const Clip *clip, CycleSpan *span) {
    if (!clip->poses)
        return fail(ctx, ERROR_MISMATCH, "it does not move the skeleton");
    Arena arena = {0};
    PoseFeatures features = extract_features(&arena, rig, clip);
    int padding = trim_padding(&features), swings = count_swings(&features);
    bool steps = features.range >= MIN_SWING && features.frame_count > 3;
    bool found = steps && ((swings == 2 && whole_clip_loops(&features, clip, span)) ||
                           search_for_cycle(&features, clip->fps, span));
    span->first += found ? padding : 0;
    arena_free(&arena);
    if (!steps)
        return fail(ctx, ERROR_MISMATCH, "its feet take no steps forward");
    return found ||
           fail(ctx, ERROR_MISMATCH, "no pose comes round again after a step with each foot");
}

static int nearest_to_mean(const PoseFeatures *features) {
    vec3s mean[MAX_POINTS] = {0};
    for (int i = 0; i < features->frame_count * features->point_count; i++) {
        vec3s *sum = &mean[i % features->point_count];
        *sum = glms_vec3_muladds(features->points[i], 1 / (float)features->frame_count, *sum);
    }
    int best = 0;
    for (int frame = 1; frame < features->frame_count; frame++)
        if (points_distance(features, mean, points_at(features, frame)) <
            points_distance(features, mean, points_at(features, best)))
            best = frame;
    return best;
}

int typical_frame(const GaitRig *rig, const Clip *clip) {
    Arena arena = {0};
    PoseFeatures features = extract_features(&arena, rig, clip);
    int frame = nearest_to_mean(&features);
    arena_free(&arena);
    return frame;
}

float rms_motion(const GaitRig *rig, const Clip *clip) {
    Arena arena = {0};
    PoseFeatures features = extract_features(&arena, rig, clip);
    int typical = nearest_to_mean(&features);
    float sum = 0;
    for (int frame = 0; frame < features.frame_count; frame++)
        sum += glm_pow2(frame_distance(&features, frame, typical));
    arena_free(&arena);
    return sqrtf(sum / (float)features.frame_count);
}
