// Reads an animated GIF through giflib, and composites each of its images over the earlier ones.
#include "read/gif/film.h"

#ifndef LOPE_WITH_GIF

bool read_film(Context *ctx, Bytes gif, Film *film) {
    (void)gif, (void)film;
    return fail(ctx, ERROR_UNAVAILABLE,
                "this build reads no GIFs; use the native command, or install giflib "
                "(libgif-dev) and build again in a new folder");
}

#else

#include "base/maths.h"

#include <gif_lib.h>
#include <string.h>

// A few bytes of GIF can stand for a huge picture. These bound the time and the memory.
#define MAX_DECODED_PIXELS 1000000000
#define MAX_STORED_PIXELS 100000000

typedef struct GifReader {
    Context *ctx;
    Bytes unread; // of the file
    GifFileType *gif;
    GraphicsControlBlock control; // for the next image
    Film film;
    uint32_t *canvas; // what the next image is composited over
    LIST(FilmFrame) frames;
    int64_t decoded; // pixels
} GifReader;

static const GraphicsControlBlock NO_CONTROL = {.TransparentColor = NO_TRANSPARENT_COLOR};

static int supply_bytes(GifFileType *gif, GifByteType *out, int wanted) {
    Bytes *unread = &((GifReader *)gif->UserData)->unread;
    size_t size = (size_t)wanted < unread->size ? (size_t)wanted : unread->size;
    if (size) {
        memcpy(out, unread->data, size);
        *unread = (Bytes){unread->data + size, unread->size - size};
    }
    return (int)size;
}

static bool damaged(const GifReader *reader) {
    return fail(reader->ctx, ERROR_DAMAGED, "the GIF is %s; download or export it again",
                reader->unread.size ? "damaged" : "cut short");
}

static bool read_extension(GifReader *reader) {
    int kind;
    GifByteType *block; // its size, then its bytes
    if (DGifGetExtension(reader->gif, &kind, &block) != GIF_OK)
        return damaged(reader);
    if (kind == GRAPHICS_EXT_FUNC_CODE && block &&
        DGifExtensionToGCB(block[0], block + 1, &reader->control) != GIF_OK)
        return damaged(reader);
    while (block)
        if (DGifGetExtensionNext(reader->gif, &block) != GIF_OK)
            return damaged(reader);
    return true;
}

// As in browsers, the screen grows to hold the first image.
static void make_canvas(GifReader *reader) {
    const GifFileType *gif = reader->gif;
    int width = max_int(max_int(gif->SWidth, gif->Image.Left + gif->Image.Width), 1);
    int height = max_int(max_int(gif->SHeight, gif->Image.Top + gif->Image.Height), 1);
    int step = 1 + max_int((width - 1) / FILM_WIDTH, (height - 1) / FILM_HEIGHT);
    reader->film =
        (Film){.width = (width - 1) / step + 1, .height = (height - 1) / step + 1, .step = step};
    reader->canvas = NEW(reader->ctx->arena, uint32_t, reader->film.width * reader->film.height);
}

// Paints one row of the image, which is `y` from its top. NULL indices erase it.
static void paint_row(const GifReader *reader, const GifPixelType *indices, int y,
                      uint32_t *pixels) {
    const GifImageDesc *image = &reader->gif->Image;
    const ColorMapObject *palette = image->ColorMap ? image->ColorMap : reader->gif->SColorMap;
    int step = reader->film.step, width = reader->film.width;
    y += image->Top;
    if (y % step || y / step >= reader->film.height)
        return;
    uint32_t *row = pixels + y / step * width;
    for (int x = (image->Left + step - 1) / step;
         x < width && x * step < image->Left + image->Width; x++) {
        int index = indices ? indices[x * step - image->Left] : 0;
        if (!indices) {
            row[x] = 0;
        } else if (index != reader->control.TransparentColor && index < palette->ColorCount) {
            GifColorType colour = palette->Colors[index];
            row[x] = FILM_OPAQUE | (uint32_t)(colour.Red << 16 | colour.Green << 8 | colour.Blue);
        }
    }
}

