// Collada and rarer formats, through Assimp.
#include "base/file.h"
#include "base/text.h"
#include "read/errors.h"
#include "read/sample_files.h"

// The fuzzer's seed: a red triangle on one bone that rises, Z up and in centimetres.
static const char *collada(Context *ctx) {
    Bytes bytes;
    assert_ok(ctx,
              file_read(ctx, ctx->arena, PROJECT_ROOT "/fuzz/seeds/collada/triangle.dae", &bytes));
    return text_decode(ctx->arena, bytes);
}

#ifdef LOPE_WITH_ASSIMP

static void collada_brings_its_skin_its_clip_and_its_colour(void **state) {
    Context *ctx = *state;
    Scene scene;
    assert_ok(ctx, read_sample(ctx, "à b.DAE", string_bytes(collada(ctx)), &scene));
    assert_int_equal(scene.joint_count, 1);
    assert_string_equal(scene.joints[0].name, "bone");
    assert_string_equal(scene.clips[0].name, "");
    assert_near_point(vertex_at(ctx, &scene, 2, 1), v3(0, 1.5f, 0), 1e-5);
    assert_int_equal(scene.mesh.triangles[0].colour, 0xFF0000);
}

static void collada_reads_the_same_however_it_was_saved(void **state) {
    Context *ctx = *state;
    const char *text = replaced(ctx, replaced(ctx, collada(ctx), "'0.01'", "'0,01'"),
                                "0 0 0 100 0 0 0 0 100", "0 0 0 100 0 0 0 0 100,5");
    text = replaced(ctx, text, "name='red'", "name='red 1,2'");
    Buffer wide = {.arena = ctx->arena};
    buffer_text(&wide, "\xFF\xFE");
    for (; *text; text++)
        buffer_add(&wide, (char[]){*text, 0}, 2);
    Scene scene;
    assert_ok(ctx, read_sample(ctx, "a.dae", buffer_bytes(&wide), &scene));
    assert_near_point(vertex_at(ctx, &scene, 2, 1), v3(0, 1.505f, 0), 1e-5);
    assert_string_equal(scene.mesh.parts[0].material.name, "red 1,2");
}

static void a_material_may_glow_and_have_two_sides(void **state) {
    Context *ctx = *state;
    const char *text = replaced(ctx, collada(ctx), "<lambert>",
                                "<lambert><emission><color>0 0 1 1</color></emission>");
    text = replaced(ctx, text, "</technique></profile_COMMON>",
                    "</technique><extra><technique profile='GOOGLEEARTH'><double_sided>1"
                    "</double_sided></technique></extra></profile_COMMON>");
    Scene scene;
    assert_ok(ctx, read_sample(ctx, "a.dae", string_bytes(text), &scene));
    assert_int_equal(scene.mesh.triangles[0].colour, 0xFF00FF);
    assert_true(scene.mesh.parts[0].material.double_sided);
}

static void a_rarer_format_is_read(void **state) {
    Context *ctx = *state;
    Scene scene;
    assert_ok(ctx, read_sample(ctx, "a.off",
                               string_bytes("OFF\n4 1 0\n0 0 0\n1 0 0\n1 1 0\n0 1 0\n4 0 1 2 3\n"),
                               &scene));
    assert_int_equal(scene.mesh.triangle_count, 2);
}

static void what_assimp_cannot_read_gets_one_line(void **state) {
    Context *ctx = *state;
    Scene scene;
    assert_read_error(ctx, ERROR_UNSUPPORTED,
                      read_sample(ctx, "a.doc", string_bytes("a letter"), &scene), "no format");
    assert_read_error(
        ctx, ERROR_DAMAGED,
        read_sample(ctx, "a.dae", (Bytes){(const uint8_t *)collada(ctx), 900}, &scene),
        "export it");
    // This one makes Assimp 5.2 read far outside an array.
    const char *wild = replaced(ctx, collada(ctx), "<v>0 0", "<v>0 2000000000");
    assert_read_error(ctx, ERROR_DAMAGED, read_sample(ctx, "a.dae", string_bytes(wild), &scene),
                      "export it");
    assert_null(strchr(error_line(ctx), '\n'));
}

int main(void) {
    RUN_TESTS(TEST(collada_brings_its_skin_its_clip_and_its_colour),
              TEST(collada_reads_the_same_however_it_was_saved),
              TEST(a_material_may_glow_and_have_two_sides), TEST(a_rarer_format_is_read),
              TEST(what_assimp_cannot_read_gets_one_line));
}

#else

static void without_assimp_it_says_what_to_install(void **state) {
    Context *ctx = *state;
    Scene scene;
    assert_read_error(ctx, ERROR_UNAVAILABLE,
                      read_sample(ctx, "a.dae", string_bytes(collada(ctx)), &scene),
                      "libassimp-dev");
}

int main(void) {
    RUN_TESTS(TEST(without_assimp_it_says_what_to_install));
}

#endif
