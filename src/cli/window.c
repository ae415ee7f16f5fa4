// The window, on SDL2.
//
// SDL is loaded when a window is wanted, and not linked: on Debian it brings some fifty libraries,
// which take longer to load than most commands take to run, and a server need not have them.
#include "cli/window.h"

#include "base/platform.h"

#define INSTEAD "make a picture instead, as in: lope make INPUT... -o walk.gif"

#ifdef LOPE_WITH_SDL

#include "base/system.h"

#define SDL_MAIN_HANDLED
#include <SDL.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

// clang-format off
#define SDL_FUNCTIONS(X)                                                                           \
    X(Init) X(Quit) X(GetError) X(SetHint) X(GetCurrentVideoDriver) X(CreateWindow)                \
    X(DestroyWindow) X(CreateRenderer) X(DestroyRenderer) X(GetRendererOutputSize)                 \
    X(CreateTexture) X(DestroyTexture) X(UpdateTexture) X(RenderCopy) X(RenderPresent)             \
    X(PollEvent) X(GetKeyboardState) X(GetPerformanceCounter) X(GetPerformanceFrequency) X(Delay)  \
    X(GameControllerOpen) X(GameControllerClose) X(GameControllerFromInstanceID)                   \
    X(GameControllerGetAxis) X(GameControllerGetButton) X(InitSubSystem) X(GetWindowSize)
// clang-format on

typedef struct Sdl {
#define DECLARE(name) __typeof__(SDL_##name) *(name);
    SDL_FUNCTIONS(DECLARE)
} Sdl;

enum { OPENING_WIDTH = 960, OPENING_HEIGHT = 720 };
static const double SHORTEST_STEP = 0.012; // seconds, where the display does not set the pace

typedef struct Window {
    Sdl sdl;
    SDL_Window *frame;
    SDL_Renderer *renderer;
    SDL_Texture *texture;
    SDL_GameController *gamepad; // the one that was touched last, or NULL
    Canvas canvas;
    double time; // of the last frame, in seconds
    float pace;  // how far the keys push the stick
    bool closed;
} Window;

static const struct {
    Action action;
    SDL_Keycode key;
    SDL_GameControllerButton button;
} BINDINGS[] = {
    {ACTION_JUMP, SDLK_SPACE, SDL_CONTROLLER_BUTTON_A},
    {ACTION_NEXT_CLIP, SDLK_n, SDL_CONTROLLER_BUTTON_DPAD_DOWN},
    {ACTION_PREVIOUS_CLIP, SDLK_b, SDL_CONTROLLER_BUTTON_DPAD_UP},
    {ACTION_LEFT, SDLK_LEFT, SDL_CONTROLLER_BUTTON_DPAD_LEFT},
    {ACTION_RIGHT, SDLK_RIGHT, SDL_CONTROLLER_BUTTON_DPAD_RIGHT},
    {ACTION_PLAIN, SDLK_p, SDL_CONTROLLER_BUTTON_X},
    {ACTION_SKELETON, SDLK_k, SDL_CONTROLLER_BUTTON_Y},
    {ACTION_FIGURE, SDLK_f, SDL_CONTROLLER_BUTTON_RIGHTSHOULDER},
    {ACTION_OUTLINE, SDLK_o, SDL_CONTROLLER_BUTTON_LEFTSHOULDER},
    {ACTION_PAUSE, SDLK_RETURN, SDL_CONTROLLER_BUTTON_START},
    {ACTION_HELP, SDLK_h, SDL_CONTROLLER_BUTTON_BACK},
};

// SDL 2 only ever adds to its interface, so any release from the oldest on suits these headers.
enum { OLDEST_PATCH = 4 }; // 2.0.4 brought SDL_GameControllerFromInstanceID

