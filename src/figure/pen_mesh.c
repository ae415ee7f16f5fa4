// Collects lines and ellipses, and turns them into a skinned mesh.
#include "figure/pen_mesh.h"

bool strokes_can_draw(const Scene *scene) {
    bool by_joints = !scene->clip_count || scene->gait;
    for (int c = 0; c < scene->clip_count; c++) {
        if (scene->clips[c].positions)
            return false;
        by_joints |= scene->clips[c].poses != NULL;
    }
    return by_joints && scene->joint_count && !scene->mesh.line_count;
}

StrokeSet strokes_new(Arena *arena, const Scene *scene) {
    return (StrokeSet){.arena = arena, .scene = scene, .bind = poser_new(arena, scene)};
}

int strokes_add_vertex(StrokeSet *strokes, int joint, vec3s position) {
    LIST_ADD(strokes->arena, strokes->vertices, (RigidVertex){joint, position});
    return strokes->vertices.count - 1;
}

int strokes_add_joint_vertex(StrokeSet *strokes, int joint) {
    return strokes_add_vertex(strokes, joint, bind_position(strokes, joint));
}

void strokes_add_line(StrokeSet *strokes, int from, int to, LineStyle style) {
    LIST_ADD(strokes->arena, strokes->lines,
             (lope_line){.ends = {(uint32_t)from, (uint32_t)to},
                         .width = style.width,
                         .colour = style.colour});
}

void strokes_add_ellipse(StrokeSet *strokes, int joint, const vec3s corners[4], uint32_t colour) {
    lope_quad quad = {.colour = colour};
    for (int i = 0; i < 4; i++)
        quad.corners[i] = (uint32_t)strokes_add_vertex(strokes, joint, corners[i]);
    LIST_ADD(strokes->arena, strokes->quads, quad);
}

// The new vertices come after the mesh's own, whose morphs then need no renumbering.
static void append_vertices(Arena *arena, const StrokeSet *strokes, Mesh *mesh) {
    const Mesh kept = *mesh;
    int influences = kept.vertex_count ? kept.first_influence[kept.vertex_count] : 0;
    mesh->vertex_count += strokes->vertices.count;
    mesh->positions = NEW(arena, vec3s, mesh->vertex_count);
    mesh->first_influence = NEW(arena, int, mesh->vertex_count + 1);
    mesh->influences = NEW(arena, Influence, influences + strokes->vertices.count);
    for (int i = 0; i < influences; i++)
        mesh->influences[i] = kept.influences[i];
    for (int v = 0; v < kept.vertex_count; v++) {
        mesh->positions[v] = kept.positions[v];
        mesh->first_influence[v + 1] = kept.first_influence[v + 1];
    }
    for (int i = 0, v = kept.vertex_count; i < strokes->vertices.count; i++, v++) {
        mesh->positions[v] = strokes->vertices.items[i].position;
        mesh->influences[influences++] = (Influence){strokes->vertices.items[i].joint, 1};
        mesh->first_influence[v + 1] = influences;
    }
}

void strokes_to_mesh(Arena *arena, const StrokeSet *strokes, Mesh *mesh) {
    uint32_t first = (uint32_t)mesh->vertex_count;
    append_vertices(arena, strokes, mesh);
    mesh->line_count = strokes->lines.count;
    mesh->lines = COPY(arena, strokes->lines.items, mesh->line_count);
    for (int i = 0; i < 2 * mesh->line_count; i++)
        mesh->lines[i / 2].ends[i % 2] += first;
    mesh->quad_count = strokes->quads.count;
    mesh->quads = COPY(arena, strokes->quads.items, mesh->quad_count);
    for (int i = 0; i < 4 * mesh->quad_count; i++)
        mesh->quads[i / 4].corners[i % 4] += first;
}
