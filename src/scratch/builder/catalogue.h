// The blocks that the notation knows, and what Scratch calls their parts.
#ifndef LOPE_SCRATCH_BUILDER_CATALOGUE_H
#define LOPE_SCRATCH_BUILDER_CATALOGUE_H

typedef enum BlockShape { SHAPE_STACK, SHAPE_REPORTER, SHAPE_BOOLEAN, SHAPE_HAT } BlockShape;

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

typedef struct BlockSlot {
    SlotKind kind;
    const char *name;
} BlockSlot;

// The small block that sits in a menu's slot.
typedef struct BlockMenu {
    const char *opcode, *field;
    const char *first; // what it shows when a block covers it
} BlockMenu;

enum { MAX_SLOTS = 3 };

typedef struct BlockSpec {
    const char *name; // in the notation
    const char *opcode;
    BlockShape shape;
    BlockSlot slots[MAX_SLOTS]; // one an argument
    const BlockMenu *menu;
    const char *fixed_field, *fixed_value; // a field whose value follows from the name
} BlockSpec;

// NULL if there is none.
const BlockSpec *catalogue_find(const char *name);
int catalogue_slot_count(const BlockSpec *kind);

#endif
