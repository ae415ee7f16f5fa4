// Makes triangles of a figure's faces, lines and quads.
#include "write/glb/surface.h"

#include "scene/normals.h"
#include "scene/poser.h"

enum {
    LIMB_SIDES = 8,
    ROUND_SIDES = 24, // of a head or an eye, whose outline is looked at
    MAX_COPIES = 64,  // searched for a match; a vertex in more faces may be repeated needlessly
};

typedef struct SurfaceBuilder {
    Arena *arena;
    const Mesh *mesh;
    const vec3s *positions;
    Poser bind;
    GlbSurface surface;
} SurfaceBuilder;

static uint32_t add_vertex(SurfaceBuilder *builder, GlbVertex vertex) {
    if (glms_vec3_norm2(vertex.normal) < 0.5f) // it is in no face, or only in flat ones
        vertex.normal = v3(0, 1, 0);
    LIST_ADD(builder->arena, builder->surface.vertices, vertex);
    return (uint32_t)builder->surface.vertices.count - 1;
}

static void add_triangle(SurfaceBuilder *builder, uint32_t a, uint32_t b, uint32_t c) {
    const uint32_t corners[] = {a, b, c};
    for (int i = 0; i < 3; i++)
        LIST_ADD(builder->arena, builder->surface.corners, corners[i]);
}

// Twice the area of a triangle in the image; negative if it lies there as it is seen from the
// front.
static float uv_area(vec2s a, vec2s b, vec2s c) {
    return glms_vec2_cross(glms_vec2_sub(b, a), glms_vec2_sub(c, a));
}

// A vertex with the attributes that it has at one corner.
static GlbVertex at_corner(const Mesh *mesh, int corner, GlbVertex vertex) {
    int triangle = corner / 3;
    const Material *material =
        mesh->triangle_parts ? &mesh->parts[mesh->triangle_parts[triangle]].material : NULL;
    vertex.colour =
        material && material->has_colour ? DEFAULT_COLOUR : mesh->triangles[triangle].colour;
    if (mesh->normals)
        vertex.normal = mesh->normals[corner];
    if (mesh->uvs) {
        const vec2s *uvs = mesh->uvs + 3 * triangle;
        vertex.uv = mesh->uvs[corner];
        vertex.is_mirrored =
            material && material->images[IMAGE_NORMAL] && uv_area(uvs[0], uvs[1], uvs[2]) > 0;
    }
    return vertex;
}

static bool look_alike(const GlbVertex *a, const GlbVertex *b) {
    return a->colour == b->colour && glms_vec3_eqv(a->normal, b->normal) &&
           glms_vec2_eqv(a->uv, b->uv) && a->is_mirrored == b->is_mirrored;
}

static void add_faces(SurfaceBuilder *builder) {
    const Mesh *mesh = builder->mesh;
    if (mesh->vertex_count < 1)
        return;
    lope_figure figure = mesh_figure(mesh);
    vec3s *normals = NEW(builder->arena, vec3s, mesh->vertex_count);
    lope_compute_normals(&figure, (const lope_vec3 *)builder->positions, (lope_vec3 *)normals);
    for (int v = 0; v < mesh->vertex_count; v++)
        add_vertex(builder, (GlbVertex){builder->positions[v], normals[v], .colour = DEFAULT_COLOUR,
                                        .weight_source = v});

    // The copies of a vertex form a linked list. No copy is vertex 0, so that ends a list.
    uint32_t *next = NEW(builder->arena, uint32_t, mesh->vertex_count + 3 * mesh->triangle_count);
    bool *painted = NEW(builder->arena, bool, mesh->vertex_count);
    for (int i = 0; i < 3 * mesh->triangle_count; i++) {
        uint32_t original = corner_vertex(mesh, i), v = original;
        GlbVertex *vertices = builder->surface.vertices.items;
        GlbVertex wanted = at_corner(mesh, i, vertices[v]);
        if (!painted[v])
            vertices[v] = wanted;
        painted[v] = true;
        for (int tried = 0; !look_alike(&vertices[v], &wanted) && next[v] && tried < MAX_COPIES;
             tried++)
            v = next[v];
        if (!look_alike(&vertices[v], &wanted)) {
            v = add_vertex(builder, wanted);
            next[v] = next[original];
            next[original] = v;
        }
        LIST_ADD(builder->arena, builder->surface.corners, v);
    }
}

