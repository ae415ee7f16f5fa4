/* A loaded character as it lies in memory, and how a decoder builds one. Not a public header.
 *
 * The same code measures and builds, so the two cannot disagree:
 *
 *     lopei_room room = lopei_room_in(memory);                   NULL only measures
 *     lope_character *character = lopei_place_character(&room, &plan);
 *     lopei_clip *clip = lopei_place_clip(&room, character, i, &clip_plan);     for each clip
 *     char *name = (char *)lopei_take(&room, length + 1, 1);    names, a gait, working space
 *
 * room.used is then the memory needed. Measure first; given at least that much memory, build again
 * in it, fill the arrays and call lopei_finish. */
#ifndef LOPE_CHARACTER_H
#define LOPE_CHARACTER_H

#include "core/kernels.h"

/* ---- Memory --------------------------------------------------------------------------------- */

typedef struct lopei_room {
    unsigned char *start; /* aligned; NULL while measuring */
    uint64_t taken;       /* bytes from the start */
    uint64_t used;        /* bytes of the caller's memory, at its worst alignment; saturates */
} lopei_room;

lopei_room lopei_room_in(void *memory);
/* Zeroed, aligned room for `count` items of `size` bytes; NULL while measuring. */
void *lopei_take(lopei_room *room, uint64_t count, size_t size);

/* ---- The layout ----------------------------------------------------------------------------- */

enum {
    LOPEI_MAX_JOINTS = 1024,
    LOPEI_GROUP_COUNT = 9 /* vertices with 0 to 7 influences, which is nearly all, and the rest */
};

typedef enum lopei_looping {
    LOPEI_LOOP_NONE,   /* the clip ends away from where it starts */
    LOPEI_LOOP_CLOSED, /* the last frame repeats the first: a lap is frame_count - 1 steps */
    LOPEI_LOOP_OPEN    /* the first frame follows the last: a lap is frame_count steps */
} lopei_looping;

typedef struct lopei_clip {
    /* The plan. */
    int frame_count; /* at least 1 */
    bool has_poses, has_positions;
    /* Joints from this one on only rotate: their translation and scale are the same in every
     * frame, and are stored once. joint_count is always right; less saves memory and time. */
    int first_rigid_joint;

    /* For the decoder to fill, in the plan or afterwards. */
    const char *name;
    float fps;
    lopei_looping looping;
    lope_vec3 travel;
    lope_vec3 *positions; /* frame_count x vertex_count, in model space; NULL without */

    /* Written through lopei_set_key. A frame is the first `frame_size` floats of a pose's channels,
     * and the last frame goes on to hold the rest. NULL without poses. */
    float *keys;
    size_t frame_size;

    /* Derived: the ground covered by each frame, and by the one that would follow the last. */
    lope_vec3 *path;
} lopei_clip;

/* The steps from frame to frame in one lap, or from start to end. */
static inline int lopei_step_count(const lopei_clip *clip) {
    return clip->frame_count - (clip->looping != LOPEI_LOOP_OPEN);
}

/* Consecutive vertices that one joint carries alone: a helmet, a sword, most of a head. Skinning
 * them keeps that joint's matrix in registers. */
typedef struct lopei_run {
    uint32_t first, end;
} lopei_run;

/* An influence, ready for skinning. */
typedef struct lopei_share {
    uint32_t matrix; /* where its joint's starts, in floats */
    float weight;
} lopei_share;

struct lope_character {
    /* The plan. */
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
    const struct lopei_gait *gait; /* NULL without one */

    /* Derived. */
    int block_count;
    lope_mat4 *inverse_bind;
    lope_vec3 *normals;
    lopei_run *runs;
    uint32_t run_count;
    /* The other vertices, grouped by their number of influences so that no branch has to guess it.
     * Group n ends at group_ends[n], and the last takes every larger number too. */
    uint32_t *grouped_vertices;
    lopei_share *grouped_shares; /* those vertices' influences, in the same order */
    uint32_t group_ends[LOPEI_GROUP_COUNT];
    lopei_kernels kernels;
};

/* A moment of a vertex clip, and its share in a pose. */
typedef struct lopei_layer {
    const lope_vec3 *before, *after;
    float t, weight;
    lope_vec3 shift; /* added to every vertex */
} lopei_layer;

struct lope_pose {
    const lope_character *character;
    float *channels;
    lopei_layer layers[2]; /* heaviest first; the skeleton has the weight that they leave */
    float jointless;       /* the share that came from clips which say nothing of the joints */
};

/* ---- Building ------------------------------------------------------------------------------- */

/* Each takes room for what `plan` counts (the rest of it zeroed), and returns the plan's copy in
 * that room, with its arrays in place. While measuring, they return `plan` itself. */
