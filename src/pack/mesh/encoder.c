// Sets up the decoder to be answered, and range codes the answers.
#include "pack/mesh/encoder.h"

#include "pack/mesh/answers.h"
#include "pack/writer.h"
#include "scene/remap.h"

enum {
    // The tolerance of a position is this many quanta. The lattice of corrections is of hexagonal
    // prisms that just fit in it. They are flat, as an error along the normal shows in the shading.
    TOLERANCE_QUANTA = 32,
    NORMAL_STEP = 25,
    ACROSS_STEP = 42,
    ALONG_STEP = 24,
    QUANTUM_BITS = 8,
    MIN_UV_STEPS = 512,        // so that a UV stays well inside a texel of a small image
    REORDERED_COLOUR_STEP = 9, // the flat colours that stand for an image may be off by 4 levels
};

static int answer(lopei_encoder *hooks, int number) {
    MeshEncoder *encoder = (MeshEncoder *)hooks;
    lopei_question question = (lopei_question)number;
    if (question < LOPEI_ASK_IS_COPY)
        return answer_about_face(encoder, question);
    if (question < LOPEI_ASK_SAME_WEIGHTS)
        return answer_about_point(encoder, question);
    if (question < LOPEI_ASK_SAME_MATERIAL)
        return answer_about_weights(encoder, question);
    if (question < LOPEI_ASK_IN_FACE)
        return answer_about_surface(encoder, question);
    return answer_about_order(encoder, question);
}

static void shift_out_byte(MeshEncoder *encoder) {
    bool carries = encoder->low >> 32;
    for (size_t i = encoder->bytes.size; carries && i--;)
        carries = ++encoder->bytes.data[i] == 0;
    buffer_byte(&encoder->bytes, (unsigned)(encoder->low >> 24 & 0xFF));
    encoder->low = (encoder->low & 0xFFFFFF) << 8;
}

static void write_bit(lopei_encoder *hooks, uint32_t chance_of_one, bool bit) {
    MeshEncoder *encoder = (MeshEncoder *)hooks;
    uint32_t bound = (uint32_t)((uint64_t)encoder->range * chance_of_one >> LOPEI_CHANCE_BITS);
    encoder->low += bit ? 0 : bound;
    encoder->range = bit ? bound : encoder->range - bound;
    for (; encoder->range < LOPEI_RANGE_FLOOR; encoder->range <<= 8)
        shift_out_byte(encoder);
}

// The decoder reads zeros past the end, and the range is wide enough for one more byte to do.
static void finish_bytes(MeshEncoder *encoder) {
    encoder->low += LOPEI_RANGE_FLOOR - 1;
    shift_out_byte(encoder);
}

static lopei_mesh_header choose_header(const MeshPlan *plan, MeshTolerance tolerance) {
    const WeldedMesh *welded = &plan->welded;
    const Mesh *mesh = welded->mesh;
    double quantum = tolerance.position / TOLERANCE_QUANTA;
    for (int v = 0; v < mesh->vertex_count; v++)
        quantum = fmax(quantum, glms_vec3_norm(mesh->positions[v]) / (LOPEI_MAX_COORDINATE / 8.0));
    lopei_mesh_header header = {
        .point_count = welded->point_count,
        .face_count = welded->face_count,
        .weight_count = mesh->first_influence ? mesh->first_influence[mesh->vertex_count] : 0,
        .symmetry_count = plan->symmetry.maps.count,
        .keeps_order = plan->keeps_order,
        .has_hard_edges = plan->has_hard_edges,
        .quantum = quantize_real(quantum, QUANTUM_BITS),
        .steps = {NORMAL_STEP, ACROSS_STEP, ALONG_STEP},
        .uv_steps = {1, 1},
        .colour_step = plan->keeps_order ? 1 : REORDERED_COLOUR_STEP,
    };
    for (int i = 0; i < welded->used.images.count; i++) {
        header.uv_steps[0] = max_int(header.uv_steps[0], welded->used.images.items[i]->width);
        header.uv_steps[1] = max_int(header.uv_steps[1], welded->used.images.items[i]->height);
    }
    for (int axis = 0; axis < 2; axis++)
        while (header.uv_steps[axis] < MIN_UV_STEPS)
            header.uv_steps[axis] *= 2;
    return header;
}

// The decoder and the character that it fills. `arena` may be one that only measures.
static void allocate_decoder(lopei_arena *arena, MeshEncoder *encoder, lope_character *counts) {
    lope_character *character = encoder->mesh.character = lopei_allocate_character(arena, counts);
    lopei_allocate_materials(arena, character);
    lopei_allocate_mesh(arena, &encoder->mesh);
}

