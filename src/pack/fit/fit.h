// Quantizes a clip into tracks that keep every vertex within a tolerance, in as few bits as it can.
#ifndef LOPE_PACK_FIT_FIT_H
#define LOPE_PACK_FIT_FIT_H

#include "pack/fit/points.h"
#include "pack/track.h"

// How far a whole job has come, counted in passes over a frame.
typedef struct FitProgress {
    const Context *ctx;
    const char *job;
    double done, total;
} FitProgress;

typedef struct ClipFit {
    const QuantizedRig *rig;
    const Clip *clip;
    int frame_count;       // of the clip's first frames, to be stored
    int restart_interval;  // frames between restarts of prediction
    float tolerance;       // metres
    bool draft;            // only to estimate the size: no sweeps are made
    size_t *value_count;   // each track that is written adds the values of its moving channels
    FitProgress *progress; // each track adds `frame_count`
} ClipFit;

// Sweeps of rate optimisation look for values that take fewer bits. They are most of a pack's time,
// and the last two of five save only half a percent of a long clip, for which people wait.
static inline int sweep_count(const ClipFit *fit) {
    enum { SHORT_CLIP = 128 }; // frames
    return fit->draft ? 0 : fit->frame_count <= SHORT_CLIP ? 5 : 3;
}

static inline void advance_progress(FitProgress *meter, double frames) {
    meter->done += frames;
    progress(meter->ctx, meter->job, fmin(meter->done / meter->total, 0.999));
}

// The joints' channels. False means that no steps are fine enough for the rig as it was quantized.
bool fit_joints(Arena *arena, const ClipFit *fit, ErrorScope scope, Track *track);

// The vertices' channels, whatever moves them in the source.
Track fit_vertices(Arena *arena, const ClipFit *fit);

#endif
