/* The numbers that define the packed format (docs/reference/format.md). The runtime's reader, the
 * packer and the Scratch player all take them from here. It depends on nothing. */
#ifndef LOPE_FORMAT_CONSTANTS_H
#define LOPE_FORMAT_CONSTANTS_H

#include <stdint.h>

/* ---- The container ---------------------------------------------------------------------------
 * A file is a sequence of digits: bytes in a .lope file, characters of LOPEI_ALPHABET in a string.
 */

#define LOPEI_BINARY_TAG "LOPE"
#define LOPEI_TEXT_TAG "lope"
/* All of printable ASCII that Scratch can tell apart and that its list import leaves alone. */
#define LOPEI_ALPHABET "0123456789abcdefghijklmnopqrstuvwxyz!#$%&'()*+-./:<=>?@[]^_`{}~"

enum {
    LOPEI_TAG_SIZE = 4,
    LOPEI_FORMAT_VERSION = 1, /* of every string, and of any file that needs no more */
    LOPEI_MESH_VERSION = 2,   /* of a file whose mesh has a section of its own */
    LOPEI_BINARY_RADIX = 256,
    LOPEI_TEXT_RADIX = 63,
    LOPEI_CHECK_DIGITS = 4, /* of the checksum that ends each section */
    LOPEI_CHECK_MULTIPLIER = 257,
    LOPEI_CHECK_MODULUS = 15752951 /* a prime that four digits of either radix can hold */
};

enum { LOPEI_SECTION_CHARACTER = 1, LOPEI_SECTION_GAIT, LOPEI_SECTION_CLIP, LOPEI_SECTION_FRAMES };
/* Optional: a reader that does not ask for it skips it. */
enum { LOPEI_SECTION_MOVES = 8 };
/* Only in version 2. Their contents are bytes, and not numbers. */
enum { LOPEI_SECTION_MESH = 16, LOPEI_SECTION_IMAGE };

/* ---- Numbers ---------------------------------------------------------------------------------
 * Each belongs to a field: an adaptive context of the range coder, which learns how large its
 * numbers tend to be. Every section resets them, so sections can use one field for different
 * things. */

enum { LOPEI_FIELD_GENERAL, LOPEI_FIELD_LETTER, LOPEI_FIELD_NAME_LENGTH };
/* The character section's fields. */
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
    LOPEI_FIELD_WIDTH,
    LOPEI_FIELD_CHOICE,
    LOPEI_FIELD_FRACTION
};
/* The clip and gait sections' fields. */
enum {
    LOPEI_FIELD_MODE = 3, /* the first of six */
    LOPEI_FIELD_STEP = 9,
    LOPEI_FIELD_SLOPE, /* the first of two */
    LOPEI_FIELD_REFERENCE = 12,
    LOPEI_FIELD_FIRST_VALUE,
    LOPEI_FIELD_SECOND_VALUE,
    LOPEI_FIELD_RESIDUAL, /* the first of twelve */
    LOPEI_FIELD_GAIT_COUNT = 27,
    LOPEI_FIELD_GAIT_LEFT,
    LOPEI_FIELD_GAIT_RIGHT,
    LOPEI_FIELD_GAIT_JOINT,
    LOPEI_FIELD_GAIT_FLAT,
    LOPEI_FIELD_COUNT
};

enum {
    LOPEI_LEVELS = 24, /* of the Exp-Golomb code: a number has fewer bits */
    LOPEI_MAX_NUMBER = (1 << LOPEI_LEVELS) - 2, /* unsigned; a signed one reaches half of it */
    LOPEI_WIDTH_STEPS = 1000,                   /* steps of line width in the character's height */
    LOPEI_FRACTION_STEPS = 4000,                /* from 0 to 1, in a material */
    LOPEI_MAX_MATERIALS = 65536,
    LOPEI_MAX_NAME = 1000,     /* bytes */
    LOPEI_MIDDLE_LETTER = 'm', /* a name's bytes are stored relative to it */
    LOPEI_JOINT_WORDS = 29     /* names in the dictionary of joints */
};

/* The coder renormalises below this range. Times any radix, it is still exact in a double. */
#define LOPEI_MIN_RANGE ((uint64_t)1 << 40)

/* ---- Channels --------------------------------------------------------------------------------
 * One coordinate of a joint or a vertex through a clip, quantized to whole steps. Each value
 * is predicted from the last two differences, weighted by two coefficients (the "slopes"), and the
 * residual is coded.
 */

enum { LOPEI_CHANNEL_ZERO, LOPEI_CHANNEL_CONSTANT, LOPEI_CHANNEL_MOVING };
enum { LOPEI_HAS_POSES = 1, LOPEI_HAS_SCALES = 2, LOPEI_HAS_POSITIONS = 4 };
enum { LOPEI_LOOP_EXACT = 3 }; /* a closed loop whose last frame is not stored */
enum {
    LOPEI_DEFAULT_SLOPE = 4, /* the first slope is stored relative to this: constant velocity */
    LOPEI_SPREAD_MEMORY = 8, /* frames in the moving average of the residuals */
    LOPEI_MAX_SLOPE = 16,
    LOPEI_MAX_EXPONENT = 120, /* of a step, in half octaves */
    LOPEI_RESTART_UNIT =
        256 /* the predictor's restarts lie this many frames apart, times a power of two */
};

/* ---- The gait ------------------------------------------------------------------------------- */

/* The quantization of a gait's numbers, as steps in one unit. */
#define LOPEI_PHASE_STEPS 128    /* in a cycle, or in a turn of the clips' heading */
#define LOPEI_LENGTH_STEPS 512   /* in the character's height */
#define LOPEI_PITCH_STEPS 16     /* in a radian */
#define LOPEI_ROTATION_STEPS 128 /* in a unit of a quaternion */
#define LOPEI_ANGLE_STEPS 360    /* in a turn of a move's direction, or of its feet */
enum { LOPEI_METHOD_LOCKED, LOPEI_METHOD_UNLOCKED, LOPEI_METHOD_PLAIN };

#endif
