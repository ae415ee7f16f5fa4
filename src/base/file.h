// Files, folders and their names.
#ifndef LOPE_BASE_FILE_H
#define LOPE_BASE_FILE_H

#include "base/buffer.h"
#include "base/context.h"

#define MAX_FILE_SIZE ((size_t)1 << 30)

// Reading. Errors give the cause alone: the caller adds the name with blame().
bool file_read(Context *ctx, Arena *arena, const char *path, Bytes *bytes);
bool is_folder(const char *path);
// Whether both paths exist and lead to one file.
bool is_same_file(const char *a, const char *b);
// The names in a folder, in natural order, without hidden ones.
bool folder_list(Context *ctx, const char *path, const char ***names, int *count);

typedef struct OutputFile {
    const char *path;
    Bytes bytes;
} OutputFile;

// Whether a file could be made at `path`, asked before the work of making it. Errors name the file.
bool file_check_writable(Context *ctx, const char *path);
// Writes all the files under temporary names, then renames them, so that a failure leaves what was
// there before. Errors name the file.
bool files_write(Context *ctx, const OutputFile *files, int count);

// The parts of "models/Walk.FBX": "Walk.FBX", ".FBX" (or ""), "Walk" and "models" (or ".").
const char *path_name(const char *path);
const char *path_extension(const char *path);
const char *path_stem(Arena *arena, const char *path);
const char *path_folder(Arena *arena, const char *path);
// `extension` has its dot, and matches in any case.
bool path_has_extension(const char *path, const char *extension);

#endif
