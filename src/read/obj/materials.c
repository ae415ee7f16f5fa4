// The materials of an OBJ file, and the colours of its faces: from a texture, their vertices or
// their material.
#include "read/obj/materials.h"

#include "base/text.h"
#include "read/import/linked.h"
#include "read/import/shading.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_LIBRARIES = 64 }; // a line can name a large file, and a file has many lines

typedef struct ObjMaterial {
    const char *name;
    int index;                     // in reading order, which breaks ties
    vec3s colour;                  // sRGB from 0 to 1; negative if it has none
    const char *images[MAP_ROLES]; // the paths of its textures until they are read, or NULL
    ImportMaterial material;       // holds them, and the emission
} ObjMaterial;

// The materials of all the libraries that an OBJ file names.
typedef struct ObjMaterialSet {
    Import *import; // counts what is read against the limits
    Source source;
    LIST(ObjMaterial) materials;
} ObjMaterialSet;

// One number is a grey. The format names no colour space: Blender writes linear light, and other
// programs sRGB.
static bool read_colour(Scanner *in, bool linear, vec3s *colour) {
    if (!scan_floats(in, &colour->x, 1))
        return false;
    colour->y = colour->z = colour->x;
    if (scan_more(in) && !scan_floats(in, &colour->raw[1], 2))
        return false;
    *colour = glms_vec3_maxv(linear ? srgb_from_linear(*colour) : *colour, v3(0, 0, 0));
    return true;
}

// Options such as "-s 1 1 1" may come before the path, which may hold spaces.
static void read_map(Scanner *in, Arena *arena, ObjMaterial *material, MapRole role) {
    TextureMap map = texture_map_upward(NULL);
    float scale[3] = {1, 1, 1}, offset[3] = {0}, other[3];
    while (*in->at == '-') {
        float *numbers = scan_keyword(in, "-s") ? scale : scan_keyword(in, "-o") ? offset : other;
        if (numbers == other) {
            bool clamps = scan_keyword(in, "-clamp");
            if (!clamps)
                scan_skip_word(in);
            if (!scan_keyword(in, "on"))
                scan_skip_word(in);
            else if (clamps)
                map.wrap[0] = map.wrap[1] = WRAP_CLAMP;
        }
        float number;
        for (int i = 0; scan_floats(in, &number, 1); i++)
            numbers[min_int(i, 2)] = number;
    }
    texture_map_place(&map, offset, scale);
    material->material.maps[role] = map;
    material->images[role] = scan_name(in, arena, "");
}

// Only Blender's bump maps are known to hold normals rather than heights.
static bool read_statement(Scanner *in, Arena *arena, bool is_blender, ObjMaterial *material) {
    vec3s emission;
    float number;
    if (scan_keyword(in, "Kd"))
        return read_colour(in, is_blender, &material->colour);
    if (scan_keyword(in, "Ke")) {
        if (read_colour(in, is_blender, &emission))
            material->material.emission = linear_from_srgb(emission);
    } else if (scan_keyword(in, "d")) {
        // Some exporters write 0 for a solid material.
        if (scan_floats(in, &number, 1) && number > 0 && number < 1) {
            material->material.alpha = number;
            material->material.alpha_mode = ALPHA_BLEND;
        }
    } else if (scan_keyword(in, "map_Kd")) {
        read_map(in, arena, material, MAP_BASE);
    } else if (scan_keyword(in, "map_Ke")) {
        read_map(in, arena, material, MAP_EMISSION);
    } else if (scan_keyword(in, "map_d")) {
        read_map(in, arena, material, MAP_OPACITY);
    } else if (scan_keyword(in, "map_Pr")) {
        read_map(in, arena, material, MAP_ROUGHNESS);
    } else if (scan_keyword(in, "norm") || (is_blender && scan_keyword(in, "map_Bump"))) {
        read_map(in, arena, material, MAP_NORMAL);
    }
    return true;
}

static bool read_library(ObjMaterialSet *set, const char *name) {
    Arena *arena = set->import->arena;
    Bytes bytes;
    if (!linked_search(set->import, &set->source, name, &bytes))
        return false;
    Scanner in = scanner_new(set->import->ctx, text_decode(arena, bytes));
    bool is_blender = text_starts_any_case(in.at, "# Blender");
    ObjMaterial *material = NULL;
    while (scan_line(&in)) {
        if (scan_keyword(&in, "newmtl")) {
            int index = set->materials.count;
            LIST_ADD(arena, set->materials,
                     (ObjMaterial){.name = scan_name(&in, arena, ""),
                                   .index = index,
                                   .colour = v3(-1, -1, -1),
                                   .material = material_new("", v3(1, 1, 1))});
            material = &set->materials.items[index];
        } else if (material && !read_statement(&in, arena, is_blender, material)) {
            return false;
        }
    }
    return true;
}

