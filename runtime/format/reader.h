/* Reads a packed file's container, and the range-coded numbers in its sections. */
#ifndef LOPE_FORMAT_READER_H
#define LOPE_FORMAT_READER_H

#include "core/channels.h"
#include "format/constants.h"
#include "format/model.h"

/* Goes through a file twice: to measure, with no memory in `arena`, and then to build. Once
 * `status` is an error every number reads as 0, so callers check it only before they index or loop.
 */
typedef struct lopei_reader {
    const unsigned char *at, *section_end, *file_end;
    uint32_t radix, version, check;
    int overrun;          /* digits asked for beyond the section's end */
    uint64_t code, range; /* the range decoder's state */
    lopei_level_counts tallies;
    lope_status status;

    lopei_arena arena;
    lope_character *character; /* only its counts while measuring */
    float unit;                /* metres: the base of every quantization step */
    const char *last_name;     /* names are front coded: each may reuse the start of the last */
    int last_name_length;
    lopei_channel *joint_channels, *vertex_channels; /* working space; NULL while measuring */
    uint32_t *references; /* for each vertex, how far back its reference is; likewise */
    bool has_vertex_memory;
} lopei_reader;

/* Checks the tag and the version. */
LOPEI_PRIVATE void lopei_open_file(lopei_reader *reader, const void *file, size_t size);
/* Moves to the next section, skipping any of unknown kinds. It must be of this kind, or for 0 there
 * must be none. */
LOPEI_PRIVATE bool lopei_open_section(lopei_reader *reader, int kind);
/* Marks the file as damaged unless `holds`, and returns whether there is no error so far. */
LOPEI_PRIVATE bool lopei_require(lopei_reader *reader, bool holds);

/* A number below `count`, all being equally likely. */
LOPEI_PRIVATE uint32_t lopei_read_uniform(lopei_reader *reader, uint32_t count);
/* A number that must be at most `limit`. */
LOPEI_PRIVATE int lopei_read_number(lopei_reader *reader, int field, int limit);
LOPEI_PRIVATE int lopei_read_signed(lopei_reader *reader, int field);
LOPEI_PRIVATE float lopei_read_real(lopei_reader *reader);
/* Allocates a name and reads it. NULL while measuring. */
LOPEI_PRIVATE const char *lopei_read_name(lopei_reader *reader);

#endif
