// Finds a body: the limbs by name or by shape, and then the trunk that joins them.
#include "rigging/body/body.h"

#include "rigging/body/pairs.h"

#include <string.h>

// Joints nearer than this fraction of the skeleton's size coincide.
#define COINCIDENT 0.002f
// Sines of slopes. A steeper toe points into the floor, and a steeper back is upright.
#define MAX_TOE_SLOPE 0.6f
#define MAX_QUADRUPED_SLOPE 0.7f
// Leg lengths. With no other evidence, most characters face +Z.
#define FORWARD_BIAS 0.01f
// Leg lengths by which toes must point backward to overrule the sides in joint names.
#define MIN_EVIDENCE 0.2f
// Limb lengths. A shorter bone is a socket or a hand, and no half of a limb.
#define MIN_BONE 0.12f
#define BENT_COSINE 0.94f // of 20 degrees

// The first joint down the chain that does not coincide with this one.
static int next_along(const BindSkeleton *skeleton, int joint) {
    int next = joint;
    while (next != NO_JOINT && joint_distance(skeleton, joint, next) <= COINCIDENT * skeleton->size)
        next = skeleton->joints[next].next;
    return next;
}

static void find_ball_and_tip(const BindSkeleton *skeleton, Limb *limb, LimbKind kind) {
    bool is_leg = kind == LIMB_LEG;
    if (limb->ball == NO_JOINT || limb->ball == limb->end)
        limb->ball = next_along(skeleton, limb->end);
    if (limb->tip != NO_JOINT || limb->ball == NO_JOINT)
        return;
    limb->tip = next_along(skeleton, limb->ball);
    while (!is_leg && limb->tip != NO_JOINT && skeleton->joints[limb->tip].next != NO_JOINT)
        limb->tip = skeleton->joints[limb->tip].next;
    // Blender ends a chain with a joint of its own making, which may point into the floor.
    if (is_leg && limb->tip != NO_JOINT && skeleton->scene->has_bind_pose &&
        glms_vec3_normalize(joint_offset(skeleton, limb->ball, limb->tip)).y < -MAX_TOE_SLOPE)
        limb->tip = NO_JOINT;
}

// The back is nearer level than upright, and the hands are down by the feet.
static bool is_four_legged(const BindSkeleton *skeleton, const Body *body) {
    if (!pair_is_whole(body->arms))
        return false;
    vec3s back =
        glms_vec3_sub(pair_midpoint(skeleton, body->arms), pair_midpoint(skeleton, body->legs));
    float hands = midpoint(skeleton, body->arms[LEFT].end, body->arms[RIGHT].end).y;
    float feet = midpoint(skeleton, body->legs[LEFT].end, body->legs[RIGHT].end).y;
    return fabsf(glms_vec3_normalize(back).y) < MAX_QUADRUPED_SLOPE &&
           hands - feet < limb_length(skeleton, &body->legs[LEFT]) / 2;
}

// The direction that a pair of limbs faces, if left and right are correct. Their upper joints are
// side by side even in mid-stride.
static vec3s pair_forward(const BindSkeleton *skeleton, const Limb pair[2]) {
    vec3s leftward = joint_offset(skeleton, pair[RIGHT].upper, pair[LEFT].upper);
    if (glms_vec3_norm(leftward) <= COINCIDENT * skeleton->size)
        leftward = joint_offset(skeleton, pair[RIGHT].lower, pair[LEFT].lower);
    return glms_vec3_normalize(v3(-leftward.z, 0, leftward.x));
}

