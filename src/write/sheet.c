// Lays poses out as labelled cards on a contact sheet, and saves it as a PNG.
#include "write/pictures.h"

#include "base/stb.h"
#include "raster/font.h"
#include "scene/gait.h"
#include "write/preview.h"

#include <string.h>

#define PAPER_COLOUR 0xFFFFFFu

// In pixels.
enum {
    SHEET_WIDTH = 1280,
    MARGIN = 24,
    GAP = 10,
    HEADING_HEIGHT = 40,
    CAPTION_HEIGHT = 30,
    CORNER_RADIUS = 10,
    CARD_HEIGHT = 250,
    KEY_HEIGHT = 290,
    SAMPLES = 4 * SHEET_WIDTH * KEY_HEIGHT,
};
// A row has the most cards for a person, and the fewest for a long animal.
enum { MAX_COLUMNS = 8, MIN_COLUMNS = 4, MAX_KEY_COLUMNS = 6, MAX_SHEET_CLIPS = 64 };
// The fraction of a card that the widest and the tallest poses fill.
static const float FILL = 0.88f;
// Degrees. A still needs more of a side view than an animation does, to show a stride.
static const float CLIP_DIRECTION = 232;
static const float IDLE_DIRECTION = 155; // the idle is the portrait

typedef struct ContactSheet {
    Arena *arena;
    Canvas canvas; // as tall as has been asked for so far
    PreviewFigure shown;
    Renderer renderer;
} ContactSheet;

// What a set of poses covers, each seen through its own camera, in heights of that camera's view.
typedef struct PoseExtent {
    float half_width, low, high;
} PoseExtent;

// Adds blank rows at the bottom, and returns where it starts.
static int add_rows(ContactSheet *sheet, int height) {
    int top = sheet->canvas.height;
    sheet->canvas.height += height;
    sheet->canvas.pixels =
        arena_resize(sheet->arena, sheet->canvas.pixels, (size_t)sheet->canvas.height * SHEET_WIDTH,
                     sizeof(uint32_t));
    canvas_clear(&(Canvas){sheet->canvas.pixels + top * SHEET_WIDTH, SHEET_WIDTH, height},
                 PAPER_COLOUR);
    return top;
}

static void write_heading(const ContactSheet *sheet, PixelRect rect, const char *title,
                          const char *detail) {
    Label label = {.x = rect.left + 2,
                   .y = rect.top - 11,
                   .size = 14,
                   .colour = INK_COLOUR,
                   .max_width = (rect.right - rect.left) * 0.6f};
    canvas_text(&sheet->canvas, label, title);
    label.x += fast_min(text_width(title, label.size), label.max_width) + 12;
    canvas_text(&sheet->canvas,
                (Label){.x = label.x,
                        .y = label.y,
                        .size = 10,
                        .colour = FAINT_INK_COLOUR,
                        .max_width = rect.right - label.x},
                detail);
}

static void grow_extent(PoseExtent *extent, const RenderJob *job) {
    View view = camera_view(&job->camera);
    float widest = 0;
    for (int i = 0; i < job->figure.line_count; i++)
        widest = fast_max(job->figure.lines[i].width, widest);
    for (int i = 0; i < job->figure.vertex_count; i++) {
        lope_vec3 in_view = view_point(&view, job->positions[i]);
        float scale = view.focal_length / STAGE_HEIGHT / fast_max(in_view.z, view.near_plane);
        extent->half_width = fast_max((fabsf(in_view.x) + widest / 2) * scale, extent->half_width);
        extent->low = fast_min(in_view.y * scale, extent->low);
        extent->high = fast_max((in_view.y + widest / 2) * scale, extent->high);
    }
}

static void round_corners(const Canvas *card) {
    Capsule inside = {
        .x0 = CORNER_RADIUS, .y0 = CORNER_RADIUS, .x1 = CORNER_RADIUS, .y1 = CORNER_RADIUS};
    for (int y = 0; y < CORNER_RADIUS; y++) {
        for (int x = 0; x < CORNER_RADIUS; x++) {
            float out =
                sqrtf(capsule_distance_squared(&inside, x + 0.5f, y + 0.5f)) - CORNER_RADIUS;
            for (int corner = 0; corner < 4; corner++) {
                uint32_t *pixel = card->pixels + (corner & 1 ? card->width - 1 - x : x) +
                                  (corner & 2 ? card->height - 1 - y : y) * card->width;
                *pixel = colour_mix(*pixel, PAPER_COLOUR, fast_clamp(out + 0.5f, 0, 1));
            }
        }
    }
}

