/* The hot loops, as a table that kernels_scalar.c and kernels_simd.c each fill.
 *
 * Joints are stored as structures of arrays, in blocks of eight, so that one instruction works on
 * four or eight joints. A pose's floats are its "channels": every block's rotations (8 x, 8 y, 8 z,
 * 8 w), then every block's "placements" (8 of each translation, then 8 of each scale). The unused
 * lanes of the last block hold any finite numbers. */
#ifndef LOPE_CORE_KERNELS_H
#define LOPE_CORE_KERNELS_H

#include "core/private.h"

enum {
    LOPEI_BLOCK = 8,
    LOPEI_ROTATION_FLOATS = 4 * LOPEI_BLOCK,
    LOPEI_PLACEMENT_FLOATS = 6 * LOPEI_BLOCK
};

/* A pose between two frames. */
typedef struct lopei_frame_pair {
    const float *before, *after;
    float t; /* at 0, `before` is taken exactly */
    /* The frames hold only this many channels, the rotations at least; `constant` has the others.
     */
    size_t frame_size;
    const float *constant;
} lopei_frame_pair;

typedef struct lopei_kernels {
    const char *name;
    /* Blends a pose's channels by `weight` toward the source; at 1 they are not read. Rotations
     * use shortest-arc nlerp. */
    void (*fade)(const lope_character *character, float *out, const lopei_frame_pair *source,
                 float weight);
    /* See lopei_sum_keys. */
    void (*sum)(const lope_character *character, float *out, const float *const *keys,
                const float *weights, int key_count);
    /* See lope_model_matrices and lope_skinning_matrices. */
    void (*model)(const lope_character *character, const float *channels, lope_mat4 *model);
    void (*skinning)(const lope_character *character, const lope_mat4 *model, lope_mat4 *out);
    /* Linear blend skinning. It skips vertices with no influences, and does not normalise. */
    void (*skin)(const lope_character *character, const lope_mat4 *skinning, lope_vec3 *positions,
                 lope_vec3 *normals);
} lopei_kernels;

LOPEI_PRIVATE lopei_kernels lopei_scalar_kernels(void);
/* The fastest that this CPU runs, with vectors of at most `lanes` floats: 8, 4, or 1 for scalar. */
LOPEI_PRIVATE lopei_kernels lopei_simd_kernels(int lanes);

#endif
