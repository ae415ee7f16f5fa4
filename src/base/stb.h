// stb's image reader and writer, which also bring inflate and deflate, set up one way for all.
#ifndef LOPE_BASE_STB_H
#define LOPE_BASE_STB_H

#define STBI_NO_STDIO
#define STBI_NO_SIMD
#define STBI_NO_LINEAR
#define STBI_NO_THREAD_LOCALS
#define STBI_ONLY_PNG
#define STBI_ONLY_JPEG
#define STBI_ONLY_TGA
#define STBI_ONLY_BMP
#define STBI_MAX_DIMENSIONS 65535
#define STBI_WRITE_NO_STDIO
#include <stb/stb_image.h>
#include <stb/stb_image_write.h>

// Deflates into a zlib stream, which the caller frees. stb exports this without declaring it.
// NOLINTNEXTLINE(readability-redundant-declaration)
unsigned char *stbi_zlib_compress(unsigned char *data, int data_len, int *out_len, int quality);

// Lets stb's writers add to a Buffer.
void stb_add_to_buffer(void *buffer, void *data, int size);

#endif
