// Turns the notation's tree into blocks.
#include "scratch/builder/blocks.h"

#include <math.h>
#include <string.h>

// Constants and inline pieces nest a few deep. More than this means that one uses itself.
enum { MAX_NESTING = 32 };

typedef struct Builder {
    Context *ctx;
    Declarations *declarations;
    bool failed;
} Builder;

// What parameter names mean inside a custom block, or inside one use of a `const` or `inline`.
typedef struct Scope {
    const Node *head;
    const Node *use; // NULL in a custom block
    const struct Scope *outer;
    int nesting;
} Scope;

static Piece *new_piece(const Builder *builder, Piece piece) {
    return COPY(builder->ctx->arena, &piece, 1);
}

static Piece *number(const Builder *builder, double value) {
    return new_piece(builder, (Piece){.kind = PIECE_NUMBER, .number = value});
}

// Gives a piece to carry on with, so that callers need not check.
static Piece *mistake(Builder *builder, const Node *node, const char *problem) {
    if (!builder->failed) {
        notation_mistake(builder->ctx, node, problem, node->text);
    }
    builder->failed = true;
    return number(builder, 0);
}

static Declaration *find_declaration(const Builder *builder, const char *name) {
    for (int i = 0; i < builder->declarations->count; i++) {
        Declaration *each = &builder->declarations->items[i];
        if (each->head && each->kind != DECLARED_HAT && strcmp(each->head->text, name) == 0) {
            return each;
        }
    }
    return NULL;
}

static bool is_named(const Node *node, const char *name) {
    return strcmp(node->text, name) == 0;
}

static bool has_shape(const Piece *piece, Shape shape) {
    if (piece->kind == PIECE_BLOCK) {
        return piece->block->shape == shape;
    }
    if (piece->kind == PIECE_DEFINITION) {
        return shape == SHAPE_HAT;
    }
    return shape == (piece->kind == PIECE_CALL ? SHAPE_STACK : SHAPE_REPORTER);
}

bool piece_is_value(const Piece *piece) {
    return has_shape(piece, SHAPE_REPORTER) || has_shape(piece, SHAPE_BOOLEAN);
}

static bool fits(const Piece *piece, SlotKind slot) {
    bool is_data = piece->kind == PIECE_DATA;
    bool is_list = is_data && piece->declared->kind == DECLARED_LIST;
    switch (slot) {
    case SLOT_LIST:
        return is_list;
    case SLOT_VARIABLE:
        return is_data && !is_list;
    case SLOT_CONDITION:
        return has_shape(piece, SHAPE_BOOLEAN);
    case SLOT_BROADCAST:
    case SLOT_MESSAGE:
    case SLOT_CHOICE:
        return piece->kind == PIECE_TEXT;
    default:
        return !is_list && piece_is_value(piece);
    }
}

// Works out an operator on two numbers. Returns false for any other block.
static bool calculate(const Node *node, double a, double b, double *result) {
    const char *signs[] = {"+", "-", "*", "/", "<", ">", "=="};
    double results[] = {a + b, a - b, a * b, b != 0 ? a / b : NAN, a<b, a> b, a == b};
    for (int i = 0; i < COUNT_OF(signs); i++) {
        if (is_named(node, signs[i]) && isfinite(results[i])) {
            *result = results[i];
            return true;
        }
    }
    return false;
}

static Piece *build(Builder *builder, const Node *node, const Scope *scope);
static Piece *build_stack(Builder *builder, const Node *first, const Scope *scope);

// A block whose first input is a known number may need no block at all. What it skips is not
// built, so it may name things that this sprite's files lack.
static bool settle(Builder *builder, const Node *node, const Scope *scope, double first,
                   Piece **result) {
    if (is_named(node, "if")) {
        *result = build_stack(builder, first != 0 ? node->body : node->otherwise, scope);
    } else if (is_named(node, "not")) {
        *result = number(builder, first == 0);
    } else if (is_named(node, "and") || is_named(node, "or")) {
        bool decided = (first != 0) == is_named(node, "or");
        *result = decided ? number(builder, first) : build(builder, node->arguments[1], scope);
    } else {
        return false;
    }
    return true;
}

static Piece *build_block(Builder *builder, const Node *node, const Scope *scope) {
    const BlockKind *kind = catalogue_find(node->text);
    if (!kind) {
        return mistake(builder, node, "unknown name");
    }
    if (node->argument_count != catalogue_slot_count(kind)) {
        return mistake(builder, node, "wrong number of inputs to");
    }
    Piece *piece = new_piece(builder, (Piece){.kind = PIECE_BLOCK, .block = kind});
    int numbers = 0;
    for (int i = 0; i < node->argument_count; i++) {
        const Piece *input = build(builder, node->arguments[i], scope);
        if (input && i == 0 && input->kind == PIECE_NUMBER &&
            settle(builder, node, scope, input->number, &piece)) {
            return piece;
        }
        if (!input || !fits(input, kind->slots[i].kind)) {
            return mistake(builder, node, "wrong kind of input to");
        }
        numbers += input->kind == PIECE_NUMBER;
        piece->inputs[piece->input_count++] = input;
    }
    double result = 0;
    if (numbers == 2 &&
        calculate(node, piece->inputs[0]->number, piece->inputs[1]->number, &result)) {
        return number(builder, result);
    }
    piece->body = build_stack(builder, node->body, scope);
    piece->otherwise = build_stack(builder, node->otherwise, scope);
    return piece;
}

