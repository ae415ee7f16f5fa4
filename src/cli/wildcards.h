// Expanding * and ? in inputs, which Windows' shells leave to each program.
#ifndef LOPE_CLI_WILDCARDS_H
#define LOPE_CLI_WILDCARDS_H

#include "compile/options.h"

// Each path with a wildcard, in any of its steps, becomes those that match it in any case: in
// natural order, and without hidden ones. It fails if there are none.
bool expand_wildcards(Context *ctx, Strings *paths);

#endif
