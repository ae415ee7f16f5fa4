// FBX's deformers: skins and blend shapes.
#include "read/fbx/parts.h"

#include <stdlib.h>
#include <string.h>

static bool read_matrix(Fbx *fbx, const FbxObject *cluster, const char *name, Affine *matrix) {
    FbxNumbers numbers;
    if (!fbx_array(fbx->rig, cluster->record, name, &numbers))
        return false;
    *matrix = numbers.count >= 16 ? affine_from_columns(numbers.items) : (Affine){0};
    return true;
}

// A cluster is one bone's share of a skin. Its Transform leads from the mesh to the bone, and its
// TransformLink from the bone to the world, both as they were at binding.
static bool read_cluster(Fbx *fbx, const FbxObject *cluster, ImportMesh *mesh) {
    Import *rig = fbx->rig;
    const FbxObject *bone = fbx_part(cluster, "Model", NULL);
    if (!bone || !fbx_child(cluster->record, "Transform")) {
        if (fbx_array_length(cluster->record, "Weights"))
            note(rig->ctx, "skipped skin weights that have no bone or no bind matrix");
        return true;
    }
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
        int vertex = import_index(vertices.items[i], mesh->vertex_count);
        if (vertex >= 0)
            LIST_ADD(rig->arena, mesh->weights,
                     (ImportWeight){vertex, mesh->binds.count, (float)weights.items[i]});
    }
    LIST_ADD(rig->arena, mesh->binds, (ImportBind){bone->model->node, to_bone});
    return import_allow_bytes(rig, 2, sizeof(ImportBind));
}

static bool read_skin(Fbx *fbx, const FbxObject *skin, ImportMesh *mesh) {
    const FbxRecord *type = fbx_child(skin->record, "SkinningType");
    if (fbx_string_is(type, 0, "DualQuaternion") || fbx_string_is(type, 0, "Blend"))
        note(fbx->rig->ctx, "its dual-quaternion skin is blended linearly");
    FOR_EACH_PART(link, skin, "Deformer", "Cluster") {
        if (!fbx_allow_visit(fbx, link->object) || !read_cluster(fbx, link->object, mesh))
            return false;
    }
    return true;
}

// The weight passes from each stop to the next, and carries on past the first and the last.
void fbx_channel_weights(const FbxChannel *channel, float *weights) {
    for (int s = 0; s < channel->shape_count; s++)
        weights[s] = 0;
    const FbxStop *from = channel->stops, *to = from + 1;
    while (to < channel->stops + channel->shape_count && to->percent <= channel->now)
        from = to++;
    double span = to->percent - from->percent;
    double share = span > 0 ? (channel->now - from->percent) / span : 0;
    if (from->shape >= 0)
        weights[from->shape] = (float)(1 - share);
    if (to->shape >= 0)
        weights[to->shape] = (float)share;
}

static int by_percent(const void *a, const void *b) {
    const FbxStop *x = a, *y = b;
    return x->percent != y->percent ? (x->percent < y->percent ? -1 : 1) : x->shape - y->shape;
}

// Gives an object a slider, with a dial for each shape. Without `percents` they are evenly spread.
static void add_channel(Import *rig, FbxObject *object, FbxChannel channel,
                        const double *percents) {
    int count = channel.shape_count;
    channel.stops = NEW(rig->arena, FbxStop, count + 1);
    channel.stops[count].shape = -1;
    for (int s = 0; s < count; s++) {
        bool given = percents && isfinite(percents[s]);
        channel.stops[s] = (FbxStop){given ? percents[s] : 100.0 * (s + 1) / count, s};
    }
    qsort(channel.stops, (size_t)count + 1, sizeof *channel.stops, by_percent);
    channel.now = channel.still = fbx_get(object, channel.property, channel.still);
    channel.first_dial = rig->dials.count;
    channel.next = object->channel;
    float *weights = NEW(rig->arena, float, count);
    fbx_channel_weights(&channel, weights);
    for (int s = 0; s < count; s++)
        LIST_ADD(rig->arena, rig->dials, (ImportMorphChannel){.weight = weights[s]});
    object->channel = COPY(rig->arena, &channel, 1);
}

