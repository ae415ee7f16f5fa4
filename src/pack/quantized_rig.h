// Writes the character's section, and gives the quantized skeleton and mesh that the runtime will
// decode from it. Clips are fitted to these, so they compensate for the quantization where they
// can.
#ifndef LOPE_PACK_QUANTIZED_RIG_H
#define LOPE_PACK_QUANTIZED_RIG_H

#include "pack/writer.h"
#include "scene/scene.h"

// The step sizes of the skeleton and the mesh.
// Rest rotations only orient the joints' axes, so their step adds no error.
typedef struct RigQuantization {
    float unit;          // metres: the step of positions, and the base of every channel's step
    float rotation_step; // roughly radians; 0 stores no rest rotations
    int weight_bits;     // of a skin weight, relative to the largest on its vertex
    float clip_share;    // of the error, relative to what version 1's mesh leaves to the clips
} RigQuantization;

typedef struct QuantizedRig {
    const Scene *source;
    bool text; // for a tight string, not a .lope file
    RigQuantization quantization;
    Scene quantized;      // the height, the skeleton and the vertices
    int *source_joint;    // for each joint of `quantized`
    int *packed_joint;    // for each joint of `source`; NO_JOINT if it was left out
    bool *queryable;      // for each joint of `quantized`: a game may ask where it is
    mat4s *rest;          // likewise: its rest pose in model space
    versors *axis_change; // likewise: the rotation from its source axes to its quantized ones
} QuantizedRig;

// Writes the section's contents. `coded` has the vertices and triangles as the mesh coder left
// them, or is NULL for version 1, which holds them here.
QuantizedRig write_rig(Arena *arena, Writer *writer, const Scene *scene,
                       RigQuantization quantization, const lope_character *coded);

// A packed joint's channels in a pose of the source: translation, rotation and scale, relative to
// rest. `channels` comes in holding the frame before, or zeros, to keep the rotation continuous.
void rig_channels(const QuantizedRig *rig, int joint, const Transform *pose, float channels[9]);

// Rounds to whole steps, clamped so that sums cannot overflow. The writer refuses a clamped number.
static inline int32_t round_steps(double steps) {
    const double most = 1 << 26; // fmin and fmax would be calls, and this is in inner loops
    return (int32_t)floor((steps < most ? steps > -most ? steps : -most : most) + 0.5);
}

// For each of a scene's joints, whether a string holds it. Those that it does keep their order.
const bool *string_joints(Arena *arena, const Scene *scene);

#endif
