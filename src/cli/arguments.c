// Parsing the command line, and refusing calls that make no sense.
#include "cli/arguments.h"

#include "base/text.h"
#include "compile/outputs.h"
#include "figure/figure.h"
#include "scene/gait.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

// Reads a finite number, and returns what follows it, or NULL.
static const char *read_number(const char *text, double *number) {
    char *end;
    *number = strtod(text, &end);
    return end != text && isfinite(*number) ? end : NULL;
}

static bool is_number_between(const char *text, double low, double high, double *number) {
    const char *rest = read_number(text, number);
    return rest && !*rest && *number >= low && *number <= high;
}

static int index_of(const char *word, const char *const *choices, int count) {
    for (int i = 0; i < count; i++)
        if (text_equal_any_case(word, choices[i]))
            return i;
    return -1;
}

static bool parse_count(Context *ctx, const char *text, int low, int high, int *count) {
    double number;
    if (!is_number_between(text, low, high, &number) || number != floor(number))
        return fail(ctx, ERROR_USAGE, "a whole number from %d to %d", low, high);
    *count = (int)number;
    return true;
}

static bool parse_real(Context *ctx, const char *text, double low, double high, double *number) {
    return is_number_between(text, low, high, number) ||
           fail(ctx, ERROR_USAGE, "a number from %g to %g", low, high);
}

// The metres in a unit, or 0 for a word that is none.
static double metres_in(const char *unit) {
    static const char *const names[] = {"mm", "cm", "m"};
    static const double metres[] = {1e-3, 1e-2, 1};
    int found = index_of(unit + strspn(unit, " "), names, COUNT_OF(names));
    return found < 0 ? 0 : metres[found];
}

static bool parse_error(Context *ctx, const char *text, Tolerance *error) {
    double number;
    const char *unit = read_number(text, &number);
    if (!unit || number < 0 || (strcmp(unit, "%") != 0 && !metres_in(unit)))
        return fail(ctx, ERROR_USAGE,
                    "a length such as 2mm, or a percentage of the height such as 0.1%%");
    *error = *unit == '%' ? (Tolerance){TOLERANCE_OF_HEIGHT, number / 100}
                          : (Tolerance){TOLERANCE_METRES, number * metres_in(unit)};
    return true;
}

static bool parse_size(Context *ctx, const char *text, int *size) {
    static const char *const names[] = {"", "b", "k", "kb", "mb"};
    static const double bytes[] = {1, 1, 1e3, 1e3, 1e6};
    double number;
    const char *unit = read_number(text, &number);
    int found = unit ? index_of(unit, names, COUNT_OF(names)) : -1;
    if (found < 0 || number * bytes[found] < 1 || number * bytes[found] > 1e9)
        return fail(ctx, ERROR_USAGE, "a number of bytes, such as 1500 or 5kB");
    *size = (int)(number * bytes[found]);
    return true;
}

static bool parse_height(Context *ctx, const char *text, CompileOptions *options) {
    options->keep_height = text_equal_any_case(text, "keep");
    options->height = 0;
    if (options->keep_height)
        return true;
    const char *unit = read_number(text, &options->height);
    options->height *= !unit ? 0 : *unit ? metres_in(unit) : 1;
    return (options->height >= MIN_OPTION_HEIGHT && options->height <= MAX_OPTION_HEIGHT) ||
           fail(ctx, ERROR_USAGE, "metres from %g to %g, or keep", MIN_OPTION_HEIGHT,
                MAX_OPTION_HEIGHT);
}

static bool parse_times(Context *ctx, const char *text, Arguments *arguments) {
    for (;; text++) {
        double time;
        text = read_number(text, &time);
        if (!text || (*text && *text != ','))
            return fail(ctx, ERROR_USAGE, "seconds with commas between, such as 0,0.5,1");
        LIST_ADD(ctx->arena, arguments->at, time);
        if (!*text)
            return true;
    }
}

// Reads a frame's number, and returns what follows it, or NULL.
static const char *read_frame(const char *text, int *frame) {
    char *end;
    long number = strtol(text, &end, 10);
    if (end == text || number < -MAX_FRAME_NUMBER || number > MAX_FRAME_NUMBER)
        return NULL;
    *frame = (int)number;
    return end + strspn(end, " ");
}

static bool parse_cut(Context *ctx, const char *text, Cuts *cuts) {
    text = text_decode(ctx->arena, string_bytes(text));
    const char *equals = strchr(text, '='), *colon = equals ? strrchr(equals, ':') : NULL;
    Cut cut = {0};
    const char *rest = equals ? read_frame((colon ? colon : equals) + 1, &cut.frames.first) : NULL;
    rest = rest && *rest == '-' ? read_frame(rest + 1, &cut.frames.last) : NULL;
    if (!rest || *rest || text + strspn(text, " ") == equals)
        return fail(ctx, ERROR_USAGE, "a name and its first and last frames, such as walk=30-60");
    cut.name = arena_string(ctx->arena, text, (size_t)(equals - text));
    cut.take = colon ? arena_string(ctx->arena, equals + 1, (size_t)(colon - equals - 1)) : NULL;
    LIST_ADD(ctx->arena, *cuts, cut);
    return true;
}