static bool load_sdl(Context *ctx, Sdl *sdl) {
    void *library = system_load_library(LOPE_SDL_LIBRARY);
    __typeof__(SDL_GetVersion) *get_version;
    if (!library || !system_find_function(library, "SDL_GetVersion", &get_version))
        return fail(ctx, ERROR_UNAVAILABLE,
                    "the window needs SDL2: install libsdl2-2.0-0, or " INSTEAD);
    SDL_version version;
    get_version(&version);
    if (version.major != SDL_MAJOR_VERSION || (!version.minor && version.patch < OLDEST_PATCH))
        return fail(ctx, ERROR_UNAVAILABLE,
                    "the window needs SDL 2.0.%d or a later 2, and %s is %d.%d.%d: install "
                    "libsdl2-2.0-0, or " INSTEAD,
                    OLDEST_PATCH, LOPE_SDL_LIBRARY, version.major, version.minor, version.patch);
#define FIND(name) &&system_find_function(library, "SDL_" #name, &sdl->name)
    return (true SDL_FUNCTIONS(FIND)) ||
           fail(ctx, ERROR_UNAVAILABLE,
                "the window needs functions that %s lacks: install libsdl2-2.0-0, or " INSTEAD,
                LOPE_SDL_LIBRARY);
}

// With no display, SDL falls back on drivers that show nothing, and nobody could close the window.
static bool reach_display(const Sdl *sdl) {
    if (sdl->Init(SDL_INIT_VIDEO) != 0)
        return false;
    const char *driver = sdl->GetCurrentVideoDriver();
    return getenv("SDL_VIDEODRIVER") ||
           (strcmp(driver, "offscreen") != 0 && strcmp(driver, "dummy") != 0);
}

// Asked first, because SDL's search for a display prints errors of its own.
static bool may_have_display(void) {
#ifdef __linux__
    return getenv("DISPLAY") || getenv("WAYLAND_DISPLAY") || getenv("SDL_VIDEODRIVER");
#else
    return true;
#endif
}

static double now(const Sdl *sdl) {
    return (double)sdl->GetPerformanceCounter() / (double)sdl->GetPerformanceFrequency();
}

static bool window_open(Context *ctx, Window *window, const char *title) {
    const Sdl *sdl = &window->sdl;
    sdl->SetHint(SDL_HINT_RENDER_SCALE_QUALITY, "linear");
    window->frame =
        sdl->CreateWindow(title, SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, OPENING_WIDTH,
                          OPENING_HEIGHT, SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI);
    if (window->frame)
        window->renderer = sdl->CreateRenderer(window->frame, -1, SDL_RENDERER_PRESENTVSYNC);
    if (!window->renderer)
        return fail(ctx, ERROR_UNAVAILABLE, "the window cannot be opened (%s); " INSTEAD,
                    sdl->GetError());
    sdl->InitSubSystem(SDL_INIT_GAMECONTROLLER); // the keys still work if this fails
    window->canvas.pixels = NEW(ctx->arena, uint32_t, MAX_VIEWER_PIXELS);
    window->time = now(sdl);
    return true;
}

static void window_close(Window *window) {
    if (window->renderer)
        window->sdl.DestroyRenderer(window->renderer);
    if (window->frame)
        window->sdl.DestroyWindow(window->frame);
    window->sdl.Quit();
}

// Every gamepad is opened, as the one that was plugged in last may be lying in a drawer.
static void choose_gamepad(Window *window, const SDL_Event *event) {
    const Sdl *sdl = &window->sdl;
    if (event->type == SDL_CONTROLLERDEVICEADDED) {
        sdl->GameControllerOpen(event->cdevice.which);
    } else if (event->type == SDL_CONTROLLERAXISMOTION &&
               abs(event->caxis.value) > STICK_DEAD_ZONE * SDL_JOYSTICK_AXIS_MAX) {
        window->gamepad = sdl->GameControllerFromInstanceID(event->caxis.which);
    } else if (event->type == SDL_CONTROLLERBUTTONDOWN) {
        window->gamepad = sdl->GameControllerFromInstanceID(event->cbutton.which);
    } else if (event->type == SDL_CONTROLLERDEVICEREMOVED) {
        SDL_GameController *gone = sdl->GameControllerFromInstanceID(event->cdevice.which);
        window->gamepad = gone == window->gamepad ? NULL : window->gamepad;
        sdl->GameControllerClose(gone);
    }
}

