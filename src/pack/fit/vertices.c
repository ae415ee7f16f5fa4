// A vertex clip. Each vertex may take any point of a cubic lattice that is within the error, of
// which there are about three, and takes the cheapest. Its channels hold how it moves beyond its
// leader: an earlier vertex that moves much as it does.
#include "pack/fit/fit.h"

#include "scene/poser.h"

#include <stdlib.h>
#include <string.h>

enum {
    NEIGHBOURS = 4,   // candidates for leader that share a line or face
    PREDECESSORS = 3, // and that merely come just before
    SMALL_MESH = 128, // vertices: with no more, every earlier one is a candidate
    JUDGED_FRAMES = 48,
};

typedef struct Lattice {
    const Fit *fit;
    Track *track;
    int frames, vertices;
    int exponent;
    float step;
    vec3s *movements;              // vertices x frames: from the rounded bind pose, in steps
    int (*neighbours)[NEIGHBOURS]; // how far back each is; 0 for none
} Lattice;

static vec3s *movements_of(const Lattice *lattice, int vertex) {
    return lattice->movements + (size_t)vertex * (size_t)lattice->frames;
}

static bool same_point(vec3s a, vec3s b) {
    return a.x == b.x && a.y == b.y && a.z == b.z;
}

static void take_movements(Arena *arena, Lattice *lattice) {
    const Rig *rig = lattice->fit->rig;
    lattice->movements =
        arena_new(arena, (size_t)lattice->vertices, (size_t)lattice->frames * sizeof(vec3s));
    Poser poser = poser_new(arena, rig->source);
    for (int frame = 0; frame < lattice->frames; frame++) {
        poser_seek(&poser, lattice->fit->clip, frame);
        const vec3s *positions = poser_vertices(&poser);
        for (int v = 0; v < lattice->vertices; v++)
            movements_of(lattice, v)[frame] = glms_vec3_divs(
                glms_vec3_sub(positions[v], rig->rounded.mesh.positions[v]), lattice->step);
    }
}

static void link_corners(Lattice *lattice, const uint32_t *corners, int count) {
    for (int i = 0; i < count * count; i++) {
        int vertex = (int)corners[i / count], back = vertex - (int)corners[i % count];
        int *slots = lattice->neighbours[vertex], slot = 0;
        while (slot < NEIGHBOURS - 1 && slots[slot] && slots[slot] != back)
            slot++;
        if (back > 0 && !slots[slot])
            slots[slot] = back;
    }
}

// Meshes repeat a vertex along seams. A repeat gets the one before it as its first neighbour.
static void link_repeats(Arena *arena, Lattice *lattice) {
    const vec3s *positions = lattice->fit->rig->rounded.mesh.positions;
    size_t slots = 4 * (size_t)lattice->vertices + 1;
    int *latest = NEW(arena, int, slots); // a vertex plus one, by the hash of its position
    for (int v = 0; v < lattice->vertices; v++) {
        uint32_t bits[3];
        memcpy(bits, positions[v].raw, sizeof bits);
        size_t slot = ((bits[0] * 0x9E3779B1u + bits[1]) * 0x9E3779B1u + bits[2]) % slots;
        while (latest[slot] && !same_point(positions[latest[slot] - 1], positions[v]))
            slot = (slot + 1) % slots;
        lattice->neighbours[v][0] = latest[slot] ? v + 1 - latest[slot] : 0;
        latest[slot] = v + 1;
    }
}

static void find_neighbours(Arena *arena, Lattice *lattice) {
    const Mesh *mesh = &lattice->fit->rig->source->mesh;
    lattice->neighbours = arena_new(arena, (size_t)lattice->vertices, sizeof *lattice->neighbours);
    link_repeats(arena, lattice);
    for (int i = 0; i < mesh->line_count; i++)
        link_corners(lattice, mesh->lines[i].ends, 2);
    for (int i = 0; i < mesh->quad_count; i++)
        link_corners(lattice, mesh->quads[i].corners, 4);
    for (int i = 0; i < mesh->triangle_count; i++)
        link_corners(lattice, mesh->triangles[i].corners, 3);
}

// How roughly a vertex moves beyond the one `back` before it, or for 0 on its own.
static float roughness(const Lattice *lattice, int vertex, int back) {
    const vec3s *own = movements_of(lattice, vertex),
                *leader = movements_of(lattice, vertex - back);
    float sum = 0;
    for (int frame = 0; frame < lattice->frames; frame += 1 + lattice->frames / JUDGED_FRAMES) {
        int before = max_int(frame - 1, 0), after = min_int(frame + 1, lattice->frames - 1);
        for (int axis = 0; axis < 3; axis++) {
            float bend = own[before].raw[axis] - 2 * own[frame].raw[axis] + own[after].raw[axis];
            if (back)
                bend -= leader[before].raw[axis] - 2 * leader[frame].raw[axis] +
                        leader[after].raw[axis];
            sum += sqrtf(fabsf(bend));
        }
    }
    return sum;
}

// Floats would not cancel a leader's movement exactly, so one must rest whenever its follower does.
static bool rests_with(const Lattice *lattice, int vertex, int back) {
    const vec3s *own = movements_of(lattice, vertex),
                *leader = movements_of(lattice, vertex - back);
    for (int frame = 1; frame < lattice->frames; frame++)
        if (same_point(own[frame], own[frame - 1]) && !same_point(leader[frame], leader[frame - 1]))
            return false;
    return true;
}

