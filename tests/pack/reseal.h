// Makes the checks of an altered .lope file right again, so that the damage reaches the decoder.
#ifndef LOPE_TESTS_PACK_RESEAL_H
#define LOPE_TESTS_PACK_RESEAL_H

#include <unpack.h>

static inline void reseal(unsigned char *file, size_t size) {
    const unsigned half = LOPE_BINARY_RADIX / 2;
    uint32_t check = 0;
    for (size_t start = LOPE_TAG_SIZE + 1; start + 1 < size;) {
        size_t at = start + 1, length = 0;
        do
            length = length * half + file[at] % half;
        while (file[at++] >= half && at < size && length < size);
        if (length + LOPE_CHECK_DIGITS > size - at)
            return;
        for (; start < at + length; start++)
            check = lope_check_digit(check, file[start]);
        for (int shift = 8 * (LOPE_CHECK_DIGITS - 1); shift >= 0; shift -= 8)
            file[start++] = (unsigned char)(check >> shift);
    }
}

#endif