static void take_event(Window *window, const SDL_Event *event, WindowInput *input) {
    bool pressed = event->type == SDL_KEYDOWN && !event->key.repeat;
    for (int i = 0; i < COUNT_OF(BINDINGS); i++)
        if ((pressed && event->key.keysym.sym == BINDINGS[i].key) ||
            (event->type == SDL_CONTROLLERBUTTONDOWN &&
             event->cbutton.button == BINDINGS[i].button))
            input->asked[BINDINGS[i].action] = true;

    static const float PACES[] = {PUSH_WALK, PUSH_JOG, PUSH_RUN};
    int pace = pressed ? (int)event->key.keysym.scancode - SDL_SCANCODE_1 : -1;
    if (pace >= 0 && pace < COUNT_OF(PACES)) {
        window->pace = PACES[pace];
    } else if (event->type == SDL_QUIT || (pressed && event->key.keysym.sym == SDLK_ESCAPE)) {
        window->closed = true;
    } else if (event->type == SDL_MOUSEMOTION && event->motion.state & ~SDL_BUTTON_LMASK) {
        int height;
        window->sdl.GetWindowSize(window->frame, NULL, &height);
        input->controls.pan_right += (float)event->motion.xrel / height;
        input->controls.pan_up -= (float)event->motion.yrel / height;
    } else if (event->type == SDL_MOUSEMOTION && event->motion.state) {
        input->controls.turn += event->motion.xrel * ORBIT_DEGREES_A_PIXEL;
        input->controls.tilt -= event->motion.yrel * ORBIT_DEGREES_A_PIXEL;
    } else if (event->type == SDL_MOUSEWHEEL) {
        input->controls.zoom += event->wheel.y * WHEEL_ZOOM;
    } else {
        choose_gamepad(window, event);
    }
}

// The keys that are held are taken by their places, which are the same on any layout.
static void read_keys(const Window *window, ViewerControls *controls) {
    const Uint8 *down = window->sdl.GetKeyboardState(NULL);
    int right = (down[SDL_SCANCODE_D] | down[SDL_SCANCODE_RIGHT]) -
                (down[SDL_SCANCODE_A] | down[SDL_SCANCODE_LEFT]);
    int away = (down[SDL_SCANCODE_W] | down[SDL_SCANCODE_UP]) -
               (down[SDL_SCANCODE_S] | down[SDL_SCANCODE_DOWN]);
    float push = down[SDL_SCANCODE_LSHIFT] | down[SDL_SCANCODE_RSHIFT] ? PUSH_RUN : window->pace;
    push /= right && away ? sqrtf(2) : 1;
    controls->right = right * push;
    controls->away = away * push;
    controls->crouch = down[SDL_SCANCODE_C];
    controls->strafe = down[SDL_SCANCODE_Q];
    controls->reach = down[SDL_SCANCODE_E];
}

// Adds a stick's push, times `scale`. The axis that follows `across` is the same stick's other one.
static void add_stick(const Window *window, SDL_GameControllerAxis across, float scale,
                      float *right, float *up) {
    float x = window->sdl.GameControllerGetAxis(window->gamepad, across) / 32767.0f;
    float y = window->sdl.GameControllerGetAxis(window->gamepad, across + 1) / -32767.0f;
    float push = sqrtf(x * x + y * y);
    if (push > STICK_DEAD_ZONE) {
        scale *= (push - STICK_DEAD_ZONE) / (1 - STICK_DEAD_ZONE) / push;
        *right += x * scale;
        *up += y * scale;
    }
}

