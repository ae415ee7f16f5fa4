// Writes zip archives (PKWARE's APPNOTE).
#include "base/zip.h"

#include "base/stb.h"

#include <stdlib.h>
#include <string.h>

enum {
    ZIP_VERSION = 20, // the first with deflate
    ZIP_STORED = 0,
    ZIP_DEFLATED = 8,
    ZIP_FIRST_DATE = 0x21,
    ZLIB_HEADER = 2, // bytes around a zlib stream's deflate data
    ZLIB_TRAILER = 4,
    DEFLATE_EFFORT = 8,
};

static uint32_t crc32_of(Bytes bytes) {
    uint32_t crc = 0xFFFFFFFFu;
    for (size_t i = 0; i < bytes.size; i++) {
        crc ^= bytes.data[i];
        for (int bit = 0; bit < 8; bit++) {
            crc = crc >> 1 ^ (crc & 1 ? 0xEDB88320u : 0);
        }
    }
    return ~crc;
}

static void add_file(Buffer *out, Buffer *directory, const OutputFile *file, size_t offset) {
    int zlib_size = 0;
    // stb takes a pointer that is not const, but only reads through it.
    uint8_t *zlib = stbi_zlib_compress((uint8_t *)file->bytes.data, (int)file->bytes.size,
                                       &zlib_size, DEFLATE_EFFORT);
    Bytes stored = zlib
                       ? (Bytes){zlib + ZLIB_HEADER, (size_t)zlib_size - ZLIB_HEADER - ZLIB_TRAILER}
                       : file->bytes;

    // What the file's own header and its entry in the directory have in common.
    Buffer shared = {.arena = directory->arena};
    buffer_u16(&shared, ZIP_VERSION);
    buffer_u16(&shared, 0); // flags
    buffer_u16(&shared, zlib ? ZIP_DEFLATED : ZIP_STORED);
    buffer_u16(&shared, 0); // time
    buffer_u16(&shared, ZIP_FIRST_DATE);
    buffer_u32(&shared, crc32_of(file->bytes));
    buffer_u32(&shared, (uint32_t)stored.size);
    buffer_u32(&shared, (uint32_t)file->bytes.size);
    buffer_u16(&shared, (unsigned)strlen(file->path));
    buffer_u16(&shared, 0); // extra field

    buffer_text(out, "PK\3\4");
    buffer_add(out, shared.data, shared.size);
    buffer_text(out, file->path);
    buffer_add(out, stored.data, stored.size);
    free(zlib);

    const uint8_t no_comment_disk_or_attributes[10] = {0};
    buffer_text(directory, "PK\1\2");
    buffer_u16(directory, ZIP_VERSION);
    buffer_add(directory, shared.data, shared.size);
    buffer_add(directory, no_comment_disk_or_attributes, sizeof no_comment_disk_or_attributes);
    buffer_u32(directory, (uint32_t)offset);
    buffer_text(directory, file->path);
}

void zip_write(Buffer *out, const OutputFile *files, int count) {
    Arena temporary = {0};
    Buffer directory = {.arena = &temporary};
    size_t start = out->size;
    for (int i = 0; i < count; i++) {
        add_file(out, &directory, &files[i], out->size - start);
    }
    size_t directory_offset = out->size - start;
    buffer_add(out, directory.data, directory.size);
    buffer_text(out, "PK\5\6");
    buffer_u32(out, 0); // disk numbers
    buffer_u16(out, (unsigned)count);
    buffer_u16(out, (unsigned)count);
    buffer_u32(out, (uint32_t)directory.size);
    buffer_u32(out, (uint32_t)directory_offset);
    buffer_u16(out, 0); // comment
    arena_free(&temporary);
}
