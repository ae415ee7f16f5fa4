// Compares colours, and chooses shades that contrast with them.
#include "figure/shades.h"

#include "scene/scene.h"

#define DARK_INK 0x26202Bu
#define LIGHT_INK 0xFFFFFFu

// Of 255.
#define DARK 90       // below this, a darker shade would not show
#define PALEST 205.0f // the most that a colour's weakest channel may be

vec3s colour_to_bytes(uint32_t colour) {
    return v3(colour >> 16 & 255, colour >> 8 & 255, colour & 255);
}

uint32_t colour_from_bytes(vec3s channels) {
    return (uint32_t)lroundf(channels.x) << 16 | (uint32_t)lroundf(channels.y) << 8 |
           (uint32_t)lroundf(channels.z);
}

float colour_distance(vec3s a, vec3s b) {
    vec3s apart = glms_vec3_abs(glms_vec3_sub(a, b));
    return apart.x + apart.y + apart.z;
}

uint32_t contrasting_shade(uint32_t colour) {
    vec3s channels = colour_to_bytes(colour);
    bool dark = glms_vec3_max(channels) < DARK;
    return colour_from_bytes(dark ? glms_vec3_adds(channels, 36) : glms_vec3_scale(channels, 0.8f));
}

uint32_t dim_white(uint32_t colour) {
    vec3s channels = colour_to_bytes(colour);
    float least = glms_vec3_min(channels);
    return least > PALEST ? colour_from_bytes(glms_vec3_scale(channels, PALEST / least)) : colour;
}

uint32_t ink_for(uint32_t colour) {
    uint32_t luma = (3 * (colour >> 16) + 6 * (colour >> 8 & 255) + (colour & 255)) / 10;
    return luma < DARK ? LIGHT_INK : DARK_INK;
}

bool is_blank(uint32_t colour) {
    vec3s channels = colour_to_bytes(colour);
    float least = glms_vec3_min(channels);
    return colour == DEFAULT_COLOUR || (least > 127 && glms_vec3_max(channels) - least < 8);
}
