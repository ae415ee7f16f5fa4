// Chooses each next face, and answers the questions about faces and about their source's order.
#include "pack/mesh/answers.h"
#include "pack/quantized_rig.h"

enum { EDGES_COMPARED = 4 }; // where several faces meet at one edge

bool is_image_of(const MeshEncoder *encoder, int source_point, int point) {
    const MeshPlan *plan = encoder->plan;
    vec3s image = matrix_point(plan->symmetry.maps.items[encoder->map],
                               point_position(&plan->welded, encoder->source_points[point]));
    return glms_vec3_distance(image, point_position(&plan->welded, source_point)) <=
           plan->symmetry.reach;
}

static vec3s normal_at(const WeldedMesh *welded, int corner) {
    vec3s at[3];
    for (int i = 0; i < 3; i++, corner = corner_after(corner))
        at[i] = point_position(welded, corner_point(welded, corner));
    return glms_vec3_normalize(
        glms_vec3_cross(glms_vec3_sub(at[1], at[0]), glms_vec3_sub(at[2], at[0])));
}

// Where a source corner is in its face, or -1 if its edge is a quad's diagonal.
static int place_in_face(const WeldedMesh *welded, int corner) {
    const WeldedFace *face = &welded->faces[welded->face_of[corner / 3]];
    int place = face->size - 1;
    while (place >= 0 && face->corners[place] != corner)
        place--;
    return place;
}

static bool is_spent(const MeshEncoder *encoder, int corner) {
    const WeldedMesh *welded = &encoder->plan->welded;
    return encoder->faces[welded->face_of[corner / 3]] != LOPE_NONE ||
           place_in_face(welded, corner) < 0;
}

// The source corner that starts the face beyond a gate, or LOPE_NONE. Of several, that of the face
// that bends the least.
static int corner_beyond(MeshEncoder *encoder, int gate) {
    const WeldedMesh *welded = &encoder->plan->welded;
    int behind = encoder->source_corners[gate], best = LOPE_NONE;
    int from = corner_point(welded, corner_after(behind)), to = corner_point(welded, behind);
    int first = first_edge_between(welded, from, to);
    if (!edge_runs_between(welded, first, from, to))
        return LOPE_NONE;
    int *spent = &encoder->spent_edges[first];
    while (edge_runs_between(welded, first + *spent, from, to) &&
           is_spent(encoder, welded->edges[first + *spent].corner))
        ++*spent;
    for (int i = first + *spent;
         i < first + *spent + EDGES_COMPARED && edge_runs_between(welded, i, from, to); i++) {
        int corner = welded->edges[i].corner;
        if (best == LOPE_NONE ||
            (!is_spent(encoder, corner) &&
             glms_vec3_dot(normal_at(welded, corner), normal_at(welded, behind)) >
                 glms_vec3_dot(normal_at(welded, best), normal_at(welded, behind))))
            best = corner;
    }
    return best;
}

// The source face that has this corner, turned to start at it.
static WeldedFace face_from(const WeldedMesh *welded, int corner) {
    const WeldedFace *face = &welded->faces[welded->face_of[corner / 3]];
    WeldedFace turned = {.size = face->size};
    for (int i = 0, first = place_in_face(welded, corner); i < face->size; i++)
        turned.corners[i] = face->corners[(first + i) % face->size];
    return turned;
}

static void take_face(MeshEncoder *encoder, int corner) {
    const WeldedMesh *welded = &encoder->plan->welded;
    WeldedFace face = face_from(welded, corner);
    encoder->faces[welded->face_of[corner / 3]] = encoder->mesh.face_count;
    for (int i = 0; i < 4; i++)
        encoder->source_corners[4 * encoder->mesh.face_count + i] =
            i < face.size ? face.corners[i] : LOPE_NONE;
}

static bool is_image_face(const MeshEncoder *encoder, int corner, int original) {
    const lopei_mesh_decoder *mesh = &encoder->mesh;
    WeldedFace face = face_from(&encoder->plan->welded, corner);
    if (face.size != mesh->faces[original >> 2].size)
        return false;
    for (int i = 0; i < face.size; i++) {
        int source = corner_point(&encoder->plan->welded, face.corners[i]);
        int point = mesh->edges[original].point, twin = lopei_twin(mesh, point);
        if (i >= 2 && (encoder->points[source] != twin ||
                       (twin == LOPE_NONE && !is_image_of(encoder, source, point))))
            return false;
        original = (mesh->reverses ? lopei_previous_edge : lopei_next_edge)(mesh, original);
    }
    return true;
}

