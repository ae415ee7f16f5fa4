/* A small game: run over the hills and collect the coins. Arrows or WASD walk, and Shift runs.
 * Until a key is pressed it plays itself; given a number of seconds, it does so for that long, as
 * fast as it can, and prints its score.
 *
 *     lope make builtin:mannequin --figure stick -o hero.lope
 *     build/examples/coins hero.lope [SECONDS]
 *
 * The lope calls are in main, update and draw_hero. The rest is any game's. */
#include "lope.h"

#include <SDL.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { WIDTH = 960, HEIGHT = 600, FOOTPRINTS = 24 };
enum { SKY = 0xF4F1EA, GRID = 0xC9CFC0, PRINT = 0x9B927F, GOLD = 0xF0B429 };

typedef struct Segment {
    lope_vec3 from, to;
    const lope_line *line;
} Segment;

typedef struct Game {
    const lope_character *hero;
    lope_walker walker;
    lope_pose *pose;
    lope_mat4 *matrices;
    lope_vec3 *vertices;
    Segment *segments;

    SDL_Renderer *renderer;
    lope_vec3 coin, footprints[FOOTPRINTS];
    int coins, steps;
    bool has_player;
} Game;

/* The walker asks this where to put its feet. */
static float hills(void *user, float x, float z) {
    (void)user;
    return 0.35f * sinf(x * 0.5f) * sinf(z * 0.4f);
}

static lope_vec3 on_ground(float x, float z) {
    return (lope_vec3){x, hills(NULL, x, z), z};
}

/* Where the keys point, or else the way to the coin. */
static lope_vec3 velocity_wanted(Game *game) {
    const Uint8 *down = SDL_GetKeyboardState(NULL);
    float x = (down[SDL_SCANCODE_RIGHT] | down[SDL_SCANCODE_D]) -
              (down[SDL_SCANCODE_LEFT] | down[SDL_SCANCODE_A]);
    float z = (down[SDL_SCANCODE_DOWN] | down[SDL_SCANCODE_S]) -
              (down[SDL_SCANCODE_UP] | down[SDL_SCANCODE_W]);
    bool running = down[SDL_SCANCODE_LSHIFT] | down[SDL_SCANCODE_RSHIFT];
    game->has_player |= x != 0 || z != 0;
    if (!game->has_player) {
        x = game->coin.x - game->walker.position.x;
        z = game->coin.z - game->walker.position.z;
        running = hypotf(x, z) > 2;
    }
    int fastest = lope_get_gait(game->hero).cycle_count - 1;
    float speed = lope_get_cycle(game->hero, running ? fastest : 0).speed;
    float scale = speed / fmaxf(hypotf(x, z), 1e-6f);
    return (lope_vec3){x * scale, 0, z * scale};
}

static void update(Game *game, float seconds) {
    lope_walker *walker = &game->walker;
    lope_walker_steer(walker, velocity_wanted(game), seconds);
    for (int foot = 0; foot < LOPE_MAX_FEET; foot++)
        if (walker->footfalls & 1u << foot) /* the moment for a sound, too */
            game->footprints[game->steps++ % FOOTPRINTS] = walker->feet[foot].position;

    if (hypotf(game->coin.x - walker->position.x, game->coin.z - walker->position.z) < 0.6f) {
        float angle = 2.4f * (float)++game->coins; /* the golden angle never repeats */
        game->coin = on_ground(game->coin.x + 4 * cosf(angle), game->coin.z + 4 * sinf(angle));
    }
}

/* The camera looks down at the hero from 8 m away. z is the pixels in a metre at that point. */
static lope_vec3 project(const Game *game, lope_vec3 point) {
    lope_vec3 hero = game->walker.position;
    float x = point.x - hero.x, y = point.y - hero.y - 0.6f, z = point.z - hero.z;
    float zoom = 900 / fmaxf(8 - 0.42f * y - 0.91f * z, 0.1f);
    return (lope_vec3){WIDTH / 2.0f + x * zoom, HEIGHT / 2.0f - (0.91f * y - 0.42f * z) * zoom,
                       zoom};
}

/* A round-ended stroke, `width` metres wide: a fan of triangles, half around each end. */
static void stroke(const Game *game, lope_vec3 from, lope_vec3 to, float width, uint32_t colour) {
    enum { HALF = 9 };
    lope_vec3 ends[] = {project(game, from), project(game, to)};
    float across = atan2f(ends[1].x - ends[0].x, ends[0].y - ends[1].y);
    SDL_Color pen_colour = {colour >> 16 & 255, colour >> 8 & 255, colour & 255, 255};
    SDL_Vertex rim[2 * HALF];
    int fan[2 * HALF][3];
    for (int i = 0; i < 2 * HALF; i++) {
        int end = i / HALF;
        float angle = across + 3.14159f * (float)(i - end) / (HALF - 1);
        float radius = fmaxf(width * ends[end].z / 2, 0.7f);
        SDL_FPoint at = {ends[end].x + radius * cosf(angle), ends[end].y + radius * sinf(angle)};
        rim[i] = (SDL_Vertex){.position = at, .color = pen_colour};
        fan[i][0] = 0;
        fan[i][1] = i;
        fan[i][2] = (i + 1) % (2 * HALF);
    }
    SDL_RenderGeometry(game->renderer, NULL, rim, 2 * HALF, (const int *)fan, 6 * HALF);
}

