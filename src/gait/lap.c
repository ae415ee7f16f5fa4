// Counts the swings of a foot, and looks for two frames a whole swing apart that match.
#include "gait/lap.h"

enum {
    MOST_FRAMES = 8000, // a long capture has a good cycle before then
    MOST_STEPS = 1000,  // in one cycle
    MOST_POINTS = 13,
};

// In leg lengths.
#define LEAST_SWING 0.15f // a foot that moves less, fore and aft, takes no step
#define SEAMLESS 0.04f    // the ends of a clip made as a loop are no further apart
#define WORST_MATCH 0.25f // frames that differ more are not a cycle apart
#define FROZEN 1e-4f      // a frame that differs less from its neighbour is a copy of it
// A swing counts once the foot is this share of its range past the middle, so that jitter does not.
#define SWING_MARGIN 0.15f
// Seconds. Velocities are compared as the distance that they cover in this time.
#define LOOK_AHEAD 0.05f
// What a cycle loses, in leg lengths, for each radian that it turns, and for being a half-hearted
// step at the start or the end of a walk.
#define TURN_COST 0.3f
#define SHORT_STEP_COST 0.2f

// A clip's limbs as its hips see them.
typedef struct Track {
    int frame_count, point_count;
    vec3s *points;  // frame_count x point_count, in leg lengths. The first is the left ankle
    float *heading; // a frame each
    int *swings;    // how many times the left foot has changed sides, by each frame
    float range;    // of the left foot, fore and aft
} Track;

static const vec3s *shape_at(const Track *track, int frame) {
    return track->points + frame * track->point_count;
}

static Track track_clip(Arena *arena, const Rig *rig, const Clip *clip) {
    const Body *body = &rig->scene->body;
    const Limb *legs = rig->legs, *arms = body->arms;
    int wanted[MOST_POINTS] = {legs[0].end,   legs[1].end,   legs[0].lower, legs[1].lower,
                               legs[0].ball,  legs[1].ball,  arms[0].end,   arms[1].end,
                               arms[0].lower, arms[1].lower, body->head,    body->chest,
                               body->hips};
    int joints[MOST_POINTS];
    Track track = {.frame_count = min_int(clip->frame_count, MOST_FRAMES)};
    for (int i = 0; i < MOST_POINTS; i++)
        if (wanted[i] != NO_JOINT)
            joints[track.point_count++] = wanted[i];
    track.points = NEW(arena, vec3s, track.frame_count * track.point_count);
    track.heading = NEW(arena, float, track.frame_count);
    track.swings = NEW(arena, int, track.frame_count);

    Poser poser = poser_new(arena, rig->scene);
    for (int frame = 0; frame < track.frame_count; frame++) {
        poser_seek(&poser, clip, frame);
        vec3s centre = rig_centre(rig, &poser);
        track.heading[frame] = rig_heading(rig, &poser);
        for (int i = 0; i < track.point_count; i++) {
            vec3s offset = glms_vec3_sub(poser_joint(&poser, joints[i]), centre);
            track.points[frame * track.point_count + i] =
                glms_vec3_divs(turned(offset, -track.heading[frame]), rig->leg_length);
        }
    }
    return track;
}

// How far the left foot goes fore and aft between two frames, and the middle of that.
static float foot_range(const Track *track, int first, int last, float *middle) {
    float low = INFINITY, high = -INFINITY;
    for (int frame = first; frame <= last; frame++) {
        low = fminf(low, shape_at(track, frame)->z);
        high = fmaxf(high, shape_at(track, frame)->z);
    }
    *middle = (low + high) / 2;
    return high - low;
}

// Fills in `range` and `swings`, and returns the swings in one lap of the clip played as a loop.
static int count_swings(Track *track) {
    float middle;
    track->range = foot_range(track, 0, track->frame_count - 1, &middle);
    int side = 0, swings = 0, changes = 0;
    for (int frame = 0; frame < track->frame_count; frame++) {
        float ahead = shape_at(track, frame)->z - middle;
        int now = fabsf(ahead) < SWING_MARGIN * track->range ? side : ahead > 0 ? 1 : -1;
        swings += now != side;
        changes += now * side < 0;
        track->swings[frame] = swings;
        side = now;
    }
    return changes + changes % 2;
}

static float shape_gap(const Track *track, const vec3s *a, const vec3s *b) {
    float sum = 0;
    for (int i = 0; i < track->point_count; i++)
        sum += glms_vec3_distance2(a[i], b[i]);
    return sqrtf(sum / (float)track->point_count);
}

static float frame_gap(const Track *track, int a, int b) {
    return shape_gap(track, shape_at(track, a), shape_at(track, b));
}

