// lope-bench: what the runtime costs on a character, in time, instructions and memory.
#include "bench.h"

#include "base/file.h"
#include "gait/build.h"
#include "pack/pack.h"
#include "read/mannequin/mannequin.h"
#include "rigging/body/body.h"
#include "scene/motion.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char USAGE[] =
    "usage: lope-bench [FILE.lope]               print every table; the mannequin's by default\n"
    "       lope-bench WORK FILE.lope N [plain]  do just that work N times, to count or profile\n"
    "WORK is update, sample, seek, skin, normals, walk or everything.\n";

static ErrorKind error_kind_of(lope_status status) {
    if (status == LOPE_ERROR_NOT_LOPE || status == LOPE_ERROR_VERSION)
        return ERROR_UNSUPPORTED;
    return status == LOPE_ERROR_MEMORY ? ERROR_LIMIT : ERROR_DAMAGED;
}

static bool open_subject(Context *ctx, const char *path, BenchSubject *subject) {
    subject->path = path;
    if (!file_read(ctx, ctx->arena, path, &subject->file))
        return fail_in(ctx, path);
    Bytes file = subject->file;
    lope_status status = lope_memory_needed(file.data, file.size, &subject->memory_size);
    if (status == LOPE_OK)
        status = lope_load(file.data, file.size, NEW(ctx->arena, char, subject->memory_size),
                           subject->memory_size, &subject->character);
    return status == LOPE_OK ||
           fail(ctx, error_kind_of(status), "%s: %s", path, lope_message(status));
}

static bool print_all(Context *ctx, const char *program, const char *path, const char *title) {
    BenchSubject subject = {.program = program};
    if (!open_subject(ctx, path, &subject))
        return false;
    printf("lope %s on %s: %d joints, %d vertices, %d clips\n\n", lope_version(), title,
           lope_joint_count(subject.character), lope_get_figure(subject.character).vertex_count,
           lope_clip_count(subject.character));
    print_work(ctx, &subject);
    print_crowds(ctx, &subject);
    print_raster(ctx, &subject);
    print_memory(ctx, &subject);
    return true;
}

// With its gait, and its clips too.
static bool pack_mannequin(Context *ctx, Packed *packed) {
    Scene scene;
    GaitClips clips;
    read_mannequin(ctx, &scene);
    scene.height = MANNEQUIN_HEIGHT;
    for (int i = 0; i < scene.clip_count; i++)
        clip_analyse(&scene, &scene.clips[i]);
    return body_find(ctx, &scene, NULL, 0) && gait_recognise(&scene, &clips) &&
           gait_build(ctx, &scene, &clips, (GaitOptions){0}) &&
           pack_scene(ctx, &scene, (PackOptions){.error = scene.height / 1000}, packed);
}

// Counting instructions runs this program again, so the mannequin has to be a file.
static bool print_mannequin(Context *ctx, const char *program) {
    Packed packed;
    if (!pack_mannequin(ctx, &packed))
        return false;
    const char *folder = getenv("TMPDIR");
    char *path = arena_printf(ctx->arena, "%s/lope-bench-XXXXXX", folder ? folder : "/tmp");
    int descriptor = mkstemp(path);
    if (descriptor < 0)
        return fail(ctx, ERROR_FILE, "%s: cannot be written; set TMPDIR to a folder that can",
                    path);
    close(descriptor);
    bool printed = files_write(ctx, &(OutputFile){path, packed.bytes}, 1) &&
                   print_all(ctx, program, path, "the mannequin");
    remove(path);
    return printed;
}

// A function of its own, because Valgrind is told to count inside it by name.
__attribute__((noinline)) static void repeat_work(const Workload *work, WorkState *state,
                                                  int iterations) {
    for (int iteration = 0; iteration < iterations; iteration++)
        work->job(state, iteration);
}

static bool do_work(Context *ctx, const Workload *work, const char *path, int iterations,
                    bool simd) {
    BenchSubject subject = {0};
    if (!open_subject(ctx, path, &subject))
        return false;
    if (!work_units(work, subject.character)) {
        static const char *const needs[] = {"skeletal clip", "vertices", "gait"};
        return fail(ctx, ERROR_MISMATCH, "%s: has no %s, which %s needs", path, needs[work->unit],
                    work->name);
    }
    lope_use_simd(subject.character, simd);
    WorkState state = work_state_new(ctx->arena, subject.character);
    repeat_work(work, &state, iterations);
    return true;
}

// -1 unless the text is a whole number of iterations.
static int parse_iterations(const char *text) {
    char *end;
    long iterations = strtol(text, &end, 10);
    return end > text && !*end && iterations >= 0 && iterations <= INT_MAX ? (int)iterations : -1;
}

int main(int argc, char **argv) {
    Arena arena = {0};
    Context ctx = {.arena = &arena};
    bool plain = argc == 5 && strcmp(argv[4], "plain") == 0, done;
    if (argc == 1) {
        done = print_mannequin(&ctx, argv[0]);
    } else if (argc == 2 && argv[1][0] != '-') {
        done = print_all(&ctx, argv[0], argv[1], path_name(argv[1]));
    } else if ((argc == 4 || plain) && find_work(argv[1]) && parse_iterations(argv[3]) >= 0) {
        done = do_work(&ctx, find_work(argv[1]), argv[2], parse_iterations(argv[3]), !plain);
    } else {
        bool asked = strcmp(argv[1], "--help") == 0;
        fputs(USAGE, asked ? stdout : stderr);
        return asked ? 0 : 2;
    }
    if (!done)
        fprintf(stderr, "lope-bench: %s\n", ctx.error.cause);
    arena_free(&arena);
    return !done;
}
