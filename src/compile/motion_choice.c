// Chooses the gait and the clips.
#include "compile/motion_choice.h"

#include "compile/clip_names.h"
#include "compile/cuts.h"
#include "compile/unused_options.h"
#include "gait/build.h"
#include "gait/moves.h"
#include "scene/motion.h"

// ---- The gait ----

// Overrules the recognised clips with those that the options name. Naming a cycle settles the
// cycles: a walk alone gives a gait of that walk.
static bool find_named_gait_clips(Context *ctx, const CompileOptions *options, const Scene *scene,
                                  GaitClips *clips) {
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

// Whoever names clips wants clips, unless they ask for a gait as well.
static bool allows_gait(const CompileOptions *options) {
    return !options->no_gait && options->codec != CODEC_DELTA &&
           (!options->clips.count || options_demand_gait(options));
}

static bool leave_out_gait(Context *ctx, Character *character) {
    Scene *scene = &character->scene;
    if (!scene->gait)
        return true;
    if (!scene->clip_count)
        return fail(ctx, ERROR_MISMATCH, "holds a gait and no clips");
    if (character->options->codec == CODEC_DELTA)
        note(ctx, "its gait is left out, as a delta string holds none");
    scene->gait = NULL;
    character_mark(character, CHANGE_SUBSET);
    return true;
}

static bool keep_packed_gait(Context *ctx, Character *character) {
    const CompileOptions *options = character->options;
    Scene *scene = &character->scene;
    if (options->keys || options->plain)
        return fail(ctx, ERROR_MISMATCH,
                    "its gait is packed already; give --keys and --plain with the source clips");
    if ((options->no_lock && scene->gait->plan.locks_feet) ||
        (options->procedural && scene->gait->moves)) {
        Gait *gait = COPY(ctx->arena, scene->gait, 1);
        gait->plan.locks_feet &= !options->no_lock;
        gait->moves = NULL;
        scene->gait = gait;
        character_mark(character, CHANGE_CONTENT);
    }
    return true;
}

// Gives a new gait the moves of the clips that are not in it. One that came as a file of its own
// stays a clip too, unless it is skipped. A library's is left out anyway, so to skip that one can
// only mean its move.
static bool add_moves(Context *ctx, const CompileOptions *options, Scene *scene, bool *in_gait) {
    bool *taken = COPY(ctx->arena, in_gait, scene->clip_count);
    bool *used = NEW(ctx->arena, bool, scene->clip_count);
    for (int i = 0, c; i < options->skips.count; i++) {
        if (!find_clip(ctx, scene, options->skips.items[i], &c))
            return false;
        taken[c] |= !scene->clips[c].own_file;
    }
    gait_add_moves(ctx, scene, taken, used);
    for (int c = 0; c < scene->clip_count; c++)
        in_gait[c] |= used[c] && !scene->clips[c].own_file;
    return true;
}

// Sets `in_gait[clip]` for each clip that went into it. A gait that nobody demanded may come to
// nothing, with a note.
static bool build_gait(Context *ctx, Character *character, bool *in_gait) {
    const CompileOptions *options = character->options;
    Scene *scene = &character->scene;
    bool demanded = options_demand_gait(options);
    if (character->stored.bytes.size && !demanded && !options->cuts.count)
        return true; // whoever packed it chose clips
    GaitClips clips;
    int found = gait_recognise(scene, &clips);
    if (found && clips.stepless != NO_CLIP && !options_name_gait_clips(options))
        note(ctx, "%s\"%s\" holds no cycle of a walk or a run, whatever its name says",
             found < 2 && !demanded ? "no gait: " : "", scene->clips[clips.stepless].name);
    if (found < 2 && !demanded)
        return true;
    if (!find_named_gait_clips(ctx, options, scene, &clips))
        return false;
    GaitOptions how = {options->keys, .plain = options->plain, .no_lock = options->no_lock};
    if (!gait_build(ctx, scene, &clips, how)) {
        if (!demanded)
            note(ctx, "no gait: %s", ctx->error.cause);
        return !demanded;
    }
    character_mark(character, CHANGE_CONTENT);
    for (int c = 0; c < scene->clip_count; c++)
        in_gait[c] = c == clips.idle || c == clips.walk;
    for (int i = 0; i < clips.run_count; i++)
        in_gait[clips.runs[i]] = true;
    return options->procedural || add_moves(ctx, options, scene, in_gait);
}

static bool select_gait(Context *ctx, Character *character, bool *in_gait) {
    if (!allows_gait(character->options))
        return leave_out_gait(ctx, character);
    if (character->scene.gait && !options_name_gait_clips(character->options))
        return keep_packed_gait(ctx, character);
    return build_gait(ctx, character, in_gait);
}

// ---- The clips ----

typedef struct ClipSelection {
    LIST(Clip) kept;
    bool *decided; // a clip of the scene each: it is kept, or left out, already
} ClipSelection;

// In the order that they were named.
static bool keep_named_clips(Context *ctx, const Scene *scene, Strings names,
                             ClipSelection *selection) {
    for (int i = 0, c; i < names.count; i++) {
        if (!find_clip(ctx, scene, names.items[i], &c))
            return false;
        if (!selection->decided[c])
            LIST_ADD(ctx->arena, selection->kept, scene->clips[c]);
        selection->decided[c] = true;
    }
    return true;
}

static bool skip_named_clips(Context *ctx, const Scene *scene, Strings names,
                             ClipSelection *selection) {
    for (int i = 0, c; i < names.count; i++) {
        if (!find_clip(ctx, scene, names.items[i], &c))
            return false;
        selection->decided[c] = true;
    }
    return true;
}

// A still clip beside moving ones is the pose that came with a character, and nobody wants it
// played. Beside a new gait, a library's clips are left out, and those given as files stay.
static void decide_other_clips(Context *ctx, const Scene *scene, bool has_new_gait,
                               ClipSelection *selection) {
    bool *moves = NEW(ctx->arena, bool, scene->clip_count), any_moves = scene->gait != NULL;
    for (int c = 0; c < scene->clip_count; c++) {
        moves[c] = clip_moves(scene, &scene->clips[c]);
        any_moves |= moves[c];
    }
    int left_out = 0;
    for (int c = 0; c < scene->clip_count; c++) {
        const Clip *clip = &scene->clips[c];
        if (selection->decided[c])
            continue;
        bool is_pose = !moves[c] && any_moves && clip->own_file && !clip->is_cut;
        bool is_spare = has_new_gait && !clip->own_file;
        if (!moves[c] && !is_spare && (is_pose || clip->frame_count > 1))
            note(ctx, "\"%s\" does not move%s", clip->name, is_pose ? ", and is left out" : "");
        if (is_pose)
            continue;
        if (is_spare)
            left_out++;
        else
            LIST_ADD(ctx->arena, selection->kept, *clip);
    }
    if (left_out)
        note(ctx, "%d other clip%s left out beside the gait; --gait --clip NAME keeps one",
             left_out, left_out == 1 ? " is" : "s are");
}

static bool select_gait_and_clips(Context *ctx, Character *character) {
    const CompileOptions *options = character->options;
    Scene *scene = &character->scene;
    const Gait *old_gait = scene->gait;
    bool *in_gait = NEW(ctx->arena, bool, scene->clip_count);
    ClipSelection selection = {.decided = NEW(ctx->arena, bool, scene->clip_count)};
    if (!keep_named_clips(ctx, scene, options->clips, &selection) ||
        !select_gait(ctx, character, in_gait) ||
        !skip_named_clips(ctx, scene, options->skips, &selection))
        return false;
    for (int c = 0; c < scene->clip_count; c++) {
        bool stays_unnamed = !options->clips.count || (scene->gait && scene->clips[c].own_file);
        selection.decided[c] |= in_gait[c] || !stays_unnamed;
    }
    decide_other_clips(ctx, scene, scene->gait && scene->gait != old_gait, &selection);

    if (options->clips.count || selection.kept.count != scene->clip_count)
        character_mark(character, CHANGE_SUBSET);
    scene->clips = selection.kept.items;
    scene->clip_count = selection.kept.count;
    return true;
}

// Says how to get the gait that the options, or the want of cuts, kept from being built.
static void note_missed_gait(Context *ctx, const Character *character) {
    const CompileOptions *options = character->options;
    const Scene *scene = &character->scene;
    if (scene->gait || options->no_gait || options->codec == CODEC_DELTA)
        return;
    GaitClips clips;
    if (!options->clips.count && !options->cuts.count && !character->stored.bytes.size)
        note_possible_cuts(ctx, scene);
    else if (options->clips.count > 1 && gait_recognise(scene, &clips) > 1)
        note(ctx, "no gait, as --clip asks for clips alone; add --gait to get one beside them, or "
                  "name them with --idle, --walk and --run instead");
}

bool character_edit_clips(Context *ctx, const Character *character, Clip *clips, int count) {
    const CompileOptions *options = character->options;
    for (int c = 0; c < count; c++) {
        if (options->in_place)
            clip_make_in_place(ctx->arena, &character->scene, &clips[c]);
        if (options->fps && !clip_resample(ctx, &character->scene, &clips[c], (float)options->fps))
            return fail_in(ctx, character->path);
    }
    return true;
}

bool character_select_motion(Context *ctx, Character *character) {
    Scene *scene = &character->scene;
    if (!select_gait_and_clips(ctx, character))
        return fail_in(ctx, character->path);
    note_missed_gait(ctx, character);
    note_unused_options(ctx, character);
    if (character->options->in_place || character->options->fps)
        character_mark(character, CHANGE_CONTENT);
    return character_edit_clips(ctx, character, scene->clips, scene->clip_count) &&
           validate_step(ctx, scene);
}
