// The colours of an OBJ file's faces: from their vertices, or from the materials in its .mtl files.
#include "read/obj_paint.h"

#include "base/file.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_LIBRARIES = 64 }; // a line can name a large file, and a file has many lines

typedef struct Material {
    const char *name;
    int place;    // among all that were read
    vec3s colour; // sRGB from 0 to 1; negative if it has none
} Material;

typedef struct Shelf {
    Context *ctx;
    Arena *arena;
    const char *folder;
    LIST(Material) materials;
} Shelf;

// Files name the paths of the machine that made them. Only the OBJ's own folder is searched.
static const char *beside(const Shelf *shelf, const char *path) {
    for (const char *c = path; *c; c++)
        if (*c == '/' || *c == '\\')
            path = c + 1;
    return arena_printf(shelf->arena, "%s/%s", shelf->folder, path);
}

static float linear_to_srgb(float value) {
    return value <= 0.0031308f ? 12.92f * value : 1.055f * powf(value, 1 / 2.4f) - 0.055f;
}

// One number is a grey. The format names no colour space: Blender writes linear light, and other
// programs what the screen shows.
static bool read_diffuse(Scanner *in, bool linear, vec3s *colour) {
    if (!scan_floats(in, &colour->x, 1))
        return false;
    colour->y = colour->z = colour->x;
    if (scan_more(in) && !scan_floats(in, &colour->raw[1], 2))
        return false;
    for (int i = 0; i < 3; i++)
        colour->raw[i] = fmaxf(linear ? linear_to_srgb(colour->raw[i]) : colour->raw[i], 0);
    return true;
}

static bool read_library(Shelf *shelf, const char *name) {
    Scanner in;
    if (!path_has_extension(name, ".mtl"))
        return fail(shelf->ctx, "is not named .mtl");
    if (!scanner_open(shelf->ctx, shelf->arena, beside(shelf, name), &in))
        return false;
    bool linear = text_starts_any_case(in.at, "# Blender");
    Material *material = NULL;
    while (scan_line(&in)) {
        if (scan_keyword(&in, "newmtl")) {
            int place = shelf->materials.count;
            LIST_ADD(shelf->arena, shelf->materials,
                     (Material){.name = scan_name(&in, shelf->arena, ""),
                                .place = place,
                                .colour = v3(-1, -1, -1)});
            material = &shelf->materials.items[place];
        } else if (material && scan_keyword(&in, "Kd")) {
            if (!read_diffuse(&in, linear, &material->colour))
                return false;
        }
    }
    return true;
}

// A line may name several libraries, and a name may hold spaces: each ends at its ".mtl".
static void read_libraries(Shelf *shelf, const ObjText *obj) {
    int count = 0;
    for (int i = 0; i < obj->libraries.count; i++) {
        for (const char *start = obj->libraries.items[i]; *start && count < MOST_LIBRARIES;
             count++) {
            const char *end = start;
            while (*end && !text_starts_any_case(end, ".mtl "))
                end++;
            end += *end ? strlen(".mtl") : 0;
            const char *name = arena_string(shelf->arena, start, (size_t)(end - start));
            if (!read_library(shelf, name))
                note(shelf->ctx, "skipped the colours in %.200s: %s", name, shelf->ctx->error);
            start = end + strspn(end, " ");
        }
    }
}

static int compare_names(const void *a, const void *b) {
    return strcmp(((const Material *)a)->name, ((const Material *)b)->name);
}

static int compare_materials(const void *a, const void *b) {
    int order = compare_names(a, b);
    return order ? order : ((const Material *)a)->place - ((const Material *)b)->place;
}

ObjPaint obj_paint(Context *ctx, Arena *arena, const ObjText *obj, const char *folder) {
    Shelf shelf = {.ctx = ctx, .arena = arena, .folder = folder};
    ObjPaint paint = {obj, NEW(arena, const Material *, obj->parts.count)};
    read_libraries(&shelf, obj);
    Material *materials = shelf.materials.items;
    if (!materials)
        return paint;
    qsort(materials, (size_t)shelf.materials.count, sizeof *materials, compare_materials);
    size_t count = 1; // the first of each name
    for (int i = 1; i < shelf.materials.count; i++)
        if (compare_names(&materials[i], &materials[count - 1]))
            materials[count++] = materials[i];
    for (int p = 0; p < obj->parts.count; p++) {
        Material wanted = {.name = obj->parts.items[p].material};
        paint.materials[p] = bsearch(&wanted, materials, count, sizeof *materials, compare_names);
    }
    return paint;
}

uint32_t obj_colour(const ObjPaint *paint, int part, const ObjCorner *corners, int count,
                    uint32_t otherwise) {
    const Material *material = part < 0 ? NULL : paint->materials[part];
    vec3s sum = v3(0, 0, 0);
    for (int i = 0; i < count; i++) {
        vec3s colour = paint->obj->colours.items[corners[i].vertex];
        if (colour.x < 0 && material)
            colour = material->colour;
        if (colour.x < 0)
            return otherwise;
        sum = glms_vec3_add(sum, colour);
    }
    uint32_t rgb = 0;
    for (int i = 0; i < 3; i++)
        rgb = rgb << 8 | (uint32_t)roundf(255 * glm_clamp(sum.raw[i] / count, 0, 1));
    return rgb;
}
