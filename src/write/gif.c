// Encodes a film with giflib. Each frame holds only what changed since the one before.
#include "write/reel.h"

#ifdef LOPE_WITH_GIF

#include "base/maths.h"
#include "write/phrasing.h"

#include <gif_lib.h>
#include <string.h>

enum { INDEX_BITS = 7 };

// An error hides in an edge: a pixel may be off by this share of its contrast with its neighbours.
// Flat colours stay exact, so nothing leaves a trail.
static const float EDGE_SLACK = 0.2f;

typedef struct Encoder {
    GifFileType *file;
    const Reel *reel;
    ReelPalette palette;
    const uint32_t *next_run;
    // A palette index a pixel: this frame, the one before, and what the file has put on screen.
    uint8_t *frame, *before, *shown;
    Choice *choices; // for the part of the frame that is written
    uint8_t *indices;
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

// Unpacks the next frame.
static void take_frame(Encoder *encoder) {
    uint8_t *spare = encoder->before;
    encoder->before = encoder->frame;
    encoder->frame = spare;
    for (int at = 0; at < encoder->reel->width * encoder->reel->height; encoder->next_run++) {
        uint32_t run = *encoder->next_run, length = (run >> 24) + 1;
        memset(encoder->frame + at, encoder->palette.index[run & 0xFFFFFF], length);
        at += (int)length;
    }
}

static Choice choice_at(const Encoder *encoder, int x, int y) {
    int width = encoder->reel->width, at = y * width + x, contrast = 0;
    const uint32_t *colours = encoder->palette.colours;
    Choice choice = {encoder->frame[at], encoder->shown[at], -1};
    if (choice.shown == choice.wanted && encoder->before[at] == choice.wanted)
        return choice;
    const int around[] = {-(x > 0), x + 1 < width, -width * (y > 0),
                          width * (y + 1 < encoder->reel->height)};
    for (int i = 0; i < COUNT_OF(around); i++)
        contrast = max_int(
            contrast, colour_gap(colours[choice.wanted], colours[encoder->frame[at + around[i]]]));
    // The first frame is exact, for the lettering that stays. What holds still must not shimmer.
    int slack = choice.shown == UNCHANGED ? 0 : (int)(contrast * EDGE_SLACK * EDGE_SLACK);
    if (encoder->before[at] != choice.wanted ||
        colour_gap(colours[choice.shown], colours[choice.wanted]) > slack)
        choice.slack = slack;
    return choice;
}

// The box around the pixels that may change, or else a single pixel.
static Box changing_box(const Encoder *encoder) {
    Box box = {encoder->reel->width, encoder->reel->height, 0, 0};
    for (int y = 0; y < encoder->reel->height; y++)
        for (int x = 0; x < encoder->reel->width; x++)
            if (choice_at(encoder, x, y).slack >= 0)
                box = (Box){min_int(box.left, x), min_int(box.top, y), max_int(box.right, x + 1),
                            y + 1};
    return box.right > 0 ? box : (Box){0, 0, 1, 1};
}

static bool put_frame(Encoder *encoder) {
    take_frame(encoder);
    Box box = changing_box(encoder);
    int width = box.right - box.left, height = box.bottom - box.top, count = 0;
    for (int y = box.top; y < box.bottom; y++)
        for (int x = box.left; x < box.right; x++)
            encoder->choices[count++] = choice_at(encoder, x, y);
    choose_phrases(&encoder->palette, encoder->choices, count, encoder->indices);
    const uint8_t *index = encoder->indices;
    for (int y = box.top; y < box.bottom; y++)
        for (int x = box.left; x < box.right; x++, index++)
            if (*index != UNCHANGED)
                encoder->shown[y * encoder->reel->width + x] = *index;

    GraphicsControlBlock control = {.DisposalMode = DISPOSE_DO_NOT,
                                    .DelayTime = REEL_FRAME_HUNDREDTHS,
                                    .TransparentColor = UNCHANGED};
    GifByteType bytes[4];
    int size = (int)EGifGCBToExtension(&control, bytes);
    return EGifPutExtension(encoder->file, GRAPHICS_EXT_FUNC_CODE, size, bytes) &&
           EGifPutImageDesc(encoder->file, box.left, box.top, width, height, false, NULL) &&
           EGifPutLine(encoder->file, encoder->indices, count);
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
    encoder.frame = memset(NEW(reel->arena, uint8_t, pixels), UNCHANGED, (size_t)pixels);
    encoder.before = COPY(reel->arena, encoder.frame, pixels);
    encoder.shown = COPY(reel->arena, encoder.frame, pixels);
    encoder.indices = NEW(reel->arena, uint8_t, pixels);
    encoder.choices = NEW(reel->arena, Choice, pixels);
    encoder.file = EGifOpen(out, add_bytes, &error);
    if (!encoder.file)
        return fail(ctx, "giflib: %s", GifErrorString(error));
    bool ok = put_header(&encoder);
    for (int frame = 0; ok && frame < reel->frame_count; frame++)
        ok = put_frame(&encoder);
    int cause = encoder.file->Error;
    if (!EGifCloseFile(encoder.file, &error) || !ok)
        return fail(ctx, "giflib: %s", GifErrorString(ok ? error : cause));
    return true;
}

#else

bool gif_available(Context *ctx) {
    return fail(
        ctx,
        "this build cannot write GIF: install giflib (libgif-dev) and build again in a new folder, or make a .png");
}

bool gif_encode(Context *ctx, const Reel *reel, Buffer *out) {
    (void)reel;
    (void)out;
    return gif_available(ctx);
}

#endif
