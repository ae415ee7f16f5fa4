// Folders of fbx-extract text.
#include "read/errors.h"
#include "read/extract/extract.h"
#include "scene/poser.h"
#include "support/support.h"

// Bone 0 is a hand a metre above bone 1, its arm. In frame 1 both have turned a quarter about Z.
#define BIND "0 0 0 1  0 100 0   0 0 0 1  0 0 0\n"
#define TURNED "0 0 .70710678 .70710678  -100 0 0   0 0 .70710678 .70710678  0 0 0\n"

static void write_text(Context *ctx, const char *name, const char *text) {
    temporary_file(ctx, name, string_bytes(text));
}

static void write_arm(Context *ctx) {
    write_text(ctx, "arm.obj", "v 0 200 0\nv 10 0 0\nv 0 0 10\nf 1 2 3\n");
    write_text(ctx, "arm_skin.txt", "# weights\n3 2 2\n1 0 1\n2 0 1 1 3\n0\n");
    write_text(ctx, "Wave_skel.txt", "# poses\n2 2\n" BIND BIND TURNED);
    write_text(ctx, "Wave_skel_local.txt", "not needed");
}

static void write_hierarchy(Context *ctx) {
    write_text(ctx, "Wave_hierarchy.txt", "2\n0 1 EULER_XYZ left hand\n1 -1 EULER_XYZ arm\n");
}

static bool read_all(Context *ctx, Scene *scene) {
    return read_extract(ctx, temporary_path(ctx, ""), scene);
}

static void assert_waves(Context *ctx, const Scene *scene) {
    Poser poser = poser_new(ctx->arena, scene);
    poser_seek(&poser, scene->clips, 1);
    const vec3s *vertices = poser_vertices(&poser);
    assert_near_point(vertices[0], v3(-2, 0, 0), 1e-5);
    assert_near_point(vertices[1], v3(0, 0.1f, 0), 1e-5);
    assert_near_point(vertices[2], v3(0, 0, 0.1f), 1e-5);
}

static void without_a_hierarchy_every_bone_is_a_root(void **state) {
    Context *ctx = *state;
    Scene scene;
    assert_false(is_extract_folder(ctx, temporary_path(ctx, "")));
    write_arm(ctx);
    assert_true(is_extract_folder(ctx, temporary_path(ctx, "")));
    assert_ok(ctx, read_all(ctx, &scene));
    assert_true(scene.joints[0].parent == NO_JOINT && scene.joints[1].parent == NO_JOINT);
    assert_string_equal(scene.clips[0].name, "Wave");
    assert_noted(ctx, "every bone is a root");
    assert_waves(ctx, &scene);
}

static void a_hierarchy_gives_names_and_local_poses(void **state) {
    Context *ctx = *state;
    Scene scene;
    write_arm(ctx);
    write_hierarchy(ctx);
    assert_ok(ctx, read_all(ctx, &scene));
    assert_string_equal(scene.joints[1].name, "left hand");
    assert_int_equal(scene.joints[1].parent, 0);
    assert_near_point(scene.clips[0].poses[3].translation, v3(0, 1, 0), 1e-6);
    const Influence *heaviest = &scene.mesh.influences[scene.mesh.first_influence[1]];
    assert_true(heaviest->joint == 0 && heaviest->weight == 0.75f);
    assert_waves(ctx, &scene);
}

static void meshes_are_joined_and_keep_their_names(void **state) {
    Context *ctx = *state;
    Scene scene;
    write_arm(ctx);
    write_text(ctx, "ring.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 -1\n");
    write_text(ctx, "ring_skin.txt", "3 2 1\n1 0 1\n1 0 1\n1 0 1");
    write_text(ctx, "stray.obj", "v 0 0 0");
    assert_ok(ctx, read_all(ctx, &scene));
    assert_memory_equal(scene.mesh.triangles[1].corners, ((uint32_t[]){3, 4, 5}),
                        sizeof(uint32_t[3]));
    assert_string_equal(scene.mesh.parts[scene.mesh.triangle_parts[1]].mesh, "ring");
    assert_noted(ctx, "skipped stray.obj");
}

static void a_damaged_file_is_named(void **state) {
    static const struct {
        const char *file, *text;
        ErrorKind kind;
        const char *words;
    } cases[] = {
        {"Wave_hierarchy.txt", "2\n0 1 E a\n1 0 E b", ERROR_DAMAGED, "cycle"},
        {"Wave_hierarchy.txt", "2\n0 -1 E a\n0 0 E b", ERROR_DAMAGED, "line 3"},
        {"Wave_hierarchy.txt", "99999999\n", ERROR_LIMIT, "limit"},
        {"Wave_hierarchy.txt", "-1\n", ERROR_DAMAGED, "has -1 bones"},
        {"Wave_skel.txt", "0 2\n" BIND, ERROR_DAMAGED, "has 0 frames"},
        {"Wave_skel.txt", "3 2\n" BIND BIND, ERROR_DAMAGED, "should have 3 frames"},
        {"Wave_skel.txt", "1 3\n" BIND BIND, ERROR_DAMAGED, "has 3 bones, but"},
        {"Wave_skel.txt", "1 2\n" BIND "0 0 0 1", ERROR_DAMAGED, "cut short"},
        {"arm_skin.txt", "4 2 1\n", ERROR_DAMAGED, "4 vertices, but its mesh has 3"},
        {"arm_skin.txt", "3 2 1\n1 2 1\n1 0 nan\n1 0 1", ERROR_DAMAGED, "2 of its 3 skinned"},
        {"arm_skin.txt", "3 2 1\n999999999 0 1", ERROR_DAMAGED, "cut short"},
    };
    Context *ctx = *state;
    for (int i = 0; i < COUNT_OF(cases); i++) {
        Scene scene;
        write_arm(ctx);
        write_hierarchy(ctx);
        write_text(ctx, cases[i].file, cases[i].text);
        assert_read_error(ctx, cases[i].kind, read_all(ctx, &scene), cases[i].words);
        assert_non_null(strstr(error_line(ctx), cases[i].file));
    }
}

static void a_real_hierarchy_leaves_bones_of_fixed_length(void **state) {
    Context *ctx = *state;
    Scene scene;
    assert_ok(ctx, read_extract(ctx, corpus_path(ctx, "fbx-extract-local"), &scene));
    assert_true(scene.joint_count == 72 && scene.clips[0].frame_count == 36);
    for (int i = 0; i < 72 * 36; i++)
        if (i % 72)
            assert_near_point(scene.clips[0].poses[i].translation,
                              scene.joints[i % 72].rest.translation, 1e-4);
}

static void a_few_bad_weights_are_mended(void **state) {
    Context *ctx = *state;
    write_arm(ctx);
    write_text(ctx, "arm_skin.txt", "3 2 2\n1 0 1\n1 1 1\n2 0 -nan 7 1\n");
    Scene scene;
    assert_ok(ctx, read_extract(ctx, temporary_path(ctx, ""), &scene));
    const Influence *last = &scene.mesh.influences[scene.mesh.first_influence[2]];
    assert_true(last->joint == 1 && last->weight == 1);
    assert_noted(ctx, "mended 1 vertex");
}

int main(void) {
    RUN_TESTS(TEST(a_few_bad_weights_are_mended), TEST(without_a_hierarchy_every_bone_is_a_root),
              TEST(a_hierarchy_gives_names_and_local_poses),
              TEST(meshes_are_joined_and_keep_their_names), TEST(a_damaged_file_is_named),
              TEST(a_real_hierarchy_leaves_bones_of_fixed_length));
}
