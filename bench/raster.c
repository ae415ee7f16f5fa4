// Times the viewer's whole frame at 960 x 720: pose, skin, shadow, floor, mesh and gauge.
//
//     lope make hero.glb -o hero.lope && bench_raster hero.lope
#include "base/file.h"
#include "cli/window.h"
#include "pack/pack.h"
#include "raster/gauge.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { WIDTH = 960, HEIGHT = 720, FRAMES = 360 };

// The processor's time, which other programs do not add to.
static double milliseconds(void) {
    struct timespec time;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return (double)time.tv_sec * 1e3 + (double)time.tv_nsec / 1e6;
}

static int compare(const void *a, const void *b) {
    double first = *(const double *)a, second = *(const double *)b;
    return (first > second) - (first < second);
}

// The character jogs while the camera goes once round it.
static bool time_file(Context *ctx, const char *path) {
    Bytes file;
    lope_character *character;
    if (!file_read(ctx, ctx->arena, path, &file) || !packed_load(ctx, file, &character))
        return blame(ctx, path);
    lope_use_simd(character, true);
    Viewer viewer;
    void *memory = NEW(ctx->arena, char, viewer_size(character, WINDOW_MOST_PIXELS));
    viewer_init(&viewer, character, memory, WINDOW_MOST_PIXELS);
    Canvas canvas = {NEW(ctx->arena, uint32_t, WIDTH * HEIGHT), WIDTH, HEIGHT};

    double times[FRAMES];
    for (int frame = 0; frame < FRAMES; frame++) {
        double start = milliseconds();
        viewer_update(&viewer, (Controls){.right = PUSH_JOG, .turn = 360.0f / FRAMES}, 1 / 60.0f);
        viewer_draw(&viewer, &canvas);
        gauge_viewer(&canvas, &viewer);
        times[frame] = milliseconds() - start;
    }
    qsort(times, FRAMES, sizeof *times, compare);
    printf("%s: %d triangles at %d x %d: median %.1f ms a frame, and 95%% within %.1f ms\n", path,
           viewer.shot.figure.triangle_count, WIDTH, HEIGHT, times[FRAMES / 2],
           times[FRAMES * 95 / 100]);
    return true;
}

int main(int argc, char **argv) {
    Arena arena = {0};
    Context context = {.arena = &arena};
    bool ok = argc > 1 || fail(&context, "usage: bench_raster FILE.lope...");
    for (int i = 1; ok && i < argc; i++)
        ok = time_file(&context, argv[i]);
    if (!ok)
        fprintf(stderr, "%s\n", context.error);
    arena_free(&arena);
    return !ok;
}
