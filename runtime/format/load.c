/* Loading a file: one walk through its sections to measure, and another to build. */
#include "format/reader.h"

#include "walker/gait.h"

#include <string.h>

/* Gives the gait, if there is one and this is no measuring walk. */
static lopei_gait *read_file(lopei_reader *reader, const void *file, size_t size, void *memory,
                             lope_character *plan) {
    memset(reader, 0, sizeof *reader);
    memset(plan, 0, sizeof *plan);
    reader->room = lopei_room_in(memory);
    lopei_open_file(reader, file, size);
    lopei_gait *gait = NULL;
    if (lopei_open_section(reader, LOPEI_SECTION_CHARACTER) && lopei_read_character(reader, plan) &&
        lopei_open_section(reader, LOPEI_SECTION_GAIT))
        gait = lopei_read_gait(reader);
    for (int i = 0; i < plan->clip_count && lopei_open_section(reader, LOPEI_SECTION_CLIP); i++)
        lopei_read_clip(reader, i);
    lopei_open_section(reader, 0);
    return gait;
}

lope_status lope_memory_needed(const void *file, size_t file_size, size_t *memory_size) {
    lopei_reader reader;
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

    lopei_reader reader;
    lope_character plan;
    lopei_gait *gait = read_file(&reader, file, file_size, memory, &plan);
    if (reader.status != LOPE_OK)
        return reader.status;
    if (!lopei_finish(reader.character) || (gait && !lopei_finish_gait(reader.character, gait)))
        return LOPE_ERROR_DAMAGED;
    reader.character->gait = gait;
    *character = reader.character;
    return LOPE_OK;
}
