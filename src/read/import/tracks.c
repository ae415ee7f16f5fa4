// Takes made of keyed translations, rotations, scales and weights.
#include "read/import/tracks.h"

typedef struct Tracks {
    TrackedNodes nodes;
    LIST(Track) list;
    LIST(int) moved; // the nodes that have a track
} Tracks;

Affine node_parts_affine(const NodeParts *parts) {
    return affine_from_parts(parts->values[TRACK_TRANSLATION], parts->values[TRACK_ROTATION],
                             parts->values[TRACK_SCALE]);
}

NodeParts node_parts_from(Affine local) {
    Transform t = affine_transform(local);
    return (NodeParts){{{local.m[0][3], local.m[1][3], local.m[2][3]},
                        {t.rotation.x, t.rotation.y, t.rotation.z, t.rotation.w},
                        {t.scale.x, t.scale.y, t.scale.z}}};
}

static const float *key_value(const Track *track, int key) {
    return track->values + track->width * (track->interpolation == KEYS_CUBIC ? 3 * key + 1 : key);
}

// Number i of the value a share t of the way from a key to the next.
static double sample_number(const Track *track, int key, double t, int i) {
    const float *from = key_value(track, key) + i;
    if (t == 0 || track->interpolation == KEYS_STEPPED)
        return *from;
    const float *to = key_value(track, key + 1) + i;
    double s = 1 - t;
    if (track->interpolation == KEYS_LINEAR)
        return *from * s + *to * t;
    double seconds = track->keys.times[key + 1] - track->keys.times[key];
    return s * s * ((1 + 2 * t) * *from + t * seconds * from[track->width]) +
           t * t * ((1 + 2 * s) * *to - s * seconds * to[-track->width]);
}

static void sample_part(const Track *track, int key, double t, double *part) {
    if (track->kind == TRACK_ROTATION && track->interpolation == KEYS_LINEAR && t != 0) {
        const float *a = key_value(track, key), *b = key_value(track, key + 1);
        quaternion_slerp((double[]){a[0], a[1], a[2], a[3]}, (double[]){b[0], b[1], b[2], b[3]}, t,
                         part);
        return;
    }
    for (int i = 0; i < track->width; i++)
        part[i] = sample_number(track, key, t, i);
}

static void pose_tracks(void *curves, double time, Affine *locals, float *weights) {
    const Tracks *tracks = curves;
    const int *moved = tracks->moved.items;
    NodeParts *now = tracks->nodes.now;
    for (int m = 0; m < tracks->moved.count; m++)
        now[moved[m]] = tracks->nodes.still[moved[m]];
    for (int n = 0; n < tracks->list.count; n++) {
        const Track *track = &tracks->list.items[n];
        double t;
        int key = import_find_key(track->keys, time, &t);
        if (track->kind != TRACK_WEIGHTS)
            sample_part(track, key, t, now[track->target].values[track->kind]);
        for (int i = 0; track->kind == TRACK_WEIGHTS && i < track->width; i++)
            weights[track->target + i] = (float)sample_number(track, key, t, i);
    }
    for (int m = 0; m < tracks->moved.count; m++)
        locals[moved[m]] = node_parts_affine(&now[moved[m]]);
}

ImportTake tracks_start(Import *rig, const char *name, TrackedNodes nodes) {
    Tracks tracks = {.nodes = nodes};
    return (ImportTake){.name = name, .pose = pose_tracks, .curves = COPY(rig->arena, &tracks, 1)};
}

// Whether number i of a track ever leaves a value by more than an exporter's rounding.
static bool leaves(const Track *track, int i, double value) {
    for (int key = 0; key < track->keys.count; key++) {
        const float *number = key_value(track, key) + i;
        if (!(fabs(*number - value) <= 1e-6 * fmax(fabs(value), 1e-3)))
            return true;
        if (track->interpolation == KEYS_CUBIC && (number[-track->width] || number[track->width]))
            return true;
    }
    return false;
}

bool tracks_add(Import *rig, ImportTake *take, Track track) {
    Tracks *tracks = take->curves;
    if (!track.keys.count || !track.width)
        return true;
    for (int i = 0; i < track.width; i++) {
        track.keys.moves |= leaves(&track, i, key_value(&track, 0)[i]);
        if (track.kind == TRACK_WEIGHTS) {
            ImportMorphChannel *dial = &rig->dials.items[track.target + i];
            dial->animated |= leaves(&track, i, dial->weight);
        } else {
            double still = tracks->nodes.still[track.target].values[track.kind][i];
            rig->nodes.items[track.target].animated |= leaves(&track, i, still);
        }
    }
    int count = tracks->moved.count;
    if (track.kind != TRACK_WEIGHTS && (!count || tracks->moved.items[count - 1] != track.target))
        LIST_ADD(rig->arena, tracks->moved, track.target);
    LIST_ADD(rig->arena, tracks->list, track);
    take->cost += track.kind == TRACK_WEIGHTS ? track.width : 1;
    return import_check_times(rig, track.keys) && import_add_keys(rig, take, track.keys);
}
