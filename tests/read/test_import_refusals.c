// FBX and glTF files that are unsupported, damaged or too large get one clear line, at once.
#include "read/errors.h"
#include "read/read.h"
#include "read/sample_files.h"

#include <dlfcn.h>
#include <sys/resource.h>

static void refused(Context *ctx, ErrorKind kind, const char *name, Bytes bytes,
                    const char *words) {
    Scene scene;
    assert_read_error(ctx, kind, read_sample(ctx, name, bytes, &scene), words);
    assert_null(strchr(error_line(ctx), '\n'));
}

static void fbx_refused(Context *ctx, ErrorKind kind, const char *from, const char *to,
                        const char *words) {
    refused(ctx, kind, "a.fbx", string_bytes(replaced(ctx, fbx_arm(ctx), from, to)), words);
}

static void gltf_refused(Context *ctx, ErrorKind kind, const char *from, const char *to,
                         const char *words) {
    refused(ctx, kind, "a.glb", gltf_binary(ctx, replaced(ctx, gltf_arm(ctx), from, to)), words);
}

// `count` copies of a piece, each with its number in place of any #.
static const char *repeated(Context *ctx, const char *piece, int first, int count) {
    Buffer out = {.arena = ctx->arena};
    for (int i = 0; i < count; i++)
        for (const char *c = piece; *c; c++) {
            if (*c == '#')
                buffer_printf(&out, "%d", first + i);
            else
                buffer_byte(&out, (uint8_t)*c);
        }
    return buffer_string(&out);
}

static void what_is_not_supported_is_named(void **state) {
    Context *ctx = *state;
    refused(ctx, ERROR_UNSUPPORTED, "a.fbx", fbx_binary(ctx, fbx_arm(ctx), 6100), "FBX 6.1");
    fbx_refused(ctx, ERROR_UNSUPPORTED, "7400", "6100", "FBX 6.1");
    refused(ctx, ERROR_UNSUPPORTED, "a.fbx", string_bytes("Dear reader, this is a letter."),
            "not an FBX file");
    Bytes big_endian = fbx_binary(ctx, fbx_arm(ctx), 7400);
    ((uint8_t *)big_endian.data)[22] = 1;
    refused(ctx, ERROR_UNSUPPORTED, "a.fbx", big_endian, "big-endian");
    refused(ctx, ERROR_UNSUPPORTED, "a.fbx", string_bytes("PK\3\4"), "zip archive");
    refused(ctx, ERROR_UNSUPPORTED, "a.iqm", string_bytes("INTERQUAKEMODEL"), "skeleton and clips");
    gltf_refused(ctx, ERROR_UNSUPPORTED, "'nodes'", "'extensionsRequired':['ACME_magic'],'nodes'",
                 "ACME_magic");
    gltf_refused(ctx, ERROR_UNSUPPORTED, "'nodes'", "'asset':{'version':'1.0'},'nodes'",
                 "glTF 1.0");
    refused(ctx, ERROR_UNSUPPORTED, "a.glb", gltf_binary(ctx, "'nodes':[{}]"),
            "no mesh and no skeleton");
}

static void damage_to_fbx_is_named(void **state) {
    Context *ctx = *state;
    fbx_refused(ctx, ERROR_DAMAGED, "C: \"OO\",2,1", "C: \"OO\",2,1 C: \"OO\",1,2", "cycle");
    fbx_refused(ctx, ERROR_DAMAGED, "a: 0,0,0,1", "a: nan,0,0,1", "NaN");
    fbx_refused(ctx, ERROR_DAMAGED, "a: 0,45,90", "a: 0,1.#QNAN,90", "NaN");
    fbx_refused(ctx, ERROR_DAMAGED, "a: 0,1,2,-4", "a: 0,1,2,-5", "not there");
    fbx_refused(ctx, ERROR_DAMAGED, "Vertices: *12", "Vertices: *120000",
                "count larger than the file");
    fbx_refused(ctx, ERROR_DAMAGED, "a: 0.25,0.75", "a: 0,25,0,75", "decimal commas");
    fbx_refused(ctx, ERROR_DAMAGED, "a: 0,23093079000", "a: 0,-1", "run backward");
}

