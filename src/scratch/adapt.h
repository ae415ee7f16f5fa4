// The changes that make a character play well in Scratch. They come before packing.
#ifndef LOPE_SCRATCH_ADAPT_H
#define LOPE_SCRATCH_ADAPT_H

#include "scene/scene.h"

typedef struct AdaptOptions {
    bool keeps_frame_rate; // the user chose the frame rate
    bool is_delta;         // a delta string holds only vertices, so any rig will do
    bool keeps_shape;      // a likeness's strokes only just meet, and must stay where they are
    bool is_packed; // the input is packed already, and is changed only if Scratch could not play it
                    // at all
} AdaptOptions;

typedef struct Adapted {
    int faces;   // as many as a frame has time for, which may be fewer than the figure has
    float moved; // metres by which the changes to its rig moved a vertex, at most
} Adapted;

// Notes each change. The scene has its figure.
bool scratch_adapt(Context *ctx, Scene *scene, AdaptOptions options, Adapted *adapted);

#endif
