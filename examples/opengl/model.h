/* A character on the GPU: uploaded once, and then skinned, textured and lit there. This file and
 * model.c are the part of the example to copy into a game. */
#ifndef EXAMPLE_MODEL_H
#define EXAMPLE_MODEL_H

#include "gl.h"
#include "lope.h"

typedef struct Model {
    const lope_character *character;
    GLuint program, vertex_array;
    GLuint joints;    /* a texture with a row for each skinning matrix: any number fit */
    GLuint *textures; /* a white one, and then one for each image */
    lope_batch *batches;
    int batch_count;
} Model;

/* Where one instance is drawn, and in what light. */
typedef struct Placement {
    lope_mat4 world, view_projection;
    lope_vec3 sun;           /* toward it, of unit length */
    const float *silhouette; /* NULL, or the one sRGB colour and alpha of all of it, for a shadow */
} Placement;

/* On failure, SDL_GetError says why. The character must outlast the model. */
bool model_upload(Model *model, const lope_character *character);
/* With the matrices from lope_skinning_matrices. They hold until the next call. */
void model_pose(const Model *model, const lope_mat4 *skinning);
void model_draw(const Model *model, const Placement *placement);
/* Frees its memory. What is on the GPU goes with the context. */
void model_free(Model *model);

#endif
