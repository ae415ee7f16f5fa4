// A definition, its prototype and one call are as large as six other blocks. An input can take its
// parameter's place if the body changes nothing that the input reads.
#include "scratch/builder/inliner.h"

#include <string.h>

typedef struct Inliner {
    Arena *arena;
    Declarations *declarations;
    int *calls; // of each declaration
} Inliner;

static int index_of(const Inliner *inliner, const Declaration *declared) {
    return (int)(declared - inliner->declarations->items);
}

static ScratchBlock *last_of(ScratchBlock *stack) {
    while (stack && stack->next)
        stack = stack->next;
    return stack;
}

static void count_calls(Inliner *inliner, const ScratchBlock *stack) {
    for (; stack; stack = stack->next) {
        if (stack->kind == BLOCK_CALL)
            inliner->calls[index_of(inliner, stack->declared)]++;
        count_calls(inliner, stack->body);
        count_calls(inliner, stack->otherwise);
    }
}

// For a stack that ends its script: after an `if` that returns, the rest becomes its `else`.
static void remove_returns(ScratchBlock **stack) {
    for (; *stack; stack = &(*stack)->next) {
        ScratchBlock *block = *stack;
        if (block_is_builtin(block, "return")) {
            *stack = NULL;
            return;
        }
        if (!block_is_builtin(block, "if"))
            continue;
        if (!block->otherwise && block_is_builtin(last_of(block->body), "return")) {
            block->otherwise = block->next;
            block->next = NULL;
        }
        if (!block->next) {
            remove_returns(&block->body);
            remove_returns(&block->otherwise);
        }
    }
}

static bool has_return(const ScratchBlock *stack) {
    for (; stack; stack = stack->next)
        if (block_is_builtin(stack, "return") || has_return(stack->body) ||
            has_return(stack->otherwise))
            return true;
    return false;
}

// Marks each variable and list that a stack may change, and each custom block that it calls.
static void mark_changes(const Inliner *inliner, const ScratchBlock *stack, bool *marked) {
    for (; stack; stack = stack->next) {
        if (stack->kind == BLOCK_CALL && !marked[index_of(inliner, stack->declared)]) {
            marked[index_of(inliner, stack->declared)] = true;
            mark_changes(inliner, stack->declared->script, marked);
        }
        SlotKind first = stack->kind == BLOCK_BUILTIN ? stack->spec->slots->kind : SLOT_TEXT;
        if (first == SLOT_VARIABLE || first == SLOT_LIST)
            marked[index_of(inliner, stack->inputs[0]->declared)] = true;
        mark_changes(inliner, stack->body, marked);
        mark_changes(inliner, stack->otherwise, marked);
    }
}

static bool reads_marked(const Inliner *inliner, const ScratchBlock *value, const bool *marked) {
    bool reads = value->kind == BLOCK_DATA && marked[index_of(inliner, value->declared)];
    for (int i = 0; i < value->input_count; i++)
        reads = reads || reads_marked(inliner, value->inputs[i], marked);
    return reads;
}

// A use in a loop counts twice.
static int count_uses(const ScratchBlock *stack, const char *parameter) {
    int uses = 0;
    for (; stack; stack = stack->next) {
        uses += stack->kind == BLOCK_PARAMETER && strcmp(stack->text, parameter) == 0;
        int times = block_is_builtin(stack, "repeat") || block_is_builtin(stack, "until") ? 2 : 1;
        for (int i = 0; i < stack->input_count; i++)
            uses += times * count_uses(stack->inputs[i], parameter);
        uses += times * count_uses(stack->body, parameter);
        uses += count_uses(stack->otherwise, parameter);
    }
    return uses;
}

static bool can_inline(const Inliner *inliner, const ScratchBlock *call, bool ends_script) {
    const Declaration *callee = call->declared;
    if (!callee->is_engine || callee->is_public || inliner->calls[index_of(inliner, callee)] > 1 ||
        (!ends_script && has_return(callee->script)))
        return false;
    bool *changed = NEW(inliner->arena, bool, inliner->declarations->count);
    mark_changes(inliner, callee->script, changed);
    for (int i = 0; i < call->input_count; i++) {
        const ScratchBlock *input = call->inputs[i];
        bool is_repeated = count_uses(callee->script, callee->head->arguments[i]->text) > 1;
        if (reads_marked(inliner, input, changed) || (input->kind == BLOCK_BUILTIN && is_repeated))
            return false;
    }
    return true;
}

// A copy of a stack or a value, with a call's inputs for its parameters.
static ScratchBlock *with_inputs(Arena *arena, const ScratchBlock *block,
                                 const ScratchBlock *call) {
    if (!block)
        return NULL;
    for (int i = 0; block->kind == BLOCK_PARAMETER && i < call->input_count; i++)
        if (strcmp(block->text, call->declared->head->arguments[i]->text) == 0)
            return COPY(arena, call->inputs[i], 1);
    ScratchBlock *copy = COPY(arena, block, 1);
    for (int i = 0; i < block->input_count; i++)
        copy->inputs[i] = with_inputs(arena, block->inputs[i], call);
    copy->body = with_inputs(arena, block->body, call);
    copy->otherwise = with_inputs(arena, block->otherwise, call);
    copy->next = with_inputs(arena, block->next, call);
    return copy;
}

static void inline_calls(Inliner *inliner, ScratchBlock **stack, bool ends_script) {
    while (*stack) {
        ScratchBlock *block = *stack;
        bool is_last = ends_script && !block->next;
        if (block->kind == BLOCK_CALL && can_inline(inliner, block, is_last)) {
            ScratchBlock *body = with_inputs(inliner->arena, block->declared->script->next, block);
            inliner->declarations->items[index_of(inliner, block->declared)].script = NULL;
            if (body)
                last_of(body)->next = block->next;
            *stack = body ? body : block->next;
            continue;
        }
        inline_calls(inliner, &block->body, is_last && block_is_builtin(block, "if"));
        inline_calls(inliner, &block->otherwise, is_last);
        stack = &block->next;
    }
}

// A hat's script takes no inlined block, which would then run with screen refresh.
static bool is_engine_block(const Declaration *declared) {
    return is_hidden(declared) && declared->script;
}

void inline_engine_blocks(Arena *arena, Declarations *declarations) {
    Inliner inliner = {arena, declarations, NEW(arena, int, declarations->count)};
    Declaration *items = declarations->items, *end = items + declarations->count;
    for (Declaration *each = items; each < end; each++) {
        count_calls(&inliner, each->script);
        if (is_engine_block(each))
            remove_returns(&each->script->next);
    }
    for (Declaration *each = items; each < end; each++)
        if (is_engine_block(each))
            inline_calls(&inliner, &each->script->next, true);
}
