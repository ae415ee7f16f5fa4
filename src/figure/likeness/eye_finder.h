// Finds where the eyes are in a portrait.
#ifndef LOPE_FIGURE_LIKENESS_EYE_FINDER_H
#define LOPE_FIGURE_LIKENESS_EYE_FINDER_H

#include "figure/likeness/portrait.h"

// The character's left eye, which is on the picture's right. NULL for what it lacks.
typedef struct FoundEye {
    const Blob *pupil; // or the whole eye, if it has one colour
    const Blob *white;
} FoundEye;

FoundEye find_left_eye(Arena *arena, const Portrait *portrait);

#endif
