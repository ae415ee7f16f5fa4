// A range coder in radix 256 or 63, and the container around it.
#include "pack/writer.h"

#include "base/maths.h"

#include <string.h>

static void add_digit(Writer *writer, uint32_t digit) {
    buffer_byte(&writer->file, is_text(writer) ? (unsigned)LOPEI_ALPHABET[digit] : digit);
}

static void add_checked_digit(Writer *writer, uint32_t digit) {
    writer->check = lopei_check_digit(writer->check, digit);
    add_digit(writer, digit);
}

static void open_section(Writer *writer) {
    writer->digits.size = 0;
    writer->range = 1;
    writer->last_name = "";
    memset(writer->tallies, 0, sizeof writer->tallies);
}

Writer *writer_new(Arena *arena, bool text) {
    Writer *writer = NEW(arena, Writer, 1);
    writer->file.arena = writer->digits.arena = arena;
    writer->radix = text ? LOPEI_TEXT_RADIX : LOPEI_BINARY_RADIX;
    buffer_text(&writer->file, text ? LOPEI_TEXT_TAG : LOPEI_BINARY_TAG);
    add_digit(writer, LOPEI_FORMAT_VERSION);
    open_section(writer);
    return writer;
}

// Adds to the low end of the range, carrying as far as need be.
static void raise_low_end(Writer *writer, uint64_t amount) {
    for (size_t i = writer->digits.size; amount && i--;) {
        amount += writer->digits.data[i];
        writer->digits.data[i] = (uint8_t)(amount % writer->radix);
        amount /= writer->radix;
    }
}

// Drops every digit that it can, such that whatever follows the rest still lies in the range.
static void trim_digits(Writer *writer) {
    const uint8_t *end = writer->digits.data + writer->digits.size;
    uint64_t tail = 0, span = 1, rise = 0;
    size_t dropped = 0;
    while (dropped < writer->digits.size) {
        tail += span * *(end - 1 - dropped);
        span *= writer->radix;
        uint64_t to_round = (span - tail) % span;
        if (to_round + span > writer->range)
            break;
        rise = to_round;
        dropped++;
    }
    raise_low_end(writer, rise);
    writer->digits.size -= dropped;
}

void end_section(Writer *writer, int kind) {
    trim_digits(writer);
    add_checked_digit(writer, (uint32_t)kind);
    uint64_t length = writer->digits.size, place = 1;
    uint64_t half = is_text(writer) ? LOPEI_TEXT_RADIX / 2 : LOPEI_BINARY_RADIX / 2;
    while (place * half <= length)
        place *= half;
    for (; place; place /= half)
        add_checked_digit(writer, (uint32_t)(length / place % half + (place > 1 ? half : 0)));
    for (size_t i = 0; i < length; i++)
        add_checked_digit(writer, writer->digits.data[i]);
    place = 1;
    for (int i = 1; i < LOPEI_CHECK_DIGITS; i++)
        place *= writer->radix;
    for (; place; place /= writer->radix)
        add_digit(writer, (uint32_t)(writer->check / place % writer->radix));
    open_section(writer);
}

static uint64_t share_of_range(Writer *writer, uint64_t count) {
    for (; writer->range < LOPEI_LEAST_RANGE; writer->range *= writer->radix)
        buffer_byte(&writer->digits, 0);
    return writer->range / count;
}

void write_uniform(Writer *writer, uint32_t value, uint32_t count) {
    writer->range = share_of_range(writer, count);
    raise_low_end(writer, value * writer->range);
}

static void write_past(Writer *writer, uint32_t tally[2], bool past) {
    uint64_t stops = 2 * (uint64_t)tally[0] + 1, passes = 2 * (uint64_t)tally[1] + 1;
    uint64_t bound = share_of_range(writer, stops + passes) * stops;
    raise_low_end(writer, past ? bound : 0);
    writer->range = past ? writer->range - bound : bound;
    tally[past]++;
}

void write_number(Writer *writer, int field, int64_t number) {
    if (number < 0 || number > LOPEI_MAX_NUMBER) {
        writer->overflowed = true;
        return;
    }
    int level = 0;
    for (; (number + 1) >> (level + 1); level++)
        write_past(writer, writer->tallies[field][level], true);
    write_past(writer, writer->tallies[field][level], false);
    write_uniform(writer, (uint32_t)(number + 1) - (1u << level), 1u << level);
}

void write_signed(Writer *writer, int field, int64_t number) {
    write_number(writer, field, number < 0 ? -2 * number - 1 : 2 * number);
}

// A number as mantissa / 2^halvings, in lowest terms.
typedef struct Real {
    int64_t mantissa;
    int halvings;
} Real;

static Real split_real(double value, int bits) {
    int exponent;
    frexp(value, &exponent);
    Real real = {.halvings = clamp_int(bits - exponent, 0, LOPEI_MAX_EXPONENT / 2)};
    real.mantissa = (int64_t)fmax(-1e9, fmin(ldexp(value, real.halvings), 1e9));
    for (; real.halvings && real.mantissa % 2 == 0; real.halvings--)
        real.mantissa /= 2;
    return real;
}

float real_of(double value, int bits) {
    Real real = split_real(value, bits);
    return (float)ldexp((double)real.mantissa, -real.halvings);
}

void write_real(Writer *writer, double value, int bits) {
    Real real = split_real(value, bits);
    write_signed(writer, LOPEI_FIELD_GENERAL, real.mantissa);
    write_number(writer, LOPEI_FIELD_GENERAL, real.halvings);
}

void write_name(Writer *writer, const char *name) {
    size_t length = strlen(name), kept = 0;
    // A name past the limit is cut between two characters.
    while (length > LOPEI_MAX_NAME || (length && (name[length] & 0xC0) == 0x80))
        length--;
    while (kept < length && name[kept] == writer->last_name[kept])
        kept++;
    write_number(writer, LOPEI_FIELD_NAME_LENGTH, (int64_t)kept);
    write_number(writer, LOPEI_FIELD_NAME_LENGTH, (int64_t)(length - kept));
    for (size_t i = kept; i < length; i++)
        write_signed(writer, LOPEI_FIELD_LETTER, (unsigned char)name[i] - LOPEI_MIDDLE_LETTER);
    writer->last_name = arena_string(writer->file.arena, name, length);
}
