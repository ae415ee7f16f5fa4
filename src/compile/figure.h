// The third step: what is drawn. Outputs may each want another figure of one character.
#ifndef LOPE_COMPILE_FIGURE_H
#define LOPE_COMPILE_FIGURE_H

#include "compile/character.h"

// The figure that the options ask for, or else the output's `usual` one.
FigureKind figure_kind(const Character *character, FigureKind usual);

// Only the slow part of making a figure, which outputs may share: chooses the props, and makes a
// pen figure. The two functions below take up from its result, given the same `kind`.
bool character_draw(Context *ctx, const Character *character, FigureKind kind, Character *drawn);

// Gives `figure` the character with that kind of figure for its mesh. Errors name the file.
bool character_make_figure(Context *ctx, const Character *character, FigureKind kind,
                           Character *figure);
// The same, and then adapted so that it plays well in Scratch: see scratch/adapt.h.
bool character_make_scratch_figure(Context *ctx, const Character *character, FigureKind kind,
                                   Character *figure);

#endif
