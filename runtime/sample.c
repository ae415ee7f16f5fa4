/* Plays clips: from a time to a pose, and to the ground covered on the way. */
#include "algebra.h"
#include "character.h"

/* A time in a clip, as a place between two of its frames. */
typedef struct clip_moment {
    int before, after;
    float t;
    int64_t laps; /* whole ones, before this place */
} clip_moment;

static inline clip_moment find_moment(const lope_clip *clip, double seconds, int how) {
    const double most_frames = 4.5e15; /* past this a double holds no fraction; NaN fails it too */
    clip_moment at = {0, 0, 0, 0};
    double frame = seconds * clip->fps;
    int end = clip->frame_count - 1;
    if ((how & LOPE_LOOP) && lope_step_count(clip) > 0 && fabs(frame) < most_frames) {
        end = lope_step_count(clip);
        at.laps = (int64_t)(frame / end);
        at.laps -= frame < (double)(at.laps * end);
        frame -= (double)(at.laps * end);
    }
    frame = frame > end ? end : frame > 0 ? frame : 0; /* NaN becomes 0 */
    at.before = (int)frame - ((int)frame == clip->frame_count);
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

void lope_fade(lope_pose *pose, int clip, double seconds, int how, float weight) {
    if (!(weight > 0))
        return;
    weight = weight < 1 ? weight : 1;
    const lope_character *character = pose->character;
    lope_between_frames source = lope_standing_at(character, character->rest);
    if (!lope_within(clip, character->clip_count)) {
        character->kernels.fade(character, pose->channels, &source, lope_give_way(pose, weight, 0));
        return;
    }

    const lope_clip *played = &character->clips[clip];
    clip_moment at = find_moment(played, seconds, how);
    size_t before = (size_t)at.before, after = (size_t)at.after;
    if (played->has_poses) {
        source.frame_size = played->frame_size;
        source.before = played->keys + before * source.frame_size;
        source.after = played->keys + after * source.frame_size;
        source.still = played->keys + (size_t)(played->frame_count - 1) * source.frame_size;
        source.t = at.t;
    }
    float joint_weight = lope_give_way(pose, weight, played->has_positions && !played->has_poses);
    character->kernels.fade(character, pose->channels, &source, joint_weight);
    if (played->has_poses && (at.after == 0 || (how & LOPE_IN_PLACE)))
        shift_roots(pose, lope_scale(shift_at(played, at, how), joint_weight));
    if (played->has_positions) {
        size_t size = (size_t)character->vertex_count;
        lope_layer layer = {played->positions + before * size, played->positions + after * size,
                            at.t, weight, shift_at(played, at, how)};
        lope_add_layer(pose, layer);
    }
}

void lope_sample(lope_pose *pose, int clip, double seconds, int how) {
    lope_fade(pose, clip, seconds, how, 1);
}