static bool paint_image(GifReader *reader, uint32_t *pixels) {
    // The first row and the spacing of each pass: one of a sequential image, four of an interlaced
    // one.
    static const int passes[][2] = {{0, 1}, {0, 8}, {4, 8}, {2, 4}, {1, 2}};
    const GifImageDesc *image = &reader->gif->Image;
    Arena arena = {0};
    GifPixelType *indices = NEW(&arena, GifPixelType, image->Width);
    bool ok = image->Width && image->Height && (image->ColorMap || reader->gif->SColorMap);
    for (int pass = image->Interlace; pass < (image->Interlace ? COUNT_OF(passes) : 1); pass++)
        for (int y = passes[pass][0]; ok && y < image->Height; y += passes[pass][1]) {
            ok = DGifGetLine(reader->gif, indices, image->Width) == GIF_OK;
            if (ok)
                paint_row(reader, indices, y, pixels);
        }
    arena_free(&arena);
    return ok || damaged(reader);
}

static bool read_image(GifReader *reader) {
    enum { MIN_DELAY = 2, DEFAULT_DELAY = 10 }; // hundredths of a second, as in browsers
    Context *ctx = reader->ctx;
    const GifImageDesc *image = &reader->gif->Image;
    if (DGifGetImageDesc(reader->gif) != GIF_OK)
        return damaged(reader);
    if (!reader->canvas)
        make_canvas(reader);
    int size = reader->film.width * reader->film.height;
    int max_frames = min_int(MAX_FILM_FRAMES, MAX_STORED_PIXELS / size);
    if (reader->frames.count == max_frames)
        return fail(ctx, ERROR_LIMIT,
                    "has more than the limit of %d frames at its size; cut it shorter", max_frames);
    reader->decoded += (int64_t)image->Width * image->Height;
    if (reader->decoded > MAX_DECODED_PIXELS)
        return fail(ctx, ERROR_LIMIT,
                    "has more than the limit of %d pixels in all; make it smaller",
                    MAX_DECODED_PIXELS);

    uint32_t *pixels = COPY(ctx->arena, reader->canvas, size);
    if (!paint_image(reader, pixels))
        return false;
    int delay = reader->control.DelayTime, disposal = reader->control.DisposalMode;
    LIST_ADD(ctx->arena, reader->frames,
             (FilmFrame){pixels, delay < MIN_DELAY ? DEFAULT_DELAY : delay});
    if (disposal != DISPOSE_PREVIOUS)
        memcpy(reader->canvas, pixels, (size_t)size * sizeof *pixels);
    for (int y = 0; disposal == DISPOSE_BACKGROUND && y < image->Height; y++)
        paint_row(reader, NULL, y, reader->canvas);
    reader->control = NO_CONTROL;
    return true;
}

static bool read_records(GifReader *reader) {
    for (;;) {
        GifRecordType record;
        if (DGifGetRecordType(reader->gif, &record) != GIF_OK)
            return damaged(reader);
        if (record == TERMINATE_RECORD_TYPE)
            return reader->frames.count ||
                   fail(reader->ctx, ERROR_DAMAGED, "the GIF holds no picture");
        if (!(record == IMAGE_DESC_RECORD_TYPE ? read_image(reader) : read_extension(reader)))
            return false;
    }
}

bool read_film(Context *ctx, Bytes gif, Film *film) {
    GifReader reader = {.ctx = ctx, .unread = gif, .control = NO_CONTROL};
    int error = 0;
    reader.gif = DGifOpen(&reader, supply_bytes, &error);
    if (error == D_GIF_ERR_NOT_GIF_FILE)
        return fail(ctx, ERROR_UNSUPPORTED,
                    "is not a GIF, whatever its name says; convert it to one");
    if (!reader.gif)
        return damaged(&reader);
    bool ok = read_records(&reader);
    DGifCloseFile(reader.gif, &error);
    *film = reader.film;
    film->frames = reader.frames.items;
    film->frame_count = reader.frames.count;
    return ok;
}

#endif
