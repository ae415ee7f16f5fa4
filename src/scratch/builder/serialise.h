// Built scripts, in the JSON that Scratch 3 saves.
#ifndef LOPE_SCRATCH_BUILDER_SERIALISE_H
#define LOPE_SCRATCH_BUILDER_SERIALISE_H

#include "scratch/builder/blocks.h"

typedef LIST(const char *) BroadcastNames;

// Adds `"blocks":{...},"comments":{...}`, and gathers the broadcast messages that they name.
void serialise_scripts(Buffer *json, const Declarations *declarations, BroadcastNames *messages);

// Adds `"variables":{...},"lists":{...}` for the stage (`shared`) or for the sprite.
void serialise_data(Buffer *json, const Declarations *declarations, const Sprite *sprite,
                    bool shared);

// Adds `"broadcasts":{...}`.
void serialise_messages(Buffer *json, const BroadcastNames *messages);

// Adds a comma, unless a list or an object has just been opened.
void serialise_comma(Buffer *json);

#endif
