// What a mesh keeps through format version 2, in its own order and in the packer's.
#include "pack/doll.h"
#include "pack/pack.h"
#include "pack/worm.h"
#include "scene/poser.h"
#include "support/support.h"

#include "format/constants.h"

#include <stdlib.h>

enum { COLOUR_LEVELS = 4 }; // by which --reorder may round the flat colour of a textured triangle

// A mesh, and its vertices in the middle of its clip.
typedef struct PosedMesh {
    const Mesh *mesh;
    const vec3s *vertices;
} PosedMesh;

static PosedMesh posed(Context *ctx, const Scene *scene) {
    Poser poser = poser_new(ctx->arena, scene);
    poser_seek(&poser, scene->clips, floor(scene->clips->frame_count / 2.0));
    return (PosedMesh){&scene->mesh, poser_vertices(&poser)};
}

static Packed pack(Context *ctx, const Scene *scene, PackOptions options) {
    Packed packed;
    assert_ok(ctx, pack_scene(ctx, scene, options, &packed));
    return packed;
}

static const Scene *round_trip(Context *ctx, const Scene *scene, PackOptions options) {
    Scene *copy = NEW(ctx->arena, Scene, 1);
    lope_character *character;
    assert_ok(ctx, packed_load(ctx, pack(ctx, scene, options).bytes, &character));
    packed_to_scene(ctx, character, copy);
    assert_int_equal(copy->mesh.triangle_count, scene->mesh.triangle_count);
    return copy;
}

static const Material *material_of(const Mesh *mesh, int triangle) {
    return &mesh->parts[mesh->triangle_parts[triangle]].material;
}

static bool colours_agree(uint32_t a, uint32_t b, int levels) {
    for (int shift = 0; shift < 24; shift += 8)
        if (abs((int)(a >> shift & 0xFF) - (int)(b >> shift & 0xFF)) > levels)
            return false;
    return true;
}

// Whether triangle `t` of the source became the one of the copy that starts at `corner`.
static bool became(PosedMesh source, int t, PosedMesh copy, int corner, PackOptions options) {
    const Material *material = material_of(source.mesh, t);
    const Image *image = material->images[IMAGE_BASE];
    bool same =
        !strcmp(material->name, material_of(copy.mesh, corner / 3)->name) &&
        colours_agree(source.mesh->triangles[t].colour, copy.mesh->triangles[corner / 3].colour,
                      image && options.reorder ? COLOUR_LEVELS : 0);
    for (int i = 0; same && i < 3; i++) {
        int own = 3 * t + i, other = corner / 3 * 3 + (corner + i) % 3;
        same = glms_vec3_distance(source.vertices[corner_vertex(source.mesh, own)],
                                  copy.vertices[corner_vertex(copy.mesh, other)]) <= options.error;
        if (!image)
            continue;
        vec2s miss = glms_vec2_sub(source.mesh->uvs[own], copy.mesh->uvs[other]);
        same &= fabsf(miss.x) * image->width <= 0.501 && fabsf(miss.y) * image->height <= 0.501;
    }
    return same;
}

static void assert_same_in_order(Context *ctx, const Scene *scene, double error) {
    PackOptions options = {.error = error};
    PosedMesh source = posed(ctx, scene), copy = posed(ctx, round_trip(ctx, scene, options));
    assert_int_equal(copy.mesh->vertex_count, source.mesh->vertex_count);
    for (int v = 0; v < source.mesh->vertex_count; v++)
        assert_near_point(copy.vertices[v], source.vertices[v], error);
    assert_memory_equal(copy.mesh->triangles, source.mesh->triangles,
                        (size_t)source.mesh->triangle_count * sizeof(lope_triangle));
    for (int t = 0; t < source.mesh->triangle_count; t++)
        assert_that(became(source, t, copy, 3 * t, options), "triangle %d changed", t);
}

static void assert_same_in_any_order(Context *ctx, const Scene *scene, double error) {
    PackOptions options = {.error = error, .reorder = true};
    PosedMesh source = posed(ctx, scene), copy = posed(ctx, round_trip(ctx, scene, options));
    int corners = 3 * source.mesh->triangle_count;
    bool *taken = NEW(ctx->arena, bool, source.mesh->triangle_count);
    for (int t = 0; t < source.mesh->triangle_count; t++) {
        int corner = 0;
        while (corner < corners && (taken[corner / 3] || !became(source, t, copy, corner, options)))
            corner++;
        assert_that(corner < corners, "triangle %d is lost", t);
        taken[corner / 3] = true;
    }
    for (int i = 0; i < 2 * source.mesh->line_count; i++)
        assert_near_point(copy.vertices[copy.mesh->lines[i / 2].ends[i % 2]],
                          source.vertices[source.mesh->lines[i / 2].ends[i % 2]], error);
}

static void a_modelled_mesh_comes_back_within_the_error(void **state) {
    Context *ctx = *state;
    const double errors[] = {2e-5, 3e-4, 1e-3, 4e-3};
    for (int i = 0; i < COUNT_OF(errors); i++) {
        Scene doll = doll_new(ctx->arena, 5 + i);
        assert_same_in_order(ctx, &doll, errors[i]);
        assert_same_in_order(ctx, &doll, 100 * errors[i]);
        assert_same_in_any_order(ctx, &doll, errors[i]);
    }
}

static void so_does_any_tangle_of_triangles(void **state) {
    Context *ctx = *state;
    for (int seed = 1; seed <= 40; seed++) {
        Scene tangle = tangle_new(ctx->arena, 4 + seed * seed / 4, (uint64_t)seed);
        assert_same_in_order(ctx, &tangle, 1e-4 * seed);
        assert_same_in_any_order(ctx, &tangle, 1e-4);
    }
}

