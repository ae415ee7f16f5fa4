// Writes a packed character as a C header, for games with no file system.
#ifndef LOPE_WRITE_HEADER_H
#define LOPE_WRITE_HEADER_H

#include "base/buffer.h"
#include "base/context.h"

// The array is named after the file's stem: "hero" gives `hero_lope`. It is valid C89 and C++.
bool write_header(Context *ctx, const char *name, Bytes packed, Buffer *out);

#endif
