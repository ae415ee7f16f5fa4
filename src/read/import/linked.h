// Reads the files that a model refers to: its buffers, textures and material libraries.
#ifndef LOPE_READ_IMPORT_LINKED_H
#define LOPE_READ_IMPORT_LINKED_H

#include "read/import/texture.h"

// Reads the file at a path relative to the source. So that a stranger's model cannot pull private
// files into an output, it must lie in the source's folder or below, with no symbolic link on the
// way.
bool linked_file(Import *import, const Source *source, const char *relative, Bytes *bytes);
// The same, but failing that, the nearest file there that has its name in any case.
bool linked_search(Import *import, const Source *source, const char *path, Bytes *bytes);
// Searches for an image by the path that it had on its author's machine, and then for a copy of it
// in another format. NULL comes with a note.
Texture *linked_texture(Import *import, const Source *source, const char *path);
// What follows the last slash of either kind.
const char *linked_name(const char *path);

#endif
