// EXT_meshopt_compression, on streams from meshoptimizer's own encoder.
#include "read/errors.h"
#include "read/gltf/meshopt.h"
#include "read/sample_files.h"

#ifdef LOPE_WITH_MESHOPT
#include <meshoptimizer.h>

enum { COUNT = 600, CAPACITY = 1 << 16 };

static uint8_t *unpack(Context *ctx, MeshoptStream stream) {
    uint8_t *out = arena_new(ctx->arena, stream.count, stream.stride);
    for (size_t size = 0; size < stream.packed.size; size += 1 + size / 8) {
        MeshoptStream cut = stream;
        cut.packed = (Bytes){COPY(ctx->arena, stream.packed.data, size), size};
        assert_read_error(ctx, ERROR_DAMAGED, meshopt_unpack(ctx, &cut, out), "do not unpack");
    }
    MeshoptStream odd = stream;
    odd.stride = 3;
    assert_read_error(ctx, ERROR_DAMAGED, meshopt_unpack(ctx, &odd, out), "do not unpack");
    assert_ok(ctx, meshopt_unpack(ctx, &stream, out));
    return out;
}

static MeshoptStream attributes(Context *ctx, const void *data, size_t stride, const char *filter) {
    uint8_t *packed = NEW(ctx->arena, uint8_t, CAPACITY);
    meshopt_encodeVertexVersion(0);
    size_t size = meshopt_encodeVertexBuffer(packed, CAPACITY, data, COUNT, stride);
    return (MeshoptStream){{packed, size}, COUNT, stride, "ATTRIBUTES", filter};
}

static void attributes_come_back_whole(void **state) {
    uint64_t seed = 1;
    for (size_t stride = 4; stride <= 64; stride += 12) {
        uint8_t data[COUNT * 64];
        for (size_t i = 0; i < COUNT * stride; i++) // each byte wanders by its own amount
            data[i] = (uint8_t)((i < stride ? 0 : data[i - stride]) +
                                random_bits(&seed) % (1u << i % stride % 9));
        assert_memory_equal(unpack(*state, attributes(*state, data, stride, "")), data,
                            COUNT * stride);
    }
}

static void filters_undo_their_rounding(void **state) {
    Context *ctx = *state;
    uint64_t seed = 2;
    versors rotations[COUNT];
    for (int i = 0; i < COUNT; i++) {
        for (int k = 0; k < 4; k++)
            rotations[i].raw[k] = random_between(&seed, -1, 1);
        rotations[i] = glms_quat_normalize(rotations[i]);
    }
    int16_t filtered[COUNT][4];
    meshopt_encodeFilterQuat(filtered, COUNT, 8, 14, rotations[0].raw);
    const int16_t *q = (void *)unpack(ctx, attributes(ctx, filtered, 8, "QUATERNION"));
    for (int i = 0; i < COUNT; i++, q += 4)
        assert_near(fabsf(glms_quat_dot(rotations[i], (versors){{q[0], q[1], q[2], q[3]}})), 32767,
                    2);
    uint32_t words[COUNT] = {0xFE000005, 0x03FFFFFF};
    const float *numbers = (void *)unpack(ctx, attributes(ctx, words, 4, "EXPONENTIAL"));
    assert_near(numbers[0], 1.25, 0);
    assert_near(numbers[1], -8, 0);
}

static void triangles_and_indices_come_back_whole(void **state) {
    Context *ctx = *state;
    uint64_t seed = 3;
    unsigned indices[COUNT], want[COUNT], next = 0;
    for (int i = 0; i < COUNT; i++) { // new vertices, recent ones, and some from anywhere
        uint32_t choice = random_bits(&seed) % 10, other = random_bits(&seed);
        indices[i] = choice < 3 || i < 9 ? next++
                     : choice < 9        ? indices[i - 1 - other % 9]
                                         : other % 300;
    }
    uint8_t *packed = NEW(ctx->arena, uint8_t, CAPACITY);
    meshopt_encodeIndexVersion(1);
    size_t size = meshopt_encodeIndexBuffer(packed, CAPACITY, indices, COUNT);
    assert_int_equal(meshopt_decodeIndexBuffer(want, COUNT, 4, packed, size), 0); // corners rotate
    assert_memory_equal(unpack(ctx, (MeshoptStream){{packed, size}, COUNT, 4, "TRIANGLES", ""}),
                        want, sizeof want);
    size = meshopt_encodeIndexSequence(packed, CAPACITY, indices, COUNT);
    assert_memory_equal(unpack(ctx, (MeshoptStream){{packed, size}, COUNT, 4, "INDICES", ""}),
                        indices, sizeof indices);
}

static void a_gltf_file_reads_its_compressed_view(void **state) {
    Context *ctx = *state;
    float points[COUNT][3] = {[COUNT - 1] = {1, 2, 3}};
    Bytes packed = attributes(ctx, points, 12, "").packed;
    Scene scene = gltf_scene(
        ctx,
        arena_printf(
            ctx->arena,
            "'extensionsRequired':['EXT_meshopt_compression'],'buffers':[{'uri':'data:;base64,%s'},{}],"
            "'bufferViews':[{'buffer':1,'byteLength':7200,'extensions':{'EXT_meshopt_compression':"
            "{'buffer':0,'byteLength':%zu,'byteStride':12,'count':600,'mode':'ATTRIBUTES'}}}],"
            "'accessors':[{'bufferView':0,'type':'VEC3','componentType':5126,'count':600}],"
            "'nodes':[{'mesh':0}],'meshes':[{'primitives':[{'attributes':{'POSITION':0}}]}]",
            base64(ctx, packed), packed.size));
    assert_near_point(scene.mesh.positions[COUNT - 1], v3(1, 2, 3), 0);
}

int main(void) {
    RUN_TESTS(TEST(attributes_come_back_whole), TEST(filters_undo_their_rounding),
              TEST(triangles_and_indices_come_back_whole),
              TEST(a_gltf_file_reads_its_compressed_view));
}

#else

static void without_meshoptimizer_it_says_what_to_install(void **state) {
    Context *ctx = *state;
    assert_read_error(ctx, ERROR_UNAVAILABLE, meshopt_unpack(ctx, &(MeshoptStream){0}, NULL),
                      "libmeshoptimizer-dev");
}

int main(void) {
    RUN_TESTS(TEST(without_meshoptimizer_it_says_what_to_install));
}

#endif
