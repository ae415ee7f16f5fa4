// Recomputes the checksums of an altered .lope file, so that the damage reaches the decoder.
#ifndef LOPE_TESTS_PACK_RESEAL_H
#define LOPE_TESTS_PACK_RESEAL_H

#include "format/reader.h"

static inline void reseal(unsigned char *file, size_t size) {
    const unsigned half = LOPEI_BINARY_RADIX / 2;
    uint32_t check = lopei_first_checksum(file[LOPEI_TAG_SIZE]);
    for (size_t start = LOPEI_TAG_SIZE + 1; start + 1 < size;) {
        size_t at = start + 1, length = 0;
        do
            length = length * half + file[at] % half;
        while (file[at++] >= half && at < size && length < size);
        if (length + LOPEI_CHECK_DIGITS > size - at)
            return;
        for (; start < at + length; start++)
            check = lopei_update_checksum(check, file[start]);
        for (int shift = 8 * (LOPEI_CHECK_DIGITS - 1); shift >= 0; shift -= 8)
            file[start++] = (unsigned char)(check >> shift);
    }
}

#endif
