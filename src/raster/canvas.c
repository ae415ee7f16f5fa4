// Clearing and copying canvases, and the anti-aliased pen.
#include "raster/canvas.h"

#include <math.h>
#include <string.h>

void canvas_clear(const Canvas *canvas, uint32_t colour) {
    int count = canvas->width * canvas->height;
    for (int i = 0; i < count; i++)
        canvas->pixels[i] = colour;
}

void canvas_fade(const Canvas *canvas, uint32_t colour, float share) {
    int count = canvas->width * canvas->height;
    for (int i = 0; i < count; i++)
        canvas->pixels[i] = colour_mix(canvas->pixels[i], colour, share);
}

Box canvas_box(const Canvas *canvas, float left, float top, float right, float bottom) {
    return (Box){
        .left = (int)between(left, 0, canvas->width),
        .top = (int)between(top, 0, canvas->height),
        .right = (int)between(right + 1, 0, canvas->width),
        .bottom = (int)between(bottom + 1, 0, canvas->height),
    };
}

Box capsule_row(const Canvas *canvas, const Capsule *capsule, int y, float reach) {
    float dx = capsule->x1 - capsule->x0, dy = capsule->y1 - capsule->y0;
    float from = capsule->x0, to = capsule->x1;
    if (fabsf(dy) > 1) {
        from = capsule->x0 + dx * between((y + 0.5f - reach - capsule->y0) / dy, 0, 1);
        to = capsule->x0 + dx * between((y + 0.5f + reach - capsule->y0) / dy, 0, 1);
    }
    return canvas_box(canvas, lesser(from, to) - reach, y, greater(from, to) + reach, y);
}

void canvas_capsule(const Canvas *canvas, Capsule capsule) {
    // A line thinner than a pixel is drawn a pixel wide, and fainter.
    float strength = between(capsule.width, 0, 1);
    float reach = greater(capsule.width, 1) / 2 + 0.5f;
    Box rows = canvas_box(canvas, 0, lesser(capsule.y0, capsule.y1) - reach, 0,
                          greater(capsule.y0, capsule.y1) + reach);
    for (int y = rows.top; y < rows.bottom; y++) {
        Box row = capsule_row(canvas, &capsule, y, reach);
        for (int x = row.left, at = y * canvas->width + x; x < row.right; x++, at++) {
            float cover = reach - sqrtf(capsule_distance_squared(&capsule, x + 0.5f, y + 0.5f));
            if (!(cover > 0))
                continue;
            canvas->pixels[at] =
                colour_mix(canvas->pixels[at], capsule.colour, lesser(cover, 1) * strength);
        }
    }
}

void canvas_paste(const Canvas *canvas, const Canvas *from, int left, int top) {
    for (int y = 0; y < from->height; y++)
        memcpy(canvas->pixels + (top + y) * canvas->width + left, from->pixels + y * from->width,
               (size_t)from->width * sizeof *from->pixels);
}
