// Sorts keys, and finds the runs of equal ones.
#include "figure/simplify/sort_keys.h"

#include <stdlib.h>
#include <string.h>

static int compare_keys(const void *left, const void *right) {
    const SortKey *a = left, *b = right;
    for (int i = 0; i < COUNT_OF(a->key); i++)
        if (a->key[i] != b->key[i])
            return a->key[i] < b->key[i] ? -1 : 1;
    return a->index - b->index;
}

void sort_keys(SortKey *items, int count) {
    qsort(items, (size_t)count, sizeof *items, compare_keys);
}

int *find_firsts(Arena *arena, SortKey *items, int count) {
    sort_keys(items, count);
    int *firsts = NEW(arena, int, count);
    for (int i = 0, first = 0; i < count; i++) {
        if (memcmp(items[i].key, items[first].key, sizeof items->key) != 0)
            first = i;
        firsts[items[i].index] = items[first].index;
    }
    return firsts;
}
