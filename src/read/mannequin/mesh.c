// The mannequin's skin: closed tubes lofted through tables of rings, and a face.
#include "read/mannequin/mesh.h"

typedef enum MannequinMaterial {
    SKIN,
    SHIRT,
    TROUSERS,
    SHOES,
    SOCKS,
    HAIR,
    EYES,
    MOUTH,
    MATERIAL_COUNT
} MannequinMaterial;

static const struct {
    Part part;
    uint32_t colour;
} PALETTE[MATERIAL_COUNT] = {
    [SKIN] = {{"Body", .material.name = "Skin"}, 0xEDB384},
    [SHIRT] = {{"Body", .material.name = "Shirt"}, 0xE8553E},
    [TROUSERS] = {{"Body", .material.name = "Trousers"}, 0x34568B},
    [SHOES] = {{"Body", .material.name = "Shoes"}, 0xF2B632},
    [SOCKS] = {{"Body", .material.name = "Socks"}, 0xF4EFE6},
    [HAIR] = {{"Hair", .material.name = "Hair"}, 0x4B2E25},
    [EYES] = {{"Eyes", .material.name = "Face"}, 0x26202B},
    [MOUTH] = {{"Mouth", .material.name = "Face"}, 0x9C3A35},
};

// An ellipse across a tube. Lengths are in millimetres, in the T-pose, on the left side.
typedef struct LoftRing {
    int x, y, z;
    int wide, deep;             // its radii; with none, it is the point that closes the tube
    int joint, next;            // the two joints that it is skinned to
    int percent;                // the weight of `next`
    MannequinMaterial material; // of the band that ends here
    int tilt;                   // how far its front is raised along the tube, and its back lowered
} LoftRing;

// clang-format off
static const LoftRing TRUNK[] = {
    {0,  815,   0,   0,   0, HIPS,  HIPS,   0, TROUSERS, 0},
    {0,  860,  -4, 120,  72, HIPS,  HIPS,   0, TROUSERS, 0},
    {0,  915,  -8, 160, 100, HIPS,  HIPS,   0, TROUSERS, 0},
    {0,  965,  -4, 156, 100, HIPS,  HIPS,   0, TROUSERS, 0},
    {0,  950,  -4, 170, 114, HIPS,  HIPS,   0, SHIRT,    0},
    {0, 1110,   4, 142, 100, SPINE, RIBS,  40, SHIRT,    0},
    {0, 1260,  10, 166, 116, CHEST, RIBS,  30, SHIRT,    0},
    {0, 1355,   0, 180, 100, CHEST, CHEST,  0, SHIRT,    0},
    {0, 1410,  -6, 164,  64, CHEST, CHEST,  0, SHIRT,    0},
    {0, 1436,  -2,  56,  54, CHEST, NECK,  30, SHIRT,  -12},
    {0, 1520,   8,  44,  46, HEAD,  NECK,  30, SKIN,     0},
    {0, 1530,   8,   0,   0, HEAD,  HEAD,   0, SKIN,     0},
};
static const LoftRing SKULL[] = {
    {0, 1468, 40,   0,   0, HEAD, HEAD, 0, SKIN, 0},
    {0, 1484, 32,  58,  64, HEAD, HEAD, 0, SKIN, -10},
    {0, 1530, 20,  92,  98, HEAD, HEAD, 0, SKIN, -6},
    {0, 1590, 14, 104, 110, HEAD, HEAD, 0, SKIN, 0},
    {0, 1660, 12, 102, 110, HEAD, HEAD, 0, SKIN, 0},
    {0, 1700, 12,   0,   0, HEAD, HEAD, 0, SKIN, 0},
};
static const LoftRing HAIRCUT[] = {
    {0, 1620,  6,   0,   0, HEAD, HEAD, 0, HAIR, 0},
    {0, 1596, 14, 114, 122, HEAD, HEAD, 0, HAIR, 76},
    {0, 1662, 12, 118, 138, HEAD, HEAD, 0, HAIR, 46},
    {0, 1722, 12,  80,  98, HEAD, HEAD, 0, HAIR, 20},
    {0, 1750, 10,   0,   0, HEAD, HEAD, 0, HAIR, 0},
};
static const LoftRing NOSE[] = {
    {0, 1572, 112,  0,  0, HEAD, HEAD, 0, SKIN, 0},
    {0, 1574, 116, 17, 20, HEAD, HEAD, 0, SKIN, 0},
    {0, 1568, 142,  0,  0, HEAD, HEAD, 0, SKIN, 0},
};
static const LoftRing EAR[] = {
    { 96, 1585, 20,  0,  0, HEAD, HEAD, 0, SKIN, 0},
    {116, 1590, 14, 24, 15, HEAD, HEAD, 0, SKIN, 0},
    {126, 1592, 12,  0,  0, HEAD, HEAD, 0, SKIN, 0},
};
static const LoftRing ARM_RINGS[] = {
    {140, 1365, 0,  0,  0, ARM,      ARM,       0, SHIRT, 0},
    {152, 1365, 0, 34, 42, ARM,      ARM,       0, SHIRT, 0},
    {200, 1365, 0, 54, 60, ARM,      ARM,       0, SHIRT, 0},
    {365, 1365, 0, 51, 54, ARM,      ARM,       0, SHIRT, 0},
    {360, 1365, 0, 41, 44, ARM,      ARM,       0, SHIRT, 0},
    {432, 1365, 0, 38, 42, ARM,      FOREARM,  20, SKIN,  0},
    {476, 1365, 0, 37, 42, FOREARM,  ARM,      20, SKIN,  0},
    {540, 1365, 0, 37, 40, FOREARM,  FOREARM,   0, SKIN,  0},
    {690, 1365, 0, 23, 28, FOREARM,  HAND,     50, SKIN,  0},
    {735, 1365, 4, 26, 46, HAND,     HAND,      0, SKIN,  0},
    {785, 1365, 2, 23, 45, HAND,     KNUCKLES, 50, SKIN,  0},
    {840, 1365, 0, 16, 34, KNUCKLES, KNUCKLES,  0, SKIN,  0},
    {855, 1365, 0,  0,  0, KNUCKLES, KNUCKLES,  0, SKIN,  0},
};
static const LoftRing THUMB[] = {
    {712, 1360, 20,  0,  0, HAND, HAND, 0, SKIN, 0},
    {745, 1354, 50, 20, 17, HAND, HAND, 0, SKIN, 0},
    {782, 1345, 76,  0,  0, HAND, HAND, 0, SKIN, 0},
};
static const LoftRing LEG[] = {
    {85,  50,  0,  0,  0, FOOT,  FOOT,   0, SOCKS,    0},
    {85,  75,  0, 35, 38, FOOT,  SHIN,  30, SOCKS,    0},
    {85, 145,  0, 34, 37, SHIN,  SHIN,   0, SOCKS,    0},
    {85, 138,  0, 46, 50, SHIN,  SHIN,   0, TROUSERS, 0},
    {85, 370, -8, 57, 64, SHIN,  SHIN,   0, TROUSERS, 0},
    {85, 455,  0, 55, 60, SHIN,  THIGH, 20, TROUSERS, 0},
    {85, 530,  4, 58, 64, THIGH, SHIN,  20, TROUSERS, 0},
    {86, 790,  2, 80, 90, THIGH, THIGH,  0, TROUSERS, 0},
    {78, 915, -4, 78, 82, THIGH, HIPS,  40, TROUSERS, 0},
    {60, 975,  0,  0,  0, HIPS,  HIPS,   0, TROUSERS, 0},
};
static const LoftRing SHOE[] = {
    {85, 45, -66,  0,  0, FOOT, FOOT,  0, SHOES, 0},
    {85, 48, -55, 38, 48, FOOT, FOOT,  0, SHOES, 0},
    {85, 54,  30, 48, 54, FOOT, FOOT,  0, SHOES, 0},
    {85, 33, 130, 54, 33, FOOT, BALL, 50, SHOES, 0},
    {85, 23, 195, 42, 23, BALL, BALL,  0, SHOES, 0},
    {85, 18, 214,  0,  0, BALL, BALL,  0, SHOES, 0},
};
// clang-format on

