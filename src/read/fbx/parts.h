// The parts of the FBX reader that turn objects into a rig.
#ifndef LOPE_READ_FBX_PARTS_H
#define LOPE_READ_FBX_PARTS_H

#include "read/fbx/objects.h"

// The properties that place a model, and that curves can drive.
typedef enum FbxMotion {
    FBX_TRANSLATION,
    FBX_ROTATION, // degrees
    FBX_SCALING,
    FBX_ROTATION_OFFSET,
    FBX_ROTATION_PIVOT,
    FBX_SCALING_OFFSET,
    FBX_SCALING_PIVOT,
    FBX_MOTION_COUNT,
} FbxMotion;

extern const char *const FBX_MOTION_NAMES[FBX_MOTION_COUNT];

// How a model takes on its parent's scale.
typedef enum FbxInherit {
    FBX_INHERIT_PER_AXIS, // along its own axes, so that it never shears
    FBX_INHERIT_MATRIX,   // as a product of matrices
    FBX_INHERIT_NONE,     // not at all: Maya's "segment scale compensate"
} FbxInherit;

typedef struct FbxPose {
    double values[FBX_MOTION_COUNT][3];
    bool layered; // layers have been multiplied into `turn`, which replaces the angles
    versors turn;
} FbxPose;

// A node of the rig.
typedef struct FbxModel {
    int node;
    const FbxObject *object;
    const struct FbxModel *parent;
    const struct FbxModel *scale_from; // the ancestor whose scale it multiplies into its own
    FbxInherit inherit;
    int rotation_order;
    Affine before, after; // the pre-rotation, and the inverse of the post-rotation
    FbxPose still, now;
    double scale[3]; // as it was last placed
} FbxModel;

// A place on a slider at which one shape is whole.
typedef struct FbxStop {
    double percent;
    int shape; // or -1 for the plain mesh, at 0%
} FbxStop;

// A blend shape's slider, which passes through one shape or several.
typedef struct FbxChannel {
    const char *property; // of the object that has it
    double still, now;    // percent
    int first_dial, shape_count;
    FbxStop *stops;          // shape_count + 1 of them, rising
    struct FbxChannel *next; // in FBX 7.1 a mesh has all of its sliders itself
} FbxChannel;

typedef struct FbxModels {
    int count;
    FbxModel **items; // each after its parent
} FbxModels;

// Adds a node for each model.
bool fbx_read_models(Fbx *fbx, FbxModels *models);
// The local transform of `now`. The parent must have been placed first.
Affine fbx_place_model(FbxModel *model);
Affine fbx_euler(const double degrees[3], int order);
// What moves a model's geometry and not its children.
Affine fbx_geometric_transform(const FbxObject *model);

// Adds the mesh of a model that has one.
bool fbx_read_mesh(Fbx *fbx, const FbxObject *model);
bool fbx_read_deformers(Fbx *fbx, FbxObject *geometry, Affine geometric, ImportMesh *mesh);
// The weights of a channel's shapes at `now`.
void fbx_channel_weights(const FbxChannel *channel, float *weights);
const Paint *fbx_read_material(Fbx *fbx, FbxObject *material);

bool fbx_read_takes(Fbx *fbx, FbxModels models, double fps);

static inline vec3s fbx_vector(FbxNumbers numbers, int index) {
    const double *xyz = numbers.items + 3 * index;
    return v3((float)xyz[0], (float)xyz[1], (float)xyz[2]);
}

#endif