static void read_gamepad(const Window *window, ViewerControls *controls, float seconds) {
    const Sdl *sdl = &window->sdl;
    add_stick(window, SDL_CONTROLLER_AXIS_LEFTX, 1, &controls->right, &controls->away);
    add_stick(window, SDL_CONTROLLER_AXIS_RIGHTX, ORBIT_DEGREES_A_SECOND * seconds, &controls->turn,
              &controls->tilt);
    float left =
        sdl->GameControllerGetAxis(window->gamepad, SDL_CONTROLLER_AXIS_TRIGGERLEFT) / 32767.0f;
    float right =
        sdl->GameControllerGetAxis(window->gamepad, SDL_CONTROLLER_AXIS_TRIGGERRIGHT) / 32767.0f;
    controls->strafe |= left > STICK_DEAD_ZONE;
    controls->crouch = fmaxf(controls->crouch, right);
    controls->reach |= sdl->GameControllerGetButton(window->gamepad, SDL_CONTROLLER_BUTTON_B);
}

// Waits for the time of the next frame.
static WindowInput window_input(Window *window) {
    const Sdl *sdl = &window->sdl;
    double early = window->time + SHORTEST_STEP - now(sdl);
    if (early > 0)
        sdl->Delay((Uint32)(early * 1000));
    double time = now(sdl);
    WindowInput input = {.seconds = (float)fmin(time - window->time, MAX_FRAME_SECONDS)};
    window->time = time;

    for (SDL_Event event; sdl->PollEvent(&event);)
        take_event(window, &event, &input);
    input.controls.jump = input.asked[ACTION_JUMP];
    read_keys(window, &input.controls);
    if (window->gamepad)
        read_gamepad(window, &input.controls, input.seconds);
    return input;
}

static Canvas window_canvas(Window *window) {
    int width = OPENING_WIDTH, height = OPENING_HEIGHT;
    window->sdl.GetRendererOutputSize(window->renderer, &width, &height);
    double scale = fmin(sqrt(MAX_VIEWER_PIXELS / ((double)width * height + 1)), 1);
    width = (int)fmax(width * scale, 1);
    height = (int)fmax(height * scale, 1);
    if (width != window->canvas.width || height != window->canvas.height) {
        if (window->texture)
            window->sdl.DestroyTexture(window->texture);
        window->texture = window->sdl.CreateTexture(window->renderer, SDL_PIXELFORMAT_RGB888,
                                                    SDL_TEXTUREACCESS_STREAMING, width, height);
        window->canvas = (Canvas){window->canvas.pixels, width, height};
    }
    return window->canvas;
}

static void window_show(Window *window, const Canvas *canvas) {
    const Sdl *sdl = &window->sdl;
    sdl->UpdateTexture(window->texture, NULL, canvas->pixels,
                       canvas->width * (int)sizeof(uint32_t));
    sdl->RenderCopy(window->renderer, window->texture, NULL, NULL);
    sdl->RenderPresent(window->renderer);
}

bool window_run(Context *ctx, const WindowApp *app) {
    Window window = {.pace = PUSH_WALK};
    if (!may_have_display())
        return fail(ctx, ERROR_UNAVAILABLE, "there is no display for a window; " INSTEAD);
    if (!load_sdl(ctx, &window.sdl))
        return false;
    // Ctrl-C then ends the command at once, even while it is packing.
    window.sdl.SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, "1");
    bool ok = (reach_display(&window.sdl) ||
               fail(ctx, ERROR_UNAVAILABLE, "the display cannot be reached; " INSTEAD)) &&
              app->prepare(ctx, app->user) && window_open(ctx, &window, app->title);
    while (ok && !window.closed) {
        WindowInput input = window_input(&window);
        Canvas canvas = window_canvas(&window);
        app->frame(ctx, app->user, &input, &canvas);
        window_show(&window, &canvas);
    }
    window_close(&window);
    return ok;
}

#else

bool window_run(Context *ctx, const WindowApp *app) {
    (void)app;
    return fail(
        ctx, ERROR_UNAVAILABLE,
        IS_WINDOWS
            ? "lope.exe has no window: make a page and open it, as in: lope make INPUT... -o hero.html"
            : "this build has no window: install SDL2 (libsdl2-dev) and build again in a new folder, or " INSTEAD);
}

#endif
