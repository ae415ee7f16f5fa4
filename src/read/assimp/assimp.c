// Reads Collada and rarer formats through Assimp.
#include "read/assimp/assimp.h"

#ifndef LOPE_WITH_ASSIMP

bool read_assimp(Context *ctx, const Source *source, Scene *scene) {
    (void)source, (void)scene;
#ifdef __wasm__
    return fail(ctx, ERROR_DAMAGED,
                "is not FBX, glTF, BVH or OBJ. Only the native lope command reads Collada and "
                "rarer models; download or export it as FBX or glTF");
#else
    return fail(ctx, ERROR_UNAVAILABLE,
                "is not FBX, glTF, BVH or OBJ. For Collada and rarer models, install "
                "libassimp-dev and build again in a new folder");
#endif
}

#else

#include "base/file.h"
#include "base/system.h"
#include "base/text.h"
#include "read/import/linked.h"
#include "read/import/tracks.h"

#include <assimp/cfileio.h>
#include <assimp/cimport.h>
#include <assimp/config.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>
#include <stdlib.h>
#include <string.h>

// clang-format off
#define FUNCTIONS(X) \
    X(aiCreatePropertyStore) \
    X(aiSetImportPropertyInteger) \
    X(aiReleasePropertyStore) \
    X(aiImportFileExWithProperties) \
    X(aiGetErrorString) \
    X(aiReleaseImport) \
    X(aiGetMaterialColor) \
    X(aiGetMaterialString)
// clang-format on

typedef struct Importer {
#define DECLARE(name) __typeof__(name) *(name);
    FUNCTIONS(DECLARE)
    Import *rig;
    const Source *source;
    const struct aiScene *scene;
    LIST(const struct aiNode *) nodes; // as the rig has them
    Paint *paints;                     // a material each
} Importer;

static bool load_library(Importer *in) {
    void *library = system_load_library(ASSIMP_LIBRARY);
    bool whole = library;
#define FIND(name) whole = whole && system_find_function(library, #name, &in->name);
    FUNCTIONS(FIND)
    return whole || fail(in->rig->ctx, ERROR_UNAVAILABLE,
                         "only Assimp reads this kind of file, and %s is missing; "
                         "install it, or export the file as FBX or glTF",
                         ASSIMP_LIBRARY);
}

// Assimp reads through these, so that it sees only the source and the files beside it.
typedef struct OpenFile {
    struct aiFile file;
    Bytes bytes;
    size_t at;
} OpenFile;

static size_t file_take(struct aiFile *file, char *out, size_t size, size_t count) {
    OpenFile *open = (OpenFile *)file;
    size_t most = size ? (open->bytes.size - open->at) / size : 0;
    count = count < most ? count : most;
    if (count)
        memcpy(out, open->bytes.data + open->at, count * size);
    open->at += count * size;
    return count;
}

static size_t file_tell(struct aiFile *file) {
    return ((OpenFile *)file)->at;
}

static size_t file_size(struct aiFile *file) {
    return ((OpenFile *)file)->bytes.size;
}

static enum aiReturn file_seek(struct aiFile *file, size_t offset, enum aiOrigin origin) {
    offset += origin == aiOrigin_SET   ? 0
              : origin == aiOrigin_CUR ? file_tell(file)
                                       : file_size(file);
    if (offset > file_size(file))
        return aiReturn_FAILURE;
    ((OpenFile *)file)->at = offset;
    return aiReturn_SUCCESS;
}

static struct aiFile *file_open(struct aiFileIO *io, const char *path, const char *mode) {
    Importer *in = (Importer *)io->UserData;
    OpenFile open = {.bytes = in->source->bytes};
    open.file = (struct aiFile){.ReadProc = file_take,
                                .TellProc = file_tell,
                                .FileSizeProc = file_size,
                                .SeekProc = file_seek};
    bool found = *mode == 'r' && (!strcmp(path, path_name(in->source->path)) ||
                                  linked_file(in->rig, in->source, path, &open.bytes));
    return found ? COPY(in->rig->arena, &open, 1) : NULL;
}

static void file_close(struct aiFileIO *io, struct aiFile *file) {
    (void)io, (void)file;
}

