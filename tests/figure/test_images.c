// Shrinking and encoding images, and fitting a mesh's to limits.
#include "figure/images/images.h"
#include "figure/images/pixels.h"
#include "support/support.h"

// Each colour is 0xRRGGBBAA.
static Pixels row_of(Arena *arena, const uint32_t *colours, int count) {
    Pixels pixels = {count, 1, NEW(arena, uint8_t, 4 * count)};
    for (int i = 0; i < 4 * count; i++)
        pixels.rgba[i] = (uint8_t)(colours[i / 4] >> (24 - i % 4 * 8));
    return pixels;
}

static uint32_t colour_at(Pixels pixels, int x, int y) {
    const uint8_t *at = pixel_at(pixels, x, y);
    return (uint32_t)at[0] << 24 | (uint32_t)at[1] << 16 | (uint32_t)at[2] << 8 | at[3];
}

static uint32_t mean_of(Arena *arena, uint32_t a, uint32_t b, PixelMeaning meaning) {
    return colour_at(pixels_shrink(arena, row_of(arena, (uint32_t[]){a, b}, 2), 1, meaning), 0, 0);
}

static void shrinking_averages_light_and_weighs_by_alpha(void **state) {
    Arena *arena = ((Context *)*state)->arena;
    const PixelMeaning data = {0}, opaque = {.is_srgb = true},
                       holed = {.is_srgb = true, .has_alpha = true};
    assert_int_equal(mean_of(arena, 0x000000FF, 0xFFFFFFFF, opaque), 0xBCBCBCFF);
    assert_int_equal(mean_of(arena, 0x000000FF, 0xFEFEFEFF, data), 0x7F7F7FFF);
    assert_int_equal(mean_of(arena, 0xFF0000FF, 0x00FF0000, holed), 0xFF000080);
    assert_int_equal(mean_of(arena, 0xFF0000FF, 0x00FF0000, opaque), 0xBCBC00FF);
    assert_int_equal(mean_of(arena, 0x00FF0000, 0x00FF0000, holed), 0x00FF0000);
    for (uint32_t level = 0; level < 256; level++) {
        uint32_t grey = level * 0x01010101;
        Pixels small =
            pixels_shrink(arena, row_of(arena, (uint32_t[]){grey, grey, grey}, 3), 2, holed);
        assert_int_equal(colour_at(small, 1, 0), grey);
    }
}

static Image *png_of(Arena *arena, Pixels pixels) {
    Image image = encode_png(arena, pixels, true);
    image.name = "skin.png";
    return COPY(arena, &image, 1);
}

static void layers_are_flattened(void **state) {
    Arena *arena = ((Context *)*state)->arena;
    const ImageLayer layers[] = {
        {png_of(arena, row_of(arena, (uint32_t[]){0xFFFF00FF}, 1)), LAYER_OVER, 1},
        {png_of(arena, row_of(arena, (uint32_t[]){0x00FFFFFF, 0x00000000}, 2)), LAYER_MULTIPLY, 1},
        {png_of(arena, row_of(arena, (uint32_t[]){0x404040FF}, 1)), LAYER_OPACITY, 1},
    };
    Pixels pixels;
    assert_true(image_decode(
        arena, &(Image){.width = 2, .height = 1, .layer_count = 3, .layers = layers}, &pixels));
    assert_int_equal(colour_at(pixels, 0, 0), 0x00FF0040);
    assert_int_equal(colour_at(pixels, 1, 0), 0xFFFF0040);
}

// Squares of random colours, `swatch` pixels across.
static Pixels chequered(Arena *arena, int side, int swatch) {
    Pixels pixels = {side, side, NEW(arena, uint8_t, 4 * side * side)};
    for (int i = 0; i < side * side; i++) {
        uint64_t seed = 1 + (uint64_t)(i / side / swatch * side + i % side / swatch);
        for (int c = 0; c < 4; c++)
            pixels.rgba[4 * i + c] = (uint8_t)random_bits(&seed);
    }
    return pixels;
}

// Only what images need of a mesh: triangles with random UVs, each on one point if `on_points`.
static Mesh mesh_showing(Arena *arena, const Image *image, bool on_points) {
    enum { FACES = 100 };
    Mesh mesh = {.triangle_count = FACES,
                 .uvs = NEW(arena, vec2s, 3 * FACES),
                 .part_count = 1,
                 .parts = NEW(arena, Part, 1),
                 .triangle_parts = NEW(arena, int, FACES)};
    mesh.parts->material = (Material){.name = "", .has_colour = true, .images = {image}};
    uint64_t seed = 1;
    for (int c = 0; c < 3 * FACES; c++)
        for (int i = 0; i < 2; i++)
            mesh.uvs[c].raw[i] =
                on_points && c % 3 ? mesh.uvs[c - 1].raw[i] : random_between(&seed, 0, 1);
    return mesh;
}

