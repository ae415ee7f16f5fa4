// Opens and decodes a model's images, within the limits.
#ifndef LOPE_READ_IMPORT_TEXTURE_H
#define LOPE_READ_IMPORT_TEXTURE_H

#include "read/import/import.h"

// Counts one more texture to look for. Past the limit it is false, with a note.
bool texture_allow(Import *import);
// Reads the header of a PNG, JPEG, TGA or BMP. Any other, or one that is too large, gives NULL and
// a note that calls it `name`. The same bytes give the same texture.
Texture *texture_open(Import *import, Bytes bytes, const char *name);
// Returns the texture, decoded if flat colours need that. NULL gives NULL, and so does a damaged
// one, with a note.
const Texture *texture_for_role(Import *import, Texture *texture, MapRole role);

#endif
