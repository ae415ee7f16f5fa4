/* Finds and checks a file's sections, and range decodes the numbers in them. */
#include "format/reader.h"

#include <string.h>

/* The decoder looks this far past the digits that decide a section's last number. */
enum { LOPEI_MAX_OVERRUN = 10 };

static bool stop_reading(lopei_reader *reader, lope_status why) {
    if (reader->status == LOPE_OK)
        reader->status = why;
    return false;
}

bool lopei_require(lopei_reader *reader, bool holds) {
    return holds ? reader->status == LOPE_OK : stop_reading(reader, LOPE_ERROR_DAMAGED);
}

/* ---- The container -------------------------------------------------------------------------- */

static uint32_t next_digit(lopei_reader *reader) {
    if (reader->at == reader->file_end)
        return stop_reading(reader, LOPE_ERROR_CUT);
    unsigned char byte = *reader->at++;
    if (reader->radix == LOPEI_BINARY_RADIX)
        return byte;
    const char *alphabet = LOPEI_ALPHABET;
    for (uint32_t digit = 0; digit < LOPEI_TEXT_RADIX; digit++)
        if (alphabet[digit] == (char)byte)
            return digit;
    return stop_reading(reader, LOPE_ERROR_DAMAGED);
}

static uint32_t next_checked_digit(lopei_reader *reader) {
    uint32_t digit = next_digit(reader);
    reader->check = lopei_update_checksum(reader->check, digit);
    return digit;
}

/* Steps past `bytes` if they come next. */
static bool skip_bytes(lopei_reader *reader, const char *bytes, size_t count) {
    if ((size_t)(reader->file_end - reader->at) < count || memcmp(reader->at, bytes, count) != 0)
        return false;
    reader->at += count;
    return true;
}

/* A string may come with what an editor or a C literal adds: a BOM, white space and a NUL. */
static bool open_string(lopei_reader *reader) {
    skip_bytes(reader, "\xEF\xBB\xBF", 3);
    while (reader->at < reader->file_end && *reader->at <= ' ')
        reader->at++;
    while (reader->at < reader->file_end && reader->file_end[-1] <= ' ')
        reader->file_end--;
    return skip_bytes(reader, LOPEI_TEXT_TAG, LOPEI_TAG_SIZE);
}

void lopei_open_file(lopei_reader *reader, const void *file, size_t size) {
    reader->at = (const unsigned char *)(file ? file : "");
    reader->file_end = reader->at + (file ? size : 0);
    if (skip_bytes(reader, LOPEI_BINARY_TAG, LOPEI_TAG_SIZE)) {
        reader->radix = LOPEI_BINARY_RADIX;
    } else if (open_string(reader)) {
        reader->radix = LOPEI_TEXT_RADIX;
    } else {
        stop_reading(reader, LOPE_ERROR_NOT_LOPE);
        return;
    }
    uint32_t latest =
        reader->radix == LOPEI_BINARY_RADIX ? LOPEI_MESH_VERSION : LOPEI_FORMAT_VERSION;
    reader->version = next_digit(reader);
    reader->check = lopei_first_checksum(reader->version);
    if (!reader->version || reader->version > latest)
        stop_reading(reader, reader->version ? LOPE_ERROR_VERSION : LOPE_ERROR_DAMAGED);
}

/* Checks the section at `at` and steps past it. Returns its kind, and where its contents start. */
static uint32_t skip_section(lopei_reader *reader, const unsigned char **contents) {
    uint32_t kind = next_checked_digit(reader), half = reader->radix / 2, digit;
    uint64_t length = 0;
    do {
        digit = next_checked_digit(reader);
        length = length * half + digit % half;
        if (length > (uint64_t)(reader->file_end - reader->at))
            return stop_reading(reader, LOPE_ERROR_CUT);
    } while (digit >= half);

    *contents = reader->at;
    while (length--)
        next_checked_digit(reader);
    reader->section_end = reader->at;
    uint32_t stored = 0;
    for (int i = 0; i < LOPEI_CHECK_DIGITS; i++)
        stored = stored * reader->radix + next_digit(reader);
    lopei_require(reader, stored == reader->check);
    return kind;
}

