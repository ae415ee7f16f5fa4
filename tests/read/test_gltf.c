// The glTF reader, on small files whose poses can be worked out on paper.
#include "base/file.h"
#include "read/errors.h"
#include "read/gltf/json.h"
#include "read/sample_files.h"

#include <unistd.h>

#define POINTS "'meshes':[{'primitives':[{'attributes':{'POSITION':<VEC3 1 0 0 0 1 0 0 0 1>}}]}]"

// Three points on a node with one channel.
static Scene animated(Context *ctx, const char *path, const char *sampler) {
    return gltf_scene(
        ctx, arena_printf(ctx->arena,
                          POINTS ",'nodes':[{'mesh':0}],'animations':[{'samplers':[{%s}],"
                                 "'channels':[{'sampler':0,'target':{'node':0,'path':'%s'}}]}]",
                          sampler, path));
}

static Mesh primitive(Context *ctx, const char *members) {
    return gltf_scene(ctx, arena_printf(ctx->arena,
                                        "'nodes':[{'mesh':0}],'meshes':[{'primitives':[{%s}]}]",
                                        members))
        .mesh;
}

static void an_arm_bends_and_bulges(void **state) {
    Context *ctx = *state;
    Scene scene = gltf_scene(ctx, gltf_arm(ctx));
    assert_int_equal(scene.joint_count, 2);
    assert_string_equal(scene.clips[0].name, "bend");
    assert_near_point(vertex_at(ctx, &scene, 3, 1), v3(-1, 1, 0), 1e-5);
    assert_near_point(vertex_at(ctx, &scene, 1, 1), v3(1, 0, 0.9f), 1e-5);
    assert_int_equal(scene.mesh.triangles[0].colour, 0xFF0000);
}

static void any_number_of_weights_are_merged_sorted_and_normalised(void **state) {
    Mesh mesh =
        gltf_scene(
            *state,
            "'nodes':[{},{},{},{},{},{},{'mesh':0,'skin':0}],'skins':[{'joints':[0,1,2,3,4,5]}],"
            "'meshes':[{'primitives':[{'mode':0,'attributes':{'POSITION':<VEC3 0 0 0>,"
            "'JOINTS_0':<VEC4:u8 0 1 2 3>,'WEIGHTS_0':<VEC4 1 2 3 4>,"
            "'JOINTS_1':<VEC4:u16 4 5 0 999>,'WEIGHTS_1':<VEC4 5 6 7 0>}}]}]")
            .mesh;
    const Influence want[] = {{0, 8}, {5, 6}, {4, 5}, {3, 4}, {2, 3}, {1, 2}};
    assert_int_equal(mesh.first_influence[1], COUNT_OF(want));
    for (int i = 0; i < COUNT_OF(want); i++) {
        assert_int_equal(mesh.influences[i].joint, want[i].joint);
        assert_near(mesh.influences[i].weight, want[i].weight / 28, 1e-6);
    }
}

static void a_hat_follows_its_bone_and_an_empty_leaf_is_a_joint(void **state) {
    Context *ctx = *state;
    const char *arm =
        replaced(ctx, gltf_arm(ctx), "'name':'lower'", "'name':'lower','children':[3,4]");
    arm = replaced(ctx, arm, "'skin':0}",
                   "'skin':0},{'mesh':0,'translation':[0,1,0]},{'name':'end'}");
    Scene scene = gltf_scene(ctx, arm);
    assert_int_equal(scene.joint_count, 3);
    assert_string_equal(scene.joints[2].name, "end");
    assert_near_point(vertex_at(ctx, &scene, 4, 1), v3(-1, 1, 0), 1e-5);
}

