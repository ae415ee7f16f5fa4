// One motion of a character, made ready to be stepped through: a source's clip for the scene's
// poser, and a gait or anything packed for the runtime that games link.
#ifndef LOPE_COMPILE_PLAYABLE_H
#define LOPE_COMPILE_PLAYABLE_H

#include "compile/options.h"
#include "lope.h"

typedef enum PlayedPart {
    PLAY_JOINTS,
    PLAY_VERTICES,
    PLAY_SCRATCH_VERTICES, // of the figure as it is adapted to Scratch
} PlayedPart;

typedef struct PlayRequest {
    PlayedPart part;
    bool gait; // in place of a clip
} PlayRequest;

typedef struct Playable {
    Scene scene;
    const Clip *clip;       // NULL for the gait, and where there are no clips
    lope_character *packed; // NULL for a source's clip
} Playable;

// Clips keep their own rate, whatever the options say. Errors name the file.
bool compile_playable(Context *ctx, const CompileOptions *options, PlayRequest request,
                      Playable *playable);

#endif
