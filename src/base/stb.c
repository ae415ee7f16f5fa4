// The one place where stb's code is compiled.
#ifndef __clang_analyzer__
#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_WRITE_IMPLEMENTATION
#endif
#include "base/stb.h"

#include "base/buffer.h"

void stb_add_to_buffer(void *buffer, void *data, int size) {
    buffer_add(buffer, data, (size_t)size);
}
