// Sorts items by a key, to rank them or to find duplicates.
#ifndef LOPE_FIGURE_SIMPLIFY_SORT_KEYS_H
#define LOPE_FIGURE_SIMPLIFY_SORT_KEYS_H

#include "base/arena.h"

#include <stdint.h>

typedef struct SortKey {
    uint32_t key[4];
    int index; // breaks ties
} SortKey;

void sort_keys(SortKey *items, int count);
// For each item, the first with the same key.
int *find_firsts(Arena *arena, SortKey *items, int count);

#endif
