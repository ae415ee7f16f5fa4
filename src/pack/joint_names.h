// What a packed file calls each joint.
#ifndef LOPE_PACK_JOINT_NAMES_H
#define LOPE_PACK_JOINT_NAMES_H

#include "scene/scene.h"

typedef struct JointName {
    int word;            // see lopei_joint_word; 0 if it is spelled
    const char *spelled; // may be ""
} JointName;

// A .lope file keeps every name. A string, where a name costs as much as its joint, calls a body's
// joints by their roles and leaves the rest unnamed; other rigs keep their names without prefix.
const JointName *joint_names(Arena *arena, const Scene *scene, bool text);

#endif
