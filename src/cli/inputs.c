// From paths to one scene: read, size, find the body, merge.
#include "cli/inputs.h"

#include "base/file.h"
#include "base/text.h"
#include "cli/clips.h"
#include "pack/delta.h"
#include "pack/pack.h"
#include "read/mannequin/mannequin.h"
#include "read/read.h"
#include "rigging/body.h"
#include "rigging/merge.h"
#include "scene/motion.h"
#include "scene/size.h"

#include <string.h>

#define BUILTIN "builtin:"

// Metres. A source outside these heights has no real unit, and is given a person's.
#define SHORTEST 0.05f
#define TALLEST 20.0f
#define PERSON 1.8f

bool unpack_scene(Context *ctx, Bytes packed, Form form, Scene *scene) {
    if (form == FORM_DELTA)
        return delta_read(ctx, (const char *)packed.data, scene);
    lope_character *character;
    if (!packed_load(ctx, packed, &character))
        return false;
    packed_to_scene(ctx, character, scene);
    return true;
}

static bool starts_delta_string(Context *ctx, Bytes file) {
    enum { LOOK_AHEAD = 256 };
    file.size = file.size < LOOK_AHEAD ? file.size : LOOK_AHEAD;
    return is_delta_string(text_decode(ctx->arena, file));
}

static bool read_bytes(Context *ctx, Source source, Inputs *input) {
    Bytes file = source.bytes;
    if (starts_delta_string(ctx, file))
        input->form = FORM_DELTA;
    else if (is_packed(file))
        input->form = is_packed_string(file) ? FORM_TIGHT : FORM_BINARY;
    else
        return read_source(ctx, &source, &input->scene);

    input->packed =
        input->form == FORM_BINARY
            ? (Bytes){COPY(ctx->arena, file.data, file.size), file.size}
            : string_bytes(text_without_space(ctx->arena, text_decode(ctx->arena, file)));
    return unpack_scene(ctx, input->packed, input->form, &input->scene);
}

static bool read_input(Context *ctx, Inputs *input) {
    if (text_starts_any_case(input->path, BUILTIN)) {
        if (!text_equal_any_case(input->path + strlen(BUILTIN), "mannequin"))
            return fail(ctx, ERROR_MISMATCH, "the only built-in character is builtin:mannequin");
        read_mannequin(ctx, &input->scene);
        return true;
    }
    if (is_folder(input->path))
        return read_folder(ctx, input->path, &input->scene);
    Arena arena = {0};
    Source source = {.path = input->path};
    bool ok = file_read(ctx, &arena, input->path, &source.bytes) && read_bytes(ctx, source, input);
    arena_free(&arena);
    return ok;
}

static bool measure(Context *ctx, const Options *options, Scene *scene) {
    scene->height = scene_height(scene);
    if (!(scene->height > 1e-12f && scene->height < 1e12f))
        return fail(ctx, ERROR_DAMAGED, "is damaged: its height is %g", scene->height);
    if (options->keep_height || (scene->height >= SHORTEST && scene->height <= TALLEST))
        return true;
    if (!options->height)
        note(ctx,
             "%.4g units tall, so it has no real unit: scaled to %.1f m (--height sets another)",
             scene->height, PERSON);
    scene_scale(ctx->arena, scene, PERSON / scene->height);
    return true;
}

static bool open_input(Context *ctx, const Options *options, Inputs *input) {
    Scene *scene = &input->scene;
    if (!read_input(ctx, input))
        return false;
    if (!scene->joint_count && !scene->mesh.vertex_count)
        return fail(ctx, ERROR_MISMATCH, "holds neither a skeleton nor a mesh");
    // What lope packed has its height, its clips' names and their looping settled already.
    bool is_source = !input->packed.size;
    if (is_source && !measure(ctx, options, scene))
        return false;
    if (is_source)
        body_add_ends(ctx, scene);
    if (!body_find(ctx, scene, NULL, 0))
        return false;
    if (is_source)
        name_clips_after_file(ctx, scene, input->path);
    for (int c = 0; c < scene->clip_count; c++) {
        scene->clips[c].own_file = scene->clip_count == 1;
        if (is_source)
            clip_survey(scene, &scene->clips[c]);
    }
    return true;
}

static bool merge(Context *ctx, const Options *options, Scene *scenes, Inputs *inputs) {
    int count = options->inputs.count;
    *inputs = (Inputs){.path = inputs->path};
    if (!scene_merge(ctx, scenes, options->inputs.items, count, &inputs->scene))
        return false;
    if (inputs->scene.clip_count > MAX_CLIPS)
        return fail(ctx, ERROR_LIMIT, "%s: the inputs pass the limit of %d clips", inputs->path,
                    MAX_CLIPS);
    // On another body, a clip covers other ground.
    for (int c = 0; c < inputs->scene.clip_count; c++)
        clip_survey(&inputs->scene, &inputs->scene.clips[c]);
    return true;
}

bool open_inputs(Context *ctx, const Options *options, Inputs *inputs) {
    int count = options->inputs.count, character = 0;
    Scene *scenes = NEW(ctx->arena, Scene, count);
    for (int i = 0; i < count; i++) {
        Inputs input = {.path = options->inputs.items[i]};
        int old_notes = ctx->notes.count;
        if (!open_input(ctx, options, &input))
            return fail_in(ctx, input.path);
        notes_set_file(ctx, old_notes, input.path);
        scenes[i] = input.scene;
        if (i == 0 || (input.scene.mesh.vertex_count && !scenes[character].mesh.vertex_count)) {
            character = i;
            *inputs = input;
        }
    }
    if (options->roles.count &&
        !body_find(ctx, &scenes[character], options->roles.items, options->roles.count))
        return fail_in(ctx, inputs->path);
    inputs->scene = scenes[character];
    if (count > 1 && !merge(ctx, options, scenes, inputs))
        return false;
    number_equal_clips(ctx, &inputs->scene);
    return true;
}
