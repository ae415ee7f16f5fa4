// Parses binary FBX into records.
#include "read/fbx/binary.h"

#include "base/endian.h"

static const char MAGIC[] = "Kaydara FBX Binary  ";
enum { BYTE_ORDER_OFFSET = 22, VERSION_OFFSET = 23, HEADER_SIZE = 27, FIRST_64_BIT_VERSION = 7500 };

typedef struct FbxBinaryParser {
    Import *import;
    Bytes file;
    size_t at;
    size_t word_size; // bytes in an offset or a count
} FbxBinaryParser;

bool fbx_is_binary(Bytes bytes) {
    return bytes.size >= sizeof MAGIC && !memcmp(bytes.data, MAGIC, sizeof MAGIC);
}

static bool cut_short(const FbxBinaryParser *parser) {
    return fail(parser->import->ctx, ERROR_DAMAGED,
                "is cut short or damaged at byte %zu; download or export it again", parser->at);
}

// The next `size` bytes, or NULL if they would pass `end`.
static const uint8_t *consume(FbxBinaryParser *parser, size_t size, size_t end) {
    if (size > end - parser->at)
        return NULL;
    parser->at += size;
    return parser->file.data + parser->at - size;
}

static FbxValue integer_value(int64_t integer) {
    return (FbxValue){.kind = FBX_NUMBER, .integer = integer, .number = (double)integer};
}

// Bytes that follow a type's letter, before any of varying length. 0 for an unknown letter.
static size_t fixed_size(uint8_t type) {
    static const char types[] = "BCZYIFSRDLbcifdl";
    static const uint8_t sizes[] = {1, 1, 1, 2, 4, 4, 4, 4, 8, 8, 12, 12, 12, 12, 12, 12};
    const char *found = type ? strchr(types, type) : NULL;
    return found ? sizes[found - types] : 0;
}

static bool parse_value(FbxBinaryParser *parser, size_t end, FbxValue *value) {
    const uint8_t *type = consume(parser, 1, end);
    size_t size = type ? fixed_size(*type) : 0;
    const uint8_t *at = size ? consume(parser, size, end) : NULL;
    if (!at)
        return false;
    switch (*type) {
    case 'B':
    case 'C':
    case 'Z':
        *value = integer_value(*at);
        return true;
    case 'Y':
        *value = integer_value((int16_t)little_u16(at));
        return true;
    case 'I':
        *value = integer_value((int32_t)little_u32(at));
        return true;
    case 'L':
        *value = integer_value((int64_t)little_u64(at));
        return true;
    case 'F':
        *value = (FbxValue){.kind = FBX_NUMBER, .number = float_from_bits(little_u32(at))};
        return true;
    case 'D':
        *value = (FbxValue){.kind = FBX_NUMBER, .number = little_double(at)};
        return true;
    case 'S':
    case 'R':
        *value = (FbxValue){.kind = FBX_STRING, .bytes.size = little_u32(at)};
        break;
    default:
        *value = (FbxValue){.kind = (char)*type,
                            .count = little_u32(at),
                            .deflated = little_u32(at + 4) != 0,
                            .bytes.size = little_u32(at + 8)};
    }
    value->bytes.data = consume(parser, value->bytes.size, end);
    return value->bytes.data;
}

// Parses records up to `end`, or up to the empty one that closes a list. The file's own list must
// have that one, which is how a file cut between two records is noticed.
static bool parse_children(FbxBinaryParser *parser, FbxRecord *parent, size_t end, int depth) {
    if (depth > FBX_MAX_DEPTH)
        return fbx_too_deep(parser->import->ctx);
    for (FbxRecord **link = &parent->child; parser->at < end || !depth; link = &(*link)->next) {
        const uint8_t *header = consume(parser, 3 * parser->word_size + 1, end);
        if (!header)
            return cut_short(parser);
        enum { END_OFFSET, VALUE_COUNT, VALUES_SIZE };
        uint64_t fields[3];
        for (size_t i = 0; i < 3; i++)
            fields[i] =
                parser->word_size == 8 ? little_u64(header + 8 * i) : little_u32(header + 4 * i);
        if (!fields[END_OFFSET])
            return true;
        Bytes name = {.size = header[3 * parser->word_size]};
        name.data = consume(parser, name.size, end);
        if (!name.data || fields[END_OFFSET] > end || fields[END_OFFSET] < parser->at ||
            fields[VALUES_SIZE] > fields[END_OFFSET] - parser->at ||
            fields[VALUE_COUNT] > fields[VALUES_SIZE])
            return cut_short(parser);
        FbxRecord *record = *link =
            fbx_new_record(parser->import, name, (size_t)fields[VALUE_COUNT]);
        if (!record)
            return false;
        size_t values_end = parser->at + (size_t)fields[VALUES_SIZE];
        for (int i = 0; i < record->value_count; i++)
            if (!parse_value(parser, values_end, &record->values[i]))
                return cut_short(parser);
        parser->at = values_end;
        if (!parse_children(parser, record, (size_t)fields[END_OFFSET], depth + 1))
            return false;
        parser->at = (size_t)fields[END_OFFSET];
    }
    return true;
}

bool fbx_parse_binary(Import *import, Bytes bytes, FbxTree *tree) {
    FbxBinaryParser parser = {.import = import, .file = bytes};
    if (!consume(&parser, HEADER_SIZE, bytes.size))
        return cut_short(&parser);
    if (bytes.data[BYTE_ORDER_OFFSET])
        return fail(import->ctx, ERROR_UNSUPPORTED,
                    "is a big-endian FBX; export it again from a current program");
    *tree = (FbxTree){.version = little_u16(bytes.data + VERSION_OFFSET)};
    tree->root = NEW(import->arena, FbxRecord, 1);
    parser.word_size = tree->version >= FIRST_64_BIT_VERSION ? 8 : 4;
    return fbx_check_version(import->ctx, tree->version) &&
           parse_children(&parser, tree->root, bytes.size, 0);
}
