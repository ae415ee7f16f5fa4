// What every C test uses: cmocka, a fresh context, a folder to write in, and the corpus.
//
//     static void a_walk_loops(void **state) { Context *ctx = *state; ... }
//     int main(void) { RUN_TESTS(TEST(a_walk_loops), ...); }
#ifndef LOPE_TESTS_SUPPORT_H
#define LOPE_TESTS_SUPPORT_H

#include "base/buffer.h"
#include "base/context.h"
#include "base/maths.h"

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#pragma push_macro("fail") // cmocka has one too
#undef fail
#include <cmocka.h>
#undef fail
#undef fail_msg
#pragma pop_macro("fail")

int context_setup(void **state);
int context_teardown(void **state);

#define TEST(function) cmocka_unit_test_setup_teardown(function, context_setup, context_teardown)
#define RUN_TESTS(...)                                                                             \
    const struct CMUnitTest tests[] = {__VA_ARGS__};                                               \
    return exit_status(cmocka_run_group_tests(tests, NULL, NULL), sizeof tests / sizeof *tests)
// What ctest is told: failed, passed, or skipped if a test lacked a tool or if none ran.
int exit_status(int failed_count, size_t test_count);

// Ends a test that lacks a tool or a library. With CI set in the environment, the program fails.
#undef skip
#define skip() skip_at(__FILE__, __LINE__)
_Noreturn void skip_at(const char *file, int line);

_Noreturn void fail_at(const char *file, int line, const char *format, ...) PRINTF_LIKE(3, 4);

// Fails the test with a printf message unless the condition holds.
#define assert_that(condition, ...)                                                                \
    ((condition) ? (void)0 : fail_at(__FILE__, __LINE__, __VA_ARGS__))
#define assert_ok(ctx, call) assert_that(call, "%s", error_line(ctx))
// The call fails, and its error holds `words`.
#define assert_refused(ctx, call, words)                                                           \
    (assert_that(!(call), "it was not refused"),                                                   \
     assert_that(strstr(error_line(ctx), words), "\"%s\" lacks \"%s\"", error_line(ctx), words))
#define assert_noted(ctx, words) assert_that(has_note(ctx, words), "no note holds \"%s\"", words)
#define assert_near(got, want, within) check_near(got, want, within, __FILE__, __LINE__)
#define assert_near_point(got, want, within) check_near_point(got, want, within, __FILE__, __LINE__)

void check_near(double got, double want, double within, const char *file, int line);
void check_near_point(vec3s got, vec3s want, double within, const char *file, int line);
bool has_note(const Context *ctx, const char *words);

// A path in the test's own folder, which is removed afterwards. "" gives the folder.
const char *temporary_path(Context *ctx, const char *name);
// Writes a file there, making its folders, and returns its path.
const char *temporary_file(Context *ctx, const char *name, Bytes bytes);
// The path of a file in the corpus of real characters. Without the corpus, the test is skipped.
const char *corpus_path(Context *ctx, const char *name);

#endif
