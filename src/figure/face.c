// Finds a head's axes, and draws eyes with a smile or a muzzle on it.
#include "figure/face.h"

#include "figure/patches.h"
#include "figure/shades.h"

#define FEATURE_DEPTH 0.9f // features lie a little inside the ball, so as not to break its outline

enum { POSES_SAMPLED = 32 };

// An ellipse on the front of the ball. Lengths are in radii.
typedef struct FaceEllipse {
    float left, up;
    float half_width, half_height;
} FaceEllipse;

static const FaceEllipse LEFT_EYE = {
    .left = 0.36f, .up = 0.17f, .half_width = 0.12f, .half_height = 0.17f};
static const FaceEllipse MOUTH = {.up = -0.36f, .half_width = 0.31f, .half_height = 0.17f};
static const FaceEllipse SNOUT_NOSE = {.up = 0.3f, .half_width = 0.6f, .half_height = 0.45f};

// A rest pose from the middle of a clip may look anywhere. Over the clip, though, a head is on the
// whole upright and square to the hips.
static void orient_by_clip(const StrokeSet *strokes, const Clip *clip, HeadFrame *head) {
    const Limb *legs = strokes->scene->body.legs;
    Poser poser = poser_new(strokes->arena, strokes->scene);
    vec3s up = v3(0, 0, 0), left = up;
    for (int i = 0; i < POSES_SAMPLED; i++) {
        poser_seek(&poser, clip, clip->frame_count * i / (double)POSES_SAMPLED);
        mat4s to_local = glms_mat4_inv(poser.world[head->joint]);
        vec3s across = poser_across(&poser, legs);
        up = glms_vec3_add(up, glms_mat4_mulv3(to_local, v3(0, 1, 0), 0));
        left = glms_vec3_add(left, glms_mat4_mulv3(to_local, across, 0));
    }
    mat4s to_model = strokes->bind.world[head->joint];
    up = glms_mat4_mulv3(to_model, snap_to_axis(up), 0);
    vec3s forward = glms_vec3_cross(glms_mat4_mulv3(to_model, snap_to_axis(left), 0), up);
    if (glms_vec3_norm(forward) > 0.1f) {
        head->up = glms_vec3_normalize(up);
        head->forward = glms_vec3_normalize(forward);
    }
}

HeadFrame head_frame(const StrokeSet *strokes, int joint, float radius) {
    const Scene *scene = strokes->scene;
    HeadFrame head = {
        .joint = joint, .up = v3(0, 1, 0), .forward = scene->body.forward, .radius = radius};
    if (!scene->has_bind_pose && scene->clip_count)
        orient_by_clip(strokes, scene->clips, &head);
    head.left = glms_vec3_cross(head.up, head.forward);
    return head;
}

vec3s head_point(const HeadFrame *head, HeadOffset offset) {
    vec3s point = glms_vec3_muladds(head->left, offset.left * head->radius, head->centre);
    point = glms_vec3_muladds(head->up, offset.up * head->radius, point);
    return glms_vec3_muladds(head->forward, offset.forward * head->radius, point);
}

// A face is close to the ball, on its front, and no higher than the eyes.
bool has_own_face(const StrokeSet *strokes, const HeadFrame *head, const Mesh *kept) {
    const MeshPatch *patches = mesh_patches(strokes->arena, kept);
    for (int t = 0; t < kept->triangle_count; t++) {
        vec3s out = glms_vec3_divs(glms_vec3_sub(patches[t].centre, head->centre), head->radius);
        float forward = glms_vec3_dot(out, head->forward), up = glms_vec3_dot(out, head->up);
        if (glms_vec3_norm(out) < 1.2f && forward > 0.8f * glms_vec3_norm(out) && up < 0.15f)
            return true;
    }
    return false;
}

static int add_head_vertex(StrokeSet *strokes, const HeadFrame *head, HeadOffset offset) {
    return strokes_add_vertex(strokes, head->joint, head_point(head, offset));
}

// It lies parallel to the ball's tangent plane. Seen from the front, the head's left is on the
// right.
static void add_ellipse(StrokeSet *strokes, const HeadFrame *head, FaceEllipse ellipse,
                        uint32_t colour) {
    float x = ellipse.left, y = ellipse.up, z = sqrtf(1 - x * x - y * y);
    float wide = ellipse.half_width, high = ellipse.half_height, depth = z * FEATURE_DEPTH;
    const HeadOffset offsets[4] = {
        {.left = x, .up = y + high, .forward = depth - high * y / z},
        {.left = x - wide, .up = y, .forward = depth + wide * x / z},
        {.left = x, .up = y - high, .forward = depth + high * y / z},
        {.left = x + wide, .up = y, .forward = depth - wide * x / z},
    };
    vec3s corners[4];
    for (int i = 0; i < 4; i++)
        corners[i] = head_point(head, offsets[i]);
    strokes_add_ellipse(strokes, head->joint, corners, colour);
}

void face_add_eyes(StrokeSet *strokes, const HeadFrame *head, uint32_t skin) {
    FaceEllipse right_eye = LEFT_EYE;
    right_eye.left = -LEFT_EYE.left;
    add_ellipse(strokes, head, LEFT_EYE, ink_for(skin));
    add_ellipse(strokes, head, right_eye, ink_for(skin));
}

// An ellipse alone looks startled. The nose, a ball of the head's own colour, hides the top of it
// and leaves a smile; in profile it shows which way the figure faces.
void face_add_smile(StrokeSet *strokes, const HeadFrame *head, uint32_t skin) {
    add_ellipse(strokes, head, MOUTH, ink_for(skin));
    int nose = add_head_vertex(strokes, head, (HeadOffset){.up = -0.21f, .forward = 0.97f});
    strokes_add_line(strokes, nose, nose,
                     (LineStyle){.width = 0.47f * head->radius, .colour = skin});
}

static void add_ears(StrokeSet *strokes, const HeadFrame *head, uint32_t skin) {
    LineStyle style = {.width = 0.5f * head->radius, .colour = skin};
    for (int side = -1; side <= 1; side += 2) {
        HeadOffset root = {.left = 0.5f * side, .up = 0.6f, .forward = -0.2f};
        HeadOffset tip = {.left = 0.7f * side, .up = 1.2f, .forward = -0.2f};
        int from = add_head_vertex(strokes, head, root);
        strokes_add_line(strokes, from, add_head_vertex(strokes, head, tip), style);
    }
}

void face_add_muzzle(StrokeSet *strokes, const HeadFrame *head, uint32_t skin, float length) {
    add_ears(strokes, head, skin);
    HeadFrame snout = *head; // its round end, as a small ball for the nose to go on
    snout.radius = 0.36f * head->radius;
    snout.centre = head_point(head, (HeadOffset){.up = -0.45f, .forward = length - 0.2f});
    int root = add_head_vertex(strokes, head, (HeadOffset){.up = -0.4f, .forward = 0.4f});
    int end = strokes_add_vertex(strokes, head->joint, snout.centre);
    strokes_add_line(strokes, root, end, (LineStyle){.width = 2 * snout.radius, .colour = skin});
    add_ellipse(strokes, &snout, SNOUT_NOSE, ink_for(skin));
}
