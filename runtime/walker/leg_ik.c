/* Two-bone IK: bends the knee to span the distance, then swings the hip to aim at the target. */
#include "walker/leg_ik.h"

void lopei_find_leg_chain(const lope_pose *pose, const lopei_leg *leg, float max_extension,
                          lopei_leg_chain *chain) {
    chain->hip = lopei_joint_model(pose, leg->hip);
    chain->knee = lopei_compose(chain->hip, lopei_joint_under(pose, leg->knee, leg->hip));
    if (leg->attached) {
        chain->ankle = lopei_compose(chain->knee, lopei_joint_under(pose, leg->ankle, leg->knee));
    } else { /* between keys, a detached foot drifts off the end of the shin */
        chain->ankle = lopei_joint_model(pose, leg->ankle);
        chain->ankle.origin =
            lopei_add(chain->knee.origin, lopei_rotate(chain->knee.rotation, leg->shin));
    }
    float straight = lopei_length(lopei_sub(chain->knee.origin, chain->hip.origin)) +
                     lopei_length(lopei_sub(chain->ankle.origin, chain->knee.origin));
    chain->max_length = max_extension * straight;
}

/* Rotates a joint in its own space. */
static void rotate_joint(lope_pose *pose, int joint, lope_quat delta) {
    float *rotation = lopei_rotation_in(pose, joint);
    lopei_write_quat(rotation, lopei_quat_mul(lopei_read_quat(rotation), delta));
}

/* The rotation about the hinge that makes a thigh and a shin span a distance. By the law of cosines
 * that fixes their dot product, which is a constant plus c cos + d sin of the angle. */
static lope_quat bend_knee(lope_vec3 thigh, lope_vec3 shin, lope_vec3 hinge, float span_squared) {
    float along = lopei_dot(thigh, hinge) * lopei_dot(shin, hinge);
    float c = lopei_dot(thigh, shin) - along, d = lopei_dot(thigh, lopei_cross(hinge, shin));
    float magnitude = sqrtf(c * c + d * d);
    float wanted = (span_squared - lopei_dot(thigh, thigh) - lopei_dot(shin, shin)) / 2 - along;
    wanted = lopei_clamp(wanted, -0.95f * magnitude, magnitude); /* no knee folds flat */
    float across = sqrtf(magnitude * magnitude - wanted * wanted);
    return lopei_quat_of(lopei_scale(hinge, d * wanted + c * across),
                         magnitude * magnitude + c * wanted - d * across + LOPEI_TINY);
}

void lopei_solve_leg(lope_pose *pose, const lopei_leg *leg, const lopei_leg_chain *chain,
                     const lopei_rigid *target) {
    /* The knee bends in its own space, and then the whole leg swings in the hip's. */
    lope_vec3 to_hip = lopei_to_local(chain->knee, chain->hip.origin);
    lope_vec3 to_target = lopei_to_local(chain->hip, target->origin);
    lope_vec3 shin = lopei_to_local(chain->knee, chain->ankle.origin);
    lope_quat bend = bend_knee(
        lopei_scale(to_hip, -1), shin, leg->hinge,
        lopei_min(lopei_dot(to_target, to_target), chain->max_length * chain->max_length));
    rotate_joint(pose, leg->knee, bend);
    lopei_rigid end = {{0, 0, 0, 1}, shin};
    if (leg->attached)
        end = lopei_joint_under(pose, leg->ankle, leg->knee);
    end = lopei_compose(lopei_joint_under(pose, leg->knee, leg->hip), end);
    lope_quat swing = lopei_rotation_between(end.origin, to_target);
    rotate_joint(pose, leg->hip, swing);

    lopei_rigid hip = {lopei_quat_mul(chain->hip.rotation, swing), chain->hip.origin};
    end = lopei_compose(hip, end);
    if (!leg->attached) { /* a detached foot is moved to the end of the shin */
        int parent = pose->character->parents[leg->ankle];
        lopei_write_vec3(lopei_translation_in(pose, leg->ankle),
                         parent == LOPE_NONE
                             ? end.origin
                             : lopei_to_local(lopei_joint_model(pose, parent), end.origin));
        end.rotation = lopei_joint_model(pose, leg->ankle).rotation;
    }
    rotate_joint(pose, leg->ankle,
                 lopei_quat_mul(lopei_quat_inverse(end.rotation), target->rotation));
}
