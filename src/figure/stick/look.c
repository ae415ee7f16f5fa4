// Measures how thick each piece of a body is, and what colour.
#include "figure/stick/sketch.h"

#include "base/text.h"

#define SLIMMING 0.76f    // a stroke's width, as a share of the limb's
#define WIDTH_STEP 0.002f // of the height; few distinct widths pack smaller

#define PALEST 205.0f // in a colour's weakest channel

// Colours whose channels differ by less than this in all are merged; are shades of one cloth.
enum { SAME_COLOUR = 48, LIKE_COLOUR = 200 };
enum { SHADES = 4 * 4 * 4 };

// Without a mesh: widths as shares of the height. With one, widths stay within reach of these.
static const Brush PLAIN[PIECES] = {
    [TRUNK] = {0.12f, 0xE8553E},    [HEAD] = {0.19f, 0xEDB384},  [UPPER_ARM] = {0.046f, 0xC9432F},
    [FOREARM] = {0.036f, 0xEDB384}, [HAND] = {0.05f, 0xEDB384},  [THIGH] = {0.062f, 0x34568B},
    [SHIN] = {0.048f, 0x34568B},    [FOOT] = {0.054f, 0xF2B632}, [TAIL] = {0.05f, 0xC9432F},
};

static int heaviest_joint(const Mesh *mesh, const uint32_t corners[3]) {
    int joint = NO_JOINT;
    float heaviest = 0;
    for (int i = 0; i < 3; i++) {
        const int *first = &mesh->first_influence[corners[i]];
        if (first[0] == first[1])
            continue;
        int candidate = mesh->influences[first[0]].joint;
        float weight = 0;
        for (int k = 0; k < 3; k++)
            for (int n = mesh->first_influence[corners[k]];
                 n < mesh->first_influence[corners[k] + 1]; n++)
                weight += mesh->influences[n].joint == candidate ? mesh->influences[n].weight : 0;
        if (weight > heaviest) {
            heaviest = weight;
            joint = candidate;
        }
    }
    return joint;
}

Patch *mesh_patches(Arena *arena, const Mesh *mesh) {
    Patch *patches = NEW(arena, Patch, mesh->triangle_count);
    for (int t = 0; t < mesh->triangle_count; t++) {
        const uint32_t *corners = mesh->triangles[t].corners;
        vec3s a = mesh->positions[corners[0]];
        vec3s ab = glms_vec3_sub(mesh->positions[corners[1]], a);
        vec3s ac = glms_vec3_sub(mesh->positions[corners[2]], a);
        patches[t] = (Patch){.centre = glms_vec3_muladds(glms_vec3_add(ab, ac), 1 / 3.0f, a),
                             .normal = glms_vec3_normalize(glms_vec3_cross(ab, ac)),
                             .area = glms_vec3_norm(glms_vec3_cross(ab, ac)) / 2,
                             .colour = mesh->triangles[t].colour,
                             .joint = heaviest_joint(mesh, corners),
                             .piece = NO_PIECE};
    }
    return patches;
}

// A chain that is so named or else, on four legs, one that leaves the hips backward and is no leg.
static int find_tail(const Sketch *sketch) {
    const Scene *scene = sketch->scene;
    const Body *body = &scene->body;
    int unnamed = NO_JOINT;
    for (int j = body->hips + 1; j < scene->joint_count; j++) {
        const Joint *joint = &scene->joints[j];
        vec3s out = glms_vec3_sub(bind_place(sketch, j), bind_place(sketch, body->hips));
        bool behind = glms_vec3_dot(glms_vec3_normalize(out), body->forward) < -0.5f;
        bool is_leg = joint_is_under(scene, body->legs[LEFT].upper, j) ||
                      joint_is_under(scene, body->legs[RIGHT].upper, j);
        bool near_hips = joint->parent == body->hips ||
                         (joint->parent != NO_JOINT && joint->parent != body->head &&
                          scene->joints[joint->parent].parent == body->hips);
        if (near_hips && text_contains_any_case(joint->name, "tail"))
            return j;
        if (unnamed == NO_JOINT && body->four_legged && joint->parent == body->hips && behind &&
            !is_leg && first_child(scene, j) != NO_JOINT)
            unnamed = j;
    }
    return unnamed;
}

