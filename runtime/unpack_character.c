/* The character's section: skeleton, vertices and their weights, lines and faces. */
#include "unpack.h"

#include "algebra.h"

#include <string.h>

const char *lope_joint_word(int word) {
    const char *name = "Hips\0Spine\0Spine1\0Spine2\0Neck\0Head\0HeadTop_End\0"
                       "LeftShoulder\0LeftArm\0LeftForeArm\0LeftHand\0"
                       "RightShoulder\0RightArm\0RightForeArm\0RightHand\0"
                       "LeftUpLeg\0LeftLeg\0LeftFoot\0LeftToeBase\0LeftToe_End\0"
                       "RightUpLeg\0RightLeg\0RightFoot\0RightToeBase\0RightToe_End\0"
                       "LeftHandMiddle1\0LeftHandMiddle4\0RightHandMiddle1\0RightHandMiddle4";
    while (--word)
        name += strlen(name) + 1;
    return name;
}

static lope_vec3 read_steps(lope_reader *reader, int field, float step) {
    float numbers[3];
    for (int axis = 0; axis < 3; axis++)
        numbers[axis] = (float)lope_read_signed(reader, field) * step;
    return lope_v3(numbers[0], numbers[1], numbers[2]);
}

static void read_joints(lope_reader *reader, float rotation_step) {
    lope_character *character = reader->character;
    int word = 0;
    for (int j = 0; j < character->joint_count; j++) {
        word += 1 + lope_read_signed(reader, LOPE_FIELD_WORD);
        if (!lope_require(reader, word >= 0 && word <= LOPE_JOINT_WORDS))
            return;
        const char *name = word ? lope_joint_word(word) : lope_read_name(reader);
        int parent = j - 1 - lope_read_number(reader, LOPE_FIELD_PARENT, j);
        lope_transform rest;
        rest.translation = read_steps(reader, LOPE_FIELD_REST_TRANSLATION, reader->unit);
        rest.rotation =
            lope_rotation_of(read_steps(reader, LOPE_FIELD_REST_ROTATION, rotation_step));
        rest.scale = lope_v3(1, 1, 1);
        if (parent == LOPE_NONE)
            reader->root_reach = j + 1;
        if (!reader->room.start)
            continue;
        character->joint_names[j] = name;
        character->parents[j] = parent;
        lope_set_channels(character, character->rest, j, rest);
    }
}

/* Reads a vertex's influences, and gives its anchor: the heaviest joint, or LOPE_NONE. */
static int read_influences(lope_reader *reader, int vertex, int anchor, float full_weight) {
    lope_character *character = reader->character;
    int first = (int)character->first_influence[vertex];
    int count = lope_read_number(reader, LOPE_FIELD_INFLUENCES, character->influence_count - first);
    character->first_influence[vertex + 1] = (uint32_t)(first + count);
    if (!count)
        return LOPE_NONE;

    lope_influence *influences = character->influences + first;
    float sum = 0;
    for (int i = 0; i < count; i++) {
        int joint =
            anchor + lope_read_signed(reader, i ? LOPE_FIELD_OTHER_JOINT : LOPE_FIELD_ANCHOR);
        if (!lope_require(reader, joint >= 0 && joint < character->joint_count))
            return LOPE_NONE;
        anchor = i ? anchor : joint;
        influences[i].joint = (uint32_t)joint;
        influences[i].weight =
            i ? (float)lope_read_number(reader, LOPE_FIELD_WEIGHT, (int)full_weight) : full_weight;
        sum += influences[i].weight;
    }
    for (int i = 0; i < count; i++)
        influences[i].weight /= sum;
    return anchor;
}

