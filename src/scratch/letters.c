// Makes the sprite's costumes, whose names are the delta string's look-up table.
#include "scratch/letters.h"

static const char FIGURE_SVG[] =
    "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"60\" height=\"90\" viewBox=\"0 0 60 90\">"
    "<path d=\"M31 26L28 52L41 66L44 84M28 52L21 69L8 79M50 49L39 44L31 30L19 38L14 50\" "
    "fill=\"none\" stroke=\"#2f6f8f\" stroke-width=\"7\" stroke-linecap=\"round\" "
    "stroke-linejoin=\"round\"/><circle cx=\"33\" cy=\"14\" r=\"11\" fill=\"#f2b880\"/></svg>";

const Costume BASE_COSTUMES[BASE_COSTUME_COUNT] = {{"figure", FIGURE_SVG}, {"empty", EMPTY_SVG}};

const Costume *letter_costumes(Arena *arena) {
    Costume *costumes = NEW(arena, Costume, LETTER_COSTUME_COUNT);
    for (int i = 0; i < ALPHABET_SIZE; i++) {
        Buffer name = {.arena = arena};
        alphabet_write(&name, i - ALPHABET_MAX_VALUE);
        costumes[i] = (Costume){buffer_string(&name), FIGURE_SVG};
    }
    for (int i = 0; i < BASE_COSTUME_COUNT; i++) {
        costumes[ALPHABET_SIZE + i] = BASE_COSTUMES[i];
    }
    return costumes;
}
