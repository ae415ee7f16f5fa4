/* A vertex's weights as a GPU takes them. */
#ifndef LOPE_CORE_SKIN_H
#define LOPE_CORE_SKIN_H

#include "core/layout.h"

/* One vertex's part of lope_gpu_weights. */
LOPEI_PRIVATE void lopei_heaviest_four(const lope_character *character, uint32_t vertex,
                                       uint16_t joints[4], float weights[4]);

#endif
