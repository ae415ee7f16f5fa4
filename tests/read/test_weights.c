// A few bad skin weights are mended, and many are refused.
#include "read/errors.h"
#include "read/sample_files.h"

// Two bones, of which the upper rises a metre, and five vertices. The last is near the top one.
static const char *skinned(Context *ctx, const char *joints, const char *weights) {
    return arena_printf(
        ctx->arena,
        "'nodes':[{'children':[1]},{'translation':[0,1,0]},{'mesh':0,'skin':0}],"
        "'meshes':[{'primitives':[{'indices':<SCALAR:u16 0 1 2 2 3 4>,'attributes':{"
        " 'POSITION':<VEC3 0 0 0 1 0 0 1 1 0 0 2 0 0 2 .1>,"
        " 'JOINTS_0':<VEC4:u8 0 0 0 0 0 0 0 0 0 0 0 0 0 1 0 0 %s>,"
        " 'WEIGHTS_0':<VEC4 1 0 0 0 1 0 0 0 1 0 0 0 .25 .75 0 0 %s>}}]}],"
        "'skins':[{'joints':[0,1],'inverseBindMatrices':"
        " <MAT4 1 0 0 0 0 1 0 0 0 0 1 0 0 0 0 1  1 0 0 0 0 1 0 0 0 0 1 0 0 -1 0 1>}],"
        "'animations':[{'channels':[{'sampler':0,'target':{'node':1,'path':'translation'}}],"
        " 'samplers':[{'input':<SCALAR 0 1>,'output':<VEC3 0 1 0 0 2 0>}]}]",
        joints, weights);
}

static void assert_last_rises(Context *ctx, const char *joints, const char *weights, float metres) {
    ctx->notes.count = 0;
    Scene scene = gltf_scene(ctx, skinned(ctx, joints, weights));
    assert_near_point(vertex_at(ctx, &scene, 4, 1), v3(0, 2 + metres, 0.1f), 1e-5);
    assert_noted(ctx, "mended 1 vertex");
}

static void a_vertex_keeps_its_sound_weights(void **state) {
    assert_last_rises(*state, "1 0 0 0", ".5 nan 0 0", 1);
    assert_last_rises(*state, "1 0 0 0", ".5 inf 0 0", 1);
    assert_last_rises(*state, "1 0 0 0", "1.5 -.5 0 0", 1);
    assert_last_rises(*state, "1 9 0 0", ".5 .5 0 0", 1);
}

static void a_vertex_with_none_follows_the_nearest(void **state) {
    assert_last_rises(*state, "0 0 0 0", "nan nan nan nan", 0.75f);
    assert_last_rises(*state, "0 0 0 0", "-1 0 0 0", 0.75f);
    assert_last_rises(*state, "2 0 0 0", "1 0 0 0", 0.75f);
}

static void a_mesh_with_none_follows_the_nearest_bone(void **state) {
    Context *ctx = *state;
    const char *text = replaced(ctx, skinned(ctx, "1 0 0 0", "1 0 0 0"), "}}]}],",
                                "}}]},{'primitives':[{'attributes':{"
                                " 'POSITION':<VEC3 0 3 0 1 3 0 0 3 1>,"
                                " 'JOINTS_0':<VEC4:u8 7 0 0 0 7 0 0 0 7 0 0 0>,"
                                " 'WEIGHTS_0':<VEC4 1 0 0 0 1 0 0 0 1 0 0 0>}}]}],");
    Scene scene =
        gltf_scene(ctx, replaced(ctx, text, "'skin':0}", "'skin':0},{'mesh':1,'skin':0}"));
    assert_near_point(vertex_at(ctx, &scene, 5, 1), v3(0, 4, 0), 1e-5);
}

static void padding_and_rounding_are_no_fault(void **state) {
    Context *ctx = *state;
    gltf_scene(ctx, skinned(ctx, "1 0 255 0", "1 -1e-7 0 0"));
    assert_false(has_note(ctx, "mended"));
}

static void fbx_is_mended_too(void **state) {
    Context *ctx = *state;
    Scene clean = fbx_scene(ctx, fbx_arm(ctx));
    Scene mended = fbx_scene(ctx, replaced(ctx, fbx_arm(ctx), "a: 1,1 }", "a: 1,inf }"));
    assert_noted(ctx, "mended 1 vertex");
    assert_near_point(vertex_at(ctx, &mended, 1, 1), vertex_at(ctx, &clean, 1, 1), 0);
}

static void mostly_bad_weights_are_refused(void **state) {
    Context *ctx = *state;
    const char *text = replaced(ctx, skinned(ctx, "0 0 0 0", "nan 0 0 0"), "<VEC4 1 0 0 0 1",
                                "<VEC4 nan 0 0 0 -1");
    Scene scene;
    assert_read_error(ctx, ERROR_DAMAGED, read_sample(ctx, "a.glb", gltf_binary(ctx, text), &scene),
                      "3 of its 5 skinned vertices");
}

int main(void) {
    RUN_TESTS(TEST(a_vertex_keeps_its_sound_weights), TEST(a_vertex_with_none_follows_the_nearest),
              TEST(a_mesh_with_none_follows_the_nearest_bone),
              TEST(padding_and_rounding_are_no_fault), TEST(fbx_is_mended_too),
              TEST(mostly_bad_weights_are_refused));
}
