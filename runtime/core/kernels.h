/* The hot loops, as a table that plain.c and simd.c each fill. Not a public header.
 *
 * Joints go in blocks of eight, each number of the eight side by side, so that one instruction
 * works on four or eight joints. A pose's channels are every block's rotations (8 x, 8 y, 8 z,
 * 8 w), then every block's placements (8 of each translation, then 8 of each scale). The spare
 * lanes of the last block hold any finite numbers. */
#ifndef LOPE_KERNELS_H
#define LOPE_KERNELS_H

#include "lope.h"

enum {
    LOPEI_BLOCK = 8,
    LOPEI_ROTATION_FLOATS = 4 * LOPEI_BLOCK,
    LOPEI_PLACEMENT_FLOATS = 6 * LOPEI_BLOCK
};

/* Added to a squared length before dividing by its root, so that zero stays zero. It is far too
 * small to change any length that matters. */
#define LOPEI_TINY 1e-30f

/* A pose between two frames. */
typedef struct lopei_between_frames {
    const float *before, *after;
    float t; /* at 0, `before` is taken exactly */
    /* The frames hold only this many channels, the rotations at least; `still` has the others. */
    size_t frame_size;
    const float *still;
} lopei_between_frames;

typedef struct lopei_kernels {
    const char *name;
    /* Moves a pose's channels `weight` of the way to the source; at 1 they are not read. Rotations
     * mix by the shorter arc and are normalised. */
    void (*fade)(const lope_character *character, float *out, const lopei_between_frames *source,
                 float weight);
    /* See lopei_sum_keys. */
    void (*sum)(const lope_character *character, float *out, const float *const *keys,
                const float *weights, int key_count);
    void (*model)(const lope_character *character, const float *channels, lope_mat4 *model);
    void (*skinning)(const lope_character *character, const lope_mat4 *model, lope_mat4 *out);
    /* Skips the vertices that no joint moves, and does not normalise. */
    void (*skin)(const lope_character *character, const lope_mat4 *skinning, lope_vec3 *positions,
                 lope_vec3 *normals);
} lopei_kernels;

lopei_kernels lopei_plain_kernels(void);
/* The fastest that this CPU runs, with vectors of at most `lanes` floats: 8, 4, or 1 for plain. */
lopei_kernels lopei_simd_kernels(int lanes);

#endif
