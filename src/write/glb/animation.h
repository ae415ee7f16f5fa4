// Writes clips as glTF animations.
#ifndef LOPE_WRITE_GLB_ANIMATION_H
#define LOPE_WRITE_GLB_ANIMATION_H

#include "scene/scene.h"
#include "write/glb/document.h"

// A clip as it is written.
typedef struct GlbAnimation {
    Clip clip;
    int first_target; // a vertex clip's first morph target
    bool in_gait;
    float speed, stride; // metres a second, and metres in a cycle
} GlbAnimation;

// Adds "animations".
void glb_add_animations(GlbDocument *document, const Scene *scene, const GlbAnimation *animations,
                        int count);

#endif
