// Parses binary FBX into records.
#include "read/fbx/records.h"

#include "base/endian.h"

static const char MAGIC[] = "Kaydara FBX Binary  ";
enum { ORDER_AT = 22, VERSION_AT = 23, HEADER_SIZE = 27, WIDE_OFFSETS_FROM = 7500 };

typedef struct Parser {
    Import *rig;
    Bytes file;
    size_t at;
    size_t word; // bytes in an offset or a count
} Parser;

bool fbx_is_binary(Bytes bytes) {
    return bytes.size >= sizeof MAGIC && !memcmp(bytes.data, MAGIC, sizeof MAGIC);
}

static bool cut_short(const Parser *parser) {
    return fail(parser->rig->ctx, ERROR_DAMAGED,
                "is cut short or damaged at byte %zu; download or export it again", parser->at);
}

// The next `size` bytes, or NULL if they would pass `end`.
static const uint8_t *take(Parser *parser, size_t size, size_t end) {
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

static bool parse_value(Parser *parser, size_t end, FbxValue *value) {
    const uint8_t *type = take(parser, 1, end);
    size_t size = type ? fixed_size(*type) : 0;
    const uint8_t *at = size ? take(parser, size, end) : NULL;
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
    value->bytes.data = take(parser, value->bytes.size, end);
    return value->bytes.data;
}

// Parses records up to `end`, or up to the empty one that closes a list. The file's own list must
// have that one, which is how a file cut between two records is noticed.
static bool parse_children(Parser *parser, FbxRecord *parent, size_t end, int depth) {
    if (depth > FBX_MAX_DEPTH)
        return fbx_too_deep(parser->rig->ctx);
    for (FbxRecord **link = &parent->child; parser->at < end || !depth; link = &(*link)->next) {
        const uint8_t *head = take(parser, 3 * parser->word + 1, end);
        if (!head)
            return cut_short(parser);
        uint64_t fields[3]; // where it ends, how many values it has, and their bytes
        for (size_t i = 0; i < 3; i++)
            fields[i] = parser->word == 8 ? little_u64(head + 8 * i) : little_u32(head + 4 * i);
        if (!fields[0])
            return true;
        Bytes name = {.size = head[3 * parser->word]};
        name.data = take(parser, name.size, end);
        if (!name.data || fields[0] > end || fields[0] < parser->at ||
            fields[2] > fields[0] - parser->at || fields[1] > fields[2])
            return cut_short(parser);
        FbxRecord *record = *link = fbx_new_record(parser->rig, name, (size_t)fields[1]);
        if (!record)
            return false;
        size_t values_end = parser->at + (size_t)fields[2];
        for (int i = 0; i < record->value_count; i++)
            if (!parse_value(parser, values_end, &record->values[i]))
                return cut_short(parser);
        parser->at = values_end;
        if (!parse_children(parser, record, (size_t)fields[0], depth + 1))
            return false;
        parser->at = (size_t)fields[0];
    }
    return true;
}

bool fbx_parse_binary(Import *rig, Bytes bytes, FbxTree *tree) {
    Parser parser = {.rig = rig, .file = bytes};
    if (!take(&parser, HEADER_SIZE, bytes.size))
        return cut_short(&parser);
    if (bytes.data[ORDER_AT])
        return fail(rig->ctx, ERROR_DAMAGED,
                    "is a big-endian FBX; export it again from a current program");
    *tree = (FbxTree){.version = little_u16(bytes.data + VERSION_AT)};
    tree->root = NEW(rig->arena, FbxRecord, 1);
    parser.word = tree->version >= WIDE_OFFSETS_FROM ? 8 : 4;
    return fbx_check_version(rig->ctx, tree->version) &&
           parse_children(&parser, tree->root, bytes.size, 0);
}
