// Turns the eyes of a portrait into ellipses on the head, and makes the face round them matter.
#include "figure/likeness/eyes.h"

#include "figure/likeness/eye_finder.h"
#include "figure/likeness/palette.h"
#include "figure/shades.h"

#define MIN_EYE_SIZE 0.016f // of the size: a smaller half axis would hardly show on the stage
#define MAX_EYE_WIDTH 1.3f  // of its height, where the portrait saw it at a slant
#define MAX_OUTWARD 2.5f    // the tangent of the most that an eye faces sideways
#define LIFT 0.5f           // of its half width, off the surface, to be drawn after the face

// lope's own eyes, in half widths of the face.
#define EYE_SPACING 0.42f
#define EYE_RISE 0.15f
#define EYE_WIDTH 0.14f
#define EYE_HEIGHT 0.2f

// Where little of a face shows, as in a helmet, it weighs as if it had this much of the surface.
#define FACE_AREA 0.08f
#define MAX_FACE_WEIGHT 2.5f

// The left eye, or its pupil or its white.
typedef struct EyeDesign {
    vec3s centre; // on the mesh
    vec2s half;   // metres, as seen from the front
    uint32_t colour;
} EyeDesign;

static float metres_per_pixel(const Portrait *portrait) {
    return portrait->head.radius / PORTRAIT_MIDDLE;
}

static bool is_on_head(const Portrait *portrait, const ReferencePoint *point) {
    const Reference *reference = portrait->reference;
    return joint_is_under(reference->scene, reference->segments[point->segment].joint,
                          portrait->head.joint);
}

static const ReferencePoint *nearest_on_head(const Portrait *portrait, vec3s position) {
    const Reference *reference = portrait->reference;
    const ReferencePoint *nearest = reference->points;
    float least = INFINITY;
    for (int i = 0; i < reference->point_count; i++) {
        float distance = glms_vec3_distance2(reference->points[i].position, position);
        if (distance < least && is_on_head(portrait, &reference->points[i])) {
            least = distance;
            nearest = &reference->points[i];
        }
    }
    return nearest;
}

// The face is the part of the portrait that has the commonest colour of its middle.
static EyeDesign default_eye(const Portrait *portrait) {
    int skin = portrait_skin(portrait);
    float area = 0, heights = PORTRAIT_MIDDLE;
    for (int y = 0; y < PORTRAIT_SIDE; y++) {
        for (int x = 0; x < PORTRAIT_SIDE; x++) {
            area += portrait_swatch(portrait, x, y) == skin;
            heights += portrait_swatch(portrait, x, y) == skin ? (float)y : 0;
        }
    }
    float metres = metres_per_pixel(portrait);
    float half = fminf(sqrtf(area / (float)PI), portrait->extent.x / metres / 2);
    vec2s at = {{PORTRAIT_MIDDLE + EYE_SPACING * half, heights / (area + 1) + EYE_RISE * half}};
    EyeDesign eye = {.half = {{EYE_WIDTH * half * metres, EYE_HEIGHT * half * metres}},
                     .colour = ink_for(portrait->reference->palette[skin].colour)};
    vec3s extent = glms_vec3_divs(portrait->extent, 2 * portrait->head.radius);
    if (portrait_has_snout(portrait) ||
        portrait_swatch(portrait, (int)at.x, (int)at.y) == MAX_PALETTE) {
        HeadOffset side = {.left = extent.x, .up = 0.3f * extent.y, .forward = 0.15f * extent.z};
        eye.centre = nearest_on_head(portrait, head_point(&portrait->head, side))->position;
    } else {
        eye.centre = portrait_point(portrait, at);
    }
    return eye;
}

// A white shares its pupil's depth, as its own middle may be hidden.
static EyeDesign design_from(const Portrait *portrait, const Blob *blob, const Blob *pupil) {
    float metres = metres_per_pixel(portrait);
    vec2s offset = glms_vec2_scale(glms_vec2_sub(blob->centre, pupil->centre), metres);
    vec3s centre =
        glms_vec3_muladds(portrait->head.left, offset.x, portrait_point(portrait, pupil->centre));
    return (EyeDesign){glms_vec3_muladds(portrait->head.up, offset.y, centre),
                       glms_vec2_scale(blob->half, metres), colour_from_bytes(blob->colour)};
}

