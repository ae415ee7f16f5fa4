// Quantizes a vertex clip. Each vertex may take any point of a cubic lattice that is within the
// tolerance, of which there are about three, and takes the one that costs the fewest bits. Its
// channels hold its displacement minus that of its reference: an earlier vertex that moves much as
// it does.
#include "pack/fit/fit.h"

#include "scene/poser.h"

#include <stdlib.h>
#include <string.h>

enum {
    NEIGHBOURS = 4,   // candidates for reference that share a line or face
    PREDECESSORS = 3, // and that merely come just before
    SMALL_MESH = 128, // vertices: with no more, every earlier one is a candidate
    SAMPLED_FRAMES = 48,
};

typedef struct VertexLattice {
    const ClipFit *fit;
    Track *track;
    int frames, vertices;
    int exponent;
    float step;
    vec3s *displacements;          // vertices x frames: from the quantized bind pose, in steps
    int (*neighbours)[NEIGHBOURS]; // how far back each is; 0 for none
} VertexLattice;

static vec3s *displacements_of(const VertexLattice *lattice, int vertex) {
    return lattice->displacements + (size_t)vertex * (size_t)lattice->frames;
}

static bool same_point(vec3s a, vec3s b) {
    return a.x == b.x && a.y == b.y && a.z == b.z;
}

static void sample_displacements(Arena *arena, VertexLattice *lattice) {
    const QuantizedRig *rig = lattice->fit->rig;
    lattice->displacements =
        arena_new(arena, (size_t)lattice->vertices, (size_t)lattice->frames * sizeof(vec3s));
    Poser poser = poser_new(arena, rig->source);
    for (int frame = 0; frame < lattice->frames; frame++) {
        poser_seek(&poser, lattice->fit->clip, frame);
        const vec3s *positions = poser_vertices(&poser);
        for (int v = 0; v < lattice->vertices; v++)
            displacements_of(lattice, v)[frame] = glms_vec3_divs(
                glms_vec3_sub(positions[v], rig->quantized.mesh.positions[v]), lattice->step);
    }
}

static void link_corners(VertexLattice *lattice, const uint32_t *corners, int count) {
    for (int i = 0; i < count * count; i++) {
        int vertex = (int)corners[i / count], back = vertex - (int)corners[i % count];
        int *slots = lattice->neighbours[vertex], slot = 0;
        while (slot < NEIGHBOURS - 1 && slots[slot] && slots[slot] != back)
            slot++;
        if (back > 0 && !slots[slot])
            slots[slot] = back;
    }
}

