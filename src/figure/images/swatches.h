// Low-poly characters are often coloured from a palette: each face lies within one swatch of an
// atlas. In a smaller copy, filtering would mix a swatch with its neighbours.
#ifndef LOPE_FIGURE_IMAGES_SWATCHES_H
#define LOPE_FIGURE_IMAGES_SWATCHES_H

#include "figure/images/pixels.h"
#include "scene/scene.h"

// Whether nearly every face that has this base image shows one colour of it, or an even gradient.
bool is_palette(const Mesh *mesh, const Image *image, Pixels pixels);

// Moves each UV of those faces that would show another colour in `small` to a nearby texel that has
// its own.
void keep_in_swatches(Mesh *mesh, const Image *image, Pixels pixels, Pixels small);

#endif
