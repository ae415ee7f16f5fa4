// Cuts a polygon into triangles by clipping its ears.
#include "read/polygon.h"

#include <stdbool.h>

// Clipping takes quadratic time, so a larger polygon is taken to be convex.
enum { MOST_CLIPPED = 256 };

typedef struct Outline {
    const vec3s *points;
    vec3s normal;
    int next[MOST_CLIPPED];
} Outline;

// Positive where a, b, c run the way that the outline does.
static float bend(const Outline *outline, int a, int b, int c) {
    const vec3s *p = outline->points;
    return glms_dot(glms_cross(glms_vec3_sub(p[b], p[a]), glms_vec3_sub(p[c], p[a])),
                    outline->normal);
}

// Whether the corner after `a` is convex, and no other lies in the triangle that it would cut off.
static bool is_ear(const Outline *outline, int a) {
    int b = outline->next[a], c = outline->next[b];
    if (bend(outline, a, b, c) < 0)
        return false;
    for (int p = outline->next[c]; p != a; p = outline->next[p])
        if (bend(outline, a, b, p) > 0 && bend(outline, b, c, p) > 0 && bend(outline, c, a, p) >= 0)
            return false;
    return true;
}

static void clip_ears(const vec3s *points, int count, int *triangles) {
    Outline outline; // not zeroed: most polygons use four of its places
    outline.points = points;
    outline.normal = v3(0, 0, 0);
    for (int i = 0; i < count; i++) {
        outline.next[i] = (i + 1) % count;
        vec3s area = glms_cross(glms_vec3_sub(points[i], points[0]),
                                glms_vec3_sub(points[outline.next[i]], points[0]));
        outline.normal = glms_vec3_add(outline.normal, area);
    }
    // An outline that crosses itself may have no ear; after a lap without one, any corner will do.
    bool tangled = false;
    for (int a = 0; count > 2; count--) {
        for (int tried = 1; !tangled && count > 3 && !is_ear(&outline, a); tried++) {
            a = outline.next[a];
            tangled = tried == count;
        }
        *triangles++ = a;
        *triangles++ = outline.next[a];
        *triangles++ = outline.next[a] = outline.next[outline.next[a]];
    }
}

void polygon_triangulate(const vec3s *points, int count, int *triangles) {
    if (count > 3 && count <= MOST_CLIPPED) {
        clip_ears(points, count, triangles);
        return;
    }
    for (int i = 2; i < count; i++) {
        *triangles++ = 0;
        *triangles++ = i - 1;
        *triangles++ = i;
    }
}
