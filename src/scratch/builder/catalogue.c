// The table of blocks. To use another of Scratch's, add a row.
#include "scratch/builder/catalogue.h"

#include "base/arena.h"

#include <string.h>

static const BlockMenu KEYS = {"sensing_keyoptions", "KEY_OPTION", "space"};
static const BlockMenu COSTUMES = {"looks_costume", "COSTUME", ""};
static const BlockMenu PEN_SETTINGS = {"pen_menu_colorParam", "colorParam", "color"};

// clang-format off
#define NUMBER(name) {SLOT_NUMBER, name}
#define TEXT(name) {SLOT_TEXT, name}
#define CONDITION(name) {SLOT_CONDITION, name}
#define A_LIST {SLOT_LIST, "LIST"}
#define A_VARIABLE {SLOT_VARIABLE, "VARIABLE"}
// clang-format on
#define FIXED(field, value) .fixed_field = (field), .fixed_value = (value)

static const BlockSpec CATALOGUE[] = {
    // Events and control
    {"green_flag", "event_whenflagclicked", .shape = SHAPE_HAT},
    {"receive", "event_whenbroadcastreceived", SHAPE_HAT,
     .slots = {{SLOT_MESSAGE, "BROADCAST_OPTION"}}},
    {"key_pressed", "event_whenkeypressed", SHAPE_HAT, .slots = {{SLOT_CHOICE, "KEY_OPTION"}}},
    {"timer_passes", "event_whengreaterthan", SHAPE_HAT, .slots = {NUMBER("VALUE")},
     FIXED("WHENGREATERTHANMENU", "TIMER")},
    {"broadcast", "event_broadcast", SHAPE_STACK, .slots = {{SLOT_BROADCAST, "BROADCAST_INPUT"}}},
    {"broadcast_and_wait", "event_broadcastandwait", SHAPE_STACK,
     .slots = {{SLOT_BROADCAST, "BROADCAST_INPUT"}}},
    {"if", "control_if", SHAPE_STACK, .slots = {CONDITION("CONDITION")}},
    {"repeat", "control_repeat", SHAPE_STACK, .slots = {NUMBER("TIMES")}},
    {"until", "control_repeat_until", SHAPE_STACK, .slots = {CONDITION("CONDITION")}},
    {"forever", "control_forever", .shape = SHAPE_STACK},
    {"wait", "control_wait", SHAPE_STACK, .slots = {NUMBER("DURATION")}},
    {"wait_until", "control_wait_until", SHAPE_STACK, .slots = {CONDITION("CONDITION")}},
    {"return", "control_stop", SHAPE_STACK, FIXED("STOP_OPTION", "this script")},
    // Variables and lists
    {"=", "data_setvariableto", SHAPE_STACK, .slots = {A_VARIABLE, TEXT("VALUE")}},
    {"+=", "data_changevariableby", SHAPE_STACK, .slots = {A_VARIABLE, NUMBER("VALUE")}},
    {"item", "data_itemoflist", SHAPE_REPORTER, .slots = {A_LIST, NUMBER("INDEX")}},
    {"replace", "data_replaceitemoflist", SHAPE_STACK,
     .slots = {A_LIST, NUMBER("INDEX"), TEXT("ITEM")}},
    {"add", "data_addtolist", SHAPE_STACK, .slots = {A_LIST, TEXT("ITEM")}},
    {"insert", "data_insertatlist", SHAPE_STACK, .slots = {A_LIST, NUMBER("INDEX"), TEXT("ITEM")}},
    {"delete", "data_deleteoflist", SHAPE_STACK, .slots = {A_LIST, NUMBER("INDEX")}},
    {"clear", "data_deletealloflist", SHAPE_STACK, .slots = {A_LIST}},
    {"count", "data_lengthoflist", SHAPE_REPORTER, .slots = {A_LIST}},
    {"find", "data_itemnumoflist", SHAPE_REPORTER, .slots = {A_LIST, TEXT("ITEM")}},
    {"contents", "data_listcontents", SHAPE_REPORTER, .slots = {A_LIST}},
    // Operators
    {"+", "operator_add", SHAPE_REPORTER, .slots = {NUMBER("NUM1"), NUMBER("NUM2")}},
    {"-", "operator_subtract", SHAPE_REPORTER, .slots = {NUMBER("NUM1"), NUMBER("NUM2")}},
    {"*", "operator_multiply", SHAPE_REPORTER, .slots = {NUMBER("NUM1"), NUMBER("NUM2")}},
    {"/", "operator_divide", SHAPE_REPORTER, .slots = {NUMBER("NUM1"), NUMBER("NUM2")}},
    {"%", "operator_mod", SHAPE_REPORTER, .slots = {NUMBER("NUM1"), NUMBER("NUM2")}},
    {"<", "operator_lt", SHAPE_BOOLEAN, .slots = {TEXT("OPERAND1"), TEXT("OPERAND2")}},
    {">", "operator_gt", SHAPE_BOOLEAN, .slots = {TEXT("OPERAND1"), TEXT("OPERAND2")}},
    {"==", "operator_equals", SHAPE_BOOLEAN, .slots = {TEXT("OPERAND1"), TEXT("OPERAND2")}},
    {"and", "operator_and", SHAPE_BOOLEAN, .slots = {CONDITION("OPERAND1"), CONDITION("OPERAND2")}},
    {"or", "operator_or", SHAPE_BOOLEAN, .slots = {CONDITION("OPERAND1"), CONDITION("OPERAND2")}},
    {"not", "operator_not", SHAPE_BOOLEAN, .slots = {CONDITION("OPERAND")}},
    {"round", "operator_round", SHAPE_REPORTER, .slots = {NUMBER("NUM")}},
    {"join", "operator_join", SHAPE_REPORTER, .slots = {TEXT("STRING1"), TEXT("STRING2")}},
    {"letter", "operator_letter_of", SHAPE_REPORTER, .slots = {TEXT("STRING"), NUMBER("LETTER")}},
    {"length", "operator_length", SHAPE_REPORTER, .slots = {TEXT("STRING")}},
    {"contains", "operator_contains", SHAPE_BOOLEAN, .slots = {TEXT("STRING1"), TEXT("STRING2")}},
    {"abs", "operator_mathop", SHAPE_REPORTER, .slots = {NUMBER("NUM")}, FIXED("OPERATOR", "abs")},
    {"floor", "operator_mathop", SHAPE_REPORTER, .slots = {NUMBER("NUM")},
     FIXED("OPERATOR", "floor")},
    {"ceiling", "operator_mathop", SHAPE_REPORTER, .slots = {NUMBER("NUM")},
     FIXED("OPERATOR", "ceiling")},
    {"sqrt", "operator_mathop", SHAPE_REPORTER, .slots = {NUMBER("NUM")},
     FIXED("OPERATOR", "sqrt")},
    {"sin", "operator_mathop", SHAPE_REPORTER, .slots = {NUMBER("NUM")}, FIXED("OPERATOR", "sin")},
    {"cos", "operator_mathop", SHAPE_REPORTER, .slots = {NUMBER("NUM")}, FIXED("OPERATOR", "cos")},
    {"tan", "operator_mathop", SHAPE_REPORTER, .slots = {NUMBER("NUM")}, FIXED("OPERATOR", "tan")},
    {"atan", "operator_mathop", SHAPE_REPORTER, .slots = {NUMBER("NUM")},
     FIXED("OPERATOR", "atan")},
    {"acos", "operator_mathop", SHAPE_REPORTER, .slots = {NUMBER("NUM")},
     FIXED("OPERATOR", "acos")},
    {"ln", "operator_mathop", SHAPE_REPORTER, .slots = {NUMBER("NUM")}, FIXED("OPERATOR", "ln")},
    {"exp", "operator_mathop", SHAPE_REPORTER, .slots = {NUMBER("NUM")}, FIXED("OPERATOR", "e ^")},
    // Sensing
    {"timer", "sensing_timer", .shape = SHAPE_REPORTER},
    {"reset_timer", "sensing_resettimer", .shape = SHAPE_STACK},
    {"mouse_x", "sensing_mousex", .shape = SHAPE_REPORTER},
    {"mouse_y", "sensing_mousey", .shape = SHAPE_REPORTER},
    {"mouse_down", "sensing_mousedown", .shape = SHAPE_BOOLEAN},
    {"key_down", "sensing_keypressed", SHAPE_BOOLEAN, .slots = {{SLOT_MENU, "KEY_OPTION"}},
     .menu = &KEYS},
    // Motion and looks
    {"go_to", "motion_gotoxy", SHAPE_STACK, .slots = {NUMBER("X"), NUMBER("Y")}},
    {"set_x", "motion_setx", SHAPE_STACK, .slots = {NUMBER("X")}},
    {"change_x", "motion_changexby", SHAPE_STACK, .slots = {NUMBER("DX")}},
    {"switch_costume", "looks_switchcostumeto", SHAPE_STACK, .slots = {{SLOT_MENU, "COSTUME"}},
     .menu = &COSTUMES},
    {"costume_number", "looks_costumenumbername", SHAPE_REPORTER, FIXED("NUMBER_NAME", "number")},
    {"costume_name", "looks_costumenumbername", SHAPE_REPORTER, FIXED("NUMBER_NAME", "name")},
    {"set_size", "looks_setsizeto", SHAPE_STACK, .slots = {NUMBER("SIZE")}},
    {"set_ghost", "looks_seteffectto", SHAPE_STACK, .slots = {NUMBER("VALUE")},
     FIXED("EFFECT", "GHOST")},
    {"say", "looks_say", SHAPE_STACK, .slots = {TEXT("MESSAGE")}},
    {"show", "looks_show", .shape = SHAPE_STACK},
    {"hide", "looks_hide", .shape = SHAPE_STACK},
    // Pen
    {"erase_all", "pen_clear", .shape = SHAPE_STACK},
    {"stamp", "pen_stamp", .shape = SHAPE_STACK},
    {"pen_down", "pen_penDown", .shape = SHAPE_STACK},
    {"pen_up", "pen_penUp", .shape = SHAPE_STACK},
    {"pen_size", "pen_setPenSizeTo", SHAPE_STACK, .slots = {NUMBER("SIZE")}},
    {"pen_colour", "pen_setPenColorToColor", SHAPE_STACK, .slots = {{SLOT_COLOUR, "COLOR"}}},
    {"pen_set", "pen_setPenColorParamTo", SHAPE_STACK,
     .slots = {{SLOT_MENU, "COLOR_PARAM"}, NUMBER("VALUE")}, .menu = &PEN_SETTINGS},
    {"pen_change", "pen_changePenColorParamBy", SHAPE_STACK,
     .slots = {{SLOT_MENU, "COLOR_PARAM"}, NUMBER("VALUE")}, .menu = &PEN_SETTINGS},
};

const BlockSpec *catalogue_find(const char *name) {
    for (int i = 0; i < COUNT_OF(CATALOGUE); i++) {
        if (strcmp(CATALOGUE[i].name, name) == 0) {
            return &CATALOGUE[i];
        }
    }
    return NULL;
}

int catalogue_slot_count(const BlockSpec *kind) {
    int count = 0;
    while (count < MAX_SLOTS && kind->slots[count].name) {
        count++;
    }
    return count;
}
