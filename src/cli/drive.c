// Reading a drive script, and following it.
#include "cli/drive.h"

#include "base/file.h"
#include "base/portable.h"
#include "base/text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

// Cells are parted by space, or by a comma or a semicolon as a spreadsheet saves them. Each take_
// function moves `*line` past what it takes, and otherwise leaves it.
static bool end_cell(const char **line, const char *end) {
    if (!strchr(" \t\",;", *end))
        return false;
    end += strspn(end, " \t\"");
    end += *end == ',' || *end == ';';
    *line = end + strspn(end, " \t\"");
    return true;
}

static bool take_number(const char **line, double *number) {
    char *end;
    *number = strtod(*line, &end);
    return end != *line && fabs(*number) < 1e6 && end_cell(line, end);
}

static bool take_float(const char **line, float *value) {
    double number;
    if (!take_number(line, &number))
        return false;
    *value = (float)number;
    return true;
}

// In any case: a spreadsheet capitalises a cell as it is typed.
static bool take_word(const char **line, const char *word) {
    const char *at = *line;
    while (*word && (*at | ('a' - 'A')) == *word)
        at++, word++;
    return !*word && end_cell(line, at);
}

static bool is_blank(const char *line) {
    return !line[strspn(line, " \t\",;")];
}

static bool take_facing(const char **line, DriveStep *step) {
    float degrees;
    step->facing = (lope_vec3){0, 0, 0};
    if (!take_float(line, &degrees))
        return take_word(line, "travel");
    double radians = degrees * PI / 180;
    step->facing = (lope_vec3){(float)portable_sin(radians), 0, (float)portable_cos(radians)};
    return true;
}

static bool take_look(const char **line, DriveStep *step) {
    step->looks = !take_word(line, "ahead");
    return !step->looks || (take_float(line, &step->look.x) && take_float(line, &step->look.y) &&
                            take_float(line, &step->look.z));
}

// Changes a step as a line says. Returns NULL, or else what the line should have been.
static const char *read_line(const char *line, DriveStep *step) {
    static const char VELOCITY[] = "three numbers, \"seconds x z\"";
    line += strspn(line, " \t\"");
    if (!take_number(&line, &step->time))
        return VELOCITY;
    if (take_word(&line, "face"))
        return take_facing(&line, step) && is_blank(line)
                   ? NULL
                   : "\"seconds face DEGREES\" or \"seconds face travel\"";
    if (take_word(&line, "crouch"))
        return take_float(&line, &step->crouch) && is_blank(line) && step->crouch >= 0 &&
                       step->crouch <= 1
                   ? NULL
                   : "\"seconds crouch AMOUNT\", from 0 to 1";
    if (take_word(&line, "jump"))
        return take_float(&line, &step->jump) && is_blank(line) && step->jump >= 0
                   ? NULL
                   : "\"seconds jump METRES\", upward";
    if (take_word(&line, "look"))
        return take_look(&line, step) && is_blank(line)
                   ? NULL
                   : "\"seconds look X Y Z\" or \"seconds look ahead\"";
    if (take_float(&line, &step->velocity.x))
        return take_float(&line, &step->velocity.z) && is_blank(line) ? NULL : VELOCITY;
    return "three numbers, \"seconds x z\", or seconds and face, crouch, jump or look";
}

static bool has_decimal_comma(const char *line) {
    const char *comma = strchr(line, ',');
    return comma && comma[1] >= '0' && comma[1] <= '9' &&
           strpbrk(line + strspn(line, " \t"), " \t;");
}

bool parse_drive(Context *ctx, char *text, Drive *drive) {
    DriveStep step = {0};
    *drive = (Drive){0};
    for (int number = 1; *text; number++) {
        char *line = text;
        text += strcspn(text, "\n");
        if (*text)
            *text++ = '\0';
        line[strcspn(line, "#")] = '\0';
        bool is_heading = !drive->count && !strpbrk(line, "0123456789");
        if (is_heading || is_blank(line))
            continue;
        double before = step.time;
        step.jump = 0;
        const char *expected = read_line(line, &step);
        if (expected)
            return fail(ctx, ERROR_DAMAGED, "line %d should be %s%s", number, expected,
                        has_decimal_comma(line) ? "; write decimal commas as points" : "");
        if (step.time < before)
            return fail(ctx, ERROR_DAMAGED, "line %d goes back in time, to %g s", number,
                        step.time);
        LIST_ADD(ctx->arena, *drive, step);
    }
    return drive->count || fail(ctx, ERROR_DAMAGED, "holds no lines of \"seconds x z\"");
}

bool read_drive(Context *ctx, const char *path, Drive *drive) {
    Bytes bytes;
    return (file_read(ctx, ctx->arena, path, &bytes) &&
            parse_drive(ctx, text_decode(ctx->arena, bytes), drive)) ||
           fail_in(ctx, path);
}

static void follow_step(const DriveStep *step, lope_walker *walker, double seconds) {
    lope_controls controls = {.velocity = step->velocity,
                              .facing = step->facing,
                              .crouch = step->crouch,
                              .look = step->looks ? &step->look : NULL};
    lope_walker_move(walker, &controls, (float)seconds);
}

void drive_walker(const Drive *drive, lope_walker *walker, double from, double to) {
    const DriveStep standing = {0}, *current = &standing;
    for (int i = 0; i < drive->count && drive->items[i].time < to; i++) {
        const DriveStep *step = &drive->items[i];
        if (step->time > from) {
            follow_step(current, walker, step->time - from);
            from = step->time;
        }
        if (step->time == from)
            lope_walker_jump(walker, step->jump);
        current = step;
    }
    follow_step(current, walker, to - from);
}
