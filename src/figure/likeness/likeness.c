// Replaces the mesh with pen strokes that are fitted to look like it. docs/internals/likeness.md
// has the method.
#include "figure/figure.h"

#include "figure/hierarchy.h"
#include "figure/likeness/eyes.h"
#include "figure/likeness/outfit.h"
#include "figure/likeness/palette.h"
#include "figure/likeness/search.h"
#include "figure/likeness/segments.h"
#include "figure/likeness/stretch.h"
#include "figure/likeness/symmetry.h"
#include "figure/likeness/tessellation.h"
#include "figure/pen_mesh.h"
#include "figure/select.h"
#include "scene/remap.h"

enum { POINT_COUNT = 4000, MIN_POINTS = 20 };

// The part of the mesh that is hidden inside it gets samples too, so a second pass makes up for it.
static SurfaceSamples sample_visible(Arena *arena, const Mesh *mesh) {
    SurfaceSamples samples = sample_surface(arena, mesh, POINT_COUNT);
    if (samples.count > 0.7f * POINT_COUNT)
        return samples;
    return sample_surface(arena, mesh,
                          POINT_COUNT * POINT_COUNT / max_int(samples.count, POINT_COUNT / 20));
}

static bool study_mesh(Arena *arena, Reference *reference) {
    SurfaceSamples samples = sample_visible(arena, &reference->scene->mesh);
    find_segments(arena, reference, &samples);
    if (reference->point_count < MIN_POINTS)
        return false;
    find_palette(arena, reference, samples);
    find_symmetry(arena, reference);
    return true;
}

static void add_ellipse(StrokeSet *strokes, const PenShape *shape, int joint, uint32_t colour) {
    vec3s centre = shape->ends[0], u = shape->axes[0], v = shape->axes[1];
    const vec3s corners[4] = {glms_vec3_add(centre, v), glms_vec3_sub(centre, u),
                              glms_vec3_sub(centre, v), glms_vec3_add(centre, u)};
    strokes_add_ellipse(strokes, joint, corners, colour);
    if (shape->kind == PEN_SHEET) {
        const uint32_t *front = strokes->quads.items[strokes->quads.count - 1].corners;
        lope_quad back = {{front[0], front[3], front[2], front[1]}, colour};
        LIST_ADD(strokes->arena, strokes->quads, back);
    }
}

static void add_shape(StrokeSet *strokes, const Reference *reference, const PenShape *shape) {
    uint32_t colour = reference->palette[shape->colour].colour;
    int joint = reference->segments[shape->segments[0]].joint;
    if (shape_is_ellipse(shape)) {
        add_ellipse(strokes, shape, joint, colour);
        return;
    }
    int from = strokes_add_vertex(strokes, joint, shape->ends[0]), to = from;
    if (shape->kind == PEN_LINE)
        to = strokes_add_vertex(strokes, reference->segments[shape->segments[1]].joint,
                                shape->ends[1]);
    strokes_add_line(strokes, from, to, (LineStyle){.width = 2 * shape->radius, .colour = colour});
}

// In the order of their segments, which packs smallest.
static void add_shapes(StrokeSet *strokes, const Reference *reference, PenShapes shapes) {
    for (int segment = 0; segment < reference->segment_count; segment++) {
        for (int i = 0; i < shapes.count; i++) {
            PenShape copies[2];
            for (int c = shape_copies(reference, &shapes.items[i], copies) - 1; c >= 0; c--)
                if (copies[c].segments[0] == segment)
                    add_shape(strokes, reference, &copies[c]);
        }
    }
}

// A string keeps only the joints that move a vertex, and a game asks where the hands are. So each
// such joint that no stroke follows gets a vertex that nothing draws.
static void mark_extremities(StrokeSet *strokes) {
    const Body *body = &strokes->scene->body;
    for (int i = 0; body->found && i <= LIMBS; i++) {
        int joint = i < LIMBS ? body_limb(body, i)->end : body->head;
        bool is_used = joint == NO_JOINT;
        for (int v = 0; v < strokes->vertices.count; v++)
            is_used |= joint_is_under(strokes->scene, strokes->vertices.items[v].joint, joint);
        if (!is_used)
            strokes_add_joint_vertex(strokes, joint);
    }
}

// `kept` is the part of the mesh that stays beside the strokes.
static void fit_strokes(const Context *ctx, const Scene *scene, const Mesh *kept, int moves,
                        StrokeSet *strokes) {
    enum { MOVES_PER_EYE_MOVE = 5, MOVES_PER_BRIDGE = 10 };
    Arena *arena = strokes->arena;
    Scene dressed = *strokes->scene;
    Reference reference = {.scene = &dressed, .is_dressed = dress_if_blank(arena, &dressed)};
    if (!scene->mesh.triangle_count || !study_mesh(arena, &reference))
        return;
    PenShapes shapes = {NEW(arena, PenShape, MAX_EYE_SHAPES), .capacity = MAX_EYE_SHAPES};
    shapes.count = find_eyes(arena, &reference, kept, moves / MOVES_PER_EYE_MOVE, shapes.items);
    const Targets *targets = render_targets(arena, &reference, scene, shapes.items, shapes.count);
    SegmentList stretched =
        find_stretched_seams(arena, &reference, scene, moves / MOVES_PER_BRIDGE);
    search_shapes(ctx, arena, &reference, targets, moves - stretched.count, &shapes);
    seat_eyes(&reference, shapes);
    bridge_stretched_seams(arena, &reference, stretched, &shapes);
    add_shapes(strokes, &reference, shapes);
}

static Scene with_triangles(Arena *arena, Scene scene, const bool *kept) {
    scene.mesh.quad_count = 0;
    keep_triangles(arena, &scene, kept);
    return scene;
}

bool figure_likeness(Context *ctx, Scene *scene, int moves, const char *const *keep,
                     int keep_count) {
    if (!strokes_can_draw(scene))
        return true;
    bool *picked = NEW(ctx->arena, bool, scene->mesh.triangle_count);
    if (!pick_triangles(ctx, &scene->mesh, "--keep", keep, keep_count, picked))
        return false;
    Scene figure = with_triangles(ctx->arena, *scene, picked);
    for (int t = 0; t < scene->mesh.triangle_count; t++)
        picked[t] = !picked[t];

    Arena arena = {0};
    Scene fitted = with_triangles(&arena, *scene, picked);
    fitted.mesh = tessellate(&arena, &fitted);
    Scene rigged = with_hierarchy(&arena, &fitted);
    StrokeSet strokes = strokes_new(&arena, &rigged);
    fit_strokes(ctx, &fitted, &figure.mesh, moves, &strokes);
    bool is_drawn = strokes.lines.count > 0;
    if (is_drawn) {
        mark_extremities(&strokes);
        strokes_to_mesh(ctx->arena, &strokes, &figure.mesh);
        *scene = figure;
        note(ctx, "likeness: %d lines and %d ellipses", strokes.lines.count, strokes.quads.count);
    }
    arena_free(&arena);
    return is_drawn || figure_stick(ctx, scene, keep, keep_count);
}
