// Reads the notation of docs/notation.md by recursive descent.
#include "scratch/builder/notation.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

typedef enum Token { TOKEN_WORD, TOKEN_NUMBER, TOKEN_TEXT, TOKEN_SIGN, TOKEN_LINE_END } Token;

// After a mistake the reader sits at the end of the file, so every loop ends without checking.
typedef struct Reader {
    Context *ctx;
    const char *file, *at;
    int line, open_brackets;
    int indent;          // of the current line; -1 at the end of the file
    const char *comment; // the `#` lines just above it
    Token token;
    const char *text; // the token's
    bool failed;
    Declarations *declarations;
    int column;
} Reader;

bool notation_mistake(Context *ctx, const Node *where, const char *problem, const char *subject) {
    return fail(ctx, ERROR_INTERNAL, "%s:%d: %s '%s'", where->file, where->line, problem, subject);
}

static Node *new_node(const Reader *reader, NodeKind kind, const char *text) {
    Node *node = NEW(reader->ctx->arena, Node, 1);
    *node = (Node){.kind = kind, .text = text, .file = reader->file, .line = reader->line};
    return node;
}

static void mistake(Reader *reader, const char *problem, const char *subject) {
    if (!reader->failed) {
        notation_mistake(reader->ctx, new_node(reader, NODE_TEXT, ""), problem, subject);
    }
    reader->failed = true;
    reader->at = "";
    reader->token = TOKEN_LINE_END;
    reader->text = "end of line";
    reader->indent = -1;
}

static void skip_spaces(Reader *reader) {
    for (;; reader->at++, reader->line++) {
        reader->at += strspn(reader->at, " \r");
        if (strncmp(reader->at, "//", 2) == 0) {
            reader->at += strcspn(reader->at, "\n");
        }
        if (*reader->at != '\n' || reader->open_brackets == 0) {
            return;
        }
    }
}

static void advance(Reader *reader) {
    skip_spaces(reader);
    const char *start = reader->at;
    size_t length = 0;
    if (*start == '\n' || *start == '\0') {
        reader->token = TOKEN_LINE_END;
        reader->text = "end of line";
        return;
    }
    if (*start == '"') {
        reader->token = TOKEN_TEXT;
        length = strcspn(++start, "\"\n");
        if (start[length] != '"') {
            mistake(reader, "expected", "\"");
            return;
        }
        reader->at += 2;
    } else if (isalnum((unsigned char)*start)) {
        reader->token = isdigit((unsigned char)*start) ? TOKEN_NUMBER : TOKEN_WORD;
        while (isalnum((unsigned char)start[length]) || start[length] == '_' ||
               start[length] == '.') {
            length++;
        }
    } else {
        reader->token = TOKEN_SIGN;
        length = strchr("=!<>+-", *start) && start[1] == '=' ? 2 : 1;
        reader->open_brackets +=
            (*start == '(' || *start == '[') - (*start == ')' || *start == ']');
    }
    reader->at += length;
    reader->text = arena_string(reader->ctx->arena, start, length);
}

static bool sees(const Reader *reader, const char *text) {
    return reader->token != TOKEN_TEXT && strcmp(reader->text, text) == 0;
}

static bool accept(Reader *reader, const char *text) {
    if (!sees(reader, text)) {
        return false;
    }
    advance(reader);
    return true;
}

static void expect(Reader *reader, const char *text) {
    if (!accept(reader, text)) {
        mistake(reader, "expected", text);
    }
}

static void declare(Reader *reader, Declaration declaration) {
    declaration.column = reader->column;
    LIST_ADD(reader->ctx->arena, *reader->declarations, declaration);
}

// Adds a `#` line to the comment. Lines run on, except an empty or indented one.
static void read_comment(Reader *reader) {
    const char *text = reader->at + 1 + (reader->at[1] == ' ');
    int length = (int)strcspn(text, "\r\n");
    const char *before = reader->comment ? reader->comment : "";
    const char *gap = length == 0 ? "\n\n" : *text == ' ' ? "\n" : " ";
    if (!*before || before[strlen(before) - 1] == '\n') {
        gap = "";
    }
    reader->comment = arena_printf(reader->ctx->arena, "%s%s%.*s", before, gap, length, text);
    reader->at = text + strcspn(text, "\n");
}

