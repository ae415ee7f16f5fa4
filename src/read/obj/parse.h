// What an OBJ file says, before its faces become a figure.
#ifndef LOPE_READ_OBJ_PARSE_H
#define LOPE_READ_OBJ_PARSE_H

#include "read/text/scanner.h"
#include "scene/scene.h"

typedef struct ObjCorner {
    int vertex;
    int uv, normal; // or -1
} ObjCorner;

// A face, or a path of lines. A path of one corner is a dot.
typedef struct ObjElement {
    int first, count; // corners
    int part;
    bool is_face;
} ObjElement;

typedef struct ObjPart {
    const char *mesh, *material;
} ObjPart;

// Start one as `ObjText obj = {.arena = arena}`.
typedef struct ObjText {
    Arena *arena;
    LIST(vec3s) positions;
    LIST(vec3s) colours; // per vertex, sRGB from 0 to 1; negative where it has none
    LIST(vec2s) uvs;
    LIST(vec3s) normals;
    LIST(ObjCorner) corners;
    LIST(ObjElement) elements;
    LIST(ObjPart) parts;
    LIST(const char *) libraries; // .mtl files
} ObjText;

// Adds a file to those read before. Its faces belong to a mesh called `name` until it names one.
bool obj_parse(Scanner *in, const char *name, ObjText *obj);

// Makes the mesh, in the context's arena. Materials and textures are looked for beside `path`.
bool obj_mesh(Context *ctx, const ObjText *obj, const char *path, Mesh *mesh);

#endif
