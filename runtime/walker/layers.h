/* The clips over a walker's gait, in time: their fades, and the root motion that they ask for. */
#ifndef LOPE_WALKER_LAYERS_H
#define LOPE_WALKER_LAYERS_H

#include "core/private.h"
#include "lope_walker.h"

/* What the whole-body clips do to the walker in one step of time. */
typedef struct lopei_root_motion {
    float weight;       /* 0 to 1: how far they have taken over its travel */
    float control;      /* the same without the fades, and 0 once they begin to end */
    lope_vec3 velocity; /* metres a second, in the world */
    float turn;         /* radians */
} lopei_root_motion;

/* Call it once an update, before its first step. */
LOPEI_PRIVATE void lopei_begin_layers(lope_walker *walker);
LOPEI_PRIVATE void lopei_advance_layers(lope_walker *walker, float seconds,
                                        lopei_root_motion *root);

/* The weight by which to blend one of `playing` into what is below it. */
LOPEI_PRIVATE float lopei_playing_weight(const lope_walker *walker, int index);
/* The `how` to sample it with. */
LOPEI_PRIVATE int lopei_playing_how(const lopei_playing *playing);
/* Radians of its turn that it has given to the walker by a time, and that its pose must lose. */
LOPEI_PRIVATE float lopei_turn_by(const lope_character *character, const lopei_playing *playing,
                                  double time);

#endif