// Renders a job in a rectangle, zoomed and shifted so that the extent fills the space above the
// caption.
static void draw_card(const ContactSheet *sheet, PixelRect rect, RenderJob job, PoseExtent extent,
                      const char *caption) {
    Arena arena = {0};
    Canvas card = {.width = rect.right - rect.left, .height = rect.bottom - rect.top};
    card.pixels = NEW(&arena, uint32_t, card.width * card.height);
    float tall = fast_max(extent.high - extent.low, 0.1f),
          wide = fast_max(2 * extent.half_width, 0.1f);
    float zoom = FILL * fast_min((card.height - CAPTION_HEIGHT) / tall, card.width / wide);
    // Pitching the camera by a few degrees slides the picture up or down.
    float focal_length = camera_view(&job.camera).focal_length / STAGE_HEIGHT;
    float middle = (extent.high + extent.low) / 2 - CAPTION_HEIGHT / 2.0f / zoom;
    job.camera.pitch += atanf(middle / focal_length) * (float)(180 / PI);
    job.camera.field_of_view =
        atan2f(field_of_view_pixels(&card) / 2, focal_length * zoom) * (float)(360 / PI);
    render(&sheet->renderer, &card, &job);
    canvas_fade(&(Canvas){card.pixels + (card.height - CAPTION_HEIGHT) * card.width, card.width,
                          CAPTION_HEIGHT},
                SKY_COLOUR, 0.7f);
    canvas_text(&card,
                (Label){.x = card.width / 2.0f,
                        .y = card.height - 10,
                        .size = 10,
                        .colour = INK_COLOUR,
                        .alignment = ALIGN_CENTRE,
                        .max_width = card.width - GAP},
                caption);
    round_corners(&card);
    canvas_paste(&sheet->canvas, &card, rect.left, rect.top);
    arena_free(&arena);
}

// One of `columns` equal boxes across the sheet.
static PixelRect column_rect(int column, int columns, int top, int height) {
    int span = SHEET_WIDTH - 2 * MARGIN + GAP;
    return (PixelRect){MARGIN + span * column / columns, top,
                       MARGIN + span * (column + 1) / columns - GAP, top + height};
}

// Poses and aims the preview at one of `count` evenly spaced frames, and returns its frame.
static int seek_sample(ClipPreview *preview, int sample, int count) {
    bool loops = preview->clip && preview->clip->looping != LOOP_NONE;
    int frame = (int)((double)preview_steps(preview) * sample / max_int(count - !loops, 1) + 0.5);
    Orbit orbit = preview_seek(preview, frame);
    // Each card is centred on the figure, wherever on the floor that is.
    lope_vec3 centre = opening_framing(preview->points, preview->job.figure.vertex_count, 0).centre;
    orbit.target = (lope_vec3){centre.x, orbit.target.y, centre.z};
    orbit.direction = CLIP_DIRECTION + preview->facing;
    aim_camera(&preview->job, orbit);
    return frame;
}

static PoseExtent extent_of_frames(ClipPreview *preview, int count) {
    PoseExtent extent = {0};
    for (int i = 0; i < count; i++) {
        seek_sample(preview, i, count);
        grow_extent(&extent, &preview->job);
    }
    return extent;
}

// A row of frames from a clip, or with no clip the bind pose.
static void add_clip(ContactSheet *sheet, const Scene *scene, const Clip *clip) {
    Arena arena = {0};
    ClipPreview preview = preview_new(&arena, scene, &sheet->shown, clip);
    int frames = clip ? max_int(clip->frame_count - (clip->looping == LOOP_CLOSED), 1) : 1;
    PoseExtent extent = extent_of_frames(&preview, min_int(frames, MAX_COLUMNS));
    float natural_width =
        2 * extent.half_width / (extent.high - extent.low) * (CARD_HEIGHT - CAPTION_HEIGHT);
    int columns =
        (int)fast_clamp((SHEET_WIDTH - 2 * MARGIN) / natural_width, MIN_COLUMNS, MAX_COLUMNS);
    int count = min_int(frames, columns);
    extent = extent_of_frames(&preview, count);

    int top = add_rows(sheet, HEADING_HEIGHT + CARD_HEIGHT) + HEADING_HEIGHT;
    const char *detail =
        !clip ? ""
              : arena_printf(&arena, "%d frame%s at %.4g a second%s", clip->frame_count,
                             clip->frame_count == 1 ? "" : "s", clip->fps,
                             clip->looping != LOOP_NONE ? ", looping" : "");
    write_heading(sheet, column_rect(0, 1, top, 0), clip ? clip->name : "bind pose", detail);
    for (int i = 0; i < count; i++) {
        int frame = seek_sample(&preview, i, count);
        draw_card(sheet, column_rect(i, columns, top, CARD_HEIGHT), preview.job, extent,
                  clip ? arena_printf(&arena, "frame %d", frame) : "");
    }
    arena_free(&arena);
}