// Moves to the first token of the next line that has one.
static void start_line(Reader *reader) {
    reader->comment = NULL;
    for (; *reader->at; reader->at += *reader->at == '\n', reader->line++) {
        reader->indent = (int)strspn(reader->at, " ");
        if (*reader->at == '#') {
            read_comment(reader);
            continue;
        }
        advance(reader);
        if (reader->token != TOKEN_LINE_END) {
            return;
        }
        if (reader->comment) {
            declare(reader, (Declaration){.kind = DECLARED_NOTE, .comment = reader->comment});
            reader->comment = NULL;
        }
    }
    reader->indent = -1;
}

static void end_line(Reader *reader) {
    if (reader->token != TOKEN_LINE_END) {
        mistake(reader, "unexpected", reader->text);
    }
    reader->at += *reader->at == '\n';
    reader->line++;
    start_line(reader);
}

static Node *call(const Reader *reader, const char *name, const Node *a, const Node *b) {
    Node *node = new_node(reader, NODE_CALL, name);
    node->arguments[0] = a;
    node->arguments[1] = b;
    node->argument_count = (a != NULL) + (b != NULL);
    return node;
}

static Node *read_name(Reader *reader) {
    Node *node = new_node(reader, NODE_NAME, reader->text);
    if (reader->token != TOKEN_WORD) {
        mistake(reader, "unexpected", reader->text);
    }
    advance(reader);
    return node;
}

static Node *read_expression(Reader *reader);

// `name`, `name[index]` or `name(arguments)`.
static Node *read_named(Reader *reader) {
    Node *node = read_name(reader);
    if (accept(reader, "[")) {
        node = call(reader, "item", node, read_expression(reader));
        expect(reader, "]");
    } else if (accept(reader, "(")) {
        node->kind = NODE_CALL;
        for (bool more = !sees(reader, ")"); more && node->argument_count < MAX_ARGUMENTS;
             more = accept(reader, ",")) {
            node->arguments[node->argument_count++] = read_expression(reader);
        }
        expect(reader, ")");
    }
    return node;
}

static Node *read_operand(Reader *reader) {
    if (accept(reader, "-")) {
        return call(reader, "-", new_node(reader, NODE_NUMBER, "0"), read_operand(reader));
    }
    if (accept(reader, "(")) {
        Node *inside = read_expression(reader);
        expect(reader, ")");
        return inside;
    }
    if (reader->token != TOKEN_NUMBER && reader->token != TOKEN_TEXT) {
        return read_named(reader);
    }
    Node *node = new_node(reader, NODE_TEXT, reader->text);
    if (reader->token == TOKEN_NUMBER) {
        char *end = NULL;
        node->kind = NODE_NUMBER;
        node->number = strtod(node->text, &end);
        if (*end) {
            mistake(reader, "not a number:", node->text);
        }
    }
    advance(reader);
    return node;
}

// Loosest first. Scratch has no block for the three comparisons that have an opposite here.
enum { NOT_LEVEL = 3 };
static const struct Operator {
    const char *sign;
    int level;
    const char *opposite;
} OPERATORS[] = {
    {"or", 1, NULL}, {"and", 2, NULL}, {"<", 3, NULL},  {">", 3, NULL}, {"==", 3, NULL},
    {">=", 3, "<"},  {"<=", 3, ">"},   {"!=", 3, "=="}, {"+", 4, NULL}, {"-", 4, NULL},
    {"*", 5, NULL},  {"/", 5, NULL},   {"%", 5, NULL},
};

static const struct Operator *accept_operator(Reader *reader, int level) {
    for (int i = 0; i < COUNT_OF(OPERATORS); i++) {
        if (OPERATORS[i].level >= level && accept(reader, OPERATORS[i].sign)) {
            return &OPERATORS[i];
        }
    }
    return NULL;
}

static Node *read_operators(Reader *reader, int level) {
    Node *left = accept(reader, "not")
                     ? call(reader, "not", read_operators(reader, NOT_LEVEL), NULL)
                     : read_operand(reader);
    for (const struct Operator *found; (found = accept_operator(reader, level));) {
        Node *right = read_operators(reader, found->level + 1);
        left = found->opposite
                   ? call(reader, "not", call(reader, found->opposite, left, right), NULL)
                   : call(reader, found->sign, left, right);
    }
    return left;
}

