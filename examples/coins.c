/* A little platformer: climb the stairs, ride the ferry, jump to the ledge and collect the coins.
 * Arrows or WASD walk, Shift runs, Space jumps and C crouches. Until a key is pressed it plays
 * itself; given a number of seconds, it does so for that long, as fast as it can, and prints its
 * score.
 *
 *     lope make builtin:mannequin --figure stick -o hero.lope
 *     build/examples/coins hero.lope [SECONDS]
 *
 * The game tells the walker how high the ground is and what the player wants. The walker does the
 * rest: it takes the stairs, stops at walls, falls off edges and lands. The lope calls are in
 * load_hero, start_walker, update, move_ferry and draw_hero. */
#include "lope.h"

#include <SDL.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define COUNT_OF(array) ((int)(sizeof(array) / sizeof *(array)))
#define TURN 6.2831853f /* radians */

static float clamp(float value, float low, float high) {
    return fminf(fmaxf(value, low), high);
}

/* ---- The level ------------------------------------------------------------------------------ */

enum { SKY = 0xDCEBF2, GRASS = 0xA9CB8F, STONE = 0xDDD5C4, WOOD = 0xE0A070, GOLD = 0xF0B429 };

/* Lengths are in metres, for a hero of 1.8 m. Every block reaches from z = -EDGE to EDGE. */
typedef struct Block {
    float left, right, bottom, top;
    uint32_t colour;
} Block;

static const float EDGE = 1.2f, ABYSS = -6;
static const float FERRY_TRAVEL = 3, FERRY_PERIOD = 8; /* metres, and seconds there and back */
/* The level sets the pace, in metres a second, and the walker finds the steps for it. */
static const float WALK_SPEED = 1.4f, RUN_SPEED = 4, JUMP_HEIGHT = 1.1f;

static const Block LEVEL[] = {
    /* From left to right: a lawn, stairs and a landing; */
    {-3, 2, -1, 0, GRASS},
    {2, 2.35f, -1, 0.18f, STONE},
    {2.35f, 2.7f, -1, 0.36f, STONE},
    {2.7f, 3.05f, -1, 0.54f, STONE},
    {3.05f, 3.4f, -1, 0.72f, STONE},
    {3.4f, 6, -1, 0.9f, STONE},
    /* the ferry; and an island with a ledge. */
    {6, 8, 0.6f, 0.9f, WOOD},
    {11, 14, -1, 0.9f, GRASS},
    {14, 17, -1, 1.7f, STONE},
};
enum { BLOCKS = COUNT_OF(LEVEL), FERRY = 6 };

/* They appear one at a time, out and back. */
static const lope_vec3 COINS[] = {
    {1, 1, 0.5f},  {4.5f, 1.9f, -0.4f}, {8.5f, 1.9f, 0}, {12.5f, 3.3f, 0},
    {16, 2.7f, 0}, {12, 1.9f, 0.4f},    {4.5f, 3.3f, 0}, {-1, 1, -0.4f},
};

/* ---- The game ------------------------------------------------------------------------------- */

typedef struct Hero {
    void *memory, *pose_memory;
    lope_character *character;
    lope_pose *pose;
    lope_mat4 *matrices;
    lope_vec3 *vertices;
    struct Limb *limbs;
} Hero;

typedef struct Game {
    Hero hero;
    lope_walker walker;
    Block blocks[BLOCKS];
    double time;
    lope_vec3 camera; /* what it looks at */
    int coins, steps, jumps, falls;
    bool has_player, is_over;
    SDL_Renderer *renderer;
} Game;

typedef struct Input {
    float x, z; /* the way to go, of any length */
    bool run, crouch, jump;
} Input;

/* The block to stand on at a place, or NULL. One that is over the hero's head is no ground. */
static const Block *block_at(const Game *game, float x, float z) {
    for (const Block *block = game->blocks; block < game->blocks + BLOCKS; block++)
        if (x >= block->left && x < block->right && fabsf(z) < EDGE &&
            block->bottom < game->walker.position.y + game->walker.max_step)
            return block;
    return NULL;
}

/* All that the walker knows of the level. */
static float ground(void *game, float x, float z) {
    const Block *block = block_at(game, x, z);
    return block ? block->top : 2 * ABYSS;
}

static lope_vec3 next_coin(const Game *game) {
    return COINS[game->coins % COUNT_OF(COINS)];
}

