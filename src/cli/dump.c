// lope dump: joints, vertices or pen strokes over time, as CSV.
#include "base/text.h"
#include "cli/commands.h"
#include "cli/playback.h"
#include "draw/strokes.h"

#include <stdio.h>
#include <string.h>

#define GAIT_FPS 30.0

typedef struct CsvRow {
    int frame;
    double time;
} CsvRow;

// Whether some reader of CSV would split or trim the text: at a separator, a control character,
// one of Unicode's line ends, or a space at either end.
static bool needs_quotes(const char *text) {
    if (*text && (*text == ' ' || text[strlen(text) - 1] == ' '))
        return true;
    for (uint32_t c; (c = text_next(&text));)
        if (c < ' ' || c == ',' || c == ';' || c == '"' || c == 0x85 || c == 0x2028 || c == 0x2029)
            return true;
    return false;
}

// A spreadsheet runs such a cell, quoted or not, unless an apostrophe comes first.
static bool looks_like_formula(const char *text) {
    text += strspn(text, " \t\r\n");
    return *text && strchr("=+-@", *text);
}

static void print_field(const char *text) {
    bool is_formula = looks_like_formula(text);
    if (!is_formula && !needs_quotes(text)) {
        fputs(text, stdout);
        return;
    }
    fputs(is_formula ? "\"'" : "\"", stdout);
    for (; *text; text++) {
        if (*text == '"')
            putchar('"');
        putchar(*text);
    }
    putchar('"');
}

static void print_points(const Playback *playback, CsvRow row) {
    for (int i = 0; i < playback->point_count; i++) {
        printf("%d,%.6f,", row.frame, row.time);
        if (playback->arguments->joints)
            print_field(playback->scene.joints[i].name);
        else
            printf("%d", i);
        printf(",%.7g,%.7g,%.7g\n", playback->points[i].x, playback->points[i].y,
               playback->points[i].z);
    }
}

static void print_stroke(void *user, Stroke stroke) {
    const CsvRow *row = user;
    printf("%d,%.6f,%.3f,%.3f,%.3f,%.3f,%.3f,#%06lx\n", row->frame, row->time, stroke.x0, stroke.y0,
           stroke.x1, stroke.y1, stroke.size, (unsigned long)stroke.colour);
}

bool run_dump(Context *ctx, const Arguments *arguments) {
    Playback playback;
    if (!playback_start(ctx, arguments, &playback))
        return false;

    const Clip *clip = playback.clip;
    double fps = arguments->compile.fps ? arguments->compile.fps : clip ? clip->fps : GAIT_FPS;
    double seconds = clip ? clip_duration(clip) : arguments->seconds;
    int frames =
        arguments->at.count ? arguments->at.count : 1 + (int)fmin(seconds * fps + 1e-3, 1e9);
    lope_figure figure = mesh_figure(&playback.scene.mesh);
    void *memory =
        arguments->strokes ? arena_new(ctx->arena, draw_memory_needed(&figure), 1) : NULL;
    playback_seek(&playback, 0);
    Framing framing = opening_framing(playback.points, playback.point_count, playback.scene.height);

    puts(arguments->strokes ? "frame,time,x0,y0,x1,y1,size,colour" : "frame,time,name,x,y,z");
    for (int frame = 0; frame < frames && !ferror(stdout); frame++) {
        CsvRow row = {frame, arguments->at.count ? arguments->at.items[frame] : frame / fps};
        playback_seek(&playback, row.time);
        if (arguments->strokes) {
            Camera camera =
                orbit_camera(opening_orbit(&framing, playback.points, playback.point_count));
            draw_figure(&camera, &figure, playback.points, memory, (Pen){print_stroke, &row});
        } else {
            print_points(&playback, row);
        }
    }
    return true;
}
