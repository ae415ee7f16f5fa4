// A stick figure's head: a ball with two eyes and a mouth, and on four legs a snout and ears.
#include "figure/stick/sketch.h"

#define DARK_INK 0x26202Bu
#define LIGHT_INK 0xFFFFFFu
#define SUNKEN 0.9f // features lie a little inside the ball, so as not to break its outline

enum { POSES_SAMPLED = 32 };

typedef struct Head {
    int joint;
    vec3s centre, left, up, forward; // in the bind pose
    float radius;
} Head;

// A rest pose from the middle of a clip may look anywhere. Over the clip, though, a head is on the
// whole upright and square to the hips.
static void orient_by_clip(const Sketch *sketch, const Clip *clip, Head *head) {
    const Limb *legs = sketch->scene->body.legs;
    Poser poser = poser_new(sketch->arena, sketch->scene);
    vec3s up = v3(0, 0, 0), left = up;
    for (int i = 0; i < POSES_SAMPLED; i++) {
        poser_seek(&poser, clip, clip->frame_count * i / (double)POSES_SAMPLED);
        mat4s inward = glms_mat4_inv(poser.world[head->joint]);
        vec3s across = poser_across(&poser, legs);
        up = glms_vec3_add(up, glms_mat4_mulv3(inward, v3(0, 1, 0), 0));
        left = glms_vec3_add(left, glms_mat4_mulv3(inward, across, 0));
    }
    mat4s outward = sketch->bind.world[head->joint];
    up = glms_mat4_mulv3(outward, snap_to_axis(up), 0);
    vec3s forward = glms_vec3_cross(glms_mat4_mulv3(outward, snap_to_axis(left), 0), up);
    if (glms_vec3_norm(forward) > 0.1f) {
        head->up = glms_vec3_normalize(up);
        head->forward = glms_vec3_normalize(forward);
    }
}

static Head place_head(const Sketch *sketch, const Look *look, Pin collar) {
    const Scene *scene = sketch->scene;
    const Body *body = &scene->body;
    Head head = {.joint = body->head == NO_JOINT ? collar.joint : body->head,
                 .up = v3(0, 1, 0),
                 .forward = body->forward,
                 .radius = look->brushes[HEAD].width / 2};
    if (!scene->has_bind_pose && scene->clip_count)
        orient_by_clip(sketch, scene->clips, &head);
    head.left = glms_vec3_cross(head.up, head.forward);

    vec3s base = body->head == NO_JOINT ? collar.place : bind_place(sketch, head.joint);
    float clearance = look->brushes[TRUNK].width / 2 + 0.95f * head.radius;
    float rise = 0.6f * head.radius, ahead = 0;
    if (look_centre(look, HEAD, &head.centre)) {
        rise = glms_vec3_dot(glms_vec3_sub(head.centre, base), head.up);
        ahead = glms_vec3_dot(glms_vec3_sub(head.centre, base), head.forward);
    } else if (body->head_top != NO_JOINT) {
        rise = glms_vec3_distance(bind_place(sketch, body->head_top), base) - 0.8f * head.radius;
    }
    if (!body->four_legged) // the chin clears the trunk
        rise = fmaxf(rise, clearance - glms_vec3_dot(glms_vec3_sub(base, collar.place), head.up));
    head.centre = glms_vec3_muladds(head.forward, ahead, glms_vec3_muladds(head.up, rise, base));
    return head;
}

// A point given in radii from the middle of the head.
static vec3s on_head(const Head *head, float left, float up, float forward) {
    vec3s point = glms_vec3_muladds(head->left, left * head->radius, head->centre);
    point = glms_vec3_muladds(head->up, up * head->radius, point);
    return glms_vec3_muladds(head->forward, forward * head->radius, point);
}

// A diamond on the front of the ball. Lengths are in radii.
typedef struct Feature {
    float left, up;
    float half_width, half_height;
} Feature;

