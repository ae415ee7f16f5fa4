// The four commands. Each leaves its notes in the context, and its errors name the file.
#ifndef LOPE_CLI_COMMANDS_H
#define LOPE_CLI_COMMANDS_H

#include "cli/arguments.h"

bool run_make(Context *ctx, const Arguments *arguments);
bool run_play(Context *ctx, const Arguments *arguments);
bool run_info(Context *ctx, const Arguments *arguments);
bool run_dump(Context *ctx, const Arguments *arguments);

#endif
