// What the delta string's writer and reader must agree on.
#ifndef LOPE_PACK_DELTA_FORMAT_H
#define LOPE_PACK_DELTA_FORMAT_H

#define DELTA_TAG "delta"
enum { DELTA_VERSION = 1, DELTA_END = '!' };

// The header holds whole numbers, in these units.
#define DELTA_STEP_UNIT 1e-9   // metres
#define DELTA_HEIGHT_UNIT 1e-6 // metres
#define DELTA_WIDTH_UNIT 1e-3  // of the height
#define DELTA_FPS_UNIT 1e-4

#endif
