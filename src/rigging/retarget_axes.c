// Finds how each joint's axes differ from those of the joint that it follows.
//
// Two bind poses give the answer, once the limbs of one are swung onto the other's. A clip without
// skin has no bind pose, so the answer must come from its bones. They fix all but the roll of a
// joint with one child, and that is settled by convention: tools differ by quarter turns.
#include "rigging/retarget.h"

#include "scene/poser.h"

enum { QUARTER_TURNS = 24 }; // the ways to set down a cube

static const float SAME_PLACE = 0.002f; // of the height
static const float NEAR_TURN = 0.976f;  // the cosine of half of 25 degrees
static const float SAME_ROLL = 0.866f;  // of half of 60 degrees
static const float SAME_WAY = 0.9f;     // the cosine of 25 degrees

// From a bound joint to the next bound one below it, in the upper joint's own axes on each side.
typedef struct Bone {
    int joint;
    vec3s to, from;
} Bone;

// A skeleton in the pose in which it is compared.
typedef struct Stance {
    Poser poser;
    versors *rotations; // in world space
} Stance;

// What all the bones of the two skeletons have in common, at rest.
typedef struct Likeness {
    bool lengths;
    bool axes;       // the same places in their joints' axes
    bool convention; // roughly so, as in two bodies from one tool
    bool pose;       // the same places in the world
} Likeness;

typedef struct Finder {
    Retarget *retarget;
    Stance to, from;
    LIST(Bone) bones;
    Likeness same;
    versors facing; // turns the character to face as the source does
} Finder;

static versors between(versors from, versors to) {
    return glms_quat_mul(glms_quat_conjugate(from), to);
}

static float closeness(versors a, versors b) {
    return fabsf(glms_quat_dot(a, b));
}

static void stance_set(Stance *stance, const Transform *pose) {
    poser_set(&stance->poser, pose);
    world_rotations(stance->poser.scene, stance->poser.local, stance->rotations);
}

static Stance stance_at_rest(Arena *arena, const Scene *scene) {
    Stance stance = {poser_new(arena, scene), NEW(arena, versors, scene->joint_count)};
    stance_set(&stance, NULL);
    return stance;
}

static vec3s stance_bone(const Stance *stance, int joint, int end) {
    vec3s bone =
        glms_vec3_sub(poser_joint(&stance->poser, end), poser_joint(&stance->poser, joint));
    return glms_quat_rotatev(glms_quat_conjugate(stance->rotations[joint]), bone);
}

// The average pose of the clips has less twist in it than any one frame.
static Transform *mean_pose(Arena *arena, const Scene *scene) {
    size_t count = (size_t)scene->joint_count;
    Transform *pose = NEW(arena, Transform, count);
    for (size_t j = 0; j < count; j++) {
        pose[j] = scene->joints[j].rest;
        versors *sum = &pose[j].rotation;
        for (const Clip *clip = scene->clips; clip < scene->clips + scene->clip_count; clip++) {
            for (size_t frame = 0; clip->poses && frame < (size_t)clip->frame_count; frame++) {
                versors rotation = clip->poses[frame * count + j].rotation;
                bool flipped = glms_quat_dot(*sum, rotation) < 0;
                *sum = flipped ? glms_quat_sub(*sum, rotation) : glms_quat_add(*sum, rotation);
            }
        }
        *sum = glms_quat_normalize(*sum);
    }
    return pose;
}

static void list_bones(Arena *arena, Finder *finder) {
    const Retarget *retarget = finder->retarget;
    finder->bones.count = 0;
    for (int end = 0; end < retarget->to->joint_count; end++) {
        int joint = retarget_bound_parent(retarget, end), source_end = retarget->sources[end];
        if (joint == NO_JOINT || retarget_travels(retarget, end) ||
            !joint_hangs_from(retarget->from, source_end, retarget->sources[joint]))
            continue;
        LIST_ADD(arena, finder->bones,
                 (Bone){joint, stance_bone(&finder->to, joint, end),
                        stance_bone(&finder->from, retarget->sources[joint], source_end)});
    }
}

