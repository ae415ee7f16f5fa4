// How much the Scratch scripts hold and play. constants.c passes these on to them.
#ifndef LOPE_SCRATCH_CAPACITY_H
#define LOPE_SCRATCH_CAPACITY_H

enum {
    SCRATCH_FPS = 30,
    SCRATCH_FACES = 200, // triangles that it has time to fill in a frame

    // Vertices plus skin weights. Three frames of them stay far below a list's 200,000 items.
    SCRATCH_MAX_POINTS = 20000,
    SCRATCH_MAX_SHAPES = 40000,
    // Each clip adds to the decoder's lists: 768 counts, and three values a joint or vertex.
    SCRATCH_MAX_CLIPS = 200,
    SCRATCH_MAX_CLIP_POINTS = 60000,

    // A clip is decoded once, at the start, if it has at most this many frames and the decoded keys
    // stay within SCRATCH_MAX_KEYS: Scratch saves every list with the project. Any other clip is
    // streamed, which is to say decoded as it plays.
    SHORT_FRAMES = 150,
    SCRATCH_MAX_KEYS = 10000,
};

#endif
