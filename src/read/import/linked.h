// Reads the files that a model refers to: its buffers, textures and material libraries.
#ifndef LOPE_READ_IMPORT_LINKED_H
#define LOPE_READ_IMPORT_LINKED_H

#include "read/import/paint.h"

// Reads the file at a path relative to the source. So that a stranger's model cannot pull private
// files into an output, it must lie in the source's folder or below, with no symbolic link on the
// way.
bool linked_file(Import *import, const Source *source, const char *relative, Bytes *bytes);
// Finds an image by the path that it had on its author's machine: there, or by its name alone in
// the usual folders beside the source. NULL comes with a note.
const Texture *linked_texture(Import *import, const Source *source, const char *path);
// What follows the last slash of either kind.
const char *linked_name(const char *path);

#endif
