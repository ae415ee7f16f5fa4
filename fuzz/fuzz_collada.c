// Fuzzes the Collada reader: the normalising of its text, and the conversion of Assimp's scene.
#include "base/text.h"
#include "read/assimp/collada.h"
#include "reader.h"

#include <execinfo.h>
#include <pthread.h>
#include <sanitizer/common_interface_defs.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

// Assimp's own leaks are not lope's to mend.
const char *__lsan_default_suppressions(void);  // NOLINT(bugprone-reserved-identifier)
const char *__lsan_default_suppressions(void) { // NOLINT(bugprone-reserved-identifier)
    return "leak:libassimp";
}

// The reader tries each file in a child process, and calls it damaged if the child dies. That is
// right for a fault in Assimp, but would hide one in the conversion. So a child that dies outside
// Assimp reports success, and the parent meets the same fault in view of the fuzzer.
static void on_child_death(void) {
    void *frames[64];
    int count = backtrace(frames, COUNT_OF(frames));
    char **names = backtrace_symbols(frames, count);
    for (int i = 0; i < count; i++)
        if (strstr(names[i], "libassimp"))
            _exit(EXIT_FAILURE);
    _exit(EXIT_SUCCESS);
}

// Replaces the fuzzer's handlers, which would save each of Assimp's crashes as a finding.
static void prepare_child(void) {
    __sanitizer_set_death_callback(on_child_death);
    signal(SIGABRT, SIG_DFL);
}

int LLVMFuzzerInitialize(int *argc, char ***argv);
int LLVMFuzzerInitialize(int *argc, char ***argv) {
    (void)argc, (void)argv;
    return pthread_atfork(NULL, NULL, prepare_child);
}

// Only commas change, and only into points.
static void check_normalising(Arena *arena, Bytes bytes) {
    const char *before = text_decode(arena, bytes);
    size_t size = strlen(before) + 1;
    char *after = COPY(arena, before, size);
    collada_commas_to_points(after);
    for (size_t i = 0; i < size; i++)
        require(after[i] == before[i] || (before[i] == ',' && after[i] == '.'));
}

static bool check_and_read(Context *ctx, const Source *source, Scene *scene) {
    check_normalising(ctx->arena, source->bytes);
    return read_collada(ctx, &(Source){.path = "no such folder/input.dae", .bytes = source->bytes},
                        scene);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    return fuzz_reader(check_and_read, data, size);
}
