// Reads Collada and rarer formats through Assimp.
#include "read/assimp/assimp.h"

#include "base/platform.h"

#ifndef LOPE_WITH_ASSIMP

bool read_assimp(Context *ctx, const Source *source, Scene *scene) {
    (void)source, (void)scene;
#ifdef __wasm__
    return fail(ctx, ERROR_UNAVAILABLE,
                "is not FBX, glTF, BVH or OBJ. Only the native lope command reads Collada and "
                "rarer models; download or export it as FBX or glTF");
#else
    return fail(
        ctx, ERROR_UNAVAILABLE,
        IS_WINDOWS
            ? "is not FBX, glTF, BVH or OBJ, and lope.exe reads no Collada or rarer models; download or export it as FBX or glTF"
            : "is not FBX, glTF, BVH or OBJ. For Collada and rarer models, install "
              "libassimp-dev and build again in a new folder");
#endif
}

#else

#include "base/file.h"
#include "base/system.h"
#include "base/text.h"
#include "read/assimp/collada_nodes.h"
#include "read/assimp/library.h"
#include "read/assimp/materials.h"
#include "read/assimp/weld.h"
#include "read/import/bake.h"
#include "read/import/linked.h"
#include "read/import/tracks.h"

#include <assimp/cfileio.h>
#include <assimp/config.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>
#include <stdlib.h>
#include <string.h>

typedef struct AssimpReader {
    AssimpLibrary assimp;
    Import *import;
    const Source *source;
    const struct aiScene *scene;
    LIST(const struct aiNode *) nodes; // in the order of the import's nodes
    ImportMaterial *materials;         // and after them, the default one
} AssimpReader;

// Assimp reads through these, so that it sees only the source and the files beside it.
typedef struct AssimpFile {
    struct aiFile file;
    Bytes bytes;
    size_t position;
} AssimpFile;

static size_t file_read_items(struct aiFile *file, char *out, size_t size, size_t count) {
    AssimpFile *open = (AssimpFile *)file;
    size_t available = size ? (open->bytes.size - open->position) / size : 0;
    count = count < available ? count : available;
    if (count)
        memcpy(out, open->bytes.data + open->position, count * size);
    open->position += count * size;
    return count;
}

static size_t file_tell(struct aiFile *file) {
    return ((AssimpFile *)file)->position;
}

static size_t file_size(struct aiFile *file) {
    return ((AssimpFile *)file)->bytes.size;
}

static enum aiReturn file_seek(struct aiFile *file, size_t offset, enum aiOrigin origin) {
    offset += origin == aiOrigin_SET   ? 0
              : origin == aiOrigin_CUR ? file_tell(file)
                                       : file_size(file);
    if (offset > file_size(file))
        return aiReturn_FAILURE;
    ((AssimpFile *)file)->position = offset;
    return aiReturn_SUCCESS;
}

static struct aiFile *file_open(struct aiFileIO *io, const char *path, const char *mode) {
    AssimpReader *reader = (AssimpReader *)io->UserData;
    AssimpFile open = {.bytes = reader->source->bytes};
    open.file = (struct aiFile){.ReadProc = file_read_items,
                                .TellProc = file_tell,
                                .FileSizeProc = file_size,
                                .SeekProc = file_seek};
    bool found = *mode == 'r' && (!strcmp(path, path_name(reader->source->path)) ||
                                  linked_file(reader->import, reader->source, path, &open.bytes));
    return found ? COPY(reader->import->arena, &open, 1) : NULL;
}

static void file_close(struct aiFileIO *io, struct aiFile *file) {
    (void)io, (void)file;
}

static bool load_scene(AssimpReader *reader) {
    struct aiFileIO io = {
        .OpenProc = file_open, .CloseProc = file_close, .UserData = (char *)reader};
    struct aiPropertyStore *settings = reader->assimp.aiCreatePropertyStore();
    reader->assimp.aiSetImportPropertyInteger(settings, AI_CONFIG_IMPORT_NO_SKELETON_MESHES, 1);
    reader->assimp.aiSetImportPropertyInteger(settings, AI_CONFIG_IMPORT_COLLADA_USE_COLLADA_NAMES,
                                              1);
    unsigned steps = aiProcess_Triangulate;
    reader->scene = reader->assimp.aiImportFileExWithProperties(path_name(reader->source->path),
                                                                steps, &io, settings);
    reader->assimp.aiReleasePropertyStore(settings);
    if (reader->scene && reader->scene->mRootNode)
        return true;
    const char *reason =
        text_decode(reader->import->arena, string_bytes(reader->assimp.aiGetErrorString()));
    if (strstr(reason, "No suitable reader"))
        return fail(reader->import->ctx, ERROR_UNSUPPORTED,
                    "is in no format that lope knows; export it as FBX or glTF");
    return fail(reader->import->ctx, ERROR_DAMAGED,
                "could not be read (Assimp says: %.*s); export it as FBX or glTF",
                min_int((int)strcspn(reason, "\n"), 200), reason);
}

