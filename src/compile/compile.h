// The compiler as one call: from the inputs' paths to finished outputs in memory.
//
//     Context ctx = {.arena = &arena};
//     CompileOptions options = {.inputs = {paths, path_count}};
//     Output outputs[] = {{.path = "hero.sb3"}, {.path = "hero.lope"}};
//     if (!compile(&ctx, &options, outputs, COUNT_OF(outputs)))
//         puts(error_line(&ctx));
//
// It prints nothing and writes no file. Progress goes to the context's callback, and the report is
// its notes with the outputs' own fields. A caller that wants a character and no output takes the
// steps one by one, as character.h lists them.
#ifndef LOPE_COMPILE_COMPILE_H
#define LOPE_COMPILE_COMPILE_H

#include "base/buffer.h"
#include "compile/options.h"

typedef struct Output {
    const char *path; // its extension picks the format, and its stem names the character

    // The results.
    Bytes bytes;
    double error; // metres, at most: from packing, and from simplifying a rig for Scratch
} Output;

bool compile(Context *ctx, const CompileOptions *options, Output *outputs, int count);

#endif
