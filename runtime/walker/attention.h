/* The IK stage: the head looks at a place, and the hands reach for theirs. */
#ifndef LOPE_WALKER_ATTENTION_H
#define LOPE_WALKER_ATTENTION_H

#include "core/private.h"
#include "lope_walker.h"

/* Measures the head of a walker whose body has been found. */
LOPEI_PRIVATE void lopei_init_attention(lope_walker *walker);
LOPEI_PRIVATE void lopei_update_attention(lope_walker *walker, const lope_controls *controls,
                                          float seconds);
/* On a pose in model space. */
LOPEI_PRIVATE void lopei_apply_attention(const lope_walker *walker, lope_pose *pose);

#endif
