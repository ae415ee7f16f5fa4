// What the command says on standard error: progress while it works, and then notes or one error.
#ifndef LOPE_CLI_REPORT_H
#define LOPE_CLI_REPORT_H

#include "base/context.h"

// Shows the context's progress, if standard error is a terminal.
void report_progress(Context *ctx);
// Prints the notes, and forgets them.
void report_notes(Context *ctx);
void report_error(const Context *ctx);

// "12,345".
const char *with_commas(Arena *arena, size_t number);

#endif
