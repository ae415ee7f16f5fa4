// The mannequin's skeleton, on which its mesh and its clips are built.
#ifndef LOPE_READ_MANNEQUIN_SKELETON_H
#define LOPE_READ_MANNEQUIN_SKELETON_H

#include "read/mannequin/mannequin.h"

// The trunk's joints, then those of the left side, then the same again for the right.
enum { HIPS, SPINE, RIBS, CHEST, NECK, HEAD, HEAD_TOP, TRUNK_JOINTS };
enum { COLLAR = TRUNK_JOINTS, ARM, FOREARM, HAND, KNUCKLES, THIGH, SHIN, FOOT, BALL, TOE };
enum { SIDE_JOINTS = TOE + 1 - COLLAR, MANNEQUIN_JOINTS = TRUNK_JOINTS + 2 * SIDE_JOINTS };

#define HEEL_LENGTH 0.055f // metres from under the ankle to the back of the sole

static inline int on_side(int joint, int side) {
    return joint < TRUNK_JOINTS ? joint : joint + side * SIDE_JOINTS;
}

// Which way along X a side lies.
static inline float side_sign(int side) {
    return side == LEFT ? 1 : -1;
}

// Where a joint is in the T-pose, in which no joint is rotated.
vec3s mannequin_position(int joint);
// All MANNEQUIN_JOINTS of them, at rest in the T-pose.
Joint *mannequin_joints(Arena *arena);

#endif
