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

typedef struct ScriptWriter {
    Arena *arena;
    Buffer *json;
    const BuiltSprite *built;
    SharedNames *names;
    const SyntaxNode *head;  // of the script being written
    ScriptPosition position; // likewise
    bool is_engine;          // likewise
    // An engine in a project leaves out what Scratch finds again by itself: names beside ids, and
    // the parameters that a prototype shows. Its custom blocks are numbered, and their
    // parameters are single letters.
    bool is_terse;
} ScriptWriter;

// A block's parts, buffered separately because the blocks inside it are written meanwhile.
typedef struct BlockJson {
    int id, parent, next; // 0 for none
    const char *opcode;
    bool is_statement;
    bool is_shadow; // Scratch's word for a block that cannot be dragged out of its slot
    Buffer inputs, fields, mutation;
} BlockJson;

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

static const char *display_name(Arena *arena, const char *name) {
    char *copy = arena_string(arena, name, strlen(name));
    for (char *at = strchr(copy, '_'); at; at = strchr(at, '_')) {
        *at = ' ';
    }
    return copy;
}

// The editor sorts its palette by name, and symbols come before letters. So this goes last.
#define ENGINE_MARK "zz "

static const char *marked_name(Arena *arena, const Declaration *declared) {
    return arena_printf(arena, "%s%s", declared->is_engine ? ENGINE_MARK : "",
                        display_name(arena, declared->head->text));
}

