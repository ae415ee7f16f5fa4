// The in-memory character: what every reader produces, and every output is made from.
//
// Space is right-handed, Y up, in metres. A scene is plain data in its context's arena. Copying the
// struct shares its arrays, so a step that changes an array puts a new one in its place.
#ifndef LOPE_SCENE_SCENE_H
#define LOPE_SCENE_SCENE_H

#include "base/context.h"
#include "lope.h"
#include "scene/material.h"
#include "scene/transform.h"

enum {
    MAX_JOINTS = 1024,
    MAX_VERTICES = 2000000,
    MAX_FACES = 4000000,
    MAX_FRAMES = 250000,    // in one clip
    MAX_SAMPLES = 25000000, // frames x joints, over all of a file's clips: 1 GB of transforms
    MAX_CLIPS = 4096,
    MAX_FRAME_NUMBER = 100000000, // before or after 0
    NO_JOINT = -1,
};

// The colour of a face or line that has none in its file.
#define DEFAULT_COLOUR 0x9AA5B1u

typedef struct Joint {
    const char *name; // as in the file, prefix and all
    int parent;       // an earlier joint, or NO_JOINT
    Transform rest;   // the bind pose. Its scale is 1: readers fold units and fixed scales away
} Joint;

typedef struct Influence {
    int joint;
    float weight;
} Influence;

// The faces of one mesh that share a material.
typedef struct Part {
    const char *mesh; // its name, for --keep and --drop; may be ""
    Material material;
    bool sheer; // its image is so nearly clear, like eyelashes, that flat colour would be wrong
} Part;

// A blend shape: at weight 1 it moves these vertices by these offsets, before skinning.
typedef struct Morph {
    int count;
    int *vertices;
    vec3s *offsets;
} Morph;

// All that is drawn: a skinned mesh, a stick figure, or some of each.
typedef struct Mesh {
    int vertex_count;
    // In world space, in the bind pose: a joint moves a vertex by world(pose) * world(rest)^-1.
    vec3s *positions;
    // Vertex v has influences[first_influence[v]] up to influences[first_influence[v + 1]]: any
    // number, heaviest first, summing to 1. A vertex with none stays where it is. Both arrays are
    // NULL in a scene without joints.
    int *first_influence;
    Influence *influences;

    int line_count, quad_count, triangle_count;
    lope_line *lines;
    lope_quad *quads;
    lope_triangle *triangles; // each with a flat colour, for whatever draws no image

    // Three a triangle, one for each of its corners, so that a seam or a hard edge splits no
    // vertex.
    vec2s *uvs;     // fractions of an image, right and down; NULL where there are none
    vec3s *normals; // of unit length, in the bind pose; NULL where every vertex is smooth

    int part_count;
    Part *parts;
    int *triangle_parts; // each triangle's part; NULL where there are no parts

    int morph_count;
    Morph *morphs;
} Mesh;

typedef enum Looping {
    LOOP_NONE,   // the clip ends away from where it starts
    LOOP_CLOSED, // the last frame repeats the first, or nearly: a cycle is frames - 1 steps
    LOOP_OPEN,   // the first frame follows the last: a cycle is `frame_count` steps
} Looping;

typedef struct FrameRange {
    int first, last; // both are in it
} FrameRange;

// Evenly spaced frames. A skeletal clip has `poses`, a vertex clip has `positions`, and either kind
// may have `morph_weights`; a clip that has only those is packed as a vertex clip.
typedef struct Clip {
    const char *name;
    int frame_count; // at least 1
    float fps;
    Transform *poses;     // frame_count x joint_count local transforms, or NULL
    vec3s *positions;     // frame_count x vertex_count, in world space, or NULL
    float *morph_weights; // frame_count x morph_count, or NULL

    // Its frames as the author's tool numbers them, for --cut, and how many of those make a second.
    // A reader that knows no better leaves both zero, and they are numbered from 0 after reading.
    FrameRange numbers;
    float numbered_fps;

    // Filled in after reading (see motion.h).
    Looping looping;
    vec3s travel;       // root motion over one cycle, or from start to end; zero if in place
    bool own_file;      // it was the only clip of its input that moves, or counts as such
    bool is_cut;        // it was cut from a take
    bool is_retargeted; // it was made for another body
} Clip;

