/* A textured, lit character, skinned on the GPU, under the player's control. Arrows or WASD walk,
 * Shift runs, Space jumps, C crouches and Escape quits.
 *
 *     lope make idle.fbx walking.fbx running.fbx --reorder -o hero.lope
 *     build/examples/opengl hero.lope
 *
 * This file moves the character, and model.c draws it. */
#include "model.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static const lope_vec3 SUN = {-0.42f, 0.76f, 0.496f};
static const float SHADOW[] = {0.55f, 0.59f, 0.56f, 1};

/* A chequered floor under the camera, which fades into the sky. */
static const char FLOOR_VERTEX_SHADER[] =
    "uniform mat4 view_projection;\n"
    "uniform vec4 hero; // where it is, and its height\n"
    "out vec2 offset;\n"
    "void main() {\n"
    "    offset = 16.0 * vec2(gl_VertexID & 1, gl_VertexID >> 1) - 8.0;\n"
    "    gl_Position = view_projection * vec4(hero.xz + hero.w * offset, 0, 1).xzyw;\n"
    "}\n";
static const char FLOOR_FRAGMENT_SHADER[] =
    "uniform vec4 hero;\n"
    "in vec2 offset;\n"
    "out vec4 pixel;\n"
    "void main() {\n"
    "    vec2 wave = sin(6.2832 * (hero.xz / hero.w + offset));\n"
    "    vec2 side = clamp(wave / fwidth(wave), -1.0, 1.0);\n"
    "    vec3 tile = vec3(0.76, 0.8, 0.72) + 0.03 * side.x * side.y;\n"
    "    pixel = vec4(mix(tile, vec3(0.96, 0.95, 0.92), smoothstep(1.0, 7.0, length(offset))), 1);\n"
    "}\n";

typedef struct Game {
    lope_character *hero;
    lope_walker walker;
    lope_pose *pose;
    lope_mat4 *matrices;

    SDL_Window *window;
    Model model;
    GLuint floor_program;
} Game;

static void require(bool condition, const char *problem) {
    if (!condition) {
        fprintf(stderr, "opengl: %s\n", problem ? problem : SDL_GetError());
        exit(1);
    }
}

static lope_controls read_keys(const Game *game) {
    const Uint8 *down = SDL_GetKeyboardState(NULL);
    float x = (down[SDL_SCANCODE_RIGHT] | down[SDL_SCANCODE_D]) -
              (down[SDL_SCANCODE_LEFT] | down[SDL_SCANCODE_A]);
    float z = (down[SDL_SCANCODE_DOWN] | down[SDL_SCANCODE_S]) -
              (down[SDL_SCANCODE_UP] | down[SDL_SCANCODE_W]);
    bool running = down[SDL_SCANCODE_LSHIFT] | down[SDL_SCANCODE_RSHIFT];
    int cycle = running ? lope_get_gait(game->hero).cycle_count - 1 : 0;
    float scale = lope_get_cycle(game->hero, cycle).speed / fmaxf(hypotf(x, z), 1);
    return (lope_controls){.velocity = {x * scale, 0, z * scale}, .crouch = down[SDL_SCANCODE_C]};
}

/* False when it is time to quit. */
static bool update(Game *game, float seconds) {
    for (SDL_Event event; SDL_PollEvent(&event);) {
        SDL_Keycode key = event.type == SDL_KEYDOWN ? event.key.keysym.sym : SDLK_UNKNOWN;
        if (event.type == SDL_QUIT || key == SDLK_ESCAPE)
            return false;
        if (key == SDLK_SPACE && !game->walker.airborne)
            lope_walker_jump(&game->walker, 0.45f * lope_height(game->hero));
    }
    lope_controls controls = read_keys(game);
    lope_walker_move(&game->walker, &controls, seconds);
    return true;
}

/* A perspective camera that looks down at the hero from a few heights along +Z. It has no far
 * plane. */
static lope_mat4 follow_camera(const Game *game, float aspect) {
    const float sine = 0.28f, cosine = 0.96f,
                zoom = 2.6f; /* of its pitch; 1 / tan(half its view) */
    float height = lope_height(game->hero), near_plane = 0.1f * height;
    lope_vec3 hero = game->walker.position;
    lope_vec3 eye = {hero.x, (0.6f + 2.6f * sine) * height, hero.z + 2.6f * cosine * height};
    float up = sine * eye.z - cosine * eye.y, ahead = sine * eye.y + cosine * eye.z;
    float clip_z = ahead - 2 * near_plane;
    /* clang-format off */
    return (lope_mat4){{zoom / aspect,          0,             0,                0,
                        0,                      zoom * cosine, -sine,            -sine,
                        0,                      -zoom * sine,  -cosine,          -cosine,
                        -eye.x * zoom / aspect, zoom * up,     clip_z,           ahead}};
    /* clang-format on */
}

