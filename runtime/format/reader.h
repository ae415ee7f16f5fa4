/* The packed format (docs/format.md): what its writer and its reader agree on, and the parts of the
 * reader. Not a public header. */
#ifndef LOPE_UNPACK_H
#define LOPE_UNPACK_H

#include "core/character.h"

/* ---- The container ---------------------------------------------------------------------------
 * A file is a run of digits: bytes in a .lope file, characters of LOPEI_ALPHABET in a string. */

#define LOPEI_BINARY_TAG "LOPE"
#define LOPEI_TEXT_TAG "lope"
/* All of printable ASCII that Scratch can tell apart and that its list import leaves alone. */
#define LOPEI_ALPHABET "0123456789abcdefghijklmnopqrstuvwxyz!#$%&'()*+-./:<=>?@[]^_`{}~"

enum {
    LOPEI_TAG_SIZE = 4,
    LOPEI_FORMAT_VERSION = 1,
    LOPEI_BINARY_RADIX = 256,
    LOPEI_TEXT_RADIX = 63,
    LOPEI_CHECK_DIGITS = 4,
    LOPEI_CHECK_MODULUS = 15752951 /* a prime that four digits of either radix can hold */
};

enum { LOPEI_SECTION_CHARACTER = 1, LOPEI_SECTION_GAIT, LOPEI_SECTION_CLIP, LOPEI_SECTION_FRAMES };

static inline uint32_t lopei_check_digit(uint32_t check, uint32_t digit) {
    return (check * 257 + digit + 1) % LOPEI_CHECK_MODULUS;
}

/* ---- Numbers ---------------------------------------------------------------------------------
 * Each belongs to a field, which learns how large its numbers tend to be. Sections start afresh,
 * so they can use the same field for different things. */

enum { LOPEI_FIELD_GENERAL, LOPEI_FIELD_LETTER, LOPEI_FIELD_NAME_LENGTH };
/* The character's. */
enum {
    LOPEI_FIELD_WORD = 3,
    LOPEI_FIELD_PARENT,
    LOPEI_FIELD_REST_TRANSLATION,
    LOPEI_FIELD_REST_ROTATION,
    LOPEI_FIELD_INFLUENCES,
    LOPEI_FIELD_ANCHOR,
    LOPEI_FIELD_OTHER_JOINT,
    LOPEI_FIELD_WEIGHT,
    LOPEI_FIELD_FROM_ANCHOR,
    LOPEI_FIELD_FROM_VERTEX,
    LOPEI_FIELD_FIRST_CORNER,
    LOPEI_FIELD_NEXT_CORNER,
    LOPEI_FIELD_COLOUR,
    LOPEI_FIELD_WIDTH
};
/* A clip's and a gait's. */
enum {
    LOPEI_FIELD_MODE = 3, /* six of them */
    LOPEI_FIELD_STEP = 9,
    LOPEI_FIELD_SLOPE, /* two */
    LOPEI_FIELD_LEADER = 12,
    LOPEI_FIELD_FIRST_VALUE,
    LOPEI_FIELD_SECOND_VALUE,
    LOPEI_FIELD_RESIDUAL, /* twelve */
    LOPEI_FIELD_GAIT_COUNT = 27,
    LOPEI_FIELD_GAIT_LEFT,
    LOPEI_FIELD_GAIT_RIGHT,
    LOPEI_FIELD_GAIT_JOINT,
    LOPEI_FIELD_GAIT_FLAT,
    LOPEI_FIELD_COUNT
};

enum {
    LOPEI_LEVELS = 24,                          /* a number has fewer bits than this */
    LOPEI_MAX_NUMBER = (1 << LOPEI_LEVELS) - 2, /* unsigned; a signed one reaches half of it */
    LOPEI_WIDTHS_A_HEIGHT = 1000,               /* the unit of a line's width */
    LOPEI_MAX_NAME = 1000,                      /* bytes */
    LOPEI_MIDDLE_LETTER = 'm',                  /* a name's bytes are counted from it */
    LOPEI_JOINT_WORDS = 29
};

#define LOPEI_LEAST_RANGE ((uint64_t)1 << 40) /* times any radix, it is still exact in a double */

/* How often a field's numbers have stopped at each level, and gone past it. */
typedef uint32_t lopei_tallies[LOPEI_FIELD_COUNT][LOPEI_LEVELS][2];

/* The usual name of a part of the body, for `word` from 1 to LOPEI_JOINT_WORDS. */
const char *lopei_joint_word(int word);

