// Reading files and folders whole, and replacing files safely.
#ifndef LOPE_BASE_FILE_H
#define LOPE_BASE_FILE_H

#include "base/buffer.h"
#include "base/context.h"
#include "base/path.h"

#define MAX_FILE_SIZE ((size_t)1 << 30)

// Reading. Errors give the cause alone: the caller adds the file with fail_in().
bool file_read(Context *ctx, Arena *arena, const char *path, Bytes *bytes);
bool is_folder(const char *path);
// The names in a folder, in natural order, without hidden ones.
bool folder_list(Context *ctx, const char *path, const char ***names, int *count);

typedef struct OutputFile {
    const char *path;
    Bytes bytes;
} OutputFile;

// Whether `path` could be written, asked before the work of making it. Errors name the file.
bool file_check_writable(Context *ctx, const char *path);
// Writes a draft beside each file, then renames them all, so that a failure or an interrupt leaves
// what was there before. A file keeps its links, owner and permissions: one that no draft can stand
// in for is written where it is. Errors name the file.
bool files_write(Context *ctx, const OutputFile *files, int count);

#endif
