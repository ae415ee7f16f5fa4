// Reads FBX's skins and blend shapes.
#ifndef LOPE_READ_FBX_DEFORMERS_H
#define LOPE_READ_FBX_DEFORMERS_H

#include "read/fbx/objects.h"

// An in-between: the value of a blend channel at which one shape has its full weight.
typedef struct FbxInBetween {
    double percent;
    int shape; // or -1 for the base mesh, at 0%
} FbxInBetween;

// A blend shape's channel, which passes through one shape or several.
typedef struct FbxBlendChannel {
    const char *property;       // of the object that has it
    double unanimated, current; // percent
    int first_morph_channel, shape_count;
    FbxInBetween *in_betweens;    // shape_count + 1 of them, ascending
    struct FbxBlendChannel *next; // in FBX 7.1 a mesh has all of its channels itself
} FbxBlendChannel;

bool fbx_read_deformers(Fbx *fbx, FbxObject *geometry, Affine geometric, ImportMesh *mesh);
// The weights of a channel's shapes at `current`.
void fbx_channel_weights(const FbxBlendChannel *channel, float *weights);

#endif
