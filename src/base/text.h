// Text as people save it, and comparing names. Case is folded for ASCII only, in any locale.
#ifndef LOPE_BASE_TEXT_H
#define LOPE_BASE_TEXT_H

#include "base/buffer.h"

#include <stdbool.h>

// Turns UTF-8, UTF-16 or Latin-1, with or without a BOM, into valid UTF-8 with "\n" line ends.
// A NUL inside becomes U+FFFD, so the string is the whole text. Use it on names from binary files.
char *text_decode(Arena *arena, Bytes bytes);

// Reads one character of valid UTF-8 and steps past it. At the end it returns 0 and stays.
uint32_t text_next(const char **text);

// A copy with every space, tab and line end taken out.
char *text_without_space(Arena *arena, const char *text);

// A copy with "?" for each control character. Names come from strangers' files, and must neither
// break a line nor steer the terminal.
char *text_printable(Arena *arena, const char *text);
// "12,345".
const char *text_with_commas(Arena *arena, size_t number);

bool text_equal_any_case(const char *a, const char *b);
bool text_starts_any_case(const char *text, const char *prefix);
bool text_contains_any_case(const char *text, const char *part);
// Whether all of it matches a pattern in which * is any run of characters and ? is any one.
bool text_matches_any_case(const char *text, const char *pattern);

// Like strcmp, but runs of digits compare as numbers: f2 comes before f10.
int text_compare_naturally(const char *a, const char *b);

#endif
