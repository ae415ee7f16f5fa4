// Textured meshes in pictures: where texels land, and what each kind of material does with them.
#include "base/stb.h"
#include "raster/paper.h"
#include "write/preview.h"

enum { WIDTH = 160, HEIGHT = 120, SAMPLES = 4 * WIDTH * HEIGHT, MAX_CARDS = 2 };

// As 0xRRGGBBAA.
#define RED 0xFF0000FFu
#define GREEN 0x00FF00FFu
#define BLUE 0x0000FFFFu
#define BLACK 0x000000FFu
#define WHITE 0xFFFFFFFFu

static const Image *image_of(Context *ctx, int width, int height, const uint32_t *colours) {
    uint8_t *rgba = NEW(ctx->arena, uint8_t, 4 * width * height);
    for (int i = 0; i < 4 * width * height; i++)
        rgba[i] = (uint8_t)(colours[i / 4] >> (24 - i % 4 * 8));
    Buffer file = {.arena = ctx->arena};
    stbi_write_png_to_func(stb_add_to_buffer, &file, width, height, 4, rgba, 0);
    Image image = {"", buffer_bytes(&file), IMAGE_PNG, .width = width, .height = height};
    return COPY(ctx->arena, &image, 1);
}

static Material showing(const Image *image, AlphaMode mode) {
    return (Material){.name = "",
                      .has_colour = true,
                      .colour = v3(1, 1, 1),
                      .alpha_mode = mode,
                      .alpha = mode != ALPHA_OPAQUE,
                      .alpha_cutoff = mode == ALPHA_MASK ? 0.5f : 0,
                      .images[IMAGE_BASE] = image,
                      .nearest = true};
}

// A square from (-1, 0) to (1, 2) that faces +Z, with its image so many times across it.
typedef struct Card {
    Material material;
    float z, repeats;
} Card;

static Scene scene_of(Context *ctx, const Card *cards, int count) {
    static const uint32_t CORNERS[] = {0, 1, 3, 0, 3, 2};
    Mesh mesh = {.vertex_count = 4 * count, .triangle_count = 2 * count, .part_count = count};
    mesh.positions = NEW(ctx->arena, vec3s, 4 * count);
    mesh.triangles = NEW(ctx->arena, lope_triangle, 2 * count);
    mesh.triangle_parts = NEW(ctx->arena, int, 2 * count);
    mesh.uvs = NEW(ctx->arena, vec2s, 6 * count);
    mesh.parts = NEW(ctx->arena, Part, count);
    for (int c = 0; c < 6 * count; c++) {
        int card = c / 6;
        uint32_t vertex = 4 * (uint32_t)card + CORNERS[c % 6], x = vertex & 1, y = vertex >> 1 & 1;
        float repeats = cards[card].repeats ? cards[card].repeats : 1;
        mesh.positions[vertex] = v3(2.0f * x - 1, 2.0f * y, cards[card].z);
        mesh.uvs[c] = (vec2s){{x * repeats, (1 - y) * repeats}};
        mesh.triangles[c / 3].corners[c % 3] = vertex;
        mesh.triangle_parts[c / 3] = card;
        mesh.parts[card] = (Part){"", .material = cards[card].material};
    }
    return (Scene){.mesh = mesh, .height = 2};
}

static RenderJob job_of(Context *ctx, const Card *cards, int count) {
    Scene scene = scene_of(ctx, cards, count);
    PreviewFigure shown;
    assert_ok(ctx, preview_figure(ctx, ctx->arena, &scene, &shown));
    return preview_new(ctx->arena, COPY(ctx->arena, &scene, 1), &shown, NULL).job;
}

typedef struct Shot {
    RenderJob job;
    Canvas canvas;
} Shot;

// A direction of 180 degrees sees the front.
static Shot shoot(Context *ctx, RenderJob job, float direction) {
    Shot shot = {job, new_canvas(ctx, WIDTH, HEIGHT)};
    aim_camera(&shot.job, (Orbit){{0, 1, 0}, direction, 0, 4});
    Renderer renderer = renderer_init(NEW(ctx->arena, char, renderer_size(&job.figure, SAMPLES)),
                                      &job.figure, SAMPLES);
    render(&renderer, &shot.canvas, &shot.job);
    return shot;
}

static Shot front_of(Context *ctx, Card card) {
    return shoot(ctx, job_of(ctx, &card, 1), 180);
}

static vec3s colour_at(const Shot *shot, float x, float y) {
    View view = canvas_view(&shot->job, &shot->canvas);
    ScreenVertex vertex = project_vertex(&view, &shot->canvas, (lope_vec3){x, y, 0});
    uint32_t colour = pixel_at(&shot->canvas, vertex.x, vertex.y);
    return v3(colour >> 16, colour >> 8 & 0xFF, colour & 0xFF);
}