static int start_piece(MeshEncoder *encoder) {
    const MeshPlan *plan = encoder->plan;
    while (encoder->faces[encoder->next_seed] != LOPE_NONE)
        encoder->next_seed++;
    int corner = plan->welded.faces[encoder->next_seed].corners[0];
    take_face(encoder, corner);
    encoder->map = plan->symmetry.map_of[corner_point(&plan->welded, corner)];
    if (encoder->map < 0)
        return 0;
    int *number = &encoder->map_numbers[encoder->map];
    return *number = *number ? *number : encoder->mesh.symmetry_count + 1;
}

static int matrix_entry(const MeshEncoder *encoder, int entry) {
    double value = encoder->plan->symmetry.maps.items[encoder->map].raw[entry % 4][entry / 4];
    return round_steps(entry % 4 == 3 ? value / encoder->mesh.header.quantum
                                      : value * LOPEI_MATRIX_ONE);
}

int answer_about_face(MeshEncoder *encoder, lopei_question question) {
    const lopei_mesh_decoder *mesh = &encoder->mesh;
    const lopei_focus focus = mesh->focus;
    switch (question) {
    case LOPEI_ASK_SYMMETRY:
        return start_piece(encoder);
    case LOPEI_ASK_MATRIX_WHOLE:
    case LOPEI_ASK_MATRIX_REST: {
        int entry = matrix_entry(encoder, focus.item);
        int whole = focus.item % 4 == 3 ? 0 : round_steps((double)entry / LOPEI_MATRIX_ONE);
        return question == LOPEI_ASK_MATRIX_WHOLE ? whole : entry - whole * LOPEI_MATRIX_ONE;
    }
    case LOPEI_ASK_IS_IMAGE:
    case LOPEI_ASK_IS_BORDER: {
        int corner = corner_beyond(encoder, focus.edge);
        bool takes = corner != LOPE_NONE && (question == LOPEI_ASK_IS_BORDER ||
                                             is_image_face(encoder, corner, focus.offer));
        if (takes)
            take_face(encoder, corner);
        return takes == (question == LOPEI_ASK_IS_IMAGE);
    }
    case LOPEI_ASK_IS_QUAD:
        return encoder->source_corners[4 * mesh->face_count + 3] != LOPE_NONE;
    case LOPEI_ASK_JOINS:
        return encoder->points[source_point_at(encoder, focus.edge)] == focus.offer;
    case LOPEI_ASK_IS_OLD:
        return encoder->points[source_point_at(encoder, focus.edge)] != LOPE_NONE;
    case LOPEI_ASK_OLD_POINT:
        return mesh->point_count - 1 - encoder->points[source_point_at(encoder, focus.edge)];
    default: // the diagonal
        return place_in_face(&encoder->plan->welded, encoder->source_corners[4 * focus.face]) % 2;
    }
}

int answer_about_order(MeshEncoder *encoder, lopei_question question) {
    const WeldedMesh *welded = &encoder->plan->welded;
    const lopei_focus focus = encoder->mesh.focus;
    if (question == LOPEI_ASK_POINT)
        return encoder->points[welded->point_of[focus.item]] - focus.offer;
    int face = encoder->faces[welded->face_of[focus.item]];
    switch (question) {
    case LOPEI_ASK_IN_FACE:
        return face == focus.offer;
    case LOPEI_ASK_FACE:
        return face - focus.offer;
    case LOPEI_ASK_HALF:
        return encoder->source_corners[lopei_triangle_corner(&encoder->mesh, face, 0, 0)] / 3 !=
               focus.item;
    case LOPEI_ASK_FIRST_CORNER: // a quad's points all differ, but a triangle's need not
        return encoder->mesh.faces[face].size == 4
                   ? source_point_at(encoder, focus.offer) == corner_point(welded, 3 * focus.item)
                   : encoder->source_corners[focus.offer] == 3 * focus.item;
    case LOPEI_ASK_SAME_VERTEX:
        return (int)welded->mesh->triangles[focus.item].corners[focus.edge] == focus.offer;
    default: // the vertex
        return (int)welded->mesh->triangles[focus.item].corners[focus.edge] - focus.offer;
    }
}
