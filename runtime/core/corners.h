/* What a triangle's corner shows, beyond its vertex. Corners are numbered three to a triangle. */
#ifndef LOPE_CORE_CORNERS_H
#define LOPE_CORE_CORNERS_H

#include "core/layout.h"

static inline uint32_t lopei_corner_vertex(const lope_character *character, uint32_t corner) {
    return character->triangles[corner / 3].corners[corner % 3];
}

static inline int lopei_triangle_material(const lope_character *character, uint32_t triangle) {
    return character->triangle_materials ? character->triangle_materials[triangle] : 0;
}

/* The colour of a triangle's vertices in the surface, as 0xRRGGBB. */
LOPEI_PRIVATE uint32_t lopei_vertex_colour(const lope_character *character, uint32_t triangle);
/* Whether one vertex of the surface can serve two corners of the same vertex of the figure. */
LOPEI_PRIVATE bool lopei_corners_match(const lope_character *character, uint32_t a, uint32_t b);
/* An upper bound on the surface's vertices. `first_corners` is working space, one a vertex. */
LOPEI_PRIVATE uint32_t lopei_count_surface_vertices(const lope_character *character,
                                                    uint32_t *first_corners);

#endif
