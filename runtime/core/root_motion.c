/* Extracts a clip's root motion: its horizontal path over the ground.
 *
 * A loop gets a constant velocity, so that it keeps its sway when played in place. Any other clip
 * may pause, leap or turn a corner, so its path follows the body. */
#include "core/root_motion.h"

#include "core/algebra.h"
#include "core/channels.h"

/* A joint's ground position in a frame; or for LOPE_NONE, that of a vertex clip's centroid. */
static lope_vec3 ground_position(const lope_character *character, const lopei_clip *clip, int frame,
                                 int joint) {
    lope_vec3 point = {0, 0, 0};
    if (joint == LOPE_NONE && clip->has_positions) {
        const lope_vec3 *vertices =
            clip->positions + (size_t)frame * (size_t)character->vertex_count;
        for (int v = 0; v < character->vertex_count; v++)
            point = lopei_lerp(point, vertices[v], 1 / (float)(v + 1));
    }
    for (; joint != LOPE_NONE; joint = character->parents[joint]) {
        lope_mat4 local = lopei_matrix_of(lopei_get_key(character, clip, frame, joint));
        point = lopei_transform_point(&local, point);
    }
    return lopei_v3(point.x, 0, point.z);
}

static lope_vec3 ground_displacement(const lope_character *character, const lopei_clip *clip,
                                     int frame, int joint) {
    return lopei_sub(ground_position(character, clip, frame, joint),
                     ground_position(character, clip, 0, joint));
}

/* The first joint to cover over half of the clip's travel: the hips, or a root that carries them.
 */
static int find_motion_joint(const lope_character *character, const lopei_clip *clip) {
    enum { CANDIDATES = 32 }; /* it is near the root, and each try walks up to the root */
    for (int j = 0; clip->has_poses && j < character->joint_count && j < CANDIDATES; j++) {
        lope_vec3 moved = ground_displacement(character, clip, clip->frame_count - 1, j);
        if (2 * lopei_dot(moved, clip->travel) > lopei_dot(clip->travel, clip->travel))
            return j;
    }
    return LOPE_NONE;
}

void lopei_trace_path(const lope_character *character, lopei_clip *clip) {
    int steps = lopei_interval_count(clip);
    if (steps == 0 || lopei_dot(clip->travel, clip->travel) == 0)
        return;
    if (clip->looping == LOPEI_LOOP_NONE) {
        int joint = find_motion_joint(character, clip);
        for (int frame = 1; frame <= steps; frame++)
            clip->path[frame] = ground_displacement(character, clip, frame, joint);
    }
    lope_vec3 residual = lopei_sub(clip->travel, clip->path[steps]);
    for (int frame = 1; frame <= steps; frame++)
        clip->path[frame] =
            lopei_add(clip->path[frame], lopei_scale(residual, (float)frame / (float)steps));
}
