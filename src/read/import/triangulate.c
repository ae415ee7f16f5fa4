// Triangulates a polygon by ear clipping.
#include "read/import/triangulate.h"

#include <stdbool.h>

// Clipping takes quadratic time, so a larger polygon is taken to be convex.
enum { MAX_CLIPPED_CORNERS = 256 };

typedef struct EarClipper {
    const vec3s *points;
    vec3s normal;
    int next[MAX_CLIPPED_CORNERS];
} EarClipper;

// Positive where the triangle a, b, c has the polygon's winding.
static float signed_area(const EarClipper *polygon, int a, int b, int c) {
    const vec3s *p = polygon->points;
    return glms_dot(glms_cross(glms_vec3_sub(p[b], p[a]), glms_vec3_sub(p[c], p[a])),
                    polygon->normal);
}

// Whether the corner after `a` is convex, and no other lies in the triangle that it would cut off.
static bool is_ear(const EarClipper *polygon, int a) {
    int b = polygon->next[a], c = polygon->next[b];
    if (signed_area(polygon, a, b, c) < 0)
        return false;
    for (int p = polygon->next[c]; p != a; p = polygon->next[p])
        if (signed_area(polygon, a, b, p) > 0 && signed_area(polygon, b, c, p) > 0 &&
            signed_area(polygon, c, a, p) >= 0)
            return false;
    return true;
}

static void clip_ears(const vec3s *points, int count, int *triangles) {
    EarClipper polygon; // not zeroed: most polygons use four entries of `next`
    polygon.points = points;
    polygon.normal = v3(0, 0, 0);
    for (int i = 0; i < count; i++) {
        polygon.next[i] = (i + 1) % count;
        vec3s area = glms_cross(glms_vec3_sub(points[i], points[0]),
                                glms_vec3_sub(points[polygon.next[i]], points[0]));
        polygon.normal = glms_vec3_add(polygon.normal, area);
    }
    // An outline that crosses itself may have no ear; after a full circuit without one, any corner
    // will do.
    bool self_intersecting = false;
    for (int a = 0; count > 2; count--) {
        for (int tried = 1; !self_intersecting && count > 3 && !is_ear(&polygon, a); tried++) {
            a = polygon.next[a];
            self_intersecting = tried == count;
        }
        *triangles++ = a;
        *triangles++ = polygon.next[a];
        polygon.next[a] = polygon.next[polygon.next[a]];
        *triangles++ = polygon.next[a];
    }
}

void polygon_triangulate(const vec3s *points, int count, int *triangles) {
    if (count > 3 && count <= MAX_CLIPPED_CORNERS) {
        clip_ears(points, count, triangles);
        return;
    }
    for (int i = 2; i < count; i++) {
        *triangles++ = 0;
        *triangles++ = i - 1;
        *triangles++ = i;
    }
}
