// Reading a drive script, and following it.
#include "cli/drive.h"

#include "base/file.h"
#include "base/text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

// Numbers are parted by space, or by a comma or a semicolon as a spreadsheet saves them.
static bool read_numbers(const char *line, double numbers[3]) {
    for (int i = 0; i < 3; i++) {
        char *end;
        line += strspn(line, " \t\"");
        numbers[i] = strtod(line, &end);
        if (end == line || !(fabs(numbers[i]) < 1e6) || !strchr(" \t\",;", *end))
            return false;
        line = end + strspn(end, " \t\"");
        line += *line == ',' || *line == ';';
    }
    return !line[strspn(line, " \t,;")];
}

static bool has_decimal_comma(const char *line) {
    const char *comma = strchr(line, ',');
    return comma && comma[1] >= '0' && comma[1] <= '9' &&
           strpbrk(line + strspn(line, " \t"), " \t;");
}

static bool read_steps(Context *ctx, char *text, Drive *drive) {
    for (int number = 1; *text; number++) {
        char *line = text;
        text += strcspn(text, "\n");
        if (*text)
            *text++ = '\0';
        line[strcspn(line, "#")] = '\0';
        bool is_heading = !drive->count && !strpbrk(line, "0123456789");
        if (is_heading || !line[strspn(line, " \t,;")])
            continue;
        double values[3];
        if (!read_numbers(line, values))
            return fail(ctx, ERROR_DAMAGED, "line %d should be three numbers, \"seconds x z\"%s",
                        number, has_decimal_comma(line) ? "; write decimal commas as points" : "");
        if (values[0] < (drive->count ? drive->items[drive->count - 1].time : 0))
            return fail(ctx, ERROR_DAMAGED, "line %d goes back in time, to %g s", number,
                        values[0]);
        LIST_ADD(ctx->arena, *drive,
                 (DriveStep){values[0], {(float)values[1], 0, (float)values[2]}});
    }
    return drive->count || fail(ctx, ERROR_DAMAGED, "holds no lines of \"seconds x z\"");
}

bool read_drive(Context *ctx, const char *path, Drive *drive) {
    Bytes bytes;
    *drive = (Drive){0};
    return (file_read(ctx, ctx->arena, path, &bytes) &&
            read_steps(ctx, text_decode(ctx->arena, bytes), drive)) ||
           fail_in(ctx, path);
}

void drive_walker(const Drive *drive, lope_walker *walker, double from, double to) {
    lope_vec3 wanted = {0, 0, 0};
    for (const DriveStep *step = drive->items;
         step < drive->items + drive->count && step->time < to; step++) {
        if (step->time > from) {
            lope_walker_steer(walker, wanted, (float)(step->time - from));
            from = step->time;
        }
        wanted = step->velocity;
    }
    lope_walker_steer(walker, wanted, (float)(to - from));
}
