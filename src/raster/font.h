// Labels, in a stroke font that is smooth at any size.
#ifndef LOPE_RASTER_FONT_H
#define LOPE_RASTER_FONT_H

#include "raster/canvas.h"

typedef enum Alignment { ALIGN_LEFT, ALIGN_CENTRE, ALIGN_RIGHT } Alignment;

typedef struct Label {
    float x, y; // y is the baseline
    float size; // the height of a capital, in pixels
    uint32_t colour;
    Alignment alignment;
    float max_width; // text that is wider is cut short with an ellipsis; 0 is no limit
} Label;

// Text is UTF-8. Latin-1's letters lose their accents, and others outside ASCII show as a box.
void canvas_text(const Canvas *canvas, Label label, const char *text);
float text_width(const char *text, float size);

#endif
