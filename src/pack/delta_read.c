// Reading the delta string.
#include "pack/delta.h"

#include "base/text.h"
#include "pack/alphabet.h"
#include "pack/delta_format.h"

#include <stdlib.h>
#include <string.h>

// After the first fault every number reads as its lowest, so that callers need check only once.
typedef struct DeltaReader {
    Arena *arena;
    const char *at, *end;
    bool damaged;
    double step; // metres
    int vertex_count, colour_count;
    uint32_t *colours;
} DeltaReader;

static int32_t read_between(DeltaReader *reader, int32_t low, int32_t high) {
    int32_t number = low;
    if (reader->damaged || !alphabet_read(&reader->at, &number) || number < low || number > high)
        reader->damaged = true;
    return reader->damaged ? low : number;
}

static int32_t read_any(DeltaReader *reader) {
    return read_between(reader, -INT32_MAX, INT32_MAX);
}

// Each thing counted takes a character at least, so no count can exceed what is left.
static int read_count(DeltaReader *reader, int low, int limit) {
    ptrdiff_t left = reader->end - reader->at;
    return read_between(reader, low, left < limit ? (int)left : limit);
}

// Reads the vertices of a line, quad or triangle, and returns its colour.
static uint32_t read_primitive(DeltaReader *reader, uint32_t *vertices, int count) {
    for (int i = 0; i < count; i++)
        vertices[i] = (uint32_t)read_between(reader, 1, reader->vertex_count) - 1;
    int colour = read_between(reader, 1, reader->colour_count);
    return reader->damaged ? 0 : reader->colours[colour - 1];
}

static void read_figure(DeltaReader *reader, Mesh *mesh, double height) {
    mesh->vertex_count = reader->vertex_count = read_count(reader, 1, MAX_VERTICES);
    reader->colour_count = read_count(reader, 0, 3 * MAX_FACES);
    reader->colours = NEW(reader->arena, uint32_t, reader->colour_count);
    for (int i = 0; i < reader->colour_count; i++)
        reader->colours[i] = (uint32_t)read_between(reader, 0, 0xFFFFFF);

    mesh->line_count = read_count(reader, 0, MAX_FACES);
    mesh->lines = NEW(reader->arena, lope_line, mesh->line_count);
    for (lope_line *line = mesh->lines; line < mesh->lines + mesh->line_count; line++) {
        line->colour = read_primitive(reader, line->ends, 2);
        line->width = (float)(read_between(reader, 0, INT32_MAX) * DELTA_WIDTH_UNIT * height);
    }
    mesh->quad_count = read_count(reader, 0, MAX_FACES);
    mesh->quads = NEW(reader->arena, lope_quad, mesh->quad_count);
    for (int i = 0; i < mesh->quad_count; i++)
        mesh->quads[i].colour = read_primitive(reader, mesh->quads[i].corners, 4);
    mesh->triangle_count = read_count(reader, 0, MAX_FACES);
    mesh->triangles = NEW(reader->arena, lope_triangle, mesh->triangle_count);
    for (int i = 0; i < mesh->triangle_count; i++)
        mesh->triangles[i].colour = read_primitive(reader, mesh->triangles[i].corners, 3);
}

static const char *read_name(DeltaReader *reader) {
    int length = read_count(reader, 0, INT32_MAX);
    reader->damaged |= length > reader->end - reader->at;
    if (reader->damaged)
        return "";
    Buffer name = {.arena = reader->arena};
    for (const char *end = reader->at + length; reader->at < end; reader->at++) {
        if (*reader->at == '%' && end - reader->at > 2) {
            char digits[] = {reader->at[1], reader->at[2], '\0'};
            buffer_byte(&name, (unsigned)strtoul(digits, NULL, 16));
            reader->at += 2;
        } else {
            buffer_byte(&name, *reader->at == '+' ? ' ' : (unsigned char)*reader->at);
        }
    }
    return text_decode(reader->arena, buffer_bytes(&name));
}

static void read_clip_header(DeltaReader *reader, Clip *clip) {
    clip->name = read_name(reader);
    clip->frame_count = read_count(reader, 1, MAX_FRAMES);
    clip->fps = (float)(read_between(reader, 1, INT32_MAX) * DELTA_FPS_UNIT);
    clip->looping = (Looping)read_between(reader, LOOP_NONE, LOOP_OPEN);
    for (int axis = 0; axis < 3; axis++)
        clip->travel.raw[axis] = (float)(read_any(reader) * reader->step);
}

static void read_frames(DeltaReader *reader, Clip *clip) {
    int count = reader->vertex_count;
    reader->damaged |= 3.0 * count * clip->frame_count > (double)(reader->end - reader->at);
    if (reader->damaged)
        return;
    int64_t *sums = NEW(reader->arena, int64_t, 3 * count);
    vec3s *position = clip->positions = NEW(reader->arena, vec3s, count * clip->frame_count);
    for (int frame = 0; frame < clip->frame_count; frame++) {
        for (int v = 0; v < count; v++, position++) {
            for (int axis = 0; axis < 3; axis++) {
                sums[3 * v + axis] += read_any(reader);
                position->raw[axis] = (float)((double)sums[3 * v + axis] * reader->step);
            }
        }
    }
}

bool is_delta_string(const char *text) {
    return strncmp(text + strspn(text, " \t\n"), DELTA_TAG, strlen(DELTA_TAG)) == 0;
}

bool delta_read(Context *ctx, const char *text, Scene *scene) {
    if (!is_delta_string(text))
        return fail(ctx, ERROR_UNSUPPORTED, "is not a delta string");
    // Editors and mail wrap long lines. The string itself holds no space, so all of it can go.
    text = text_without_space(ctx->arena, text);
    DeltaReader reader = {
        .arena = ctx->arena, .at = text + strlen(DELTA_TAG), .end = text + strlen(text) - 1};
    int version = read_between(&reader, 1, INT32_MAX);
    if (version > DELTA_VERSION)
        return fail(ctx, ERROR_UNSUPPORTED,
                    "is a delta string of version %d; get a newer lope to read it", version);
    if (*reader.end != DELTA_END)
        return fail(ctx, ERROR_DAMAGED,
                    "the string was cut short: it should end in \"%c\"; copy all of it again",
                    DELTA_END);

    reader.step = read_between(&reader, 1, INT32_MAX) * DELTA_STEP_UNIT;
    *scene = (Scene){.height = (float)(read_between(&reader, 1, INT32_MAX) * DELTA_HEIGHT_UNIT)};
    read_figure(&reader, &scene->mesh, scene->height);
    scene->clip_count = read_count(&reader, 1, MAX_CLIPS);
    scene->clips = NEW(ctx->arena, Clip, scene->clip_count);
    for (int c = 0; c < scene->clip_count; c++)
        read_clip_header(&reader, &scene->clips[c]);
    for (int c = 0; c < scene->clip_count; c++)
        read_frames(&reader, &scene->clips[c]);
    if (reader.damaged || reader.at != reader.end)
        return fail(ctx, ERROR_DAMAGED,
                    "the string is damaged: a part is missing or changed; copy all of it again");
    scene->mesh.positions = scene->clips[0].positions;
    return true;
}
