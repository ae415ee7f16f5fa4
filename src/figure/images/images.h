// Fits a mesh's images to an output, or takes them away. Arrays are replaced, never changed.
#ifndef LOPE_FIGURE_IMAGES_IMAGES_H
#define LOPE_FIGURE_IMAGES_IMAGES_H

#include "scene/scene.h"

typedef struct ImageLimits {
    int side;     // pixels; 0 for any, and then an image is converted without loss
    size_t bytes; // of all together, shared in proportion to their sizes; 0 for any
} ImageLimits;

// Makes every image a PNG or a JPEG within the limits, if it can; one that is so already keeps its
// bytes. With a limit, none grows past its source's bytes. A damaged one is dropped, with a note.
void mesh_fit_images(Context *ctx, Mesh *mesh, ImageLimits limits);

// Of the images that its triangles show.
size_t mesh_image_bytes(const Mesh *mesh);
bool mesh_has_images(const Mesh *mesh);

// Drops the images of this role and all later ones, and the UVs if none is left.
void mesh_drop_images(Arena *arena, Mesh *mesh, ImageRole first);

#endif
