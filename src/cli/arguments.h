// The command line, parsed. docs/reference/command.md says what each option means.
#ifndef LOPE_CLI_ARGUMENTS_H
#define LOPE_CLI_ARGUMENTS_H

#include "compile/options.h"

typedef enum Command { COMMAND_MAKE, COMMAND_PLAY, COMMAND_INFO, COMMAND_DUMP } Command;

typedef struct Arguments {
    Command command;
    bool help, version;
    bool quiet, json_report;
    CompileOptions compile;

    Strings outputs; // make's
    bool json;       // info's

    // dump's
    bool joints, vertices, strokes;
    LIST(double) at; // seconds
    bool has_speed;
    double speed;   // metres a second
    double seconds; // to play the gait for
    const char *drive;
} Arguments;

// Fails on a wrong call, having still taken all the options that it could, so that the error is
// reported in the way that they ask.
bool parse_arguments(Context *ctx, int count, const char *const *words, Arguments *arguments);
bool is_command(const char *word);

// Whether `dump` is to play the gait rather than a clip.
static inline bool dumps_gait(const Arguments *arguments) {
    return arguments->has_speed || arguments->drive;
}

#endif