static const Image *fitted(Context *ctx, Mesh mesh, ImageLimits limits) {
    mesh_fit_images(ctx, &mesh, limits);
    return mesh.parts->material.images[IMAGE_BASE];
}

static void an_image_is_kept_if_it_fits_and_never_grows(void **state) {
    Context *ctx = *state;
    Image rough = encode_jpeg(ctx->arena, chequered(ctx->arena, 128, 1), 5);
    rough.name = "";
    Mesh mesh = mesh_showing(ctx->arena, &rough, false);
    assert_ptr_equal(fitted(ctx, mesh, (ImageLimits){.side = 128}), &rough);
    const Image *smaller = fitted(ctx, mesh, (ImageLimits){.side = 127});
    assert_true(smaller->width <= 127 && smaller->bytes.size <= rough.bytes.size);
    assert_ptr_equal(mesh.parts->material.images[IMAGE_BASE], &rough);
}

static void a_budget_is_met_and_alpha_stays_only_where_it_is_used(void **state) {
    Context *ctx = *state;
    Mesh mesh = mesh_showing(ctx->arena, png_of(ctx->arena, chequered(ctx->arena, 128, 1)), false);
    const Image *image = fitted(ctx, mesh, (ImageLimits){.bytes = 5000});
    assert_true(image->format == IMAGE_JPEG && image->bytes.size <= 5000 && image->width >= 64);
    mesh.parts->material.alpha_mode = ALPHA_BLEND;
    image = fitted(ctx, mesh, (ImageLimits){.bytes = 5000});
    Pixels pixels;
    assert_true(image_decode(ctx->arena, image, &pixels));
    assert_true(pixels_have_alpha(pixels) && image->bytes.size <= 5000);
}

static void a_palette_does_not_bleed(void **state) {
    Context *ctx = *state;
    enum { SIDE = 200, SMALL = 32 };
    Pixels source = chequered(ctx->arena, SIDE, 20), small;
    const Mesh before = mesh_showing(ctx->arena, png_of(ctx->arena, source), true);
    Mesh mesh = before;
    mesh_fit_images(ctx, &mesh, (ImageLimits){.side = SMALL});
    assert_true(image_decode(ctx->arena, mesh.parts->material.images[IMAGE_BASE], &small));
    assert_int_equal(small.width, SMALL);
    for (int c = 0; c < 3 * mesh.triangle_count; c++) {
        const uint8_t *wanted =
            pixel_at(source, (int)(before.uvs[c].x * SIDE), (int)(before.uvs[c].y * SIDE));
        float x = (mesh.uvs[c].x + 1) * SMALL - 0.5f, y = (mesh.uvs[c].y + 1) * SMALL - 0.5f;
        for (int channel = 0; channel < 3; channel++) {
            float filtered = 0;
            for (int v = (int)y; v <= (int)y + 1; v++)
                for (int u = (int)x; u <= (int)x + 1; u++)
                    filtered += (1 - fabsf(x - u)) * (1 - fabsf(y - v)) *
                                pixel_at(small, u % SMALL, v % SMALL)[channel];
            assert_that(fabsf(filtered - wanted[channel]) <= 6.5f, "corner %d shows %g for %d", c,
                        filtered, wanted[channel]);
        }
    }
}

static void a_damaged_normal_map_is_dropped_and_named(void **state) {
    Context *ctx = *state;
    Image *sound = png_of(ctx->arena, chequered(ctx->arena, 16, 1)), cut = *sound;
    cut.name = "bumps.png";
    cut.bytes.size /= 2;
    Mesh mesh = mesh_showing(ctx->arena, sound, false);
    mesh.parts->material.images[IMAGE_NORMAL] = &cut;
    mesh_fit_images(ctx, &mesh, (ImageLimits){0});
    assert_noted(ctx, "bumps.png: it is damaged");
    assert_null(mesh.parts->material.images[IMAGE_NORMAL]);
    assert_ptr_equal(mesh.parts->material.images[IMAGE_BASE], sound);
}

int main(void) {
    RUN_TESTS(TEST(shrinking_averages_light_and_weighs_by_alpha), TEST(layers_are_flattened),
              TEST(an_image_is_kept_if_it_fits_and_never_grows),
              TEST(a_budget_is_met_and_alpha_stays_only_where_it_is_used),
              TEST(a_palette_does_not_bleed), TEST(a_damaged_normal_map_is_dropped_and_named));
}
