// Taking paths apart.
#ifndef LOPE_BASE_PATH_H
#define LOPE_BASE_PATH_H

#include "base/arena.h"
#include "base/platform.h"

#include <stdbool.h>

#define PATH_SEPARATORS (IS_WINDOWS ? "/\\" : "/")

// Whether it starts at a root or names a drive.
bool path_is_absolute(const char *path);
// The parts of "models/Walk.FBX": "Walk.FBX", ".FBX" (or ""), "Walk" and "models" (or ".").
const char *path_name(const char *path);
const char *path_extension(const char *path);
const char *path_stem(Arena *arena, const char *path);
const char *path_folder(Arena *arena, const char *path);
// `extension` has its dot, and matches in any case.
bool path_has_extension(const char *path, const char *extension);

#endif