static void start_decoder(Arena *arena, MeshEncoder *encoder) {
    const MeshPlan *plan = encoder->plan;
    const MaterialsUsed *used = &plan->welded.used;
    encoder->mesh.header = choose_header(plan, encoder->tolerance);
    encoder->mesh.coder.encoder = &encoder->hooks;
    lope_character counts = {
        .joint_count = plan->scene->joint_count,
        .vertex_count =
            plan->keeps_order ? plan->scene->mesh.vertex_count : plan->welded.point_count,
        .influence_count = encoder->mesh.header.weight_count,
        .triangle_count = plan->scene->mesh.triangle_count,
        .material_count = used->materials.count,
        .image_count = used->images.count,
    };
    lopei_arena memory = lopei_arena_in(NULL);
    allocate_decoder(&memory, encoder, &counts);
    memory = lopei_arena_in(arena_new(arena, (size_t)memory.used, 1));
    allocate_decoder(&memory, encoder, &counts);
    for (int i = 0; i < used->materials.count; i++) {
        lope_material *material = &encoder->mesh.character->materials[i];
        material->image = image_number(used, used->materials.items[i].images[IMAGE_BASE]);
        material->emission_image =
            image_number(used, used->materials.items[i].images[IMAGE_EMISSION]);
    }
}

static int *missing_indices(Arena *arena, int count) {
    int *indices = NEW(arena, int, count);
    for (int i = 0; i < count; i++)
        indices[i] = LOPE_NONE;
    return indices;
}

static MeshRemap decoded_order(Arena *arena, const MeshEncoder *encoder) {
    const WeldedMesh *welded = &encoder->plan->welded;
    const lopei_mesh_decoder *mesh = &encoder->mesh;
    int *sources = NEW(arena, int, welded->point_count);
    int *numbers = NEW(arena, int, welded->mesh->vertex_count);
    int *corners = NEW(arena, int, 3 * welded->mesh->triangle_count), *corner = corners;
    for (int p = 0; p < welded->point_count; p++)
        sources[p] = welded->vertex_of[encoder->source_points[p]];
    for (int v = 0; v < welded->mesh->vertex_count; v++)
        numbers[v] = encoder->points[welded->point_of[v]];
    for (int f = 0; f < mesh->face_count; f++)
        for (int half = 0; half < mesh->faces[f].size - 2; half++, corner += 3) {
            corner[0] = encoder->source_corners[lopei_triangle_corner(mesh, f, half, 0)];
            corner[1] = corner_after(corner[0]);
            corner[2] = corner_after(corner[1]);
        }
    return (MeshRemap){.vertex_count = welded->point_count,
                       .vertex_sources = sources,
                       .vertex_numbers = numbers,
                       .triangle_count = welded->mesh->triangle_count,
                       .corner_sources = corners};
}

static MeshEncoder *encoder_new(Arena *arena, const MeshPlan *plan, MeshTolerance tolerance) {
    const WeldedMesh *welded = &plan->welded;
    MeshEncoder *encoder = NEW(arena, MeshEncoder, 1);
    *encoder = (MeshEncoder){
        .hooks = {answer, write_bit},
        .plan = plan,
        .tolerance = tolerance,
        .bytes.arena = arena,
        .range = UINT32_MAX,
        .source_corners = NEW(arena, int, 4 * welded->face_count),
        .source_points = NEW(arena, int, welded->point_count),
        .points = missing_indices(arena, welded->point_count),
        .faces = missing_indices(arena, welded->face_count),
        .map_numbers = NEW(arena, int, plan->symmetry.maps.count),
        .spent_edges = NEW(arena, int, 3 * welded->mesh->triangle_count),
        .amounts = NEW(arena, int, plan->scene->joint_count),
        .offered = NEW(arena, bool, plan->scene->joint_count),
    };
    start_decoder(arena, encoder);
    return encoder;
}

bool encode_mesh(Arena *arena, const MeshPlan *plan, MeshTolerance tolerance,
                 EncodedMesh *encoded) {
    MeshEncoder *encoder = encoder_new(arena, plan, tolerance);
    if (!lopei_decode_mesh(&encoder->mesh))
        return false;
    finish_bytes(encoder);
    *encoded =
        (EncodedMesh){encoder->mesh.header, buffer_bytes(&encoder->bytes), encoder->mesh.character};
    encoded->header.weight_count = encoder->mesh.weight_count;
    return true;
}

// The order depends only on how faces meet, so the coarsest coding finds it, and the fastest.
const Scene *reordered_scene(Arena *arena, const MeshPlan *plan) {
    Arena work = {0};
    float height = plan->scene->height;
    MeshEncoder *encoder = encoder_new(&work, plan, (MeshTolerance){height, height});
    lopei_decode_faces(&encoder->mesh);
    MeshRemap order = decoded_order(&work, encoder);
    Scene *scene = COPY(arena, plan->scene, 1);
    mesh_remap(arena, scene, &order);
    arena_free(&work);
    return scene;
}