// The initial of the primary that a point shows, or '-' for none.
static char hue_at(const Shot *shot, float x, float y) {
    vec3s colour = colour_at(shot, x, y);
    for (int i = 0; i < 3; i++)
        if (colour.raw[i] > colour.raw[(i + 1) % 3] + colour.raw[(i + 2) % 3])
            return "rgb"[i];
    return '-';
}

// The hues at the middles of `count` equal columns of the card.
static const char *hues_across(Context *ctx, const Shot *shot, int count, float y) {
    char *hues = NEW(ctx->arena, char, count + 1);
    for (int i = 0; i < count; i++)
        hues[i] = hue_at(shot, (2.0f * i + 1) / count - 1, y);
    return hues;
}

static void texels_land_where_their_uvs_say_from_any_angle(void **state) {
    Context *ctx = *state;
    const uint32_t texels[] = {RED,  GREEN, BLUE,  RED,  GREEN, BLUE,
                               BLUE, RED,   GREEN, BLUE, RED,   GREEN};
    RenderJob job =
        job_of(ctx, &(Card){.material = showing(image_of(ctx, 6, 2, texels), ALPHA_OPAQUE)}, 1);
    for (int direction = 130; direction <= 230; direction += 50) {
        Shot shot = shoot(ctx, job, direction);
        assert_string_equal(hues_across(ctx, &shot, 6, 1.1f), "rgbrgb");
        assert_string_equal(hues_across(ctx, &shot, 6, 0.9f), "brgbrg");
    }
}

static void an_image_repeats_clamps_or_mirrors(void **state) {
    Context *ctx = *state;
    const char *const wanted[] = {
        [WRAP_REPEAT] = "rgbrgb", [WRAP_CLAMP] = "rgbbbb", [WRAP_MIRROR] = "rgbbgr"};
    Card card = {showing(image_of(ctx, 3, 1, (uint32_t[]){RED, GREEN, BLUE}), ALPHA_OPAQUE),
                 .repeats = 2};
    for (TextureWrap wrap = WRAP_REPEAT; wrap <= WRAP_MIRROR; wrap++) {
        card.material.wrap[0] = wrap;
        Shot shot = front_of(ctx, card);
        assert_string_equal(hues_across(ctx, &shot, 6, 1), wanted[wrap]);
    }
}

static void a_near_image_is_interpolated_and_a_far_one_averaged(void **state) {
    Context *ctx = *state;
    Card card = {.material = showing(image_of(ctx, 2, 1, (uint32_t[]){RED, BLUE}), ALPHA_OPAQUE)};
    card.material.nearest = false;
    Shot shot = front_of(ctx, card);
    assert_string_equal(hues_across(ctx, &shot, 2, 1), "rb");
    assert_near(colour_at(&shot, 0, 1).x, colour_at(&shot, 0, 1).z, 20);
    card.repeats = 237;
    shot = front_of(ctx, card);
    for (int i = -9; i <= 9; i++)
        assert_near(colour_at(&shot, i / 10.0f, 1).x, colour_at(&shot, i / 10.0f, 1).z, 10);
}

static void a_colour_tints_and_an_emission_needs_no_light(void **state) {
    Context *ctx = *state;
    Card card = {.material =
                     showing(image_of(ctx, 2, 1, (uint32_t[]){WHITE, BLACK}), ALPHA_OPAQUE)};
    card.material.colour = v3(0, 0, 1);
    card.material.emission = v3(0, 1, 0);
    card.material.images[IMAGE_EMISSION] = image_of(ctx, 2, 1, (uint32_t[]){BLACK, WHITE});
    for (int direction = 120; direction <= 180; direction += 60) {
        Shot shot = shoot(ctx, job_of(ctx, &card, 1), direction);
        assert_string_equal(hues_across(ctx, &shot, 2, 1), "bg");
        assert_near(colour_at(&shot, 0.5f, 1).y, 255, 0);
    }
}

static void alpha_counts_by_the_materials_mode(void **state) {
    Context *ctx = *state;
    const Image *fading =
        image_of(ctx, 4, 1, (uint32_t[]){RED, 0xFF0000D0, 0xFF000030, 0xFF000000});
    const char *const wanted[] = {
        [ALPHA_OPAQUE] = "rrrr", [ALPHA_MASK] = "rrbb", [ALPHA_BLEND] = "rrbb"};
    for (AlphaMode mode = ALPHA_OPAQUE; mode <= ALPHA_BLEND; mode++) {
        Card cards[] = {
            {.material = showing(fading, mode)},
            {showing(image_of(ctx, 1, 1, (uint32_t[]){BLUE}), ALPHA_OPAQUE), .z = -0.1f}};
        Shot shot = shoot(ctx, job_of(ctx, cards, 2), 180);
        assert_string_equal(hues_across(ctx, &shot, 4, 1), wanted[mode]);
        bool mixes = colour_at(&shot, -0.25f, 1).z > colour_at(&shot, -0.75f, 1).z + 20;
        assert_int_equal(mixes, mode == ALPHA_BLEND);
    }
}

