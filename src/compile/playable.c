// Takes only those of the compiler's steps that playing needs.
#include "compile/playable.h"

#include "compile/clip_names.h"
#include "compile/figure.h"
#include "compile/inputs.h"
#include "compile/motion_choice.h"
#include "compile/packing.h"
#include "pack/pack.h"

static CompileOptions options_for(CompileOptions options, PlayRequest request) {
    options.fps = 0;
    options.gait = request.gait;
    if (!request.gait) {
        options.no_gait = true;
        options.idle = options.walk = NULL;
        options.runs.count = 0;
    }
    return options;
}

static bool check_playable(Context *ctx, const Character *character, PlayRequest request) {
    const Scene *scene = &character->scene;
    if (request.part == PLAY_JOINTS && !scene->joint_count)
        return fail(ctx, ERROR_MISMATCH, "has no joints; try --vertices");
    if (request.part != PLAY_JOINTS && character->options->figure == FIGURE_NONE &&
        scene->joint_count)
        return fail(ctx, ERROR_MISMATCH, "has no vertices with --figure none; try --joints");
    if (!request.gait && scene->clip_count > 1)
        return fail(ctx, ERROR_MISMATCH, "choose a clip with --clip, from %s",
                    clip_names(ctx, scene, ""));
    return true;
}

static bool select_one_motion(Context *ctx, Character *character, PlayRequest request) {
    const Scene *scene = &character->scene;
    if (scene->gait && !scene->clip_count && !request.gait) {
        set_error(ctx, ERROR_MISMATCH,
                  "holds a gait and no clips; play it with --speed or --drive");
        return fail_in(ctx, character->path);
    }
    if (!character_select_motion(ctx, character))
        return false;
    if (character->change == CHANGE_SUBSET)
        character->change = CHANGE_NONE; // the runtime picks its clip out of the whole file
    return check_playable(ctx, character, request) || fail_in(ctx, character->path);
}

static bool make_figure(Context *ctx, const Character *character, PlayRequest request,
                        Character *drawn) {
    FigureKind kind = figure_kind(character, FIGURE_MESH);
    if (request.part == PLAY_SCRATCH_VERTICES)
        return character_make_scratch_figure(ctx, character, kind, drawn);
    // Joints need no figure, unless they are packed now: the error is measured on it.
    *drawn = *character;
    bool packs = request.gait && character->change != CHANGE_NONE;
    return (request.part == PLAY_JOINTS && !packs) ||
           character_make_figure(ctx, character, kind, drawn);
}

static bool load(Context *ctx, const Character *character, lope_character **loaded) {
    Encoded packed = character->stored;
    if (character->change != CHANGE_NONE &&
        !character_pack(ctx, character, ENCODING_BINARY, &packed))
        return false;
    return packed_load(ctx, packed.bytes, loaded) || fail_in(ctx, character->path);
}

bool compile_playable(Context *ctx, const CompileOptions *options, PlayRequest request,
                      Playable *playable) {
    CompileOptions narrowed = options_for(*options, request);
    Character character, drawn;
    if (!character_open(ctx, &narrowed, &character) ||
        !select_one_motion(ctx, &character, request) ||
        !make_figure(ctx, &character, request, &drawn))
        return false;
    *playable = (Playable){.scene = drawn.scene};
    if (!request.gait && drawn.scene.clip_count)
        playable->clip = drawn.scene.clips;
    bool is_packed = drawn.change == CHANGE_NONE && drawn.stored.encoding != ENCODING_DELTA;
    return !(request.gait || is_packed) || load(ctx, &drawn, &playable->packed);
}
