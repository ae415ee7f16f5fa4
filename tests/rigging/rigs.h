// Small skeletons for tests, written as text.
#ifndef LOPE_TESTS_RIGGING_RIGS_H
#define LOPE_TESTS_RIGGING_RIGS_H

#include "scene/scene.h"

// A line reads "NAME,PARENT,X,Y,Z", with the position in centimetres in world space, and ends in
// ";". A name with % in it is made twice, with `left` in its place and then, mirrored, with
// `right`.
Scene rig_from_text(Context *ctx, const char *text, const char *left, const char *right);

// The parts of such a line: whether it is made once or twice, a name, and a position in metres.
int rig_line_sides(const char *line);
const char *rig_next_name(Context *ctx, const char **text, const char *side);
vec3s rig_next_position(const char **text, int side);

// A quadruped with a neck, a tail and Mixamo's names, facing +Z.
extern const char BEAST_RIG[];

#endif