static bool import(Importer *in) {
    struct aiFileIO io = {file_open, file_close, (char *)in};
    struct aiPropertyStore *settings = in->aiCreatePropertyStore();
    in->aiSetImportPropertyInteger(settings, AI_CONFIG_IMPORT_NO_SKELETON_MESHES, 1);
    in->aiSetImportPropertyInteger(settings, AI_CONFIG_IMPORT_COLLADA_USE_COLLADA_NAMES, 1);
    // Assimp gives each face its own vertices. Without normals, most of them join again.
    in->aiSetImportPropertyInteger(settings, AI_CONFIG_PP_RVC_FLAGS,
                                   aiComponent_NORMALS | aiComponent_TANGENTS_AND_BITANGENTS);
    unsigned steps =
        aiProcess_RemoveComponent | aiProcess_Triangulate | aiProcess_JoinIdenticalVertices;
    in->scene = in->aiImportFileExWithProperties(path_name(in->source->path), steps, &io, settings);
    in->aiReleasePropertyStore(settings);
    if (in->scene && in->scene->mRootNode)
        return true;
    const char *why = text_decode(in->rig->arena, string_bytes(in->aiGetErrorString()));
    if (strstr(why, "No suitable reader"))
        return fail(in->rig->ctx, ERROR_DAMAGED,
                    "is in no format that lope knows; export it as FBX or glTF");
    return fail(in->rig->ctx, ERROR_DAMAGED,
                "could not be read (Assimp says: %.*s); export it as FBX or glTF",
                min_int((int)strcspn(why, "\n"), 200), why);
}

static const char *text_of(const Importer *in, const struct aiString *string) {
    return text_decode(in->rig->arena, string_bytes(string->data));
}

static Affine affine_of(const struct aiMatrix4x4 *m) {
    return (Affine){
        {{m->a1, m->a2, m->a3, m->a4}, {m->b1, m->b2, m->b3, m->b4}, {m->c1, m->c2, m->c3, m->c4}}};
}

static int find_node(const Importer *in, const struct aiString *name) {
    for (int n = 0; n < in->nodes.count; n++)
        if (!strcmp(in->nodes.items[n]->mName.data, name->data))
            return n;
    return NO_NODE;
}

static bool add_node(Importer *in, const struct aiNode *node, int parent) {
    LIST_ADD(in->rig->arena, in->nodes, node);
    return import_add_node(in->rig, (ImportNode){.name = text_of(in, &node->mName),
                                                 .parent = parent,
                                                 .local = affine_of(&node->mTransformation)});
}

static const Texture *read_texture(const Importer *in, const char *path) {
    for (unsigned t = 0; t < in->scene->mNumTextures; t++) {
        const struct aiTexture *texture = in->scene->mTextures[t];
        bool named = *path == '*'
                         ? strtoul(path + 1, NULL, 10) == t
                         : !strcmp(linked_name(path), linked_name(texture->mFilename.data));
        if (named && !texture->mHeight) // it is a file's bytes
            return texture_decode(in->rig, (Bytes){(uint8_t *)texture->pcData, texture->mWidth},
                                  path);
    }
    return linked_texture(in->rig, in->source, path);
}

static Paint read_material(const Importer *in, const struct aiMaterial *material) {
    struct aiColor4D rgb;
    struct aiString text;
    Paint paint = paint_default();
    if (in->aiGetMaterialColor(material, AI_MATKEY_COLOR_DIFFUSE, &rgb) == aiReturn_SUCCESS)
        paint = paint_new("", v3(rgb.r, rgb.g, rgb.b));
    if (in->aiGetMaterialString(material, AI_MATKEY_NAME, &text) == aiReturn_SUCCESS)
        paint.name = text_of(in, &text);
    if (in->aiGetMaterialString(material, AI_MATKEY_TEXTURE_DIFFUSE(0), &text) == aiReturn_SUCCESS)
        paint.texture = read_texture(in, text_of(in, &text));
    paint.colour = v3(1, 1, 1);
    paint.to_image[1][1] = -1; // v runs up
    paint.to_image[1][2] = 1;
    return paint;
}

// As in FBX, a texture hides the vertices' colours, which hide the material's.
static uint32_t face_colour(const struct aiMesh *from, const Paint *paint,
                            const unsigned *corners) {
    vec2s uvs[3];
    vec3s rgb = v3(0, 0, 0);
    for (int i = 0; i < 3; i++) {
        if (from->mTextureCoords[0])
            uvs[i] = (vec2s){
                {from->mTextureCoords[0][corners[i]].x, from->mTextureCoords[0][corners[i]].y}};
        const struct aiColor4D *c = from->mColors[0] ? &from->mColors[0][corners[i]] : NULL;
        rgb = c ? glms_vec3_muladds(v3(c->r, c->g, c->b), 1.0f / 3, rgb) : rgb;
    }
    if (paint->texture && from->mTextureCoords[0])
        return paint_face(paint, uvs, NULL);
    return from->mColors[0] ? colour_pack(rgb) : paint->flat;
}

