// Pictures of a character: contact sheets as PNG, and looping animations as GIF.
//
// The scene has its figure, its height, and its clips' looping and travel.
#ifndef LOPE_WRITE_PICTURES_H
#define LOPE_WRITE_PICTURES_H

#include "base/buffer.h"
#include "scene/scene.h"

// A gait's key poses, then frames from each clip, all labelled.
bool write_png(Context *ctx, const Scene *scene, bool outline, Buffer *out);
// A gait going from idle to its fastest and back; without one, each clip in turn. `packed` is the
// same scene as a .lope file. It is read only for a gait, which is shown as the runtime plays it.
bool write_gif(Context *ctx, const Scene *scene, Bytes packed, bool outline, Buffer *out);

#endif
