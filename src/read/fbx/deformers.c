// FBX's deformers: skins and blend shapes.
#include "read/fbx/deformers.h"

#include "read/fbx/models.h"

#include <stdlib.h>
#include <string.h>

static bool read_matrix(Fbx *fbx, const FbxObject *cluster, const char *name, Affine *matrix) {
    FbxNumbers numbers;
    if (!fbx_array(fbx->import, cluster->record, name, &numbers))
        return false;
    *matrix = numbers.count >= 16 ? affine_from_columns(numbers.items) : (Affine){0};
    return true;
}

// A cluster holds one bone's skin weights. Its Transform is the inverse bind matrix (mesh to bone),
// and its TransformLink the bone's world transform at bind time.
static bool read_cluster(Fbx *fbx, const FbxObject *cluster, ImportMesh *mesh) {
    Import *import = fbx->import;
    const FbxObject *bone = fbx_connected(cluster, "Model", NULL);
    if (!bone || !fbx_child(cluster->record, "Transform")) {
        if (fbx_array_length(cluster->record, "Weights"))
            note(import->ctx, "skipped skin weights that have no bone or no bind matrix");
        return true;
    }
    FbxNumbers vertices, weights;
    Affine to_bone, to_world;
    if (!fbx_array(import, cluster->record, "Indexes", &vertices) ||
        !fbx_array(import, cluster->record, "Weights", &weights) ||
        !read_matrix(fbx, cluster, "Transform", &to_bone) ||
        !read_matrix(fbx, cluster, "TransformLink", &to_world))
        return false;
    if (!mesh->bind_world && weights.count) {
        Affine bind_world = affine_mul(to_world, to_bone);
        mesh->bind_world = COPY(import->arena, &bind_world, 1);
    }
    for (int i = 0; i < min_int(vertices.count, weights.count); i++) {
        // Deleting vertices leaves their weights behind in some tools.
        int vertex = import_index(vertices.items[i], mesh->vertex_count);
        if (vertex >= 0)
            LIST_ADD(import->arena, mesh->weights,
                     (ImportWeight){vertex, mesh->binds.count, (float)weights.items[i]});
    }
    LIST_ADD(import->arena, mesh->binds, (ImportBind){bone->model->node, to_bone});
    return import_allow_bytes(import, 2, sizeof(ImportBind));
}

static bool read_skin(Fbx *fbx, const FbxObject *skin, ImportMesh *mesh) {
    const FbxRecord *type = fbx_child(skin->record, "SkinningType");
    if (fbx_string_is(type, 0, "DualQuaternion") || fbx_string_is(type, 0, "Blend"))
        note(fbx->import->ctx, "its dual-quaternion skin is blended linearly");
    FOR_EACH_CONNECTED(link, skin, "Deformer", "Cluster") {
        if (!fbx_allow_visit(fbx, link->object) || !read_cluster(fbx, link->object, mesh))
            return false;
    }
    return true;
}

// Interpolates linearly between the two nearest in-betweens, and extrapolates past the ends.
void fbx_channel_weights(const FbxBlendChannel *channel, float *weights) {
    for (int s = 0; s < channel->shape_count; s++)
        weights[s] = 0;
    const FbxInBetween *from = channel->in_betweens, *to = from + 1;
    while (to < channel->in_betweens + channel->shape_count && to->percent <= channel->current)
        from = to++;
    double span = to->percent - from->percent;
    double fraction = span > 0 ? (channel->current - from->percent) / span : 0;
    if (from->shape >= 0)
        weights[from->shape] = (float)(1 - fraction);
    if (to->shape >= 0)
        weights[to->shape] = (float)fraction;
}

static int compare_percents(const void *a, const void *b) {
    const FbxInBetween *x = a, *y = b;
    return x->percent != y->percent ? (x->percent < y->percent ? -1 : 1) : x->shape - y->shape;
}

// Gives an object a blend channel, and the import a morph channel for each of its shapes. Without
// `percents` the shapes are evenly spaced.
static void add_channel(Import *import, FbxObject *object, FbxBlendChannel channel,
                        const double *percents) {
    int count = channel.shape_count;
    channel.in_betweens = NEW(import->arena, FbxInBetween, count + 1);
    channel.in_betweens[count].shape = -1;
    for (int s = 0; s < count; s++) {
        bool given = percents && isfinite(percents[s]);
        channel.in_betweens[s] = (FbxInBetween){given ? percents[s] : 100.0 * (s + 1) / count, s};
    }
    qsort(channel.in_betweens, (size_t)count + 1, sizeof *channel.in_betweens, compare_percents);
    channel.current = channel.unanimated = fbx_get(object, channel.property, channel.unanimated);
    channel.first_morph_channel = import->morph_channels.count;
    channel.next = object->channel;
    float *weights = NEW(import->arena, float, count);
    fbx_channel_weights(&channel, weights);
    for (int s = 0; s < count; s++)
        LIST_ADD(import->arena, import->morph_channels, (ImportMorphChannel){.weight = weights[s]});
    object->channel = COPY(import->arena, &channel, 1);
}

