// Poses a scene for pictures, with the scene's own evaluator.
#include "write/preview.h"

#include "figure/images/images.h"
#include "pack/pack.h"
#include "raster/viewer.h"

// The floor is put under the lowest point of at most this many frames.
enum { FLOOR_FRAMES = 40 };

#define MAX_SOLE_DEPTH                                                                             \
    0.05f // of the height: further under y = 0 than any sole whose foot is above it

static bool has_shapes(const Mesh *mesh) {
    return mesh->line_count + mesh->quad_count + mesh->triangle_count > 0;
}

static lope_figure figure_or_bones(Arena *arena, const Scene *scene) {
    if (has_shapes(&scene->mesh))
        return mesh_figure(&scene->mesh);
    // Loose vertices have nothing between them, and each is a dot.
    int vertices = scene->mesh.vertex_count, count = vertices ? vertices : scene->joint_count;
    lope_line *lines = NEW(arena, lope_line, count);
    for (int i = 0; i < count; i++)
        lines[i] = bone_line(i, vertices ? NO_JOINT : scene->joints[i].parent, scene->height);
    return (lope_figure){.lines = lines, .line_count = count, .vertex_count = count};
}

// The runtime splits a mesh at its seams, so the mesh alone is packed for it. Its vertices keep
// their numbers, and the scene's poser still moves them.
static bool load_mesh(Context *ctx, const Scene *scene, lope_character **character) {
    Scene still = {.mesh = scene->mesh, .height = scene->height};
    still.mesh.first_influence = NULL;
    still.mesh.influences = NULL;
    still.mesh.morph_count = 0;
    Packed packed;
    return pack_scene(ctx, &still, (PackOptions){.error = scene->height / 100, .is_default = true},
                      &packed) &&
           packed_load(ctx, packed.bytes, character);
}

bool preview_figure(Context *ctx, Arena *arena, const Scene *scene, PreviewFigure *shown) {
    *shown = (PreviewFigure){.figure = figure_or_bones(arena, scene)};
    if (!mesh_has_images(&scene->mesh))
        return true;
    lope_character *character;
    if (!load_mesh(ctx, scene, &character))
        return false;
    shown->textured = textured_init(character, NEW(arena, char, textured_size(character)));
    return true;
}

// Blends the preview's points by `weight` toward their positions at a frame, plus `offset`.
static void mix_points(ClipPreview *preview, double frame, vec3s offset, float weight) {
    if (preview->clip)
        poser_seek(&preview->poser, preview->clip, frame);
    int count;
    const vec3s *points = poser_points(&preview->poser, &count);
    for (int i = 0; i < count; i++) {
        lope_vec3 *point = &preview->points[i];
        vec3s to = glms_vec3_add(points[i], offset);
        if (weight < 1)
            to = glms_vec3_lerp(v3(point->x, point->y, point->z), to, weight);
        *point = (lope_vec3){to.x, to.y, to.z};
    }
}

// From the right hip to the left one. Zero if the character has no humanoid or animal body.
static vec3s across_hips(const Poser *poser) {
    const Body *body = &poser->scene->body;
    return body->found ? poser_across(poser, body->legs) : v3(0, 0, 0);
}

// The height of the lowest joint of a body's feet. Minus infinity if the character has no humanoid
// or animal body.
static float lowest_foot(const Poser *poser) {
    const Body *body = &poser->scene->body;
    float lowest = body->found ? INFINITY : -INFINITY;
    for (const Limb *leg = body->legs; body->found && leg < body->legs + 2; leg++)
        lowest =
            fast_min(poser_joint(poser, leg->ball == NO_JOINT ? leg->end : leg->ball).y, lowest);
    return lowest;
}

ClipPreview preview_new(Arena *arena, const Scene *scene, const PreviewFigure *shown,
                        const Clip *clip) {
    const lope_figure *figure = &shown->figure;
    ClipPreview preview = {.clip = clip, .poser = poser_new(arena, scene)};
    preview.points = NEW(arena, lope_vec3, figure->vertex_count);
    int frames = clip ? clip->frame_count : 1, step = 1 + frames / FLOOR_FRAMES;
    float lowest = INFINITY, feet = INFINITY;
    vec3s left = v3(0, 0, 0);
    for (int frame = (frames - 1) / step * step; frame >= 0; frame -= step) {
        mix_points(&preview, frame, v3(0, 0, 0), 1);
        lowest = fast_min(lowest_point(figure, preview.points), lowest);
        feet = fast_min(lowest_foot(&preview.poser), feet);
        left = glms_vec3_add(left, across_hips(&preview.poser));
    }
    if (feet >= 0 &&
        lowest < -MAX_SOLE_DEPTH * scene->height) // a sword or a tail pokes through the ground
        lowest = 0;
    preview.facing = fabsf(left.z) > fabsf(left.x) ? (left.z < 0 ? 90 : -90) : left.x < 0 ? 180 : 0;
    preview.framing = opening_framing(preview.points, figure->vertex_count, scene->height);
    preview.job = (RenderJob){.figure = *figure,
                              .textured = shown->textured,
                              .positions = preview.points,
                              .height = scene->height,
                              .floor = floor_for(preview.framing.size, lowest)};
    return preview;
}

int preview_steps(const ClipPreview *preview) {
    return preview->clip ? preview->clip->frame_count - (preview->clip->looping != LOOP_OPEN) : 0;
}

Orbit preview_seek(ClipPreview *preview, double frame) {
    mix_points(preview, frame, v3(0, 0, 0), 1);
    const Clip *clip = preview->clip;
    if (clip && clip->looping == LOOP_OPEN && frame > clip->frame_count - 1)
        mix_points(preview, 0, clip->travel, (float)(frame - (clip->frame_count - 1)));
    Orbit orbit =
        opening_orbit(&preview->framing, preview->points, preview->job.figure.vertex_count);
    orbit.direction += preview->facing;
    return orbit;
}
