/* The optional section that holds a gait's moves. */
#ifndef LOPE_FORMAT_MOVES_SECTION_H
#define LOPE_FORMAT_MOVES_SECTION_H

#include "format/reader.h"
#include "walker/moves.h"

/* Opens and reads the section if it comes next. NULL if not, and while measuring. */
LOPEI_PRIVATE lopei_moves *lopei_read_moves(lopei_reader *reader);

#endif
