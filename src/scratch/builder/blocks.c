// Compiles the syntax tree into blocks, with inlining, constant folding and dead code removal.
#include "scratch/builder/blocks.h"

#include <math.h>
#include <string.h>

// `const` and `inline` declarations nest a few deep. More than this means that one uses itself.
enum { MAX_NESTING = 32 };

typedef struct BlockBuilder {
    Context *ctx;
    Declarations *declarations;
    bool failed;
} BlockBuilder;

// What parameter names mean inside a custom block, or inside one use of a `const` or `inline`.
typedef struct ParameterScope {
    const SyntaxNode *head;
    const SyntaxNode *use; // NULL in a custom block
    const struct ParameterScope *outer;
    int nesting;
} ParameterScope;

static ScratchBlock *new_block(const BlockBuilder *builder, ScratchBlock block) {
    return COPY(builder->ctx->arena, &block, 1);
}

static ScratchBlock *number(const BlockBuilder *builder, double value) {
    return new_block(builder, (ScratchBlock){.kind = BLOCK_NUMBER, .number = value});
}

// Reports the first error. Returns a dummy block, so that callers need not check.
static ScratchBlock *compile_error(BlockBuilder *builder, const SyntaxNode *node,
                                   const char *problem) {
    if (!builder->failed) {
        notation_error(builder->ctx, node, problem, node->text);
    }
    builder->failed = true;
    return number(builder, 0);
}

static Declaration *find_declaration(const BlockBuilder *builder, const char *name) {
    for (int i = 0; i < builder->declarations->count; i++) {
        Declaration *each = &builder->declarations->items[i];
        if (each->head && each->kind != DECLARED_HAT && strcmp(each->head->text, name) == 0) {
            return each;
        }
    }
    return NULL;
}

static bool is_named(const SyntaxNode *node, const char *name) {
    return strcmp(node->text, name) == 0;
}

static bool has_shape(const ScratchBlock *block, BlockShape shape) {
    if (block->kind == BLOCK_BUILTIN) {
        return block->spec->shape == shape;
    }
    if (block->kind == BLOCK_DEFINITION) {
        return shape == SHAPE_HAT;
    }
    return shape == (block->kind == BLOCK_CALL ? SHAPE_STACK : SHAPE_REPORTER);
}

bool block_is_value(const ScratchBlock *block) {
    return has_shape(block, SHAPE_REPORTER) || has_shape(block, SHAPE_BOOLEAN);
}

bool block_is_literal(const ScratchBlock *block) {
    return block->kind == BLOCK_NUMBER || block->kind == BLOCK_TEXT;
}

bool block_is_builtin(const ScratchBlock *block, const char *name) {
    return block && block->kind == BLOCK_BUILTIN && strcmp(block->spec->name, name) == 0;
}

static bool fits_slot(const ScratchBlock *block, SlotKind slot) {
    bool is_data = block->kind == BLOCK_DATA;
    bool is_list = is_data && block->declared->kind == DECLARED_LIST;
    switch (slot) {
    case SLOT_LIST:
        return is_list;
    case SLOT_VARIABLE:
        return is_data && !is_list;
    case SLOT_CONDITION:
        return has_shape(block, SHAPE_BOOLEAN);
    case SLOT_MESSAGE:
    case SLOT_CHOICE:
        return block->kind == BLOCK_TEXT;
    default:
        return !is_list && block_is_value(block);
    }
}

