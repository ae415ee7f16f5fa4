/* Compares corners, to tell which need vertices of their own. */
#include "core/corners.h"

#include <string.h>

uint32_t lopei_vertex_colour(const lope_character *character, uint32_t triangle) {
    bool flat = !character->material_count ||
                character->materials[lopei_triangle_material(character, triangle)].flat_colours;
    return flat ? character->triangles[triangle].colour : 0xFFFFFF;
}

bool lopei_corners_match(const lope_character *character, uint32_t a, uint32_t b) {
    const lopei_uv *uvs = character->uvs;
    return (!character->smoothing || character->smoothing[a] == character->smoothing[b]) &&
           (!uvs || (uvs[a].u == uvs[b].u && uvs[a].v == uvs[b].v)) &&
           lopei_triangle_material(character, a / 3) == lopei_triangle_material(character, b / 3) &&
           lopei_vertex_colour(character, a / 3) == lopei_vertex_colour(character, b / 3);
}

uint32_t lopei_count_surface_vertices(const lope_character *character, uint32_t *first_corners) {
    uint32_t count = 0;
    memset(first_corners, 0xFF, (size_t)character->vertex_count * sizeof *first_corners);
    for (uint32_t corner = 0; corner < 3 * (uint32_t)character->triangle_count; corner++) {
        uint32_t *first = &first_corners[lopei_corner_vertex(character, corner)];
        count += *first == UINT32_MAX || !lopei_corners_match(character, *first, corner);
        *first = *first < corner ? *first : corner;
    }
    return count;
}
