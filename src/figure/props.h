// Chooses among the props that a hand holds at once. Asset packs often ship a character with every
// sword and shield attached, for a game to hide all but one.
#ifndef LOPE_FIGURE_PROPS_H
#define LOPE_FIGURE_PROPS_H

#include "scene/scene.h"

// Of the meshes that take the same place in one hand, keeps those that a pattern picks, or else the
// shortest, which hides least of the character. The rest are left out, and named in a note.
// `option` is named in errors.
bool figure_choose_props(Context *ctx, Scene *scene, const char *option,
                         const char *const *patterns, int pattern_count);

#endif