/* A planar shadow: the same placement, flattened onto y = 0 along the sun's rays. */
static Placement shadow_of(Placement placement) {
    for (float *column = placement.world.m; column < placement.world.m + 16; column += 4) {
        column[0] -= column[1] * SUN.x / SUN.y;
        column[2] -= column[1] * SUN.z / SUN.y;
        column[1] = 0;
    }
    placement.silhouette = SHADOW;
    return placement;
}

static void draw_floor(const Game *game, const Placement *placement) {
    lope_vec3 hero = game->walker.position;
    gl.UseProgram(game->floor_program);
    gl.UniformMatrix4fv(gl.GetUniformLocation(game->floor_program, "view_projection"), 1, GL_FALSE,
                        placement->view_projection.m);
    gl.Uniform4f(gl.GetUniformLocation(game->floor_program, "hero"), hero.x, hero.y, hero.z,
                 lope_height(game->hero));
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
}

static void draw(const Game *game) {
    lope_walker_pose(&game->walker, game->pose, NULL);
    lope_model_matrices(game->pose, game->matrices);
    lope_skinning_matrices(game->hero, game->matrices, game->matrices);
    model_pose(&game->model, game->matrices);

    int width, height;
    SDL_GL_GetDrawableSize(game->window, &width, &height);
    Placement placement = {.world = lope_walker_matrix(&game->walker),
                           .view_projection = follow_camera(game, (float)width / (float)height),
                           .sun = SUN};
    Placement shadow = shadow_of(placement);
    glViewport(0, 0, width, height);
    glClearColor(0.96f, 0.95f, 0.92f, 1);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    glDisable(GL_DEPTH_TEST);
    gl.BindVertexArray(game->model.vertex_array); /* the floor reads none, but one must be bound */
    draw_floor(game, &placement);
    model_draw(&game->model, &shadow);
    glEnable(GL_DEPTH_TEST);
    model_draw(&game->model, &placement);
    SDL_GL_SwapWindow(game->window);
}

static void open_window(Game *game) {
    require(SDL_Init(SDL_INIT_VIDEO) == 0, NULL);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK, SDL_GL_CONTEXT_PROFILE_CORE);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_DEPTH_SIZE, 24);
    /* With multisampling if there is any. */
    for (int samples = 4; samples >= 0 && !game->window; samples -= 4) {
        SDL_GL_SetAttribute(SDL_GL_MULTISAMPLEBUFFERS, samples > 0);
        SDL_GL_SetAttribute(SDL_GL_MULTISAMPLESAMPLES, samples);
        game->window =
            SDL_CreateWindow("lope with OpenGL", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED,
                             800, 600, SDL_WINDOW_OPENGL | SDL_WINDOW_RESIZABLE);
    }
    require(game->window && SDL_GL_CreateContext(game->window) && gl_load(), NULL);
    SDL_GL_SetSwapInterval(1);
    game->floor_program = gl_program(FLOOR_VERTEX_SHADER, FLOOR_FRAGMENT_SHADER);
    require(game->floor_program && model_upload(&game->model, game->hero), NULL);
}

/* Returns the character's memory. */
static void *load_hero(Game *game, const char *path) {
    size_t file_size, size;
    void *file = SDL_LoadFile(path, &file_size);
    require(file, NULL);
    lope_status status = lope_memory_needed(file, file_size, &size);
    require(status == LOPE_OK, lope_message(status));
    void *memory = malloc(size);
    status = lope_load(file, file_size, memory, size, &game->hero);
    require(status == LOPE_OK, lope_message(status));
    SDL_free(file);
    require(lope_walker_init(&game->walker, game->hero), "it has no gait; make it with --gait");
    require(lope_get_figure(game->hero).triangle_count,
            "it has no mesh; make it with --figure mesh");
    return memory;
}

int main(int argc, char **argv) {
    require(argc == 2, "give it a .lope file that has a gait and a mesh");
    Game game = {0};
    void *memory = load_hero(&game, argv[1]), *pose_memory = malloc(lope_pose_size(game.hero));
    game.pose = lope_pose_init(game.hero, pose_memory, lope_pose_size(game.hero));
    game.matrices = calloc(lope_joint_count(game.hero), sizeof *game.matrices);
    require(game.pose && game.matrices, "out of memory");
    open_window(&game);

    for (Uint32 then = SDL_GetTicks(), now = then; update(&game, (float)(now - then) / 1000);
         then = now, now = SDL_GetTicks())
        draw(&game);
    require(glGetError() == GL_NO_ERROR, "OpenGL reported an error");
    printf("left at x = %.2f, z = %.2f\n", game.walker.position.x, game.walker.position.z);

    model_free(&game.model);
    SDL_Quit();
    free(game.matrices);
    free(pose_memory);
    free(memory);
    return 0;
}
