// Clearing and copying canvases, and the anti-aliased pen.
#include "raster/canvas.h"

#include <math.h>
#include <string.h>

void canvas_clear(const Canvas *canvas, uint32_t colour) {
    int count = canvas->width * canvas->height;
    for (int i = 0; i < count; i++)
        canvas->pixels[i] = colour;
}

void canvas_fade(const Canvas *canvas, uint32_t colour, float weight) {
    int count = canvas->width * canvas->height;
    for (int i = 0; i < count; i++)
        canvas->pixels[i] = colour_mix(canvas->pixels[i], colour, weight);
}

PixelRect canvas_rect(const Canvas *canvas, float left, float top, float right, float bottom) {
    return (PixelRect){
        .left = (int)fast_clamp(left, 0, canvas->width),
        .top = (int)fast_clamp(top, 0, canvas->height),
        .right = (int)fast_clamp(right + 1, 0, canvas->width),
        .bottom = (int)fast_clamp(bottom + 1, 0, canvas->height),
    };
}

PixelRect capsule_row(const Canvas *canvas, const Capsule *capsule, int y, float radius) {
    float dx = capsule->x1 - capsule->x0, dy = capsule->y1 - capsule->y0;
    float from = capsule->x0, to = capsule->x1;
    if (fabsf(dy) > 1) {
        from = capsule->x0 + dx * fast_clamp((y + 0.5f - radius - capsule->y0) / dy, 0, 1);
        to = capsule->x0 + dx * fast_clamp((y + 0.5f + radius - capsule->y0) / dy, 0, 1);
    }
    return canvas_rect(canvas, fast_min(from, to) - radius, y, fast_max(from, to) + radius, y);
}

void canvas_capsule(const Canvas *canvas, Capsule capsule) {
    // A line thinner than a pixel is drawn a pixel wide, and fainter.
    float opacity = fast_clamp(capsule.width, 0, 1);
    float radius = fast_max(capsule.width, 1) / 2 + 0.5f;
    PixelRect rows = canvas_rect(canvas, 0, fast_min(capsule.y0, capsule.y1) - radius, 0,
                                 fast_max(capsule.y0, capsule.y1) + radius);
    for (int y = rows.top; y < rows.bottom; y++) {
        PixelRect row = capsule_row(canvas, &capsule, y, radius);
        for (int x = row.left, at = y * canvas->width + x; x < row.right; x++, at++) {
            float coverage = radius - sqrtf(capsule_distance_squared(&capsule, x + 0.5f, y + 0.5f));
            if (!(coverage > 0))
                continue;
            canvas->pixels[at] =
                colour_mix(canvas->pixels[at], capsule.colour, fast_min(coverage, 1) * opacity);
        }
    }
}

void canvas_paste(const Canvas *canvas, const Canvas *from, int left, int top) {
    for (int y = 0; y < from->height; y++)
        memcpy(canvas->pixels + (top + y) * canvas->width + left, from->pixels + y * from->width,
               (size_t)from->width * sizeof *from->pixels);
}
