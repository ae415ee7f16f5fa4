// Spreads points over a mesh by area, and tests their visibility against depth buffers from 26
// directions.
#include "figure/samples.h"

enum { PIXELS = 192 }; // along each side of a view

// The plane of the nearest face at a pixel. Its slopes give its depth between pixels too, which
// tells a lining from the cloth a few millimetres over it.
typedef struct DepthPlane {
    float depth, per_x, per_y; // in pixels, toward the viewer
} DepthPlane;

// An orthographic depth buffer.
typedef struct DepthView {
    vec3s centre, right, up, toward;
    float scale;      // pixels per metre
    vec3s *projected; // per vertex
    DepthPlane *nearest;
} DepthView;

BoundingCube bounding_cube(const Mesh *mesh) {
    vec3s low = mesh->positions[0], high = low;
    for (int v = 1; v < mesh->vertex_count; v++) {
        low = glms_vec3_minv(low, mesh->positions[v]);
        high = glms_vec3_maxv(high, mesh->positions[v]);
    }
    float size = glms_vec3_max(glms_vec3_sub(high, low));
    return (BoundingCube){low, size > 0 ? size : 1};
}

static vec3s project(const DepthView *view, vec3s point) {
    point = glms_vec3_scale(glms_vec3_sub(point, view->centre), view->scale);
    return v3(glms_vec3_dot(point, view->right) + PIXELS / 2.0f,
              glms_vec3_dot(point, view->up) + PIXELS / 2.0f, glms_vec3_dot(point, view->toward));
}

static int pixel_at(float coordinate) {
    return coordinate > PIXELS - 1 ? PIXELS - 1 : coordinate > 0 ? (int)(coordinate + 0.5f) : 0;
}

static void draw_triangle(const DepthView *view, const uint32_t corners[3], bool double_sided) {
    const float widening = 1e-4f; // or rounding lets a pixel on a shared edge miss both faces
    vec3s a = view->projected[corners[0]], b = view->projected[corners[1]],
          c = view->projected[corners[2]];
    vec3s ab = glms_vec3_sub(b, a), ac = glms_vec3_sub(c, a), cross = glms_vec3_cross(ab, ac);
    if (!(cross.z > 0 || (double_sided && cross.z < 0)))
        return;
    vec3s low = glms_vec3_minv(a, glms_vec3_minv(b, c)),
          high = glms_vec3_maxv(a, glms_vec3_maxv(b, c));
    int left = pixel_at(low.x), right = pixel_at(high.x), top = pixel_at(high.y);
    for (int y = pixel_at(low.y); y <= top; y++) {
        for (int x = left; x <= right; x++) {
            float to_b = ((x - a.x) * ac.y - (y - a.y) * ac.x) / cross.z;
            float to_c = (ab.x * (y - a.y) - ab.y * (x - a.x)) / cross.z;
            float depth = a.z + to_b * ab.z + to_c * ac.z;
            DepthPlane *nearest = &view->nearest[y * PIXELS + x];
            if (to_b >= -widening && to_c >= -widening && to_b + to_c <= 1 + widening &&
                depth > nearest->depth)
                *nearest = (DepthPlane){depth, -cross.x / cross.z, -cross.y / cross.z};
        }
    }
}

static void draw_mesh(DepthView *view, const Mesh *mesh) {
    view->right = glms_vec3_normalize(glms_vec3_cross(v3(0.6f, 0.8f, 0.1f), view->toward));
    view->up = glms_vec3_cross(view->toward, view->right);
    for (int i = 0; i < PIXELS * PIXELS; i++)
        view->nearest[i] = (DepthPlane){.depth = -INFINITY};
    for (int v = 0; v < mesh->vertex_count; v++)
        view->projected[v] = project(view, mesh->positions[v]);
    for (int t = 0; t < mesh->triangle_count; t++)
        draw_triangle(view, mesh->triangles[t].corners, triangle_is_double_sided(mesh, t));
}

static bool is_visible(const DepthView *view, const SurfaceSample *sample) {
    const float pixel_bias = 1, plane_bias = 0.05f; // pixels
    const float min_cosine = 0.5f;                  // the steepest slope that they allow for
    if (!(glms_vec3_dot(sample->normal, view->toward) > min_cosine))
        return false;
    vec3s at = project(view, sample->position);
    int x = pixel_at(at.x), y = pixel_at(at.y);
    DepthPlane plane = view->nearest[y * PIXELS + x];
    if (sample->on_back && isinf(plane.depth)) // a finger can fall between pixels, inside and all
        return false;
    return at.z + pixel_bias > plane.depth &&
           at.z + plane_bias > plane.depth + (at.x - x) * plane.per_x + (at.y - y) * plane.per_y;
}

