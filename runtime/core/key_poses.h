/* Weighted sums of key poses, which is how a gait is blended. A key pose is an array of channels.
 */
#ifndef LOPE_CORE_KEY_POSES_H
#define LOPE_CORE_KEY_POSES_H

#include "core/pose.h"

/* Negates each rotation that is in the other hemisphere from the reference's. */
LOPEI_PRIVATE void lopei_align_channels(const lope_character *character, float *channels,
                                        const float *reference);

/* Sets the pose to the sum of `count` keys (one at least) times their weights, with its rotations
 * normalised. The weights sum to 1 and may be negative, as a spline's are. Hemispheres are not
 * checked here: align the keys once beforehand. */
LOPEI_PRIVATE void lopei_sum_keys(lope_pose *pose, const float *const *keys, const float *weights,
                                  int count);

#endif
