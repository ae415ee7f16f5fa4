// Longest-edge bisection down to a fixed area. Halves that come out one colour are joined again.
#include "figure/likeness/tessellation.h"

#include "base/colour.h"
#include "figure/images/pixels.h"
#include "figure/samples.h"

// The most that a face may have of the whole surface; and where it is textured, of the body's
// surface or the head's. They bound the number of new faces.
#define PLAIN_AREA (1 / 1000.0f)
#define BODY_AREA (1 / 5000.0f)
#define HEAD_AREA (1 / 8000.0f)

#define ONE_COLOUR 0.08f // the widest range of a channel, from 0 to 1
#define BLEND_CUTOFF 0.3f

typedef struct PieceCorner {
    uint32_t vertex;
    vec2s uv;
} PieceCorner;

// Of the texels under a piece: sRGB and alpha, from 0 to 1.
typedef struct TexelRange {
    vec4s low, high, mean;
} TexelRange;

typedef struct Tessellator {
    Arena *arena;
    LIST(vec3s) positions;
    LIST(int) first_influence;
    LIST(Influence) influences;
    LIST(lope_triangle) triangles;
    LIST(int) parts;
    float plain_area; // square metres

    // Of the face being cut.
    int part;
    uint32_t flat_colour;
    const Material *material; // NULL if it is flat
    Pixels pixels;
    float least_area;
} Tessellator;

// Keeps the influences from `first` on distinct, and the heaviest first.
static void add_influence(Tessellator *cutter, int first, Influence influence) {
    int at = first;
    while (at < cutter->influences.count && cutter->influences.items[at].joint != influence.joint)
        at++;
    if (at == cutter->influences.count)
        LIST_ADD(cutter->arena, cutter->influences, (Influence){influence.joint, 0});
    Influence *items = cutter->influences.items;
    influence.weight += items[at].weight;
    for (; at > first && items[at - 1].weight < influence.weight; at--)
        items[at] = items[at - 1];
    items[at] = influence;
}

static PieceCorner add_midpoint(Tessellator *cutter, PieceCorner a, PieceCorner b) {
    int first = cutter->influences.count;
    for (int end = 0; end < 2; end++) {
        const int *range = &cutter->first_influence.items[end ? b.vertex : a.vertex];
        for (int i = range[0]; i < range[1]; i++) {
            Influence whole = cutter->influences.items[i];
            add_influence(cutter, first, (Influence){whole.joint, whole.weight / 2});
        }
    }
    LIST_ADD(cutter->arena, cutter->first_influence, cutter->influences.count);
    vec3s middle =
        glms_vec3_center(cutter->positions.items[a.vertex], cutter->positions.items[b.vertex]);
    LIST_ADD(cutter->arena, cutter->positions, middle);
    return (PieceCorner){(uint32_t)cutter->positions.count - 1, glms_vec2_lerp(a.uv, b.uv, 0.5f)};
}

static int texel_index(float coordinate, TextureWrap wrap, int side) {
    if (wrap == WRAP_MIRROR)
        coordinate = 1 - fabsf(coordinate - 2 * floorf(coordinate / 2) - 1);
    else if (wrap == WRAP_REPEAT)
        coordinate -= floorf(coordinate);
    return (int)fminf(fmaxf(coordinate * (float)side, 0), (float)side - 1);
}

static vec4s texel_under(const Tessellator *cutter, const PieceCorner corners[3]) {
    const Material *material = cutter->material;
    if (!material)
        return glms_vec4_one();
    vec2s uv =
        glms_vec2_lerp(corners[0].uv, glms_vec2_lerp(corners[1].uv, corners[2].uv, 0.5f), 2 / 3.0f);
    const uint8_t *texel =
        pixel_at(cutter->pixels, texel_index(uv.x, material->wrap[0], cutter->pixels.width),
                 texel_index(uv.y, material->wrap[1], cutter->pixels.height));
    float cutoff = material->alpha_mode == ALPHA_MASK ? material->alpha_cutoff : BLEND_CUTOFF;
    bool shows = material->alpha_mode == ALPHA_OPAQUE || texel[3] >= 255 * cutoff;
    return glms_vec4(glms_vec3_divs(v3(texel[0], texel[1], texel[2]), 255), shows);
}

static void add_piece(Tessellator *cutter, const PieceCorner corners[3], vec4s texel) {
    const Material *material = cutter->material;
    lope_triangle piece = {{corners[0].vertex, corners[1].vertex, corners[2].vertex},
                           cutter->flat_colour};
    if (texel.w == 0)
        return;
    if (material) {
        vec3s reflected = glms_vec3_mul(material->colour, linear_from_srgb(glms_vec3(texel)));
        piece.colour = colour_pack(srgb_from_linear(glms_vec3_add(reflected, material->emission)));
    }
    LIST_ADD(cutter->arena, cutter->triangles, piece);
    LIST_ADD(cutter->arena, cutter->parts, cutter->part);
}

// Returns the corner that is opposite it.
static int longest_edge(const Tessellator *cutter, const PieceCorner corners[3]) {
    const vec3s *positions = cutter->positions.items;
    float lengths[3];
    int longest = 0;
    for (int i = 0; i < 3; i++) {
        lengths[i] = glms_vec3_distance2(positions[corners[(i + 1) % 3].vertex],
                                         positions[corners[(i + 2) % 3].vertex]);
        longest = lengths[i] > lengths[longest] ? i : longest;
    }
    return longest;
}