// A foot that does not hang from its shin still shows which way the shin points. Only the rest
// poses are sure to have it there.
static void list_loose_bones(Arena *arena, Finder *finder) {
    const Retarget *retarget = finder->retarget;
    const Body *body = &retarget->to->body;
    Stance from = stance_at_rest(arena, retarget->from);
    for (int i = 0; i < LIMBS; i++) {
        const Limb *limb = body_limb(body, i);
        if (limb->end == NO_JOINT)
            continue;
        int lower = retarget->sources[limb->lower], end = retarget->sources[limb->end];
        bool listed = joint_hangs_from(retarget->to, limb->end, limb->lower) &&
                      joint_hangs_from(retarget->from, end, lower);
        if (lower != NO_JOINT && end != NO_JOINT && !listed)
            LIST_ADD(arena, finder->bones,
                     (Bone){limb->lower, stance_bone(&finder->to, limb->lower, limb->end),
                            stance_bone(&from, lower, end)});
    }
}

static float leg_length(const Stance *stance) {
    const Limb *leg = &stance->poser.scene->body.legs[LEFT];
    if (leg->upper == NO_JOINT || leg->lower == NO_JOINT)
        return 0;
    float shin =
        leg->end == NO_JOINT ? 0 : glms_vec3_norm(stance_bone(stance, leg->lower, leg->end));
    return glms_vec3_norm(stance_bone(stance, leg->upper, leg->lower)) + shin;
}

static Likeness compare_bones(Finder *finder) {
    Retarget *retarget = finder->retarget;
    float to_total = 0, from_total = 0, within = SAME_PLACE * retarget->to->height;
    for (int b = 0; b < finder->bones.count; b++) {
        to_total += glms_vec3_norm(finder->bones.items[b].to);
        from_total += glms_vec3_norm(finder->bones.items[b].from);
    }
    retarget->scale = to_total > within && from_total > 0 ? to_total / from_total : 1;
    Likeness same = {retarget->by_name, retarget->by_name, retarget->by_name, retarget->by_name};
    for (int b = 0; b < finder->bones.count; b++) {
        const Bone *bone = &finder->bones.items[b];
        vec3s from = glms_vec3_scale(bone->from, retarget->scale);
        versors turn = between(glms_quat_mul(finder->facing, finder->to.rotations[bone->joint]),
                               finder->from.rotations[retarget->sources[bone->joint]]);
        same.lengths &= fabsf(glms_vec3_norm(from) - glms_vec3_norm(bone->to)) <= within;
        same.axes &= glms_vec3_distance(from, bone->to) <= within;
        same.convention &=
            glms_dot(from, bone->to) >= 0.7f * glms_vec3_norm(from) * glms_vec3_norm(bone->to);
        same.pose &= glms_vec3_distance(glms_quat_rotatev(turn, from), bone->to) <= within;
    }
    return same;
}

// Sums a joint's bones' agreement under `axes`, and the turn that would improve it.
static float agreement(const Finder *finder, int joint, versors axes, vec3s *torque) {
    const Retarget *retarget = finder->retarget;
    float sum = 0, count = 0;
    *torque = v3(0, 0, 0);
    for (int b = 0; b < finder->bones.count; b++) {
        const Bone *bone = &finder->bones.items[b];
        if (bone->joint != joint || glms_vec3_norm(bone->to) < SAME_PLACE * retarget->to->height ||
            glms_vec3_norm(bone->from) < SAME_PLACE * retarget->from->height)
            continue;
        vec3s to = glms_quat_rotatev(axes, glms_normalize(bone->to)),
              from = glms_normalize(bone->from);
        *torque = glms_vec3_add(*torque, glms_cross(to, from));
        sum += glms_dot(to, from);
        count++;
    }
    *torque = glms_vec3_divs(*torque, fmaxf(count, 1));
    return count ? sum / count : 1;
}

