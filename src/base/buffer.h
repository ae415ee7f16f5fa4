// Runs of bytes: a view of someone else's, and a buffer that grows.
#ifndef LOPE_BASE_BUFFER_H
#define LOPE_BASE_BUFFER_H

#include "base/arena.h"

#include <stdint.h>

typedef struct Bytes {
    const uint8_t *data;
    size_t size;
} Bytes;

// Start one as `Buffer out = {.arena = arena}`. A NUL always follows its bytes.
typedef struct Buffer {
    Arena *arena;
    uint8_t *data;
    size_t size, capacity;
} Buffer;

void buffer_add(Buffer *buffer, const void *data, size_t size);
void buffer_byte(Buffer *buffer, unsigned byte);
void buffer_u16(Buffer *buffer, unsigned value); // little-endian
void buffer_u32(Buffer *buffer, uint32_t value); // little-endian
void buffer_text(Buffer *buffer, const char *text);
void buffer_utf8(Buffer *buffer, uint32_t code_point);
void buffer_printf(Buffer *buffer, const char *format, ...) PRINTF_LIKE(2, 3);
// `text` as a JSON string, quotes and all. It is safe inside an HTML <script> too.
void buffer_json(Buffer *buffer, const char *text);

Bytes buffer_bytes(const Buffer *buffer);
const char *buffer_string(const Buffer *buffer);
Bytes string_bytes(const char *text);

#endif
