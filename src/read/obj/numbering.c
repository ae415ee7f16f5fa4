// An exporter may number each frame's vertices afresh. Played as they stand, they tangle the mesh.
#include "read/obj/numbering.h"

enum { UNMATCHED = -1 };

// SplitMix64's finaliser.
static uint64_t scramble(uint64_t bits) {
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9u;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EBu;
    return bits ^ bits >> 31;
}

// A hash of the edges, whatever the order of the elements or the corner that each starts from. A
// face's edges have a direction, and a path's have none.
static uint64_t hash_edges(const ObjText *obj) {
    uint64_t sum = 0;
    for (int e = 0; e < obj->elements.count; e++) {
        const ObjElement *element = &obj->elements.items[e];
        const ObjCorner *corners = &obj->corners.items[element->first];
        int edges = element->is_face ? element->count : max_int(element->count - 1, 1);
        for (int i = 0; i < edges; i++) {
            uint64_t from = (uint64_t)corners[i].vertex;
            uint64_t to = (uint64_t)corners[(i + 1) % element->count].vertex;
            sum += scramble(element->is_face || from < to ? from << 32 | to : to << 32 | from);
        }
    }
    return sum;
}

// For each of the first's vertices, the frame's that stands at the same corners. NULL unless that
// pairs them one to one. Those that no element uses are paired in order.
static const int *pair_vertices(const ObjText *first, const ObjText *frame) {
    int count = frame->positions.count;
    for (int e = 0; e < frame->elements.count; e++)
        if (frame->elements.items[e].count != first->elements.items[e].count)
            return NULL;
    int *partners = NEW(frame->arena, int, count);
    bool *taken = NEW(frame->arena, bool, count);
    for (int v = 0; v < count; v++)
        partners[v] = UNMATCHED;
    for (int c = 0; c < frame->corners.count; c++) {
        int *partner = &partners[first->corners.items[c].vertex];
        int vertex = frame->corners.items[c].vertex;
        if (*partner != vertex && (*partner != UNMATCHED || taken[vertex]))
            return NULL;
        *partner = vertex;
        taken[vertex] = true;
    }
    for (int v = 0, spare = 0; v < count; v++) {
        if (partners[v] != UNMATCHED)
            continue;
        while (taken[spare])
            spare++;
        partners[v] = spare++;
    }
    return partners;
}

ObjNumbering obj_match_numbering(const ObjText *first, ObjText *frame) {
    if (!frame->elements.count || hash_edges(frame) == hash_edges(first))
        return NUMBERING_SAME;
    const int *partners = pair_vertices(first, frame);
    if (!partners)
        return NUMBERING_UNKNOWN;
    const vec3s *given = COPY(frame->arena, frame->positions.items, frame->positions.count);
    for (int v = 0; v < frame->positions.count; v++)
        frame->positions.items[v] = given[partners[v]];
    return NUMBERING_RESTORED;
}
