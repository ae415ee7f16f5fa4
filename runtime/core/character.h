/* All of the core's private interface, for the packer and the tests. The runtime's own files
 * include only the parts that they use. */
#ifndef LOPE_CORE_CHARACTER_H
#define LOPE_CORE_CHARACTER_H

#include "core/finish.h"
#include "core/key_poses.h"
#include "lope.h"

#endif
