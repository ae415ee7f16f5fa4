// Leaves out what a file holds but its author does not see.
#ifndef LOPE_READ_IMPORT_HIDDEN_H
#define LOPE_READ_IMPORT_HIDDEN_H

#include "read/import/import.h"

// Removes hidden meshes, collision shapes, coarser levels of detail and clear faces, with a note
// for each kind. Fails only if the nodes form a cycle.
bool import_drop_hidden(Import *import);

#endif