static void reach(Builder *builder, Declaration *script) {
    if (script->reached) {
        return;
    }
    script->reached = true;
    Scope scope = {0};
    Piece *top = NULL;
    if (script->kind == DECLARED_BLOCK) {
        scope.head = script->head;
        top = new_piece(builder, (Piece){PIECE_DEFINITION, .declared = script});
    } else {
        top = build_block(builder, script->head, &scope);
    }
    if (!top || !has_shape(top, SHAPE_HAT)) {
        top = mistake(builder, script->head, "not an event:");
    }
    top->next = build_stack(builder, script->body, &scope);
    script->script = top;
}

static Piece *build_declared(Builder *builder, const Node *node, const Scope *scope,
                             Declaration *declared) {
    if (node->argument_count != declared->head->argument_count) {
        return mistake(builder, node, "wrong number of inputs to");
    }
    if (declared->kind == DECLARED_VARIABLE || declared->kind == DECLARED_LIST) {
        declared->reached = true;
        return new_piece(builder, (Piece){PIECE_DATA, .declared = declared});
    }
    if (declared->kind == DECLARED_BLOCK) {
        Piece *piece = new_piece(builder, (Piece){PIECE_CALL, .declared = declared});
        for (int i = 0; i < node->argument_count; i++) {
            const Piece *input = build(builder, node->arguments[i], scope);
            if (!input || !fits(input, SLOT_TEXT)) {
                return mistake(builder, node, "wrong kind of input to");
            }
            piece->inputs[piece->input_count++] = input;
        }
        reach(builder, declared);
        return piece;
    }
    Scope inner = {declared->head, node, scope, scope->nesting + 1};
    if (inner.nesting > MAX_NESTING || builder->failed) {
        return mistake(builder, node, "endless use of");
    }
    return declared->kind == DECLARED_VALUE ? build(builder, declared->body, &inner)
                                            : build_stack(builder, declared->body, &inner);
}

// A value, or any number of statements: NULL is none.
static Piece *build(Builder *builder, const Node *node, const Scope *scope) {
    if (node->kind == NODE_NUMBER) {
        return number(builder, node->number);
    }
    if (node->kind == NODE_TEXT) {
        return new_piece(builder, (Piece){PIECE_TEXT, .text = node->text});
    }
    for (int i = 0; node->kind == NODE_NAME && scope->head && i < scope->head->argument_count;
         i++) {
        if (is_named(node, scope->head->arguments[i]->text)) {
            return scope->use ? build(builder, scope->use->arguments[i], scope->outer)
                              : new_piece(builder, (Piece){PIECE_PARAMETER, .text = node->text});
        }
    }
    Declaration *declared = find_declaration(builder, node->text);
    return declared ? build_declared(builder, node, scope, declared)
                    : build_block(builder, node, scope);
}

static bool ends_a_script(const Piece *piece) {
    return piece->kind == PIECE_BLOCK && (strcmp(piece->block->name, "return") == 0 ||
                                          strcmp(piece->block->name, "forever") == 0);
}

static Piece *build_stack(Builder *builder, const Node *first, const Scope *scope) {
    Piece *top = NULL, *last = NULL;
    // Nothing can be joined beneath a block that ends a script.
    for (const Node *node = first; node && !(last && ends_a_script(last)); node = node->next) {
        Piece *piece = build(builder, node, scope);
        if (!piece) {
            continue;
        }
        if (!has_shape(piece, SHAPE_STACK)) {
            return mistake(builder, node, "not a statement:");
        }
        if (last) {
            last->next = piece;
        } else {
            top = piece;
        }
        for (last = piece; last->next;) {
            last = last->next;
        }
    }
    return top;
}

static void declare_constant(Context *ctx, const Constant *constant, Declarations *declarations) {
    Node nodes[] = {
        {NODE_NAME, constant->name, .file = "constants"},
        {constant->text ? NODE_TEXT : NODE_NUMBER, constant->text, .number = constant->number},
    };
    const Node *kept = COPY(ctx->arena, nodes, 2);
    LIST_ADD(ctx->arena, *declarations,
             (Declaration){.kind = DECLARED_VALUE, .head = &kept[0], .body = &kept[1]});
}

bool blocks_build(Context *ctx, const Sprite *sprite, Declarations *declarations) {
    for (int i = 0; i < sprite->constant_count; i++) {
        declare_constant(ctx, &sprite->constants[i], declarations);
    }
    for (int i = 0; i < sprite->file_count; i++) {
        if (!notation_read(ctx, sprite->files[i], i, declarations)) {
            return false;
        }
    }
    Builder builder = {.ctx = ctx, .declarations = declarations};
    for (int i = 0; i < declarations->count; i++) {
        Declaration *each = &declarations->items[i];
        if (each->kind == DECLARED_HAT || (each->is_public && each->kind == DECLARED_BLOCK)) {
            reach(&builder, each);
        }
        if (each->head && each->kind != DECLARED_HAT &&
            (find_declaration(&builder, each->head->text) != each ||
             catalogue_find(each->head->text))) {
            mistake(&builder, each->head, "there is already a");
        }
    }
    return !builder.failed;
}
