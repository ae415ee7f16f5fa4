// The viewer, as the functions that player.js calls. A page holds one character for its life.
#include "raster/viewer.h"

#include <stdlib.h>

#define EXPORT(name) __attribute__((export_name(#name)))

enum { PAGE_SIZE = 65536 };

static Viewer viewer;
static void *viewer_memory;
static uint32_t *pixels;

// Fresh memory, or NULL. Nothing is ever freed, so only the image decoder needs a real allocator,
// which then takes all pages for its own.
EXPORT(allocate) void *player_allocate(size_t size) {
    if (DRAWS_TEXTURES)
        return calloc(size, 1);
    size_t first = __builtin_wasm_memory_grow(0, size / PAGE_SIZE + 1);
    return first == SIZE_MAX ? NULL : (void *)(first * PAGE_SIZE);
}

// Returns NULL, or why the file cannot be played.
EXPORT(open) const char *player_open(const void *file, size_t file_size) {
    size_t size;
    lope_character *character;
    lope_status status = lope_memory_needed(file, file_size, &size);
    if (status == LOPE_OK)
        status = lope_load(file, file_size, player_allocate(size), size, &character);
    if (status != LOPE_OK)
        return lope_message(status);
    viewer_memory = player_allocate(viewer_size(character, MAX_VIEWER_PIXELS));
    pixels = player_allocate(MAX_VIEWER_PIXELS * sizeof *pixels);
    if (!viewer_memory || !pixels)
        return lope_message(LOPE_ERROR_MEMORY);
    viewer_init(&viewer, character, viewer_memory, MAX_VIEWER_PIXELS);
    viewer_add_course(&viewer);
    return NULL;
}

// Exports a constant of viewer.h, as a function that returns it.
#define EXPORT_CONSTANT(name, value)                                                               \
    EXPORT(name) float player_##name(void) {                                                       \
        return value;                                                                              \
    }

EXPORT_CONSTANT(maxPixels, MAX_VIEWER_PIXELS)
EXPORT_CONSTANT(pushWalk, PUSH_WALK)
EXPORT_CONSTANT(pushJog, PUSH_JOG)
EXPORT_CONSTANT(pushRun, PUSH_RUN)
EXPORT_CONSTANT(deadZone, STICK_DEAD_ZONE)
EXPORT_CONSTANT(degreesAPixel, ORBIT_DEGREES_A_PIXEL)
EXPORT_CONSTANT(degreesASecond, ORBIT_DEGREES_A_SECOND)
EXPORT_CONSTANT(wheelZoom, WHEEL_ZOOM)
EXPORT_CONSTANT(maxFrameSeconds, MAX_FRAME_SECONDS)

EXPORT(moveCamera)
void player_move_camera(float turn, float tilt, float zoom, float pan_right, float pan_up) {
    viewer_update(
        &viewer,
        (ViewerControls){
            .turn = turn, .tilt = tilt, .zoom = zoom, .pan_right = pan_right, .pan_up = pan_up},
        0);
}

EXPORT(centre) void player_centre(void) {
    viewer.pan = (lope_vec3){0};
    viewer.distance = 1;
}

EXPORT(update)
void player_update(float right, float away, float crouch, bool jump, bool strafe, bool reach,
                   float seconds) {
    viewer_update(&viewer,
                  (ViewerControls){.right = right,
                                   .away = away,
                                   .crouch = crouch,
                                   .jump = jump,
                                   .strafe = strafe,
                                   .reach = reach},
                  seconds);
}

// Returns the picture as the bytes of an ImageData: red, green, blue, alpha.
EXPORT(draw) const uint32_t *player_draw(int width, int height, bool skeleton, bool outline) {
    viewer.renderer.outline = outline;
    viewer.shows_skeleton = skeleton;
    viewer_draw(&viewer, &(Canvas){pixels, width, height});
    for (int i = 0; i < width * height; i++)
        pixels[i] = 0xFF000000 | pixels[i] >> 16 | (pixels[i] & 0xFF00) | pixels[i] << 16;
    return pixels;
}

EXPORT(play) void player_play(int clip) {
    viewer_play(&viewer, clip);
}

EXPORT(pause) void player_pause(bool paused) {
    viewer.paused = paused;
}

EXPORT(isPaused) bool player_is_paused(void) {
    return viewer.paused;
}

EXPORT(seek) void player_seek(float seconds) {
    viewer_seek(&viewer, seconds);
}

EXPORT(clip) int player_clip(void) {
    return viewer.clip;
}

EXPORT(clipTime) float player_clip_time(void) {
    return viewer_clip_time(&viewer);
}

EXPORT(clipDuration) float player_clip_duration(void) {
    return lope_get_clip(viewer.character, viewer.clip).duration;
}

EXPORT(clipFps) float player_clip_fps(void) {
    return lope_get_clip(viewer.character, viewer.clip).fps;
}

EXPORT(clipCount) int player_clip_count(void) {
    return lope_clip_count(viewer.character);
}

EXPORT(clipName) const char *player_clip_name(int clip) {
    return lope_get_clip(viewer.character, clip).name;
}

EXPORT(jointCount) int player_joint_count(void) {
    return lope_joint_count(viewer.character);
}

EXPORT(cycleCount) int player_cycle_count(void) {
    return lope_get_gait(viewer.character).cycle_count;
}

EXPORT(cycleName) const char *player_cycle_name(int cycle) {
    return lope_get_cycle(viewer.character, cycle).name;
}

EXPORT(speed) float player_speed(void) {
    return viewer.walker.speed;
}

EXPORT(blend) float player_blend(void) {
    return viewer.walker.blend;
}

EXPORT(isAirborne) bool player_is_airborne(void) {
    return viewer.walker.airborne;
}
