// Writes clips as glTF animations.
#ifndef LOPE_WRITE_GLB_ANIMATION_H
#define LOPE_WRITE_GLB_ANIMATION_H

#include "scene/scene.h"
#include "write/glb/document.h"

// A clip as it is written.
typedef struct GlbAnimation {
    Clip clip;
    int first_target;   // a vertex clip's first morph target
    const char *extras; // JSON members to follow "loop", each after a comma; or NULL
} GlbAnimation;

// Adds "animations".
void glb_add_animations(GlbDocument *document, const Scene *scene, const GlbAnimation *animations,
                        int count);

#endif
