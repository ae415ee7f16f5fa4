/* The state of the mesh decoder, and the questions that it asks.
 *
 * It rebuilds a welded mesh of "points" and faces, where a face is a triangle or a pair of them
 * that makes a quad. Then it adds what lies on the faces, and writes out the character's vertices
 * and triangles. docs/internals/mesh-coder.md explains the method. */
#ifndef LOPE_MESH_DECODER_H
#define LOPE_MESH_DECODER_H

#include "core/layout.h"
#include "mesh/entropy.h"
#include "mesh/lattice.h"

/* Each speaks of what `focus` names. At most 63. */
typedef enum lopei_question {
    /* Faces. `edge` is the gate, and then the corner in question. */
    LOPEI_ASK_SYMMETRY,     /* of a new piece: 0 for none, else its number plus 1 */
    LOPEI_ASK_MATRIX_WHOLE, /* entry `item` of a new symmetry, rounded to a whole number */
    LOPEI_ASK_MATRIX_REST,  /* and the rest of it */
    LOPEI_ASK_IS_IMAGE,     /* the face beyond the gate is the image of the one at edge `offer` */
    LOPEI_ASK_IS_BORDER,    /* there is none */
    LOPEI_ASK_IS_QUAD,
    LOPEI_ASK_JOINS,     /* the corner is point `offer` */
    LOPEI_ASK_IS_OLD,    /* it is some other point that is known */
    LOPEI_ASK_OLD_POINT, /* how many points ago */
    LOPEI_ASK_DIAGONAL,  /* of `face`: 1 if it joins corners 1 and 3 */
    /* A new point. */
    LOPEI_ASK_IS_COPY,   /* it is the image of a known point */
    LOPEI_ASK_COPIES,    /* that is point `offer` */
    LOPEI_ASK_ORIGINAL,  /* or else the one so many points ago */
    LOPEI_ASK_IS_EXACT,  /* the only guess is near enough */
    LOPEI_ASK_ON_MIRROR, /* it is its own image */
    LOPEI_ASK_GUESS,     /* guess `offer` is the one to correct */
    LOPEI_ASK_NORMAL,    /* steps along the axes */
    LOPEI_ASK_ACROSS,
    LOPEI_ASK_ALONG,    /* for an odd number across, the magnitude alone */
    LOPEI_ASK_BACKWARD, /* and its sign */
    /* Its weights. */
    LOPEI_ASK_SAME_WEIGHTS, /* they are `weights` */
    LOPEI_ASK_HAS_JOINT,    /* joint `offer` is among them */
    LOPEI_ASK_OTHER_JOINTS, /* how many were not offered */
    LOPEI_ASK_JOINT,        /* the next of those, less `offer` */
    LOPEI_ASK_PRECISION,    /* their bits, less `offer` */
    LOPEI_ASK_WEIGHT,       /* that of joint `item`, less `offer` */
    /* What lies on `face`. */
    LOPEI_ASK_SAME_MATERIAL, /* it has material `offer` */
    LOPEI_ASK_MATERIAL,
    LOPEI_ASK_IS_HARD,     /* `edge` is */
    LOPEI_ASK_IS_FOLDED,   /* its diagonal is hard */
    LOPEI_ASK_IS_SEAM,     /* the UVs differ across `edge` */
    LOPEI_ASK_SAME_UV,     /* corner `edge` has the UV of corner `offer` */
    LOPEI_ASK_UV_GUESS,    /* guess `offer` is the one to correct */
    LOPEI_ASK_UV,          /* by so much, on axis `item` */
    LOPEI_ASK_SAME_COLOUR, /* its triangle `item` has colour `offer` */
    LOPEI_ASK_GREEN,       /* or else differs from it by so many steps */
    LOPEI_ASK_RED,         /* beyond green's */
    LOPEI_ASK_BLUE,
    /* The order of triangle or vertex `item`. */
    LOPEI_ASK_IN_FACE,      /* the triangle is in face `offer` */
    LOPEI_ASK_FACE,         /* its face, less `offer` */
    LOPEI_ASK_HALF,         /* which of the face's triangles it is */
    LOPEI_ASK_FIRST_CORNER, /* it starts at corner `offer` */
    LOPEI_ASK_SAME_VERTEX,  /* corner `edge` of it is vertex `offer` */
    LOPEI_ASK_VERTEX,       /* that corner's vertex, less `offer` */
    LOPEI_ASK_POINT,        /* the point of a vertex in no triangle, less `offer` */
    LOPEI_QUESTION_COUNT
} lopei_question;

