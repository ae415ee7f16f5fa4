/* The layers stage: blends a walker's clips into its pose. */
#ifndef LOPE_WALKER_LAYER_BLEND_H
#define LOPE_WALKER_LAYER_BLEND_H

#include "core/private.h"
#include "lope_walker.h"

/* How far (0 to 1) clips have taken over each part. Later stages leave that much of it alone. */
typedef struct lopei_cover {
    float hips, chest;
    float arms[2];
    float legs[LOPE_MAX_FEET];
} lopei_cover;

/* `cover` starts as zeros. */
LOPEI_PRIVATE void lopei_blend_layers(const lope_walker *walker, lope_pose *pose, lope_pose *spare,
                                      lopei_cover *cover);

#endif
