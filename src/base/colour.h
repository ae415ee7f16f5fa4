// The sRGB transfer function (IEC 61966-2-1), and colours packed as 0xRRGGBB.
#ifndef LOPE_BASE_COLOUR_H
#define LOPE_BASE_COLOUR_H

#include "base/maths.h"

// Each takes red, green and blue from 0 to 1, and counts more as 1.
vec3s linear_from_srgb(vec3s srgb);
vec3s srgb_from_linear(vec3s linear);

uint32_t colour_pack(vec3s srgb);
vec3s colour_unpack(uint32_t colour);

#endif
