// Eyes are the pair of small, round blobs on a face that stand out most from what is round them.
#include "figure/likeness/eyes.h"

#include "figure/likeness/palette.h"
#include "figure/likeness/portrait.h"
#include "figure/shades.h"

#include <string.h>

#define MIDDLE (PORTRAIT_SIDE / 2.0f)
#define MIN_SALIENCE 0.35f
#define MIN_EYE_SIZE 0.018f // of the size: a smaller half axis would hardly show on the stage
#define FACE_AREA 0.08f
#define MAX_FACE_WEIGHT 2.5f
#define WHITE 185.0f // the least of any channel in the white of an eye

// lope's own eyes, in half widths of the face.
#define EYE_SPACING 0.42f
#define EYE_WIDTH 0.14f
#define EYE_HEIGHT 0.2f

typedef LIST(Blob) Blobs;

// An eye on the picture's right, which is the character's left.
typedef struct EyeDesign {
    vec2s centre, half; // pixels
    uint32_t colour;
} EyeDesign;

static float luma(vec3s colour) {
    return glms_vec3_dot(colour, v3(0.3f, 0.6f, 0.1f));
}

// The darkest pixels seed first, so that a pupil does not dissolve into the shading round it.
static Blobs find_blobs(Arena *arena, const Portrait *portrait) {
    enum { LUMA_STEP = 32 };
    const lope_triangle *triangles = portrait->reference->scene->mesh.triangles;
    bool *taken = NEW(arena, bool, PORTRAIT_PIXELS);
    int *queue = NEW(arena, int, PORTRAIT_PIXELS);
    Blobs blobs = {0};
    for (int limit = LUMA_STEP; limit <= 256; limit += LUMA_STEP) {
        for (int i = 0; i < PORTRAIT_PIXELS; i++) {
            int t = portrait->ids.triangles[i];
            if (!taken[i] && t != NO_TRIANGLE && luma(colour_to_bytes(triangles[t].colour)) < limit)
                LIST_ADD(arena, blobs, grow_blob(portrait, i, taken, queue));
        }
    }
    return blobs;
}

static bool has_twin(Blobs blobs, const Blob *blob) {
    vec2s image = {{PORTRAIT_SIDE - blob->centre.x, blob->centre.y}};
    for (const Blob *other = blobs.items; other < blobs.items + blobs.count; other++)
        if (other != blob && glms_vec2_distance(other->centre, image) < 3 + blob->half.x / 2 &&
            glms_vec3_distance(other->colour, blob->colour) < 60 && other->area < 3 * blob->area &&
            blob->area < 3 * other->area)
            return true;
    return false;
}

// Pixels from the middle to the side of the head, in one row.
static float half_width_at(const Portrait *portrait, float y) {
    int covered = 0;
    for (int x = 0; x < PORTRAIT_SIDE; x++)
        covered += portrait_triangle(portrait, x, (int)y) != NO_TRIANGLE;
    return covered / 2.0f;
}

// How much a blob looks like the left eye: about 1 for a cartoon's, and 0 for what is none.
static float salience(const Portrait *portrait, const Blob *blob) {
    float across = blob->centre.x - MIDDLE, area = (float)blob->area / (float)portrait->covered;
    float filled = blob->area / ((float)PI * blob->half.x * blob->half.y);
    if (across < 0.8f * blob->half.x || area > 0.08f || filled < 0.55f || blob->enclosed < 0.6f ||
        portrait_triangle(portrait, (int)blob->centre.x, (int)blob->centre.y) == NO_TRIANGLE)
        return 0;
    float roundness = fminf(blob->half.x, blob->half.y) / fmaxf(blob->half.x, blob->half.y);
    float off_side = across / half_width_at(portrait, blob->centre.y) - EYE_SPACING;
    float off_level = portrait->head.joint == NO_JOINT ? 0 : blob->centre.y / MIDDLE - 0.95f;
    float darkness = 1.2f - 0.5f * luma(blob->colour) / 255;
    return fminf(blob->contrast / 200, 1.2f) * darkness * sqrtf(roundness) *
           sqrtf(sqrtf(fminf(area / 0.004f, 1))) *
           expf(-2 * (off_side * off_side + off_level * off_level));
}

static bool is_white(const Blob *blob) {
    float weakest = glms_vec3_min(blob->colour);
    return weakest > WHITE && glms_vec3_max(blob->colour) - weakest < 35;
}

