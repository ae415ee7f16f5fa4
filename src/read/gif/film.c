// Reads an animated GIF through giflib, and composites each of its images over the earlier ones.
// giflib stops at any break of the format's rules, where browsers go on, so this file finds where
// each block starts and ends, and leaves giflib to decode it.
#include "read/gif/film.h"

#include "base/platform.h"

#ifndef LOPE_WITH_GIF

bool read_film(Context *ctx, Bytes gif, Film *film) {
    (void)gif, (void)film;
    return fail(ctx, ERROR_UNAVAILABLE,
                IS_WINDOWS ? "lope.exe reads no GIFs; use lope on Linux"
                           : "this build reads no GIFs; use the native command, or install giflib "
                             "(libgif-dev) and build again in a new folder");
}

#else

#include "base/endian.h"
#include "base/maths.h"

#include <gif_lib.h>
#include <string.h>

// A few bytes of GIF can stand for a huge picture. These bound the time and the memory.
#define MAX_DECODED_PIXELS 1000000000
#define MAX_STORED_PIXELS 100000000

enum { EXTENSION = '!', IMAGE = ',', TRAILER = ';' }; // the byte that starts a block

typedef struct GifReader {
    Context *ctx;
    Bytes unread; // of the file
    bool cut;     // giflib wanted more than there was
    GifFileType *gif;
    GraphicsControlBlock control; // for the next image
    Film film;
    uint32_t *canvas; // what the next image is composited over
    LIST(FilmFrame) frames;
    int64_t decoded; // pixels
    int sound_count; // frames of which every row was decoded
    bool painted;    // any row
    bool dropped;    // some image gave no frame
} GifReader;

static const GraphicsControlBlock NO_CONTROL = {.TransparentColor = NO_TRANSPARENT_COLOR};

static Bytes after(Bytes bytes, size_t count) {
    count = count < bytes.size ? count : bytes.size;
    return count ? (Bytes){bytes.data + count, bytes.size - count} : bytes;
}

// A single byte wanted at the end of the file reads as the zero that would close the last block.
static int supply_bytes(GifFileType *gif, GifByteType *out, int wanted) {
    GifReader *reader = gif->UserData;
    size_t size = (size_t)wanted < reader->unread.size ? (size_t)wanted : reader->unread.size;
    reader->cut |= size < (size_t)wanted;
    if (!size && wanted == 1) {
        *out = 0;
        return 1;
    }
    if (size)
        memcpy(out, reader->unread.data, size);
    reader->unread = after(reader->unread, size);
    return (int)size;
}

// What follows a run of sub-blocks, each of which starts with its size.
static Bytes after_sub_blocks(Bytes bytes) {
    while (bytes.size && bytes.data[0])
        bytes = after(bytes, 1 + (size_t)bytes.data[0]);
    return after(bytes, 1);
}

static bool damaged(const GifReader *reader) {
    return fail(reader->ctx, ERROR_DAMAGED, "the GIF is %s; download or export it again",
                reader->cut ? "cut short" : "damaged");
}

// Only a graphics control matters. Its label and its size come first.
static void read_extension(GifReader *reader) {
    enum { CONTROL_SIZE = 4, OLD_DISPOSE_PREVIOUS = 4 }; // as early encoders wrote that
    const uint8_t *at = reader->unread.data;
    GraphicsControlBlock *control = &reader->control;
    if (reader->unread.size >= 2 + CONTROL_SIZE && at[0] == GRAPHICS_EXT_FUNC_CODE &&
        at[1] >= CONTROL_SIZE)
        DGifExtensionToGCB(CONTROL_SIZE, at + 2, control);
    if (control->DisposalMode == OLD_DISPOSE_PREVIOUS)
        control->DisposalMode = DISPOSE_PREVIOUS;
    reader->unread = after_sub_blocks(after(reader->unread, 1));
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
        } else if (index != reader->control.TransparentColor) {
            bool listed = palette && index < palette->ColorCount; // any other is black
            GifColorType colour = listed ? palette->Colors[index] : (GifColorType){0};
            row[x] = FILM_OPAQUE | (uint32_t)(colour.Red << 16 | colour.Green << 8 | colour.Blue);
        }
    }
}

// False if the data end or go wrong before the last row. The rows until then are painted.
static bool paint_image(GifReader *reader, uint32_t *pixels) {
    // The first row and the spacing of each pass: one of a sequential image, four of an interlaced
    // one.
    static const int passes[][2] = {{0, 1}, {0, 8}, {4, 8}, {2, 4}, {1, 2}};
    const GifImageDesc *image = &reader->gif->Image;
    Arena arena = {0};
    GifPixelType *indices = NEW(&arena, GifPixelType, image->Width);
    bool ok = true;
    for (int pass = image->Interlace; pass < (image->Interlace ? COUNT_OF(passes) : 1); pass++)
        for (int y = passes[pass][0]; ok && image->Width && y < image->Height;
             y += passes[pass][1]) {
            ok = DGifGetLine(reader->gif, indices, image->Width) == GIF_OK;
            reader->painted |= ok;
            if (ok)
                paint_row(reader, indices, y, pixels);
        }
    arena_free(&arena);
    return ok;
}

