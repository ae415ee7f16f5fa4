// Half-edge collapse, cheapest first by quadric error: a place moves onto a neighbour, and the
// faces between them go. No vertex is new, so each keeps its weights and its UV.
//
// A place is the vertices at one position. It has several where the mesh is split at a seam.
//
// Libraries that do this choose differently from one version to the next, and lope's outputs must
// be the same bytes on every system.
#include "figure/simplify/cost_queue.h"
#include "figure/simplify/quadric.h"
#include "figure/simplify/sort_keys.h"
#include "figure/simplify/steps.h"

#include <string.h>

enum {
    END = -1,     // of a list of corners
    MAX_FAN = 64, // a place with more faces waits for its neighbours to go, which bounds the work
};
#define BORDER_WEIGHT 2      // of a border's plane, beside that of a face as long
#define LENGTH_COST 1e-4     // of a move's squared length, so that short edges go first on the flat
#define MIN_TURN_COSINE 0.3f // a face that turns further is as good as flipped
#define CUT_PENALTY 16       // times the cost. It is not forbidden, or fingers would never go

typedef struct Collapser {
    uint32_t *corners; // each one's vertex
    bool *is_gone;     // for each face
    int face_count;    // that are left
    vec3s *positions;  // near the origin
    const int *places; // for each vertex, the first in its place, which stands for it below
    Quadric *quadrics;
    int *first_corner, *next_corner; // each place's corners, as a linked list
    CostQueue queue; // of places, each at its cheapest move when it was last looked at
} Collapser;

// The corners in a place.
typedef struct Fan {
    int place, count;
    int corners[MAX_FAN];
} Fan;

// Moves a fan to a neighbouring place.
typedef struct Collapse {
    int to;
    float cost;
    uint32_t vertices[MAX_FAN]; // that each corner gets
} Collapse;

// The vertex that is so many steps round a corner's face.
static uint32_t vertex_after(const Collapser *mesh, int corner, int steps) {
    return mesh->corners[corner - corner % 3 + (corner + steps) % 3];
}

static int place_after(const Collapser *mesh, int corner, int steps) {
    return mesh->places[vertex_after(mesh, corner, steps)];
}

// False if it has too many corners. Those of faces that have gone are unlinked on the way.
static bool find_fan(Collapser *mesh, int place, Fan *fan) {
    fan->place = place;
    fan->count = 0;
    for (int *link = &mesh->first_corner[place]; *link != END;) {
        if (mesh->is_gone[*link / 3]) {
            *link = mesh->next_corner[*link];
        } else if (fan->count == MAX_FAN) {
            return false;
        } else {
            fan->corners[fan->count++] = *link;
            link = &mesh->next_corner[*link];
        }
    }
    return true;
}

static void link_corner(Collapser *mesh, int corner) {
    int place = place_after(mesh, corner, 0);
    mesh->next_corner[corner] = mesh->first_corner[place];
    mesh->first_corner[place] = corner;
}

static const int *find_coincident(Arena *arena, const vec3s *positions, int vertex_count) {
    SortKey *keys = NEW(arena, SortKey, vertex_count);
    for (int v = 0; v < vertex_count; v++) {
        keys[v].index = v;
        memcpy(keys[v].key, &positions[v], sizeof *positions);
    }
    return find_firsts(arena, keys, vertex_count);
}

// A plane weighs as its face's length. By area, thin limbs would go too soon.
static void add_face(Collapser *mesh, int face) {
    int first = 3 * face;
    for (int corner = first; corner < first + 3; corner++)
        mesh->is_gone[face] |= place_after(mesh, corner, 0) == place_after(mesh, corner, 1);
    if (mesh->is_gone[face])
        return;
    mesh->face_count++;
    vec3s cross = face_cross(mesh->positions, mesh->corners + first);
    float area = glms_vec3_norm(cross);
    vec3s normal = area > 0 ? glms_vec3_divs(cross, area) : cross;
    for (int corner = first; corner < first + 3; corner++) {
        int place = place_after(mesh, corner, 0);
        link_corner(mesh, corner);
        quadric_add_plane(&mesh->quadrics[place], mesh->positions[place], normal, sqrtf(area));
    }
}