// A joint belongs to the piece of its nearest ancestor with a role. What a hand holds does not.
static Piece *joint_pieces(const Sketch *sketch, int tail) {
    const Scene *scene = sketch->scene;
    const Body *body = &scene->body;
    Piece *pieces = NEW(sketch->arena, Piece, scene->joint_count);
    for (int j = 0; j < scene->joint_count; j++) {
        int parent = scene->joints[j].parent;
        Piece piece = parent == NO_JOINT || pieces[parent] == HAND ? NO_PIECE : pieces[parent];
        if (j == body->spine || j == body->chest || (j == body->hips && body->chest == NO_JOINT))
            piece = TRUNK;
        piece = j == body->head ? HEAD : j == tail ? TAIL : piece;
        for (int side = LEFT; side <= RIGHT; side++) {
            const Limb *arm = &body->arms[side], *leg = &body->legs[side];
            piece = j == arm->upper ? UPPER_ARM : j == arm->lower ? FOREARM : piece;
            piece = j == arm->end || j == arm->ball ? HAND : piece;
            piece = j == leg->upper ? THIGH : j == leg->lower ? SHIN : j == leg->end ? FOOT : piece;
        }
        pieces[j] = piece;
    }
    return pieces;
}

bool look_centre(const Look *look, Piece piece, vec3s *centre) {
    vec3s sum = v3(0, 0, 0);
    float area = 0;
    for (const Patch *patch = look->patches; patch < look->patches + look->patch_count; patch++) {
        if (patch->piece == piece) {
            sum = glms_vec3_muladds(patch->centre, patch->area, sum);
            area += patch->area;
        }
    }
    if (area > 0)
        *centre = glms_vec3_divs(sum, area);
    return area > 0;
}

vec3s look_furthest(const Look *look, Piece piece, vec3s from, vec3s direction) {
    for (const Patch *patch = look->patches; patch < look->patches + look->patch_count; patch++)
        if (patch->piece == piece &&
            glms_vec3_dot(glms_vec3_sub(patch->centre, from), direction) > 0)
            from = patch->centre;
    return from;
}

// The line down the middle of a piece; for a ball, a point.
typedef struct Axis {
    vec3s from, along;
} Axis;

static Axis axis_through(const Sketch *sketch, int from, int to) {
    vec3s start = bind_place(sketch, from), end = to == NO_JOINT ? start : bind_place(sketch, to);
    return (Axis){start, glms_vec3_normalize(glms_vec3_sub(end, start))};
}

static Axis piece_axis(const Sketch *sketch, const Look *look, Piece piece, int side) {
    const Body *body = &sketch->scene->body;
    const Limb *limb = piece < THIGH ? &body->arms[side] : &body->legs[side];
    Axis axis = {0};
    if (piece == TRUNK || piece == HEAD || piece == TAIL) {
        look_centre(look, piece, &axis.from);
        if (piece == TRUNK && body->four_legged)
            axis.along = body->forward;
        else if (piece != HEAD)
            axis.along =
                glms_vec3_normalize(glms_vec3_sub(axis.from, bind_place(sketch, body->hips)));
    } else if (limb->upper != NO_JOINT) {
        bool upper = piece == UPPER_ARM || piece == THIGH;
        axis = upper ? axis_through(sketch, limb->upper, limb->lower)
                     : axis_through(sketch, limb->lower, limb->end);
    }
    return axis;
}

static vec3s off_axis(Axis axis, vec3s point) {
    vec3s out = glms_vec3_sub(point, axis.from);
    return glms_vec3_muladds(axis.along, -glms_vec3_dot(out, axis.along), out);
}

