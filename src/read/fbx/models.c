// FBX's models as nodes: the whole chain of pivots, offsets and rotations, and inherited scale.
#include "read/fbx/models.h"

const char *const FBX_PROPERTY_NAMES[FBX_PROPERTY_COUNT] = {
    "Lcl Translation", "Lcl Rotation",  "Lcl Scaling",  "RotationOffset",
    "RotationPivot",   "ScalingOffset", "ScalingPivot",
};

// The axes in the order that they are applied: XYZ, XZY, YZX, YXZ, ZXY, ZYX.
static const int EULER_ORDERS[][3] = {{0, 1, 2}, {0, 2, 1}, {1, 2, 0},
                                      {1, 0, 2}, {2, 0, 1}, {2, 1, 0}};

Affine fbx_euler(const double degrees[3], int order) {
    Affine rotation = AFFINE_IDENTITY;
    for (int i = 0; i < 3; i++) {
        int axis = EULER_ORDERS[order][i];
        if (degrees[axis] != 0)
            rotation =
                affine_mul(affine_rotation(axis, fmod(degrees[axis], 360) * (PI / 180)), rotation);
    }
    return rotation;
}

static Affine euler_property(const FbxObject *object, const char *name) {
    double degrees[3];
    fbx_get_vector(object, name, 0, degrees);
    return fbx_euler(degrees, 0);
}

Affine fbx_geometric_transform(const FbxObject *model) {
    double offset[3], scale[3];
    fbx_get_vector(model, "GeometricTranslation", 0, offset);
    fbx_get_vector(model, "GeometricScaling", 1, scale);
    Affine geometric = affine_mul(euler_property(model, "GeometricRotation"),
                                  affine_scaling(scale[0], scale[1], scale[2]));
    for (int row = 0; row < 3; row++)
        geometric.m[row][3] = offset[row];
    return geometric;
}

static Affine rotation_of(const FbxModel *model) {
    versors q = model->current.rotation;
    Affine rotation = model->current.layered
                          ? affine_from_trs((double[]){0, 0, 0}, (double[]){q.x, q.y, q.z, q.w},
                                            (double[]){1, 1, 1})
                          : fbx_euler(model->current.values[FBX_ROTATION], model->rotation_order);
    return affine_mul(affine_mul(model->pre_rotation, rotation), model->inverse_post_rotation);
}

// Read from the right, a model's transform is
//     T * Roffset * Rpivot * Rpre * R * Rpost^-1 * Rpivot^-1 * Soffset * Spivot * S * Spivot^-1
Affine fbx_evaluate_model(FbxModel *model) {
    double(*v)[3] = model->current.values, pivot_offset[3];
    for (int i = 0; i < 3; i++) {
        pivot_offset[i] = v[FBX_SCALING_OFFSET][i] +
                          v[FBX_SCALING_PIVOT][i] * (1 - v[FBX_SCALING][i]) -
                          v[FBX_ROTATION_PIVOT][i];
        model->scale[i] = v[FBX_SCALING][i] * (model->scale_from ? model->scale_from->scale[i] : 1);
    }
    Affine local = rotation_of(model);
    bool compensates_parent_scale = model->parent && model->inherit != FBX_INHERIT_MATRIX;
    for (int row = 0; row < 3; row++) {
        double *r = local.m[row], parent = compensates_parent_scale ? model->parent->scale[row] : 1;
        r[3] = v[FBX_TRANSLATION][row] + v[FBX_ROTATION_OFFSET][row] + v[FBX_ROTATION_PIVOT][row] +
               r[0] * pivot_offset[0] + r[1] * pivot_offset[1] + r[2] * pivot_offset[2];
        for (int column = 0; column < 3; column++)
            r[column] *= model->scale[column] / (fabs(parent) > 1e-9 ? parent : 1);
    }
    return local;
}