// Lets the source's bones pull the joint's into line. With one bone, that is the shortest swing.
static versors swing_into_line(const Finder *finder, int joint, versors axes) {
    enum { MOST_STEPS = 256 };
    for (int step = 0; step < MOST_STEPS; step++) {
        vec3s torque;
        agreement(finder, joint, axes, &torque);
        if (glms_vec3_norm(torque) < 1e-6f)
            break;
        versors turn = {{torque.x / 2, torque.y / 2, torque.z / 2, 1}};
        axes = glms_quat_normalize(glms_quat_mul(turn, axes));
    }
    return axes;
}

static versors quarter_turn(int index) {
    static const versors faces[] = {{{0, 0, 0, 1}},  {{1, 0, 0, 1}}, {{1, 0, 0, 0}},
                                    {{-1, 0, 0, 1}}, {{0, 0, 1, 1}}, {{0, 0, -1, 1}}};
    static const versors rolls[] = {
        {{0, 0, 0, 1}}, {{0, 1, 0, 1}}, {{0, 1, 0, 0}}, {{0, -1, 0, 1}}};
    return glms_quat_normalize(glms_quat_mul(faces[index / 4], rolls[index % 4]));
}

// The axes under which the joint keeps its bind pose in the world, or relative to its parent.
static versors as_in_world(const Finder *finder, int joint) {
    return between(finder->from.rotations[finder->retarget->sources[joint]],
                   glms_quat_mul(finder->facing, finder->to.rotations[joint]));
}

static versors as_on_parent(const Finder *finder, int joint) {
    const Retarget *retarget = finder->retarget;
    int parent = retarget_bound_parent(retarget, joint);
    if (parent == NO_JOINT)
        return as_in_world(finder, joint);
    versors above =
        glms_quat_mul(finder->from.rotations[retarget->sources[parent]], retarget->axes[parent]);
    versors local = between(finder->to.rotations[parent], finder->to.rotations[joint]);
    return between(finder->from.rotations[retarget->sources[joint]], glms_quat_mul(above, local));
}

static bool is_long_bone(const Body *body, int joint) {
    bool found = false;
    for (int side = LEFT; body->found && side <= RIGHT; side++)
        found |= joint == body->arms[side].upper || joint == body->arms[side].lower ||
                 joint == body->legs[side].upper || joint == body->legs[side].lower;
    return found;
}

// A T-pose and an A-pose differ in the limbs. Hands go with their arms, while feet stay flat and
// the back keeps its own curve.
static versors axes_from_bind_poses(const Finder *finder, int joint) {
    const Scene *to = finder->retarget->to;
    bool on_arm = false;
    for (int side = LEFT; to->body.found && !to->body.four_legged && side <= RIGHT; side++)
        on_arm |= joint_hangs_from(to, joint, to->body.arms[side].upper);
    versors axes = on_arm ? as_on_parent(finder, joint) : as_in_world(finder, joint);
    return is_long_bone(&to->body, joint) ? swing_into_line(finder, joint, axes) : axes;
}

// The hips may face any way in a clip, so theirs start from whichever quarter turn fits best.
static versors first_guess(const Finder *finder, int joint) {
    versors best = as_on_parent(finder, joint);
    vec3s torque;
    float most = agreement(finder, joint, best, &torque);
    for (int i = 0;
         most < SAME_WAY && retarget_travels(finder->retarget, joint) && i < QUARTER_TURNS; i++) {
        float score = agreement(finder, joint, quarter_turn(i), &torque);
        if (score > most)
            most = score, best = quarter_turn(i);
    }
    return swing_into_line(finder, joint, best);
}

static bool is_leaf(const Finder *finder, int joint) {
    for (int b = 0; b < finder->bones.count; b++)
        if (finder->bones.items[b].joint == joint)
            return false;
    return !retarget_travels(finder->retarget, joint);
}

// The rotation from a standing body's own space, Y up and X to its left, to a trunk joint's.
static versors upright(const Stance *stance, int joint, const Limb pair[2]) {
    const Scene *scene = stance->poser.scene;
    vec3s left = glms_vec3_sub(stance_bone(stance, joint, pair[LEFT].upper),
                               stance_bone(stance, joint, pair[RIGHT].upper));
    vec3s up = glms_quat_rotatev(glms_quat_conjugate(stance->rotations[joint]), v3(0, 1, 0));
    if (!scene->has_bind_pose) {
        vec3s back = glms_vec3_sub(stance_bone(stance, joint, scene->body.head),
                                   stance_bone(stance, joint, scene->body.hips));
        up = snap_to_axis(back);
    }
    vec3s forward = glms_normalize(glms_cross(left, up));
    return glms_quat_normalize(
        glms_mat3_quat((mat3s){.col = {glms_cross(up, forward), up, forward}}));
}

