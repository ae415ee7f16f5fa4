/* Finds which joint has which role, from the gait's legs, the joints' names and the bind pose.
 *
 * Only the ends are searched for: feet, hands and head. The trunk is where their paths meet. */
#include "lope_rig.h"
#include "rig/joints.h"

static char lower_case(char letter) {
    return (char)(letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter);
}

static bool is_letter(char letter) {
    return lower_case(letter) >= 'a' && lower_case(letter) <= 'z';
}

/* A joint's name without its prefix, such as "mixamorig:". */
static const char *bare_name(const lope_character *character, int joint) {
    const char *name = lope_joint_name(character, joint);
    for (const char *at = name; *at; at++)
        if (*at == ':' || *at == '|')
            name = at + 1;
    return name;
}

/* Whether a joint's name holds any of some lower-case words, each of which ends in a space. */
static bool is_named(const lope_character *character, int joint, const char *words) {
    for (const char *name = bare_name(character, joint); *name; name++) {
        for (const char *word = words; *word; word++) {
            const char *at = name;
            while (*word != ' ' && lower_case(*at) == *word)
                at++, word++;
            if (*word == ' ')
                return true;
            while (*word != ' ')
                word++;
        }
    }
    return false;
}

/* Whether it says "left", or has an L that stands apart: "foot.l", "L_Foot", "FootL", "lFoot". */
static bool is_named_left(const lope_character *character, int joint) {
    const char *name = bare_name(character, joint);
    for (const char *at = name; *at; at++) {
        bool starts = at == name || !is_letter(at[-1]) || (*at == 'L' && at[-1] >= 'a');
        if (lower_case(*at) == 'l' && starts && !(at[1] >= 'a' && at[1] <= 'z'))
            return true;
    }
    return is_named(character, joint, "left ");
}

static bool is_control(const lope_character *character, int joint) {
    return is_named(character, joint, "ik control ctrl pole target ");
}

static int common_ancestor(const lope_character *character, int a, int b) {
    while (a != b && a != LOPE_NONE && b != LOPE_NONE) {
        if (a > b)
            a = character->parents[a];
        else
            b = character->parents[b];
    }
    return a == b ? a : LOPE_NONE;
}

/* The child of `top` that leads to a joint; LOPE_NONE if there is none. */
static int child_toward(const lope_character *character, int top, int joint) {
    while (joint != LOPE_NONE && character->parents[joint] != top)
        joint = character->parents[joint];
    return top == LOPE_NONE ? LOPE_NONE : joint;
}

/* The next joint up a limb, past any that only spread a twist along a bone. */
static int joint_above(const lope_character *character, int joint) {
    do
        joint = lope_joint_parent(character, joint);
    while (joint != LOPE_NONE && is_named(character, joint, "twist roll .l.00 .r.00 "));
    return joint;
}

static lope_limb limb_ending_at(const lope_character *character, int end) {
    lope_limb limb = {LOPE_NONE, joint_above(character, end), end};
    limb.upper = joint_above(character, limb.lower);
    if (limb.upper == LOPE_NONE)
        limb.lower = limb.end = LOPE_NONE;
    return limb;
}

static lope_limb gait_leg(const lope_character *character, int foot) {
    const int *joints = character->leg_joints[foot];
    lope_limb limb = {joints[0], joints[1], joints[2]};
    return limb;
}

static lope_limb find_leg(const lope_character *character, int side) {
    if (character->leg_count)
        return gait_leg(character, side);
    for (int j = 0; j < character->joint_count; j++) {
        if (is_named(character, j, "foot ankle ") && !is_control(character, j) &&
            is_named_left(character, j) == (side == LOPE_LEFT) &&
            limb_ending_at(character, j).end != LOPE_NONE)
            return limb_ending_at(character, j);
    }
    return limb_ending_at(character, LOPE_NONE);
}

static bool is_in_limbs(const lope_character *character, int joint, const lope_limb limbs[2]) {
    for (int side = 0; side < 2; side++)
        if (limbs[side].upper != LOPE_NONE &&
            (lopei_is_under(character, joint, limbs[side].upper) ||
             lopei_is_under(character, joint, limbs[side].end)))
            return true;
    return false;
}