// Where a shape goes.
typedef struct Target {
    ImportMesh *mesh;
    Affine geometric;
} Target;

// `mask` scales the offsets, in percent, if it has a number for each.
static bool read_shape(Import *rig, const FbxRecord *record, FbxNumbers mask, int dial,
                       Target target) {
    FbxNumbers vertices, offsets;
    if (!fbx_array(rig, record, "Indexes", &vertices) ||
        !fbx_array(rig, record, "Vertices", &offsets))
        return false;
    int count = min_int(vertices.count, offsets.count / 3);
    Morph shape = {.vertices = NEW(rig->arena, int, count)};
    shape.offsets = NEW(rig->arena, vec3s, count);
    for (int i = 0; i < count; i++) {
        vec3s offset = affine_vector(target.geometric, fbx_vector(offsets, i));
        shape.vertices[shape.count] = import_index(vertices.items[i], target.mesh->vertex_count);
        shape.offsets[shape.count] =
            glms_vec3_scale(offset, mask.count == count ? (float)mask.items[i] / 100 : 1);
        shape.count += shape.vertices[shape.count] >= 0;
    }
    LIST_ADD(rig->arena, target.mesh->morphs, (ImportMorph){shape, dial});
    return import_allow_bytes(rig, 4, sizeof(ImportMorph));
}

// FullWeights has the percent of each shape, except from Blender, which puts a mask there.
static bool read_channel(Fbx *fbx, FbxObject *object, Target target) {
    FbxChannel channel = {.property = "DeformPercent"};
    FbxNumbers full;
    if (!fbx_allow_visit(fbx, object) || !fbx_array(fbx->rig, object->record, "FullWeights", &full))
        return false;
    FOR_EACH_PART(link, object, "Geometry", "Shape") {
        channel.shape_count++;
    }
    if (!channel.shape_count)
        return true;
    bool percents = full.count == channel.shape_count;
    channel.still = fbx_number(fbx_child(object->record, channel.property), 0, 0);
    if (!object->channel)
        add_channel(fbx->rig, object, channel, percents ? full.items : NULL);
    int dial = object->channel->first_dial;
    FOR_EACH_PART(link, object, "Geometry", "Shape") {
        if (!read_shape(fbx->rig, link->object->record, percents ? (FbxNumbers){0} : full, dial++,
                        target))
            return false;
    }
    return true;
}

// FBX 7.1 keeps shapes inside the mesh, with their sliders as properties of the same names.
static bool read_inner_shapes(Import *rig, FbxObject *geometry, Target target) {
    for (const FbxRecord *record = geometry->record->child; record; record = record->next) {
        if (strcmp(record->name, "Shape") != 0)
            continue;
        Bytes name = fbx_bytes(record, 0);
        FbxChannel channel = {.shape_count = 1};
        if (!import_allow_bytes(rig, name.size + sizeof channel, 1))
            return false;
        channel.property = arena_string(rig->arena, (const char *)name.data, name.size);
        add_channel(rig, geometry, channel, NULL);
        if (!read_shape(rig, record, (FbxNumbers){0}, geometry->channel->first_dial, target))
            return false;
    }
    return true;
}

bool fbx_read_deformers(Fbx *fbx, FbxObject *geometry, Affine geometric, ImportMesh *mesh) {
    Target target = {mesh, geometric};
    const FbxObject *skin = fbx_part(geometry, "Deformer", "Skin");
    if (skin && (!fbx_allow_visit(fbx, skin) || !read_skin(fbx, skin, mesh)))
        return false;
    if (fbx_part(geometry, "Deformer", "VertexCacheDeformer"))
        note(fbx->rig->ctx, "skipped a vertex cache; export its frames as OBJ files");
    FOR_EACH_PART(blend, geometry, "Deformer", "BlendShape") {
        if (!fbx_allow_visit(fbx, blend->object))
            return false;
        FOR_EACH_PART(link, blend->object, "Deformer", "BlendShapeChannel") {
            if (!read_channel(fbx, link->object, target))
                return false;
        }
    }
    return read_inner_shapes(fbx->rig, geometry, target);
}