// The larger blob of an eye that has two: the white round a pupil.
static bool surrounds(const Portrait *portrait, const Blob *outer, const Blob *inner) {
    vec2s apart = glms_vec2_sub(inner->centre, outer->centre);
    return outer->area < 0.08f * portrait->covered && outer->half.x > inner->half.x &&
           outer->centre.x - MIDDLE > 0.7f * outer->half.x && fabsf(apart.x) < outer->half.x &&
           fabsf(apart.y) < outer->half.y;
}

static EyeDesign design_from(const Blob *blob) {
    return (EyeDesign){blob->centre, blob->half, colour_from_bytes(blob->colour)};
}

// Writes the pupil and then any white, and returns how many it found.
static int find_own_eye(Arena *arena, const Portrait *portrait, EyeDesign designs[2]) {
    Blobs blobs = find_blobs(arena, portrait);
    const Blob *end = blobs.items + blobs.count, *eye = NULL;
    float most = MIN_SALIENCE;
    for (const Blob *blob = blobs.items; blob < end; blob++) {
        float value = salience(portrait, blob);
        if (value > most && has_twin(blobs, blob)) {
            most = value;
            eye = blob;
        }
    }
    if (!eye)
        return 0;
    designs[0] = design_from(eye);
    for (const Blob *other = blobs.items; other < end; other++) {
        const Blob *white = is_white(eye) ? eye : other, *pupil = is_white(eye) ? other : eye;
        if (is_white(white) && luma(pupil->colour) < 120 && pupil->area > 2 &&
            surrounds(portrait, white, pupil)) {
            designs[0] = design_from(pupil);
            designs[1] = design_from(white);
            return 2;
        }
    }
    return 1;
}

// The face is the part of the head that has the commonest colour of its middle.
static EyeDesign default_eye(const Portrait *portrait) {
    const Reference *reference = portrait->reference;
    float votes[MAX_PALETTE] = {0}, pixels[MAX_PALETTE] = {0}, heights[MAX_PALETTE] = {0};
    int skin = 0;
    for (int i = 0; i < PORTRAIT_PIXELS; i++) {
        int t = portrait->ids.triangles[i], row = i / PORTRAIT_SIDE;
        if (t == NO_TRIANGLE ||
            fabsf(i % PORTRAIT_SIDE - MIDDLE) > 0.6f * half_width_at(portrait, row))
            continue;
        int colour = reference->triangle_colours[t];
        pixels[colour]++;
        heights[colour] += row;
        votes[colour] += row < 1.3f * MIDDLE && row > 0.5f * MIDDLE;
        skin = votes[colour] > votes[skin] ? colour : skin;
    }
    float y = pixels[skin] ? heights[skin] / pixels[skin] : MIDDLE;
    float half = fminf(half_width_at(portrait, y), sqrtf(portrait->covered / (float)PI));
    return (EyeDesign){{{MIDDLE + EYE_SPACING * half, y + 0.1f * half}},
                       {{EYE_WIDTH * half, EYE_HEIGHT * half}},
                       ink_for(reference->palette[skin].colour)};
}

// The colour round the eyes is the face's. Where little of it shows, as in a helmet, it matters
// more.
static int weigh_face(Reference *reference, const Portrait *portrait, EyeDesign eye) {
    int votes[MAX_PALETTE] = {0}, skin = 0;
    for (int i = 0; i < PORTRAIT_PIXELS; i++) {
        vec2s at = {{i % PORTRAIT_SIDE, (int)(i / PORTRAIT_SIDE)}};
        float radii = glms_vec2_norm(glms_vec2_div(glms_vec2_sub(at, eye.centre), eye.half));
        if (radii > 1.3f && radii < 2.5f && portrait->ids.triangles[i] != NO_TRIANGLE) {
            int colour = reference->triangle_colours[portrait->ids.triangles[i]];
            skin = ++votes[colour] > votes[skin] ? colour : skin;
        }
    }
    Swatch *swatch = &reference->palette[skin];
    swatch->weight = glm_clamp(FACE_AREA / swatch->area, swatch->weight, MAX_FACE_WEIGHT);
    return skin;
}

static bool is_in_eye(const Portrait *portrait, EyeDesign eye, vec3s point) {
    vec3s at = portrait_pixel(portrait, point);
    vec2s mirrored = {{MIDDLE + fabsf(at.x - MIDDLE), at.y}};
    return at.z > 0 &&
           glms_vec2_norm(glms_vec2_div(glms_vec2_sub(mirrored, eye.centre), eye.half)) < 1.5f;
}