// Bijective numbering, so that no short id goes unused. None starts with a digit, as JavaScript
// would sort those that are numbers before the rest.
static const char *short_id(Arena *arena, int number) {
    static const char LETTERS[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ!#$()*+,-/:;=?@[]^_`{|}~0123456789";
    enum { BASE = sizeof LETTERS - 1, FIRST_BASE = BASE - 10 };
    char id[8] = {LETTERS[number % FIRST_BASE]};
    for (int i = 1, rest = number / FIRST_BASE; rest > 0; i++, rest = (rest - 1) / BASE) {
        id[i] = LETTERS[(rest - 1) % BASE];
    }
    return arena_string(arena, id, strlen(id));
}

void serialise_name_data(Arena *arena, BuiltSprite *built, const char *prefix, SharedNames *names) {
    built->ids = NEW(arena, const char *, built->declarations.count);
    for (int i = 0; i < built->declarations.count; i++) {
        const Declaration *data = &built->declarations.items[i];
        if (data->kind > DECLARED_LIST || !data->reached)
            continue;
        // The stage's ids must mean the same in every sprite.
        built->ids[i] = data->is_shared ? arena_printf(arena, "%s.", data->head->text)
                                        : arena_printf(arena, "%s%s", prefix,
                                                       short_id(arena, ++names->id_count));
    }
}

static const char *data_id(const BuiltSprite *built, const Declaration *data) {
    return built->ids[data - built->declarations.items];
}

static const char *name_and_id(const ScriptWriter *writer, const Declaration *data) {
    return arena_printf(writer->arena, "\"%s\",\"%s\"",
                        writer->is_terse ? "" : marked_name(writer->arena, data),
                        data_id(writer->built, data));
}

static void add_message(const ScriptWriter *writer, Buffer *json, const char *name) {
    bool known = false;
    for (int i = 0; i < writer->names->messages.count; i++) {
        known = known || strcmp(writer->names->messages.items[i], name) == 0;
    }
    if (!known) {
        LIST_ADD(writer->arena, writer->names->messages, name);
    }
    buffer_json(json, name);
    buffer_byte(json, ',');
    buffer_json(json, arena_printf(writer->arena, "message %s", name));
}

// The shortest text that gives the number back.
static const char *literal_text(Arena *arena, const ScratchBlock *block) {
    if (block->kind == BLOCK_TEXT) {
        return block->text;
    }
    const char *text = arena_printf(arena, "%.15g", block->number);
    return strtod(text, NULL) == block->number ? text : arena_printf(arena, "%.17g", block->number);
}

static BlockJson begin_block(ScriptWriter *writer, const char *opcode, int parent) {
    Buffer empty = {.arena = writer->arena};
    return (BlockJson){.id = ++writer->names->id_count,
                       .parent = parent,
                       .opcode = opcode,
                       .inputs = empty,
                       .fields = empty,
                       .mutation = empty};
}

static const char *reference(const ScriptWriter *writer, int id) {
    return arena_printf(writer->arena, "\"%s\"", short_id(writer->arena, id));
}

// Parts that are empty, null or false are left out, as Scratch's schema allows, and in a project so
// is a reporter's parent, which only the editor's own events set. They would be a third of the
// file.
static int end_block(const ScriptWriter *writer, const BlockJson *pending) {
    Buffer *json = writer->json;
    serialise_comma(json);
    buffer_printf(json, "%s:{\"opcode\":\"%s\"", reference(writer, pending->id), pending->opcode);
    if (pending->parent && (pending->is_statement || !writer->built->is_in_project)) {
        buffer_printf(json, ",\"parent\":%s", reference(writer, pending->parent));
    } else if (!pending->parent) {
        buffer_printf(json, ",\"parent\":null,\"topLevel\":true,\"x\":%d,\"y\":%d",
                      writer->position.x, writer->position.script_y);
    }
    if (pending->next) {
        buffer_printf(json, ",\"next\":%s", reference(writer, pending->next));
    } else if (pending->is_statement) {
        buffer_text(json, ",\"next\":null"); // the VM tells null from missing here
    }
    if (pending->inputs.size > 0) {
        buffer_printf(json, ",\"inputs\":{%s}", buffer_string(&pending->inputs));
    }
    if (pending->fields.size > 0) {
        buffer_printf(json, ",\"fields\":{%s}", buffer_string(&pending->fields));
    }
    if (pending->is_shadow) {
        buffer_text(json, ",\"shadow\":true");
    }
    if (pending->mutation.size > 0) {
        buffer_printf(json, ",\"mutation\":{\"tagName\":\"mutation\",\"children\":[],%s}",
                      buffer_string(&pending->mutation));
    }
    buffer_byte(json, '}');
    return pending->id;
}

static void add_choice(BlockJson *pending, const char *field, const char *value) {
    add_key(&pending->fields, field);
    buffer_byte(&pending->fields, '[');
    buffer_json(&pending->fields, value);
    buffer_text(&pending->fields, "]");
}

static int write_shadow(ScriptWriter *writer, const BlockMenu *menu, const char *value,
                        int parent) {
    BlockJson pending = begin_block(writer, menu->opcode, parent);
    pending.is_shadow = true;
    add_choice(&pending, menu->field, value);
    return end_block(writer, &pending);
}

static int write_block(ScriptWriter *writer, const ScratchBlock *block, int parent);

static void add_block_input(ScriptWriter *writer, BlockJson *pending, const char *name,
                            const ScratchBlock *block) {
    if (block) {
        int id = write_block(writer, block, pending->id);
        add_key(&pending->inputs, name);
        buffer_printf(&pending->inputs, "[%d,%s]", INPUT_BLOCK, reference(writer, id));
    }
}

// The message that lies under a reporter. For one that is spelled out with `join` it is that
// message, which keeps it in the editor's menus.
static const char *message_under(const ScriptWriter *writer, const ScratchBlock *reporter) {
    bool is_spelled = reporter->input_count > 0 && reporter->inputs[0]->kind == BLOCK_TEXT;
    return is_spelled ? reporter->inputs[0]->text : writer->names->messages.items[0];
}

static void add_value_input(ScriptWriter *writer, BlockJson *pending, BlockSlot slot,
                            const BlockMenu *menu, const ScratchBlock *block) {
    Buffer *json = &pending->inputs;
    bool is_literal = block_is_literal(block);
    // Under a block lies a value, for when it is dragged out. The engine does without most of
    // them, which are a tenth of its size.
    bool is_bare =
        !is_literal && writer->is_engine && (slot.kind == SLOT_NUMBER || slot.kind == SLOT_TEXT);
    add_key(json, slot.name);
    buffer_printf(json, "[%d,",
                  is_literal ? INPUT_VALUE
                  : is_bare  ? INPUT_BLOCK
                             : INPUT_BLOCK_OVER_VALUE);
    if (block->kind == BLOCK_DATA) {
        buffer_printf(json, "[%d,%s]", VALUE_VARIABLE, name_and_id(writer, block->declared));
    } else if (!is_literal) {
        buffer_text(json, reference(writer, write_block(writer, block, pending->id)));
    }
    if (!is_literal) {
        buffer_byte(json, is_bare ? ']' : ',');
    }
    if (is_bare) {
        return;
    }

    const char *text = is_literal ? literal_text(writer->arena, block) : "";
    if (slot.kind == SLOT_MENU && menu) {
        int id = write_shadow(writer, menu, is_literal ? text : menu->first, pending->id);
        buffer_printf(json, "%s]", reference(writer, id));
    } else if (slot.kind == SLOT_COLOUR) {
        buffer_printf(json, "[%d,\"#%06x\"]]", VALUE_COLOUR, (unsigned)block->number);
    } else if (slot.kind == SLOT_BROADCAST) {
        buffer_printf(json, "[%d,", VALUE_MESSAGE);
        add_message(writer, json, is_literal ? text : message_under(writer, block));
        buffer_text(json, "]]");
    } else {
        bool is_unquoted = writer->is_terse && block->kind == BLOCK_NUMBER;
        buffer_printf(json, "[%d,",
                      is_unquoted || slot.kind == SLOT_NUMBER ? VALUE_NUMBER : VALUE_TEXT);
        if (is_unquoted)
            buffer_text(json, text);
        else
            buffer_json(json, text);
        buffer_text(json, "]]");
    }
}

static void describe_block(ScriptWriter *writer, BlockJson *pending, const ScratchBlock *block) {
    const BlockSpec *kind = block->spec;
    pending->opcode = block->otherwise ? "control_if_else" : kind->opcode;
    for (int i = 0; i < block->input_count; i++) {
        BlockSlot slot = kind->slots[i];
        const ScratchBlock *input = block->inputs[i];
        if (slot.kind == SLOT_CONDITION) {
            add_block_input(writer, pending, slot.name, input);
        } else if (slot.kind == SLOT_CHOICE) {
            add_choice(pending, slot.name, input->text);
        } else if (slot.kind == SLOT_VARIABLE || slot.kind == SLOT_LIST) {
            add_key(&pending->fields, slot.name);
            buffer_printf(&pending->fields, "[%s]", name_and_id(writer, input->declared));
        } else if (slot.kind == SLOT_MESSAGE) {
            add_key(&pending->fields, slot.name);
            buffer_byte(&pending->fields, '[');
            add_message(writer, &pending->fields, input->text);
            buffer_byte(&pending->fields, ']');
        } else {
            add_value_input(writer, pending, slot, kind->menu, input);
        }
    }
    if (kind->fixed_field) {
        add_choice(pending, kind->fixed_field, kind->fixed_value);
    }
    add_block_input(writer, pending, "SUBSTACK", block->body);
    add_block_input(writer, pending, "SUBSTACK2", block->otherwise);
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
static const BlockMenu PARAMETER = {"argument_reporter_string_number", "VALUE", ""};

static const char *parameter_name(const ScriptWriter *writer, const char *name) {
    for (int i = 0; writer->is_terse && i < writer->head->argument_count; i++)
        if (strcmp(writer->head->arguments[i]->text, name) == 0)
            return PARAMETER_IDS[i];
    return display_name(writer->arena, name);
}

// Marks a public block, and sorts it to the top of the editor's palette.
#define STAR "\xE2\x98\x85 "

static const char *custom_name(const ScriptWriter *writer, const Declaration *custom) {
    if (!writer->is_terse)
        return marked_name(writer->arena, custom);
    return arena_printf(writer->arena, "zz%s",
                        short_id(writer->arena, (int)(custom - writer->built->declarations.items)));
}

// Without a label, `draw(character, size)` reads "draw character: ( ) size: ( )". The engine's
// inputs have no words, which every call would repeat.
static void add_words(const ScriptWriter *writer, Buffer *words, const Declaration *custom) {
    if (custom->label) {
        for (const char *at = custom->label; *at; at++) {
            buffer_add(words, *at == '_' ? "%s" : at, *at == '_' ? 2 : 1);
        }
        return;
    }
    buffer_printf(words, "%s%s", custom->is_public ? STAR : "", custom_name(writer, custom));
    for (int i = 0; i < custom->head->argument_count; i++) {
        if (!custom->is_engine) {
            buffer_printf(words,
                          " %s:", display_name(words->arena, custom->head->arguments[i]->text));
        }
        buffer_text(words, " %s");
    }
}

static void describe_custom(const ScriptWriter *writer, BlockJson *pending,
                            const Declaration *custom) {
    const SyntaxNode *head = custom->head;
    buffer_text(&pending->mutation, "\"proccode\":\"");
    add_words(writer, &pending->mutation, custom);
    buffer_text(&pending->mutation, "\"");
    add_inner_list(&pending->mutation, "argumentids", PARAMETER_IDS, head->argument_count);
}

static int write_prototype(ScriptWriter *writer, const Declaration *custom, int parent) {
    const SyntaxNode *head = custom->head;
    BlockJson pending = begin_block(writer, "procedures_prototype", parent);
    pending.is_shadow = true;
    const char *names[MAX_ARGUMENTS] = {0};
    for (int i = 0; i < head->argument_count; i++) {
        names[i] = parameter_name(writer, head->arguments[i]->text);
        if (writer->is_terse)
            continue;
        int id = write_shadow(writer, &PARAMETER, names[i], pending.id);
        add_key(&pending.inputs, PARAMETER_IDS[i]);
        buffer_printf(&pending.inputs, "[%d,%s]", INPUT_VALUE, reference(writer, id));
    }
    describe_custom(writer, &pending, custom);
    buffer_text(&pending.mutation, ",\"warp\":\"true\""); // all run without screen refresh
    add_inner_list(&pending.mutation, "argumentnames", names, head->argument_count);
    add_inner_list(&pending.mutation, "argumentdefaults", NULL, head->argument_count);
    return end_block(writer, &pending);
}

static int write_block(ScriptWriter *writer, const ScratchBlock *block, int parent) {
    BlockJson pending = begin_block(writer, PARAMETER.opcode, parent);
    if (block->kind == BLOCK_PARAMETER) {
        add_choice(&pending, PARAMETER.field, parameter_name(writer, block->text));
    } else if (block->kind == BLOCK_DEFINITION) {
        pending.opcode = "procedures_definition";
        int id = write_prototype(writer, block->declared, pending.id);
        buffer_printf(&pending.inputs, "\"custom_block\":[%d,%s]", INPUT_VALUE,
                      reference(writer, id));
    } else if (block->kind == BLOCK_CALL) {
        pending.opcode = "procedures_call";
        describe_custom(writer, &pending, block->declared);
        for (int i = 0; i < block->input_count; i++) {
            add_value_input(writer, &pending, (BlockSlot){SLOT_TEXT, PARAMETER_IDS[i]}, NULL,
                            block->inputs[i]);
        }
    } else {
        describe_block(writer, &pending, block);
    }
    pending.is_statement = !block_is_value(block);
    pending.next = block->next ? write_block(writer, block->next, pending.id) : 0;
    return end_block(writer, &pending);
}

// The editor would take half a minute to draw an engine. So its custom blocks are not top-level,
// which leaves them out of the workspace and the palette. Their parent is a hat, which glows as
// they run.
static void write_scripts(ScriptWriter *writer, const ScriptPosition *positions) {
    const Declarations *declarations = &writer->built->declarations;
    int engine_hat = 0;
    for (int pass = 0; pass < 2; pass++) {
        for (int i = 0; i < declarations->count; i++) {
            const Declaration *each = &declarations->items[i];
            if (!each->script || is_hidden(each) != pass)
                continue;
            writer->head = each->head;
            writer->position = positions[i];
            writer->is_engine = each->is_engine;
            writer->is_terse = each->is_engine && writer->built->is_in_project;
            int id = write_block(writer, each->script, is_hidden(each) ? engine_hat : 0);
            engine_hat = each->is_engine && each->kind == DECLARED_HAT ? id : engine_hat;
        }
    }
}

void serialise_scripts(Buffer *json, const BuiltSprite *built, SharedNames *names) {
    ScriptWriter writer = {.arena = json->arena, .json = json, .built = built, .names = names};
    const Declarations *declarations = &built->declarations;
    const ScriptPosition *positions = layout_scripts(json->arena, declarations);
    buffer_text(json, "\"blocks\":{");
    write_scripts(&writer, positions);
    buffer_text(json, "},\"comments\":{");
    for (int i = 0; i < declarations->count; i++) {
        if (positions[i].comment_height > 0) {
            serialise_comma(json);
            buffer_printf(json,
                          "\"c%d\":{\"blockId\":null,\"x\":%d,\"y\":%d,\"width\":%d,\"height\":%d,"
                          "\"minimized\":false,\"text\":",
                          i, positions[i].x, positions[i].comment_y, COMMENT_WIDTH,
                          positions[i].comment_height);
            buffer_json(json, declarations->items[i].comment);
            buffer_byte(json, '}');
        }
    }
    buffer_byte(json, '}');
}

static void add_literal(Buffer *json, const ScratchBlock *literal) {
    if (literal->kind == BLOCK_TEXT) {
        buffer_json(json, literal->text);
    } else {
        buffer_text(json, literal_text(json->arena, literal));
    }
}

static void add_items(Buffer *json, const Sprite *sprite, const Declaration *data) {
    buffer_byte(json, '[');
    for (const ScratchBlock *item = data->initial; item; item = item->next) {
        serialise_comma(json);
        add_literal(json, item);
    }
    for (int i = 0; i < sprite->list_count; i++) {
        const ListItems *list = &sprite->lists[i];
        for (int item = 0; strcmp(list->name, data->head->text) == 0 && item < list->count;
             item++) {
            serialise_comma(json);
            buffer_json(json, list->items[item]);
        }
    }
    buffer_byte(json, ']');
}

static void add_data(Buffer *json, const BuiltSprite *built, const Declaration *data) {
    add_key(json, data_id(built, data));
    buffer_printf(json, "[\"%s\",", marked_name(json->arena, data));
    if (data->kind == DECLARED_LIST) {
        add_items(json, built->sprite, data);
    } else if (data->initial) {
        add_literal(json, data->initial);
    } else {
        buffer_byte(json, '0');
    }
    buffer_byte(json, ']');
}

static const Declaration *find_data(const BuiltSprite *built, const char *name) {
    for (int i = 0; i < built->declarations.count; i++) {
        const Declaration *each = &built->declarations.items[i];
        if (each->reached && each->kind <= DECLARED_LIST && strcmp(each->head->text, name) == 0) {
            return each;
        }
    }
    return NULL;
}

static bool is_shared_earlier(const BuiltSprite *sprites, int index, const Declaration *data) {
    for (int i = 0; i < index; i++) {
        const Declaration *other = find_data(&sprites[i], data->head->text);
        if (other && other->is_shared) {
            return true;
        }
    }
    return false;
}

static void add_all_data(Buffer *json, const BuiltSprite *sprites, int count, bool shared) {
    for (DeclarationKind kind = DECLARED_VARIABLE; kind <= DECLARED_LIST; kind++) {
        buffer_text(json, kind == DECLARED_LIST ? "},\"lists\":{" : "\"variables\":{");
        for (int s = 0; s < count; s++) {
            for (int i = 0; i < sprites[s].declarations.count; i++) {
                const Declaration *each = &sprites[s].declarations.items[i];
                if (each->kind == kind && each->reached && each->is_shared == shared &&
                    !is_shared_earlier(sprites, s, each)) {
                    add_data(json, &sprites[s], each);
                }
            }
        }
    }
    buffer_byte(json, '}');
}

void serialise_own_data(Buffer *json, const BuiltSprite *built) {
    add_all_data(json, built, 1, false);
}

void serialise_stage_data(Buffer *json, const BuiltSprite *sprites, int count) {
    add_all_data(json, sprites, count, true);
}

void serialise_messages(Buffer *json, const SharedNames *names) {
    buffer_text(json, "\"broadcasts\":{");
    for (int i = 0; i < names->messages.count; i++) {
        add_key(json, arena_printf(json->arena, "message %s", names->messages.items[i]));
        buffer_json(json, names->messages.items[i]);
    }
    buffer_byte(json, '}');
}

void serialise_monitor(Buffer *json, const BuiltSprite *built) {
    const Declaration *shown = built->sprite->shown ? find_data(built, built->sprite->shown) : NULL;
    if (!shown) {
        return;
    }
    serialise_comma(json);
    buffer_printf(json,
                  "{\"id\":\"%s\",\"mode\":\"default\",\"opcode\":\"data_variable\","
                  "\"params\":{\"VARIABLE\":\"%s\"},\"spriteName\":null,\"value\":0,"
                  "\"x\":5,\"y\":5,\"visible\":true}",
                  data_id(built, shown), marked_name(json->arena, shown));
}
