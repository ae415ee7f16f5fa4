// Matches joints to the format's list of usual names.
#include "pack/joint_names.h"

#include "rigging/names.h"

#include "format/reader.h"
#include <string.h>

static int word_of(const char *name) {
    for (int word = 1; word <= LOPEI_JOINT_WORDS; word++)
        if (!strcmp(name, lopei_joint_word(word)))
            return word;
    return 0;
}

// Gives a joint a word, unless either is spoken for.
static void claim(JointName *names, bool *taken, int joint, const char *name) {
    int word = word_of(name);
    if (joint != NO_JOINT && word && !taken[word] && !names[joint].word) {
        names[joint].word = word;
        taken[word] = true;
    }
}

static void claim_roles(Arena *arena, const Body *body, JointName *names, bool *taken) {
    claim(names, taken, body->hips, "Hips");
    claim(names, taken, body->spine, "Spine");
    claim(names, taken, body->chest, "Spine2");
    claim(names, taken, body->head, "Head");
    claim(names, taken, body->neck, "Neck");
    claim(names, taken, body->head_top, "HeadTop_End");
    static const char *const parts[] = {"Arm",   "ForeArm", "Hand", "HandMiddle1", "HandMiddle4",
                                        "UpLeg", "Leg",     "Foot", "ToeBase",     "Toe_End"};
    for (int side = LEFT; side <= RIGHT; side++) {
        const Limb *arm = &body->arms[side], *leg = &body->legs[side];
        const int joints[] = {arm->upper, arm->lower, arm->end, arm->ball, arm->tip,
                              leg->upper, leg->lower, leg->end, leg->ball, leg->tip};
        for (int i = 0; i < COUNT_OF(parts); i++)
            claim(names, taken, joints[i],
                  arena_printf(arena, "%s%s", side == LEFT ? "Left" : "Right", parts[i]));
    }
}

const JointName *joint_names(Arena *arena, const Scene *scene, bool text) {
    JointName *names = NEW(arena, JointName, scene->joint_count);
    bool taken[LOPEI_JOINT_WORDS + 1] = {false}, by_role = text && scene->body.found;
    if (by_role)
        claim_roles(arena, &scene->body, names, taken);
    for (int j = 0; j < scene->joint_count; j++) {
        const char *name = text ? bare_name(scene->joints[j].name) : scene->joints[j].name;
        claim(names, taken, j, name);
        names[j].spelled = by_role ? "" : name;
    }
    return names;
}