static bool parse_figure(Context *ctx, const char *text, FigureKind *figure) {
    static const char *const names[] = {"likeness", "stick", "mesh", "none"};
    *figure = (FigureKind)(FIGURE_LIKENESS + index_of(text, names, COUNT_OF(names)));
    return *figure != FIGURE_DEFAULT || fail(ctx, ERROR_USAGE, "likeness, stick, mesh or none");
}

static bool parse_texture(Context *ctx, const char *text, TextureChoice *texture) {
    *texture = (TextureChoice){.kind = text_equal_any_case(text, "keep")   ? TEXTURE_KEEP
                                       : text_equal_any_case(text, "none") ? TEXTURE_NONE
                                                                           : TEXTURE_SIDE};
    return texture->kind != TEXTURE_SIDE ||
           parse_count(ctx, text, 1, MAX_IMAGE_SIDE, &texture->side) ||
           fail(ctx, ERROR_USAGE, "pixels from 1 to %d, keep or none", MAX_IMAGE_SIDE);
}

static bool parse_codec(Context *ctx, const char *text, Codec *codec) {
    *codec = text_equal_any_case(text, "delta") ? CODEC_DELTA : CODEC_TIGHT;
    return *codec == CODEC_DELTA || text_equal_any_case(text, "tight") ||
           fail(ctx, ERROR_USAGE, "tight or delta");
}

static bool parse_report(Context *ctx, const char *text, bool *is_json) {
    *is_json = text_equal_any_case(text, "json");
    return *is_json || text_equal_any_case(text, "text") || fail(ctx, ERROR_USAGE, "text or json");
}

// What follows an option.
typedef enum OptionValue {
    TAKES_NOTHING,
    TAKES_WORD,
    TAKES_WORDS,
    TAKES_KEYS,
    TAKES_FACES,
    TAKES_MOVES,
    TAKES_FPS,
    TAKES_SPEED,
    TAKES_SECONDS,
    TAKES_ERROR,
    TAKES_SIZE,
    TAKES_HEIGHT,
    TAKES_TIMES,
    TAKES_CUT,
    TAKES_FIGURE,
    TAKES_TEXTURE,
    TAKES_CODEC,
    TAKES_REPORT,
} OptionValue;

enum { ANY_COMMAND = -1 };

