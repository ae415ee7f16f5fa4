// Replaces the mesh with a stick figure.
#include "figure/figure.h"

#include "figure/hierarchy.h"
#include "figure/select.h"
#include "figure/stick/shapes.h"
#include "rigging/body/body.h"
#include "scene/remap.h"

bool figure_stick(Context *ctx, Scene *scene, const char *const *keep, int keep_count) {
    if (!strokes_can_draw(scene))
        return true;
    bool *picked = NEW(ctx->arena, bool, scene->mesh.triangle_count);
    if (!pick_triangles(ctx, &scene->mesh, "--keep", keep, keep_count, picked))
        return false;
    Scene figure = *scene;
    figure.mesh.quad_count = 0;
    keep_triangles(ctx->arena, &figure, picked);

    Arena scratch = {0};
    Scene rigged = with_hierarchy(&scratch, scene);
    StrokeSet strokes = strokes_new(&scratch, &rigged);
    if (rigged.body.found)
        stick_add_body(&strokes, &figure.mesh);
    else
        stick_add_bones(&strokes);
    if (strokes.lines.count) {
        strokes_to_mesh(ctx->arena, &strokes, &figure.mesh);
        *scene = figure;
    }
    if (!strokes.lines.count)
        note(ctx, "there are no bones to draw, so the mesh stays");
    else if (!rigged.body.found)
        note(ctx, "found no hips and legs, so the stick figure shows the bones%s",
             rigged.mesh.triangle_count ? "; --figure mesh shows the character" : "");
    arena_free(&scratch);
    return true;
}
