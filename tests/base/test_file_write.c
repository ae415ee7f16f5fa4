// Outputs are written whole or not at all, and stay the kind of file that they were.
#include "base/file.h"
#include "base/system.h"
#include "support/support.h"

#include <fcntl.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static bool write_text(Context *ctx, const char *path, const char *text) {
    return file_check_writable(ctx, path) &&
           files_write(ctx, &(OutputFile){path, string_bytes(text)}, 1);
}

static void assert_holds(Context *ctx, const char *path, const char *text) {
    Bytes bytes;
    assert_ok(ctx, file_read(ctx, ctx->arena, path, &bytes));
    assert_string_equal(arena_string(ctx->arena, (const char *)bytes.data, bytes.size), text);
    assert_int_equal(access(temporary_path(ctx, ".lope-0.part"), F_OK), -1);
}

static const char *make_link(Context *ctx, const char *name, const char *target) {
    const char *path = temporary_path(ctx, name);
    assert_int_equal(symlink(target, path), 0);
    return path;
}

static void a_failed_write_leaves_the_old_files(void **state) {
    Context *ctx = *state;
    const char *old = temporary_file(ctx, "old.txt", string_bytes("before"));
    OutputFile files[] = {{old, string_bytes("after")},
                          {temporary_path(ctx, "no/new.txt"), string_bytes("x")}};
    assert_refused(ctx, files_write(ctx, files, 2), "new.txt: cannot write it");
    assert_holds(ctx, old, "before");
}

static void symbolic_links_are_followed_to_their_end(void **state) {
    Context *ctx = *state;
    const char *asset = temporary_file(ctx, "game/asset", string_bytes("before"));
    make_link(ctx, "game/near", "asset");
    assert_ok(ctx, write_text(ctx, make_link(ctx, "far", "game/near"), "after"));
    assert_holds(ctx, asset, "after");

    assert_ok(ctx, write_text(ctx, make_link(ctx, "dangling", "game/new"), "made"));
    assert_holds(ctx, temporary_path(ctx, "game/new"), "made");
    assert_refused(ctx, write_text(ctx, make_link(ctx, "lost", "no/new"), ""), "does not exist");
    assert_refused(ctx, write_text(ctx, make_link(ctx, "ring", "ring"), ""), "cannot write it");
}

static void hard_links_all_get_the_new_bytes(void **state) {
    Context *ctx = *state;
    const char *first = temporary_file(ctx, "first", string_bytes("before"));
    const char *second = temporary_path(ctx, "second"), *texts[] = {"rather longer", "short"};
    assert_int_equal(link(first, second), 0);
    for (int i = 0; i < COUNT_OF(texts); i++) {
        assert_ok(ctx, write_text(ctx, second, texts[i]));
        assert_holds(ctx, first, texts[i]);
    }
}

static void permissions_are_kept_and_obeyed(void **state) {
    Context *ctx = *state;
    const char *path = temporary_file(ctx, "private", string_bytes("before"));
    struct stat facts;
    assert_int_equal(chmod(path, 0710), 0);
    assert_ok(ctx, write_text(ctx, path, "after"));
    assert_int_equal(stat(path, &facts), 0);
    assert_int_equal(facts.st_mode & 0777, 0710);

    assert_int_equal(chmod(path, 0400), 0);
    bool is_root = geteuid() == 0;
    assert_int_equal(write_text(ctx, path, "again"), is_root);
    assert_holds(ctx, path, is_root ? "again" : "after");
}

static void a_pipe_is_written_to(void **state) {
    Context *ctx = *state;
    const char *path = temporary_path(ctx, "pipe");
    char heard[8] = "";
    assert_int_equal(mkfifo(path, 0600), 0);
    int reader = open(path, O_RDONLY | O_NONBLOCK);
    assert_ok(ctx, write_text(ctx, path, "hello"));
    assert_int_equal(read(reader, heard, sizeof heard), 5);
    assert_string_equal(heard, "hello");
    close(reader);
}

// A limit on the size of files is the one interrupt that is sure to come in the middle of a write.
static void assert_survives_interrupt(Context *ctx, const char *path) {
    int status;
    pid_t child = fork();
    if (child == 0) {
        signal(SIGXFSZ, SIG_DFL);
        setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
        setrlimit(RLIMIT_FSIZE, &(struct rlimit){8, 8});
        _exit(write_text(ctx, path, "more than eight bytes"));
    }
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_true(WIFSIGNALED(status));
    assert_holds(ctx, path, "before");
}

static void an_interrupt_leaves_the_old_file_and_no_draft(void **state) {
    Context *ctx = *state;
    const char *path = temporary_file(ctx, "old", string_bytes("before"));
    assert_survives_interrupt(ctx, path);
    assert_int_equal(link(path, temporary_path(ctx, "twin")), 0);
    assert_survives_interrupt(ctx, path);
}

static volatile sig_atomic_t interrupt_count;

static void count_interrupt(int number) {
    (void)number;
    interrupt_count++;
}

static void interrupts_wait_while_held_unless_they_are_ignored(void **state) {
    (void)state;
    const int numbers[] = {SIGINT, SIGTERM, SIGHUP};
    for (int i = 0; i < 2 * COUNT_OF(numbers); i++) {
        int number = numbers[i / 2], heeded = i % 2;
        interrupt_count = 0;
        signal(number, heeded ? count_interrupt : SIG_IGN);
        system_hold_interrupts();
        raise(number);
        assert_int_equal(system_is_interrupted(), heeded);
        assert_int_equal(interrupt_count, 0);
        system_release_interrupts();
        assert_int_equal(interrupt_count, heeded);
        signal(number, SIG_DFL);
    }
}

int main(void) {
    RUN_TESTS(TEST(a_failed_write_leaves_the_old_files),
              TEST(symbolic_links_are_followed_to_their_end),
              TEST(hard_links_all_get_the_new_bytes), TEST(permissions_are_kept_and_obeyed),
              TEST(a_pipe_is_written_to), TEST(an_interrupt_leaves_the_old_file_and_no_draft),
              TEST(interrupts_wait_while_held_unless_they_are_ignored));
}
