// Quantizes and writes the skeleton, the vertices and the figure.
#include "pack/quantized_rig.h"

#include "pack/joint_names.h"
#include "pack/track.h"
#include "pack/unpack_mesh.h"
#include "scene/gait.h"
#include "scene/poser.h"

#include <string.h>

enum {
    HEIGHT_BITS = 16,
    STEP_BITS = 23,      // all of them: the caller has chosen short numbers
    COLOUR_WINDOW = 128, // items; a colour from further back is written in full again
};
// Modified Rodrigues parameters grow without bound as w nears -1. Below this, the negated
// quaternion is used.
#define MIN_QUATERNION_W (-0.5f)

// Games look for the head, hands and feet, even where the figure has nothing on them.
static void mark_extremities(const Body *body, const bool *kept, bool *queryable) {
    for (int i = 0; body->found && i <= LIMBS; i++) {
        int joint = i < LIMBS ? body_limb(body, i)->end : body->head;
        if (joint != NO_JOINT && !kept[joint])
            queryable[joint] = true;
    }
}

static void keep_ancestors(const Scene *scene, bool *kept) {
    for (int j = scene->joint_count - 1; j >= 0; j--)
        if (kept[j] && scene->joints[j].parent != NO_JOINT)
            kept[scene->joints[j].parent] = true;
}

// A string keeps the joints that move a vertex or that a game needs, and those above them.
static bool *kept_joints(Arena *arena, const Scene *scene, bool text, bool *queryable) {
    const Mesh *mesh = &scene->mesh;
    int count = scene->joint_count;
    bool *kept = NEW(arena, bool, count);
    if (scene->gait)
        gait_mark_joints(scene->gait, queryable);
    for (int i = 0; count && mesh->vertex_count && i < mesh->first_influence[mesh->vertex_count];
         i++)
        kept[mesh->influences[i].joint] = true;
    keep_ancestors(scene, kept);
    mark_extremities(&scene->body, kept, queryable);
    for (int j = 0; j < count; j++) {
        queryable[j] |= !text || !mesh->vertex_count;
        kept[j] |= queryable[j];
    }
    keep_ancestors(scene, kept);
    return kept;
}

const bool *string_joints(Arena *arena, const Scene *scene) {
    return kept_joints(arena, scene, true, NEW(arena, bool, scene->joint_count));
}

static void choose_joints(Arena *arena, QuantizedRig *rig) {
    int count = rig->source->joint_count;
    bool *queryable = NEW(arena, bool, count);
    const bool *kept = kept_joints(arena, rig->source, rig->text, queryable);
    rig->source_joint = NEW(arena, int, count);
    rig->packed_joint = NEW(arena, int, count);
    rig->queryable = NEW(arena, bool, count);
    for (int j = 0; j < count; j++) {
        rig->packed_joint[j] = NO_JOINT;
        if (!kept[j])
            continue;
        int packed = rig->quantized.joint_count++;
        rig->packed_joint[j] = packed;
        rig->source_joint[packed] = j;
        rig->queryable[packed] = queryable[j];
    }
}

// A rotation's modified Rodrigues parameters (MRP), times 4 so that small ones are radians. With
// `sign` -1, those of the negated quaternion, which is the same rotation.
static vec3s mrp_from_rotation(versors rotation, float sign) {
    return glms_vec3_scale(v3(rotation.x, rotation.y, rotation.z), 4 / (sign + rotation.w));
}

static versors unit_product(versors a, versors b) {
    return glms_quat_normalize(glms_quat_mul(a, b));
}

// Writes a vector as whole steps, and gives what a reader makes of them.
static vec3s write_steps(Writer *writer, int field, vec3s vector, float step) {
    for (int axis = 0; axis < 3; axis++) {
        int32_t steps = step > 0 ? round_steps(vector.raw[axis] / step) : 0;
        write_signed(writer, field, steps);
        vector.raw[axis] = (float)steps * step;
    }
    return vector;
}