bool lopei_open_section(lopei_reader *reader, int kind) {
    if (reader->status != LOPE_OK)
        return false;
    if (reader->section_end)
        reader->at = reader->section_end + LOPEI_CHECK_DIGITS;
    const unsigned char *contents = NULL;
    uint32_t found = 0;
    while (found < LOPEI_SECTION_CHARACTER ||
           (found > LOPEI_SECTION_FRAMES && found != (uint32_t)kind)) {
        if (!kind && reader->at == reader->file_end)
            return true;
        found = skip_section(reader, &contents);
        if (reader->status != LOPE_OK)
            return false;
    }
    reader->at = contents;
    reader->overrun = 0;
    reader->code = 0;
    reader->range = 1;
    reader->last_name_length = 0;
    memset(reader->tallies, 0, sizeof reader->tallies);
    return lopei_require(reader, found == (uint32_t)kind);
}

/* ---- The range decoder ---------------------------------------------------------------------- */

/* Renormalises, and returns the size of one of `count` equal parts of the range. */
static uint64_t divide_range(lopei_reader *reader, uint64_t count) {
    while (reader->range < LOPEI_MIN_RANGE) {
        reader->code *= reader->radix;
        reader->range *= reader->radix;
        if (reader->at < reader->section_end)
            reader->code += next_digit(reader);
        else
            lopei_require(reader, ++reader->overrun <= LOPEI_MAX_OVERRUN);
    }
    return reader->range / count;
}

uint32_t lopei_read_uniform(lopei_reader *reader, uint32_t count) {
    if (reader->status != LOPE_OK)
        return 0;
    reader->range = divide_range(reader, count);
    uint64_t value = reader->code / reader->range;
    reader->code %= reader->range;
    return lopei_require(reader, value < count) ? (uint32_t)value : 0;
}

/* Whether a number goes past a level of its Exp-Golomb code. The probability is the
 * Krichevsky-Trofimov estimate: the counts so far, plus a half on each side. */
static bool read_level_bit(lopei_reader *reader, uint32_t tally[2]) {
    uint64_t stops = 2 * (uint64_t)tally[0] + 1, passes = 2 * (uint64_t)tally[1] + 1;
    uint64_t bound = divide_range(reader, stops + passes) * stops;
    bool past = reader->code >= bound;
    reader->code -= past ? bound : 0;
    reader->range = past ? reader->range - bound : bound;
    tally[past]++;
    return past;
}

int lopei_read_number(lopei_reader *reader, int field, int limit) {
    int level = 0;
    while (reader->status == LOPE_OK && read_level_bit(reader, reader->tallies[field][level]))
        lopei_require(reader, ++level < LOPEI_LEVELS);
    int number = (1 << level) - 1 + (int)lopei_read_uniform(reader, 1u << level);
    return lopei_require(reader, number <= limit) ? number : 0;
}

int lopei_read_signed(lopei_reader *reader, int field) {
    int number = lopei_read_number(reader, field, LOPEI_MAX_NUMBER);
    /* Zigzag order: 0, -1, 1, -2, 2... */
    return number % 2 ? -(number + 1) / 2 : number / 2;
}

float lopei_read_real(lopei_reader *reader) {
    int mantissa = lopei_read_signed(reader, LOPEI_FIELD_GENERAL);
    int halvings = lopei_read_number(reader, LOPEI_FIELD_GENERAL, LOPEI_MAX_EXPONENT / 2);
    return (float)mantissa / (float)((uint64_t)1 << halvings);
}

const char *lopei_read_name(lopei_reader *reader) {
    int kept = lopei_read_number(reader, LOPEI_FIELD_NAME_LENGTH, reader->last_name_length);
    int length = kept + lopei_read_number(reader, LOPEI_FIELD_NAME_LENGTH, LOPEI_MAX_NAME - kept);
    char *name = (char *)lopei_allocate(&reader->arena, (uint64_t)length + 1, 1);
    for (int i = 0; i < length; i++) {
        int letter =
            i < kept ? 0 : LOPEI_MIDDLE_LETTER + lopei_read_signed(reader, LOPEI_FIELD_LETTER);
        if (name)
            name[i] = i < kept ? reader->last_name[i] : (char)letter;
    }
    reader->last_name = name;
    reader->last_name_length = length;
    return name;
}
