// Reads Biovision motion capture: a skeleton and one clip.
#ifndef LOPE_READ_BVH_BVH_H
#define LOPE_READ_BVH_BVH_H

#include "read/source.h"
#include "scene/scene.h"

// Lengths stay in the file's own unit, which BVH does not name. The clip's name is "".
bool read_bvh(Context *ctx, const Source *source, Scene *scene);

#endif
