// What the searches for a gait's cycles and poses share.
#ifndef LOPE_GAIT_MOVE_SEARCH_H
#define LOPE_GAIT_MOVE_SEARCH_H

#include "gait/move_name.h"
#include "gait/stance.h"

// Leg lengths by which a crouch's hips are lower than a walk's, or than the idle's. One that is not
// named as such must be deeper.
#define MIN_CROUCH_DEPTH 0.13f
#define MIN_UNNAMED_CROUCH_DEPTH 0.22f

// A clip that may hold a move.
typedef struct MoveClip {
    const Clip *clip;
    MoveName name;
    bool is_used;
} MoveClip;

typedef struct MoveSearch {
    const GaitRig *rig;
    const Gait *forward;
    const SampledLoop *slowest; // of the forward cycles
    const Sole *soles;
    LIST(MoveClip) clips;

    // What has been found.
    lopei_moves plan;
    LIST(Transform) keys; // plan.pose_count x joint_count
} MoveSearch;

// Adds a key pose, and returns its number.
int search_add_key(MoveSearch *search, const Transform *pose);

// The horizontal directions in which the shoulders and the head face, each of about unit length.
vec3s chest_facing(const GaitRig *rig, const Poser *poser);
vec3s head_facing(const GaitRig *rig, const Poser *poser);
// The heading that a clip is meant to face, given that of its body and of the gait's own clips.
float intended_heading(float body, float usual);

#endif
