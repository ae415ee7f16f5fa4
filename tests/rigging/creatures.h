// Creatures for tests: skeletons from text, with a box of skin on each joint that asks for one.
#ifndef LOPE_TESTS_RIGGING_CREATURES_H
#define LOPE_TESTS_RIGGING_CREATURES_H

#include "scene/scene.h"

// `rig` is as for rig_from_text, with sides "left" and "right". `skin` has a line
// "JOINT,X,Y,Z,RADIUS;" for each box, which runs from the joint to that point, in centimetres. A
// name with % in it is mirrored, and an empty one gives a box round that point on no joint.
Scene creature_from_text(Context *ctx, const char *rig, const char *skin);

// Legs and arms of one bone each, hanging from a root on the floor. Its legs are 0.4 m long.
Scene blocky_person(Context *ctx);
// A body with this many pairs of like legs, in no order, 0.3 m apart. The head is toward +Z.
Scene many_legged(Context *ctx, int pairs);

void remove_names(Context *ctx, Scene *scene);
int joint_called(const Scene *scene, const char *name);

#endif
