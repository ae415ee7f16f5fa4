// FBX's takes: layers of curves that drive the models' properties and the blend shapes' weights.
#include "read/fbx/takes.h"

#include "read/fbx/curves.h"
#include "read/fbx/deformers.h"

// The curves that animate one property.
typedef struct FbxCurveNode {
    const FbxCurve *curves[3]; // where one is NULL, its constant in `values` applies
    double values[3];
} FbxCurveNode;

typedef enum { BLEND_ADD, BLEND_REPLACE, BLEND_MIX } FbxBlendMode;

typedef struct FbxAnimationLayer {
    FbxBlendMode blend;
    FbxCurveNode weight;       // percent
    bool multiplies_rotations; // as quaternions; otherwise it adds Euler angles
    bool multiplies_scales;
} FbxAnimationLayer;

// One layer's animation of a model's property, or of a blend channel.
typedef struct FbxTrack {
    const FbxAnimationLayer *layer;
    FbxCurveNode curve_node;
    FbxModel *model;
    FbxTransformProperty property;
    FbxBlendChannel *channel;
} FbxTrack;

typedef struct FbxTake {
    FbxModels models;
    const Import *import;
    LIST(FbxTrack) tracks; // from the lowest layer up
} FbxTake;

static double evaluate(const FbxCurveNode *curve_node, int axis, double time) {
    return curve_node->curves[axis] ? fbx_curve_at(curve_node->curves[axis], time)
                                    : curve_node->values[axis];
}

static versors quaternion_of(const FbxModel *model, const double degrees[3]) {
    return affine_transform(fbx_euler(degrees, model->rotation_order)).rotation;
}

static versors slerp(versors a, versors b, double t) {
    double from[] = {a.x, a.y, a.z, a.w}, to[] = {b.x, b.y, b.z, b.w}, q[4];
    quaternion_slerp(from, to, t, q);
    return (versors){{(float)q[0], (float)q[1], (float)q[2], (float)q[3]}};
}

static void blend_rotation(FbxModel *model, const double degrees[3], bool add, double weight) {
    FbxPose *pose = &model->current;
    versors base =
        pose->layered ? pose->rotation : quaternion_of(model, pose->values[FBX_ROTATION]);
    versors rotation = quaternion_of(model, degrees);
    pose->rotation = add ? glms_quat_mul(base, slerp(glms_quat_identity(), rotation, weight))
                         : slerp(base, rotation, weight);
    pose->layered = true;
}

static double signed_power(double x, double power) {
    return power == 0 ? 1 : copysign(portable_pow(fabs(x), power), x);
}

static void apply_track(const FbxTrack *track, double time) {
    const FbxAnimationLayer *layer = track->layer;
    double *values =
        track->model ? track->model->current.values[track->property] : &track->channel->current;
    int count = track->model ? 3 : 1;
    double layer_values[3], weight = fmin(fmax(evaluate(&layer->weight, 0, time) / 100, 0), 1);
    for (int i = 0; i < count; i++)
        layer_values[i] = evaluate(&track->curve_node, i, time);
    bool add = layer->blend == BLEND_ADD, replace = layer->blend == BLEND_REPLACE;
    if (track->model && track->property == FBX_ROTATION) {
        if (!replace && (layer->multiplies_rotations || track->model->current.layered)) {
            blend_rotation(track->model, layer_values, add, weight);
            return;
        }
        track->model->current.layered = false;
    }
    double base_weight = add ? 1 : 1 - weight;
    for (int i = 0; i < count; i++) {
        if (replace)
            values[i] = layer_values[i];
        else if (track->property == FBX_SCALING && layer->multiplies_scales)
            values[i] =
                signed_power(values[i], base_weight) * signed_power(layer_values[i], weight);
        else
            values[i] = values[i] * base_weight + layer_values[i] * weight;
    }
}

static void evaluate_take(void *curves, double time, Affine *locals, float *weights) {
    const FbxTake *take = curves;
    const FbxTrack *tracks = take->tracks.items;
    for (int t = 0; t < take->tracks.count; t++)
        apply_track(&tracks[t], time);
    for (int i = 0; i < take->models.count; i++) {
        FbxModel *model = take->models.items[i];
        if (take->import->nodes.items[model->node].animated)
            locals[model->node] = fbx_evaluate_model(model);
        model->current = model->unanimated;
    }
    for (int t = 0; t < take->tracks.count; t++)
        if (tracks[t].channel)
            fbx_channel_weights(tracks[t].channel,
                                weights + tracks[t].channel->first_morph_channel);
    for (int t = 0; t < take->tracks.count; t++)
        if (tracks[t].channel)
            tracks[t].channel->current = tracks[t].channel->unanimated;
}

// Reads the curves of a curve node for `count` values, which start as the property's own.
static bool read_curve_node(Fbx *fbx, const FbxObject *node, const char *const *names, int count,
                            FbxCurveNode *curve_node, ImportTake *take) {
    for (int i = 0; i < count; i++)
        curve_node->values[i] = fbx_get(node, names[i], curve_node->values[i]);
    FOR_EACH_CONNECTED(link, node, "AnimationCurve", NULL) {
        int i = 0;
        while (count > 1 && i < count && !fbx_link_is(link, names[i]))
            i++;
        if (i == count || curve_node->curves[i])
            continue;
        if (!link->object->curve && !fbx_read_curve(fbx, link->object))
            return false;
        const FbxCurve *curve = curve_node->curves[i] = link->object->curve;
        if (curve && !import_add_keys(fbx->import, take, curve->keys))
            return false;
    }
    return true;
}

