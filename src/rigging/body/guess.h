// What the steps of finding a body share: the skeleton's measurements, and its parsed joint names.
#ifndef LOPE_RIGGING_BODY_GUESS_H
#define LOPE_RIGGING_BODY_GUESS_H

#include "scene/scene.h"

#define NO_LIMB ((Limb){NO_JOINT, NO_JOINT, NO_JOINT, NO_JOINT, NO_JOINT})

enum { NO_SIDE = -1, MAX_LABEL = 64 };

// A joint's name, parsed: "mixamorig:LeftToe_End" is " toe", on the left, and an end.
typedef struct JointLabel {
    char words[MAX_LABEL]; // lower case, each after a space; no numbers, side or filler
    int side;              // LEFT, RIGHT or NO_SIDE
    bool front;            // "front" or "fore": a quadruped's front legs count as arms
    bool end;              // it only marks where its parent stops
    bool control;          // an animator's handle, such as an IK target
    bool accessory;        // a twist joint, a pole or a socket: never a part of the body
} JointLabel;

typedef enum LimbKind { LIMB_ARM, LIMB_LEG } LimbKind;

typedef struct MeasuredJoint {
    JointLabel label;
    int bone;            // itself, or the joint whose shear it holds
    int parent;          // the bone above
    vec3s position;      // in the bind pose
    bool skinned;        // it moves vertices
    vec3s skin_centroid; // from `position` to the centroid of the vertices that it dominates
    vec3s skin_end;      // the far end of those vertices that way, or else `position`
    float lowest;        // the least height of the joint and of those vertices
    float skin_volume;   // cubic metres, of the box round the joint and them
    bool helper;         // neither it nor anything below it is a part of the body
    int next;            // the child with the longest chain, helpers aside; or NO_JOINT
    float chain_length;  // metres along `next` to the last joint
} MeasuredJoint;

// A skeleton, measured in its bind pose.
typedef struct BindSkeleton {
    const Scene *scene;
    MeasuredJoint *joints;
    int count;
    float size;          // metres: the longest side of the joints' bounds
    float floor, height; // of the mesh, or else of the joints
    bool stands;         // it has a skin, in the pose that it was built in
} BindSkeleton;

JointLabel parse_joint_name(const char *name);
BindSkeleton measure_skeleton(Arena *arena, const Scene *scene);
// The bone that moves a vertex most, or NO_JOINT.
int vertex_bone(const BindSkeleton *skeleton, int vertex);
// Sets the roles that names give, and leaves the others.
void guess_by_names(const BindSkeleton *skeleton, Body *body);
// Whether a joint of the chain from `root` is called a thigh, a shin or a leg.
bool chain_is_named_leg(const BindSkeleton *skeleton, int root);

// A guessed limb is open if it has no `end`, as its last bone reaches on into the skin. This
// appends a joint to end each open limb, and a trunk if the body has none, and says whether it
// added any. The measurements are then out of date.
bool add_missing_joints(Context *ctx, const BindSkeleton *skeleton, Body *body, Scene *scene);

// Fills in the trunk of a body that has its legs.
void find_trunk(const BindSkeleton *skeleton, Body *body);

// A body in which no joint has a role.
Body no_body(void);
// Sets the roles that the file states.
void apply_stated_roles(const Scene *scene, Body *body);
// Sets the role that each "ROLE=JOINT" names.
bool apply_overrides(Context *ctx, const Scene *scene, const char *const *overrides, int count,
                     Body *body);

static inline float joint_distance(const BindSkeleton *skeleton, int a, int b) {
    return glms_vec3_distance(skeleton->joints[a].position, skeleton->joints[b].position);
}

static inline vec3s joint_offset(const BindSkeleton *skeleton, int from, int to) {
    return glms_vec3_sub(skeleton->joints[to].position, skeleton->joints[from].position);
}

static inline vec3s midpoint(const BindSkeleton *skeleton, int a, int b) {
    return glms_vec3_center(skeleton->joints[a].position, skeleton->joints[b].position);
}

static inline vec3s pair_midpoint(const BindSkeleton *skeleton, const Limb pair[2]) {
    return midpoint(skeleton, pair[LEFT].upper, pair[RIGHT].upper);
}

static inline float limb_length(const BindSkeleton *skeleton, const Limb *limb) {
    return joint_distance(skeleton, limb->upper, limb->lower) +
           joint_distance(skeleton, limb->lower, limb->end);
}

// Whether `joint` is `ancestor` or one of its descendants. False for NO_JOINT.
static inline bool is_under(const BindSkeleton *skeleton, int joint, int ancestor) {
    return ancestor != NO_JOINT && joint_is_under(skeleton->scene, joint, ancestor);
}

static inline int chain_last(const BindSkeleton *skeleton, int joint) {
    while (skeleton->joints[joint].next != NO_JOINT)
        joint = skeleton->joints[joint].next;
    return joint;
}

static inline vec3s chain_tip(const BindSkeleton *skeleton, int root) {
    return skeleton->joints[chain_last(skeleton, root)].skin_end;
}

static inline float skin_length(const BindSkeleton *skeleton, int joint) {
    return glms_vec3_distance(skeleton->joints[joint].position, skeleton->joints[joint].skin_end);
}

// Every limb of a body in turn: the arms, the legs, and then the extra legs.
static inline Limb *nth_limb(Body *body, int index) {
    return index < 2       ? &body->arms[index]
           : index < LIMBS ? &body->legs[index - 2]
                           : &body->extra_legs[index - LIMBS];
}

static inline bool pair_is_guessed(const Limb pair[2]) {
    return pair[LEFT].upper != NO_JOINT && pair[RIGHT].upper != NO_JOINT;
}

static inline bool limb_is_whole(const Limb *limb) {
    return limb->upper != NO_JOINT && limb->lower != NO_JOINT && limb->end != NO_JOINT;
}

static inline bool pair_is_whole(const Limb pair[2]) {
    return limb_is_whole(&pair[LEFT]) && limb_is_whole(&pair[RIGHT]);
}

#endif
