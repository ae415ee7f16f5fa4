// The delta string: its alphabet, its error, and what it refuses.
#include "base/text.h"
#include "pack/alphabet.h"
#include "pack/delta.h"
#include "support/support.h"

enum { VERTICES = 4 };

// Four points on a random walk, with a line, a quad and a triangle between them.
static Scene random_walk(Context *ctx, int frames, float stride) {
    static lope_line line = {{0, 3}, 0.25f, 0x112233};
    static lope_quad quad = {{3, 2, 1, 0}, 0xFFEEDD};
    static lope_triangle triangle = {{0, 1, 2}, 0x112233};
    Clip *clips = NEW(ctx->arena, Clip, 2);
    uint64_t seed = 11;
    for (int c = 0; c < 2; c++) {
        vec3s *positions = NEW(ctx->arena, vec3s, VERTICES * frames);
        for (int i = 0; i < VERTICES * frames; i++)
            for (int axis = 0; axis < 3; axis++)
                positions[i].raw[axis] = random_between(&seed, -stride, stride) +
                                         (i < VERTICES ? 0 : positions[i - VERTICES].raw[axis]);
        clips[c] = (Clip){c ? "a \"b\", c; \xF0\x9F\x98\x80+100%!" : "walk", frames, 29.97f,
                          .positions = positions, .looping = (Looping)c};
    }
    Mesh mesh = {.vertex_count = VERTICES,
                 .positions = clips->positions,
                 .line_count = 1,
                 .quad_count = 1,
                 .triangle_count = 1,
                 .lines = &line,
                 .quads = &quad,
                 .triangles = &triangle};
    return (Scene){.clip_count = 2, .clips = clips, .mesh = mesh, .height = 2};
}

static void every_number_reads_back(void **state) {
    Context *ctx = *state;
    Buffer text = {.arena = ctx->arena};
    for (int number = -300; number <= 300; number++) {
        size_t before = text.size;
        alphabet_write(&text, number);
        if (number >= -ALPHABET_MAX_VALUE && number <= ALPHABET_MAX_VALUE)
            assert_int_equal(text.size - before, number < -26 || number > 26 ? 2 : 1);
    }
    const char *at = buffer_string(&text);
    assert_non_null(strstr(at, "cba.ABC"));
    for (int32_t number = -300, got; number <= 300; number++) {
        assert_true(alphabet_read(&at, &got));
        assert_int_equal(got, number);
    }
    const char *wrong[] = {"", "!", "()", "(-)", "(12", "(99999999999)", "\xC3\xA9"};
    for (int32_t i = 0, got; i < COUNT_OF(wrong); i++)
        assert_false(alphabet_read(&wrong[i], &got));
}

static void a_long_clip_does_not_drift(void **state) {
    Context *ctx = *state;
    Scene scene = random_walk(ctx, 5000, 0.2f), played;
    DeltaString string;
    assert_ok(ctx, delta_write(ctx, &scene, 0.002, &string));
    assert_ok(ctx, delta_read(ctx, string.text, &played));
    assert_true(string.error <= 0.002 && string.error > 0.0018);
    assert_null(strpbrk(string.text, " \"\\,;|\t\n"));
    for (int c = 0; c < 2; c++) {
        assert_string_equal(played.clips[c].name, scene.clips[c].name);
        assert_int_equal(played.clips[c].looping, scene.clips[c].looping);
        assert_near(played.clips[c].fps, 29.97, 1e-5);
        for (int i = 0; i < VERTICES * 5000; i++)
            assert_near_point(played.clips[c].positions[i], scene.clips[c].positions[i], 0.002);
    }
    assert_memory_equal(played.mesh.lines, scene.mesh.lines, sizeof(lope_line));
    assert_memory_equal(played.mesh.quads, scene.mesh.quads, sizeof(lope_quad));
    assert_memory_equal(played.mesh.triangles, scene.mesh.triangles, sizeof(lope_triangle));
}

// Version 1 as it was released. This string must open in every later version.
static void a_frozen_string_reads(void **state) {
    Context *ctx = *state;
    Scene scene;
    assert_ok(ctx, delta_read(ctx,
                              "deltaA(1000000)(1800000)BA(16711680)AABAJ..AFa+b%2CB(300000)B..(500)"
                              "....(1800).cba\xD5\x96..!",
                              &scene));
    assert_near(scene.height, 1.8, 1e-6);
    assert_int_equal(scene.mesh.lines[0].colour, 0xFF0000);
    assert_near(scene.mesh.lines[0].width, 0.018, 1e-6);
    assert_string_equal(scene.clips[0].name, "a b,");
    assert_near_point(scene.clips[0].travel, v3(0, 0, 0.5f), 1e-6);
    assert_near_point(scene.clips[0].positions[2], v3(-0.003f, -0.002f, -0.001f), 1e-6);
    assert_near_point(scene.clips[0].positions[3], v3(0.128f, 1.8f, 0), 1e-6);
}

static void a_cut_or_altered_string_is_refused_safely(void **state) {
    Context *ctx = *state;
    Scene scene = random_walk(ctx, 3, 0.05f), played;
    DeltaString string;
    assert_ok(ctx, delta_write(ctx, &scene, 0.001, &string));
    size_t length = strlen(string.text);
    for (size_t cut = strlen("delta"); cut < length; cut++) {
        const char *start = text_decode(ctx->arena, (Bytes){(const uint8_t *)string.text, cut});
        assert_refused(ctx, delta_read(ctx, start, &played), "cut short");
        if (cut + 1 < length)
            assert_refused(ctx,
                           delta_read(ctx,
                                      arena_printf(ctx->arena, "%s!",
                                                   arena_string(ctx->arena, string.text, cut)),
                                      &played),
                           "damaged");
    }
    uint64_t seed = 5;
    for (int i = 0; i < 3000; i++) {
        char *altered = arena_string(ctx->arena, string.text, length);
        size_t at = random_bits(&seed) % length;
        altered[at] = (char)('!' + random_bits(&seed) % 94);
        if (delta_read(ctx, text_decode(ctx->arena, string_bytes(altered)), &played))
            assert_true((int)played.mesh.lines[0].ends[1] < played.mesh.vertex_count);
    }
    assert_refused(ctx, delta_read(ctx, "deltaB...!", &played), "newer lope");
}

static void a_size_is_met_with_little_to_spare(void **state) {
    Context *ctx = *state;
    Scene scene = random_walk(ctx, 100, 0.05f);
    DeltaString string;
    assert_ok(ctx, delta_write_within(ctx, &scene, 4000, &string));
    assert_in_range(3 + strlen(string.text), 3900, 4000);
    assert_refused(ctx, delta_write_within(ctx, &scene, 100, &string), "the least");
    assert_refused(ctx, delta_write(ctx, &scene, 1e-9, &string), "the least");
}

int main(void) {
    RUN_TESTS(TEST(every_number_reads_back), TEST(a_long_clip_does_not_drift),
              TEST(a_frozen_string_reads), TEST(a_cut_or_altered_string_is_refused_safely),
              TEST(a_size_is_met_with_little_to_spare));
}
