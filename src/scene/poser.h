// Poses and skins a scene: the simple reference that the runtime and every output are tested
// against.
#ifndef LOPE_SCENE_POSER_H
#define LOPE_SCENE_POSER_H

#include "scene/scene.h"

// Holds one pose of a scene, starting with the bind pose.
typedef struct Poser {
    const Scene *scene;
    Transform *local;    // one per joint
    mat4s *world;        // one per joint
    mat4s *inverse_bind; // one per joint

    const Clip *clip; // where the pose came from, or NULL
    double frame;
    mat4s *skinning; // one per joint, as poser_vertices last skinned with them
    vec3s *vertices;
} Poser;

Poser poser_new(Arena *arena, const Scene *scene);
// Samples a clip at a frame, which may be fractional and is clamped to the clip.
void poser_seek(Poser *poser, const Clip *clip, double frame);
// Sets any local pose; NULL is the bind pose.
void poser_set(Poser *poser, const Transform *local);
float poser_morph_weight(const Poser *poser, int morph);
// Morphs and skins the mesh. The positions last until the next call.
const vec3s *poser_vertices(Poser *poser);
// The vertices, or the joints where there is no mesh: the points that say where the character is.
const vec3s *poser_points(Poser *poser, int *count);
// The vertices of each frame of a clip in turn, as a vertex clip holds them.
vec3s *poser_bake(Arena *arena, Poser *poser, const Clip *clip);

// Linear blend skinning of one bind-pose position, given a skinning matrix per joint.
vec3s skin_vertex(const mat4s *skinning, const Influence *influences, int count, vec3s position);

static inline vec3s poser_joint(const Poser *poser, int joint) {
    return matrix_origin(poser->world[joint]);
}

// The vector from the right limb's upper joint to the left limb's.
static inline vec3s poser_across(const Poser *poser, const Limb pair[2]) {
    return glms_vec3_sub(poser_joint(poser, pair[LEFT].upper),
                         poser_joint(poser, pair[RIGHT].upper));
}

#endif