static void damage_to_gltf_is_named(void **state) {
    Context *ctx = *state;
    gltf_refused(ctx, ERROR_DAMAGED, "'name':'lower'", "'children':[0]", "cycle");
    gltf_refused(ctx, ERROR_DAMAGED, "'children':[1]", "'children':[9]", "not there");
    gltf_refused(ctx, ERROR_DAMAGED, "'joints':[0,1]", "'joints':[0,9]", "not there");
    gltf_refused(ctx, ERROR_DAMAGED, "<SCALAR:u16 0", "<SCALAR:u16 4", "not there");
    gltf_refused(ctx, ERROR_DAMAGED, "<VEC3 0", "<VEC3 nan", "NaN");
    gltf_refused(ctx, ERROR_DAMAGED, "<VEC4 0 0 0 1", "<VEC4 nan 0 0 1", "NaN");
    gltf_refused(ctx, ERROR_DAMAGED, "<MAT4 1", "<MAT4 nan", "NaN");
    gltf_refused(ctx, ERROR_DAMAGED, "<SCALAR 0 .9>", "<SCALAR 0>", "fewer values than keys");
    const char *text = gltf_text(ctx, gltf_arm(ctx));
    refused(ctx, ERROR_DAMAGED, "a.gltf",
            string_bytes(replaced(ctx, text, "\"count\":4", "\"count\":40000")), "count larger");
    refused(ctx, ERROR_DAMAGED, "a.gltf",
            string_bytes(replaced(ctx, text, "\"byteOffset\":0", "\"byteOffset\":9999")),
            "past the end");
}

static void deep_nesting_meets_a_limit(void **state) {
    Context *ctx = *state;
    fbx_refused(ctx, ERROR_LIMIT, "Objects: {", repeated(ctx, "A: {", 0, 100000), "limit of 32");
    gltf_refused(ctx, ERROR_LIMIT, "'nodes':", repeated(ctx, "'a':{", 0, 100000), "limit of 64");
}

static void too_many_joints_nodes_or_frames_meet_a_limit(void **state) {
    Context *ctx = *state;
    const char *bone = "Model: #, \"Model::b\", \"LimbNode\" { }\n";
    const char *text = replaced(
        ctx, fbx_arm(ctx), "Material: 11",
        arena_printf(ctx->arena, "%s Material: 11", repeated(ctx, bone, 100, MAX_JOINTS - 2)));
    Scene scene;
    assert_ok(ctx, read_sample(ctx, "a.fbx", string_bytes(text), &scene));
    assert_int_equal(scene.joint_count, MAX_JOINTS);
    refused(ctx, ERROR_LIMIT, "a.fbx",
            string_bytes(replaced(ctx, text, "\"Model::arm\", \"Mesh\"", "\"\", \"Limb\"")),
            "limit is 1024");
    // An hour is few enough frames, but not for so many joints.
    refused(ctx, ERROR_LIMIT, "a.fbx",
            string_bytes(replaced(ctx, text, "46186158000", "166270168800000")), "frames x joints");
    fbx_refused(ctx, ERROR_LIMIT, "46186158000", "4618615800000000000", "limit is 250000");
    gltf_refused(ctx, ERROR_LIMIT, "<SCALAR 0 1>", "<SCALAR 0 1e6>", "limit is 250000");
    gltf_refused(ctx, ERROR_LIMIT, "'nodes':[",
                 arena_printf(ctx->arena, "'nodes':[%s", repeated(ctx, "{},", 0, 100000)),
                 "limit of 100000");
}

static void a_few_bytes_cannot_ask_for_gigabytes(void **state) {
    Context *ctx = *state;
    const char *zeros =
        "'accessors':[{'type':'VEC3','componentType':5126,'count':1500000},"
        "{'type':'SCALAR','componentType':5126,'count':2000000000}],"
        "'meshes':[{'primitives':[{'mode':0,'attributes':{'POSITION':0}}]}],'nodes':[{'mesh':0}]";
    const char *const cases[][3] = {
        {"{'mesh':0}", "{'mesh':0},{'mesh':0}", "limit of 2000000 vertices"},
        {"'mode':0", "'indices':1", "limit of 4000000 faces"},
        {"'nodes'",
         "'animations':[{'samplers':[{'input':1,'output':0}],'channels':[{'sampler':0,"
         "'target':{'node':0,'path':'scale'}}]}],'nodes'",
         "limit of 1 GiB"},
        {"'accessors':[{",
         "'x':<SCALAR 0>,'bufferViews':[{'extensions':{'EXT_meshopt_compression':{'buffer':0,"
         "'byteLength':4,'byteStride':256,'count':2000000000}}}],'accessors':[{'bufferView':0,",
         "limit of 1 GiB"},
    };
    for (int i = 0; i < COUNT_OF(cases); i++)
        refused(ctx, ERROR_LIMIT, "a.glb",
                gltf_binary(ctx, replaced(ctx, zeros, cases[i][0], cases[i][1])), cases[i][2]);
}

// A binary arm whose bind matrix, a deflated array, claims this many numbers.
static Bytes arm_claiming(Context *ctx, const char *numbers, uint32_t count) {
    const char *text = replaced(ctx, fbx_arm(ctx), "Transform: *16 { a: 1,", numbers);
    Bytes file = fbx_binary(ctx, text, 7400);
    uint8_t *at = (uint8_t *)file.data;
    while (memcmp(at, "Transformd", 10) != 0)
        at++;
    for (int i = 0; i < 4; i++)
        at[10 + i] = (uint8_t)(count >> 8 * i);
    return file;
}

