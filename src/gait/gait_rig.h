// A body as the gait sees it: its legs, and the joints that hold its root motion.
#ifndef LOPE_GAIT_GAIT_RIG_H
#define LOPE_GAIT_GAIT_RIG_H

#include "scene/gait.h"
#include "scene/poser.h"

typedef struct GaitRig {
    const Scene *scene;
    Arena *arena; // for temporary work
    int foot_count;
    Limb legs[LOPE_MAX_FEET]; // in the runtime's order
    float leg_length;         // metres: the unit of every tolerance, since head sizes skew height
    int pelvis;               // the joint that carries every leg, or NO_JOINT
    int slides_on;            // the joint along which jointed legs are shifted whole, or NO_JOINT
    // One flag per joint. A gait leaves the pelvis's ancestors at rest. Their other children, such
    // as the pelvis and any detached feet, are the motion roots: they take all of the body's
    // motion.
    bool *above_pelvis, *is_motion_root;
    bool *in_leg_chain; // the joints of the legs, and all their ancestors
    mat4s *rest;        // each joint's world matrix in the bind pose
    float drift;        // radians added to every heading, so that a strafe seems to go forward
} GaitRig;

// False, with the reason, unless the scene has two whole legs.
bool gait_rig_init(Context *ctx, Arena *arena, const Scene *scene, GaitRig *rig);

// The ball of a foot, or its ankle if it has none.
static inline int rig_ball(const GaitRig *rig, int foot) {
    return rig->legs[foot].ball == NO_JOINT ? rig->legs[foot].end : rig->legs[foot].ball;
}

bool vertex_is_under(const Scene *scene, int vertex, int top); // by its heaviest joint
float leg_length(const Poser *poser, Limb leg);                // thigh and shin
versors world_rotation(const Poser *poser, int joint);

// Where a leg joins the body. A limb of one bone may slide about, or be a foot that floats free, so
// its socket is where it was bound on the pelvis. Likewise a jointed leg that is seen to slide.
vec3s rig_socket(const GaitRig *rig, const Poser *poser, int foot);
// The point on the ground under the hips, and their heading: radians about +Y, 0 being +Z.
vec3s rig_centre(const GaitRig *rig, const Poser *poser);
float rig_heading(const GaitRig *rig, const Poser *poser);
vec3s rotate_about_y(vec3s vector, float heading);
// The same angle, from -pi to pi.
float wrap_angle(float radians);

// Writes the poser's pose in a frame whose origin is `centre` and whose +Z is `heading`.
void rig_recentre(const GaitRig *rig, const Poser *poser, vec3s centre, float heading,
                  Transform *pose);
// Translates `count` poses that rig_recentre wrote.
void rig_shift(const GaitRig *rig, Transform *poses, int count, vec3s offset);

#endif
