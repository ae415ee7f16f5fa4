// One web page that plays a character, and needs no other file and no network.
#ifndef LOPE_WRITE_HTML_H
#define LOPE_WRITE_HTML_H

#include "base/buffer.h"
#include "base/context.h"

// `packed` is a .lope file. `title` is any UTF-8, and stays text. The page opens with its
// `outline` on or off.
bool write_html(Context *ctx, const char *title, Bytes packed, bool outline, Buffer *out);

#endif
