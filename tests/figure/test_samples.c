// Sampling a mesh's visible surface.
#include "figure/samples.h"
#include "support/support.h"

enum { FACES = 8, SAMPLES = 5000 };

// Octahedra round the origin, one for each radius, with their faces outward.
static Mesh octahedra(Arena *arena, const float *radii, int count) {
    Mesh mesh = {.vertex_count = 3 * FACES * count, .triangle_count = FACES * count};
    mesh.positions = NEW(arena, vec3s, mesh.vertex_count);
    mesh.triangles = NEW(arena, lope_triangle, mesh.triangle_count);
    for (int t = 0; t < mesh.triangle_count; t++) {
        vec3s octant = v3(t & 1 ? -1 : 1, t & 2 ? -1 : 1, t & 4 ? -1 : 1);
        bool mirrored = octant.x * octant.y * octant.z < 0;
        for (int axis = 0; axis < 3; axis++) {
            mesh.positions[3 * t + axis].raw[axis] = octant.raw[axis] * radii[t / FACES];
            mesh.triangles[t].corners[mirrored ? 2 - axis : axis] = (uint32_t)(3 * t + axis);
        }
    }
    return mesh;
}

static void samples_cover_the_outside_evenly_and_skip_what_is_hidden(void **state) {
    Context *ctx = *state;
    Mesh mesh = octahedra(ctx->arena, (const float[]){1, 0.5f}, 2);
    SurfaceSamples samples = sample_surface(ctx->arena, &mesh, SAMPLES);
    int counts[FACES] = {0}, inner = 0;
    for (int i = 0; i < samples.count; i++) {
        SurfaceSample sample = samples.items[i];
        if (sample.triangle >= FACES) {
            inner++;
            continue;
        }
        assert_near(glms_vec3_dot(sample.position, sample.normal), 1 / sqrt(3), 1e-5);
        counts[sample.triangle]++;
    }
    assert_int_equal(inner, 0);
    // The outer one has four fifths of the area.
    for (int face = 0; face < FACES; face++)
        assert_near(counts[face], 0.8 * SAMPLES / FACES, 2);
}

static void a_lining_just_under_the_surface_is_not_exposed(void **state) {
    Context *ctx = *state;
    Mesh mesh = octahedra(ctx->arena, (const float[]){1, 0.995f}, 2);
    const FaceExposure *exposures = face_exposures(ctx->arena, &mesh);
    for (int t = 0; t < mesh.triangle_count; t++)
        assert_near(exposures[t].front, t < FACES, 0.03);
}

static void only_an_open_double_sided_surface_shows_its_back(void **state) {
    Context *ctx = *state;
    Mesh mesh = octahedra(ctx->arena, (const float[]){1}, 1);
    mesh.parts = &(Part){.material.double_sided = true};
    mesh.triangle_parts = NEW(ctx->arena, int, FACES);
    assert_near(face_exposures(ctx->arena, &mesh)[0].back, 0, 0.03);
    mesh.triangle_count = 1;
    assert_near(face_exposures(ctx->arena, &mesh)[0].back, 1, 1e-3);
    assert_int_equal(sample_surface(ctx->arena, &mesh, SAMPLES).count, 2 * SAMPLES);
    mesh.parts->material.double_sided = false;
    assert_near(face_exposures(ctx->arena, &mesh)[0].back, 0, 0);
}

int main(void) {
    RUN_TESTS(TEST(samples_cover_the_outside_evenly_and_skip_what_is_hidden),
              TEST(a_lining_just_under_the_surface_is_not_exposed),
              TEST(only_an_open_double_sided_surface_shows_its_back));
}
