// Where a picture is seen from, and the camera that every picture of a clip opens with.
//
// Pictures are on Scratch's stage: 480 x 360 pixels, the origin in the middle, x right and y up.
// Like the runtime, this folder allocates nothing and does no I/O. Its sines are base/portable.c's.
#ifndef LOPE_DRAW_CAMERA_H
#define LOPE_DRAW_CAMERA_H

#include "lope.h"

enum { STAGE_WIDTH = 480, STAGE_HEIGHT = 360 };

// Degrees. From the front and a little to the side and above, so that both eyes and the stride
// show.
#define OPENING_DIRECTION 215.0f
#define OPENING_PITCH (-10.0f)
#define ORBIT_FIELD_OF_VIEW 30.0f
// In Framing.size: it then fills about three quarters of the stage's height.
#define OPENING_DISTANCE 2.5f
// How far, in Framing.size, a travelling character gets from the middle of the picture.
#define FOLLOW_SLACK 0.15f
// In distances to the target.
#define ORBIT_NEAR_PLANE 0.02f
// The camera follows the centroid of at most this many vertices, as each costs Scratch a dozen
// blocks.
enum { CENTROID_POINTS = 48 };

typedef struct Camera {
    lope_vec3 position;
    float direction;     // degrees: 0 looks along +Z, 90 along +X
    float pitch;         // degrees above the horizon
    float field_of_view; // degrees from the top of the stage to the bottom
    float near_plane;    // metres; what is closer is clipped
} Camera;

// A camera's axes and focal length, worked out once for many points.
typedef struct View {
    lope_vec3 position, right, up, forward;
    float focal_length; // pixels that a metre covers, one metre away
    float near_plane;
} View;

View camera_view(const Camera *camera);
// A point in view space: metres to the camera's right, above it and ahead of it. On the stage, that
// is at (x, y) * focal_length / z.
lope_vec3 view_point(const View *view, lope_vec3 point);

// A camera that circles a target. Dragging changes `direction` and `pitch`.
typedef struct Orbit {
    lope_vec3 target;
    float direction, pitch; // as in Camera
    float distance;         // metres
} Orbit;

Camera orbit_camera(Orbit orbit);

// What the opening camera keeps of a clip's first frame.
typedef struct Framing {
    lope_vec3 centre; // of the points' bounding box
    lope_vec3 mean;
    float size; // metres: the box's longest side, or the character's height if that is more
} Framing;

// `points` are the figure's vertices in the clip's first frame.
Framing opening_framing(const lope_vec3 *points, int count, float height);

// The opening camera at any time of the clip, given the figure's vertices then: a three-quarter
// view that holds still for a character that stays in place and follows one that travels. It needs
// no other frame, so a player can work it out while it streams.
//
//     Camera camera = orbit_camera(opening_orbit(&framing, points, count));
Orbit opening_orbit(const Framing *framing, const lope_vec3 *points, int count);

#endif