typedef struct LoftTube {
    const LoftRing *rings;
    int ring_count, corners;
    enum { ALONG_X, ALONG_Y, ALONG_Z } axis;
    bool paired; // there is a mirror image on the right side
} LoftTube;

#define RINGS(table) .rings = (table), .ring_count = COUNT_OF(table)
static const LoftTube TUBES[] = {
    {RINGS(TRUNK), .corners = 12, .axis = ALONG_Y},
    {RINGS(SKULL), .corners = 12, .axis = ALONG_Y},
    {RINGS(HAIRCUT), .corners = 12, .axis = ALONG_Y},
    {RINGS(NOSE), .corners = 4, .axis = ALONG_Z},
    {RINGS(ARM_RINGS), .corners = 8, .axis = ALONG_X, .paired = true},
    {RINGS(THUMB), .corners = 4, .axis = ALONG_Z, .paired = true},
    {RINGS(LEG), .corners = 8, .axis = ALONG_Y, .paired = true},
    {RINGS(SHOE), .corners = 8, .axis = ALONG_Z, .paired = true},
    {RINGS(EAR), .corners = 6, .axis = ALONG_X, .paired = true},
};

// Flat patches just off the skull, as outlines that run counter-clockwise.
enum { PATCH_CORNERS = 6 };
static const int EYE[PATCH_CORNERS][3] = {{44, 1630, 121}, {33, 1621, 127}, {33, 1601, 127},
                                          {44, 1592, 121}, {55, 1601, 115}, {55, 1621, 115}};
static const int SMILE[PATCH_CORNERS][3] = {{0, 1534, 123}, {-30, 1540, 122}, {-20, 1523, 121},
                                            {0, 1517, 119}, {20, 1523, 121},  {30, 1540, 122}};

typedef struct MannequinBuilder {
    Arena *arena;
    int side; // what is added to the right is mirrored
    LIST(vec3s) positions;
    LIST(int) first_influence;
    LIST(Influence) influences;
    LIST(lope_triangle) triangles;
    LIST(int) parts;
} MannequinBuilder;

