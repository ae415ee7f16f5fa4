// Meshes for the mesh coder's tests, on the worm's skeleton. A frozen file is made from the doll,
// so what `doll_new` gives must not change.
#ifndef LOPE_TESTS_PACK_DOLL_H
#define LOPE_TESTS_PACK_DOLL_H

#include "scene/scene.h"

enum { DOLL_CLOTH, DOLL_GLASS, DOLL_BUTTON, DOLL_PARTS };
enum { DOLL_IMAGE_WIDTH = 1024, DOLL_IMAGE_HEIGHT = 600 };

// What modellers make: a textured trunk that is its own mirror image, two blended arms that are
// each other's, and a button with hard edges, repeated at other angles. Each has `sides` quads
// round it. It has one clip.
Scene doll_new(Arena *arena, int sides);
// What they do not: triangles at random among few vertices, so that some are degenerate, repeated
// or three to an edge. Some vertices are in none, some coincide, and one has no weights.
Scene tangle_new(Arena *arena, int triangles, uint64_t seed);

#endif
