// Writing the delta string.
#include "pack/delta.h"

#include "pack/alphabet.h"
#include "pack/delta_format.h"
#include "pack/precision.h"
#include "scene/poser.h"

#include <string.h>

// Rounding x, y and z to a step moves a point by at most this many steps: half a cube's diagonal.
#define ERROR_PER_STEP (sqrt(3) / 2)
#define LARGEST_STEP 2.0 // metres; more would not fit the header's number
// Coordinates in all. Far past anything that Scratch can play, and safe for memory.
#define MAX_COORDINATES 1e8

typedef LIST(uint32_t) DeltaPalette;

static void write_rounded(Buffer *text, double number) {
    alphabet_write(text, (int32_t)fmax(-INT32_MAX, fmin(round(number), INT32_MAX)));
}

// A colour's number in the palette, from 1. A mesh with more colours than one character can count
// is matched against its latest ones only, which keeps the search short.
static int colour_number(Arena *arena, DeltaPalette *palette, uint32_t colour) {
    for (int i = palette->count; i > 0 && i > palette->count - ALPHABET_MAX_VALUE; i--)
        if (palette->items[i - 1] == colour)
            return i;
    LIST_ADD(arena, *palette, colour);
    return palette->count;
}

static void write_primitive(Buffer *text, const uint32_t *vertices, int count,
                            DeltaPalette *palette, uint32_t colour) {
    for (int i = 0; i < count; i++)
        alphabet_write(text, (int32_t)vertices[i] + 1);
    alphabet_write(text, colour_number(text->arena, palette, colour));
}

static void write_figure(Buffer *text, const Mesh *mesh, double height) {
    Buffer primitives = {.arena = text->arena};
    DeltaPalette palette = {0};
    alphabet_write(&primitives, mesh->line_count);
    for (int i = 0; i < mesh->line_count; i++) {
        write_primitive(&primitives, mesh->lines[i].ends, 2, &palette, mesh->lines[i].colour);
        write_rounded(&primitives, mesh->lines[i].width / height / DELTA_WIDTH_UNIT);
    }
    alphabet_write(&primitives, mesh->quad_count);
    for (int i = 0; i < mesh->quad_count; i++)
        write_primitive(&primitives, mesh->quads[i].corners, 4, &palette, mesh->quads[i].colour);
    alphabet_write(&primitives, mesh->triangle_count);
    for (int i = 0; i < mesh->triangle_count; i++)
        write_primitive(&primitives, mesh->triangles[i].corners, 3, &palette,
                        mesh->triangles[i].colour);

    alphabet_write(text, mesh->vertex_count);
    alphabet_write(text, palette.count);
    for (int i = 0; i < palette.count; i++)
        alphabet_write(text, (int32_t)palette.items[i]);
    buffer_add(text, primitives.data, primitives.size);
}

// Percent-encoded, so that an everyday name stays readable and any name survives Scratch's list
// import.
static void write_name(Buffer *text, const char *name) {
    Buffer safe = {.arena = text->arena};
    for (const unsigned char *c = (const unsigned char *)name; *c; c++) {
        if (*c < ' ' || *c > '~' || strchr("\"\\,;|%+!", *c))
            buffer_printf(&safe, "%%%02X", *c);
        else
            buffer_byte(&safe, *c == ' ' ? '+' : *c);
    }
    alphabet_write(text, (int32_t)safe.size);
    buffer_add(text, safe.data, safe.size);
}

static void write_clip_header(Buffer *text, const Clip *clip, double step) {
    write_name(text, clip->name);
    alphabet_write(text, clip->frame_count);
    write_rounded(text, fmax(1, clip->fps / DELTA_FPS_UNIT));
    alphabet_write(text, (int32_t)clip->looping);
    for (int axis = 0; axis < 3; axis++)
        write_rounded(text, clip->travel.raw[axis] / step);
}

