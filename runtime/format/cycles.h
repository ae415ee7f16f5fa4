/* What the sections of a gait and of its moves are both made of. */
#ifndef LOPE_FORMAT_CYCLES_H
#define LOPE_FORMAT_CYCLES_H

#include "format/reader.h"
#include "walker/gait.h"

static inline int lopei_read_gait_count(lopei_reader *reader, int limit) {
    return lopei_read_number(reader, LOPEI_FIELD_GAIT_COUNT, limit);
}

static inline float lopei_read_quantized(lopei_reader *reader, int field, float step) {
    return step * (float)lopei_read_signed(reader, field);
}

/* Reads one of a gait's cycles, after the slower ones. */
LOPEI_PRIVATE void lopei_read_cycle(lopei_reader *reader, const lopei_gait *gait,
                                    lopei_cycle *cycle);
/* Allocates and reads `count` poses, the last thing in the section. NULL while measuring. */
LOPEI_PRIVATE float *lopei_read_key_poses(lopei_reader *reader, int count);

#endif
