/* A loaded character as it lies in memory, and how a decoder builds one. Not a public header.
 *
 * The same code measures and builds, so the two cannot disagree:
 *
 *     lope_room room = lope_room_in(memory);                   NULL only measures
 *     lope_character *character = lope_place_character(&room, &plan);
 *     lope_clip *clip = lope_place_clip(&room, character, i, &clip_plan);     for each clip
 *     char *name = (char *)lope_take(&room, length + 1, 1);    names, a gait, working space
 *
 * room.used is then the memory needed. Measure first; given at least that much memory, build again
 * in it, fill the arrays and call lope_finish. */
#ifndef LOPE_CHARACTER_H
#define LOPE_CHARACTER_H

#include "kernels.h"

/* ---- Memory --------------------------------------------------------------------------------- */

typedef struct lope_room {
    unsigned char *start; /* aligned; NULL while measuring */
    uint64_t taken;       /* bytes from the start */
    uint64_t used;        /* bytes of the caller's memory, at its worst alignment; saturates */
} lope_room;

lope_room lope_room_in(void *memory);
/* Zeroed, aligned room for `count` items of `size` bytes; NULL while measuring. */
void *lope_take(lope_room *room, uint64_t count, size_t size);

/* ---- The layout ----------------------------------------------------------------------------- */

enum {
    LOPE_MAX_JOINTS = 1024,
    LOPE_GROUP_COUNT = 9 /* vertices with 0 to 7 influences, which is nearly all, and the rest */
};

typedef enum lope_looping {
    LOPE_LOOP_NONE,   /* the clip ends away from where it starts */
    LOPE_LOOP_CLOSED, /* the last frame repeats the first: a lap is frame_count - 1 steps */
    LOPE_LOOP_OPEN    /* the first frame follows the last: a lap is frame_count steps */
} lope_looping;

typedef struct lope_clip {
    /* The plan. */
    int frame_count; /* at least 1 */
    bool has_poses, has_positions;
    /* Joints from this one on only rotate: their translation and scale are the same in every
     * frame, and are stored once. joint_count is always right; less saves memory and time. */
    int first_rigid_joint;

    /* For the decoder to fill, in the plan or afterwards. */
    const char *name;
    float fps;
    lope_looping looping;
    lope_vec3 travel;
    lope_vec3 *positions; /* frame_count x vertex_count, in model space; NULL without */

    /* Written through lope_set_key. A frame is the first `frame_size` floats of a pose's channels,
     * and the last frame goes on to hold the rest. NULL without poses. */
    float *keys;
    size_t frame_size;

    /* Derived: the ground covered by each frame, and by the one that would follow the last. */
    lope_vec3 *path;
} lope_clip;

/* The steps from frame to frame in one lap, or from start to end. */
static inline int lope_step_count(const lope_clip *clip) {
    return clip->frame_count - (clip->looping != LOPE_LOOP_OPEN);
}

/* Consecutive vertices that one joint carries alone: a helmet, a sword, most of a head. Skinning
 * them keeps that joint's matrix in registers. */
typedef struct lope_run {
    uint32_t first, end;
} lope_run;

/* An influence, ready for skinning. */
typedef struct lope_share {
    uint32_t matrix; /* where its joint's starts, in floats */
    float weight;
} lope_share;

struct lope_character {
    /* The plan. */
    int joint_count, clip_count;
    int vertex_count, influence_count, line_count, quad_count, triangle_count;

    /* For the decoder to fill. All start zeroed, so a mesh without joints needs no influences. */
    float height;
    const char **joint_names;  /* NULL stands for "", here and in a clip */
    int *parents;              /* an earlier joint, or LOPE_NONE */
    float *rest;               /* the bind pose's channels, written through lope_set_channels */
    lope_vec3 *positions;      /* in the bind pose, in model space */
    uint32_t *first_influence; /* vertex_count + 1 */
    lope_influence *influences;
    lope_line *lines;
    lope_quad *quads;
    lope_triangle *triangles;
    lope_clip *clips;
    const struct lope_gait *gait; /* NULL without one */

    /* Derived. */
    int block_count;
    lope_mat4 *inverse_bind;
    lope_vec3 *normals;
    lope_run *runs;
    uint32_t run_count;
    /* The other vertices, grouped by their number of influences so that no branch has to guess it.
     * Group n ends at group_ends[n], and the last takes every larger number too. */
    uint32_t *grouped_vertices;
    lope_share *grouped_shares; /* those vertices' influences, in the same order */
    uint32_t group_ends[LOPE_GROUP_COUNT];
    lope_kernels kernels;
};

/* A moment of a vertex clip, and its share in a pose. */
typedef struct lope_layer {
    const lope_vec3 *before, *after;
    float t, weight;
    lope_vec3 shift; /* added to every vertex */
} lope_layer;

struct lope_pose {
    const lope_character *character;
    float *channels;
    lope_layer layers[2]; /* heaviest first; the skeleton has the weight that they leave */
    float jointless;      /* the share that came from clips which say nothing of the joints */
};

