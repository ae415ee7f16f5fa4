// Takes made of keyed translations, rotations, scales and weights.
#include "read/import/tracks.h"

typedef struct TakeTracks {
    TrackedNodes nodes;
    LIST(ImportTrack) list;
    LIST(int) moved; // the nodes that have a track
} TakeTracks;

Affine node_trs_affine(const NodeTrs *parts) {
    return affine_from_trs(parts->values[TRACK_TRANSLATION], parts->values[TRACK_ROTATION],
                           parts->values[TRACK_SCALE]);
}

NodeTrs node_trs_from(Affine local) {
    Transform t = affine_transform(local);
    return (NodeTrs){{{local.m[0][3], local.m[1][3], local.m[2][3]},
                      {t.rotation.x, t.rotation.y, t.rotation.z, t.rotation.w},
                      {t.scale.x, t.scale.y, t.scale.z}}};
}

static const float *key_value(const ImportTrack *track, int key) {
    return track->values + track->width * (track->interpolation == KEYS_CUBIC ? 3 * key + 1 : key);
}

// Component i of the value a fraction t of the way from a key to the next. Cubic keys make a
// Hermite spline.
static double sample_component(const ImportTrack *track, int key, double t, int i) {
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

static void sample_value(const ImportTrack *track, int key, double t, double *value) {
    if (track->kind == TRACK_ROTATION && track->interpolation == KEYS_LINEAR && t != 0) {
        const float *a = key_value(track, key), *b = key_value(track, key + 1);
        quaternion_slerp((double[]){a[0], a[1], a[2], a[3]}, (double[]){b[0], b[1], b[2], b[3]}, t,
                         value);
        return;
    }
    for (int i = 0; i < track->width; i++)
        value[i] = sample_component(track, key, t, i);
}

static void evaluate_tracks(void *curves, double time, Affine *locals, float *weights) {
    const TakeTracks *tracks = curves;
    const int *moved = tracks->moved.items;
    NodeTrs *current = tracks->nodes.current;
    for (int m = 0; m < tracks->moved.count; m++)
        current[moved[m]] = tracks->nodes.unanimated[moved[m]];
    for (int n = 0; n < tracks->list.count; n++) {
        const ImportTrack *track = &tracks->list.items[n];
        double t;
        int key = import_find_key(track->keys, time, &t);
        if (track->kind != TRACK_WEIGHTS)
            sample_value(track, key, t, current[track->target].values[track->kind]);
        for (int i = 0; track->kind == TRACK_WEIGHTS && i < track->width; i++)
            weights[track->target + i] = (float)sample_component(track, key, t, i);
    }
    for (int m = 0; m < tracks->moved.count; m++)
        locals[moved[m]] = node_trs_affine(&current[moved[m]]);
}

ImportTake tracks_start(Import *import, const char *name, TrackedNodes nodes) {
    TakeTracks tracks = {.nodes = nodes};
    return (ImportTake){
        .name = name, .pose = evaluate_tracks, .curves = COPY(import->arena, &tracks, 1)};
}

// Whether component i of a track ever differs from a value by more than an exporter's rounding.
static bool differs_from(const ImportTrack *track, int i, double value) {
    for (int key = 0; key < track->keys.count; key++) {
        const float *number = key_value(track, key) + i;
        if (!(fabs(*number - value) <= 1e-6 * fmax(fabs(value), 1e-3)))
            return true;
        if (track->interpolation == KEYS_CUBIC && (number[-track->width] || number[track->width]))
            return true;
    }
    return false;
}

bool tracks_add(Import *import, ImportTake *take, ImportTrack track) {
    TakeTracks *tracks = take->curves;
    if (!track.keys.count || !track.width)
        return true;
    for (int i = 0; i < track.width; i++) {
        track.keys.moves |= differs_from(&track, i, key_value(&track, 0)[i]);
        if (track.kind == TRACK_WEIGHTS) {
            ImportMorphChannel *morph_channel = &import->morph_channels.items[track.target + i];
            morph_channel->animated |= differs_from(&track, i, morph_channel->weight);
        } else {
            double unanimated = tracks->nodes.unanimated[track.target].values[track.kind][i];
            import->nodes.items[track.target].animated |= differs_from(&track, i, unanimated);
        }
    }
    int count = tracks->moved.count;
    if (track.kind != TRACK_WEIGHTS && (!count || tracks->moved.items[count - 1] != track.target))
        LIST_ADD(import->arena, tracks->moved, track.target);
    LIST_ADD(import->arena, tracks->list, track);
    take->cost += track.kind == TRACK_WEIGHTS ? track.width : 1;
    return import_check_times(import, track.keys) && import_add_keys(import, take, track.keys);
}
