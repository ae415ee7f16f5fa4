// Packs a character as the options ask.
#ifndef LOPE_CLI_PACKING_H
#define LOPE_CLI_PACKING_H

#include "cli/character.h"

// Whether `scene`, from choose_figure, is still just what a packed input held.
bool is_as_packed(const Character *character, const Scene *scene);

// Packs `scene`, and reports the bytes and the error. A string comes without a BOM, and with a NUL
// after it. A packed input that nothing has changed is passed on as it is, so no error adds up.
bool pack_character(Context *ctx, const Character *character, const Scene *scene, Form form,
                    Bytes *bytes);

// As choose_figure, and then changed so that it plays well in Scratch. See scratch/adapt.h.
bool choose_scratch_figure(Context *ctx, const Character *character, FigureKind usual,
                           Scene *scene);

#endif
