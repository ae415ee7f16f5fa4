/* Loads a file: one pass over its sections to measure, and another to build. */
#include "core/finish.h"
#include "format/sections.h"
#include "walker/gait_finish.h"

#include <string.h>

/* Returns the gait; NULL without one, or while measuring. */
static struct lopei_gait *read_file(lopei_reader *reader, const void *file, size_t size,
                                    void *memory, lope_character *header) {
    memset(reader, 0, sizeof *reader);
    memset(header, 0, sizeof *header);
    reader->arena = lopei_arena_in(memory);
    lopei_open_file(reader, file, size);
    struct lopei_gait *gait = NULL;
    if (lopei_open_section(reader, LOPEI_SECTION_CHARACTER) && lopei_read_character(reader, header))
        gait = lopei_read_gait(reader);
    for (int i = 0; i < header->clip_count && lopei_open_section(reader, LOPEI_SECTION_CLIP); i++)
        lopei_read_clip(reader, i);
    lopei_open_section(reader, 0);
    return gait;
}

lope_status lope_memory_needed(const void *file, size_t file_size, size_t *memory_size) {
    lopei_reader reader;
    lope_character header;
    read_file(&reader, file, file_size, NULL, &header);
    if (reader.status == LOPE_OK && reader.arena.used > SIZE_MAX / 2)
        reader.status = LOPE_ERROR_MEMORY;
    *memory_size = reader.status == LOPE_OK ? (size_t)reader.arena.used : 0;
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
    lope_character header;
    struct lopei_gait *gait = read_file(&reader, file, file_size, memory, &header);
    if (reader.status != LOPE_OK)
        return reader.status;
    if (!lopei_finish_character(reader.character) ||
        (gait && !lopei_finish_gait(reader.character, gait)))
        return LOPE_ERROR_DAMAGED;
    reader.character->gait = gait;
    *character = reader.character;
    return LOPE_OK;
}
