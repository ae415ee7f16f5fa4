// The colours of an OBJ file's faces: from a texture, their vertices or their material.
#ifndef LOPE_READ_OBJ_MATERIALS_H
#define LOPE_READ_OBJ_MATERIALS_H

#include "read/obj/parse.h"

typedef struct ObjPaint {
    const ObjText *obj;
    const struct ObjMaterial **materials; // per part; NULL where it has none
} ObjPaint;

// A library that is missing or damaged costs only its colours, and a note.
ObjPaint obj_paint(Context *ctx, Arena *arena, const ObjText *obj, const char *path);
// The mean colour over some corners of a part, which may be -1; `otherwise` if they have none.
uint32_t obj_colour(const ObjPaint *paint, int part, const ObjCorner *corners, int count,
                    uint32_t otherwise);

#endif
