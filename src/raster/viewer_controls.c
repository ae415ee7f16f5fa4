// Turns a player's controls into the walker's moves and the camera's.
#include "base/portable.h"
#include "core/algebra.h"
#include "raster/viewer.h"

#include <math.h>

static const float MIN_PITCH = -80, MAX_PITCH = 5; // degrees; the camera stays above ground
static const float MIN_DISTANCE = 0.45f, MAX_DISTANCE = 4;
static const float MAX_PAN = 1.5f; // in Framing.size, so that the character is not lost
// Seconds by which the camera trails the walker, so that starts and stops can be felt. It rises
// more slowly still, so that a jump or a stair does not jolt the picture.
static const float CAMERA_LAG = 0.035f, CAMERA_RISE_LAG = 0.14f;
// With a walk and nothing faster, a full push asks for this much of its speed.
static const float FAST_WALK = 1.4f;
static const float JUMP_HEIGHT = 0.95f; // metres, at the course's scale
static const float JUMP_BUFFER = 0.15f; // seconds
// The ball swings to and fro in front of the character. In Framing.size, and radians.
static const float BALL_DISTANCE = 0.42f, BALL_SWING = 1.1f;

float viewer_speed(const Viewer *viewer, float push) {
    int last = lope_get_gait(viewer->character).cycle_count - 1;
    float walk = lope_get_cycle(viewer->character, 0).speed;
    float fastest = last > 0 ? lope_get_cycle(viewer->character, last).speed : FAST_WALK * walk;
    if (push < PUSH_WALK)
        return walk * push / PUSH_WALK;
    return walk +
           (fastest - walk) * (fast_min(push, PUSH_RUN) - PUSH_WALK) / (PUSH_RUN - PUSH_WALK);
}

// Radians from straight ahead, toward the character's left.
static float ball_bearing(const Viewer *viewer) {
    return BALL_SWING * (float)portable_sin(viewer->ball_seconds);
}

static lope_vec3 ball_position(const Viewer *viewer) {
    double angle = viewer->walker.heading + ball_bearing(viewer);
    float height = viewer->job.height, away = BALL_DISTANCE * viewer->framing.size;
    float up = (0.72f + 0.2f * (float)portable_sin(1.7 * viewer->ball_seconds)) * height;
    return lopei_add(viewer->walker.position, (lope_vec3){away * (float)portable_sin(angle), up,
                                                          away * (float)portable_cos(angle)});
}

static lope_vec3 wanted_velocity(const Viewer *viewer, ViewerControls controls) {
    View level = camera_view(&(Camera){.direction = viewer->direction, .field_of_view = 90});
    lope_vec3 wanted = lopei_add(lopei_scale(level.right, controls.right),
                                 lopei_scale(level.forward, controls.away));
    float push = sqrtf(lopei_dot(wanted, wanted));
    return lopei_scale(wanted, push > 0 ? viewer_speed(viewer, push) / push : 0);
}

static void jump_if_wanted(Viewer *viewer, bool pressed, float seconds) {
    viewer->jump_wanted = pressed ? JUMP_BUFFER : viewer->jump_wanted - seconds;
    if (viewer->jump_wanted > 0 && !viewer->walker.airborne) {
        lope_walker_stop(&viewer->walker, 0);
        lope_walker_jump(&viewer->walker, JUMP_HEIGHT * viewer->course.scale);
        viewer->jump_wanted = 0;
    }
}

static void steer(Viewer *viewer, ViewerControls controls, float seconds) {
    lope_walker *walker = &viewer->walker;
    lope_controls wanted = {.velocity = wanted_velocity(viewer, controls),
                            .crouch = controls.crouch};
    if (controls.strafe)
        wanted.facing = viewer->facing;
    viewer->ball_seconds = controls.reach ? viewer->ball_seconds + seconds : 0;
    viewer->ball = ball_position(viewer);
    if (controls.reach) {
        wanted.look = &viewer->ball;
        if (lope_get_gait(viewer->character).foot_count == 2)
            wanted.reach[ball_bearing(viewer) > 0 ? LOPE_LEFT : LOPE_RIGHT] = &viewer->ball;
    }
    if (viewer_clip_time(viewer) >= lope_get_clip(viewer->character, viewer->clip).duration)
        lope_walker_stop(walker, 0);
    jump_if_wanted(viewer, controls.jump, seconds);
    course_update(&viewer->course, walker->position, seconds);
    lope_walker_move(walker, &wanted, seconds);
    if (!controls.strafe)
        viewer->facing = (lope_vec3){(float)portable_sin(walker->heading), 0,
                                     (float)portable_cos(walker->heading)};
}

// Exponential smoothing, as a backward Euler step.
static void follow_walker(Viewer *viewer, float seconds) {
    lope_vec3 behind = lopei_sub(viewer->walker.position, viewer->followed);
    behind.y *= (seconds + CAMERA_LAG) / (seconds + CAMERA_RISE_LAG);
    viewer->followed =
        lopei_add(viewer->followed, lopei_scale(behind, seconds / (seconds + CAMERA_LAG)));
}

static void move_camera(Viewer *viewer, ViewerControls controls) {
    float direction = viewer->direction - controls.turn;
    viewer->direction = direction - 360 * floorf(direction / 360);
    viewer->pitch = fast_clamp(viewer->pitch + controls.tilt, MIN_PITCH, MAX_PITCH);
    viewer->distance =
        fast_clamp(viewer->distance * (1 - controls.zoom), MIN_DISTANCE, MAX_DISTANCE);

    // What is under the pointer stays under it.
    View view = camera_view(&(Camera){.direction = viewer->direction,
                                      .pitch = viewer->pitch,
                                      .field_of_view = ORBIT_FIELD_OF_VIEW});
    float size = viewer->framing.size;
    float metres = OPENING_DISTANCE * size * viewer->distance * STAGE_HEIGHT / view.focal_length;
    lope_vec3 pan =
        lopei_sub(viewer->pan, lopei_add(lopei_scale(view.right, controls.pan_right * metres),
                                         lopei_scale(view.up, controls.pan_up * metres)));
    viewer->pan = (lope_vec3){fast_clamp(pan.x, -MAX_PAN * size, MAX_PAN * size),
                              fast_clamp(pan.y, -viewer->job.height / 2, MAX_PAN * size),
                              fast_clamp(pan.z, -MAX_PAN * size, MAX_PAN * size)};
}

void viewer_update(Viewer *viewer, ViewerControls controls, float seconds) {
    move_camera(viewer, controls);
    if (viewer->paused || !(seconds > 0))
        return;
    if (viewer->has_gait) {
        steer(viewer, controls, seconds);
        follow_walker(viewer, seconds);
    } else {
        viewer->clip_time += seconds;
    }
}
