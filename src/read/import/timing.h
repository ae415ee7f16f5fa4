// Chooses the times at which a take is sampled.
#ifndef LOPE_READ_IMPORT_TIMING_H
#define LOPE_READ_IMPORT_TIMING_H

#include "read/import/import.h"

// When to sample a take.
typedef struct TakeTiming {
    double start, end, fps;
    bool sparse;         // the frames are far enough apart to miss a curve's shape
    double numbered_fps; // the rate at which the author's tool most likely counts frames
} TakeTiming;

TakeTiming take_timing(const ImportTake *take);

#endif
