/* Inverse kinematics on any pose: a two-bone reach, and an aim. */
#include "lope_rig.h"
#include "rig/guard.h"
#include "rig/joints.h"

/* The most that a limb extends, unless the pose has it straighter. Beyond it the joint pops. */
#define LOPEI_MAX_REACH 0.999f

/* The part of `v` at right angles to a unit axis. */
static lope_vec3 perpendicular_part(lope_vec3 v, lope_vec3 axis) {
    return lopei_sub(v, lopei_scale(axis, lopei_dot(v, axis)));
}

/* Some unit vector at right angles to a unit axis. */
static lope_vec3 any_perpendicular(lope_vec3 axis) {
    lope_vec3 other = fabsf(axis.z) < 0.9f ? lopei_v3(0, 0, 1) : lopei_v3(0, 1, 0);
    return lopei_normalise(perpendicular_part(other, axis));
}

/* As lopei_rotation_between, for directions that may be opposite or zero. */
static lope_quat arc_between(lope_vec3 from, lope_vec3 to) {
    from = lopei_normalise(from);
    to = lopei_normalise(to);
    float w = 1 + lopei_dot(from, to);
    return w > 1e-6f ? lopei_quat_of(lopei_cross(from, to), w)
                     : lopei_quat_of(any_perpendicular(from), 0);
}

/* The rotation about a unit axis that brings one direction nearest to another, by `weight`. */
static lope_quat swivel_between(lope_vec3 axis, lope_vec3 from, lope_vec3 to, float weight) {
    from = perpendicular_part(from, axis);
    float turns = lopei_atan2(lopei_dot(axis, lopei_cross(from, to)), lopei_dot(from, to));
    return lopei_axis_angle(axis, weight * LOPEI_TURN * turns);
}

static bool limb_is_valid(const lope_character *character, lope_limb limb) {
    return limb.upper >= 0 && limb.upper < limb.lower && limb.lower < limb.end &&
           limb.end < character->joint_count && lopei_is_under(character, limb.end, limb.lower) &&
           lopei_is_under(character, limb.lower, limb.upper);
}

/* Where the lower bone must point for the two to span a distance, by the law of cosines. It stays
 * in the plane that the limb bends in; a straight limb bends its joint toward `bend`. */
static lope_vec3 bent_bone(lope_vec3 upper, lope_vec3 lower, float span, lope_vec3 bend) {
    float a = lopei_length(upper), b = lopei_length(lower);
    lope_vec3 along = lopei_normalise(upper), inward = perpendicular_part(lower, along);
    if (lopei_length(inward) < 1e-3f * b)
        inward = lopei_scale(perpendicular_part(bend, along), -1);
    inward = lopei_length(inward) > 0 ? lopei_normalise(inward) : any_perpendicular(along);
    float longest = lopei_max(LOPEI_MAX_REACH * (a + b), lopei_length(lopei_add(upper, lower)));
    span = lopei_min(span, longest);
    float cosine = lopei_clamp((span * span - a * a - b * b) / (2 * a * b), -0.99f, 1);
    return lopei_add(lopei_scale(along, b * cosine),
                     lopei_scale(inward, b * sqrtf(1 - cosine * cosine)));
}

void lope_reach(lope_pose *pose, lope_limb limb, lope_vec3 target, float weight,
                const lope_reach_options *options) {
    if (!(weight > 0) || !limb_is_valid(pose->character, limb) || !lopei_is_usable(&target))
        return;
    weight = lopei_min(weight, 1);
    lope_vec3 bend = options && lopei_is_usable(&options->bend) ? options->bend : lopei_v3(0, 0, 0);
    lope_vec3 top = lopei_model_position(pose, limb.upper);
    lope_vec3 middle = lopei_model_position(pose, limb.lower);
    lope_vec3 end = lopei_model_position(pose, limb.end);
    lope_vec3 upper = lopei_sub(middle, top), lower = lopei_sub(end, middle);
    lope_vec3 wanted = lopei_sub(lopei_lerp(end, target, weight), top);

    lope_vec3 bent = bent_bone(upper, lower, lopei_length(wanted), bend);
    lopei_turn_joint(pose, limb.lower, arc_between(lower, bent));
    lope_quat swing = arc_between(lopei_add(upper, bent), wanted);
    if (lopei_length(bend) > 0) {
        lope_vec3 axis = lopei_normalise(wanted);
        swing =
            lopei_quat_mul(swivel_between(axis, lopei_rotate(swing, upper), bend, weight), swing);
    }
    lopei_turn_joint(pose, limb.upper, swing);

    const lope_quat *rotation = options ? options->rotation : NULL;
    if (rotation && lopei_usable_or(lopei_quat_dot(*rotation, *rotation), 0) > 0) {
        lope_quat now = lopei_model_rotation(pose, limb.end);
        lope_quat turned = lopei_nlerp(now, lopei_quat_normalise(*rotation), weight);
        lopei_turn_joint(pose, limb.end, lopei_quat_mul(turned, lopei_quat_inverse(now)));
    }
}

/* The turn, as an axis and radians, that would point a joint's axis at a target. */
static float turn_to_aim(const lope_pose *pose, int joint, lope_vec3 axis, lope_vec3 target,
                         lope_vec3 *about) {
    lope_quat arc = arc_between(lopei_rotate(lopei_model_rotation(pose, joint), axis),
                                lopei_sub(target, lopei_model_position(pose, joint)));
    lope_vec3 vector = lopei_v3(arc.x, arc.y, arc.z);
    *about = lopei_normalise(vector);
    return 2 * LOPEI_TURN * lopei_atan2(lopei_length(vector), arc.w);
}

void lope_aim(lope_pose *pose, int joint, lope_vec3 target, float weight,
              const lope_aim_options *options) {
    const lope_character *character = pose->character;
    const lope_aim_options defaults = {{0, 0, 0}, 0, 0};
    options = options ? options : &defaults;
    if (!(weight > 0) || !lopei_in_range(joint, character->joint_count) ||
        !lopei_is_usable(&target))
        return;
    lope_vec3 axis = options->axis, about;
    if (!lopei_is_usable(&axis) || lopei_length(axis) == 0) {
        lope_pose bind = lopei_bind_pose(character);
        axis =
            lopei_rotate(lopei_quat_inverse(lopei_model_rotation(&bind, joint)), lopei_v3(0, 0, 1));
    }
    float whole = turn_to_aim(pose, joint, axis, target, &about);
    float allowed = options->max_angle > 0 ? lopei_min(whole, options->max_angle) : whole;
    allowed *= lopei_min(weight, 1);

    int count = 0;
    for (int j = character->parents[joint]; j != LOPE_NONE && count < options->ancestors; count++)
        j = character->parents[j];
    lope_quat share = lopei_axis_angle(about, allowed / (float)(count + 1));
    for (int j = character->parents[joint]; count > 0; count--, j = character->parents[j])
        lopei_turn_joint(pose, j, share);
    /* Its ancestors have moved the joint as well as turned it, so it takes aim again. */
    float left = turn_to_aim(pose, joint, axis, target, &about) - (whole - allowed);
    lopei_turn_joint(pose, joint, lopei_axis_angle(about, lopei_max(left, 0)));
}