static bool *find_visible(Arena *arena, const Mesh *mesh, SurfaceSamples samples) {
    bool *visible = NEW(arena, bool, samples.count);
    BoundingCube bounds = bounding_cube(mesh);
    DepthView view = {.centre = glms_vec3_adds(bounds.low, bounds.size / 2),
                      .scale = PIXELS / (bounds.size * sqrtf(3)),
                      .projected = NEW(arena, vec3s, mesh->vertex_count),
                      .nearest = NEW(arena, DepthPlane, PIXELS * PIXELS)};
    // From each face, edge and corner of a cube.
    for (int i = 0; i < 27; i++) {
        int x = i % 3 - 1, y = i / 3 % 3 - 1, z = i / 9 - 1;
        if (!x && !y && !z)
            continue;
        view.toward = glms_vec3_normalize(v3(x, y, z));
        draw_mesh(&view, mesh);
        for (int s = 0; s < samples.count; s++)
            visible[s] = visible[s] || is_visible(&view, &samples.items[s]);
    }
    return visible;
}

// A double-sided face gets a second sample, on its back.
static void add_sample(SurfaceSamples *samples, const Mesh *mesh, SurfaceSample sample) {
    samples->items[samples->count++] = sample;
    sample.normal = glms_vec3_negate(sample.normal);
    sample.on_back = true;
    if (triangle_is_double_sided(mesh, sample.triangle))
        samples->items[samples->count++] = sample;
}

// Systematic sampling of the triangles by area, with a uniformly random point in each.
static void spread_evenly(SurfaceSamples *samples, const Mesh *mesh, int count) {
    double total = 0, covered = 0;
    for (int t = 0; t < mesh->triangle_count; t++)
        total += glms_vec3_norm(face_cross(mesh->positions, mesh->triangles[t].corners));
    uint64_t seed = 1;
    for (int t = 0, placed = 0; t < mesh->triangle_count; t++) {
        const uint32_t *corners = mesh->triangles[t].corners;
        vec3s cross = face_cross(mesh->positions, corners);
        covered += glms_vec3_norm(cross);
        for (; placed < count && (placed + 0.5) * total < covered * count; placed++) {
            float along = random_between(&seed, 0, 1);
            float out = sqrtf(random_between(&seed, 0, 1));
            vec3s edge =
                glms_vec3_lerp(mesh->positions[corners[1]], mesh->positions[corners[2]], along);
            add_sample(
                samples, mesh,
                (SurfaceSample){.position = glms_vec3_lerp(mesh->positions[corners[0]], edge, out),
                                .normal = glms_vec3_normalize(cross),
                                .triangle = t});
        }
    }
}

SurfaceSamples sample_surface(Arena *arena, const Mesh *mesh, int count) {
    SurfaceSamples samples = {.items = NEW(arena, SurfaceSample, 2 * count), .spread_count = count};
    spread_evenly(&samples, mesh, count);
    const bool *visible = find_visible(arena, mesh, samples);
    int kept = 0;
    for (int i = 0; i < samples.count; i++)
        if (visible[i])
            samples.items[kept++] = samples.items[i];
    samples.count = kept;
    return samples;
}

FaceExposure *face_exposures(Arena *arena, const Mesh *mesh) {
    enum { SPREAD = 4000 }; // samples for the large faces, beside one at the centre of each
    FaceExposure *exposures = NEW(arena, FaceExposure, mesh->triangle_count);
    if (!mesh->triangle_count)
        return exposures;
    Arena scratch = {0};
    SurfaceSamples samples = {
        .items = NEW(&scratch, SurfaceSample, 2 * (SPREAD + mesh->triangle_count))};
    spread_evenly(&samples, mesh, SPREAD);
    for (int t = 0; t < mesh->triangle_count; t++) {
        const uint32_t *corners = mesh->triangles[t].corners;
        SurfaceSample centre = {.normal = glms_vec3_normalize(face_cross(mesh->positions, corners)),
                                .triangle = t};
        for (int i = 0; i < 3; i++)
            centre.position =
                glms_vec3_muladds(mesh->positions[corners[i]], 1 / 3.0f, centre.position);
        add_sample(&samples, mesh, centre);
    }
    const bool *visible = find_visible(&scratch, mesh, samples);
    int *counts = NEW(&scratch, int, mesh->triangle_count);
    for (int i = 0; i < samples.count; i++)
        counts[samples.items[i].triangle] += !samples.items[i].on_back;
    for (int i = 0; i < samples.count; i++) {
        int t = samples.items[i].triangle;
        float *share = samples.items[i].on_back ? &exposures[t].back : &exposures[t].front;
        *share += visible[i] ? 1.0f / counts[t] : 0;
    }
    arena_free(&scratch);
    return exposures;
}
