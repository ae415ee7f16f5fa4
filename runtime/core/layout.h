/* A loaded character as it lies in memory, and how a decoder allocates one:
 *
 *     lopei_arena arena = lopei_arena_in(memory);               NULL only measures
 *     lope_character *character = lopei_allocate_character(&arena, &header);
 *     lopei_clip *clip = lopei_allocate_clip(&arena, character, i, &clip_header);    for each clip
 *
 * arena.used is then the memory needed. Measure first; given at least that much memory, allocate
 * again in it, fill the arrays and call lopei_finish_character. */
#ifndef LOPE_CORE_LAYOUT_H
#define LOPE_CORE_LAYOUT_H

#include "core/arena.h"
#include "core/kernels.h"
#include "lope_surface.h"

/* Vertices in a lopei_rigid_span. A shorter one saves less than the branch at its end costs. */
enum { LOPEI_MIN_RIGID_SPAN = 8 };

enum {
    LOPEI_MAX_JOINTS = 1024,
    LOPEI_GROUP_COUNT = 9 /* vertices with 0 to 7 influences, which is nearly all, and the rest */
};

typedef enum lopei_looping {
    LOPEI_LOOP_NONE,   /* the clip ends away from where it starts */
    LOPEI_LOOP_CLOSED, /* the last frame repeats the first: a loop is frame_count - 1 steps */
    LOPEI_LOOP_OPEN    /* the first frame follows the last: a loop is frame_count steps */
} lopei_looping;

typedef struct lopei_clip {
    /* The header, which decides what is allocated. */
    int frame_count; /* at least 1 */
    bool has_poses, has_positions;
    /* Joints from this one on only rotate: their translation and scale are the same in every
     * frame, and are stored once. joint_count is always right; less saves memory and time. */
    int first_rigid_joint;

    /* For the decoder to fill, before or after allocating. */
    const char *name;
    float fps;
    lopei_looping looping;
    lope_vec3 travel;     /* metres of root motion in one loop, or from start to end */
    lope_vec3 *positions; /* frame_count x vertex_count, in model space; NULL without */

    /* Written through lopei_set_key. A frame is the first `frame_size` floats of a pose's channels,
     * and the last frame is followed by the constant channels. NULL without poses. */
    float *keys;
    size_t frame_size;

    /* Derived: the root motion up to each frame, and up to the one that would follow the last. */
    lope_vec3 *path;
} lopei_clip;

/* The intervals between frames in one loop, or from start to end. */
static inline int lopei_interval_count(const lopei_clip *clip) {
    return clip->frame_count - (clip->looping != LOPEI_LOOP_OPEN);
}

/* Consecutive vertices bound to a single joint: a helmet, a sword, most of a head. Skinning
 * them keeps that joint's matrix in registers. */
typedef struct lopei_rigid_span {
    uint32_t first, end;
} lopei_rigid_span;

/* An influence, ready for skinning. */
typedef struct lopei_skin_influence {
    uint32_t matrix; /* the offset of its joint's skinning matrix, in floats */
    float weight;
} lopei_skin_influence;

typedef struct lopei_uv {
    float u, v;
} lopei_uv;

struct lope_character {
    /* The header, which decides what is allocated. */
    int joint_count, clip_count;
    int vertex_count, influence_count, line_count, quad_count, triangle_count;

    /* For the decoder to fill. All start zeroed, so a mesh without joints needs no influences. */
    float height;
    const char **joint_names;  /* NULL stands for "", here and in a clip */
    int *parents;              /* an earlier joint, or LOPE_NONE */
    float *rest;               /* the bind pose's channels, written through lopei_set_channels */
    lope_vec3 *positions;      /* in the bind pose, in model space */
    uint32_t *first_influence; /* vertex_count + 1 */
    lope_influence *influences;
    lope_line *lines;
    lope_quad *quads;
    lope_triangle *triangles;
    lopei_clip *clips;
    /* Only format version 2 has these. Corners are numbered three to a triangle. */
    int material_count, image_count;
    lope_material *materials;
    lope_image *images;
    uint16_t *triangle_materials;
    uint32_t *smoothing;           /* for each corner, the first that shares its normal */
    lopei_uv *uvs;                 /* for each corner; NULL without images */
    const struct lopei_gait *gait; /* opaque to the core; NULL without one */
    /* What the rest of the runtime may know of the gait; all zero without one. */
    int leg_count, leg_joints[4][3]; /* hip, knee and ankle, in the order of the feet */
    lope_quat clip_turn;             /* from the way that the clips face to +Z */
    int root_end; /* one past the last root joint: a loop over the roots can stop there */

    /* Derived. */
    int block_count; /* of LOPEI_BLOCK joints */
    lope_mat4 *inverse_bind;
    lope_vec3 *normals;
    uint32_t max_surface_vertices;
    lopei_rigid_span *rigid_spans;
    uint32_t rigid_span_count;
    /* The other vertices, grouped by their number of influences to avoid mispredicted branches.
     * Group n ends at group_ends[n], and the last takes every larger number too. */
    uint32_t *grouped_vertices;
    lopei_skin_influence *grouped_influences; /* those vertices' influences, in the same order */
    uint32_t group_ends[LOPEI_GROUP_COUNT];
    lopei_kernels kernels;
};

/* Each allocates the arrays that `header` counts (its other fields being zero), and returns the
 * arena's copy of it. While measuring, they return `header` itself. */
LOPEI_PRIVATE lope_character *lopei_allocate_character(lopei_arena *arena, lope_character *header);
LOPEI_PRIVATE lopei_clip *lopei_allocate_clip(lopei_arena *arena, lope_character *character,
                                              int index, lopei_clip *header);

#endif
