// Reads the notation of docs/internals/notation.md by recursive descent.
#include "scratch/builder/notation.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

typedef enum NotationToken {
    TOKEN_WORD,
    TOKEN_NUMBER,
    TOKEN_TEXT,
    TOKEN_SIGN,
    TOKEN_LINE_END
} NotationToken;

// After an error the parser sits at the end of the file, so every loop ends without checking.
typedef struct NotationParser {
    Context *ctx;
    const char *file, *at;
    int line, open_brackets;
    int indent;          // of the current line; -1 at the end of the file
    const char *comment; // the `#` lines just above it
    NotationToken token;
    const char *text; // the token's
    bool failed;
    Declarations *declarations;
    int column;
    bool is_engine;
} NotationParser;

bool notation_error(Context *ctx, const SyntaxNode *where, const char *problem,
                    const char *subject) {
    return fail(ctx, ERROR_INTERNAL, "%s:%d: %s '%s'", where->file, where->line, problem, subject);
}

static SyntaxNode *new_node(const NotationParser *parser, SyntaxKind kind, const char *text) {
    SyntaxNode *node = NEW(parser->ctx->arena, SyntaxNode, 1);
    *node = (SyntaxNode){.kind = kind, .text = text, .file = parser->file, .line = parser->line};
    return node;
}

static void syntax_error(NotationParser *parser, const char *problem, const char *subject) {
    if (!parser->failed) {
        notation_error(parser->ctx, new_node(parser, NODE_TEXT, ""), problem, subject);
    }
    parser->failed = true;
    parser->at = "";
    parser->token = TOKEN_LINE_END;
    parser->text = "end of line";
    parser->indent = -1;
}

static void skip_spaces(NotationParser *parser) {
    for (;; parser->at++, parser->line++) {
        parser->at += strspn(parser->at, " \r");
        if (strncmp(parser->at, "//", 2) == 0) {
            parser->at += strcspn(parser->at, "\n");
        }
        if (*parser->at != '\n' || parser->open_brackets == 0) {
            return;
        }
    }
}

static void advance(NotationParser *parser) {
    skip_spaces(parser);
    const char *start = parser->at;
    size_t length = 0;
    if (*start == '\n' || *start == '\0') {
        parser->token = TOKEN_LINE_END;
        parser->text = "end of line";
        return;
    }
    if (*start == '"') {
        parser->token = TOKEN_TEXT;
        length = strcspn(++start, "\"\n");
        if (start[length] != '"') {
            syntax_error(parser, "expected", "\"");
            return;
        }
        parser->at += 2;
    } else if (isalnum((unsigned char)*start)) {
        parser->token = isdigit((unsigned char)*start) ? TOKEN_NUMBER : TOKEN_WORD;
        while (isalnum((unsigned char)start[length]) || start[length] == '_' ||
               start[length] == '.') {
            length++;
        }
    } else {
        parser->token = TOKEN_SIGN;
        length = strchr("=!<>+-", *start) && start[1] == '=' ? 2 : 1;
        parser->open_brackets +=
            (*start == '(' || *start == '[') - (*start == ')' || *start == ']');
    }
    parser->at += length;
    parser->text = arena_string(parser->ctx->arena, start, length);
}

static bool next_is(const NotationParser *parser, const char *text) {
    return parser->token != TOKEN_TEXT && strcmp(parser->text, text) == 0;
}

static bool accept(NotationParser *parser, const char *text) {
    if (!next_is(parser, text)) {
        return false;
    }
    advance(parser);
    return true;
}

static void expect(NotationParser *parser, const char *text) {
    if (!accept(parser, text)) {
        syntax_error(parser, "expected", text);
    }
}

static void declare(NotationParser *parser, Declaration declaration) {
    declaration.column = parser->column;
    declaration.is_engine = parser->is_engine && !declaration.is_public;
    LIST_ADD(parser->ctx->arena, *parser->declarations, declaration);
}

// Adds a `#` line to the comment. Lines run on, except an empty or indented one.
static void read_comment(NotationParser *parser) {
    const char *text = parser->at + 1 + (parser->at[1] == ' ');
    int length = (int)strcspn(text, "\r\n");
    const char *before = parser->comment ? parser->comment : "";
    const char *gap = length == 0 ? "\n\n" : *text == ' ' ? "\n" : " ";
    if (!*before || before[strlen(before) - 1] == '\n') {
        gap = "";
    }
    parser->comment = arena_printf(parser->ctx->arena, "%s%s%.*s", before, gap, length, text);
    parser->at = text + strcspn(text, "\n");
}

// Moves to the first token of the next line that has one.
static void start_line(NotationParser *parser) {
    parser->comment = NULL;
    for (; *parser->at; parser->at += *parser->at == '\n', parser->line++) {
        parser->indent = (int)strspn(parser->at, " ");
        if (*parser->at == '#') {
            read_comment(parser);
            continue;
        }
        advance(parser);
        if (parser->token != TOKEN_LINE_END) {
            return;
        }
        if (parser->comment) {
            declare(parser, (Declaration){.kind = DECLARED_NOTE, .comment = parser->comment});
            parser->comment = NULL;
        }
    }
    parser->indent = -1;
}