static void a_clip_without_a_skin_still_has_its_skeleton(void **state) {
    Scene scene = gltf_scene(
        *state,
        "'nodes':[{'children':[1],'scale':[2,2,2]},{'name':'hips','children':[2]},{'translation':[0,1,0]}],"
        "'animations':[{'channels':[{'sampler':0,'target':{'node':1,'path':'translation'}}],"
        "'samplers':[{'input':<SCALAR 0 1>,'output':<VEC3 0 0 0 0 0 1>}]}]");
    assert_int_equal(scene.joint_count, 2);
    assert_false(scene.has_bind_pose);
    assert_near(scene.joints[1].rest.translation.y, 2, 1e-6);
}

static void frames_start_at_the_first_key_and_come_at_the_commonest_spacing(void **state) {
    Context *ctx = *state;
    Scene scene =
        animated(ctx, "translation",
                 "'input':<SCALAR 2 2.04 2.08 2.2>,'output':<VEC3 0 0 1 0 0 2 0 0 3 0 0 9>");
    assert_near(scene.clips[0].fps, 25, 0);
    assert_int_equal(scene.clips[0].frame_count, 6);
    assert_near(vertex_at(ctx, &scene, 0, 0).z, 1, 1e-6);
    assert_near(vertex_at(ctx, &scene, 0, 0.12).z, 5, 1e-4);
}

static void sparse_keys_all_fall_on_frames(void **state) {
    Context *ctx = *state;
    Scene scene =
        animated(ctx, "translation", "'input':<SCALAR 0 .3 1>,'output':<VEC3 0 0 0 0 0 1 0 0 0>");
    assert_int_equal(scene.clips[0].frame_count, 11);
    assert_near(vertex_at(ctx, &scene, 0, 0.3).z, 1, 1e-5);
}

static void a_step_stays_sudden(void **state) {
    Context *ctx = *state;
    Scene scene = animated(
        ctx, "translation",
        "'interpolation':'STEP','input':<SCALAR 0 .5 1>,'output':<VEC3 0 0 0 0 0 1 0 0 2>");
    assert_near(vertex_at(ctx, &scene, 0, 0.48).z, 0, 1e-6);
    assert_near(vertex_at(ctx, &scene, 0, 0.5).z, 1, 1e-6);
}

static void a_cubic_spline_keeps_its_shape_between_keys(void **state) {
    Context *ctx = *state;
    Scene scene = animated(ctx, "translation",
                           "'interpolation':'CUBICSPLINE','input':<SCALAR 0 2>,"
                           "'output':<VEC3 0 0 7 0 0 0 0 0 0  0 0 1.5 0 0 1 0 0 7>");
    for (int i = 0; i <= 37; i++) {
        double t = i / 37.0;
        assert_near(vertex_at(ctx, &scene, 0, 2 * t).z, t * t * t, 1e-3);
    }
}

static void rotations_are_slerped_along_the_shorter_arc(void **state) {
    Context *ctx = *state;
    Scene scene =
        animated(ctx, "rotation", "'input':<SCALAR 0 1>,'output':<VEC4 0 0 0 1 0 0 -.8660254 -.5>");
    for (int i = 0; i <= 37; i++) {
        float angle = glm_rad(120) * i / 37;
        assert_near_point(vertex_at(ctx, &scene, 0, i / 37.0), v3(cosf(angle), sinf(angle), 0),
                          1e-3);
    }
}

static void default_morph_weights_are_baked_into_the_mesh(void **state) {
    Context *ctx = *state;
    const char *arm = replaced(ctx, gltf_arm(ctx), "'skin':0}", "'skin':0,'weights':[0.5]}");
    Scene scene = gltf_scene(ctx, arm);
    assert_near(scene.mesh.positions[1].z, 0.5, 1e-6);
    assert_near(vertex_at(ctx, &scene, 1, 0).z, 0, 1e-6);
    scene = gltf_scene(ctx, replaced(ctx, arm, "'path':'weights'", "'path':'pointer'"));
    assert_int_equal(scene.mesh.morph_count, 0);
    assert_near(vertex_at(ctx, &scene, 1, 0).z, 0.5, 1e-6);
}

