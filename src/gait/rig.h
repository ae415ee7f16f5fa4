// A body as the gait sees it: its legs, and the joints that carry it about.
#ifndef LOPE_GAIT_RIG_H
#define LOPE_GAIT_RIG_H

#include "scene/gait.h"
#include "scene/poser.h"

typedef struct Rig {
    const Scene *scene;
    Arena *arena; // for all the gait's working
    int foot_count;
    Limb legs[LOPE_MAX_FEET]; // in the runtime's order
    float leg_length;         // metres: the scale of every tolerance, as heads vary too much
    // The joints above the pelvis only hold the body, so a gait leaves them at rest. Their other
    // children, such as the pelvis and any loose feet, carry all of its motion.
    bool *holds, *carries;
    bool *bears; // the joints of the legs, and all above them
    mat4s *rest; // each joint's world matrix in the bind pose
} Rig;

// False, with the reason, unless the scene has two whole legs.
bool rig_open(Context *ctx, Arena *arena, const Scene *scene, Rig *rig);

// The ball of a foot, or its ankle if it has none.
static inline int rig_ball(const Rig *rig, int foot) {
    return rig->legs[foot].ball == NO_JOINT ? rig->legs[foot].end : rig->legs[foot].ball;
}

bool vertex_is_under(const Scene *scene, int vertex, int top); // by its heaviest joint
float leg_length(const Poser *poser, Limb leg);                // thigh and shin
versors world_rotation(const Poser *poser, int joint);

// The ground under the hips of a pose, and the radians about +Y that they face, 0 being +Z.
vec3s rig_centre(const Rig *rig, const Poser *poser);
float rig_heading(const Rig *rig, const Poser *poser);
vec3s turned(vec3s vector, float heading);
// The same angle, from -pi to pi.
float wrap_angle(float radians);

// Writes the poser's pose as seen from `centre`, looking along `heading`.
void rig_recentre(const Rig *rig, const Poser *poser, vec3s centre, float heading, Transform *pose);
// Moves `count` poses that rig_recentre wrote.
void rig_shift(const Rig *rig, Transform *poses, int count, vec3s offset);

#endif
