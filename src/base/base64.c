// Six bits a character, and back.
#include "base/base64.h"

void base64_encode(Buffer *out, Bytes bytes) {
    static const char DIGITS[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    for (size_t at = 0; at < bytes.size; at += 3) {
        uint32_t group = 0;
        for (size_t i = 0; i < 3; i++)
            group = group << 8 | (at + i < bytes.size ? bytes.data[at + i] : 0);
        for (size_t i = 0; i < 4; i++)
            buffer_byte(out,
                        at + i <= bytes.size ? (unsigned)DIGITS[group >> (18 - 6 * i) & 63] : '=');
    }
}

static int digit_value(uint8_t c) {
    if (c >= 'A' && c <= 'Z')
        return c - 'A';
    if (c >= 'a' && c <= 'z')
        return c - 'a' + 26;
    if (c >= '0' && c <= '9')
        return c - '0' + 52;
    return c == '+' || c == '-' ? 62 : c == '/' || c == '_' ? 63 : -1;
}

bool base64_decode(Buffer *out, Bytes text) {
    uint32_t bits = 0;
    int count = 0;
    for (size_t i = 0; i < text.size; i++) {
        int digit = digit_value(text.data[i]);
        if (digit < 0) {
            if (text.data[i] != '=' && text.data[i] > ' ')
                return false;
            continue;
        }
        bits = bits << 6 | (uint32_t)digit;
        count += 6;
        if (count >= 8) {
            count -= 8;
            buffer_byte(out, bits >> count & 0xFF);
        }
    }
    return true;
}
