/* A bump allocator over the caller's memory. Given none, it only adds up sizes, so the same code
 * measures and builds, and the two cannot disagree. */
#ifndef LOPE_CORE_ARENA_H
#define LOPE_CORE_ARENA_H

#include "core/private.h"

typedef struct lopei_arena {
    unsigned char *start; /* aligned; NULL while measuring */
    uint64_t offset;      /* bytes allocated, from `start`; to free the latest, set it back */
    uint64_t used;        /* the most of the caller's memory, at its worst alignment; saturates */
} lopei_arena;

/* With NULL for `memory`, the arena only measures. */
LOPEI_PRIVATE lopei_arena lopei_arena_in(void *memory);
/* Zeroed, aligned memory for `count` items of `size` bytes; NULL while measuring. */
LOPEI_PRIVATE void *lopei_allocate(lopei_arena *arena, uint64_t count, size_t size);
#define LOPEI_NEW(arena, Type, count)                                                              \
    ((Type *)lopei_allocate(arena, (uint64_t)(count), sizeof(Type)))

#endif
