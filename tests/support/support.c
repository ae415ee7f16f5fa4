// Fixtures and assertions for the C tests.
#include "support/support.h"

#include "base/file.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

typedef struct Fixture {
    Context context; // first, so that a test's context leads back to its fixture
    Arena arena;
    char *folder;
} Fixture;

enum { EXIT_SKIPPED = 77 }; // the status that ctest shows as skipped

static size_t lacked_tool, lacked_corpus; // counts of tests

int exit_status(int failed_count, size_t test_count) {
    const char *ci = getenv("CI");
    if (failed_count || (lacked_tool && ci && *ci))
        return EXIT_FAILURE;
    return lacked_tool || lacked_corpus == test_count ? EXIT_SKIPPED : EXIT_SUCCESS;
}

void skip_at(const char *file, int line) {
    print_error("did not run: %s:%d lacks a tool or a library\n", file, line);
    lacked_tool++;
    _skip(file, line);
    abort();
}

int context_setup(void **state) {
    Fixture *fixture = calloc(1, sizeof *fixture);
    if (!fixture)
        return -1;
    fixture->context.arena = &fixture->arena;
    *state = fixture;
    return 0;
}

static void remove_tree(Context *ctx, const char *path) {
    const char **names;
    int count;
    if (remove(path) == 0 || !folder_list(ctx, path, &names, &count))
        return;
    for (int i = 0; i < count; i++)
        remove_tree(ctx, arena_printf(ctx->arena, "%s/%s", path, names[i]));
    remove(path);
}

int context_teardown(void **state) {
    Fixture *fixture = *state;
    if (fixture->folder)
        remove_tree(&fixture->context, fixture->folder);
    arena_free(&fixture->arena);
    free(fixture);
    return 0;
}

void fail_at(const char *file, int line, const char *format, ...) {
    va_list values;
    va_start(values, format);
    vprint_error(format, values);
    va_end(values);
    print_error("\n");
    _fail(file, line);
    abort();
}

void check_near(double got, double want, double within, const char *file, int line) {
    if (!(fabs(got - want) <= within))
        fail_at(file, line, "%g is not within %g of %g", got, within, want);
}

void check_near_point(vec3s got, vec3s want, double within, const char *file, int line) {
    if (!(glms_vec3_distance(got, want) <= within))
        fail_at(file, line, "(%g, %g, %g) is not within %g of (%g, %g, %g)", got.x, got.y, got.z,
                within, want.x, want.y, want.z);
}

bool has_note(const Context *ctx, const char *words) {
    for (int i = 0; i < ctx->notes.count; i++)
        if (strstr(note_line(ctx->arena, ctx->notes.items[i]), words))
            return true;
    return false;
}

const char *temporary_path(Context *ctx, const char *name) {
    Fixture *fixture = (Fixture *)ctx;
    if (!fixture->folder) {
        const char *root = getenv("TMPDIR");
        fixture->folder = arena_printf(ctx->arena, "%s/lope-test-XXXXXX", root ? root : "/tmp");
        assert_that(mkdtemp(fixture->folder), "cannot make %s", fixture->folder);
    }
    return *name ? arena_printf(ctx->arena, "%s/%s", fixture->folder, name) : fixture->folder;
}

const char *temporary_file(Context *ctx, const char *name, Bytes bytes) {
    for (const char *slash = strchr(name, '/'); slash; slash = strchr(slash + 1, '/'))
        mkdir(temporary_path(ctx, arena_string(ctx->arena, name, (size_t)(slash - name))), 0700);
    OutputFile file = {temporary_path(ctx, name), bytes};
    assert_ok(ctx, files_write(ctx, &file, 1));
    return file.path;
}

const char *corpus_path(Context *ctx, const char *name) {
    static const char corpus[] = PROJECT_ROOT "/../shared/corpus";
    if (!is_folder(corpus)) {
        print_message("skipped: needs the corpus in ../shared/corpus\n");
        lacked_corpus++;
        _skip(__FILE__, __LINE__);
    }
    return arena_printf(ctx->arena, "%s/%s", corpus, name);
}
