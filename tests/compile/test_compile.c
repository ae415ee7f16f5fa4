// The compiler as a library: called with no command line, it prints nothing and writes no file.
#include "compile/compile.h"
#include "support/support.h"

#include "base/system.h"

static Output compile_one(Context *ctx, const char *input, CompileOptions options,
                          const char *name) {
    Output output = {.path = temporary_path(ctx, name)};
    LIST_ADD(ctx->arena, options.inputs, input);
    assert_ok(ctx, compile(ctx, &options, &output, 1));
    return output;
}

static bool same_bytes(Bytes a, Bytes b) {
    return a.size == b.size && memcmp(a.data, b.data, a.size) == 0;
}

static void zeroed_options_are_the_defaults(void **state) {
    Context *ctx = *state;
    CompileOptions spelled_out = {
        .gait = true,
        .keys = 4,
        .figure = FIGURE_STICK,
        .error = {TOLERANCE_OF_HEIGHT, 0.001},
    };
    Output zeroed = compile_one(ctx, "builtin:mannequin", (CompileOptions){0}, "hero.txt");
    assert_true(same_bytes(zeroed.bytes,
                           compile_one(ctx, "builtin:mannequin", spelled_out, "hero.txt").bytes));
    assert_true(zeroed.error > 0 && zeroed.error <= 0.00175);
    assert_false(system_file_status(zeroed.path, &(FileStatus){0}));
}

static void a_packed_input_is_passed_on_until_a_step_changes_it(void **state) {
    Context *ctx = *state;
    CompileOptions clips = {.no_gait = true, .figure = FIGURE_STICK};
    Bytes packed = compile_one(ctx, "builtin:mannequin", clips, "hero.lope").bytes;
    const char *input = temporary_file(ctx, "packed.lope", packed), *walk = "walk";
    assert_true(same_bytes(packed, compile_one(ctx, input, clips, "again.lope").bytes));

    const CompileOptions changes[] = {
        {.skips = {&walk, 1, 1}},
        {.clips = {&walk, 1, 1}},
        {.fps = 15},
        {.in_place = true},
        {.height = 1},
        {.gait = true},
        {.figure = FIGURE_NONE},
        {.error = {TOLERANCE_METRES, 0.02}},
    };
    for (int i = 0; i < COUNT_OF(changes); i++)
        assert_that(!same_bytes(packed, compile_one(ctx, input, changes[i], "again.lope").bytes),
                    "change %d went unseen", i);
}

static void count_fits(void *user, const char *job, double done) {
    *(int *)user += strstr(job, "likeness") && done == 1;
}

static void all_outputs_share_one_likeness(void **state) {
    Context *ctx = *state;
    const char *input = "builtin:mannequin", *walk = "walk";
    CompileOptions options = {.inputs = {&input, 1, 1}, .clips = {&walk, 1, 1}};
    Output outputs[] = {{.path = "a.txt"}, {.path = "a.png"}, {.path = "a.sprite3"}};
    int fits = 0;
    ctx->on_progress = count_fits;
    ctx->user = &fits;
    assert_ok(ctx, compile(ctx, &options, outputs, COUNT_OF(outputs)));
    assert_int_equal(fits, 1);

    // A string that is made alone, or frame by frame, is a stick figure.
    assert_false(same_bytes(
        outputs[0].bytes,
        compile_one(ctx, input, (CompileOptions){.clips = options.clips}, "a.txt").bytes));
    options.codec = CODEC_DELTA;
    assert_ok(ctx, compile(ctx, &options, outputs, COUNT_OF(outputs)));
    assert_int_equal(fits, 1);
}

static void long_clips_cost_a_likeness_error_and_not_bytes(void **state) {
    Context *ctx = *state;
    CompileOptions options = {.no_gait = true, .fps = 240, .figure = FIGURE_STICK};
    size_t most = compile_one(ctx, "builtin:mannequin", options, "a.txt").bytes.size + 700;
    options.figure = FIGURE_LIKENESS;
    Output loosened = compile_one(ctx, "builtin:mannequin", options, "a.txt");
    assert_in_range(loosened.bytes.size, most - 700, most);
    assert_true(loosened.error <= 0.004 * 1.75);

    options.error = (Tolerance){TOLERANCE_OF_HEIGHT, 0.001};
    assert_true(compile_one(ctx, "builtin:mannequin", options, "a.txt").error <= 0.00175);
}

static void contradictory_options_are_refused_before_any_reading(void **state) {
    Context *ctx = *state;
    const char *input = "nowhere.fbx";
    CompileOptions options = {.inputs = {&input, 1, 1}, .gait = true, .codec = CODEC_DELTA};
    assert_refused(ctx, compile(ctx, &options, &(Output){.path = "a.txt"}, 1), "holds no gait");
    assert_int_equal(ctx->error.kind, ERROR_USAGE);
    assert_null(ctx->error.file);
}

static void options_out_of_range_are_refused(void **state) {
    Context *ctx = *state;
    const char *input = "builtin:mannequin";
    CompileOptions wrong[] = {{.keys = 1},  {.moves = 1000}, {.faces = -1},
                              {.fps = NAN}, {.height = -2},  {.max_faces = 3}};
    for (int i = 0; i < COUNT_OF(wrong); i++) {
        wrong[i].inputs = (Strings){&input, 1, 1};
        assert_refused(ctx, compile(ctx, &wrong[i], &(Output){.path = "a.txt"}, 1), "must be from");
    }
}

static void an_option_with_nothing_to_act_on_gets_a_note(void **state) {
    Context *ctx = *state;
    compile_one(ctx, "builtin:mannequin", (CompileOptions){.no_gait = true, .keys = 6}, "a.txt");
    assert_noted(ctx, "--keys does nothing here: there is no gait");
}

int main(void) {
    RUN_TESTS(
        TEST(zeroed_options_are_the_defaults),
        TEST(a_packed_input_is_passed_on_until_a_step_changes_it),
        TEST(options_out_of_range_are_refused), TEST(an_option_with_nothing_to_act_on_gets_a_note),
        TEST(all_outputs_share_one_likeness), TEST(long_clips_cost_a_likeness_error_and_not_bytes),
        TEST(contradictory_options_are_refused_before_any_reading));
}
