// The parts of a glTF file that have a source file each, and how its nodes and targets are
// numbered.
//
// Node j is joint j. Then comes the root above them all, and then the mesh's node. The morph
// targets are the mesh's own, and then one for each frame of each vertex clip.
#ifndef LOPE_WRITE_GLB_PARTS_H
#define LOPE_WRITE_GLB_PARTS_H

#include "scene/scene.h"
#include "write/glb/document.h"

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

// Adds "materials", "meshes" and "skins", as far as the scene has them.
void glb_add_figure(Context *ctx, Document *document, const Scene *scene);

// A clip as it is written.
typedef struct Animation {
    Clip clip;
    int first_target; // of a vertex clip
    bool in_gait;
    float speed, stride; // metres a second, and metres in a lap
} Animation;

enum { MOST_GAIT_LOOPS = 4 };

// Plays the packed gait into closed loops, which all start at phase 0 and have as many frames.
bool glb_gait_loops(Context *ctx, Arena *arena, const Scene *scene, Bytes packed, Animation *loops,
                    int *count);
// Adds "animations".
void glb_add_animations(Document *document, const Scene *scene, const Animation *animations,
                        int count);

#endif
