/* Allocates a character's and a clip's arrays in the caller's memory. */
#include "core/layout.h"

#include "core/channels.h"

static int blocks_for(int joint_count) {
    return joint_count / LOPEI_BLOCK + (joint_count % LOPEI_BLOCK > 0);
}

lope_character *lopei_allocate_character(lopei_arena *arena, lope_character *header) {
    lope_character *character = LOPEI_NEW(arena, lope_character, 1);
    /* The spare vertex lets a load of four floats read the last position or normal. */
    uint64_t padded_vertices = (uint64_t)header->vertex_count + 1;
    header->block_count = blocks_for(header->joint_count);
    header->joint_names = LOPEI_NEW(arena, const char *, header->joint_count);
    header->parents = LOPEI_NEW(arena, int, header->joint_count);
    header->rest = LOPEI_NEW(arena, float, lopei_channel_count(header));
    header->inverse_bind = LOPEI_NEW(arena, lope_mat4, header->joint_count);
    header->clips = LOPEI_NEW(arena, lopei_clip, header->clip_count);
    header->positions = LOPEI_NEW(arena, lope_vec3, padded_vertices);
    header->normals = LOPEI_NEW(arena, lope_vec3, padded_vertices);
    header->first_influence = LOPEI_NEW(arena, uint32_t, padded_vertices);
    header->rigid_spans =
        LOPEI_NEW(arena, lopei_rigid_span, header->vertex_count / LOPEI_MIN_RIGID_SPAN);
    header->grouped_vertices = LOPEI_NEW(arena, uint32_t, header->vertex_count);
    header->influences = LOPEI_NEW(arena, lope_influence, header->influence_count);
    header->grouped_influences = LOPEI_NEW(arena, lopei_skin_influence, header->influence_count);
    header->lines = LOPEI_NEW(arena, lope_line, header->line_count);
    header->quads = LOPEI_NEW(arena, lope_quad, header->quad_count);
    header->triangles = LOPEI_NEW(arena, lope_triangle, header->triangle_count);
    if (!character)
        return header;
    *character = *header;
    return character;
}

lopei_clip *lopei_allocate_clip(lopei_arena *arena, lope_character *character, int index,
                                lopei_clip *header) {
    uint64_t frames = (uint64_t)header->frame_count;
    if (header->has_poses) {
        int moving = lopei_in_range(header->first_rigid_joint, character->joint_count)
                         ? blocks_for(header->first_rigid_joint)
                         : character->block_count;
        header->frame_size = (size_t)character->block_count * LOPEI_ROTATION_FLOATS +
                             (size_t)moving * LOPEI_PLACEMENT_FLOATS;
        size_t stored_once = lopei_channel_count(character) - header->frame_size;
        header->keys = LOPEI_NEW(arena, float, stored_once + frames * header->frame_size);
    }
    if (header->has_positions)
        header->positions = LOPEI_NEW(arena, lope_vec3, frames * (uint64_t)character->vertex_count);
    header->path = LOPEI_NEW(arena, lope_vec3, frames + 1);
    if (!arena->start)
        return header;
    character->clips[index] = *header;
    return &character->clips[index];
}