// Paints the mesh's own eyes out, or the search would add strokes to correct their shape.
static void erase_eyes(Reference *reference, const Portrait *portrait, EyeDesign eye, int skin) {
    const Mesh *mesh = &reference->scene->mesh;
    BodyGroup group = reference->palette[skin].group;
    for (int t = 0; t < mesh->triangle_count; t++) {
        vec3s centre = v3(0, 0, 0);
        for (int i = 0; i < 3; i++)
            centre =
                glms_vec3_muladds(mesh->positions[mesh->triangles[t].corners[i]], 1 / 3.0f, centre);
        if (reference->palette[reference->triangle_colours[t]].group == group &&
            is_in_eye(portrait, eye, centre)) {
            reference->triangle_colours[t] = skin;
            reference->exact_colours[t] = reference->palette[skin].colour;
        }
    }
}

// The eye faces away from the middle of the head. It then turns edge on just as the pen would put
// it behind the head, and so never pops.
static PenShape place_eye(Reference *reference, const Portrait *portrait, EyeDesign design,
                          vec2s anchor, float lift) {
    const HeadFrame *head = &portrait->head;
    float metres = head->radius / MIDDLE;
    vec3s surface = portrait_point(portrait, anchor);
    vec3s out = glms_vec3_sub(surface, head->centre);
    float across = glms_vec3_dot(out, head->left);
    float ahead = fmaxf(glms_vec3_dot(out, head->forward), fabsf(across));
    vec3s sideways = glms_vec3_muladds(head->forward, -across / (ahead + FLT_MIN), head->left);
    vec3s centre = glms_vec3_muladds(sideways, (design.centre.x - anchor.x) * metres, surface);
    centre = glms_vec3_muladds(head->up, (design.centre.y - anchor.y) * metres, centre);
    centre = glms_vec3_muladds(glms_vec3_cross(sideways, head->up), lift * metres, centre);
    int segment =
        reference->triangle_segments[portrait_triangle(portrait, (int)anchor.x, (int)anchor.y)];
    return (PenShape){
        .kind = PEN_DECAL,
        .colour = palette_add_eye(reference, design.colour),
        .segments = {segment, segment},
        .ends = {centre, centre},
        .axes = {glms_vec3_scale(sideways, design.half.x * metres),
                 glms_vec3_scale(head->up, design.half.y * metres)},
        .is_eye = true,
    };
}

// The head may be symmetric where the body is not, so the right eye is mirrored in its own plane.
static PenShape other_eye(const Reference *reference, const HeadFrame *head, PenShape eye) {
    Reference own = *reference;
    own.plane = (MirrorPlane){head->left, glms_vec3_dot(head->left, head->centre)};
    PenShape copies[2];
    eye.mirroring = MIRROR_PAIR;
    shape_copies(&own, &eye, copies);
    copies[1].mirroring = MIRROR_NONE;
    if (copies[1].segments[0] == NO_SEGMENT)
        memcpy(copies[1].segments, eye.segments, sizeof eye.segments);
    return copies[1];
}

int find_eyes(Arena *arena, Reference *reference, const Mesh *kept, int max_moves,
              PenShape eyes[MAX_EYE_SHAPES]) {
    Portrait portrait = take_portrait(arena, reference);
    StrokeSet none = strokes_new(arena, reference->scene);
    if (!portrait.covered || max_moves < 2 || has_own_face(&none, &portrait.head, kept))
        return 0;
    EyeDesign designs[2];
    int count = min_int(find_own_eye(arena, &portrait, designs), max_moves / 2);
    float min_half = MIN_EYE_SIZE * reference->size * MIDDLE / portrait.head.radius;
    if (portrait.head.joint != NO_JOINT &&
        (!count || fminf(designs[0].half.x, designs[0].half.y) < 0.7f * min_half)) {
        EyeDesign usual = default_eye(&portrait);
        if (count)
            usual.centre = designs[0].centre;
        designs[0] = usual;
        count = 1;
    }
    vec2s anchor = designs[0].centre;
    if (!count || portrait_triangle(&portrait, (int)anchor.x, (int)anchor.y) == NO_TRIANGLE)
        return 0;
    for (int i = 0; i < count; i++) {
        designs[i].half = glms_vec2_maxv(designs[i].half, glms_vec2_fill(min_half * (1 + i)));
        float lift = count == 2 && i == 0
                         ? designs[1].half.x
                         : designs[count - 1].half.x * 0.5f; // a pupil is before its white
        eyes[2 * i] = place_eye(reference, &portrait, designs[i], anchor, lift);
        eyes[2 * i + 1] = other_eye(reference, &portrait.head, eyes[2 * i]);
    }
    erase_eyes(reference, &portrait, designs[count - 1],
               weigh_face(reference, &portrait, designs[count - 1]));
    return 2 * count;
}
