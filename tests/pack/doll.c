// Makes the doll and the tangle.
#include "pack/doll.h"

#include "pack/worm.h"
#include "scene/normals.h"

enum { DOLL_JOINTS = 5, DOLL_RINGS = 6, DOLL_TUBES = 6 };

static Part *doll_parts(Arena *arena) {
    static const uint8_t NO_PIXELS[] = "the runtime does not look inside";
    static const Image IMAGE = {"",
                                {NO_PIXELS, sizeof NO_PIXELS},
                                IMAGE_JPEG,
                                .width = DOLL_IMAGE_WIDTH,
                                .height = DOLL_IMAGE_HEIGHT};
    Part *parts = NEW(arena, Part, DOLL_PARTS);
    parts[DOLL_CLOTH] =
        (Part){"", .material = {"cloth", .has_colour = true, .colour = v3(1, 0.5f, 0.25f),
                                .images[IMAGE_BASE] = &IMAGE, .wrap = {WRAP_MIRROR, WRAP_CLAMP}}};
    parts[DOLL_GLASS] =
        (Part){"", .material = {"glass", .double_sided = true, .has_colour = true,
                                .emission = v3(0, 0.125f, 0), .alpha_mode = ALPHA_BLEND,
                                .alpha = 0.75f, .has_finish = true, .roughness = 0.5f}};
    parts[DOLL_BUTTON] = (Part){"", .material = {.name = "button"}};
    return parts;
}

static Mesh empty_mesh(Arena *arena, int vertices, int triangles) {
    return (Mesh){.positions = NEW(arena, vec3s, vertices),
                  .first_influence = NEW(arena, int, vertices + 1),
                  .influences = NEW(arena, Influence, 2 * vertices),
                  .triangles = NEW(arena, lope_triangle, triangles),
                  .uvs = NEW(arena, vec2s, 3 * triangles),
                  .part_count = DOLL_PARTS,
                  .parts = doll_parts(arena),
                  .triangle_parts = NEW(arena, int, triangles)};
}

// The root has what the joint does not, which is at most half.
static void add_vertex(Mesh *mesh, vec3s position, int joint, float weight) {
    int v = mesh->vertex_count++, count = mesh->first_influence[v];
    mesh->positions[v] = position;
    mesh->influences[count++] = (Influence){joint, weight};
    if (weight < 1)
        mesh->influences[count++] = (Influence){0, 1 - weight};
    mesh->first_influence[v + 1] = count;
}

typedef struct Tube {
    vec3s centre;
    float size, tilt; // metres; radians about Z
    bool is_mirrored;
    int joint, part;
} Tube;

// Its first and last columns coincide, as on either side of a seam in a glTF file.
static void add_tube_vertices(Mesh *mesh, Tube tube, int sides) {
    for (int ring = 0; ring < DOLL_RINGS; ring++)
        for (int side = 0; side <= sides; side++) {
            float along = (float)ring / (DOLL_RINGS - 1),
                  turn = (float)(2 * PI * (side % sides) / sides);
            float radius = 0.3f + along * (1 - along) + 0.05f * cosf(turn);
            vec3s at = v3(radius * sinf(turn), along - 0.5f, radius * cosf(turn));
            at = glms_vec3_rotate(glms_vec3_scale(at, tube.size), tube.tilt, v3(0, 0, 1));
            at = glms_vec3_add(at, tube.centre);
            at.x = tube.is_mirrored ? -at.x : at.x;
            add_vertex(mesh, at, tube.joint, tube.part == DOLL_GLASS ? 1 - along * along / 2 : 1);
        }
}