static const char *decode_string(const AssimpReader *reader, const struct aiString *string) {
    return text_decode(reader->import->arena, string_bytes(string->data));
}

static Affine affine_from_assimp(const struct aiMatrix4x4 *m) {
    return (Affine){
        {{m->a1, m->a2, m->a3, m->a4}, {m->b1, m->b2, m->b3, m->b4}, {m->c1, m->c2, m->c3, m->c4}}};
}

// The length of what a node is found by: the key that a Collada name starts with, or else all of
// it.
static size_t key_length(const struct aiString *name) {
    bool keyed = !strncmp(name->data, NODE_KEY_PREFIX, strlen(NODE_KEY_PREFIX));
    return strcspn(name->data, keyed ? " " : "");
}

static const char *name_without_key(const AssimpReader *reader, const struct aiString *name) {
    const char *space = name->data + key_length(name);
    return text_decode(reader->import->arena, string_bytes(*space ? space + 1 : name->data));
}

static int find_node(const AssimpReader *reader, const struct aiString *name) {
    size_t length = key_length(name);
    for (int n = 0; n < reader->nodes.count; n++) {
        const struct aiString *other = &reader->nodes.items[n]->mName;
        if (!strncmp(other->data, name->data, length) && key_length(other) == length)
            return n;
    }
    return NO_NODE;
}

static bool add_node(AssimpReader *reader, const struct aiNode *node, int parent) {
    LIST_ADD(reader->import->arena, reader->nodes, node);
    return import_add_node(reader->import,
                           (ImportNode){.name = name_without_key(reader, &node->mName),
                                        .parent = parent,
                                        .local = affine_from_assimp(&node->mTransformation)});
}

static FaceAttributes attributes_at(const struct aiMesh *from, const ImportMaterial *material,
                                    const unsigned *corners) {
    FaceAttributes face = {.coloured = from->mColors[0] != NULL};
    for (int role = 0; role < MAP_ROLES; role++) {
        int set =
            max_int(import_index(material->maps[role].uv_set, AI_MAX_NUMBER_OF_TEXTURECOORDS), 0);
        const struct aiVector3D *uvs = from->mTextureCoords[from->mTextureCoords[set] ? set : 0];
        face.mapped[role] = uvs != NULL;
        for (int i = 0; uvs && i < 3; i++)
            face.uvs[role][i] = (vec2s){{uvs[corners[i]].x, uvs[corners[i]].y}};
    }
    for (int i = 0; from->mNormals && i < 3; i++) {
        const struct aiVector3D *normal = &from->mNormals[corners[i]];
        face.normals[i] = v3(normal->x, normal->y, normal->z);
    }
    for (int i = 0; face.coloured && i < 3; i++) {
        const struct aiColor4D *c = &from->mColors[0][corners[i]];
        face.colour = glms_vec4_muladds((vec4s){{c->r, c->g, c->b, c->a}}, 1.0f / 3, face.colour);
    }
    return face;
}

static bool read_faces(const AssimpReader *reader, const struct aiMesh *from, ImportMesh *mesh) {
    Arena *arena = reader->import->arena;
    unsigned count = reader->scene->mNumMaterials;
    const ImportMaterial *material =
        &reader->materials[from->mMaterialIndex < count ? from->mMaterialIndex : count];
    LIST_ADD(arena, mesh->materials, material);
    for (const struct aiFace *face = from->mFaces; face < from->mFaces + from->mNumFaces; face++) {
        const unsigned *c = face->mIndices;
        for (unsigned i = 0; i < face->mNumIndices; i++)
            if (c[i] >= from->mNumVertices)
                return fail(reader->import->ctx, ERROR_DAMAGED,
                            "is damaged: a face uses a vertex that is not there");
        if (face->mNumIndices == 2)
            LIST_ADD(arena, mesh->lines, (lope_line){{c[0], c[1]}, 0, material->plain});
        if (face->mNumIndices == 3) {
            FaceAttributes attributes = attributes_at(from, material, c);
            import_add_face(reader->import, mesh, c, 0, &attributes);
        }
    }
    return true;
}

