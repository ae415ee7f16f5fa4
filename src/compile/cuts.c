// Chooses the take for each cut, checks its range, and decides when to look for cuts unasked.
#include "compile/cuts.h"

#include "compile/clip_names.h"
#include "compile/joins.h"
#include "gait/build.h"
#include "gait/clip_name.h"
#include "gait/timeline.h"
#include "scene/motion.h"

// A take whose cycles fill less than this share of it holds other motions too.
#define MAX_SHARE_OF_MIXED 0.5f

// The longest take that moves, or the longest of all if none does. NO_CLIP if there are none.
static int longest_take(const Scene *scene) {
    int best = NO_CLIP;
    bool best_moves = false;
    for (int c = 0; c < scene->clip_count; c++) {
        const Clip *clip = &scene->clips[c];
        bool moves = clip_moves(scene, clip);
        if (best == NO_CLIP ||
            (moves == best_moves ? clip_duration(clip) > clip_duration(&scene->clips[best])
                                 : moves)) {
            best = c;
            best_moves = moves;
        }
    }
    return best;
}

// ---- Cuts that are given ----

static bool find_take(Context *ctx, const Scene *scene, const Cut *cut, int longest, int *take) {
    if (cut->take)
        return find_clip(ctx, scene, cut->take, take);
    *take = longest;
    if (longest == NO_CLIP)
        return fail(ctx, ERROR_MISMATCH, "has no take for --cut to cut");
    if (scene->clip_count > 1)
        note(ctx, "cut \"%s\", the longest take; --cut NAME=TAKE:FIRST-LAST cuts another",
             scene->clips[longest].name);
    return true;
}

// `samples` is the frames x joints or vertices of the cuts so far.
static bool check_cut(Context *ctx, const Scene *scene, const Clip *take, const Cut *cut,
                      double *samples) {
    if (cut->frames.first < take->numbers.first || cut->frames.last > take->numbers.last)
        return fail(ctx, ERROR_MISMATCH,
                    "--cut %s wants frames %d-%d, but \"%s\" has frames %d-%d, at %.4g fps",
                    cut->name, cut->frames.first, cut->frames.last, take->name, take->numbers.first,
                    take->numbers.last, take->numbered_fps);
    double frames = clip_cut_length(take, cut->frames);
    *samples += frames * ((take->poses ? scene->joint_count : 0) +
                          (take->positions ? scene->mesh.vertex_count : 0) +
                          (take->morph_weights ? scene->mesh.morph_count : 0));
    if (frames > MAX_FRAMES || *samples > MAX_SAMPLES)
        return fail(
            ctx, ERROR_LIMIT,
            "--cut %s passes the limit of %d frames in a clip, or %d frames x joints in all",
            cut->name, MAX_FRAMES, MAX_SAMPLES);
    return true;
}

static Clip make_cut(Context *ctx, const Character *character, const Clip *take, const Cut *cut) {
    Clip clip = clip_cut(ctx->arena, &character->scene, take, cut->frames);
    if (character->options->in_place)
        clip_start_with(&character->scene, &clip, take);
    clip.name = cut->name;
    clip.own_file = clip.is_cut = true;
    return clip;
}

// The cuts come first, so that they keep their names where another clip has one of them.
static bool add_cuts(Context *ctx, Character *character, const Clip *cuts, int count,
                     const bool *is_replaced) {
    Scene *scene = &character->scene;
    LIST(Clip) clips = {0};
    for (int i = 0; i < count; i++)
        LIST_ADD(ctx->arena, clips, cuts[i]);
    for (int c = 0; c < scene->clip_count; c++)
        if (!is_replaced || !is_replaced[c])
            LIST_ADD(ctx->arena, clips, scene->clips[c]);
    if (clips.count > MAX_CLIPS)
        return fail(ctx, ERROR_LIMIT, "the cuts bring its clips to %d; the limit is %d",
                    clips.count, MAX_CLIPS);
    const Clip *before = COPY(ctx->arena, clips.items, clips.count);
    scene->clips = clips.items;
    scene->clip_count = clips.count;
    number_equal_clips(ctx, scene);
    for (int c = count; c < clips.count; c++)
        if (scene->clips[c].name != before[c].name)
            note(ctx, "a cut has the name \"%s\", so the take of that name is now \"%s\"",
                 before[c].name, scene->clips[c].name);
    character_mark(character, CHANGE_CONTENT);
    return true;
}

static bool make_given_cuts(Context *ctx, Character *character) {
    const Scene *scene = &character->scene;
    int count = character->options->cuts.count, longest = longest_take(scene);
    Clip *clips = NEW(ctx->arena, Clip, count);
    bool *is_replaced = NEW(ctx->arena, bool, scene->clip_count);
    double samples = 0;
    for (int i = 0, take; i < count; i++) {
        const Cut *cut = &character->options->cuts.items[i];
        if (!find_take(ctx, scene, cut, longest, &take) ||
            !check_cut(ctx, scene, &scene->clips[take], cut, &samples))
            return false;
        clips[i] = make_cut(ctx, character, &scene->clips[take], cut);
        is_replaced[take] = true;
    }
    return add_cuts(ctx, character, clips, count, is_replaced);
}

