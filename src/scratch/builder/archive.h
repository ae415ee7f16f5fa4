// Zip archives, and the MD5 sums by which Scratch names the pictures in them.
#ifndef LOPE_SCRATCH_BUILDER_ARCHIVE_H
#define LOPE_SCRATCH_BUILDER_ARCHIVE_H

#include "base/file.h"

// Adds a zip of the files, deflated, all dated 1 January 1980 so that the bytes never vary.
void archive_write(Buffer *out, const OutputFile *files, int count);

// 32 lower-case hex digits.
const char *archive_md5(Arena *arena, Bytes bytes);

#endif
