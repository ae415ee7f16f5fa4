/* Loading a file: one walk through its sections to measure, and another to build. */
#include "unpack.h"

#include "gait.h"

#include <string.h>

/* Gives the gait, if there is one and this is no measuring walk. */
static lope_gait *read_file(lope_reader *reader, const void *file, size_t size, void *memory,
                            lope_character *plan) {
    memset(reader, 0, sizeof *reader);
    memset(plan, 0, sizeof *plan);
    reader->room = lope_room_in(memory);
    lope_open_file(reader, file, size);
    lope_gait *gait = NULL;
    if (lope_open_section(reader, LOPE_SECTION_CHARACTER) && lope_read_character(reader, plan) &&
        lope_open_section(reader, LOPE_SECTION_GAIT))
        gait = lope_read_gait(reader);
    for (int i = 0; i < plan->clip_count && lope_open_section(reader, LOPE_SECTION_CLIP); i++)
        lope_read_clip(reader, i);
    lope_open_section(reader, 0);
    return gait;
}

lope_status lope_memory_needed(const void *file, size_t file_size, size_t *memory_size) {
    lope_reader reader;
    lope_character plan;
    read_file(&reader, file, file_size, NULL, &plan);
    if (reader.status == LOPE_OK && reader.room.used > SIZE_MAX / 2)
        reader.status = LOPE_ERROR_MEMORY;
    *memory_size = reader.status == LOPE_OK ? (size_t)reader.room.used : 0;
    return reader.status;
}

lope_status lope_load(const void *file, size_t file_size, void *memory, size_t memory_size,
                      lope_character **character) {
    size_t needed;
    lope_status status = lope_memory_needed(file, file_size, &needed);
    *character = NULL;
    if (status != LOPE_OK)
        return status;
    if (!memory || memory_size < needed)
        return LOPE_ERROR_MEMORY;

    lope_reader reader;
    lope_character plan;
    lope_gait *gait = read_file(&reader, file, file_size, memory, &plan);
    if (reader.status != LOPE_OK)
        return reader.status;
    if (!lope_finish(reader.character) || (gait && !lope_finish_gait(reader.character, gait)))
        return LOPE_ERROR_DAMAGED;
    reader.character->gait = gait;
    *character = reader.character;
    return LOPE_OK;
}
