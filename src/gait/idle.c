// Takes the idle pose from a clip, or synthesises one from the slowest loop.
#include "gait/idle.h"

// Radians. A fighter stands with the hips turned, but an authored clip still faces along an axis.
#define MAX_SNAP_ANGLE 0.7f
// Feet stand this much further apart than the hip joints.
#define STANCE_WIDTH 1.15f

// Moves a pose up or down until its lowest foot is on y = 0. Another may rest on its toes.
static void stand_on_floor(const GaitRig *rig, const Sole *soles, Poser *poser, Transform *pose) {
    float lift = -INFINITY;
    poser_set(poser, pose);
    for (int foot = 0; foot < rig->foot_count; foot++) {
        float height = poser_joint(poser, rig_ball(rig, foot)).y;
        lift = fmaxf(lift, sole_lift(&soles[foot], height));
    }
    rig_shift(rig, pose, 1, v3(0, lift, 0));
}

float idle_from_clip(const GaitRig *rig, const Sole *soles, const Clip *clip, Transform *pose) {
    Poser poser = poser_new(rig->arena, rig->scene);
    poser_seek(&poser, clip, typical_frame(rig, clip));
    float heading = rig_heading(rig, &poser);
    float axis = (float)(round(heading / (PI / 2)) * (PI / 2));
    if ((clip->looping != LOOP_NONE || clip->frame_count < 3) &&
        fabsf(heading - axis) < MAX_SNAP_ANGLE)
        heading = axis;
    rig_recentre(rig, &poser, rig_centre(rig, &poser), heading, pose);
    stand_on_floor(rig, soles, &poser, pose);
    return heading;
}

// Gives a joint this rotation in world space.
static void set_world_rotation(Poser *poser, Transform *pose, int joint, versors rotation) {
    versors turn = glms_quat_mul(glms_quat_conjugate(world_rotation(poser, joint)), rotation);
    pose[joint].rotation = glms_quat_normalize(glms_quat_mul(pose[joint].rotation, turn));
    poser_set(poser, pose);
}

// Where the ankle would be if it followed the knee, which a detached foot does not.
static vec3s end_of_shin(const GaitRig *rig, const Poser *poser, Limb leg) {
    if (joint_is_under(rig->scene, leg.end, leg.lower))
        return poser_joint(poser, leg.end);
    mat4s moved = glms_mat4_mul(poser->world[leg.lower], poser->inverse_bind[leg.lower]);
    return matrix_point(moved, matrix_origin(rig->rest[leg.end]));
}

// Takes the knee from the sample in which the leg is longest.
static void straighten_knee(const GaitRig *rig, const SampledLoop *loop, Poser *poser, int foot,
                            Transform *pose) {
    Limb leg = rig->legs[foot];
    float longest = 0;
    for (int sample = 0; sample < SAMPLES; sample++) {
        poser_set(poser, loop->poses + sample * rig->scene->joint_count);
        float length =
            glms_vec3_distance(poser_joint(poser, leg.upper), poser_joint(poser, leg.end));
        if (length > longest) {
            longest = length;
            pose[leg.lower] = poser->local[leg.lower];
        }
    }
}

// Swings a leg to stand under its hip, with the foot flat.
static void stand_leg(const GaitRig *rig, const Sole *sole, Poser *poser, Limb leg,
                      Transform *pose) {
    poser_set(poser, pose);
    vec3s hip = poser_joint(poser, leg.upper);
    vec3s now = glms_vec3_sub(end_of_shin(rig, poser, leg), hip);
    vec3s down = v3((STANCE_WIDTH - 1) * hip.x, -glms_vec3_norm(now), 0);
    versors swing = glms_quat_from_vecs(glms_normalize(now), glms_normalize(down));
    set_world_rotation(poser, pose, leg.upper,
                       glms_quat_mul(swing, world_rotation(poser, leg.upper)));
    set_world_rotation(poser, pose, leg.end, sole->flat);
    if (!joint_is_under(rig->scene, leg.end, leg.lower)) {
        int parent = rig->scene->joints[leg.end].parent;
        mat4s parent_world = parent == NO_JOINT ? glms_mat4_identity() : poser->world[parent];
        pose[leg.end].translation =
            matrix_point(glms_mat4_inv(parent_world), end_of_shin(rig, poser, leg));
    }
}

void idle_from_loop(const GaitRig *rig, const Sole *soles, const SampledLoop *slowest,
                    Transform *pose) {
    int joints = rig->scene->joint_count;
    for (int j = 0; j < joints; j++) {
        pose[j] = slowest->poses[j];
        for (int sample = 1; sample < SAMPLES; sample++)
            pose[j] = transform_mix(pose[j], slowest->poses[sample * joints + j],
                                    1 / (float)(sample + 1));
    }
    Poser poser = poser_new(rig->arena, rig->scene);
    // Stiff legs swing evenly about their standing pose, and so do many legs between them.
    bool mean_stands = slowest->is_stiff || rig->scene->body.extra_leg_count;
    for (int foot = 0; !mean_stands && foot < rig->foot_count; foot++) {
        Limb leg = rig->legs[foot];
        // An animal's legs stay bent, as they are when they bear its weight.
        for (int j = leg.upper; j < joints; j++)
            if (joint_is_under(rig->scene, j, leg.upper) || joint_is_under(rig->scene, j, leg.end))
                pose[j] = slowest->poses[soles[foot].sample * joints + j];
        if (rig->foot_count == 2)
            straighten_knee(rig, slowest, &poser, foot, pose);
        stand_leg(rig, &soles[foot], &poser, leg, pose);
    }
    stand_on_floor(rig, soles, &poser, pose);
}