static vec3s channels_of(uint32_t colour) {
    return v3(colour >> 16 & 255, colour >> 8 & 255, colour & 255);
}

static uint32_t colour_of(vec3s channels) {
    return (uint32_t)lroundf(channels.x) << 16 | (uint32_t)lroundf(channels.y) << 8 |
           (uint32_t)lroundf(channels.z);
}

static float colour_gap(vec3s a, vec3s b) {
    vec3s apart = glms_vec3_abs(glms_vec3_sub(a, b));
    return apart.x + apart.y + apart.z;
}

// Colours, sorted into four steps of each channel.
typedef struct Tally {
    vec3s sums[SHADES];
    float weights[SHADES];
} Tally;

static void tally_add(Tally *tally, uint32_t colour, float weight) {
    uint32_t shade = (colour >> 18 & 48) | (colour >> 12 & 12) | (colour >> 6 & 3);
    tally->sums[shade] = glms_vec3_muladds(channels_of(colour), weight, tally->sums[shade]);
    tally->weights[shade] += weight;
}

static vec3s tally_mean(const Tally *tally, int shade) {
    return glms_vec3_divs(tally->sums[shade], tally->weights[shade]);
}

// The commonest shade, or -1. A painted texture spreads one cloth over several, so like shades
// support each other.
static int commonest_shade(const Tally *tally) {
    int commonest = -1;
    float most = 0;
    for (int shade = 0; shade < SHADES; shade++) {
        float support = 0;
        for (int other = 0; tally->weights[shade] > 0 && other < SHADES; other++) {
            if (!(tally->weights[other] > 0))
                continue;
            float gap = colour_gap(tally_mean(tally, shade), tally_mean(tally, other));
            support += tally->weights[other] * fmaxf(0, 1 - gap / LIKE_COLOUR);
        }
        if (support > most) {
            most = support;
            commonest = shade;
        }
    }
    return commonest;
}

// How much a patch says of its piece's colour. Linings face inward. An upright trunk or head is
// judged from the front, not by cape, hair or the brim of a hat.
static float showing(const Body *body, const Patch *patch, vec3s out) {
    const float hidden = 0.01f;
    if (patch->piece == TAIL) // it curls, so no axis says which way is out
        return 1;
    out = glms_vec3_normalize(out);
    if (patch->piece > HEAD || body->four_legged)
        return fmaxf(hidden, glms_vec3_dot(patch->normal, out));
    vec3s seen_from = glms_vec3_add(body->forward, v3(0, patch->piece == HEAD ? -0.5f : 0, 0));
    float facing = glms_vec3_dot(patch->normal, body->forward);
    return glms_vec3_dot(out, seen_from) < 0.6f || facing < 0.5f ? hidden : facing;
}

// The mean distance of a piece's skin from its axis, and its commonest colour: a mean of all its
// colours would be mud.
static bool measure(const Sketch *sketch, const Look *look, Piece piece, Brush *brush) {
    Tally tally = {0};
    float area = 0, distance = 0;
    Axis left = piece_axis(sketch, look, piece, LEFT),
         right = piece_axis(sketch, look, piece, RIGHT);
    for (const Patch *patch = look->patches; patch < look->patches + look->patch_count; patch++) {
        if (patch->piece != piece)
            continue;
        vec3s out = off_axis(left, patch->centre), other = off_axis(right, patch->centre);
        out = glms_vec3_norm2(other) < glms_vec3_norm2(out) ? other : out;
        distance += patch->area * glms_vec3_norm(out);
        area += patch->area;
        tally_add(&tally, patch->colour, patch->area * showing(&sketch->scene->body, patch, out));
    }
    int shade = isfinite(distance * area) ? commonest_shade(&tally) : -1;
    if (shade < 0)
        return false;
    brush->width = 2 * distance / area * (piece <= HEAD ? 1 : SLIMMING);
    brush->colour = colour_of(tally_mean(&tally, shade));
    return true;
}

