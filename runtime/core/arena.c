/* The bump allocator behind characters and poses. */
#include "core/arena.h"

#include "core/kernels.h"

#include <string.h>

/* The widest vector, so that no load straddles two cache lines. */
enum { ARENA_ALIGNMENT = LOPEI_BLOCK * sizeof(float) };

lopei_arena lopei_arena_in(void *memory) {
    lopei_arena arena = {(unsigned char *)memory, 0, ARENA_ALIGNMENT - 1};
    if (memory)
        arena.start += (0 - (uintptr_t)memory) % ARENA_ALIGNMENT;
    return arena;
}

void *lopei_allocate(lopei_arena *arena, uint64_t count, size_t size) {
    const uint64_t max_bytes = UINT64_MAX / 4; /* small enough that a sum of two cannot overflow */
    if (arena->used > max_bytes || count > max_bytes / size) {
        arena->used = UINT64_MAX;
        return NULL;
    }
    uint64_t bytes = (count * size + ARENA_ALIGNMENT - 1) / ARENA_ALIGNMENT * ARENA_ALIGNMENT;
    void *items = arena->start ? memset(arena->start + arena->offset, 0, (size_t)bytes) : NULL;
    arena->offset += bytes;
    if (arena->used < arena->offset + ARENA_ALIGNMENT - 1)
        arena->used = arena->offset + ARENA_ALIGNMENT - 1;
    return items;
}