// The mesh that a shape deforms, and that mesh's geometric transform.
typedef struct FbxShapeTarget {
    ImportMesh *mesh;
    Affine geometric;
} FbxShapeTarget;

// `mask` scales the offsets, in percent, if it has a number for each.
static bool read_shape(Import *import, const FbxRecord *record, FbxNumbers mask, int morph_channel,
                       FbxShapeTarget target) {
    FbxNumbers vertices, offsets;
    if (!fbx_array(import, record, "Indexes", &vertices) ||
        !fbx_array(import, record, "Vertices", &offsets))
        return false;
    int count = min_int(vertices.count, offsets.count / 3);
    Morph shape = {.vertices = NEW(import->arena, int, count)};
    shape.offsets = NEW(import->arena, vec3s, count);
    for (int i = 0; i < count; i++) {
        vec3s offset = affine_vector(target.geometric, fbx_vector(offsets, i));
        shape.vertices[shape.count] = import_index(vertices.items[i], target.mesh->vertex_count);
        shape.offsets[shape.count] =
            glms_vec3_scale(offset, mask.count == count ? (float)mask.items[i] / 100 : 1);
        shape.count += shape.vertices[shape.count] >= 0;
    }
    LIST_ADD(import->arena, target.mesh->morphs, (ImportMorph){shape, morph_channel});
    return import_allow_bytes(import, 4, sizeof(ImportMorph));
}

// FullWeights has the percent of each shape, except from Blender, which puts a mask there.
static bool read_channel(Fbx *fbx, FbxObject *object, FbxShapeTarget target) {
    FbxBlendChannel channel = {.property = "DeformPercent"};
    FbxNumbers full_weights;
    if (!fbx_allow_visit(fbx, object) ||
        !fbx_array(fbx->import, object->record, "FullWeights", &full_weights))
        return false;
    FOR_EACH_CONNECTED(link, object, "Geometry", "Shape") {
        channel.shape_count++;
    }
    if (!channel.shape_count)
        return true;
    bool percents = full_weights.count == channel.shape_count;
    channel.unanimated = fbx_number(fbx_child(object->record, channel.property), 0, 0);
    if (!object->channel)
        add_channel(fbx->import, object, channel, percents ? full_weights.items : NULL);
    int morph_channel = object->channel->first_morph_channel;
    FOR_EACH_CONNECTED(link, object, "Geometry", "Shape") {
        if (!read_shape(fbx->import, link->object->record,
                        percents ? (FbxNumbers){0} : full_weights, morph_channel++, target))
            return false;
    }
    return true;
}

// FBX 7.1 keeps shapes inside the mesh, with their weights as properties of the same names.
static bool read_legacy_shapes(Import *import, FbxObject *geometry, FbxShapeTarget target) {
    for (const FbxRecord *record = geometry->record->child; record; record = record->next) {
        if (strcmp(record->name, "Shape") != 0)
            continue;
        Bytes name = fbx_bytes(record, 0);
        FbxBlendChannel channel = {.shape_count = 1};
        if (!import_allow_bytes(import, name.size + sizeof channel, 1))
            return false;
        channel.property = arena_string(import->arena, (const char *)name.data, name.size);
        add_channel(import, geometry, channel, NULL);
        if (!read_shape(import, record, (FbxNumbers){0}, geometry->channel->first_morph_channel,
                        target))
            return false;
    }
    return true;
}

bool fbx_read_deformers(Fbx *fbx, FbxObject *geometry, Affine geometric, ImportMesh *mesh) {
    FbxShapeTarget target = {mesh, geometric};
    const FbxObject *skin = fbx_connected(geometry, "Deformer", "Skin");
    if (skin && (!fbx_allow_visit(fbx, skin) || !read_skin(fbx, skin, mesh)))
        return false;
    if (fbx_connected(geometry, "Deformer", "VertexCacheDeformer"))
        note(fbx->import->ctx, "skipped a vertex cache; export its frames as OBJ files");
    FOR_EACH_CONNECTED(blend, geometry, "Deformer", "BlendShape") {
        if (!fbx_allow_visit(fbx, blend->object))
            return false;
        FOR_EACH_CONNECTED(link, blend->object, "Deformer", "BlendShapeChannel") {
            if (!read_channel(fbx, link->object, target))
                return false;
        }
    }
    return read_legacy_shapes(fbx->import, geometry, target);
}
