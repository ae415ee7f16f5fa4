// lope dump: joints, vertices or pen strokes over time, as CSV.
#include "cli/clips.h"
#include "cli/commands.h"
#include "cli/drive.h"
#include "cli/packing.h"
#include "draw/strokes.h"
#include "pack/pack.h"
#include "scene/poser.h"

#include <stdio.h>
#include <string.h>

#define GAIT_FPS 30.0

// Plays a source by the scene's evaluator, and anything packed by the runtime that games link.
typedef struct Player {
    const Options *options;
    Scene scene;
    const Clip *clip; // NULL for the gait, and where there are no clips
    Poser poser;

    lope_character *character; // NULL for a source
    lope_pose *pose;
    lope_mat4 *matrices;
    int packed_clip;
    lope_walker walker;
    Drive drive;
    double time;

    lope_vec3 *points; // the joints or the vertices, whichever are asked for
    int point_count;
} Player;

static void play_source(Player *player, double time) {
    if (player->clip)
        poser_seek(&player->poser, player->clip, time * player->clip->fps);
    const vec3s *vertices = player->options->joints ? NULL : poser_vertices(&player->poser);
    for (int i = 0; i < player->point_count; i++) {
        vec3s point = vertices ? vertices[i] : poser_joint(&player->poser, i);
        player->points[i] = (lope_vec3){point.x, point.y, point.z};
    }
}

static void play_packed(Player *player, double time) {
    if (dumps_gait(player->options)) {
        drive_walker(&player->drive, &player->walker, player->time, time);
        player->time = time;
        lope_walker_pose(&player->walker, player->pose, NULL);
        lope_walker_to_world(&player->walker, player->pose);
    } else {
        lope_sample(player->pose, player->packed_clip, time, LOPE_HOLD);
    }
    lope_model_matrices(player->pose, player->matrices);
    if (player->options->joints) {
        for (int j = 0; j < player->point_count; j++)
            memcpy(&player->points[j], &player->matrices[j].m[12], sizeof(lope_vec3));
    } else {
        lope_skinning_matrices(player->character, player->matrices, player->matrices);
        lope_skin(player->pose, player->matrices, player->points, NULL);
    }
}

static void play(Player *player, double time) {
    (player->character ? play_packed : play_source)(player, time);
}

static bool start_gait(Context *ctx, Player *player) {
    const Options *options = player->options;
    lope_walker_init(&player->walker, player->character);
    if (options->drive)
        return read_drive(ctx, options->drive, &player->drive);
    lope_walker_place(&player->walker, (lope_vec3){0, 0, 0}, 0, (float)options->speed, 0);
    LIST_ADD(ctx->arena, player->drive, (Order){0, {0, 0, (float)options->speed}});
    return true;
}

static bool start_runtime(Context *ctx, const Character *character, Player *player) {
    Bytes packed = character->packed;
    if (!is_as_packed(character, &player->scene) &&
        !pack_character(ctx, character, &player->scene, FORM_BINARY, &packed))
        return false;
    if (!packed_load(ctx, packed, &player->character))
        return fail_in(ctx, character->path);
    lope_use_simd(player->character, true);
    size_t size = lope_pose_size(player->character);
    player->pose = lope_pose_init(player->character, arena_new(ctx->arena, size, 1), size);
    player->matrices = NEW(ctx->arena, lope_mat4, lope_joint_count(player->character));
    player->packed_clip =
        player->clip ? lope_find_clip(player->character, player->clip->name) : LOPE_NONE;
    return !dumps_gait(player->options) || start_gait(ctx, player);
}