/* ---- Channels --------------------------------------------------------------------------------
 * One coordinate of a joint or a vertex through a clip, as a whole number of steps. */

enum { LOPEI_CHANNEL_ZERO, LOPEI_CHANNEL_CONSTANT, LOPEI_CHANNEL_MOVING };
enum { LOPEI_HAS_POSES = 1, LOPEI_HAS_SCALES = 2, LOPEI_HAS_POSITIONS = 4 };
enum { LOPEI_LOOP_EXACT = 3 }; /* a closed loop whose last frame is not stored */
enum {
    LOPEI_USUAL_SLOPE = 4, /* the first slope is counted from this: motion goes on as it was */
    LOPEI_MAX_SLOPE = 16,
    LOPEI_MAX_EXPONENT = 120, /* of a step, in half octaves */
    LOPEI_RESTART_UNIT = 256  /* restarts lie this many frames apart, times a power of two */
};

typedef struct lopei_channel {
    int32_t value, change, earlier_change; /* in steps: now, and its last two differences */
    uint32_t spread;                       /* 16 times the recent size of its residuals */
    float step;
    int8_t slopes[2]; /* quarters of the last two differences that the next is expected to be */
    uint8_t mode;
} lopei_channel;

/* The field of a channel's mode, where `slot` counts the channels of its joint or vertex. */
static inline int lopei_mode_field(int slot, int previous_mode) {
    return LOPEI_FIELD_MODE + (slot / 3 == 1 ? 3 : 0) + previous_mode;
}

float lopei_channel_step(float unit, int exponent);
/* What a moving channel's next value is expected to be. */
int32_t lopei_expected_value(const lopei_channel *channel);
/* The field of its next residual, `age` frames into a section. */
int lopei_residual_field(const lopei_channel *channel, int age);
/* Moves it on a frame. A section starts with the channel's first four members at zero. */
void lopei_advance_channel(lopei_channel *channel, int32_t residual, int age);
/* The rotation of three numbers, each about an angle in radians while that is small. */
lope_quat lopei_rotation_of(lope_vec3 numbers);

/* ---- Reading --------------------------------------------------------------------------------- */

/* Goes through a file twice: to measure, with no memory in `room`, and then to build. Once `status`
 * is an error every number reads as 0, so a caller need only ask before it trusts or repeats. */
typedef struct lopei_reader {
    const unsigned char *at, *section_end, *file_end;
    uint32_t radix, check;
    int overrun; /* digits asked for beyond the section's end */
    uint64_t code, range;
    lopei_tallies tallies;
    lope_status status;

    lopei_room room;
    lope_character *character; /* only its counts while measuring */
    float unit;                /* metres */
    int root_reach;            /* how many joints there are up to the last root */
    const char *last_name;
    int last_name_length;
    lopei_channel *joint_channels, *vertex_channels; /* working space; NULL while measuring */
    uint32_t *leaders;                               /* a vertex each, likewise */
    bool has_vertex_room;
} lopei_reader;

/* Checks the tag and the version. */
void lopei_open_file(lopei_reader *reader, const void *file, size_t size);
/* Moves to the next section, passing any of unknown kinds. It must be of this kind, or for 0 there
 * must be none. */
bool lopei_open_section(lopei_reader *reader, int kind);
/* Marks the file as damaged unless `holds`, and says whether all is still well. */
bool lopei_require(lopei_reader *reader, bool holds);

/* A number below `count`, all being equally likely. */
uint32_t lopei_read_uniform(lopei_reader *reader, uint32_t count);
/* A number that must be at most `limit`. */
int lopei_read_number(lopei_reader *reader, int field, int limit);
int lopei_read_signed(lopei_reader *reader, int field);
float lopei_read_real(lopei_reader *reader);
/* Takes room for a name and reads it. NULL while measuring. */
const char *lopei_read_name(lopei_reader *reader);

/* Reads the character's section into `plan` and the room, and says whether a gait follows. */
bool lopei_read_character(lopei_reader *reader, lope_character *plan);
void lopei_read_clip(lopei_reader *reader, int index);
/* Reads `count` poses, the last thing in their section, into `keys`: lopei_channel_count floats
 * each. It is NULL while measuring. */
void lopei_read_poses(lopei_reader *reader, float *keys, int count);
/* Reads the gait's section, which is open. NULL while measuring. */
struct lopei_gait *lopei_read_gait(lopei_reader *reader);

#endif
