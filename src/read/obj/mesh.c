// Turns an OBJ file's faces and paths into triangles, quads and lines.
#include "read/import/shading.h"
#include "read/import/triangulate.h"
#include "read/obj/materials.h"
#include "scene/normals.h"

#include <stdlib.h>

// An eye that its file gives no colour must still show on a head that has none.
#define FEATURE_COLOUR 0x22262Eu

typedef struct ObjMeshBuilder {
    const ObjText *obj;
    Arena *arena; // owns the results
    ObjPaint paint;
    float width; // of lines
    LIST(lope_line) lines;
    LIST(lope_quad) quads;
    LIST(lope_triangle) triangles;
    LIST(int) triangle_parts;
    LIST(bool) sheer; // per triangle
    LIST(vec2s) uvs;
    LIST(vec3s) normals;
    MaterialUse *uses; // per part
} ObjMeshBuilder;

typedef struct ObjFaceCorner {
    vec3s position;
    int element;
} ObjFaceCorner;

// Highest first, then leftmost, then farthest.
static int compare_positions(vec3s a, vec3s b) {
    if (a.y != b.y)
        return a.y > b.y ? -1 : 1;
    if (a.x != b.x)
        return a.x < b.x ? -1 : 1;
    return (a.z > b.z) - (a.z < b.z);
}

static int compare_corners(const void *first, const void *second) {
    const ObjFaceCorner *a = first, *b = second;
    int order = compare_positions(a->position, b->position);
    return order ? order : a->element - b->element;
}

static vec3s corner_position(const ObjText *obj, const ObjElement *element, int corner) {
    return obj->positions.items[obj->corners.items[element->first + corner].vertex];
}

// For each face, how many of its corners it shares with another. Corners are matched by position,
// because a flat-shaded surface gives each face its own vertices.
static int *count_shared_corners(Arena *arena, const ObjText *obj) {
    int *shared = NEW(arena, int, obj->elements.count), count = 0;
    ObjFaceCorner *corners_sorted = NEW(arena, ObjFaceCorner, obj->corners.count);
    for (int e = 0; e < obj->elements.count; e++) {
        const ObjElement *element = &obj->elements.items[e];
        for (int i = 0; element->is_face && i < element->count; i++)
            corners_sorted[count++] = (ObjFaceCorner){corner_position(obj, element, i), e};
    }
    qsort(corners_sorted, (size_t)count, sizeof *corners_sorted, compare_corners);
    for (int first = 0, end = 0; first < count; first = end) {
        while (end < count &&
               !compare_positions(corners_sorted[first].position, corners_sorted[end].position))
            end++;
        for (int i = first; i < end; i++)
            shared[corners_sorted[i].element] +=
                corners_sorted[first].element != corners_sorted[end - 1].element;
    }
    return shared;
}

// A stick figure's two dozen limbs are 3% of its height thick; a wireframe's many lines are finer.
static float line_width(const ObjText *obj) {
    const float limb_thickness = 0.03f, limb_count = 30;
    vec3s low = obj->positions.items[0], high = low;
    for (int v = 0; v < obj->positions.count; v++) {
        low = glms_vec3_minv(low, obj->positions.items[v]);
        high = glms_vec3_maxv(high, obj->positions.items[v]);
    }
    float count = obj->elements.count ? 0 : obj->positions.count;
    for (int e = 0; e < obj->elements.count; e++)
        if (!obj->elements.items[e].is_face)
            count += max_int(obj->elements.items[e].count - 1, 1);
    float longest = glms_vec3_max(glms_vec3_sub(high, low));
    float height = longest ? fmaxf(high.y - low.y, longest / 2) : 1; // it may be lying down
    return limb_thickness * height * sqrtf(limb_count / fmaxf(count, limb_count));
}

static void add_line(ObjMeshBuilder *builder, int part, ObjCorner from, ObjCorner to) {
    uint32_t colour =
        obj_paint_corners(&builder->paint, part, (ObjCorner[]){from, to}, 2, DEFAULT_COLOUR).colour;
    LIST_ADD(builder->arena, builder->lines,
             (lope_line){{(uint32_t)from.vertex, (uint32_t)to.vertex}, builder->width, colour});
}

// The file's winding says which side is the front, so only the starting corner is left to choose.
static void add_quad(ObjMeshBuilder *builder, const ObjElement *face) {
    const ObjText *obj = builder->obj;
    const ObjCorner *corners = &obj->corners.items[face->first];
    int top = 0;
    for (int i = 1; i < 4; i++)
        if (compare_positions(corner_position(obj, face, i), corner_position(obj, face, top)) < 0)
            top = i;
    lope_quad quad = {
        .colour =
            obj_paint_corners(&builder->paint, face->part, corners, 4, FEATURE_COLOUR).colour};
    for (int i = 0; i < 4; i++)
        quad.corners[i] = (uint32_t)corners[(top + i) % 4].vertex;
    LIST_ADD(builder->arena, builder->quads, quad);
}

