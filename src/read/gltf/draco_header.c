// The start of a Draco stream: its version, any metadata, and then the mesh's counts.
#include "read/gltf/draco_header.h"

#include <string.h>

enum {
    VERSION_MAJOR = 2, // glTF's extension allows this version alone
    VERSION_MINOR = 2,
    TRIANGLE_MESH = 1,
    EDGEBREAKER = 1,     // the other method is sequential
    HAS_METADATA = 0x80, // in the second byte of flags
};

// Past the end it reads zeros, and remembers that it did.
typedef struct DracoCursor {
    Bytes stream;
    uint64_t at;
} DracoCursor;

static bool overran(const DracoCursor *in) {
    return in->at > in->stream.size;
}

static unsigned read_byte(DracoCursor *in) {
    in->at++;
    return overran(in) ? 0 : in->stream.data[in->at - 1];
}

// LEB128.
static uint32_t read_varint(DracoCursor *in) {
    uint32_t value = 0;
    for (unsigned shift = 0, byte = 0x80; shift < 32 && byte & 0x80; shift += 7) {
        byte = read_byte(in);
        value |= (byte & 0x7F) << shift;
    }
    return value;
}

static void skip(DracoCursor *in, uint32_t size) {
    in->at += size;
}

// A tree, stored depth first. Each node has named values, and then named children.
static void skip_metadata(DracoCursor *in) {
    for (uint64_t nodes = 1; !overran(in);) {
        for (uint32_t values = read_varint(in); values && !overran(in); values--) {
            skip(in, read_byte(in));
            skip(in, read_varint(in));
        }
        nodes += read_varint(in);
        if (!--nodes)
            return;
        skip(in, read_byte(in));
    }
}

bool draco_read_header(Context *ctx, Bytes stream, DracoCounts *counts) {
    static const char magic[] = "DRACO";
    DracoCursor in = {stream, strlen(magic)};
    unsigned major = read_byte(&in), minor = read_byte(&in);
    unsigned geometry = read_byte(&in), method = read_byte(&in);
    skip(&in, 1);
    bool has_metadata = read_byte(&in) & HAS_METADATA;
    if (overran(&in) || memcmp(stream.data, magic, strlen(magic)) != 0 || geometry != TRIANGLE_MESH)
        return fail(ctx, ERROR_DAMAGED, "is damaged: its Draco data hold no mesh; export it again");
    if (major != VERSION_MAJOR || minor != VERSION_MINOR)
        return fail(ctx, ERROR_UNSUPPORTED,
                    "has Draco data of version %u.%u, where glTF's is %d.%d; export it again, or "
                    "without compression",
                    major, minor, VERSION_MAJOR, VERSION_MINOR);
    if (has_metadata) {
        for (uint32_t attributes = read_varint(&in); attributes && !overran(&in); attributes--) {
            read_varint(&in); // its id
            skip_metadata(&in);
        }
        skip_metadata(&in); // the mesh's own
    }
    if (method == EDGEBREAKER) {
        skip(&in, 1); // the order of traversal
        counts->vertices = read_varint(&in);
        counts->faces = read_varint(&in);
    } else {
        counts->faces = read_varint(&in);
        counts->vertices = read_varint(&in);
    }
    return !overran(&in) ||
           fail(ctx, ERROR_DAMAGED, "is damaged: its Draco data are cut short; export it again");
}
