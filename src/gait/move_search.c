// Collects keys, and tells which way a clip faces.
#include "gait/move_search.h"

// Radians. A strafe's shoulders turn half way to its travel and a fighter's stand askew, but an
// author still has the clip face as the others do, or at least along an axis.
#define MAX_TURN_FROM_USUAL 1.05f
#define MAX_TURN_FROM_AXIS 0.5f

int search_add_key(MoveSearch *search, const Transform *pose) {
    for (int j = 0; j < search->rig->scene->joint_count; j++)
        LIST_ADD(search->rig->arena, search->keys, pose[j]);
    return search->plan.pose_count++;
}

vec3s chest_facing(const GaitRig *rig, const Poser *poser) {
    const Limb *arms = rig->scene->body.arms;
    bool has_arms = arms[LEFT].upper != NO_JOINT && arms[RIGHT].upper != NO_JOINT;
    vec3s left = poser_across(poser, has_arms ? arms : rig->legs);
    return glms_normalize(v3(-left.z, 0, left.x));
}

// By the axis from ear to ear, which nodding leaves level.
vec3s head_facing(const GaitRig *rig, const Poser *poser) {
    const Body *body = &rig->scene->body;
    if (body->head == NO_JOINT)
        return chest_facing(rig, poser);
    mat4s motion = glms_mat4_mul(poser->world[body->head], poser->inverse_bind[body->head]);
    vec3s left = glms_mat4_mulv3(motion, glms_cross(v3(0, 1, 0), body->forward), 0);
    return glms_normalize(v3(-left.z, 0, left.x));
}

float intended_heading(float body, float usual) {
    float turn = wrap_angle(body - usual), axis = (float)(round(turn / (PI / 2)) * (PI / 2));
    if (fabsf(turn) < MAX_TURN_FROM_USUAL)
        return usual;
    return fabsf(turn - axis) < MAX_TURN_FROM_AXIS ? usual + axis : body;
}
