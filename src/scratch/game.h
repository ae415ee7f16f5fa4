// The small game that a project holds beside a character with a gait.
#ifndef LOPE_SCRATCH_GAME_H
#define LOPE_SCRATCH_GAME_H

#include "scene/scene.h"
#include "scratch/builder/sprite.h"

// Sky and grass, with the touch controls.
extern const char GAME_BACKDROP[];

// The game's own scripts, and the starter that they are built on.
Sprite game_sprite(Arena *arena, const Scene *scene);

#endif