static int choose_leader(const Lattice *lattice, int vertex) {
    int best = 0, recent = lattice->vertices <= SMALL_MESH ? vertex : min_int(vertex, PREDECESSORS);
    float least = roughness(lattice, vertex, 0);
    for (int i = 0; i < NEIGHBOURS + recent && least > 0; i++) {
        int back = i < NEIGHBOURS ? lattice->neighbours[vertex][i] : i - NEIGHBOURS + 1;
        float rough = back ? roughness(lattice, vertex, back) : least;
        if (rough < least && rests_with(lattice, vertex, back)) {
            least = rough;
            best = back;
        }
    }
    return best;
}

// Moves a vertex in one frame to the cheapest corner of its cell that is within the error.
// `nodes` are the lattice points that it has, three a frame.
static void improve_node(const Lattice *lattice, int vertex, int frame, int32_t *nodes) {
    Channel *channels = lattice->track->channels + 3 * vertex;
    vec3s exact = movements_of(lattice, vertex)[frame];
    int32_t *node = nodes + 3 * (size_t)frame, moves[3][2];
    float prices[3][2], misses[3][2], least = 0, reach = lattice->fit->error / lattice->step;
    for (int axis = 0; axis < 3; axis++) {
        Price price = price_of(lattice->track, &channels[axis], frame);
        least += price_at(&price, 0);
        for (int side = 0; side < 2; side++) {
            int32_t corner = round_steps(floorf(exact.raw[axis])) + side;
            float miss = (float)corner - exact.raw[axis];
            moves[axis][side] = corner - node[axis];
            prices[axis][side] = price_at(&price, moves[axis][side]);
            misses[axis][side] = miss * miss;
        }
    }
    int best = -1;
    for (int corner = 0; corner < 8; corner++) {
        int x = corner & 1, y = corner >> 1 & 1, z = corner >> 2;
        float bits = prices[0][x] + prices[1][y] + prices[2][z];
        if (misses[0][x] + misses[1][y] + misses[2][z] <= reach * reach && bits < least) {
            least = bits;
            best = corner;
        }
    }
    for (int axis = 0; axis < 3 && best >= 0; axis++) {
        node[axis] += moves[axis][best >> axis & 1];
        channels[axis].values[frame] += moves[axis][best >> axis & 1];
    }
}

// `all_nodes` is vertices x frames x 3, and `spreads` is working space for three channels.
static void fit_vertex(const Lattice *lattice, int vertex, int32_t *all_nodes, float *spreads) {
    Track *track = lattice->track;
    int frames = lattice->frames, back = track->leaders[vertex] = choose_leader(lattice, vertex);
    const vec3s *exact = movements_of(lattice, vertex);
    int32_t *nodes = all_nodes + 3 * (size_t)vertex * (size_t)frames;
    const int32_t *leader = nodes - 3 * (size_t)back * (size_t)frames;
    // A repeat must follow its leader exactly, or a seam would open.
    bool repeats = back && !memcmp(exact, exact - (size_t)back * (size_t)frames,
                                   (size_t)frames * sizeof *exact);

    Channel *channels = track->channels + 3 * vertex;
    for (int axis = 0; axis < 3; axis++) {
        channels[axis].mode = LOPEI_CHANNEL_MOVING;
        channels[axis].exponent = lattice->exponent;
        channels[axis].spreads = spreads + axis * frames;
        for (int frame = 0, i = axis; frame < frames; frame++, i += 3) {
            nodes[i] = repeats ? leader[i] : round_steps(exact[frame].raw[axis]);
            channels[axis].values[frame] = nodes[i] - (back ? leader[i] : 0);
        }
    }
    for (int sweep = 0; !repeats && sweep <= lattice->fit->sweeps; sweep++) {
        for (int frame = 0; sweep && frame < frames; frame++) {
            bool rests = (frame > 0 && same_point(exact[frame], exact[frame - 1])) ||
                         (frame + 1 < frames && same_point(exact[frame], exact[frame + 1]));
            if (!rests)
                improve_node(lattice, vertex, frame, nodes);
        }
        for (int axis = 0; axis < 3; axis++)
            channel_fit(track, &channels[axis]);
    }
    for (int axis = 0; axis < 3; axis++) {
        channel_settle(track, &channels[axis]);
        channels[axis].spreads = NULL;
    }
}

Track fit_vertices(Arena *arena, const Fit *fit) {
    int vertices = fit->rig->rounded.mesh.vertex_count, frames = fit->frame_count;
    Track track = track_new(arena, vertices, 3, frames, fit->restart);
    track.leaders = NEW(arena, int, vertices);
    Lattice lattice = {.fit = fit, .track = &track, .frames = frames, .vertices = vertices};
    // The longest step at which the middle of a cell is still within the error of its corners.
    float unit = fit->rig->grain.unit;
    lattice.exponent = LOPEI_MAX_EXPONENT / 2;
    while (lopei_channel_step(unit, lattice.exponent) * sqrtf(3) / 2 > fit->error)
        lattice.exponent--;
    lattice.step = lopei_channel_step(unit, lattice.exponent);

    Arena work = {0};
    take_movements(&work, &lattice);
    find_neighbours(&work, &lattice);
    int32_t *nodes = arena_new(&work, (size_t)vertices, 3 * (size_t)frames * sizeof *nodes);
    float *spreads = NEW(&work, float, 3 * frames);
    for (int v = 0; v < vertices; v++) {
        fit_vertex(&lattice, v, nodes, spreads);
        advance(fit->progress, (double)frames / vertices);
    }
    arena_free(&work);
    return track;
}
