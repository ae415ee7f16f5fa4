/* lope.h: plays the characters that the lope command packs.
 *
 *     size_t size;
 *     lope_character *hero;
 *     if (lope_memory_needed(file, file_size, &size) != LOPE_OK ||
 *         lope_load(file, file_size, malloc(size), size, &hero) != LOPE_OK)
 *         return;
 *     lope_pose *pose = lope_pose_init(hero, malloc(lope_pose_size(hero)), lope_pose_size(hero));
 *     int walk = lope_find_clip(hero, "walk");
 *
 * and then, each frame:
 *
 *     lope_sample(pose, walk, seconds, LOPE_LOOP);
 *     lope_model_matrices(pose, matrices);              where the joints are
 *     lope_skinning_matrices(hero, matrices, matrices); what a vertex shader wants
 *     lope_skin(pose, matrices, positions, NULL);       or skin on the CPU
 *
 * Those calls are in lope_core.h. The idle, walk and run clips that were made into a gait are not
 * played with them: the walker, in lope_walker.h, plays those. lope_rig.h bends any pose by IK.
 * lope_surface.h gives a GPU its buffers, materials and images. This header includes all four.
 *
 * MEMORY   The runtime allocates nothing, does no I/O and has no globals. You hand it memory, at
 *          any alignment, keep that in place while it is in use, and free it when you are done.
 * THREADS  Playing never changes a character, so one serves any number of poses on any threads.
 *          A pose belongs to one thread at a time.
 * SPACE    Right-handed, Y up, in metres; time is in seconds. A joint's "local" transform is
 *          relative to its parent, and "model" space is the character's own.
 * INDICES  Joints and clips count from 0. Any other index, such as the LOPE_NONE of a failed
 *          search, is safe to pass: each function says what it does then.
 * BUILDING Link the library, or compile the joined lope.c as C99 or C++. Define LOPE_NO_SIMD for
 *          scalar code only. In lope.c, LOPE_NO_WALKER leaves out the walker and lope_rig.h,
 *          which are most of its code. LOPE_NO_SURFACE leaves out lope_surface.h and the
 *          decoder of format version 2, which likenesses and stick figures do without. */
#ifndef LOPE_H
#define LOPE_H

#include "lope_core.h"
#include "lope_rig.h"
#include "lope_surface.h"
#include "lope_walker.h"

#endif