static void seek_key(ClipPreview *preview, int frame) {
    Orbit orbit = preview_seek(preview, frame);
    orbit.target = preview->framing.centre;
    orbit.direction = frame == 0 ? IDLE_DIRECTION : GAIT_DIRECTION;
    aim_camera(&preview->job, orbit);
}

// What follows the cycle's name in a key's label.
static const char *key_caption(Arena *arena, const Gait *gait, int frame) {
    const char *label = gait_label(arena, gait, frame), *colon = strrchr(label, ':');
    return colon ? colon + 2 : label;
}

// The idle in a tall card on the left, and beside it a row or more for each cycle.
static void add_gait(ContactSheet *sheet, const Scene *scene) {
    const Gait *gait = scene->gait;
    ClipPreview preview = preview_new(sheet->arena, scene, &sheet->shown, &gait->keys);
    preview.job.floor.origin.y = 0;
    PoseExtent extent = {0}, idle = {0};
    for (int frame = 0; frame < gait->keys.frame_count; frame++) {
        seek_key(&preview, frame);
        grow_extent(frame == 0 ? &idle : &extent, &preview.job);
    }
    int keys = gait->plan.key_count, rows = (keys + MAX_KEY_COLUMNS - 1) / MAX_KEY_COLUMNS,
        columns = (keys + rows - 1) / rows;
    int first = sheet->canvas.height + HEADING_HEIGHT;
    for (int cycle = 0; cycle < gait->plan.cycle_count; cycle++) {
        int top =
            add_rows(sheet, HEADING_HEIGHT + rows * (KEY_HEIGHT + GAP) - GAP) + HEADING_HEIGHT;
        PixelRect row = column_rect(1, columns + 1, top, 0);
        row.right = SHEET_WIDTH - MARGIN;
        write_heading(sheet, row, gait->plan.cycles[cycle].name,
                      arena_printf(sheet->arena, "%.2f m/s, in strides of %.2f m",
                                   gait->plan.cycles[cycle].speed,
                                   gait->plan.cycles[cycle].stride));
        for (int key = 0; key < keys; key++) {
            int frame = gait_frame(gait, cycle, key);
            seek_key(&preview, frame);
            PixelRect rect = column_rect(1 + key % columns, columns + 1,
                                         top + key / columns * (KEY_HEIGHT + GAP), KEY_HEIGHT);
            draw_card(sheet, rect, preview.job, extent, key_caption(sheet->arena, gait, frame));
        }
    }
    PixelRect rect = column_rect(
        0, columns + 1, first,
        min_int(sheet->canvas.height - first, 2 * KEY_HEIGHT + (rows > 1 ? GAP : HEADING_HEIGHT)));
    write_heading(sheet, rect, "idle", "");
    seek_key(&preview, 0);
    draw_card(sheet, rect, preview.job, idle, "standing");
}

bool write_png(Context *ctx, const Scene *scene, bool outline, Buffer *out) {
    Arena arena = {0};
    ContactSheet sheet = {.arena = &arena, .canvas.width = SHEET_WIDTH};
    if (!preview_figure(ctx, &arena, scene, &sheet.shown)) {
        arena_free(&arena);
        return false;
    }
    const lope_figure *figure = &sheet.shown.figure;
    sheet.renderer =
        renderer_init(NEW(&arena, char, renderer_size(figure, SAMPLES)), figure, SAMPLES);
    sheet.renderer.outline = outline;
    add_rows(&sheet, GAP / 2);
    if (scene->gait)
        add_gait(&sheet, scene);
    else if (scene->clip_count == 0)
        add_clip(&sheet, scene, NULL);
    for (int i = 0; i < min_int(scene->clip_count, MAX_SHEET_CLIPS); i++)
        add_clip(&sheet, scene, &scene->clips[i]);
    if (scene->clip_count > MAX_SHEET_CLIPS)
        note(ctx, "the contact sheet shows the first %d clips; choose others with --clip",
             MAX_SHEET_CLIPS);
    add_rows(&sheet, MARGIN);

    int count = SHEET_WIDTH * sheet.canvas.height;
    uint8_t *rgb = NEW(&arena, uint8_t, 3 * count);
    for (int i = 0; i < 3 * count; i++)
        rgb[i] = (uint8_t)(sheet.canvas.pixels[i / 3] >> (16 - i % 3 * 8));
    bool ok =
        stbi_write_png_to_func(stb_add_to_buffer, out, SHEET_WIDTH, sheet.canvas.height, 3, rgb, 0);
    arena_free(&arena);
    return ok || fail(ctx, ERROR_LIMIT, "there is not enough memory for the picture");
}
