// Cameras, and how the opening one frames and follows a character.
#include "draw/camera.h"

#include "base/portable.h"

#include <math.h>

// A figure that is a single point still needs a camera somewhere else.
#define MIN_SIZE 0.001f

static float sin_degrees(float degrees) {
    return (float)portable_sin(degrees * (PI / 180));
}

static float cos_degrees(float degrees) {
    return (float)portable_cos(degrees * (PI / 180));
}

static lope_vec3 add_scaled(lope_vec3 from, lope_vec3 along, float amount) {
    return (lope_vec3){from.x + along.x * amount, from.y + along.y * amount,
                       from.z + along.z * amount};
}

static float dot(lope_vec3 a, lope_vec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static lope_vec3 unit_direction(float direction, float pitch) {
    return (lope_vec3){sin_degrees(direction) * cos_degrees(pitch), sin_degrees(pitch),
                       cos_degrees(direction) * cos_degrees(pitch)};
}

View camera_view(const Camera *camera) {
    float half_angle = camera->field_of_view / 2;
    return (View){
        .position = camera->position,
        .right = unit_direction(camera->direction - 90, 0),
        .up = unit_direction(camera->direction, camera->pitch + 90),
        .forward = unit_direction(camera->direction, camera->pitch),
        .focal_length = STAGE_HEIGHT / 2.0f * cos_degrees(half_angle) / sin_degrees(half_angle),
        .near_plane = camera->near_plane,
    };
}

lope_vec3 view_point(const View *view, lope_vec3 point) {
    lope_vec3 offset = add_scaled(point, view->position, -1);
    return (lope_vec3){dot(offset, view->right), dot(offset, view->up), dot(offset, view->forward)};
}

Camera orbit_camera(Orbit orbit) {
    return (Camera){
        .position =
            add_scaled(orbit.target, unit_direction(orbit.direction, orbit.pitch), -orbit.distance),
        .direction = orbit.direction,
        .pitch = orbit.pitch,
        .field_of_view = ORBIT_FIELD_OF_VIEW,
        .near_plane = orbit.distance * ORBIT_NEAR_PLANE,
    };
}

static lope_vec3 centroid_of(const lope_vec3 *points, int count) {
    int stride = (count + CENTROID_POINTS - 1) / CENTROID_POINTS;
    double x = 0, y = 0, z = 0, used = 0;
    for (int i = 0; i < count; i += stride) {
        used++;
        x += (points[i].x - x) / used;
        y += (points[i].y - y) / used;
        z += (points[i].z - z) / used;
    }
    return (lope_vec3){(float)x, (float)y, (float)z};
}

Framing opening_framing(const lope_vec3 *points, int count, float height) {
    lope_vec3 mean = centroid_of(points, count), low = mean, high = mean;
    for (int i = 0; i < count; i++) {
        lope_vec3 p = points[i];
        low = (lope_vec3){fminf(low.x, p.x), fminf(low.y, p.y), fminf(low.z, p.z)};
        high = (lope_vec3){fmaxf(high.x, p.x), fmaxf(high.y, p.y), fmaxf(high.z, p.z)};
    }
    lope_vec3 extent = add_scaled(high, low, -1);
    float size = fmaxf(fmaxf(extent.x, extent.y), fmaxf(extent.z, height));
    return (Framing){
        .centre = add_scaled(low, extent, 0.5f), .mean = mean, .size = fmaxf(size, MIN_SIZE)};
}

Orbit opening_orbit(const Framing *framing, const lope_vec3 *points, int count) {
    // A soft dead zone: the camera follows almost none of a small move, and all but `slack` of a
    // large one.
    lope_vec3 moved = add_scaled(centroid_of(points, count), framing->mean, -1);
    float slack = FOLLOW_SLACK * framing->size;
    float weight = 1 - slack / sqrtf(slack * slack + dot(moved, moved));
    return (Orbit){
        .target = add_scaled(framing->centre, moved, weight),
        .direction = OPENING_DIRECTION,
        .pitch = OPENING_PITCH,
        .distance = OPENING_DISTANCE * framing->size,
    };
}
