// Decides which joint of a clip's skeleton each joint of the character follows.
#include "rigging/retarget/retarget.h"

#include "base/text.h"
#include "rigging/body/body.h"
#include "rigging/names.h"

#include <string.h>

bool joint_descends_from(const Scene *scene, int joint, int ancestor) {
    return ancestor != NO_JOINT && joint != ancestor && joint_is_under(scene, joint, ancestor);
}

int retarget_bound_parent(const Retarget *retarget, int joint) {
    do
        joint = retarget->to->joints[joint].parent;
    while (joint != NO_JOINT && retarget->sources[joint] == NO_JOINT);
    return joint;
}

bool retarget_takes_position(const Retarget *retarget, int joint) {
    const Body *body = &retarget->to->body;
    int parent = retarget_bound_parent(retarget, joint);
    if (parent == NO_JOINT && retarget->to->joints[joint].parent != NO_JOINT &&
        retarget->is_fragment)
        return body->found &&
               (joint == body->hips || joint_descends_from(retarget->to, body->hips, joint));
    return parent == NO_JOINT || (body->found && retarget->sources[body->hips] != NO_JOINT &&
                                  joint_descends_from(retarget->to, body->hips, parent));
}

static void add_if_detached(Arena *arena, Retarget *retarget, int joint, int anchor) {
    const Scene *to = retarget->to;
    if (joint == NO_JOINT || anchor == NO_JOINT || joint == anchor ||
        joint_descends_from(to, joint, anchor) || joint_descends_from(to, anchor, joint))
        return;
    while (to->joints[joint].parent != NO_JOINT &&
           !joint_descends_from(to, anchor, to->joints[joint].parent))
        joint = to->joints[joint].parent;
    LIST_ADD(arena, retarget->detached, (DetachedPart){.joint = joint, .anchor = anchor});
}

static void find_detached_parts(Arena *arena, Retarget *retarget) {
    const Body *body = &retarget->to->body;
    int chest = body->chest == NO_JOINT ? body->hips : body->chest;
    add_if_detached(arena, retarget, chest, body->hips);
    add_if_detached(arena, retarget, body->head, chest);
    for (int i = 0; i < LIMBS; i++) {
        const Limb *limb = body_limb(body, i);
        add_if_detached(arena, retarget, limb->upper, i < 2 ? chest : body->hips);
        add_if_detached(arena, retarget, limb->lower, limb->upper);
        add_if_detached(arena, retarget, limb->end, limb->lower);
    }
}

static bool is_same_hierarchy(const Scene *a, const Scene *b) {
    bool same = a->joint_count == b->joint_count;
    for (int j = 0; same && j < a->joint_count; j++)
        same = a->joints[j].parent == b->joints[j].parent &&
               strcmp(a->joints[j].name, b->joints[j].name) == 0;
    return same;
}

static const char **bare_names(Arena *arena, const Scene *scene) {
    const char **names = NEW(arena, const char *, scene->joint_count);
    for (int j = 0; j < scene->joint_count; j++)
        names[j] = bare_name(scene->joints[j].name);
    // Beside the "head" that plays a role, a "HEAD" is an animator's handle, and must not match.
    for (int role = 0; scene->body.found && role < ROLE_COUNT; role++) {
        int joint = role_joint(&scene->body, role);
        for (int j = 0; joint != NO_JOINT && j < scene->joint_count; j++)
            if (text_equal_any_case(names[j], names[joint]) && strcmp(names[j], names[joint]) != 0)
                names[j] = "";
    }
    return names;
}

static bool parents_match(const Retarget *retarget, int joint, int source) {
    int parent = retarget->to->joints[joint].parent;
    return parent != NO_JOINT && retarget->sources[parent] != NO_JOINT &&
           retarget->sources[parent] == retarget->from->joints[source].parent;
}

// Among joints with one bare name, a matching parent decides, and then the whole name.
static int match_score(const Retarget *retarget, int joint, int source) {
    return 1 + 2 * parents_match(retarget, joint, source) +
           !strcmp(retarget->to->joints[joint].name, retarget->from->joints[source].name);
}

static bool fail_ambiguous(Context *ctx, const char *one, const char *first, const char *second) {
    return fail(ctx, ERROR_MISMATCH,
                "the joint \"%s\" could be \"%s\" or \"%s\"; keep one skeleton in each file, "
                "and give its joints different names",
                one, first, second);
}