static void add_triangles(ObjMeshBuilder *builder, const ObjElement *face) {
    Arena arena = {0};
    vec3s *points = NEW(&arena, vec3s, face->count);
    int *indices = NEW(&arena, int, 3 * (face->count - 2));
    for (int i = 0; i < face->count; i++)
        points[i] = corner_position(builder->obj, face, i);
    polygon_triangulate(points, face->count, indices);
    for (int t = 0; t < face->count - 2; t++) {
        ObjCorner corners[3];
        lope_triangle triangle;
        for (int i = 0; i < 3; i++) {
            corners[i] = builder->obj->corners.items[face->first + indices[3 * t + i]];
            triangle.corners[i] = (uint32_t)corners[i].vertex;
        }
        FacePaint paint =
            obj_paint_corners(&builder->paint, face->part, corners, 3, DEFAULT_COLOUR);
        triangle.colour = paint.colour;
        material_use_add(&builder->uses[face->part], paint.use);
        for (int i = 0; i < 3; i++) {
            const vec3s none = v3(0, 0, 0);
            int normal = corners[i].normal;
            LIST_ADD(builder->arena, builder->uvs, paint.uvs[i]);
            LIST_ADD(builder->arena, builder->normals,
                     normal < 0 ? none : unit_normal(builder->obj->normals.items[normal], none));
        }
        LIST_ADD(builder->arena, builder->triangles, triangle);
        LIST_ADD(builder->arena, builder->triangle_parts, face->part);
        LIST_ADD(builder->arena, builder->sheer, paint.sheer || paint.clear);
    }
    arena_free(&arena);
}

static void add_elements(ObjMeshBuilder *builder, const int *shared_corners) {
    const ObjText *obj = builder->obj;
    for (int e = 0; e < obj->elements.count; e++) {
        const ObjElement *element = &obj->elements.items[e];
        const ObjCorner *corners = &obj->corners.items[element->first];
        if (!element->is_face) {
            for (int i = element->count > 1; i < element->count; i++)
                add_line(builder, element->part, corners[max_int(i - 1, 0)], corners[i]);
        } else if (element->count == 4 && shared_corners[e] < 2) { // it shares no edge
            add_quad(builder, element);
        } else {
            add_triangles(builder, element);
        }
    }
    for (int v = 0; !obj->elements.count && v < obj->positions.count; v++)
        add_line(builder, -1, (ObjCorner){v, -1, -1}, (ObjCorner){v, -1, -1});
}

// Moves the sheer faces of each part to a copy of it. There is room for one of each.
static void split_sheer_parts(Arena *arena, const bool *sheer, Mesh *mesh) {
    int *copies = NEW(arena, int, mesh->part_count);
    for (int t = 0; t < mesh->triangle_count; t++) {
        int part = mesh->triangle_parts[t];
        if (!sheer[t])
            continue;
        if (!copies[part]) {
            copies[part] = mesh->part_count++;
            mesh->parts[copies[part]] = mesh->parts[part];
            mesh->parts[copies[part]].sheer = true;
        }
        mesh->triangle_parts[t] = copies[part];
    }
}

bool obj_mesh(Context *ctx, const ObjText *obj, const char *path, Mesh *mesh) {
    int faces = 0;
    for (int e = 0; e < obj->elements.count; e++)
        faces += max_int(obj->elements.items[e].count - 1 - obj->elements.items[e].is_face, 1);
    if (faces > MAX_FACES)
        return fail(ctx, ERROR_LIMIT, "has %d triangles and lines; the limit is %d", faces,
                    MAX_FACES);
    if (!faces)
        note(ctx, "the OBJ has no faces or lines, so its vertices are drawn as dots");

    Arena arena = {0};
    ObjMeshBuilder builder = {.obj = obj, .arena = ctx->arena, .width = line_width(obj)};
    builder.paint = obj_paint(ctx, &arena, obj, path);
    builder.uses = NEW(&arena, MaterialUse, obj->parts.count);
    add_elements(&builder, count_shared_corners(&arena, obj));
    *mesh = (Mesh){
        .vertex_count = obj->positions.count,
        .positions = COPY(ctx->arena, obj->positions.items, obj->positions.count),
        .line_count = builder.lines.count,
        .lines = builder.lines.items,
        .quad_count = builder.quads.count,
        .quads = builder.quads.items,
        .triangle_count = builder.triangles.count,
        .triangles = builder.triangles.items,
        .normals = builder.normals.items,
        .triangle_parts = builder.triangle_parts.items,
        .part_count = builder.triangles.count ? obj->parts.count : 0,
        .parts = NEW(ctx->arena, Part, 2 * obj->parts.count),
    };
    for (int p = 0; p < mesh->part_count; p++) {
        mesh->parts[p].mesh = arena_printf(ctx->arena, "%.200s", obj->parts.items[p].mesh);
        mesh->parts[p].material = obj_material(&builder.paint, p, builder.uses[p]);
        mesh->uvs = builder.uses[p].has_uvs ? builder.uvs.items : mesh->uvs;
    }
    split_sheer_parts(&arena, builder.sheer.items, mesh);
    complete_normals(mesh);
    arena_free(&arena);
    return true;
}
