// Reads each input, gives it a size and a body, and merges them.
#include "compile/inputs.h"

#include "base/file.h"
#include "base/text.h"
#include "compile/clip_names.h"
#include "compile/cuts.h"
#include "figure/figure.h"
#include "read/mannequin/mannequin.h"
#include "read/read.h"
#include "rigging/body/body.h"
#include "rigging/merge.h"
#include "scene/motion.h"
#include "scene/size.h"

#include <string.h>

#define BUILTIN "builtin:"

// Metres. A source outside these heights has no real unit, and is given a person's.
#define MIN_REAL_HEIGHT 0.05f
#define MAX_REAL_HEIGHT 20.0f
#define PERSON_HEIGHT 1.8f

static bool read_file(Context *ctx, Character *input) {
    Arena arena = {0};
    Source source = {.path = input->path, .keep_hidden = input->options->keep_hidden};
    bool ok = file_read(ctx, &arena, input->path, &source.bytes);
    if (ok) {
        input->stored = encoded_from_file(ctx->arena, source.bytes);
        ok = input->stored.bytes.size ? decode_scene(ctx, input->stored, &input->scene)
                                      : read_source(ctx, &source, &input->scene);
    }
    arena_free(&arena);
    return ok;
}

static bool read_input(Context *ctx, Character *input) {
    if (text_starts_any_case(input->path, BUILTIN)) {
        if (!text_equal_any_case(input->path + strlen(BUILTIN), "mannequin"))
            return fail(ctx, ERROR_FILE, "the only built-in character is builtin:mannequin");
        read_mannequin(ctx, &input->scene);
        return true;
    }
    return is_folder(input->path) ? read_folder(ctx, input->path, &input->scene)
                                  : read_file(ctx, input);
}

static bool give_real_height(Context *ctx, const CompileOptions *options, Scene *scene) {
    scene->height = scene_height(scene);
    if (!(scene->height > 1e-12f && scene->height < 1e12f))
        return fail(ctx, ERROR_DAMAGED, "is damaged: its height is %g", scene->height);
    if (options->keep_height ||
        (scene->height >= MIN_REAL_HEIGHT && scene->height <= MAX_REAL_HEIGHT))
        return true;
    if (!options->height)
        note(ctx,
             "%.4g units tall, so it has no real unit: scaled to %.1f m (--height sets another)",
             scene->height, PERSON_HEIGHT);
    scene_scale(ctx->arena, scene, PERSON_HEIGHT / scene->height);
    return true;
}

static void analyse_clips(Scene *scene) {
    for (int c = 0; c < scene->clip_count; c++)
        clip_analyse(scene, &scene->clips[c]);
}

// Works out what a source leaves unsaid. What lope packed has all this settled already.
static bool complete_source(Context *ctx, Character *input) {
    Scene *scene = &input->scene;
    character_mark(input, CHANGE_CONTENT);
    if (!give_real_height(ctx, input->options, scene))
        return false;
    body_find_adding_ends(ctx, scene);
    name_clips_after_file(ctx, scene, input->path);
    analyse_clips(scene);
    return true;
}

static void mark_own_file(Scene *scene) {
    int moving_count = 0, only = 0;
    for (int c = 0; c < scene->clip_count; c++)
        if (clip_moves(scene, &scene->clips[c])) {
            only = c;
            moving_count++;
        }
    if (scene->clip_count == 1 || moving_count == 1)
        scene->clips[only].own_file = true;
}

static void number_unnumbered_frames(Scene *scene) {
    for (int c = 0; c < scene->clip_count; c++) {
        Clip *clip = &scene->clips[c];
        if (clip->numbered_fps > 0)
            continue;
        clip->numbers = (FrameRange){0, clip->frame_count - 1};
        clip->numbered_fps = clip->fps;
    }
}

static bool open_input(Context *ctx, Character *input) {
    Scene *scene = &input->scene;
    if (!read_input(ctx, input))
        return false;
    if (!scene->joint_count && !scene->mesh.vertex_count)
        return fail(ctx, ERROR_UNSUPPORTED, "holds neither a skeleton nor a mesh");
    if (!(input->stored.bytes.size ? body_find(ctx, scene, NULL, 0) : complete_source(ctx, input)))
        return false;
    mark_own_file(scene);
    number_unnumbered_frames(scene);
    return validate_step(ctx, scene);
}

// Sets `character` to the first input with a mesh, or else to the first of all.
static bool open_inputs(Context *ctx, const CompileOptions *options, Scene *scenes,
                        Character *character) {
    int chosen = 0;
    for (int i = 0; i < options->inputs.count; i++) {
        Character input = {options, .path = options->inputs.items[i]};
        int first_note = ctx->notes.count;
        if (!open_input(ctx, &input))
            return fail_in(ctx, input.path);
        notes_set_file(ctx, first_note, input.path);
        scenes[i] = input.scene;
        if (i == 0 || (input.scene.mesh.vertex_count && !scenes[chosen].mesh.vertex_count)) {
            chosen = i;
            *character = input;
        }
    }
    if (options->roles.count &&
        !body_find(ctx, &scenes[chosen], options->roles.items, options->roles.count))
        return fail_in(ctx, character->path);
    character->scene = scenes[chosen];
    return true;
}

static bool merge_inputs(Context *ctx, Scene *scenes, Character *character) {
    Strings paths = character->options->inputs;
    character->stored = (Encoded){0};
    character_mark(character, CHANGE_CONTENT);
    if (!scene_merge(ctx, scenes, paths.items, paths.count, &character->scene))
        return false;
    analyse_clips(&character->scene); // on another body, a clip covers other ground
    return true;
}

static bool drop_and_rescale(Context *ctx, Character *character) {
    const CompileOptions *options = character->options;
    Scene *scene = &character->scene;
    if (options->drop.count) {
        character_mark(character, CHANGE_CONTENT);
        if (!figure_drop(ctx, scene, options->drop.items, options->drop.count))
            return false;
        scene->height = scene_height(scene);
    }
    if (options->height) {
        character_mark(character, CHANGE_CONTENT);
        if (scene->gait)
            return fail(ctx, ERROR_MISMATCH,
                        "its gait is packed already; give --height with the source clips");
        scene_scale(ctx->arena, scene, (float)options->height / scene->height);
    }
    return validate_step(ctx, scene);
}

bool character_open(Context *ctx, const CompileOptions *options, Character *character) {
    Scene *scenes = NEW(ctx->arena, Scene, options->inputs.count);
    *character = (Character){.options = options};
    if (!options_check(ctx, options) || !open_inputs(ctx, options, scenes, character))
        return false;
    if (options->inputs.count > 1 && !merge_inputs(ctx, scenes, character))
        return false;
    number_equal_clips(ctx, &character->scene);
    return (character_cut_takes(ctx, character) && drop_and_rescale(ctx, character)) ||
           fail_in(ctx, character->path);
}