static void accessors_may_be_strided_quantized_and_sparse(void **state) {
    Mesh mesh =
        gltf_scene(
            *state,
            "'extras':[<SCALAR:u16 9 32767 0 32769 9 9 0 16384 0 9>,<SCALAR:u16 1 0 0 0 32767>],"
            "'bufferViews':[{'buffer':0,'byteLength':20,'byteStride':10},{'buffer':0,'byteOffset':20,'byteLength':10}],"
            "'accessors':[{'bufferView':0,'byteOffset':2,'type':'VEC3','componentType':5122,'normalized':true,'count':2},"
            " {'type':'VEC3','componentType':5123,'count':2,'sparse':{'count':1,"
            "  'indices':{'bufferView':1,'componentType':5123},'values':{'bufferView':1,'byteOffset':4}}}],"
            "'nodes':[{'mesh':0}],'meshes':[{'primitives':[{'attributes':{'POSITION':0}},{'attributes':{'POSITION':1}}]}]")
            .mesh;
    const vec3s want[] = {{{1, 0, -1}}, {{0, 0.5f, 0}}, {{0, 0, 0}}, {{0, 0, 32767}}};
    assert_int_equal(mesh.vertex_count, 4);
    for (int v = 0; v < 4; v++)
        assert_near_point(mesh.positions[v], want[v], 1e-4);
}

static void strips_fans_and_lines_are_unrolled(void **state) {
    Context *ctx = *state;
    const int lines[] = {0, 2, 4, 3, 0, 0, 0}, triangles[] = {0, 0, 0, 0, 1, 2, 2};
    for (int mode = 0; mode < COUNT_OF(lines); mode++) {
        const char *corners = mode == 6 ? "0 0 0 1 0 0 1 1 0 0 1 0" : "0 0 0 1 0 0 0 1 0 1 1 0";
        Mesh mesh =
            primitive(ctx, arena_printf(ctx->arena, "'mode':%d,'attributes':{'POSITION':<VEC3 %s>}",
                                        mode, corners));
        assert_int_equal(mesh.line_count, lines[mode]);
        assert_int_equal(mesh.triangle_count, triangles[mode]);
        for (int t = 0; t < mesh.triangle_count; t++) {
            const uint32_t *c = mesh.triangles[t].corners;
            const vec3s *p = mesh.positions;
            assert_near(
                glms_cross(glms_vec3_sub(p[c[1]], p[c[0]]), glms_vec3_sub(p[c[2]], p[c[0]])).z, 1,
                1e-6);
        }
    }
}

static void colours_multiply_in_linear_light(void **state) {
    Context *ctx = *state;
    Mesh mesh = primitive(
        ctx,
        "'attributes':{'POSITION':<VEC3 1 0 0 0 1 0 0 0 1>,'COLOR_0':<VEC3 1 .5 0 1 .5 0 1 .5 0>}");
    assert_int_equal(mesh.triangles[0].colour, 0xFFBC00);
    const char *arm =
        replaced(ctx, gltf_arm(ctx), "{'index':0}",
                 "{'index':0,'extensions':{'KHR_texture_transform':{'offset':[1.5,0]}}},"
                 "'baseColorFactor':[1,0.5,1,1]");
    assert_int_equal(gltf_scene(ctx, arm).mesh.triangles[0].colour, 0x00BC00);
}

static bool read_with_buffer(Context *ctx, const char *uri, Scene *scene) {
    const char *text =
        gltf_text(ctx, arena_printf(ctx->arena,
                                    "'buffers':[{'uri':'%s'}],'nodes':[{'mesh':0}]," POINTS, uri));
    return read_sample(ctx, "model/a.gltf", string_bytes(text), scene);
}

