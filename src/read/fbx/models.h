// FBX's models, which are the nodes of its hierarchy, and their transforms.
#ifndef LOPE_READ_FBX_MODELS_H
#define LOPE_READ_FBX_MODELS_H

#include "read/fbx/objects.h"

// The properties that make up a model's transform, and that curves can drive.
typedef enum FbxTransformProperty {
    FBX_TRANSLATION,
    FBX_ROTATION, // degrees
    FBX_SCALING,
    FBX_ROTATION_OFFSET,
    FBX_ROTATION_PIVOT,
    FBX_SCALING_OFFSET,
    FBX_SCALING_PIVOT,
    FBX_PROPERTY_COUNT,
} FbxTransformProperty;

extern const char *const FBX_PROPERTY_NAMES[FBX_PROPERTY_COUNT];

// How a model takes on its parent's scale.
typedef enum FbxInherit {
    FBX_INHERIT_PER_AXIS, // along its own axes, so that it never shears
    FBX_INHERIT_MATRIX,   // as a product of matrices
    FBX_INHERIT_NONE,     // not at all: Maya's "segment scale compensate"
} FbxInherit;

typedef struct FbxPose {
    double values[FBX_PROPERTY_COUNT][3];
    bool layered; // layers have been multiplied into `rotation`, which replaces the angles
    versors rotation;
} FbxPose;

// A node of the import.
typedef struct FbxModel {
    int node;
    const FbxObject *object;
    const struct FbxModel *parent;
    const struct FbxModel *scale_from; // the ancestor whose scale it multiplies into its own
    FbxInherit inherit;
    int rotation_order;
    Affine pre_rotation, inverse_post_rotation;
    FbxPose unanimated, current;
    double scale[3]; // as of the last fbx_evaluate_model()
} FbxModel;

typedef struct FbxModels {
    int count;
    FbxModel **items; // each after its parent
} FbxModels;

// Adds a node for each model.
bool fbx_read_models(Fbx *fbx, FbxModels *models);
// The local transform of `current`. The parent must have been evaluated first.
Affine fbx_evaluate_model(FbxModel *model);
Affine fbx_euler(const double degrees[3], int order);
// What moves a model's geometry and not its children.
Affine fbx_geometric_transform(const FbxObject *model);

#endif