enum {
    LOPEI_WEIGHT_BITS = 22, /* a point's weights add up to 2 to this power */
    LOPEI_MATRIX_ONE = 1 << 16,
    LOPEI_MAX_GUESSES = 8,
    LOPEI_MAX_STEP = 255,
    LOPEI_COLOUR_CACHE = 4096
};

/* What the decoder is told before it starts. */
typedef struct lopei_mesh_header {
    int point_count, face_count, weight_count, symmetry_count;
    bool keeps_order; /* else the vertices are the points, and the triangles follow the faces */
    bool has_hard_edges;
    float quantum;   /* metres in a unit of position */
    int steps[3];    /* such units in a correction's step on each axis; along, in half a step */
    int uv_steps[2]; /* across and down an image. A UV lies in the middle of a step */
    int colour_step; /* of the flat colours of faces that have an image */
} lopei_mesh_header;

/* An affine map that takes known points to new ones: a mirror, or the placing of a repeated piece.
 * Three rows, each of three factors in units of LOPEI_MATRIX_ONE and then a shift. */
typedef struct lopei_symmetry {
    int32_t entries[12];
} lopei_symmetry;

typedef struct lopei_weight {
    int32_t joint, amount;
} lopei_weight;

/* A run of the decoder's weights, heaviest first. Points with equal weights share one. */
typedef struct lopei_weights {
    int32_t first;
    int16_t count, precision; /* in bits */
} lopei_weights;

/* Throughout, a missing point, edge or face is LOPE_NONE. */
typedef struct lopei_point {
    lopei_ivec at;
    int32_t edge; /* the latest that leaves it */
    int32_t twin; /* its image or its original, under some piece's symmetry */
    lopei_weights weights;
    int8_t correction[3]; /* its steps from its guess, clamped */
    uint8_t guess;
    uint8_t hard_edges, seams; /* so far, up to 3 */
} lopei_point;

/* A half-edge, which also stands for the corner that it leaves. Face f has those from 4f on. */
typedef struct lopei_edge {
    int32_t point, opposite;
    int32_t earlier;  /* the edge before it that leaves the same point */
    int32_t original; /* the corner of which it is the image */
} lopei_edge;

typedef struct lopei_face {
    uint32_t colours[2];
    uint16_t material;
    uint8_t size;        /* 3 or 4 */
    uint8_t diagonal;    /* the corner, 0 or 1, at which a quad's first triangle starts */
    uint8_t hard, seams; /* a bit for each edge. In `hard`, a fifth is for the diagonal */
    uint8_t written;     /* a bit for each triangle */
    bool reversed;       /* it is a mirror image: its corners run against its original's */
} lopei_face;

enum { LOPEI_DIAGONAL_BIT = 1 << 4 };

/* What the next question is about, which only the encoder reads. */
typedef struct lopei_focus {
    int face, edge, item, offer;
    lopei_weights weights;
} lopei_focus;

/* The guesses at a position or a UV. A guess that is out of `valid`, a bit mask, is not offered. */
typedef struct lopei_guesses {
    lopei_ivec at[LOPEI_MAX_GUESSES];
    unsigned valid;
    lopei_axes axes;
} lopei_guesses;

enum { LOPEI_OPENS_PIECE, LOPEI_OPENS_QUAD, LOPEI_CLOSES_QUAD, LOPEI_CLOSES_TRIANGLE, LOPEI_ROLES };

