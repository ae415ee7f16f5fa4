// Each joint takes its twin's motion from the bind pose, reflected in world space. The joints' own
// axes, which few rigs mirror consistently, then do not matter.
#include "gait/mirror.h"

#define MAX_ASYMMETRY 0.03f // leg lengths between a joint and its twin's reflection
#define MIN_SHIFT 1e-4f     // leg lengths: a joint that moves less from its rest only turns

static mat4s reflection_of(const GaitRig *rig) {
    vec3s normal = glms_cross(v3(0, 1, 0), rig->scene->body.forward);
    vec3s middle = glms_vec3_center(matrix_origin(rig->rest[rig->legs[LEFT].upper]),
                                    matrix_origin(rig->rest[rig->legs[RIGHT].upper]));
    mat4s reflection = glms_mat4_identity();
    for (int row = 0; row < 3; row++) {
        for (int column = 0; column < 3; column++)
            reflection.raw[column][row] -= 2 * normal.raw[row] * normal.raw[column];
        reflection.raw[3][row] = 2 * glms_dot(normal, middle) * normal.raw[row];
    }
    return reflection;
}

// The mean position of each joint and its descendants, which tells apart joints that coincide.
static vec3s *branch_centres(const GaitRig *rig) {
    const Scene *scene = rig->scene;
    vec3s *centres = NEW(rig->arena, vec3s, scene->joint_count);
    int *counts = NEW(rig->arena, int, scene->joint_count);
    for (int j = scene->joint_count - 1; j >= 0; j--) {
        int parent = scene->joints[j].parent;
        centres[j] = glms_vec3_add(centres[j], matrix_origin(rig->rest[j]));
        counts[j]++;
        if (parent != NO_JOINT) {
            centres[parent] = glms_vec3_add(centres[parent], centres[j]);
            counts[parent] += counts[j];
        }
        centres[j] = glms_vec3_divs(centres[j], (float)counts[j]);
    }
    return centres;
}

// For each joint, the child of its parent's twin that lies at its reflection, or NO_JOINT.
static int *find_twins(const GaitRig *rig, mat4s reflection) {
    const Scene *scene = rig->scene;
    const vec3s *centres = branch_centres(rig);
    int *twins = NEW(rig->arena, int, scene->joint_count);
    for (int j = 0; j < scene->joint_count; j++) {
        int parent = scene->joints[j].parent, wanted = parent == NO_JOINT ? parent : twins[parent];
        vec3s place = matrix_point(reflection, matrix_origin(rig->rest[j]));
        vec3s centre = matrix_point(reflection, centres[j]);
        float least = INFINITY;
        twins[j] = rig->above_pelvis[j] ? j : NO_JOINT;
        if (rig->above_pelvis[j] || (parent != NO_JOINT && wanted == NO_JOINT))
            continue;
        for (int other = 0; other < scene->joint_count; other++) {
            float gap = glms_vec3_distance(place, matrix_origin(rig->rest[other]));
            float cost = gap + glms_vec3_distance(centre, centres[other]);
            if (scene->joints[other].parent == wanted && gap < MAX_ASYMMETRY * rig->leg_length &&
                (cost < least || (cost == least && other == j))) {
                least = cost;
                twins[j] = other;
            }
        }
    }
    return twins;
}

static bool limbs_are_twins(const int *twins, const Limb pair[2]) {
    return pair[LEFT].end == NO_JOINT ? pair[RIGHT].end == NO_JOINT
                                      : twins[pair[LEFT].end] == pair[RIGHT].end;
}

// A joint without a twin, such as a sword's, moves as it did.
static void mirror_pose(const GaitRig *rig, const Poser *poser, const int *twins, mat4s reflection,
                        mat4s *world, Transform *pose) {
    const Joint *joints = rig->scene->joints;
    for (int j = 0; j < rig->scene->joint_count; j++) {
        int twin = twins[j];
        mat4s parent =
            joints[j].parent == NO_JOINT ? glms_mat4_identity() : world[joints[j].parent];
        pose[j] = poser->local[j];
        if (twin != NO_JOINT) {
            mat4s motion = glms_mat4_mul(poser->world[twin], poser->inverse_bind[twin]);
            motion = glms_mat4_mul(reflection, glms_mat4_mul(motion, reflection));
            pose[j] = transform_from_matrix(
                glms_mat4_mul(glms_mat4_inv(parent), glms_mat4_mul(motion, rig->rest[j])));
            pose[j].scale = poser->local[twin].scale;
            if (glms_vec3_distance(poser->local[twin].translation, joints[twin].rest.translation) <
                MIN_SHIFT * rig->leg_length)
                pose[j].translation = joints[j].rest.translation;
        }
        world[j] = glms_mat4_mul(parent, transform_matrix(pose[j]));
    }
}

bool clip_mirror(const GaitRig *rig, const Clip *clip, Clip *mirrored) {
    const Scene *scene = rig->scene;
    mat4s reflection = reflection_of(rig);
    const int *twins = find_twins(rig, reflection);
    if (!limbs_are_twins(twins, rig->legs) || !limbs_are_twins(twins, scene->body.arms))
        return false;
    *mirrored = *clip;
    mirrored->poses = NEW(rig->arena, Transform, clip->frame_count * scene->joint_count);
    mirrored->travel = glms_mat4_mulv3(reflection, clip->travel, 0);
    Poser poser = poser_new(rig->arena, scene);
    mat4s *world = NEW(rig->arena, mat4s, scene->joint_count);
    for (int frame = 0; frame < clip->frame_count; frame++) {
        poser_seek(&poser, clip, frame);
        mirror_pose(rig, &poser, twins, reflection, world,
                    mirrored->poses + frame * scene->joint_count);
    }
    return true;
}

float heading_mirrored(const GaitRig *rig, float heading) {
    vec3s forward = rig->scene->body.forward;
    return wrap_angle(2 * atan2f(forward.x, forward.z) - heading);
}
