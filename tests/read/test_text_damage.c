// The fuzzers' seeds as people save them, which changes nothing, and cut or altered, which gives a
// refusal or a sound scene.
#include "base/file.h"
#include "base/text.h"
#include "read/bvh/bvh.h"
#include "read/errors.h"
#include "read/gif/film.h"
#include "read/obj/obj.h"
#include "read/read.h"
#include "scene/poser.h"
#include "support/support.h"

static Bytes seed(Context *ctx, const char *name) {
    Bytes bytes;
    assert_ok(ctx,
              file_read(ctx, ctx->arena,
                        arena_printf(ctx->arena, PROJECT_ROOT "/fuzz/seeds/%s", name), &bytes));
    return bytes;
}

// Every name and position in a scene, as text.
static const char *describe(Arena *arena, const Scene *scene) {
    Buffer text = {.arena = arena};
    const Mesh *mesh = &scene->mesh;
    for (int j = 0; j < scene->joint_count; j++)
        buffer_printf(&text, "%s;", scene->joints[j].name);
    Poser poser = poser_new(arena, scene);
    for (int frame = 0; scene->clip_count && frame < scene->clips->frame_count; frame++) {
        int count;
        poser_seek(&poser, scene->clips, frame);
        const vec3s *points = poser_points(&poser, &count);
        for (int i = 0; i < count; i++)
            buffer_printf(&text, "%g %g %g;", points[i].x, points[i].y, points[i].z);
    }
    for (int t = 0; t < mesh->triangle_count; t++)
        buffer_printf(&text, "%s %g;", mesh->parts[mesh->triangle_parts[t]].mesh,
                      mesh->positions[mesh->triangles[t].corners[2]].x);
    buffer_printf(&text, "%d %d", mesh->line_count, mesh->quad_count);
    return buffer_string(&text);
}

static const char *result(Context *ctx, SourceReader *read, Bytes bytes) {
    Scene scene;
    assert_ok(ctx,
              read(ctx, &(Source){.path = temporary_path(ctx, "input"), .bytes = bytes}, &scene));
    return describe(ctx->arena, &scene);
}

static Bytes replaced(Arena *arena, Bytes text, uint8_t old, const char *new) {
    Buffer out = {.arena = arena};
    for (size_t i = 0; i < text.size; i++)
        buffer_add(&out, text.data[i] == old ? (const void *)new : &text.data[i],
                   text.data[i] == old ? strlen(new) : 1);
    return buffer_bytes(&out);
}

static Bytes as_utf16(Arena *arena, const char *text, bool big_endian) {
    Buffer out = {.arena = arena};
    for (uint32_t c = 0xFEFF; c; c = text_next(&text))
        buffer_u16(&out, big_endian ? (c >> 8 | c << 8) & 0xFFFF : c);
    return buffer_bytes(&out);
}

static void assert_saving_changes_nothing(Context *ctx, SourceReader *read, const char *name) {
    Arena *arena = ctx->arena;
    Bytes clean = seed(ctx, name);
    const char *text = text_decode(arena, clean);
    const Bytes variants[] = {
        string_bytes(arena_printf(arena, "\xEF\xBB\xBF%s", text)),
        as_utf16(arena, text, false),
        as_utf16(arena, text, true),
        replaced(arena, clean, '\n', "\r\n"),
        replaced(arena, clean, '\n', "\r"),
        replaced(arena, clean, '\n', " \n\n\t"),
        replaced(arena, clean, ' ', "\t "),
        replaced(arena, clean, '.', ","),
        {clean.data, clean.size - 1},
    };
    for (int i = 0; i < COUNT_OF(variants); i++)
        assert_string_equal(result(ctx, read, variants[i]), result(ctx, read, clean));
}

static void the_way_a_file_was_saved_changes_nothing(void **state) {
    assert_saving_changes_nothing(*state, read_obj, "obj/figure.obj");
    assert_saving_changes_nothing(*state, read_bvh, "bvh/step.bvh");
}

// Every truncation, and then seeded changes of a few bytes, each in memory of its exact size.
static void assert_damage_is_survived(Context *ctx, SourceReader *read, const char *name) {
    static const char likely[] = "0123456789-./e \n{}\xFF";
    enum { ALTERATIONS = 500 };
    Bytes clean = seed(ctx, name);
    const char *path = temporary_path(ctx, "input");
    uint64_t random = 7;
    int refusals = 0, trials = (int)clean.size + ALTERATIONS;
    for (int trial = 0; trial < trials; trial++) {
        Arena arena = {0};
        Context own = {.arena = &arena};
        size_t size = (size_t)min_int(trial, (int)clean.size);
        uint8_t *bytes = COPY(&arena, clean.data, size);
        for (int changes = size && size == clean.size ? 1 + trial % 3 : 0; changes > 0; changes--) {
            uint32_t bits = random_bits(&random);
            bytes[(bits >> 8) % size] = (uint8_t)likely[bits % sizeof likely];
        }
        Scene scene = {0};
        if (read(&own, &(Source){.path = path, .bytes = {bytes, size}}, &scene))
            assert_null(strstr(describe(&arena, &scene), "nan "));
        else
            refusals += own.error.kind && own.error.cause[0];
        arena_free(&arena);
    }
    assert_in_range(refusals, trials / 10, trials - 1);
}

static void damaged_text_is_survived(void **state) {
    assert_damage_is_survived(*state, read_obj, "obj/figure.obj");
    assert_damage_is_survived(*state, read_bvh, "bvh/step.bvh");
}

// The seed holds a folder's files, separated by "~".
static bool read_as_folder(Context *ctx, const Source *source, Scene *scene) {
    static const char *const names[] = {"f1.obj",      "f2.obj",     "f.mtl",
                                        "f1_skin.txt", "c_skel.txt", "c_hierarchy.txt"};
    const char *text = text_decode(ctx->arena, source->bytes),
               *folder = path_folder(ctx->arena, source->path);
    for (int i = 0; i < COUNT_OF(names); i++) {
        size_t size = strcspn(text, "~");
        OutputFile file = {arena_printf(ctx->arena, "%s/%s", folder, names[i]),
                           {(const uint8_t *)text, size}};
        assert_ok(ctx, files_write(ctx, &file, 1));
        text += size + (text[size] == '~');
    }
    return read_folder(ctx, folder, scene);
}

static void a_damaged_folder_is_survived(void **state) {
    assert_damage_is_survived(*state, read_as_folder, "folder/extract.txt");
}

static bool read_gif(Context *ctx, const Source *source, Scene *unused) {
    (void)unused;
    Film film;
    return read_film(ctx, source->bytes, &film);
}

static void a_damaged_gif_is_survived(void **state) {
    Context *ctx = *state;
    if (!read_gif(ctx, &(Source){.bytes = seed(ctx, "film/three.gif")}, NULL) &&
        ctx->error.kind == ERROR_UNAVAILABLE)
        skip();
    assert_damage_is_survived(ctx, read_gif, "film/three.gif");
    assert_read_error(ctx, ERROR_UNSUPPORTED,
                      read_gif(ctx, &(Source){.bytes = string_bytes("a letter")}, NULL),
                      "not a GIF");
    assert_read_error(ctx, ERROR_DAMAGED,
                      read_gif(ctx, &(Source){.bytes = string_bytes("GIF89a")}, NULL), "cut short");
}

int main(void) {
    RUN_TESTS(TEST(the_way_a_file_was_saved_changes_nothing), TEST(damaged_text_is_survived),
              TEST(a_damaged_folder_is_survived), TEST(a_damaged_gif_is_survived));
}
