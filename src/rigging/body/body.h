// Works out which joint is the hips, the head, the left knee and so on.
#ifndef LOPE_RIGGING_BODY_BODY_H
#define LOPE_RIGGING_BODY_BODY_H

#include "scene/scene.h"

// Fills in scene->body from the roles that the file states, or else from the skeleton's names, and
// from its shape where they say nothing.
// Each override reads "ROLE=JOINT", as "left-knee=shin.L" or "head=none", and beats the guess; a
// limb that one leaves without an end gets a joint for it.
// Only a wrong override fails: a rig that is no body leaves body.found false.
bool body_find(Context *ctx, Scene *scene, const char *const *overrides, int override_count);

// As body_find with no overrides, for a source file. It appends a joint at the far end of each
// limb that has none, to be the wrist or the ankle.
void body_find_adding_ends(Context *ctx, Scene *scene);

// The roles in turn, for listing: "hips", "spine", ..., "left-shoulder", ..., "right-toe".
enum { ROLE_COUNT = 26 };
const char *role_name(int role);
// The joint that plays a role, or NO_JOINT.
int role_joint(const Body *body, int role);

#endif