static float bone_length(const lope_pose *bind, int from, int to) {
    return lopei_length(
        lopei_sub(lopei_model_position(bind, to), lopei_model_position(bind, from)));
}

/* On the way up from a fingertip, the arm is the two bones in a row that are longest together. */
static lope_limb longest_bones_above(const lope_pose *bind, int tip, lope_vec3 outward) {
    const lope_character *character = bind->character;
    lope_limb best = limb_ending_at(character, LOPE_NONE);
    float longest = 0;
    for (int j = tip; limb_ending_at(character, j).end != LOPE_NONE; j = character->parents[j]) {
        lope_limb limb = limb_ending_at(character, j);
        float size = bone_length(bind, limb.upper, limb.lower) * bone_length(bind, limb.lower, j);
        float offset = lopei_dot(lopei_model_position(bind, limb.upper), outward);
        if (size > longest && offset > character->height / 50) {
            longest = size;
            best = limb;
        }
    }
    return best;
}

/* `outward` is the unit direction to that side. Without a named hand, the arm is what reaches
 * furthest that way. */
static lope_limb find_arm(const lope_pose *bind, const lope_body *body, lope_vec3 outward) {
    const lope_character *character = bind->character;
    int tip = LOPE_NONE;
    float furthest = 0;
    for (int j = 0; j < character->joint_count; j++) {
        if (is_in_limbs(character, j, body->legs) || is_control(character, j))
            continue;
        float offset = lopei_dot(lopei_model_position(bind, j), outward);
        if (offset > 0 && is_named(character, j, "hand wrist ") &&
            limb_ending_at(character, j).end != LOPE_NONE)
            return limb_ending_at(character, j);
        if (offset > furthest) {
            furthest = offset;
            tip = j;
        }
    }
    return longest_bones_above(bind, tip, outward);
}

/* Without its name, it is the second joint on the way from the chest to the highest one. */
static int find_head(const lope_pose *bind, const lope_body *body) {
    const lope_character *character = bind->character;
    int top = LOPE_NONE;
    for (int j = 0; j < character->joint_count; j++) {
        if (is_named(character, j, "head ") && !is_control(character, j))
            return j;
        if (body->chest != LOPE_NONE && j != body->chest &&
            lopei_is_under(character, j, body->chest) && !is_in_limbs(character, j, body->arms) &&
            (top == LOPE_NONE ||
             lopei_model_position(bind, j).y > lopei_model_position(bind, top).y))
            top = j;
    }
    int first = child_toward(character, body->chest, top);
    return first == top ? top : child_toward(character, first, top);
}

lope_body lope_find_body(const lope_character *character) {
    lope_pose bind = lopei_bind_pose(character);
    lope_body body;
    for (int side = 0; side < 2; side++) {
        body.legs[side] = find_leg(character, side);
        body.arms[side] = limb_ending_at(character, LOPE_NONE);
    }
    int left_hip = body.legs[LOPE_LEFT].upper, right_hip = body.legs[LOPE_RIGHT].upper;
    lope_vec3 left = {1, 0, 0};
    if (left_hip != LOPE_NONE && right_hip != LOPE_NONE)
        left = lopei_normalise(lopei_sub(lopei_model_position(&bind, left_hip),
                                         lopei_model_position(&bind, right_hip)));
    for (int side = 0; side < 2; side++)
        body.arms[side] = character->leg_count == 4
                              ? gait_leg(character, 2 + side)
                              : find_arm(&bind, &body, lopei_scale(left, side ? -1.0f : 1.0f));

    body.chest =
        common_ancestor(character, body.arms[LOPE_LEFT].upper, body.arms[LOPE_RIGHT].upper);
    body.head = find_head(&bind, &body);
    int top = body.chest != LOPE_NONE ? body.chest : body.head;
    body.hips = common_ancestor(character, left_hip, right_hip);
    if (common_ancestor(character, body.hips, top) != LOPE_NONE)
        body.hips = common_ancestor(character, body.hips, top);
    body.spine = child_toward(character, body.hips, top);
    body.neck = child_toward(character, body.chest, body.head);
    if (body.neck == body.head)
        body.neck = LOPE_NONE;
    return body;
}
