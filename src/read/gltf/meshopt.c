// Unpacks the buffer views of EXT_meshopt_compression, with meshoptimizer.
#include "read/gltf/meshopt.h"

#include "base/endian.h"
#include "base/maths.h"
#include "base/platform.h"

#if defined(__wasm__) || defined(LOPE_WITH_MESHOPT)

typedef enum { ATTRIBUTES, TRIANGLES, INDICES, UNKNOWN_MODE } MeshoptMode;

// decode() gives 0 where all is well.
#ifdef __wasm__
// In the browser, the host supplies the function from meshoptimizer's npm package.
__attribute__((import_module("meshoptimizer"), import_name("decode"))) int
decode(void *out, size_t count, size_t stride, const uint8_t *in, size_t size, MeshoptMode mode);
#else
#include <meshoptimizer.h>

static int decode(void *out, size_t count, size_t stride, const uint8_t *in, size_t size,
                  MeshoptMode mode) {
    if (mode == ATTRIBUTES)
        return meshopt_decodeVertexBuffer(out, count, stride, in, size);
    if (mode == TRIANGLES)
        return meshopt_decodeIndexBuffer(out, count, stride, in, size);
    return meshopt_decodeIndexSequence(out, count, stride, in, size);
}
#endif

// The stream's mode, if its sizes suit that. The library does not check them.
static MeshoptMode mode_of(const MeshoptStream *stream) {
    enum { MAX_STRIDE = 256 };
    bool indices = stream->stride == 2 || stream->stride == 4;
    if (!strcmp(stream->mode, "ATTRIBUTES") && stream->stride % 4 == 0 &&
        stream->stride <= MAX_STRIDE)
        return ATTRIBUTES;
    if (!strcmp(stream->mode, "TRIANGLES") && indices && stream->count % 3 == 0)
        return TRIANGLES;
    return !strcmp(stream->mode, "INDICES") && indices ? INDICES : UNKNOWN_MODE;
}

static void write_little_endian(uint8_t *at, size_t size, uint32_t value) {
    for (size_t i = 0; i < size; i++)
        at[i] = (uint8_t)(value >> 8 * i);
}

// The "smallest three" encoding: three components, then their range and the index of the largest,
// which is left out.
static void unfilter_quaternion(uint8_t *at) {
    int fourth = (int16_t)little_u16(at + 6), largest = fourth & 3;
    float components[4], remainder = 1;
    for (int i = 1; i < 4; i++) {
        components[i] = (int16_t)little_u16(at + 2 * (i - 1)) / (sqrtf(2) * (fourth | 3));
        remainder -= components[i] * components[i];
    }
    components[0] = sqrtf(fmaxf(remainder, 0));
    for (int i = 0; i < 4; i++)
        write_little_endian(at + 2 * ((largest + i) % 4), 2,
                            (uint32_t)(int32_t)roundf(32767 * glm_clamp(components[i], -1, 1)));
}

// A signed mantissa of 24 bits, and a signed exponent of 8.
static void unfilter_exponential(uint8_t *at) {
    int32_t mantissa = (int32_t)(little_u32(at) << 8) / 256;
    write_little_endian(at, 4, float_bits(ldexpf((float)mantissa, (int8_t)at[3])));
}

// The filters are not left to the library: its native and WebAssembly builds round about one
// quaternion in 250 differently. The octahedral one is for normals, which are never read.
static void unfilter(const MeshoptStream *stream, uint8_t *out) {
    size_t size = stream->count * stream->stride;
    if (!strcmp(stream->filter, "QUATERNION"))
        for (size_t at = 0; at + 8 <= size; at += 8)
            unfilter_quaternion(out + at);
    if (!strcmp(stream->filter, "EXPONENTIAL"))
        for (size_t at = 0; at + 4 <= size; at += 4)
            unfilter_exponential(out + at);
}

bool meshopt_unpack(Context *ctx, const MeshoptStream *stream, uint8_t *out) {
    MeshoptMode mode = mode_of(stream);
    if (mode == UNKNOWN_MODE ||
        decode(out, stream->count, stream->stride, stream->packed.data, stream->packed.size, mode))
        return fail(ctx, ERROR_DAMAGED,
                    "is damaged: its meshopt data do not unpack; export it again");
    unfilter(stream, out);
    return true;
}

#else

bool meshopt_unpack(Context *ctx, const MeshoptStream *stream, uint8_t *out) {
    (void)stream, (void)out;
    return fail(
        ctx, ERROR_UNAVAILABLE,
        IS_WINDOWS
            ? "is compressed with meshopt, which lope.exe lacks; export it without compression, or " TRY_WEBASSEMBLY
            : "is compressed with meshopt; install libmeshoptimizer-dev and build lope "
              "again, or export it without compression");
}

#endif
