// A posed figure as the pen strokes that draw it, farthest first.
//
// src/scratch/scripts/ does the same in blocks, and is tested against this.
#ifndef LOPE_DRAW_STROKES_H
#define LOPE_DRAW_STROKES_H

#include "draw/camera.h"

// The brightness of a face that faces the camera, and what it gains or loses by turning toward or
// away from the light.
#define SHADE_LEVEL 0.78f
#define SHADE_RANGE 0.22f

// An outline goes round the whole figure: every stroke is first drawn in this colour, and wider on
// each side by this fraction of the character's height.
#define OUTLINE_COLOUR 0x22252Du
#define OUTLINE_WIDTH 0.009f

// A line with round ends, in stage pixels. It may lie partly or wholly off the stage.
typedef struct Stroke {
    float x0, y0, x1, y1;
    float size;      // its width, from 1 to 1200 as Scratch's pen allows
    uint32_t colour; // 0xRRGGBB
} Stroke;

// Receives the strokes in drawing order.
typedef struct Pen {
    void (*draw)(void *user, Stroke stroke);
    void *user;
} Pen;

// The bytes of working memory that draw_figure needs, aligned as for a float.
size_t draw_memory_needed(const lope_figure *figure);

// Lines are clipped at the near plane. A quad or triangle is left out if it is seen from behind or
// crosses that plane. `positions` holds one point a vertex, in world space.
void draw_figure(const Camera *camera, const lope_figure *figure, const lope_vec3 *positions,
                 void *memory, Pen pen);

// One line in the world, such as part of a floor. `width` is in pixels, at any distance.
void draw_world_line(const View *view, lope_vec3 from, lope_vec3 to, float width, uint32_t colour,
                     Pen pen);

#endif
