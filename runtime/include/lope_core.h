/* lope_core.h: loads a character, samples and blends its clips, and skins it. Part of lope.h. */
#ifndef LOPE_CORE_H
#define LOPE_CORE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Version -------------------------------------------------------------------------------- */

#define LOPE_VERSION_MAJOR 1
#define LOPE_VERSION_MINOR 1
#define LOPE_VERSION_PATCH 0

/* One number, to compare in #if: version 1.2.3 is 10203. */
#define LOPE_VERSION (LOPE_VERSION_MAJOR * 10000 + LOPE_VERSION_MINOR * 100 + LOPE_VERSION_PATCH)

/* A string literal, "major.minor.patch". */
#define LOPE_VERSION_STRING                                                                        \
    LOPEI_QUOTE(LOPE_VERSION_MAJOR)                                                                \
    "." LOPEI_QUOTE(LOPE_VERSION_MINOR) "." LOPEI_QUOTE(LOPE_VERSION_PATCH)
#define LOPEI_QUOTE(macro) LOPEI_QUOTE_TOKENS(macro)
#define LOPEI_QUOTE_TOKENS(tokens) #tokens

/* The LOPE_VERSION_STRING that the linked runtime was compiled with. */
const char *lope_version(void);

/* ---- Values --------------------------------------------------------------------------------- */

enum { LOPE_NONE = -1 }; /* no such joint or clip */

typedef struct lope_vec3 {
    float x, y, z;
} lope_vec3;

/* A rotation, as a unit quaternion. {0, 0, 0, 1} is the identity. */
typedef struct lope_quat {
    float x, y, z, w;
} lope_quat;

/* Scales, then rotates, then translates. */
typedef struct lope_transform {
    lope_quat rotation;
    lope_vec3 translation;
    lope_vec3 scale;
} lope_transform;

/* Column-major, as OpenGL, Vulkan, Metal and glTF take it: m[12], m[13], m[14] is the position. */
typedef struct lope_mat4 {
    float m[16];
} lope_mat4;

/* ---- Loading -------------------------------------------------------------------------------- */

typedef struct lope_character lope_character;

typedef enum lope_status {
    LOPE_OK,
    LOPE_ERROR_NOT_LOPE, /* these bytes are something else */
    LOPE_ERROR_VERSION,  /* a later lope wrote them */
    LOPE_ERROR_CUT,      /* the end is missing */
    LOPE_ERROR_DAMAGED,  /* the checksum is wrong, or the contents make no sense */
    LOPE_ERROR_MEMORY    /* the memory is NULL or too small, or more than can be addressed */
} lope_status;

/* One line for a person to read. Never NULL. */
const char *lope_message(lope_status status);

/* How many bytes lope_load needs for a .lope file or a tight string (a .txt file as it is).
 * On failure, *memory_size is 0. */
lope_status lope_memory_needed(const void *file, size_t file_size, size_t *memory_size);

/* Unpacks a file into `memory`. The file is not needed afterwards. Any bytes at all are safe to
 * pass. On failure, *character is NULL. */
lope_status lope_load(const void *file, size_t file_size, void *memory, size_t memory_size,
                      lope_character **character);

/* A character starts on the fastest instructions that the CPU has. With `simd` false it takes the
 * scalar path, which gives the same bits on every machine (for lockstep and replays) if the
 * runtime is compiled with -ffp-contract=off. Call this before sharing it between threads. */
void lope_use_simd(lope_character *character, bool simd);
/* "avx2", "sse2", "neon", "wasm", or "plain" for the scalar path. */
const char *lope_simd_name(const lope_character *character);

/* ---- What a character holds ------------------------------------------------------------------
 * Pointers and names point into the character's memory, and last as long as it does. */

/* Metres from sole to crown, in the bind pose. */
float lope_height(const lope_character *character);

/* Parents come before their children. A character made of vertex clips may have no joints. */
int lope_joint_count(const lope_character *character);
/* UTF-8; "" if there is no such joint. */
const char *lope_joint_name(const lope_character *character, int joint);
/* LOPE_NONE for a root, or if there is no such joint. */
int lope_joint_parent(const lope_character *character, int joint);
/* The joint of exactly this name. Failing that, the first whose name matches in any case, without
 * its prefix ("head" finds "mixamorig:Head"). Failing that, LOPE_NONE. */
int lope_find_joint(const lope_character *character, const char *name);

typedef struct lope_clip_info {
    const char *name; /* UTF-8 */
    int frame_count;
    float fps;
    float duration;      /* seconds in one loop, or from start to end */
    lope_vec3 travel;    /* its root motion in that time; zero for a clip in place */
    bool loops;          /* its end leads smoothly back to its start */
    bool is_vertex_clip; /* it stores vertex positions, so it shows only through lope_skin */
} lope_clip_info;

int lope_clip_count(const lope_character *character);
/* All zero, and named "", if there is no such clip. */
lope_clip_info lope_get_clip(const lope_character *character, int clip);
/* Matches names as lope_find_joint does ("walk" finds "Armature|Walk"). */
int lope_find_clip(const lope_character *character, const char *name);

/* Colours are sRGB, as 0xRRGGBB. */

/* A limb: a round-ended stroke between two vertices. With both ends on one vertex it is a ball. */
typedef struct lope_line {
    uint32_t ends[2];
    float width; /* metres */
    uint32_t colour;
} lope_line;

/* An eye or a mouth: the ellipse through four vertices, listed from the top, counter-clockwise as
 * seen from the front. It is not drawn from behind. */
