// Lays poses out as labelled cards on a contact sheet, and saves it as a PNG.
#include "write/pictures.h"

#include "base/stb.h"
#include "raster/font.h"
#include "scene/gait.h"
#include "write/take.h"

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
enum { MOST_COLUMNS = 8, FEWEST_COLUMNS = 4, MOST_KEY_COLUMNS = 6, MOST_CLIPS = 64 };
// The share of a card that the widest and the tallest poses fill.
static const float FILL = 0.88f;
// Degrees. A still needs more of a side view than a film does, to show a stride.
static const float CLIP_DIRECTION = 232;
static const float IDLE_DIRECTION = 155; // the idle is the portrait

typedef struct Sheet {
    Arena *arena;
    Canvas canvas; // as tall as has been asked for so far
    lope_figure figure;
    Studio studio;
} Sheet;

// What a set of poses covers, each seen through its own camera, in heights of that camera's view.
typedef struct Extent {
    float half_width, low, high;
} Extent;

// Adds paper at the bottom, and returns where it starts.
static int add_paper(Sheet *sheet, int height) {
    int top = sheet->canvas.height;
    sheet->canvas.height += height;
    sheet->canvas.pixels =
        arena_resize(sheet->arena, sheet->canvas.pixels, (size_t)sheet->canvas.height * SHEET_WIDTH,
                     sizeof(uint32_t));
    canvas_clear(&(Canvas){sheet->canvas.pixels + top * SHEET_WIDTH, SHEET_WIDTH, height},
                 PAPER_COLOUR);
    return top;
}

static void write_heading(const Sheet *sheet, Box box, const char *title, const char *detail) {
    Label label = {box.left + 2, box.top - 11, 14, INK_COLOUR,
                   .room = (box.right - box.left) * 0.6f};
    canvas_text(&sheet->canvas, label, title);
    label.x += lesser(text_width(title, label.size), label.room) + 12;
    canvas_text(&sheet->canvas,
                (Label){label.x, label.y, 10, FAINT_INK_COLOUR, .room = box.right - label.x},
                detail);
}

static void cover(Extent *extent, const Shot *shot) {
    View view = camera_view(&shot->camera);
    float widest = 0;
    for (int i = 0; i < shot->figure.line_count; i++)
        widest = greater(shot->figure.lines[i].width, widest);
    for (int i = 0; i < shot->figure.vertex_count; i++) {
        lope_vec3 seen = view_point(&view, shot->positions[i]);
        float scale = view.focal_length / STAGE_HEIGHT / greater(seen.z, view.near_plane);
        extent->half_width = greater((fabsf(seen.x) + widest / 2) * scale, extent->half_width);
        extent->low = lesser(seen.y * scale, extent->low);
        extent->high = greater((seen.y + widest / 2) * scale, extent->high);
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
                *pixel = colour_mix(*pixel, PAPER_COLOUR, between(out + 0.5f, 0, 1));
            }
        }
    }
}

// Draws a shot in a box, zoomed and shifted so that the extent fills the space above the caption.
static void draw_card(const Sheet *sheet, Box box, Shot shot, Extent extent, const char *caption) {
    Arena arena = {0};
    Canvas card = {.width = box.right - box.left, .height = box.bottom - box.top};
    card.pixels = NEW(&arena, uint32_t, card.width * card.height);
    float tall = greater(extent.high - extent.low, 0.1f),
          wide = greater(2 * extent.half_width, 0.1f);
    float zoom = FILL * lesser((card.height - CAPTION_HEIGHT) / tall, card.width / wide);
    // Pitching the camera by a few degrees slides the picture up or down.
    float focal_length = camera_view(&shot.camera).focal_length / STAGE_HEIGHT;
    float middle = (extent.high + extent.low) / 2 - CAPTION_HEIGHT / 2.0f / zoom;
    shot.camera.pitch += atanf(middle / focal_length) * (float)(180 / PI);
    shot.camera.field_of_view =
        atan2f(shot_span(&card) / 2, focal_length * zoom) * (float)(360 / PI);
    shot_draw(&sheet->studio, &card, &shot);
    canvas_fade(&(Canvas){card.pixels + (card.height - CAPTION_HEIGHT) * card.width, card.width,
                          CAPTION_HEIGHT},
                SKY_COLOUR, 0.7f);
    canvas_text(&card,
                (Label){card.width / 2.0f, card.height - 10, 10, INK_COLOUR, ALIGN_CENTRE,
                        card.width - GAP},
                caption);
    round_corners(&card);
    canvas_paste(&sheet->canvas, &card, box.left, box.top);
    arena_free(&arena);
}

