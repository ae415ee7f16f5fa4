// Turns a clip into tracks of whole numbers that keep every vertex within an error.
#ifndef LOPE_PACK_FIT_FIT_H
#define LOPE_PACK_FIT_FIT_H

#include "pack/rig.h"
#include "pack/track.h"

// How far a whole job has come, counted in passes over a frame.
typedef struct Progress {
    const Context *ctx;
    const char *job;
    double done, total;
} Progress;

typedef struct Fit {
    const Rig *rig;
    const Clip *clip;
    int frame_count;    // of the clip's first frames, to be stored
    int restart;        // frames
    float error;        // metres
    int sweeps;         // of the search for cheaper values
    Progress *progress; // each track adds `frame_count`
} Fit;

static inline void advance(Progress *meter, double frames) {
    meter->done += frames;
    progress(meter->ctx, meter->job, fmin(meter->done / meter->total, 0.999));
}

// The joints' channels. Without `with_vertices`, only the joints themselves are judged. False means
// that no steps are fine enough for the rig as it was rounded.
bool fit_joints(Arena *arena, const Fit *fit, bool with_vertices, Track *track);

// The vertices' channels, whatever moves them in the source.
Track fit_vertices(Arena *arena, const Fit *fit);

#endif