// Differences are taken between rounded values, so their sum is exact and nothing drifts.
static void write_frames(Buffer *text, const Clip *clip, int vertex_count, double step) {
    int32_t *before = NEW(text->arena, int32_t, 3 * vertex_count);
    const vec3s *position = clip->positions;
    for (int frame = 0; frame < clip->frame_count; frame++) {
        for (int v = 0; v < vertex_count; v++, position++) {
            for (int axis = 0; axis < 3; axis++) {
                int32_t now = (int32_t)round(position->raw[axis] / step);
                alphabet_write(text, now - before[3 * v + axis]);
                before[3 * v + axis] = now;
            }
        }
    }
}

// `scene` holds vertex clips; `step` is in DELTA_STEP_UNITs.
static Buffer write_string(Arena *arena, const Scene *scene, int32_t step) {
    Buffer text = {.arena = arena};
    buffer_text(&text, DELTA_TAG);
    alphabet_write(&text, DELTA_VERSION);
    alphabet_write(&text, step);
    write_rounded(&text, fmax(1, scene->height / DELTA_HEIGHT_UNIT));
    write_figure(&text, &scene->mesh, scene->height);
    alphabet_write(&text, scene->clip_count);
    for (int c = 0; c < scene->clip_count; c++)
        write_clip_header(&text, &scene->clips[c], step * DELTA_STEP_UNIT);
    for (int c = 0; c < scene->clip_count; c++)
        write_frames(&text, &scene->clips[c], scene->mesh.vertex_count, step * DELTA_STEP_UNIT);
    buffer_byte(&text, DELTA_END);
    return text;
}

// The scene with every clip as vertex positions, and their greatest distance from the origin in
// metres.
typedef struct BakedScene {
    Scene scene;
    double extent;
} BakedScene;

static bool bake(Context *ctx, Arena *arena, const Scene *scene, BakedScene *baked) {
    static const Clip still = {.name = "still", .frame_count = 1, .fps = 30};
    const Clip *clips = scene->clip_count ? scene->clips : &still;
    int count = scene->mesh.vertex_count, clip_count = max_int(1, scene->clip_count);
    if (!count)
        return fail(ctx, ERROR_MISMATCH,
                    "a delta string holds a figure's vertices, and there is no figure");
    double coordinates = 0;
    for (int c = 0; c < clip_count; c++)
        coordinates += 3.0 * count * clips[c].frame_count;
    if (coordinates > MAX_COORDINATES)
        return fail(ctx, ERROR_LIMIT,
                    "a delta string holds at most %.0f coordinates, and this has %.0f; "
                    "try --figure stick, --faces or --clip",
                    MAX_COORDINATES, coordinates);

    *baked = (BakedScene){.scene = *scene};
    baked->scene.clips = COPY(arena, clips, clip_count);
    baked->scene.clip_count = clip_count;
    Poser poser = poser_new(arena, scene);
    for (int c = 0; c < clip_count; c++) {
        const vec3s *positions = baked->scene.clips[c].positions =
            poser_bake(arena, &poser, &clips[c]);
        for (int i = 0; i < count * clips[c].frame_count; i++)
            baked->extent = fmax(baked->extent, glms_vec3_norm(positions[i]));
    }
    return true;
}

// What storing a position as a float may add to its error: half a unit in the last place, on each
// axis.
static double float_error(const BakedScene *baked) {
    return ERROR_PER_STEP * float_spacing(baked->extent);
}

static double min_step(const BakedScene *baked) {
    return fmax(2 * float_error(baked), 100 * DELTA_STEP_UNIT);
}

static bool refuse_as_too_far(Context *ctx, const BakedScene *baked) {
    return fail(ctx, ERROR_LIMIT,
                "it travels %.0f m from the origin, too far for a delta string; use --in-place",
                baked->extent);
}

// Rounds down to three figures, so that an error of 0.867 mm gives steps of exactly 1 mm.
static int32_t step_in_units(double metres) {
    int32_t step = (int32_t)(fmin(metres, LARGEST_STEP) / DELTA_STEP_UNIT), unit = 1;
    while (step / unit >= 1000)
        unit *= 10;
    return step - step % unit;
}

