// Decodes a model's images, within the limits.
#ifndef LOPE_READ_IMPORT_TEXTURE_H
#define LOPE_READ_IMPORT_TEXTURE_H

#include "read/import/import.h"

// Counts one more texture to look for. Past the limit it is false, with a note.
bool texture_allow(Import *import);
// A PNG, JPEG, TGA or BMP. Any other, or a damaged one, gives NULL and a note that calls it `name`.
const Texture *texture_decode(Import *import, Bytes bytes, const char *name);
// Whether two hold the same picture, as when a file names one image twice.
bool texture_equal(const Texture *a, const Texture *b);

#endif
