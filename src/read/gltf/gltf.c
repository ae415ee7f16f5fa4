// Reads glTF 2.0: the container, the extensions it asks for, its nodes and its animations.
#include "read/gltf/gltf.h"

#include "base/endian.h"
#include "base/text.h"
#include "read/gltf/draco.h"
#include "read/gltf/meshes.h"
#include "read/gltf/vrm.h"
#include "read/import/bake.h"
#include "read/import/tracks.h"

// A GLB is a header, then chunks that each start with their length and type: JSON, then binary.
static bool open_container(Gltf *gltf, Bytes *json) {
    enum { HEADER = 12, CHUNK_HEADER = 8 };
    Context *ctx = gltf->import->ctx;
    Bytes file = *json = gltf->source->bytes;
    if (file.size < 4 || memcmp(file.data, "glTF", 4) != 0)
        return true;
    if (file.size >= HEADER && little_u32(file.data + 4) != 2)
        return fail(ctx, ERROR_UNSUPPORTED, "is GLB version %u; export it as glTF 2.0",
                    little_u32(file.data + 4));
    if (file.size < HEADER + CHUNK_HEADER || little_u32(file.data + 8) > file.size)
        return fail(ctx, ERROR_DAMAGED, "is cut short; download or export it again");
    size_t end = little_u32(file.data + 8);
    *json = (Bytes){0};
    for (size_t at = HEADER; at + CHUNK_HEADER <= end;) {
        Bytes chunk = {file.data + at + CHUNK_HEADER, little_u32(file.data + at)};
        if (chunk.size > end - at - CHUNK_HEADER)
            return gltf_damaged(gltf, "a chunk is larger than the file");
        if (!json->data && !memcmp(file.data + at + 4, "JSON", 4))
            *json = chunk;
        if (!gltf->chunk.data && !memcmp(file.data + at + 4, "BIN", 4))
            gltf->chunk = chunk;
        at += CHUNK_HEADER + chunk.size;
    }
    while (json->size && !json->data[json->size - 1]) // some exporters pad it with zeros
        json->size--;
    return json->data || gltf_damaged(gltf, "it has no JSON chunk");
}

// The extensions that are read, and those that change only shading, light or the format of images.
static bool is_known_extension(const char *name) {
    static const char *const prefixes[] = {
        "EXT_meshopt_compression",
        "KHR_mesh_quantization",
        "KHR_texture_",
        "EXT_texture_",
        "KHR_materials_",
        "KHR_lights_punctual",
        "KHR_node_visibility",
        "MSFT_lod",
        "VRM",
        DRACO_EXTENSION,
    };
    for (int i = 0; i < COUNT_OF(prefixes); i++)
        if (text_starts_any_case(name, prefixes[i]))
            return true;
    return false;
}

static bool check_requirements(const Gltf *gltf) {
    Context *ctx = gltf->import->ctx;
    const Json *version = json_get(json_get(gltf->root, "asset"), "version");
    const Json *required = json_get(gltf->root, "extensionsRequired");
    if (!version->kind)
        return fail(ctx, ERROR_UNSUPPORTED,
                    "is JSON but not glTF: it has no asset version; export it as glTF 2.0");
    if (strncmp(json_string(version), "2.", 2) != 0)
        return fail(ctx, ERROR_UNSUPPORTED, "is glTF %.8s; export it as glTF 2.0",
                    json_string(version));
    for (int i = 0; i < required->count; i++) {
        const char *name = json_string(json_at(required, i));
        if (!is_known_extension(name))
            return fail(ctx, ERROR_UNSUPPORTED,
                        "requires the extension %.80s, which is not supported; export it without",
                        name);
    }
    return true;
}

static bool add_morph_channels(Gltf *gltf, int n, const Json *node) {
    Import *import = gltf->import;
    const Json *mesh = gltf_item(gltf, "meshes", json_get(node, "mesh"));
    const Json *weights = json_get(json_get(node, "weights")->kind ? node : mesh, "weights");
    int count = json_get(json_at(json_get(mesh, "primitives"), 0), "targets")->count;
    if (!import_allow_bytes(import, (size_t)count, 8 * sizeof(ImportMorphChannel)))
        return false;
    gltf->morph_channels[n] = (GltfMorphRange){import->morph_channels.count, count};
    for (int d = 0; d < count; d++)
        LIST_ADD(import->arena, import->morph_channels,
                 (ImportMorphChannel){.weight = (float)json_number(json_at(weights, d), 0)});
    return true;
}

