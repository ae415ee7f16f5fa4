/* Plays clips: from a time to a pose, and to the ground covered on the way. */
#include "algebra.h"
#include "character.h"

#include <string.h>

/* A time in a clip, as a place between two of its frames. */
typedef struct clip_moment {
    int before, after;
    float t;
    double laps; /* whole ones, before this place */
} clip_moment;

static clip_moment find_moment(const lope_clip *clip, double seconds, int how) {
    clip_moment at = {0, 0, 0, 0};
    double frame = seconds * clip->fps;
    int end = clip->frame_count - 1;
    if ((how & LOPE_LOOP) && lope_step_count(clip) > 0 && isfinite(frame)) {
        end = lope_step_count(clip);
        at.laps = floor(frame / end);
        frame -= at.laps * end;
    }
    frame = frame > end ? end : frame > 0 ? frame : 0; /* which NaN fails, to become 0 */
    at.before = frame < clip->frame_count ? (int)frame : clip->frame_count - 1;
    at.after = at.before + 1 < clip->frame_count ? at.before + 1 : 0;
    at.t = (float)(frame - at.before);
    return at;
}

static lope_vec3 ground_covered(const lope_clip *clip, clip_moment at) {
    return lope_lerp(clip->path[at.before], clip->path[at.before + 1], at.t);
}

lope_vec3 lope_root_motion(const lope_character *character, int clip, double from, double to,
                           int how) {
    if (!lope_within(clip, character->clip_count))
        return lope_v3(0, 0, 0);
    const lope_clip *played = &character->clips[clip];
    clip_moment start = find_moment(played, from, how), end = find_moment(played, to, how);
    return lope_add(lope_sub(ground_covered(played, end), ground_covered(played, start)),
                    lope_scale(played->travel, (float)(end.laps - start.laps)));
}

/* What must be added to the mix of two frames. */
static lope_vec3 shift_at(const lope_clip *clip, clip_moment at, int how) {
    /* Across the seam of an open loop, the first frame stands for one a lap further on. */
    lope_vec3 shift = lope_scale(clip->travel, at.after == 0 ? at.t : 0);
    return how & LOPE_IN_PLACE ? lope_sub(shift, ground_covered(clip, at)) : shift;
}

static void shift_roots(lope_pose *pose, lope_vec3 shift) {
    const lope_character *character = pose->character;
    if (shift.x == 0 && shift.y == 0 && shift.z == 0)
        return;
    for (int j = 0; j < character->joint_count; j++) {
        if (character->parents[j] == LOPE_NONE) {
            float *translation = pose->channels + lope_placement_at(character, j);
            lope_write_vec3(translation, lope_add(lope_read_vec3(translation), shift));
        }
    }
}

/* Moves `count` channels by `weight` toward the mix of a and b. */
static void fade_channels(lope_mixer *mix, float *out, const float *a, const float *b, float t,
                          float weight, size_t count) {
    if (weight == 1 && t == 0) {
        memcpy(out, a, count * sizeof *out);
    } else if (weight == 1) {
        mix(out, a, b, t, count);
    } else if (t == 0) {
        mix(out, out, a, weight, count);
    } else {
        /* 1.5 kB at a time, in whole blocks of either kind, saves the caller a second pose. */
        enum { PIECE = 12 * LOPE_ROTATION_FLOATS };
        float mixed[PIECE];
        for (size_t done = 0; done < count; done += PIECE) {
            size_t piece = count - done < PIECE ? count - done : (size_t)PIECE;
            mix(mixed, a + done, b + done, t, piece);
            mix(out + done, out + done, mixed, weight, piece);
        }
    }
}

/* The first `frame_size` channels come from between a and b, and the others from `still`. */
static void fade_frames(lope_pose *pose, const float *a, const float *b, float t, size_t frame_size,
                        const float *still, float weight) {
    const lope_kernels *kernels = &pose->character->kernels;
    size_t rotations = lope_placement_at(pose->character, 0);
    float *out = pose->channels;
    fade_channels(kernels->mix_rotations, out, a, b, t, weight, rotations);
    fade_channels(kernels->mix_placements, out + rotations, a + rotations, b + rotations, t, weight,
                  frame_size - rotations);
    fade_channels(kernels->mix_placements, out + frame_size, still + frame_size, NULL, 0, weight,
                  lope_channel_count(pose->character) - frame_size);
}

void lope_fade(lope_pose *pose, int clip, double seconds, int how, float weight) {
    if (!(weight > 0))
        return;
    weight = weight < 1 ? weight : 1;
    const lope_character *character = pose->character;
    const lope_clip *played =
        lope_within(clip, character->clip_count) ? &character->clips[clip] : NULL;
    bool jointless = played && played->has_positions && !played->has_poses;
    float joint_weight = lope_give_way(pose, weight, jointless);
    if (!played || !played->has_poses) {
        const float *rest = character->rest;
        fade_frames(pose, rest, rest, 0, lope_channel_count(character), rest, joint_weight);
    }
    if (!played)
        return;

    clip_moment at = find_moment(played, seconds, how);
    size_t before = (size_t)at.before, after = (size_t)at.after;
    lope_vec3 shift = shift_at(played, at, how);
    if (played->has_poses) {
        size_t size = played->frame_size, last = (size_t)played->frame_count - 1;
        fade_frames(pose, played->keys + before * size, played->keys + after * size, at.t, size,
                    played->keys + last * size, joint_weight);
        shift_roots(pose, lope_scale(shift, joint_weight));
    }
    if (played->has_positions) {
        size_t size = (size_t)character->vertex_count;
        lope_layer layer = {played->positions + before * size, played->positions + after * size,
                            at.t, weight, shift};
        lope_add_layer(pose, layer);
    }
}

void lope_sample(lope_pose *pose, int clip, double seconds, int how) {
    lope_fade(pose, clip, seconds, how, 1);
}
