// The window's gamepads, played by SDL's virtual ones on its video driver that shows nothing.
#include "cli/window.h"
#include "support/support.h"

#include <dlfcn.h>
#include <stdlib.h>

// SDL's own numbers, as the tests are built without its headers.
enum { GAMEPAD = 1, AXES = 6, BUTTONS = 15, LEFT_X = 0, LEFT_Y = 1, RIGHT_X = 2 };
enum { RIGHT_TRIGGER = 5, BUTTON_A = 0, BUTTON_X = 2 };
enum { FULL = 32767, QUIT = 0x100, EVENT_WORDS = 7 };

typedef struct SdlVirtualJoystick {
    int (*JoystickAttachVirtual)(int, int, int, int);
    int (*JoystickDetachVirtual)(int);
    void *(*JoystickOpen)(int);
    int (*JoystickSetVirtualAxis)(void *, int, int16_t);
    int (*JoystickSetVirtualButton)(void *, int, uint8_t);
    int (*PushEvent)(void *);
} SdlVirtualJoystick;

// Each is done in one frame, and shows in the next.
enum { PLUG, DRIFT, PUSH, ORBIT, PRESS, TAKE_OTHER, UNPLUG_OTHER, TAKE_FIRST, LEAVE, STEP_COUNT };

typedef struct Player {
    SdlVirtualJoystick sdl;
    void *pads[2];
    int step, other;
    WindowInput after[STEP_COUNT];
} Player;

static bool find(void *library, const char *name, void *function) {
    void *address = library ? dlsym(library, name) : NULL;
    memcpy(function, &address, sizeof address);
    return address != NULL;
}

static bool prepare(Context *ctx, void *user) {
    (void)ctx;
    SdlVirtualJoystick *sdl = &((Player *)user)->sdl;
    void *library = dlopen("libSDL2-2.0.so.0", RTLD_NOW);
#define FIND(name) find(library, "SDL_" #name, &sdl->name)
    return FIND(JoystickAttachVirtual) && FIND(JoystickDetachVirtual) && FIND(JoystickOpen) &&
           FIND(JoystickSetVirtualAxis) && FIND(JoystickSetVirtualButton) && FIND(PushEvent);
}

static void act(Player *player) {
    const SdlVirtualJoystick *sdl = &player->sdl;
    void **pads = player->pads;
    union {
        uint32_t type;
        uint64_t words[EVENT_WORDS];
    } quit = {.type = QUIT};
    switch (player->step) {
    case PLUG:
        for (int i = 0; i < 2; i++) {
            player->other = sdl->JoystickAttachVirtual(GAMEPAD, AXES, BUTTONS, 0);
            pads[i] = sdl->JoystickOpen(player->other);
        }
        break;
    case DRIFT:
        sdl->JoystickSetVirtualAxis(pads[0], LEFT_Y, -FULL / 10);
        break;
    case PUSH:
        sdl->JoystickSetVirtualAxis(pads[0], LEFT_Y, -FULL);
        break;
    case ORBIT:
        sdl->JoystickSetVirtualAxis(pads[0], RIGHT_X, FULL);
        break;
    case PRESS:
        sdl->JoystickSetVirtualButton(pads[0], BUTTON_X, 1);
        sdl->JoystickSetVirtualButton(pads[0], BUTTON_A, 1);
        sdl->JoystickSetVirtualAxis(pads[0], RIGHT_TRIGGER, FULL);
        break;
    case TAKE_OTHER:
        sdl->JoystickSetVirtualAxis(pads[1], LEFT_X, FULL / 2);
        break;
    case UNPLUG_OTHER:
        sdl->JoystickDetachVirtual(player->other);
        break;
    case TAKE_FIRST:
        sdl->JoystickSetVirtualAxis(pads[0], LEFT_Y, FULL);
        break;
    default:
        sdl->PushEvent(&quit);
    }
}

static void frame(Context *ctx, void *user, const WindowInput *input, const Canvas *canvas) {
    (void)ctx;
    (void)canvas;
    Player *player = user;
    if (player->step > 0 && player->step <= STEP_COUNT)
        player->after[player->step - 1] = *input;
    act(player);
    player->step++;
}

static void the_gamepad_last_touched_steers_orbits_and_switches(void **state) {
    setenv("SDL_VIDEODRIVER", "dummy", 1);
    setenv("SDL_RENDER_DRIVER", "software", 1);
    setenv("SDL_JOYSTICK_ALLOW_BACKGROUND_EVENTS", "1", 1);
    Player player = {0};
    if (!window_run(
            *state,
            &(WindowApp){.title = "test", .prepare = prepare, .frame = frame, .user = &player}))
        skip(); // there is no SDL, or an old one
    const WindowInput *after = player.after;
    assert_near(after[DRIFT].controls.away, 0, 0);
    assert_near(after[PUSH].controls.away, 1, 1e-3);
    assert_true(after[ORBIT].controls.turn > 0);
    assert_true(after[PRESS].asked[ACTION_PLAIN] && !after[TAKE_OTHER].asked[ACTION_PLAIN]);
    assert_true(after[PRESS].controls.jump && !after[TAKE_OTHER].controls.jump);
    assert_near(after[PRESS].controls.crouch, 1, 1e-3);
    assert_near(after[TAKE_OTHER].controls.right, 0.41, 0.01);
    assert_near(after[UNPLUG_OTHER].controls.right, 0, 0);
    assert_near(after[TAKE_FIRST].controls.away, -1, 1e-3);
}

int main(void) {
    RUN_TESTS(TEST(the_gamepad_last_touched_steers_orbits_and_switches));
}