static bool is_person(const Body *body) {
    return body->found && !body->four_legged && body->head != NO_JOINT &&
           body->arms[LEFT].upper != NO_JOINT && body->arms[RIGHT].upper != NO_JOINT;
}

static versors axes_from_bones(const Finder *finder, int joint) {
    const Retarget *retarget = finder->retarget;
    const Body *to = &retarget->to->body, *from = &retarget->from->body;
    // Rigs fan their legs and arms out from the trunk in any way, so those bones would tilt it.
    if (!retarget->by_name && is_person(to) && is_person(from) &&
        (joint == to->hips || joint == to->chest)) {
        bool hips = joint == to->hips;
        return glms_quat_mul(
            upright(&finder->from, retarget->sources[joint], hips ? from->legs : from->arms),
            glms_quat_conjugate(upright(&finder->to, joint, hips ? to->legs : to->arms)));
    }
    // With no bone to go by, Blender turns a joint's axes as it turned its parent's.
    if (retarget->same_body && is_leaf(finder, joint))
        return retarget->axes[retarget_bound_parent(retarget, joint)];
    versors guess = first_guess(finder, joint), axes = guess, none = glms_quat_identity();
    float nearest = retarget->same_body ? 0 : NEAR_TURN; // another rig may follow no convention
    for (int i = 0; i < QUARTER_TURNS; i++)
        if (closeness(guess, quarter_turn(i)) > nearest)
            axes = quarter_turn(i), nearest = closeness(guess, axes);
    vec3s torque;
    bool same_roll = finder->same.convention && !retarget->same_body;
    if (retarget->by_name && (same_roll || closeness(guess, none) > SAME_ROLL) &&
        agreement(finder, joint, none, &torque) > SAME_WAY)
        axes = none;
    bool exact = retarget->same_body || is_long_bone(&retarget->to->body, joint);
    return exact ? swing_into_line(finder, joint, axes) : axes;
}

// The turn about Y from one level direction to another.
static versors level_turn(vec3s from, vec3s to) {
    return glms_quatv(atan2f(to.x, to.z) - atan2f(from.x, from.z), v3(0, 1, 0));
}

void retarget_find_axes(Arena *arena, Retarget *retarget) {
    const Scene *from = retarget->from, *to = retarget->to;
    Finder finder = {.retarget = retarget, .facing = glms_quat_identity()};
    finder.to = stance_at_rest(arena, to);
    finder.from = stance_at_rest(arena, from);
    if (retarget_has_bodies(retarget))
        finder.facing = level_turn(to->body.forward, from->body.forward);
    list_bones(arena, &finder);
    Likeness same = finder.same = compare_bones(&finder);
    retarget->same_body = same.lengths;
    if (!same.lengths && retarget_has_bodies(retarget) && leg_length(&finder.from) > 0)
        retarget->scale = leg_length(&finder.to) / leg_length(&finder.from);

    bool by_pose = from->has_bind_pose && to->has_bind_pose && (same.pose || !same.lengths);
    if (!by_pose && !from->has_bind_pose) {
        stance_set(&finder.from, mean_pose(arena, from));
        list_bones(arena, &finder);
    }
    if (!same.lengths && retarget_has_bodies(retarget))
        list_loose_bones(arena, &finder);
    retarget->axes = NEW(arena, versors, to->joint_count);
    for (int j = 0; j < to->joint_count; j++) {
        if (retarget->sources[j] == NO_JOINT || (same.axes && !by_pose))
            retarget->axes[j] = glms_quat_identity();
        else
            retarget->axes[j] =
                by_pose ? axes_from_bind_poses(&finder, j) : axes_from_bones(&finder, j);
    }
}
