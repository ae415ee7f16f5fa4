// Spreads points over a mesh by area, and tests their visibility against depth buffers from 26
// directions.
#include "figure/samples.h"

enum { PIXELS = 192 }; // along each side of a view

// An orthographic depth buffer: for each pixel, how near its nearest surface is.
typedef struct DepthView {
    vec3s centre, right, up, toward;
    float scale; // pixels per metre
    float *nearest;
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
    return (int)fminf(fmaxf(coordinate + 0.5f, 0), PIXELS - 1);
}

static void draw_triangle(const DepthView *view, vec3s a, vec3s b, vec3s c) {
    vec3s low = glms_vec3_minv(a, glms_vec3_minv(b, c)),
          high = glms_vec3_maxv(a, glms_vec3_maxv(b, c));
    vec3s ab = glms_vec3_sub(b, a), ac = glms_vec3_sub(c, a);
    float area = ab.x * ac.y - ab.y * ac.x;
    for (int y = pixel_at(low.y); area != 0 && y <= pixel_at(high.y); y++) {
        for (int x = pixel_at(low.x); x <= pixel_at(high.x); x++) {
            float to_b = ((x - a.x) * ac.y - (y - a.y) * ac.x) / area;
            float to_c = (ab.x * (y - a.y) - ab.y * (x - a.x)) / area;
            float *nearest = &view->nearest[y * PIXELS + x];
            if (to_b >= 0 && to_c >= 0 && to_b + to_c <= 1)
                *nearest = fmaxf(*nearest, a.z + to_b * ab.z + to_c * ac.z);
        }
    }
}

static void mark_visible(DepthView *view, const Mesh *mesh, SurfaceSamples samples, bool *visible) {
    const float depth_bias = 1,
                min_cosine = 0.5f; // pixels, and the steepest slope that they allow for
    view->right = glms_vec3_normalize(glms_vec3_cross(v3(0.6f, 0.8f, 0.1f), view->toward));
    view->up = glms_vec3_cross(view->toward, view->right);
    for (int i = 0; i < PIXELS * PIXELS; i++)
        view->nearest[i] = -INFINITY;
    for (int t = 0; t < mesh->triangle_count; t++) {
        const uint32_t *corners = mesh->triangles[t].corners;
        draw_triangle(view, project(view, mesh->positions[corners[0]]),
                      project(view, mesh->positions[corners[1]]),
                      project(view, mesh->positions[corners[2]]));
    }
    for (int i = 0; i < samples.count; i++) {
        vec3s at = project(view, samples.items[i].position);
        visible[i] |= glms_vec3_dot(samples.items[i].normal, view->toward) > min_cosine &&
                      at.z + depth_bias > view->nearest[pixel_at(at.y) * PIXELS + pixel_at(at.x)];
    }
}

// Systematic sampling of the triangles by area, with a uniformly random point in each.
static SurfaceSamples spread_evenly(Arena *arena, const Mesh *mesh, int count) {
    double total = 0, covered = 0;
    for (int t = 0; t < mesh->triangle_count; t++)
        total += glms_vec3_norm(face_cross(mesh->positions, mesh->triangles[t].corners));
    SurfaceSamples samples = {NEW(arena, SurfaceSample, count), 0};
    uint64_t seed = 1;
    for (int t = 0; t < mesh->triangle_count; t++) {
        const uint32_t *corners = mesh->triangles[t].corners;
        vec3s cross = face_cross(mesh->positions, corners);
        covered += glms_vec3_norm(cross);
        while (samples.count < count && (samples.count + 0.5) * total < covered * count) {
            float along = random_between(&seed, 0, 1);
            float out = sqrtf(random_between(&seed, 0, 1));
            vec3s edge =
                glms_vec3_lerp(mesh->positions[corners[1]], mesh->positions[corners[2]], along);
            samples.items[samples.count++] =
                (SurfaceSample){glms_vec3_lerp(mesh->positions[corners[0]], edge, out),
                                glms_vec3_normalize(cross), t};
        }
    }
    return samples;
}

SurfaceSamples sample_surface(Arena *arena, const Mesh *mesh, int count) {
    SurfaceSamples samples = spread_evenly(arena, mesh, count);
    bool *visible = NEW(arena, bool, samples.count);
    BoundingCube bounds = bounding_cube(mesh);
    DepthView view = {.centre = glms_vec3_adds(bounds.low, bounds.size / 2),
                      .scale = PIXELS / (bounds.size * sqrtf(3)),
                      .nearest = NEW(arena, float, PIXELS *PIXELS)};
    // From each face, edge and corner of a cube.
    for (int i = 0; i < 27; i++) {
        int x = i % 3 - 1, y = i / 3 % 3 - 1, z = i / 9 - 1;
        view.toward = glms_vec3_normalize(v3(x, y, z));
        if (x || y || z)
            mark_visible(&view, mesh, samples, visible);
    }
    int kept = 0;
    for (int i = 0; i < samples.count; i++)
        if (visible[i])
            samples.items[kept++] = samples.items[i];
    samples.count = kept;
    return samples;
}
