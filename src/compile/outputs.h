// The last step: the table of the kinds of output, with what each is made from and who writes it.
#ifndef LOPE_COMPILE_OUTPUTS_H
#define LOPE_COMPILE_OUTPUTS_H

#include "compile/encoding.h"
#include "compile/options.h"

// What a writer is handed.
typedef struct OutputContent {
    const char *name;   // the output's, without its folder and extension
    const Scene *scene; // with its figure
    Encoded encoded;    // that scene packed, if the format needs it
    bool outline;       // whether a player or a picture draws one round the figure
} OutputContent;

typedef enum OutputNeeds {
    NEEDS_SCENE_ONLY,
    NEEDS_BINARY_FOR_GAIT, // it shows a gait as the runtime plays it
    NEEDS_BINARY,
    NEEDS_STRING,
} OutputNeeds;

// What an output does with a mesh's images: see textures.h.
typedef enum OutputImages {
    IMAGES_DROPPED,
    IMAGES_PACKED,
    IMAGES_FOR_ENGINE,
    IMAGES_PICTURED
} OutputImages;

typedef struct OutputFormat {
    const char *extension;
    FigureKind figure; // unless the options ask for another
    OutputNeeds needs;
    OutputImages images;
    bool is_scratch;
    bool (*write)(Context *ctx, const OutputContent *content, Buffer *out);
} OutputFormat;

// By the path's extension. NULL comes with an error that lists them.
const OutputFormat *output_format(Context *ctx, const char *path);

#endif
