// Built scripts, in the JSON that Scratch 3 saves.
#ifndef LOPE_SCRATCH_BUILDER_SERIALISE_H
#define LOPE_SCRATCH_BUILDER_SERIALISE_H

#include "scratch/builder/blocks.h"

typedef struct BuiltSprite {
    const Sprite *sprite;
    Declarations declarations;
    bool is_in_project;
    const char **ids; // of each declaration that is a variable or a list
} BuiltSprite;

// What the sprites of one file have in common.
typedef struct SharedNames {
    LIST(const char *) messages;
    int id_count;
} SharedNames;

// Gives each variable and list its id. The editor knows them by that alone, so no block and no
// other sprite's variable may have the same: a sprite that may join any project needs a `prefix`.
void serialise_name_data(Arena *arena, BuiltSprite *built, const char *prefix, SharedNames *names);

// Adds `"blocks":{...},"comments":{...}`, and gathers the broadcast messages that they name.
void serialise_scripts(Buffer *json, const BuiltSprite *built, SharedNames *names);

// Adds `"variables":{...},"lists":{...}` for a sprite, or for the stage under these sprites.
void serialise_own_data(Buffer *json, const BuiltSprite *built);
void serialise_stage_data(Buffer *json, const BuiltSprite *sprites, int count);

// Adds `"broadcasts":{...}`.
void serialise_messages(Buffer *json, const SharedNames *names);

// Adds an item of `monitors`, if the sprite shows a variable.
void serialise_monitor(Buffer *json, const BuiltSprite *built);

// Adds a comma, unless a list or an object has just been opened.
void serialise_comma(Buffer *json);

#endif
