// The scene's own evaluator: the plain reference that the runtime and every output are judged by.
#ifndef LOPE_SCENE_POSER_H
#define LOPE_SCENE_POSER_H

#include "scene/scene.h"

// Holds one pose of a scene, starting with the bind pose.
typedef struct Poser {
    const Scene *scene;
    Transform *local;    // a joint each
    mat4s *world;        // a joint each
    mat4s *inverse_bind; // a joint each

    const Clip *clip; // where the pose came from, or NULL
    double frame;
    mat4s *skinning;
    vec3s *vertices;
} Poser;

Poser poser_new(Arena *arena, const Scene *scene);
// Takes the pose at a frame of a clip, which may lie between two and is held at the ends.
void poser_seek(Poser *poser, const Clip *clip, double frame);
// Takes any local pose; NULL is the bind pose.
void poser_set(Poser *poser, const Transform *local);
float poser_morph_weight(const Poser *poser, int morph);
// Morphs and skins the mesh. The positions last until the next call.
const vec3s *poser_vertices(Poser *poser);
// The vertices, or the joints where there is no mesh: the points that say where the character is.
const vec3s *poser_points(Poser *poser, int *count);

static inline vec3s poser_joint(const Poser *poser, int joint) {
    return matrix_origin(poser->world[joint]);
}

#endif
