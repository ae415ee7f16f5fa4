// A scene's clip set up for the camera: a render job for any frame of it.
#ifndef LOPE_WRITE_PREVIEW_H
#define LOPE_WRITE_PREVIEW_H

#include "raster/render.h"
#include "scene/poser.h"

// A gait is shown from the side and a little from the front, going to the right. In degrees.
#define GAIT_DIRECTION 122.0f

typedef struct ClipPreview {
    const Clip *clip;
    Poser poser;
    Framing framing; // of the first frame
    float facing;    // degrees from +Z toward +X, to the nearest quarter turn, over the whole clip
    lope_vec3 *points;
    RenderJob job; // on a floor under the clip's lowest point
} ClipPreview;

// What is drawn of a scene: its mesh, or its bones if that has no lines or faces.
typedef struct PreviewFigure {
    lope_figure figure;
    const TexturedMesh *textured; // NULL without images
} PreviewFigure;

// The scene's images are PNG or JPEG.
bool preview_figure(Context *ctx, Arena *arena, const Scene *scene, PreviewFigure *shown);
// With no clip, the preview is of the bind pose.
ClipPreview preview_new(Arena *arena, const Scene *scene, const PreviewFigure *shown,
                        const Clip *clip);
// Poses the job at a frame, and returns the opening camera for it, turned by `facing` so that it
// sees the front. A looping clip's frames run on to the start of its next loop.
Orbit preview_seek(ClipPreview *preview, double frame);
// The steps from frame to frame in one loop, or from start to end.
int preview_steps(const ClipPreview *preview);

#endif
