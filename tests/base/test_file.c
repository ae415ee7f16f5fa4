// Inputs have a limit, and paths come apart.
#include "base/file.h"
#include "support/support.h"

#include <unistd.h>

static void a_file_past_the_limit_is_refused_unread(void **state) {
    Context *ctx = *state;
    const char *path = temporary_file(ctx, "huge.fbx", (Bytes){0});
    assert_int_equal(truncate(path, (off_t)MAX_FILE_SIZE + 1), 0);
    Bytes bytes;
    assert_refused(ctx, file_read(ctx, ctx->arena, path, &bytes), "limit of 1 GiB");
}

static void paths_come_apart(void **state) {
    Context *ctx = *state;
    assert_string_equal(path_stem(ctx->arena, "a.b/Walking (1).FBX"), "Walking (1)");
    assert_string_equal(path_stem(ctx->arena, "frames/walk/"), "walk");
    assert_string_equal(path_folder(ctx->arena, "/walk.fbx"), "/");
    assert_string_equal(path_folder(ctx->arena, "walk.fbx"), ".");
    assert_true(path_has_extension("a/B.Sb3", ".sb3"));
    assert_false(path_has_extension("a.sb3/b", ".sb3"));
}

int main(void) {
    RUN_TESTS(TEST(a_file_past_the_limit_is_refused_unread), TEST(paths_come_apart));
}
