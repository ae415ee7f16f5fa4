// Follows chains of joints, and infers a hierarchy for a rig that has none.
#ifndef LOPE_FIGURE_HIERARCHY_H
#define LOPE_FIGURE_HIERARCHY_H

#include "scene/scene.h"

static inline int first_child(const Scene *scene, int joint) {
    for (int j = joint + 1; j < scene->joint_count; j++)
        if (scene->joints[j].parent == joint)
            return j;
    return NO_JOINT;
}

// For a rig whose joints are all roots: the same bind pose, with the parents that its motion
// suggests, and no clips.
Scene infer_hierarchy(Arena *arena, const Scene *scene);

// The scene to draw from: with an inferred hierarchy, if it has none and that makes a body.
Scene with_hierarchy(Arena *arena, const Scene *scene);

#endif
