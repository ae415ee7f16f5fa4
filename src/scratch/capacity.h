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

    // A clip is decoded only once if it has at most this many frames and the decoded keys
    // stay within SCRATCH_MAX_KEYS: Scratch saves every list with the project. Any other clip is
    // streamed, which is to say decoded as it plays.
    SHORT_FRAMES = 150,
    SCRATCH_MAX_KEYS = 10000,

    // Posed points are kept too, in rows of one pose each: this many in all for clips. A gait has
    // rows at so many phases, unless each would have more than SCRATCH_MAX_ROW_POINTS.
    SCRATCH_MAX_KEPT_POINTS = 30000,
    SCRATCH_GAIT_ROWS = 24,
    SCRATCH_MAX_ROW_POINTS = 300,
};

#endif
