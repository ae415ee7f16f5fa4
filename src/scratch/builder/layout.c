// Estimates how large the editor draws each script, erring on the large side, and stacks them.
#include "scratch/builder/layout.h"

#include "base/maths.h"

#include <string.h>

enum {
    ROW_HEIGHT = 56, // a stack block; the pen's are this tall, the others a little less
    HAT_HEIGHT = 96, // a `define`, the tallest hat
    ARM_HEIGHT = 56, // what a loop or branch adds below its blocks, even if there are none
    ARM_WIDTH = 16,  // and to their left
    NEST_HEIGHT = 8, // for each reporter inside another
    LETTER_WIDTH = 10,
    SLOT_PADDING = 56,
    LABEL_WIDTH = 200,   // the words on a stack block
    OPERATOR_WIDTH = 24, // and on a reporter, for each letter of its name in the notation
    COMMENT_LINE_HEIGHT = 22,
    COMMENT_LINE_LETTERS = 66,
    COMMENT_FRAME = 64, // its title bar and margins
    GAP = 48,
};

typedef struct BlockSize {
    int width, height;
} BlockSize;

static int text_width(const char *text) {
    return SLOT_PADDING + LETTER_WIDTH * (int)strlen(text);
}

static int label_width(const ScratchBlock *block) {
    if (block->kind == BLOCK_NUMBER) {
        return text_width("0.0");
    }
    if (block->kind == BLOCK_BUILTIN) {
        return block_is_value(block) ? OPERATOR_WIDTH * (1 + (int)strlen(block->spec->name))
                                     : LABEL_WIDTH;
    }
    if (!block->declared) {
        return text_width(block->text);
    }
    const SyntaxNode *head = block->declared->head;
    int width = text_width(block->declared->label ? block->declared->label : head->text);
    for (int i = 0; i < head->argument_count; i++) {
        width += text_width(head->arguments[i]->text) * (block->kind == BLOCK_DEFINITION ? 2 : 1);
    }
    return width;
}

// A block and its inputs. The height is only what they add to a row with no reporters.
static BlockSize row_size(const ScratchBlock *block) {
    BlockSize size = {label_width(block), 0};
    for (int i = 0; i < block->input_count; i++) {
        BlockSize input = row_size(block->inputs[i]);
        size.width += input.width;
        if (block->inputs[i]->kind == BLOCK_BUILTIN) {
            size.height = max_int(size.height, input.height + NEST_HEIGHT);
        }
    }
    return size;
}

static BlockSize stack_size(const ScratchBlock *first) {
    BlockSize size = {0, 0};
    for (const ScratchBlock *block = first; block; block = block->next) {
        BlockSize row = row_size(block);
        size.width = max_int(size.width, row.width);
        size.height += ROW_HEIGHT + row.height;
        for (int i = 0; i < (block->otherwise ? 2 : block->body != NULL); i++) {
            BlockSize arm = stack_size(i == 0 ? block->body : block->otherwise);
            size.width = max_int(size.width, ARM_WIDTH + arm.width);
            size.height += ARM_HEIGHT + arm.height;
        }
    }
    return size;
}

static int comment_height(const char *text) {
    int lines = 0;
    while (*text) {
        size_t length = strcspn(text, "\n");
        lines += 1 + (int)length / COMMENT_LINE_LETTERS;
        text += length + (text[length] != '\0');
    }
    return COMMENT_FRAME + COMMENT_LINE_HEIGHT * lines;
}

ScriptPosition *layout_scripts(Arena *arena, const Declarations *declarations) {
    ScriptPosition *positions = NEW(arena, ScriptPosition, declarations->count);
    int column = 0, x = 0, y = 0, width = 0;
    for (int i = 0; i < declarations->count; i++) {
        const Declaration *each = &declarations->items[i];
        if ((!each->script && each->kind != DECLARED_NOTE) || is_hidden(each)) {
            continue;
        }
        if (each->column != column) {
            column = each->column;
            x += width;
            y = width = 0;
        }
        positions[i] = (ScriptPosition){.x = x, .comment_y = y};
        if (each->comment) {
            positions[i].comment_height = comment_height(each->comment);
            y += positions[i].comment_height + GAP;
        }
        positions[i].script_y = y;
        BlockSize size = stack_size(each->script);
        y += each->script ? size.height + HAT_HEIGHT : 0;
        width = max_int(width, max_int(size.width, COMMENT_WIDTH) + GAP);
    }
    return positions;
}
