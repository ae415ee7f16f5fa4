/* Steering: the body's velocity and heading, the line that its legs walk along, and their tempo. */
#ifndef LOPE_WALKER_STEERING_H
#define LOPE_WALKER_STEERING_H

#include "walker/intent.h"

/* Reads the controls, for the next few hundredths of a second. */
LOPEI_PRIVATE void lopei_form_intent(const lope_walker *walker, const lope_controls *controls,
                                     lopei_intent *intent);
/* Gives an intent another velocity, and with it the heading, unless it has a facing. */
LOPEI_PRIVATE void lopei_redirect(const lope_walker *walker, lope_vec3 velocity,
                                  lopei_intent *intent);

/* Advances the heading and the velocity, and returns the horizontal distance that they cover. */
LOPEI_PRIVATE lope_vec3 lopei_steer(lope_walker *walker, const lopei_intent *intent, float seconds);
/* Turns all of the velocity into drift, which changes nothing that can be seen. */
LOPEI_PRIVATE void lopei_start_drifting(lope_walker *walker);

/* The horizontal velocity that the pose shows. */
LOPEI_PRIVATE lope_vec3 lopei_shown_velocity(const lope_walker *walker);

#endif