static void end_line(NotationParser *parser) {
    if (parser->token != TOKEN_LINE_END) {
        syntax_error(parser, "unexpected", parser->text);
    }
    parser->at += *parser->at == '\n';
    parser->line++;
    start_line(parser);
}

static SyntaxNode *call(const NotationParser *parser, const char *name, const SyntaxNode *a,
                        const SyntaxNode *b) {
    SyntaxNode *node = new_node(parser, NODE_CALL, name);
    node->arguments[0] = a;
    node->arguments[1] = b;
    node->argument_count = (a != NULL) + (b != NULL);
    return node;
}

static SyntaxNode *read_name(NotationParser *parser) {
    SyntaxNode *node = new_node(parser, NODE_NAME, parser->text);
    if (parser->token != TOKEN_WORD) {
        syntax_error(parser, "unexpected", parser->text);
    }
    advance(parser);
    return node;
}

static SyntaxNode *read_expression(NotationParser *parser);

// `name`, `name[index]` or `name(arguments)`.
static SyntaxNode *read_named(NotationParser *parser) {
    SyntaxNode *node = read_name(parser);
    if (accept(parser, "[")) {
        node = call(parser, "item", node, read_expression(parser));
        expect(parser, "]");
    } else if (accept(parser, "(")) {
        node->kind = NODE_CALL;
        for (bool more = !next_is(parser, ")"); more && node->argument_count < MAX_ARGUMENTS;
             more = accept(parser, ",")) {
            node->arguments[node->argument_count++] = read_expression(parser);
        }
        expect(parser, ")");
    }
    return node;
}

static SyntaxNode *read_operand(NotationParser *parser) {
    if (accept(parser, "-")) {
        return call(parser, "-", new_node(parser, NODE_NUMBER, "0"), read_operand(parser));
    }
    if (accept(parser, "(")) {
        SyntaxNode *inside = read_expression(parser);
        expect(parser, ")");
        return inside;
    }
    if (parser->token != TOKEN_NUMBER && parser->token != TOKEN_TEXT) {
        return read_named(parser);
    }
    SyntaxNode *node = new_node(parser, NODE_TEXT, parser->text);
    if (parser->token == TOKEN_NUMBER) {
        char *end = NULL;
        node->kind = NODE_NUMBER;
        node->number = strtod(node->text, &end);
        if (*end) {
            syntax_error(parser, "not a number:", node->text);
        }
    }
    advance(parser);
    return node;
}

// Lowest precedence first. Scratch has no block for the three comparisons that have an opposite
// here.
enum { NOT_PRECEDENCE = 3 };
static const struct BinaryOperator {
    const char *sign;
    int precedence;
    const char *opposite;
} OPERATORS[] = {
    {"or", 1, NULL}, {"and", 2, NULL}, {"<", 3, NULL},  {">", 3, NULL}, {"==", 3, NULL},
    {">=", 3, "<"},  {"<=", 3, ">"},   {"!=", 3, "=="}, {"+", 4, NULL}, {"-", 4, NULL},
    {"*", 5, NULL},  {"/", 5, NULL},   {"%", 5, NULL},
};

static const struct BinaryOperator *accept_operator(NotationParser *parser, int precedence) {
    for (int i = 0; i < COUNT_OF(OPERATORS); i++) {
        if (OPERATORS[i].precedence >= precedence && accept(parser, OPERATORS[i].sign)) {
            return &OPERATORS[i];
        }
    }
    return NULL;
}

static SyntaxNode *read_operators(NotationParser *parser, int precedence) {
    SyntaxNode *left = accept(parser, "not")
                           ? call(parser, "not", read_operators(parser, NOT_PRECEDENCE), NULL)
                           : read_operand(parser);
    for (const struct BinaryOperator *found; (found = accept_operator(parser, precedence));) {
        SyntaxNode *right = read_operators(parser, found->precedence + 1);
        left = found->opposite
                   ? call(parser, "not", call(parser, found->opposite, left, right), NULL)
                   : call(parser, found->sign, left, right);
    }
    return left;
}

static SyntaxNode *read_expression(NotationParser *parser) {
    return read_operators(parser, 1);
}

static SyntaxNode *assignment(const NotationParser *parser, const SyntaxNode *target,
                              const char *sign, SyntaxNode *value) {
    if (target->kind == NODE_NAME) {
        if (*sign == '-') {
            value = call(parser, "-", new_node(parser, NODE_NUMBER, "0"), value);
        }
        return call(parser, *sign == '=' ? "=" : "+=", target, value);
    }
    SyntaxNode *node = call(parser, "replace", target->arguments[0], target->arguments[1]);
    node->arguments[2] =
        *sign == '=' ? value : call(parser, *sign == '+' ? "+" : "-", target, value);
    node->argument_count = 3;
    return node;
}