// Whether no face lies across the edge from a corner to the next, or to the one after that.
static bool is_border(const Collapser *mesh, const Fan *fan, int corner, int steps) {
    for (const int *other = fan->corners; other < fan->corners + fan->count; other++)
        if (mesh->corners[*other] == mesh->corners[corner] &&
            vertex_after(mesh, *other, 3 - steps) == vertex_after(mesh, corner, steps))
            return false;
    return true;
}

// A border or a seam is held by planes that stand upright on it.
static void add_border_planes(Collapser *mesh, const Fan *fan) {
    vec3s here = mesh->positions[fan->place];
    for (const int *corner = fan->corners; corner < fan->corners + fan->count; corner++)
        for (int steps = 1; steps <= 2; steps++) {
            if (!is_border(mesh, fan, *corner, steps))
                continue;
            vec3s edge = glms_vec3_sub(mesh->positions[place_after(mesh, *corner, steps)], here);
            vec3s cross = face_cross(mesh->positions, mesh->corners + *corner - *corner % 3);
            vec3s across = glms_vec3_cross(edge, cross);
            float length = glms_vec3_norm(across);
            if (length > 0)
                quadric_add_plane(&mesh->quadrics[fan->place], here, glms_vec3_divs(across, length),
                                  BORDER_WEIGHT * glms_vec3_norm(edge));
        }
}

static float cost_of(const Collapser *mesh, int from, int to) {
    const Quadric *quadric = &mesh->quadrics[from];
    float length2 = glms_vec3_distance2(mesh->positions[from], mesh->positions[to]);
    return (float)fmax(
        quadric_error(quadric, mesh->positions[to]) + LENGTH_COST * quadric->weight * length2, 0);
}

// The steps round a corner's face to a place, or 0 if the face does not touch it.
static int steps_to(const Collapser *mesh, int corner, int place) {
    return place_after(mesh, corner, 1) == place   ? 1
           : place_after(mesh, corner, 2) == place ? 2
                                                   : 0;
}

// Each vertex must become the one that its own side of any seam has at the other end of the edge.
// So a seam's places move only along it, and those where seams meet stay.
static bool match_vertices(const Collapser *mesh, const Fan *fan, Collapse *collapse) {
    bool is_matched[MAX_FAN] = {false};
    for (const int *corner = fan->corners; corner < fan->corners + fan->count; corner++) {
        int steps = steps_to(mesh, *corner, collapse->to);
        for (int i = 0; steps && i < fan->count; i++) {
            if (mesh->corners[fan->corners[i]] != mesh->corners[*corner])
                continue;
            if (is_matched[i] && collapse->vertices[i] != vertex_after(mesh, *corner, steps))
                return false;
            is_matched[i] = true;
            collapse->vertices[i] = vertex_after(mesh, *corner, steps);
        }
    }
    return !memchr(is_matched, false, (size_t)fan->count);
}

static bool flips_a_face(const Collapser *mesh, const Fan *fan, int to) {
    for (const int *corner = fan->corners; corner < fan->corners + fan->count; corner++) {
        if (steps_to(mesh, *corner, to))
            continue;
        uint32_t face[] = {(uint32_t)fan->place, vertex_after(mesh, *corner, 1),
                           vertex_after(mesh, *corner, 2)};
        vec3s before = face_cross(mesh->positions, face);
        face[0] = (uint32_t)to;
        vec3s after = face_cross(mesh->positions, face);
        if (glms_vec3_dot(before, after) <
            MIN_TURN_COSINE * glms_vec3_norm(before) * glms_vec3_norm(after))
            return true;
    }
    return false;
}

// The link condition: the ends of an edge share only the neighbours on the edge's own faces. Any
// other closes a ring of three edges, round a neck or a limb that the collapse would cut through.
static bool cuts_a_ring(Collapser *mesh, const Fan *fan, int to) {
    Fan other;
    if (!find_fan(mesh, to, &other))
        return false;
    for (int i = 0; i < fan->count; i++) {
        int neighbour = place_after(mesh, fan->corners[i], 1);
        bool is_shared = false, is_on_edge = neighbour == to;
        for (const int *corner = other.corners; corner < other.corners + other.count; corner++) {
            bool touches = steps_to(mesh, *corner, neighbour);
            is_shared |= touches;
            is_on_edge |= touches && steps_to(mesh, *corner, fan->place);
        }
        if (is_shared && !is_on_edge)
            return true;
    }
    return false;
}

