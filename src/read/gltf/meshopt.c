// Unpacks the buffer views of EXT_meshopt_compression.
#include "read/gltf/meshopt.h"

#include "base/maths.h"
#include "read/rig/little.h"

// Reading past the end gives zeros, and is found out afterwards.
typedef struct Reader {
    const uint8_t *data;
    size_t at, end;
} Reader;

static uint8_t next_byte(Reader *reader) {
    return reader->at++ < reader->end ? reader->data[reader->at - 1] : 0;
}

static uint32_t next_varint(Reader *reader) {
    uint32_t value = 0, byte = 0x80;
    for (int shift = 0; shift < 32 && byte >= 0x80; shift += 7) {
        byte = next_byte(reader);
        value |= (byte & 0x7F) << shift;
    }
    return value;
}

static uint32_t unzigzag(uint32_t value) {
    return value >> 1 ^ (0 - (value & 1));
}

static void put_little(uint8_t *at, size_t size, uint32_t value) {
    for (size_t i = 0; i < size; i++)
        at[i] = (uint8_t)(value >> 8 * i);
}

// Attributes come in blocks. A block holds each byte of the element in turn, as its differences
// from the element before, in groups of 16 that take 0, 2, 4 or 8 bits each.
enum { GROUP = 16, MAX_BLOCK = 256, BLOCK_BYTES = 8192, MAX_STRIDE = 256, LEAST_TAIL = 32 };

static void unpack_group(Reader *reader, int bits, uint8_t group[GROUP]) {
    unsigned escape = (1u << bits) - 1, byte = 0;
    for (int i = 0; i < GROUP; i++) {
        if (bits && i * bits % 8 == 0)
            byte = next_byte(reader);
        group[i] = (uint8_t)(byte >> (8 - bits - i * bits % 8) & escape);
    }
    for (int i = 0; i < GROUP && (bits == 2 || bits == 4); i++)
        if (group[i] == escape)
            group[i] = next_byte(reader);
}

static void unpack_column(Reader *reader, size_t count, uint8_t differences[MAX_BLOCK]) {
    static const int widths[] = {0, 2, 4, 8};
    size_t groups = (count + GROUP - 1) / GROUP;
    Reader header = *reader;
    reader->at += (groups + 3) / 4;
    unsigned modes = 0;
    for (size_t g = 0; g < groups; g++) {
        modes = g % 4 ? modes >> 2 : next_byte(&header);
        unpack_group(reader, widths[modes & 3], differences + g * GROUP);
    }
}

static bool unpack_attributes(const MeshoptStream *stream, uint8_t *out) {
    size_t stride = stream->stride, tail = stride > LEAST_TAIL ? stride : LEAST_TAIL;
    Bytes packed = stream->packed;
    if (stride % 4 || stride > MAX_STRIDE || packed.size <= tail || packed.data[0] != 0xA0)
        return false;
    Reader reader = {packed.data, 1, packed.size - tail};
    uint8_t last[MAX_STRIDE], differences[MAX_BLOCK] = {0};
    memcpy(last, packed.data + packed.size - stride, stride);
    size_t block = (size_t)min_int(BLOCK_BYTES / (int)stride / GROUP * GROUP, MAX_BLOCK);
    for (size_t first = 0; first < stream->count && reader.at <= reader.end; first += block) {
        size_t count = stream->count - first < block ? stream->count - first : block;
        for (size_t byte = 0; byte < stride; byte++) {
            unpack_column(&reader, count, differences);
            for (size_t i = 0; i < count; i++)
                out[(first + i) * stride + byte] = last[byte] += (uint8_t)unzigzag(differences[i]);
        }
    }
    return reader.at == reader.end;
}

// Triangles are told in terms of the 16 edges and the 16 vertices seen last.
enum { HISTORY = 16, TABLE_SIZE = 16, EXPLICIT = 15 };

typedef struct Triangles {
    Reader data;
    uint32_t edges[HISTORY][2], vertices[HISTORY];
    unsigned edge_count, vertex_count;
    uint32_t next, last; // the first vertex not used yet, and the last that was spelled out
} Triangles;

static void push_edge(Triangles *state, uint32_t from, uint32_t to) {
    uint32_t *edge = state->edges[state->edge_count++ % HISTORY];
    edge[0] = from;
    edge[1] = to;
}

static void push_vertex(Triangles *state, uint32_t vertex) {
    state->vertices[state->vertex_count++ % HISTORY] = vertex;
}

// Code 0 is a new vertex, 15 one that is spelled out, and the others look back in the history.
static uint32_t vertex_for(Triangles *state, unsigned code, unsigned look_back) {
    if (code == EXPLICIT)
        return state->last += unzigzag(next_varint(&state->data));
    return code ? state->vertices[(state->vertex_count - look_back) % HISTORY] : state->next++;
}

