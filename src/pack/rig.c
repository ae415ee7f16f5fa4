// Rounds and writes the skeleton, the vertices and the figure.
#include "pack/rig.h"

#include "pack/joint_names.h"
#include "scene/gait.h"
#include "scene/poser.h"

#include <string.h>

enum {
    HEIGHT_BITS = 16,
    GRAIN_BITS = 23,     // all of them: the caller has chosen short numbers
    COLOUR_MEMORY = 128, // items; a colour from further back is spelled out again
};
// Past this w, a rotation's three numbers change too fast, and its negation takes over.
#define LEAST_W (-0.5f)

// A string keeps the joints that move a vertex or that the gait steers, and those above them.
static void choose_joints(Arena *arena, Rig *rig) {
    const Scene *scene = rig->source;
    const Mesh *mesh = &scene->mesh;
    int count = scene->joint_count;
    bool *sought = NEW(arena, bool, count), *kept = NEW(arena, bool, count);
    if (scene->gait)
        gait_mark_joints(scene->gait, sought);
    for (int i = 0; count && mesh->vertex_count && i < mesh->first_influence[mesh->vertex_count];
         i++)
        kept[mesh->influences[i].joint] = true;
    for (int j = count - 1; j >= 0; j--) {
        sought[j] |= !rig->text || !mesh->vertex_count;
        kept[j] |= sought[j];
        if (kept[j] && scene->joints[j].parent != NO_JOINT)
            kept[scene->joints[j].parent] = true;
    }
    rig->source_joint = NEW(arena, int, count);
    rig->packed_joint = NEW(arena, int, count);
    rig->sought = NEW(arena, bool, count);
    for (int j = 0; j < count; j++) {
        int packed = rig->packed_joint[j] = kept[j] ? rig->rounded.joint_count++ : NO_JOINT;
        if (kept[j]) {
            rig->source_joint[packed] = j;
            rig->sought[packed] = sought[j];
        }
    }
}