static TexelRange cut(Tessellator *cutter, const PieceCorner corners[3], float area) {
    if (!(area > cutter->least_area)) {
        vec4s texel = texel_under(cutter, corners);
        add_piece(cutter, corners, texel);
        return (TexelRange){texel, texel, texel};
    }
    int vertex_count = cutter->positions.count, triangle_count = cutter->triangles.count;
    int i = longest_edge(cutter, corners);
    PieceCorner apex = corners[i], from = corners[(i + 1) % 3], to = corners[(i + 2) % 3];
    PieceCorner middle = add_midpoint(cutter, from, to);
    TexelRange a = cut(cutter, (PieceCorner[]){apex, from, middle}, area / 2);
    TexelRange b = cut(cutter, (PieceCorner[]){apex, middle, to}, area / 2);
    TexelRange range = {glms_vec4_minv(a.low, b.low), glms_vec4_maxv(a.high, b.high),
                        glms_vec4_lerp(a.mean, b.mean, 0.5f)};
    if (area <= cutter->plain_area &&
        glms_vec4_max(glms_vec4_sub(range.high, range.low)) < ONE_COLOUR) {
        cutter->positions.count = vertex_count;
        cutter->first_influence.count = vertex_count + 1;
        cutter->influences.count = cutter->first_influence.items[vertex_count];
        cutter->triangles.count = cutter->parts.count = triangle_count;
        add_piece(cutter, corners, range.mean);
    }
    return range;
}

static float face_area(const Mesh *mesh, int triangle) {
    return glms_vec3_norm(face_cross(mesh->positions, mesh->triangles[triangle].corners)) / 2;
}

// Without roles, the face may be anywhere.
static bool may_be_head(const Scene *scene, int triangle) {
    int joint = vertex_joint(&scene->mesh, (int)scene->mesh.triangles[triangle].corners[0]);
    return joint_is_under(scene, joint, scene->body.found ? scene->body.head : NO_JOINT);
}

// For each face, the square metres down to which it is cut if it is textured.
static float *find_least_areas(Arena *arena, const Scene *scene, float *plain_area) {
    const Mesh *mesh = &scene->mesh;
    float whole = 0, head = 0, *areas = NEW(arena, float, mesh->triangle_count);
    for (int t = 0; t < mesh->triangle_count; t++) {
        whole += face_area(mesh, t);
        head += may_be_head(scene, t) ? face_area(mesh, t) : 0;
    }
    for (int t = 0; t < mesh->triangle_count; t++)
        areas[t] = may_be_head(scene, t) ? HEAD_AREA * head : BODY_AREA * whole;
    *plain_area = PLAIN_AREA * whole;
    return areas;
}

// The image that colours a face, if any. Flat colours stand for an emissive one.
static const Image *face_image(const Mesh *mesh, int triangle) {
    if (!mesh->uvs || !mesh->triangle_parts)
        return NULL;
    const Material *material = &mesh->parts[mesh->triangle_parts[triangle]].material;
    return material->images[IMAGE_EMISSION] ? NULL : material->images[IMAGE_BASE];
}

static void cut_face(Tessellator *cutter, const Mesh *mesh, int triangle, float least_area) {
    bool is_textured = cutter->pixels.rgba;
    cutter->part = mesh->triangle_parts ? mesh->triangle_parts[triangle] : 0;
    cutter->flat_colour = mesh->triangles[triangle].colour;
    cutter->material = is_textured ? &mesh->parts[cutter->part].material : NULL;
    cutter->least_area = is_textured ? least_area : cutter->plain_area;
    PieceCorner corners[3];
    for (int i = 0; i < 3; i++)
        corners[i] = (PieceCorner){mesh->triangles[triangle].corners[i],
                                   is_textured ? mesh->uvs[3 * triangle + i] : glms_vec2_zero()};
    cut(cutter, corners, face_area(mesh, triangle));
}

// One image is decoded at a time, for all of its faces.
static void cut_faces(Tessellator *cutter, const Scene *scene) {
    const Mesh *mesh = &scene->mesh;
    const float *least_areas = find_least_areas(cutter->arena, scene, &cutter->plain_area);
    bool *is_cut = NEW(cutter->arena, bool, mesh->triangle_count);
    for (int first = 0; first < mesh->triangle_count; first++) {
        if (is_cut[first])
            continue;
        Arena decoded = {0};
        const Image *image = face_image(mesh, first);
        if (!image || !image_decode(&decoded, image, &cutter->pixels))
            cutter->pixels = (Pixels){0};
        for (int t = first; t < mesh->triangle_count; t++) {
            if (face_image(mesh, t) == image) {
                cut_face(cutter, mesh, t, least_areas[t]);
                is_cut[t] = true;
            }
        }
        arena_free(&decoded);
    }
}

Mesh tessellate(Arena *arena, const Scene *scene) {
    const Mesh *mesh = &scene->mesh;
    if (!mesh->triangle_count)
        return *mesh;
    int vertices = mesh->vertex_count, influences = mesh->first_influence[vertices];
    Tessellator cutter = {
        arena,
        .positions = {COPY(arena, mesh->positions, vertices), vertices, vertices},
        .first_influence = {COPY(arena, mesh->first_influence, vertices + 1), vertices + 1,
                            vertices + 1},
        .influences = {COPY(arena, mesh->influences, influences), influences, influences},
    };
    cut_faces(&cutter, scene);
    return (Mesh){
        .vertex_count = cutter.positions.count,
        .positions = cutter.positions.items,
        .first_influence = cutter.first_influence.items,
        .influences = cutter.influences.items,
        .triangle_count = cutter.triangles.count,
        .triangles = cutter.triangles.items,
        .part_count = mesh->part_count,
        .parts = mesh->parts,
        .triangle_parts = mesh->triangle_parts ? cutter.parts.items : NULL,
    };
}