// Evidence of the forward direction that does not depend on sides, in leg lengths: toes point that
// way, and so do most knees. A bird's and a robot's may not, so knees never overrule names.
static vec3s forward_evidence(const BindSkeleton *skeleton, const Body *body, bool sides_named) {
    vec3s sum = v3(0, 0, 0);
    for (const Limb *leg = body->legs; leg < body->legs + 2; leg++) {
        vec3s bend = glms_vec3_sub(skeleton->joints[leg->lower].position,
                                   midpoint(skeleton, leg->upper, leg->end));
        int ball = leg->ball == NO_JOINT ? next_along(skeleton, leg->end) : leg->ball;
        if (!sides_named && !limb_is_one_bone(leg))
            sum = glms_vec3_add(sum, bend);
        sum = ball == NO_JOINT ? glms_vec3_muladds(skeleton->joints[leg->end].skin_centroid, 2, sum)
                               : glms_vec3_add(sum, joint_offset(skeleton, leg->end, ball));
    }
    if (is_four_legged(skeleton, body))
        sum =
            glms_vec3_sub(pair_midpoint(skeleton, body->arms), pair_midpoint(skeleton, body->legs));
    sum = glms_vec3_divs(sum, limb_length(skeleton, &body->legs[LEFT]));
    sum.z += FORWARD_BIAS;
    return sum;
}

// Makes a limb one of one bone if its upper bone is only a socket, or its lower one a flat foot.
static void drop_false_knee(const BindSkeleton *skeleton, Limb *limb, LimbKind kind) {
    if (!skeleton->stands || limb->upper == NO_JOINT || limb_is_one_bone(limb))
        return;
    vec3s end = limb->end == NO_JOINT ? chain_tip(skeleton, limb->lower)
                                      : skeleton->joints[limb->end].position;
    vec3s thigh = joint_offset(skeleton, limb->upper, limb->lower),
          shin = glms_vec3_sub(end, skeleton->joints[limb->lower].position);
    float length = glms_vec3_norm(thigh) + glms_vec3_norm(shin);
    float knee_height = skeleton->joints[limb->lower].position.y - skeleton->floor;
    bool only_carries = limb->end == NO_JOINT && !skeleton->joints[limb->upper].skinned &&
                        glms_normalize(thigh).y > -MAX_TOE_SLOPE;
    if (glms_vec3_norm(thigh) < MIN_BONE * length || only_carries)
        limb->upper = limb->lower;
    else if (kind == LIMB_LEG && glms_normalize(shin).y > -MAX_TOE_SLOPE &&
             knee_height < -thigh.y * (chain_is_named_leg(skeleton, limb->lower) ? MIN_BONE : 0.5f))
        *limb = (Limb){limb->upper, limb->upper, limb->lower, limb->end, NO_JOINT};
}

// A foot that is parented elsewhere must keep its place on the shin, so in a leg of three bones the
// last is the shin.
static void find_last_knee(const BindSkeleton *skeleton, Limb *leg) {
    if (!limb_is_whole(leg) || limb_is_one_bone(leg) || is_under(skeleton, leg->end, leg->lower))
        return;
    int next = skeleton->joints[leg->lower].next;
    if (next == NO_JOINT || !skeleton->joints[next].skinned ||
        joint_distance(skeleton, next, leg->end) < MIN_BONE * limb_length(skeleton, leg))
        return;
    if (glms_dot(glms_normalize(joint_offset(skeleton, leg->lower, next)),
                 glms_normalize(joint_offset(skeleton, next, leg->end))) < BENT_COSINE)
        leg->lower = next;
}

// The limbs by name, or else by shape. `sides_named` says whether
// their left and right are more than chance.
static Body guess_limbs(Arena *arena, const BindSkeleton *skeleton, bool *sides_named) {
    Body body = no_body(), by_shape = no_body();
    guess_by_names(skeleton, &body);
    ChainPairs pairs = find_chain_pairs(arena, skeleton);
    *sides_named = pair_is_guessed(body.legs);
    if (!pair_is_guessed(body.legs) || !pair_is_guessed(body.arms))
        guess_by_shape(arena, skeleton, pairs, &body, &by_shape);
    if (!pair_is_guessed(body.legs))
        memcpy(body.legs, by_shape.legs, sizeof body.legs);
    if (!pair_is_guessed(body.arms))
        memcpy(body.arms, by_shape.arms, sizeof body.arms);
    for (int side = LEFT; side <= RIGHT; side++) {
        drop_false_knee(skeleton, &body.legs[side], LIMB_LEG);
        drop_false_knee(skeleton, &body.arms[side], LIMB_ARM);
        find_last_knee(skeleton, &body.legs[side]);
    }
    find_further_legs(skeleton, pairs, &body);
    return body;
}