// A line may name several libraries, and a name may hold spaces: each ends at its ".mtl".
static void read_libraries(ObjMaterialSet *set, const ObjText *obj) {
    int count = 0;
    for (int i = 0; i < obj->libraries.count; i++) {
        for (const char *start = obj->libraries.items[i]; *start && count < MAX_LIBRARIES;
             count++) {
            const char *end = start;
            while (*end && !text_starts_any_case(end, ".mtl "))
                end++;
            end += *end ? strlen(".mtl") : 0;
            const char *name = arena_string(set->import->arena, start, (size_t)(end - start));
            if (!read_library(set, name))
                note(set->import->ctx, "skipped some colours: %.200s: %s", linked_name(name),
                     error_line(set->import->ctx));
            start = end + strspn(end, " ");
        }
    }
}

static int compare_names(const void *a, const void *b) {
    return strcmp(((const ObjMaterial *)a)->name, ((const ObjMaterial *)b)->name);
}

static int compare_materials(const void *a, const void *b) {
    int order = compare_names(a, b);
    return order ? order : ((const ObjMaterial *)a)->index - ((const ObjMaterial *)b)->index;
}

// A texture replaces the colour, which Blender leaves at grey beside one.
static void read_textures(ObjMaterialSet *set, ObjMaterial *from) {
    ImportMaterial *material = &from->material;
    material->plain = from->colour.x < 0 ? DEFAULT_COLOUR : colour_pack(from->colour);
    for (MapRole role = 0; role < MAP_ROLES; role++) {
        if (!from->images[role])
            continue;
        TextureMap map = material->maps[role];
        if (texture_allow(set->import))
            map.texture = texture_for_role(
                set->import, linked_texture(set->import, &set->source, from->images[role]), role);
        from->images[role] = NULL;
        if (role == MAP_OPACITY)
            material_set_opacity(material, map);
        else if (role == MAP_ROUGHNESS)
            material_set_roughness(material, map);
        else
            material->maps[role] = map;
        if (role == MAP_EMISSION)
            material->emission = glms_vec3_broadcast(map.texture ? 1 : 0);
    }
}

ObjPaint obj_paint(Context *ctx, Arena *arena, const ObjText *obj, const char *path) {
    ObjMaterialSet set = {.import = NEW(arena, Import, 1), .source = {.path = path}};
    *set.import = (Import){.ctx = ctx, .arena = arena};
    ObjPaint paint = {obj, NEW(arena, const ObjMaterial *, obj->parts.count), set.import};
    read_libraries(&set, obj);
    ObjMaterial *materials = set.materials.items;
    if (!materials)
        return paint;
    qsort(materials, (size_t)set.materials.count, sizeof *materials, compare_materials);
    size_t count = 1; // the first of each name
    for (int i = 1; i < set.materials.count; i++)
        if (compare_names(&materials[i], &materials[count - 1]))
            materials[count++] = materials[i];
    for (int p = 0; p < obj->parts.count; p++) {
        ObjMaterial wanted = {.name = obj->parts.items[p].material};
        ObjMaterial *found = bsearch(&wanted, materials, count, sizeof *materials, compare_names);
        if (found)
            read_textures(&set, found);
        paint.materials[p] = found;
    }
    return paint;
}

// Each vertex's own colour, or else its material's.
static vec3s mean_colour(const ObjText *obj, const ObjMaterial *material, const ObjCorner *corners,
                         int count, uint32_t otherwise) {
    vec3s sum = v3(0, 0, 0);
    for (int i = 0; i < count; i++) {
        vec3s colour = obj->colours.items[corners[i].vertex];
        if (colour.x < 0 && material)
            colour = material->colour;
        if (colour.x < 0)
            return colour_unpack(otherwise);
        sum = glms_vec3_add(sum, colour);
    }
    return glms_vec3_divs(sum, (float)count);
}

static ImportMaterial part_material(const ObjPaint *paint, int part) {
    return part >= 0 && paint->materials[part] ? paint->materials[part]->material
                                               : material_default();
}

FacePaint obj_paint_corners(const ObjPaint *paint, int part, const ObjCorner *corners, int count,
                            uint32_t otherwise) {
    const ObjText *obj = paint->obj;
    vec3s colour =
        mean_colour(obj, part < 0 ? NULL : paint->materials[part], corners, count, otherwise);
    FaceAttributes face = {.coloured = true, .colour = glms_vec4(colour, 1)};
    for (int role = 0; role < MAP_ROLES && count >= 3 && corners[0].uv >= 0; role++) {
        face.mapped[role] = true;
        for (int i = 0; i < 3; i++)
            face.uvs[role][i] = obj->uvs.items[corners[corners[i].uv < 0 ? 0 : i].uv];
    }
    ImportMaterial material = part_material(paint, part);
    FacePaint painted = paint_face(&material, &face);
    painted.use.tinted = colour_pack(colour) != material.plain;
    return painted;
}

Material obj_material(const ObjPaint *paint, int part, MaterialUse use) {
    ImportMaterial from = part_material(paint, part);
    Material material = import_shading(paint->import, &from, use);
    material.name =
        arena_printf(paint->import->ctx->arena, "%.200s", paint->obj->parts.items[part].material);
    return material;
}
