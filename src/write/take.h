// A scene's clip set up for the camera: a shot of it at any frame.
#ifndef LOPE_WRITE_TAKE_H
#define LOPE_WRITE_TAKE_H

#include "raster/shot.h"
#include "scene/poser.h"

// A gait is shown from the side and a little from the front, going to the right. In degrees.
#define GAIT_DIRECTION 122.0f

typedef struct Take {
    const Clip *clip;
    Poser poser;
    Framing framing; // of the first frame
    float facing;    // degrees from +Z toward +X, to the nearest quarter turn, over the whole clip
    lope_vec3 *points;
    Shot shot; // on a floor under the clip's lowest point
} Take;

// What is drawn of a scene: its mesh, or its bones if that has no lines or faces.
lope_figure take_figure(Arena *arena, const Scene *scene);
// With no clip, the take is of the bind pose.
Take take_new(Arena *arena, const Scene *scene, const lope_figure *figure, const Clip *clip);
// Poses the shot at a frame, and returns the opening camera for it, turned by `facing` so that it
// sees the front. A looping clip's frames run on to the start of its next lap.
Orbit take_seek(Take *take, double frame);
// The steps from frame to frame in one lap, or from start to end.
int take_steps(const Take *take);

#endif