typedef struct lopei_mesh_decoder {
    lopei_mesh_header header;
    lopei_coder coder;
    lope_character *character;
    lopei_focus focus;
    lopei_guesses guesses;

    lopei_point *points;
    lopei_edge *edges;
    lopei_face *faces;
    lopei_weight *weights;
    lopei_symmetry *symmetries;
    int point_count, face_count, weight_count, symmetry_count; /* so far */

    /* The piece in hand: the faces that can be reached from one. */
    int first_point;
    const lopei_symmetry *symmetry; /* or NULL */
    bool reverses;                  /* it turns faces over */
    int32_t *joint_images;          /* for each joint, its latest image less itself */
    int32_t blend[LOPEI_ROLES][LOPEI_MAX_GUESSES]; /* learned weights of the guesses at a point */

    int image_history, diagonal_history, exact_history, was_old; /* the latest answers, as bits */

    lopei_ivec *uvs;        /* for each edge; NULL without images */
    uint32_t *colour_cache; /* by the hash of a place in an image; likewise */
    int32_t *groups;        /* eight for each face: see creases.c */
    /* Only where the order is kept. */
    int32_t *latest_vertices; /* for each point, plus 1 */
    struct lopei_vertex_origin *origins;
} lopei_mesh_decoder;

typedef struct lopei_vertex_origin {
    int32_t point;       /* plus 1; 0 until it is known */
    int32_t edge, group; /* the latest corner that used it, and its smoothing group */
    int32_t earlier;     /* the vertex before it on the same point */
} lopei_vertex_origin;

static inline int lopei_next_edge(const lopei_mesh_decoder *mesh, int edge) {
    return (edge & 3) + 1 == mesh->faces[edge >> 2].size ? edge & ~3 : edge + 1;
}

static inline int lopei_previous_edge(const lopei_mesh_decoder *mesh, int edge) {
    return edge & 3 ? edge - 1 : edge + mesh->faces[edge >> 2].size - 1;
}

static inline lopei_point *lopei_corner_point(const lopei_mesh_decoder *mesh, int edge) {
    return &mesh->points[mesh->edges[edge].point];
}

/* The edge across from this one, if its face came earlier. */
static inline int lopei_earlier_opposite(const lopei_mesh_decoder *mesh, int edge) {
    int opposite = mesh->edges[edge].opposite;
    return opposite < (edge & ~3) ? opposite : LOPE_NONE;
}

/* Corner 0, 1 or 2 of a face's first or second triangle. */
static inline int lopei_triangle_corner(const lopei_mesh_decoder *mesh, int face, int half,
                                        int corner) {
    return 4 * face + ((mesh->faces[face].diagonal + 2 * half + corner) & 3);
}

/* Which of its face's triangles an edge bounds. */
static inline int lopei_edge_half(const lopei_mesh_decoder *mesh, int edge) {
    const lopei_face *face = &mesh->faces[edge >> 2];
    return face->size == 4 ? ((edge - face->diagonal) & 3) >> 1 : 0;
}

/* The edge of which this one is the image. */
static inline int lopei_original_edge(const lopei_mesh_decoder *mesh, int edge) {
    return mesh->edges[mesh->faces[edge >> 2].reversed ? lopei_next_edge(mesh, edge) : edge]
        .original;
}

static inline bool lopei_has_image(const lopei_mesh_decoder *mesh, int face) {
    const lope_material *material = &mesh->character->materials[mesh->faces[face].material];
    return material->image != LOPE_NONE || material->emission_image != LOPE_NONE;
}

static inline lope_vec3 lopei_point_position(const lopei_mesh_decoder *mesh, lopei_ivec at) {
    float quantum = mesh->header.quantum;
    lope_vec3 position = {(float)at.v[0] * quantum, (float)at.v[1] * quantum,
                          (float)at.v[2] * quantum};
    return position;
}

/* Allocates the character's arrays that only version 2 has, for its counts of materials and images.
 */
LOPEI_PRIVATE void lopei_allocate_materials(lopei_arena *arena, lope_character *character);
/* Allocates the working space for `mesh->header` and `mesh->character`. The rest must be zero. */
LOPEI_PRIVATE void lopei_allocate_mesh(lopei_arena *arena, lopei_mesh_decoder *mesh);
/* Fills the character's vertices and triangles. Its materials must be there. False if damaged. */
LOPEI_PRIVATE bool lopei_decode_mesh(lopei_mesh_decoder *mesh);

#endif
