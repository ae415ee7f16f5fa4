// The delta string: a figure's vertices, frame by frame, as one character for each change in each
// coordinate. docs/reference/delta-string.md is its specification.
#ifndef LOPE_PACK_DELTA_H
#define LOPE_PACK_DELTA_H

#include "base/buffer.h"
#include "scene/scene.h"

// A file starts with this, or Windows takes its two-byte letters for others.
#define DELTA_BOM "\xEF\xBB\xBF"
enum { DELTA_BOM_SIZE = 3 };

typedef struct DeltaString {
    const char *text; // one line of UTF-8, without the BOM that its file has
    double error;     // metres, as measured by reading the text back
} DeltaString;

// Writes the mesh and its clips so that no vertex is further than `error` metres from its source.
bool delta_write(Context *ctx, const Scene *scene, double error, DeltaString *string);
// The same, at the least error whose file, BOM included, fits in `size` bytes.
bool delta_write_within(Context *ctx, const Scene *scene, size_t size, DeltaString *string);

// `text` is valid UTF-8, as text_decode gives it. Space around the string is ignored.
bool is_delta_string(const char *text);
// Gives a scene of vertex clips.
bool delta_read(Context *ctx, const char *text, Scene *scene);

#endif