/* The walker rides ground that rises or sinks by itself, but must be told of a move sideways. */
static void move_ferry(Game *game) {
    Block *ferry = &game->blocks[FERRY];
    lope_walker *walker = &game->walker;
    float swing = 0.5f - 0.8f * (float)cos(game->time / FERRY_PERIOD * TURN);
    float out = clamp(swing, 0, 1); /* it waits at each end */
    out *= out * (3 - 2 * out);
    float shift = LEVEL[FERRY].left + FERRY_TRAVEL * out - ferry->left;
    if (!walker->airborne && block_at(game, walker->position.x, walker->position.z) == ferry)
        lope_walker_carry(walker, (lope_vec3){shift, 0, 0}, 0);
    ferry->left += shift;
    ferry->right += shift;
}

static void update(Game *game, Input input, float seconds) {
    lope_walker *walker = &game->walker;
    game->time += seconds;
    move_ferry(game);

    if (input.jump && !walker->airborne) {
        lope_walker_jump(walker, JUMP_HEIGHT);
        game->jumps++;
    }
    float speed = input.run && !input.crouch ? RUN_SPEED : WALK_SPEED;
    float scale = speed / fmaxf(hypotf(input.x, input.z), 1e-6f);
    lope_vec3 coin = next_coin(game), at = walker->position;
    float to_coin = hypotf(coin.x - at.x, coin.z - at.z);
    lope_controls controls = {
        .velocity = {input.x * scale, 0, input.z * scale},
        .crouch = input.crouch,
        .look = to_coin < 3 ? &coin : NULL,
        .reach[LOPE_RIGHT] = to_coin < 1.2f ? &coin : NULL,
    };
    lope_walker_move(walker, &controls, seconds);

    for (int foot = 0; foot < LOPE_MAX_FEET; foot++)
        game->steps += walker->footfalls >> foot & 1; /* the moment for a sound, as is `impact` */
    game->coins += to_coin < 0.45f && fabsf(coin.y - at.y - 1) < 0.9f;
    if (at.y < ABYSS) {
        lope_walker_place(walker, (lope_vec3){0, 0, 0}, 0, 0, 0);
        game->falls++;
    }

    float ease = 1 - expf(-5 * seconds);
    game->camera.x += (at.x - game->camera.x) * ease;
    game->camera.y += (fmaxf(at.y, 0) + 1 - game->camera.y) * ease / 2;
}

/* Heads for the coin, waits at a gap, and jumps at a wall or for a coin overhead. */
static Input autopilot(Game *game) {
    const lope_walker *walker = &game->walker;
    lope_vec3 coin = next_coin(game), at = walker->position;
    Input input = {.x = coin.x - at.x, .z = coin.z - at.z};
    float way = copysignf(1, input.x);
    if (!block_at(game, at.x + 0.4f * way, at.z) || !block_at(game, at.x + 0.8f * way, at.z))
        return (Input){0};
    bool at_wall = ground(game, at.x + 1.1f * way, at.z) - at.y > 0.75f;
    input.run = fabsf(input.x) > 3 && (at.x < 3 || at.x > 14);
    input.jump = at_wall || (coin.y - at.y > 2 && fabsf(input.x) < 0.8f);
    return input;
}

/* A jump is an event, so that a tap between two frames is not lost. */
static Input read_input(Game *game) {
    Input input = {0};
    for (SDL_Event event; SDL_PollEvent(&event);) {
        bool pressed = event.type == SDL_KEYDOWN && !event.key.repeat;
        game->is_over |= event.type == SDL_QUIT;
        game->has_player |= pressed;
        input.jump |= pressed && event.key.keysym.scancode == SDL_SCANCODE_SPACE;
    }
    const Uint8 *down = SDL_GetKeyboardState(NULL);
    input.x = (down[SDL_SCANCODE_RIGHT] | down[SDL_SCANCODE_D]) -
              (down[SDL_SCANCODE_LEFT] | down[SDL_SCANCODE_A]);
    input.z = (down[SDL_SCANCODE_DOWN] | down[SDL_SCANCODE_S]) -
              (down[SDL_SCANCODE_UP] | down[SDL_SCANCODE_W]);
    input.run = down[SDL_SCANCODE_LSHIFT] | down[SDL_SCANCODE_RSHIFT];
    input.crouch = down[SDL_SCANCODE_C];
    return game->has_player ? input : autopilot(game);
}

/* ---- Drawing, from back to front ------------------------------------------------------------ */

enum { WIDTH = 960, HEIGHT = 600 };

typedef struct Limb {
    lope_vec3 from, to;
    const lope_line *line;
} Limb;

/* The camera looks down a little, from 9 m away. z is the pixels in a metre at that point. */
static lope_vec3 project(const Game *game, lope_vec3 point) {
    float x = point.x - game->camera.x, y = point.y - game->camera.y, z = point.z;
    float zoom = 1000 / fmaxf(9 - 0.28f * y - 0.96f * z, 0.1f);
    return (lope_vec3){WIDTH / 2.0f + x * zoom, HEIGHT / 2.0f - (0.96f * y - 0.28f * z) * zoom,
                       zoom};
}