static void read_vertices(lope_reader *reader, float full_weight) {
    lope_character *character = reader->character;
    /* The rest pose in model space, in room that lope_finish will fill afresh. */
    lope_mat4 *rest = character->inverse_bind;
    lope_plain_kernels().model(character, character->rest, rest);
    int anchor = LOPE_NONE;
    int64_t offset[3] = {0, 0, 0}; /* units from the anchor */
    for (int v = 0; v < character->vertex_count && reader->status == LOPE_OK; v++) {
        int previous = anchor;
        if (character->joint_count)
            anchor = read_influences(reader, v, anchor, full_weight);
        bool goes_on = anchor == previous;
        float position[3];
        for (int axis = 0; axis < 3; axis++) {
            offset[axis] =
                (goes_on ? offset[axis] : 0) +
                lope_read_signed(reader, goes_on ? LOPE_FIELD_FROM_VERTEX : LOPE_FIELD_FROM_ANCHOR);
            position[axis] = (float)offset[axis] * reader->unit +
                             (anchor == LOPE_NONE ? 0 : rest[anchor].m[12 + axis]);
        }
        memcpy(&character->positions[v], position, sizeof position);
    }
}

/* Reads the corners of a line or face, each counted from the one before. */
static void read_corners(lope_reader *reader, uint32_t *corners, int count, uint32_t *last) {
    for (int i = 0; i < count; i++) {
        *last += (uint32_t)lope_read_signed(reader,
                                            i ? LOPE_FIELD_NEXT_CORNER : LOPE_FIELD_FIRST_CORNER);
        corners[i] = *last;
    }
}

/* A colour is new, or that of one of the `earlier` items, which lie `stride` bytes apart. */
static void read_colour(lope_reader *reader, uint32_t *colour, int earlier, size_t stride) {
    size_t back = (size_t)lope_read_number(reader, LOPE_FIELD_COLOUR, earlier);
    if (back)
        memcpy(colour, (const char *)colour - back * stride, sizeof *colour);
    else
        *colour = lope_read_uniform(reader, 1u << 24);
}

static void read_figure(lope_reader *reader) {
    lope_character *character = reader->character;
    uint32_t corner = 0;
    for (int i = 0; i < character->line_count; i++) {
        lope_line *line = &character->lines[i];
        read_corners(reader, line->ends, 2, &corner);
        read_colour(reader, &line->colour, i, sizeof *line);
        line->width = (float)lope_read_number(reader, LOPE_FIELD_WIDTH, LOPE_MAX_NUMBER) *
                      character->height / (float)LOPE_WIDTHS_A_HEIGHT;
    }
    for (int i = 0; i < character->quad_count; i++) {
        read_corners(reader, character->quads[i].corners, 4, &corner);
        read_colour(reader, &character->quads[i].colour, i, sizeof(lope_quad));
    }
    for (int i = 0; i < character->triangle_count; i++) {
        read_corners(reader, character->triangles[i].corners, 3, &corner);
        read_colour(reader, &character->triangles[i].colour, i, sizeof(lope_triangle));
    }
}

static int read_count(lope_reader *reader, int limit) {
    return lope_read_number(reader, LOPE_FIELD_GENERAL, limit);
}

bool lope_read_character(lope_reader *reader, lope_character *plan) {
    bool has_gait = read_count(reader, 1);
    plan->clip_count = read_count(reader, LOPE_MAX_NUMBER);
    plan->joint_count = read_count(reader, LOPE_MAX_JOINTS);
    plan->vertex_count = read_count(reader, LOPE_MAX_NUMBER);
    plan->influence_count = read_count(reader, LOPE_MAX_NUMBER);
    plan->line_count = read_count(reader, LOPE_MAX_NUMBER);
    plan->quad_count = read_count(reader, LOPE_MAX_NUMBER);
    plan->triangle_count = read_count(reader, LOPE_MAX_NUMBER);
    reader->character = lope_place_character(&reader->room, plan);
    reader->character->height = lope_read_real(reader);
    reader->unit = lope_read_real(reader);
    float rotation_step = lope_read_real(reader);
    float full_weight = (float)(1 << read_count(reader, LOPE_LEVELS - 1));
    lope_require(reader, reader->character->height > 0 && reader->unit > 0);

    reader->joint_channels = (lope_channel *)lope_take(
        &reader->room, 9 * (uint64_t)plan->joint_count, sizeof(lope_channel));
    read_joints(reader, rotation_step);
    if (reader->room.start && reader->status == LOPE_OK) {
        read_vertices(reader, full_weight);
        read_figure(reader);
    }
    return has_gait;
}