static void add_tube(Mesh *mesh, Tube tube, int sides) {
    static const int CORNERS[2][3][2] = {{{0, 0}, {1, 0}, {1, 1}}, {{0, 0}, {1, 1}, {0, 1}}};
    int first = mesh->vertex_count;
    add_tube_vertices(mesh, tube, sides);
    for (int i = 0; i < 2 * sides * (DOLL_RINGS - 1); i++) {
        int t = mesh->triangle_count++;
        mesh->triangle_parts[t] = tube.part;
        mesh->triangles[t].colour = tube.part == DOLL_CLOTH ? 0x804000u + 7 * (i % 32) : 0x20A0C0;
        for (int c = 0; c < 3; c++) {
            const int *step = CORNERS[i % 2][tube.is_mirrored ? 2 - c : c];
            int side = i / 2 % sides + step[0], ring = i / 2 / sides + step[1];
            mesh->triangles[t].corners[c] = (uint32_t)(first + ring * (sides + 1) + side);
            mesh->uvs[3 * t + c] = (vec2s){{(float)side / (float)sides, 0.9f - 0.21f * ring}};
        }
    }
}

// A button's corners are each a group. Any other's is its vertex, or the one across the seam.
static vec3s *doll_normals(Arena *arena, const Mesh *mesh, int sides) {
    int *groups = NEW(arena, int, 3 * mesh->triangle_count);
    for (int c = 0; c < 3 * mesh->triangle_count; c++) {
        int v = (int)corner_vertex(mesh, c);
        groups[c] = mesh->triangle_parts[c / 3] == DOLL_BUTTON ? c
                    : v % (sides + 1) == sides                 ? v - sides
                                                               : v;
    }
    return mesh_group_normals(arena, mesh, groups);
}

Scene doll_new(Arena *arena, int sides) {
    const Tube tubes[DOLL_TUBES] = {
        {v3(0, 0.5f, 0), 0.5f, 0, false, 0, DOLL_CLOTH},
        {v3(0.4f, 0.6f, 0.1f), 0.3f, 1, false, 1, DOLL_GLASS},
        {v3(0.4f, 0.6f, 0.1f), 0.3f, 1, true, 3, DOLL_GLASS},
        {v3(0.1f, 0.7f, 0.3f), 0.1f, 0.3f, false, 2, DOLL_BUTTON},
        {v3(0.2f, 0.4f, 0.3f), 0.1f, 2, false, 2, DOLL_BUTTON},
        {v3(-0.1f, 0.2f, 0.3f), 0.08f, 4, false, 4, DOLL_BUTTON},
    };
    Scene doll = worm_new(arena, DOLL_JOINTS, 11);
    int vertices = DOLL_TUBES * DOLL_RINGS * (sides + 1);
    doll.mesh = empty_mesh(arena, vertices, 2 * vertices);
    for (int i = 0; i < DOLL_TUBES; i++)
        add_tube(&doll.mesh, tubes[i], sides);
    doll.mesh.normals = doll_normals(arena, &doll.mesh, sides);
    worm_sway(arena, &doll, 6, 0.6f);
    return doll;
}

Scene tangle_new(Arena *arena, int triangles, uint64_t seed) {
    Scene tangle = worm_new(arena, 1 + (int)(seed % 9), seed);
    Mesh skin = tangle.mesh, *mesh = &tangle.mesh;
    *mesh = empty_mesh(arena, 0, triangles);
    mesh->vertex_count = skin.vertex_count;
    mesh->positions = skin.positions;
    mesh->first_influence = skin.first_influence;
    mesh->influences = skin.influences;
    mesh->positions[1] = mesh->positions[0];
    mesh->line_count = skin.line_count;
    mesh->lines = skin.lines;
    mesh->triangle_count = triangles;
    for (int c = 0; c < 3 * triangles; c++) {
        mesh->triangles[c / 3].corners[c % 3] = random_bits(&seed) % (uint32_t)skin.vertex_count;
        mesh->triangles[c / 3].colour = random_bits(&seed) & (c % 2 ? 0xFFFFFF : 0x808080);
        mesh->triangle_parts[c / 3] = (int)(random_bits(&seed) % DOLL_PARTS);
        for (int axis = 0; axis < 2; axis++)
            mesh->uvs[c].raw[axis] = c % 5 ? random_between(&seed, -3, 3) : (float)(c % 2);
    }
    worm_sway(arena, &tangle, 4, 1);
    return tangle;
}
