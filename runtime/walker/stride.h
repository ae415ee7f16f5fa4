/* Fits the stride to the going: the line that the legs walk along, and how short and quick their
 * steps are. */
#ifndef LOPE_WALKER_STRIDE_H
#define LOPE_WALKER_STRIDE_H

#include "walker/intent.h"

/* Call it after steering, which turned the heading by `turned` radians. It completes the intent
 * with the legs' yaw. */
LOPEI_PRIVATE void lopei_adapt_stride(lope_walker *walker, lopei_intent *intent, float turned,
                                      float seconds);

#endif
