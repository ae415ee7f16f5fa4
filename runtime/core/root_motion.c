/* Finds the path that a clip takes over the ground, which is its root motion.
 *
 * A loop covers its travel at an even pace, so that it keeps its sway when played in place. Any
 * other clip may dawdle, leap or turn a corner, so its path follows the body. */
#include "core/algebra.h"
#include "core/character.h"

/* Where a joint is in a frame; or for LOPE_NONE, the middle of a vertex clip's vertices. */
static lope_vec3 anchor_in_frame(const lope_character *character, const lopei_clip *clip, int frame,
                                 int joint) {
    lope_vec3 point = {0, 0, 0};
    if (joint == LOPE_NONE && clip->has_positions) {
        const lope_vec3 *vertices = clip->positions + (size_t)frame * character->vertex_count;
        for (int v = 0; v < character->vertex_count; v++)
            point = lopei_lerp(point, vertices[v], 1 / (float)(v + 1));
    }
    for (; joint != LOPE_NONE; joint = character->parents[joint]) {
        lope_mat4 local = lopei_matrix_of(lopei_get_key(character, clip, frame, joint));
        point = lopei_move_point(&local, point);
    }
    return lopei_v3(point.x, 0, point.z);
}

static lope_vec3 anchor_travel(const lope_character *character, const lopei_clip *clip, int frame,
                               int joint) {
    return lopei_sub(anchor_in_frame(character, clip, frame, joint),
                     anchor_in_frame(character, clip, 0, joint));
}

/* The first joint to go most of the way: the hips, or a root that carries them. */
static int find_carrier(const lope_character *character, const lopei_clip *clip) {
    enum { CANDIDATES = 32 }; /* it is near the root, and each try walks up to the root */
    for (int j = 0; clip->has_poses && j < character->joint_count && j < CANDIDATES; j++) {
        lope_vec3 moved = anchor_travel(character, clip, clip->frame_count - 1, j);
        if (2 * lopei_dot(moved, clip->travel) > lopei_dot(clip->travel, clip->travel))
            return j;
    }
    return LOPE_NONE;
}

void lopei_trace_path(const lope_character *character, lopei_clip *clip) {
    int steps = lopei_step_count(clip);
    if (steps == 0 || lopei_dot(clip->travel, clip->travel) == 0)
        return;
    if (clip->looping == LOPEI_LOOP_NONE) {
        int carrier = find_carrier(character, clip);
        for (int frame = 1; frame <= steps; frame++)
            clip->path[frame] = anchor_travel(character, clip, frame, carrier);
    }
    lope_vec3 missing = lopei_sub(clip->travel, clip->path[steps]);
    for (int frame = 1; frame <= steps; frame++)
        clip->path[frame] =
            lopei_add(clip->path[frame], lopei_scale(missing, (float)frame / (float)steps));
}
