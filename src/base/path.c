// Paths as text: nothing here asks the system.
#include "base/path.h"

#include "base/text.h"

#include <string.h>

const char *path_name(const char *path) {
    const char *name = path;
    for (const char *c = path; *c; c++)
        if (*c == '/' && c[1] && c[1] != '/')
            name = c + 1;
    return name;
}

const char *path_extension(const char *path) {
    const char *name = path_name(path), *dot = strrchr(name, '.');
    return dot && dot != name ? dot : name + strlen(name);
}

const char *path_stem(Arena *arena, const char *path) {
    const char *name = path_name(path), *end = path_extension(path);
    while (end > name && end[-1] == '/')
        end--;
    return text_decode(arena, (Bytes){(const uint8_t *)name, (size_t)(end - name)});
}

const char *path_folder(Arena *arena, const char *path) {
    size_t length = (size_t)(path_name(path) - path);
    return length ? arena_string(arena, path, length > 1 ? length - 1 : 1) : ".";
}

bool path_has_extension(const char *path, const char *extension) {
    return text_equal_any_case(path_extension(path), extension);
}
