// Measures a skeleton: where its joints are, which are only helpers, and how far each chain leads.
#include "rigging/body/guess.h"

#include "scene/poser.h"

// Helpers are known by name or, where there is a skin, by moving none of it. The exception is the
// last joint of a chain, which moves nothing but says where a toe or the head ends.
static void mark_helpers(Arena *arena, Rig *rig) {
    const Mesh *mesh = &rig->scene->mesh;
    int influences = mesh->first_influence ? mesh->first_influence[mesh->vertex_count] : 0;
    for (int i = 0; i < influences; i++)
        rig->bones[mesh->influences[i].joint].skinned = true;
    bool *leads_to_body = NEW(arena, bool, rig->count);
    for (int j = rig->count - 1; j >= 0; j--) {
        Bone *bone = &rig->bones[j];
        bool plain = !bone->label.accessory && !bone->label.control;
        leads_to_body[j] |= influences ? bone->skinned && !bone->label.accessory : plain;
        bool ends_skin = plain && bone->parent != NO_JOINT && rig->bones[bone->parent].skinned;
        bone->helper = !leads_to_body[j] && !ends_skin;
        if (bone->parent != NO_JOINT)
            leads_to_body[bone->parent] |= leads_to_body[j];
    }
}

static void find_flesh(Arena *arena, Rig *rig) {
    const Mesh *mesh = &rig->scene->mesh;
    int *counts = NEW(arena, int, rig->count);
    for (int v = 0; v < mesh->vertex_count; v++) {
        int joint = vertex_joint(mesh, v);
        if (joint == NO_JOINT)
            continue;
        Bone *bone = &rig->bones[joint];
        vec3s out = glms_vec3_sub(mesh->positions[v], bone->place);
        bone->flesh = glms_vec3_lerp(bone->flesh, out, 1 / (float)++counts[joint]);
    }
}

Rig measure_rig(Arena *arena, const Scene *scene) {
    Rig rig = {scene, NEW(arena, Bone, scene->joint_count), scene->joint_count, 0};
    Poser poser = poser_new(arena, scene);
    vec3s low = glms_vec3_broadcast(INFINITY), high = glms_vec3_broadcast(-INFINITY);
    for (int j = 0; j < rig.count; j++)
        rig.bones[j] = (Bone){.label = label_from_name(scene->joints[j].name),
                              .parent = scene->joints[j].parent,
                              .place = poser_joint(&poser, j),
                              .next = NO_JOINT};
    mark_helpers(arena, &rig);
    find_flesh(arena, &rig);
    for (int j = rig.count - 1; j >= 0; j--) {
        const Bone *bone = &rig.bones[j];
        if (bone->helper || bone->parent == NO_JOINT)
            continue;
        low = glms_vec3_minv(low, bone->place);
        high = glms_vec3_maxv(high, bone->place);
        Bone *parent = &rig.bones[bone->parent];
        float reach = bone->reach + rig_distance(&rig, j, bone->parent);
        if (reach >= parent->reach) {
            parent->reach = reach;
            parent->next = j;
        }
    }
    rig.size = fmaxf(0, glms_vec3_max(glms_vec3_sub(high, low)));
    return rig;
}
