// Finds a body: the limbs by name or by shape, and then the trunk that joins them.
#include "rigging/body/body.h"

#include "rigging/body/guess.h"

#include <string.h>

// Joints nearer than this fraction of the skeleton's size coincide.
#define COINCIDENT 0.002f
// Sines of slopes. A steeper toe points into the floor, and a steeper back is upright.
#define MAX_TOE_SLOPE 0.6f
#define MAX_QUADRUPED_SLOPE 0.7f
// Leg lengths. With no other evidence, most characters face +Z.
#define FORWARD_BIAS 0.01f
// Leg lengths by which toes and knees must point backward to overrule the sides in joint names.
#define MIN_EVIDENCE 0.2f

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

// Evidence of the forward direction that does not depend on sides, in leg lengths: toes and knees
// point that way.
static vec3s forward_evidence(const BindSkeleton *skeleton, const Body *body) {
    vec3s sum = v3(0, 0, 0);
    for (const Limb *leg = body->legs; leg < body->legs + 2; leg++) {
        vec3s bend = glms_vec3_sub(skeleton->joints[leg->lower].position,
                                   midpoint(skeleton, leg->upper, leg->end));
        int ball = leg->ball == NO_JOINT ? next_along(skeleton, leg->end) : leg->ball;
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

// The limbs by name or else by shape, each on its true side.
static Body guess_limbs(Arena *arena, const BindSkeleton *skeleton) {
    Body body = no_body(), by_shape = no_body();
    guess_by_names(skeleton, &body);
    bool legs_named = pair_is_whole(body.legs), arms_named = pair_is_whole(body.arms);
    if (!legs_named || !arms_named)
        guess_by_shape(arena, skeleton, &by_shape);
    if (!legs_named)
        memcpy(body.legs, by_shape.legs, sizeof body.legs);
    if (!arms_named && by_shape.arms[LEFT].lower != body.legs[LEFT].lower &&
        by_shape.arms[LEFT].lower != body.legs[RIGHT].lower)
        memcpy(body.arms, by_shape.arms, sizeof body.arms);
    if (!pair_is_whole(body.legs))
        return body;
    // Some rigs name left and right as seen from the front.
    float agreement =
        glms_vec3_dot(forward_evidence(skeleton, &body), pair_forward(skeleton, body.legs));
    if (agreement < (legs_named ? -MIN_EVIDENCE : 0))
        swap_sides(body.legs);
    if (pair_is_whole(body.arms) &&
        glms_vec3_dot(pair_forward(skeleton, body.arms), pair_forward(skeleton, body.legs)) < 0)
        swap_sides(body.arms);
    return body;
}

static void complete_body(const BindSkeleton *skeleton, Body *body) {
    if (!pair_is_whole(body->legs))
        return;
    for (int side = LEFT; side <= RIGHT; side++) {
        find_ball_and_tip(skeleton, &body->legs[side], LIMB_LEG);
        find_ball_and_tip(skeleton, &body->arms[side], LIMB_ARM);
    }
    find_trunk(skeleton, body);
    body->four_legged = is_four_legged(skeleton, body);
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
    body.four_legged &= pair_is_whole(body.arms);
    return body.found ? body : no_body();
}

bool body_find(Context *ctx, Scene *scene, const char *const *overrides, int override_count) {
    Arena scratch = {0};
    BindSkeleton skeleton = measure_skeleton(&scratch, scene);
    Body body = guess_limbs(&scratch, &skeleton);
    // Overrides go in twice: so that the rest is worked out from them, and so that they stay.
    bool ok = apply_overrides(ctx, scene, overrides, override_count, &body);
    complete_body(&skeleton, &body);
    ok = ok && apply_overrides(ctx, scene, overrides, override_count, &body);
    scene->body = whole_parts(body);
    arena_free(&scratch);
    return ok;
}

void body_find_adding_ends(Context *ctx, Scene *scene) {
    Arena scratch = {0};
    BindSkeleton skeleton = measure_skeleton(&scratch, scene);
    Body body = guess_limbs(&scratch, &skeleton);
    if (add_limb_ends(ctx, &skeleton, &body, scene)) {
        skeleton = measure_skeleton(&scratch, scene);
        body = guess_limbs(&scratch, &skeleton);
    }
    complete_body(&skeleton, &body);
    scene->body = whole_parts(body);
    arena_free(&scratch);
}