static const struct Option {
    const char *name;
    OptionValue value;
    size_t field;
    int command;
} known_options[] = {
#define OPTION(name, kind, field, command)                                                         \
    { name, kind, offsetof(Arguments, field), command }
    OPTION("-o", TAKES_WORDS, outputs, COMMAND_MAKE),
    OPTION("--output", TAKES_WORDS, outputs, COMMAND_MAKE),
    OPTION("-h", TAKES_NOTHING, help, ANY_COMMAND),
    OPTION("--help", TAKES_NOTHING, help, ANY_COMMAND),
    OPTION("--version", TAKES_NOTHING, version, ANY_COMMAND),
    OPTION("--quiet", TAKES_NOTHING, quiet, ANY_COMMAND),
    OPTION("--report", TAKES_REPORT, json_report, ANY_COMMAND),
    OPTION("--clip", TAKES_WORDS, compile.clips, ANY_COMMAND),
    OPTION("--skip", TAKES_WORDS, compile.skips, ANY_COMMAND),
    OPTION("--cut", TAKES_CUT, compile.cuts, ANY_COMMAND),
    OPTION("--role", TAKES_WORDS, compile.roles, ANY_COMMAND),
    OPTION("--fps", TAKES_FPS, compile.fps, ANY_COMMAND),
    OPTION("--in-place", TAKES_NOTHING, compile.in_place, ANY_COMMAND),
    OPTION("--height", TAKES_HEIGHT, compile.height, ANY_COMMAND),
    OPTION("--idle", TAKES_WORD, compile.idle, ANY_COMMAND),
    OPTION("--walk", TAKES_WORD, compile.walk, ANY_COMMAND),
    OPTION("--run", TAKES_WORDS, compile.runs, ANY_COMMAND),
    OPTION("--gait", TAKES_NOTHING, compile.gait, ANY_COMMAND),
    OPTION("--no-gait", TAKES_NOTHING, compile.no_gait, ANY_COMMAND),
    OPTION("--plain", TAKES_NOTHING, compile.plain, ANY_COMMAND),
    OPTION("--no-lock", TAKES_NOTHING, compile.no_lock, ANY_COMMAND),
    OPTION("--procedural", TAKES_NOTHING, compile.procedural, ANY_COMMAND),
    OPTION("--keys", TAKES_KEYS, compile.keys, ANY_COMMAND),
    OPTION("--figure", TAKES_FIGURE, compile.figure, ANY_COMMAND),
    OPTION("--keep", TAKES_WORDS, compile.keep, ANY_COMMAND),
    OPTION("--drop", TAKES_WORDS, compile.drop, ANY_COMMAND),
    OPTION("--keep-hidden", TAKES_NOTHING, compile.keep_hidden, ANY_COMMAND),
    OPTION("--prop", TAKES_WORDS, compile.props, ANY_COMMAND),
    OPTION("--moves", TAKES_MOVES, compile.moves, ANY_COMMAND),
    OPTION("--outline", TAKES_NOTHING, compile.outline, ANY_COMMAND),
    OPTION("--faces", TAKES_FACES, compile.faces, ANY_COMMAND),
    OPTION("--max-faces", TAKES_FACES, compile.max_faces, ANY_COMMAND),
    OPTION("--texture", TAKES_TEXTURE, compile.texture, ANY_COMMAND),
    OPTION("--error", TAKES_ERROR, compile.error, ANY_COMMAND),
    OPTION("--reorder", TAKES_NOTHING, compile.reorder, ANY_COMMAND),
    OPTION("--size", TAKES_SIZE, compile.size, ANY_COMMAND),
    OPTION("--codec", TAKES_CODEC, compile.codec, ANY_COMMAND),
    OPTION("--json", TAKES_NOTHING, json, COMMAND_INFO),
    OPTION("--joints", TAKES_NOTHING, joints, COMMAND_DUMP),
    OPTION("--vertices", TAKES_NOTHING, vertices, COMMAND_DUMP),
    OPTION("--strokes", TAKES_NOTHING, strokes, COMMAND_DUMP),
    OPTION("--at", TAKES_TIMES, at, COMMAND_DUMP),
    OPTION("--speed", TAKES_SPEED, speed, COMMAND_DUMP),
    OPTION("--seconds", TAKES_SECONDS, seconds, COMMAND_DUMP),
    OPTION("--drive", TAKES_WORD, drive, COMMAND_DUMP),
#undef OPTION
};

static const char *const command_names[] = {"make", "play", "info", "dump"};

// On failure, the error says what kind of value was wanted.
static bool store(Context *ctx, const struct Option *option, const char *value,
                  Arguments *arguments) {
    void *field = (char *)arguments + option->field;
    switch (option->value) {
    case TAKES_NOTHING:
        *(bool *)field = true;
        return true;
    case TAKES_WORD:
        *(const char **)field = value;
        return true;
    case TAKES_WORDS:
        LIST_ADD(ctx->arena, *(Strings *)field, value);
        return true;
    case TAKES_KEYS:
        return parse_count(ctx, value, LOPEI_MIN_KEYS, LOPEI_MAX_KEYS, field);
    case TAKES_FACES:
        return parse_count(ctx, value, MIN_FACES, MAX_FACES, field);
    case TAKES_MOVES:
        return parse_count(ctx, value, MIN_MOVES, MAX_MOVES, field);
    case TAKES_FPS:
        return parse_real(ctx, value, MIN_OPTION_FPS, MAX_OPTION_FPS, field);
    case TAKES_SPEED:
        arguments->has_speed = true;
        return parse_real(ctx, value, 0, 1000, field);
    case TAKES_SECONDS:
        return parse_real(ctx, value, 0.001, 86400, field);
    case TAKES_ERROR:
        return parse_error(ctx, value, field);
    case TAKES_SIZE:
        return parse_size(ctx, value, field);
    case TAKES_HEIGHT:
        return parse_height(ctx, value, &arguments->compile);
    case TAKES_TIMES:
        return parse_times(ctx, value, arguments);
    case TAKES_CUT:
        return parse_cut(ctx, value, field);
    case TAKES_FIGURE:
        return parse_figure(ctx, value, field);
    case TAKES_TEXTURE:
        return parse_texture(ctx, value, field);
    case TAKES_CODEC:
        return parse_codec(ctx, value, field);
    case TAKES_REPORT:
        return parse_report(ctx, value, field);
    }
    return false;
}

// A value may start with one dash, as a negative number does.
static bool is_option(const char *word) {
    return strncmp(word, "--", 2) == 0 || strcmp(word, "-o") == 0;
}

