/* The runtime's version. */
#include "lope.h"

const char *lope_version(void) {
    return "1.0.0";
}
