// What the steps of guessing a body share: the skeleton measured, and its names understood.
#ifndef LOPE_RIGGING_BODY_GUESS_H
#define LOPE_RIGGING_BODY_GUESS_H

#include "scene/scene.h"

#define NO_LIMB ((Limb){NO_JOINT, NO_JOINT, NO_JOINT, NO_JOINT, NO_JOINT})

enum { NO_SIDE = -1, MAX_LABEL = 64 };

// A joint's name taken apart: "mixamorig:LeftToe_End" is " toe", on the left, and an end.
typedef struct Label {
    char words[MAX_LABEL]; // lower case, each after a space; no numbers, side or filler
    int side;              // LEFT, RIGHT or NO_SIDE
    bool front;            // "front" or "fore", which on a beast marks the legs that count as arms
    bool end;              // it only marks where its parent stops
    bool control;          // an animator's handle, such as an IK target
    bool accessory;        // a twist joint, a pole or a socket: never a part of the body
} Label;

typedef struct Bone {
    Label label;
    int parent;
    vec3s place;  // in the bind pose
    bool skinned; // it moves vertices
    vec3s flesh;  // from `place` to the middle of the vertices that it moves most; or zero
    bool helper;  // neither it nor anything below it is a part of the body
    int next;     // the child that leads furthest, helpers aside; or NO_JOINT
    float reach;  // metres along `next` to the last joint
} Bone;

typedef struct Rig {
    const Scene *scene;
    Bone *bones; // a joint each
    int count;
    float size; // metres: the longest side of the box round the joints
} Rig;

Label label_from_name(const char *name);
Rig measure_rig(Arena *arena, const Scene *scene);
// Sets the roles that names give, and leaves the others.
void guess_by_names(const Rig *rig, Body *body);
// Sets the three main joints of the limbs that shape gives, in either order of sides.
void guess_by_shape(Arena *arena, const Rig *rig, Body *body);
// A forearm or a shin, by its name, that has nothing below it; or NO_JOINT.
int named_stump(const Rig *rig, int side, bool is_leg);
// The limbs by name or else by shape, each on its true side.
Body guess_limbs(Arena *arena, const Rig *rig);

// Fills in the trunk of a body that has its legs.
void find_trunk(const Rig *rig, Body *body);

static inline float rig_distance(const Rig *rig, int a, int b) {
    return glms_vec3_distance(rig->bones[a].place, rig->bones[b].place);
}

static inline vec3s between(const Rig *rig, int from, int to) {
    return glms_vec3_sub(rig->bones[to].place, rig->bones[from].place);
}

static inline vec3s middle_of(const Rig *rig, int a, int b) {
    return glms_vec3_center(rig->bones[a].place, rig->bones[b].place);
}

static inline vec3s pair_root(const Rig *rig, const Limb pair[2]) {
    return middle_of(rig, pair[LEFT].upper, pair[RIGHT].upper);
}

static inline float limb_length(const Rig *rig, const Limb *limb) {
    return rig_distance(rig, limb->upper, limb->lower) + rig_distance(rig, limb->lower, limb->end);
}

// Whether `joint` is `ancestor` or hangs from it.
static inline bool rig_is_under(const Rig *rig, int joint, int ancestor) {
    return ancestor != NO_JOINT && joint_is_under(rig->scene, joint, ancestor);
}

static inline bool limb_is_whole(const Limb *limb) {
    return limb->upper != NO_JOINT && limb->lower != NO_JOINT && limb->end != NO_JOINT;
}

static inline bool pair_is_whole(const Limb pair[2]) {
    return limb_is_whole(&pair[LEFT]) && limb_is_whole(&pair[RIGHT]);
}

#endif
