// A character that a player can drive: controls and time go in, and pixels come out.
//
// The window, the web page and a gait's GIF are all this viewer, with different things around it.
#ifndef LOPE_RASTER_VIEWER_H
#define LOPE_RASTER_VIEWER_H

#include "raster/scenery.h"

// A larger window or page is drawn at this many pixels, and stretched.
enum { MAX_VIEWER_PIXELS = 1600 * 1200 };

// How far to push the stick for each gait. Any push between gives a speed between.
#define PUSH_WALK 0.4f
#define PUSH_JOG 0.7f
#define PUSH_RUN 1.0f

// How a window or a page turns its input into ViewerControls.
#define STICK_DEAD_ZONE 0.15f         // of a gamepad stick's travel
#define ORBIT_DEGREES_A_PIXEL 0.35f   // of a drag
#define ORBIT_DEGREES_A_SECOND 140.0f // at a full push of the camera's stick
#define WHEEL_ZOOM 0.1f               // for a notch of the wheel
#define MAX_FRAME_SECONDS 0.25f       // a longer frame counts as this long: the window was hidden

typedef struct ViewerControls {
    float right, away;       // the stick, as the camera sees it; a push longer than 1 counts as 1
    float crouch;            // from 0 to 1
    bool jump;               // the button went down in this step
    bool strafe;             // it keeps facing as it does, wherever it goes
    bool reach;              // it watches a ball, and reaches for it
    float turn, tilt;        // degrees that the view swings right and up in this step
    float zoom;              // the fraction by which the camera comes closer in this step
    float pan_right, pan_up; // how far the picture slides in this step, in its own heights
} ViewerControls;

typedef struct Viewer {
    // These may be changed at any time.
    bool shows_skeleton;
    bool paused;
    float direction, pitch; // the camera's, in degrees
    float distance;         // the camera's, where 1 frames the character
    lope_vec3 pan;          // metres from what the camera follows to what it looks at

    const lope_character *character;
    bool has_gait;
    lope_walker walker; // used only with a gait
    Course course;
    lope_vec3 facing;   // what a strafe keeps
    float jump_wanted;  // seconds for which a press still counts, if it came just before landing
    lope_vec3 ball;     // what `reach` reaches for, in the world
    float ball_seconds; // since the ball appeared; 0 while there is none
    int clip;           // the one chosen last, or LOPE_NONE
    double clip_time;   // seconds; without a gait

    RenderJob job;
    Framing framing;
    lope_vec3 followed; // the walker's position, smoothed, for the camera to follow
    lope_pose *pose, *spare;
    lope_mat4 *model, *skinning;
    lope_vec3 *points; // the vertices, or the joints of a character with nothing to draw
    lope_line *bones;  // one for each joint, from its parent
    Renderer renderer;
    DepthMap *depth_map;
} Viewer;

// `samples` is as for renderer_size. The memory is aligned as for a pointer.
size_t viewer_size(const lope_character *character, int samples);
// A character with a gait starts standing; one without plays its first clip.
void viewer_init(Viewer *viewer, const lope_character *character, void *memory, int samples);
// Gives a character with a gait a course to walk on. The viewer must then stay where it is.
void viewer_add_course(Viewer *viewer);
// Carries on from where another viewer is, to compare two versions of one character.
void viewer_take_over(Viewer *viewer, const Viewer *from);

// Plays a clip: once over a gait, or else looping. Numbers wrap, so that one more than the
// last is the first.
void viewer_play(Viewer *viewer, int clip);
// Seconds into the chosen clip, or a negative number if it is not playing.
float viewer_clip_time(const Viewer *viewer);
// Pauses, and shows the chosen clip at this time.
void viewer_seek(Viewer *viewer, float seconds);
void viewer_update(Viewer *viewer, ViewerControls controls, float seconds);
void viewer_draw(Viewer *viewer, const Canvas *canvas);

// The speed in metres a second that a push of the stick asks for.
float viewer_speed(const Viewer *viewer, float push);

// A line from a joint's parent to it. A root is a dot.
static inline lope_line bone_line(int joint, int parent, float height) {
    return (lope_line){
        {(uint32_t)(parent < 0 ? joint : parent), (uint32_t)joint}, height / 90, INK_COLOUR};
}

#endif
