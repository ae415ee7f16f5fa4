// Gives each of Collada's nodes a key of its own, and makes the skins refer to their joints by it.
#ifndef LOPE_READ_ASSIMP_COLLADA_NODES_H
#define LOPE_READ_ASSIMP_COLLADA_NODES_H

#include "read/assimp/xml.h"

// A key is this and a number. A node's name becomes its key, a space, and the name that it had.
#define NODE_KEY_PREFIX "lope-node-"

bool collada_key_nodes(Context *ctx, Xml *xml);

#endif