static bool write_and_measure(Context *ctx, Arena *arena, const BakedScene *baked, int32_t step,
                              DeltaString *string) {
    Buffer text = write_string(arena, &baked->scene, step);
    Context reading = {.arena = arena};
    Scene played;
    if (!delta_read(&reading, buffer_string(&text), &played))
        return fail(ctx, ERROR_INTERNAL, "the delta string does not read back: %s",
                    reading.error.cause);
    *string = (DeltaString){.text = arena_string(ctx->arena, buffer_string(&text), text.size)};
    for (int c = 0; c < played.clip_count; c++) {
        const vec3s *want = baked->scene.clips[c].positions, *got = played.clips[c].positions;
        for (int i = 0; i < played.clips[c].frame_count * played.mesh.vertex_count; i++)
            string->error = fmax(string->error, glms_vec3_distance(want[i], got[i]));
    }
    return true;
}

static bool step_for_error(Context *ctx, const BakedScene *baked, double error, int32_t *step) {
    double least = min_step(baked) * ERROR_PER_STEP + float_error(baked);
    if (min_step(baked) > LARGEST_STEP)
        return refuse_as_too_far(ctx, baked);
    if (error < least && baked->extent > FAR_TRAVEL * baked->scene.height)
        return fail(
            ctx, ERROR_MISMATCH,
            "it travels %.0f m from the origin, where an error of %.3g mm is out of reach of "
            "32-bit floats; use --in-place, or --error %.3gmm",
            baked->extent, error * 1000, least * 1000 * 1.01);
    if (error < least)
        return fail(ctx, ERROR_MISMATCH,
                    "an error of %.3gmm cannot be reached; the least is %.3gmm", error * 1000,
                    least * 1000 * 1.01); // so that the figure printed is enough
    *step = step_in_units((error - float_error(baked)) / ERROR_PER_STEP);
    return true;
}

static size_t file_size(const BakedScene *baked, double step) {
    Arena arena = {0};
    size_t size = DELTA_BOM_SIZE + write_string(&arena, &baked->scene, step_in_units(step)).size;
    arena_free(&arena);
    return size;
}

// Bisection on the logarithm of the step, to within half a percent.
static bool step_for_size(Context *ctx, const BakedScene *baked, size_t size, int32_t *step) {
    double low = min_step(baked), high = fmin(fmax(low, baked->scene.height / 10), LARGEST_STEP);
    if (low > LARGEST_STEP)
        return refuse_as_too_far(ctx, baked);
    size_t least = file_size(baked, high);
    if (least > size)
        return fail(ctx, ERROR_MISMATCH,
                    "%zu bytes cannot be reached; the least for a delta string is %zu "
                    "(the tight codec needs fewer)",
                    size, least);
    while (high > low * 1.005) {
        double middle = sqrt(low * high);
        if (file_size(baked, middle) <= size)
            high = middle;
        else
            low = middle;
    }
    *step = step_in_units(high);
    return true;
}

bool delta_write(Context *ctx, const Scene *scene, double error, DeltaString *string) {
    Arena arena = {0};
    BakedScene baked;
    int32_t step;
    bool ok = bake(ctx, &arena, scene, &baked) && step_for_error(ctx, &baked, error, &step) &&
              write_and_measure(ctx, &arena, &baked, step, string);
    arena_free(&arena);
    return ok;
}

bool delta_write_within(Context *ctx, const Scene *scene, size_t size, DeltaString *string) {
    Arena arena = {0};
    BakedScene baked;
    int32_t step;
    bool ok = bake(ctx, &arena, scene, &baked) && step_for_size(ctx, &baked, size, &step) &&
              write_and_measure(ctx, &arena, &baked, step, string);
    arena_free(&arena);
    return ok;
}
