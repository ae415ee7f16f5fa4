// Draws the speed gauge and the clip's progress bar.
#include "raster/gauge.h"

#include "raster/font.h"

#include <math.h>
#include <stdio.h>

#define TRACK_COLOUR 0xCFC8B9u

// In gauge units.
static const float MARGIN = 18, TRACK_WIDTH = 3, LONGEST_TRACK = 300;

float gauge_unit(const Canvas *canvas) {
    // Lettering grows more slowly than the picture, and stays legible on a small one.
    return sqrtf(
        fast_min(canvas->height / (float)STAGE_HEIGHT, canvas->width / (float)STAGE_WIDTH));
}

static void draw_heading(const Canvas *canvas, const char *title, const char *detail) {
    float unit = gauge_unit(canvas), left = MARGIN * unit, max_width = canvas->width - 2 * left;
    canvas_text(canvas,
                (Label){.x = left,
                        .y = left + 14 * unit,
                        .size = 14 * unit,
                        .colour = INK_COLOUR,
                        .max_width = max_width},
                title);
    canvas_text(canvas,
                (Label){.x = left,
                        .y = left + 32 * unit,
                        .size = 9 * unit,
                        .colour = FAINT_INK_COLOUR,
                        .max_width = max_width},
                detail);
}

// A bar along the bottom, filled to `fraction`. Returns the whole bar.
static Capsule draw_track(const Canvas *canvas, float above_bottom, float fraction) {
    float unit = gauge_unit(canvas), y = floorf(canvas->height - above_bottom * unit) + 0.5f;
    float half = fast_min(LONGEST_TRACK / 2 * unit, canvas->width / 2.0f - 2 * MARGIN * unit);
    float left = canvas->width / 2.0f - half;
    Capsule track = {left, y, left + 2 * half, y, TRACK_WIDTH * unit, TRACK_COLOUR};
    canvas_capsule(canvas, track);
    canvas_capsule(canvas,
                   (Capsule){left, y, left + 2 * half * fraction, y, track.width, ACCENT_COLOUR});
    return track;
}

void gauge_clip(const Canvas *canvas, const char *name, float played) {
    draw_heading(canvas, name, "");
    draw_track(canvas, MARGIN * 0.75f, fast_clamp(played, 0, 1));
}

static const char *blend_name(const Viewer *viewer, int blend) {
    return blend == 0 ? "idle" : lope_get_cycle(viewer->character, blend - 1).name;
}

// The scale has a mark for the idle and for each cycle, evenly spaced, so the knob shows the blend.
static void draw_scale(const Canvas *canvas, const Viewer *viewer, int cycles) {
    float unit = gauge_unit(canvas), blend = fast_clamp(viewer->walker.blend, 0, cycles);
    Capsule track = draw_track(canvas, MARGIN + 10, blend / cycles);
    float gap = (track.x1 - track.x0) / cycles, y = track.y0;
    for (int i = 0; i <= cycles; i++) {
        float x = track.x0 + gap * i;
        canvas_capsule(canvas,
                       (Capsule){x, y, x, y, 7 * unit, i <= blend ? ACCENT_COLOUR : TRACK_COLOUR});
        uint32_t colour = fabsf(blend - i) < 0.25f ? INK_COLOUR : FAINT_INK_COLOUR;
        canvas_text(canvas,
                    (Label){.x = x,
                            .y = y + 18 * unit,
                            .size = 8 * unit,
                            .colour = colour,
                            .alignment = ALIGN_CENTRE,
                            .max_width = gap * 0.9f},
                    blend_name(viewer, i));
    }
    float x = track.x0 + gap * blend;
    canvas_capsule(canvas, (Capsule){x, y, x, y, 12 * unit, ACCENT_COLOUR});
    canvas_capsule(canvas, (Capsule){x, y, x, y, 5 * unit, SKY_COLOUR});
}

static void gauge_gait(const Canvas *canvas, const Viewer *viewer) {
    const lope_walker *walker = &viewer->walker;
    int cycles = lope_get_gait(viewer->character).cycle_count;
    int hundredths = (int)(fast_clamp(walker->blend, 0, cycles) * 100 + 0.5f);
    int lower = hundredths / 100, percent = hundredths % 100;
    char speed[32], blend[160];
    snprintf(speed, sizeof speed, "%.*f m/s", viewer->job.height < 0.5f ? 2 : 1, walker->speed);
    if (walker->clip != LOPE_NONE)
        snprintf(blend, sizeof blend, "%s", lope_get_clip(viewer->character, walker->clip).name);
    else if (percent == 0)
        snprintf(blend, sizeof blend, "%s", blend_name(viewer, lower));
    else
        snprintf(blend, sizeof blend, "%d%% %.60s + %d%% %.60s", 100 - percent,
                 blend_name(viewer, lower), percent, blend_name(viewer, lower + 1));
    draw_heading(canvas, speed, blend);
    draw_scale(canvas, viewer, cycles);
}

void gauge_viewer(const Canvas *canvas, const Viewer *viewer) {
    if (viewer->has_gait) {
        gauge_gait(canvas, viewer);
    } else if (viewer->clip != LOPE_NONE) {
        lope_clip_info clip = lope_get_clip(viewer->character, viewer->clip);
        gauge_clip(canvas, clip.name, viewer_clip_time(viewer) / clip.duration);
    }
}
