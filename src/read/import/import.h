// A character as authoring tools see it: a tree of nodes, meshes bound to some of them, and takes
// that move them. The FBX, glTF and Assimp readers each fill an Import from their file, and baking
// (bake.h) turns that into the scene's canonical form.
#ifndef LOPE_READ_IMPORT_IMPORT_H
#define LOPE_READ_IMPORT_IMPORT_H

#include "read/import/affine.h"
#include "read/import/paint.h"
#include "read/source.h"

enum {
    MAX_NODES = 100000,
    MAX_UNPACKED = 1 << 30, // bytes, counting a shared array each time that it is used
    NO_NODE = -1,
};

// Whether a node's mesh is seen, or why not. What is hidden or coarse makes its descendants so.
typedef enum NodeVisibility {
    NODE_SHOWN,
    NODE_HIDDEN,
    NODE_COARSE, // a level of detail other than the finest
    NODE_COLLISION,
} NodeVisibility;

typedef struct ImportNode {
    const char *name;
    int parent;    // any other node, or NO_NODE
    Affine local;  // in the default pose, which holds when no take plays
    bool bone;     // the file calls it one
    bool animated; // some take moves it from there
    NodeVisibility visibility;
    bool shows_alone; // it is not hidden with its parent
    const char *role; // the part of the body that the file says it is, or NULL
} ImportNode;

// A node that a mesh is skinned to.
typedef struct ImportBind {
    int node;
    Affine inverse; // the inverse bind matrix: from the mesh's space to the node's
} ImportBind;

typedef struct ImportWeight {
    int vertex;
    int bind; // or -1 if the file names one that is not there
    float weight;
} ImportWeight;

typedef struct ImportMorph {
    Morph shape;       // in the mesh's space
    int morph_channel; // which of the import's morph channels gives its weight
} ImportMorph;

typedef struct ImportFace {
    uint32_t corners[3];
    int material;     // among its mesh's
    vec3s normals[3]; // in the mesh's space, of any length; zero where the file has none
    FacePaint paint;
} ImportFace;

typedef struct ImportMesh {
    const char *name;
    int node; // carries the vertices that have no weight
    int vertex_count;
    vec3s *positions;

    LIST(ImportFace) faces;
    LIST(const ImportMaterial *) materials;
    LIST(lope_line) lines; // baking gives them a width

    LIST(ImportBind) binds;
    LIST(ImportWeight) weights; // in any order, with any sum
    LIST(ImportMorph) morphs;
    // The mesh's transform in the file's world at bind time, or NULL if the file does not say.
    const Affine *bind_world;
} ImportMesh;

// The weight of one or more morphs.
typedef struct ImportMorphChannel {
    float weight; // when no take plays
    bool animated;
} ImportMorphChannel;

// The key times of one curve.
typedef struct ImportKeys {
    const double *times; // seconds, ascending
    int count;
    bool moves; // the values differ
} ImportKeys;

typedef struct ImportTake {
    const char *name;
    double start, end; // seconds. Unless end > start, the take spans its keys
    double fps;        // the rate that it was made at, or 0 if the file has none
    LIST(ImportKeys) keys;
    int cost; // the properties that each frame has to evaluate
    // Overwrites the nodes' local transforms and the morph channels' weights that the take
    // animates.
    void (*pose)(void *curves, double time, Affine *locals, float *weights);
    void *curves;
} ImportTake;

typedef struct Import {
    Context *ctx;
    Arena *arena;    // the reader's own, freed after baking
    Affine to_world; // from the file's axes and unit to ours
    LIST(ImportNode) nodes;
    LIST(ImportMesh) meshes;
    LIST(ImportMorphChannel) morph_channels;
    LIST(ImportTake) takes;
    LIST(Texture *) textures;
    LIST(const Image *) stacks;       // the images with layers that have been made of them
    const struct FolderIndex *folder; // the files round the source, once one has been searched for
    // Running totals, checked against the limits.
    size_t unpacked, vertex_count, face_count, texture_count, texel_count;
} Import;

// A few bytes can ask for a lot, by compression or by naming one array many times. Readers call
// these before they do the work, and get a refusal that names the limit.
bool import_allow_bytes(Import *import, size_t count, size_t size);
bool import_allow_vertices(Import *import, size_t count);
bool import_allow_faces(Import *import, size_t count);

bool import_add_node(Import *import, ImportNode node);
// Adds a triangle to a mesh, and paints it with one of the mesh's materials.
void import_add_face(Import *import, ImportMesh *mesh, const uint32_t corners[3], int material,
                     const FaceAttributes *attributes);
bool import_add_keys(Import *import, ImportTake *take, ImportKeys keys);
bool import_add_take(Import *import, ImportTake take);
// The nodes depth first, each after its parent. NULL, with an error, if parents form a cycle.
const int *import_order(Import *import);

// Refuses key times that are not numbers or that run backward.
bool import_check_times(Import *import, ImportKeys keys);
// The key at or before a time, and the fraction of the way from it to the next. That is 0 outside
// the keys and within KEY_TOLERANCE of one, so that a frame meant to be on a key is exactly there.
int import_find_key(ImportKeys keys, double time, double *fraction);
#define KEY_TOLERANCE 1e-5 // seconds

// A number from the file as an index below `count`, or else -1.
static inline int import_index(double number, int count) {
    return number >= 0 && number < count ? (int)number : -1;
}

#endif
