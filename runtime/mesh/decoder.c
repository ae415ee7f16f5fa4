/* The mesh decoder's memory, and the order of its passes. */
#include "mesh/passes.h"

void lopei_allocate_materials(lopei_arena *arena, lope_character *character) {
    character->materials = LOPEI_NEW(arena, lope_material, character->material_count);
    character->images = LOPEI_NEW(arena, lope_image, character->image_count);
    character->triangle_materials = LOPEI_NEW(arena, uint16_t, character->triangle_count);
    character->smoothing = LOPEI_NEW(arena, uint32_t, 3 * character->triangle_count);
    if (character->image_count)
        character->uvs = LOPEI_NEW(arena, lopei_uv, 3 * character->triangle_count);
}

void lopei_allocate_mesh(lopei_arena *arena, lopei_mesh_decoder *mesh) {
    const lopei_mesh_header *header = &mesh->header;
    const lope_character *character = mesh->character;
    mesh->coder.term_bits = lopei_min_int(14 + lopei_bit_length(header->face_count / 128), 16);
    mesh->coder.terms = LOPEI_NEW(arena, lopei_term, 1 << mesh->coder.term_bits);
    mesh->coder.streaks = LOPEI_NEW(arena, lopei_streak, 1 << LOPEI_STREAK_BITS);
    mesh->points = LOPEI_NEW(arena, lopei_point, header->point_count);
    mesh->edges = LOPEI_NEW(arena, lopei_edge, 4 * header->face_count);
    mesh->faces = LOPEI_NEW(arena, lopei_face, header->face_count);
    /* The spare weights hold an offer that may be refused. */
    mesh->weights = LOPEI_NEW(arena, lopei_weight, header->weight_count + character->joint_count);
    mesh->symmetries = LOPEI_NEW(arena, lopei_symmetry, header->symmetry_count);
    mesh->joint_images = LOPEI_NEW(arena, int32_t, character->joint_count);
    mesh->groups = LOPEI_NEW(arena, int32_t, 8 * header->face_count);
    if (character->image_count) {
        mesh->uvs = LOPEI_NEW(arena, lopei_ivec, 4 * header->face_count);
        mesh->colour_cache = LOPEI_NEW(arena, uint32_t, LOPEI_COLOUR_CACHE);
    }
    if (header->keeps_order) {
        mesh->coder.tallies = LOPEI_NEW(arena, lopei_tally, 1 << LOPEI_TALLY_BITS);
        mesh->latest_vertices = LOPEI_NEW(arena, int32_t, header->point_count);
        mesh->origins = LOPEI_NEW(arena, lopei_vertex_origin, character->vertex_count);
    }
}

bool lopei_decode_mesh(lopei_mesh_decoder *mesh) {
    lopei_decode_faces(mesh);
    if (mesh->coder.damaged)
        return false;
    lopei_decode_materials(mesh);
    lopei_decode_creases(mesh);
    if (mesh->uvs)
        lopei_decode_uvs(mesh);
    lopei_decode_colours(mesh);
    if (mesh->header.keeps_order)
        lopei_decode_order(mesh);
    else
        lopei_write_as_decoded(mesh);
    return !mesh->coder.damaged;
}
