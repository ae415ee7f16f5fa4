// The mannequin's joints: their names, hierarchy and T-pose.
#include "read/mannequin/skeleton.h"

// Positions are in metres, in the T-pose. Joints of the right side mirror those of the left.
static const struct {
    const char *name;
    int parent;
    float x, y, z;
} SKELETON[TRUNK_JOINTS + SIDE_JOINTS] = {
    [HIPS] = {"Hips", NO_JOINT, 0, 0.96f, 0},
    [SPINE] = {"Spine", HIPS, 0, 1.05f, 0},
    [RIBS] = {"Spine1", SPINE, 0, 1.15f, 0},
    [CHEST] = {"Spine2", RIBS, 0, 1.27f, 0},
    [NECK] = {"Neck", CHEST, 0, 1.42f, 0},
    [HEAD] = {"Head", NECK, 0, 1.50f, 0.01f},
    [HEAD_TOP] = {"HeadTop_End", HEAD, 0, MANNEQUIN_HEIGHT, 0.01f},
    [COLLAR] = {"Shoulder", CHEST, 0.05f, 1.365f, 0},
    [ARM] = {"Arm", COLLAR, 0.185f, 1.365f, 0},
    [FOREARM] = {"ForeArm", ARM, 0.455f, 1.365f, 0},
    [HAND] = {"Hand", FOREARM, 0.695f, 1.365f, 0},
    [KNUCKLES] = {"HandMiddle1", HAND, 0.78f, 1.365f, 0},
    [THIGH] = {"UpLeg", HIPS, 0.085f, 0.91f, 0},
    [SHIN] = {"Leg", THIGH, 0.085f, 0.495f, 0},
    [FOOT] = {"Foot", SHIN, 0.085f, 0.085f, 0},
    [BALL] = {"ToeBase", FOOT, 0.085f, 0.01f, 0.13f},
    [TOE] = {"Toe_End", BALL, 0.085f, 0.01f, 0.205f},
};

static int side_of(int joint) {
    return joint > TOE ? RIGHT : LEFT;
}

static int table_index(int joint) {
    return joint - side_of(joint) * SIDE_JOINTS;
}

vec3s mannequin_position(int joint) {
    int index = table_index(joint);
    return v3(SKELETON[index].x * side_sign(side_of(joint)), SKELETON[index].y, SKELETON[index].z);
}

Joint *mannequin_joints(Arena *arena) {
    Joint *joints = NEW(arena, Joint, MANNEQUIN_JOINTS);
    for (int j = 0; j < MANNEQUIN_JOINTS; j++) {
        const char *side = j < TRUNK_JOINTS ? "" : side_of(j) == LEFT ? "Left" : "Right";
        Joint *joint = &joints[j];
        joint->name = arena_printf(arena, "%s%s", side, SKELETON[table_index(j)].name);
        joint->parent = on_side(SKELETON[table_index(j)].parent, side_of(j));
        joint->rest = TRANSFORM_IDENTITY;
        vec3s origin = j == HIPS ? v3(0, 0, 0) : mannequin_position(joint->parent);
        joint->rest.translation = glms_vec3_sub(mannequin_position(j), origin);
    }
    return joints;
}
