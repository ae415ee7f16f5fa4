/* lope_surface.h: a character's triangles as a GPU wants them, with their materials and images.
 * Part of lope.h.
 *
 *     size_t size = lope_surface_size(hero);
 *     const lope_surface *surface = lope_surface_init(hero, malloc(size), size);
 *
 * Upload its vertices and indices, and each of lope_get_image's files through your own decoder.
 * Then draw each batch with its material, skinning by lope_skinning_matrices. A pixel's base colour
 * is the product of three, in linear light: the vertex's, the material's and its image's. */
#ifndef LOPE_SURFACE_H
#define LOPE_SURFACE_H

#include "lope_core.h"

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Images and materials --------------------------------------------------------------------
 * Pointers and names point into the character's memory, and last as long as it does. */

typedef enum lope_image_format { LOPE_PNG, LOPE_JPEG } lope_image_format;

/* A whole image file, in sRGB. The runtime does not look inside it, so treat it as you would any
 * file from the same source. */
typedef struct lope_image {
    const unsigned char *bytes;
    size_t size;
    lope_image_format format;
    int width, height; /* pixels */
} lope_image;

int lope_image_count(const lope_character *character);
/* All zero if there is no such image. */
lope_image lope_get_image(const lope_character *character, int image);

typedef enum lope_alpha_mode {
    LOPE_OPAQUE, /* ignore alpha */
    LOPE_MASK,   /* opaque from the cutoff up, and clear below it */
    LOPE_BLEND
} lope_alpha_mode;

typedef enum lope_wrap { LOPE_REPEAT, LOPE_CLAMP, LOPE_MIRROR } lope_wrap;

/* As in glTF. Colours are linear, from 0 to 1. */
typedef struct lope_material {
    const char *name; /* UTF-8 */
    lope_vec3 colour, emission;
    float alpha, alpha_cutoff;
    float roughness, metallic;
    int image,
        emission_image; /* they multiply `colour` and `alpha`, and `emission`; or LOPE_NONE */
    lope_alpha_mode alpha_mode;
    lope_wrap wrap[2]; /* of both images, across and down */
    bool nearest;      /* pixel art: magnify texels as squares */
    bool double_sided;
    bool has_finish;   /* the source stated `roughness` and `metallic`; if not, they are 1 and 0 */
    bool flat_colours; /* it is white, and its vertices carry their triangles' flat colours */
} lope_material;

/* At least 1: a file without materials has one, with flat colours. */
int lope_material_count(const lope_character *character);
/* That plain one if there is no such material. */
lope_material lope_get_material(const lope_character *character, int material);

/* ---- Vertices and indices ------------------------------------------------------------------- */

/* One of the figure's vertices, or one of its copies where it lies on a seam, on a hard edge, or
 * between materials or flat colours. */
typedef struct lope_vertex {
    lope_vec3 position, normal; /* in the bind pose, in model space */
    float uv[2];                /* fractions of an image, right and down; 0 without one */
    uint8_t colour[4];          /* sRGB and 255; white unless its material has `flat_colours` */
    uint16_t joints[4];         /* these two are as lope_gpu_weights gives them */
    float weights[4];
    uint32_t source; /* the figure's vertex, whose position lope_skin gives */
    uint32_t smooth; /* the first vertex of the surface that shares its normal; often itself */
} lope_vertex;

/* One draw call: all the triangles of a material. */
typedef struct lope_batch {
    int material;
    uint32_t first_index, index_count;
} lope_batch;

typedef struct lope_surface {
    const lope_vertex *vertices;
    const uint32_t *indices;   /* three a triangle, counter-clockwise, batch after batch */
    const lope_batch *batches; /* none is empty, and those that blend come last */
    const uint32_t *corners;   /* the same triangles, in the order of the figure's */
    int vertex_count, index_count, batch_count;
} lope_surface;

/* The bytes in a character's surface, or SIZE_MAX if they are more than can be addressed. */
size_t lope_surface_size(const lope_character *character);
/* Builds the surface in `memory`, which you may free once it is uploaded. Lines and ellipses are no
 * part of it. NULL if the memory is NULL or too small. */
const lope_surface *lope_surface_init(const lope_character *character, void *memory,
                                      size_t memory_size);

/* For skinning on the CPU, and for vertex clips: from the positions that lope_skin wrote, writes a
 * unit normal for each vertex of the surface. Hard edges stay hard, and seams stay smooth. */
void lope_surface_normals(const lope_surface *surface, const lope_vec3 *positions,
                          lope_vec3 *normals);

#ifdef __cplusplus
}
#endif

#endif