// One of `columns` equal boxes across the sheet.
static Box column_box(int column, int columns, int top, int height) {
    int span = SHEET_WIDTH - 2 * MARGIN + GAP;
    return (Box){MARGIN + span * column / columns, top,
                 MARGIN + span * (column + 1) / columns - GAP, top + height};
}

// Aims the take at one of `count` even moments, and returns its frame.
static int seek_moment(Take *take, int moment, int count) {
    bool loops = take->clip && take->clip->looping != LOOP_NONE;
    int frame = (int)((double)take_steps(take) * moment / max_int(count - !loops, 1) + 0.5);
    Orbit orbit = take_seek(take, frame);
    // Each card is centred on the figure, wherever on the floor that is.
    lope_vec3 centre = opening_framing(take->points, take->shot.figure.vertex_count, 0).centre;
    orbit.target = (lope_vec3){centre.x, orbit.target.y, centre.z};
    orbit.direction = CLIP_DIRECTION + take->facing;
    shot_aim(&take->shot, orbit);
    return frame;
}

static Extent cover_moments(Take *take, int count) {
    Extent extent = {0};
    for (int i = 0; i < count; i++) {
        seek_moment(take, i, count);
        cover(&extent, &take->shot);
    }
    return extent;
}

// A row of frames from a clip, or with no clip the bind pose.
static void add_clip(Sheet *sheet, const Scene *scene, const Clip *clip) {
    Arena arena = {0};
    Take take = take_new(&arena, scene, &sheet->figure, clip);
    int frames = clip ? max_int(clip->frame_count - (clip->looping == LOOP_CLOSED), 1) : 1;
    Extent extent = cover_moments(&take, min_int(frames, MOST_COLUMNS));
    float natural_width =
        2 * extent.half_width / (extent.high - extent.low) * (CARD_HEIGHT - CAPTION_HEIGHT);
    int columns =
        (int)between((SHEET_WIDTH - 2 * MARGIN) / natural_width, FEWEST_COLUMNS, MOST_COLUMNS);
    int count = min_int(frames, columns);
    extent = cover_moments(&take, count);

    int top = add_paper(sheet, HEADING_HEIGHT + CARD_HEIGHT) + HEADING_HEIGHT;
    const char *detail =
        !clip ? ""
              : arena_printf(&arena, "%d frame%s at %.4g a second%s", clip->frame_count,
                             clip->frame_count == 1 ? "" : "s", clip->fps,
                             clip->looping != LOOP_NONE ? ", looping" : "");
    write_heading(sheet, column_box(0, 1, top, 0), clip ? clip->name : "bind pose", detail);
    for (int i = 0; i < count; i++) {
        int frame = seek_moment(&take, i, count);
        draw_card(sheet, column_box(i, columns, top, CARD_HEIGHT), take.shot, extent,
                  clip ? arena_printf(&arena, "frame %d", frame) : "");
    }
    arena_free(&arena);
}

static void seek_key(Take *take, int frame) {
    Orbit orbit = take_seek(take, frame);
    orbit.target = take->framing.centre;
    orbit.direction = frame == 0 ? IDLE_DIRECTION : GAIT_DIRECTION;
    shot_aim(&take->shot, orbit);
}

