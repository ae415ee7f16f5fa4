/* The material of a triangle that has none. */
#ifndef LOPE_CORE_MATERIALS_H
#define LOPE_CORE_MATERIALS_H

#include "core/private.h"
#include "lope_surface.h"

/* White and opaque, with flat colours. */
LOPEI_PRIVATE lope_material lopei_plain_material(void);

#endif