// Each joint is quantized relative to its quantized parent, so that errors do not add up along a
// limb.
static void write_joints(Arena *arena, Writer *writer, QuantizedRig *rig, const Poser *bind) {
    int count = rig->quantized.joint_count, word = 0;
    Joint *joints = rig->quantized.joints = NEW(arena, Joint, count);
    rig->rest = NEW(arena, mat4s, count);
    rig->axis_change = NEW(arena, versors, count);
    const JointName *names = joint_names(arena, rig->source, rig->text);
    for (int j = 0; j < count; j++) {
        int from = rig->source_joint[j];
        const Joint *source = &rig->source->joints[from];
        write_signed(writer, LOPEI_FIELD_WORD, names[from].word - word - 1);
        word = names[from].word;
        if (!word)
            write_name(writer, names[from].literal);
        int parent = source->parent == NO_JOINT ? NO_JOINT : rig->packed_joint[source->parent];
        write_number(writer, LOPEI_FIELD_PARENT, j - 1 - parent);

        mat4s parent_rest = parent == NO_JOINT ? glms_mat4_identity() : rig->rest[parent];
        vec3s offset = matrix_point(glms_mat4_inv(parent_rest), poser_joint(bind, from));
        versors exact = source->rest.rotation;
        if (parent != NO_JOINT)
            exact = unit_product(glms_quat_conjugate(rig->axis_change[parent]), exact);
        vec3s mrp = mrp_from_rotation(exact, exact.w < 0 ? -1 : 1);

        Transform rest = TRANSFORM_IDENTITY;
        rest.translation =
            write_steps(writer, LOPEI_FIELD_REST_TRANSLATION, offset, rig->quantization.unit);
        mrp = write_steps(writer, LOPEI_FIELD_REST_ROTATION, mrp, rig->quantization.rotation_step);
        lope_quat rotation = lopei_rotation_from_mrp((lope_vec3){mrp.x, mrp.y, mrp.z});
        rest.rotation = (versors){{rotation.x, rotation.y, rotation.z, rotation.w}};
        joints[j] = (Joint){.name = source->name, .parent = parent, .rest = rest};
        rig->rest[j] = glms_mat4_mul(parent_rest, transform_matrix(rest));
        rig->axis_change[j] = unit_product(glms_quat_conjugate(exact), rest.rotation);
    }
}

// Weights become whole numbers, the largest being 2^bits. Those that round to 0 are dropped.
static void quantize_influences(Arena *arena, QuantizedRig *rig) {
    const Mesh *source = &rig->source->mesh;
    Mesh *mesh = &rig->quantized.mesh;
    mesh->first_influence = NEW(arena, int, mesh->vertex_count + 1);
    if (!rig->quantized.joint_count || !mesh->vertex_count)
        return;
    mesh->influences = NEW(arena, Influence, source->first_influence[mesh->vertex_count]);
    int count = 0;
    for (int v = 0; v < mesh->vertex_count; v++) {
        int first = source->first_influence[v];
        for (int i = first; i < source->first_influence[v + 1]; i++) {
            float ratio = fminf(source->influences[i].weight / source->influences[first].weight, 1);
            float weight = roundf(ldexpf(ratio, rig->quantization.weight_bits));
            if (weight > 0)
                mesh->influences[count++] =
                    (Influence){rig->packed_joint[source->influences[i].joint], weight};
        }
        mesh->first_influence[v + 1] = count;
    }
}

// Writes a vertex's quantized weights and normalises them. Returns its anchor: the joint with the
// largest weight, from which its position is coded.
static int write_influences(Writer *writer, Mesh *mesh, int vertex, int anchor) {
    int count = mesh->first_influence[vertex + 1] - mesh->first_influence[vertex];
    write_number(writer, LOPEI_FIELD_INFLUENCES, count);
    if (!count)
        return NO_JOINT;
    Influence *influences = mesh->influences + mesh->first_influence[vertex];
    write_signed(writer, LOPEI_FIELD_ANCHOR, influences[0].joint - anchor);
    float sum = influences[0].weight;
    for (int i = 1; i < count; i++) {
        write_signed(writer, LOPEI_FIELD_OTHER_JOINT, influences[i].joint - influences[0].joint);
        write_number(writer, LOPEI_FIELD_WEIGHT, (int)influences[i].weight);
        sum += influences[i].weight;
    }
    for (int i = 0; i < count; i++)
        influences[i].weight /= sum;
    return influences[0].joint;
}

static void write_vertices(Arena *arena, Writer *writer, QuantizedRig *rig, const Poser *bind) {
    Mesh *mesh = &rig->quantized.mesh;
    mesh->positions = NEW(arena, vec3s, mesh->vertex_count);
    float unit = rig->quantization.unit;
    int anchor = NO_JOINT, offset[3] = {0, 0, 0};
    for (int v = 0; v < mesh->vertex_count; v++) {
        int previous = anchor;
        if (rig->quantized.joint_count)
            anchor = write_influences(writer, mesh, v, anchor);
        vec3s exact = rig->source->mesh.positions[v], base = v3(0, 0, 0);
        if (anchor != NO_JOINT) {
            base = matrix_origin(rig->rest[anchor]);
            // A vertex on its joint stays on it.
            if (glms_vec3_distance(exact, poser_joint(bind, rig->source_joint[anchor])) < unit / 8)
                exact = base;
        }
        for (int axis = 0; axis < 3; axis++) {
            int steps = round_steps(((double)exact.raw[axis] - base.raw[axis]) / unit);
            if (anchor == previous)
                write_signed(writer, LOPEI_FIELD_FROM_VERTEX, steps - offset[axis]);
            else
                write_signed(writer, LOPEI_FIELD_FROM_ANCHOR, steps);
            offset[axis] = steps;
            mesh->positions[v].raw[axis] = (float)steps * unit + base.raw[axis];
        }
    }
}

static void write_corners(Writer *writer, const uint32_t *corners, int count, int64_t *last) {
    for (int i = 0; i < count; i++) {
        write_signed(writer, i ? LOPEI_FIELD_NEXT_CORNER : LOPEI_FIELD_FIRST_CORNER,
                     corners[i] - *last);
        *last = corners[i];
    }
}

