// The sprite that holds a character, and reads, poses and draws it.
#ifndef LOPE_SCRATCH_ENGINE_H
#define LOPE_SCRATCH_ENGINE_H

#include "scene/scene.h"
#include "scratch/builder/sprite.h"

typedef struct ScratchCharacter {
    const char *name;    // of its sprite, and so what the request `make` calls it
    const char *string;  // tight or delta, without a BOM
    const Scene *scene;  // what the string holds
    const Scene *source; // what it was packed from
    bool outline;        // it starts with a dark line round it
} ScratchCharacter;

typedef enum EngineUse {
    ENGINE_PLAYER,  // plays its clips by itself
    ENGINE_IN_GAME, // answers a game's main requests, with only the scripts that this character
                    // needs
    ENGINE_ALONE,   // answers every request for any string of the codec, and carries the starter
} EngineUse;

Sprite engine_sprite(Arena *arena, ScratchCharacter character, EngineUse use);

#endif