// The gap between two frames in pose and in velocity. A T-pose at frame 0 matches nothing.
static float mismatch(const Track *track, int a, int b, float fps) {
    vec3s ahead[2][MOST_POINTS];
    for (int i = 0; i < track->point_count; i++) {
        float t = LOOK_AHEAD * fps;
        ahead[0][i] = glms_vec3_lerp(shape_at(track, a)[i], shape_at(track, a + 1)[i], t);
        ahead[1][i] = glms_vec3_lerp(shape_at(track, b)[i], shape_at(track, b - 1)[i], -t);
    }
    return (frame_gap(track, a, b) + shape_gap(track, ahead[0], ahead[1])) / 2;
}

// An exporter pads a clip to the length of the longest, or of the timeline, by holding its ends.
// Drops those frames, and returns how many came first.
static int trim_padding(Track *track) {
    int first = 0, last = track->frame_count - 1;
    while (last > 0 && frame_gap(track, last, last - 1) < FROZEN)
        last--;
    while (first < last && frame_gap(track, first, first + 1) < FROZEN)
        first++;
    track->points += first * track->point_count;
    track->heading += first;
    track->frame_count = last + 1 - first;
    return first;
}

// Whether the whole track is a loop, by the survey of its clip or nearly so.
static bool take_whole(const Track *track, const Clip *clip, Lap *lap) {
    int last = track->frame_count - 1;
    Looping looping = track->frame_count == clip->frame_count ? clip->looping : LOOP_NONE;
    float gap = frame_gap(track, 0, last);
    float step = fminf(frame_gap(track, 0, 1), frame_gap(track, last - 1, last));
    bool open = looping == LOOP_NONE ? gap > 0.6f * step : looping == LOOP_OPEN;
    *lap = (Lap){.steps = last + open, .open = open};
    return looping != LOOP_NONE || gap < fmaxf(SEAMLESS, 1.5f * step);
}

static bool search(const Track *track, float fps, Lap *lap) {
    float least = INFINITY, middle;
    for (int a = 0; a < track->frame_count; a++) {
        int end = min_int(track->frame_count, a + MOST_STEPS);
        for (int b = a + 3; b < end && track->swings[b] <= track->swings[a] + 2; b++) {
            float cost =
                track->swings[b] < track->swings[a] + 2 ? INFINITY : mismatch(track, a, b, fps);
            if (cost > fminf(WORST_MATCH, least))
                continue;
            cost += TURN_COST * fabsf(wrap_angle(track->heading[b] - track->heading[a])) +
                    SHORT_STEP_COST * (1 - foot_range(track, a, b, &middle) / track->range);
            if (cost < least) {
                least = cost;
                *lap = (Lap){.first = a, .steps = b - a};
            }
        }
    }
    return least < INFINITY;
}

bool lap_find(Context *ctx, const Rig *rig, const Clip *clip, Lap *lap) {
    if (!clip->poses)
        return fail(ctx, ERROR_MISMATCH, "it does not move the skeleton");
    Arena arena = {0};
    Track track = track_clip(&arena, rig, clip);
    int padding = trim_padding(&track), swings = count_swings(&track);
    bool steps = track.range >= LEAST_SWING && track.frame_count > 3;
    bool found =
        steps && ((swings == 2 && take_whole(&track, clip, lap)) || search(&track, clip->fps, lap));
    lap->first += found ? padding : 0;
    arena_free(&arena);
    if (!steps)
        return fail(ctx, ERROR_MISMATCH, "its feet take no steps forward");
    return found ||
           fail(ctx, ERROR_MISMATCH, "no pose comes round again after a step with each foot");
}

static int nearest_to_mean(const Track *track) {
    vec3s mean[MOST_POINTS] = {0};
    for (int i = 0; i < track->frame_count * track->point_count; i++) {
        vec3s *sum = &mean[i % track->point_count];
        *sum = glms_vec3_muladds(track->points[i], 1 / (float)track->frame_count, *sum);
    }
    int best = 0;
    for (int frame = 1; frame < track->frame_count; frame++)
        if (shape_gap(track, mean, shape_at(track, frame)) <
            shape_gap(track, mean, shape_at(track, best)))
            best = frame;
    return best;
}

int typical_frame(const Rig *rig, const Clip *clip) {
    Arena arena = {0};
    Track track = track_clip(&arena, rig, clip);
    int frame = nearest_to_mean(&track);
    arena_free(&arena);
    return frame;
}

float restlessness(const Rig *rig, const Clip *clip) {
    Arena arena = {0};
    Track track = track_clip(&arena, rig, clip);
    int typical = nearest_to_mean(&track);
    float sum = 0;
    for (int frame = 0; frame < track.frame_count; frame++)
        sum += glm_pow2(frame_gap(&track, frame, typical));
    arena_free(&arena);
    return sqrtf(sum / (float)track.frame_count);
}
