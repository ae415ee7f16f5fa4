// Turns dropped files into a call of lope make.
#include "cli/drop.h"

#include "base/path.h"
#include "cli/arguments.h"

static const char *const OUTPUT_EXTENSIONS[] = {".sb3", ".html"};

static bool exists(const char *path) {
    FileStatus status;
    return system_link_status(path, &status);
}

bool is_drop(Words words) {
    for (int i = 0; i < words.count; i++)
        if (!exists(words.items[i]))
            return false;
    return words.count > 0 && !is_command(words.items[0]);
}

// What a model reads for itself, and what an earlier drop made. They come along when all of a
// folder's files are selected.
static bool is_companion(const char *path) {
    static const char *const EXTENSIONS[] = {".bin", ".mtl", ".png", ".jpg", ".jpeg",
                                             ".tga", ".bmp", ".sb3", ".html"};
    for (int i = 0; i < COUNT_OF(EXTENSIONS); i++)
        if (path_has_extension(path, EXTENSIONS[i]))
            return true;
    return false;
}

// The outputs' path, less their extensions.
static const char *free_name(Arena *arena, const char *input) {
    const char *plain = arena_printf(arena, "%.*s%s", (int)(path_name(input) - input), input,
                                     path_stem(arena, input));
    for (int copy = 1;; copy++) {
        const char *name = copy == 1 ? plain : arena_printf(arena, "%s (%d)", plain, copy);
        bool taken = false;
        for (int i = 0; i < COUNT_OF(OUTPUT_EXTENSIONS); i++)
            taken |= exists(arena_printf(arena, "%s%s", name, OUTPUT_EXTENSIONS[i]));
        if (!taken)
            return name;
    }
}

Words drop_as_call(Arena *arena, Words dropped) {
    int first = 0;
    while (first < dropped.count - 1 && is_companion(dropped.items[first]))
        first++;
    const char *name = free_name(arena, dropped.items[first]);

    Strings call = {0};
    LIST_ADD(arena, call, "make");
    for (int i = 0; i < COUNT_OF(OUTPUT_EXTENSIONS); i++)
        LIST_ADD(arena, call, arena_printf(arena, "-o=%s%s", name, OUTPUT_EXTENSIONS[i]));
    LIST_ADD(arena, call, "--");
    for (int i = first; i < dropped.count; i++)
        if (i == first || !is_companion(dropped.items[i]))
            LIST_ADD(arena, call, dropped.items[i]);
    return (Words){call.items, call.count};
}