// The cheapest that is allowed. Its cost is infinite if there is none.
static Collapse best_collapse(Collapser *mesh, const Fan *fan) {
    int edge_count = 2 * fan->count, ends[2 * MAX_FAN];
    float costs[2 * MAX_FAN];
    for (int e = 0; e < edge_count; e++) {
        ends[e] = place_after(mesh, fan->corners[e / 2], 1 + e % 2);
        costs[e] = cost_of(mesh, fan->place, ends[e]);
    }
    // The tests take longer than the costs, so the edges are tried from the cheapest up.
    for (Collapse best = {.cost = INFINITY};;) {
        Collapse tried = {.to = END, .cost = best.cost};
        for (int e = 0; e < edge_count; e++)
            if (costs[e] < tried.cost) {
                tried.to = ends[e];
                tried.cost = costs[e];
            }
        if (tried.to == END)
            return best;
        for (int e = 0; e < edge_count; e++)
            costs[e] = ends[e] == tried.to ? INFINITY : costs[e];
        if (!match_vertices(mesh, fan, &tried) || flips_a_face(mesh, fan, tried.to))
            continue;
        tried.cost *= cuts_a_ring(mesh, fan, tried.to) ? CUT_PENALTY : 1;
        best = tried.cost < best.cost ? tried : best;
    }
}

static void apply_collapse(Collapser *mesh, const Fan *fan, const Collapse *collapse) {
    int to = collapse->to;
    quadric_add(&mesh->quadrics[to], &mesh->quadrics[fan->place]);
    mesh->first_corner[fan->place] = END;
    for (int i = 0; i < fan->count; i++) {
        int corner = fan->corners[i];
        if (steps_to(mesh, corner, to)) {
            mesh->is_gone[corner / 3] = true;
            mesh->face_count--;
        } else {
            mesh->corners[corner] = collapse->vertices[i];
            link_corner(mesh, corner);
        }
        for (int steps = 1; steps <= 2; steps++) {
            int neighbour = place_after(mesh, corner, steps);
            if (neighbour == to)
                continue;
            queue_offer(&mesh->queue, neighbour, cost_of(mesh, neighbour, to));
            queue_offer(&mesh->queue, to, cost_of(mesh, to, neighbour));
        }
    }
}

static Collapser collapser_new(Arena *arena, const vec3s *positions, int vertex_count,
                               IndexedFaces faces) {
    Collapser mesh = {.corners = faces.corners,
                      .is_gone = NEW(arena, bool, faces.count),
                      .positions = NEW(arena, vec3s, vertex_count),
                      .places = find_coincident(arena, positions, vertex_count),
                      .quadrics = NEW(arena, Quadric, vertex_count),
                      .first_corner = NEW(arena, int, vertex_count),
                      .next_corner = NEW(arena, int, 3 * faces.count),
                      .queue = queue_new(arena, vertex_count)};
    for (int v = 0; v < vertex_count; v++) {
        mesh.positions[v] = glms_vec3_sub(positions[v], positions[0]);
        mesh.first_corner[v] = END;
    }
    for (int face = 0; face < faces.count; face++)
        add_face(&mesh, face);
    Fan fan;
    for (int place = 0; place < vertex_count; place++)
        if (find_fan(&mesh, place, &fan) && fan.count) {
            add_border_planes(&mesh, &fan);
            queue_offer(&mesh.queue, place, 0);
        }
    return mesh;
}

void collapse_edges(const vec3s *positions, int vertex_count, IndexedFaces *faces, int max_faces) {
    Arena arena = {0};
    Collapser mesh = collapser_new(&arena, positions, vertex_count, *faces);
    // A cost in the queue may have risen since. Such a place goes back in, at its true cost.
    while (mesh.face_count > max_faces && mesh.queue.count) {
        QueuedItem next = queue_pop(&mesh.queue);
        Fan fan;
        if (!find_fan(&mesh, next.item, &fan))
            continue;
        Collapse best = best_collapse(&mesh, &fan);
        if (best.cost <= next.cost)
            apply_collapse(&mesh, &fan, &best);
        else if (best.cost < INFINITY)
            queue_offer(&mesh.queue, next.item, best.cost);
    }
    int kept = 0;
    for (int face = 0; face < faces->count; face++)
        if (!mesh.is_gone[face])
            memmove(faces->corners + 3 * kept++, faces->corners + 3 * face, sizeof(uint32_t[3]));
    faces->count = kept;
    arena_free(&arena);
}
