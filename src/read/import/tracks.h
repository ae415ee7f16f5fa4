// Takes made of keyed translations, rotations, scales and weights, as glTF and Assimp give them.
#ifndef LOPE_READ_IMPORT_TRACKS_H
#define LOPE_READ_IMPORT_TRACKS_H

#include "read/import/import.h"

typedef enum { TRACK_TRANSLATION, TRACK_ROTATION, TRACK_SCALE, TRACK_WEIGHTS } TrackKind;
typedef enum { KEYS_LINEAR, KEYS_STEPPED, KEYS_CUBIC } Interpolation;

// A node's transform, by the first three kinds of track.
typedef struct NodeParts {
    double values[3][4];
} NodeParts;

#define NODE_PARTS_IDENTITY ((NodeParts){{{0, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}}})

typedef struct Track {
    TrackKind kind;
    Interpolation interpolation;
    int target; // a node, or the first of `width` dials
    int width;  // numbers in a value
    ImportKeys keys;
    const float *values; // a key each; cubic keys have the slope in, the value and the slope out
} Track;

// The parts of all the nodes, which every take of a rig shares.
typedef struct TrackedNodes {
    const NodeParts *still; // where no track says otherwise
    NodeParts *now;
} TrackedNodes;

Affine node_parts_affine(const NodeParts *parts);
NodeParts node_parts_from(Affine local);

// Starts a take, to be filled with tracks and then given to import_add_take().
ImportTake tracks_start(Import *rig, const char *name, TrackedNodes nodes);
bool tracks_add(Import *rig, ImportTake *take, Track track);

#endif
