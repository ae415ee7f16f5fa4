/* The packed format (docs/format.md): what its writer and its reader agree on, and the parts of the
 * reader. Not a public header. */
#ifndef LOPE_UNPACK_H
#define LOPE_UNPACK_H

#include "character.h"

/* ---- The container ---------------------------------------------------------------------------
 * A file is a run of digits: bytes in a .lope file, characters of LOPE_ALPHABET in a string. */

#define LOPE_BINARY_TAG "LOPE"
#define LOPE_TEXT_TAG "lope"
/* All of printable ASCII that Scratch can tell apart and that its list import leaves alone. */
#define LOPE_ALPHABET "0123456789abcdefghijklmnopqrstuvwxyz!#$%&'()*+-./:<=>?@[]^_`{}~"

enum {
    LOPE_TAG_SIZE = 4,
    LOPE_FORMAT_VERSION = 1,
    LOPE_BINARY_RADIX = 256,
    LOPE_TEXT_RADIX = 63,
    LOPE_CHECK_DIGITS = 4,
    LOPE_CHECK_MODULUS = 15752951 /* a prime that four digits of either radix can hold */
};

enum { LOPE_SECTION_CHARACTER = 1, LOPE_SECTION_GAIT, LOPE_SECTION_CLIP, LOPE_SECTION_FRAMES };

static inline uint32_t lope_check_digit(uint32_t check, uint32_t digit) {
    return (check * 257 + digit + 1) % LOPE_CHECK_MODULUS;
}

/* ---- Numbers ---------------------------------------------------------------------------------
 * Each belongs to a field, which learns how large its numbers tend to be. Sections start afresh,
 * so they can use the same field for different things. */

enum { LOPE_FIELD_GENERAL, LOPE_FIELD_LETTER, LOPE_FIELD_NAME_LENGTH };
/* The character's. */
enum {
    LOPE_FIELD_WORD = 3,
    LOPE_FIELD_PARENT,
    LOPE_FIELD_REST_TRANSLATION,
    LOPE_FIELD_REST_ROTATION,
    LOPE_FIELD_INFLUENCES,
    LOPE_FIELD_ANCHOR,
    LOPE_FIELD_OTHER_JOINT,
    LOPE_FIELD_WEIGHT,
    LOPE_FIELD_FROM_ANCHOR,
    LOPE_FIELD_FROM_VERTEX,
    LOPE_FIELD_FIRST_CORNER,
    LOPE_FIELD_NEXT_CORNER,
    LOPE_FIELD_COLOUR,
    LOPE_FIELD_WIDTH
};
/* A clip's and a gait's. */
enum {
    LOPE_FIELD_MODE = 3, /* six of them */
    LOPE_FIELD_STEP = 9,
    LOPE_FIELD_SLOPE, /* two */
    LOPE_FIELD_LEADER = 12,
    LOPE_FIELD_FIRST_VALUE,
    LOPE_FIELD_SECOND_VALUE,
    LOPE_FIELD_RESIDUAL, /* twelve */
    LOPE_FIELD_GAIT_COUNT = 27,
    LOPE_FIELD_GAIT_LEFT,
    LOPE_FIELD_GAIT_RIGHT,
    LOPE_FIELD_GAIT_JOINT,
    LOPE_FIELD_GAIT_FLAT,
    LOPE_FIELD_COUNT
};

enum {
    LOPE_LEVELS = 24,                         /* a number has fewer bits than this */
    LOPE_MAX_NUMBER = (1 << LOPE_LEVELS) - 2, /* unsigned; a signed one reaches half of it */
    LOPE_WIDTHS_A_HEIGHT = 1000,              /* the unit of a line's width */
    LOPE_MAX_NAME = 1000,                     /* bytes */
    LOPE_MIDDLE_LETTER = 'm',                 /* a name's bytes are counted from it */
    LOPE_JOINT_WORDS = 29
};

#define LOPE_LEAST_RANGE ((uint64_t)1 << 40) /* times any radix, it is still exact in a double */

/* How often a field's numbers have stopped at each level, and gone past it. */
typedef uint32_t lope_tallies[LOPE_FIELD_COUNT][LOPE_LEVELS][2];

/* The usual name of a part of the body, for `word` from 1 to LOPE_JOINT_WORDS. */
const char *lope_joint_word(int word);

