// Parses the statements of an OBJ file that a figure needs, and skips the rest.
#include "read/obj/parse.h"

typedef struct ObjParser {
    Scanner *in;
    ObjText *obj;
    int first_vertex, first_uv, first_normal; // of this file
    ObjPart part;
    bool part_listed;
    bool has_objects; // then groups, which some exporters make for each material, name no mesh
} ObjParser;

// After x y z may come a weight, which only curves use, or a colour.
static bool parse_vertex(Scanner *in, ObjText *obj) {
    vec3s position, colour = v3(-1, -1, -1);
    float extra[4];
    int count = 0;
    if (!scan_floats(in, position.raw, 3))
        return false;
    while (count < COUNT_OF(extra) && scan_more(in))
        if (!scan_floats(in, &extra[count++], 1))
            return false;
    if (count >= 3) {
        colour = v3(extra[0], extra[1], extra[2]);
        if (glms_vec3_max(colour) >= 2) // bytes, rather than a colour a little too bright
            colour = glms_vec3_divs(colour, 255);
    }
    if (obj->positions.count == MAX_VERTICES)
        return fail(in->ctx, ERROR_LIMIT, "has more than the limit of %d vertices", MAX_VERTICES);
    LIST_ADD(obj->arena, obj->positions, position);
    LIST_ADD(obj->arena, obj->colours, colour);
    return true;
}

// Exporters write "nan" for the texture coordinates and normals of flat faces. That spoils no
// shape.
static vec3s parse_attribute(Scanner *in, int width) {
    vec3s value = v3(0, 0, 0);
    for (int i = 0; i < width && scan_more(in); i++)
        if (!scan_floats(in, &value.raw[i], 1))
            break;
    return value;
}

// OBJ indices count up from 1 at the file's first item, or back from -1 at its latest. Gives -1 for
// one that is out of range.
static int resolve_index(int number, int first, int end) {
    int index = number < 0 ? end + number : first + number - 1;
    return index >= first && index < end ? index : -1;
}

// "v", "v/vt", "v//vn" or "v/vt/vn".
static bool parse_corner(ObjParser *parser, ObjCorner *corner) {
    Scanner *in = parser->in;
    const ObjText *obj = parser->obj;
    int numbers[3] = {0};
    if (!scan_integer(in, &numbers[0]))
        return false;
    for (int i = 1; i < 3 && *in->at == '/'; i++) {
        bool given = in->at[1] == '-' || (in->at[1] >= '0' && in->at[1] <= '9');
        scan_character(in, '/');
        if (given && !scan_integer(in, &numbers[i]))
            return false;
    }
    corner->vertex = resolve_index(numbers[0], parser->first_vertex, obj->positions.count);
    corner->uv = resolve_index(numbers[1], parser->first_uv, obj->uvs.count);
    corner->normal = resolve_index(numbers[2], parser->first_normal, obj->normals.count);
    if (corner->vertex < 0)
        return scan_fail(in, ERROR_DAMAGED, "there is no vertex %d among the %d above it",
                         numbers[0], obj->positions.count - parser->first_vertex);
    return true;
}

typedef enum { ELEMENT_POINT, ELEMENT_LINE, ELEMENT_FACE } ObjElementKind;

// A point takes one corner, and the others take the rest of the line.
static bool parse_element(ObjParser *parser, ObjElementKind kind) {
    bool is_face = kind == ELEMENT_FACE;
    int max_corners = kind == ELEMENT_POINT ? 1 : INT32_MAX;
    ObjText *obj = parser->obj;
    if (!parser->part_listed)
        LIST_ADD(obj->arena, obj->parts, parser->part);
    parser->part_listed = true;
    ObjElement element = {.first = obj->corners.count, .part = obj->parts.count - 1};
    for (; element.count < max_corners && scan_more(parser->in); element.count++) {
        ObjCorner corner;
        if (!parse_corner(parser, &corner))
            return false;
        if (obj->corners.count == 4 * MAX_FACES)
            return fail(parser->in->ctx, ERROR_LIMIT, "has more than the limit of %d faces",
                        MAX_FACES);
        LIST_ADD(obj->arena, obj->corners, corner);
    }
    // Old versions of Blender write a loose edge as a face of two corners.
    element.is_face = is_face && element.count > 2;
    if (element.count < 1 + is_face)
        return scan_expected(parser->in, "a vertex's number");
    LIST_ADD(obj->arena, obj->elements, element);
    return true;
}

static void parse_name(ObjParser *parser, const char **name) {
    *name = scan_name(parser->in, parser->obj->arena, "");
    parser->part_listed = false;
}

static bool parse_statement(ObjParser *parser) {
    Scanner *in = parser->in;
    ObjText *obj = parser->obj;
    if (scan_keyword(in, "v"))
        return parse_vertex(in, obj);
    if (scan_keyword(in, "f"))
        return parse_element(parser, ELEMENT_FACE);
    if (scan_keyword(in, "l"))
        return parse_element(parser, ELEMENT_LINE);
    if (scan_keyword(in, "p")) {
        while (scan_more(in))
            if (!parse_element(parser, ELEMENT_POINT))
                return false;
    } else if (scan_keyword(in, "vt")) {
        vec3s uv = parse_attribute(in, 2);
        LIST_ADD(obj->arena, obj->uvs, (vec2s){{uv.x, uv.y}});
    } else if (scan_keyword(in, "vn")) {
        LIST_ADD(obj->arena, obj->normals, parse_attribute(in, 3));
    } else if (scan_keyword(in, "o")) {
        parser->has_objects = true;
        parse_name(parser, &parser->part.mesh);
    } else if (!parser->has_objects && scan_keyword(in, "g")) {
        parse_name(parser, &parser->part.mesh);
    } else if (scan_keyword(in, "usemtl")) {
        parse_name(parser, &parser->part.material);
    } else if (scan_keyword(in, "mtllib")) {
        LIST_ADD(obj->arena, obj->libraries, scan_name(in, obj->arena, ""));
    } else if (scan_keyword(in, "curv") || scan_keyword(in, "surf")) {
        note(in->ctx, "skipped free-form curves and surfaces; convert them to meshes to keep them");
    }
    return true;
}

bool obj_parse(Scanner *in, const char *name, ObjText *obj) {
    ObjParser parser = {
        .in = in,
        .obj = obj,
        .first_vertex = obj->positions.count,
        .first_uv = obj->uvs.count,
        .first_normal = obj->normals.count,
        .part = {.mesh = name, .material = ""},
    };
    while (scan_line(in))
        if (!parse_statement(&parser))
            return false;
    if (obj->positions.count == parser.first_vertex)
        return fail(in->ctx, ERROR_UNSUPPORTED,
                    "has no vertices (lines that start with \"v\"); export it again as "
                    "Wavefront OBJ, with the figure selected");
    return true;
}