static void add_vertex(MannequinBuilder *builder, vec3s millimetres, int joint, int next,
                       int percent) {
    vec3s position = glms_vec3_divs(millimetres, 1000);
    position.x *= side_sign(builder->side);
    LIST_ADD(builder->arena, builder->positions, position);
    LIST_ADD(builder->arena, builder->influences,
             (Influence){on_side(joint, builder->side), 1 - percent / 100.0f});
    if (percent)
        LIST_ADD(builder->arena, builder->influences,
                 (Influence){on_side(next, builder->side), percent / 100.0f});
    LIST_ADD(builder->arena, builder->first_influence, builder->influences.count);
}

static void add_triangle(MannequinBuilder *builder, int first, int second, int third,
                         MannequinMaterial material) {
    if (first == second || second == third || third == first)
        return; // half of a quad at the end of a tube
    bool mirrored = builder->side == RIGHT;
    lope_triangle triangle = {{(uint32_t)first, (uint32_t)(mirrored ? third : second),
                               (uint32_t)(mirrored ? second : third)},
                              PALETTE[material].colour};
    LIST_ADD(builder->arena, builder->triangles, triangle);
    LIST_ADD(builder->arena, builder->parts, (int)material);
}

static void add_ring(MannequinBuilder *builder, const LoftTube *tube, const LoftRing *ring) {
    // The axes of a ring's two radii, in the order that winds it about the tube's.
    static const vec3s WIDE[3] = {{{0, 1, 0}}, {{-1, 0, 0}}, {{1, 0, 0}}};
    static const vec3s DEEP[3] = {{{0, 0, 1}}, {{0, 0, 1}}, {{0, 1, 0}}};
    // Corners straddle the axes and are pushed out, so that the flats lie at the radii.
    float half_step = (float)PI / tube->corners, circumradius = 1 / cosf(half_step);
    for (int i = 0; i < (ring->wide ? tube->corners : 1); i++) {
        float angle = (2 * i + 1) * half_step;
        float across = cosf(angle) * circumradius, front = sinf(angle) * circumradius;
        vec3s at = v3(ring->x, ring->y, ring->z);
        at = glms_vec3_muladds(WIDE[tube->axis], roundf(across * ring->wide), at);
        at = glms_vec3_muladds(DEEP[tube->axis], roundf(front * ring->deep), at);
        at.raw[tube->axis] += roundf(front * ring->tilt);
        add_vertex(builder, at, ring->joint, ring->next, ring->percent);
    }
}

// A ring's corner, counted from its first vertex. All the corners of a point are one.
static int corner_of(const LoftTube *tube, const LoftRing *ring, int corner) {
    return ring->wide && corner < tube->corners ? corner : 0;
}

static void add_tube(MannequinBuilder *builder, const LoftTube *tube) {
    int before = builder->positions.count;
    add_ring(builder, tube, tube->rings);
    for (const LoftRing *ring = tube->rings + 1; ring < tube->rings + tube->ring_count; ring++) {
        int here = builder->positions.count;
        add_ring(builder, tube, ring);
        for (int i = 0; i < tube->corners; i++) {
            int low = before + corner_of(tube, ring - 1, i);
            int high_next = here + corner_of(tube, ring, i + 1);
            add_triangle(builder, low, before + corner_of(tube, ring - 1, i + 1), high_next,
                         ring->material);
            add_triangle(builder, low, high_next, here + corner_of(tube, ring, i), ring->material);
        }
        before = here;
    }
}

static void add_patch(MannequinBuilder *builder, const int outline[PATCH_CORNERS][3],
                      MannequinMaterial material) {
    int first = builder->positions.count;
    for (int i = 0; i < PATCH_CORNERS; i++)
        add_vertex(builder, v3(outline[i][0], outline[i][1], outline[i][2]), HEAD, HEAD, 0);
    for (int i = 2; i < PATCH_CORNERS; i++)
        add_triangle(builder, first, first + i - 1, first + i, material);
}

Mesh mannequin_mesh(Arena *arena) {
    MannequinBuilder builder = {.arena = arena};
    LIST_ADD(arena, builder.first_influence, 0);
    add_patch(&builder, SMILE, MOUTH);
    for (builder.side = LEFT; builder.side <= RIGHT; builder.side++) {
        add_patch(&builder, EYE, EYES);
        for (const LoftTube *tube = TUBES; tube < TUBES + COUNT_OF(TUBES); tube++)
            if (builder.side == LEFT || tube->paired)
                add_tube(&builder, tube);
    }
    Part *parts = NEW(arena, Part, MATERIAL_COUNT);
    for (int material = 0; material < MATERIAL_COUNT; material++)
        parts[material] = PALETTE[material].part;
    return (Mesh){
        .vertex_count = builder.positions.count,
        .positions = builder.positions.items,
        .first_influence = builder.first_influence.items,
        .influences = builder.influences.items,
        .triangle_count = builder.triangles.count,
        .triangles = builder.triangles.items,
        .part_count = MATERIAL_COUNT,
        .parts = parts,
        .triangle_parts = builder.parts.items,
    };
}