static void blended_faces_lie_back_to_front_over_the_sky(void **state) {
    Context *ctx = *state;
    Card cards[] = {
        {.material = showing(image_of(ctx, 1, 1, (uint32_t[]){0xFF0000C0}), ALPHA_BLEND)},
        {showing(image_of(ctx, 1, 1, (uint32_t[]){0x0000FFC0}), ALPHA_BLEND), .z = -0.1f}};
    cards[0].material.double_sided = cards[1].material.double_sided = true;
    RenderJob job = job_of(ctx, cards, 2);
    Shot front = shoot(ctx, job, 180), back = shoot(ctx, job, 0), alone = front_of(ctx, cards[0]);
    assert_string_equal(hues_across(ctx, &front, 8, 1.5f), "rrrrrrrr");
    assert_string_equal(hues_across(ctx, &back, 8, 1.5f), "bbbbbbbb");
    for (int i = 0; i < 18; i++) // along the edge that its triangles share
        assert_near(colour_at(&alone, i / 20.0f, 1 + i / 20.0f).y, 0.25 * 248, 12);
}

static void only_a_two_sided_material_shows_from_behind(void **state) {
    Context *ctx = *state;
    const Image *image = image_of(ctx, 2, 1, (uint32_t[]){RED, 0x00FF00E0});
    for (int i = 0; i < 6; i++) {
        Card card = {.material = showing(image, (AlphaMode)(i / 2))};
        card.material.double_sided = i % 2;
        Shot shot = shoot(ctx, job_of(ctx, &card, 1), 0);
        assert_string_equal(hues_across(ctx, &shot, 2, 1), i % 2 ? "rg" : "--");
    }
}

static void an_image_that_is_cut_or_of_another_size_leaves_flat_colours(void **state) {
    Context *ctx = *state;
    Image sound = *image_of(ctx, 2, 1, (uint32_t[]){RED, BLUE}), images[] = {sound, sound, sound};
    images[1].bytes.size /= 2;
    images[2].width = 1;
    for (int i = 0; i < COUNT_OF(images); i++)
        assert_int_equal(
            !job_of(ctx, &(Card){.material = showing(&images[i], ALPHA_OPAQUE)}, 1).textured,
            i > 0);
}

static void a_large_image_of_odd_sides_is_halved_to_fit(void **state) {
    enum { LONG = 3 * MAX_MIP_SIDE + 3, SHORT = 5 };
    Context *ctx = *state;
    uint32_t *texels = NEW(ctx->arena, uint32_t, LONG * SHORT);
    for (int i = 0; i < LONG * SHORT; i++)
        texels[i] = i % LONG < LONG / 2 ? RED : BLUE;
    Shot shot = front_of(
        ctx, (Card){.material = showing(image_of(ctx, LONG, SHORT, texels), ALPHA_OPAQUE)});
    assert_string_equal(hues_across(ctx, &shot, 8, 1), "rrrrbbbb");
    assert_in_range(shot.job.textured->batches->base->levels->width, MAX_MIP_SIDE / 2,
                    MAX_MIP_SIDE);
}

static void extreme_positions_leave_valid_colours(void **state) {
    Context *ctx = *state;
    const Image *image = image_of(ctx, 2, 1, (uint32_t[]){RED, 0x00FF0040});
    Card cards[MAX_CARDS] = {{showing(image, ALPHA_OPAQUE), .repeats = 900},
                             {showing(image, ALPHA_BLEND), .z = 1}};
    RenderJob job = job_of(ctx, cards, MAX_CARDS);
    lope_vec3 points[4 * MAX_CARDS];
    job.positions = points;
    uint64_t seed = 5;
    for (int round = 0; round < 100; round++) {
        for (int i = 0; i < COUNT_OF(points); i++) {
            points[i].x = extreme_number(&seed, 3);
            points[i].y = extreme_number(&seed, 3);
            points[i].z = extreme_number(&seed, 5);
        }
        Shot shot = shoot(ctx, job, 45.0f * round);
        for (int i = 0; i < WIDTH * HEIGHT; i++)
            assert_that(shot.canvas.pixels[i] >> 24 == 0, "round %d spoiled a pixel", round);
    }
}

int main(void) {
    RUN_TESTS(TEST(texels_land_where_their_uvs_say_from_any_angle),
              TEST(an_image_repeats_clamps_or_mirrors),
              TEST(a_near_image_is_interpolated_and_a_far_one_averaged),
              TEST(a_colour_tints_and_an_emission_needs_no_light),
              TEST(alpha_counts_by_the_materials_mode),
              TEST(blended_faces_lie_back_to_front_over_the_sky),
              TEST(only_a_two_sided_material_shows_from_behind),
              TEST(an_image_that_is_cut_or_of_another_size_leaves_flat_colours),
              TEST(a_large_image_of_odd_sides_is_halved_to_fit),
              TEST(extreme_positions_leave_valid_colours));
}