// A skin none of whose joints are in the file leaves its mesh unskinned.
static void read_skin(const AssimpReader *reader, const struct aiMesh *from, ImportMesh *mesh) {
    Arena *arena = reader->import->arena;
    for (unsigned b = 0; b < from->mNumBones; b++) {
        const struct aiBone *bone = from->mBones[b];
        ImportBind bind = {find_node(reader, &bone->mName),
                           affine_from_assimp(&bone->mOffsetMatrix)};
        int index = bind.node == NO_NODE ? -1 : mesh->binds.count;
        for (unsigned w = 0; w < bone->mNumWeights; w++)
            if (bone->mWeights[w].mVertexId < from->mNumVertices)
                LIST_ADD(arena, mesh->weights,
                         (ImportWeight){(int)bone->mWeights[w].mVertexId, index,
                                        bone->mWeights[w].mWeight});
        if (bind.node != NO_NODE)
            LIST_ADD(arena, mesh->binds, bind);
    }
    if (from->mNumBones && !mesh->binds.count) {
        note(reader->import->ctx, "skipped a skin whose joints are not in the file");
        mesh->weights.count = 0;
    }
}

static VertexLook look_of(const struct aiMesh *from, int vertex) {
    struct aiVector3D uv =
        from->mTextureCoords[0] ? from->mTextureCoords[0][vertex] : (struct aiVector3D){0};
    struct aiColor4D colour = from->mColors[0] ? from->mColors[0][vertex] : (struct aiColor4D){0};
    return (VertexLook){.uv = {uv.x, uv.y}, .colour = {colour.r, colour.g, colour.b, colour.a}};
}

static bool read_mesh(const AssimpReader *reader, const struct aiMesh *from, int node) {
    Import *import = reader->import;
    if (!import_allow_faces(import, from->mNumFaces) ||
        !import_allow_bytes(import, from->mNumVertices, sizeof(vec3s) + sizeof(VertexLook)))
        return false;
    ImportMesh mesh = {.name = import->nodes.items[node].name, .node = node};
    mesh.vertex_count = (int)from->mNumVertices;
    mesh.positions = NEW(import->arena, vec3s, mesh.vertex_count);
    VertexLook *looks = NEW(import->arena, VertexLook, mesh.vertex_count);
    for (int v = 0; v < mesh.vertex_count; v++) {
        mesh.positions[v] = v3(from->mVertices[v].x, from->mVertices[v].y, from->mVertices[v].z);
        looks[v] = look_of(from, v);
    }
    read_skin(reader, from, &mesh);
    if (from->mNumAnimMeshes)
        note(import->ctx, "skipped its morph targets, which are read only from FBX and glTF");
    if (!read_faces(reader, from, &mesh))
        return false;
    weld_vertices(&mesh, looks);
    if (mesh.vertex_count)
        LIST_ADD(import->arena, import->meshes, mesh);
    return import_allow_vertices(import, (size_t)mesh.vertex_count);
}

static bool read_track(const AssimpReader *reader, const struct aiNodeAnim *channel, TrackKind kind,
                       double ticks_per_second, ImportTake *take) {
    unsigned counts[] = {channel->mNumPositionKeys, channel->mNumRotationKeys,
                         channel->mNumScalingKeys};
    ImportTrack track = {.kind = kind, .target = find_node(reader, &channel->mNodeName)};
    track.width = kind == TRACK_ROTATION ? 4 : 3;
    if (!import_allow_bytes(reader->import, counts[kind], sizeof(struct aiQuatKey)))
        return false;
    double *times = NEW(reader->import->arena, double, counts[kind]);
    float *values = NEW(reader->import->arena, float, 4 * counts[kind]);
    for (unsigned k = 0; k < counts[kind]; k++) {
        if (kind == TRACK_ROTATION) {
            struct aiQuaternion q = channel->mRotationKeys[k].mValue;
            memcpy(values + 4 * k, (float[]){q.x, q.y, q.z, q.w}, sizeof(float[4]));
            times[k] = channel->mRotationKeys[k].mTime / ticks_per_second;
        } else {
            struct aiVectorKey key =
                (kind == TRACK_SCALE ? channel->mScalingKeys : channel->mPositionKeys)[k];
            memcpy(values + 3 * k, (float[]){key.mValue.x, key.mValue.y, key.mValue.z},
                   sizeof(float[3]));
            times[k] = key.mTime / ticks_per_second;
        }
    }
    track.keys = (ImportKeys){.times = times, .count = (int)counts[kind]};
    track.values = values;
    return track.target == NO_NODE || tracks_add(reader->import, take, track);
}

