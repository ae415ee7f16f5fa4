// Puts a body together: limbs by name or shape, then the trunk that joins them, then overrides.
#include "scene/body.h"

#include "base/buffer.h"
#include "base/text.h"
#include "scene/body/guess.h"
#include "scene/names.h"
#include "scene/poser.h"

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

// Helpers are known by name or, where there is a skin, by moving none of it. The exception is the
// last joint of a chain, which moves nothing but says where a toe or the head ends.
static void mark_helpers(Arena *arena, Rig *rig) {
    const Mesh *mesh = &rig->scene->mesh;
    int influences = mesh->first_influence ? mesh->first_influence[mesh->vertex_count] : 0;
    for (int i = 0; i < influences; i++)
        rig->bones[mesh->influences[i].joint].skinned = true;
    bool *leads_to_body = NEW(arena, bool, rig->count);
    for (int j = rig->count - 1; j >= 0; j--) {
        Bone *bone = &rig->bones[j];
        bool plain = !bone->label.accessory && !bone->label.control;
        leads_to_body[j] |= influences ? bone->skinned && !bone->label.accessory : plain;
        bool ends_skin = plain && bone->parent != NO_JOINT && rig->bones[bone->parent].skinned;
        bone->helper = !leads_to_body[j] && !ends_skin;
        if (bone->parent != NO_JOINT)
            leads_to_body[bone->parent] |= leads_to_body[j];
    }
}

static Rig measure_rig(Arena *arena, const Scene *scene) {
    Rig rig = {scene, NEW(arena, Bone, scene->joint_count), scene->joint_count, 0};
    Poser poser = poser_new(arena, scene);
    vec3s low = glms_vec3_broadcast(INFINITY), high = glms_vec3_broadcast(-INFINITY);
    for (int j = 0; j < rig.count; j++)
        rig.bones[j] = (Bone){.label = label_from_name(scene->joints[j].name),
                              .parent = scene->joints[j].parent,
                              .place = poser_joint(&poser, j),
                              .next = NO_JOINT};
    mark_helpers(arena, &rig);
    for (int j = rig.count - 1; j >= 0; j--) {
        const Bone *bone = &rig.bones[j];
        if (bone->helper || bone->parent == NO_JOINT)
            continue;
        low = glms_vec3_minv(low, bone->place);
        high = glms_vec3_maxv(high, bone->place);
        Bone *parent = &rig.bones[bone->parent];
        float reach = bone->reach + rig_distance(&rig, j, bone->parent);
        if (reach >= parent->reach) {
            parent->reach = reach;
            parent->next = j;
        }
    }
    rig.size = fmaxf(0, glms_vec3_max(glms_vec3_sub(high, low)));
    return rig;
}

static vec3s between(const Rig *rig, int from, int to) {
    return glms_vec3_sub(rig->bones[to].place, rig->bones[from].place);
}

static vec3s middle_of(const Rig *rig, int a, int b) {
    return glms_vec3_center(rig->bones[a].place, rig->bones[b].place);
}

static vec3s pair_root(const Rig *rig, const Limb pair[2]) {
    return middle_of(rig, pair[LEFT].upper, pair[RIGHT].upper);
}

static float limb_length(const Rig *rig, const Limb *limb) {
    return rig_distance(rig, limb->upper, limb->lower) + rig_distance(rig, limb->lower, limb->end);
}

// The first joint down the chain that is somewhere else.
static int next_along(const Rig *rig, int joint) {
    int next = joint;
    while (next != NO_JOINT && rig_distance(rig, joint, next) <= SAME_PLACE * rig->size)
        next = rig->bones[next].next;
    return next;
}

