// Puts a body together: limbs by name or shape, then the trunk that joins them, then overrides.
#include "rigging/body.h"

#include "base/buffer.h"
#include "base/text.h"
#include "rigging/body/guess.h"
#include "rigging/names.h"

#include <string.h>

#define SAME_PLACE 0.002f // joints nearer than this share of the rig's size are in one place

// clang-format off
#define ROLE(name, field) {name, offsetof(Body, field)}
#define SIDE_ROLES(name, side)                                                                     \
    ROLE(name "-shoulder", arms[side].upper), ROLE(name "-elbow", arms[side].lower),               \
    ROLE(name "-wrist", arms[side].end), ROLE(name "-knuckles", arms[side].ball),                  \
    ROLE(name "-fingertip", arms[side].tip),                                                       \
    ROLE(name "-hip", legs[side].upper), ROLE(name "-knee", legs[side].lower),                     \
    ROLE(name "-ankle", legs[side].end), ROLE(name "-ball", legs[side].ball),                      \
    ROLE(name "-toe", legs[side].tip)

static const struct {
    const char *name;
    size_t offset;
} ROLES[ROLE_COUNT] = {
    ROLE("hips", hips), ROLE("spine", spine), ROLE("chest", chest),
    ROLE("neck", neck), ROLE("head", head), ROLE("head-top", head_top),
    SIDE_ROLES("left", LEFT), SIDE_ROLES("right", RIGHT),
};
// clang-format on

const char *role_name(int role) {
    return ROLES[role].name;
}

int role_joint(const Body *body, int role) {
    int joint;
    memcpy(&joint, (const char *)body + ROLES[role].offset, sizeof joint);
    return joint;
}

static void set_role(Body *body, int role, int joint) {
    memcpy((char *)body + ROLES[role].offset, &joint, sizeof joint);
}

static Body no_body(void) {
    Body body = {.forward = v3(0, 0, 1)};
    for (int role = 0; role < ROLE_COUNT; role++)
        set_role(&body, role, NO_JOINT);
    return body;
}

// The first joint down the chain that is somewhere else.
static int next_along(const Rig *rig, int joint) {
    int next = joint;
    while (next != NO_JOINT && rig_distance(rig, joint, next) <= SAME_PLACE * rig->size)
        next = rig->bones[next].next;
    return next;
}

static void finish_limb(const Rig *rig, Limb *limb, bool is_leg) {
    if (limb->ball == NO_JOINT || limb->ball == limb->end)
        limb->ball = next_along(rig, limb->end);
    if (limb->tip != NO_JOINT || limb->ball == NO_JOINT)
        return;
    limb->tip = next_along(rig, limb->ball);
    while (!is_leg && limb->tip != NO_JOINT && rig->bones[limb->tip].next != NO_JOINT)
        limb->tip = rig->bones[limb->tip].next;
    // Blender ends a chain with a joint of its own making, which may point into the floor.
    if (is_leg && limb->tip != NO_JOINT && rig->scene->has_bind_pose &&
        glms_vec3_normalize(between(rig, limb->ball, limb->tip)).y < -0.6f)
        limb->tip = NO_JOINT;
}

// The back is nearer level than upright, and the hands are down by the feet.
static bool is_four_legged(const Rig *rig, const Body *body) {
    if (!pair_is_whole(body->arms))
        return false;
    vec3s back = glms_vec3_sub(pair_root(rig, body->arms), pair_root(rig, body->legs));
    float hands = middle_of(rig, body->arms[LEFT].end, body->arms[RIGHT].end).y;
    float feet = middle_of(rig, body->legs[LEFT].end, body->legs[RIGHT].end).y;
    return fabsf(glms_vec3_normalize(back).y) < 0.7f &&
           hands - feet < limb_length(rig, &body->legs[LEFT]) / 2;
}

// The way that a pair faces, if its sides are the right way round. Mid-stride or not, its top
// joints are side by side.
static vec3s pair_forward(const Rig *rig, const Limb pair[2]) {
    vec3s leftward = between(rig, pair[RIGHT].upper, pair[LEFT].upper);
    if (glms_vec3_norm(leftward) <= SAME_PLACE * rig->size)
        leftward = between(rig, pair[RIGHT].lower, pair[LEFT].lower);
    return glms_vec3_normalize(v3(-leftward.z, 0, leftward.x));
}

// Roughly forward, in leg lengths, whichever leg is which: toes and knees point that way.
static vec3s signs_of_forward(const Rig *rig, const Body *body) {
    vec3s sum = v3(0, 0, 0);
    for (const Limb *leg = body->legs; leg < body->legs + 2; leg++) {
        vec3s bend =
            glms_vec3_sub(rig->bones[leg->lower].place, middle_of(rig, leg->upper, leg->end));
        int ball = leg->ball == NO_JOINT ? next_along(rig, leg->end) : leg->ball;
        sum = glms_vec3_add(sum, bend);
        sum = ball == NO_JOINT ? glms_vec3_muladds(rig->bones[leg->end].flesh, 2, sum)
                               : glms_vec3_add(sum, between(rig, leg->end, ball));
    }
    if (is_four_legged(rig, body))
        sum = glms_vec3_sub(pair_root(rig, body->arms), pair_root(rig, body->legs));
    sum = glms_vec3_divs(sum, limb_length(rig, &body->legs[LEFT]));
    sum.z += 0.01f; // with no sign at all, most characters face +Z
    return sum;
}