// What follows the cycle's name in a key's label.
static const char *key_caption(Arena *arena, const Gait *gait, int frame) {
    const char *label = gait_label(arena, gait, frame), *colon = strrchr(label, ':');
    return colon ? colon + 2 : label;
}

// The idle in a tall card on the left, and beside it a row or more for each cycle.
static void add_gait(Sheet *sheet, const Scene *scene) {
    const Gait *gait = scene->gait;
    Take take = take_new(sheet->arena, scene, &sheet->figure, &gait->keys);
    take.shot.floor.origin.y = 0;
    Extent extent = {0}, idle = {0};
    for (int frame = 0; frame < gait->keys.frame_count; frame++) {
        seek_key(&take, frame);
        cover(frame == 0 ? &idle : &extent, &take.shot);
    }
    int keys = gait->plan.key_count, rows = (keys + MOST_KEY_COLUMNS - 1) / MOST_KEY_COLUMNS,
        columns = (keys + rows - 1) / rows;
    int first = sheet->canvas.height + HEADING_HEIGHT;
    for (int cycle = 0; cycle < gait->plan.cycle_count; cycle++) {
        int top =
            add_paper(sheet, HEADING_HEIGHT + rows * (KEY_HEIGHT + GAP) - GAP) + HEADING_HEIGHT;
        Box row = column_box(1, columns + 1, top, 0);
        row.right = SHEET_WIDTH - MARGIN;
        write_heading(sheet, row, gait->plan.cycles[cycle].name,
                      arena_printf(sheet->arena, "%.2f m/s, in strides of %.2f m",
                                   gait->plan.cycles[cycle].speed,
                                   gait->plan.cycles[cycle].stride));
        for (int key = 0; key < keys; key++) {
            int frame = gait_frame(gait, cycle, key);
            seek_key(&take, frame);
            Box box = column_box(1 + key % columns, columns + 1,
                                 top + key / columns * (KEY_HEIGHT + GAP), KEY_HEIGHT);
            draw_card(sheet, box, take.shot, extent, key_caption(sheet->arena, gait, frame));
        }
    }
    Box box = column_box(
        0, columns + 1, first,
        min_int(sheet->canvas.height - first, 2 * KEY_HEIGHT + (rows > 1 ? GAP : HEADING_HEIGHT)));
    write_heading(sheet, box, "idle", "");
    seek_key(&take, 0);
    draw_card(sheet, box, take.shot, idle, "standing");
}

bool write_png(Context *ctx, const Scene *scene, Buffer *out) {
    Arena arena = {0};
    Sheet sheet = {
        .arena = &arena, .canvas.width = SHEET_WIDTH, .figure = take_figure(&arena, scene)};
    sheet.studio =
        studio_in(NEW(&arena, char, studio_size(&sheet.figure, SAMPLES)), &sheet.figure, SAMPLES);
    add_paper(&sheet, GAP / 2);
    if (scene->gait)
        add_gait(&sheet, scene);
    else if (scene->clip_count == 0)
        add_clip(&sheet, scene, NULL);
    for (int i = 0; i < min_int(scene->clip_count, MOST_CLIPS); i++)
        add_clip(&sheet, scene, &scene->clips[i]);
    if (scene->clip_count > MOST_CLIPS)
        note(ctx, "the contact sheet shows the first %d clips; choose others with --clip",
             MOST_CLIPS);
    add_paper(&sheet, MARGIN);

    int count = SHEET_WIDTH * sheet.canvas.height;
    uint8_t *rgb = NEW(&arena, uint8_t, 3 * count);
    for (int i = 0; i < 3 * count; i++)
        rgb[i] = (uint8_t)(sheet.canvas.pixels[i / 3] >> (16 - i % 3 * 8));
    bool ok =
        stbi_write_png_to_func(stb_add_to_buffer, out, SHEET_WIDTH, sheet.canvas.height, 3, rgb, 0);
    arena_free(&arena);
    return ok || fail(ctx, ERROR_MISMATCH, "there is not enough memory for the picture");
}
