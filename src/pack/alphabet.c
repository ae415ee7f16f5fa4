// The delta string's alphabet.
#include "pack/alphabet.h"

#include "base/text.h"

// Ranges of capitals, and the offset from each to its lower case. Latin letters take one byte;
// after them come the Greek, Cyrillic and Armenian ones that have no decomposed form.
static const struct LetterRange {
    uint32_t first, last, to_lower_case;
} LETTER_RANGES[] = {
    {'A', 'Z', 32},     {0x391, 0x3A1, 32}, {0x3A3, 0x3A9, 32}, {0x410, 0x418, 32},
    {0x41A, 0x42F, 32}, {0x402, 0x402, 80}, {0x404, 0x406, 80}, {0x408, 0x40B, 80},
    {0x40F, 0x40F, 80}, {0x531, 0x556, 48},
};

void alphabet_write(Buffer *text, int32_t number) {
    if (number == 0) {
        buffer_byte(text, '.');
    } else if (number < -ALPHABET_MAX_VALUE || number > ALPHABET_MAX_VALUE) {
        buffer_printf(text, "(%ld)", (long)number);
    } else {
        uint32_t index = (uint32_t)(number < 0 ? -number : number) - 1;
        const struct LetterRange *range = LETTER_RANGES;
        for (; index > range->last - range->first; range++)
            index -= range->last - range->first + 1;
        buffer_utf8(text, range->first + index + (number < 0 ? range->to_lower_case : 0));
    }
}

static bool read_brackets(const char **text, int32_t *number) {
    bool negative = (*text)[1] == '-';
    const char *digits = *text + 1 + negative, *at = digits;
    int64_t value = 0;
    while (*at >= '0' && *at <= '9' && value <= INT32_MAX)
        value = 10 * value + (*at++ - '0');
    if (at == digits || *at != ')' || value > INT32_MAX)
        return false;
    *number = (int32_t)(negative ? -value : value);
    *text = at + 1;
    return true;
}

static bool find_letter(uint32_t letter, int32_t *number) {
    int32_t value = 1;
    for (const struct LetterRange *range = LETTER_RANGES;
         range < LETTER_RANGES + COUNT_OF(LETTER_RANGES); range++) {
        uint32_t length = range->last - range->first + 1;
        uint32_t as_capital = letter - range->first, as_small = as_capital - range->to_lower_case;
        if (as_capital < length || as_small < length) {
            *number =
                as_capital < length ? value + (int32_t)as_capital : -value - (int32_t)as_small;
            return true;
        }
        value += (int32_t)length;
    }
    return false;
}

bool alphabet_read(const char **text, int32_t *number) {
    if (**text == '(')
        return read_brackets(text, number);
    const char *after = *text;
    uint32_t letter = text_next(&after);
    *number = 0;
    if (letter != '.' && !find_letter(letter, number))
        return false;
    *text = after;
    return true;
}
