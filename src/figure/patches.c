// Finds the centre, normal, area, exposure and main joint of each triangle.
#include "figure/patches.h"

#include "figure/samples.h"

// Of the corners' main joints, the one with the most weight on all three.
static int heaviest_joint(const Mesh *mesh, const uint32_t corners[3]) {
    int joint = NO_JOINT;
    float heaviest = 0;
    for (int i = 0; i < 3; i++) {
        const int *first = &mesh->first_influence[corners[i]];
        if (first[0] == first[1])
            continue;
        int candidate = mesh->influences[first[0]].joint;
        float weight = 0;
        for (int k = 0; k < 3; k++)
            for (int n = mesh->first_influence[corners[k]];
                 n < mesh->first_influence[corners[k] + 1]; n++)
                weight += mesh->influences[n].joint == candidate ? mesh->influences[n].weight : 0;
        if (weight > heaviest) {
            heaviest = weight;
            joint = candidate;
        }
    }
    return joint;
}

MeshPatch *mesh_patches(Arena *arena, const Mesh *mesh) {
    MeshPatch *patches = NEW(arena, MeshPatch, mesh->triangle_count);
    const FaceExposure *exposures = face_exposures(arena, mesh);
    for (int t = 0; t < mesh->triangle_count; t++) {
        const uint32_t *corners = mesh->triangles[t].corners;
        vec3s a = mesh->positions[corners[0]];
        vec3s ab = glms_vec3_sub(mesh->positions[corners[1]], a);
        vec3s ac = glms_vec3_sub(mesh->positions[corners[2]], a);
        patches[t] = (MeshPatch){.centre = glms_vec3_muladds(glms_vec3_add(ab, ac), 1 / 3.0f, a),
                                 .normal = glms_vec3_normalize(glms_vec3_cross(ab, ac)),
                                 .area = glms_vec3_norm(glms_vec3_cross(ab, ac)) / 2,
                                 .exposure = fmaxf(exposures[t].front, exposures[t].back),
                                 .colour = mesh->triangles[t].colour,
                                 .joint = heaviest_joint(mesh, corners)};
        if (exposures[t].back > exposures[t].front)
            patches[t].normal = glms_vec3_negate(patches[t].normal);
    }
    return patches;
}
