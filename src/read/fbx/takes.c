// FBX's takes: layers of curves that drive the models' properties and the blend shapes' sliders.
#include "read/fbx/curves.h"
#include "read/fbx/parts.h"

// The curves for one property.
typedef struct Driver {
    const FbxCurve *curves[3]; // NULL leaves the value below
    double values[3];
} Driver;

typedef enum { BLEND_ADD, BLEND_REPLACE, BLEND_MIX } Blend;

typedef struct Layer {
    Blend blend;
    Driver weight;         // percent
    bool multiplies_turns; // or else it adds their angles
    bool multiplies_scales;
} Layer;

// A layer's say on a property of a model, or on a channel.
typedef struct Track {
    const Layer *layer;
    Driver driver;
    FbxModel *model;
    FbxMotion motion;
    FbxChannel *channel;
} Track;

typedef struct Take {
    FbxModels models;
    const Import *rig;
    LIST(Track) tracks; // from the lowest layer up
} Take;

static double drive(const Driver *driver, int axis, double time) {
    return driver->curves[axis] ? fbx_curve_at(driver->curves[axis], time) : driver->values[axis];
}

static versors quaternion_of(const FbxModel *model, const double degrees[3]) {
    return affine_transform(fbx_euler(degrees, model->rotation_order)).rotation;
}

static versors slerp(versors a, versors b, double t) {
    double from[] = {a.x, a.y, a.z, a.w}, to[] = {b.x, b.y, b.z, b.w}, q[4];
    quaternion_slerp(from, to, t, q);
    return (versors){{(float)q[0], (float)q[1], (float)q[2], (float)q[3]}};
}

static void blend_turn(FbxModel *model, const double degrees[3], bool add, double weight) {
    FbxPose *pose = &model->now;
    versors below = pose->layered ? pose->turn : quaternion_of(model, pose->values[FBX_ROTATION]);
    versors turn = quaternion_of(model, degrees);
    pose->turn = add ? glms_quat_mul(below, slerp(glms_quat_identity(), turn, weight))
                     : slerp(below, turn, weight);
    pose->layered = true;
}

static double signed_power(double x, double power) {
    return power == 0 ? 1 : copysign(portable_pow(fabs(x), power), x);
}

static void apply_track(const Track *track, double time) {
    const Layer *layer = track->layer;
    double *values = track->model ? track->model->now.values[track->motion] : &track->channel->now;
    int count = track->model ? 3 : 1;
    double own[3], weight = fmin(fmax(drive(&layer->weight, 0, time) / 100, 0), 1);
    for (int i = 0; i < count; i++)
        own[i] = drive(&track->driver, i, time);
    bool add = layer->blend == BLEND_ADD, replace = layer->blend == BLEND_REPLACE;
    if (track->model && track->motion == FBX_ROTATION) {
        if (!replace && (layer->multiplies_turns || track->model->now.layered)) {
            blend_turn(track->model, own, add, weight);
            return;
        }
        track->model->now.layered = false;
    }
    double kept = add ? 1 : 1 - weight;
    for (int i = 0; i < count; i++) {
        if (replace)
            values[i] = own[i];
        else if (track->motion == FBX_SCALING && layer->multiplies_scales)
            values[i] = signed_power(values[i], kept) * signed_power(own[i], weight);
        else
            values[i] = values[i] * kept + own[i] * weight;
    }
}

static void pose_take(void *curves, double time, Affine *locals, float *weights) {
    const Take *take = curves;
    const Track *tracks = take->tracks.items;
    for (int t = 0; t < take->tracks.count; t++)
        apply_track(&tracks[t], time);
    for (int i = 0; i < take->models.count; i++) {
        FbxModel *model = take->models.items[i];
        if (take->rig->nodes.items[model->node].animated)
            locals[model->node] = fbx_place_model(model);
        model->now = model->still;
    }
    for (int t = 0; t < take->tracks.count; t++)
        if (tracks[t].channel)
            fbx_channel_weights(tracks[t].channel, weights + tracks[t].channel->first_dial);
    for (int t = 0; t < take->tracks.count; t++)
        if (tracks[t].channel)
            tracks[t].channel->now = tracks[t].channel->still;
}

// Reads the curves of a curve node for `count` values, which start as the property's own.
static bool read_driver(Fbx *fbx, const FbxObject *node, const char *const *names, int count,
                        Driver *driver, ImportTake *take) {
    for (int i = 0; i < count; i++)
        driver->values[i] = fbx_get(node, names[i], driver->values[i]);
    FOR_EACH_PART(link, node, "AnimationCurve", NULL) {
        int i = 0;
        while (count > 1 && i < count && !fbx_link_is(link, names[i]))
            i++;
        if (i == count || driver->curves[i])
            continue;
        if (!link->object->curve && !fbx_read_curve(fbx, link->object))
            return false;
        const FbxCurve *curve = driver->curves[i] = link->object->curve;
        if (curve && !import_add_keys(fbx->rig, take, curve->keys))
            return false;
    }
    return true;
}

static bool changes(const Track *track, const double *still, int count) {
    bool changed = track->layer->blend != BLEND_REPLACE;
    for (int i = 0; i < count; i++) {
        const FbxCurve *curve = track->driver.curves[i];
        double value = curve ? curve->values[0] : track->driver.values[i];
        changed |= (curve && curve->keys.moves) || (float)value != (float)still[i];
    }
    return changed;
}