static bool add_frame(GifReader *reader) {
    enum { MIN_DELAY = 2, DEFAULT_DELAY = 10 }; // hundredths of a second, as in browsers
    Context *ctx = reader->ctx;
    const GifImageDesc *image = &reader->gif->Image;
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
    bool sound = paint_image(reader, pixels);
    if (!sound && reader->cut)
        return true;
    reader->sound_count += sound;
    int delay = reader->control.DelayTime, disposal = reader->control.DisposalMode;
    LIST_ADD(ctx->arena, reader->frames,
             (FilmFrame){pixels, delay < MIN_DELAY ? DEFAULT_DELAY : delay});
    if (disposal != DISPOSE_PREVIOUS)
        memcpy(reader->canvas, pixels, (size_t)size * sizeof *pixels);
    for (int y = 0; disposal == DISPOSE_BACKGROUND && y < image->Height; y++)
        paint_row(reader, NULL, y, reader->canvas);
    return true;
}

// An image is its rectangle, a byte of flags, perhaps a palette, its code size, and its data.
static bool read_image(GifReader *reader) {
    enum { FLAGS = 8, HAS_PALETTE = 0x80, PALETTE_BITS = 7 };
    Bytes image = reader->unread;
    unsigned flags = image.size > FLAGS ? image.data[FLAGS] : 0;
    size_t palette_size = flags & HAS_PALETTE ? 3u << (1 + (flags & PALETTE_BITS)) : 0;
    int before = reader->frames.count;
    if (DGifGetImageDesc(reader->gif) == GIF_OK && !add_frame(reader))
        return false;
    reader->dropped |= reader->frames.count == before;
    reader->unread = after_sub_blocks(after(image, FLAGS + 1 + palette_size + 1));
    reader->control = NO_CONTROL;
    return true;
}

// Among stray bytes, one that could start a block is believed only if the next few agree.
static bool looks_like_block(const GifReader *reader) {
    enum { SHORTEST = 9 }; // an image's first byte and its rectangle
    const uint8_t *at = reader->unread.data;
    if (reader->unread.size < SHORTEST)
        return false;
    if (at[0] == EXTENSION)
        return at[1] == GRAPHICS_EXT_FUNC_CODE || at[1] == APPLICATION_EXT_FUNC_CODE;
    int right = (int)(little_u16(at + 1) + little_u16(at + 5));
    int bottom = (int)(little_u16(at + 3) + little_u16(at + 7));
    return at[0] == IMAGE && right && right <= reader->gif->SWidth && bottom &&
           bottom <= reader->gif->SHeight;
}

// Steps past the byte that starts the next block, and gives it. The file's end is a trailer.
static int next_block(GifReader *reader) {
    for (bool astray = false; reader->unread.size;) {
        int byte = reader->unread.data[0];
        bool starts = astray ? looks_like_block(reader)
                             : byte == EXTENSION || byte == IMAGE || byte == TRAILER;
        reader->unread = after(reader->unread, 1);
        if (starts)
            return byte;
        astray |= byte != 0; // a spare terminator is common, and no sign of damage
    }
    reader->cut = true;
    return TRAILER;
}

static bool read_blocks(GifReader *reader) {
    Context *ctx = reader->ctx;
    for (int block; (block = next_block(reader)) != TRAILER;) {
        if (block == EXTENSION)
            read_extension(reader);
        else if (!read_image(reader))
            return false;
    }
    if (!reader->painted || !reader->frames.count)
        return reader->cut || reader->dropped || reader->frames.count
                   ? damaged(reader)
                   : fail(ctx, ERROR_DAMAGED, "the GIF holds no picture");
    if (reader->dropped)
        note(ctx, "the GIF is %s; kept the frames that could be read",
             reader->cut ? "cut short" : "damaged");
    if (reader->sound_count < reader->frames.count)
        note(ctx, "the GIF is damaged: %d of its %d frames stop before their last row",
             reader->frames.count - reader->sound_count, reader->frames.count);
    return true;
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
    bool ok = read_blocks(&reader);
    DGifCloseFile(reader.gif, &error);
    *film = reader.film;
    film->frames = reader.frames.items;
    film->frame_count = reader.frames.count;
    return ok;
}

#endif
