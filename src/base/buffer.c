// A buffer that grows.
#include "base/buffer.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

// Lengthens the buffer by `size` bytes, and returns the first of them.
static uint8_t *extend(Buffer *buffer, size_t size) {
    size_t start = buffer->size;
    buffer->size += size;
    if (buffer->size >= buffer->capacity) {
        buffer->capacity = buffer->size + buffer->size / 2 + 64;
        buffer->data = arena_resize(buffer->arena, buffer->data, buffer->capacity, 1);
    }
    buffer->data[buffer->size] = 0;
    return buffer->data + start;
}

void buffer_add(Buffer *buffer, const void *data, size_t size) {
    if (size)
        memcpy(extend(buffer, size), data, size);
}

void buffer_byte(Buffer *buffer, unsigned byte) {
    *extend(buffer, 1) = (uint8_t)byte;
}

void buffer_u16(Buffer *buffer, unsigned value) {
    buffer_byte(buffer, value);
    buffer_byte(buffer, value >> 8);
}

void buffer_u32(Buffer *buffer, uint32_t value) {
    buffer_u16(buffer, value);
    buffer_u16(buffer, value >> 16);
}

void buffer_text(Buffer *buffer, const char *text) {
    buffer_add(buffer, text, strlen(text));
}

void buffer_utf8(Buffer *buffer, uint32_t code_point) {
    static const unsigned lead[] = {0x00, 0xC0, 0xE0, 0xF0};
    int trailing = (code_point >= 0x80) + (code_point >= 0x800) + (code_point >= 0x10000);
    buffer_byte(buffer, lead[trailing] | code_point >> 6 * trailing);
    while (trailing--)
        buffer_byte(buffer, 0x80 | (code_point >> 6 * trailing & 0x3F));
}

void buffer_printf(Buffer *buffer, const char *format, ...) {
    char short_text[128];
    va_list values;
    va_start(values, format);
    size_t size = (size_t)vsnprintf(short_text, sizeof short_text, format, values);
    va_end(values);
    if (size < sizeof short_text) {
        buffer_add(buffer, short_text, size);
        return;
    }
    va_start(values, format);
    vsnprintf((char *)extend(buffer, size), size + 1, format, values);
    va_end(values);
}

void buffer_json(Buffer *buffer, const char *text) {
    buffer_byte(buffer, '"');
    for (const unsigned char *c = (const unsigned char *)text; *c; c++) {
        if (*c == '"' || *c == '\\')
            buffer_printf(buffer, "\\%c", *c);
        else if (*c < ' ' || (*c == '<' && (c[1] == '/' || c[1] == '!')))
            buffer_printf(buffer, "\\u%04x", *c);
        else
            buffer_byte(buffer, *c);
    }
    buffer_byte(buffer, '"');
}

Bytes buffer_bytes(const Buffer *buffer) {
    return (Bytes){(const uint8_t *)buffer_string(buffer), buffer->size};
}

const char *buffer_string(const Buffer *buffer) {
    return buffer->data ? (const char *)buffer->data : "";
}

Bytes string_bytes(const char *text) {
    return (Bytes){(const uint8_t *)text, strlen(text)};
}