static bool add_track(Import *rig, ImportTake *take, Track track) {
    LIST_ADD(rig->arena, ((Take *)take->curves)->tracks, track);
    take->cost += track.channel ? track.channel->shape_count : 1;
    return import_allow_bytes(rig, 2, sizeof track);
}

static bool read_motion(Fbx *fbx, const FbxObject *node, Track track, ImportTake *take) {
    static const char *const axes[] = {"d|X", "d|Y", "d|Z"};
    const double *still = track.model->still.values[track.motion];
    for (int i = 0; i < 3; i++)
        track.driver.values[i] = still[i];
    if (!read_driver(fbx, node, axes, 3, &track.driver, take))
        return false;
    fbx->rig->nodes.items[track.model->node].animated |= changes(&track, still, 3);
    return add_track(fbx->rig, take, track);
}

static bool read_slider(Fbx *fbx, const FbxObject *node, Track track, ImportTake *take) {
    const FbxChannel *channel = track.channel;
    const char *name = arena_printf(fbx->rig->arena, "d|%s", channel->property);
    track.driver.values[0] = channel->still;
    if (!read_driver(fbx, node, &name, 1, &track.driver, take))
        return false;
    for (int s = 0; s < channel->shape_count; s++)
        fbx->rig->dials.items[channel->first_dial + s].animated |=
            changes(&track, &channel->still, 1);
    return add_track(fbx->rig, take, track);
}

// Adds the track of a curve node, if it is linked to something that shows.
static bool read_track(Fbx *fbx, const FbxObject *node, const FbxLink *target, const Layer *layer,
                       ImportTake *take) {
    Track track = {.layer = layer, .model = target->object->model};
    for (; track.model && track.motion < FBX_MOTION_COUNT; track.motion++)
        if (fbx_link_is(target, FBX_MOTION_NAMES[track.motion]))
            return read_motion(fbx, node, track, take);
    if (target->object->channel && !fbx_allow_visit(fbx, target->object))
        return false;
    for (track.channel = target->object->channel; track.channel;
         track.channel = track.channel->next)
        if (fbx_link_is(target, track.channel->property))
            return read_slider(fbx, node, track, take);
    return true;
}

static bool read_layer(Fbx *fbx, const FbxObject *object, bool lowest, ImportTake *take) {
    static const char *const weight[] = {"d|Weight"};
    Layer *layer = NEW(fbx->rig->arena, Layer, 1);
    int blend = import_index(fbx_get(object, "BlendMode", BLEND_ADD), BLEND_MIX + 1);
    layer->blend = lowest || blend < 0 ? BLEND_REPLACE : (Blend)blend;
    layer->weight.values[0] = fbx_get(object, "Weight", 100);
    layer->multiplies_turns = !fbx_get(object, "RotationAccumulationMode", 0);
    layer->multiplies_scales = !fbx_get(object, "ScaleAccumulationMode", 0);
    if (!lowest && fbx_get(object, "Mute", 0))
        return true;
    FOR_EACH_PART(link, object, "AnimationCurveNode", NULL) {
        const FbxObject *node = link->object;
        if (fbx_link_is(link, "Weight") && !read_driver(fbx, node, weight, 1, &layer->weight, take))
            return false;
        for (const FbxLink *target = node->owners.first; target; target = target->next)
            if (!fbx_allow_visit(fbx, node) || !read_track(fbx, node, target, layer, take))
                return false;
    }
    return true;
}

static bool read_take(Fbx *fbx, const FbxObject *stack, FbxModels models, double fps) {
    Take curves = {.models = models, .rig = fbx->rig};
    ImportTake take = {.name = fbx_name(fbx, stack), .fps = fps, .pose = pose_take};
    take.curves = COPY(fbx->rig->arena, &curves, 1);
    take.start = fbx_get(stack, "LocalStart", 0) / fbx->ticks;
    take.end = fbx_get(stack, "LocalStop", 0) / fbx->ticks;
    if (!(take.end > take.start)) {
        take.start = fbx_get(stack, "ReferenceStart", 0) / fbx->ticks;
        take.end = fbx_get(stack, "ReferenceStop", 0) / fbx->ticks;
    }
    bool lowest = true;
    FOR_EACH_PART(link, stack, "AnimationLayer", NULL) {
        if (!fbx_allow_visit(fbx, link->object) || !read_layer(fbx, link->object, lowest, &take))
            return false;
        lowest = false;
    }
    return import_add_take(fbx->rig, take);
}

bool fbx_read_takes(Fbx *fbx, FbxModels models, double fps) {
    for (int i = 0; i < fbx->object_count; i++)
        if (fbx_is(&fbx->objects[i], "AnimationStack", NULL) &&
            !read_take(fbx, &fbx->objects[i], models, fps))
            return false;
    // A model that undoes its parent's scale changes whenever that does.
    ImportNode *nodes = fbx->rig->nodes.items;
    for (int i = 0; i < models.count; i++) {
        const FbxModel *model = models.items[i];
        if (model->parent && model->inherit != FBX_INHERIT_MATRIX)
            nodes[model->node].animated |= nodes[model->parent->node].animated;
    }
    return true;
}
