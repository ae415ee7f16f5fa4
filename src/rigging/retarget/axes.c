// Finds how each joint's axes differ from those of the joint that it follows.
//
// Two bind poses give the answer, once the limbs of one are swung onto the other's. A clip without
// skin has no bind pose, so the answer must come from its bones. They fix all but the roll of a
// joint with one child, and that is settled by convention: tools differ by quarter turns.
#include "rigging/retarget/retarget.h"

#include "scene/poser.h"

enum { QUARTER_TURNS = 24 }; // the rotations that map a cube onto itself

static const float COINCIDENT = 0.002f;        // of the height
static const float NEAR_QUARTER_TURN = 0.976f; // the cosine of half of 25 degrees
static const float SAME_ROLL = 0.866f;         // of half of 60 degrees
static const float SAME_DIRECTION = 0.9f;      // the cosine of 25 degrees
static const float SAME_CONVENTION = 0.7f;     // the cosine of 45 degrees
static const float CONVERGED = 1e-6f;          // radians

// The offset from a bound joint to a bound child, in that joint's own axes, in both skeletons.
typedef struct BonePair {
    int joint;
    vec3s to, from;
} BonePair;

// A skeleton in the pose in which it is compared.
typedef struct ComparedPose {
    Poser poser;
    versors *rotations; // in world space
} ComparedPose;

// What all the bones of the two skeletons have in common, at rest.
typedef struct SkeletonMatch {
    bool lengths;
    bool axes;       // the same offsets in their joints' axes
    bool convention; // roughly so, as in two bodies from one tool
    bool pose;       // the same offsets in world space
} SkeletonMatch;

typedef struct AxisSolver {
    Retarget *retarget;
    ComparedPose to, from;
    LIST(BonePair) bones;
    SkeletonMatch same;
    versors facing; // turns the character to face as the source does
} AxisSolver;

static versors relative_rotation(versors from, versors to) {
    return glms_quat_mul(glms_quat_conjugate(from), to);
}

// The cosine of half the angle between two rotations.
static float closeness(versors a, versors b) {
    return fabsf(glms_quat_dot(a, b));
}

static void compared_set(ComparedPose *compared, const Transform *pose) {
    poser_set(&compared->poser, pose);
    world_rotations(compared->poser.scene, compared->poser.local, compared->rotations);
}

static ComparedPose compared_at_rest(Arena *arena, const Scene *scene) {
    ComparedPose compared = {poser_new(arena, scene), NEW(arena, versors, scene->joint_count)};
    compared_set(&compared, NULL);
    return compared;
}

