// Takes made of keyed translations, rotations, scales and weights, as glTF and Assimp give them.
#ifndef LOPE_READ_IMPORT_TRACKS_H
#define LOPE_READ_IMPORT_TRACKS_H

#include "read/import/import.h"

typedef enum { TRACK_TRANSLATION, TRACK_ROTATION, TRACK_SCALE, TRACK_WEIGHTS } TrackKind;
typedef enum { KEYS_LINEAR, KEYS_STEPPED, KEYS_CUBIC } Interpolation;

// A node's translation, rotation and scale, indexed by TrackKind.
typedef struct NodeTrs {
    double values[3][4];
} NodeTrs;

#define NODE_TRS_IDENTITY ((NodeTrs){{{0, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}}})

typedef struct ImportTrack {
    TrackKind kind;
    Interpolation interpolation;
    int target; // a node, or the first of `width` morph channels
    int width;  // numbers in a value
    ImportKeys keys;
    const float *values; // per key; a cubic key has its in-tangent, value and out-tangent
} ImportTrack;

// The transforms of all the nodes, which every take of an import shares.
typedef struct TrackedNodes {
    const NodeTrs *unanimated; // where no track says otherwise
    NodeTrs *current;
} TrackedNodes;

Affine node_trs_affine(const NodeTrs *parts);
NodeTrs node_trs_from(Affine local);

// Starts a take, to be filled with tracks and then given to import_add_take().
ImportTake tracks_start(Import *import, const char *name, TrackedNodes nodes);
bool tracks_add(Import *import, ImportTake *take, ImportTrack track);

#endif