Body guess_limbs(Arena *arena, const Rig *rig) {
    Body body = no_body(), shaped = no_body();
    guess_by_names(rig, &body);
    bool legs_named = pair_is_whole(body.legs), arms_named = pair_is_whole(body.arms);
    if (!legs_named || !arms_named)
        guess_by_shape(arena, rig, &shaped);
    if (!legs_named)
        memcpy(body.legs, shaped.legs, sizeof body.legs);
    if (!arms_named && shaped.arms[LEFT].lower != body.legs[LEFT].lower &&
        shaped.arms[LEFT].lower != body.legs[RIGHT].lower)
        memcpy(body.arms, shaped.arms, sizeof body.arms);
    if (!pair_is_whole(body.legs))
        return body;
    // Some rigs are named as seen from the front. It takes plain signs to overrule names.
    float agreement = glms_vec3_dot(signs_of_forward(rig, &body), pair_forward(rig, body.legs));
    if (agreement < (legs_named ? -0.2f : 0))
        swap_sides(body.legs);
    if (pair_is_whole(body.arms) &&
        glms_vec3_dot(pair_forward(rig, body.arms), pair_forward(rig, body.legs)) < 0)
        swap_sides(body.arms);
    return body;
}

// A joint by its whole name or else, in any case, by its name without a prefix.
static bool find_joint(Context *ctx, const Scene *scene, const char *name, int *joint) {
    int matches = 0;
    *joint = NO_JOINT;
    for (int j = 0; j < scene->joint_count; j++) {
        bool exact = strcmp(scene->joints[j].name, name) == 0;
        if (exact || text_equal_any_case(bare_name(scene->joints[j].name), bare_name(name))) {
            *joint = j;
            matches++;
        }
        if (exact)
            return true;
    }
    if (matches > 1)
        return fail(ctx, ERROR_MISMATCH, "%d joints are called \"%s\"; give the whole name",
                    matches, name);
    if (!matches && !text_equal_any_case(name, "none"))
        return fail(ctx, ERROR_MISMATCH, "no joint is called \"%s\"; lope dump --joints lists them",
                    name);
    return true;
}

static bool apply_override(Context *ctx, const Scene *scene, const char *override, Body *body) {
    Buffer names = {.arena = ctx->arena};
    for (int role = 0; role < ROLE_COUNT; role++) {
        size_t length = strlen(ROLES[role].name);
        if (text_starts_any_case(override, ROLES[role].name) && override[length] == '=') {
            int joint;
            if (!find_joint(ctx, scene, override + length + 1, &joint))
                return false;
            set_role(body, role, joint);
            return true;
        }
        buffer_printf(&names, "%s%s", role ? ", " : "", ROLES[role].name);
    }
    return fail(ctx, ERROR_MISMATCH, "\"%s\" is not ROLE=JOINT; the roles are %s", override,
                buffer_string(&names));
}

static bool apply_overrides(Context *ctx, const Scene *scene, const char *const *overrides,
                            int count, Body *body) {
    for (int i = 0; i < count; i++)
        if (!apply_override(ctx, scene, overrides[i], body))
            return false;
    for (int i = 0; count && i < LIMBS; i++) {
        const Limb *limb = body_limb(body, i);
        if (limb_is_whole(limb) &&
            (limb->upper == limb->lower || limb->lower == limb->end || limb->end == limb->upper))
            return fail(ctx, ERROR_MISMATCH,
                        "the %s %s needs three different joints; give the other roles too",
                        i % 2 == LEFT ? "left" : "right", i < 2 ? "arm" : "leg");
    }
    return true;
}

static void complete(const Rig *rig, Body *body) {
    if (!pair_is_whole(body->legs))
        return;
    for (int side = LEFT; side <= RIGHT; side++) {
        finish_limb(rig, &body->legs[side], true);
        finish_limb(rig, &body->arms[side], false);
    }
    find_trunk(rig, body);
    body->four_legged = is_four_legged(rig, body);
    vec3s forward = pair_forward(rig, body->legs);
    if (glms_vec3_norm2(forward) > 0)
        body->forward = forward;
}

bool body_find(Context *ctx, Scene *scene, const char *const *overrides, int override_count) {
    Arena scratch = {0};
    Rig rig = measure_rig(&scratch, scene);
    Body body = guess_limbs(&scratch, &rig);
    // Overrides go in twice: so that the rest is worked out from them, and so that they stay.
    bool ok = apply_overrides(ctx, scene, overrides, override_count, &body);
    complete(&rig, &body);
    ok = ok && apply_overrides(ctx, scene, overrides, override_count, &body);
    body.found = body.hips != NO_JOINT && pair_is_whole(body.legs);
    for (int side = LEFT; side <= RIGHT; side++)
        if (!limb_is_whole(&body.arms[side]))
            body.arms[side] = NO_LIMB;
    body.four_legged &= pair_is_whole(body.arms);
    scene->body = body.found ? body : no_body();
    arena_free(&scratch);
    return ok;
}
