/* Finds a joint's transform among the channels of a pose or a clip. kernels.h gives their order. */
#ifndef LOPE_CORE_CHANNELS_H
#define LOPE_CORE_CHANNELS_H

#include "core/layout.h"

/* The floats in one pose. */
static inline size_t lopei_channel_count(const lope_character *character) {
    return (size_t)character->block_count * (LOPEI_ROTATION_FLOATS + LOPEI_PLACEMENT_FLOATS);
}

/* The offset of a joint's rotation x; y, z and w follow at steps of LOPEI_BLOCK. */
static inline size_t lopei_rotation_offset(int joint) {
    return (size_t)joint / LOPEI_BLOCK * LOPEI_ROTATION_FLOATS + (size_t)joint % LOPEI_BLOCK;
}

/* The offset of its translation x; y, z and the three scales follow likewise. */
static inline size_t lopei_placement_offset(const lope_character *character, int joint) {
    return (size_t)character->block_count * LOPEI_ROTATION_FLOATS +
           (size_t)joint / LOPEI_BLOCK * LOPEI_PLACEMENT_FLOATS + (size_t)joint % LOPEI_BLOCK;
}

/* One pose's channels, as a source for the fade kernel. */
static inline lopei_frame_pair lopei_single_frame(const lope_character *character,
                                                  const float *channels) {
    lopei_frame_pair source = {channels, channels, 0, lopei_placement_offset(character, 0),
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

/* `joint` is not checked. */
LOPEI_PRIVATE lope_transform lopei_get_channels(const lope_character *character,
                                                const float *channels, int joint);
LOPEI_PRIVATE void lopei_set_channels(const lope_character *character, float *channels, int joint,
                                      lope_transform local);

/* A joint's local transform in one frame of a clip. The rotation must be of unit length. */
LOPEI_PRIVATE void lopei_set_key(const lope_character *character, lopei_clip *clip, int frame,
                                 int joint, lope_transform local);
LOPEI_PRIVATE lope_transform lopei_get_key(const lope_character *character, const lopei_clip *clip,
                                           int frame, int joint);

#endif