// Puts each limb on its true side. Some rigs name left and right as seen from the front.
static void sort_sides(const BindSkeleton *skeleton, bool sides_named, Body *body) {
    if (!pair_is_whole(body->legs) || body->extra_leg_count)
        return;
    float agreement = glms_vec3_dot(forward_evidence(skeleton, body, sides_named),
                                    pair_forward(skeleton, body->legs));
    if (agreement < (sides_named ? -MIN_EVIDENCE : 0))
        swap_sides(body->legs);
    if (pair_is_whole(body->arms) &&
        glms_vec3_dot(pair_forward(skeleton, body->arms), pair_forward(skeleton, body->legs)) < 0)
        swap_sides(body->arms);
}

static void complete_body(const BindSkeleton *skeleton, Body *body) {
    if (!pair_is_whole(body->legs))
        return;
    for (int side = LEFT; side <= RIGHT; side++) {
        find_ball_and_tip(skeleton, &body->legs[side], LIMB_LEG);
        find_ball_and_tip(skeleton, &body->arms[side], LIMB_ARM);
    }
    find_trunk(skeleton, body);
    body->four_legged |= is_four_legged(skeleton, body);
    vec3s forward = pair_forward(skeleton, body->legs);
    if (glms_vec3_norm2(forward) > 0)
        body->forward = forward;
}

// The body with its partial arms dropped; or no body, if it lacks hips or a whole leg.
static Body whole_parts(Body body) {
    body.found = body.hips != NO_JOINT && pair_is_whole(body.legs);
    for (int side = LEFT; side <= RIGHT; side++)
        if (!limb_is_whole(&body.arms[side]))
            body.arms[side] = NO_LIMB;
    for (int i = 0; i < body.extra_leg_count; i++)
        if (!limb_is_whole(&body.extra_legs[i]))
            body.extra_leg_count = i - i % 2;
    body.four_legged &= pair_is_whole(body.arms);
    return body.found ? body : no_body();
}

typedef struct BodySearch {
    Context *ctx;
    Arena scratch;
    Scene *scene;
    BindSkeleton skeleton;
    Body body;
    bool may_add_joints;
} BodySearch;

static void close_limbs(BodySearch *search) {
    if (search->may_add_joints &&
        add_missing_joints(search->ctx, &search->skeleton, &search->body, search->scene))
        search->skeleton = measure_skeleton(&search->scratch, search->scene);
}

// A file that states its legs is believed in everything, and nothing is guessed beside them.
static void find_limbs(BodySearch *search) {
    search->body = no_body();
    apply_stated_roles(search->scene, &search->body);
    if (pair_is_whole(search->body.legs))
        return;
    bool sides_named;
    search->body = guess_limbs(&search->scratch, &search->skeleton, &sides_named);
    close_limbs(search);
    sort_sides(&search->skeleton, sides_named, &search->body);
    apply_stated_roles(search->scene, &search->body);
}

static bool find_body(BodySearch search, const char *const *overrides, int override_count) {
    Scene *scene = search.scene;
    search.skeleton = measure_skeleton(&search.scratch, scene);
    find_limbs(&search);
    // Given roles go in twice: so that the rest is worked out from them, and so that they stay.
    bool ok = apply_overrides(search.ctx, scene, overrides, override_count, &search.body);
    if (ok && override_count)
        close_limbs(&search);
    complete_body(&search.skeleton, &search.body);
    apply_stated_roles(scene, &search.body);
    ok = ok && apply_overrides(search.ctx, scene, overrides, override_count, &search.body);
    scene->body = whole_parts(search.body);
    arena_free(&search.scratch);
    return ok;
}

bool body_find(Context *ctx, Scene *scene, const char *const *overrides, int override_count) {
    bool may_add_joints = override_count && !scene->gait;
    return find_body((BodySearch){ctx, .scene = scene, .may_add_joints = may_add_joints}, overrides,
                     override_count);
}

void body_find_adding_ends(Context *ctx, Scene *scene) {
    find_body((BodySearch){ctx, .scene = scene, .may_add_joints = true}, NULL, 0);
}
