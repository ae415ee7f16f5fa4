// Reads Wavefront OBJ: one file as a still figure, or a folder of frames as vertex clips.
#include "read/obj/obj.h"

#include "base/file.h"
#include "base/text.h"
#include "read/obj/numbering.h"
#include "read/obj/parse.h"

#include <stdlib.h>
#include <string.h>

enum { OBJ_FPS = 30, UNNUMBERED = -1 }; // the files hold no rate; Mixamo's is the commonest

// "walk_012.obj" is number 12 of the series "walk_".
typedef struct ObjFrame {
    const char *file, *series;
    int number;
    int index; // in the folder's natural order
} ObjFrame;

// The frames that one note is about.
typedef struct ObjOddFrames {
    const char *first;
    int count;
} ObjOddFrames;

typedef struct ObjFolder {
    Context *ctx;
    Arena *arena; // temporary
    const char *path;
    LIST(ObjFrame) frames;
    LIST(Clip) clips;
    Mesh mesh;
    const char *mesh_file; // the file that the mesh came from
    ObjText mesh_text;     // and what it said
    ObjOddFrames renumbered, refaced;
} ObjFolder;

bool read_obj(Context *ctx, const Source *source, Scene *scene) {
    Arena arena = {0};
    ObjText obj = {.arena = &arena};
    Scanner in = scanner_new(ctx, text_decode(&arena, source->bytes));
    *scene = (Scene){.clip_count = 1, .clips = NEW(ctx->arena, Clip, 1)};
    bool ok = obj_parse(&in, "", &obj) && obj_mesh(ctx, &obj, source->path, &scene->mesh);
    scene->clips[0] = (Clip){.name = "", .frame_count = 1, .fps = OBJ_FPS};
    if (ok)
        scene->clips[0].positions = COPY(ctx->arena, obj.positions.items, obj.positions.count);
    arena_free(&arena);
    return ok;
}

static ObjFrame parse_frame_name(Arena *arena, const char *file, int index) {
    enum { MAX_DIGITS = 9 }; // that fit an int
    const char *stem = path_stem(arena, file), *end = stem + strlen(stem);
    while (end > stem && !strchr("0123456789", end[-1]))
        end--;
    const char *start = end;
    while (start > stem && end - start < MAX_DIGITS && strchr("0123456789", start[-1]))
        start--;
    return (ObjFrame){
        .file = file,
        .series = arena_printf(arena, "%.*s%s", (int)(start - stem), stem, end),
        .number = start < end
                      ? (int)strtol(arena_string(arena, start, (size_t)(end - start)), NULL, 10)
                      : UNNUMBERED,
        .index = index,
    };
}

static int compare_series(const ObjFrame *a, const ObjFrame *b) {
    if ((a->number == UNNUMBERED) != (b->number == UNNUMBERED))
        return a->number == UNNUMBERED ? -1 : 1;
    return text_compare_naturally(a->series, b->series);
}

static int compare_frames(const void *first, const void *second) {
    const ObjFrame *a = first, *b = second;
    int order = compare_series(a, b);
    return order ? order : a->number != b->number ? a->number - b->number : a->index - b->index;
}

static int compare_indices(const void *a, const void *b) {
    return ((const ObjFrame *)a)->index - ((const ObjFrame *)b)->index;
}

// How many of the sorted frames, from `first` on, belong to one series.
static int series_length(const ObjFolder *folder, int first) {
    const ObjFrame *frames = folder->frames.items;
    int end = first + 1;
    while (end < folder->frames.count && compare_series(&frames[first], &frames[end]) == 0)
        end++;
    return end - first;
}

static bool check_numbers(Context *ctx, const ObjFrame *frames, int count) {
    int missing = 0, first_gap = 0;
    for (int i = count - 1; i > 0; i--) {
        int step = frames[i].number - frames[i - 1].number;
        if (step == 0)
            return fail(ctx, ERROR_DAMAGED, "%s and %s are both frame %d; remove one",
                        frames[i - 1].file, frames[i].file, frames[i].number);
        missing += step - 1;
        first_gap = step > 1 ? i : first_gap;
    }
    if (missing)
        note(ctx,
             "there is a gap between %s and %s, and %d %s missing in all; the clip runs on "
             "without a pause",
             frames[first_gap - 1].file, frames[first_gap].file, missing,
             missing == 1 ? "frame is" : "frames are");
    return true;
}

static void add_odd_frame(ObjOddFrames *frames, const char *file) {
    if (!frames->count++)
        frames->first = file;
}

static const char *name_odd_frames(Arena *arena, ObjOddFrames frames) {
    return frames.count == 1
               ? frames.first
               : arena_printf(arena, "%s and %d more", frames.first, frames.count - 1);
}

static void note_odd_frames(const ObjFolder *folder) {
    Arena *arena = folder->arena;
    if (folder->renumbered.count)
        note(folder->ctx,
             "the vertices of %s were numbered differently, and are now in the order of %s",
             name_odd_frames(arena, folder->renumbered), folder->mesh_file);
    if (folder->refaced.count)
        note(folder->ctx,
             "the faces of %s join other vertices than those of %s, which are used; if the mesh "
             "looks tangled, export again, keeping the vertex order",
             name_odd_frames(arena, folder->refaced), folder->mesh_file);
}

