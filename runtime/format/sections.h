/* The reader of each kind of section. The section must be open. */
#ifndef LOPE_FORMAT_SECTIONS_H
#define LOPE_FORMAT_SECTIONS_H

#include "format/reader.h"

/* Reads the counts into `header` and the rest into the arena. Returns whether a gait follows. */
LOPEI_PRIVATE bool lopei_read_character(lopei_reader *reader, lope_character *header);
LOPEI_PRIVATE void lopei_read_clip(lopei_reader *reader, int index);
/* NULL while measuring. */
LOPEI_PRIVATE struct lopei_gait *lopei_read_gait(lopei_reader *reader);

#endif
