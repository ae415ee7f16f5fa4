// The MD5 sum (RFC 1321), by which Scratch names the pictures in a project.
#ifndef LOPE_BASE_MD5_H
#define LOPE_BASE_MD5_H

#include "base/buffer.h"

// 32 lower-case hex digits.
const char *md5_hex(Arena *arena, Bytes bytes);

#endif
