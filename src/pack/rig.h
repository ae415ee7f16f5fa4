// The character's section, and the rounded skeleton and mesh that a reader gets from it. Clips are
// fitted to these, so they make up for the rounding where they can.
#ifndef LOPE_PACK_RIG_H
#define LOPE_PACK_RIG_H

#include "pack/writer.h"
#include "scene/scene.h"

// How finely to round.
typedef struct Grain {
    float unit;          // metres: of positions, and the root of every channel's step
    float rotation_step; // about radians, or 0 for no rest rotations. It turns only the joints'
                         // axes, and so costs no error
    int weight_bits;
} Grain;

typedef struct Rig {
    const Scene *source;
    bool text;
    Grain grain;
    Scene rounded;     // the height, the skeleton and the vertices
    int *source_joint; // for each joint of `rounded`
    int *packed_joint; // for each joint of `source`; NO_JOINT if it was left out
    bool *sought;      // for each joint of `rounded`: a player may ask where it is
    mat4s *rest;       // likewise: in model space
    versors *turn;     // likewise: its rounded axes, as its source axes see them
} Rig;

// Writes the section's contents.
Rig write_rig(Arena *arena, Writer *writer, const Scene *scene, Grain grain);

// The nine channels of a packed joint in a pose of the source. `channels` comes in holding the
// frame before, or zeros, so that a rotation's numbers can go on from there.
void rig_channels(const Rig *rig, int joint, const Transform *pose, float channels[9]);

// Whole steps, held to where sums of them cannot overflow. The writer refuses such a number.
static inline int32_t round_steps(double steps) {
    return (int32_t)floor(fmax(-(1 << 26), fmin(steps, 1 << 26)) + 0.5);
}

#endif
