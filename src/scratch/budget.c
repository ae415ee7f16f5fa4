// Checks a character against Scratch's limits, and reports what it costs.
#include "scratch/budget.h"

#include "pack/delta.h"
#include "scene/motion.h"
#include "scratch/builder/sprite.h"
#include "scratch/cost.h"

#include <string.h>

bool budget_allows(Context *ctx, const Scene *scene) {
    const Mesh *mesh = &scene->mesh;
    if (!scene->gait && scene->clip_count == 0) {
        return fail(ctx, ERROR_MISMATCH, "has no clip for Scratch to play; add an animation file");
    }
    if (mesh->line_count + mesh->quad_count + mesh->triangle_count == 0) {
        return fail(ctx, ERROR_MISMATCH,
                    "has nothing for Scratch to draw; use --figure stick or --figure mesh");
    }
    int influences = mesh->first_influence ? mesh->first_influence[mesh->vertex_count] : 0;
    if (mesh->vertex_count + influences > SCRATCH_MAX_POINTS ||
        mesh->line_count + mesh->quad_count + mesh->triangle_count > SCRATCH_MAX_SHAPES) {
        return fail(ctx, ERROR_LIMIT,
                    "%d vertices and %d faces are too many for Scratch; use --faces 200",
                    mesh->vertex_count, mesh->triangle_count);
    }
    int points_a_clip = scene->clip_count && scene->clips[0].positions ? mesh->vertex_count
                                                                       : 2 * scene->joint_count;
    if (scene->clip_count > SCRATCH_MAX_CLIPS ||
        scene->clip_count * points_a_clip > SCRATCH_MAX_CLIP_POINTS) {
        return fail(ctx, ERROR_LIMIT,
                    "%d clips are too many for Scratch's lists; choose some with --clip",
                    scene->clip_count);
    }
    for (const Clip *clip = scene->clips; clip < scene->clips + scene->clip_count; clip++) {
        bool others_have_positions = !scene->gait && scene->clips[0].positions;
        if ((clip->positions != NULL) != others_have_positions) {
            return fail(ctx, ERROR_MISMATCH,
                        "clip \"%s\" mixes joint and vertex animation with the rest, which "
                        "Scratch cannot play; leave it out with --skip",
                        clip->name);
        }
        if (clip_has_scale(scene, clip)) {
            return fail(ctx, ERROR_MISMATCH,
                        "clip \"%s\" resizes joints, which Scratch plays only with --codec delta",
                        clip->name);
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

bool budget_report(Context *ctx, const char *string, const Scene *scene, const char *json_name,
                   size_t json_size) {
    size_t string_size = strlen(string);
    if (json_size > MAX_PROJECT_JSON) {
        // Leaves a megabyte for the lists that a project saves once it has run.
        size_t fits = (MAX_PROJECT_JSON - (json_size - string_size)) / 1000000 * 1000000 - 1000000;
        if (is_delta_string(string)) {
            return fail(ctx, ERROR_LIMIT,
                        "%s would be %zu bytes, and Scratch saves %zu; use --codec tight, or "
                        "keep fewer clips with --clip",
                        json_name, json_size, MAX_PROJECT_JSON);
        }
        return fail(ctx, ERROR_LIMIT,
                    "%s would be %zu bytes, and Scratch saves %zu; use --size %zu", json_name,
                    json_size, MAX_PROJECT_JSON, fits);
    }
    note(ctx, "Scratch: string %zu bytes, %s %zu bytes of %zu, up to %d pen lines a frame",
         string_size, json_name, json_size, MAX_PROJECT_JSON, max_pen_lines(scene));
    return true;
}