static void vertices_that_part_in_a_clip_are_not_welded(void **state) {
    Context *ctx = *state;
    Scene doll = doll_new(ctx->arena, 6);
    int welded =
        round_trip(ctx, &doll, (PackOptions){.error = 1e-3, .reorder = true})->mesh.vertex_count;
    assert_int_equal(welded, doll.mesh.vertex_count * 6 / 7);
    doll.clip_count = 0;
    worm_ripple(ctx->arena, &doll, 4);
    assert_same_in_any_order(ctx, &doll, 1e-3);
    doll.joint_count = 0;
    doll.mesh.first_influence = NULL;
    doll.mesh.influences = NULL;
    assert_same_in_order(ctx, &doll, 1e-3);
}

static void hard_edges_stay_hard_and_seams_smooth(void **state) {
    Context *ctx = *state;
    Scene doll = doll_new(ctx->arena, 5);
    const Mesh *copy = &round_trip(ctx, &doll, (PackOptions){.error = 1e-4})->mesh;
    // Faces that meet at under 8 degrees count as smooth.
    for (int corner = 0; corner < 3 * copy->triangle_count; corner++)
        assert_near_point(copy->normals[corner], doll.mesh.normals[corner], 0.14);
}

static void materials_and_images_come_back(void **state) {
    Context *ctx = *state;
    Scene doll = doll_new(ctx->arena, 4);
    const Part *parts = round_trip(ctx, &doll, (PackOptions){.error = 1e-3})->mesh.parts;
    const Material *cloth = &parts[DOLL_CLOTH].material, *glass = &parts[DOLL_GLASS].material;
    const Image *want = doll.mesh.parts[DOLL_CLOTH].material.images[IMAGE_BASE];
    const Image *got = cloth->images[IMAGE_BASE];
    assert_true(got->format == IMAGE_JPEG && got->bytes.size == want->bytes.size);
    assert_true(got->width == DOLL_IMAGE_WIDTH && got->height == DOLL_IMAGE_HEIGHT);
    assert_memory_equal(got->bytes.data, want->bytes.data, want->bytes.size);
    assert_near_point(cloth->colour, v3(1, 0.5f, 0.25f), 1e-3);
    assert_true(cloth->wrap[0] == WRAP_MIRROR && cloth->wrap[1] == WRAP_CLAMP);
    assert_true(!cloth->double_sided && !cloth->has_finish && cloth->alpha_mode == ALPHA_OPAQUE);
    assert_true(glass->double_sided && glass->has_finish && glass->alpha_mode == ALPHA_BLEND);
    assert_near_point(glass->emission, v3(0, 0.125f, 0), 1e-3);
    assert_near_point(v3(glass->alpha, glass->roughness, glass->metallic), v3(0.75f, 0.5f, 0),
                      1e-3);
    assert_false(material_has_images(glass) || parts[DOLL_BUTTON].material.has_colour);
}

static void symmetry_and_reordering_each_save_bytes(void **state) {
    Context *ctx = *state;
    Scene doll = doll_new(ctx->arena, 24);
    doll.clip_count = 0;
    PackOptions reordered = {.error = 2e-4, .reorder = true};
    size_t size = pack(ctx, &doll, reordered).bytes.size;
    assert_true(size < pack(ctx, &doll, (PackOptions){.error = 2e-4}).bytes.size);
    for (int v = 0; v < doll.mesh.vertex_count; v++) {
        vec3s *at = &doll.mesh.positions[v];
        at->z += 0.3f * at->x * at->y + at->x * at->x * at->x;
    }
    assert_in_range(size, 0, pack(ctx, &doll, reordered).bytes.size * 85 / 100);
}

static void a_size_counts_the_images(void **state) {
    Context *ctx = *state;
    enum { IMAGE_BYTES = 5000, SIZE = IMAGE_BYTES + 1500 };
    Scene doll = doll_new(ctx->arena, 16);
    const Image **base = &doll.mesh.parts[DOLL_CLOTH].material.images[IMAGE_BASE];
    Image large = **base;
    large.bytes = (Bytes){NEW(ctx->arena, uint8_t, IMAGE_BYTES), IMAGE_BYTES};
    *base = &large;
    assert_in_range(pack(ctx, &doll, (PackOptions){.size = SIZE}).bytes.size, SIZE * 9 / 10, SIZE);
    Packed packed;
    assert_refused(ctx, pack_scene(ctx, &doll, (PackOptions){.size = IMAGE_BYTES}, &packed),
                   "does not fit");
}

static void only_a_file_that_gains_by_it_is_version_2(void **state) {
    Context *ctx = *state;
    Scene worm = worm_new(ctx->arena, 5, 1), doll = doll_new(ctx->arena, 4);
    for (int reorder = 0; reorder < 2; reorder++) {
        PackOptions file = {.error = 1e-3, .reorder = reorder}, string = file;
        string.text = true;
        assert_int_equal(pack(ctx, &worm, file).bytes.data[LOPEI_TAG_SIZE], 1);
        assert_int_equal(pack(ctx, &doll, file).bytes.data[LOPEI_TAG_SIZE], 2);
        assert_int_equal(pack(ctx, &doll, string).bytes.data[LOPEI_TAG_SIZE], '1');
    }
}

int main(void) {
    RUN_TESTS(TEST(a_modelled_mesh_comes_back_within_the_error),
              TEST(so_does_any_tangle_of_triangles),
              TEST(vertices_that_part_in_a_clip_are_not_welded),
              TEST(hard_edges_stay_hard_and_seams_smooth), TEST(materials_and_images_come_back),
              TEST(symmetry_and_reordering_each_save_bytes), TEST(a_size_counts_the_images),
              TEST(only_a_file_that_gains_by_it_is_version_2));
}
