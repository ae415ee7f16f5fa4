/* Reads a clip's sections. src/pack/clips.c writes them. */
#include "core/algebra.h"
#include "format/sections.h"
#include "format/tracks.h"

#include <string.h>

static void store_frame(const lopei_reader *reader, lopei_clip *clip, int frame, lopei_track joints,
                        lopei_track vertices) {
    const lope_character *character = reader->character;
    for (int j = 0; j < joints.count / joints.width; j++)
        lopei_set_key(character, clip, frame, j, lopei_track_joint(character, joints, j));
    if (!vertices.count)
        return;
    /* A vertex's displacement is relative to that of its reference, an earlier vertex. */
    lope_vec3 *positions = clip->positions + (size_t)frame * (size_t)character->vertex_count;
    for (int v = 0; v < character->vertex_count; v++) {
        positions[v] = lopei_dequantize(vertices.channels + 3 * v);
        if (reader->references[v])
            positions[v] = lopei_add(positions[v], positions[(uint32_t)v - reader->references[v]]);
    }
    for (int v = 0; v < character->vertex_count; v++)
        positions[v] = lopei_add(positions[v], character->positions[v]);
}

/* Makes the last frame a copy of the first, moved by one loop's root motion. */
static void close_loop(const lope_character *character, lopei_clip *clip) {
    int last = clip->frame_count - 1;
    for (int j = 0; clip->has_poses && j < character->joint_count; j++) {
        lope_transform local = lopei_get_key(character, clip, 0, j);
        if (character->parents[j] == LOPE_NONE)
            local.translation = lopei_add(local.translation, clip->travel);
        lopei_set_key(character, clip, last, j, local);
    }
    size_t count = clip->has_positions ? (size_t)character->vertex_count : 0;
    for (size_t v = 0; v < count; v++)
        clip->positions[(size_t)last * count + v] = lopei_add(clip->positions[v], clip->travel);
}

void lopei_read_clip(lopei_reader *reader, int index) {
    lopei_clip header;
    memset(&header, 0, sizeof header);
    header.name = lopei_read_name(reader);
    int stored = 1 + lopei_read_number(reader, LOPEI_FIELD_GENERAL, LOPEI_MAX_NUMBER);
    int restart = LOPEI_RESTART_UNIT << lopei_read_number(reader, LOPEI_FIELD_GENERAL, 16);
    int looping = lopei_read_number(reader, LOPEI_FIELD_GENERAL, LOPEI_LOOP_EXACT);
    int contents = lopei_read_number(reader, LOPEI_FIELD_GENERAL,
                                     LOPEI_HAS_POSES | LOPEI_HAS_SCALES | LOPEI_HAS_POSITIONS);
    bool exact = looping == LOPEI_LOOP_EXACT;
    header.frame_count = stored + exact;
    header.looping = exact ? LOPEI_LOOP_CLOSED : (lopei_looping)looping;
    header.fps = lopei_read_real(reader);
    header.travel.x = lopei_read_real(reader);
    header.travel.y = lopei_read_real(reader);
    header.travel.z = lopei_read_real(reader);

    lopei_track joints = lopei_joint_track(reader, contents),
                vertices = lopei_vertex_track(reader, contents);
    header.has_poses = joints.count > 0;
    header.has_positions = vertices.count > 0;
    header.first_rigid_joint = lopei_read_table(reader, joints);
    /* close_loop will move the roots, even if the stored frames do not. */
    if (exact && lopei_dot(header.travel, header.travel) > 0 &&
        header.first_rigid_joint < reader->character->root_end)
        header.first_rigid_joint = reader->character->root_end;
    lopei_clip *clip = lopei_allocate_clip(&reader->arena, reader->character, index, &header);

    if (!reader->arena.start || !(header.has_poses || header.has_positions)) {
        for (int frame = restart; frame < stored; frame += restart)
            lopei_open_section(reader, LOPEI_SECTION_FRAMES);
        return;
    }
    for (int v = 0; v < vertices.count / 3; v++)
        reader->references[v] = (uint32_t)lopei_read_number(reader, LOPEI_FIELD_REFERENCE, v);
    lopei_read_table(reader, vertices);
    for (int frame = 0; frame < stored && reader->status == LOPE_OK; frame++) {
        if (frame && frame % restart == 0)
            lopei_open_section(reader, LOPEI_SECTION_FRAMES);
        lopei_read_frame(reader, joints, frame % restart);
        lopei_read_frame(reader, vertices, frame % restart);
        store_frame(reader, clip, frame, joints, vertices);
    }
    if (exact)
        close_loop(reader->character, clip);
}