// An arm or a leg, from the body outward. Each is a joint, or NO_JOINT. `end` need not be a child
// of `lower`, and twist joints may lie between any two. In a limb of one bone, `lower` is `upper`.
typedef struct Limb {
    int upper, lower, end; // shoulder, elbow, wrist; or hip, knee, ankle
    int ball, tip;         // the knuckles and a fingertip; or the ball of the foot and the toe tip
} Limb;

enum { LEFT, RIGHT };
enum { MAX_EXTRA_LEGS = 28 };

// Which joint has which role. Each is a joint, or NO_JOINT.
typedef struct Body {
    bool found; // there are at least hips and two legs; if not, nothing below holds
    int hips, spine, chest, neck, head, head_top;
    Limb arms[2], legs[2]; // LEFT, RIGHT
    bool four_legged;      // the arms are front legs
    vec3s forward;         // where it faces in the bind pose: horizontal, of unit length
    // The middle legs of an insect or a spider, or the front legs of a centaur: left, right,
    // left...
    Limb extra_legs[MAX_EXTRA_LEGS];
    int extra_leg_count;
} Body;

// A role that the file itself gives a joint.
typedef struct StatedRole {
    const char *role; // as --role spells it
    int joint;
} StatedRole;

typedef struct Scene {
    int joint_count, clip_count;
    Joint *joints;
    Mesh mesh;
    Clip *clips;
    // Whether the joints' rest is a pose that the character was built in. The nodes of a clip
    // downloaded without skin rest mid-stride instead.
    bool has_bind_pose;
    float unit; // the metres in one of the file's units, for the report; 0 where it names none
    StatedRole *stated_roles;
    int stated_role_count;

    // Filled in after reading.
    float height; // metres; a reader sets it only where the file stores it
    Body body;
    const struct Gait *gait; // see gait.h; NULL without one
} Scene;

// Whether a joint is `top` or one of its descendants. Every joint is under NO_JOINT.
static inline bool joint_is_under(const Scene *scene, int joint, int top) {
    while (joint > top)
        joint = scene->joints[joint].parent;
    return joint == top;
}

// The joint with the largest weight on a vertex, or NO_JOINT.
static inline int vertex_joint(const Mesh *mesh, int vertex) {
    const int *first = mesh->first_influence;
    return first && first[vertex] < first[vertex + 1] ? mesh->influences[first[vertex]].joint
                                                      : NO_JOINT;
}

static inline bool triangle_is_double_sided(const Mesh *mesh, int triangle) {
    return mesh->triangle_parts &&
           mesh->parts[mesh->triangle_parts[triangle]].material.double_sided;
}

// Corners are numbered three to a triangle.
static inline uint32_t corner_vertex(const Mesh *mesh, int corner) {
    return mesh->triangles[corner / 3].corners[corner % 3];
}

enum { LIMBS = 4 };

// The left and right arm, then the left and right leg.
static inline const Limb *body_limb(const Body *body, int index) {
    return index < 2 ? &body->arms[index] : &body->legs[index - 2];
}

// Whether a limb is there, and has no elbow or knee.
static inline bool limb_is_one_bone(const Limb *limb) {
    return limb->upper != NO_JOINT && limb->lower == limb->upper;
}

static inline int body_leg_count(const Body *body) {
    return 2 + 2 * body->four_legged + body->extra_leg_count;
}

static inline void swap_sides(Limb pair[2]) {
    Limb left = pair[LEFT];
    pair[LEFT] = pair[RIGHT];
    pair[RIGHT] = left;
}

// The mesh's lines and faces, as the runtime and the drawing code take them.
static inline lope_figure mesh_figure(const Mesh *mesh) {
    return (lope_figure){
        .lines = mesh->lines,
        .quads = mesh->quads,
        .triangles = mesh->triangles,
        .line_count = mesh->line_count,
        .quad_count = mesh->quad_count,
        .triangle_count = mesh->triangle_count,
        .vertex_count = mesh->vertex_count,
    };
}

// Seconds from the first frame to the last.
static inline double clip_duration(const Clip *clip) {
    return (clip->frame_count - 1) / (double)clip->fps;
}

// Seconds until a looping clip is back at its first frame.
static inline double clip_period(const Clip *clip) {
    return (clip->frame_count - (clip->looping != LOOP_OPEN)) / (double)clip->fps;
}

#endif