static int sole_joint(const Mesh *mesh, uint32_t vertex) {
    const int *first = mesh->first_influence;
    return first && first[vertex + 1] - first[vertex] == 1 ? mesh->influences[first[vertex]].joint
                                                           : NO_JOINT;
}

// An elbow's vertex turns with the forearm, which would pinch the upper arm's end. Since it lies on
// the joint, the shoulder's weights carry it to the same position, and keep the capsule round.
static int end_weight_source(const SurfaceBuilder *builder, uint32_t end, uint32_t other) {
    const Scene *scene = builder->bind.scene;
    int joint = sole_joint(builder->mesh, end), above = sole_joint(builder->mesh, other);
    bool on_joint = joint != NO_JOINT && above != NO_JOINT &&
                    scene->joints[joint].parent == above &&
                    glms_vec3_distance(builder->mesh->positions[end],
                                       poser_joint(&builder->bind, joint)) < 1e-3f * scene->height;
    return (int)(on_joint ? other : end);
}

static vec3s line_direction(const lope_line *line, const vec3s *positions) {
    vec3s along = glms_normalize(glms_vec3_sub(positions[line->ends[1]], positions[line->ends[0]]));
    return glms_vec3_norm2(along) > 0.5f ? along : v3(0, 1, 0);
}

// Rings from pole to pole, half of them around each end. They turn from the bind pose by the
// shortest way, so that they do not twist from one morph target to the next.
static void add_capsule(SurfaceBuilder *builder, const lope_line *line) {
    bool is_ball = line->ends[0] == line->ends[1]; // its halves share their widest ring
    int sides = is_ball ? ROUND_SIDES : LIMB_SIDES, half = sides / 4 + 1,
        rings = 2 * half - is_ball;
    vec3s at_rest = line_direction(line, builder->mesh->positions);
    versors rotation =
        glms_quat_mul(glms_quat_from_vecs(at_rest, line_direction(line, builder->positions)),
                      glms_quat_from_vecs(v3(0, 1, 0), at_rest));
    for (int ring = 0; ring < rings; ring++) {
        int end = !is_ball && ring >= half;
        float latitude = (float)(2 * PI * (ring - end) / sides);
        GlbVertex vertex = {.colour = line->colour,
                            .weight_source =
                                end_weight_source(builder, line->ends[end], line->ends[!end])};
        uint32_t first = (uint32_t)builder->surface.vertices.count, size = (uint32_t)sides;
        for (uint32_t side = 0; side < size; side++) {
            float longitude = (float)(2 * PI * side / sides), radius = sinf(latitude);
            vertex.normal = glms_quat_rotatev(
                rotation, v3(radius * sinf(longitude), -cosf(latitude), radius * cosf(longitude)));
            vertex.position = glms_vec3_muladds(vertex.normal, line->width / 2,
                                                builder->positions[line->ends[end]]);
            uint32_t here = add_vertex(builder, vertex), beside = first + (side + 1) % size;
            if (ring > 1)
                add_triangle(builder, here - size, beside - size, here);
            if (ring > 0 && ring < rings - 1)
                add_triangle(builder, beside - size, beside, here);
        }
    }
}

