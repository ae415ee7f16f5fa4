// Matches joints to the format's dictionary of common joint names.
#include "pack/joint_names.h"

#include "rigging/names.h"

#include "format/reader.h"
#include <string.h>

static int dictionary_index(const char *name) {
    for (int word = 1; word <= LOPEI_JOINT_WORDS; word++)
        if (!strcmp(name, lopei_joint_word(word)))
            return word;
    return 0;
}

// Gives a joint a name from the dictionary, unless it has one or the name is taken.
static void assign_name(JointName *names, bool *taken, int joint, const char *name) {
    int word = dictionary_index(name);
    if (joint != NO_JOINT && word && !taken[word] && !names[joint].word) {
        names[joint].word = word;
        taken[word] = true;
    }
}

static void assign_role_names(Arena *arena, const Body *body, JointName *names, bool *taken) {
    assign_name(names, taken, body->hips, "Hips");
    assign_name(names, taken, body->spine, "Spine");
    assign_name(names, taken, body->chest, "Spine2");
    assign_name(names, taken, body->head, "Head");
    assign_name(names, taken, body->neck, "Neck");
    assign_name(names, taken, body->head_top, "HeadTop_End");
    static const char *const parts[] = {"Arm",   "ForeArm", "Hand", "HandMiddle1", "HandMiddle4",
                                        "UpLeg", "Leg",     "Foot", "ToeBase",     "Toe_End"};
    for (int side = LEFT; side <= RIGHT; side++) {
        const Limb *arm = &body->arms[side], *leg = &body->legs[side];
        const int joints[] = {arm->upper, arm->lower, arm->end, arm->ball, arm->tip,
                              leg->upper, leg->lower, leg->end, leg->ball, leg->tip};
        for (int i = 0; i < COUNT_OF(parts); i++)
            assign_name(names, taken, joints[i],
                        arena_printf(arena, "%s%s", side == LEFT ? "Left" : "Right", parts[i]));
    }
}

const JointName *joint_names(Arena *arena, const Scene *scene, bool text) {
    JointName *names = NEW(arena, JointName, scene->joint_count);
    bool taken[LOPEI_JOINT_WORDS + 1] = {false}, by_role = text && scene->body.found;
    if (by_role)
        assign_role_names(arena, &scene->body, names, taken);
    for (int j = 0; j < scene->joint_count; j++) {
        const char *name = text ? bare_name(scene->joints[j].name) : scene->joints[j].name;
        assign_name(names, taken, j, name);
        names[j].literal = by_role ? "" : name;
    }
    return names;
}
