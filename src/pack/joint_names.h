// What a packed file calls each joint.
#ifndef LOPE_PACK_JOINT_NAMES_H
#define LOPE_PACK_JOINT_NAMES_H

#include "scene/scene.h"

typedef struct JointName {
    int word; // its index in the format's dictionary of joint names; 0 if it is not there
    const char *literal; // written out when `word` is 0; may be ""
} JointName;

// A .lope file keeps every name. A string, where a name costs as much as its joint, calls a body's
// joints by their roles and leaves the rest unnamed; other rigs keep their names without prefix.
const JointName *joint_names(Arena *arena, const Scene *scene, bool text);

#endif
