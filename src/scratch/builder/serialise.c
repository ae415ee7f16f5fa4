// Writes blocks, comments, variables and lists as JSON.
#include "scratch/builder/serialise.h"

#include "scratch/builder/layout.h"

#include <stdlib.h>
#include <string.h>

// Scratch's numbers for how an input is filled, and for the values written in place.
enum { INPUT_VALUE = 1, INPUT_BLOCK = 2, INPUT_BLOCK_OVER_VALUE = 3 };
enum {
    VALUE_NUMBER = 4,
    VALUE_COLOUR = 9,
    VALUE_TEXT = 10,
    VALUE_MESSAGE = 11,
    VALUE_VARIABLE = 12
};

typedef struct Writer {
    Arena *arena;
    Buffer *json;
    const Declarations *declarations;
    Messages *messages;
    int block_count;
    Place place; // of the script being written
} Writer;

// A block's parts, gathered apart because the blocks inside it are written meanwhile.
typedef struct Entry {
    int id, parent, next; // 0 for none
    const char *opcode;
    bool stacks, is_shadow; // it is run as a statement; it cannot be dragged out
    Buffer inputs, fields, mutation;
} Entry;

void serialise_comma(Buffer *json) {
    if (json->size > 0 && !strchr("{[", json->data[json->size - 1])) {
        buffer_byte(json, ',');
    }
}

static void add_key(Buffer *json, const char *key) {
    serialise_comma(json);
    buffer_json(json, key);
    buffer_byte(json, ':');
}

static const char *spaced(Arena *arena, const char *name) {
    char *copy = arena_string(arena, name, strlen(name));
    for (char *at = strchr(copy, '_'); at; at = strchr(at, '_')) {
        *at = ' ';
    }
    return copy;
}

