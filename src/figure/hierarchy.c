// Infers each joint's parent from how the joints move.
#include "figure/hierarchy.h"

#include "rigging/body/body.h"
#include "scene/poser.h"

enum { POSES_SAMPLED = 12 };

// A child keeps one position in its parent's space. Of the earlier joints in whose space it does,
// this is the nearest.
static int likely_parent(const Poser *poses, mat4s *const *inverses, int joint) {
    const float distance_weight = 0.01f; // of a metre of distance, against a metre of drift
    int parent = NO_JOINT;
    float least = INFINITY;
    for (int j = 0; j < joint; j++) {
        vec3s first = matrix_point(inverses[0][j], poser_joint(poses, joint));
        float cost = distance_weight * glms_vec3_norm(first);
        for (int i = 1; i < POSES_SAMPLED; i++)
            cost += glms_vec3_distance(first,
                                       matrix_point(inverses[i][j], poser_joint(&poses[i], joint)));
        if (cost < least) {
            least = cost;
            parent = j;
        }
    }
    return parent;
}

Scene infer_hierarchy(Arena *arena, const Scene *scene) {
    Poser poses[POSES_SAMPLED];
    mat4s *inverses[POSES_SAMPLED];
    for (int i = 0; i < POSES_SAMPLED; i++) {
        poses[i] = poser_new(arena, scene);
        if (i && scene->clip_count) {
            const Clip *clip = &scene->clips[i % scene->clip_count];
            poser_seek(&poses[i], clip, floor(clip->frame_count * i / (double)POSES_SAMPLED));
        }
        inverses[i] = NEW(arena, mat4s, scene->joint_count);
        for (int j = 0; j < scene->joint_count; j++)
            inverses[i][j] = glms_mat4_inv(poses[i].world[j]);
    }
    Scene linked = *scene;
    linked.joints = COPY(arena, scene->joints, scene->joint_count);
    linked.clip_count = 0;
    for (int j = 1; j < scene->joint_count; j++) {
        int parent = likely_parent(poses, inverses, j);
        linked.joints[j].parent = parent;
        if (parent != NO_JOINT)
            linked.joints[j].rest =
                transform_from_matrix(glms_mat4_mul(inverses[0][parent], poses[0].world[j]));
    }
    return linked;
}

Scene with_hierarchy(Arena *arena, const Scene *scene) {
    bool flat = !scene->body.found;
    for (int j = 0; j < scene->joint_count; j++)
        flat &= scene->joints[j].parent == NO_JOINT;
    if (!flat)
        return *scene;
    Scene linked = infer_hierarchy(arena, scene);
    Context quiet = {.arena = arena};
    return body_find(&quiet, &linked, NULL, 0) && linked.body.found ? linked : *scene;
}
