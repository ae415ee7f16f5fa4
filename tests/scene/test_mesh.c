// Remapping a mesh, its smoothing groups, and the list of its materials.
#include "scene/materials_used.h"
#include "scene/normals.h"
#include "scene/remap.h"
#include "scene/validate.h"
#include "support/support.h"

// A tent: two faces that meet at a ridge, where a seam gives each its own two vertices. Every
// corner's UV holds its number.
static Scene tent(Arena *arena) {
    const vec3s positions[] = {v3(0, 1, 0), v3(-1, 0, 0), v3(0, 1, 1),
                               v3(0, 1, 1), v3(1, 0, 0),  v3(0, 1, 0)};
    const lope_triangle triangles[] = {{{0, 1, 2}, 0xFF0000}, {{3, 4, 5}, 0x00FF00}};
    const Part parts[] = {{"left", .material.name = "a"}, {"right", .material.name = "b"}};
    const int triangle_parts[] = {0, 1};
    Mesh mesh = {.vertex_count = 6,
                 .positions = COPY(arena, positions, 6),
                 .triangle_count = 2,
                 .triangles = COPY(arena, triangles, 2),
                 .uvs = NEW(arena, vec2s, 6),
                 .part_count = 2,
                 .parts = COPY(arena, parts, 2),
                 .triangle_parts = COPY(arena, triangle_parts, 2)};
    for (int c = 0; c < 6; c++)
        mesh.uvs[c].x = (float)c;
    mesh.normals = mesh_group_normals(arena, &mesh, mesh_smoothing_groups(arena, &mesh));
    return (Scene){.mesh = mesh};
}

static void welding_and_reordering_keep_what_each_corner_has(void **state) {
    Context *ctx = *state;
    const Scene before = tent(ctx->arena);
    Scene scene = before;
    const int corners[] = {4, 5, 3, 0, 1, 2};
    mesh_remap(ctx->arena, &scene,
               &(MeshRemap){.vertex_count = 4,
                            .vertex_sources = (int[]){4, 2, 1, 0},
                            .vertex_numbers = (int[]){3, 2, 1, 1, 0, 3},
                            .triangle_count = 2,
                            .corner_sources = corners});
    assert_ok(ctx, scene_validate(ctx, &scene));
    const Mesh *mesh = &scene.mesh, *old = &before.mesh;
    for (int c = 0; c < 6; c++) {
        assert_true(glms_vec3_eqv(mesh->positions[corner_vertex(mesh, c)],
                                  old->positions[corner_vertex(old, corners[c])]));
        assert_true(glms_vec3_eqv(mesh->normals[c], old->normals[corners[c]]));
        assert_int_equal((int)mesh->uvs[c].x, corners[c]);
    }
    assert_int_equal(mesh->triangles[0].colour, 0x00FF00);
    assert_int_equal(mesh->triangle_parts[0], 1);
}

static void a_reversed_triangle_has_opposite_normals(void **state) {
    Context *ctx = *state;
    Scene scene = tent(ctx->arena);
    float up = scene.mesh.normals[3].y;
    mesh_remap(ctx->arena, &scene,
               &(MeshRemap){.triangle_count = 1, .corner_sources = (int[]){3, 5, 4}});
    assert_true(up > 0 && scene.mesh.normals[0].y == -up);
}

static void a_seam_is_smooth_unless_its_normals_differ(void **state) {
    Context *ctx = *state;
    Mesh mesh = tent(ctx->arena).mesh;
    assert_memory_equal(mesh_smoothing_groups(ctx->arena, &mesh), ((int[]){0, 1, 2, 3, 4, 5}),
                        6 * sizeof(int));
    const int smooth[] = {0, 1, 2, 2, 4, 0};
    mesh.normals = mesh_group_normals(ctx->arena, &mesh, smooth);
    assert_true(glms_vec3_eqv(mesh.normals[5], v3(0, 1, 0)));
    assert_memory_equal(mesh_smoothing_groups(ctx->arena, &mesh), smooth, sizeof smooth);
}

static void materials_and_images_are_listed_once_and_only_if_shown(void **state) {
    Context *ctx = *state;
    Scene scene = tent(ctx->arena);
    assert_int_equal(materials_used(ctx->arena, &scene.mesh, false).materials.count, 1);
    assert_int_equal(materials_used(ctx->arena, &scene.mesh, true).materials.count, 2);
    const Image image = {.name = "skin"};
    scene.mesh.parts[1].material.images[IMAGE_NORMAL] = &image;
    MaterialsUsed used = materials_used(ctx->arena, &scene.mesh, false);
    assert_int_equal(used.of_triangle[1], 1);
    assert_int_equal(image_number(&used, &image), 0);
    keep_triangles(ctx->arena, &scene, (bool[]){true, false});
    assert_int_equal(scene.mesh.vertex_count, 3);
    assert_int_equal(materials_used(ctx->arena, &scene.mesh, false).images.count, 0);
}

int main(void) {
    RUN_TESTS(TEST(welding_and_reordering_keep_what_each_corner_has),
              TEST(a_reversed_triangle_has_opposite_normals),
              TEST(a_seam_is_smooth_unless_its_normals_differ),
              TEST(materials_and_images_are_listed_once_and_only_if_shown));
}
