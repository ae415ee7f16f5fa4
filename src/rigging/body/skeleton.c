// Measures a skeleton: where its joints are, which are only helpers, and how long each chain is.
#include "rigging/body/guess.h"

#include "scene/poser.h"

#include <string.h>

// A bone that an uneven scale shears is read as three joints at one place, and its skin and its
// children hang on the last. This is the first of them, which stands for the whole bone.
static int whole_bone(const Scene *scene, int joint) {
    while (joint != NO_JOINT && scene->joints[joint].parent != NO_JOINT &&
           strstr(scene->joints[joint].name, "~shear"))
        joint = scene->joints[joint].parent;
    return joint;
}

int vertex_bone(const BindSkeleton *skeleton, int vertex) {
    int joint = vertex_joint(&skeleton->scene->mesh, vertex);
    return joint == NO_JOINT ? NO_JOINT : skeleton->joints[joint].bone;
}

// The other joints of a sheared bone are left out of the hierarchy.
static MeasuredJoint place_joint(const Poser *poser, int joint) {
    const Scene *scene = poser->scene;
    MeasuredJoint measured = {.label = parse_joint_name(scene->joints[joint].name),
                              .bone = whole_bone(scene, joint),
                              .parent = NO_JOINT,
                              .position = poser_joint(poser, joint),
                              .next = NO_JOINT};
    if (measured.bone == joint)
        measured.parent = whole_bone(scene, scene->joints[joint].parent);
    else
        measured.label.accessory = true;
    return measured;
}

// Helpers are known by name or, where there is a skin, by moving none of it. The exception is the
// last joint of a chain, which moves nothing but says where a toe or the head ends.
static void mark_helpers(Arena *arena, BindSkeleton *skeleton) {
    const Mesh *mesh = &skeleton->scene->mesh;
    int influences = mesh->first_influence ? mesh->first_influence[mesh->vertex_count] : 0;
    for (int i = 0; i < influences; i++)
        skeleton->joints[skeleton->joints[mesh->influences[i].joint].bone].skinned = true;
    bool *leads_to_body = NEW(arena, bool, skeleton->count);
    for (int j = skeleton->count - 1; j >= 0; j--) {
        MeasuredJoint *measured = &skeleton->joints[j];
        bool ordinary = !measured->label.accessory && !measured->label.control;
        leads_to_body[j] |= influences ? measured->skinned && !measured->label.accessory : ordinary;
        bool ends_skin =
            ordinary && measured->parent != NO_JOINT && skeleton->joints[measured->parent].skinned;
        measured->helper = !leads_to_body[j] && !ends_skin;
        if (measured->parent != NO_JOINT)
            leads_to_body[measured->parent] |= leads_to_body[j];
    }
}

// A running mean over the vertices that each joint dominates.
static void find_skin_centroids(Arena *arena, BindSkeleton *skeleton) {
    const Mesh *mesh = &skeleton->scene->mesh;
    int *counts = NEW(arena, int, skeleton->count);
    for (int v = 0; v < mesh->vertex_count; v++) {
        int joint = vertex_bone(skeleton, v);
        if (joint == NO_JOINT)
            continue;
        MeasuredJoint *measured = &skeleton->joints[joint];
        vec3s offset = glms_vec3_sub(mesh->positions[v], measured->position);
        measured->skin_centroid =
            glms_vec3_lerp(measured->skin_centroid, offset, 1 / (float)++counts[joint]);
    }
}

static void find_skin_extents(Arena *arena, BindSkeleton *skeleton) {
    const Mesh *mesh = &skeleton->scene->mesh;
    float *lengths = NEW(arena, float, skeleton->count), top = -INFINITY;
    vec3s *lows = NEW(arena, vec3s, skeleton->count), *highs = NEW(arena, vec3s, skeleton->count);
    skeleton->floor = INFINITY;
    for (int v = 0; v < mesh->vertex_count; v++) {
        skeleton->floor = fminf(skeleton->floor, mesh->positions[v].y);
        top = fmaxf(top, mesh->positions[v].y);
        int joint = vertex_bone(skeleton, v);
        if (joint == NO_JOINT)
            continue;
        MeasuredJoint *measured = &skeleton->joints[joint];
        vec3s offset = glms_vec3_sub(mesh->positions[v], measured->position);
        lengths[joint] =
            fmaxf(lengths[joint], glms_dot(offset, glms_normalize(measured->skin_centroid)));
        lows[joint] = glms_vec3_minv(lows[joint], offset);
        highs[joint] = glms_vec3_maxv(highs[joint], offset);
        skeleton->stands = skeleton->scene->has_bind_pose;
    }
    for (int j = 0; j < skeleton->count; j++) {
        MeasuredJoint *measured = &skeleton->joints[j];
        measured->skin_end = glms_vec3_muladds(glms_normalize(measured->skin_centroid), lengths[j],
                                               measured->position);
        vec3s size = glms_vec3_sub(highs[j], lows[j]);
        measured->skin_volume = size.x * size.y * size.z;
        measured->lowest = measured->position.y + lows[j].y;
        if (!mesh->vertex_count) {
            skeleton->floor = fminf(skeleton->floor, measured->position.y);
            top = fmaxf(top, measured->position.y);
        }
    }
    skeleton->height = top - skeleton->floor;
}

BindSkeleton measure_skeleton(Arena *arena, const Scene *scene) {
    BindSkeleton skeleton = {.scene = scene,
                             .joints = NEW(arena, MeasuredJoint, scene->joint_count),
                             .count = scene->joint_count};
    Poser poser = poser_new(arena, scene);
    vec3s low = glms_vec3_broadcast(INFINITY), high = glms_vec3_broadcast(-INFINITY);
    for (int j = 0; j < skeleton.count; j++)
        skeleton.joints[j] = place_joint(&poser, j);
    mark_helpers(arena, &skeleton);
    find_skin_centroids(arena, &skeleton);
    find_skin_extents(arena, &skeleton);
    for (int j = skeleton.count - 1; j >= 0; j--) {
        const MeasuredJoint *measured = &skeleton.joints[j];
        if (measured->helper || measured->parent == NO_JOINT)
            continue;
        low = glms_vec3_minv(low, measured->position);
        high = glms_vec3_maxv(high, measured->position);
        MeasuredJoint *parent = &skeleton.joints[measured->parent];
        float chain_length =
            measured->chain_length + joint_distance(&skeleton, j, measured->parent);
        if (chain_length >= parent->chain_length) {
            parent->chain_length = chain_length;
            parent->next = j;
        }
    }
    skeleton.size = fmaxf(0, glms_vec3_max(glms_vec3_sub(high, low)));
    return skeleton;
}
