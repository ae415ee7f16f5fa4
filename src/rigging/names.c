// Strips namespaces, paths and Mixamo's prefix from a joint's name.
#include "rigging/names.h"

#include "base/text.h"

#include <string.h>

// Collada and three.js allow no colon in a name, so Mixamo's becomes "_" there, or vanishes.
static const char MIXAMO[] = "mixamorig";

const char *bare_name(const char *name) {
    for (const char *at = name; *at; at++) {
        if (*at == ':' || *at == '|') {
            name = at + 1;
        }
    }
    if (text_starts_any_case(name, MIXAMO)) {
        name += strlen(MIXAMO);
        name += strspn(name, "0123456789");
        name += *name == '_';
    }
    return name;
}
