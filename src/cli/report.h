// What the command says on standard error: progress while it works, and then notes and outputs, or
// one error. It is text for a person, or with --report json an object a line for a program.
#ifndef LOPE_CLI_REPORT_H
#define LOPE_CLI_REPORT_H

#include "compile/compile.h"

typedef struct Reporter {
    bool is_json;
    bool is_quiet;     // it says nothing but an error
    int shown_percent; // of the progress that it showed last
} Reporter;

// Makes it the context's listener, which the functions below speak through.
void report_start(Context *ctx, Reporter *reporter);
// Prints the notes, and forgets them.
void report_notes(Context *ctx);
void report_output(const Context *ctx, const Output *output);
void report_error(const Context *ctx);

#endif
