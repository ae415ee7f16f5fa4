/* The reader of each kind of section. The section must be open. */
#ifndef LOPE_FORMAT_SECTIONS_H
#define LOPE_FORMAT_SECTIONS_H

#include "format/reader.h"

/* The numbers that open the character's section, beyond those that a lope_character keeps. */
typedef struct lopei_character_format {
    bool has_gait;       /* a gait's section follows */
    float unit;          /* metres: the base of every quantization step */
    float rotation_step; /* of the rest pose's rotations */
    int weight_bits;     /* a vertex's heaviest weight is 2 to this power */
} lopei_character_format;

/* Reads only those opening numbers, with the counts and the height into `header`. */
LOPEI_PRIVATE lopei_character_format lopei_read_character_header(lopei_reader *reader,
                                                                 lope_character *header);
/* Reads the counts into `header` and the rest into the arena. Returns whether a gait follows. */
LOPEI_PRIVATE bool lopei_read_character(lopei_reader *reader, lope_character *header);
/* Version 2's end of the character's section, and the mesh's and images' sections after it. */
LOPEI_PRIVATE void lopei_read_mesh(lopei_reader *reader);
LOPEI_PRIVATE void lopei_read_clip(lopei_reader *reader, int index);
/* Opens and reads the moves' section, if there is one, and the gait's. NULL while measuring. */
LOPEI_PRIVATE struct lopei_gait *lopei_read_gait(lopei_reader *reader);

#endif
