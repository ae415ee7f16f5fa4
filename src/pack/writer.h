// Writes the packed format's sections and the numbers in them: the mirror of lopei_reader.
#ifndef LOPE_PACK_WRITER_H
#define LOPE_PACK_WRITER_H

#include "base/buffer.h"

#include "format/reader.h"

typedef struct Writer {
    Buffer file;
    uint32_t radix, check;
    bool overflowed; // some number was too large for the format, so the file is of no use

    // The open section.
    Buffer digits; // the low end of the coder's range
    uint64_t range;
    lopei_level_counts tallies;
    const char *last_name;
} Writer;

static inline bool is_text(const Writer *writer) {
    return writer->radix == LOPEI_TEXT_RADIX;
}

// Starts a .lope file or a string, with its first section open.
Writer *writer_new(Arena *arena, bool text, int version);
// Adds what has been written as a section of this kind, and opens the next.
void end_section(Writer *writer, int kind);
// Adds a section of bytes to a .lope file. Nothing may have been written in the open one.
void write_raw_section(Writer *writer, int kind, Bytes contents);

// A value below `count`, all being equally likely.
void write_uniform(Writer *writer, uint32_t value, uint32_t count);
// An Exp-Golomb code whose length bits adapt to the context `field`. Signed numbers are zigzagged.
void write_number(Writer *writer, int field, int64_t number);
void write_signed(Writer *writer, int field, int64_t number);
// Keeps `bits` significant bits (23 at most), rounding toward zero. quantize_real says what the
// reader will get.
void write_real(Writer *writer, double value, int bits);
float quantize_real(double value, int bits);
// Front coding: the prefix that it has in common with the last name is not repeated.
void write_name(Writer *writer, const char *name);

#endif
