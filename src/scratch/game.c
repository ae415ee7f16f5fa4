// Suits scripts/game.blocks to a character's size and speeds.
#include "scratch/game.h"

#include "base/maths.h"
#include "scene/gait.h"
#include "scratch/costumes.h"

// Metres. The level is built for a person, and any much smaller or larger hero is resized to it.
static const double SHORTEST_HERO = 1, TALLEST_HERO = 2.5, RESIZED_HERO = 1.5;
enum { DIGIT_KEYS = 9 };

extern const Bytes script_answers, script_game, script_starter;

// The horizon is where the game's camera puts it.
const char GAME_BACKDROP[] =
    STAGE_SVG("<linearGradient id=\"s\" x2=\"0\" y2=\"1\"><stop stop-color=\"#a9d8f5\"/>"
              "<stop offset=\"1\" stop-color=\"#eaf6fb\"/></linearGradient>"
              "<linearGradient id=\"g\" x2=\"0\" y2=\"1\"><stop stop-color=\"#d3ebc4\"/>"
              "<stop offset=\"1\" stop-color=\"#9fd08c\"/></linearGradient>"
              "<rect width=\"480\" height=\"70\" fill=\"url(#s)\"/>"
              "<rect y=\"69\" width=\"480\" height=\"291\" fill=\"url(#g)\"/>"
              "<g fill=\"#fff\" fill-opacity=\"0.35\"><circle cx=\"55\" cy=\"305\" r=\"40\"/>"
              "<circle cx=\"55\" cy=\"305\" r=\"17\"/><circle cx=\"430\" cy=\"305\" r=\"32\"/>"
              "<path d=\"M430 287l17 20h-10v14h-14v-14h-10z\"/></g>");

static double hundredths(double value) {
    return round(100 * value) / 100;
}

// Two significant digits, which is all that a size needs.
static double hero_size(double height) {
    if (height >= SHORTEST_HERO && height <= TALLEST_HERO)
        return 1;
    double size = RESIZED_HERO / height, unit = 1;
    while (size * unit < 10)
        unit *= 10;
    return round(size * unit) / unit;
}

Sprite game_sprite(Arena *arena, const Scene *scene) {
    const lopei_gait *plan = &scene->gait->plan;
    double size = hero_size(scene->height);
    const ScriptConstant constants[] = {
        {"HERO_SIZE", .number = size},
        {"HERO_HEIGHT", .number = hundredths(size * scene->height)},
        {"WALK_SPEED", .number = hundredths(size * plan->cycles[0].speed)},
        {"RUN_SPEED", .number = hundredths(size * plan->cycles[plan->cycle_count - 1].speed)},
        {"WHOLE", .number = 0},
        {"CLIPS", .number = scene->clip_count > 0},
        {"CLIP_KEYS", .number = min_int(scene->clip_count, DIGIT_KEYS)},
    };
    const ScriptFile files[] = {
        {"game.blocks", .text = &script_game},
        {"starter.blocks", .text = &script_starter},
        {"answers.blocks", .text = &script_answers},
    };
    Sprite sprite = {
        .name = "Game",
        .files = COPY(arena, files, COUNT_OF(files)),
        .file_count = COUNT_OF(files),
        .constants = COPY(arena, constants, COUNT_OF(constants)),
        .constant_count = COUNT_OF(constants),
        .shown = "coins",
    };
    dress_sprite(arena, (CostumeSet){0}, &sprite);
    return sprite;
}
