// What a caller asks of the compiler. Zero is the default throughout, so a call names only what it
// wants. Errors speak of each option by its flag, which docs/reference/command.md explains.
#ifndef LOPE_COMPILE_OPTIONS_H
#define LOPE_COMPILE_OPTIONS_H

#include "scene/scene.h"

typedef enum FigureKind {
    FIGURE_DEFAULT,
    FIGURE_LIKENESS,
    FIGURE_STICK,
    FIGURE_MESH,
    FIGURE_NONE,
} FigureKind;
typedef enum Codec { CODEC_TIGHT, CODEC_DELTA } Codec;

enum { MIN_FACES = 4, MIN_OPTION_FPS = 1, MAX_OPTION_FPS = 1000 };
#define MIN_OPTION_HEIGHT 1e-3 // metres
#define MAX_OPTION_HEIGHT 1e3

typedef LIST(const char *) Strings;

// The largest error allowed. The default is 0.1% of the height.
typedef struct Tolerance {
    enum { TOLERANCE_DEFAULT, TOLERANCE_METRES, TOLERANCE_OF_HEIGHT } unit;
    double value;
} Tolerance;

// The images that a mesh gets. By default, .glb has the source's and a packed mesh smaller ones.
typedef struct TextureChoice {
    enum { TEXTURE_DEFAULT, TEXTURE_SIDE, TEXTURE_KEEP, TEXTURE_NONE } kind;
    int side; // pixels along the longer side, at most; 0 for the other kinds
} TextureChoice;

// A clip to make from some of a take's frames.
typedef struct Cut {
    const char *name;
    const char *take;  // its name or a unique part of that; NULL is the longest
    FrameRange frames; // by the take's own numbers
} Cut;

typedef LIST(Cut) Cuts;

typedef struct CompileOptions {
    // The character
    Strings inputs;   // paths. The first with a mesh is the character, and all add their clips
    Strings roles;    // "ROLE=JOINT"
    Strings drop;     // patterns of meshes and materials to leave out
    bool keep_hidden; // also the meshes and faces that its author does not see
    double height;    // metres to rescale it to
    bool keep_height; // even where its file has no real unit

    // Its clips, each by its name or a unique part of that
    Cuts cuts; // made first, so that the other options can name them
    Strings clips, skips;
    double fps; // to resample them to
    bool in_place;

    // Its gait, which by default is built where two of an idle, a walk and a run are recognised
    bool gait, no_gait;
    const char *idle, *walk;
    Strings runs;
    int keys; // in each cycle
    bool plain, no_lock;
    bool procedural; // it takes no keys for strafes, crouches and jumps from their clips

    // What is drawn. The defaults depend on the kind of output
    FigureKind figure;
    Strings keep;  // patterns of meshes and materials that stay on a pen figure
    Strings props; // patterns of those to show, where a hand holds several
    int moves;     // lines and ellipses in a likeness, at most
    int faces;     // to simplify a mesh to
    int max_faces; // a ceiling on that, and on each output's own default
    bool outline;  // a dark line round the figure, in Scratch, a page, a picture or the window
    TextureChoice texture;

    // Packing
    Tolerance error;
    int size;     // bytes to fit, in place of `error`
    Codec codec;  // of strings
    bool reorder; // vertices and triangles may be welded and reordered
} CompileOptions;

// Refuses options that are out of range or contradict each other, with ERROR_USAGE.
bool options_check(Context *ctx, const CompileOptions *options);

static inline bool options_name_gait_clips(const CompileOptions *options) {
    return options->idle || options->walk || options->runs.count;
}

static inline bool options_demand_gait(const CompileOptions *options) {
    return options->gait || options_name_gait_clips(options);
}

double tolerance_metres(Tolerance tolerance, float height);

#endif