typedef struct lope_quad {
    uint32_t corners[4];
    uint32_t colour;
} lope_quad;

/* Corners run counter-clockwise as seen from the front. */
typedef struct lope_triangle {
    uint32_t corners[3];
    uint32_t colour;
} lope_triangle;

/* What to draw between a character's vertices: a stick figure, a mesh, or some of each. */
typedef struct lope_figure {
    const lope_line *lines;
    const lope_quad *quads;
    const lope_triangle *triangles;
    int line_count, quad_count, triangle_count;
    int vertex_count;
} lope_figure;

lope_figure lope_get_figure(const lope_character *character);

typedef struct lope_influence {
    uint32_t joint;
    float weight;
} lope_influence;

/* The figure's vertices in the bind pose, in model space. */
typedef struct lope_mesh {
    int vertex_count;
    const lope_vec3 *positions;
    const lope_vec3 *normals; /* as lope_compute_normals gives them */
    /* Vertex v has influences[first_influence[v]] up to influences[first_influence[v + 1]]: any
     * number, heaviest first, summing to 1. A vertex with none stays where it is. */
    const uint32_t *first_influence;
    const lope_influence *influences;
} lope_mesh;

lope_mesh lope_get_mesh(const lope_character *character);

/* Writes the usual attributes of a skinning shader, four joints and four weights a vertex: its
 * heaviest, normalised to sum to 1 and padded with zeros. A vertex that no joint moves has zeros.
 */
void lope_gpu_weights(const lope_character *character, uint16_t *joints, float *weights);

/* ---- Poses -----------------------------------------------------------------------------------
 * A pose is a local transform for each joint of one character. Poses passed to one call must
 * be of the same character. */

typedef struct lope_pose lope_pose;

/* The bytes in one pose: about 40 a joint. */
size_t lope_pose_size(const lope_character *character);
/* Makes a pose in `memory`, set to the bind pose. NULL if the memory is NULL or too small. */
lope_pose *lope_pose_init(const lope_character *character, void *memory, size_t memory_size);

/* How to play a clip: LOPE_HOLD or LOPE_LOOP, and perhaps either of the others, by `|`. */
enum {
    LOPE_HOLD = 0,        /* times outside the clip give its first or its last frame */
    LOPE_LOOP = 1,        /* times outside it wrap around, negative ones too */
    LOPE_IN_PLACE = 2,    /* take its root motion out, so that the game can move the character */
    LOPE_FACE_AS_GAIT = 4 /* turn it to face +Z, as a walker's pose does; needs a gait */
};

/* Sets the pose to a clip of either kind, `seconds` from its start. Every time costs the same,
 * so seek, scrub or play backwards freely. An invalid clip gives the bind pose. */
void lope_sample(lope_pose *pose, int clip, double seconds, int how);

/* Blends the pose by `weight` (0 to 1) toward what lope_sample would give. A cross-fade
 * needs no second pose:
 *
 *     lope_sample(pose, walk, walk_time, LOPE_LOOP);
 *     lope_fade(pose, jump, jump_time, LOPE_HOLD, jump_time / 0.2f); */
void lope_fade(lope_pose *pose, int clip, double seconds, int how, float weight);

/* Blends the pose by `weight` (0 to 1) toward another, by shortest-arc nlerp. Weight 1
 * copies it. Of the vertex clips in a blend, the two heaviest are kept. */
void lope_blend(lope_pose *pose, const lope_pose *toward, float weight);
/* The same for one joint and its descendants: a wave from the shoulder, over a walk. Vertex clips
 * are left as they are, and an invalid joint changes nothing. */
void lope_blend_branch(lope_pose *pose, const lope_pose *toward, int joint, float weight);

/* One joint's local transform, to aim a head or bend a spine. With no such joint, getting gives
 * the identity and setting does nothing. */
lope_transform lope_get_joint(const lope_pose *pose, int joint);
void lope_set_joint(lope_pose *pose, int joint, lope_transform local);

/* A clip's root motion between two times, in model space: add it to the character's
 * position while you sample with LOPE_IN_PLACE. With LOPE_LOOP it counts every loop between. */
lope_vec3 lope_root_motion(const lope_character *character, int clip, double from, double to,
                           int how);

/* ---- Matrices and vertices ------------------------------------------------------------------ */

/* Writes a matrix for each joint, from its own space to model space. */
void lope_model_matrices(const lope_pose *pose, lope_mat4 *model);
/* One of those alone, for a sword in a hand. An invalid joint gives the identity. */
lope_mat4 lope_joint_matrix(const lope_pose *pose, int joint);

/* Writes a matrix for each joint, from the bind pose to the posed model: model * inverse bind.
 * `skinning` may be the same array as `model`. */
void lope_skinning_matrices(const lope_character *character, const lope_mat4 *model,
                            lope_mat4 *skinning);

/* Writes each vertex's position in model space, by linear blend skinning or from the pose's vertex
 * clips, and its unit normal unless `normals` is NULL. `skinning` holds the pose's skinning
 * matrices, and may be NULL for a character without joints. Normals are transformed by the same
 * matrices as positions, which is exact unless a joint is scaled unevenly. */
void lope_skin(const lope_pose *pose, const lope_mat4 *skinning, lope_vec3 *positions,
               lope_vec3 *normals);

/* Writes a unit normal for each vertex: the mean of the triangles around it, weighted by their
 * area. A vertex in no triangle gets zero. */
void lope_compute_normals(const lope_figure *figure, const lope_vec3 *positions,
                          lope_vec3 *normals);

#ifdef __cplusplus
}
#endif

#endif
