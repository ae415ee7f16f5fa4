// Encodes a film with giflib. Each frame holds only what changed since the one before.
#include "write/reel.h"

#ifdef LOPE_WITH_GIF

#include "base/maths.h"

#include <gif_lib.h>
#include <string.h>

enum { UNCHANGED = MAX_REEL_COLOURS, INDEX_BITS = 7 };

typedef struct Encoder {
    GifFileType *file;
    const Reel *reel;
    ReelPalette palette;
    const uint32_t *next_run;
    uint8_t *frame, *shown; // a palette index a pixel: the next frame, and the one on screen
    uint8_t *row;
} Encoder;

static int add_bytes(GifFileType *file, const GifByteType *bytes, int size) {
    buffer_add(file->UserData, bytes, (size_t)size);
    return size;
}

static bool put_header(const Encoder *encoder) {
    GifColorType colours[1 << INDEX_BITS] = {0};
    for (int i = 0; i < encoder->palette.count; i++) {
        uint32_t colour = encoder->palette.colours[i];
        colours[i] = (GifColorType){colour >> 16, colour >> 8 & 0xFF, colour & 0xFF};
    }
    ColorMapObject map = {
        .ColorCount = COUNT_OF(colours), .BitsPerPixel = INDEX_BITS, .Colors = colours};
    static const char LOOPING[] = "NETSCAPE2.0", FOR_EVER[] = {1, 0, 0};
    GifFileType *file = encoder->file;
    EGifSetGifVersion(file, true);
    return EGifPutScreenDesc(file, encoder->reel->width, encoder->reel->height, 8, 0, &map) &&
           EGifPutExtensionLeader(file, APPLICATION_EXT_FUNC_CODE) &&
           EGifPutExtensionBlock(file, sizeof LOOPING - 1, LOOPING) &&
           EGifPutExtensionBlock(file, sizeof FOR_EVER, FOR_EVER) && EGifPutExtensionTrailer(file);
}

// Unpacks the next frame, and returns the box around what changed: at least one pixel.
static Box take_frame(Encoder *encoder) {
    int width = encoder->reel->width, height = encoder->reel->height;
    for (int at = 0; at < width * height; encoder->next_run++) {
        uint32_t run = *encoder->next_run, length = (run >> 24) + 1;
        memset(encoder->frame + at, encoder->palette.index[run & 0xFFFFFF], length);
        at += (int)length;
    }
    Box box = {width, height, 0, 0};
    for (int y = 0, at = 0; y < height; y++)
        for (int x = 0; x < width; x++, at++)
            if (encoder->frame[at] != encoder->shown[at])
                box = (Box){min_int(box.left, x), min_int(box.top, y), max_int(box.right, x + 1),
                            y + 1};
    return box.right > 0 ? box : (Box){0, 0, 1, 1};
}

static bool put_frame(Encoder *encoder) {
    Box box = take_frame(encoder);
    int width = box.right - box.left;
    GraphicsControlBlock control = {.DisposalMode = DISPOSE_DO_NOT,
                                    .DelayTime = REEL_FRAME_HUNDREDTHS,
                                    .TransparentColor = UNCHANGED};
    GifByteType bytes[4];
    int size = (int)EGifGCBToExtension(&control, bytes);
    bool ok = EGifPutExtension(encoder->file, GRAPHICS_EXT_FUNC_CODE, size, bytes) &&
              EGifPutImageDesc(encoder->file, box.left, box.top, width, box.bottom - box.top, false,
                               NULL);
    for (int y = box.top; ok && y < box.bottom; y++) {
        for (int x = 0, at = y * encoder->reel->width + box.left; x < width; x++, at++) {
            encoder->row[x] =
                encoder->frame[at] == encoder->shown[at] ? UNCHANGED : encoder->frame[at];
            encoder->shown[at] = encoder->frame[at];
        }
        ok = EGifPutLine(encoder->file, encoder->row, width);
    }
    return ok;
}

bool gif_available(Context *ctx) {
    (void)ctx;
    return true;
}

bool gif_encode(Context *ctx, const Reel *reel, Buffer *out) {
    int error = 0, pixels = reel->width * reel->height;
    Encoder encoder = {
        .reel = reel,
        .palette = reel_palette(reel),
        .next_run = reel->runs.items,
    };
    encoder.frame = NEW(reel->arena, uint8_t, pixels);
    encoder.shown = memset(NEW(reel->arena, uint8_t, pixels), UNCHANGED, (size_t)pixels);
    encoder.row = NEW(reel->arena, uint8_t, reel->width);
    encoder.file = EGifOpen(out, add_bytes, &error);
    if (!encoder.file)
        return fail(ctx, ERROR_MISMATCH, "giflib: %s", GifErrorString(error));
    bool ok = put_header(&encoder);
    for (int frame = 0; ok && frame < reel->frame_count; frame++)
        ok = put_frame(&encoder);
    int cause = encoder.file->Error;
    if (!EGifCloseFile(encoder.file, &error) || !ok)
        return fail(ctx, ERROR_MISMATCH, "giflib: %s", GifErrorString(ok ? error : cause));
    return true;
}

#else

bool gif_available(Context *ctx) {
    return fail(
        ctx, ERROR_UNAVAILABLE,
        "this build cannot write GIF: install giflib (libgif-dev) and build again in a new folder, or make a .png");
}

bool gif_encode(Context *ctx, const Reel *reel, Buffer *out) {
    (void)reel;
    (void)out;
    return gif_available(ctx);
}

#endif