/* ---- Channels --------------------------------------------------------------------------------
 * One coordinate of a joint or a vertex through a clip, as a whole number of steps. */

enum { LOPE_CHANNEL_ZERO, LOPE_CHANNEL_CONSTANT, LOPE_CHANNEL_MOVING };
enum { LOPE_HAS_POSES = 1, LOPE_HAS_SCALES = 2, LOPE_HAS_POSITIONS = 4 };
enum { LOPE_LOOP_EXACT = 3 }; /* a closed loop whose last frame is not stored */
enum {
    LOPE_USUAL_SLOPE = 4, /* the first slope is counted from this: motion goes on as it was */
    LOPE_MAX_SLOPE = 16,
    LOPE_MAX_EXPONENT = 120, /* of a step, in half octaves */
    LOPE_RESTART_UNIT = 256  /* restarts lie this many frames apart, times a power of two */
};

typedef struct lope_channel {
    int32_t value, change, earlier_change; /* in steps: now, and its last two differences */
    uint32_t spread;                       /* 16 times the recent size of its residuals */
    float step;
    int8_t slopes[2]; /* quarters of the last two differences that the next is expected to be */
    uint8_t mode;
} lope_channel;

/* The field of a channel's mode, where `slot` counts the channels of its joint or vertex. */
static inline int lope_mode_field(int slot, int previous_mode) {
    return LOPE_FIELD_MODE + (slot / 3 == 1 ? 3 : 0) + previous_mode;
}

float lope_channel_step(float unit, int exponent);
/* What a moving channel's next value is expected to be. */
int32_t lope_expected_value(const lope_channel *channel);
/* The field of its next residual, `age` frames into a section. */
int lope_residual_field(const lope_channel *channel, int age);
/* Moves it on a frame. A section starts with the channel's first four members at zero. */
void lope_advance_channel(lope_channel *channel, int32_t residual, int age);
/* The rotation of three numbers, each about an angle in radians while that is small. */
lope_quat lope_rotation_of(lope_vec3 numbers);

/* ---- Reading --------------------------------------------------------------------------------- */

/* Goes through a file twice: to measure, with no memory in `room`, and then to build. Once `status`
 * is an error every number reads as 0, so a caller need only ask before it trusts or repeats. */
typedef struct lope_reader {
    const unsigned char *at, *section_end, *file_end;
    uint32_t radix, check;
    int overrun; /* digits asked for beyond the section's end */
    uint64_t code, range;
    lope_tallies tallies;
    lope_status status;

    lope_room room;
    lope_character *character; /* only its counts while measuring */
    float unit;                /* metres */
    int root_reach;            /* how many joints there are up to the last root */
    const char *last_name;
    int last_name_length;
    lope_channel *joint_channels, *vertex_channels; /* working space; NULL while measuring */
    uint32_t *leaders;                              /* a vertex each, likewise */
    bool has_vertex_room;
} lope_reader;

/* Checks the tag and the version. */
void lope_open_file(lope_reader *reader, const void *file, size_t size);
/* Moves to the next section, passing any of unknown kinds. It must be of this kind, or for 0 there
 * must be none. */
bool lope_open_section(lope_reader *reader, int kind);
/* Marks the file as damaged unless `holds`, and says whether all is still well. */
bool lope_require(lope_reader *reader, bool holds);

/* A number below `count`, all being equally likely. */
uint32_t lope_read_uniform(lope_reader *reader, uint32_t count);
/* A number that must be at most `limit`. */
int lope_read_number(lope_reader *reader, int field, int limit);
int lope_read_signed(lope_reader *reader, int field);
float lope_read_real(lope_reader *reader);
/* Takes room for a name and reads it. NULL while measuring. */
const char *lope_read_name(lope_reader *reader);

/* Reads the character's section into `plan` and the room, and says whether a gait follows. */
bool lope_read_character(lope_reader *reader, lope_character *plan);
void lope_read_clip(lope_reader *reader, int index);
/* Reads `count` poses, the last thing in their section, into `keys`: lope_channel_count floats
 * each. It is NULL while measuring. */
void lope_read_poses(lope_reader *reader, float *keys, int count);
/* Reads the gait's section, which is open. NULL while measuring. */
struct lope_gait *lope_read_gait(lope_reader *reader);

#endif