static void finish_limb(const Rig *rig, Limb *limb, bool is_leg) {
    if (limb->ball == NO_JOINT)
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

static int common_ancestor(const Rig *rig, const Limb pair[2]) {
    int joint = rig->bones[pair[LEFT].upper].parent;
    while (joint != NO_JOINT && !rig_is_under(rig, pair[RIGHT].upper, joint))
        joint = rig->bones[joint].parent;
    return joint;
}

// The joint that carries a pair of limbs. In a flattened rig that is not their ancestor, which
// lies on the floor, but the one so named or else the nearest.
static int carrier(const Rig *rig, const Limb pair[2], int named) {
    vec3s root = pair_root(rig, pair);
    int joint = common_ancestor(rig, pair);
    float nearest = 0.75f * limb_length(rig, &pair[LEFT]);
    if (joint != NO_JOINT && glms_vec3_distance(rig->bones[joint].place, root) < nearest)
        return joint;
    if (named != NO_JOINT)
        return named;
    for (int j = 0; j < rig->count; j++) {
        float distance = glms_vec3_distance(rig->bones[j].place, root);
        if (distance < nearest && !rig->bones[j].helper && j != pair[LEFT].upper &&
            j != pair[RIGHT].upper) {
            nearest = distance;
            joint = j;
        }
    }
    return joint;
}

// The branch from the chest that is no limb and leads furthest from the hips.
static int find_neck(const Rig *rig, const Body *body) {
    int neck = NO_JOINT;
    float furthest = rig_distance(rig, body->hips, body->chest);
    for (int j = body->chest + 1; j < rig->count; j++) {
        const Bone *bone = &rig->bones[j];
        if (bone->parent != body->chest || bone->helper ||
            rig_is_under(rig, body->arms[LEFT].upper, j) ||
            rig_is_under(rig, body->arms[RIGHT].upper, j) ||
            rig_is_under(rig, body->legs[LEFT].upper, j) ||
            rig_is_under(rig, body->legs[RIGHT].upper, j))
            continue;
        int last = j;
        while (rig->bones[last].next != NO_JOINT)
            last = rig->bones[last].next;
        if (rig_distance(rig, body->hips, last) > furthest) {
            furthest = rig_distance(rig, body->hips, last);
            neck = j;
        }
    }
    return neck;
}

// Up the neck, the head is where eyes and jaw branch off, or else the last joint that turns.
static int find_head(const Rig *rig, int neck) {
    bool has_skin = rig->scene->mesh.vertex_count > 0;
    for (int head = neck;; head = rig->bones[head].next) {
        int next = rig->bones[head].next, children = 0;
        for (int j = head + 1; j < rig->count; j++)
            children += rig->bones[j].parent == head;
        if (next == NO_JOINT || (children > 1 && head != neck))
            return head;
        const Bone *bone = &rig->bones[next];
        if (bone->next == NO_JOINT && (has_skin ? !bone->skinned : head != neck))
            return head;
    }
}

static int find_head_top(const Rig *rig, const Body *body) {
    int top = NO_JOINT;
    float highest = 0;
    for (int j = body->head + 1; j < rig->count; j++) {
        vec3s rise = between(rig, body->head, j);
        const Label *label = &rig->bones[j].label;
        if (rig->bones[j].parent != body->head || label->side != NO_SIDE)
            continue;
        if (label->end)
            return j;
        if (!rig->bones[j].skinned && rise.y > highest && glms_vec3_normalize(rise).y > 0.8f) {
            highest = rise.y;
            top = j;
        }
    }
    return top;
}

// Of the joints between hips and chest, the one nearest half way.
static int find_spine(const Rig *rig, const Body *body) {
    vec3s middle = middle_of(rig, body->hips, body->chest);
    float nearest = INFINITY;
    int spine = NO_JOINT;
    for (int j = rig->bones[body->chest].parent; j > body->hips; j = rig->bones[j].parent) {
        float distance = glms_vec3_distance(rig->bones[j].place, middle);
        if (distance < nearest) {
            nearest = distance;
            spine = j;
        }
    }
    return spine;
}

static void find_trunk(const Rig *rig, Body *body) {
    if (!rig_is_under(rig, common_ancestor(rig, body->legs), body->hips))
        body->hips = carrier(rig, body->legs, body->hips);
    if (body->hips == NO_JOINT)
        return;
    if (pair_is_whole(body->arms))
        body->chest = carrier(rig, body->arms, body->chest);
    if (body->chest != NO_JOINT && body->chest == body->neck) // a Biped's arms hang from its neck
        body->chest = rig->bones[body->neck].parent;
    if (body->head == NO_JOINT && body->neck == NO_JOINT) {
        Body trunk = *body;
        trunk.chest = body->chest == NO_JOINT ? body->hips : body->chest;
        int neck = find_neck(rig, &trunk);
        if (neck != NO_JOINT)
            body->head = find_head(rig, neck);
        if (neck != body->head && body->chest != NO_JOINT)
            body->neck = neck;
    } else if (body->head == NO_JOINT) {
        body->head = find_head(rig, body->neck);
    }
    if (body->neck == body->head)
        body->neck = NO_JOINT;
    if (body->head != NO_JOINT && body->head_top == NO_JOINT)
        body->head_top = find_head_top(rig, body);
    if (body->chest != NO_JOINT && body->spine == NO_JOINT)
        body->spine = find_spine(rig, body);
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
        if (ball != NO_JOINT)
            sum = glms_vec3_add(sum, between(rig, leg->end, ball));
    }
    if (is_four_legged(rig, body))
        sum = glms_vec3_sub(pair_root(rig, body->arms), pair_root(rig, body->legs));
    sum = glms_vec3_divs(sum, limb_length(rig, &body->legs[LEFT]));
    sum.z += 0.01f; // with no sign at all, most characters face +Z
    return sum;
}

static void swap_sides(Limb pair[2]) {
    Limb left = pair[LEFT];
    pair[LEFT] = pair[RIGHT];
    pair[RIGHT] = left;
}

static Body guess_limbs(Arena *arena, const Rig *rig) {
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
        return fail(ctx, "%d joints are called \"%s\"; give the whole name", matches, name);
    if (!matches && !text_equal_any_case(name, "none"))
        return fail(ctx, "no joint is called \"%s\"; lope dump --joints lists them", name);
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
    return fail(ctx, "\"%s\" is not ROLE=JOINT; the roles are %s", override, buffer_string(&names));
}

static bool apply_overrides(Context *ctx, const Scene *scene, const char *const *overrides,
                            int count, Body *body) {
    for (int i = 0; i < count; i++)
        if (!apply_override(ctx, scene, overrides[i], body))
            return false;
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