static bool check_playable(Context *ctx, const Options *options, const Character *character) {
    const Scene *scene = &character->scene;
    if (options->joints && !scene->joint_count)
        return fail(ctx, ERROR_MISMATCH, "has no joints; try --vertices");
    if (!options->joints && options->figure == FIGURE_NONE && scene->joint_count)
        return fail(ctx, ERROR_MISMATCH, "has no vertices with --figure none; try --joints");
    if (!dumps_gait(options) && scene->clip_count > 1)
        return fail(ctx, ERROR_MISMATCH, "choose a clip with --clip, from %s",
                    clip_names(ctx, scene, ""));
    return true;
}

static bool start(Context *ctx, const Character *character, Player *player) {
    const Options *options = character->options;
    *player = (Player){.options = options, .scene = character->scene};
    if (!check_playable(ctx, options, character))
        return fail_in(ctx, character->path);
    if (options->strokes) {
        if (!choose_scratch_figure(ctx, character, FIGURE_MESH, &player->scene))
            return false;
    } else if ((!options->joints || (dumps_gait(options) && !character->packed.size)) &&
               !choose_figure(ctx, character, FIGURE_MESH, 0, &player->scene)) {
        return false;
    }
    const Scene *scene = &player->scene;
    player->clip = dumps_gait(options) || !scene->clip_count ? NULL : scene->clips;
    player->point_count = options->joints ? scene->joint_count : scene->mesh.vertex_count;
    player->points = NEW(ctx->arena, lope_vec3, player->point_count);
    if (dumps_gait(options) || (is_as_packed(character, scene) && character->form != FORM_DELTA))
        return start_runtime(ctx, character, player);
    player->poser = poser_new(ctx->arena, scene);
    return true;
}

typedef struct Row {
    int frame;
    double time;
} Row;

static void print_field(const char *text) {
    if (!strpbrk(text, ",\"\n")) {
        fputs(text, stdout);
        return;
    }
    putchar('"');
    for (; *text; text++) {
        if (*text == '"')
            putchar('"');
        putchar(*text);
    }
    putchar('"');
}

static void print_points(const Player *player, Row row) {
    for (int i = 0; i < player->point_count; i++) {
        printf("%d,%.6f,", row.frame, row.time);
        if (player->options->joints)
            print_field(player->scene.joints[i].name);
        else
            printf("%d", i);
        printf(",%.7g,%.7g,%.7g\n", player->points[i].x, player->points[i].y, player->points[i].z);
    }
}

static void print_stroke(void *user, Stroke stroke) {
    const Row *row = user;
    printf("%d,%.6f,%.3f,%.3f,%.3f,%.3f,%.3f,#%06lx\n", row->frame, row->time, stroke.x0, stroke.y0,
           stroke.x1, stroke.y1, stroke.size, (unsigned long)stroke.colour);
}

bool run_dump(Context *ctx, const Options *options) {
    Character character;
    Player player;
    if (!open_character(ctx, options, &character) || !start(ctx, &character, &player))
        return false;

    double fps = options->fps ? options->fps : player.clip ? player.clip->fps : GAIT_FPS;
    double seconds = player.clip ? clip_duration(player.clip) : options->seconds;
    int frames = options->at.count ? options->at.count : 1 + (int)fmin(seconds * fps + 1e-3, 1e9);
    lope_figure figure = mesh_figure(&player.scene.mesh);
    void *memory = options->strokes ? arena_new(ctx->arena, draw_memory_needed(&figure), 1) : NULL;
    play(&player, 0);
    Framing framing = opening_framing(player.points, player.point_count, player.scene.height);

    puts(options->strokes ? "frame,time,x0,y0,x1,y1,size,colour" : "frame,time,name,x,y,z");
    for (int frame = 0; frame < frames && !ferror(stdout); frame++) {
        Row row = {frame, options->at.count ? options->at.items[frame] : frame / fps};
        play(&player, row.time);
        if (options->strokes) {
            Camera camera =
                orbit_camera(opening_orbit(&framing, player.points, player.point_count));
            draw_figure(&camera, &figure, player.points, memory, (Pen){print_stroke, &row});
        } else {
            print_points(&player, row);
        }
    }
    return true;
}