static SDL_Vertex vertex(float x, float y, uint32_t colour, float light) {
    SDL_Color lit = {(Uint8)((colour >> 16) * light), (Uint8)((colour >> 8 & 255) * light),
                     (Uint8)((colour & 255) * light), 255};
    return (SDL_Vertex){.position = {x, y}, .color = lit};
}

static void fill_polygon(const Game *game, const SDL_Vertex *corners, int count) {
    for (int i = 2; i < count; i++)
        SDL_RenderGeometry(game->renderer, NULL, corners, count, (const int[]){0, i - 1, i}, 3);
}

/* A round-ended stroke, `width` metres wide: half a circle around each end. */
static void stroke(const Game *game, lope_vec3 from, lope_vec3 to, float width, uint32_t colour) {
    enum { HALF = 9 };
    lope_vec3 ends[] = {project(game, from), project(game, to)};
    float across = atan2f(ends[1].x - ends[0].x, ends[0].y - ends[1].y);
    SDL_Vertex rim[2 * HALF];
    for (int i = 0; i < 2 * HALF; i++) {
        int end = i / HALF;
        float angle = across + TURN / 2 * (float)(i - end) / (HALF - 1);
        float radius = fmaxf(width * ends[end].z / 2, 0.7f);
        rim[i] = vertex(ends[end].x + radius * cosf(angle), ends[end].y + radius * sinf(angle),
                        colour, 1);
    }
    fill_polygon(game, rim, 2 * HALF);
}

/* The side that faces the camera, if one does; the top; and the front. */
static void draw_block(const Game *game, const Block *block) {
    float left = block->left, right = block->right, low = block->bottom, high = block->top;
    float side = game->camera.x < left ? left : right;
    const lope_vec3 faces[][4] = {
        {{side, low, -EDGE}, {side, high, -EDGE}, {side, high, EDGE}, {side, low, EDGE}},
        {{left, high, -EDGE}, {right, high, -EDGE}, {right, high, EDGE}, {left, high, EDGE}},
        {{left, low, EDGE}, {left, high, EDGE}, {right, high, EDGE}, {right, low, EDGE}},
    };
    const float light[] = {0.7f, 1, 0.84f};
    bool sees_side = game->camera.x < left || game->camera.x > right;
    for (int face = sees_side ? 0 : 1; face < COUNT_OF(faces); face++) {
        SDL_Vertex corners[4];
        for (int i = 0; i < 4; i++) {
            lope_vec3 at = project(game, faces[face][i]);
            corners[i] = vertex(at.x, at.y, block->colour, light[face]);
        }
        fill_polygon(game, corners, 4);
    }
}

/* A disc on the block below, which shows where a jump will land. */
static void draw_shadow(const Game *game, lope_vec3 of, float radius) {
    const Block *block = block_at(game, of.x, of.z);
    if (!block || block->top > of.y + game->walker.max_step)
        return;
    SDL_Vertex rim[16];
    for (int i = 0; i < COUNT_OF(rim); i++) {
        float angle = TURN * (float)i / COUNT_OF(rim);
        float x = clamp(of.x + radius * cosf(angle), block->left, block->right);
        float z = clamp(of.z + radius * sinf(angle), -EDGE, EDGE);
        lope_vec3 at = project(game, (lope_vec3){x, block->top, z});
        rim[i] = vertex(at.x, at.y, block->colour, 0.8f);
    }
    fill_polygon(game, rim, COUNT_OF(rim));
}

static int farthest_first(const void *first, const void *second) {
    const Limb *a = first, *b = second;
    float gap = a->from.z + a->to.z - b->from.z - b->to.z;
    return (gap > 0) - (gap < 0);
}

static void draw_hero(const Game *game) {
    const Hero *hero = &game->hero;
    lope_walker_pose(&game->walker, hero->pose, NULL);
    lope_walker_to_world(&game->walker, hero->pose);
    lope_model_matrices(hero->pose, hero->matrices);
    lope_skinning_matrices(hero->character, hero->matrices, hero->matrices);
    lope_skin(hero->pose, hero->matrices, hero->vertices, NULL);

    lope_figure figure = lope_get_figure(hero->character);
    for (int i = 0; i < figure.line_count; i++) {
        const lope_line *line = &figure.lines[i];
        hero->limbs[i] = (Limb){hero->vertices[line->ends[0]], hero->vertices[line->ends[1]], line};
    }
    qsort(hero->limbs, figure.line_count, sizeof(Limb), farthest_first);
    for (const Limb *limb = hero->limbs; limb < hero->limbs + figure.line_count; limb++)
        stroke(game, limb->from, limb->to, limb->line->width, limb->line->colour);
}

