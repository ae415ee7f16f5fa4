// Cuts a polygon into triangles by clipping its ears.
#include "read/rig/polygon.h"

// Positive where a, b, c turn left.
static float turn(vec2s a, vec2s b, vec2s c) {
    return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

void polygon_start(Polygon *polygon, const vec3s *positions, const uint32_t *vertices, int count) {
    polygon->count = count;
    polygon->done = 0;
    polygon->fan = true;
    if (count <= 3 || count > MAX_CLIPPED_CORNERS)
        return;
    vec3s first = positions[vertices[0]], normal = v3(0, 0, 0);
    for (int i = 2; i < count; i++)
        normal = glms_vec3_add(normal, glms_cross(glms_vec3_sub(positions[vertices[i - 1]], first),
                                                  glms_vec3_sub(positions[vertices[i]], first)));
    int facing = fabsf(normal.x) > fabsf(normal.y) ? 0 : 1;
    facing = fabsf(normal.z) > fabsf(normal.raw[facing]) ? 2 : facing;
    int across = (facing + (normal.raw[facing] < 0 ? 2 : 1)) % 3, up = 3 - facing - across;
    for (int i = 0; i < count; i++) {
        vec3s point = positions[vertices[i]];
        polygon->points[i] = (vec2s){{point.raw[across], point.raw[up]}};
        polygon->corners[i] = i;
    }
    const vec2s *p = polygon->points;
    for (int i = 0; i < count; i++)
        polygon->fan &= !(turn(p[i], p[(i + 1) % count], p[(i + 2) % count]) < 0);
}

static bool is_ear(const Polygon *polygon, const int ear[3]) {
    vec2s a = polygon->points[ear[0]], b = polygon->points[ear[1]], c = polygon->points[ear[2]];
    bool empty = turn(a, b, c) > 0;
    for (int i = 0; empty && i < polygon->count - polygon->done; i++) {
        vec2s p = polygon->points[polygon->corners[i]];
        empty = !(turn(a, b, p) > 0 && turn(b, c, p) > 0 && turn(c, a, p) >= 0);
    }
    return empty;
}

bool polygon_next(Polygon *polygon, int corners[3]) {
    int left = polygon->count - polygon->done;
    if (left < 3)
        return false;
    if (polygon->fan) {
        corners[0] = 0;
        corners[1] = ++polygon->done;
        corners[2] = polygon->done + 1;
        return true;
    }
    // A polygon that crosses itself may have no ear, and loses its last corner instead.
    int tip = -1;
    do {
        tip++;
        for (int i = 0; i < 3; i++)
            corners[i] = polygon->corners[(tip + left - 1 + i) % left];
    } while (tip + 1 < left && !is_ear(polygon, corners));
    for (int i = tip; i + 1 < left; i++)
        polygon->corners[i] = polygon->corners[i + 1];
    polygon->done++;
    return true;
}
