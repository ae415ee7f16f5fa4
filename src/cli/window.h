// A window that shows a canvas, and turns keys, mouse and gamepad into a viewer's controls.
#ifndef LOPE_CLI_WINDOW_H
#define LOPE_CLI_WINDOW_H

#include "base/context.h"
#include "raster/viewer.h"

typedef enum Action {
    ACTION_JUMP,
    ACTION_NEXT_CLIP,
    ACTION_PREVIOUS_CLIP,
    ACTION_LEFT,
    ACTION_RIGHT,
    ACTION_PLAIN,
    ACTION_FIGURE,
    ACTION_SKELETON,
    ACTION_OUTLINE,
    ACTION_PAUSE,
    ACTION_HELP,
    ACTION_COUNT,
} Action;

// What has happened since the last frame.
typedef struct WindowInput {
    ViewerControls controls;
    bool asked[ACTION_COUNT];
    float seconds;
} WindowInput;

// What runs in a window.
typedef struct WindowApp {
    const char *title;
    // Called once the display is known to be there, and before the window opens.
    bool (*prepare)(Context *ctx, void *user);
    // Paints the whole canvas, whose size follows the window's.
    void (*frame)(Context *ctx, void *user, const WindowInput *input, const Canvas *canvas);
    void *user;
} WindowApp;

// Returns when the window is closed. Without a display, the error says what to do instead.
bool window_run(Context *ctx, const WindowApp *app);

#endif