// ---- Cuts that are found ----

typedef struct FoundCuts {
    int take, count;
    Cut cuts[TIMELINE_KINDS];
} FoundCuts;

// Which of an idle, a walk and a run the moving clips other than `take` are named as.
static void find_named_kinds(const Scene *scene, int take, bool named[TIMELINE_KINDS]) {
    for (int c = 0; c < scene->clip_count; c++) {
        Locomotion kind = parse_clip_name(scene->clips[c].name).kind;
        if (c != take && kind < LOCOMOTION_UNKNOWN && clip_moves(scene, &scene->clips[c]))
            named[kind < LOCOMOTION_RUN ? kind : LOCOMOTION_RUN] = true;
    }
}

// A take of one motion is left whole, and so is one that is called a walk or a run and has a pause
// before or after it.
static bool holds_several_motions(const Clip *take, const Timeline *timeline) {
    const bool *found = timeline->found;
    if (found[LOCOMOTION_WALK] == found[LOCOMOTION_RUN])
        return found[LOCOMOTION_WALK];
    return !locomotion_takes_steps(parse_clip_name(take->name).kind) &&
           (found[LOCOMOTION_IDLE] || timeline->share_of_cycles < MAX_SHARE_OF_MIXED);
}

// What the longest take can give a gait that no other clip is named as.
static FoundCuts find_cuts(const Scene *scene) {
    static const char *const names[TIMELINE_KINDS] = {"idle", "walk", "run"};
    FoundCuts found = {.take = longest_take(scene)};
    if (found.take == NO_CLIP)
        return found;
    const Clip *take = &scene->clips[found.take];
    bool named[TIMELINE_KINDS] = {0};
    find_named_kinds(scene, found.take, named);
    // A library that has a walk or a run has been cut up already.
    if (named[LOCOMOTION_WALK] + named[LOCOMOTION_RUN] > take->own_file)
        return found;
    Timeline timeline = timeline_search(scene, take);
    for (int kind = 0; kind < TIMELINE_KINDS && holds_several_motions(take, &timeline); kind++)
        if (timeline.found[kind] && !named[kind])
            found.cuts[found.count++] = (Cut){names[kind], .frames = timeline.frames[kind]};
    return found;
}

static const char *as_options(Arena *arena, const FoundCuts *found) {
    Buffer text = {.arena = arena};
    for (const Cut *cut = found->cuts; cut < found->cuts + found->count; cut++)
        buffer_printf(&text, "%s--cut %s=%d-%d", text.size ? " " : "", cut->name, cut->frames.first,
                      cut->frames.last);
    return buffer_string(&text);
}

// The take stays, as one more clip of a library, for --clip to keep.
static bool make_found_cuts(Context *ctx, Character *character) {
    FoundCuts found = find_cuts(&character->scene);
    if (!found.count)
        return true;
    Clip *take = &character->scene.clips[found.take], clips[TIMELINE_KINDS];
    note(ctx, "found in \"%s\" by their motion: %s", take->name, as_options(ctx->arena, &found));
    for (int i = 0; i < found.count; i++)
        clips[i] = make_cut(ctx, character, take, &found.cuts[i]);
    take->own_file = false;
    return add_cuts(ctx, character, clips, found.count, NULL);
}

bool character_cut_takes(Context *ctx, Character *character) {
    const CompileOptions *options = character->options;
    if (options->cuts.count)
        return make_given_cuts(ctx, character);
    bool needs_cycles =
        options->gait && !options->walk && !options->runs.count && !character->scene.gait;
    return !needs_cycles || make_found_cuts(ctx, character);
}

// One join alone may be a glitch in a capture.
static void note_joins(Context *ctx, const Scene *scene, const Clip *take) {
    enum { MIN_JOINS = 2, MOST_LISTED = 12 };
    Joins joins = find_joins(ctx->arena, scene, take);
    if (joins.count < MIN_JOINS)
        return;
    Buffer list = {.arena = ctx->arena};
    for (int i = 0; i < min_int(joins.count, MOST_LISTED); i++)
        buffer_printf(&list, "%s%d", i ? ", " : "", joins.items[i]);
    note(ctx,
         "\"%s\" may hold several motions, as it jumps at frames %s%s; --cut NAME=%d-%d makes a "
         "clip of the first",
         take->name, buffer_string(&list), joins.count > MOST_LISTED ? " and more" : "",
         take->numbers.first, joins.items[0] - 1);
}

void note_possible_cuts(Context *ctx, const Scene *scene) {
    FoundCuts found = find_cuts(scene);
    if (found.count)
        note(ctx,
             "\"%s\" holds several motions; for a character that walks, add --gait, or %s; "
             "more cuts make clips of the rest",
             scene->clips[found.take].name, as_options(ctx->arena, &found));
    else if (found.take != NO_CLIP && scene->clips[found.take].own_file)
        note_joins(ctx, scene, &scene->clips[found.take]);
}
