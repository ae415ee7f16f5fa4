// What `dump` plays: a source by the scene's evaluator, and anything packed by the runtime that
// games link.
#ifndef LOPE_CLI_PLAYBACK_H
#define LOPE_CLI_PLAYBACK_H

#include "cli/arguments.h"
#include "cli/drive.h"
#include "scene/poser.h"

typedef struct Playback {
    const Arguments *arguments;
    Scene scene;
    const Clip *clip; // NULL for the gait, and where there are no clips
    Poser poser;

    lope_character *character; // NULL for a source
    lope_pose *pose;
    lope_mat4 *matrices;
    int packed_clip;
    lope_walker walker;
    Drive drive;
    double time;

    lope_vec3 *points; // the joints or the vertices, whichever are asked for
    int point_count;
} Playback;

bool playback_start(Context *ctx, const Arguments *arguments, Playback *playback);
// Fills in `points`. A gait only goes forward in time.
void playback_seek(Playback *playback, double time);

#endif
