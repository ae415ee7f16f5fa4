/* Samples clips: from a time to a pose, and to the root motion up to it. */
#include "core/algebra.h"
#include "core/pose.h"

/* A time in a clip, as a position between two of its frames. */
typedef struct lopei_clip_time {
    int before, after;
    float t;
    int64_t loops; /* completed before this time */
} lopei_clip_time;

static inline lopei_clip_time find_frames(const lopei_clip *clip, double seconds, int how) {
    const double max_frames = 4.5e15; /* past this a double holds no fraction; NaN fails it too */
    lopei_clip_time at = {0, 0, 0, 0};
    double frame = seconds * clip->fps;
    int steps = lopei_interval_count(clip), last = clip->frame_count - 1;
    if ((how & LOPE_LOOP) && steps > 0 && fabs(frame) < max_frames) {
        at.loops = (int64_t)(frame / steps);
        frame -= (double)at.loops * steps;
        if (frame < 0) {
            frame += steps;
            at.loops--;
        }
    } else {
        frame = frame > last ? last : frame > 0 ? frame : 0; /* NaN becomes 0 */
    }
    at.before = (int)frame < last ? (int)frame : last;
    at.after = at.before < last ? at.before + 1 : 0;
    at.t = (float)(frame - at.before);
    return at;
}

static lope_vec3 root_motion_at(const lopei_clip *clip, lopei_clip_time at) {
    return lopei_lerp(clip->path[at.before], clip->path[at.before + 1], at.t);
}

static bool faces_as_gait(const lope_character *character, int how) {
    return (how & LOPE_FACE_AS_GAIT) && character->gait;
}

lope_vec3 lope_root_motion(const lope_character *character, int clip, double from, double to,
                           int how) {
    if (!lopei_in_range(clip, character->clip_count))
        return lopei_v3(0, 0, 0);
    const lopei_clip *played = &character->clips[clip];
    lopei_clip_time start = find_frames(played, from, how), end = find_frames(played, to, how);
    lope_vec3 moved =
        lopei_add(lopei_sub(root_motion_at(played, end), root_motion_at(played, start)),
                  lopei_scale(played->travel, (float)(end.loops - start.loops)));
    return faces_as_gait(character, how) ? lopei_rotate(character->clip_turn, moved) : moved;
}

/* The translation to add after interpolating two frames. */
static lope_vec3 shift_at(const lopei_clip *clip, lopei_clip_time at, int how) {
    /* Across the seam of an open loop, the first frame stands for one a loop further on. */
    lope_vec3 shift = lopei_scale(clip->travel, at.after == 0 ? at.t : 0);
    return how & LOPE_IN_PLACE ? lopei_sub(shift, root_motion_at(clip, at)) : shift;
}

static void shift_roots(lope_pose *pose, lope_vec3 shift) {
    const lope_character *character = pose->character;
    if (shift.x == 0 && shift.y == 0 && shift.z == 0)
        return;
    for (int j = 0; j < character->joint_count; j++) {
        if (character->parents[j] == LOPE_NONE) {
            float *translation = pose->channels + lopei_placement_offset(character, j);
            lopei_write_vec3(translation, lopei_add(lopei_read_vec3(translation), shift));
        }
    }
}

/* Adds a vertex clip to the pose, as a layer. */
static void add_positions(lope_pose *pose, const lopei_clip *clip, lopei_clip_time at, int how,
                          float weight) {
    size_t size = (size_t)pose->character->vertex_count;
    lopei_vertex_layer layer = {clip->positions + (size_t)at.before * size,
                                clip->positions + (size_t)at.after * size, at.t, weight,
                                shift_at(clip, at, how)};
    lopei_add_vertex_layer(pose, layer);
}

/* Inline, so that lope_sample is specialised for a weight of 1. */
static inline void blend_clip(lope_pose *pose, int clip, double seconds, int how, float weight) {
    const lope_character *character = pose->character;
    const lopei_clip *played =
        lopei_in_range(clip, character->clip_count) ? &character->clips[clip] : NULL;
    if (!played || !played->has_poses) {
        lopei_frame_pair rest = lopei_single_frame(character, character->rest);
        character->kernels.fade(character, pose->channels, &rest,
                                lopei_begin_blend(pose, weight, played && played->has_positions));
        if (played && played->has_positions)
            add_positions(pose, played, find_frames(played, seconds, how), how, weight);
        return;
    }
    lopei_clip_time at = find_frames(played, seconds, how);
    size_t size = played->frame_size;
    lopei_frame_pair source = {played->keys + (size_t)at.before * size,
                               played->keys + (size_t)at.after * size, at.t, size,
                               played->keys + (size_t)(played->frame_count - 1) * size};
    float joint_weight = lopei_begin_blend(pose, weight, 0);
    character->kernels.fade(character, pose->channels, &source, joint_weight);
    if (at.after == 0 || (how & LOPE_IN_PLACE))
        shift_roots(pose, lopei_scale(shift_at(played, at, how), joint_weight));
    if (played->has_positions)
        add_positions(pose, played, at, how, weight);
}

void lope_fade(lope_pose *pose, int clip, double seconds, int how, float weight) {
    if (!(weight > 0))
        return;
    /* The clip cannot be turned where it lies, so the pose is turned to meet it, and back. */
    bool turns = faces_as_gait(pose->character, how);
    if (turns)
        lopei_move_roots(pose, lopei_quat_inverse(pose->character->clip_turn), lopei_v3(0, 0, 0));
    blend_clip(pose, clip, seconds, how, weight < 1 ? weight : 1);
    if (turns)
        lopei_move_roots(pose, pose->character->clip_turn, lopei_v3(0, 0, 0));
}

void lope_sample(lope_pose *pose, int clip, double seconds, int how) {
    blend_clip(pose, clip, seconds, how, 1);
    if (faces_as_gait(pose->character, how))
        lopei_move_roots(pose, pose->character->clip_turn, lopei_v3(0, 0, 0));
}
