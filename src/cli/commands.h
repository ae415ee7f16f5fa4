// The four commands. Each leaves its report in the context's notes, and its errors name the file.
#ifndef LOPE_CLI_COMMANDS_H
#define LOPE_CLI_COMMANDS_H

#include "cli/options.h"

bool run_make(Context *ctx, const Options *options);
bool run_play(Context *ctx, const Options *options);
bool run_info(Context *ctx, const Options *options);
bool run_dump(Context *ctx, const Options *options);

// Whether each of `make`'s outputs has a known extension. If not, the call is wrong.
bool check_outputs(Context *ctx, const Options *options);

#endif