// The offset from `joint` to `end`, in the axes of `joint`.
static vec3s bone_offset(const ComparedPose *compared, int joint, int end) {
    vec3s bone =
        glms_vec3_sub(poser_joint(&compared->poser, end), poser_joint(&compared->poser, joint));
    return glms_quat_rotatev(glms_quat_conjugate(compared->rotations[joint]), bone);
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

static void list_bones(Arena *arena, AxisSolver *solver) {
    const Retarget *retarget = solver->retarget;
    solver->bones.count = 0;
    for (int end = 0; end < retarget->to->joint_count; end++) {
        int joint = retarget_bound_parent(retarget, end), source_end = retarget->sources[end];
        if (joint == NO_JOINT || retarget_takes_position(retarget, end) ||
            !joint_descends_from(retarget->from, source_end, retarget->sources[joint]))
            continue;
        LIST_ADD(
            arena, solver->bones,
            (BonePair){.joint = joint,
                       .to = bone_offset(&solver->to, joint, end),
                       .from = bone_offset(&solver->from, retarget->sources[joint], source_end)});
    }
}

// A detached foot still shows which way the shin points. Only in the rest poses is it sure to be at
// the end of the shin.
static void list_detached_bones(Arena *arena, AxisSolver *solver) {
    const Retarget *retarget = solver->retarget;
    const Body *body = &retarget->to->body;
    ComparedPose from = compared_at_rest(arena, retarget->from);
    for (int i = 0; i < LIMBS; i++) {
        const Limb *limb = body_limb(body, i);
        if (limb->end == NO_JOINT)
            continue;
        int lower = retarget->sources[limb->lower], end = retarget->sources[limb->end];
        bool listed = joint_descends_from(retarget->to, limb->end, limb->lower) &&
                      joint_descends_from(retarget->from, end, lower);
        if (lower != NO_JOINT && end != NO_JOINT && !listed)
            LIST_ADD(arena, solver->bones,
                     (BonePair){.joint = limb->lower,
                                .to = bone_offset(&solver->to, limb->lower, limb->end),
                                .from = bone_offset(&from, lower, end)});
    }
}

static float leg_length(const ComparedPose *compared) {
    const Limb *leg = &compared->poser.scene->body.legs[LEFT];
    if (leg->upper == NO_JOINT || leg->lower == NO_JOINT)
        return 0;
    float shin =
        leg->end == NO_JOINT ? 0 : glms_vec3_norm(bone_offset(compared, leg->lower, leg->end));
    return glms_vec3_norm(bone_offset(compared, leg->upper, leg->lower)) + shin;
}

static SkeletonMatch compare_bones(AxisSolver *solver) {
    Retarget *retarget = solver->retarget;
    float to_total = 0, from_total = 0, within = COINCIDENT * retarget->to->height;
    for (int b = 0; b < solver->bones.count; b++) {
        to_total += glms_vec3_norm(solver->bones.items[b].to);
        from_total += glms_vec3_norm(solver->bones.items[b].from);
    }
    retarget->scale = to_total > within && from_total > 0 ? to_total / from_total : 1;
    bool by_name = retarget->by_name;
    SkeletonMatch same = {
        .lengths = by_name, .axes = by_name, .convention = by_name, .pose = by_name};
    same.lengths &= !retarget->is_fragment;
    for (int b = 0; b < solver->bones.count; b++) {
        const BonePair *bone = &solver->bones.items[b];
        vec3s from = glms_vec3_scale(bone->from, retarget->scale);
        versors turn =
            relative_rotation(glms_quat_mul(solver->facing, solver->to.rotations[bone->joint]),
                              solver->from.rotations[retarget->sources[bone->joint]]);
        same.lengths &= fabsf(glms_vec3_norm(from) - glms_vec3_norm(bone->to)) <= within;
        same.axes &= glms_vec3_distance(from, bone->to) <= within;
        same.convention &= glms_dot(from, bone->to) >=
                           SAME_CONVENTION * glms_vec3_norm(from) * glms_vec3_norm(bone->to);
        same.pose &= glms_vec3_distance(glms_quat_rotatev(turn, from), bone->to) <= within;
    }
    return same;
}

// The mean cosine between a joint's target and source bones under `axes`. `torque` gets their mean
// cross product: the small rotation that would raise it.
static float bone_alignment(const AxisSolver *solver, int joint, versors axes, vec3s *torque) {
    const Retarget *retarget = solver->retarget;
    float sum = 0, count = 0;
    *torque = v3(0, 0, 0);
    for (int b = 0; b < solver->bones.count; b++) {
        const BonePair *bone = &solver->bones.items[b];
        if (bone->joint != joint || glms_vec3_norm(bone->to) < COINCIDENT * retarget->to->height ||
            glms_vec3_norm(bone->from) < COINCIDENT * retarget->from->height)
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

// Rotates `axes` by gradient ascent until the target's bones line up with the source's (Wahba's
// problem). With one bone, that is the shortest swing.
static versors align_bones(const AxisSolver *solver, int joint, versors axes) {
    enum { MAX_ITERATIONS = 256 };
    for (int step = 0; step < MAX_ITERATIONS; step++) {
        vec3s torque;
        bone_alignment(solver, joint, axes, &torque);
        if (glms_vec3_norm(torque) < CONVERGED)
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
static versors axes_keeping_world(const AxisSolver *solver, int joint) {
    return relative_rotation(solver->from.rotations[solver->retarget->sources[joint]],
                             glms_quat_mul(solver->facing, solver->to.rotations[joint]));
}

static versors axes_keeping_local(const AxisSolver *solver, int joint) {
    const Retarget *retarget = solver->retarget;
    int parent = retarget_bound_parent(retarget, joint);
    if (parent == NO_JOINT)
        return axes_keeping_world(solver, joint);
    versors above =
        glms_quat_mul(solver->from.rotations[retarget->sources[parent]], retarget->axes[parent]);
    versors local = relative_rotation(solver->to.rotations[parent], solver->to.rotations[joint]);
    return relative_rotation(solver->from.rotations[retarget->sources[joint]],
                             glms_quat_mul(above, local));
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
static versors axes_from_bind_poses(const AxisSolver *solver, int joint) {
    const Scene *to = solver->retarget->to;
    bool on_arm = false;
    for (int side = LEFT; to->body.found && !to->body.four_legged && side <= RIGHT; side++)
        on_arm |= joint_descends_from(to, joint, to->body.arms[side].upper);
    versors axes = on_arm ? axes_keeping_local(solver, joint) : axes_keeping_world(solver, joint);
    return is_long_bone(&to->body, joint) ? align_bones(solver, joint, axes) : axes;
}

// The hips may face any way in a clip, so theirs start from whichever quarter turn fits best.
static versors first_guess(const AxisSolver *solver, int joint) {
    versors best = axes_keeping_local(solver, joint);
    vec3s torque;
    float best_score = bone_alignment(solver, joint, best, &torque);
    for (int i = 0; best_score < SAME_DIRECTION &&
                    retarget_takes_position(solver->retarget, joint) && i < QUARTER_TURNS;
         i++) {
        float score = bone_alignment(solver, joint, quarter_turn(i), &torque);
        if (score > best_score) {
            best_score = score;
            best = quarter_turn(i);
        }
    }
    return align_bones(solver, joint, best);
}

static bool is_leaf(const AxisSolver *solver, int joint) {
    for (int b = 0; b < solver->bones.count; b++)
        if (solver->bones.items[b].joint == joint)
            return false;
    return !retarget_takes_position(solver->retarget, joint);
}

// The rotation from a standing body's own space, Y up and X to its left, to a trunk joint's.
static versors upright_frame(const ComparedPose *compared, int joint, const Limb pair[2]) {
    const Scene *scene = compared->poser.scene;
    vec3s left = glms_vec3_sub(bone_offset(compared, joint, pair[LEFT].upper),
                               bone_offset(compared, joint, pair[RIGHT].upper));
    vec3s up = glms_quat_rotatev(glms_quat_conjugate(compared->rotations[joint]), v3(0, 1, 0));
    if (!scene->has_bind_pose) {
        vec3s back = glms_vec3_sub(bone_offset(compared, joint, scene->body.head),
                                   bone_offset(compared, joint, scene->body.hips));
        up = snap_to_axis(back);
    }
    vec3s forward = glms_normalize(glms_cross(left, up));
    return glms_quat_normalize(
        glms_mat3_quat((mat3s){.col = {glms_cross(up, forward), up, forward}}));
}

static bool is_humanoid(const Body *body) {
    return body->found && !body->four_legged && body->head != NO_JOINT &&
           body->arms[LEFT].upper != NO_JOINT && body->arms[RIGHT].upper != NO_JOINT;
}

static versors axes_from_bones(const AxisSolver *solver, int joint) {
    const Retarget *retarget = solver->retarget;
    const Body *to = &retarget->to->body, *from = &retarget->from->body;
    // Rigs fan their legs and arms out from the trunk in any way, so those bones would tilt it.
    if (!retarget->by_name && is_humanoid(to) && is_humanoid(from) &&
        (joint == to->hips || joint == to->chest)) {
        bool hips = joint == to->hips;
        return glms_quat_mul(
            upright_frame(&solver->from, retarget->sources[joint], hips ? from->legs : from->arms),
            glms_quat_conjugate(upright_frame(&solver->to, joint, hips ? to->legs : to->arms)));
    }
    // With no bone to go by, Blender turns a joint's axes as it turned its parent's.
    if (retarget->same_body && is_leaf(solver, joint))
        return retarget->axes[retarget_bound_parent(retarget, joint)];
    versors guess = first_guess(solver, joint), axes = guess, identity = glms_quat_identity();
    float nearest =
        retarget->same_body ? 0 : NEAR_QUARTER_TURN; // another rig may follow no convention
    for (int i = 0; i < QUARTER_TURNS; i++)
        if (closeness(guess, quarter_turn(i)) > nearest) {
            axes = quarter_turn(i);
            nearest = closeness(guess, axes);
        }
    vec3s torque;
    bool same_roll = solver->same.convention && !retarget->same_body;
    if (retarget->by_name && (same_roll || closeness(guess, identity) > SAME_ROLL) &&
        bone_alignment(solver, joint, identity, &torque) > SAME_DIRECTION)
        axes = identity;
    bool exact = retarget->same_body || is_long_bone(&retarget->to->body, joint);
    return exact ? align_bones(solver, joint, axes) : axes;
}

// The rotation about Y from one horizontal direction to another.
static versors yaw_between(vec3s from, vec3s to) {
    return glms_quatv(atan2f(to.x, to.z) - atan2f(from.x, from.z), v3(0, 1, 0));
}

void retarget_find_axes(Arena *arena, Retarget *retarget) {
    const Scene *from = retarget->from, *to = retarget->to;
    AxisSolver solver = {.retarget = retarget, .facing = glms_quat_identity()};
    solver.to = compared_at_rest(arena, to);
    solver.from = compared_at_rest(arena, from);
    if (retarget_has_bodies(retarget))
        solver.facing = yaw_between(to->body.forward, from->body.forward);
    list_bones(arena, &solver);
    solver.same = compare_bones(&solver);
    SkeletonMatch same = solver.same;
    retarget->same_body = same.lengths;
    if (!same.lengths && retarget_has_bodies(retarget) && leg_length(&solver.from) > 0)
        retarget->scale = leg_length(&solver.to) / leg_length(&solver.from);

    bool by_pose = from->has_bind_pose && to->has_bind_pose && (same.pose || !same.lengths);
    if (!by_pose && !from->has_bind_pose) {
        compared_set(&solver.from, mean_pose(arena, from));
        list_bones(arena, &solver);
    }
    if (!same.lengths && retarget_has_bodies(retarget))
        list_detached_bones(arena, &solver);
    retarget->axes = NEW(arena, versors, to->joint_count);
    for (int j = 0; j < to->joint_count; j++) {
        if (retarget->sources[j] == NO_JOINT || (same.axes && !by_pose))
            retarget->axes[j] = glms_quat_identity();
        else
            retarget->axes[j] =
                by_pose ? axes_from_bind_poses(&solver, j) : axes_from_bones(&solver, j);
    }
}
