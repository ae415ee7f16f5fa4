// Sketches a stick figure, and puts it in the place of the mesh.
#include "figure/figure.h"

#include "figure/select.h"
#include "figure/stick/sketch.h"
#include "rigging/body.h"

int sketch_pin(Sketch *sketch, int joint, vec3s place) {
    LIST_ADD(sketch->arena, sketch->pins, (Pin){joint, place});
    return sketch->pins.count - 1;
}

int sketch_joint(Sketch *sketch, int joint) {
    return sketch_pin(sketch, joint, bind_place(sketch, joint));
}

void sketch_line(Sketch *sketch, int from, int to, Brush brush) {
    LIST_ADD(sketch->arena, sketch->lines,
             (lope_line){{(uint32_t)from, (uint32_t)to}, brush.width, brush.colour});
}

// The sketch's vertices come after those that were kept, whose morphs then need no renumbering.
static void add_vertices(Arena *arena, const Sketch *sketch, Mesh *mesh) {
    const Mesh kept = *mesh;
    int influences = kept.vertex_count ? kept.first_influence[kept.vertex_count] : 0;
    mesh->vertex_count += sketch->pins.count;
    mesh->positions = NEW(arena, vec3s, mesh->vertex_count);
    mesh->first_influence = NEW(arena, int, mesh->vertex_count + 1);
    mesh->influences = NEW(arena, Influence, influences + sketch->pins.count);
    for (int i = 0; i < influences; i++)
        mesh->influences[i] = kept.influences[i];
    for (int v = 0; v < kept.vertex_count; v++) {
        mesh->positions[v] = kept.positions[v];
        mesh->first_influence[v + 1] = kept.first_influence[v + 1];
    }
    for (int i = 0, v = kept.vertex_count; i < sketch->pins.count; i++, v++) {
        mesh->positions[v] = sketch->pins.items[i].place;
        mesh->influences[influences++] = (Influence){sketch->pins.items[i].joint, 1};
        mesh->first_influence[v + 1] = influences;
    }
}

static void add_sketch(Arena *arena, const Sketch *sketch, Mesh *mesh) {
    uint32_t first = (uint32_t)mesh->vertex_count;
    add_vertices(arena, sketch, mesh);
    mesh->line_count = sketch->lines.count;
    mesh->lines = COPY(arena, sketch->lines.items, mesh->line_count);
    for (int i = 0; i < 2 * mesh->line_count; i++)
        mesh->lines[i / 2].ends[i % 2] += first;
    mesh->quad_count = sketch->quads.count;
    mesh->quads = COPY(arena, sketch->quads.items, mesh->quad_count);
    for (int i = 0; i < 4 * mesh->quad_count; i++)
        mesh->quads[i / 4].corners[i % 4] += first;
}

// Bones would show nothing of a clip that moves the vertices themselves.
static bool moves_by_joints(const Scene *scene) {
    bool by_joints = !scene->clip_count || scene->gait;
    for (int c = 0; c < scene->clip_count; c++) {
        if (scene->clips[c].positions)
            return false;
        by_joints |= scene->clips[c].poses != NULL;
    }
    return by_joints && scene->joint_count;
}

// The scene to draw from: with a hierarchy made up for it, if it has none and that makes a body.
static Scene model_for(Arena *arena, const Scene *scene) {
    bool flat = !scene->body.found;
    for (int j = 0; j < scene->joint_count; j++)
        flat &= scene->joints[j].parent == NO_JOINT;
    if (!flat)
        return *scene;
    Scene linked = with_likely_parents(arena, scene);
    Context quiet = {.arena = arena};
    return body_find(&quiet, &linked, NULL, 0) && linked.body.found ? linked : *scene;
}

bool figure_stick(Context *ctx, Scene *scene, const char *const *keep, int keep_count) {
    if (scene->mesh.line_count || !moves_by_joints(scene))
        return true;
    bool *picked = NEW(ctx->arena, bool, scene->mesh.triangle_count);
    if (!pick_triangles(ctx, &scene->mesh, "--keep", keep, keep_count, picked))
        return false;
    Scene figure = *scene;
    figure.mesh.quad_count = 0;
    keep_triangles(ctx->arena, &figure.mesh, picked);
    drop_unused_vertices(ctx->arena, &figure);

    Arena scratch = {0};
    Scene model = model_for(&scratch, scene);
    Sketch sketch = {.arena = &scratch, .scene = &model, .bind = poser_new(&scratch, &model)};
    if (model.body.found)
        sketch_body(&sketch, &figure.mesh);
    else
        sketch_bones(&sketch);
    if (sketch.lines.count) {
        add_sketch(ctx->arena, &sketch, &figure.mesh);
        *scene = figure;
    }
    if (!sketch.lines.count)
        note(ctx, "there are no bones to draw, so the mesh stays");
    else if (!model.body.found)
        note(ctx, "found no hips and legs with knees, so the stick figure shows the bones%s",
             model.mesh.triangle_count ? "; --figure mesh shows the character" : "");
    arena_free(&scratch);
    return true;
}