// The eye faces away from the middle of the head. It then turns edge on just as the pen would put
// it behind the head, and so never pops. `lift` is in metres.
static PenShape place_eye(Reference *reference, const Portrait *portrait, EyeDesign design,
                          float lift) {
    const HeadFrame *head = &portrait->head;
    vec3s out = portrait_pixel(portrait, design.centre);
    float across = out.x - PORTRAIT_MIDDLE, ahead = fmaxf(out.z, across / MAX_OUTWARD);
    vec3s sideways = glms_vec3_muladds(head->forward, -across / (ahead + FLT_MIN), head->left);
    float width = fminf(design.half.x * glms_vec3_norm(sideways),
                        fmaxf(design.half.x, MAX_EYE_WIDTH * design.half.y));
    sideways = glms_vec3_normalize(sideways);
    vec3s centre = glms_vec3_muladds(glms_vec3_cross(sideways, head->up), lift, design.centre);
    int segment = nearest_on_head(portrait, design.centre)->segment;
    return (PenShape){
        .kind = PEN_DECAL,
        .colour = palette_add_eye(reference, design.colour),
        .segments = {segment, segment},
        .ends = {centre, centre},
        .axes = {glms_vec3_scale(sideways, width), glms_vec3_scale(head->up, design.half.y)},
        .is_eye = true,
    };
}

// The head may be symmetric where the body is not, so the right eye is mirrored in its own plane.
static PenShape other_eye(const Portrait *portrait, PenShape eye) {
    const HeadFrame *head = &portrait->head;
    MirrorPlane plane = {head->left, glms_vec3_dot(head->left, head->centre)};
    PenShape image = shape_mirrored(plane, &eye);
    image.segments[0] = image.segments[1] = nearest_on_head(portrait, image.ends[0])->segment;
    return image;
}

// Paints the mesh's own eyes out, or the search would add strokes to correct their shape.
static void erase_eyes(Reference *reference, const Portrait *portrait, EyeDesign eye, int skin) {
    const Mesh *mesh = &reference->scene->mesh;
    vec3s middle = portrait_pixel(portrait, eye.centre);
    vec3s radii = glms_vec3_scale(v3(eye.half.x, eye.half.y, 2 * eye.half.y),
                                  1.5f / metres_per_pixel(portrait));
    for (int t = 0; t < mesh->triangle_count; t++) {
        vec3s centre = v3(0, 0, 0);
        for (int i = 0; i < 3; i++)
            centre =
                glms_vec3_muladds(mesh->positions[mesh->triangles[t].corners[i]], 1 / 3.0f, centre);
        vec3s at = portrait_pixel(portrait, centre);
        at.x = PORTRAIT_MIDDLE + fabsf(at.x - PORTRAIT_MIDDLE);
        if (glms_vec3_norm2(glms_vec3_div(glms_vec3_sub(at, middle), radii)) < 1 &&
            reference->palette[reference->triangle_colours[t]].group ==
                reference->palette[skin].group) {
            reference->triangle_colours[t] = skin;
            reference->exact_colours[t] = reference->palette[skin].colour;
        }
    }
}

// The face has the commonest colour round an eye.
static void prepare_face(Reference *reference, const Portrait *portrait, EyeDesign eye) {
    vec3s at = portrait_pixel(portrait, eye.centre);
    int skin = portrait_commonest(portrait, (vec2s){{at.x, at.y}},
                                  glms_vec2_scale(eye.half, 2 / metres_per_pixel(portrait)));
    Swatch *swatch = &reference->palette[skin];
    swatch->weight = glm_clamp(FACE_AREA / swatch->area, swatch->weight, MAX_FACE_WEIGHT);
    erase_eyes(reference, portrait, eye, skin);
}

