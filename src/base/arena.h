// An arena owns any number of allocations and frees them together. A zeroed Arena is empty.
//
// Allocation never returns NULL: running out of memory ends the command with one line and exit 1.
// That is safe because no output is opened until all of them are complete in memory.
#ifndef LOPE_BASE_ARENA_H
#define LOPE_BASE_ARENA_H

#include <stddef.h>

#if defined(__MINGW32__) && !defined(__clang__) // where "printf" means Microsoft's, without %zu
#define PRINTF_LIKE(string, first) __attribute__((format(gnu_printf, string, first)))
#define NEVER_NULL __attribute__((returns_nonnull))
#elif defined(__GNUC__)
#define PRINTF_LIKE(string, first) __attribute__((format(printf, string, first)))
#define NEVER_NULL __attribute__((returns_nonnull))
#else
#define PRINTF_LIKE(string, first)
#define NEVER_NULL
#endif

#define COUNT_OF(array) ((int)(sizeof(array) / sizeof(*(array))))

typedef struct Arena {
    struct Block *newest;
} Arena;

// Zeroed room for `count` items of `size` bytes.
NEVER_NULL void *arena_new(Arena *arena, size_t count, size_t size);
NEVER_NULL void *arena_copy(Arena *arena, const void *items, size_t count, size_t size);
// Like realloc, for NULL or an allocation of this arena. Added room is not zeroed.
NEVER_NULL void *arena_resize(Arena *arena, void *items, size_t count, size_t size);
// The first `length` bytes of `text`, with a NUL after them.
NEVER_NULL char *arena_string(Arena *arena, const char *text, size_t length);
NEVER_NULL char *arena_printf(Arena *arena, const char *format, ...) PRINTF_LIKE(2, 3);
void arena_free(Arena *arena);

#define NEW(arena, Type, count) ((Type *)arena_new(arena, (size_t)(count), sizeof(Type)))
#define COPY(arena, items, count) arena_copy(arena, items, (size_t)(count), sizeof *(items))

// A growing array. A zeroed one is empty; adding may move the items.
//
//     LIST(Joint) joints = {0};
//     LIST_ADD(arena, joints, (Joint){.parent = -1});
#define LIST(Type)                                                                                 \
    struct {                                                                                       \
        Type *items; /* NOLINT(bugprone-macro-parentheses): a type takes none */                   \
        int count, capacity;                                                                       \
    }
#define LIST_ADD(arena, list, ...)                                                                 \
    do {                                                                                           \
        (list).items = list_make_room(arena, (list).items, (list).count, &(list).capacity,         \
                                      sizeof *(list).items);                                       \
        (list).items[(list).count] = __VA_ARGS__;                                                  \
        (list).count++;                                                                            \
    } while (0)
NEVER_NULL void *list_make_room(Arena *arena, void *items, int count, int *capacity, size_t size);

#endif
