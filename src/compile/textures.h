// The images that an output gets of a figure's: none, small ones to pack, or the source's own.
#ifndef LOPE_COMPILE_TEXTURES_H
#define LOPE_COMPILE_TEXTURES_H

#include "compile/character.h"

// Leaves flat colours alone, and leaves out the faces that need an image to look right.
void character_drop_textures(Context *ctx, Character *character);

// For an engine: every image, as it came unless the options give a side.
void fit_engine_textures(Context *ctx, Character *figure);
// For a picture: those that a packed mesh would have.
void fit_pictured_textures(Context *ctx, Character *figure);

// The figure's scene for the packer: base and emission images, within the options' side and
// `max_bytes` in all, unless that is 0. If they cannot be so small, it has none.
Scene scene_with_packed_textures(Context *ctx, const Character *figure, size_t max_bytes);
// The same with flat colours, and a note that --size is why.
Scene scene_without_room_for_textures(Context *ctx, const Character *figure);

#endif