static bool bind_by_name(Context *ctx, Arena *arena, Retarget *retarget) {
    const Scene *from = retarget->from, *to = retarget->to;
    const char **source_names = bare_names(arena, from), **target_names = bare_names(arena, to);
    // For each source joint: the target joint that matches it best so far, and that score.
    int *claimants = NEW(arena, int, from->joint_count),
        *claim_scores = NEW(arena, int, from->joint_count);
    for (int j = 0; j < to->joint_count; j++) {
        int best = NO_JOINT, tied = NO_JOINT, best_score = 0;
        for (int s = 0; *target_names[j] && s < from->joint_count; s++) {
            int score = text_equal_any_case(target_names[j], source_names[s])
                            ? match_score(retarget, j, s)
                            : -1;
            if (score == best_score)
                tied = s;
            if (score > best_score) {
                best = s;
                best_score = score;
                tied = NO_JOINT;
            }
        }
        if (tied != NO_JOINT)
            return fail_ambiguous(ctx, to->joints[j].name, from->joints[best].name,
                                  from->joints[tied].name);
        if (best == NO_JOINT || best_score < claim_scores[best])
            continue;
        if (best_score == claim_scores[best])
            return fail_ambiguous(ctx, from->joints[best].name, to->joints[claimants[best]].name,
                                  to->joints[j].name);
        if (claim_scores[best])
            retarget->sources[claimants[best]] = NO_JOINT;
        retarget->sources[j] = best;
        claimants[best] = j;
        claim_scores[best] = best_score;
    }
    return true;
}

static int count_bound(const Retarget *retarget) {
    int count = 0;
    for (int j = 0; j < retarget->to->joint_count; j++)
        count += retarget->sources[j] != NO_JOINT;
    return count;
}

// Whether three quarters of the joints bound by name, the hips and the correct knee among them.
// Unrelated rigs share names by chance: CMU's "Spine" is Mixamo's "Spine1".
static bool names_suffice(const Retarget *retarget) {
    const Body *from = &retarget->from->body, *to = &retarget->to->body;
    int fewer = min_int(retarget->from->joint_count, retarget->to->joint_count);
    int knee = to->legs[LEFT].lower;
    return 4 * count_bound(retarget) >= 3 * fewer && retarget->sources[to->hips] != NO_JOINT &&
           (knee == NO_JOINT || retarget->sources[knee] == from->legs[LEFT].lower);
}

static void bind_joint(Retarget *retarget, int joint, int source) {
    if (joint != NO_JOINT && source != NO_JOINT)
        retarget->sources[joint] = source;
}

static int count_between(const Scene *scene, int joint, int ancestor) {
    int count = 0;
    while ((joint = scene->joints[joint].parent) != ancestor)
        count++;
    return count;
}

// Spreads the source's joints between two bound ones over the character's: spines differ in length.
static void bind_between(Retarget *retarget, int top, int end) {
    const Scene *from = retarget->from, *to = retarget->to;
    if (!joint_descends_from(to, end, top) ||
        !joint_descends_from(from, retarget->sources[end], retarget->sources[top]))
        return;
    int source = retarget->sources[end], target_count = count_between(to, end, top);
    int source_count = count_between(from, source, retarget->sources[top]);
    for (int i = 1, taken = 0; source_count && i <= target_count; i++) {
        int steps = clamp_int((i * (source_count + 1) + target_count / 2) / (target_count + 1), 1,
                              source_count);
        for (; taken < steps; taken++)
            source = from->joints[source].parent;
        end = to->joints[end].parent;
        if (retarget->sources[end] == NO_JOINT)
            retarget->sources[end] = source;
    }
}

static void bind_limb(Retarget *retarget, const Limb *to, const Limb *from) {
    bind_joint(retarget, to->upper, from->upper);
    if (!limb_is_one_bone(to) && !limb_is_one_bone(from))
        bind_joint(retarget, to->lower, from->lower);
    bind_joint(retarget, to->end, from->end);
}

