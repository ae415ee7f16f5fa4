// Run-length encodes a film's frames as strings for scripts/film.blocks.
//
// Each frame stands alone, so that a slow computer can skip some. It is the number of its colours,
// the red, green and blue of each less 128, and then its rows from the top as runs: a length, and a
// colour counted from 1, or 0 for none. Counts are zigzag coded, 0 1 -1 2 -2, so that both halves
// of the alphabet's one-byte letters go to small ones.
#include "scratch/film.h"

#include "base/maths.h"
#include "pack/alphabet.h"
#include "scratch/constants.h"
#include "scratch/costumes.h"

#include <stdlib.h>

enum {
    MAX_RUNS = 6000,        // in a frame: Scratch shows a half-drawn one after half a second
    MAX_STILL_RUNS = 30000, // in a lone frame, which is drawn once
    LINES_A_FRAME = 1200,   // what Scratch draws in a thirtieth of a second
    SCRIPT_BYTES = 200000,  // of project.json, left for the blocks and the costumes
    ITEM_BYTES = 16,        // what a frame takes beside its string: its time, quotes and commas
};

extern const Bytes script_film, script_letters;

typedef struct PixelRun {
    int length;
    uint32_t pixel;
} PixelRun;

// The film, subsampled to every `step`th pixel and encoded.
typedef struct FilmScan {
    int step, width, height;
    const char **strings;
    size_t bytes;
    int max_runs, max_lines; // in a frame; a transparent run is no line
} FilmScan;

static void write_count(Buffer *text, int count) {
    alphabet_write(text, count % 2 ? (count + 1) / 2 : -count / 2);
}

static int compare_pixels(const void *a, const void *b) {
    return (int)*(const uint32_t *)a - (int)*(const uint32_t *)b;
}

static const char *write_frame(Arena *arena, FilmScan *scan, const PixelRun *runs, int count) {
    Arena work = {0};
    uint32_t *palette = NEW(&work, uint32_t, count + 1); // with a transparent 0 to sort first
    int lines = 0;
    for (int i = 0; i < count; i++) {
        palette[i] = runs[i].pixel;
        lines += palette[i] != 0;
    }
    qsort(palette, (size_t)count + 1, sizeof *palette, compare_pixels);
    int colours = 0;
    for (int i = 1; i <= count; i++)
        if (palette[i] != palette[colours])
            palette[++colours] = palette[i];

    Buffer text = {.arena = arena};
    write_count(&text, colours);
    for (int i = 1; i <= colours; i++)
        for (int shift = 16; shift >= 0; shift -= 8)
            alphabet_write(&text, (int)(palette[i] >> shift & 0xFF) - ALPHABET_MAX_VALUE);
    for (int i = 0; i < count; i++) {
        const uint32_t *found =
            bsearch(&runs[i].pixel, palette, (size_t)colours + 1, sizeof *palette, compare_pixels);
        write_count(&text, runs[i].length);
        write_count(&text, (int)(found - palette));
    }
    arena_free(&work);
    scan->bytes += text.size;
    scan->max_runs = max_int(scan->max_runs, count);
    scan->max_lines = max_int(scan->max_lines, lines);
    return buffer_string(&text);
}

static int find_runs(const Film *film, const uint32_t *pixels, int step, PixelRun *runs) {
    int count = 0;
    for (int y = 0; y < film->height; y += step) {
        for (int x = 0; x < film->width; x += step) {
            uint32_t pixel = pixels[y * film->width + x];
            if (x == 0 || pixel != runs[count - 1].pixel)
                runs[count++] = (PixelRun){.pixel = pixel};
            runs[count - 1].length++;
        }
    }
    return count;
}

// Gives up as soon as the film is too much for Scratch at this step.
static bool scan_film(Arena *arena, const Film *film, int step, FilmScan *scan) {
    *scan = (FilmScan){.step = step,
                       .width = (film->width - 1) / step + 1,
                       .height = (film->height - 1) / step + 1};
    scan->strings = NEW(arena, const char *, film->frame_count);
    PixelRun *runs = NEW(arena, PixelRun, scan->width * scan->height);
    size_t capacity = MAX_PROJECT_JSON - SCRIPT_BYTES - (size_t)film->frame_count * ITEM_BYTES;
    for (int i = 0; i < film->frame_count; i++) {
        scan->strings[i] =
            write_frame(arena, scan, runs, find_runs(film, film->frames[i].pixels, step, runs));
        if (scan->max_runs > (film->frame_count > 1 ? MAX_RUNS : MAX_STILL_RUNS) ||
            scan->bytes > capacity)
            return false;
    }
    return true;
}

static const char **end_times(Arena *arena, const Film *film) {
    const char **times = NEW(arena, const char *, film->frame_count);
    for (int i = 0, sum = 0; i < film->frame_count; i++) {
        sum += film->frames[i].hundredths;
        times[i] = arena_printf(arena, "%d.%02d", sum / 100, sum % 100);
    }
    return times;
}

static bool build_project(Context *ctx, Arena *arena, const Film *film, const FilmScan *scan,
                          Buffer *out) {
    // Large pixels come out even at a whole size; small ones had better fill the stage.
    double pixel = fmin((double)FILM_WIDTH / scan->width, (double)FILM_HEIGHT / scan->height);
    pixel = pixel < 3 ? pixel : floor(pixel);
    // A pen has round ends. Where time allows, several thin lines make a row's corners square.
    int passes =
        clamp_int(LINES_A_FRAME / max_int(scan->max_runs, 1), 1, max_int((int)pixel / 2, 1));
    const ScriptFile files[] = {{"film.blocks", .text = &script_film},
                                {"letters.blocks", .text = &script_letters}};
    const ScriptConstant constants[] = {
        {"WIDTH", .number = scan->width},
        {"HEIGHT", .number = scan->height},
        {"PIXEL", .number = pixel},
        {"PASSES", .number = passes},
    };
    const ListItems lists[] = {
        {"frames", scan->strings, film->frame_count},
        {"frame_ends", end_times(arena, film), film->frame_count},
    };
    Sprite sprite = {
        .name = "film",
        .files = files,
        .file_count = COUNT_OF(files),
        .constants = constants,
        .constant_count = COUNT_OF(constants),
        .lists = lists,
        .list_count = COUNT_OF(lists),
    };
    dress_sprite(arena, (CostumeSet){.letters = true}, &sprite);
    import_constants(arena, &sprite);
    size_t json_size;
    if (!sprites_as_project(ctx, &sprite, 1, PLAIN_STAGE_SVG("#ffffff"), out, &json_size))
        return false;
    note(
        ctx,
        "%d frame%s of %d x %d: strings %zu bytes, project.json %zu bytes, at most %d pen lines a frame",
        film->frame_count, film->frame_count > 1 ? "s" : "", scan->width, scan->height, scan->bytes,
        json_size, scan->max_lines * passes);
    return true;
}

bool scratch_film(Context *ctx, const Film *film, Buffer *out) {
    Arena arena = {0};
    FilmScan scan;
    for (int step = 1; !scan_film(&arena, film, step, &scan); step++) // a pixel a frame always fits
        arena_free(&arena);
    if (scan.step * film->step > 1)
        note(ctx, "scanned one pixel in %d each way, to fit Scratch's %s", scan.step * film->step,
             scan.step > 1 ? "speed and its 5 MB; fewer colours or frames would keep more"
                           : "stage");
    bool ok = build_project(ctx, &arena, film, &scan, out);
    arena_free(&arena);
    return ok;
}
