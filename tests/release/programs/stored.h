// Opens a stored character, for the programs beside this file. They end at the first failure.
#ifndef LOPE_TESTS_RELEASE_STORED_H
#define LOPE_TESTS_RELEASE_STORED_H

#include <lope.h>

#include <stdio.h>
#include <stdlib.h>

// Room for any of the frozen characters.
enum { MAX_FILE_BYTES = 8192, MAX_JOINTS = 64, MAX_VERTICES = 128 };

static inline void require(bool condition, const char *problem) {
    if (condition)
        return;
    fprintf(stderr, "%s\n", problem);
    exit(1);
}

// Zeroed memory, which lasts until the program ends.
static inline void *allocate(size_t size) {
    static unsigned char heap[1 << 23];
    static size_t used;
    require(size <= sizeof heap - used, "out of memory");
    used += size;
    return heap + used - size;
}

static inline unsigned char *read_file(const char *path, size_t *size) {
    unsigned char *bytes = allocate(MAX_FILE_BYTES);
    FILE *file = fopen(path, "rb");
    require(file != NULL, path);
    *size = fread(bytes, 1, MAX_FILE_BYTES, file);
    fclose(file);
    return bytes;
}

static inline lope_character *load_character(const char *path) {
    size_t file_size, size;
    const unsigned char *file = read_file(path, &file_size);
    lope_character *character = NULL;
    lope_status status = lope_memory_needed(file, file_size, &size);
    if (status == LOPE_OK)
        status = lope_load(file, file_size, allocate(size), size, &character);
    require(status == LOPE_OK, lope_message(status));
    require(lope_joint_count(character) <= MAX_JOINTS, "too many joints");
    require(lope_get_mesh(character).vertex_count <= MAX_VERTICES, "too many vertices");
    return character;
}

static inline lope_pose *new_pose(const lope_character *character) {
    size_t size = lope_pose_size(character);
    return lope_pose_init(character, allocate(size), size);
}

#endif
