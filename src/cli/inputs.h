// Opening the inputs, of whatever kind, and merging them into one scene.
#ifndef LOPE_CLI_INPUTS_H
#define LOPE_CLI_INPUTS_H

#include "base/buffer.h"
#include "cli/options.h"
#include "scene/scene.h"

typedef enum Form { FORM_BINARY, FORM_TIGHT, FORM_DELTA, FORM_COUNT } Form;

typedef struct Inputs {
    Scene scene;      // with every clip named and surveyed
    const char *path; // of the input that is the character
    // Where the only input was packed by lope: what it holds. A string is without BOM or space.
    Bytes packed;
    Form form;
} Inputs;

// Errors name the file.
bool open_inputs(Context *ctx, const Options *options, Inputs *inputs);

// What packed bytes hold. A string has a NUL after it.
bool unpack_scene(Context *ctx, Bytes packed, Form form, Scene *scene);

#endif
