// Each allocation is a block of its own on a linked list, so that sanitizers see its true bounds.
#include "base/arena.h"

#include <limits.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct Block {
    struct Block *older, *newer;
    max_align_t items[];
} Block;

static _Noreturn void out_of_memory(void) {
    fputs("lope: out of memory; try a smaller file, or fewer at once\n", stderr);
    _Exit(1);
}

static size_t block_size(size_t count, size_t size) {
    if (size && count > (PTRDIFF_MAX - sizeof(Block)) / size)
        out_of_memory();
    return sizeof(Block) + count * size;
}

// Points a new or moved block's neighbours at it.
static void *link_block(Arena *arena, Block *block) {
    if (block->older)
        block->older->newer = block;
    if (block->newer)
        block->newer->older = block;
    else
        arena->newest = block;
    return block->items;
}

void *arena_new(Arena *arena, size_t count, size_t size) {
    Block *block = calloc(1, block_size(count, size));
    if (!block)
        out_of_memory();
    block->older = arena->newest;
    return link_block(arena, block);
}

void *arena_copy(Arena *arena, const void *items, size_t count, size_t size) {
    void *copy = arena_new(arena, count, size);
    return count ? memcpy(copy, items, count * size) : copy;
}

void *arena_resize(Arena *arena, void *items, size_t count, size_t size) {
    if (!items)
        return arena_new(arena, count, size);
    Block *block = realloc((char *)items - offsetof(Block, items), block_size(count, size));
    if (!block)
        out_of_memory();
    return link_block(arena, block);
}

char *arena_string(Arena *arena, const char *text, size_t length) {
    char *copy = arena_new(arena, length + 1, 1);
    return length ? memcpy(copy, text, length) : copy;
}

char *arena_printf(Arena *arena, const char *format, ...) {
    va_list values;
    va_start(values, format);
    size_t size = (size_t)vsnprintf(NULL, 0, format, values) + 1;
    va_end(values);
    char *text = arena_new(arena, size, 1);
    va_start(values, format);
    vsnprintf(text, size, format, values);
    va_end(values);
    return text;
}

void arena_free(Arena *arena) {
    while (arena->newest) {
        Block *block = arena->newest;
        arena->newest = block->older;
        free(block);
    }
}

void *list_make_room(Arena *arena, void *items, int count, int *capacity, size_t size) {
    if (count < *capacity)
        return items;
    if (count > INT_MAX / 2)
        out_of_memory();
    *capacity = count < 4 ? 8 : 2 * count;
    return arena_resize(arena, items, (size_t)*capacity, size);
}