/* ---- Building ------------------------------------------------------------------------------- */

/* Each takes room for what `plan` counts (the rest of it zeroed), and returns the plan's copy in
 * that room, with its arrays in place. While measuring, they return `plan` itself. */
lope_character *lope_place_character(lope_room *room, lope_character *plan);
lope_clip *lope_place_clip(lope_room *room, lope_character *character, int index, lope_clip *plan);

/* A joint's local transform in one frame of a clip. The rotation must be of unit length. */
void lope_set_key(const lope_character *character, lope_clip *clip, int frame, int joint,
                  lope_transform local);
lope_transform lope_get_key(const lope_character *character, const lope_clip *clip, int frame,
                            int joint);

/* Checks every parent, index and frame rate, so that playing need not, and derives the rest.
 * False means that the file is damaged. */
bool lope_finish(lope_character *character);
/* The part of that which fills a clip's path. */
void lope_trace_path(const lope_character *character, lope_clip *clip);

/* Whether an index is one of 0 to count - 1. */
static inline bool lope_within(int index, int count) {
    return index >= 0 && index < count;
}

/* Weights a pose's layers down to leave room for `weight` of another, whose jointless share is
 * given. Returns how far the joints should move toward the other's. They blend only among clips
 * that have some, or the bind pose would show through in the middle of a fade. */
static inline float lope_give_way(lope_pose *pose, float weight, float jointless) {
    for (int i = 0; i < 2; i++)
        pose->layers[i].weight *= 1 - weight;
    pose->jointless = pose->jointless * (1 - weight) + jointless * weight;
    float theirs = weight * (1 - jointless), both = 1 - pose->jointless;
    return theirs < both ? theirs / both : 1;
}

/* Adds a vertex clip's share to a pose that has given way. */
void lope_add_layer(lope_pose *pose, lope_layer layer);

/* ---- Channels --------------------------------------------------------------------------------
 * A pose's numbers, in the order that kernels.h gives. Room for key poses is just floats. */

/* The floats in one pose. */
static inline size_t lope_channel_count(const lope_character *character) {
    return (size_t)character->block_count * (LOPE_ROTATION_FLOATS + LOPE_PLACEMENT_FLOATS);
}

/* Where a joint's rotation x is; y, z and w follow at steps of LOPE_BLOCK. */
static inline size_t lope_rotation_at(int joint) {
    return (size_t)joint / LOPE_BLOCK * LOPE_ROTATION_FLOATS + (size_t)joint % LOPE_BLOCK;
}

/* Where its translation x is; y, z and the three scales follow likewise. */
static inline size_t lope_placement_at(const lope_character *character, int joint) {
    return (size_t)character->block_count * LOPE_ROTATION_FLOATS +
           (size_t)joint / LOPE_BLOCK * LOPE_PLACEMENT_FLOATS + (size_t)joint % LOPE_BLOCK;
}

/* One pose's channels, as a source to fade toward. */
static inline lope_between_frames lope_standing_at(const lope_character *character,
                                                   const float *channels) {
    lope_between_frames source = {channels, channels, 0, lope_placement_at(character, 0), channels};
    return source;
}

/* The rotation, and the vector, whose x is at this address. */
static inline lope_quat lope_read_quat(const float *x) {
    lope_quat q = {x[0], x[LOPE_BLOCK], x[2 * LOPE_BLOCK], x[3 * LOPE_BLOCK]};
    return q;
}

static inline void lope_write_quat(float *x, lope_quat q) {
    x[0] = q.x;
    x[LOPE_BLOCK] = q.y;
    x[2 * LOPE_BLOCK] = q.z;
    x[3 * LOPE_BLOCK] = q.w;
}

static inline lope_vec3 lope_read_vec3(const float *x) {
    lope_vec3 v = {x[0], x[LOPE_BLOCK], x[2 * LOPE_BLOCK]};
    return v;
}

static inline void lope_write_vec3(float *x, lope_vec3 v) {
    x[0] = v.x;
    x[LOPE_BLOCK] = v.y;
    x[2 * LOPE_BLOCK] = v.z;
}

lope_transform lope_read_transform(const float *rotation, const float *placement);
void lope_write_transform(float *rotation, float *placement, lope_transform local);

/* `joint` is not checked. */
lope_transform lope_get_channels(const lope_character *character, const float *channels, int joint);
void lope_set_channels(const lope_character *character, float *channels, int joint,
                       lope_transform local);

/* Negates each rotation that is in the other hemisphere from the reference's. */
void lope_align_channels(const lope_character *character, float *channels, const float *reference);

/* Sets the pose to the sum of `count` keys (one at least) times their weights, with its rotations
 * normalised. The weights sum to 1 and may be negative, as a spline's are. No arc is chosen here:
 * align the keys once beforehand. */
void lope_sum_keys(lope_pose *pose, const float *const *keys, const float *weights, int count);

#endif