static void add_disc(SurfaceBuilder *builder, const lope_quad *quad) {
    enum { STEPS = ROUND_SIDES / 4 }; // from one corner to the next
    vec3s centre = v3(0, 0, 0), spokes[4];
    for (int i = 0; i < 4; i++)
        centre = glms_vec3_muladds(builder->positions[quad->corners[i]], 0.25f, centre);
    for (int i = 0; i < 4; i++)
        spokes[i] = glms_vec3_sub(builder->positions[quad->corners[i]], centre);
    GlbVertex vertex = {.colour = quad->colour};
    vertex.normal =
        glms_normalize(glms_cross(glms_normalize(spokes[0]), glms_normalize(spokes[1])));
    uint32_t first = (uint32_t)builder->surface.vertices.count;
    for (int side = 0; side < ROUND_SIDES; side++) {
        float angle = (float)(2 * PI * (side % STEPS) / ROUND_SIDES);
        vertex.position = glms_vec3_muladds(spokes[side / STEPS], cosf(angle), centre);
        vertex.position =
            glms_vec3_muladds(spokes[(side / STEPS + 1) % 4], sinf(angle), vertex.position);
        vertex.weight_source = (int)quad->corners[(side + STEPS / 2) / STEPS % 4];
        uint32_t here = add_vertex(builder, vertex);
        if (side > 1)
            add_triangle(builder, first, here - 1, here);
    }
}

GlbSurface surface_new(Arena *arena, const Scene *scene, const vec3s *positions) {
    const Mesh *mesh = &scene->mesh;
    SurfaceBuilder builder = {
        .arena = arena, .mesh = mesh, .positions = positions, .bind = poser_new(arena, scene)};
    add_faces(&builder);
    for (int i = 0; i < mesh->line_count; i++)
        add_capsule(&builder, &mesh->lines[i]);
    for (int i = 0; i < mesh->quad_count; i++)
        add_disc(&builder, &mesh->quads[i]);
    return builder.surface;
}

// The part of a direction that lies along a surface, at unit length.
static vec3s along_surface(vec3s direction, vec3s normal, vec3s otherwise) {
    return unit_normal(glms_vec3_muladds(normal, -glms_vec3_dot(direction, normal), direction),
                       otherwise);
}

// As in MikkTSpace, which normal maps are baked for: each face's tangent is projected at a corner,
// and weighted by the angle there.
vec4s *surface_tangents(Arena *arena, const GlbSurface *surface) {
    const GlbVertex *vertices = surface->vertices.items;
    const vec3s none = v3(0, 0, 0);
    vec3s *sums = NEW(arena, vec3s, surface->vertices.count);
    for (int i = 0; i < surface->corners.count; i++) {
        const uint32_t *corners = surface->corners.items + i - i % 3;
        const GlbVertex *a = &vertices[corners[i % 3]], *b = &vertices[corners[(i + 1) % 3]],
                        *c = &vertices[corners[(i + 2) % 3]];
        vec3s to_b = glms_vec3_sub(b->position, a->position),
              to_c = glms_vec3_sub(c->position, a->position);
        vec3s across =
            glms_vec3_muladds(to_c, a->uv.y - b->uv.y, glms_vec3_scale(to_b, c->uv.y - a->uv.y));
        float angle = acosf(glms_vec3_dot(unit_normal(to_b, none), unit_normal(to_c, none)));
        vec3s *sum = &sums[corners[i % 3]];
        *sum = glms_vec3_muladds(along_surface(across, a->normal, none),
                                 uv_area(a->uv, b->uv, c->uv) < 0 ? -angle : angle, *sum);
    }
    vec4s *tangents = NEW(arena, vec4s, surface->vertices.count);
    for (int v = 0; v < surface->vertices.count; v++) {
        vec3s normal = vertices[v].normal;
        vec3s any = along_surface(fabsf(normal.x) < 0.5f ? v3(1, 0, 0) : v3(0, 1, 0), normal, none);
        tangents[v] =
            glms_vec4(along_surface(sums[v], normal, any), vertices[v].is_mirrored ? -1 : 1);
    }
    return tangents;
}
