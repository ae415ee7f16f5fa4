// Applies the options to the inputs: size, gait, clips and figure.
#include "cli/character.h"

#include "base/file.h"
#include "cli/clips.h"
#include "cli/report.h"
#include "figure/figure.h"
#include "gait/build.h"
#include "scene/motion.h"
#include "scene/size.h"

static bool find_gait_clips(Context *ctx, const Options *options, const Scene *scene,
                            GaitClips *clips) {
    // Naming a cycle settles the cycles: --walk alone gives a gait of that walk.
    if (options->walk || options->runs.count)
        clips->run_count = 0;
    if (options->runs.count > COUNT_OF(clips->runs))
        return fail(ctx, ERROR_LIMIT, "a gait takes at most %d runs", COUNT_OF(clips->runs));
    for (int i = 0; i < options->runs.count; i++) {
        int *run = &clips->runs[clips->run_count++];
        if (!find_clip(ctx, scene, options->runs.items[i], run))
            return false;
        if (*run == clips->walk)
            clips->walk = NO_CLIP;
    }
    return (!options->idle || find_clip(ctx, scene, options->idle, &clips->idle)) &&
           (!options->walk || find_clip(ctx, scene, options->walk, &clips->walk));
}

// Whether a gait would be of any use, were its clips there.
static bool allows_gait(const Options *options) {
    bool dumps_clip = options->command == COMMAND_DUMP && !dumps_gait(options);
    return !options->no_gait && !dumps_clip && options->codec != CODEC_DELTA &&
           (!options->clips.count || names_gait(options) || dumps_gait(options));
}

// Sets `used[clip]` for each clip that went into the gait.
static bool choose_gait(Context *ctx, Character *character, bool *used) {
    const Options *options = character->options;
    Scene *scene = &character->scene;
    if (!allows_gait(options)) {
        if (scene->gait && !scene->clip_count)
            return fail(ctx, ERROR_MISMATCH, "holds a gait and no clips%s",
                        options->command == COMMAND_DUMP ? "; play it with --speed or --drive"
                                                         : "");
        scene->gait = NULL;
        return true;
    }
    if (scene->gait && !options->idle && !options->walk && !options->runs.count) {
        if (options->keys || options->plain)
            return fail(
                ctx, ERROR_MISMATCH,
                "its gait is packed already; give --keys and --plain with the source clips");
        if (options->no_lock && scene->gait->plan.locks_feet) {
            Gait *unlocked = COPY(ctx->arena, scene->gait, 1);
            unlocked->plan.locks_feet = false;
            scene->gait = unlocked;
        }
        return true;
    }
    GaitClips clips;
    bool asked = names_gait(options) || dumps_gait(options);
    if (character->packed.size && !asked)
        return true; // whoever packed it chose clips
    if (gait_recognise(scene, &clips) < 2 && !asked)
        return true;
    if (!find_gait_clips(ctx, options, scene, &clips))
        return false;
    GaitOptions how = {options->keys, .plain = options->plain, .no_lock = options->no_lock};
    if (!gait_build(ctx, scene, &clips, how)) {
        if (!asked)
            note(ctx, "no gait: %s", error_line(ctx));
        return !asked;
    }
    for (int c = 0; c < scene->clip_count; c++)
        used[c] = c == clips.idle || c == clips.walk;
    for (int i = 0; i < clips.run_count; i++)
        used[clips.runs[i]] = true;
    return true;
}

typedef LIST(Clip) Clips;

// The clips that --clip names, in that order.
static bool find_named_clips(Context *ctx, const Options *options, const Scene *scene, bool *taken,
                             Clips *clips) {
    for (int i = 0, c; i < options->clips.count; i++) {
        if (!find_clip(ctx, scene, options->clips.items[i], &c))
            return false;
        if (!taken[c])
            LIST_ADD(ctx->arena, *clips, scene->clips[c]);
        taken[c] = true;
    }
    return true;
}

// A still clip beside moving ones is the pose that came with a character, and nobody wants it
// played.
static void add_unnamed_clips(Context *ctx, const Scene *scene, const bool *skipped, bool new_gait,
                              Clips *clips) {
    bool *moves = NEW(ctx->arena, bool, scene->clip_count), any_moves = scene->gait != NULL;
    for (int c = 0; c < scene->clip_count; c++)
        any_moves |= moves[c] = clip_moves(scene, &scene->clips[c]);
    int others = 0;
    for (int c = 0; c < scene->clip_count; c++) {
        const Clip *clip = &scene->clips[c];
        bool is_pose = !moves[c] && any_moves && clip->own_file;
        if (!skipped[c] && !moves[c] && (is_pose || clip->frame_count > 1))
            note(ctx, "\"%s\" does not move%s", clip->name, is_pose ? ", and is left out" : "");
        if (skipped[c] || is_pose)
            continue;
        if (new_gait && !clip->own_file)
            others++;
        else
            LIST_ADD(ctx->arena, *clips, *clip);
    }
    if (others)
        note(ctx, "%d other clip%s left out beside the gait; --gait --clip NAME keeps one", others,
             others == 1 ? " is" : "s are");
}