static const char *short_id(Arena *arena, int number) {
    static const char LETTERS[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
    enum { BASE = sizeof LETTERS - 1 };
    char id[8] = {0};
    for (int i = 0; i == 0 || number > 0; i++, number /= BASE) {
        id[i] = LETTERS[number % BASE];
    }
    return arena_string(arena, id, strlen(id));
}

// The stage's ids must mean the same in every sprite. A sprite's own need only be short.
static const char *data_id(Arena *arena, const Declarations *all, const Declaration *data) {
    return data->is_shared ? arena_printf(arena, "shared %s", data->head->text)
                           : short_id(arena, (int)(data - all->items));
}

static const char *name_and_id(const Writer *writer, const Declaration *data) {
    return arena_printf(writer->arena, "\"%s\",\"%s\"", spaced(writer->arena, data->head->text),
                        data_id(writer->arena, writer->declarations, data));
}

static void add_message(const Writer *writer, Buffer *json, const char *name) {
    bool known = false;
    for (int i = 0; i < writer->messages->count; i++) {
        known = known || strcmp(writer->messages->items[i], name) == 0;
    }
    if (!known) {
        LIST_ADD(writer->arena, *writer->messages, name);
    }
    buffer_json(json, name);
    buffer_byte(json, ',');
    buffer_json(json, arena_printf(writer->arena, "message %s", name));
}

// The shortest text that gives the number back.
static const char *literal_text(Arena *arena, const Piece *piece) {
    if (piece->kind == PIECE_TEXT) {
        return piece->text;
    }
    const char *text = arena_printf(arena, "%.15g", piece->number);
    return strtod(text, NULL) == piece->number ? text : arena_printf(arena, "%.17g", piece->number);
}

static Entry start_entry(Writer *writer, const char *opcode, int parent) {
    Buffer empty = {.arena = writer->arena};
    return (Entry){.id = ++writer->block_count,
                   .parent = parent,
                   .opcode = opcode,
                   .inputs = empty,
                   .fields = empty,
                   .mutation = empty};
}

static const char *reference(const Writer *writer, int id) {
    return arena_printf(writer->arena, "\"%s\"", short_id(writer->arena, id));
}

// Parts that are empty, null or false are left out, as Scratch's schema allows. They would be a
// third of the file.
static int finish_entry(const Writer *writer, const Entry *entry) {
    Buffer *json = writer->json;
    serialise_comma(json);
    buffer_printf(json, "%s:{\"opcode\":\"%s\"", reference(writer, entry->id), entry->opcode);
    if (entry->parent) {
        buffer_printf(json, ",\"parent\":%s", reference(writer, entry->parent));
    } else {
        buffer_printf(json, ",\"parent\":null,\"topLevel\":true,\"x\":%d,\"y\":%d", writer->place.x,
                      writer->place.script_y);
    }
    if (entry->next) {
        buffer_printf(json, ",\"next\":%s", reference(writer, entry->next));
    } else if (entry->stacks) {
        buffer_text(json, ",\"next\":null"); // the VM tells null from missing here
    }
    if (entry->inputs.size > 0) {
        buffer_printf(json, ",\"inputs\":{%s}", buffer_string(&entry->inputs));
    }
    if (entry->fields.size > 0) {
        buffer_printf(json, ",\"fields\":{%s}", buffer_string(&entry->fields));
    }
    if (entry->is_shadow) {
        buffer_text(json, ",\"shadow\":true");
    }
    if (entry->mutation.size > 0) {
        buffer_printf(json, ",\"mutation\":{\"tagName\":\"mutation\",\"children\":[],%s}",
                      buffer_string(&entry->mutation));
    }
    buffer_byte(json, '}');
    return entry->id;
}

static void add_choice(Entry *entry, const char *field, const char *value) {
    add_key(&entry->fields, field);
    buffer_byte(&entry->fields, '[');
    buffer_json(&entry->fields, value);
    buffer_text(&entry->fields, "]");
}

static int write_shadow(Writer *writer, const Menu *menu, const char *value, int parent) {
    Entry entry = start_entry(writer, menu->opcode, parent);
    entry.is_shadow = true;
    add_choice(&entry, menu->field, value);
    return finish_entry(writer, &entry);
}

static int write_piece(Writer *writer, const Piece *piece, int parent);

static void add_block_input(Writer *writer, Entry *entry, const char *name, const Piece *piece) {
    if (piece) {
        int id = write_piece(writer, piece, entry->id);
        add_key(&entry->inputs, name);
        buffer_printf(&entry->inputs, "[%d,%s]", INPUT_BLOCK, reference(writer, id));
    }
}

static void add_value_input(Writer *writer, Entry *entry, Slot slot, const Menu *menu,
                            const Piece *piece) {
    Buffer *json = &entry->inputs;
    bool is_literal = piece->kind == PIECE_NUMBER || piece->kind == PIECE_TEXT;
    add_key(json, slot.name);
    buffer_printf(json, "[%d,", is_literal ? INPUT_VALUE : INPUT_BLOCK_OVER_VALUE);
    if (piece->kind == PIECE_DATA) {
        buffer_printf(json, "[%d,%s],", VALUE_VARIABLE, name_and_id(writer, piece->declared));
    } else if (!is_literal) {
        buffer_printf(json, "%s,", reference(writer, write_piece(writer, piece, entry->id)));
    }

    const char *text = is_literal ? literal_text(writer->arena, piece) : "";
    if (slot.kind == SLOT_MENU && menu) {
        int id = write_shadow(writer, menu, is_literal ? text : menu->first, entry->id);
        buffer_printf(json, "%s]", reference(writer, id));
    } else if (slot.kind == SLOT_COLOUR) {
        buffer_printf(json, "[%d,\"#%06x\"]]", VALUE_COLOUR, (unsigned)piece->number);
    } else if (slot.kind == SLOT_BROADCAST) {
        buffer_printf(json, "[%d,", VALUE_MESSAGE);
        add_message(writer, json, text);
        buffer_text(json, "]]");
    } else {
        buffer_printf(json, "[%d,", slot.kind == SLOT_NUMBER ? VALUE_NUMBER : VALUE_TEXT);
        buffer_json(json, text);
        buffer_text(json, "]]");
    }
}

static void describe_block(Writer *writer, Entry *entry, const Piece *piece) {
    const BlockKind *kind = piece->block;
    entry->opcode = piece->otherwise ? "control_if_else" : kind->opcode;
    for (int i = 0; i < piece->input_count; i++) {
        Slot slot = kind->slots[i];
        const Piece *input = piece->inputs[i];
        if (slot.kind == SLOT_CONDITION) {
            add_block_input(writer, entry, slot.name, input);
        } else if (slot.kind == SLOT_CHOICE) {
            add_choice(entry, slot.name, input->text);
        } else if (slot.kind == SLOT_VARIABLE || slot.kind == SLOT_LIST) {
            add_key(&entry->fields, slot.name);
            buffer_printf(&entry->fields, "[%s]", name_and_id(writer, input->declared));
        } else if (slot.kind == SLOT_MESSAGE) {
            add_key(&entry->fields, slot.name);
            buffer_byte(&entry->fields, '[');
            add_message(writer, &entry->fields, input->text);
            buffer_byte(&entry->fields, ']');
        } else {
            add_value_input(writer, entry, slot, kind->menu, input);
        }
    }
    if (kind->fixed_field) {
        add_choice(entry, kind->fixed_field, kind->fixed_value);
    }
    add_block_input(writer, entry, "SUBSTACK", piece->body);
    add_block_input(writer, entry, "SUBSTACK2", piece->otherwise);
}

// A mutation holds lists as JSON inside a string. `names` NULL gives an empty text for each.
static void add_inner_list(Buffer *mutation, const char *key, const char *const *names, int count) {
    add_key(mutation, key);
    buffer_text(mutation, "\"[");
    for (int i = 0; i < count; i++) {
        buffer_printf(mutation, "%s\\\"%s\\\"", i ? "," : "", names ? names[i] : "");
    }
    buffer_text(mutation, "]\"");
}

static const char *const PARAMETER_IDS[MAX_ARGUMENTS] = {"a", "b", "c", "d", "e", "f",
                                                         "g", "h", "i", "j", "k", "l"};
static const Menu PARAMETER = {"argument_reporter_string_number", "VALUE", ""};

// Marks a public block, and sorts it to the top of the editor's palette.
#define STAR "\xE2\x98\x85 "

// `draw(character, size)` reads "draw character: ( ) size: ( )". All run without screen refresh.
static void describe_custom(const Writer *writer, Entry *entry, const Declaration *block) {
    const Node *head = block->head;
    buffer_printf(&entry->mutation, "\"proccode\":\"%s%s", block->is_public ? STAR : "",
                  spaced(writer->arena, head->text));
    for (int i = 0; i < head->argument_count; i++) {
        buffer_printf(&entry->mutation, " %s: %%s",
                      spaced(writer->arena, head->arguments[i]->text));
    }
    buffer_text(&entry->mutation, "\",\"warp\":\"true\"");
    add_inner_list(&entry->mutation, "argumentids", PARAMETER_IDS, head->argument_count);
}

static int write_prototype(Writer *writer, const Declaration *block, int parent) {
    const Node *head = block->head;
    Entry entry = start_entry(writer, "procedures_prototype", parent);
    entry.is_shadow = true;
    const char *names[MAX_ARGUMENTS] = {0};
    for (int i = 0; i < head->argument_count; i++) {
        names[i] = spaced(writer->arena, head->arguments[i]->text);
        int id = write_shadow(writer, &PARAMETER, names[i], entry.id);
        add_key(&entry.inputs, PARAMETER_IDS[i]);
        buffer_printf(&entry.inputs, "[%d,%s]", INPUT_VALUE, reference(writer, id));
    }
    describe_custom(writer, &entry, block);
    add_inner_list(&entry.mutation, "argumentnames", names, head->argument_count);
    add_inner_list(&entry.mutation, "argumentdefaults", NULL, head->argument_count);
    return finish_entry(writer, &entry);
}

static int write_piece(Writer *writer, const Piece *piece, int parent) {
    Entry entry = start_entry(writer, PARAMETER.opcode, parent);
    if (piece->kind == PIECE_PARAMETER) {
        add_choice(&entry, PARAMETER.field, spaced(writer->arena, piece->text));
    } else if (piece->kind == PIECE_DEFINITION) {
        entry.opcode = "procedures_definition";
        int id = write_prototype(writer, piece->declared, entry.id);
        buffer_printf(&entry.inputs, "\"custom_block\":[%d,%s]", INPUT_VALUE,
                      reference(writer, id));
    } else if (piece->kind == PIECE_CALL) {
        entry.opcode = "procedures_call";
        describe_custom(writer, &entry, piece->declared);
        for (int i = 0; i < piece->input_count; i++) {
            add_value_input(writer, &entry, (Slot){SLOT_TEXT, PARAMETER_IDS[i]}, NULL,
                            piece->inputs[i]);
        }
    } else {
        describe_block(writer, &entry, piece);
    }
    entry.stacks = !piece_is_value(piece);
    entry.next = piece->next ? write_piece(writer, piece->next, entry.id) : 0;
    return finish_entry(writer, &entry);
}

void serialise_scripts(Buffer *json, const Declarations *declarations, Messages *messages) {
    Writer writer = {json->arena, json, declarations, .messages = messages};
    const Place *places = layout_scripts(json->arena, declarations);
    buffer_text(json, "\"blocks\":{");
    for (int i = 0; i < declarations->count; i++) {
        if (declarations->items[i].script) {
            writer.place = places[i];
            write_piece(&writer, declarations->items[i].script, 0);
        }
    }
    buffer_text(json, "},\"comments\":{");
    for (int i = 0; i < declarations->count; i++) {
        if (places[i].comment_height > 0) {
            serialise_comma(json);
            buffer_printf(json,
                          "\"c%d\":{\"blockId\":null,\"x\":%d,\"y\":%d,\"width\":%d,\"height\":%d,"
                          "\"minimized\":false,\"text\":",
                          i, places[i].x, places[i].comment_y, COMMENT_WIDTH,
                          places[i].comment_height);
            buffer_json(json, declarations->items[i].comment);
            buffer_byte(json, '}');
        }
    }
    buffer_byte(json, '}');
}

static void add_items(Buffer *json, const Sprite *sprite, const char *name) {
    buffer_byte(json, '[');
    for (int i = 0; i < sprite->list_count; i++) {
        const ListItems *list = &sprite->lists[i];
        for (int item = 0; strcmp(list->name, name) == 0 && item < list->count; item++) {
            serialise_comma(json);
            buffer_json(json, list->items[item]);
        }
    }
    buffer_byte(json, ']');
}

void serialise_data(Buffer *json, const Declarations *declarations, const Sprite *sprite,
                    bool shared) {
    for (Declared kind = DECLARED_VARIABLE; kind <= DECLARED_LIST; kind++) {
        buffer_text(json, kind == DECLARED_LIST ? "},\"lists\":{" : "\"variables\":{");
        for (int i = 0; i < declarations->count; i++) {
            const Declaration *each = &declarations->items[i];
            if (each->kind != kind || !each->reached || each->is_shared != shared) {
                continue;
            }
            add_key(json, data_id(json->arena, declarations, each));
            buffer_printf(json, "[\"%s\",", spaced(json->arena, each->head->text));
            if (kind == DECLARED_LIST) {
                add_items(json, sprite, each->head->text);
            } else {
                buffer_byte(json, '0');
            }
            buffer_byte(json, ']');
        }
    }
    buffer_byte(json, '}');
}

void serialise_messages(Buffer *json, const Messages *messages) {
    buffer_text(json, "\"broadcasts\":{");
    for (int i = 0; i < messages->count; i++) {
        add_key(json, arena_printf(json->arena, "message %s", messages->items[i]));
        buffer_json(json, messages->items[i]);
    }
    buffer_byte(json, '}');
}
