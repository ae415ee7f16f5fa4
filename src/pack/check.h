// Plays a packed character through the runtime, beside the scene that it was made from.
#ifndef LOPE_PACK_CHECK_H
#define LOPE_PACK_CHECK_H

#include "scene/scene.h"

// The largest distance in metres between a vertex of the scene and the same vertex as played, over
// the bind pose, every frame of every clip and every key pose. Without a mesh, joints are compared.
double packed_error(const Scene *scene, const lope_character *character);

#endif
