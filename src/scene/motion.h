// Finds whether a clip moves, loops and has root motion; removes root motion, resamples and cuts.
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

// Where among a clip's frames the one with this number lies. It may be between two.
double clip_frame_at(const Clip *clip, int number);
// An analysed clip of the frames with these numbers, which the take must have; and its frame count.
Clip clip_cut(Arena *arena, const Scene *scene, const Clip *take, FrameRange numbers);
double clip_cut_length(const Clip *take, FrameRange numbers);
// Moves a cut back over the ground that its take covered before it.
void clip_start_with(const Scene *scene, Clip *cut, const Clip *take);

#endif
