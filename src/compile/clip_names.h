// Naming clips, and finding the ones that the user names.
#ifndef LOPE_COMPILE_CLIP_NAMES_H
#define LOPE_COMPILE_CLIP_NAMES_H

#include "scene/scene.h"

// Clips with no useful name, such as "mixamo.com" and "Take 001", take their file's. A file's only
// moving clip is put first, and unnamed still ones beside any are marked as poses, by `own_file`.
void name_clips_after_file(Context *ctx, Scene *scene, const char *path);
// Clips of equal name get a number: "walk", "walk 2". The plain name goes to a cut, or else to a
// clip that moves.
void number_equal_clips(Context *ctx, Scene *scene);

// An exact name in any case, or else a part of only one, or of only one that moves. Errors
// list the names.
bool find_clip(Context *ctx, const Scene *scene, const char *name, int *index);
// The names of the clips that hold `part`, with commas between, cut short where there are many.
const char *clip_names(Context *ctx, const Scene *scene, const char *part);

#endif
