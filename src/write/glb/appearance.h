// Writes materials, with their textures, samplers and images.
#ifndef LOPE_WRITE_GLB_APPEARANCE_H
#define LOPE_WRITE_GLB_APPEARANCE_H

#include "scene/materials_used.h"
#include "write/glb/document.h"

// Materials keep their numbers. One without a colour is white, for its vertices to tint. Every
// image must be a PNG or a JPEG.
void glb_add_materials(GlbDocument *document, const MaterialsUsed *used);

#endif