static void triangle_on_edge(Triangles *state, unsigned code, uint32_t corners[3]) {
    enum { ONE_LESS = 13, ONE_MORE };
    const uint32_t *edge = state->edges[(state->edge_count - 1 - (code >> 4)) % HISTORY];
    unsigned third = code & 15;
    corners[0] = edge[0];
    corners[1] = edge[1];
    if (third == ONE_LESS || third == ONE_MORE)
        corners[2] = third == ONE_LESS ? --state->last : ++state->last;
    else
        corners[2] = vertex_for(state, third, third + 1);
    if (!third || third >= ONE_LESS)
        push_vertex(state, corners[2]);
}

static void triangle_apart(Triangles *state, unsigned code, const uint8_t *table,
                           uint32_t corners[3]) {
    bool tabled = code < 0xFE;
    unsigned others = tabled ? table[code & 15] : next_byte(&state->data);
    unsigned codes[3] = {code == 0xFF ? EXPLICIT : 0, others >> 4, others & 15};
    if (!tabled && !others)
        state->next = 0;
    for (int i = 0; i < 3; i++)
        corners[i] = vertex_for(state, codes[i], codes[i]);
    for (int i = 0; i < 3; i++)
        if (!codes[i] || codes[i] == EXPLICIT)
            push_vertex(state, corners[i]);
    push_edge(state, corners[1], corners[0]);
}

static bool unpack_triangles(const MeshoptStream *stream, uint8_t *out) {
    Bytes packed = stream->packed;
    size_t count = stream->count / 3;
    if (stream->count % 3 || packed.size < 1 + count + TABLE_SIZE || packed.data[0] != 0xE1)
        return false;
    Triangles state = {.data = {packed.data, 1 + count, packed.size - TABLE_SIZE}};
    for (size_t t = 0; t < count; t++) {
        unsigned code = packed.data[1 + t];
        uint32_t corners[3];
        if (code < 0xF0)
            triangle_on_edge(&state, code, corners);
        else
            triangle_apart(&state, code, packed.data + state.data.end, corners);
        push_edge(&state, corners[2], corners[1]);
        push_edge(&state, corners[0], corners[2]);
        for (size_t i = 0; i < 3; i++)
            put_little(out + (3 * t + i) * stream->stride, stream->stride, corners[i]);
    }
    return state.data.at == state.data.end;
}

// Each index is a difference from one of two running values, which its lowest bit picks.
static bool unpack_indices(const MeshoptStream *stream, uint8_t *out) {
    enum { TAIL = 4 };
    if (stream->packed.size < 1 + stream->count + TAIL || stream->packed.data[0] != 0xD1)
        return false;
    Reader reader = {stream->packed.data, 1, stream->packed.size - TAIL};
    uint32_t last[2] = {0};
    for (size_t i = 0; i < stream->count; i++) {
        uint32_t code = next_varint(&reader);
        last[code & 1] += unzigzag(code >> 1);
        put_little(out + i * stream->stride, stream->stride, last[code & 1]);
    }
    return reader.at == reader.end;
}

// Three components, and a fourth with their range and the place of the largest, which is left out.
static void unfilter_quaternion(uint8_t *at) {
    int fourth = (int16_t)little_u16(at + 6), largest = fourth & 3;
    float parts[4], rest = 1;
    for (int i = 1; i < 4; i++) {
        parts[i] = (int16_t)little_u16(at + 2 * (i - 1)) / (sqrtf(2) * (fourth | 3));
        rest -= parts[i] * parts[i];
    }
    parts[0] = sqrtf(fmaxf(rest, 0));
    for (int i = 0; i < 4; i++)
        put_little(at + 2 * ((largest + i) % 4), 2,
                   (uint32_t)(int32_t)roundf(32767 * glm_clamp(parts[i], -1, 1)));
}

// A signed mantissa of 24 bits, and a signed exponent of 8.
static void unfilter_exponential(uint8_t *at) {
    int32_t mantissa = (int32_t)(little_u32(at) << 8) / 256;
    put_little(at, 4, float_bits(ldexpf((float)mantissa, (int8_t)at[3])));
}

// The octahedral filter is for normals and tangents, which are never read.
static bool unfilter(const MeshoptStream *stream, uint8_t *out) {
    bool quaternions = !strcmp(stream->filter, "QUATERNION");
    if (!quaternions && strcmp(stream->filter, "EXPONENTIAL") != 0)
        return true;
    if (quaternions && stream->stride != 8)
        return false;
    for (size_t at = 0; at < stream->count * stream->stride; at += quaternions ? 8 : 4)
        (quaternions ? unfilter_quaternion : unfilter_exponential)(out + at);
    return true;
}

bool meshopt_unpack(const MeshoptStream *stream, uint8_t *out) {
    if (!strcmp(stream->mode, "ATTRIBUTES"))
        return unpack_attributes(stream, out) && unfilter(stream, out);
    if (stream->stride != 2 && stream->stride != 4)
        return false;
    if (!strcmp(stream->mode, "TRIANGLES"))
        return unpack_triangles(stream, out);
    return !strcmp(stream->mode, "INDICES") && unpack_indices(stream, out);
}
