// Baking: whatever a file does with scales, mirrors and bind poses, its vertices land where direct
// skinning of the file's own nodes puts them, on a skeleton whose rest has no scale.
#include "read/sample_files.h"

enum { NODES = 7, MESHES = 2, VERTICES = 6, FRAMES = 4, FPS = 25 };

// What a random character may contain.
typedef struct RandomFeatures {
    bool uneven_scales, mirrors, separate_binds;
} RandomFeatures;

// Node 0 is an armature that is no bone. Each mesh is skinned to all the others.
typedef struct RandomCharacter {
    int parents[NODES];
    Transform poses[1 + FRAMES][NODES]; // the default pose, and then the keys
    mat4s inverses[MESHES][NODES];
    vec3s positions[VERTICES];
} RandomCharacter;

static vec3s random_vector(uint64_t *seed, float low, float high) {
    vec3s v;
    for (int i = 0; i < 3; i++)
        v.raw[i] = random_between(seed, low, high);
    return v;
}

static Transform random_transform(uint64_t *seed, RandomFeatures features) {
    Transform t = {.translation = random_vector(seed, -1, 1)};
    vec3s axis = random_vector(seed, -1, 1);
    t.rotation = glms_quatv(random_between(seed, -3, 3), axis);
    t.scale = random_vector(seed, 0.7f, 1.4f);
    if (!features.uneven_scales)
        t.scale = glms_vec3_broadcast(t.scale.x);
    if (features.mirrors && random_bits(seed) % 3 == 0)
        t.scale.y = -t.scale.y;
    return t;
}

static mat4s world_of(const RandomCharacter *character, const Transform *pose, int node) {
    mat4s local = transform_matrix(pose[node]);
    return node ? glms_mat4_mul(world_of(character, pose, character->parents[node]), local) : local;
}

static RandomCharacter random_character(uint64_t seed, RandomFeatures features) {
    RandomCharacter character = {0};
    for (int n = 0; n < NODES; n++) {
        character.parents[n] = n ? (int)(random_bits(&seed) % (unsigned)n) : -1;
        for (int f = 0; f <= FRAMES; f++)
            character.poses[f][n] = random_transform(&seed, features);
    }
    Transform bound[NODES];
    for (int m = 0; m < MESHES; m++) {
        mat4s space = transform_matrix(random_transform(&seed, features));
        for (int n = 0; n < NODES; n++) {
            if (!m || features.separate_binds)
                bound[n] = random_transform(&seed, features);
            character.inverses[m][n] =
                glms_mat4_mul(glms_mat4_inv(world_of(&character, bound, n)), space);
        }
    }
    for (int v = 0; v < VERTICES; v++)
        character.positions[v] = random_vector(&seed, -1, 1);
    return character;
}

static void put_numbers(Buffer *out, const float *numbers, int count, const char *between) {
    for (int i = 0; i < count; i++)
        buffer_printf(out, "%s%.9g", i || *between == ' ' ? between : "", numbers[i]);
}

static const char *const PATHS[] = {"translation", "rotation", "scale"};

static void put_part(Buffer *out, const Transform *t, int part, const char *between) {
    const float *parts[] = {t->translation.raw, t->rotation.raw, t->scale.raw};
    put_numbers(out, parts[part], part == 1 ? 4 : 3, between);
}

static void put_nodes(Buffer *out, const RandomCharacter *character) {
    buffer_text(out, "'nodes':[");
    for (int n = 0; n < NODES; n++) {
        buffer_text(out, "{'children':[");
        for (int child = 0, count = 0; child < NODES; child++)
            if (character->parents[child] == n)
                buffer_printf(out, "%s%d", count++ ? "," : "", child);
        for (int part = 0; part < 3; part++) {
            buffer_printf(out, "],'%s':[", PATHS[part]);
            put_part(out, &character->poses[0][n], part, ",");
        }
        buffer_text(out, "]},");
    }
    buffer_text(out, "{'mesh':0,'skin':0},{'mesh':0,'skin':1}],'animations':[{'samplers':[");
    for (int i = 0; i < 3 * NODES; i++) {
        buffer_printf(out, "%s{'input':<SCALAR 0 .04 .08 .12>,'output':<VEC%d", i ? "," : "",
                      3 + (i % 3 == 1));
        for (int f = 1; f <= FRAMES; f++)
            put_part(out, &character->poses[f][i / 3], i % 3, " ");
        buffer_text(out, ">}");
    }
    buffer_text(out, "],'channels':[");
    for (int i = 0; i < 3 * NODES; i++)
        buffer_printf(out, "%s{'sampler':%d,'target':{'node':%d,'path':'%s'}}", i ? "," : "", i,
                      i / 3, PATHS[i % 3]);
    buffer_text(out, "]}]");
}