// Takes the option at words[*at], and its value from after "=" or from the next word.
static bool parse_option(Context *ctx, int count, const char *const *words, int *at,
                         Arguments *arguments) {
    const char *word = words[*at];
    int length = (int)strcspn(word, "=");
    const struct Option *option = known_options, *end = option + COUNT_OF(known_options);
    while (option < end &&
           (strncmp(option->name, word, (size_t)length) != 0 || option->name[length]))
        option++;
    if (option == end)
        return fail(ctx, ERROR_USAGE, "there is no option %.*s", length, word);
    if (option->command != ANY_COMMAND && option->command != (int)arguments->command)
        return fail(ctx, ERROR_USAGE, "%s goes with lope %s", option->name,
                    command_names[option->command]);

    const char *value = word[length] ? word + length + 1 : NULL;
    if (option->value == TAKES_NOTHING && value)
        return fail(ctx, ERROR_USAGE, "%s takes no value", option->name);
    if (option->value != TAKES_NOTHING && !value) {
        if (*at + 1 == count || is_option(words[*at + 1]))
            return fail(ctx, ERROR_USAGE, "%s needs a value", option->name);
        value = words[++*at];
    }
    return store(ctx, option, value, arguments) ||
           fail(ctx, ERROR_USAGE, "%s wants %s, not \"%s\"", option->name, ctx->error.cause, value);
}

static bool check_dump(Context *ctx, const Arguments *arguments) {
    if (arguments->joints + arguments->vertices + arguments->strokes != 1)
        return fail(ctx, ERROR_USAGE, "dump needs one of --joints, --vertices and --strokes");
    if (arguments->has_speed + (arguments->drive != NULL) + (arguments->at.count > 0) > 1)
        return fail(ctx, ERROR_USAGE, "give only one of --speed, --drive and --at");
    if (arguments->at.count && arguments->compile.fps)
        return fail(ctx, ERROR_USAGE, "give --at or --fps, not both");
    if (dumps_gait(arguments) != (arguments->seconds > 0))
        return fail(ctx, ERROR_USAGE, "--seconds goes with --speed or --drive, and they need it");
    if (dumps_gait(arguments) && arguments->compile.no_gait)
        return fail(ctx, ERROR_USAGE,
                    "--speed and --drive play the gait, so they cannot go with --no-gait");
    if (!dumps_gait(arguments) && arguments->compile.clips.count > 1)
        return fail(ctx, ERROR_USAGE, "dump plays one clip at a time");
    return true;
}

static bool check_make(Context *ctx, const Arguments *arguments) {
    if (!arguments->outputs.count)
        return fail(ctx, ERROR_USAGE, "name an output, such as -o hero.sb3");
    for (int i = 0; i < arguments->outputs.count; i++)
        if (!output_format(ctx, arguments->outputs.items[i]))
            return false;
    return true;
}

static bool check_together(Context *ctx, Arguments *arguments) {
    if (arguments->command == COMMAND_DUMP && arguments->compile.inputs.count &&
        !check_dump(ctx, arguments))
        return false;
    arguments->compile.gait |= dumps_gait(arguments);
    return options_check(ctx, &arguments->compile) &&
           (arguments->command != COMMAND_MAKE || check_make(ctx, arguments));
}

// Goes on past a wrong option, and gives the first one's error.
static bool parse_words(Context *ctx, int count, const char *const *words, Arguments *arguments) {
    Error first = {0};
    bool only_inputs = false;
    for (int i = 0; i < count; i++) {
        if (only_inputs || words[i][0] != '-')
            LIST_ADD(ctx->arena, arguments->compile.inputs, words[i]);
        else if (strcmp(words[i], "--") == 0)
            only_inputs = true;
        else if (!parse_option(ctx, count, words, &i, arguments) && !first.kind)
            first = ctx->error;
    }
    ctx->error = first;
    return !first.kind;
}

bool is_command(const char *word) {
    return index_of(word, command_names, COUNT_OF(command_names)) >= 0 || strcmp(word, "help") == 0;
}

bool parse_arguments(Context *ctx, int count, const char *const *words, Arguments *arguments) {
    *arguments = (Arguments){0};
    if (count == 0)
        return fail(ctx, ERROR_USAGE, "name a command: make, play, info or dump");
    int command = index_of(words[0], command_names, COUNT_OF(command_names));
    arguments->help = strcmp(words[0], "help") == 0;
    arguments->command = command < 0 ? COMMAND_MAKE : (Command)command;
    int first = command >= 0;
    bool parsed = parse_words(ctx, count - first, words + first, arguments);
    if (!is_command(words[0]) && words[0][0] != '-')
        return fail(ctx, ERROR_USAGE, "\"%s\" is no command: start with make, play, info or dump",
                    words[0]);
    if (!parsed || arguments->help || arguments->version)
        return parsed;
    if (command < 0)
        return fail(ctx, ERROR_USAGE, "start with a command: make, play, info or dump");
    return check_together(ctx, arguments);
}
