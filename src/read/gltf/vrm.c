// VRM 0 lists its human bones in an array, and VRM 1 in an object. Both use the same names.
#include "read/gltf/vrm.h"

#include <string.h>

// clang-format off
#define SIDE_BONES(side)                                                                           \
    {side "UpperArm", side "-shoulder"}, {side "LowerArm", side "-elbow"},                         \
    {side "Hand", side "-wrist"}, {side "MiddleProximal", side "-knuckles"},                       \
    {side "UpperLeg", side "-hip"}, {side "LowerLeg", side "-knee"},                               \
    {side "Foot", side "-ankle"}, {side "Toes", side "-ball"}

// Of two bones with one role, the one further from the root counts.
static const struct {
    const char *bone, *role;
} HUMAN_BONES[] = {
    {"hips", "hips"}, {"spine", "spine"}, {"chest", "chest"}, {"upperChest", "chest"},
    {"neck", "neck"}, {"head", "head"}, SIDE_BONES("left"), SIDE_BONES("right"),
};
// clang-format on

static const Json *find_human_bones(const Json *root) {
    static const char *const names[] = {"VRMC_vrm", "VRMC_vrm_animation", "VRM"};
    const Json *extensions = json_get(root, "extensions"), *bones = NULL;
    for (int i = 0; i < COUNT_OF(names) && !(bones && bones->kind); i++)
        bones = json_get(json_get(json_get(extensions, names[i]), "humanoid"), "humanBones");
    return bones;
}

static const Json *find_bone(const Json *bones, const char *name) {
    for (int i = 0; bones->kind == JSON_ARRAY && i < bones->count; i++)
        if (!strcmp(json_string(json_get(json_at(bones, i), "bone")), name))
            return json_at(bones, i);
    return json_get(bones, name);
}

void vrm_read_roles(Import *import, const Json *root) {
    const Json *bones = find_human_bones(root);
    for (int i = 0; i < COUNT_OF(HUMAN_BONES); i++) {
        const Json *bone = find_bone(bones, HUMAN_BONES[i].bone);
        int node = import_index(json_integer(json_get(bone, "node"), -1), import->nodes.count);
        if (node == NO_NODE)
            continue;
        import->nodes.items[node].role = HUMAN_BONES[i].role;
        import->nodes.items[node].bone = true;
    }
}
