// Seeded random characters, built straight into the runtime's layout. They need nothing but the
// runtime, so that they can be made on every CPU that it is built for.
#ifndef LOPE_TESTS_CREATURE_H
#define LOPE_TESTS_CREATURE_H

#include "core/character.h"

// Every creature has these clips. Each is CREATURE_FRAMES long, and travels by CREATURE_TRAVEL.
enum { OPEN_LOOP, CLOSED_LOOP, ONE_SHOT, VERTEX_LOOP, VERTEX_SHOT, CREATURE_CLIPS };
enum { CREATURE_FRAMES = 5, CREATURE_FPS = 8, CREATURE_VERTICES = 60 };
#define CREATURE_TRAVEL ((lope_vec3){1, 0, 3})

// It has several roots, uneven scales, 0 to 10 influences a vertex, and ends in spans of vertices
// bound to a single joint. Free `*memory` afterwards.
lope_character *creature_new(int joint_count, void **memory);

// All that the runtime makes of a pose, as floats: matrices, positions and normals.
enum { MAX_CREATURE_JOINTS = 150 };
typedef struct PoseOutputs {
    lope_mat4 model[MAX_CREATURE_JOINTS], skinning[MAX_CREATURE_JOINTS];
    lope_vec3 positions[CREATURE_VERTICES], normals[CREATURE_VERTICES];
} PoseOutputs;
void creature_play(const lope_pose *pose, PoseOutputs *played);

// Puts creatures of many sizes through every loop, with vectors of `lanes` floats and in scalar
// code.
typedef struct Twins {
    const char *name;    // of the instruction set
    float difference;    // the largest, as a fraction of 1 + the number's size
    uint32_t plain_hash; // of every bit that the scalar path gave
    uint32_t simd_hash;  // and the other
} Twins;
Twins compare_twins(int lanes);

#endif
