/* What every private header of the runtime starts from. */
#ifndef LOPE_CORE_PRIVATE_H
#define LOPE_CORE_PRIVATE_H

#include "lope_core.h"

/* Marks the declaration of a function that the runtime's files share. The joined lope.c defines it
 * as `static`, and so exports only the public API. */
#ifndef LOPEI_PRIVATE
#define LOPEI_PRIVATE
#endif

/* Whether an index is one of 0 to count - 1. */
static inline bool lopei_in_range(int index, int count) {
    return index >= 0 && index < count;
}

#endif
