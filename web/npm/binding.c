// What JavaScript cannot ask of the runtime's own functions: a size, and a function pointer.
#include "lope.h"

#define EXPORT(name) __attribute__((export_name(#name))) name

size_t EXPORT(walker_size)(void);
lope_ground EXPORT(ground_callback)(void);

// Reads x and z from a place, and writes its y. Numbers in memory make no garbage, as arguments would.
__attribute__((import_module("game"), import_name("ground"))) void ask_ground(lope_vec3 *place);

static float ground(void *user, float x, float z) {
    (void)user;
    lope_vec3 place = {x, 0, z};
    ask_ground(&place);
    return place.y;
}

size_t walker_size(void) {
    return sizeof(lope_walker);
}

lope_ground ground_callback(void) {
    return ground;
}