static void buffers_are_read_only_from_the_file_s_own_folder_and_below(void **state) {
    Context *ctx = *state;
    static const uint8_t zeros[36];
    Scene scene;
    const char *private = temporary_file(ctx, "private.bin", (Bytes){zeros, sizeof zeros});
    temporary_file(ctx, "model/data/à b.bin", (Bytes){zeros, sizeof zeros});
    assert_int_equal(symlink(private, temporary_path(ctx, "model/link.bin")), 0);
    assert_ok(ctx, read_with_buffer(ctx, "./data/%C3%A0%20b.bin", &scene));
    const char *const outside[] = {"../private.bin",     "data/../../private.bin",
                                   "%2E%2E/private.bin", "..%5Cprivate.bin",
                                   "link.bin",           private};
    for (int i = 0; i < COUNT_OF(outside); i++)
        assert_read_error(ctx, ERROR_FILE, read_with_buffer(ctx, outside[i], &scene),
                          "outside its own folder");
    assert_read_error(ctx, ERROR_FILE, read_with_buffer(ctx, "gone.bin", &scene),
                      "gone.bin, which is missing");
    assert_read_error(ctx, ERROR_FILE, read_with_buffer(ctx, "data", &scene), "not a file");
}

static void names_keep_their_escapes_and_emoji(void **state) {
    Context *ctx = *state;
    Scene scene = gltf_scene(ctx, replaced(ctx, gltf_arm(ctx), "lower",
                                           "\\\"a\\\", </script> \\u00e9\\ud83e\\uddb4\\\\"));
    assert_string_equal(scene.joints[1].name, "\"a\", </script> é🦴\\");
}

static void only_well_formed_json_is_taken(void **state) {
    Context *ctx = *state;
    const Json *root;
    assert_ok(ctx, json_parse(ctx, ctx->arena,
                              string_bytes("\xEF\xBB\xBF {\"a\":[true,null,-1e2,{}]}\r\n"), &root));
    assert_near(json_number(json_at(json_get(root, "a"), 2), 0), -100, 0);
    const char *const broken[] = {"{\"a\"}", "{\"a\":NaN}", "{\"a\":1,5}", "[\"a\":1]",
                                  "[1 2]",   "{}{}",        "[1e999]",     "[nul]"};
    for (int i = 0; i < COUNT_OF(broken); i++)
        assert_read_error(ctx, ERROR_DAMAGED,
                          json_parse(ctx, ctx->arena, string_bytes(broken[i]), &root),
                          "broken JSON");
}

static void real_characters_keep_their_joints_and_frames(void **state) {
    Context *ctx = *state;
    static const struct {
        const char *file;
        int joints, clip, frames;
    } cases[] = {{"mixamo-xbot/xbot.glb", 67, 3, 22},
                 {"khronos/fox.glb", 24, 2, 29},
                 {"kaykit/knight.glb", 41, 0, 33}};
    for (int i = 0; i < COUNT_OF(cases); i++) {
        Scene scene = real_file(ctx, cases[i].file);
        assert_int_equal(scene.joint_count, cases[i].joints);
        assert_int_equal(scene.clips[cases[i].clip].frame_count, cases[i].frames);
    }
}

int main(void) {
    RUN_TESTS(TEST(an_arm_bends_and_bulges),
              TEST(any_number_of_weights_are_merged_sorted_and_normalised),
              TEST(a_hat_follows_its_bone_and_an_empty_leaf_is_a_joint),
              TEST(a_clip_without_a_skin_still_has_its_skeleton),
              TEST(frames_start_at_the_first_key_and_come_at_the_commonest_spacing),
              TEST(sparse_keys_all_fall_on_frames), TEST(a_step_stays_sudden),
              TEST(a_cubic_spline_keeps_its_shape_between_keys),
              TEST(rotations_are_slerped_along_the_shorter_arc),
              TEST(default_morph_weights_are_baked_into_the_mesh),
              TEST(accessors_may_be_strided_quantized_and_sparse),
              TEST(strips_fans_and_lines_are_unrolled), TEST(colours_multiply_in_linear_light),
              TEST(buffers_are_read_only_from_the_file_s_own_folder_and_below),
              TEST(names_keep_their_escapes_and_emoji), TEST(only_well_formed_json_is_taken),
              TEST(real_characters_keep_their_joints_and_frames));
}