static void bind_by_role(Arena *arena, Retarget *retarget) {
    const Body *from = &retarget->from->body, *to = &retarget->to->body;
    int count = retarget->to->joint_count, *named = COPY(arena, retarget->sources, count);
    for (int j = 0; j < count; j++)
        retarget->sources[j] = NO_JOINT;
    bind_joint(retarget, to->head, from->head);
    bind_joint(retarget, to->chest, from->chest);
    bind_joint(retarget, to->hips, from->hips);
    bind_between(retarget, to->hips, to->chest);
    bind_between(retarget, to->chest, to->head);
    for (int side = LEFT; side <= RIGHT; side++) {
        bind_limb(retarget, &to->arms[side], &from->arms[side]);
        bind_limb(retarget, &to->legs[side], &from->legs[side]);
        bind_joint(retarget, to->legs[side].ball, from->legs[side].ball);
        bind_between(retarget, to->chest, to->arms[side].upper);
    }
    for (int i = 0; i < retarget->detached.count; i++) {
        DetachedPart detached = retarget->detached.items[i];
        if (retarget->sources[detached.joint] == NO_JOINT)
            retarget->sources[detached.joint] = retarget->sources[detached.anchor];
    }
    // Fingers have no roles, but their names may still agree.
    for (int j = 0; j < count; j++)
        if (retarget->sources[j] == NO_JOINT && named[j] != NO_JOINT &&
            parents_match(retarget, j, named[j]))
            retarget->sources[j] = named[j];
}

// A node such as "Armature" or "root" may be all that two unrelated rigs share.
static bool any_bound_joint_moves(const Retarget *retarget) {
    for (int j = 0; j < retarget->to->joint_count; j++)
        if (retarget->sources[j] != NO_JOINT && retarget->to->joints[j].parent != NO_JOINT)
            return true;
    return count_bound(retarget) == min_int(retarget->from->joint_count, retarget->to->joint_count);
}

// `scene` is either of the two.
static bool binds_hips(const Retarget *retarget, const Scene *scene) {
    bool is_target = scene == retarget->to;
    for (int j = 0; j < retarget->to->joint_count; j++)
        if (retarget->sources[j] != NO_JOINT &&
            (is_target ? j : retarget->sources[j]) == scene->body.hips)
            return true;
    return false;
}

// Whether a joint that moves some of the mesh is unbound, above the topmost that is bound.
static bool hangs_from_unbound_skin(Arena *arena, const Retarget *retarget) {
    const Scene *to = retarget->to;
    bool *under_skin = NEW(arena, bool, to->joint_count);
    for (int v = 0; v < to->mesh.vertex_count; v++)
        if (vertex_joint(&to->mesh, v) != NO_JOINT)
            under_skin[vertex_joint(&to->mesh, v)] = true;
    for (int j = 0; j < to->joint_count; j++) {
        int parent = to->joints[j].parent;
        if (parent == NO_JOINT || !under_skin[parent])
            continue;
        if (retarget->sources[j] != NO_JOINT && retarget_bound_parent(retarget, j) == NO_JOINT)
            return true;
        under_skin[j] = true;
    }
    return false;
}

static bool is_fragment(Arena *arena, const Retarget *retarget) {
    enum { FEW = 3 }; // a joint and a mirrored pair of children
    const Scene *from = retarget->from, *to = retarget->to;
    int bound = count_bound(retarget);
    if (bound <= FEW && max_int(to->joint_count, from->joint_count) > 2 * FEW)
        return true;
    if (to->body.found || from->body.found)
        return !binds_hips(retarget, to->body.found ? to : from);
    return 2 * bound < to->joint_count && hangs_from_unbound_skin(arena, retarget);
}

bool retarget_bind(Context *ctx, Arena *arena, Retarget *retarget) {
    const Scene *from = retarget->from, *to = retarget->to;
    bool same = is_same_hierarchy(from, to);
    retarget->sources = NEW(arena, int, to->joint_count);
    for (int j = 0; j < to->joint_count; j++)
        retarget->sources[j] = same ? j : NO_JOINT;
    if (!same && !bind_by_name(ctx, arena, retarget))
        return false;
    retarget->by_name = same || !retarget_has_bodies(retarget) || names_suffice(retarget);
    if (retarget_has_bodies(retarget))
        find_detached_parts(arena, retarget);
    if (!retarget->by_name)
        bind_by_role(arena, retarget);
    retarget->is_fragment = !same && is_fragment(arena, retarget);
    if (any_bound_joint_moves(retarget))
        return true;
    return fail(ctx, ERROR_MISMATCH,
                "its joints (such as \"%s\") match none of the character's (such as \"%s\") by "
                "name or by role; use a clip made for this skeleton",
                from->joints[from->joint_count / 2].name, to->joints[to->joint_count / 2].name);
}
