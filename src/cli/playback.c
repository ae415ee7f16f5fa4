// Chooses between the scene's evaluator and the runtime, and steps either through time.
#include "cli/playback.h"

#include "compile/clip_names.h"
#include "compile/figure.h"
#include "compile/inputs.h"
#include "compile/motion_choice.h"
#include "compile/packing.h"
#include "pack/pack.h"

#include <string.h>

static void play_source(Playback *playback, double time) {
    if (playback->clip)
        poser_seek(&playback->poser, playback->clip, time * playback->clip->fps);
    const vec3s *vertices = playback->arguments->joints ? NULL : poser_vertices(&playback->poser);
    for (int i = 0; i < playback->point_count; i++) {
        vec3s point = vertices ? vertices[i] : poser_joint(&playback->poser, i);
        playback->points[i] = (lope_vec3){point.x, point.y, point.z};
    }
}

static void play_packed(Playback *playback, double time) {
    if (dumps_gait(playback->arguments)) {
        drive_walker(&playback->drive, &playback->walker, playback->time, time);
        playback->time = time;
        lope_walker_pose(&playback->walker, playback->pose, NULL);
        lope_walker_to_world(&playback->walker, playback->pose);
    } else {
        lope_sample(playback->pose, playback->packed_clip, time, LOPE_HOLD);
    }
    lope_model_matrices(playback->pose, playback->matrices);
    if (playback->arguments->joints) {
        for (int j = 0; j < playback->point_count; j++)
            memcpy(&playback->points[j], &playback->matrices[j].m[12], sizeof(lope_vec3));
    } else {
        lope_skinning_matrices(playback->character, playback->matrices, playback->matrices);
        lope_skin(playback->pose, playback->matrices, playback->points, NULL);
    }
}

void playback_seek(Playback *playback, double time) {
    (playback->character ? play_packed : play_source)(playback, time);
}

static bool start_gait(Context *ctx, Playback *playback) {
    const Arguments *arguments = playback->arguments;
    lope_walker_init(&playback->walker, playback->character);
    if (arguments->drive)
        return read_drive(ctx, arguments->drive, &playback->drive);
    lope_walker_place(&playback->walker, (lope_vec3){0, 0, 0}, 0, (float)arguments->speed, 0);
    LIST_ADD(ctx->arena, playback->drive, (DriveStep){0, {0, 0, (float)arguments->speed}});
    return true;
}

static bool start_runtime(Context *ctx, const Character *figure, Playback *playback) {
    Encoded packed = figure->stored;
    if (figure->change != CHANGE_NONE && !character_pack(ctx, figure, ENCODING_BINARY, &packed))
        return false;
    if (!packed_load(ctx, packed.bytes, &playback->character))
        return fail_in(ctx, figure->path);
    lope_use_simd(playback->character, true);
    size_t size = lope_pose_size(playback->character);
    playback->pose = lope_pose_init(playback->character, arena_new(ctx->arena, size, 1), size);
    playback->matrices = NEW(ctx->arena, lope_mat4, lope_joint_count(playback->character));
    playback->packed_clip =
        playback->clip ? lope_find_clip(playback->character, playback->clip->name) : LOPE_NONE;
    return !dumps_gait(playback->arguments) || start_gait(ctx, playback);
}

// Here --fps is the step between rows, and resamples nothing. A clip is played without a gait.
static CompileOptions playback_options(const Arguments *arguments) {
    CompileOptions options = arguments->compile;
    options.fps = 0;
    if (!dumps_gait(arguments)) {
        options.no_gait = true;
        options.gait = false;
        options.idle = options.walk = NULL;
        options.runs.count = 0;
    }
    return options;
}

static bool check_playable(Context *ctx, const Arguments *arguments, const Scene *scene) {
    if (arguments->joints && !scene->joint_count)
        return fail(ctx, ERROR_MISMATCH, "has no joints; try --vertices");
    if (!arguments->joints && arguments->compile.figure == FIGURE_NONE && scene->joint_count)
        return fail(ctx, ERROR_MISMATCH, "has no vertices with --figure none; try --joints");
    if (!dumps_gait(arguments) && scene->clip_count > 1)
        return fail(ctx, ERROR_MISMATCH, "choose a clip with --clip, from %s",
                    clip_names(ctx, scene, ""));
    return true;
}

static bool select_motion(Context *ctx, const Arguments *arguments, Character *character) {
    const Scene *scene = &character->scene;
    if (scene->gait && !scene->clip_count && !dumps_gait(arguments)) {
        set_error(ctx, ERROR_MISMATCH,
                  "holds a gait and no clips; play it with --speed or --drive");
        return fail_in(ctx, character->path);
    }
    if (!character_select_motion(ctx, character))
        return false;
    if (character->change == CHANGE_SUBSET)
        character->change = CHANGE_NONE; // the runtime picks its clip out of the whole file
    return check_playable(ctx, arguments, scene) || fail_in(ctx, character->path);
}

static bool make_figure(Context *ctx, const Arguments *arguments, const Character *character,
                        Character *figure) {
    FigureKind kind = figure_kind(character, FIGURE_MESH);
    if (arguments->strokes)
        return character_make_scratch_figure(ctx, character, kind, figure);
    // Joints need no figure, unless they are packed now: the error is measured on it.
    *figure = *character;
    bool packs = dumps_gait(arguments) && character->change != CHANGE_NONE;
    return (arguments->joints && !packs) || character_make_figure(ctx, character, kind, figure);
}

bool playback_start(Context *ctx, const Arguments *arguments, Playback *playback) {
    CompileOptions options = playback_options(arguments);
    Character character, figure;
    if (!character_open(ctx, &options, &character) || !select_motion(ctx, arguments, &character) ||
        !make_figure(ctx, arguments, &character, &figure))
        return false;

    *playback = (Playback){.arguments = arguments, .scene = figure.scene};
    const Scene *scene = &playback->scene;
    playback->clip = dumps_gait(arguments) || !scene->clip_count ? NULL : scene->clips;
    playback->point_count = arguments->joints ? scene->joint_count : scene->mesh.vertex_count;
    playback->points = NEW(ctx->arena, lope_vec3, playback->point_count);
    if (dumps_gait(arguments) ||
        (figure.change == CHANGE_NONE && figure.stored.encoding != ENCODING_DELTA))
        return start_runtime(ctx, &figure, playback);
    playback->poser = poser_new(ctx->arena, scene);
    return true;
}