static FbxModel new_model(const FbxObject *object, int node) {
    FbxModel model = {.node = node,
                      .object = object,
                      .pre_rotation = AFFINE_IDENTITY,
                      .inverse_post_rotation = AFFINE_IDENTITY};
    for (int m = 0; m < FBX_PROPERTY_COUNT; m++)
        fbx_get_vector(object, FBX_PROPERTY_NAMES[m], m == FBX_SCALING, model.unanimated.values[m]);
    model.current = model.unanimated;
    int inherit = import_index(fbx_get(object, "InheritType", -1), FBX_INHERIT_NONE + 1);
    model.inherit = inherit < 0 ? FBX_INHERIT_MATRIX : (FbxInherit)inherit;
    if (fbx_get(object, "RotationActive", 1) && !fbx_get(object, "RotationSpaceForLimitOnly", 0)) {
        int order = import_index(fbx_get(object, "RotationOrder", 0), COUNT_OF(EULER_ORDERS));
        model.rotation_order = max_int(order, 0);
        model.pre_rotation = euler_property(object, "PreRotation");
        model.inverse_post_rotation = affine_inverse(euler_property(object, "PostRotation"));
    }
    return model;
}

static void find_parent(FbxModel *model, ImportNode *node) {
    const FbxLink *link = fbx_find(model->object->parents.first, "Model", NULL);
    while (link && !fbx_string_is(link->record, 0, "OO")) // others are look-ats or properties
        link = fbx_find(link->next, "Model", NULL);
    model->parent = link ? link->object->model : NULL;
    node->parent = link ? model->parent->node : NO_NODE;
}

// Maya hides a branch by visibility or by a display layer, and 3ds Max one model by "Show". Riggers
// hide bones only to get them out of the way, so what those carry stays.
static void find_visibility(const FbxModel *model, ImportNode *node) {
    const FbxObject *object = model->object;
    const FbxLink *layer = fbx_find(object->parents.first, "CollectionExclusive", "DisplayLayer");
    if (!node->bone && (fbx_get(object, "Visibility", 1) <= 0 || fbx_get(object, "Show", 1) == 0 ||
                        (layer && fbx_get(layer->object, "Show", 1) == 0)))
        node->visibility = NODE_HIDDEN;
    node->shows_alone = node->bone || fbx_get(object, "Visibility Inheritance", 1) == 0 ||
                        (model->parent && fbx_get(model->parent->object, "Show", 1) == 0);
}

// A level-of-detail group's children are alternatives, the finest first. That one is wanted even if
// the camera was too far away for it when the file was saved.
static void mark_coarse_levels(Import *import, const FbxObject *group) {
    NodeVisibility visibility = NODE_SHOWN;
    FOR_EACH_CONNECTED(link, group, "Model", NULL) {
        import->nodes.items[link->object->model->node].visibility = visibility;
        visibility = NODE_COARSE;
    }
}

bool fbx_read_models(Fbx *fbx, FbxModels *models) {
    Import *import = fbx->import;
    LIST(FbxModel *) all = {0};
    for (int i = 0; i < fbx->object_count; i++) {
        FbxObject *object = &fbx->objects[i];
        if (!fbx_is(object, "Model", NULL))
            continue;
        FbxModel model = new_model(object, import->nodes.count);
        object->model = COPY(import->arena, &model, 1);
        LIST_ADD(import->arena, all, object->model);
        bool bone = fbx_is(object, "Model", "LimbNode") || fbx_is(object, "Model", "Limb") ||
                    fbx_is(object, "Model", "Root");
        if (!import_add_node(import, (ImportNode){.name = fbx_name(fbx, object), .bone = bone}))
            return false;
    }
    for (int n = 0; n < all.count; n++) {
        find_parent(all.items[n], &import->nodes.items[n]);
        find_visibility(all.items[n], &import->nodes.items[n]);
    }
    for (int n = 0; n < all.count; n++)
        if (fbx_is(all.items[n]->object, "Model", "LodGroup"))
            mark_coarse_levels(import, all.items[n]->object);
    const int *order = import_order(import);
    if (!order)
        return false;
    *models = (FbxModels){all.count, NEW(import->arena, FbxModel *, all.count)};
    for (int i = 0; i < all.count; i++) {
        FbxModel *model = models->items[i] = all.items[order[i]];
        if (model->parent && model->inherit != FBX_INHERIT_MATRIX)
            model->scale_from =
                model->inherit == FBX_INHERIT_PER_AXIS ? model->parent : model->parent->scale_from;
        import->nodes.items[model->node].local = fbx_evaluate_model(model);
    }
    return true;
}
