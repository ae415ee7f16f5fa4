// JSON as a tree, built from jsmn's tokens.
#include "read/gltf/json.h"

#include "base/text.h"
#include "read/text/decimal.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define JSMN_STATIC
#define JSMN_STRICT
#define JSMN_PARENT_LINKS // without them it takes quadratic time
#include <jsmn.h>

enum { MAX_MEMBERS = 1000 }; // searched in one object, which keeps look-ups cheap in any file

static const Json NONE = {.key = ""};

typedef struct JsonTreeBuilder {
    char *text;
    const jsmntok_t *next, *end;
    Json *unused; // the next unused value; one was allocated per token
} JsonTreeBuilder;

// Finds an upper bound on the token count, and limits the nesting before jsmn has to walk it.
static bool prescan(Context *ctx, const char *text, size_t *max_tokens) {
    int depth = 0;
    *max_tokens = 1;
    for (const char *c = text; *c; c++) {
        if (*c == '"') {
            for (c++; *c && *c != '"'; c++)
                c += *c == '\\' && c[1];
            if (!*c)
                break;
        }
        depth += (*c == '[' || *c == '{') - (*c == ']' || *c == '}');
        *max_tokens += *c == ',' || *c == ':' || *c == '[' || *c == '{';
        if (depth > JSON_MAX_DEPTH)
            return fail(ctx, ERROR_LIMIT, "is damaged: its JSON nests deeper than the limit of %d",
                        JSON_MAX_DEPTH);
    }
    return *max_tokens <= JSON_MAX_VALUES ||
           fail(ctx, ERROR_LIMIT, "has more than the limit of %d JSON values; export less at once",
                JSON_MAX_VALUES);
}

// The four digits of a \u escape, which jsmn has checked.
static uint32_t hex_at(const char *digits) {
    char copy[5] = {0};
    return (uint32_t)strtoul(memcpy(copy, digits, 4), NULL, 16);
}

// Reads a \u escape, or a UTF-16 surrogate pair of them. NUL and lone surrogates become U+FFFD.
static uint32_t unicode_escape(const char **at) {
    uint32_t c = hex_at(*at + 2);
    *at += 6;
    if (c >> 10 == 0xD800 >> 10 && !strncmp(*at, "\\u", 2) &&
        hex_at(*at + 2) >> 10 == 0xDC00 >> 10) {
        c = 0x10000 + ((c & 0x3FF) << 10 | (hex_at(*at + 2) & 0x3FF));
        *at += 6;
    }
    return !c || c >> 11 == 0xD800 >> 11 ? 0xFFFD : c;
}

// Unescapes a string in place: no escape is shorter than what it stands for.
static const char *build_string(JsonTreeBuilder *builder) {
    static const char letters[] = "bfnrt", meanings[] = "\b\f\n\r\t";
    const jsmntok_t *token = builder->next++;
    char *string = builder->text + token->start;
    builder->text[token->end] = 0;
    char *out = strchr(string, '\\');
    if (!out)
        return string;
    Arena arena = {0};
    Buffer rest = {.arena = &arena};
    for (const char *in = out; *in;) {
        const char *letter = *in == '\\' ? strchr(letters, in[1]) : NULL;
        if (*in != '\\') {
            buffer_byte(&rest, (uint8_t)*in++);
        } else if (in[1] == 'u') {
            buffer_utf8(&rest, unicode_escape(&in));
        } else {
            buffer_byte(&rest, (uint8_t)(letter ? meanings[letter - letters] : in[1]));
            in += 2;
        }
    }
    memcpy(out, buffer_string(&rest), rest.size + 1);
    arena_free(&arena);
    return string;
}

