// Clearing, copying and shrinking canvases, and the anti-aliased pen.
#include "raster/canvas.h"

#include <math.h>
#include <string.h>

void canvas_clear(const Canvas *canvas, uint32_t colour) {
    int count = canvas->width * canvas->height;
    for (int i = 0; i < count; i++)
        canvas->pixels[i] = colour;
}

Box canvas_box(const Canvas *canvas, float left, float top, float right, float bottom) {
    return (Box){
        .left = (int)between(left, 0, canvas->width),
        .top = (int)between(top, 0, canvas->height),
        .right = (int)between(right + 1, 0, canvas->width),
        .bottom = (int)between(bottom + 1, 0, canvas->height),
    };
}

// The part of row `y` that lies within `reach` of the capsule's centre line, or a little more.
static Box capsule_row(const Canvas *canvas, const Capsule *capsule, float y, float reach) {
    float dx = capsule->x1 - capsule->x0, dy = capsule->y1 - capsule->y0;
    float from = capsule->x0, to = capsule->x1;
    if (fabsf(dy) > 1) {
        from = capsule->x0 + dx * between((y - reach - capsule->y0) / dy, 0, 1);
        to = capsule->x0 + dx * between((y + reach - capsule->y0) / dy, 0, 1);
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
        Box row = capsule_row(canvas, &capsule, y + 0.5f, reach);
        for (int x = row.left, at = y * canvas->width + x; x < row.right; x++, at++) {
            float cover = reach - sqrtf(capsule_distance_squared(&capsule, x + 0.5f, y + 0.5f));
            if (!(cover > 0) || (capsule.nearness > 0 && canvas->nearness[at] > capsule.nearness))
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

void canvas_shrink(const Canvas *canvas, const Canvas *from) {
    int factor = from->width / canvas->width;
    uint32_t count = (uint32_t)(factor * factor);
    for (int y = 0; y < canvas->height; y++) {
        for (int x = 0; x < canvas->width; x++) {
            const uint32_t *block = from->pixels + (y * from->width + x) * factor;
            uint32_t red = count / 2, green = count / 2, blue = count / 2;
            for (int row = 0; row < factor; row++, block += from->width) {
                for (int i = 0; i < factor; i++) {
                    red += block[i] >> 16;
                    green += block[i] >> 8 & 0xFF;
                    blue += block[i] & 0xFF;
                }
            }
            canvas->pixels[y * canvas->width + x] =
                red / count << 16 | green / count << 8 | blue / count;
        }
    }
}