// Vertex v follows bones v and v + 1, a quarter and three quarters.
static Scene read_random_character(Context *ctx, const RandomCharacter *character) {
    Buffer out = {.arena = ctx->arena};
    put_nodes(&out, character);
    for (int m = 0; m < MESHES; m++) {
        buffer_printf(&out, "%s{'joints':[1,2,3,4,5,6],'inverseBindMatrices':<MAT4",
                      m ? "," : ",'skins':[");
        for (int column = 4; column < 4 * NODES; column++)
            put_numbers(&out, character->inverses[m][column / 4].raw[column % 4], 4, " ");
        buffer_text(&out, ">}");
    }
    buffer_text(&out, "],'meshes':[{'primitives':[{'attributes':{'POSITION':<VEC3");
    for (int v = 0; v < VERTICES; v++)
        put_numbers(&out, character->positions[v].raw, 3, " ");
    buffer_text(
        &out,
        ">,'JOINTS_0':<VEC4:u8 0 1 0 0 1 2 0 0 2 3 0 0 3 4 0 0 4 5 0 0 5 0 0 0>,'WEIGHTS_0':<VEC4");
    for (int v = 0; v < VERTICES; v++)
        buffer_text(&out, " .25 .75 0 0");
    buffer_text(&out, ">}}]}]");
    Scene scene;
    assert_ok(ctx, read_sample(ctx, "random.glb", gltf_binary(ctx, buffer_string(&out)), &scene));
    return scene;
}

static vec3s reference_skinning(const RandomCharacter *character, int frame, int mesh, int v) {
    vec3s sum = v3(0, 0, 0);
    for (int i = 0; i < 2; i++) {
        int node = 1 + (v + i) % (NODES - 1);
        mat4s matrix = glms_mat4_mul(world_of(character, character->poses[1 + frame], node),
                                     character->inverses[mesh][node]);
        sum = glms_vec3_muladds(matrix_point(matrix, character->positions[v]), i ? 0.75f : 0.25f,
                                sum);
    }
    return sum;
}

// Returns the most joints that any of the characters needed.
static int check_random_characters(Context *ctx, RandomFeatures features) {
    int most = 0;
    for (uint64_t seed = 1; seed <= 25; seed++) {
        RandomCharacter character = random_character(seed, features);
        Scene scene = read_random_character(ctx, &character);
        assert_int_equal(scene.clips[0].frame_count, FRAMES);
        for (int j = 0; j < scene.joint_count; j++)
            assert_near_point(scene.joints[j].rest.scale, v3(1, 1, 1), 0);
        for (int f = 0; f < FRAMES; f++)
            for (int v = 0; v < MESHES * VERTICES; v++)
                assert_near_point(vertex_at(ctx, &scene, v, (double)f / FPS),
                                  reference_skinning(&character, f, v / VERTICES, v % VERTICES),
                                  1e-3);
        most = max_int(most, scene.joint_count);
    }
    return most;
}

static void uniform_scales_and_mirrors_need_no_helpers(void **state) {
    assert_int_equal(check_random_characters(*state, (RandomFeatures){.mirrors = true}), NODES - 1);
}

static void uneven_scales_shear_exactly(void **state) {
    Context *ctx = *state;
    check_random_characters(ctx, (RandomFeatures){.uneven_scales = true, .mirrors = true});
    assert_noted(ctx, "helper joints");
}

static void meshes_bound_in_different_poses_each_keep_theirs(void **state) {
    check_random_characters(*state, (RandomFeatures){.separate_binds = true});
    check_random_characters(
        *state, (RandomFeatures){.uneven_scales = true, .mirrors = true, .separate_binds = true});
}

