// What the window's whole frame costs: pose, skin, shadow, floor, figure and gauge.
#include "bench.h"

#include "raster/gauge.h"

#include <stdio.h>

enum { WIDTH = 960, HEIGHT = 720, SIDES = 8 };

typedef struct RasterBench {
    Viewer viewer;
    Canvas canvas;
} RasterBench;

// The character jogs, and is drawn from every side, since some cost more than others.
static void draw_all_sides(void *data, int iteration) {
    (void)iteration;
    RasterBench *screen = data;
    for (int side = 0; side < SIDES; side++) {
        viewer_update(&screen->viewer, (ViewerControls){.right = PUSH_JOG}, 0.1f);
        screen->viewer.direction += 360.0f / SIDES;
        viewer_draw(&screen->viewer, &screen->canvas);
        gauge_viewer(&screen->canvas, &screen->viewer);
    }
}

void print_raster(Context *ctx, const BenchSubject *subject) {
    RasterBench screen = {.canvas = {NEW(ctx->arena, uint32_t, WIDTH * HEIGHT), WIDTH, HEIGHT}};
    void *memory = NEW(ctx->arena, char, viewer_size(subject->character, MAX_VIEWER_PIXELS));
    viewer_init(&screen.viewer, subject->character, memory, MAX_VIEWER_PIXELS);
    const char *what = arena_printf(ctx->arena, "draw a window of %d x %d, %d triangles", WIDTH,
                                    HEIGHT, screen.viewer.job.figure.triangle_count);
    printf("\n%-50s %19.2f ms\n", what, time_job(draw_all_sides, &screen) / SIDES * 1e3);
}
