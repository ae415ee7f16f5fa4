/* Reads the character's section: skeleton, vertices and their weights, lines and faces. */
#include "core/algebra.h"
#include "format/sections.h"

#include <string.h>

static lope_vec3 read_quantized_vec3(lopei_reader *reader, int field, float step) {
    float numbers[3];
    for (int axis = 0; axis < 3; axis++)
        numbers[axis] = (float)lopei_read_signed(reader, field) * step;
    return lopei_v3(numbers[0], numbers[1], numbers[2]);
}

static void read_joints(lopei_reader *reader, float rotation_step) {
    lope_character *character = reader->character;
    int word = 0;
    for (int j = 0; j < character->joint_count; j++) {
        word += 1 + lopei_read_signed(reader, LOPEI_FIELD_WORD);
        if (!lopei_require(reader, word >= 0 && word <= LOPEI_JOINT_WORDS))
            return;
        const char *name = word ? lopei_joint_word(word) : lopei_read_name(reader);
        int parent = j - 1 - lopei_read_number(reader, LOPEI_FIELD_PARENT, j);
        lope_transform rest;
        rest.translation = read_quantized_vec3(reader, LOPEI_FIELD_REST_TRANSLATION, reader->unit);
        rest.rotation = lopei_rotation_from_mrp(
            read_quantized_vec3(reader, LOPEI_FIELD_REST_ROTATION, rotation_step));
        rest.scale = lopei_v3(1, 1, 1);
        if (parent == LOPE_NONE)
            character->root_end = j + 1;
        if (!reader->arena.start)
            continue;
        character->joint_names[j] = name;
        character->parents[j] = parent;
        lopei_set_channels(character, character->rest, j, rest);
    }
}

/* Reads a vertex's influences, and returns its anchor: the heaviest joint, or LOPE_NONE. */
static int read_influences(lopei_reader *reader, int vertex, int anchor, float full_weight) {
    lope_character *character = reader->character;
    int first = (int)character->first_influence[vertex];
    int count =
        lopei_read_number(reader, LOPEI_FIELD_INFLUENCES, character->influence_count - first);
    character->first_influence[vertex + 1] = (uint32_t)(first + count);
    if (!count)
        return LOPE_NONE;

    lope_influence *influences = character->influences + first;
    float sum = 0;
    for (int i = 0; i < count; i++) {
        int joint =
            anchor + lopei_read_signed(reader, i ? LOPEI_FIELD_OTHER_JOINT : LOPEI_FIELD_ANCHOR);
        if (!lopei_require(reader, joint >= 0 && joint < character->joint_count))
            return LOPE_NONE;
        anchor = i ? anchor : joint;
        influences[i].joint = (uint32_t)joint;
        influences[i].weight =
            i ? (float)lopei_read_number(reader, LOPEI_FIELD_WEIGHT, (int)full_weight)
              : full_weight;
        sum += influences[i].weight;
    }
    for (int i = 0; i < count; i++)
        influences[i].weight /= sum;
    return anchor;
}

static void read_vertices(lopei_reader *reader, float full_weight) {
    lope_character *character = reader->character;
    /* The rest pose in model space, in an array that lopei_finish_character overwrites. */
    lope_mat4 *rest = character->inverse_bind;
    lopei_scalar_kernels().model(character, character->rest, rest);
    int anchor = LOPE_NONE;
    int64_t offset[3] = {0, 0, 0}; /* units from the anchor */
    for (int v = 0; v < character->vertex_count && reader->status == LOPE_OK; v++) {
        int previous = anchor;
        if (character->joint_count)
            anchor = read_influences(reader, v, anchor, full_weight);
        bool same_anchor = anchor == previous;
        float position[3];
        for (int axis = 0; axis < 3; axis++) {
            offset[axis] = (same_anchor ? offset[axis] : 0) +
                           lopei_read_signed(reader, same_anchor ? LOPEI_FIELD_FROM_VERTEX
                                                                 : LOPEI_FIELD_FROM_ANCHOR);
            position[axis] = (float)offset[axis] * reader->unit +
                             (anchor == LOPE_NONE ? 0 : rest[anchor].m[12 + axis]);
        }
        memcpy(&character->positions[v], position, sizeof position);
    }
}

