// What Scratch can play and save, and how much of that a character takes.
#ifndef LOPE_SCRATCH_BUDGET_H
#define LOPE_SCRATCH_BUDGET_H

#include "scene/scene.h"

// Refuses a decoded string that the scripts cannot play, naming the option that would help.
bool budget_allows(Context *ctx, const Scene *scene);

// Notes the string's bytes, the JSON's bytes and the pen lines a frame. Refuses JSON that is too
// large to save.
bool budget_report(Context *ctx, const char *string, const Scene *scene, const char *json_name,
                   size_t json_size);

#endif
