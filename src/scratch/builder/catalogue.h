// The blocks that the notation knows, and what Scratch calls their parts.
#ifndef LOPE_SCRATCH_BUILDER_CATALOGUE_H
#define LOPE_SCRATCH_BUILDER_CATALOGUE_H

typedef enum Shape { SHAPE_STACK, SHAPE_REPORTER, SHAPE_BOOLEAN, SHAPE_HAT } Shape;

typedef enum SlotKind {
    // Inputs, which take a value or a block.
    SLOT_NUMBER = 1,
    SLOT_TEXT,
    SLOT_COLOUR,
    SLOT_CONDITION,
    SLOT_MENU,
    SLOT_BROADCAST,
    // Fields, which take a name.
    SLOT_VARIABLE,
    SLOT_LIST,
    SLOT_MESSAGE,
    SLOT_CHOICE,
} SlotKind;

typedef struct Slot {
    SlotKind kind;
    const char *name;
} Slot;

// The small block that sits in a menu's slot.
typedef struct Menu {
    const char *opcode, *field;
    const char *first; // what it shows when a block covers it
} Menu;

enum { MAX_SLOTS = 3 };

typedef struct BlockKind {
    const char *name; // in the notation
    const char *opcode;
    Shape shape;
    Slot slots[MAX_SLOTS]; // one an argument
    const Menu *menu;
    const char *fixed_field, *fixed_value; // a field that the name settles
} BlockKind;

// NULL if there is none.
const BlockKind *catalogue_find(const char *name);
int catalogue_slot_count(const BlockKind *kind);

#endif