static bool read_faces(const Importer *in, const struct aiMesh *from, ImportMesh *mesh) {
    Arena *arena = in->rig->arena;
    Paint paint = from->mMaterialIndex < in->scene->mNumMaterials ? in->paints[from->mMaterialIndex]
                                                                  : paint_default();
    LIST_ADD(arena, mesh->materials, paint.name);
    for (const struct aiFace *face = from->mFaces; face < from->mFaces + from->mNumFaces; face++) {
        const unsigned *c = face->mIndices;
        for (unsigned i = 0; i < face->mNumIndices; i++)
            if (c[i] >= from->mNumVertices)
                return fail(in->rig->ctx, ERROR_DAMAGED,
                            "is damaged: a face uses a vertex that is not there");
        if (face->mNumIndices == 2)
            LIST_ADD(arena, mesh->lines, (lope_line){{c[0], c[1]}, 0, paint.flat});
        if (face->mNumIndices == 3) {
            LIST_ADD(arena, mesh->triangles,
                     (lope_triangle){{c[0], c[1], c[2]}, face_colour(from, &paint, c)});
            LIST_ADD(arena, mesh->triangle_materials, 0);
        }
    }
    return true;
}

static bool read_mesh(const Importer *in, const struct aiMesh *from, int node) {
    Import *rig = in->rig;
    if (!import_allow_vertices(rig, from->mNumVertices) ||
        !import_allow_faces(rig, from->mNumFaces))
        return false;
    ImportMesh mesh = {.name = rig->nodes.items[node].name, .node = node};
    mesh.vertex_count = (int)from->mNumVertices;
    mesh.positions = NEW(rig->arena, vec3s, mesh.vertex_count);
    for (int v = 0; v < mesh.vertex_count; v++)
        mesh.positions[v] = v3(from->mVertices[v].x, from->mVertices[v].y, from->mVertices[v].z);
    for (unsigned b = 0; b < from->mNumBones; b++) {
        const struct aiBone *bone = from->mBones[b];
        ImportBind bind = {find_node(in, &bone->mName), affine_of(&bone->mOffsetMatrix)};
        if (bind.node == NO_NODE)
            continue;
        for (unsigned w = 0; w < bone->mNumWeights; w++)
            if (bone->mWeights[w].mVertexId < from->mNumVertices)
                LIST_ADD(rig->arena, mesh.weights,
                         (ImportWeight){(int)bone->mWeights[w].mVertexId, mesh.binds.count,
                                        bone->mWeights[w].mWeight});
        LIST_ADD(rig->arena, mesh.binds, bind);
    }
    if (from->mNumAnimMeshes)
        note(rig->ctx, "skipped its morph targets, which are read only from FBX and glTF");
    if (!read_faces(in, from, &mesh))
        return false;
    if (mesh.vertex_count)
        LIST_ADD(rig->arena, rig->meshes, mesh);
    return true;
}

static bool read_track(const Importer *in, const struct aiNodeAnim *channel, TrackKind kind,
                       double ticks, ImportTake *take) {
    unsigned counts[] = {channel->mNumPositionKeys, channel->mNumRotationKeys,
                         channel->mNumScalingKeys};
    Track track = {.kind = kind, .target = find_node(in, &channel->mNodeName)};
    track.width = kind == TRACK_ROTATION ? 4 : 3;
    if (!import_allow_bytes(in->rig, counts[kind], sizeof(struct aiQuatKey)))
        return false;
    double *times = NEW(in->rig->arena, double, counts[kind]);
    float *values = NEW(in->rig->arena, float, 4 * counts[kind]);
    for (unsigned k = 0; k < counts[kind]; k++) {
        if (kind == TRACK_ROTATION) {
            struct aiQuaternion q = channel->mRotationKeys[k].mValue;
            memcpy(values + 4 * k, (float[]){q.x, q.y, q.z, q.w}, sizeof(float[4]));
            times[k] = channel->mRotationKeys[k].mTime / ticks;
        } else {
            struct aiVectorKey key =
                (kind == TRACK_SCALE ? channel->mScalingKeys : channel->mPositionKeys)[k];
            memcpy(values + 3 * k, (float[]){key.mValue.x, key.mValue.y, key.mValue.z},
                   sizeof(float[3]));
            times[k] = key.mTime / ticks;
        }
    }
    track.keys = (ImportKeys){.times = times, .count = (int)counts[kind]};
    track.values = values;
    return track.target == NO_NODE || tracks_add(in->rig, take, track);
}

