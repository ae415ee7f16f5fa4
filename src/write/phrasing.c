// Searches LZW's dictionary for the longest phrase that will do.
#include "write/phrasing.h"

// As in giflib: a code for each index, two for signals, and a fresh start when the rest run out.
enum { FIRST_PHRASE = UNCHANGED + 3, LAST_PHRASE = 4095, NO_PHRASE = LAST_PHRASE + 1 };

// A phrase is an earlier one, its parent, and one more index.
typedef struct Phrase {
    uint16_t parent, first_child, sibling;
    uint16_t length;
    uint8_t index;
    int error; // of its last match
} Phrase;

typedef struct Dictionary {
    Phrase phrases[NO_PHRASE + 1]; // the last is the empty one, and parent to the single indices
    int count;
} Dictionary;

static void add_phrase(Dictionary *dictionary, int code, int parent, uint8_t index) {
    Phrase *before = &dictionary->phrases[parent];
    dictionary->phrases[code] = (Phrase){.parent = (uint16_t)parent,
                                         .first_child = NO_PHRASE,
                                         .sibling = before->first_child,
                                         .length = before->length + 1,
                                         .index = index};
    before->first_child = (uint16_t)code;
}

static void start_afresh(Dictionary *dictionary) {
    dictionary->phrases[NO_PHRASE] = (Phrase){.first_child = NO_PHRASE};
    for (int index = 0; index <= UNCHANGED; index++)
        add_phrase(dictionary, index, NO_PHRASE, (uint8_t)index);
    dictionary->count = FIRST_PHRASE;
}

// What writing an index costs the picture; negative if it will not do.
static int error_of(const ReelPalette *palette, Choice choice, uint8_t index) {
    uint8_t seen = index == UNCHANGED ? choice.shown : index;
    if (choice.slack < 0)
        return seen == choice.shown ? index != UNCHANGED : -1;
    if (seen >= palette->count)
        return -1;
    int gap = colour_gap(palette->colours[seen], palette->colours[choice.wanted]);
    return gap <= choice.slack ? gap + (index != UNCHANGED) : -1;
}

// Walks the tree of phrases depth first, leaving out the branches that will not do. It tries those
// that begin with the phrase `start`, which may be the empty one.
static int best_phrase(Phrase *phrases, int start, const ReelPalette *palette,
                       const Choice *choices, int count) {
    int best = start;
    for (int code = phrases[start].first_child; code != NO_PHRASE;) {
        Phrase *phrase = &phrases[code];
        int error = phrase->length > count
                        ? -1
                        : error_of(palette, choices[phrase->length - 1], phrase->index);
        if (error >= 0) {
            phrase->error = phrases[phrase->parent].error + error;
            if (phrase->length > phrases[best].length ||
                (phrase->length == phrases[best].length && phrase->error < phrases[best].error))
                best = code;
            if (phrase->first_child != NO_PHRASE) {
                code = phrase->first_child;
                continue;
            }
        }
        while (phrase->sibling == NO_PHRASE && phrase->parent != start)
            phrase = &phrases[phrase->parent];
        code = phrase->sibling;
    }
    return best;
}

void choose_phrases(const ReelPalette *palette, const Choice *choices, int count,
                    uint8_t *indices) {
    Dictionary dictionary;
    Phrase *phrases = dictionary.phrases;
    start_afresh(&dictionary);
    for (int at = 0, last = NO_PHRASE; at < count; at += phrases[last].length) {
        if (last != NO_PHRASE && dictionary.count == LAST_PHRASE) {
            start_afresh(&dictionary);
            last = NO_PHRASE;
        }
        int best = best_phrase(phrases, NO_PHRASE, palette, choices + at, count - at);
        // The encoder learns the phrase before, followed by the first index of this one. It may use
        // that at once, and so go further: then this phrase must do the same.
        if (last != NO_PHRASE) {
            int first = best;
            while (phrases[first].parent != NO_PHRASE)
                first = phrases[first].parent;
            add_phrase(&dictionary, dictionary.count++, last, phrases[first].index);
            best = best_phrase(phrases, first, palette, choices + at, count - at);
        }
        for (int code = best; code != NO_PHRASE; code = phrases[code].parent)
            indices[at + phrases[code].length - 1] = phrases[code].index;
        last = best;
    }
}