// Folds an operator on two constants. Returns false for any other block.
static bool fold_operator(const SyntaxNode *node, double a, double b, double *result) {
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

static ScratchBlock *build(BlockBuilder *builder, const SyntaxNode *node,
                           const ParameterScope *scope);
static ScratchBlock *build_stack(BlockBuilder *builder, const SyntaxNode *first,
                                 const ParameterScope *scope);

// Folds `if`, `not`, `and` and `or` whose first input is a constant. What it skips is not
// built, so it may name things that this sprite's files lack.
static bool fold_condition(BlockBuilder *builder, const SyntaxNode *node,
                           const ParameterScope *scope, double first, ScratchBlock **result) {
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

static ScratchBlock *builtin(const BlockBuilder *builder, const char *name, const ScratchBlock *a,
                             const ScratchBlock *b, const ScratchBlock *c) {
    return new_block(builder, (ScratchBlock){.kind = BLOCK_BUILTIN,
                                             .spec = catalogue_find(name),
                                             .inputs = {a, b, c},
                                             .input_count = c ? 3 : 2});
}

// Outside a list's own slot, the name of a `list[index]` stands for that item.
static const ScratchBlock *build_input(BlockBuilder *builder, const SyntaxNode *node,
                                       const ParameterScope *scope, SlotKind slot) {
    const ScratchBlock *input = build(builder, node, scope);
    if (!input || input->kind != BLOCK_DATA || !input->declared->index || slot == SLOT_LIST) {
        return input;
    }
    ParameterScope outermost = {.nesting = scope->nesting + 1};
    return builtin(builder, "item", input, build(builder, input->declared->index, &outermost),
                   NULL);
}

// `=` or `+=`, where the name on the left has turned out to be an item of a list.
static ScratchBlock *assign_item(BlockBuilder *builder, const SyntaxNode *node,
                                 const ParameterScope *scope, const ScratchBlock *item) {
    const ScratchBlock *value = build_input(builder, node->arguments[1], scope, SLOT_TEXT);
    if (!value || !fits_slot(value, SLOT_TEXT)) {
        return compile_error(builder, node, "wrong kind of input to");
    }
    if (is_named(node, "+=")) {
        value = builtin(builder, "+", item, value, NULL);
    }
    return builtin(builder, "replace", item->inputs[0], item->inputs[1], value);
}

static ScratchBlock *build_block(BlockBuilder *builder, const SyntaxNode *node,
                                 const ParameterScope *scope) {
    const BlockSpec *kind = catalogue_find(node->text);
    if (!kind) {
        return compile_error(builder, node, "unknown name");
    }
    if (node->argument_count != catalogue_slot_count(kind)) {
        return compile_error(builder, node, "wrong number of inputs to");
    }
    ScratchBlock *block = new_block(builder, (ScratchBlock){.kind = BLOCK_BUILTIN, .spec = kind});
    int numbers = 0;
    for (int i = 0; i < node->argument_count; i++) {
        SlotKind slot = kind->slots[i].kind;
        const ScratchBlock *input = build_input(builder, node->arguments[i], scope, slot);
        if (input && slot == SLOT_VARIABLE && block_is_builtin(input, "item")) {
            return assign_item(builder, node, scope, input);
        }
        if (input && i == 0 && input->kind == BLOCK_NUMBER &&
            fold_condition(builder, node, scope, input->number, &block)) {
            return block;
        }
        if (input && i == 1 && input->kind == BLOCK_NUMBER && slot == SLOT_CONDITION) {
            bool decided = (input->number != 0) == is_named(node, "or");
            return decided ? number(builder, input->number) : new_block(builder, *block->inputs[0]);
        }
        if (!input || !fits_slot(input, slot)) {
            return compile_error(builder, node, "wrong kind of input to");
        }
        numbers += input->kind == BLOCK_NUMBER;
        block->inputs[block->input_count++] = input;
    }
    double result = 0;
    if (numbers == 2 &&
        fold_operator(node, block->inputs[0]->number, block->inputs[1]->number, &result)) {
        return number(builder, result);
    }
    block->body = build_stack(builder, node->body, scope);
    block->otherwise = build_stack(builder, node->otherwise, scope);
    return block;
}

// Builds a hat's or a custom block's script, once.
static void build_script(BlockBuilder *builder, Declaration *script) {
    if (script->reached) {
        return;
    }
    script->reached = true;
    ParameterScope scope = {0};
    ScratchBlock *top = NULL;
    if (script->kind == DECLARED_BLOCK) {
        scope.head = script->head;
        top = new_block(builder, (ScratchBlock){BLOCK_DEFINITION, .declared = script});
    } else {
        top = build_block(builder, script->head, &scope);
    }
    if (!top || !has_shape(top, SHAPE_HAT)) {
        top = compile_error(builder, script->head, "not an event:");
    }
    top->next = build_stack(builder, script->body, &scope);
    script->script = top;
}

// Keeps a variable or a list, and works out what it starts as.
static void build_data(BlockBuilder *builder, Declaration *data) {
    if (data->reached) {
        return;
    }
    data->reached = true;
    ScratchBlock *last = NULL;
    for (const SyntaxNode *node = data->body; node; node = node->next) {
        ScratchBlock *value = build(builder, node, &(ParameterScope){0});
        if (!value || !block_is_literal(value)) {
            value = compile_error(builder, data->head, "not a constant in");
        }
        if (last) {
            last->next = value;
        } else {
            data->initial = value;
        }
        last = value;
    }
}

static ScratchBlock *build_declared(BlockBuilder *builder, const SyntaxNode *node,
                                    const ParameterScope *scope, Declaration *declared) {
    if (node->argument_count != declared->head->argument_count) {
        return compile_error(builder, node, "wrong number of inputs to");
    }
    if (declared->kind == DECLARED_VARIABLE || declared->kind == DECLARED_LIST) {
        build_data(builder, declared);
        return new_block(builder, (ScratchBlock){BLOCK_DATA, .declared = declared});
    }
    if (declared->kind == DECLARED_BLOCK) {
        ScratchBlock *block = new_block(builder, (ScratchBlock){BLOCK_CALL, .declared = declared});
        for (int i = 0; i < node->argument_count; i++) {
            const ScratchBlock *input = build_input(builder, node->arguments[i], scope, SLOT_TEXT);
            if (!input || !fits_slot(input, SLOT_TEXT)) {
                return compile_error(builder, node, "wrong kind of input to");
            }
            block->inputs[block->input_count++] = input;
        }
        build_script(builder, declared);
        return block;
    }
    ParameterScope inner = {declared->head, node, scope, scope->nesting + 1};
    if (inner.nesting > MAX_NESTING || builder->failed) {
        return compile_error(builder, node, "endless use of");
    }
    return declared->kind == DECLARED_VALUE ? build(builder, declared->body, &inner)
                                            : build_stack(builder, declared->body, &inner);
}

// A value, or any number of statements: NULL is none.
static ScratchBlock *build(BlockBuilder *builder, const SyntaxNode *node,
                           const ParameterScope *scope) {
    if (node->kind == NODE_NUMBER) {
        return number(builder, node->number);
    }
    if (node->kind == NODE_TEXT) {
        return new_block(builder, (ScratchBlock){BLOCK_TEXT, .text = node->text});
    }
    for (int i = 0; node->kind == NODE_NAME && scope->head && i < scope->head->argument_count;
         i++) {
        if (is_named(node, scope->head->arguments[i]->text)) {
            return scope->use
                       ? build(builder, scope->use->arguments[i], scope->outer)
                       : new_block(builder, (ScratchBlock){BLOCK_PARAMETER, .text = node->text});
        }
    }
    Declaration *declared = find_declaration(builder, node->text);
    return declared ? build_declared(builder, node, scope, declared)
                    : build_block(builder, node, scope);
}

static bool ends_a_script(const ScratchBlock *block) {
    return block->kind == BLOCK_BUILTIN &&
           (strcmp(block->spec->name, "return") == 0 || strcmp(block->spec->name, "forever") == 0);
}

static ScratchBlock *build_stack(BlockBuilder *builder, const SyntaxNode *first,
                                 const ParameterScope *scope) {
    ScratchBlock *top = NULL, *last = NULL;
    // Nothing can be joined beneath a block that ends a script.
    for (const SyntaxNode *node = first; node && !(last && ends_a_script(last));
         node = node->next) {
        ScratchBlock *block = build(builder, node, scope);
        if (!block) {
            continue;
        }
        if (!has_shape(block, SHAPE_STACK)) {
            return compile_error(builder, node, "not a statement:");
        }
        if (last) {
            last->next = block;
        } else {
            top = block;
        }
        for (last = block; last->next;) {
            last = last->next;
        }
    }
    return top;
}

static void declare_constant(Context *ctx, const ScriptConstant *constant,
                             Declarations *declarations) {
    SyntaxNode nodes[] = {
        {NODE_NAME, constant->name, .file = "constants"},
        {constant->text ? NODE_TEXT : NODE_NUMBER, constant->text, .number = constant->number},
    };
    const SyntaxNode *kept = COPY(ctx->arena, nodes, 2);
    LIST_ADD(ctx->arena, *declarations,
             (Declaration){.kind = DECLARED_VALUE, .head = &kept[0], .body = &kept[1]});
}

static bool is_offered(BlockBuilder *builder, const Declaration *declared) {
    if (!declared->is_public || !declared->public_if)
        return declared->is_public;
    const ScratchBlock *wanted = build(builder, declared->public_if, &(ParameterScope){0});
    if (!wanted || wanted->kind != BLOCK_NUMBER)
        wanted = compile_error(builder, declared->head, "not a constant in");
    return wanted->number != 0;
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
    for (int i = 0; i < sprite->import_count; i++) {
        declare_constant(ctx, &sprite->imports[i], declarations);
    }
    BlockBuilder builder = {.ctx = ctx, .declarations = declarations};
    for (int i = 0; i < declarations->count; i++) {
        Declaration *each = &declarations->items[i];
        bool offered = is_offered(&builder, each);
        if (each->kind == DECLARED_HAT || (offered && each->kind == DECLARED_BLOCK)) {
            build_script(&builder, each);
        } else if (offered) {
            build_data(&builder, each);
        }
        if (each->head && each->kind != DECLARED_HAT &&
            (find_declaration(&builder, each->head->text) != each ||
             catalogue_find(each->head->text))) {
            compile_error(&builder, each->head, "there is already a");
        }
    }
    return !builder.failed;
}
