/* What replaces the mesh decoder in the joined lope.c under LOPE_NO_SURFACE: a file of version 2
 * is refused, as it would be by a runtime from before that version. */
#include "format/sections.h"

void lopei_read_mesh(lopei_reader *reader) {
    if (reader->status == LOPE_OK)
        reader->status = LOPE_ERROR_VERSION;
}
