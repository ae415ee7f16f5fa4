// One web page that plays a character, and needs no other file and no network.
#ifndef LOPE_WRITE_HTML_H
#define LOPE_WRITE_HTML_H

#include "base/buffer.h"
#include "base/context.h"

// `packed` is a .lope file. `title` is any UTF-8, and stays text.
bool write_html(Context *ctx, const char *title, Bytes packed, Buffer *out);

#endif
