// Finds the least error whose output fits a size, in very few packs.
#ifndef LOPE_PACK_SIZE_SEARCH_H
#define LOPE_PACK_SIZE_SEARCH_H

#include <stdbool.h>

// The bytes at an error in metres, or INFINITY if that cannot be kept. A draft is a quick estimate.
typedef double SizeAtError(void *user, double error, bool draft);

typedef struct SizeSearch {
    double size;             // bytes
    double finest, coarsest; // metres: the errors that may be tried,
    double first;            // and the one to start from
    SizeAtError *size_at;
    void *user;
} SizeSearch;

// Whether some pack that was no draft fitted. Each that fits has less error than the one before, so
// the last is the result.
bool size_search(SizeSearch search);

#endif
