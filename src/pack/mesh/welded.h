// A mesh as the mesh coder sees it: vertices that always coincide are one point, and two triangles
// that make a good quad are one face.
#ifndef LOPE_PACK_MESH_WELDED_H
#define LOPE_PACK_MESH_WELDED_H

#include "scene/materials_used.h"

// Each of its edges is named by the mesh's corner at which it starts. A quad's diagonal joins its
// corners 0 and 2.
typedef struct WeldedFace {
    int size;
    int corners[4];
} WeldedFace;

typedef struct DirectedEdge {
    int from, to; // points
    int corner;
} DirectedEdge;

typedef struct WeldedMesh {
    const Mesh *mesh;
    MaterialsUsed used; // with only the images that a packed file holds
    int point_count, face_count;
    int *point_of;       // for each vertex
    int *vertex_of;      // for each point: its first
    WeldedFace *faces;   // in the order of their first triangles
    int *face_of;        // for each triangle
    DirectedEdge *edges; // three for each triangle, sorted
} WeldedMesh;

// Vertices weld if they have the same position and weights. With `for_good`, they must also have
// the same morphs and the same place in every frame of a vertex clip.
WeldedMesh weld_mesh(Arena *arena, const Scene *scene, bool for_good);

// Where the edges from one point to another start in `edges`, if there are any.
int first_edge_between(const WeldedMesh *welded, int from, int to);
// Whether the normals differ across an edge, given the corner at which it starts on each side.
bool edge_is_hard(const Mesh *mesh, int corner, int opposite);

static inline int corner_after(int corner) {
    return corner % 3 == 2 ? corner - 2 : corner + 1;
}

static inline int corner_point(const WeldedMesh *welded, int corner) {
    return welded->point_of[corner_vertex(welded->mesh, corner)];
}

static inline vec3s point_position(const WeldedMesh *welded, int point) {
    return welded->mesh->positions[welded->vertex_of[point]];
}

static inline bool edge_runs_between(const WeldedMesh *welded, int edge, int from, int to) {
    return edge < 3 * welded->mesh->triangle_count && welded->edges[edge].from == from &&
           welded->edges[edge].to == to;
}

#endif
