// Infers what BVH does not record: the up axis, and the skeleton's bind pose.
#include "read/bvh/rest_pose.h"

#include "scene/poser.h"

enum { SAMPLES = 32 }; // evenly spaced frames that represent a clip

// The offsets are an upright pose if their vertical spread is this fraction of the animation's.
static const float MIN_UPRIGHT_SPREAD = 0.7f;

typedef struct JointBounds {
    vec3s low, size;
} JointBounds;

static JointBounds joint_bounds(const Poser *poser) {
    vec3s low = poser_joint(poser, 0), high = low;
    for (int j = 1; j < poser->scene->joint_count; j++) {
        low = glms_vec3_minv(low, poser_joint(poser, j));
        high = glms_vec3_maxv(high, poser_joint(poser, j));
    }
    return (JointBounds){low, glms_vec3_sub(high, low)};
}

// The joints' mean absolute deviation from their centroid, per axis. Unlike their bounds, it is
// hardly changed by a root that stays on the floor.
static vec3s spread(const Poser *poser) {
    int count = poser->scene->joint_count;
    vec3s centroid = v3(0, 0, 0), sum = centroid;
    for (int j = 0; j < count; j++)
        centroid = glms_vec3_muladds(poser_joint(poser, j), 1.0f / (float)count, centroid);
    for (int j = 0; j < count; j++)
        sum = glms_vec3_add(sum, glms_vec3_abs(glms_vec3_sub(poser_joint(poser, j), centroid)));
    return glms_vec3_divs(sum, (float)count);
}

static vec3s mean_spread(Poser *poser, const Clip *clip) {
    vec3s sum = v3(0, 0, 0);
    for (int i = 0; i < SAMPLES; i++) {
        poser_seek(poser, clip, floor((i + 0.5) * clip->frame_count / SAMPLES));
        sum = glms_vec3_add(sum, spread(poser));
    }
    return glms_vec3_divs(sum, SAMPLES);
}

// Blender exports Z up. An animal is long in Z as well, but its root does not stay high in Z.
static bool is_z_up(Poser *poser, const Clip *clip) {
    poser_set(poser, NULL);
    vec3s at_rest = joint_bounds(poser).size, animated = mean_spread(poser, clip);
    bool on_floor = at_rest.z > 3 * at_rest.y && animated.z > 1.5f * animated.y;
    for (int i = 0; on_floor && i < SAMPLES; i++) {
        poser_seek(poser, clip, floor((i + 0.5) * clip->frame_count / SAMPLES));
        float lowest = joint_bounds(poser).low.z;
        on_floor = lowest > -0.1f * at_rest.z && lowest < at_rest.z;
    }
    return on_floor;
}

static void rotate_to_y_up(Transform *root) {
    versors rotation = glms_quatv((float)(-PI / 2), v3(1, 0, 0));
    root->rotation = glms_quat_mul(rotation, root->rotation);
    root->translation = v3(root->translation.x, root->translation.z, -root->translation.y);
}

static void convert_to_y_up(Scene *scene) {
    const Clip *clip = scene->clips;
    for (int j = 0; j < scene->joint_count; j++) {
        if (scene->joints[j].parent != NO_JOINT)
            continue;
        rotate_to_y_up(&scene->joints[j].rest);
        for (size_t frame = 0; frame < (size_t)clip->frame_count; frame++)
            rotate_to_y_up(&clip->poses[frame * (size_t)scene->joint_count + (size_t)j]);
    }
}

// The joints' total rotation from a frame to the next, in radians (by the small-angle rule).
static float total_rotation(const Scene *scene, int frame) {
    const Transform *a = scene->clips->poses + frame * scene->joint_count,
                    *b = a + scene->joint_count;
    float sum = 0;
    for (int j = 0; j < scene->joint_count; j++) {
        float cosine = glms_quat_dot(a[j].rotation, b[j].rotation);
        sum += 2 * sqrtf(fmaxf(0, 1 - cosine * cosine));
    }
    return sum;
}

// A reference pose in front of the motion shows as a jump from frame 0 to frame 1 that is much
// larger than the next ones.
static bool starts_with_reference(const Scene *scene) {
    const float min_jump = 2; // radians: two arms coming down
    if (scene->clips->frame_count < 4)
        return false;
    float after = fminf(total_rotation(scene, 1), total_rotation(scene, 2));
    return total_rotation(scene, 0) > fmaxf(min_jump, 4 * after);
}

// A root's OFFSET is seldom its standing height, so the lowest joint is moved to y = 0.
static void rest_on_floor(Scene *scene, Poser *poser) {
    poser_set(poser, NULL);
    float lowest = joint_bounds(poser).low.y;
    for (int j = 0; j < scene->joint_count; j++)
        if (scene->joints[j].parent == NO_JOINT)
            scene->joints[j].rest.translation.y -= lowest;
}

static void rest_at_first_frame(Scene *scene) {
    for (int j = 0; j < scene->joint_count; j++) {
        Joint *joint = &scene->joints[j];
        joint->rest.rotation = scene->clips->poses[j].rotation;
        if (joint->parent != NO_JOINT)
            joint->rest.translation = scene->clips->poses[j].translation;
    }
}

void bvh_find_rest(Context *ctx, Scene *scene) {
    Arena arena = {0};
    Poser poser = poser_new(&arena, scene);
    scene->has_bind_pose = true;
    if (scene->clip_count) {
        if (is_z_up(&poser, scene->clips)) {
            note(ctx, "the BVH skeleton stands along Z; turned it to Y up");
            convert_to_y_up(scene);
        }
        // Some skeletons lay every bone along X, so that their offsets alone make no body.
        poser_set(&poser, NULL);
        float at_rest = spread(&poser).y;
        bool upright = at_rest >= MIN_UPRIGHT_SPREAD * mean_spread(&poser, scene->clips).y;
        bool reference = starts_with_reference(scene);
        if (reference)
            note(
                ctx,
                "frame 0 is a T-pose or the like, apart from the motion; took it as the bind pose");
        if (reference || !upright)
            rest_at_first_frame(scene);
        scene->has_bind_pose = reference || upright;
    }
    rest_on_floor(scene, &poser);
    arena_free(&arena);
}