static void a_scaled_and_turned_armature_folds_into_an_upright_rest(void **state) {
    Context *ctx = *state;
    const char *arm =
        replaced(ctx, gltf_arm(ctx), "'skin':0}],'scenes':[{'nodes':[0,2]}]",
                 "'skin':0},{'children':[0,2],'scale':[0.01,0.01,0.01],'rotation':[0,1,0,0]}]");
    Scene scene = gltf_scene(ctx, arm);
    assert_int_equal(scene.joint_count, 2);
    assert_near_point(scene.mesh.positions[2], v3(-0.01f, 0.02f, 0), 1e-7);
    assert_near_point(scene.joints[1].rest.translation, v3(0, 0.01f, 0), 1e-7);
    assert_near_point(scene.clips[0].poses[0].scale, v3(1, 1, 1), 0);
}

static void a_prop_that_starts_hidden_by_a_zero_scale_can_appear(void **state) {
    Context *ctx = *state;
    Scene scene = gltf_scene(
        ctx, "'nodes':[{'mesh':0,'scale':[0,0,0]}],"
             "'meshes':[{'primitives':[{'attributes':{'POSITION':<VEC3 1 0 0 0 1 0 0 0 1>}}]}],"
             "'animations':[{'channels':[{'sampler':0,'target':{'node':0,'path':'scale'}}],"
             "'samplers':[{'input':<SCALAR 0 1>,'output':<VEC3 0 0 0 2 2 2>}]}]");
    assert_near_point(vertex_at(ctx, &scene, 0, 0), v3(0, 0, 0), 1e-6);
    assert_near_point(vertex_at(ctx, &scene, 0, 0.75), v3(1.5f, 0, 0), 1e-6);
}

static void a_posed_skin_without_takes_gets_its_pose_as_a_clip(void **state) {
    Context *ctx = *state;
    const char *still = replaced(ctx, gltf_arm(ctx), "'animations'", "'unused'");
    assert_int_equal(gltf_scene(ctx, still).clip_count, 0);
    Scene scene = gltf_scene(ctx, replaced(ctx, still, "'lower'", "'lower','rotation':[0,0,1,0]"));
    assert_near_point(scene.mesh.positions[3], v3(0, 2, 0), 1e-6);
    assert_near_point(vertex_at(ctx, &scene, 3, 0), v3(0, 0, 0), 1e-6);
}

static void limbs_that_the_skin_leaves_out_are_still_joints(void **state) {
    Context *ctx = *state;
    enum { HIPS = 3, LAST_FOOT = 9, JOINTS = 9 };
    const char *file =
        replaced(ctx, gltf_arm(ctx), "'skin':0}],'scenes':[{'nodes':[0,2]}]",
                 "'skin':0},{'name':'hips','children':[0,4,7]},"
                 "{'children':[5]},{'children':[6]},{},{'children':[8]},{'children':[9]},{}],"
                 "'scenes':[{'nodes':[3,2]}]");
    Scene still = gltf_scene(ctx, file);
    assert_int_equal(still.joint_count, 2);
    assert_true(still.has_bind_pose);
    for (int node = HIPS; node <= LAST_FOOT; node++)
        file = replaced(
            ctx, file, "'channels':[",
            arena_printf(ctx->arena,
                         "'channels':[{'sampler':0,'target':{'node':%d,'path':'rotation'}},",
                         node));
    Scene moving = gltf_scene(ctx, file);
    assert_int_equal(moving.joint_count, JOINTS);
    assert_string_equal(moving.joints[0].name, "hips");
    assert_false(moving.has_bind_pose);
}

int main(void) {
    RUN_TESTS(TEST(uniform_scales_and_mirrors_need_no_helpers), TEST(uneven_scales_shear_exactly),
              TEST(meshes_bound_in_different_poses_each_keep_theirs),
              TEST(a_scaled_and_turned_armature_folds_into_an_upright_rest),
              TEST(a_prop_that_starts_hidden_by_a_zero_scale_can_appear),
              TEST(limbs_that_the_skin_leaves_out_are_still_joints),
              TEST(a_posed_skin_without_takes_gets_its_pose_as_a_clip));
}
