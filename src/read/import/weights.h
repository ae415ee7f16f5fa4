// Mends the few bad skin weights that some exporters write.
#ifndef LOPE_READ_IMPORT_WEIGHTS_H
#define LOPE_READ_IMPORT_WEIGHTS_H

#include "read/import/import.h"

#define WEIGHT_ROUNDING 1e-3f // a weight this little below zero was meant to be zero

// Leaves only weights that are positive, finite and on a bind that is there, and notes what it
// changed. It refuses an import in which most of the weighted vertices have a bad weight.
bool import_mend_weights(Import *import);

#endif