// The first frame gives the mesh, and the others must match it. They may leave out the faces.
static bool match_mesh(ObjFolder *folder, ObjText *obj, const char *file) {
    static const char advice[] =
        "export all frames from one mesh, without modifiers that change it";
    Context *ctx = folder->ctx;
    if (!folder->mesh_file) {
        folder->mesh_file = file;
        folder->mesh_text = *obj;
        return obj_mesh(ctx, obj, arena_printf(obj->arena, "%s/%s", folder->path, file),
                        &folder->mesh);
    }
    if (obj->positions.count != folder->mesh.vertex_count)
        return fail(ctx, ERROR_DAMAGED, "has %d vertices, but %s has %d; %s", obj->positions.count,
                    folder->mesh_file, folder->mesh.vertex_count, advice);
    int element_count = folder->mesh_text.elements.count;
    if (obj->elements.count && obj->elements.count != element_count)
        return fail(ctx, ERROR_DAMAGED, "has %d faces and lines, but %s has %d; %s",
                    obj->elements.count, folder->mesh_file, element_count, advice);
    ObjNumbering numbering = obj_match_numbering(&folder->mesh_text, obj);
    if (numbering != NUMBERING_SAME)
        add_odd_frame(numbering == NUMBERING_RESTORED ? &folder->renumbered : &folder->refaced,
                      file);
    return true;
}

static bool read_frame(ObjFolder *folder, const char *file, Clip *clip, int frame) {
    Context *ctx = folder->ctx;
    Arena arena = {0};
    ObjText obj = {.arena = folder->mesh_file ? &arena : folder->arena};
    Scanner in;
    bool ok = scanner_open(ctx, &arena, arena_printf(&arena, "%s/%s", folder->path, file), &in) &&
              obj_parse(&in, "", &obj) && match_mesh(folder, &obj, file);
    if (ok) {
        size_t count = (size_t)obj.positions.count, size = count * sizeof(vec3s);
        if (!clip->positions)
            clip->positions = arena_new(ctx->arena, (size_t)clip->frame_count, size);
        memcpy(clip->positions + (size_t)frame * count, obj.positions.items, size);
    }
    arena_free(&arena);
    return ok || fail_in(ctx, file);
}

static bool read_clip(ObjFolder *folder, const char *name, const ObjFrame *frames, int count) {
    Context *ctx = folder->ctx;
    if (count > MAX_FRAMES)
        return fail(ctx, ERROR_LIMIT, "has %d frames; the limit is %d", count, MAX_FRAMES);
    if (folder->clips.count == MAX_CLIPS)
        return fail(ctx, ERROR_LIMIT, "has more than the limit of %d clips", MAX_CLIPS);
    size_t length = strlen(name);
    while (length && strchr("_-. ", name[length - 1]))
        length--;
    Clip clip = {
        .name = arena_string(ctx->arena, name, length), .frame_count = count, .fps = OBJ_FPS};
    for (int i = 0; i < count; i++) {
        progress(ctx, "reading frames", (double)i / count);
        if (!read_frame(folder, frames[i].file, &clip, i))
            return false;
    }
    LIST_ADD(ctx->arena, folder->clips, clip);
    return true;
}

// Each numbered series is a clip, and a file outside them all is a stray, such as "f1 copy.obj".
// Where there is no series, the files are frames in the order of their names.
static bool read_clips(ObjFolder *folder) {
    ObjFrame *frames = folder->frames.items;
    int count = folder->frames.count, series_count = 0;
    qsort(frames, (size_t)count, sizeof *frames, compare_frames);
    for (int i = 0, length; i < count; i += length) {
        length = series_length(folder, i);
        series_count += length > 1;
    }
    if (!series_count) {
        qsort(frames, (size_t)count, sizeof *frames, compare_indices);
        return read_clip(folder, "", frames, count);
    }
    for (int i = 0, length; i < count; i += length) {
        length = series_length(folder, i);
        if (length == 1)
            note(folder->ctx, "skipped %s, which is not named like the frames", frames[i].file);
        else if (!check_numbers(folder->ctx, &frames[i], length) ||
                 !read_clip(folder, series_count > 1 ? frames[i].series : "", &frames[i], length))
            return false;
    }
    return true;
}

bool read_obj_folder(Context *ctx, const char *path, Scene *scene) {
    const char **names;
    int count;
    if (!folder_list(ctx, path, &names, &count))
        return false;
    Arena arena = {0};
    ObjFolder folder = {.ctx = ctx, .arena = &arena, .path = path};
    for (int i = 0; i < count; i++)
        if (path_has_extension(names[i], ".obj"))
            LIST_ADD(&arena, folder.frames, parse_frame_name(&arena, names[i], i));
    bool ok = folder.frames.count
                  ? read_clips(&folder)
                  : fail(ctx, ERROR_UNSUPPORTED,
                         "is a folder with no OBJ frames or fbx-extract text in it; to read "
                         "other files, name each one");
    note_odd_frames(&folder);
    *scene =
        (Scene){.mesh = folder.mesh, .clips = folder.clips.items, .clip_count = folder.clips.count};
    arena_free(&arena);
    return ok;
}
