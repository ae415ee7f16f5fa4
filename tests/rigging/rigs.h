// Small skeletons for tests, written as text.
#ifndef LOPE_TESTS_RIGGING_RIGS_H
#define LOPE_TESTS_RIGGING_RIGS_H

#include "scene/scene.h"

// A line reads "NAME,PARENT,X,Y,Z", with the position in centimetres in world space, and ends in
// ";". A name with % in it is made twice, with `left` in its place and then, mirrored, with
// `right`.
Scene rig_from_text(Context *ctx, const char *text, const char *left, const char *right);

// A quadruped with a neck, a tail and Mixamo's names, facing +Z.
extern const char BEAST_RIG[];

#endif