static Node *read_expression(Reader *reader) {
    return read_operators(reader, 1);
}

static Node *assignment(const Reader *reader, const Node *target, const char *sign, Node *value) {
    if (target->kind == NODE_NAME) {
        if (*sign == '-') {
            value = call(reader, "-", new_node(reader, NODE_NUMBER, "0"), value);
        }
        return call(reader, *sign == '=' ? "=" : "+=", target, value);
    }
    Node *node = call(reader, "replace", target->arguments[0], target->arguments[1]);
    node->arguments[2] =
        *sign == '=' ? value : call(reader, *sign == '+' ? "+" : "-", target, value);
    node->argument_count = 3;
    return node;
}

static Node *read_simple_statement(Reader *reader) {
    Node *node = read_named(reader);
    const char *sign = reader->text;
    bool assignable =
        node->kind == NODE_NAME || (strcmp(node->text, "item") == 0 && node->argument_count == 2);
    if (assignable && (accept(reader, "=") || accept(reader, "+=") || accept(reader, "-="))) {
        node = assignment(reader, node, sign, read_expression(reader));
    }
    end_line(reader);
    return node;
}

static Node *read_statement(Reader *reader);

// A colon, then one statement on the same line or any number indented beneath it.
static Node *read_body(Reader *reader) {
    int outer = reader->indent;
    expect(reader, ":");
    if (reader->token != TOKEN_LINE_END) {
        return read_simple_statement(reader);
    }
    end_line(reader);
    Node *first = NULL, *last = NULL;
    for (int indent = reader->indent; indent > outer && reader->indent == indent;) {
        Node *statement = read_statement(reader);
        if (last) {
            last->next = statement;
        } else {
            first = statement;
        }
        last = statement;
    }
    if (reader->indent > outer) {
        mistake(reader, "wrong indent before", reader->text);
    }
    return first;
}

static Node *read_statement(Reader *reader) {
    int indent = reader->indent;
    Node *node = call(reader, reader->text, NULL, NULL);
    if (accept(reader, "if") || accept(reader, "repeat") || accept(reader, "until")) {
        node->arguments[node->argument_count++] = read_expression(reader);
    } else if (!accept(reader, "forever")) {
        return read_simple_statement(reader);
    }
    node->body = read_body(reader);
    if (strcmp(node->text, "if") == 0 && reader->indent == indent && accept(reader, "else")) {
        node->otherwise = sees(reader, "if") ? read_statement(reader) : read_body(reader);
    }
    return node;
}

static void read_declaration(Reader *reader) {
    Declaration made = {.comment = reader->comment};
    made.is_shared = accept(reader, "shared");
    made.is_public = accept(reader, "public");
    if (sees(reader, "var") || sees(reader, "list")) {
        made.kind = sees(reader, "var") ? DECLARED_VARIABLE : DECLARED_LIST;
        for (advance(reader); reader->token != TOKEN_LINE_END;) {
            made.head = read_name(reader);
            declare(reader, made);
        }
        end_line(reader);
    } else if (accept(reader, "const")) {
        made.kind = DECLARED_VALUE;
        made.head = read_named(reader);
        expect(reader, "=");
        made.body = read_expression(reader);
        declare(reader, made);
        end_line(reader);
    } else {
        made.kind = sees(reader, "when")     ? DECLARED_HAT
                    : sees(reader, "inline") ? DECLARED_INLINE
                                             : DECLARED_BLOCK;
        expect(reader, made.kind == DECLARED_BLOCK ? "define" : reader->text);
        made.head = read_named(reader);
        // Declared before its body is read, so that it comes before any note that follows.
        int place = reader->declarations->count;
        declare(reader, made);
        const Node *body = read_body(reader);
        reader->declarations->items[place].body = body;
    }
}

bool notation_read(Context *ctx, ScriptFile file, int column, Declarations *declarations) {
    Reader reader = {.ctx = ctx,
                     .file = file.name,
                     .at = (const char *)file.text->data,
                     .line = 1,
                     .declarations = declarations,
                     .column = column};
    for (start_line(&reader); reader.indent >= 0;) {
        read_declaration(&reader);
    }
    return !reader.failed;
}