// Writes a colour as a reference back to an equal one, or in full. The colours of the `earlier`
// items of its list lie `stride` bytes apart before this one.
static void write_colour(Writer *writer, const uint32_t *colour, int earlier, size_t stride) {
    for (int to_parent = 1; to_parent <= min_int(earlier, COLOUR_WINDOW); to_parent++)
        if (!memcmp(colour, (const char *)colour - (size_t)to_parent * stride, sizeof *colour)) {
            write_number(writer, LOPEI_FIELD_COLOUR, to_parent);
            return;
        }
    write_number(writer, LOPEI_FIELD_COLOUR, 0);
    write_uniform(writer, *colour & 0xFFFFFF, 1u << 24);
}

static void write_figure(Writer *writer, const Mesh *mesh, float height, bool with_triangles) {
    int64_t corner = 0;
    for (int i = 0; i < mesh->line_count; i++) {
        const lope_line *line = &mesh->lines[i];
        write_corners(writer, line->ends, 2, &corner);
        write_colour(writer, &line->colour, i, sizeof *line);
        write_number(writer, LOPEI_FIELD_WIDTH,
                     round_steps(line->width / height * LOPEI_WIDTH_STEPS));
    }
    for (int i = 0; i < mesh->quad_count; i++) {
        write_corners(writer, mesh->quads[i].corners, 4, &corner);
        write_colour(writer, &mesh->quads[i].colour, i, sizeof(lope_quad));
    }
    for (int i = 0; with_triangles && i < mesh->triangle_count; i++) {
        write_corners(writer, mesh->triangles[i].corners, 3, &corner);
        write_colour(writer, &mesh->triangles[i].colour, i, sizeof(lope_triangle));
    }
}

QuantizedRig write_rig(Arena *arena, Writer *writer, const Scene *scene,
                       RigQuantization quantization, const lope_character *coded) {
    const Mesh *mesh = &scene->mesh;
    QuantizedRig rig = {.source = scene, .text = is_text(writer), .quantization = quantization};
    rig.quantized.mesh.vertex_count = mesh->vertex_count;
    rig.quantized.height = quantize_real(scene->height, HEIGHT_BITS);
    choose_joints(arena, &rig);
    if (coded)
        unpack_vertices(arena, coded, &rig.quantized.mesh);
    else
        quantize_influences(arena, &rig);

    const int counts[] = {
        scene->gait != NULL,
        scene->clip_count,
        rig.quantized.joint_count,
        mesh->vertex_count,
        rig.quantized.joint_count ? rig.quantized.mesh.first_influence[mesh->vertex_count] : 0,
        mesh->line_count,
        mesh->quad_count,
        mesh->triangle_count,
    };
    for (int i = 0; i < COUNT_OF(counts); i++)
        write_number(writer, LOPEI_FIELD_GENERAL, counts[i]);
    write_real(writer, scene->height, HEIGHT_BITS);
    write_real(writer, quantization.unit, STEP_BITS);
    write_real(writer, quantization.rotation_step, STEP_BITS);
    write_number(writer, LOPEI_FIELD_GENERAL, quantization.weight_bits);

    Poser bind = poser_new(arena, scene);
    write_joints(arena, writer, &rig, &bind);
    if (!coded)
        write_vertices(arena, writer, &rig, &bind);
    write_figure(writer, mesh, scene->height, !coded);
    return rig;
}

void rig_channels(const QuantizedRig *rig, int joint, const Transform *pose, float channels[9]) {
    const Joint *quantized = &rig->quantized.joints[joint];
    Transform local = pose[rig->source_joint[joint]];
    vec3s translation = glms_vec3_sub(
        local.translation, rig->source->joints[rig->source_joint[joint]].rest.translation);
    versors rotation = glms_quat_mul(local.rotation, rig->axis_change[joint]);
    if (quantized->parent != NO_JOINT) {
        versors to_parent = glms_quat_conjugate(rig->axis_change[quantized->parent]);
        translation = glms_quat_rotatev(to_parent, translation);
        rotation = glms_quat_mul(to_parent, rotation);
    }
    rotation = unit_product(glms_quat_conjugate(quantized->rest.rotation), rotation);
    lope_quat before = lopei_rotation_from_mrp((lope_vec3){channels[3], channels[4], channels[5]});
    float sign =
        glms_quat_dot(rotation, (versors){{before.x, before.y, before.z, before.w}}) < 0 ? -1 : 1;
    if (sign * rotation.w < MIN_QUATERNION_W)
        sign = -sign;
    vec3s mrp = mrp_from_rotation(rotation, sign);
    for (int axis = 0; axis < 3; axis++) {
        channels[TRANSLATION_SLOT + axis] = translation.raw[axis];
        channels[ROTATION_SLOT + axis] = mrp.raw[axis];
        channels[SCALE_SLOT + axis] = local.scale.raw[axis] - 1;
    }
}
