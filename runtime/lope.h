/* lope.h: plays the characters that the lope command packs.
 *
 * Space is right-handed, Y up, in metres; time is in seconds. */
#ifndef LOPE_H
#define LOPE_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The runtime's version, as "major.minor.patch". */
const char *lope_version(void);

typedef struct lope_vec3 {
    float x, y, z;
} lope_vec3;

/* Colours are sRGB, as 0xRRGGBB. */

/* A limb: a round-ended stroke between two vertices. With both ends on one vertex it is a ball. */
typedef struct lope_line {
    uint32_t ends[2];
    float width; /* metres */
    uint32_t colour;
} lope_line;

/* An eye or a mouth: the ellipse through four vertices, listed from the top, counter-clockwise as
 * seen from the front. It is not drawn from behind. */
typedef struct lope_quad {
    uint32_t corners[4];
    uint32_t colour;
} lope_quad;

/* Corners run counter-clockwise as seen from the front. */
typedef struct lope_triangle {
    uint32_t corners[3];
    uint32_t colour;
} lope_triangle;

/* What to draw between a character's vertices: a stick figure, a mesh, or some of each. */
typedef struct lope_figure {
    const lope_line *lines;
    const lope_quad *quads;
    const lope_triangle *triangles;
    int line_count, quad_count, triangle_count;
    int vertex_count;
} lope_figure;

#ifdef __cplusplus
}
#endif

#endif
