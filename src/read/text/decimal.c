// Decimal text to numbers, by Clinger's fast path: where the digits and the power of ten are both
// exact doubles, one multiplication or division rounds correctly.
#include "read/text/decimal.h"

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    MAX_EXACT_DIGITS = 15, // 10^15 < 2^53
    MAX_EXACT_POWER = 22,  // 5^22 < 2^53
    MAX_DIGITS = 40,       // over twice as many as any double needs
};

// The number digits * 10^exponent.
typedef struct DecimalDigits {
    char digits[MAX_DIGITS]; // without leading zeros
    int count;
    int64_t exponent;
} DecimalDigits;

static bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

const char *decimal_parse_integer(const char *at, int64_t *value) {
    const int64_t saturated = 10000000000;
    bool negative = *at == '-';
    at += negative || *at == '+';
    if (!is_digit(*at))
        return NULL;
    for (*value = 0; is_digit(*at); at++)
        if (*value < saturated)
            *value = *value * 10 + (*at - '0');
    *value = negative ? -*value : *value;
    return at;
}

static double nearest_double(const DecimalDigits *number) {
    static const double powers[MAX_EXACT_POWER + 1] = {
        1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,  1e8,  1e9,  1e10, 1e11,
        1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
    if (number->count > MAX_EXACT_DIGITS || llabs(number->exponent) > MAX_EXACT_POWER) {
        char text[2 * MAX_DIGITS]; // has no decimal mark, so the locale cannot matter
        snprintf(text, sizeof text, "0%.*se%lld", number->count, number->digits,
                 (long long)number->exponent);
        return strtod(text, NULL);
    }
    int64_t integer = 0;
    for (int i = 0; i < number->count; i++)
        integer = integer * 10 + (number->digits[i] - '0');
    double power = powers[llabs(number->exponent)];
    return number->exponent < 0 ? (double)integer / power : (double)integer * power;
}

const char *decimal_parse(const char *at, DecimalMark mark, double *value) {
    DecimalDigits number = {0};
    bool negative = *at == '-', has_digits = false, in_fraction = false;
    for (at += negative || *at == '+';; at++) {
        if (is_digit(*at)) {
            bool dropped = number.count == MAX_DIGITS;
            has_digits = true;
            number.exponent += dropped - in_fraction;
            if (!dropped && (number.count || *at != '0'))
                number.digits[number.count++] = *at;
        } else if (!in_fraction && (*at == '.' || (*at == ',' && mark == DECIMAL_POINT_OR_COMMA))) {
            in_fraction = true;
        } else {
            break;
        }
    }
    int64_t written_exponent = 0;
    if (*at == 'e' || *at == 'E')
        at = decimal_parse_integer(at + 1, &written_exponent);
    number.exponent += written_exponent;
    double magnitude = nearest_double(&number);
    *value = negative ? -magnitude : magnitude;
    return has_digits ? at : NULL;
}