// The three numbers of a rotation, or with `sign` -1 those of its negation, which turns alike.
static vec3s numbers_of(versors rotation, float sign) {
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

// Each joint is rounded under its rounded parent, so that errors do not add up along a limb.
static void write_joints(Arena *arena, Writer *writer, Rig *rig, const Poser *bind) {
    int count = rig->rounded.joint_count, word = 0;
    Joint *joints = rig->rounded.joints = NEW(arena, Joint, count);
    rig->rest = NEW(arena, mat4s, count);
    rig->turn = NEW(arena, versors, count);
    const JointName *names = joint_names(arena, rig->source, rig->text);
    for (int j = 0; j < count; j++) {
        int from = rig->source_joint[j];
        const Joint *source = &rig->source->joints[from];
        write_signed(writer, LOPEI_FIELD_WORD, names[from].word - word - 1);
        word = names[from].word;
        if (!word)
            write_name(writer, names[from].spelled);
        int parent = source->parent == NO_JOINT ? NO_JOINT : rig->packed_joint[source->parent];
        write_number(writer, LOPEI_FIELD_PARENT, j - 1 - parent);

        mat4s above = parent == NO_JOINT ? glms_mat4_identity() : rig->rest[parent];
        vec3s offset = matrix_point(glms_mat4_inv(above), poser_joint(bind, from));
        versors exact = source->rest.rotation;
        if (parent != NO_JOINT)
            exact = unit_product(glms_quat_conjugate(rig->turn[parent]), exact);
        vec3s numbers = numbers_of(exact, exact.w < 0 ? -1 : 1);

        Transform rest = TRANSFORM_IDENTITY;
        rest.translation =
            write_steps(writer, LOPEI_FIELD_REST_TRANSLATION, offset, rig->grain.unit);
        numbers = write_steps(writer, LOPEI_FIELD_REST_ROTATION, numbers, rig->grain.rotation_step);
        lope_quat rotation = lopei_rotation_of((lope_vec3){numbers.x, numbers.y, numbers.z});
        rest.rotation = (versors){{rotation.x, rotation.y, rotation.z, rotation.w}};
        joints[j] = (Joint){.name = source->name, .parent = parent, .rest = rest};
        rig->rest[j] = glms_mat4_mul(above, transform_matrix(rest));
        rig->turn[j] = unit_product(glms_quat_conjugate(exact), rest.rotation);
    }
}

// Weights become whole numbers, the heaviest being 2^bits, and those that round to 0 go.
static void round_influences(Arena *arena, Rig *rig) {
    const Mesh *source = &rig->source->mesh;
    Mesh *mesh = &rig->rounded.mesh;
    mesh->first_influence = NEW(arena, int, mesh->vertex_count + 1);
    if (!rig->rounded.joint_count || !mesh->vertex_count)
        return;
    mesh->influences = NEW(arena, Influence, source->first_influence[mesh->vertex_count]);
    int count = 0;
    for (int v = 0; v < mesh->vertex_count; v++) {
        int first = source->first_influence[v];
        for (int i = first; i < source->first_influence[v + 1]; i++) {
            float share = fminf(source->influences[i].weight / source->influences[first].weight, 1);
            float weight = roundf(ldexpf(share, rig->grain.weight_bits));
            if (weight > 0)
                mesh->influences[count++] =
                    (Influence){rig->packed_joint[source->influences[i].joint], weight};
        }
        mesh->first_influence[v + 1] = count;
    }
}

// Writes a vertex's whole weights, makes them sum to 1, and gives its anchor.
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

static void write_vertices(Arena *arena, Writer *writer, Rig *rig, const Poser *bind) {
    Mesh *mesh = &rig->rounded.mesh;
    mesh->positions = NEW(arena, vec3s, mesh->vertex_count);
    float unit = rig->grain.unit;
    int anchor = NO_JOINT, offset[3] = {0, 0, 0};
    for (int v = 0; v < mesh->vertex_count; v++) {
        int previous = anchor;
        if (rig->rounded.joint_count)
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

// The colours of the `earlier` items of its list lie `stride` bytes apart before this one.
static void write_colour(Writer *writer, const uint32_t *colour, int earlier, size_t stride) {
    for (int back = 1; back <= min_int(earlier, COLOUR_MEMORY); back++)
        if (!memcmp(colour, (const char *)colour - (size_t)back * stride, sizeof *colour)) {
            write_number(writer, LOPEI_FIELD_COLOUR, back);
            return;
        }
    write_number(writer, LOPEI_FIELD_COLOUR, 0);
    write_uniform(writer, *colour & 0xFFFFFF, 1u << 24);
}

static void write_figure(Writer *writer, const Mesh *mesh, float height) {
    int64_t corner = 0;
    for (int i = 0; i < mesh->line_count; i++) {
        const lope_line *line = &mesh->lines[i];
        write_corners(writer, line->ends, 2, &corner);
        write_colour(writer, &line->colour, i, sizeof *line);
        write_number(writer, LOPEI_FIELD_WIDTH,
                     round_steps(line->width / height * LOPEI_WIDTHS_A_HEIGHT));
    }
    for (int i = 0; i < mesh->quad_count; i++) {
        write_corners(writer, mesh->quads[i].corners, 4, &corner);
        write_colour(writer, &mesh->quads[i].colour, i, sizeof(lope_quad));
    }
    for (int i = 0; i < mesh->triangle_count; i++) {
        write_corners(writer, mesh->triangles[i].corners, 3, &corner);
        write_colour(writer, &mesh->triangles[i].colour, i, sizeof(lope_triangle));
    }
}

Rig write_rig(Arena *arena, Writer *writer, const Scene *scene, Grain grain) {
    const Mesh *mesh = &scene->mesh;
    Rig rig = {.source = scene, .text = is_text(writer), .grain = grain};
    rig.rounded.mesh.vertex_count = mesh->vertex_count;
    rig.rounded.height = real_of(scene->height, HEIGHT_BITS);
    choose_joints(arena, &rig);
    round_influences(arena, &rig);

    const int counts[] = {
        scene->gait != NULL,
        scene->clip_count,
        rig.rounded.joint_count,
        mesh->vertex_count,
        rig.rounded.mesh.first_influence[mesh->vertex_count],
        mesh->line_count,
        mesh->quad_count,
        mesh->triangle_count,
    };
    for (int i = 0; i < COUNT_OF(counts); i++)
        write_number(writer, LOPEI_FIELD_GENERAL, counts[i]);
    write_real(writer, scene->height, HEIGHT_BITS);
    write_real(writer, grain.unit, GRAIN_BITS);
    write_real(writer, grain.rotation_step, GRAIN_BITS);
    write_number(writer, LOPEI_FIELD_GENERAL, grain.weight_bits);

    Poser bind = poser_new(arena, scene);
    write_joints(arena, writer, &rig, &bind);
    write_vertices(arena, writer, &rig, &bind);
    write_figure(writer, mesh, scene->height);
    return rig;
}

void rig_channels(const Rig *rig, int joint, const Transform *pose, float channels[9]) {
    const Joint *rounded = &rig->rounded.joints[joint];
    Transform local = pose[rig->source_joint[joint]];
    vec3s shift = glms_vec3_sub(local.translation,
                                rig->source->joints[rig->source_joint[joint]].rest.translation);
    versors rotation = glms_quat_mul(local.rotation, rig->turn[joint]);
    if (rounded->parent != NO_JOINT) {
        versors back = glms_quat_conjugate(rig->turn[rounded->parent]);
        shift = glms_quat_rotatev(back, shift);
        rotation = glms_quat_mul(back, rotation);
    }
    rotation = unit_product(glms_quat_conjugate(rounded->rest.rotation), rotation);
    lope_quat before = lopei_rotation_of((lope_vec3){channels[3], channels[4], channels[5]});
    float sign =
        glms_quat_dot(rotation, (versors){{before.x, before.y, before.z, before.w}}) < 0 ? -1 : 1;
    if (sign * rotation.w < LEAST_W)
        sign = -sign;
    vec3s numbers = numbers_of(rotation, sign);
    for (int axis = 0; axis < 3; axis++) {
        channels[axis] = shift.raw[axis];
        channels[3 + axis] = numbers.raw[axis];
        channels[6 + axis] = local.scale.raw[axis] - 1;
    }
}
