// Turns a scene's idle, walk and run clips into a gait.
#ifndef LOPE_GAIT_BUILD_H
#define LOPE_GAIT_BUILD_H

#include "scene/gait.h"

enum { DEFAULT_KEYS = 4 };

// Which of a scene's clips make the gait.
typedef struct GaitClips {
    int idle, walk;                 // a clip each, or NO_CLIP
    int runs[LOPEI_MAX_CYCLES - 1]; // any further cycles, in any order
    int run_count;
    int stepless; // one that gait_recognise refused though it is named as a cycle, or NO_CLIP
    // Where the clips show that the body faces in its bind pose. If zero, gait_build finds it.
    vec3s forward;
} GaitClips;

enum { NO_CLIP = -1 };

typedef struct GaitOptions {
    int key_count; // in each cycle, from LOPEI_MIN_KEYS to LOPEI_MAX_KEYS; 0 means DEFAULT_KEYS
    bool plain;    // --plain: the clips' own poses as keys, with no fitting, lean or foot locking
    bool no_lock;  // --no-lock: no foot locking
} GaitOptions;

// Picks the ordinary forward idle, walk and run by their names and their motion, and returns how
// many of the three it found. It adds no notes, and finds none where the scene has no legs.
int gait_recognise(const Scene *scene, GaitClips *clips);

// Sets scene->gait from these clips, and reports what it found in them. The clips stay in the
// scene: the caller decides which to keep. It needs the scene's height and body, and reverses
// the body if the clips show that it was found back to front.
bool gait_build(Context *ctx, Scene *scene, const GaitClips *clips, GaitOptions options);

#endif
