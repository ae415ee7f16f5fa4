// Reads body roles from joint names, in the spellings of the common rigs.
#include "rigging/body/guess.h"

#include "rigging/names.h"

#include <string.h>

// Lists of words, each between spaces.
static const char FILLER[] =
    " def deform bip bone jnt joint jt bn bind base bend j c fbxasc front hind back rear ";
static const char ENDS[] = " end nub tip top site null ";
static const char CONTROLS[] = " ik fk ctrl ctl control target org mch tweak vis ";
static const char ACCESSORIES[] =
    " twist roll pole share slot handslot socket weapon prop attach corrective heel pivot ";

// What each part may be called, the surest name first. "leg" is the shin to Mixamo and the thigh
// to others, and "shoulder" is usually the collar bone: they count only where nothing better does.
static const char HIPS[] = " hips pelvis hip ";
static const char CHEST[] = " upperchest chest torso thorax ";
static const char THIGH[] = " upleg upperleg legupper thigh femur leg hip ";
static const char SHIN[] = " lowerleg lowleg loleg leglower foreleg shin calf knee tibia leg ";
static const char ANKLE[] = " ankle foot paw hoof ";
static const char BALL[] = " ball toe toes footthumb foot ";
static const char COLLAR[] = " clavicle collar ";
static const char UPPER_ARM[] = " upperarm uparm armupper humerus shldr bicep arm shoulder ";
static const char FOREARM[] = " forearm lowerarm lowarm loarm armlower elbow radius ulna arm ";
static const char WRIST[] = " wrist hand ";
static const char KNUCKLES[] = " middle middleproximal mid index indexproximal hand ";

// Where a word stands in a list, or -1.
static int place_in(const char *list, const char *word) {
    size_t length = strlen(word);
    for (const char *at = list; length && (at = strstr(at + 1, word));)
        if (at[-1] == ' ' && at[length] == ' ')
            return (int)(at - list);
    return -1;
}

static bool is_upper(char c) {
    return c >= 'A' && c <= 'Z';
}

static bool is_lower(char c) {
    return c >= 'a' && c <= 'z';
}

// Copies the next word in lower case, and steps past it. "LHipJoint2" has "l", "hip" and "joint".
static bool next_word(const char **name, char word[MAX_LABEL]) {
    const char *at = *name;
    while (*at && !is_upper(*at) && !is_lower(*at))
        at++;
    int length = 0;
    for (; is_upper(*at) || is_lower(*at); at++) {
        if (length && is_upper(*at) && (is_lower(at[-1]) || is_lower(at[1])))
            break;
        if (length < MAX_LABEL - 1)
            word[length++] = is_upper(*at) ? (char)(*at - 'A' + 'a') : *at;
    }
    word[length] = '\0';
    *name = at;
    return length > 0;
}

static bool names_a_limb(const char *word) {
    const char *const lists[] = {THIGH, SHIN, ANKLE, BALL, UPPER_ARM, FOREARM, WRIST};
    for (int i = 0; i < COUNT_OF(lists); i++)
        if (place_in(lists[i], word) >= 0)
            return true;
    return false;
}

// Takes a side off the front of a word ("l", "left", "lefthand", "lfemur"), and returns the rest.
static const char *take_side(const char *word, Label *label) {
    static const char *const SIDES[2] = {"left", "right"};
    for (int side = LEFT; side <= RIGHT; side++) {
        size_t length = strlen(SIDES[side]);
        bool spelled = strncmp(word, SIDES[side], length) == 0;
        if (spelled || (word[0] == SIDES[side][0] && (!word[1] || names_a_limb(word + 1)))) {
            label->side = side;
            return word + (spelled ? length : 1);
        }
    }
    return word;
}

Label label_from_name(const char *name) {
    Label label = {.side = NO_SIDE};
    char whole[MAX_LABEL];
    size_t used = 0;
    for (name = bare_name(name); next_word(&name, whole);) {
        const char *word = take_side(whole, &label);
        size_t length = strlen(word);
        label.front |= place_in(" front fore foreleg ", word) >= 0;
        if (place_in(ENDS, word) >= 0) {
            label.end = true;
        } else if (place_in(CONTROLS, word) >= 0) {
            label.control = true;
        } else if (place_in(ACCESSORIES, word) >= 0) {
            label.accessory = true;
        } else if (length && place_in(FILLER, word) < 0 && used + length + 1 < MAX_LABEL) {
            label.words[used] = ' ';
            memcpy(label.words + used + 1, word, length + 1);
            used += length + 1;
        }
    }
    return label;
}

// Where a label stands in a list, or -1. Its first words may be anything, such as the character's
// name, unless they make it another part: "bob up leg" is an "upleg", and so not a "leg".
static int rank_in(const char *list, const Label *label) {
    for (const char *from = label->words; from && *from; from = strchr(from + 1, ' ')) {
        char joined[MAX_LABEL];
        int length = 0;
        for (const char *c = from; *c; c++)
            if (*c != ' ')
                joined[length++] = *c;
        joined[length] = '\0';
        int rank = place_in(list, joined);
        if (rank >= 0 || names_a_limb(joined))
            return rank;
    }
    return -1;
}

// A beast's front legs have the names of its hind ones, and one word more.
typedef enum Which { EITHER, FRONT, HIND } Which;

