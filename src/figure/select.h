// Picking faces by the name of their mesh or material.
#ifndef LOPE_FIGURE_SELECT_H
#define LOPE_FIGURE_SELECT_H

#include "scene/scene.h"

// Sets picked[t] for each triangle that a pattern picks. `option` is named in errors.
bool pick_triangles(Context *ctx, const Mesh *mesh, const char *option, const char *const *patterns,
                    int pattern_count, bool *picked);

#endif
