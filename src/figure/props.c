// A prop is a mesh that one joint of a hand carries rigidly. Two are rivals if they are of a size,
// and run through each other: a blade and its hilt, or a gun and its sight, are not.
#include "figure/props.h"

#include "base/buffer.h"
#include "figure/select.h"
#include "scene/poser.h"
#include "scene/remap.h"

#include <string.h>

#define MIN_PROP_LENGTH 1.2f // of the forearm; a hand or a glove is shorter
#define MIN_RIVAL_SIZE 0.3f  // of the longer one
#define MIN_OVERLAP 0.3f     // of the shorter one, along its length

typedef struct Prop {
    const char *name;
    int joint;       // that carries it; NO_JOINT if several do, and it is no prop
    vec3s low, high; // in the space of the wrist
    bool is_wanted, is_hidden;
} Prop;

typedef LIST(Prop) Props;

static float prop_length(const Prop *prop) {
    return glms_vec3_max(glms_vec3_sub(prop->high, prop->low));
}

static bool are_rivals(const Prop *a, const Prop *b) {
    const Prop *shorter = prop_length(a) < prop_length(b) ? a : b, *longer = shorter == a ? b : a;
    vec3s size = glms_vec3_sub(shorter->high, shorter->low);
    vec3s overlap = glms_vec3_sub(glms_vec3_minv(a->high, b->high), glms_vec3_maxv(a->low, b->low));
    float length = prop_length(shorter), slack = 0.1f * length; // a shield sits beside the grip
    for (int axis = 0; axis < 3; axis++)
        if (overlap.raw[axis] < (size.raw[axis] == length ? MIN_OVERLAP * length : -slack))
            return false;
    return length >= MIN_RIVAL_SIZE * prop_length(longer);
}

// Returns each part's index in `props`, where the parts of one mesh share an item.
static int *list_meshes(Arena *arena, const Mesh *mesh, Props *props) {
    int *prop_of = NEW(arena, int, mesh->part_count);
    for (int p = 0; p < mesh->part_count; p++) {
        const char *name = mesh->parts[p].mesh;
        if (p == 0 || strcmp(name, mesh->parts[p - 1].mesh) != 0)
            LIST_ADD(
                arena, *props,
                (Prop){name, .low = glms_vec3_fill(INFINITY), .high = glms_vec3_fill(-INFINITY)});
        prop_of[p] = props->count - 1;
    }
    return prop_of;
}

static void measure_props(const Poser *bind, int wrist, const int *prop_of, const bool *wanted,
                          Props props) {
    const Mesh *mesh = &bind->scene->mesh;
    for (int i = 0; i < 3 * mesh->triangle_count; i++) {
        Prop *prop = &props.items[prop_of[mesh->triangle_parts[i / 3]]];
        int vertex = (int)mesh->triangles[i / 3].corners[i % 3], joint = vertex_joint(mesh, vertex);
        bool is_first = prop->low.x == INFINITY;
        bool is_held = joint != NO_JOINT && joint_is_under(bind->scene, joint, wrist);
        prop->joint = is_held && (is_first || joint == prop->joint) ? joint : NO_JOINT;
        vec3s position = matrix_point(bind->inverse_bind[wrist], mesh->positions[vertex]);
        prop->low = glms_vec3_minv(prop->low, position);
        prop->high = glms_vec3_maxv(prop->high, position);
        prop->is_wanted |= wanted[i / 3];
    }
}

static bool is_preferred(const Prop *a, const Prop *b) {
    if (a->is_wanted != b->is_wanted)
        return a->is_wanted;
    return prop_length(a) != prop_length(b) ? prop_length(a) < prop_length(b) : a < b;
}

static void hide_rivals(Context *ctx, Arena *arena, Props props, float min_length) {
    Prop *end = props.items + props.count;
    const Prop *shown = NULL;
    Buffer hidden = {.arena = arena};
    for (Prop *prop = props.items; prop < end; prop++)
        if (prop_length(prop) < min_length || !*prop->name)
            prop->joint = NO_JOINT;
    for (Prop *prop = props.items; prop < end; prop++) {
        for (const Prop *other = props.items; other < end && prop->joint != NO_JOINT; other++) {
            if (other->joint == NO_JOINT || prop->is_wanted || !is_preferred(other, prop) ||
                !are_rivals(prop, other))
                continue;
            prop->is_hidden = true;
            shown = !shown || is_preferred(other, shown) ? other : shown;
        }
        if (prop->is_hidden)
            buffer_printf(&hidden, "%s%s", hidden.size ? ", " : "", prop->name);
    }
    if (shown)
        note(ctx, "a hand holds %s, and not also %s; --prop NAME chooses another", shown->name,
             buffer_string(&hidden));
}

static void find_shown(Context *ctx, const Scene *scene, const bool *wanted, bool *shown) {
    const Mesh *mesh = &scene->mesh;
    if (!scene->body.found || !mesh->triangle_parts)
        return;
    Arena arena = {0};
    Poser bind = poser_new(&arena, scene);
    for (const Limb *arm = scene->body.arms; arm < scene->body.arms + 2; arm++) {
        if (arm->end == NO_JOINT || arm->lower == NO_JOINT)
            continue;
        Props props = {0};
        const int *prop_of = list_meshes(&arena, mesh, &props);
        measure_props(&bind, arm->end, prop_of, wanted, props);
        float forearm =
            glms_vec3_distance(poser_joint(&bind, arm->end), poser_joint(&bind, arm->lower));
        hide_rivals(ctx, &arena, props, MIN_PROP_LENGTH * forearm);
        for (int t = 0; t < mesh->triangle_count; t++)
            shown[t] &= !props.items[prop_of[mesh->triangle_parts[t]]].is_hidden;
    }
    arena_free(&arena);
}

bool figure_choose_props(Context *ctx, Scene *scene, const char *option,
                         const char *const *patterns, int pattern_count) {
    int count = scene->mesh.triangle_count;
    bool *wanted = NEW(ctx->arena, bool, count), *shown = NEW(ctx->arena, bool, count);
    if (!pick_triangles(ctx, &scene->mesh, option, patterns, pattern_count, wanted))
        return false;
    memset(shown, true, (size_t)count);
    find_shown(ctx, scene, wanted, shown);
    if (memchr(shown, false, (size_t)count)) {
        keep_triangles(ctx->arena, scene, shown);
    }
    return true;
}
