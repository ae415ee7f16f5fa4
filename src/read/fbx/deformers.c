// FBX's deformers: skins and blend shapes.
#include "read/fbx/parts.h"

static bool read_matrix(Fbx *fbx, const FbxObject *cluster, const char *name, Affine *matrix) {
    FbxNumbers numbers;
    if (!fbx_array(fbx->rig, cluster->record, name, &numbers))
        return false;
    *matrix = numbers.count >= 16 ? affine_from_columns(numbers.items) : (Affine){0};
    return true;
}

// A cluster is one bone's share of a skin. Its Transform leads from the mesh to the bone, and its
// TransformLink from the bone to the world, both as they were at binding.
static bool read_cluster(Fbx *fbx, const FbxObject *cluster, RigMesh *mesh) {
    Rig *rig = fbx->rig;
    const FbxObject *bone = fbx_part(cluster, "Model", NULL);
    if (!bone)
        return true;
    FbxNumbers vertices, weights;
    Affine to_bone, to_world;
    if (!fbx_array(rig, cluster->record, "Indexes", &vertices) ||
        !fbx_array(rig, cluster->record, "Weights", &weights) ||
        !read_matrix(fbx, cluster, "Transform", &to_bone) ||
        !read_matrix(fbx, cluster, "TransformLink", &to_world))
        return false;
    if (!mesh->bound_at && weights.count) {
        Affine bound_at = affine_mul(to_world, to_bone);
        mesh->bound_at = COPY(rig->arena, &bound_at, 1);
    }
    for (int i = 0; i < min_int(vertices.count, weights.count); i++) {
        // Deleting vertices leaves their weights behind in some tools.
        int vertex = rig_index(vertices.items[i], mesh->vertex_count);
        if (vertex >= 0)
            LIST_ADD(rig->arena, mesh->weights,
                     (RigWeight){vertex, mesh->binds.count, (float)weights.items[i]});
    }
    LIST_ADD(rig->arena, mesh->binds, (RigBind){bone->model->node, to_bone});
    return rig_allow_bytes(rig, 2, sizeof(RigBind));
}

static bool read_skin(Fbx *fbx, const FbxObject *skin, RigMesh *mesh) {
    const FbxRecord *type = fbx_child(skin->record, "SkinningType");
    if (fbx_string_is(type, 0, "DualQuaternion") || fbx_string_is(type, 0, "Blend"))
        note(fbx->rig->ctx, "its dual-quaternion skin is blended linearly");
    FOR_EACH_PART(link, skin, "Deformer", "Cluster") {
        if (!fbx_allow_visit(fbx, link->object) || !read_cluster(fbx, link->object, mesh))
            return false;
    }
    return true;
}

// The weight passes from each shape to the next, with the plain mesh at 0%, and carries on past
// the first and the last.
void fbx_channel_weights(const FbxChannel *channel, float *weights) {
    int count = channel->shape_count, zero = 0;
    for (int s = 0; s < count; s++) {
        weights[s] = 0;
        zero += channel->full_at[s] < 0;
    }
    // Stop i is shape i below `zero`, the plain mesh at it, and shape i - 1 above.
    double from = 0, to = 0;
    int stop = 0;
    for (; stop <= count; stop++) {
        from = to;
        to = stop == zero ? 0 : channel->full_at[stop - (stop > zero)];
        if (stop && (to > channel->now || stop == count))
            break;
    }
    double share = to != from ? (channel->now - from) / (to - from) : 0;
    if (stop - 1 != zero)
        weights[stop - 1 - (stop - 1 > zero)] = (float)(1 - share);
    if (stop != zero)
        weights[stop - (stop > zero)] = (float)share;
}

// Gives a channel a dial for each of its shapes.
static bool add_channel(Fbx *fbx, FbxObject *object) {
    Rig *rig = fbx->rig;
    FbxChannel channel = {.first_dial = rig->dials.count};
    FbxNumbers full;
    FOR_EACH_PART(link, object, "Geometry", "Shape") {
        channel.shape_count++;
    }
    if (!channel.shape_count)
        return true;
    if (!fbx_array(rig, object->record, "FullWeights", &full))
        return false;
    channel.full_at = NEW(rig->arena, double, channel.shape_count);
    for (int s = 0; s < channel.shape_count; s++)
        channel.full_at[s] = full.count == channel.shape_count
                                 ? full.items[s]
                                 : 100.0 * (s + 1) / channel.shape_count;
    double stored = fbx_number(fbx_child(object->record, "DeformPercent"), 0, 0);
    channel.now = channel.still = fbx_get(object, "DeformPercent", stored);
    float *weights = NEW(rig->arena, float, channel.shape_count);
    fbx_channel_weights(&channel, weights);
    for (int s = 0; s < channel.shape_count; s++)
        LIST_ADD(rig->arena, rig->dials, (RigDial){.weight = weights[s]});
    object->channel = COPY(rig->arena, &channel, 1);
    return true;
}

static bool read_shape(Fbx *fbx, const FbxObject *object, Affine geometric, int dial,
                       RigMesh *mesh) {
    Rig *rig = fbx->rig;
    FbxNumbers vertices, offsets;
    if (!fbx_array(rig, object->record, "Indexes", &vertices) ||
        !fbx_array(rig, object->record, "Vertices", &offsets))
        return false;
    int count = min_int(vertices.count, offsets.count / 3);
    Morph shape = {.vertices = NEW(rig->arena, int, count)};
    shape.offsets = NEW(rig->arena, vec3s, count);
    for (int i = 0; i < count; i++) {
        shape.vertices[shape.count] = rig_index(vertices.items[i], mesh->vertex_count);
        shape.offsets[shape.count] = affine_vector(geometric, fbx_vector(offsets, i));
        shape.count += shape.vertices[shape.count] >= 0;
    }
    LIST_ADD(rig->arena, mesh->morphs, (RigMorph){shape, dial});
    return rig_allow_bytes(rig, 4, sizeof(RigMorph));
}

static bool read_channel(Fbx *fbx, FbxObject *object, Affine geometric, RigMesh *mesh) {
    if (!fbx_allow_visit(fbx, object) || (!object->channel && !add_channel(fbx, object)))
        return false;
    int dial = object->channel ? object->channel->first_dial : 0;
    FOR_EACH_PART(link, object, "Geometry", "Shape") {
        if (!read_shape(fbx, link->object, geometric, dial++, mesh))
            return false;
    }
    return true;
}

bool fbx_read_deformers(Fbx *fbx, const FbxObject *geometry, Affine geometric, RigMesh *mesh) {
    const FbxObject *skin = fbx_part(geometry, "Deformer", "Skin");
    if (skin && (!fbx_allow_visit(fbx, skin) || !read_skin(fbx, skin, mesh)))
        return false;
    if (fbx_part(geometry, "Deformer", "VertexCacheDeformer"))
        note(fbx->rig->ctx, "skipped a vertex cache; export its frames as OBJ files");
    FOR_EACH_PART(blend, geometry, "Deformer", "BlendShape") {
        if (!fbx_allow_visit(fbx, blend->object))
            return false;
        FOR_EACH_PART(link, blend->object, "Deformer", "BlendShapeChannel") {
            if (!read_channel(fbx, link->object, geometric, mesh))
                return false;
        }
    }
    return true;
}
