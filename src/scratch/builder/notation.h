// Script files as a syntax tree. Operators, assignments and loops all become calls, named as in
// catalogue.c: `a[i] = b + 1` is replace(a, i, +(b, 1)).
#ifndef LOPE_SCRATCH_BUILDER_NOTATION_H
#define LOPE_SCRATCH_BUILDER_NOTATION_H

#include "scratch/builder/sprite.h"

enum { MAX_ARGUMENTS = 12 };

typedef enum SyntaxKind { NODE_NUMBER, NODE_TEXT, NODE_NAME, NODE_CALL } SyntaxKind;

typedef struct SyntaxNode {
    SyntaxKind kind;
    const char *text; // the text, the name, or what is called
    double number;
    const struct SyntaxNode *arguments[MAX_ARGUMENTS];
    int argument_count;
    const struct SyntaxNode *body,
        *otherwise;                // the first statement under a loop, an `if` or its `else`
    const struct SyntaxNode *next; // the statement after this one
    const char *file;
    int line;
} SyntaxNode;

typedef enum DeclarationKind {
    DECLARED_VARIABLE,
    DECLARED_LIST,
    DECLARED_VALUE,  // `const`: an expression, inlined wherever it is used
    DECLARED_INLINE, // statements, likewise
    DECLARED_BLOCK,  // a custom block
    DECLARED_HAT,
    DECLARED_NOTE, // a comment on its own
} DeclarationKind;

typedef struct Declaration {
    DeclarationKind kind;
    const SyntaxNode *head;  // its name and parameters, or a hat's event
    const SyntaxNode *body;  // a value's expression, the first statement, or what data starts as
    const SyntaxNode *index; // of the item that a list's name alone stands for; may be NULL
    const SyntaxNode *public_if; // a constant without which it is kept only if used; may be NULL
    const char *comment;         // shown in the editor; may be NULL
    const char *label;           // a custom block's words, with _ for each input; may be NULL
    bool is_shared;              // a variable or list of the stage
    bool is_public;              // for the creator, and kept even if nothing uses it
    bool is_engine;              // not for the creator, and named to say so
    int column;                  // which file it came from

    // Filled in by blocks_build.
    bool reached;
    struct ScratchBlock *script;        // a hat's or custom block's
    const struct ScratchBlock *initial; // a variable's value, or a list's first item
} Declaration;

typedef LIST(Declaration) Declarations;

// Whether it is a custom block that the editor does not show.
static inline bool is_hidden(const Declaration *declared) {
    return declared->kind == DECLARED_BLOCK && declared->is_engine;
}

// Adds a file's declarations, in order.
bool notation_read(Context *ctx, ScriptFile file, int column, Declarations *declarations);

// Sets the error to "file:line: problem 'subject'", and returns false.
bool notation_error(Context *ctx, const SyntaxNode *where, const char *problem,
                    const char *subject);

#endif
