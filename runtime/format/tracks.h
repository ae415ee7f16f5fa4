/* Decodes tracks, which clips and gaits both hold: a table of channels, then their values by frame.
 */
#ifndef LOPE_FORMAT_TRACKS_H
#define LOPE_FORMAT_TRACKS_H

#include "format/reader.h"

/* The channels of all joints or of all vertices. */
typedef struct lopei_track {
    lopei_channel *channels; /* NULL while measuring */
    int count;
    int width; /* channels of one joint or vertex */
} lopei_track;

/* The track of the joints, for a section with these LOPEI_HAS_ flags. It may be empty. */
LOPEI_PRIVATE lopei_track lopei_joint_track(const lopei_reader *reader, int contents);
/* Likewise of the vertices. Its working memory is allocated when it is first needed. */
LOPEI_PRIVATE lopei_track lopei_vertex_track(lopei_reader *reader, int contents);

/* Reads each channel's mode, step and slopes. Returns one past the last joint whose translation or
 * scale is animated. */
LOPEI_PRIVATE int lopei_read_table(lopei_reader *reader, lopei_track track);
/* Reads the next value of each moving channel, `age` frames into a section. */
LOPEI_PRIVATE void lopei_read_frame(lopei_reader *reader, lopei_track track, int age);

/* The current values of three consecutive channels, dequantized. */
LOPEI_PRIVATE lope_vec3 lopei_dequantize(const lopei_channel *channels);
/* A joint's local transform in the current frame. Its channels are relative to the rest pose. */
LOPEI_PRIVATE lope_transform lopei_track_joint(const lope_character *character, lopei_track track,
                                               int joint);

#endif