static bool read_takes(const Importer *in) {
    enum { USUAL_TICKS = 25 }; // a second: what Assimp assumes where the file does not say
    Import *rig = in->rig;
    NodeParts *still = NEW(rig->arena, NodeParts, rig->nodes.count);
    for (int n = 0; n < rig->nodes.count; n++)
        still[n] = node_parts_from(rig->nodes.items[n].local);
    TrackedNodes nodes = {still, NEW(rig->arena, NodeParts, rig->nodes.count)};
    for (unsigned a = 0; a < in->scene->mNumAnimations; a++) {
        const struct aiAnimation *from = in->scene->mAnimations[a];
        const char *name = text_of(in, &from->mName);
        // Collada has no takes, so Assimp makes a name up, or uses that of the first curve.
        bool unnamed = strstr(name, "combinedAnim") ||
                       (from->mNumChannels && strstr(name, from->mChannels[0]->mNodeName.data));
        ImportTake take = tracks_start(rig, unnamed ? "" : name, nodes);
        double ticks = from->mTicksPerSecond > 0 ? from->mTicksPerSecond : USUAL_TICKS;
        for (unsigned c = 0; c < from->mNumChannels; c++)
            for (TrackKind kind = TRACK_TRANSLATION; kind <= TRACK_SCALE; kind++)
                if (!read_track(in, from->mChannels[c], kind, ticks, &take))
                    return false;
        if (!import_add_take(rig, take))
            return false;
    }
    return true;
}

static bool convert(Importer *in) {
    const struct aiScene *scene = in->scene;
    in->paints = NEW(in->rig->arena, Paint, scene->mNumMaterials);
    for (unsigned m = 0; m < scene->mNumMaterials; m++)
        in->paints[m] = read_material(in, scene->mMaterials[m]);
    bool ok = add_node(in, scene->mRootNode, NO_NODE);
    for (int n = 0; n < in->nodes.count; n++)
        for (unsigned c = 0; ok && c < in->nodes.items[n]->mNumChildren; c++)
            ok = add_node(in, in->nodes.items[n]->mChildren[c], n);
    for (int n = 0; n < in->nodes.count; n++) {
        const struct aiNode *node = in->nodes.items[n];
        for (unsigned m = 0; ok && m < node->mNumMeshes; m++)
            ok = node->mMeshes[m] >= scene->mNumMeshes ||
                 read_mesh(in, scene->mMeshes[node->mMeshes[m]], n);
    }
    return ok && read_takes(in);
}

static bool describe(Import *rig, const Source *source) {
    Importer in = {.rig = rig, .source = source};
    if (!load_library(&in))
        return false;
    bool described = import(&in) && convert(&in);
    in.aiReleaseImport(in.scene);
    return described;
}

typedef struct TrialRead {
    Context *ctx;
    const Source *source;
    Error error; // zero if all went well
} TrialRead;

static void read_on_trial(void *user) {
    TrialRead *trial = user;
    Context *ctx = trial->ctx;
    if (describe(&(Import){.ctx = ctx, .arena = ctx->arena}, trial->source))
        return;
    set_error(ctx, ctx->error.kind, "%s", error_line(ctx)); // no pointer outlives the process
    trial->error = ctx->error;
}

// Assimp crashes, spins or fills memory on some damaged files, so a child process tries each file
// first, with several times what a sound file of its size needs.
static bool try_in_child(Context *ctx, const Source *source) {
    TrialRead read = {ctx, source, {0}};
    uint64_t megabytes = source->bytes.size >> 20;
    Trial trial = {
        .run = read_on_trial,
        .user = &read,
        .result = &read.error,
        .result_size = sizeof read.error,
        .max_seconds = 5 + (unsigned)megabytes,
        .max_memory = (2048 + 50 * megabytes) << 20,
    };
    if (!system_survives(&trial))
        return fail(ctx, ERROR_DAMAGED,
                    "is damaged: Assimp crashed or hung on it; export it as FBX or glTF");
    return !read.error.kind || fail(ctx, read.error.kind, "%s", read.error.cause);
}

bool read_assimp(Context *ctx, const Source *source, Scene *scene) {
    if (!try_in_child(ctx, source))
        return false;
    bool baked = import_read(ctx, source, describe, scene);
    scene->unit = 0; // Assimp applies it without saying what it was
    return baked;
}

#endif
