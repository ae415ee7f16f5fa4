// Parses the decimal numbers of every text format. Unlike strtod it ignores the locale, refuses
// "nan" and hexadecimal, and is quick on the short numbers that fill model files.
#ifndef LOPE_READ_TEXT_DECIMAL_H
#define LOPE_READ_TEXT_DECIMAL_H

#include <stdint.h>

typedef enum DecimalMark { DECIMAL_POINT, DECIMAL_POINT_OR_COMMA } DecimalMark;

// Each returns the end of the number that starts at `at`, or NULL if none does.

// Gives the nearest double, going by the first 40 significant digits.
const char *decimal_parse(const char *at, DecimalMark mark, double *value);
// The value stops growing once it has more than ten digits, so it cannot overflow.
const char *decimal_parse_integer(const char *at, int64_t *value);

#endif