static bool add_node(Gltf *gltf, const Json *json, NodeTrs *trs) {
    ImportNode node = {.name = json_string(json_get(json, "name")), .parent = NO_NODE};
    if (json_number(json_get(gltf_extension(json, "KHR_node_visibility"), "visible"), 1) == 0)
        node.visibility = NODE_HIDDEN;
    *trs = NODE_TRS_IDENTITY;
    json_numbers(json_get(json, "translation"), trs->values[TRACK_TRANSLATION], 3);
    json_numbers(json_get(json, "rotation"), trs->values[TRACK_ROTATION], 4);
    json_numbers(json_get(json, "scale"), trs->values[TRACK_SCALE], 3);
    node.local = node_trs_affine(trs);
    if (json_get(json, "matrix")->count == 16) {
        double columns[16] = {0};
        json_numbers(json_get(json, "matrix"), columns, 16);
        node.local = affine_from_columns(columns);
        *trs = node_trs_from(node.local);
    }
    return add_morph_channels(gltf, gltf->import->nodes.count, json) &&
           import_add_node(gltf->import, node);
}

static bool link_nodes(Gltf *gltf, const Json *nodes) {
    ImportNode *all = gltf->import->nodes.items;
    for (int n = 0; n < nodes->count; n++) {
        const Json *children = json_get(json_at(nodes, n), "children");
        for (int c = 0; c < children->count; c++) {
            int child = import_index(json_integer(json_at(children, c), -1), nodes->count);
            if (child < 0)
                return gltf_damaged(gltf, "a node's child is not there");
            if (all[child].parent != NO_NODE && all[child].parent != n)
                return gltf_damaged(gltf, "a node has two parents, or parents form a cycle");
            all[child].parent = n;
        }
    }
    const Json *skins = json_get(gltf->root, "skins");
    for (int s = 0; s < skins->count; s++) {
        const Json *joints = json_get(json_at(skins, s), "joints");
        for (int j = 0; j < joints->count; j++) {
            int joint = import_index(json_integer(json_at(joints, j), -1), nodes->count);
            if (joint < 0)
                return gltf_damaged(gltf, "a skin's joint is not there");
            all[joint].bone = true;
        }
    }
    return true;
}

// The index of a name in a list, or -1.
static int find_name(const char *name, const char *const *names, int count) {
    for (int i = 0; i < count; i++)
        if (!strcmp(name, names[i]))
            return i;
    return -1;
}

static bool read_channel(Gltf *gltf, const Json *channel, const Json *samplers, ImportTake *take) {
    static const char *const paths[] = {"translation", "rotation", "scale", "weights"};
    static const char *const interpolations[] = {"LINEAR", "STEP", "CUBICSPLINE"};
    Import *import = gltf->import;
    const Json *target = json_get(channel, "target");
    const Json *sampler = json_pick(samplers, json_get(channel, "sampler"));
    int kind = find_name(json_string(json_get(target, "path")), paths, COUNT_OF(paths));
    int node = import_index(json_integer(json_get(target, "node"), -1), import->nodes.count);
    if (kind < 0 || !json_get(target, "node")->kind)
        return true; // it belongs to an extension
    if (node < 0 || !sampler->kind)
        return gltf_damaged(gltf, "an animation uses a node or a sampler that is not there");
    int interpolation =
        find_name(json_string(json_get(sampler, "interpolation")), interpolations, 3);
    bool weights = kind == TRACK_WEIGHTS;
    ImportTrack track = {.kind = (TrackKind)kind,
                         .interpolation = (Interpolation)max_int(interpolation, KEYS_LINEAR),
                         .target = weights ? gltf->morph_channels[node].first : node,
                         .width = weights ? gltf->morph_channels[node].count
                                          : 3 + (kind == TRACK_ROTATION)};
    GltfElements times, values;
    if (!gltf_read_accessor(gltf, json_get(sampler, "input"), 1, &times) ||
        !gltf_read_accessor(gltf, json_get(sampler, "output"), weights ? 1 : track.width,
                            &values) ||
        !import_allow_bytes(import, (size_t)times.count, sizeof(double)))
        return false;
    int64_t needed = (int64_t)times.count * track.width * (interpolation == KEYS_CUBIC ? 3 : 1);
    if (values.count * values.width < needed)
        return gltf_damaged(gltf, "an animation has fewer values than keys");
    double *seconds = NEW(import->arena, double, times.count);
    for (int k = 0; k < times.count; k++)
        seconds[k] = times.numbers[k];
    track.keys = (ImportKeys){.times = seconds, .count = times.count};
    track.values = values.numbers;
    return tracks_add(import, take, track);
}

