/* The last step of building a character. */
#ifndef LOPE_CORE_FINISH_H
#define LOPE_CORE_FINISH_H

#include "core/layout.h"

/* Checks every parent, index and frame rate, so that playing need not, and derives the rest.
 * False means that the file is damaged. */
LOPEI_PRIVATE bool lopei_finish_character(lope_character *character);

#endif