// Meshes duplicate vertices along seams. A duplicate gets the one before it as its first neighbour.
static void link_duplicates(Arena *arena, VertexLattice *lattice) {
    const vec3s *positions = lattice->fit->rig->quantized.mesh.positions;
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

static void find_neighbours(Arena *arena, VertexLattice *lattice) {
    const Mesh *mesh = &lattice->fit->rig->source->mesh;
    lattice->neighbours = arena_new(arena, (size_t)lattice->vertices, sizeof *lattice->neighbours);
    link_duplicates(arena, lattice);
    for (int i = 0; i < mesh->line_count; i++)
        link_corners(lattice, mesh->lines[i].ends, 2);
    for (int i = 0; i < mesh->quad_count; i++)
        link_corners(lattice, mesh->quads[i].corners, 4);
    for (int i = 0; i < mesh->triangle_count; i++)
        link_corners(lattice, mesh->triangles[i].corners, 3);
}

// Estimates a vertex's bits from its second differences, relative to the vertex `back` before it,
// or for 0 on its own.
static float roughness(const VertexLattice *lattice, int vertex, int back) {
    const vec3s *own = displacements_of(lattice, vertex),
                *reference = displacements_of(lattice, vertex - back);
    float sum = 0;
    for (int frame = 0; frame < lattice->frames; frame += 1 + lattice->frames / SAMPLED_FRAMES) {
        int before = max_int(frame - 1, 0), after = min_int(frame + 1, lattice->frames - 1);
        for (int axis = 0; axis < 3; axis++) {
            float acceleration =
                own[before].raw[axis] - 2 * own[frame].raw[axis] + own[after].raw[axis];
            if (back)
                acceleration -= reference[before].raw[axis] - 2 * reference[frame].raw[axis] +
                                reference[after].raw[axis];
            sum += sqrtf(fabsf(acceleration));
        }
    }
    return sum;
}

// Floats would not cancel a reference's movement exactly, so it must be still whenever the vertex
// is.
static bool is_still_with(const VertexLattice *lattice, int vertex, int back) {
    const vec3s *own = displacements_of(lattice, vertex),
                *reference = displacements_of(lattice, vertex - back);
    for (int frame = 1; frame < lattice->frames; frame++)
        if (same_point(own[frame], own[frame - 1]) &&
            !same_point(reference[frame], reference[frame - 1]))
            return false;
    return true;
}

static int choose_reference(const VertexLattice *lattice, int vertex) {
    int best = 0, recent = lattice->vertices <= SMALL_MESH ? vertex : min_int(vertex, PREDECESSORS);
    float least = roughness(lattice, vertex, 0);
    for (int i = 0; i < NEIGHBOURS + recent && least > 0; i++) {
        int back = i < NEIGHBOURS ? lattice->neighbours[vertex][i] : i - NEIGHBOURS + 1;
        float rough = back ? roughness(lattice, vertex, back) : least;
        if (rough < least && is_still_with(lattice, vertex, back)) {
            least = rough;
            best = back;
        }
    }
    return best;
}

// Moves a vertex in one frame to the cheapest corner of its cell that is within the tolerance.
// `nodes` are its lattice points, three numbers per frame.
static void improve_node(const VertexLattice *lattice, int vertex, int frame, int32_t *nodes) {
    Channel *channels = lattice->track->channels + 3 * vertex;
    vec3s exact = displacements_of(lattice, vertex)[frame];
    int32_t *node = nodes + 3 * (size_t)frame, moves[3][2];
    float costs[3][2], squared_errors[3][2], least = 0,
                                             radius = lattice->fit->tolerance / lattice->step;
    for (int axis = 0; axis < 3; axis++) {
        ValueCost cost = value_cost(lattice->track, &channels[axis], frame);
        least += cost_in_bits(&cost, 0);
        for (int side = 0; side < 2; side++) {
            int32_t corner = round_steps(floorf(exact.raw[axis])) + side;
            float error = (float)corner - exact.raw[axis];
            moves[axis][side] = corner - node[axis];
            costs[axis][side] = cost_in_bits(&cost, moves[axis][side]);
            squared_errors[axis][side] = error * error;
        }
    }
    int best = -1;
    for (int corner = 0; corner < 8; corner++) {
        int x = corner & 1, y = corner >> 1 & 1, z = corner >> 2;
        float bits = costs[0][x] + costs[1][y] + costs[2][z];
        if (squared_errors[0][x] + squared_errors[1][y] + squared_errors[2][z] <= radius * radius &&
            bits < least) {
            least = bits;
            best = corner;
        }
    }
    for (int axis = 0; axis < 3 && best >= 0; axis++) {
        node[axis] += moves[axis][best >> axis & 1];
        channels[axis].values[frame] += moves[axis][best >> axis & 1];
    }
}

// `all_nodes` is vertices x frames x 3, and `residual_scales` is working space for three channels.
static void fit_vertex(const VertexLattice *lattice, int vertex, int32_t *all_nodes,
                       float *residual_scales) {
    Track *track = lattice->track;
    int frames = lattice->frames, back = choose_reference(lattice, vertex);
    track->references[vertex] = back;
    const vec3s *exact = displacements_of(lattice, vertex);
    int32_t *nodes = all_nodes + 3 * (size_t)vertex * (size_t)frames;
    const int32_t *reference = nodes - 3 * (size_t)back * (size_t)frames;
    // A duplicate must follow its reference exactly, or a seam would open.
    bool is_duplicate = back && !memcmp(exact, exact - (size_t)back * (size_t)frames,
                                        (size_t)frames * sizeof *exact);

    Channel *channels = track->channels + 3 * vertex;
    for (int axis = 0; axis < 3; axis++) {
        channels[axis].mode = LOPEI_CHANNEL_MOVING;
        channels[axis].exponent = lattice->exponent;
        channels[axis].residual_scales = residual_scales + axis * frames;
        for (int frame = 0, i = axis; frame < frames; frame++, i += 3) {
            nodes[i] = is_duplicate ? reference[i] : round_steps(exact[frame].raw[axis]);
            channels[axis].values[frame] = nodes[i] - (back ? reference[i] : 0);
        }
    }
    for (int sweep = 0; !is_duplicate && sweep <= sweep_count(lattice->fit); sweep++) {
        for (int frame = 0; sweep && frame < frames; frame++) {
            bool is_still = (frame > 0 && same_point(exact[frame], exact[frame - 1])) ||
                            (frame + 1 < frames && same_point(exact[frame], exact[frame + 1]));
            if (!is_still)
                improve_node(lattice, vertex, frame, nodes);
        }
        for (int axis = 0; axis < 3; axis++)
            channel_fit_predictor(track, &channels[axis]);
    }
    for (int axis = 0; axis < 3; axis++) {
        channel_collapse_constant(track, &channels[axis]);
        channels[axis].residual_scales = NULL;
    }
}

Track fit_vertices(Arena *arena, const ClipFit *fit) {
    int vertices = fit->rig->quantized.mesh.vertex_count, frames = fit->frame_count;
    Track track = track_new(arena, vertices, 3, frames, fit->restart_interval);
    track.references = NEW(arena, int, vertices);
    VertexLattice lattice = {.fit = fit, .track = &track, .frames = frames, .vertices = vertices};
    // The longest step at which the middle of a cell is still within the tolerance of its corners.
    float unit = fit->rig->quantization.unit;
    lattice.exponent = LOPEI_MAX_EXPONENT / 2;
    while (lopei_channel_step(unit, lattice.exponent) * sqrtf(3) / 2 > fit->tolerance)
        lattice.exponent--;
    lattice.step = lopei_channel_step(unit, lattice.exponent);

    Arena work = {0};
    sample_displacements(&work, &lattice);
    find_neighbours(&work, &lattice);
    int32_t *nodes = arena_new(&work, (size_t)vertices, 3 * (size_t)frames * sizeof *nodes);
    float *residual_scales = NEW(&work, float, 3 * frames);
    for (int v = 0; v < vertices; v++) {
        fit_vertex(&lattice, v, nodes, residual_scales);
        advance_progress(fit->progress, (double)frames / vertices);
    }
    arena_free(&work);
    return track;
}