int find_eyes(Arena *arena, Reference *reference, const Mesh *kept, int max_moves,
              PenShape eyes[MAX_EYE_SHAPES]) {
    Portrait portrait = take_portrait(arena, reference);
    StrokeSet none = strokes_new(arena, reference->scene);
    if (!portrait.covered || max_moves < 2 || has_own_face(&none, &portrait.head, kept))
        return 0;
    FoundEye found = reference->is_dressed ? (FoundEye){0} : find_left_eye(arena, &portrait);
    if (!found.pupil && portrait.head.joint == NO_JOINT)
        return 0;

    float min_half = MIN_EYE_SIZE * reference->size;
    EyeDesign pupil =
        found.pupil ? design_from(&portrait, found.pupil, found.pupil) : default_eye(&portrait);
    EyeDesign whole =
        found.pupil && found.white ? design_from(&portrait, found.white, found.pupil) : pupil;
    bool shows_white = max_moves >= 4 && found.white && whole.half.y > 1.5f * min_half;
    pupil.half = glms_vec2_maxv(pupil.half, (vec2s){{min_half, 1.2f * min_half}});
    whole.half = glms_vec2_maxv(whole.half, glms_vec2_scale(pupil.half, shows_white ? 1.4f : 1));
    prepare_face(reference, &portrait, whole);

    float lift = LIFT * whole.half.x;
    eyes[0] = place_eye(reference, &portrait, pupil, shows_white ? 2 * lift : lift);
    eyes[1] = other_eye(&portrait, eyes[0]);
    if (!shows_white)
        return 2;
    eyes[2] = place_eye(reference, &portrait, whole, lift);
    eyes[3] = other_eye(&portrait, eyes[2]);
    return 4;
}

// How far a shape reaches along a level direction, at a point's height and from that point.
static float reach_at_height(const PenShape *shape, vec3s point, vec3s direction) {
    enum { STEPS = 8 };
    float reach = -INFINITY, along = shape->radius, up = shape->radius;
    if (shape_is_ellipse(shape)) {
        const vec3s *axes = shape->axes;
        along = glms_vec2_norm(
            (vec2s){{glms_vec3_dot(axes[0], direction), glms_vec3_dot(axes[1], direction)}});
        up = glms_vec2_norm((vec2s){{axes[0].y, axes[1].y}});
    }
    for (int step = 0; step <= STEPS; step++) {
        vec3s centre = glms_vec3_lerp(shape->ends[0], shape->ends[1], (float)step / STEPS);
        vec3s offset = glms_vec3_sub(centre, point);
        if (fabsf(offset.y) < up)
            reach = fmaxf(reach, glms_vec3_dot(offset, direction) +
                                     along * sqrtf(1 - offset.y * offset.y / (up * up)));
    }
    return reach;
}

static vec3s facing_of(const PenShape *eye) {
    return glms_vec3_normalize(glms_vec3_cross(eye->axes[0], eye->axes[1]));
}

// The metres of air between an eye that is seen edge on and the outline of the head.
static float gap_behind(const Reference *reference, PenShapes shapes, const PenShape *eye) {
    float reach = -INFINITY;
    for (int i = 0; i < shapes.count; i++) {
        PenShape copies[2];
        for (int c = shape_copies(reference, &shapes.items[i], copies) - 1; c >= 0; c--)
            if (!copies[c].is_eye && copies[c].segments[0] == eye->segments[0])
                reach = fmaxf(reach, reach_at_height(&copies[c], eye->ends[0], facing_of(eye)));
    }
    return isfinite(reach) ? fmaxf(-reach, 0) : 0;
}

void seat_eyes(const Reference *reference, PenShapes shapes) {
    float gap = INFINITY; // the least, so that they stay a pair and none is buried
    for (int i = 0; i < shapes.count; i++)
        if (shapes.items[i].is_eye)
            gap = fminf(gap, gap_behind(reference, shapes, &shapes.items[i]));
    for (PenShape *eye = shapes.items; eye < shapes.items + shapes.count; eye++)
        if (eye->is_eye)
            eye->ends[0] = eye->ends[1] = glms_vec3_muladds(facing_of(eye), -gap, eye->ends[0]);
}
