// What the runtime's module needs beside lope.h: the walker's size, and two ways back to
// JavaScript. A frame's floats cross in memory, because an argument would be boxed, and become
// garbage.
#include "export.h"
#include "format/sections.h"
#include "lope.h"

size_t EXPORT(walker_size)(void);
lope_ground EXPORT(ground_callback)(void);
void EXPORT(walker_move)(lope_walker *walker, const lope_controls *controls, const float *seconds);

// Reads x and z from a place, and writes its y.
__attribute__((import_module("game"), import_name("ground"))) void ask_ground(lope_vec3 *place);

// The mesh decoder is a module of its own, which shares this one's memory. False until it is
// loaded.
__attribute__((import_module("game"), import_name("read_mesh"))) bool
ask_mesh(lopei_reader *reader);

void lopei_read_mesh(lopei_reader *reader) {
    if (!ask_mesh(reader) && reader->status == LOPE_OK)
        reader->status = LOPE_ERROR_VERSION;
}

static float ground(void *user, float x, float z) {
    (void)user;
    lope_vec3 place = {x, 0, z};
    ask_ground(&place);
    return place.y;
}

void walker_move(lope_walker *walker, const lope_controls *controls, const float *seconds) {
    lope_walker_move(walker, controls, *seconds);
}

size_t walker_size(void) {
    return sizeof(lope_walker);
}

lope_ground ground_callback(void) {
    return ground;
}
