// Cameras, and how the opening one frames and follows a character.
#include "draw/camera.h"

#include "base/portable.h"

#include <math.h>

// From the front and a little to the side and above, so that both eyes and the stride show.
#define OPENING_DIRECTION 215.0f
#define OPENING_PITCH (-10.0f)
#define ORBIT_FIELD_OF_VIEW 30.0f
// In sizes of the character: it then fills about three quarters of the stage's height.
#define OPENING_DISTANCE 2.5f
// How far, in its own sizes, a travelling character gets from the middle of the picture.
#define LEASH 0.15f
// In distances to the target.
#define ORBIT_NEAR_PLANE 0.02f
// The camera follows the mean of at most this many vertices, as each costs Scratch a dozen blocks.
enum { MEAN_POINTS = 48 };
// A figure that is a single point still needs a camera somewhere else.
#define LEAST_SIZE 0.001f

static float sine(float degrees) {
    return (float)portable_sin(degrees * (PI / 180));
}

static float cosine(float degrees) {
    return (float)portable_cos(degrees * (PI / 180));
}

static lope_vec3 step(lope_vec3 from, lope_vec3 along, float amount) {
    return (lope_vec3){from.x + along.x * amount, from.y + along.y * amount,
                       from.z + along.z * amount};
}

static float dot(lope_vec3 a, lope_vec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static lope_vec3 looking(float direction, float pitch) {
    return (lope_vec3){sine(direction) * cosine(pitch), sine(pitch),
                       cosine(direction) * cosine(pitch)};
}

View camera_view(const Camera *camera) {
    float half_angle = camera->field_of_view / 2;
    return (View){
        .position = camera->position,
        .right = looking(camera->direction - 90, 0),
        .up = looking(camera->direction, camera->pitch + 90),
        .forward = looking(camera->direction, camera->pitch),
        .focal_length = STAGE_HEIGHT / 2.0f * cosine(half_angle) / sine(half_angle),
        .near_plane = camera->near_plane,
    };
}

lope_vec3 view_point(const View *view, lope_vec3 point) {
    lope_vec3 offset = step(point, view->position, -1);
    return (lope_vec3){dot(offset, view->right), dot(offset, view->up), dot(offset, view->forward)};
}

Camera orbit_camera(Orbit orbit) {
    return (Camera){
        .position = step(orbit.target, looking(orbit.direction, orbit.pitch), -orbit.distance),
        .direction = orbit.direction,
        .pitch = orbit.pitch,
        .field_of_view = ORBIT_FIELD_OF_VIEW,
        .near_plane = orbit.distance * ORBIT_NEAR_PLANE,
    };
}

static lope_vec3 mean_of(const lope_vec3 *points, int count) {
    int stride = (count + MEAN_POINTS - 1) / MEAN_POINTS;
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
    lope_vec3 mean = mean_of(points, count), low = mean, high = mean;
    for (int i = 0; i < count; i++) {
        lope_vec3 p = points[i];
        low = (lope_vec3){fminf(low.x, p.x), fminf(low.y, p.y), fminf(low.z, p.z)};
        high = (lope_vec3){fmaxf(high.x, p.x), fmaxf(high.y, p.y), fmaxf(high.z, p.z)};
    }
    lope_vec3 box = step(high, low, -1);
    float size = fmaxf(fmaxf(box.x, box.y), fmaxf(box.z, height));
    return (Framing){.centre = step(low, box, 0.5f), .mean = mean, .size = fmaxf(size, LEAST_SIZE)};
}

Orbit opening_orbit(const Framing *framing, const lope_vec3 *points, int count) {
    // The camera takes almost none of a small move, and all but the leash's length of a large one.
    lope_vec3 moved = step(mean_of(points, count), framing->mean, -1);
    float leash = LEASH * framing->size;
    float share = 1 - leash / sqrtf(leash * leash + dot(moved, moved));
    return (Orbit){
        .target = step(framing->centre, moved, share),
        .direction = OPENING_DIRECTION,
        .pitch = OPENING_PITCH,
        .distance = OPENING_DISTANCE * framing->size,
    };
}