static bool is_animated(const FbxTrack *track, const double *unanimated, int count) {
    bool changed = track->layer->blend != BLEND_REPLACE;
    for (int i = 0; i < count; i++) {
        const FbxCurve *curve = track->curve_node.curves[i];
        double value = curve ? curve->values[0] : track->curve_node.values[i];
        changed |= (curve && curve->keys.moves) || (float)value != (float)unanimated[i];
    }
    return changed;
}

static bool add_track(Import *import, ImportTake *take, FbxTrack track) {
    LIST_ADD(import->arena, ((FbxTake *)take->curves)->tracks, track);
    take->cost += track.channel ? track.channel->shape_count : 1;
    return import_allow_bytes(import, 2, sizeof track);
}

static bool read_transform_track(Fbx *fbx, const FbxObject *node, FbxTrack track,
                                 ImportTake *take) {
    static const char *const axes[] = {"d|X", "d|Y", "d|Z"};
    const double *unanimated = track.model->unanimated.values[track.property];
    for (int i = 0; i < 3; i++)
        track.curve_node.values[i] = unanimated[i];
    if (!read_curve_node(fbx, node, axes, 3, &track.curve_node, take))
        return false;
    fbx->import->nodes.items[track.model->node].animated |= is_animated(&track, unanimated, 3);
    return add_track(fbx->import, take, track);
}

static bool read_blend_track(Fbx *fbx, const FbxObject *node, FbxTrack track, ImportTake *take) {
    const FbxBlendChannel *channel = track.channel;
    const char *name = arena_printf(fbx->import->arena, "d|%s", channel->property);
    track.curve_node.values[0] = channel->unanimated;
    if (!read_curve_node(fbx, node, &name, 1, &track.curve_node, take))
        return false;
    for (int s = 0; s < channel->shape_count; s++)
        fbx->import->morph_channels.items[channel->first_morph_channel + s].animated |=
            is_animated(&track, &channel->unanimated, 1);
    return add_track(fbx->import, take, track);
}

// Adds the track of a curve node, if it is linked to a transform or a blend channel.
static bool read_track(Fbx *fbx, const FbxObject *node, const FbxLink *target,
                       const FbxAnimationLayer *layer, ImportTake *take) {
    FbxTrack track = {.layer = layer, .model = target->object->model};
    for (; track.model && track.property < FBX_PROPERTY_COUNT; track.property++)
        if (fbx_link_is(target, FBX_PROPERTY_NAMES[track.property]))
            return read_transform_track(fbx, node, track, take);
    if (target->object->channel && !fbx_allow_visit(fbx, target->object))
        return false;
    for (track.channel = target->object->channel; track.channel;
         track.channel = track.channel->next)
        if (fbx_link_is(target, track.channel->property))
            return read_blend_track(fbx, node, track, take);
    return true;
}

static bool read_layer(Fbx *fbx, const FbxObject *object, bool lowest, ImportTake *take) {
    static const char *const weight[] = {"d|Weight"};
    FbxAnimationLayer *layer = NEW(fbx->import->arena, FbxAnimationLayer, 1);
    int blend = import_index(fbx_get(object, "BlendMode", BLEND_ADD), BLEND_MIX + 1);
    layer->blend = lowest || blend < 0 ? BLEND_REPLACE : (FbxBlendMode)blend;
    layer->weight.values[0] = fbx_get(object, "Weight", 100);
    layer->multiplies_rotations = !fbx_get(object, "RotationAccumulationMode", 0);
    layer->multiplies_scales = !fbx_get(object, "ScaleAccumulationMode", 0);
    if (!lowest && fbx_get(object, "Mute", 0))
        return true;
    FOR_EACH_CONNECTED(link, object, "AnimationCurveNode", NULL) {
        const FbxObject *node = link->object;
        if (fbx_link_is(link, "Weight") &&
            !read_curve_node(fbx, node, weight, 1, &layer->weight, take))
            return false;
        for (const FbxLink *target = node->parents.first; target; target = target->next)
            if (!fbx_allow_visit(fbx, node) || !read_track(fbx, node, target, layer, take))
                return false;
    }
    return true;
}

static bool read_take(Fbx *fbx, const FbxObject *stack, FbxModels models, double fps) {
    FbxTake curves = {.models = models, .import = fbx->import};
    ImportTake take = {.name = fbx_name(fbx, stack), .fps = fps, .pose = evaluate_take};
    take.curves = COPY(fbx->import->arena, &curves, 1);
    take.start = fbx_get(stack, "LocalStart", 0) / fbx->ticks_per_second;
    take.end = fbx_get(stack, "LocalStop", 0) / fbx->ticks_per_second;
    if (!(take.end > take.start)) {
        take.start = fbx_get(stack, "ReferenceStart", 0) / fbx->ticks_per_second;
        take.end = fbx_get(stack, "ReferenceStop", 0) / fbx->ticks_per_second;
    }
    bool lowest = true;
    FOR_EACH_CONNECTED(link, stack, "AnimationLayer", NULL) {
        if (!fbx_allow_visit(fbx, link->object) || !read_layer(fbx, link->object, lowest, &take))
            return false;
        lowest = false;
    }
    return import_add_take(fbx->import, take);
}

bool fbx_read_takes(Fbx *fbx, FbxModels models, double fps) {
    for (int i = 0; i < fbx->object_count; i++)
        if (fbx_is(&fbx->objects[i], "AnimationStack", NULL) &&
            !read_take(fbx, &fbx->objects[i], models, fps))
            return false;
    // A model that compensates for its parent's scale changes whenever that does.
    ImportNode *nodes = fbx->import->nodes.items;
    for (int i = 0; i < models.count; i++) {
        const FbxModel *model = models.items[i];
        if (model->parent && model->inherit != FBX_INHERIT_MATRIX)
            nodes[model->node].animated |= nodes[model->parent->node].animated;
    }
    return true;
}
