// Checks a character against Scratch's limits, and reports what it costs.
#include "scratch/budget.h"

#include "draw/strokes.h"
#include "pack/delta.h"
#include "scene/gait.h"
#include "scene/poser.h"
#include "scratch/builder/sprite.h"

#include <string.h>

enum {
    // As in scripts/tight.blocks. Three frames of them stay far below a list's 200,000 items.
    MOST_POINTS = 20000,
    MOST_SHAPES = 40000,
    // Each clip adds to the decoder's lists: 768 tallies, and three values a joint or vertex.
    MOST_CLIPS = 200,
    MOST_CLIP_POINTS = 60000,
    // A longer clip is decoded as it plays (scripts/load.blocks), so every frame of it costs time.
    SHORT_FRAMES = 150,
    SCRATCH_FPS = 30,
    FRAMES_COUNTED = 32, // of each clip, to find the most pen lines
};

static bool changes_size(const Scene *scene, const Clip *clip) {
    for (int i = 0; clip->poses && i < clip->frame_count * scene->joint_count; i++) {
        if (!glms_vec3_eq(clip->poses[i].scale, 1)) {
            return true;
        }
    }
    return false;
}

bool budget_allows(Context *ctx, const Scene *scene) {
    const Mesh *mesh = &scene->mesh;
    if (!scene->gait && scene->clip_count == 0) {
        return fail(ctx, "has no clip for Scratch to play; add an animation file");
    }
    if (mesh->line_count + mesh->quad_count + mesh->triangle_count == 0) {
        return fail(ctx, "has nothing for Scratch to draw; use --figure stick or --figure mesh");
    }
    int influences = mesh->first_influence ? mesh->first_influence[mesh->vertex_count] : 0;
    if (mesh->vertex_count + influences > MOST_POINTS ||
        mesh->line_count + mesh->quad_count + mesh->triangle_count > MOST_SHAPES) {
        return fail(ctx, "%d vertices and %d faces are too many for Scratch; use --faces 200",
                    mesh->vertex_count, mesh->triangle_count);
    }
    int movers = scene->clip_count && scene->clips[0].positions ? mesh->vertex_count
                                                                : 2 * scene->joint_count;
    if (scene->clip_count > MOST_CLIPS || scene->clip_count * movers > MOST_CLIP_POINTS) {
        return fail(ctx, "%d clips are too many for Scratch's lists; choose some with --clip",
                    scene->clip_count);
    }
    if (scene->gait && changes_size(scene, &scene->gait->keys)) {
        return fail(ctx, "the gait resizes joints, which Scratch cannot play; use --codec delta");
    }
    for (const Clip *clip = scene->clips; clip < scene->clips + scene->clip_count; clip++) {
        bool others_have_positions = !scene->gait && scene->clips[0].positions;
        if (changes_size(scene, clip) || (clip->positions != NULL) != others_have_positions) {
            return fail(
                ctx, "clip \"%s\" %s, which Scratch plays only with --codec delta", clip->name,
                changes_size(scene, clip) ? "resizes joints"
                                          : "mixes joint and vertex animation with the rest");
        }
        if (clip->frame_count > SHORT_FRAMES && clip->fps > SCRATCH_FPS + 1) {
            note(ctx,
                 "clip \"%s\" has %.0f frames a second and Scratch shows %d: --fps %d saves "
                 "it decoding the rest",
                 clip->name, clip->fps, SCRATCH_FPS, SCRATCH_FPS);
        }
    }
    return true;
}

static void count_stroke(void *count, Stroke stroke) {
    (void)stroke;
    ++*(int *)count;
}

static int most_pen_lines(const Scene *scene, const Clip *clip) {
    Arena temporary = {0};
    lope_figure figure = mesh_figure(&scene->mesh);
    void *memory = arena_new(&temporary, draw_memory_needed(&figure), 1);
    Poser poser = poser_new(&temporary, scene);
    Framing framing = {0};
    int most = 0, frames = min_int(clip->frame_count, FRAMES_COUNTED);
    for (int i = 0; i < frames; i++) {
        int frame = i * clip->frame_count / frames, count = 0;
        poser_seek(&poser, clip, frame);
        const lope_vec3 *points = (const lope_vec3 *)poser_vertices(&poser);
        if (i == 0) {
            framing = opening_framing(points, figure.vertex_count, scene->height);
        }
        Camera camera = orbit_camera(opening_orbit(&framing, points, figure.vertex_count));
        draw_figure(&camera, &figure, points, memory, (Pen){count_stroke, &count});
        most = max_int(most, count);
    }
    arena_free(&temporary);
    return most;
}

bool budget_report(Context *ctx, const char *string, const Scene *scene, const char *json_name,
                   size_t json_size) {
    size_t string_size = strlen(string);
    if (json_size > MAX_PROJECT_JSON) {
        // Leaves room for the lists that a project saves once it has run.
        size_t fits = (MAX_PROJECT_JSON - (json_size - string_size)) / 1000000 * 1000000 - 1000000;
        if (is_delta_string(string)) {
            return fail(ctx,
                        "%s would be %zu bytes, and Scratch saves %zu; use --codec tight, or "
                        "keep fewer clips with --clip",
                        json_name, json_size, MAX_PROJECT_JSON);
        }
        return fail(ctx, "%s would be %zu bytes, and Scratch saves %zu; use --size %zu", json_name,
                    json_size, MAX_PROJECT_JSON, fits);
    }
    int lines = scene->gait ? most_pen_lines(scene, &scene->gait->keys) : 0;
    for (int i = 0; i < scene->clip_count; i++) {
        lines = max_int(lines, most_pen_lines(scene, &scene->clips[i]));
    }
    note(ctx, "Scratch: string %zu bytes, %s %zu bytes of %zu, up to %d pen lines a frame",
         string_size, json_name, json_size, MAX_PROJECT_JSON, lines);
    return true;
}
