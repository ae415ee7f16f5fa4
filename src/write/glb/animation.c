// Writes clips as glTF animations.
//
// Every clip has a channel for whatever any clip animates, so that no engine is left to guess while
// it blends.
#include "write/glb/animation.h"

#include "write/glb/numbering.h"

#include <string.h>

typedef enum GltfChannelPath { ROTATION, TRANSLATION, SCALE, PATH_COUNT } GltfChannelPath;

static const char *const PATH_NAMES[] = {"rotation", "translation", "scale"};
static const float ROUNDING_ERROR = 1e-6f; // a difference that is only rounding

// The state while one animation is written.
typedef struct AnimationWriter {
    GlbDocument *document;
    const Scene *scene;
    const Clip *clip;
    int key_count;
    int times, first_time; // accessors: of every key, and of the first alone
    Buffer samplers, channels;
    int channel_count;
} AnimationWriter;

static int path_width(GltfChannelPath path) {
    return path == ROTATION ? 4 : 3;
}

static const float *path_values(const Transform *transform, GltfChannelPath path) {
    return path == ROTATION ? transform->rotation.raw
           : path == SCALE  ? transform->scale.raw
                            : transform->translation.raw;
}

// An open loop gets its first frame again as a last key, since engines loop from end to start.
static Transform joint_at(const Scene *scene, const Clip *clip, int joint, int key) {
    if (!clip->poses)
        return scene->joints[joint].rest;
    size_t frame = (size_t)(key % clip->frame_count);
    Transform transform = clip->poses[frame * (size_t)scene->joint_count + (size_t)joint];
    if (key == clip->frame_count && scene->joints[joint].parent == NO_JOINT)
        transform.translation = glms_vec3_add(transform.translation, clip->travel);
    return transform;
}

// A vertex clip that travels has no morph target for such a last key.
static int count_keys(const Clip *clip) {
    bool can_close = !clip->positions || glms_vec3_norm2(clip->travel) == 0;
    return clip->frame_count + (clip->looping == LOOP_OPEN && can_close);
}

static bool differs_from(const Scene *scene, const Clip *clip, int joint, GltfChannelPath path,
                         Transform still) {
    for (int key = 0; key < count_keys(clip); key++) {
        Transform now = joint_at(scene, clip, joint, key);
        for (int i = 0; i < path_width(path); i++)
            if (fabsf(path_values(&now, path)[i] - path_values(&still, path)[i]) > ROUNDING_ERROR)
                return true;
    }
    return false;
}

static void add_channel(AnimationWriter *writer, int node, const char *path, int times,
                        AccessorData values) {
    json_next(&writer->samplers);
    buffer_printf(&writer->samplers, "{\"input\":%d,\"output\":%d}", times,
                  document_add(writer->document, values));
    json_next(&writer->channels);
    buffer_printf(&writer->channels, "{\"sampler\":%d,\"target\":{\"node\":%d,\"path\":\"%s\"}}",
                  writer->channel_count++, node, path);
}

// A channel that holds still has one key, unless it is the first, which gives the clip its length.
static void add_joint_channel(AnimationWriter *writer, int joint, GltfChannelPath path,
                              float *values) {
    const Scene *scene = writer->scene;
    Transform previous = joint_at(scene, writer->clip, joint, 0);
    bool whole = !writer->channel_count || differs_from(scene, writer->clip, joint, path, previous);
    int count = whole ? writer->key_count : 1, width = path_width(path);
    for (int key = 0; key < count; key++) {
        Transform now = joint_at(scene, writer->clip, joint, key);
        float sign = glms_quat_dot(now.rotation, previous.rotation) < 0 ? -1 : 1;
        now.rotation = glms_quat_normalize(now.rotation);
        for (int i = 0; i < 4; i++)
            now.rotation.raw[i] *= sign;
        memcpy(values + key * width, path_values(&now, path), (size_t)width * sizeof *values);
        previous = now;
    }
    add_channel(
        writer, joint, PATH_NAMES[path], whole ? writer->times : writer->first_time,
        (AccessorData){.items = values, .count = count, .width = width, .component = GLTF_FLOAT});
}

