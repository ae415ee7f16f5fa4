// Asserts how a reader refuses a file: front ends act on the kind, and users read the words.
#ifndef LOPE_TESTS_READ_ERRORS_H
#define LOPE_TESTS_READ_ERRORS_H

#include "support/support.h"

#define assert_read_error(ctx, wanted, call, words)                                                \
    (assert_that(!(call), "it was not refused"),                                                   \
     assert_that((ctx)->error.kind == (wanted) && strstr(error_line(ctx), words),                  \
                 "got %s \"%s\", not %s \"%s\"", error_kind_name((ctx)->error.kind),               \
                 error_line(ctx), error_kind_name(wanted), words))

#endif
