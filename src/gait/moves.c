// Picks the clips worth searching, and runs the searches for cycles and for poses.
#include "gait/moves.h"

#include "gait/extract.h"
#include "gait/move_cycles.h"
#include "gait/move_poses.h"

// A library's clip in another style ("Rifle_Strafe") is not wanted, but one given as a file is.
static void list_clips(MoveSearch *search, const bool *taken) {
    const Scene *scene = search->rig->scene;
    const lopei_gait *plan = &search->forward->plan;
    const char *style = "";
    for (int i = 0; i < plan->cycle_count; i++)
        style = arena_printf(search->rig->arena, "%s %s", style, plan->cycles[i].name);
    for (int c = 0; c < scene->clip_count; c++) {
        const Clip *clip = &scene->clips[c];
        MoveClip move = {clip, .name = parse_move_name(clip->name, style)};
        if (!taken[c] && clip->poses && !move.name.is_other &&
            (clip->own_file || !move.name.extra_words))
            LIST_ADD(search->rig->arena, search->clips, move);
    }
}

// Finds again the soles that the gait was built with.
static bool find_soles(MoveSearch *search) {
    const GaitRig *rig = search->rig;
    Context quiet = {.arena = rig->arena};
    const Clip *clip = rig->scene->clips;
    while (clip->name != search->forward->plan.cycles->name)
        clip++;
    SampledLoop *slowest = NEW(rig->arena, SampledLoop, 1);
    if (!loop_extract(&quiet, rig, clip, slowest))
        return false;
    Sole *soles = NEW(rig->arena, Sole, LOPE_MAX_FEET);
    soles_find(rig, slowest, soles);
    soles_measure_legs(rig, search->forward->keys.poses, soles);
    search->slowest = slowest;
    search->soles = soles;
    return true;
}

// The keys take the idle's scales, so that a character that has none does not come to pay for them.
static const GaitMoves *keep_moves(Arena *arena, const MoveSearch *search) {
    int joints = search->rig->scene->joint_count;
    GaitMoves *moves = NEW(arena, GaitMoves, 1);
    moves->plan = search->plan;
    moves->keys = (Clip){.name = "moves", .frame_count = search->plan.pose_count, .fps = 1};
    moves->keys.poses = COPY(arena, search->keys.items, search->keys.count);
    for (int i = 0; i < search->keys.count; i++)
        moves->keys.poses[i].scale = search->forward->keys.poses[i % joints].scale;
    gait_align(moves->keys.poses, moves->keys.frame_count, search->forward->keys.poses, joints);
    return moves;
}

void gait_add_moves(Context *ctx, Scene *scene, const bool *taken, bool *used) {
    const lopei_gait *plan = &scene->gait->plan;
    Arena arena = {0};
    Context quiet = {.arena = &arena};
    GaitRig rig;
    MoveSearch search = {&rig, scene->gait,
                         .plan.key_count = min_int(plan->key_count, LOPEI_MAX_MOVE_KEYS)};
    if (plan->locks_feet && plan->foot_count == 2 && gait_rig_init(&quiet, &arena, scene, &rig))
        list_clips(&search, taken);
    if (search.clips.count && find_soles(&search)) {
        find_move_cycles(ctx, &search);
        find_move_poses(ctx, &search);
    }
    if (search.plan.pose_count) {
        Gait *gait = COPY(ctx->arena, scene->gait, 1);
        gait->moves = keep_moves(ctx->arena, &search);
        scene->gait = gait;
    }
    for (int i = 0; i < search.clips.count; i++)
        used[search.clips.items[i].clip - scene->clips] = search.clips.items[i].is_used;
    arena_free(&arena);
}
