// Chooses what is drawn. Each function replaces scene->mesh and leaves the skeleton whole.
//
// Arrays are replaced, never changed, so a copy of the Scene struct taken before stays as it was.
// Vertex clips follow their vertices. A pattern picks meshes and materials by name, in any case:
// a part of the name, or the whole of it with * and ?. After =, it is one exact name. One that
// picks nothing is refused.
#ifndef LOPE_FIGURE_FIGURE_H
#define LOPE_FIGURE_FIGURE_H

#include "scene/scene.h"

// Leaves out the faces that the patterns pick, and the vertices that only they use.
bool figure_drop(Context *ctx, Scene *scene, const char *const *patterns, int pattern_count);

// Makes a stick figure: limbs as lines, a ball for a head, and a face. Faces that the `keep`
// patterns pick stay. Needs scene->body and scene->height. A rig that is no body gets its bones
// drawn; a scene without joints, or that is a stick figure already, is left alone.
bool figure_stick(Context *ctx, Scene *scene, const char *const *keep, int keep_count);

enum { MIN_MOVES = 6, DEFAULT_MOVES = 48, MAX_MOVES = 200 };

// Makes a likeness: at most `moves` lines and ellipses that are fitted to look like the mesh. Faces
// that the `keep` patterns pick stay. It needs no body, and does as figure_stick where there is no
// skinned mesh to fit.
bool figure_likeness(Context *ctx, Scene *scene, int moves, const char *const *keep,
                     int keep_count);

// Simplifies the mesh to at most `max_faces` triangles, keeping weights, colours and outline.
bool figure_simplify(Context *ctx, Scene *scene, int max_faces);

// The same for a figure that is drawn with back faces culled: double-sided faces whose backs can be
// seen are repeated, reversed, and those count towards `max_faces`.
bool figure_limit_faces(Context *ctx, Scene *scene, int max_faces);

// Leaves only the skeleton. A scene without joints is left alone.
void figure_none(Context *ctx, Scene *scene);

#endif