static void draw(const Game *game) {
    SDL_SetRenderDrawColor(game->renderer, SKY >> 16, SKY >> 8 & 255, SKY & 255, 255);
    SDL_RenderClear(game->renderer);
    lope_vec3 at = game->walker.position, coin = next_coin(game);
    bool fell_behind = at.z < -EDGE;
    if (fell_behind)
        draw_hero(game);
    /* The blocks are in a row, so the farthest is always at one end of those that are left. */
    for (const Block *first = game->blocks, *last = first + BLOCKS - 1; first <= last;)
        draw_block(game, first->right < game->camera.x ? first++ : last--);
    draw_shadow(game, coin, 0.12f);
    draw_shadow(game, at, 0.3f);
    if (!fell_behind)
        draw_hero(game);
    stroke(game, coin, coin, 0.3f, GOLD);
    SDL_RenderPresent(game->renderer);
}

/* ---- Starting and stopping ------------------------------------------------------------------ */

static void require(bool condition, const char *problem) {
    if (!condition) {
        fprintf(stderr, "coins: %s\n", problem);
        exit(1);
    }
}

static Hero load_hero(const char *path) {
    Hero hero = {0};
    size_t file_size, size;
    void *file = SDL_LoadFile(path, &file_size);
    require(file, SDL_GetError());
    lope_memory_needed(file, file_size, &size); /* if this fails, so does lope_load */
    hero.memory = malloc(size);
    lope_status status = lope_load(file, file_size, hero.memory, size, &hero.character);
    require(status == LOPE_OK, lope_message(status));
    SDL_free(file);

    lope_figure figure = lope_get_figure(hero.character);
    require(lope_get_gait(hero.character).cycle_count, "it has no gait; make it with --gait");
    require(figure.line_count, "it has no limbs; make it with --figure stick");

    size = lope_pose_size(hero.character);
    hero.pose_memory = malloc(size);
    hero.pose = lope_pose_init(hero.character, hero.pose_memory, size);
    hero.matrices = calloc(lope_joint_count(hero.character), sizeof *hero.matrices);
    hero.vertices = calloc(figure.vertex_count, sizeof *hero.vertices);
    hero.limbs = calloc(figure.line_count, sizeof *hero.limbs);
    require(hero.pose && hero.matrices && hero.vertices && hero.limbs, "out of memory");
    return hero;
}

static void free_hero(Hero *hero) {
    free(hero->limbs);
    free(hero->vertices);
    free(hero->matrices);
    free(hero->pose_memory);
    free(hero->memory);
}

static void start_walker(Game *game) {
    lope_walker *walker = &game->walker;
    lope_walker_init(walker, game->hero.character);
    walker->ground = ground;
    walker->user = game;
    walker->max_step = 0.4f; /* higher than a stair, and lower than the ledge */
    walker->response = 0.3f; /* a platformer wants quicker starts and stops than life's */
    walker->air_control = 1;
    walker->idle_motion = 1;
}

static void play(Game *game, SDL_Window *window) {
    for (Uint32 then = SDL_GetTicks(); !game->is_over; SDL_Delay(1)) {
        Uint32 now = SDL_GetTicks();
        update(game, read_input(game), fminf((float)(now - then) / 1000, 0.1f));
        then = now;
        draw(game);
        char title[32];
        snprintf(title, sizeof title, "Coins: %d", game->coins);
        SDL_SetWindowTitle(window, title);
    }
}

int main(int argc, char **argv) {
    require(argc == 2 || argc == 3, "give it a .lope file that has a gait and a stick figure");
    Game game = {.hero = load_hero(argv[1]), .camera = {0, 1, 0}};
    SDL_memcpy(game.blocks, LEVEL, sizeof LEVEL);
    start_walker(&game);

    SDL_Window *window;
    SDL_SetHint(SDL_HINT_RENDER_VSYNC, "1");
    bool opened = SDL_Init(SDL_INIT_VIDEO) == 0 &&
                  SDL_CreateWindowAndRenderer(WIDTH, HEIGHT, 0, &window, &game.renderer) == 0;
    require(opened, SDL_GetError());
    if (argc == 3) {
        for (int frame = 0; frame < 60 * atof(argv[2]); frame++)
            update(&game, autopilot(&game), 1.0f / 60);
        draw(&game);
    } else {
        play(&game, window);
    }
    printf("%d coins in %d steps, %d jumps and %d falls\n", game.coins, game.steps, game.jumps,
           game.falls);
    SDL_DestroyRenderer(game.renderer);
    SDL_DestroyWindow(window);
    SDL_Quit();
    free_hero(&game.hero);
    return 0;
}
