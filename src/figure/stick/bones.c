// Draws the bones of a rig that is no body, and finds the bones of one that has no hierarchy.
#include "figure/stick/sketch.h"

#define BONE_WIDTH 0.03f // of the height

enum { POSES_SAMPLED = 12, NO_VERTEX = -1 };

// What a joint moves of the mesh.
typedef struct Flesh {
    float largest; // the area of its largest patch, whose colour it takes
    uint32_t colour;
    vec3s sum; // of its patches' centres, by area
    float area;
} Flesh;

static Flesh *weigh_flesh(const Sketch *sketch, bool *any) {
    const Scene *scene = sketch->scene;
    Flesh *flesh = NEW(sketch->arena, Flesh, scene->joint_count);
    const Patch *patches = mesh_patches(sketch->arena, &scene->mesh);
    for (const Patch *patch = patches; patch < patches + scene->mesh.triangle_count; patch++) {
        if (patch->joint == NO_JOINT || !(patch->area > 0))
            continue;
        Flesh *own = &flesh[patch->joint];
        own->colour = patch->area > own->largest ? dim_white(patch->colour) : own->colour;
        own->largest = fmaxf(own->largest, patch->area);
        own->sum = glms_vec3_muladds(patch->centre, patch->area, own->sum);
        own->area += patch->area;
        *any = true;
    }
    return flesh;
}

static int vertex_on(Sketch *sketch, int *vertices, int joint) {
    if (vertices[joint] == NO_VERTEX)
        vertices[joint] = sketch_joint(sketch, joint);
    return vertices[joint];
}

// Where there is a skin, only the bones inside it are drawn, and not the handles that move them.
void sketch_bones(Sketch *sketch) {
    const Scene *scene = sketch->scene;
    bool skinned = false;
    Flesh *flesh = weigh_flesh(sketch, &skinned);
    int *vertices = NEW(sketch->arena, int, scene->joint_count);
    bool *has_bone = NEW(sketch->arena, bool, scene->joint_count);
    Brush brush = {BONE_WIDTH * scene->height, DEFAULT_COLOUR};
    for (int j = 0; j < scene->joint_count; j++) {
        int parent = scene->joints[j].parent;
        vertices[j] = NO_VERTEX;
        if (parent == NO_JOINT ||
            (skinned && flesh[parent].area == 0 && vertices[parent] == NO_VERTEX))
            continue;
        if (skinned && flesh[j].area == 0)
            flesh[j].colour = flesh[parent].colour;
        brush.colour = skinned ? flesh[parent].colour : brush.colour;
        int from = vertex_on(sketch, vertices, parent);
        sketch_line(sketch, from, vertex_on(sketch, vertices, j), brush);
        has_bone[parent] = true;
    }
    // The last bone of a chain has no joint at its end: it runs through the middle of its flesh.
    for (int j = 0; j < scene->joint_count; j++) {
        if (has_bone[j] ||
            (skinned ? flesh[j].area == 0 || !sketch->lines.count : vertices[j] != NO_VERTEX))
            continue;
        int from = vertex_on(sketch, vertices, j), to = from;
        if (skinned) {
            vec3s middle = glms_vec3_divs(flesh[j].sum, flesh[j].area);
            to = sketch_pin(sketch, j, glms_vec3_lerp(bind_place(sketch, j), middle, 1.8f));
            brush.colour = flesh[j].colour;
        }
        sketch_line(sketch, from, to, brush);
    }
}

// A child stays in one place as its parent sees it. Of the joints that hold it so, the nearest.
static int likely_parent(const Poser *poses, mat4s *const *inverses, int joint) {
    const float nearness = 0.01f; // the weight of a metre of distance against one of wandering
    int parent = NO_JOINT;
    float least = INFINITY;
    for (int j = 0; j < joint; j++) {
        vec3s first = matrix_point(inverses[0][j], poser_joint(poses, joint));
        float cost = nearness * glms_vec3_norm(first);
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

Scene with_likely_parents(Arena *arena, const Scene *scene) {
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
        int parent = linked.joints[j].parent = likely_parent(poses, inverses, j);
        if (parent != NO_JOINT)
            linked.joints[j].rest =
                transform_from_matrix(glms_mat4_mul(inverses[0][parent], poses[0].world[j]));
    }
    return linked;
}
