// Names the roles of a body, and applies the user's ROLE=JOINT overrides.
#include "rigging/body/body.h"

#include "base/buffer.h"
#include "base/text.h"
#include "rigging/body/guess.h"
#include "rigging/names.h"

#include <string.h>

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
    for (int i = 0; i < LIMBS; i++) // a limb of one bone has no elbow or knee to show
        if ((const char *)body + ROLES[role].offset == (const char *)&body_limb(body, i)->lower &&
            limb_is_one_bone(body_limb(body, i)))
            return NO_JOINT;
    return joint;
}

static void set_role(Body *body, int role, int joint) {
    memcpy((char *)body + ROLES[role].offset, &joint, sizeof joint);
}

Body no_body(void) {
    Body body = {.forward = v3(0, 0, 1)};
    for (int role = 0; role < ROLE_COUNT; role++)
        set_role(&body, role, NO_JOINT);
    return body;
}

void apply_stated_roles(const Scene *scene, Body *body) {
    for (int i = 0; i < scene->stated_role_count; i++)
        for (int role = 0; role < ROLE_COUNT; role++)
            if (!strcmp(scene->stated_roles[i].role, ROLES[role].name))
                set_role(body, role, scene->stated_roles[i].joint);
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

bool apply_overrides(Context *ctx, const Scene *scene, const char *const *overrides, int count,
                     Body *body) {
    for (int i = 0; count && i < LIMBS; i++)
        if (limb_is_one_bone(nth_limb(body, i)))
            nth_limb(body, i)->lower = NO_JOINT;
    for (int i = 0; i < count; i++)
        if (!apply_override(ctx, scene, overrides[i], body))
            return false;
    for (int i = 0; count && i < LIMBS; i++) {
        Limb *limb = nth_limb(body, i);
        if (limb_is_whole(limb) &&
            (limb->upper == limb->lower || limb->lower == limb->end || limb->end == limb->upper))
            return fail(ctx, ERROR_MISMATCH,
                        "the %s %s needs three different joints; give the other roles too",
                        i % 2 == LEFT ? "left" : "right", i < 2 ? "arm" : "leg");
        if (limb->lower == NO_JOINT)
            limb->lower = limb->upper;
    }
    return true;
}
