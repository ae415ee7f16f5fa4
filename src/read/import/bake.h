// Bakes an Import into the scene's canonical form.
#ifndef LOPE_READ_IMPORT_BAKE_H
#define LOPE_READ_IMPORT_BAKE_H

#include "read/import/import.h"

// Has a reader fill an Import from the source, and bakes that.
bool import_read(Context *ctx, const Source *source, bool (*fill)(Import *, const Source *),
                 Scene *scene);

#endif