static bool look_alike(uint32_t a, uint32_t b) {
    return colour_gap(channels_of(a), channels_of(b)) < SAME_COLOUR;
}

// What a mesh is when it has no material, or has lost its texture: one pale grey or white.
static bool is_blank(uint32_t colour) {
    vec3s channels = channels_of(colour);
    float least = glms_vec3_min(channels);
    return colour == DEFAULT_COLOUR || (least > 127 && glms_vec3_max(channels) - least < 8);
}

uint32_t set_off(uint32_t colour) {
    vec3s channels = channels_of(colour);
    bool dark = glms_vec3_max(channels) < 90;
    return colour_of(dark ? glms_vec3_adds(channels, 36) : glms_vec3_scale(channels, 0.8f));
}

uint32_t dim_white(uint32_t colour) {
    vec3s channels = channels_of(colour);
    float least = glms_vec3_min(channels);
    return least > PALEST ? colour_of(glms_vec3_scale(channels, PALEST / least)) : colour;
}

// Strokes have no shading, so an arm would vanish as it passed a trunk or thigh of its own colour.
static void tidy_colours(Brush brushes[PIECES], bool four_legged) {
    for (int piece = 0; piece < PIECES; piece++)
        brushes[piece].colour = dim_white(brushes[piece].colour);
    for (int piece = 1; piece < PIECES; piece++)
        for (int earlier = piece - 1; earlier >= 0; earlier--)
            if (look_alike(brushes[piece].colour, brushes[earlier].colour))
                brushes[piece].colour = brushes[earlier].colour;
    uint32_t trunk = brushes[TRUNK].colour;
    for (int piece = UPPER_ARM; piece <= (four_legged ? FOOT : HAND); piece++)
        if (brushes[piece].colour == trunk)
            brushes[piece].colour = set_off(trunk);
}

// A piece that the mesh lacks takes the colour of the one it hangs from.
static Brush choose_brush(const Sketch *sketch, const Look *look, Piece piece, bool coloured) {
    float height = sketch->scene->height;
    bool extremity = piece == HAND || piece == FOOT;
    Piece above = extremity || piece == FOREARM || piece == SHIN ? piece - 1 : TRUNK;
    Brush plain = PLAIN[piece], brush = {plain.width * height, plain.colour};
    if (!measure(sketch, look, piece, &brush) && piece != TRUNK)
        brush.colour = look->brushes[above].colour;
    if (extremity) // neither is a tube: each is drawn in proportion to its limb
        brush.width = look->brushes[above].width * plain.width / PLAIN[above].width;
    float least = piece == HEAD ? plain.width : 0.6f * plain.width; // a face needs room
    float share = glm_clamp(brush.width / height, least, 3 * plain.width);
    return (Brush){roundf(share / WIDTH_STEP) * WIDTH_STEP * height,
                   coloured ? brush.colour : plain.colour};
}

Look body_look(const Sketch *sketch) {
    const Scene *scene = sketch->scene;
    Look look = {.tail = find_tail(sketch), .patch_count = scene->mesh.triangle_count};
    look.patches = mesh_patches(sketch->arena, &scene->mesh);
    const Piece *pieces = joint_pieces(sketch, look.tail);
    bool coloured = false;
    for (Patch *patch = look.patches; patch < look.patches + look.patch_count; patch++) {
        patch->piece = patch->joint == NO_JOINT ? NO_PIECE : pieces[patch->joint];
        coloured |= patch->colour != look.patches->colour || !is_blank(patch->colour);
    }
    for (Piece piece = 0; piece < PIECES; piece++)
        look.brushes[piece] = choose_brush(sketch, &look, piece, coloured);
    tidy_colours(look.brushes, scene->body.four_legged);
    return look;
}
