// Steps a playable character through time.
#include "cli/playback.h"

#include "compile/playable.h"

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
    LIST_ADD(ctx->arena, playback->drive, (DriveStep){.velocity = {0, 0, (float)arguments->speed}});
    return true;
}

static bool start_runtime(Context *ctx, Playback *playback) {
    lope_use_simd(playback->character, true);
    size_t size = lope_pose_size(playback->character);
    playback->pose = lope_pose_init(playback->character, arena_new(ctx->arena, size, 1), size);
    playback->matrices = NEW(ctx->arena, lope_mat4, lope_joint_count(playback->character));
    playback->packed_clip =
        playback->clip ? lope_find_clip(playback->character, playback->clip->name) : LOPE_NONE;
    return !dumps_gait(playback->arguments) || start_gait(ctx, playback);
}

bool playback_start(Context *ctx, const Arguments *arguments, Playback *playback) {
    PlayedPart part = arguments->joints    ? PLAY_JOINTS
                      : arguments->strokes ? PLAY_SCRATCH_VERTICES
                                           : PLAY_VERTICES;
    Playable playable;
    if (!compile_playable(ctx, &arguments->compile, (PlayRequest){part, dumps_gait(arguments)},
                          &playable))
        return false;

    *playback = (Playback){arguments, playable.scene, playable.clip, .character = playable.packed};
    const Scene *scene = &playback->scene;
    playback->point_count = arguments->joints ? scene->joint_count : scene->mesh.vertex_count;
    playback->points = NEW(ctx->arena, lope_vec3, playback->point_count);
    if (playback->character)
        return start_runtime(ctx, playback);
    playback->poser = poser_new(ctx->arena, scene);
    return true;
}
