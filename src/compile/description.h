// What the inputs hold, and what compiling would keep of it.
#ifndef LOPE_COMPILE_DESCRIPTION_H
#define LOPE_COMPILE_DESCRIPTION_H

#include "compile/options.h"

typedef struct Description {
    Scene scene; // with the motion that would be kept, and the mesh as it came
    Mesh figure;
    Strings spare_props; // meshes that a pen figure leaves out, as a hand holds another
    // The clips that were named, or else all: with those that the gait replaced or that are left
    // out unasked.
    const Clip *clips;
    int clip_count;
} Description;

bool compile_description(Context *ctx, const CompileOptions *options, Description *description);

// Whether compiling would keep one of the description's clips.
bool description_keeps_clip(const Description *description, const Clip *clip);

#endif