lope_character *lopei_place_character(lopei_room *room, lope_character *plan);
lopei_clip *lopei_place_clip(lopei_room *room, lope_character *character, int index,
                             lopei_clip *plan);

/* A joint's local transform in one frame of a clip. The rotation must be of unit length. */
void lopei_set_key(const lope_character *character, lopei_clip *clip, int frame, int joint,
                   lope_transform local);
lope_transform lopei_get_key(const lope_character *character, const lopei_clip *clip, int frame,
                             int joint);

/* Checks every parent, index and frame rate, so that playing need not, and derives the rest.
 * False means that the file is damaged. */
bool lopei_finish(lope_character *character);
/* The part of that which fills a clip's path. */
void lopei_trace_path(const lope_character *character, lopei_clip *clip);

/* Whether an index is one of 0 to count - 1. */
static inline bool lopei_within(int index, int count) {
    return index >= 0 && index < count;
}

/* Weights a pose's layers down to leave room for `weight` of another, whose jointless share is
 * given. Returns how far the joints should move toward the other's. They blend only among clips
 * that have some, or the bind pose would show through in the middle of a fade. */
static inline float lopei_give_way(lope_pose *pose, float weight, float jointless) {
    for (int i = 0; i < 2; i++)
        pose->layers[i].weight *= 1 - weight;
    pose->jointless = pose->jointless * (1 - weight) + jointless * weight;
    float theirs = weight * (1 - jointless), both = 1 - pose->jointless;
    return theirs < both ? theirs / both : 1;
}

/* Adds a vertex clip's share to a pose that has given way. */
void lopei_add_layer(lope_pose *pose, lopei_layer layer);

/* ---- Channels --------------------------------------------------------------------------------
 * A pose's numbers, in the order that kernels.h gives. Room for key poses is just floats. */

/* The floats in one pose. */
static inline size_t lopei_channel_count(const lope_character *character) {
    return (size_t)character->block_count * (LOPEI_ROTATION_FLOATS + LOPEI_PLACEMENT_FLOATS);
}

/* Where a joint's rotation x is; y, z and w follow at steps of LOPEI_BLOCK. */
static inline size_t lopei_rotation_at(int joint) {
    return (size_t)joint / LOPEI_BLOCK * LOPEI_ROTATION_FLOATS + (size_t)joint % LOPEI_BLOCK;
}

/* Where its translation x is; y, z and the three scales follow likewise. */
static inline size_t lopei_placement_at(const lope_character *character, int joint) {
    return (size_t)character->block_count * LOPEI_ROTATION_FLOATS +
           (size_t)joint / LOPEI_BLOCK * LOPEI_PLACEMENT_FLOATS + (size_t)joint % LOPEI_BLOCK;
}

/* One pose's channels, as a source to fade toward. */
static inline lopei_between_frames lopei_standing_at(const lope_character *character,
                                                     const float *channels) {
    lopei_between_frames source = {channels, channels, 0, lopei_placement_at(character, 0),
                                   channels};
    return source;
}

/* The rotation, and the vector, whose x is at this address. */
static inline lope_quat lopei_read_quat(const float *x) {
    lope_quat q = {x[0], x[LOPEI_BLOCK], x[2 * LOPEI_BLOCK], x[3 * LOPEI_BLOCK]};
    return q;
}

static inline void lopei_write_quat(float *x, lope_quat q) {
    x[0] = q.x;
    x[LOPEI_BLOCK] = q.y;
    x[2 * LOPEI_BLOCK] = q.z;
    x[3 * LOPEI_BLOCK] = q.w;
}

static inline lope_vec3 lopei_read_vec3(const float *x) {
    lope_vec3 v = {x[0], x[LOPEI_BLOCK], x[2 * LOPEI_BLOCK]};
    return v;
}

static inline void lopei_write_vec3(float *x, lope_vec3 v) {
    x[0] = v.x;
    x[LOPEI_BLOCK] = v.y;
    x[2 * LOPEI_BLOCK] = v.z;
}

lope_transform lopei_read_transform(const float *rotation, const float *placement);
void lopei_write_transform(float *rotation, float *placement, lope_transform local);

/* `joint` is not checked. */
lope_transform lopei_get_channels(const lope_character *character, const float *channels,
                                  int joint);
void lopei_set_channels(const lope_character *character, float *channels, int joint,
                        lope_transform local);

/* Negates each rotation that is in the other hemisphere from the reference's. */
void lopei_align_channels(const lope_character *character, float *channels, const float *reference);

/* Sets the pose to the sum of `count` keys (one at least) times their weights, with its rotations
 * normalised. The weights sum to 1 and may be negative, as a spline's are. No arc is chosen here:
 * align the keys once beforehand. */
void lopei_sum_keys(lope_pose *pose, const float *const *keys, const float *weights, int count);

#endif
