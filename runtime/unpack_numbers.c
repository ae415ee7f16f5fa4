/* From a file's digits to its sections, and through a range decoder to the numbers in them. */
#include "unpack.h"

#include <string.h>

/* The decoder looks this far past the digits that decide a section's last number. */
enum { LOPE_MAX_OVERRUN = 10 };

static bool stop_reading(lope_reader *reader, lope_status why) {
    if (reader->status == LOPE_OK)
        reader->status = why;
    return false;
}

bool lope_require(lope_reader *reader, bool holds) {
    return holds ? reader->status == LOPE_OK : stop_reading(reader, LOPE_ERROR_DAMAGED);
}

/* ---- The container -------------------------------------------------------------------------- */

static uint32_t next_digit(lope_reader *reader) {
    if (reader->at == reader->file_end)
        return stop_reading(reader, LOPE_ERROR_CUT);
    unsigned char byte = *reader->at++;
    if (reader->radix == LOPE_BINARY_RADIX)
        return byte;
    const char *alphabet = LOPE_ALPHABET;
    for (uint32_t digit = 0; digit < LOPE_TEXT_RADIX; digit++)
        if (alphabet[digit] == (char)byte)
            return digit;
    return stop_reading(reader, LOPE_ERROR_DAMAGED);
}

static uint32_t next_checked_digit(lope_reader *reader) {
    uint32_t digit = next_digit(reader);
    reader->check = lope_check_digit(reader->check, digit);
    return digit;
}

/* Steps past `bytes` if they come next. */
static bool pass_bytes(lope_reader *reader, const char *bytes, size_t count) {
    if ((size_t)(reader->file_end - reader->at) < count || memcmp(reader->at, bytes, count) != 0)
        return false;
    reader->at += count;
    return true;
}

/* A string may come with what an editor or a C literal adds: a BOM, white space and a NUL. */
static bool open_string(lope_reader *reader) {
    pass_bytes(reader, "\xEF\xBB\xBF", 3);
    while (reader->at < reader->file_end && *reader->at <= ' ')
        reader->at++;
    while (reader->at < reader->file_end && reader->file_end[-1] <= ' ')
        reader->file_end--;
    return pass_bytes(reader, LOPE_TEXT_TAG, LOPE_TAG_SIZE);
}

void lope_open_file(lope_reader *reader, const void *file, size_t size) {
    reader->at = (const unsigned char *)(file ? file : "");
    reader->file_end = reader->at + (file ? size : 0);
    if (pass_bytes(reader, LOPE_BINARY_TAG, LOPE_TAG_SIZE)) {
        reader->radix = LOPE_BINARY_RADIX;
    } else if (open_string(reader)) {
        reader->radix = LOPE_TEXT_RADIX;
    } else {
        stop_reading(reader, LOPE_ERROR_NOT_LOPE);
        return;
    }
    uint32_t version = next_digit(reader);
    if (version != LOPE_FORMAT_VERSION)
        stop_reading(reader, version ? LOPE_ERROR_VERSION : LOPE_ERROR_DAMAGED);
}

/* Checks the section at `at` and steps past it. Returns its kind, and where its contents start. */
static uint32_t pass_section(lope_reader *reader, const unsigned char **contents) {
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
    for (int i = 0; i < LOPE_CHECK_DIGITS; i++)
        stored = stored * reader->radix + next_digit(reader);
    lope_require(reader, stored == reader->check);
    return kind;
}

bool lope_open_section(lope_reader *reader, int kind) {
    if (reader->status != LOPE_OK)
        return false;
    if (reader->section_end)
        reader->at = reader->section_end + LOPE_CHECK_DIGITS;
    const unsigned char *contents = NULL;
    uint32_t found = 0;
    while (found < LOPE_SECTION_CHARACTER || found > LOPE_SECTION_FRAMES) {
        if (!kind && reader->at == reader->file_end)
            return true;
        found = pass_section(reader, &contents);
        if (reader->status != LOPE_OK)
            return false;
    }
    reader->at = contents;
    reader->overrun = 0;
    reader->code = 0;
    reader->range = 1;
    reader->last_name_length = 0;
    memset(reader->tallies, 0, sizeof reader->tallies);
    return lope_require(reader, found == (uint32_t)kind);
}

/* ---- The range decoder ---------------------------------------------------------------------- */

/* Cuts the range into `count` equal shares, and gives the size of one. */
static uint64_t share_of_range(lope_reader *reader, uint64_t count) {
    while (reader->range < LOPE_LEAST_RANGE) {
        reader->code *= reader->radix;
        reader->range *= reader->radix;
        if (reader->at < reader->section_end)
            reader->code += next_digit(reader);
        else
            lope_require(reader, ++reader->overrun <= LOPE_MAX_OVERRUN);
    }
    return reader->range / count;
}

uint32_t lope_read_uniform(lope_reader *reader, uint32_t count) {
    if (reader->status != LOPE_OK)
        return 0;
    reader->range = share_of_range(reader, count);
    uint64_t value = reader->code / reader->range;
    reader->code %= reader->range;
    return lope_require(reader, value < count) ? (uint32_t)value : 0;
}

/* Whether a number goes past a level. The odds are those seen so far, plus a half on each side. */
static bool goes_past(lope_reader *reader, uint32_t tally[2]) {
    uint64_t stops = 2 * (uint64_t)tally[0] + 1, passes = 2 * (uint64_t)tally[1] + 1;
    uint64_t bound = share_of_range(reader, stops + passes) * stops;
    bool past = reader->code >= bound;
    reader->code -= past ? bound : 0;
    reader->range = past ? reader->range - bound : bound;
    tally[past]++;
    return past;
}

int lope_read_number(lope_reader *reader, int field, int limit) {
    int level = 0;
    while (reader->status == LOPE_OK && goes_past(reader, reader->tallies[field][level]))
        lope_require(reader, ++level < LOPE_LEVELS);
    int number = (1 << level) - 1 + (int)lope_read_uniform(reader, 1u << level);
    return lope_require(reader, number <= limit) ? number : 0;
}

int lope_read_signed(lope_reader *reader, int field) {
    int number = lope_read_number(reader, field, LOPE_MAX_NUMBER);
    return number % 2 ? -(number + 1) / 2 : number / 2;
}

float lope_read_real(lope_reader *reader) {
    int mantissa = lope_read_signed(reader, LOPE_FIELD_GENERAL);
    int halvings = lope_read_number(reader, LOPE_FIELD_GENERAL, LOPE_MAX_EXPONENT / 2);
    return (float)mantissa / (float)((uint64_t)1 << halvings);
}

const char *lope_read_name(lope_reader *reader) {
    int kept = lope_read_number(reader, LOPE_FIELD_NAME_LENGTH, reader->last_name_length);
    int length = kept + lope_read_number(reader, LOPE_FIELD_NAME_LENGTH, LOPE_MAX_NAME - kept);
    char *name = (char *)lope_take(&reader->room, (uint64_t)length + 1, 1);
    for (int i = 0; i < length; i++) {
        int letter =
            i < kept ? 0 : LOPE_MIDDLE_LETTER + lope_read_signed(reader, LOPE_FIELD_LETTER);
        if (name)
            name[i] = i < kept ? reader->last_name[i] : (char)letter;
    }
    reader->last_name = name;
    reader->last_name_length = length;
    return name;
}
