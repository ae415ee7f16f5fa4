// Makes a sprite's costumes. The names of the letters are the delta string's look-up table.
#include "scratch/costumes.h"

#include "pack/alphabet.h"

enum { SHADOW_WIDTH = 100 }; // so that a size in percent is a width in pixels

static const char FIGURE_SVG[] =
    "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"60\" height=\"90\" viewBox=\"0 0 60 90\">"
    "<path d=\"M31 26L28 52L41 66L44 84M28 52L21 69L8 79M50 49L39 44L31 30L19 38L14 50\" "
    "fill=\"none\" stroke=\"#2f6f8f\" stroke-width=\"7\" stroke-linecap=\"round\" "
    "stroke-linejoin=\"round\"/><circle cx=\"33\" cy=\"14\" r=\"11\" fill=\"#f2b880\"/></svg>";

static Costume letter_costume(Arena *arena, int value) {
    Buffer name = {.arena = arena};
    alphabet_write(&name, value);
    return (Costume){buffer_string(&name), FIGURE_SVG};
}

// A radial gradient fills its ellipse, and is softest at the rim.
static Costume shadow_costume(Arena *arena, int number) {
    int half_height = SHADOW_WIDTH / 2 * number / SHADOW_COSTUMES;
    const char *svg = arena_printf(
        arena,
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%d\" viewBox=\"0 0 %d %d\">"
        "<radialGradient id=\"g\"><stop offset=\"0.3\" stop-color=\"#22252d\"/>"
        "<stop offset=\"0.7\" stop-color=\"#22252d\" stop-opacity=\"0.45\"/>"
        "<stop offset=\"1\" stop-color=\"#22252d\" stop-opacity=\"0\"/></radialGradient>"
        "<ellipse cx=\"%d\" cy=\"%d\" rx=\"%d\" ry=\"%d\" fill=\"url(#g)\"/></svg>",
        SHADOW_WIDTH, 2 * half_height, SHADOW_WIDTH, 2 * half_height, SHADOW_WIDTH / 2, half_height,
        SHADOW_WIDTH / 2, half_height);
    return (Costume){arena_printf(arena, "shadow %d", number), svg};
}

void dress_sprite(Arena *arena, CostumeSet set, Sprite *sprite) {
    LIST(Costume) costumes = {0};
    for (int i = 0; set.letters && i < ALPHABET_SIZE; i++)
        LIST_ADD(arena, costumes, letter_costume(arena, i - ALPHABET_MAX_VALUE));
    LIST_ADD(arena, costumes, (Costume){"figure", FIGURE_SVG});
    LIST_ADD(arena, costumes, (Costume){"empty", EMPTY_SVG});
    for (int number = 1; set.shadows && number <= SHADOW_COSTUMES; number++)
        LIST_ADD(arena, costumes, shadow_costume(arena, number));
    sprite->costumes = costumes.items;
    sprite->costume_count = costumes.count;
}
