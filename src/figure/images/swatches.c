// Samples an image as a graphics card would, before and after shrinking, to keep faces' colours.
#include "figure/images/swatches.h"

#define MIN_EVEN_SHARE 0.97 // of the faces
#define SAME_COLOUR 6.0f    // levels, in any channel
enum { REACH = 2 };         // texels that a UV may move

// An image with its wrapping.
typedef struct SampledImage {
    Pixels pixels;
    const TextureWrap *wrap;
} SampledImage;

static int wrap_texel(double at, int count, TextureWrap wrap) {
    if (wrap == WRAP_CLAMP)
        return (int)fmin(fmax(at, 0), count - 1);
    int texel = (int)(at - 2 * count * floor(at / (2 * count)));
    return texel < count ? texel : wrap == WRAP_MIRROR ? 2 * count - 1 - texel : texel - count;
}

// The coordinates are whole numbers.
static vec3s texel_colour(SampledImage image, double x, double y) {
    const uint8_t *pixel = pixel_at(image.pixels, wrap_texel(x, image.pixels.width, image.wrap[0]),
                                    wrap_texel(y, image.pixels.height, image.wrap[1]));
    return v3(pixel[0], pixel[1], pixel[2]);
}

static vec3s sample_nearest(SampledImage image, vec2s uv) {
    return texel_colour(image, floor((double)uv.x * image.pixels.width),
                        floor((double)uv.y * image.pixels.height));
}

static vec3s sample_bilinear(SampledImage image, vec2s uv) {
    double x = (double)uv.x * image.pixels.width - 0.5,
           y = (double)uv.y * image.pixels.height - 0.5;
    double left = floor(x), top = floor(y);
    vec3s rows[2];
    for (int i = 0; i < 2; i++)
        rows[i] = glms_vec3_lerp(texel_colour(image, left, top + i),
                                 texel_colour(image, left + 1, top + i), (float)(x - left));
    return glms_vec3_lerp(rows[0], rows[1], (float)(y - top));
}

static float colour_gap(vec3s a, vec3s b) {
    return glms_vec3_max(glms_vec3_abs(glms_vec3_sub(a, b)));
}

static vec2s uv_centre(const vec2s uvs[3]) {
    return glms_vec2_divs(glms_vec2_add(uvs[0], glms_vec2_add(uvs[1], uvs[2])), 3);
}

// From just inside the face, as a corner may lie on the very border of its swatch.
static vec3s corner_colour(SampledImage image, const vec2s uvs[3], int corner) {
    return sample_nearest(image, glms_vec2_lerp(uvs[corner], uv_centre(uvs), 0.01f));
}

// The material of a triangle whose base image this is, or NULL.
static const Material *shown_by(const Mesh *mesh, int triangle, const Image *image) {
    const Material *material = &mesh->parts[mesh->triangle_parts[triangle]].material;
    return material->images[IMAGE_BASE] == image ? material : NULL;
}

bool is_palette(const Mesh *mesh, const Image *image, Pixels pixels) {
    int count = 0, even = 0;
    for (int t = 0; t < mesh->triangle_count; t++) {
        const Material *material = shown_by(mesh, t, image);
        if (!material)
            continue;
        SampledImage sampled = {pixels, material->wrap};
        const vec2s *uvs = mesh->uvs + 3 * t;
        vec3s mean = v3(0, 0, 0);
        for (int i = 0; i < 3; i++)
            mean = glms_vec3_muladds(corner_colour(sampled, uvs, i), 1.0f / 3, mean);
        even += colour_gap(mean, sample_nearest(sampled, uv_centre(uvs))) <= SAME_COLOUR;
        count++;
    }
    return count && even >= MIN_EVEN_SHARE * count;
}

// The centre of the nearest texel of that colour, or of the likest; or `uv`, if that is no worse.
static vec2s find_colour(SampledImage image, vec2s uv, vec3s colour) {
    int width = image.pixels.width, height = image.pixels.height;
    double x = floor((double)uv.x * width), y = floor((double)uv.y * height);
    float least = colour_gap(sample_bilinear(image, uv), colour);
    for (int reach = 0; reach <= REACH && least > SAME_COLOUR; reach++) {
        for (int down = -reach; down <= reach; down++) {
            for (int across = -reach; across <= reach; across++) {
                float gap = colour_gap(texel_colour(image, x + across, y + down), colour);
                if (gap < least) {
                    least = gap;
                    uv = (vec2s){
                        {(float)((x + across + 0.5) / width), (float)((y + down + 0.5) / height)}};
                }
            }
        }
    }
    return uv;
}

void keep_in_swatches(Mesh *mesh, const Image *image, Pixels pixels, Pixels small) {
    for (int t = 0; t < mesh->triangle_count; t++) {
        const Material *material = shown_by(mesh, t, image);
        if (!material)
            continue;
        vec2s *uvs = mesh->uvs + 3 * t;
        vec3s colours[3];
        for (int i = 0; i < 3; i++)
            colours[i] = corner_colour((SampledImage){pixels, material->wrap}, uvs, i);
        for (int i = 0; i < 3; i++)
            uvs[i] = find_colour((SampledImage){small, material->wrap}, uvs[i], colours[i]);
    }
}