static SyntaxNode *read_simple_statement(NotationParser *parser) {
    SyntaxNode *node = read_named(parser);
    const char *sign = parser->text;
    bool assignable =
        node->kind == NODE_NAME || (strcmp(node->text, "item") == 0 && node->argument_count == 2);
    if (assignable && (accept(parser, "=") || accept(parser, "+=") || accept(parser, "-="))) {
        node = assignment(parser, node, sign, read_expression(parser));
    }
    end_line(parser);
    return node;
}

static SyntaxNode *read_statement(NotationParser *parser);

// A colon, then one statement on the same line or any number indented beneath it.
static SyntaxNode *read_body(NotationParser *parser) {
    int outer = parser->indent;
    expect(parser, ":");
    if (parser->token != TOKEN_LINE_END) {
        return read_simple_statement(parser);
    }
    end_line(parser);
    SyntaxNode *first = NULL, *last = NULL;
    for (int indent = parser->indent; indent > outer && parser->indent == indent;) {
        SyntaxNode *statement = read_statement(parser);
        if (last) {
            last->next = statement;
        } else {
            first = statement;
        }
        last = statement;
    }
    if (parser->indent > outer) {
        syntax_error(parser, "wrong indent before", parser->text);
    }
    return first;
}

static SyntaxNode *read_statement(NotationParser *parser) {
    int indent = parser->indent;
    SyntaxNode *node = call(parser, parser->text, NULL, NULL);
    if (accept(parser, "if") || accept(parser, "repeat") || accept(parser, "until")) {
        node->arguments[node->argument_count++] = read_expression(parser);
    } else if (!accept(parser, "forever")) {
        return read_simple_statement(parser);
    }
    node->body = read_body(parser);
    if (strcmp(node->text, "if") == 0 && parser->indent == indent && accept(parser, "else")) {
        node->otherwise = next_is(parser, "if") ? read_statement(parser) : read_body(parser);
    }
    return node;
}

// `value`, or `(value, value...)` as a chain.
static const SyntaxNode *read_initial(NotationParser *parser) {
    if (!accept(parser, "(")) {
        return read_operand(parser);
    }
    SyntaxNode *first = read_expression(parser);
    for (SyntaxNode *last = first; accept(parser, ",");) {
        SyntaxNode *item = read_expression(parser);
        last->next = item;
        last = item;
    }
    expect(parser, ")");
    return first;
}

static void read_data(NotationParser *parser, Declaration declaration) {
    declaration.kind = next_is(parser, "var") ? DECLARED_VARIABLE : DECLARED_LIST;
    advance(parser);
    if (declaration.kind == DECLARED_LIST && accept(parser, "[")) {
        declaration.index = read_expression(parser);
        expect(parser, "]");
    }
    while (parser->token != TOKEN_LINE_END) {
        declaration.head = read_name(parser);
        declaration.body = accept(parser, "=") ? read_initial(parser) : NULL;
        declare(parser, declaration);
    }
    end_line(parser);
}

static const char *read_label(NotationParser *parser, int inputs) {
    const char *label = parser->text;
    for (const char *at = label; *at; at++) {
        inputs -= *at == '_';
    }
    if (parser->token != TOKEN_TEXT || inputs != 0) {
        syntax_error(parser, "expected a _ for each input in", label);
    }
    advance(parser);
    return label;
}

static void read_declaration(NotationParser *parser) {
    Declaration declaration = {.comment = parser->comment};
    declaration.is_shared = accept(parser, "shared");
    declaration.is_public = accept(parser, "public");
    if (declaration.is_public && accept(parser, "[")) {
        declaration.public_if = read_expression(parser);
        expect(parser, "]");
    }
    if (next_is(parser, "var") || next_is(parser, "list")) {
        read_data(parser, declaration);
    } else if (accept(parser, "const")) {
        declaration.kind = DECLARED_VALUE;
        declaration.head = read_named(parser);
        expect(parser, "=");
        declaration.body = read_expression(parser);
        declare(parser, declaration);
        end_line(parser);
    } else {
        declaration.kind = next_is(parser, "when")     ? DECLARED_HAT
                           : next_is(parser, "inline") ? DECLARED_INLINE
                                                       : DECLARED_BLOCK;
        expect(parser, declaration.kind == DECLARED_BLOCK ? "define" : parser->text);
        declaration.head = read_named(parser);
        if (declaration.kind == DECLARED_BLOCK && accept(parser, "as")) {
            declaration.label = read_label(parser, declaration.head->argument_count);
        }
        // Declared before its body is read, so that it comes before any note that follows.
        int index = parser->declarations->count;
        declare(parser, declaration);
        const SyntaxNode *body = read_body(parser);
        parser->declarations->items[index].body = body;
    }
}

bool notation_read(Context *ctx, ScriptFile file, int column, Declarations *declarations) {
    NotationParser parser = {.ctx = ctx,
                             .file = file.name,
                             .at = (const char *)file.text->data,
                             .line = 1,
                             .declarations = declarations,
                             .column = column,
                             .is_engine = file.is_engine};
    for (start_line(&parser); parser.indent >= 0;) {
        read_declaration(&parser);
    }
    return !parser.failed;
}
