// A depth-buffered rasteriser, by barycentric coordinates.
#include "figure/likeness/id_buffer.h"

#define BACK_FACE_BIAS 1e5f // behind any front face, with precision left to order them
#define EDGE_SLACK 1e-4f    // so that no pixel falls between two triangles

// The pixels whose centres lie between the least and the greatest of three coordinates.
static bool pixel_range(float a, float b, float c, int size, int *first, int *last) {
    float low = glm_min(a, glm_min(b, c)), high = glm_max(a, glm_max(b, c));
    *first = (int)glm_clamp(low + 0.5f - EDGE_SLACK, 0, (float)size);
    *last = (int)glm_clamp(high + 0.5f, 0, (float)size) - 1;
    return *first <= *last;
}

static void draw_triangle(const IdBuffer *buffer, int id, bool is_double_sided, vec3s a, vec3s b,
                          vec3s c) {
    int left, right, bottom, top;
    if (!pixel_range(a.y, b.y, c.y, buffer->height, &bottom, &top) ||
        !pixel_range(a.x, b.x, c.x, buffer->width, &left, &right))
        return;
    vec3s ab = glms_vec3_sub(b, a), ac = glms_vec3_sub(c, a);
    float area = ab.x * ac.y - ab.y * ac.x,
          base = area > 0 || is_double_sided ? a.z : a.z - BACK_FACE_BIAS;
    for (int y = bottom; area != 0 && y <= top; y++) {
        for (int x = left; x <= right; x++) {
            float dx = x + 0.5f - a.x, dy = y + 0.5f - a.y;
            float u = (dx * ac.y - dy * ac.x) / area, v = (ab.x * dy - ab.y * dx) / area;
            float depth = base + u * ab.z + v * ac.z;
            int at = y * buffer->width + x;
            if (u >= -EDGE_SLACK && v >= -EDGE_SLACK && u + v <= 1 + EDGE_SLACK &&
                depth > buffer->depths[at]) {
                buffer->depths[at] = depth;
                buffer->triangles[at] = id;
            }
        }
    }
}

IdBuffer render_ids(Arena *arena, int width, int height, const Mesh *mesh, const vec3s *vertices,
                    const bool *drawn) {
    int count = width * height;
    IdBuffer buffer = {width, height, NEW(arena, int, count), NEW(arena, float, count)};
    for (int i = 0; i < count; i++) {
        buffer.triangles[i] = NO_TRIANGLE;
        buffer.depths[i] = -INFINITY;
    }
    for (int t = 0; t < mesh->triangle_count; t++) {
        const uint32_t *corners = mesh->triangles[t].corners;
        if (drawn[t])
            draw_triangle(&buffer, t, triangle_is_double_sided(mesh, t), vertices[corners[0]],
                          vertices[corners[1]], vertices[corners[2]]);
    }
    for (int i = 0; i < count; i++)
        if (buffer.depths[i] < -BACK_FACE_BIAS / 2)
            buffer.depths[i] += BACK_FACE_BIAS;
    return buffer;
}
