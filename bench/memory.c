// A character's size, packed and unpacked, how fast it unpacks, and the runtime's own size.
#include "bench.h"

#include <stdio.h>

typedef struct LoadBench {
    const BenchSubject *subject;
    void *memory;
} LoadBench;

static void load(void *data, int iteration) {
    (void)iteration;
    const LoadBench *loading = data;
    Bytes file = loading->subject->file;
    size_t size;
    lope_character *character;
    lope_memory_needed(file.data, file.size, &size);
    lope_load(file.data, file.size, loading->memory, size, &character);
}

static void print_bytes(const char *what, size_t bytes) {
    printf("%-50s %16zu bytes\n", what, bytes);
}

void print_memory(Context *ctx, const BenchSubject *subject) {
    const lope_character *character = subject->character;
    LoadBench loading = {subject, NEW(ctx->arena, char, subject->memory_size)};
    double seconds = time_job(load, &loading);
    printf("\n%-50s %19.2f ms, or %.0f MB a second unpacked\n", "unpack the file", seconds * 1e3,
           (double)subject->memory_size / seconds / 1e6);
    print_bytes("the file", subject->file.size);
    print_bytes("the character, unpacked", subject->memory_size);
    print_bytes("an instance: a pose and its matrices",
                lope_pose_size(character) + lope_joint_count(character) * sizeof(lope_mat4));
    if (lope_get_gait(character).cycle_count)
        print_bytes("a walker", sizeof(lope_walker));
    size_t code = code_size(CODE_WITHOUT_WALKER);
    if (code) {
        print_bytes("code at -Os: unpack, sample, blend, skin", code);
        print_bytes("code at -Os, with the walker and the mesh decoder",
                    code_size(CODE_WITH_WALKER));
    }
}
