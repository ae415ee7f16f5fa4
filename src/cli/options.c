// Parsing the command line, and refusing calls that make no sense.
#include "cli/options.h"

#include "base/text.h"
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

static bool parse_error(Context *ctx, const char *text, Length *error) {
    double number;
    const char *unit = read_number(text, &number);
    if (!unit || number < 0 || (strcmp(unit, "%") != 0 && !metres_in(unit)))
        return fail(ctx, ERROR_USAGE,
                    "a length such as 2mm, or a share of the height such as 0.1%%");
    *error = *unit == '%' ? (Length){.share = number / 100}
                          : (Length){.metres = number * metres_in(unit)};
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

static bool parse_height(Context *ctx, const char *text, Options *options) {
    options->keep_height = text_equal_any_case(text, "keep");
    options->height = 0;
    if (options->keep_height)
        return true;
    const char *unit = read_number(text, &options->height);
    options->height *= !unit ? 0 : *unit ? metres_in(unit) : 1;
    return (options->height >= 1e-3 && options->height <= 1e3) ||
           fail(ctx, ERROR_USAGE, "metres from 0.001 to 1000, or keep");
}

static bool parse_times(Context *ctx, const char *text, Options *options) {
    for (;; text++) {
        double time;
        text = read_number(text, &time);
        if (!text || (*text && *text != ','))
            return fail(ctx, ERROR_USAGE, "seconds with commas between, such as 0,0.5,1");
        LIST_ADD(ctx->arena, options->at, time);
        if (!*text)
            return true;
    }
}

static bool parse_figure(Context *ctx, const char *text, FigureKind *figure) {
    static const char *const names[] = {"stick", "mesh", "none"};
    *figure = (FigureKind)(FIGURE_STICK + index_of(text, names, COUNT_OF(names)));
    return *figure != FIGURE_DEFAULT || fail(ctx, ERROR_USAGE, "stick, mesh or none");
}

static bool parse_codec(Context *ctx, const char *text, Codec *codec) {
    *codec = text_equal_any_case(text, "delta") ? CODEC_DELTA : CODEC_TIGHT;
    return *codec == CODEC_DELTA || text_equal_any_case(text, "tight") ||
           fail(ctx, ERROR_USAGE, "tight or delta");
}

typedef enum Kind {
    FLAG,
    WORD,
    WORDS,
    KEYS,
    FACES,
    FPS,
    SPEED,
    SECONDS,
    ERROR,
    SIZE,
    HEIGHT,
    TIMES,
    FIGURE,
    CODEC,
} Kind;

enum { ANY_COMMAND = -1 };

static const struct Option {
    const char *name;
    Kind kind;
    size_t field;
    int command;
} known_options[] = {
#define OPTION(name, kind, field, command)                                                         \
    { name, kind, offsetof(Options, field), command }
    OPTION("-o", WORDS, outputs, COMMAND_MAKE),
    OPTION("--output", WORDS, outputs, COMMAND_MAKE),
    OPTION("-h", FLAG, help, ANY_COMMAND),
    OPTION("--help", FLAG, help, ANY_COMMAND),
    OPTION("--version", FLAG, version, ANY_COMMAND),
    OPTION("--quiet", FLAG, quiet, ANY_COMMAND),
    OPTION("--clip", WORDS, clips, ANY_COMMAND),
    OPTION("--skip", WORDS, skips, ANY_COMMAND),
    OPTION("--role", WORDS, roles, ANY_COMMAND),
    OPTION("--fps", FPS, fps, ANY_COMMAND),
    OPTION("--in-place", FLAG, in_place, ANY_COMMAND),
    OPTION("--height", HEIGHT, height, ANY_COMMAND),
    OPTION("--idle", WORD, idle, ANY_COMMAND),
    OPTION("--walk", WORD, walk, ANY_COMMAND),
    OPTION("--run", WORDS, runs, ANY_COMMAND),
    OPTION("--gait", FLAG, gait, ANY_COMMAND),
    OPTION("--no-gait", FLAG, no_gait, ANY_COMMAND),
    OPTION("--plain", FLAG, plain, ANY_COMMAND),
    OPTION("--no-lock", FLAG, no_lock, ANY_COMMAND),
    OPTION("--keys", KEYS, keys, ANY_COMMAND),
    OPTION("--figure", FIGURE, figure, ANY_COMMAND),
    OPTION("--keep", WORDS, keep, ANY_COMMAND),
    OPTION("--drop", WORDS, drop, ANY_COMMAND),
    OPTION("--faces", FACES, faces, ANY_COMMAND),
    OPTION("--error", ERROR, error, ANY_COMMAND),
    OPTION("--size", SIZE, size, ANY_COMMAND),
    OPTION("--codec", CODEC, codec, ANY_COMMAND),
    OPTION("--json", FLAG, json, COMMAND_INFO),
    OPTION("--joints", FLAG, joints, COMMAND_DUMP),
    OPTION("--vertices", FLAG, vertices, COMMAND_DUMP),
    OPTION("--strokes", FLAG, strokes, COMMAND_DUMP),
    OPTION("--at", TIMES, at, COMMAND_DUMP),
    OPTION("--speed", SPEED, speed, COMMAND_DUMP),
    OPTION("--seconds", SECONDS, seconds, COMMAND_DUMP),
    OPTION("--drive", WORD, drive, COMMAND_DUMP),
#undef OPTION
};

static const char *const command_names[] = {"make", "play", "info", "dump"};

// On failure, the error says what kind of value was wanted.
static bool store(Context *ctx, const struct Option *option, const char *value, Options *options) {
    void *field = (char *)options + option->field;
    switch (option->kind) {
    case FLAG:
        *(bool *)field = true;
        return true;
    case WORD:
        *(const char **)field = value;
        return true;
    case WORDS:
        LIST_ADD(ctx->arena, *(Words *)field, value);
        return true;
    case KEYS:
        return parse_count(ctx, value, LOPEI_MIN_KEYS, LOPEI_MAX_KEYS, field);
    case FACES:
        return parse_count(ctx, value, 4, MAX_FACES, field);
    case FPS:
        return parse_real(ctx, value, 1, 1000, field);
    case SPEED:
        options->has_speed = true;
        return parse_real(ctx, value, 0, 1000, field);
    case SECONDS:
        return parse_real(ctx, value, 0.001, 86400, field);
    case ERROR:
        options->has_error = true;
        return parse_error(ctx, value, field);
    case SIZE:
        return parse_size(ctx, value, field);
    case HEIGHT:
        return parse_height(ctx, value, options);
    case TIMES:
        return parse_times(ctx, value, options);
    case FIGURE:
        return parse_figure(ctx, value, field);
    case CODEC:
        return parse_codec(ctx, value, field);
    }
    return false;
}

// Takes the option at words[*at], and its value from after "=" or from the next word.
static bool parse_option(Context *ctx, int count, char **words, int *at, Options *options) {
    const char *word = words[*at];
    int length = (int)strcspn(word, "=");
    const struct Option *option = known_options, *end = option + COUNT_OF(known_options);
    while (option < end &&
           (strncmp(option->name, word, (size_t)length) != 0 || option->name[length]))
        option++;
    if (option == end)
        return fail(ctx, ERROR_USAGE, "there is no option %.*s", length, word);
    if (option->command != ANY_COMMAND && option->command != (int)options->command)
        return fail(ctx, ERROR_USAGE, "%s goes with lope %s", option->name,
                    command_names[option->command]);

    const char *value = word[length] ? word + length + 1 : NULL;
    if (option->kind == FLAG && value)
        return fail(ctx, ERROR_USAGE, "%s takes no value", option->name);
    if (option->kind != FLAG && !value) {
        if (++*at == count || strncmp(words[*at], "--", 2) == 0)
            return fail(ctx, ERROR_USAGE, "%s needs a value", option->name);
        value = words[*at];
    }
    return store(ctx, option, value, options) ||
           fail(ctx, ERROR_USAGE, "%s wants %s, not \"%s\"", option->name, error_line(ctx), value);
}

static bool check_dump(Context *ctx, const Options *options) {
    if (options->joints + options->vertices + options->strokes != 1)
        return fail(ctx, ERROR_USAGE, "dump needs one of --joints, --vertices and --strokes");
    if (options->has_speed + (options->drive != NULL) + (options->at.count > 0) > 1)
        return fail(ctx, ERROR_USAGE, "give only one of --speed, --drive and --at");
    if (options->at.count && options->fps)
        return fail(ctx, ERROR_USAGE, "give --at or --fps, not both");
    if (dumps_gait(options) != (options->seconds > 0))
        return fail(ctx, ERROR_USAGE, "--seconds goes with --speed or --drive, and they need it");
    if (dumps_gait(options) && options->no_gait)
        return fail(ctx, ERROR_USAGE,
                    "--speed and --drive play the gait, so they cannot go with --no-gait");
    if (!dumps_gait(options) && options->clips.count > 1)
        return fail(ctx, ERROR_USAGE, "dump plays one clip at a time");
    return true;
}

static bool check_together(Context *ctx, const Options *options) {
    if (!options->inputs.count)
        return fail(ctx, ERROR_USAGE, "name an input, such as walking.fbx or builtin:mannequin");
    if (options->command == COMMAND_MAKE && !options->outputs.count)
        return fail(ctx, ERROR_USAGE, "name an output, such as -o hero.sb3");
    if (options->no_gait && names_gait(options))
        return fail(ctx, ERROR_USAGE, "--no-gait cannot go with --gait, --idle, --walk or --run");
    if (options->codec == CODEC_DELTA && (names_gait(options) || dumps_gait(options)))
        return fail(
            ctx, ERROR_USAGE,
            "a delta string holds no gait; leave out --codec delta, or choose clips with --clip");
    if (options->size && options->has_error)
        return fail(ctx, ERROR_USAGE, "give --error or --size, not both");
    return options->command != COMMAND_DUMP || check_dump(ctx, options);
}

bool parse_options(Context *ctx, int count, char **words, Options *options) {
    *options = (Options){.error.share = 0.001};
    if (count == 0)
        return fail(ctx, ERROR_USAGE, "name a command: make, play, info or dump");
    int command = index_of(words[0], command_names, COUNT_OF(command_names));
    options->help = strcmp(words[0], "help") == 0;
    if (command < 0 && words[0][0] != '-' && !options->help)
        return fail(ctx, ERROR_USAGE, "\"%s\" is no command: start with make, play, info or dump",
                    words[0]);
    options->command = command < 0 ? COMMAND_MAKE : (Command)command;

    bool only_inputs = false;
    for (int i = command >= 0; i < count; i++) {
        if (only_inputs || words[i][0] != '-')
            LIST_ADD(ctx->arena, options->inputs, words[i]);
        else if (strcmp(words[i], "--") == 0)
            only_inputs = true;
        else if (!parse_option(ctx, count, words, &i, options))
            return false;
    }
    if (options->help || options->version)
        return true;
    if (command < 0)
        return fail(ctx, ERROR_USAGE, "start with a command: make, play, info or dump");
    return check_together(ctx, options);
}