static void add_feature(Sketch *sketch, const Head *head, Feature feature, uint32_t colour) {
    float x = feature.left, y = feature.up, z = sqrtf(1 - x * x - y * y);
    float wide = feature.half_width, high = feature.half_height, depth = z * SUNKEN;
    // From the top, counter-clockwise as seen from the front, where the head's left is on the
    // right.
    const vec3s corners[4] = {on_head(head, x, y + high, depth - high * y / z),
                              on_head(head, x - wide, y, depth + wide * x / z),
                              on_head(head, x, y - high, depth + high * y / z),
                              on_head(head, x + wide, y, depth - wide * x / z)};
    lope_quad quad = {.colour = colour};
    for (int i = 0; i < 4; i++)
        quad.corners[i] = (uint32_t)sketch_pin(sketch, head->joint, corners[i]);
    LIST_ADD(sketch->arena, sketch->quads, quad);
}

static uint32_t ink_for(uint32_t colour) {
    uint32_t brightness = (3 * (colour >> 16) + 6 * (colour >> 8 & 255) + (colour & 255)) / 10;
    return brightness < 90 ? LIGHT_INK : DARK_INK;
}

// Draws a snout and ears, and returns the end of the snout as a small head for the nose to go on.
static Head add_muzzle(Sketch *sketch, const Look *look, const Head *head) {
    Brush brush = {0.5f * head->radius, look->brushes[HEAD].colour};
    for (int side = -1; side <= 1; side += 2) {
        int root = sketch_pin(sketch, head->joint, on_head(head, 0.5f * side, 0.6f, -0.2f));
        int tip = sketch_pin(sketch, head->joint, on_head(head, 0.7f * side, 1.2f, -0.2f));
        sketch_line(sketch, root, tip, brush);
    }
    Head snout = *head;
    vec3s tip = look_furthest(look, HEAD, on_head(head, 0, 0, 1.4f), head->forward);
    float length = glms_vec3_dot(glms_vec3_sub(tip, head->centre), head->forward) / head->radius;
    snout.radius = 0.36f * head->radius;
    snout.centre = on_head(head, 0, -0.45f, length - 0.2f);
    brush.width = 2 * snout.radius;
    int root = sketch_pin(sketch, head->joint, on_head(head, 0, -0.4f, 0.4f));
    sketch_line(sketch, root, sketch_pin(sketch, head->joint, snout.centre), brush);
    return snout;
}

// An ellipse alone looks startled. The nose, a ball of the head's own colour, hides the top of it
// and leaves a smile; in profile it shows which way the figure faces.
static void add_smile(Sketch *sketch, const Head *head, uint32_t skin, uint32_t ink) {
    add_feature(sketch, head, (Feature){0, -0.36f, 0.31f, 0.17f}, ink);
    int nose = sketch_pin(sketch, head->joint, on_head(head, 0, -0.21f, 0.97f));
    sketch_line(sketch, nose, nose, (Brush){0.47f * head->radius, skin});
}

// Whether faces that were kept make a face already. A hat or a sword does not.
static bool has_own_face(const Sketch *sketch, const Head *head, const Mesh *kept) {
    const Patch *patches = mesh_patches(sketch->arena, kept);
    for (int t = 0; t < kept->triangle_count; t++) {
        vec3s out = glms_vec3_divs(glms_vec3_sub(patches[t].centre, head->centre), head->radius);
        float forward = glms_vec3_dot(out, head->forward), up = glms_vec3_dot(out, head->up);
        if (glms_vec3_norm(out) < 1.2f && forward > 0.8f * glms_vec3_norm(out) && up < 0.15f)
            return true;
    }
    return false;
}

int sketch_head(Sketch *sketch, const Look *look, Pin collar, const Mesh *kept) {
    Head head = place_head(sketch, look, collar);
    int centre = sketch_pin(sketch, head.joint, head.centre);
    sketch_line(sketch, centre, centre, look->brushes[HEAD]);
    if (has_own_face(sketch, &head, kept))
        return centre;
    uint32_t ink = ink_for(look->brushes[HEAD].colour);
    add_feature(sketch, &head, (Feature){0.36f, 0.17f, 0.12f, 0.17f}, ink);
    add_feature(sketch, &head, (Feature){-0.36f, 0.17f, 0.12f, 0.17f}, ink);
    if (sketch->scene->body.four_legged) {
        Head snout = add_muzzle(sketch, look, &head);
        add_feature(sketch, &snout, (Feature){0, 0.3f, 0.6f, 0.45f}, ink);
    } else {
        add_smile(sketch, &head, look->brushes[HEAD].colour, ink);
    }
    return centre;
}
