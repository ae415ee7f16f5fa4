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

// The offset of a word in a list, or -1. An earlier word is a better match.
static int offset_in(const char *list, const char *word) {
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
        if (offset_in(lists[i], word) >= 0)
            return true;
    return false;
}

// Takes a side off the front of a word ("l", "left", "lefthand", "lfemur"), and returns the rest.
static const char *strip_side(const char *word, JointLabel *label) {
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

JointLabel parse_joint_name(const char *name) {
    JointLabel label = {.side = NO_SIDE};
    char whole[MAX_LABEL];
    size_t used = 0;
    for (name = bare_name(name); next_word(&name, whole);) {
        const char *word = strip_side(whole, &label);
        label.front |= offset_in(" front fore foreleg frontleg ", word) >= 0;
        if (offset_in(" frontleg backleg hindleg rearleg ", word) >= 0)
            word = "leg";
        size_t length = strlen(word);
        if (offset_in(ENDS, word) >= 0) {
            label.end = true;
        } else if (offset_in(CONTROLS, word) >= 0) {
            label.control = true;
        } else if (offset_in(ACCESSORIES, word) >= 0) {
            label.accessory = true;
        } else if (length && offset_in(FILLER, word) < 0 && used + length + 1 < MAX_LABEL) {
            label.words[used] = ' ';
            memcpy(label.words + used + 1, word, length + 1);
            used += length + 1;
        }
    }
    return label;
}

// The offset of a label in a list, or -1. Leading words, such as the character's name, are skipped
// unless they make it another part: "bob up leg" is an "upleg", and so not a "leg".
static int rank_in(const char *list, const JointLabel *label) {
    for (const char *from = label->words; from && *from; from = strchr(from + 1, ' ')) {
        char joined[MAX_LABEL];
        int length = 0;
        for (const char *c = from; *c; c++)
            if (*c != ' ')
                joined[length++] = *c;
        joined[length] = '\0';
        int rank = offset_in(list, joined);
        if (rank >= 0 || names_a_limb(joined))
            return rank;
    }
    return -1;
}

// A quadruped's front legs are named as its hind legs are, with a word such as "front" added.
typedef enum LegPair { ANY_PAIR, FRONT_PAIR, HIND_PAIR } LegPair;

typedef struct JointQuery {
    const char *names;
    int side;
    LegPair pair;
    int under;  // a joint that it must descend from, or NO_JOINT for any
    int except; // a joint to pass over, or NO_JOINT
} JointQuery;

static int find_named(const BindSkeleton *skeleton, JointQuery query) {
    enum { CONTROL_PENALTY = 1000 }; // longer than any list, so that other joints always win
    int best = NO_JOINT, best_rank = 0;
    for (int j = 0; j < skeleton->count; j++) {
        const MeasuredJoint *measured = &skeleton->joints[j];
        const JointLabel *label = &measured->label;
        if (label->side != query.side || label->end || label->accessory || j == query.except ||
            (label->control && !measured->skinned))
            continue;
        if (query.pair == (label->front ? HIND_PAIR : FRONT_PAIR))
            continue;
        if (query.under != NO_JOINT && !is_under(skeleton, measured->parent, query.under))
            continue;
        int rank = rank_in(query.names, label);
        if (rank < 0)
            continue;
        rank = 2 * (rank + label->control * CONTROL_PENALTY) + measured->helper;
        // Of "Foot" and "FootBack", apart from each other, the foot is the one with more skin.
        bool is_larger = query.names == ANKLE && best != NO_JOINT && rank == best_rank &&
                         !is_under(skeleton, j, best) &&
                         measured->skin_volume > 2 * skeleton->joints[best].skin_volume;
        if (best == NO_JOINT || rank < best_rank || is_larger) {
            best = j;
            best_rank = rank;
        }
    }
    return best;
}

static int joint_named(const BindSkeleton *skeleton, const char *names, int side, int under) {
    return find_named(
        skeleton,
        (JointQuery){
            .names = names, .side = side, .pair = ANY_PAIR, .under = under, .except = NO_JOINT});
}

static bool is_called(const BindSkeleton *skeleton, int joint, const char *names) {
    return joint != NO_JOINT && rank_in(names, &skeleton->joints[joint].label) >= 0;
}

// The lists for a limb's joints.
typedef struct LimbNames {
    const char *upper, *lower, *end, *ball;
} LimbNames;

static const LimbNames LEG_NAMES = {THIGH, SHIN, ANKLE, BALL};
static const LimbNames ARM_NAMES = {UPPER_ARM, FOREARM, WRIST, KNUCKLES};

// Some rigs have no hand, and hang the fingers on the forearm. A mere "arm" may be the upper one.
static int unnamed_end(const BindSkeleton *skeleton, const LimbNames *names, int lower) {
    if (lower == NO_JOINT || is_called(skeleton, lower, names->upper))
        return NO_JOINT;
    int end = lower;
    while (is_called(skeleton, end, names->lower) && !skeleton->joints[end].label.end)
        end = skeleton->joints[end].next;
    return end;
}

// In the chain clavicle, shoulder, bicep, elbow, forearm, the bicep and the forearm only twist.
static void skip_twist_joints(const BindSkeleton *skeleton, Limb *limb) {
    int above = skeleton->joints[limb->lower].parent;
    if (above != limb->upper && is_called(skeleton, above, " elbow knee "))
        limb->lower = above;
    above = skeleton->joints[limb->upper].parent;
    if (is_called(skeleton, above, " shoulder ") &&
        is_called(skeleton, skeleton->joints[above].parent, COLLAR))
        limb->upper = above;
}

// A limb that lacks a knee, an ankle or both; NO_LIMB if its chain goes on under other names.
static Limb short_limb(const BindSkeleton *skeleton, Limb limb) {
    limb.lower = limb.lower == NO_JOINT ? limb.upper : limb.lower;
    limb.upper = is_under(skeleton, limb.lower, limb.upper) ? limb.upper : limb.lower;
    if (limb.lower == NO_JOINT)
        return NO_LIMB;
    int next = skeleton->joints[limb.lower].next;
    if (next == NO_JOINT)
        return limb.end != NO_JOINT || skin_length(skeleton, limb.lower) > 0 ? limb : NO_LIMB;
    bool only_marks_end =
        skeleton->joints[next].next == NO_JOINT &&
        (skeleton->joints[next].label.end || (skeleton->stands && !skeleton->joints[next].skinned));
    if (only_marks_end && limb.end == NO_JOINT)
        limb.end = next;
    return only_marks_end || next == limb.end ? limb : NO_LIMB;
}

static Limb named_limb(const BindSkeleton *skeleton, const LimbNames *names, int side,
                       LegPair pair) {
    Limb limb = NO_LIMB;
    limb.lower = find_named(skeleton, (JointQuery){.names = names->lower,
                                                   .side = side,
                                                   .pair = pair,
                                                   .under = NO_JOINT,
                                                   .except = NO_JOINT});
    limb.upper = find_named(skeleton, (JointQuery){.names = names->upper,
                                                   .side = side,
                                                   .pair = pair,
                                                   .under = NO_JOINT,
                                                   .except = limb.lower});
    limb.end = find_named(skeleton, (JointQuery){.names = names->end,
                                                 .side = side,
                                                 .pair = pair,
                                                 .under = NO_JOINT,
                                                 .except = NO_JOINT});
    if (limb.end == NO_JOINT)
        limb.end = unnamed_end(skeleton, names, limb.lower);
    if (limb.upper != NO_JOINT && is_under(skeleton, limb.upper, limb.lower)) {
        int first = limb.lower; // "Leg1" and "Leg2": the first fitted the shin, but is the thigh
        limb.lower = limb.upper;
        limb.upper = first;
    }
    if (!limb_is_whole(&limb))
        limb = short_limb(skeleton, limb);
    if (!limb_is_whole(&limb))
        return limb;
    if (!limb_is_one_bone(&limb))
        skip_twist_joints(skeleton, &limb);
    limb.ball = joint_named(skeleton, names->ball, side, limb.end);
    return limb;
}

bool chain_is_named_leg(const BindSkeleton *skeleton, int root) {
    for (int j = root; j != NO_JOINT; j = skeleton->joints[j].next)
        if (strstr(skeleton->joints[j].label.words, " leg") || is_called(skeleton, j, SHIN) ||
            is_called(skeleton, j, THIGH))
            return true;
    return false;
}

void guess_by_names(const BindSkeleton *skeleton, Body *body) {
    for (int side = LEFT; side <= RIGHT; side++) {
        // Some rigs call the shin of a hind leg, or of a person, the foreleg.
        Limb hind = named_limb(skeleton, &LEG_NAMES, side, HIND_PAIR),
             any = named_limb(skeleton, &LEG_NAMES, side, ANY_PAIR);
        bool lacks_shin = limb_is_one_bone(&hind) && any.upper == hind.upper;
        body->legs[side] = hind.upper == NO_JOINT || lacks_shin ? any : hind;
        body->arms[side] = named_limb(skeleton, &ARM_NAMES, side, ANY_PAIR);
        if (body->arms[side].upper == NO_JOINT)
            body->arms[side] = named_limb(skeleton, &LEG_NAMES, side, FRONT_PAIR);
        if (body->arms[side].lower == body->legs[side].lower ||
            body->arms[side].upper == body->legs[side].upper)
            body->arms[side] = NO_LIMB;
    }
    body->hips = joint_named(skeleton, HIPS, NO_SIDE, NO_JOINT);
    body->chest = joint_named(skeleton, CHEST, NO_SIDE, NO_JOINT);
    body->neck = joint_named(skeleton, " neck necklower lowerneck ", NO_SIDE, NO_JOINT);
    body->head = joint_named(skeleton, " head skull ", NO_SIDE, NO_JOINT);
}
