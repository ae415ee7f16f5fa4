// Finds whether a clip moves, loops and has root motion; removes root motion, and resamples.
#ifndef LOPE_SCENE_MOTION_H
#define LOPE_SCENE_MOTION_H

#include "scene/scene.h"

// Fills in a clip's `looping` and `travel`. The scene's height must be set.
void clip_analyse(const Scene *scene, Clip *clip);

// Whether any frame differs from the first.
bool clip_moves(const Scene *scene, const Clip *clip);

// Whether any joint of a skeletal clip is ever scaled.
bool clip_has_scale(const Scene *scene, const Clip *clip);
// The same for all of a scene's clips and its gait.
bool scene_has_scale(const Scene *scene);

// Removes an analysed clip's root motion, and keeps the sway of its steps.
void clip_make_in_place(Arena *arena, const Scene *scene, Clip *clip);

// Resamples an analysed clip. A loop is stretched to a whole number of frames.
bool clip_resample(Context *ctx, const Scene *scene, Clip *clip, float fps);

#endif