/* Reads the corners of a line or face, each relative to the one before. */
static void read_corners(lopei_reader *reader, uint32_t *corners, int count, uint32_t *last) {
    for (int i = 0; i < count; i++) {
        *last += (uint32_t)lopei_read_signed(reader, i ? LOPEI_FIELD_NEXT_CORNER
                                                       : LOPEI_FIELD_FIRST_CORNER);
        corners[i] = *last;
    }
}

/* A colour is new, or that of one of the `earlier` items, which lie `stride` bytes apart. */
static void read_colour(lopei_reader *reader, uint32_t *colour, int earlier, size_t stride) {
    size_t back = (size_t)lopei_read_number(reader, LOPEI_FIELD_COLOUR, earlier);
    if (!back)
        *colour = lopei_read_uniform(reader, 1u << 24);
    else if (stride)
        memcpy(colour, (const char *)colour - back * stride, sizeof *colour);
}

/* While measuring, an item is read into a spare one, and its colour is of no matter. */
static void read_pen_moves(lopei_reader *reader, uint32_t *corner) {
    lope_character *character = reader->character;
    bool builds = reader->arena.start != NULL;
    for (int i = 0; i < character->line_count && reader->status == LOPE_OK; i++) {
        lope_line spare, *line = builds ? &character->lines[i] : &spare;
        read_corners(reader, line->ends, 2, corner);
        read_colour(reader, &line->colour, i, builds ? sizeof *line : 0);
        line->width = (float)lopei_read_number(reader, LOPEI_FIELD_WIDTH, LOPEI_MAX_NUMBER) *
                      character->height / (float)LOPEI_WIDTH_STEPS;
    }
    for (int i = 0; i < character->quad_count && reader->status == LOPE_OK; i++) {
        lope_quad spare, *quad = builds ? &character->quads[i] : &spare;
        read_corners(reader, quad->corners, 4, corner);
        read_colour(reader, &quad->colour, i, builds ? sizeof *quad : 0);
    }
}

static void read_triangles(lopei_reader *reader, uint32_t *corner) {
    lope_character *character = reader->character;
    for (int i = 0; i < character->triangle_count; i++) {
        read_corners(reader, character->triangles[i].corners, 3, corner);
        read_colour(reader, &character->triangles[i].colour, i, sizeof(lope_triangle));
    }
}

static int read_count(lopei_reader *reader, int limit) {
    return lopei_read_number(reader, LOPEI_FIELD_GENERAL, limit);
}

lopei_character_format lopei_read_character_header(lopei_reader *reader, lope_character *header) {
    lopei_character_format format;
    format.has_gait = read_count(reader, 1);
    header->clip_count = read_count(reader, LOPEI_MAX_NUMBER);
    header->joint_count = read_count(reader, LOPEI_MAX_JOINTS);
    header->vertex_count = read_count(reader, LOPEI_MAX_NUMBER);
    header->influence_count = read_count(reader, LOPEI_MAX_NUMBER);
    header->line_count = read_count(reader, LOPEI_MAX_NUMBER);
    header->quad_count = read_count(reader, LOPEI_MAX_NUMBER);
    header->triangle_count = read_count(reader, LOPEI_MAX_NUMBER);
    header->height = lopei_read_real(reader);
    format.unit = lopei_read_real(reader);
    format.rotation_step = lopei_read_real(reader);
    format.weight_bits = read_count(reader, LOPEI_LEVELS - 1);
    return format;
}

bool lopei_read_character(lopei_reader *reader, lope_character *header) {
    lopei_character_format format = lopei_read_character_header(reader, header);
    reader->character = lopei_allocate_character(&reader->arena, header);
    reader->unit = format.unit;
    lopei_require(reader, reader->character->height > 0 && reader->unit > 0);

    reader->joint_channels = (lopei_channel *)lopei_allocate(
        &reader->arena, 9 * (uint64_t)header->joint_count, sizeof(lopei_channel));
    read_joints(reader, format.rotation_step);
    uint32_t corner = 0;
    if (reader->version == LOPEI_MESH_VERSION) {
        read_pen_moves(reader, &corner);
        lopei_read_mesh(reader);
    } else if (reader->arena.start && reader->status == LOPE_OK) {
        read_vertices(reader, (float)(1 << format.weight_bits));
        read_pen_moves(reader, &corner);
        read_triangles(reader, &corner);
    }
    return format.has_gait;
}
