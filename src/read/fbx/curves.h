// FBX's animation curves: one number over time, stepped, linear or cubic from key to key.
#ifndef LOPE_READ_FBX_CURVES_H
#define LOPE_READ_FBX_CURVES_H

#include "read/fbx/objects.h"

// What a curve does before its first key or after its last.
typedef struct FbxExtrapolation {
    int kind;       // FBX's letter: Constant, Keep slope, Repeat, Mirror, or Add up the repeats
    double repeats; // after which it holds
} FbxExtrapolation;

typedef struct FbxCurve {
    ImportKeys keys;
    const double *values;
    struct FbxTangents *tangents; // per key
    FbxExtrapolation before, after;
} FbxCurve;

// Sets object->curve, unless it has no keys.
bool fbx_read_curve(Fbx *fbx, FbxObject *object);
double fbx_curve_at(const FbxCurve *curve, double time);

#endif
