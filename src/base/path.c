// Paths as text: nothing here asks the system.
#include "base/path.h"

#include "base/text.h"

#include <string.h>

static bool is_separator(char c) {
    return c && strchr(PATH_SEPARATORS, c);
}

// What follows a drive's letter and colon.
static const char *after_drive(const char *path) {
    return IS_WINDOWS && path[0] && path[1] == ':' ? path + 2 : path;
}

bool path_is_absolute(const char *path) {
    return is_separator(*path) || after_drive(path) != path;
}

const char *path_name(const char *path) {
    const char *name = after_drive(path);
    for (const char *c = name; *c; c++)
        if (is_separator(*c) && c[1] && !is_separator(c[1]))
            name = c + 1;
    return name;
}

const char *path_extension(const char *path) {
    const char *name = path_name(path), *dot = strrchr(name, '.');
    return dot && dot != name ? dot : name + strlen(name);
}

const char *path_stem(Arena *arena, const char *path) {
    const char *name = path_name(path), *end = path_extension(path);
    while (end > name && is_separator(end[-1]))
        end--;
    return text_decode(arena, (Bytes){(const uint8_t *)name, (size_t)(end - name)});
}

const char *path_folder(Arena *arena, const char *path) {
    const char *start = after_drive(path), *name = path_name(path);
    if (name == start) // "C:" and a name are not to be joined by a separator, but "C:." may be
        return arena_printf(arena, "%.*s.", (int)(start - path), path);
    bool is_root = name == start + 1;
    return arena_string(arena, path, (size_t)(name - path) - !is_root);
}

bool path_has_extension(const char *path, const char *extension) {
    return text_equal_any_case(path_extension(path), extension);
}
