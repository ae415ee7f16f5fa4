// Converting colours.
#include "base/colour.h"

vec3s linear_from_srgb(vec3s srgb) {
    for (int i = 0; i < 3; i++) {
        float c = srgb.raw[i];
        srgb.raw[i] = c > 0.04045f ? powf((fminf(c, 1) + 0.055f) / 1.055f, 2.4f) : c / 12.92f;
    }
    return srgb;
}

vec3s srgb_from_linear(vec3s linear) {
    for (int i = 0; i < 3; i++) {
        float c = linear.raw[i];
        linear.raw[i] = c > 0.0031308f ? 1.055f * powf(fminf(c, 1), 1 / 2.4) - 0.055f : 12.92f * c;
    }
    return linear;
}

uint32_t colour_pack(vec3s srgb) {
    uint32_t colour = 0;
    for (int i = 0; i < 3; i++)
        colour = colour << 8 | (uint32_t)(255 * fminf(fmaxf(srgb.raw[i], 0), 1) + 0.5f);
    return colour;
}

vec3s colour_unpack(uint32_t colour) {
    return v3((float)(colour >> 16 & 0xFF) / 255, (float)(colour >> 8 & 0xFF) / 255,
              (float)(colour & 0xFF) / 255);
}
