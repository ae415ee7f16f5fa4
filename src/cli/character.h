// The character that all four commands work on: the inputs, with the options applied.
#ifndef LOPE_CLI_CHARACTER_H
#define LOPE_CLI_CHARACTER_H

#include "cli/inputs.h"

typedef struct Character {
    const Options *options;
    const char *path; // of the input that gave the body
    Scene scene;      // the chosen clips, the gait, and the mesh as it came, less --drop
    // The clips as info lists them: with those that the gait replaced or that were left out
    // unasked.
    Clip *listed_clips;
    int listed_clip_count;
    // As in Inputs, but empty where an option has changed what they hold.
    Bytes packed;
    Form form;
} Character;

// Errors name the file.
bool open_character(Context *ctx, const Options *options, Character *character);

// The figure that the options ask for, or else the `usual` one.
FigureKind figure_kind(const Character *character, FigureKind usual);
// The scene with the figure that figure_kind gives. A mesh is simplified
// to --faces, or else to `usual_faces` unless that is 0.
bool choose_figure(Context *ctx, const Character *character, FigureKind usual, int usual_faces,
                   Scene *scene);

#endif