static bool build_primitive(JsonTreeBuilder *builder, Json *value) {
    const jsmntok_t *token = builder->next++;
    char *word = builder->text + token->start;
    builder->text[token->end] = 0;
    value->kind = strcmp(word, "null") ? JSON_NUMBER : JSON_NONE;
    value->number = !strcmp(word, "true");
    if (!value->kind || value->number || !strcmp(word, "false"))
        return true;
    const char *end = decimal_parse(word, DECIMAL_POINT, &value->number);
    return end && !*end && isfinite(value->number);
}

static bool build_value(JsonTreeBuilder *builder, Json *value) {
    if (builder->next == builder->end)
        return false;
    if (builder->next->type == JSMN_PRIMITIVE)
        return build_primitive(builder, value);
    if (builder->next->type == JSMN_STRING) {
        value->kind = JSON_STRING;
        value->string = build_string(builder);
        return true;
    }
    const jsmntok_t *token = builder->next++;
    Json *items = builder->unused;
    builder->unused += token->size;
    value->kind = token->type == JSMN_OBJECT ? JSON_OBJECT : JSON_ARRAY;
    value->count = token->size;
    value->items = items;
    for (int i = 0; i < token->size; i++) {
        // jsmn lets a key go without a value, and a value have one.
        bool keyed = value->kind == JSON_OBJECT;
        if (builder->next == builder->end || (keyed && builder->next->type != JSMN_STRING) ||
            (builder->next->type == JSMN_STRING && builder->next->size != keyed))
            return false;
        items[i].key = keyed ? build_string(builder) : "";
        if (!build_value(builder, &items[i]))
            return false;
    }
    return true;
}

bool json_parse(Context *ctx, Arena *arena, Bytes bytes, const Json **root) {
    char *text = text_decode(arena, bytes);
    size_t max_tokens;
    if (!prescan(ctx, text, &max_tokens))
        return false;
    Arena scratch = {0};
    jsmntok_t *tokens = NEW(&scratch, jsmntok_t, max_tokens);
    jsmn_parser parser;
    jsmn_init(&parser);
    int count = jsmn_parse(&parser, text, strlen(text), tokens, (unsigned)max_tokens);
    bool parsed = count > 0;
    if (parsed) {
        Json *values = NEW(arena, Json, count);
        JsonTreeBuilder builder = {
            .text = text, .next = tokens, .end = tokens + count, .unused = values + 1};
        parsed = build_value(&builder, values) && builder.next == builder.end;
        parser.pos = (unsigned)builder.next[-1].start;
        *root = values;
    }
    arena_free(&scratch);
    if (count == JSMN_ERROR_PART || !count)
        return fail(ctx, ERROR_DAMAGED, "is cut short; download or export it again");
    return parsed || fail(ctx, ERROR_DAMAGED,
                          "has broken JSON near byte %u, such as a NaN or a decimal comma; "
                          "export it again",
                          parser.pos);
}

const Json *json_get(const Json *object, const char *key) {
    for (int i = 0; object->kind == JSON_OBJECT && i < object->count && i < MAX_MEMBERS; i++)
        if (!strcmp(object->items[i].key, key))
            return &object->items[i];
    return &NONE;
}

const Json *json_at(const Json *array, int index) {
    bool there = array->kind == JSON_ARRAY && index >= 0 && index < array->count;
    return there ? &array->items[index] : &NONE;
}

const Json *json_pick(const Json *array, const Json *index) {
    return json_at(array, json_integer(index, -1));
}

double json_number(const Json *value, double otherwise) {
    return value->kind == JSON_NUMBER ? value->number : otherwise;
}

const char *json_string(const Json *value) {
    return value->kind == JSON_STRING ? value->string : "";
}

int json_integer(const Json *value, int otherwise) {
    double number = json_number(value, -1);
    if (!value->kind)
        return otherwise;
    return number >= 0 && number <= INT_MAX && number == floor(number) ? (int)number : -1;
}

void json_numbers(const Json *array, double *numbers, int count) {
    for (int i = 0; i < count; i++)
        numbers[i] = json_number(json_at(array, i), numbers[i]);
}