static int farthest_first(const void *first, const void *second) {
    const Segment *a = first, *b = second;
    float gap =
        2 * (a->from.z + a->to.z - b->from.z - b->to.z) + a->from.y + a->to.y - b->from.y - b->to.y;
    return (gap > 0) - (gap < 0);
}

static void draw_hero(const Game *game) {
    lope_walker_pose(&game->walker, game->pose, NULL);
    lope_walker_to_world(&game->walker, game->pose);
    lope_model_matrices(game->pose, game->matrices);
    lope_skinning_matrices(game->hero, game->matrices, game->matrices);
    lope_skin(game->pose, game->matrices, game->vertices, NULL);

    lope_figure figure = lope_get_figure(game->hero);
    for (int i = 0; i < figure.line_count; i++) {
        const lope_line *line = &figure.lines[i];
        game->segments[i] =
            (Segment){game->vertices[line->ends[0]], game->vertices[line->ends[1]], line};
    }
    qsort(game->segments, figure.line_count, sizeof(Segment), farthest_first);
    for (const Segment *segment = game->segments; segment < game->segments + figure.line_count;
         segment++)
        stroke(game, segment->from, segment->to, segment->line->width, segment->line->colour);
}

static void draw(const Game *game) {
    SDL_SetRenderDrawColor(game->renderer, SKY >> 16, SKY >> 8 & 255, SKY & 255, 255);
    SDL_RenderClear(game->renderer);
    for (int row = -10; row <= 4; row++) {
        for (int column = -10; column <= 10; column++) {
            float x = floorf(game->walker.position.x) + (float)column;
            float z = floorf(game->walker.position.z) + (float)row;
            stroke(game, on_ground(x, z), on_ground(x + 1, z), 0, GRID);
            stroke(game, on_ground(x, z), on_ground(x, z + 1), 0, GRID);
        }
    }
    for (int i = 0; i < FOOTPRINTS && i < game->steps; i++)
        stroke(game, game->footprints[i], game->footprints[i], 0.07f, PRINT);
    lope_vec3 coin = {game->coin.x, game->coin.y + 0.3f, game->coin.z};
    stroke(game, coin, coin, 0.3f, GOLD);
    draw_hero(game);
    SDL_RenderPresent(game->renderer);
}

static void play(Game *game, SDL_Window *window) {
    for (Uint32 then = SDL_GetTicks(); !SDL_QuitRequested(); SDL_Delay(1)) {
        SDL_FlushEvents(SDL_QUIT + 1, SDL_LASTEVENT); /* the keyboard's state is all we read */
        Uint32 now = SDL_GetTicks();
        update(game, (float)(now - then) / 1000);
        then = now;
        draw(game);
        char title[32];
        snprintf(title, sizeof title, "Coins: %d", game->coins);
        SDL_SetWindowTitle(window, title);
    }
}

static void require(bool condition, const char *problem) {
    if (!condition) {
        fprintf(stderr, "coins: %s\n", problem);
        exit(1);
    }
}

int main(int argc, char **argv) {
    require(argc == 2 || argc == 3, "give it a .lope file that has a gait and a stick figure");
    size_t file_size, size;
    void *file = SDL_LoadFile(argv[1], &file_size);
    require(file, SDL_GetError());
    lope_character *hero;
    lope_memory_needed(file, file_size, &size);
    void *memory = malloc(size);
    lope_status status = lope_load(file, file_size, memory, size, &hero);
    require(status == LOPE_OK, lope_message(status));
    SDL_free(file);

    Game game = {.hero = hero, .coin = on_ground(3, 1)};
    require(lope_walker_init(&game.walker, hero), "it has no gait; make it with --gait");
    require(lope_get_figure(hero).line_count, "it has no limbs; make it with --figure stick");
    game.walker.ground = hills;
    void *pose_memory = malloc(lope_pose_size(hero));
    game.pose = lope_pose_init(hero, pose_memory, lope_pose_size(hero));
    game.matrices = calloc(lope_joint_count(hero), sizeof *game.matrices);
    game.vertices = calloc(lope_get_figure(hero).vertex_count, sizeof *game.vertices);
    game.segments = calloc(lope_get_figure(hero).line_count, sizeof *game.segments);
    require(game.pose && game.matrices && game.vertices && game.segments, "out of memory");

    SDL_Window *window;
    SDL_SetHint(SDL_HINT_RENDER_VSYNC, "1");
    bool opened = SDL_Init(SDL_INIT_VIDEO) == 0 &&
                  SDL_CreateWindowAndRenderer(WIDTH, HEIGHT, 0, &window, &game.renderer) == 0;
    require(opened, SDL_GetError());
    if (argc == 3) {
        for (int frame = 0; frame < 60 * atof(argv[2]); frame++)
            update(&game, 1.0f / 60);
        draw(&game);
    } else {
        play(&game, window);
    }
    printf("%d coins in %d steps\n", game.coins, game.steps);
    SDL_DestroyRenderer(game.renderer);
    SDL_DestroyWindow(window);
    SDL_Quit();
    free(game.segments);
    free(game.vertices);
    free(game.matrices);
    free(pose_memory);
    free(memory);
    return 0;
}
