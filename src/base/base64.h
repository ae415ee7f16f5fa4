// Base64 (RFC 4648).
#ifndef LOPE_BASE_BASE64_H
#define LOPE_BASE_BASE64_H

#include "base/buffer.h"

#include <stdbool.h>

void base64_encode(Buffer *out, Bytes bytes);
// Takes the URL-safe alphabet too, and passes over padding and white space.
bool base64_decode(Buffer *out, Bytes text);

#endif
