// Parses ASCII FBX into records.
//
//     Name: 1, "two", Three {      ; a comment
//         Array: *2 { a: 4.5,6 }
//     }
#include "read/fbx/ascii.h"

#include "base/text.h"
#include "read/text/decimal.h"

#include <stdlib.h>
#include <string.h>

static const char SPACE[] = " \t\n", WORD_ENDS[] = " \t\n,:;{}\"";

typedef struct FbxAsciiParser {
    Import *import;
    const char *text, *at;
    LIST(FbxValue) values; // of the current record
    FbxTree *tree;
} FbxAsciiParser;

static bool unexpected(const FbxAsciiParser *parser) {
    if (!*parser->at)
        return fail(parser->import->ctx, ERROR_DAMAGED,
                    "is cut short; download or export it again");
    int line = 1;
    for (const char *c = parser->text; c < parser->at; c++)
        line += *c == '\n';
    if (!parser->tree->version)
        return fail(parser->import->ctx, ERROR_UNSUPPORTED,
                    "is not an FBX file (line %d); export it again", line);
    return fail(parser->import->ctx, ERROR_DAMAGED,
                "is damaged at line %d; download or export it again", line);
}

// Steps over space and comments, and gives the character after them.
static char peek(FbxAsciiParser *parser) {
    for (parser->at += strspn(parser->at, SPACE); *parser->at == ';';) {
        parser->at += strcspn(parser->at, "\n");
        parser->at += strspn(parser->at, SPACE);
    }
    return *parser->at;
}

static bool accept(FbxAsciiParser *parser, char c) {
    bool found = peek(parser) == c;
    parser->at += found;
    return found;
}

// The length of the record's name that comes next, or 0.
static size_t peek_name(FbxAsciiParser *parser) {
    peek(parser);
    size_t length = strcspn(parser->at, WORD_ENDS);
    return parser->at[length + strspn(parser->at + length, " \t")] == ':' ? length : 0;
}

// Anything but a number, such as the 1.#INF of Windows, is NaN.
static double parse_number(const char *word, size_t length) {
    double number;
    const char *end = decimal_parse(word, DECIMAL_POINT, &number);
    return end == word + length ? number : NAN;
}

bool fbx_parse_text_array(Context *ctx, const FbxValue *array, double *items) {
    static const char separators[] = " \t\n,";
    FbxAsciiParser parser = {.at = (const char *)array->bytes.data};
    const char *end = parser.at + array->bytes.size;
    uint32_t count = 0;
    while (peek(&parser) && parser.at < end) {
        size_t length = strcspn(parser.at, WORD_ENDS);
        if (length && count < array->count)
            items[count] = parse_number(parser.at, length);
        count += length > 0;
        parser.at += length ? length : 1;
        parser.at += strspn(parser.at, separators);
    }
    if (count > array->count && !memchr(array->bytes.data, '.', array->bytes.size))
        return fail(ctx, ERROR_DAMAGED,
                    "has %u numbers in an array of %u, as if it were written with decimal "
                    "commas; export it as binary FBX",
                    count, array->count);
    return count == array->count ||
           fail(ctx, ERROR_DAMAGED, "is damaged: an array of %u has %u numbers; export it again",
                array->count, count);
}

static bool parse_array(FbxAsciiParser *parser, FbxValue *value) {
    char *end;
    unsigned long long count = strtoull(parser->at, &end, 10);
    parser->at = end;
    if (count > UINT32_MAX || !accept(parser, '{'))
        return false;
    if (peek_name(parser))
        parser->at = strchr(parser->at, ':') + 1;
    Bytes items = {(const uint8_t *)parser->at, strcspn(parser->at, "}")};
    parser->at += items.size;
    *value = (FbxValue){.kind = FBX_TEXT_ARRAY, .count = (uint32_t)count, .bytes = items};
    return accept(parser, '}');
}

static bool parse_value(FbxAsciiParser *parser, FbxValue *value) {
    if (accept(parser, '*'))
        return parse_array(parser, value);
    bool quoted = accept(parser, '"');
    const char *word = parser->at;
    size_t length = strcspn(word, quoted ? "\"" : WORD_ENDS);
    parser->at += length;
    *value = (FbxValue){.kind = FBX_STRING, .bytes = {(const uint8_t *)word, length}};
    if (quoted)
        return accept(parser, '"');
    if (length && strchr("+-.0123456789", *word)) {
        *value = (FbxValue){.kind = FBX_NUMBER, .number = parse_number(word, length)};
        value->integer = *word == '-' ? strtoll(word, NULL, 10) : (int64_t)strtoull(word, NULL, 10);
    }
    return length > 0;
}

static bool parse_values(FbxAsciiParser *parser) {
    parser->values.count = 0;
    accept(parser, ','); // embedded files start with one
    do {
        if (peek_name(parser) || strchr("{}", peek(parser)))
            return true;
        FbxValue value;
        if (!parse_value(parser, &value))
            return unexpected(parser);
        if (parser->values.count == parser->values.capacity &&
            !import_allow_bytes(parser->import, (size_t)parser->values.count, 2 * sizeof value))
            return false;
        LIST_ADD(parser->import->arena, parser->values, value);
    } while (accept(parser, ','));
    return true;
}

static bool parse_children(FbxAsciiParser *parser, FbxRecord *parent, int depth) {
    if (depth > FBX_MAX_DEPTH)
        return fbx_too_deep(parser->import->ctx);
    for (FbxRecord **link = &parent->child; depth ? !accept(parser, '}') : peek(parser);
         link = &(*link)->next) {
        Bytes name = {.size = peek_name(parser)};
        if (!name.size)
            return unexpected(parser);
        name.data = (const uint8_t *)parser->at;
        parser->at = strchr(parser->at, ':') + 1;
        if (!parse_values(parser))
            return false;
        FbxRecord *record = *link =
            fbx_new_record(parser->import, name, (size_t)parser->values.count);
        if (!record)
            return false;
        for (int i = 0; i < parser->values.count; i++)
            record->values[i] = parser->values.items[i];
        // Older versions have another grammar, so they are refused before it is met.
        if (!strcmp(record->name, "FBXVersion")) {
            parser->tree->version = (int)fmin(fmax(fbx_number(record, 0, 0), 0), UINT16_MAX);
            if (!fbx_check_version(parser->import->ctx, parser->tree->version))
                return false;
        }
        if (!record->value_count && !peek(parser))
            return unexpected(parser);
        if (accept(parser, '{') && !parse_children(parser, record, depth + 1))
            return false;
    }
    return true;
}

bool fbx_parse_text(Import *import, Bytes bytes, FbxTree *tree) {
    const char *text = text_decode(import->arena, bytes);
    FbxAsciiParser parser = {.import = import, .text = text, .at = text, .tree = tree};
    *tree = (FbxTree){.root = NEW(import->arena, FbxRecord, 1), .is_text = true};
    return parse_children(&parser, tree->root, 0) &&
           (tree->version || fail(import->ctx, ERROR_UNSUPPORTED,
                                  "is not an FBX file: it has no version; export it again"));
}