static void a_deflated_array_is_held_to_its_size(void **state) {
    Context *ctx = *state;
    const char *large =
        arena_printf(ctx->arena, "Transform: *100015 { a: %s", repeated(ctx, "#.37,", 0, 100000));
    refused(ctx, ERROR_DAMAGED, "a.fbx", arm_claiming(ctx, large, 16), "do not unpack");
    refused(ctx, ERROR_LIMIT, "a.fbx", arm_claiming(ctx, large, 140000000), "limit of 1 GiB");
    refused(ctx, ERROR_DAMAGED, "a.fbx", arm_claiming(ctx, large, UINT32_MAX),
            "count larger than the file");
}

static void a_huge_texture_costs_only_its_colours(void **state) {
    Context *ctx = *state;
    Bytes png = tiny_png(ctx);
    const char *small = base64(ctx, png);
    ((uint8_t *)png.data)[18] = ((uint8_t *)png.data)[22] = 0x3F; // 16130 pixels each way
    Scene scene = gltf_scene(ctx, replaced(ctx, gltf_arm(ctx), small, base64(ctx, png)));
    assert_noted(ctx, "too large");
    assert_int_equal(scene.mesh.triangles[0].colour, DEFAULT_COLOUR);
}

// Reads from an allocation of exactly the file's size, so that a sanitizer sees any step past it.
static bool try_reading(const char *name, Bytes bytes) {
    Arena arena = {0};
    Context ctx = {.arena = &arena};
    Source source = {.path = name, .bytes = {COPY(&arena, bytes.data, bytes.size), bytes.size}};
    Scene scene;
    bool read = read_source(&ctx, &source, &scene);
    for (int v = 0; read && v < scene.mesh.vertex_count; v++)
        assert_false(isnan(vertex_at(&ctx, &scene, v, 0.5).x));
    assert_true(read || (ctx.error.kind && ctx.error.cause[0]));
    arena_free(&arena);
    return read;
}

static Source arm_in_form(Context *ctx, int form) {
    if (form < 2)
        return (Source){.path = "nowhere/a.fbx",
                        .bytes = form ? fbx_binary(ctx, fbx_arm(ctx), 7500)
                                      : string_bytes(fbx_arm(ctx))};
    return (Source){.path = "nowhere/a.gltf",
                    .bytes = form == 2 ? gltf_binary(ctx, gltf_arm(ctx))
                                       : string_bytes(gltf_text(ctx, gltf_arm(ctx)))};
}

static void a_file_cut_anywhere_is_refused(void **state) {
    for (int form = 0; form < 4; form++) {
        Source arm = arm_in_form(*state, form);
        size_t whole = arm.bytes.size - (form == 0); // the last line need not end
        for (size_t size = 0; size < whole; size++)
            assert_that(!try_reading(arm.path, (Bytes){arm.bytes.data, size}),
                        "form %d was read at %zu bytes", form, size);
    }
}

static void altered_bytes_give_a_scene_or_a_reason(void **state) {
    Context *ctx = *state;
    uint64_t seed = 7;
    for (int form = 0; form < 4; form++) {
        Source arm = arm_in_form(ctx, form);
        int read = 0, tries = 500;
        for (int i = 0; i < tries; i++) {
            uint8_t *bytes = COPY(ctx->arena, arm.bytes.data, arm.bytes.size);
            for (int change = 0; change <= i % 3; change++) {
                uint32_t value = random_bits(&seed);
                bytes[random_bits(&seed) % arm.bytes.size] =
                    (uint8_t)(i % 2 ? value : '0' + value % 10);
            }
            read += try_reading(arm.path, (Bytes){bytes, arm.bytes.size});
        }
        assert_in_range(read, 1, tries - 1);
    }
}

// All of the above must fit a small machine. Sanitizers reserve terabytes, and so go without.
static void cap_memory_and_time(void) {
    setrlimit(RLIMIT_CPU, &(struct rlimit){60, 60});
    if (!dlsym(dlopen(NULL, RTLD_LAZY), "__asan_init"))
        setrlimit(RLIMIT_AS, &(struct rlimit){256 << 20, 256 << 20});
}

int main(void) {
    cap_memory_and_time();
    RUN_TESTS(TEST(what_is_not_supported_is_named), TEST(damage_to_fbx_is_named),
              TEST(damage_to_gltf_is_named), TEST(deep_nesting_meets_a_limit),
              TEST(too_many_joints_nodes_or_frames_meet_a_limit),
              TEST(a_few_bytes_cannot_ask_for_gigabytes),
              TEST(a_deflated_array_is_held_to_its_size),
              TEST(a_huge_texture_costs_only_its_colours), TEST(a_file_cut_anywhere_is_refused),
              TEST(altered_bytes_give_a_scene_or_a_reason));
}