typedef struct Wanted {
    const char *names;
    int side;
    Which which;
    int under;   // an ancestor, which it is not; or NO_JOINT for any
    int besides; // a joint that it is not
} Wanted;

static int find_named(const Rig *rig, Wanted wanted) {
    enum { CONTROL_PENALTY = 1000 }; // longer than any list, so that a plain joint always wins
    int best = NO_JOINT, best_rank = 0;
    for (int j = 0; j < rig->count; j++) {
        const Bone *bone = &rig->bones[j];
        const Label *label = &bone->label;
        if (label->side != wanted.side || label->end || label->accessory || j == wanted.besides ||
            (label->control && !bone->skinned))
            continue;
        if (wanted.which == (label->front ? HIND : FRONT))
            continue;
        if (wanted.under != NO_JOINT && !rig_is_under(rig, bone->parent, wanted.under))
            continue;
        int rank = rank_in(wanted.names, label);
        if (rank < 0)
            continue;
        rank = 2 * (rank + label->control * CONTROL_PENALTY) + bone->helper;
        if (best == NO_JOINT || rank < best_rank) {
            best = j;
            best_rank = rank;
        }
    }
    return best;
}

static int named(const Rig *rig, const char *names, int side, int under) {
    return find_named(rig, (Wanted){names, side, EITHER, under, NO_JOINT});
}

static bool is_called(const Rig *rig, int joint, const char *names) {
    return joint != NO_JOINT && rank_in(names, &rig->bones[joint].label) >= 0;
}

// The lists for a limb's joints.
typedef struct LimbNames {
    const char *upper, *lower, *end, *ball;
} LimbNames;

static const LimbNames LEG = {THIGH, SHIN, ANKLE, BALL};
static const LimbNames ARM = {UPPER_ARM, FOREARM, WRIST, KNUCKLES};

// Some rigs have no hand, and hang the fingers on the forearm. A mere "arm" may be the upper one.
static int unnamed_end(const Rig *rig, const LimbNames *names, int lower) {
    if (lower == NO_JOINT || is_called(rig, lower, names->upper))
        return NO_JOINT;
    int end = lower;
    while (is_called(rig, end, names->lower) && !rig->bones[end].label.end)
        end = rig->bones[end].next;
    return end;
}

// In the chain clavicle, shoulder, bicep, elbow, forearm, the bicep and the forearm only twist.
static void step_over_twists(const Rig *rig, Limb *limb) {
    int above = rig->bones[limb->lower].parent;
    if (above != limb->upper && is_called(rig, above, " elbow knee "))
        limb->lower = above;
    above = rig->bones[limb->upper].parent;
    if (is_called(rig, above, " shoulder ") && is_called(rig, rig->bones[above].parent, COLLAR))
        limb->upper = above;
}

static Limb named_limb(const Rig *rig, const LimbNames *names, int side, Which which) {
    Limb limb = NO_LIMB;
    limb.lower = find_named(rig, (Wanted){names->lower, side, which, NO_JOINT, NO_JOINT});
    limb.upper = find_named(rig, (Wanted){names->upper, side, which, NO_JOINT, limb.lower});
    limb.end = find_named(rig, (Wanted){names->end, side, which, NO_JOINT, NO_JOINT});
    if (limb.end == NO_JOINT)
        limb.end = unnamed_end(rig, names, limb.lower);
    if (limb.upper != NO_JOINT && rig_is_under(rig, limb.upper, limb.lower)) {
        int first = limb.lower; // "Leg1" and "Leg2": the first fitted the shin, but is the thigh
        limb.lower = limb.upper;
        limb.upper = first;
    }
    if (!limb_is_whole(&limb))
        return NO_LIMB;
    step_over_twists(rig, &limb);
    limb.ball = named(rig, names->ball, side, limb.end);
    return limb;
}

int named_stump(const Rig *rig, int side, bool is_leg) {
    const LimbNames *names = is_leg ? &LEG : &ARM;
    int lower = named(rig, names->lower, side, NO_JOINT);
    bool is_stump = lower != NO_JOINT && rig->bones[lower].next == NO_JOINT &&
                    is_called(rig, rig->bones[lower].parent, names->upper) &&
                    !is_called(rig, lower, names->upper);
    return is_stump ? lower : NO_JOINT;
}

void guess_by_names(const Rig *rig, Body *body) {
    for (int side = LEFT; side <= RIGHT; side++) {
        // Some rigs call the shin of a hind leg, or of a person, the foreleg.
        body->legs[side] = named_limb(rig, &LEG, side, HIND);
        if (!limb_is_whole(&body->legs[side]))
            body->legs[side] = named_limb(rig, &LEG, side, EITHER);
        body->arms[side] = named_limb(rig, &ARM, side, EITHER);
        if (!limb_is_whole(&body->arms[side]))
            body->arms[side] = named_limb(rig, &LEG, side, FRONT);
        if (body->arms[side].lower == body->legs[side].lower)
            body->arms[side] = NO_LIMB;
    }
    body->hips = named(rig, HIPS, NO_SIDE, NO_JOINT);
    body->chest = named(rig, CHEST, NO_SIDE, NO_JOINT);
    body->neck = named(rig, " neck necklower lowerneck ", NO_SIDE, NO_JOINT);
    body->head = named(rig, " head skull ", NO_SIDE, NO_JOINT);
}
