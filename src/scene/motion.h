// What a clip does as a whole: whether it moves, loops and travels; and changing that.
#ifndef LOPE_SCENE_MOTION_H
#define LOPE_SCENE_MOTION_H

#include "scene/scene.h"

// Fills in a clip's `looping` and `travel`. The scene has its height.
void clip_survey(const Scene *scene, Clip *clip);

// Whether any frame differs from the first.
bool clip_moves(const Scene *scene, const Clip *clip);

// Whether any joint of a skeletal clip is ever scaled.
bool clip_scales(const Scene *scene, const Clip *clip);
// The same for all of a scene's clips and its gait.
bool any_motion_scales(const Scene *scene);

// Takes a surveyed clip's travel out, and keeps its sway.
void clip_make_in_place(Arena *arena, const Scene *scene, Clip *clip);

// Gives a surveyed clip another frame rate. A loop is stretched to a whole number of frames.
bool clip_resample(Context *ctx, const Scene *scene, Clip *clip, float fps);

#endif
