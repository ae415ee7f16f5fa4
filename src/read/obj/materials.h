// The materials of an OBJ file, and the colours of its faces: from a texture, their vertices or
// their material.
#ifndef LOPE_READ_OBJ_MATERIALS_H
#define LOPE_READ_OBJ_MATERIALS_H

#include "read/import/import.h"
#include "read/obj/parse.h"

typedef struct ObjPaint {
    const ObjText *obj;
    const struct ObjMaterial **materials; // per part; NULL where it has none
    Import *import;                       // that read their images
} ObjPaint;

// A library that is missing or damaged costs only its colours, and a note.
ObjPaint obj_paint(Context *ctx, Arena *arena, const ObjText *obj, const char *path);
// Paints some corners of a part, which may be -1. The colour is their mean, or `otherwise` if they
// have none, and the UVs are those of the first three.
FacePaint obj_paint_corners(const ObjPaint *paint, int part, const ObjCorner *corners, int count,
                            uint32_t otherwise);
// A part's material, as its triangles use it.
Material obj_material(const ObjPaint *paint, int part, MaterialUse use);

#endif
