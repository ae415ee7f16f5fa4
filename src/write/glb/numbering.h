// How the nodes and morph targets of a glTF file are numbered.
//
// Node j is joint j. Then comes the root above them all, and then the mesh's node. The morph
// targets are the mesh's own, and then one for each frame of each vertex clip.
#ifndef LOPE_WRITE_GLB_NUMBERING_H
#define LOPE_WRITE_GLB_NUMBERING_H

#include "scene/scene.h"

static inline int glb_root_node(const Scene *scene) {
    return scene->joint_count;
}

static inline int glb_mesh_node(const Scene *scene) {
    return scene->joint_count + 1;
}

static inline bool glb_has_mesh(const Scene *scene) {
    return scene->mesh.triangle_count || scene->mesh.line_count || scene->mesh.quad_count;
}

// The morph targets that come before those of a clip. `clip_count` gives them all.
static inline int glb_targets_before(const Scene *scene, int clip) {
    int count = scene->mesh.morph_count;
    for (int c = 0; c < clip; c++)
        count += scene->clips[c].positions ? scene->clips[c].frame_count : 0;
    return glb_has_mesh(scene) ? count : 0;
}

#endif