static bool read_takes(const AssimpReader *reader) {
    enum { DEFAULT_TICKS = 25 }; // per second: Assimp's assumption if the file is silent
    Import *import = reader->import;
    NodeTrs *unanimated = NEW(import->arena, NodeTrs, import->nodes.count);
    for (int n = 0; n < import->nodes.count; n++)
        unanimated[n] = node_trs_from(import->nodes.items[n].local);
    TrackedNodes nodes = {unanimated, NEW(import->arena, NodeTrs, import->nodes.count)};
    for (unsigned a = 0; a < reader->scene->mNumAnimations; a++) {
        const struct aiAnimation *from = reader->scene->mAnimations[a];
        const char *name = decode_string(reader, &from->mName);
        // Collada has no takes, so Assimp makes a name up, or uses that of the first curve.
        bool unnamed = strstr(name, "combinedAnim") ||
                       (from->mNumChannels &&
                        strstr(name, name_without_key(reader, &from->mChannels[0]->mNodeName)));
        ImportTake take = tracks_start(import, unnamed ? "" : name, nodes);
        double ticks_per_second = from->mTicksPerSecond > 0 ? from->mTicksPerSecond : DEFAULT_TICKS;
        for (unsigned c = 0; c < from->mNumChannels; c++)
            for (TrackKind kind = TRACK_TRANSLATION; kind <= TRACK_SCALE; kind++)
                if (!read_track(reader, from->mChannels[c], kind, ticks_per_second, &take))
                    return false;
        if (!import_add_take(import, take))
            return false;
    }
    return true;
}

static bool convert(AssimpReader *reader) {
    const struct aiScene *scene = reader->scene;
    reader->materials =
        assimp_read_materials(&reader->assimp, reader->import, reader->source, scene);
    bool ok = add_node(reader, scene->mRootNode, NO_NODE);
    for (int n = 0; n < reader->nodes.count; n++)
        for (unsigned c = 0; ok && c < reader->nodes.items[n]->mNumChildren; c++)
            ok = add_node(reader, reader->nodes.items[n]->mChildren[c], n);
    for (int n = 0; n < reader->nodes.count; n++) {
        const struct aiNode *node = reader->nodes.items[n];
        for (unsigned m = 0; ok && m < node->mNumMeshes; m++)
            ok = node->mMeshes[m] >= scene->mNumMeshes ||
                 read_mesh(reader, scene->mMeshes[node->mMeshes[m]], n);
    }
    return ok && read_takes(reader);
}

static bool import_with_assimp(Import *import, const Source *source) {
    AssimpReader reader = {.import = import, .source = source};
    if (!assimp_load(import->ctx, &reader.assimp))
        return false;
    bool ok = load_scene(&reader) && convert(&reader);
    reader.assimp.aiReleaseImport(reader.scene);
    return ok;
}

typedef struct AssimpTrial {
    Context *ctx;
    const Source *source;
    Error error; // zero if all went well
} AssimpTrial;

static void run_trial(void *user) {
    AssimpTrial *trial = user;
    Context *ctx = trial->ctx;
    if (import_with_assimp(&(Import){.ctx = ctx, .arena = ctx->arena}, trial->source))
        return;
    set_error(ctx, ctx->error.kind, "%s", error_line(ctx)); // no pointer outlives the process
    trial->error = ctx->error;
}

// Assimp crashes, hangs or fills memory on some damaged files, so a child process tries each file
// first, with several times what a sound file of its size needs.
static bool try_in_child(Context *ctx, const Source *source) {
    AssimpTrial read = {.ctx = ctx, .source = source};
    uint64_t megabytes = source->bytes.size >> 20;
    Trial trial = {
        .run = run_trial,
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
    bool baked = import_read(ctx, source, import_with_assimp, scene);
    scene->unit = 0; // Assimp applies it without saying what it was
    return baked;
}

#endif