static bool choose_clips(Context *ctx, Character *character) {
    const Options *options = character->options;
    Scene *scene = &character->scene;
    const Gait *old_gait = scene->gait;
    bool *in_gait = NEW(ctx->arena, bool, scene->clip_count);
    bool *taken = NEW(ctx->arena, bool, scene->clip_count);
    Clips clips = {0};
    if (!find_named_clips(ctx, options, scene, taken, &clips) ||
        !choose_gait(ctx, character, in_gait))
        return false;
    for (int i = 0, c; i < options->skips.count; i++) {
        if (!find_clip(ctx, scene, options->skips.items[i], &c))
            return false;
        taken[c] = true;
    }
    for (int c = 0; c < scene->clip_count; c++)
        taken[c] |=
            in_gait[c] || (options->clips.count && !(scene->gait && scene->clips[c].own_file));
    add_unnamed_clips(ctx, scene, taken, scene->gait && scene->gait != old_gait, &clips);

    character->listed_clips = options->clips.count ? clips.items : scene->clips;
    character->listed_clip_count = options->clips.count ? clips.count : scene->clip_count;
    scene->clips = clips.items;
    scene->clip_count = clips.count;
    return true;
}

static bool edit_clips(Context *ctx, const Options *options, const Scene *scene, Clip *clips,
                       int count) {
    for (int c = 0; c < count; c++) {
        if (options->in_place)
            clip_make_in_place(ctx->arena, scene, &clips[c]);
        if (options->fps && options->command != COMMAND_DUMP &&
            !clip_resample(ctx, scene, &clips[c], (float)options->fps))
            return false;
    }
    return true;
}

static bool apply_options(Context *ctx, Character *character) {
    const Options *options = character->options;
    Scene *scene = &character->scene;
    if (options->drop.count) {
        if (!figure_drop(ctx, scene, options->drop.items, options->drop.count))
            return false;
        scene->height = scene_height(scene);
    }
    if (options->height) {
        if (scene->gait)
            return fail(ctx, ERROR_MISMATCH,
                        "its gait is packed already; give --height with the source clips");
        scene_scale(ctx->arena, scene, (float)options->height / scene->height);
    }
    if (options->command == COMMAND_MAKE)
        note(ctx, "%s: %.3g m tall, %d joints, %s vertices", path_name(character->path),
             scene->height, scene->joint_count,
             with_commas(ctx->arena, (size_t)scene->mesh.vertex_count));
    if (!choose_clips(ctx, character))
        return false;
    if (options->command == COMMAND_INFO)
        return edit_clips(ctx, options, scene, character->listed_clips,
                          character->listed_clip_count);
    return edit_clips(ctx, options, scene, scene->clips, scene->clip_count);
}

// Whether a packed input still holds what is wanted. `dump` picks its clip from the whole file.
static bool stays_packed(const Options *options, const Scene *before, const Scene *after) {
    bool dumps = options->command == COMMAND_DUMP;
    bool same_parts = before->clip_count == after->clip_count && !options->clips.count &&
                      before->gait == after->gait && !options->fps;
    return !options->drop.count && !options->height && !options->in_place &&
           (dumps ? !after->gait || after->gait == before->gait : same_parts);
}

bool open_character(Context *ctx, const Options *options, Character *character) {
    Inputs inputs;
    if (!open_inputs(ctx, options, &inputs))
        return false;
    *character = (Character){options, inputs.path, inputs.scene, .packed = inputs.packed,
                             .form = inputs.form};
    if (!apply_options(ctx, character))
        return fail_in(ctx, inputs.path);
    if (!stays_packed(options, &inputs.scene, &character->scene))
        character->packed = (Bytes){0};
    return true;
}

FigureKind figure_kind(const Character *character, FigureKind usual) {
    const Options *options = character->options;
    FigureKind kind = options->figure       ? options->figure
                      : options->keep.count ? FIGURE_STICK
                      : options->faces      ? FIGURE_MESH
                                            : usual;
    return kind == FIGURE_MESH && !character->scene.mesh.vertex_count ? FIGURE_STICK : kind;
}

bool choose_figure(Context *ctx, const Character *character, FigureKind usual, int usual_faces,
                   Scene *scene) {
    const Options *options = character->options;
    *scene = character->scene;
    FigureKind kind = figure_kind(character, usual);
    int faces = options->faces ? options->faces : usual_faces;
    bool ok = true;
    if (kind == FIGURE_NONE)
        figure_none(ctx, scene);
    else if (kind == FIGURE_STICK)
        ok = figure_stick(ctx, scene, options->keep.items, options->keep.count);
    if (ok && faces && scene->mesh.triangle_count > faces)
        ok = figure_simplify(ctx, scene, faces);
    return ok || fail_in(ctx, character->path);
}
