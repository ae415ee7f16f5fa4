// Contact sheets, decoded again by stb, and the colours of GIFs.
#include "base/stb.h"
#include "raster/paper.h"
#include "raster/subject.h"
#include "write/pictures.h"
#include "write/preview.h"
#include "write/recording.h"

#include <stdlib.h>

static int channel_gap(uint32_t a, uint32_t b) {
    int gap = 0;
    for (int shift = 0; shift < 24; shift += 8)
        gap = max_int(gap, abs((int)(a >> shift & 0xFF) - (int)(b >> shift & 0xFF)));
    return gap;
}

static Canvas sheet_of(Context *ctx, const Scene *scene) {
    Buffer png = {.arena = ctx->arena};
    assert_ok(ctx, write_png(ctx, scene, false, &png));
    int width, height;
    uint8_t *rgb = stbi_load_from_memory(png.data, (int)png.size, &width, &height, NULL, 3);
    assert_that(rgb, "the PNG does not decode");
    Canvas canvas = new_canvas(ctx, width, height);
    for (int i = 0; i < 3 * width * height; i++)
        canvas.pixels[i / 3] = canvas.pixels[i / 3] << 8 | rgb[i];
    stbi_image_free(rgb);
    return canvas;
}

// How many patches of one colour lie well apart.
static int count_patches(const Canvas *canvas, uint32_t colour) {
    enum { APART = 130, MOST = 64 };
    int xs[MOST], ys[MOST], count = 0;
    for (int at = 0; at < canvas->width * canvas->height && count < MOST; at++) {
        int x = at % canvas->width, y = at / canvas->width;
        bool fresh = canvas->pixels[at] == colour;
        for (int i = 0; fresh && i < count; i++)
            fresh = abs(x - xs[i]) > APART || abs(y - ys[i]) > APART;
        if (fresh) {
            xs[count] = x;
            ys[count++] = y;
        }
    }
    return count;
}

enum { HEAD_COLOUR = 0x00FF00 };

// A stick figure whose head can be counted.
static Scene green_headed(Context *ctx, int wanted) {
    Scene scene = subject(ctx, SUBJECT_STICK | wanted);
    lope_line *widest = NULL;
    for (lope_line *line = scene.mesh.lines; line < scene.mesh.lines + scene.mesh.line_count;
         line++)
        if (line->ends[0] == line->ends[1] && (!widest || line->width > widest->width))
            widest = line;
    assert_that(widest, "it has no head");
    widest->colour = HEAD_COLOUR;
    return scene;
}

static void a_sheet_has_eight_frames_of_each_clip(void **state) {
    Scene scene = green_headed(*state, 0);
    Canvas sheet = sheet_of(*state, &scene);
    assert_int_equal(count_patches(&sheet, HEAD_COLOUR), 8 * MANNEQUIN_CLIP_COUNT);
}

static void a_gaits_sheet_has_its_nine_poses(void **state) {
    Scene scene = green_headed(*state, SUBJECT_GAIT);
    Canvas sheet = sheet_of(*state, &scene);
    assert_int_equal(count_patches(&sheet, HEAD_COLOUR), 9);
}

static void with_no_clip_the_sheet_has_the_bind_pose(void **state) {
    Scene scene = green_headed(*state, 0);
    scene.clip_count = 0;
    Canvas sheet = sheet_of(*state, &scene);
    assert_int_equal(count_patches(&sheet, HEAD_COLOUR), 1);
}

static int count_pixels(const Canvas *canvas, uint32_t colour) {
    int count = 0;
    for (int at = 0; at < canvas->width * canvas->height; at++)
        count += canvas->pixels[at] == colour;
    return count;
}

static void a_clip_shows_its_face_whichever_way_it_heads(void **state) {
    enum { EYE_COLOUR = 0xFF00FF };
    Scene scene = subject(*state, SUBJECT_STICK);
    for (int q = 0; q < scene.mesh.quad_count; q++)
        scene.mesh.quads[q].colour = EYE_COLOUR;
    scene.clip_count = 1;
    Canvas sheet = sheet_of(*state, &scene);
    int ahead = count_pixels(&sheet, EYE_COLOUR);
    assert_true(ahead > 50);
    for (int quarter = 1; quarter < 4; quarter++) {
        for (int frame = 0; frame < scene.clips->frame_count; frame++) {
            versors *root = &scene.clips->poses[frame * scene.joint_count].rotation;
            *root = glms_quat_mul(glms_quatv((float)PI / 2, v3(0, 1, 0)), *root);
        }
        sheet = sheet_of(*state, &scene);
        assert_near(count_pixels(&sheet, EYE_COLOUR), ahead, 0.3 * ahead);
    }
}

static void a_sword_through_the_ground_does_not_lower_the_floor(void **state) {
    Context *ctx = *state;
    Scene scene = subject(ctx, SUBJECT_STICK);
    scene.mesh.positions[0].y = -0.5f;
    PreviewFigure figure;
    assert_ok(ctx, preview_figure(ctx, ctx->arena, &scene, &figure));
    assert_near(preview_new(ctx->arena, &scene, &figure, scene.clips).job.floor.origin.y, 0, 0.01);
}

static void a_palette_keeps_few_colours_exactly_and_many_closely(void **state) {
    Context *ctx = *state;
    const int counts[] = {1, MAX_GIF_COLOURS, 3 * 256}, gaps[] = {0, 0, 4};
    for (int round = 0; round < COUNT_OF(counts); round++) {
        Canvas ramps = new_canvas(ctx, counts[round], 1);
        for (int i = 0; i < ramps.width; i++)
            ramps.pixels[i] = (uint32_t)(i % 256) << i / 256 * 8;
        Recording recording = {.arena = ctx->arena};
        recording_add(&recording, &ramps);
        GifPalette palette = recording_palette(&recording);
        for (int i = 0; i < ramps.width; i++)
            assert_in_range(
                channel_gap(palette.colours[palette.index[ramps.pixels[i]]], ramps.pixels[i]), 0,
                gaps[round]);
    }
}

int main(void) {
    RUN_TESTS(TEST(a_sheet_has_eight_frames_of_each_clip), TEST(a_gaits_sheet_has_its_nine_poses),
              TEST(with_no_clip_the_sheet_has_the_bind_pose),
              TEST(a_clip_shows_its_face_whichever_way_it_heads),
              TEST(a_sword_through_the_ground_does_not_lower_the_floor),
              TEST(a_palette_keeps_few_colours_exactly_and_many_closely));
}
