// Encodes a recording with giflib. Each frame holds only what changed since the one before.
#include "write/recording.h"

#include "base/platform.h"

#ifdef LOPE_WITH_GIF

#include "base/maths.h"

#include <gif_lib.h>
#include <string.h>

enum { UNCHANGED = MAX_GIF_COLOURS, INDEX_BITS = 7 };

typedef struct GifEncoder {
    GifFileType *file;
    const Recording *recording;
    GifPalette palette;
    const uint32_t *next_run;
    uint8_t *frame, *shown; // a palette index a pixel: the next frame, and the one on screen
    uint8_t *row;
} GifEncoder;

static int add_bytes(GifFileType *file, const GifByteType *bytes, int size) {
    buffer_add(file->UserData, bytes, (size_t)size);
    return size;
}

static bool put_header(const GifEncoder *encoder) {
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
    return EGifPutScreenDesc(file, encoder->recording->width, encoder->recording->height, 8, 0,
                             &map) &&
           EGifPutExtensionLeader(file, APPLICATION_EXT_FUNC_CODE) &&
           EGifPutExtensionBlock(file, sizeof LOOPING - 1, LOOPING) &&
           EGifPutExtensionBlock(file, sizeof FOR_EVER, FOR_EVER) && EGifPutExtensionTrailer(file);
}

// Unpacks the next frame, and returns the bounds of what changed: at least one pixel.
static PixelRect unpack_frame(GifEncoder *encoder) {
    int width = encoder->recording->width, height = encoder->recording->height;
    for (int at = 0; at < width * height; encoder->next_run++) {
        uint32_t run = *encoder->next_run, length = (run >> 24) + 1;
        memset(encoder->frame + at, encoder->palette.index[run & 0xFFFFFF], length);
        at += (int)length;
    }
    PixelRect rect = {width, height, 0, 0};
    for (int y = 0, at = 0; y < height; y++)
        for (int x = 0; x < width; x++, at++)
            if (encoder->frame[at] != encoder->shown[at])
                rect = (PixelRect){min_int(rect.left, x), min_int(rect.top, y),
                                   max_int(rect.right, x + 1), y + 1};
    return rect.right > 0 ? rect : (PixelRect){0, 0, 1, 1};
}

static bool put_frame(GifEncoder *encoder) {
    PixelRect rect = unpack_frame(encoder);
    int width = rect.right - rect.left;
    GraphicsControlBlock control = {.DisposalMode = DISPOSE_DO_NOT,
                                    .DelayTime = GIF_FRAME_HUNDREDTHS,
                                    .TransparentColor = UNCHANGED};
    GifByteType bytes[4];
    int size = (int)EGifGCBToExtension(&control, bytes);
    bool ok = EGifPutExtension(encoder->file, GRAPHICS_EXT_FUNC_CODE, size, bytes) &&
              EGifPutImageDesc(encoder->file, rect.left, rect.top, width, rect.bottom - rect.top,
                               false, NULL);
    for (int y = rect.top; ok && y < rect.bottom; y++) {
        for (int x = 0, at = y * encoder->recording->width + rect.left; x < width; x++, at++) {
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

bool gif_encode(Context *ctx, const Recording *recording, Buffer *out) {
    int error = 0, pixels = recording->width * recording->height;
    GifEncoder encoder = {
        .recording = recording,
        .palette = recording_palette(recording),
        .next_run = recording->runs.items,
    };
    encoder.frame = NEW(recording->arena, uint8_t, pixels);
    encoder.shown = memset(NEW(recording->arena, uint8_t, pixels), UNCHANGED, (size_t)pixels);
    encoder.row = NEW(recording->arena, uint8_t, recording->width);
    encoder.file = EGifOpen(out, add_bytes, &error);
    if (!encoder.file)
        return fail(ctx, ERROR_INTERNAL, "giflib: %s", GifErrorString(error));
    bool ok = put_header(&encoder);
    for (int frame = 0; ok && frame < recording->frame_count; frame++)
        ok = put_frame(&encoder);
    int cause = encoder.file->Error;
    if (!EGifCloseFile(encoder.file, &error) || !ok)
        return fail(ctx, ERROR_INTERNAL, "giflib: %s", GifErrorString(ok ? error : cause));
    return true;
}

#else

bool gif_available(Context *ctx) {
    return fail(
        ctx, ERROR_UNAVAILABLE,
        IS_WINDOWS
            ? "lope.exe cannot write GIF: make a .png or an .html, or use lope on Linux"
            : "this build cannot write GIF: install giflib (libgif-dev) and build again in a new folder, or make a .png");
}

bool gif_encode(Context *ctx, const Recording *recording, Buffer *out) {
    (void)recording;
    (void)out;
    return gif_available(ctx);
}

#endif