static void add_weight_channel(AnimationWriter *writer, Arena *arena, int first_target,
                               int target_count) {
    const Clip *clip = writer->clip;
    int morphs = writer->scene->mesh.morph_count;
    bool whole = clip->positions || clip->morph_weights || !writer->channel_count;
    int count = whole ? writer->key_count : 1;
    float *weights = NEW(arena, float, count *target_count);
    for (int key = 0; key < count; key++) {
        int frame = key % clip->frame_count;
        if (clip->positions)
            weights[key * target_count + first_target + frame] = 1;
        for (int m = 0; !clip->positions && clip->morph_weights && m < morphs; m++)
            weights[key * target_count + m] = clip->morph_weights[frame * morphs + m];
    }
    add_channel(writer, glb_mesh_node(writer->scene), "weights",
                whole ? writer->times : writer->first_time,
                (AccessorData){.items = weights,
                               .count = count * target_count,
                               .width = 1,
                               .component = GLTF_FLOAT,
                               .sparse = true});
}

static void add_animation(GlbDocument *document, const Scene *scene, const GlbAnimation *animation,
                          const bool *moved) {
    Arena arena = {0};
    const Clip *clip = &animation->clip;
    AnimationWriter writer = {.document = document,
                              .scene = scene,
                              .clip = clip,
                              .key_count = count_keys(clip),
                              .samplers = {.arena = &arena},
                              .channels = {.arena = &arena}};
    float *values = NEW(&arena, float, 4 * writer.key_count);
    for (int key = 0; key < writer.key_count; key++)
        values[key] = (float)(key / (double)clip->fps);
    writer.times = document_add(document, (AccessorData){.items = values,
                                                         .count = writer.key_count,
                                                         .width = 1,
                                                         .component = GLTF_FLOAT,
                                                         .bounded = true});
    if (scene->joint_count)
        writer.first_time = document_add(
            document,
            (AccessorData){
                .items = values, .count = 1, .width = 1, .component = GLTF_FLOAT, .bounded = true});
    for (int i = 0; i < scene->joint_count * PATH_COUNT; i++)
        if (moved[i])
            add_joint_channel(&writer, i / PATH_COUNT, (GltfChannelPath)(i % PATH_COUNT), values);
    int target_count = glb_targets_before(scene, scene->clip_count);
    if (target_count)
        add_weight_channel(&writer, &arena, animation->first_target, target_count);

    Buffer *json = &document->json;
    json_next(json);
    buffer_text(json, "{\"name\":");
    buffer_json(json, clip->name);
    buffer_printf(json, ",\"samplers\":[%s],\"channels\":[%s],\"extras\":{\"loop\":%s",
                  buffer_string(&writer.samplers), buffer_string(&writer.channels),
                  clip->looping ? "true" : "false");
    if (animation->extras)
        buffer_text(json, animation->extras);
    buffer_text(json, "}}");
    arena_free(&arena);
}

void glb_add_animations(GlbDocument *document, const Scene *scene, const GlbAnimation *animations,
                        int count) {
    if (!count || !(scene->joint_count || glb_targets_before(scene, scene->clip_count)))
        return;
    bool *moved = NEW(document->arena, bool, scene->joint_count *PATH_COUNT);
    for (int i = 0; i < scene->joint_count * PATH_COUNT; i++) {
        int joint = i / PATH_COUNT;
        moved[i] = i == 0; // an animation needs a channel
        for (int a = 0; a < count && !moved[i]; a++)
            moved[i] = differs_from(scene, &animations[a].clip, joint,
                                    (GltfChannelPath)(i % PATH_COUNT), scene->joints[joint].rest);
    }
    buffer_text(&document->json, ",\"animations\":[");
    for (int a = 0; a < count; a++)
        add_animation(document, scene, &animations[a], moved);
    buffer_byte(&document->json, ']');
}
