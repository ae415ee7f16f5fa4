// Writes a character as binary glTF 2.0: its nodes here, and the rest in the files beside this one.
#include "write/glb/glb.h"

#include "base/text.h"
#include "write/glb/figure.h"
#include "write/glb/loops.h"
#include "write/glb/numbering.h"

// Engines keep morph targets as the layers of one texture, of which graphics cards allow this many.
enum { MAX_MORPH_TARGETS = 2048 };

static void add_children(Buffer *json, const Scene *scene, int parent) {
    int count = 0;
    for (int j = parent + 1; j < scene->joint_count; j++)
        if (scene->joints[j].parent == parent)
            buffer_printf(json, "%s%d", count++ ? "," : ",\"children\":[", j);
    buffer_text(json, count ? "]" : "");
}

static void open_node(Buffer *json, const char *name) {
    json_next(json);
    buffer_text(json, "{\"name\":");
    buffer_json(json, name);
}

// A skinned mesh goes beside its skeleton, as glTF ignores the transforms above it.
static void add_nodes(GlbDocument *document, const char *name, const Scene *scene) {
    Buffer *json = &document->json;
    buffer_printf(json, ",\"scene\":0,\"scenes\":[{\"nodes\":[%d", glb_root_node(scene));
    if (glb_has_mesh(scene))
        buffer_printf(json, ",%d", glb_mesh_node(scene));
    buffer_text(json, "]}],\"nodes\":[");
    for (int j = 0; j < scene->joint_count; j++) {
        const Transform *rest = &scene->joints[j].rest;
        versors rotation = glms_quat_normalize(rest->rotation);
        open_node(json, scene->joints[j].name);
        json_floats(json, "translation", rest->translation.raw, 3);
        json_floats(json, "rotation", rotation.raw, 4);
        add_children(json, scene, j);
        buffer_byte(json, '}');
    }
    open_node(json, name);
    add_children(json, scene, NO_JOINT);
    buffer_byte(json, '}');
    if (glb_has_mesh(scene)) {
        open_node(json, arena_printf(document->arena, "%s_mesh", name));
        buffer_printf(json, ",\"mesh\":0%s}", scene->mesh.first_influence ? ",\"skin\":0" : "");
    }
    buffer_byte(json, ']');
}

// Appends an animation. If one of the first `rivals` has its name, this one's gains a word.
static void append(Arena *arena, GlbAnimation *animations, int *count, GlbAnimation animation,
                   int rivals, const char *word) {
    const char *name = animation.clip.name;
    for (int i = 0; i < rivals; i++)
        if (text_equal_any_case(name, animations[i].clip.name))
            animation.clip.name = arena_printf(arena, "%s %s", name, word);
    animations[(*count)++] = animation;
}

static bool write_document(Context *ctx, Arena *arena, const char *name, const Scene *scene,
                           Bytes packed, Buffer *out) {
    GaitAnimations gait = {0};
    if (scene->gait && !glb_record_gait(ctx, arena, scene, packed, &gait))
        return false;
    // The moves come last, so that a character's own "jump" keeps its name and its number.
    GlbAnimation *animations =
        NEW(arena, GlbAnimation, gait.loop_count + scene->clip_count + gait.move_count);
    int count = 0;
    for (int i = 0; i < gait.loop_count; i++)
        animations[count++] = gait.loops[i];
    for (int c = 0; c < scene->clip_count; c++)
        append(arena, animations, &count,
               (GlbAnimation){scene->clips[c], .first_target = glb_targets_before(scene, c)},
               gait.loop_count, "clip");
    for (int i = 0; i < gait.move_count; i++)
        append(arena, animations, &count, gait.moves[i], count, "move");

    GlbDocument document = document_new(arena);
    buffer_printf(&document.json, "\"asset\":{\"version\":\"2.0\",\"generator\":\"lope %s\"}",
                  lope_version());
    add_nodes(&document, name, scene);
    glb_add_figure(ctx, &document, scene);
    glb_add_animations(&document, scene, animations, count);
    return document_finish(ctx, &document, out);
}

bool write_glb(Context *ctx, const char *name, const Scene *scene, Bytes packed, Buffer *out) {
    if (!scene->joint_count && !glb_has_mesh(scene))
        return fail(ctx, ERROR_MISMATCH, "there are neither joints nor faces to write");
    int targets = glb_targets_before(scene, scene->clip_count);
    if (targets > MAX_MORPH_TARGETS)
        return fail(ctx, ERROR_LIMIT,
                    "would need %d morph targets, one a frame, and engines take at most %d; keep "
                    "fewer frames with --fps or --clip",
                    targets, MAX_MORPH_TARGETS);
    Arena arena = {0};
    bool ok = write_document(ctx, &arena, name, scene, packed, out);
    arena_free(&arena);
    return ok;
}