static bool read_animations(Gltf *gltf, TrackedNodes nodes) {
    const Json *animations = json_get(gltf->root, "animations");
    for (int a = 0; a < animations->count; a++) {
        const Json *animation = json_at(animations, a), *channels = json_get(animation, "channels");
        ImportTake take =
            tracks_start(gltf->import, json_string(json_get(animation, "name")), nodes);
        for (int c = 0; c < channels->count; c++)
            if (!read_channel(gltf, json_at(channels, c), json_get(animation, "samplers"), &take))
                return false;
        if (!import_add_take(gltf->import, take))
            return false;
    }
    return true;
}

// MSFT_lod lists a node's coarser stand-ins.
static void mark_coarse_levels(Gltf *gltf, const Json *nodes) {
    for (int n = 0; n < nodes->count; n++) {
        const Json *ids = json_get(gltf_extension(json_at(nodes, n), "MSFT_lod"), "ids");
        for (int i = 0; i < ids->count; i++)
            if (json_pick(nodes, json_at(ids, i))->kind)
                gltf->import->nodes.items[json_integer(json_at(ids, i), 0)].visibility =
                    NODE_COARSE;
    }
}

// Reads the meshes of the scene that the file opens with, or all where it has no scene.
static bool read_meshes(Gltf *gltf, const Json *nodes) {
    Import *import = gltf->import;
    const Json *scenes = json_get(gltf->root, "scenes");
    const Json *roots =
        json_get(json_at(scenes, json_integer(json_get(gltf->root, "scene"), 0)), "nodes");
    const int *order = import_order(import);
    if (!order)
        return false;
    bool *in_scene = NEW(import->arena, bool, nodes->count);
    for (int r = 0; r < roots->count; r++)
        if (json_pick(nodes, json_at(roots, r))->kind)
            in_scene[json_integer(json_at(roots, r), 0)] = true;
    for (int i = 0; i < nodes->count; i++) {
        int parent = import->nodes.items[order[i]].parent;
        in_scene[order[i]] |= !roots->count || (parent != NO_NODE && in_scene[parent]);
    }
    for (int n = 0; n < nodes->count; n++) {
        if (!json_get(json_at(nodes, n), "mesh")->kind)
            continue;
        if (!in_scene[n] && !gltf->source->keep_hidden)
            note(import->ctx,
                 "skipped the meshes outside its main scene (--keep-hidden keeps them)");
        else if (!gltf_read_mesh(gltf, n))
            return false;
    }
    return true;
}

static bool import_gltf(Import *import, const Source *source) {
    Gltf gltf = {.import = import, .source = source};
    Bytes json;
    if (!open_container(&gltf, &json) ||
        !json_parse(import->ctx, import->arena, json, &gltf.root) || !check_requirements(&gltf))
        return false;
    const Json *nodes = json_get(gltf.root, "nodes");
    int node_capacity = min_int(nodes->count, MAX_NODES + 1);
    gltf.buffers = NEW(import->arena, Bytes, json_get(gltf.root, "buffers")->count);
    gltf.views = NEW(import->arena, Bytes, json_get(gltf.root, "bufferViews")->count);
    gltf.materials =
        NEW(import->arena, const ImportMaterial *, json_get(gltf.root, "materials")->count);
    gltf.images = NEW(import->arena, GltfImage, json_get(gltf.root, "images")->count);
    gltf.morph_channels = NEW(import->arena, GltfMorphRange, node_capacity);
    NodeTrs *unanimated = NEW(import->arena, NodeTrs, node_capacity);
    for (int n = 0; n < nodes->count; n++)
        if (!add_node(&gltf, json_at(nodes, n), &unanimated[n]))
            return false;
    mark_coarse_levels(&gltf, nodes);
    vrm_read_roles(gltf.import, gltf.root);
    TrackedNodes tracked = {unanimated, NEW(import->arena, NodeTrs, node_capacity)};
    return link_nodes(&gltf, nodes) && read_animations(&gltf, tracked) &&
           gltf_unpack_draco(&gltf) && read_meshes(&gltf, nodes);
}

bool read_gltf(Context *ctx, const Source *source, Scene *scene) {
    return import_read(ctx, source, import_gltf, scene);
}
