// The command line, parsed. docs/command.md says what each option means.
#ifndef LOPE_CLI_OPTIONS_H
#define LOPE_CLI_OPTIONS_H

#include "base/context.h"

typedef enum Command { COMMAND_MAKE, COMMAND_PLAY, COMMAND_INFO, COMMAND_DUMP } Command;
typedef enum FigureKind { FIGURE_DEFAULT, FIGURE_STICK, FIGURE_MESH, FIGURE_NONE } FigureKind;
typedef enum Codec { CODEC_TIGHT, CODEC_DELTA } Codec;

typedef LIST(const char *) Words;

// A length in metres, or as a share of the character's height. One of the two is zero.
typedef struct Length {
    double metres, share;
} Length;

// Zero is the default throughout, except where parse_options gives another.
typedef struct Options {
    Command command;
    bool help, version, quiet;
    Words inputs, outputs;

    Words clips, skips, roles;
    double fps;
    bool in_place;
    double height; // metres
    bool keep_height;

    const char *idle, *walk;
    Words runs;
    bool gait, no_gait, plain, no_lock;
    int keys;

    FigureKind figure;
    Words keep, drop;
    int faces;

    bool has_error;
    Length error;
    int size; // bytes
    Codec codec;

    bool json;

    bool joints, vertices, strokes;
    LIST(double) at; // seconds
    bool has_speed;
    double speed, seconds; // metres a second; seconds
    const char *drive;
} Options;

// Fails on a wrong call.
bool parse_options(Context *ctx, int count, char **words, Options *options);

// Whether the user asked for a gait in so many words.
static inline bool names_gait(const Options *options) {
    return options->gait || options->idle || options->walk || options->runs.count;
}

// Whether `dump` is to play the gait rather than a clip.
static inline bool dumps_gait(const Options *options) {
    return options->has_speed || options->drive;
}

#endif
