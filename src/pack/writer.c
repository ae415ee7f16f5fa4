// A range coder in radix 256 or 63, and the container around it.
#include "pack/writer.h"

#include "base/maths.h"

#include <string.h>

static void add_digit(Writer *writer, uint32_t digit) {
    buffer_byte(&writer->file, is_text(writer) ? (unsigned)LOPEI_ALPHABET[digit] : digit);
}

static void add_checked_digit(Writer *writer, uint32_t digit) {
    writer->check = lopei_update_checksum(writer->check, digit);
    add_digit(writer, digit);
}

static void open_section(Writer *writer) {
    writer->digits.size = 0;
    writer->range = 1;
    writer->last_name = "";
    memset(writer->tallies, 0, sizeof writer->tallies);
}

Writer *writer_new(Arena *arena, bool text, int version) {
    Writer *writer = NEW(arena, Writer, 1);
    writer->file.arena = writer->digits.arena = arena;
    writer->radix = text ? LOPEI_TEXT_RADIX : LOPEI_BINARY_RADIX;
    buffer_text(&writer->file, text ? LOPEI_TEXT_TAG : LOPEI_BINARY_TAG);
    add_digit(writer, (uint32_t)version);
    writer->check = lopei_first_checksum((uint32_t)version);
    open_section(writer);
    return writer;
}

// Adds to the low end of the range, carrying as far as need be.
static void add_to_low(Writer *writer, uint64_t amount) {
    for (size_t i = writer->digits.size; amount && i--;) {
        amount += writer->digits.data[i];
        // Dividing by a constant is many times faster.
        uint64_t carry = is_text(writer) ? amount / LOPEI_TEXT_RADIX : amount / LOPEI_BINARY_RADIX;
        writer->digits.data[i] = (uint8_t)(amount - carry * writer->radix);
        amount = carry;
    }
}

// Flushes the coder with the fewest digits that decode rightly whatever follows them.
static void trim_digits(Writer *writer) {
    const uint8_t *end = writer->digits.data + writer->digits.size;
    uint64_t tail = 0, span = 1, round_up = 0;
    size_t dropped = 0;
    while (dropped < writer->digits.size) {
        tail += span * *(end - 1 - dropped);
        span *= writer->radix;
        uint64_t to_round = (span - tail) % span;
        if (to_round + span > writer->range)
            break;
        round_up = to_round;
        dropped++;
    }
    add_to_low(writer, round_up);
    writer->digits.size -= dropped;
}

// A section is its kind, its length as a variable-length number, its digits and a checksum.
void write_raw_section(Writer *writer, int kind, Bytes contents) {
    add_checked_digit(writer, (uint32_t)kind);
    uint64_t length = contents.size, digit_value = 1;
    uint64_t half = is_text(writer) ? LOPEI_TEXT_RADIX / 2 : LOPEI_BINARY_RADIX / 2;
    while (digit_value * half <= length)
        digit_value *= half;
    for (; digit_value; digit_value /= half)
        add_checked_digit(writer,
                          (uint32_t)(length / digit_value % half + (digit_value > 1 ? half : 0)));
    for (size_t i = 0; i < length; i++)
        add_checked_digit(writer, contents.data[i]);
    digit_value = 1;
    for (int i = 1; i < LOPEI_CHECK_DIGITS; i++)
        digit_value *= writer->radix;
    for (; digit_value; digit_value /= writer->radix)
        add_digit(writer, (uint32_t)(writer->check / digit_value % writer->radix));
}

void end_section(Writer *writer, int kind) {
    trim_digits(writer);
    write_raw_section(writer, kind, buffer_bytes(&writer->digits));
    open_section(writer);
}

// Renormalises the range, and returns the width of one of `count` equal parts of it.
static uint64_t divide_range(Writer *writer, uint64_t count) {
    for (; writer->range < LOPEI_MIN_RANGE; writer->range *= writer->radix)
        buffer_byte(&writer->digits, 0);
    return writer->range / count;
}

void write_uniform(Writer *writer, uint32_t value, uint32_t count) {
    writer->range = divide_range(writer, count);
    add_to_low(writer, value * writer->range);
}

// Its probability is the Krichevsky-Trofimov estimate from the bits seen so far in this context.
static void write_adaptive_bit(Writer *writer, uint32_t counts[2], bool bit) {
    uint64_t zeros = 2 * (uint64_t)counts[0] + 1, ones = 2 * (uint64_t)counts[1] + 1;
    uint64_t bound = divide_range(writer, zeros + ones) * zeros;
    add_to_low(writer, bit ? bound : 0);
    writer->range = bit ? writer->range - bound : bound;
    counts[bit]++;
}

void write_number(Writer *writer, int field, int64_t number) {
    if (number < 0 || number > LOPEI_MAX_NUMBER) {
        writer->overflowed = true;
        return;
    }
    int level = 0;
    for (; (number + 1) >> (level + 1); level++)
        write_adaptive_bit(writer, writer->tallies[field][level], true);
    write_adaptive_bit(writer, writer->tallies[field][level], false);
    write_uniform(writer, (uint32_t)(number + 1) - (1u << level), 1u << level);
}

void write_signed(Writer *writer, int field, int64_t number) {
    write_number(writer, field, number < 0 ? -2 * number - 1 : 2 * number);
}

// A number as mantissa / 2^halvings, in lowest terms.
typedef struct DyadicNumber {
    int64_t mantissa;
    int shift;
} DyadicNumber;

static DyadicNumber to_dyadic(double value, int bits) {
    int exponent;
    frexp(value, &exponent);
    DyadicNumber real = {.shift = clamp_int(bits - exponent, 0, LOPEI_MAX_EXPONENT / 2)};
    real.mantissa = (int64_t)fmax(-1e9, fmin(ldexp(value, real.shift), 1e9));
    for (; real.shift && real.mantissa % 2 == 0; real.shift--)
        real.mantissa /= 2;
    return real;
}

float quantize_real(double value, int bits) {
    DyadicNumber real = to_dyadic(value, bits);
    return (float)ldexp((double)real.mantissa, -real.shift);
}

void write_real(Writer *writer, double value, int bits) {
    DyadicNumber real = to_dyadic(value, bits);
    write_signed(writer, LOPEI_FIELD_GENERAL, real.mantissa);
    write_number(writer, LOPEI_FIELD_GENERAL, real.shift);
}

void write_name(Writer *writer, const char *name) {
    size_t length = strlen(name), prefix = 0;
    // A name past the limit is cut between two characters.
    while (length > LOPEI_MAX_NAME || (length && (name[length] & 0xC0) == 0x80))
        length--;
    while (prefix < length && name[prefix] == writer->last_name[prefix])
        prefix++;
    write_number(writer, LOPEI_FIELD_NAME_LENGTH, (int64_t)prefix);
    write_number(writer, LOPEI_FIELD_NAME_LENGTH, (int64_t)(length - prefix));
    for (size_t i = prefix; i < length; i++)
        write_signed(writer, LOPEI_FIELD_LETTER, (unsigned char)name[i] - LOPEI_MIDDLE_LETTER);
    writer->last_name = arena_string(writer->file.arena, name, length);
}
