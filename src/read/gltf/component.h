// The types of number that a glTF accessor may hold.
#ifndef LOPE_READ_GLTF_COMPONENT_H
#define LOPE_READ_GLTF_COMPONENT_H

#include <stddef.h>

// An accessor's componentType.
enum {
    COMPONENT_BYTE = 5120,
    COMPONENT_UNSIGNED_BYTE,
    COMPONENT_SHORT,
    COMPONENT_UNSIGNED_SHORT,
    COMPONENT_UNSIGNED_INT = 5125,
    COMPONENT_FLOAT,
};

// In bytes; 0 for a type that there is not.
static inline size_t component_size(int component) {
    if (component == COMPONENT_FLOAT || component == COMPONENT_UNSIGNED_INT)
        return 4;
    if (component == COMPONENT_SHORT || component == COMPONENT_UNSIGNED_SHORT)
        return 2;
    return component == COMPONENT_BYTE || component == COMPONENT_UNSIGNED_BYTE;
}

#endif
