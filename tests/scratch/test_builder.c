// The notation, what the builder keeps of it, and the budget.
#include "base/md5.h"
#include "read/mannequin/mannequin.h"
#include "scratch/budget.h"
#include "scratch/builder/inliner.h"
#include "scratch/builder/layout.h"
#include "scratch/builder/serialise.h"
#include "scratch/capacity.h"
#include "scratch/constants.h"
#include "support/support.h"

static bool build(Context *ctx, const char *script, Declarations *declarations) {
    Bytes text = string_bytes(script);
    ScriptFile file = {"test.blocks", &text, .is_engine = strstr(script, "// engine")};
    ScriptConstant constants[] = {{"YES", .number = 1}, {"NO", .number = 0}};
    Sprite sprite = {.files = &file, .file_count = 1, .constants = constants, .constant_count = 2};
    import_constants(ctx->arena, &sprite);
    *declarations = (Declarations){0};
    return blocks_build(ctx, &sprite, declarations);
}

static const char *json_of(Context *ctx, const char *script) {
    BuiltSprite built = {.sprite = &(Sprite){0}};
    assert_ok(ctx, build(ctx, script, &built.declarations));
    inline_engine_blocks(ctx->arena, &built.declarations);
    Buffer json = {.arena = ctx->arena};
    SharedNames names = {0};
    serialise_name_data(ctx->arena, &built, "", &names);
    serialise_own_data(&json, &built);
    serialise_scripts(&json, &built, &names);
    return buffer_string(&json);
}

// Two bodies for the same hat, among the same declarations, give the same blocks.
static void assert_same(Context *ctx, const char *one, const char *other) {
    const char *start = "var a b\nlist items\nconst twice(x) = x + x\n"
                        "inline double(what):\n    what = twice(what)\nwhen green_flag:\n    ";
    const char *first = json_of(ctx, arena_printf(ctx->arena, "%s%s", start, one));
    assert_string_equal(first, json_of(ctx, arena_printf(ctx->arena, "%s%s", start, other)));
}

static void operators_bind_as_usual(void **state) {
    assert_same(*state, "a = a - b - 1 * b", "a = (a - b) - (1 * b)");
    assert_same(*state, "a = not a < b or a >= 1 and b != 2",
                "a = (not (a < b)) or ((not a < 1) and (not b == 2))");
    assert_same(*state, "a = (1 +  // more\n        b)", "a = 1 + b");
}

static void shorthands_are_written_out(void **state) {
    assert_same(*state, "items[a] -= b", "items[a] = items[a] - b");
    assert_same(*state, "a -= 2 * 3", "a += -6");
    assert_same(*state, "double(b)", "b = b + b");
    assert_same(*state, "if a > 1: b = 1\n    else if a > 0: b = 2",
                "if a > 1:\n        b = 1\n    else:\n        if a > 0: b = 2");
}

static void branches_that_cannot_run_are_dropped_unread(void **state) {
    assert_same(*state, "if NO: missing()\n    else: a = 1", "a = 1");
    assert_same(*state, "if YES and a > 1: b = 1", "if a > 1: b = 1");
    assert_same(*state, "if not YES and missing > 1: b = 1\n    a = 2", "a = 2");
    assert_same(*state, "if YES: return\n    a = 1", "return");
}

static void constants_come_from_c_as_they_were_written(void **state) {
    assert_same(*state, "a = C.SHORT_FRAMES",
                arena_printf(((Context *)*state)->arena, "a = %d", SHORT_FRAMES));
    assert_same(*state, "a = C.SHADE_LEVEL", "a = 0.78"); // a float in C
    assert_same(*state, "a = C.TEXT_TAG", "a = \"lope\"");
}

static void only_what_is_reached_is_kept(void **state) {
    const char *json = json_of(*state, "var used unused\nwhen green_flag: first()\n"
                                       "define first(): second()\ndefine second(): used = 1\n"
                                       "# About the third\ndefine third(): unused = 1\n"
                                       "public define for_you(how_far): pen_size(how_far)\n");
    assert_true(strstr(json, "\"second\"") && strstr(json, "\"used\""));
    assert_non_null(strstr(json, "for you how far: %s"));
    assert_true(!strstr(json, "third") && !strstr(json, "unused"));
}

static void comments_run_on_and_sit_above_their_scripts(void **state) {
    Context *ctx = *state;
    Declarations all;
    assert_ok(
        ctx, build(ctx, "# One\n# two\n#\n#   three\n\n# Four\nwhen green_flag: pen_up()\n", &all));
    int note = 0;
    while (all.items[note].kind != DECLARED_NOTE)
        note++;
    int hat = note + 1;
    assert_string_equal(all.items[note].comment, "One two\n\n  three");
    ScriptPosition *positions = layout_scripts(ctx->arena, &all);
    assert_true(positions[note].comment_y + positions[note].comment_height <
                positions[hat].comment_y);
    assert_true(positions[hat].comment_y + positions[hat].comment_height < positions[hat].script_y);
}

static void mistakes_name_their_line(void **state) {
    static const char *const MISTAKES[][2] = {
        {"when green_flag:\n\n    typo()", "test.blocks:3: unknown name 'typo'"},
        {"when green_flag: go_to(1)", ":1: wrong number of inputs to 'go_to'"},
        {"var a\nwhen green_flag:\n    if a: pen_up()", ":3: wrong kind of input to 'if'"},
        {"list a\nwhen green_flag: a = 1", ":2: wrong kind of input to '='"},
        {"when green_flag: timer", "not a statement: 'timer'"},
        {"when timer: pen_up()", "not an event: 'timer'"},
        {"var a\nlist a", ":2: there is already a 'a'"},
        {"when green_flag:\n    pen_up()\n      pen_up()", ":3: wrong indent"},
        {"when green_flag: say(\"open)", "expected '\"'"},
        {"when green_flag: say(1x)", "not a number: '1x'"},
        {"const A = A + 1\nwhen green_flag: say(A)", "endless use of 'A'"},
    };
    Context *ctx = *state;
    for (int i = 0; i < COUNT_OF(MISTAKES); i++) {
        Declarations all;
        assert_refused(ctx, build(ctx, MISTAKES[i][0], &all), MISTAKES[i][1]);
    }
}

static void md5_matches_the_standard(void **state) {
    Arena *arena = ((Context *)*state)->arena;
    const char *digits = "1234567890123456789012345678901234567890";
    assert_string_equal(md5_hex(arena, string_bytes("")), "d41d8cd98f00b204e9800998ecf8427e");
    assert_string_equal(md5_hex(arena, string_bytes(arena_printf(arena, "%s%s", digits, digits))),
                        "57edf4a22be3c955ac49da2e2107b67a");
}

static void what_scratch_cannot_save_or_play_is_refused(void **state) {
    Context *ctx = *state;
    Scene scene;
    read_mannequin(ctx, &scene);
    assert_ok(ctx, budget_allows(ctx, &scene));
    assert_ok(ctx, budget_report(ctx, "lope1", &scene, "project.json", MAX_PROJECT_JSON));
    assert_noted(ctx, "pen lines a frame");

    char *huge = NEW(ctx->arena, char, MAX_PROJECT_JSON + 1);
    memset(huge, '.', MAX_PROJECT_JSON);
    assert_refused(ctx, budget_report(ctx, huge, &scene, "project.json", 5400000),
                   "--size 3000000");
    scene.clips[1].poses[3].scale.y = 2;
    assert_refused(ctx, budget_allows(ctx, &scene), "resizes joints");
    scene.clip_count = 0;
    assert_refused(ctx, budget_allows(ctx, &scene), "no clip");
}

static const char *engine_json(Context *ctx, const char *body, const char *helper) {
    return json_of(ctx, arena_printf(ctx->arena,
                                     "// engine\nvar a b\nwhen green_flag: start()\n"
                                     "define start():\n    %s\ndefine help(x):\n    %s\n",
                                     body, helper));
}

static void an_engines_block_is_inlined_only_where_that_does_the_same(void **state) {
    Context *ctx = *state;
    assert_string_equal(
        engine_json(ctx, "help(a)\n    a = 1", "if x > 0: return\n    b = x"),
        engine_json(ctx, "if a > 0:\n        if NO: b = 0\n    else: b = a\n    a = 1", "b = 0"));
    const char *kept[][2] = {
        {"help(a)", "a = 0\n    b = x"},                       // it changes its own input
        {"help(a + 1)", "b = x * x"},                          // that would be worked out twice
        {"help(a)\n    help(b)", "say(x)"},                    // it is used twice
        {"help(a)\n    a = 1", "repeat x: return\n    b = 1"}, // its return would end the caller
    };
    for (int i = 0; i < COUNT_OF(kept); i++)
        assert_non_null(strstr(engine_json(ctx, kept[i][0], kept[i][1]), "zz help"));
}

static void an_indexed_lists_name_stands_for_its_item(void **state) {
    const char *start = "var who\nlist[who] speeds\nwhen green_flag:\n    ";
    Arena *arena = ((Context *)*state)->arena;
    assert_string_equal(
        json_of(*state, arena_printf(arena, "%sspeeds += speeds", start)),
        json_of(*state, arena_printf(arena, "%sspeeds[who] += speeds[who]", start)));
}

int main(void) {
    RUN_TESTS(TEST(operators_bind_as_usual), TEST(shorthands_are_written_out),
              TEST(branches_that_cannot_run_are_dropped_unread),
              TEST(constants_come_from_c_as_they_were_written), TEST(only_what_is_reached_is_kept),
              TEST(comments_run_on_and_sit_above_their_scripts), TEST(mistakes_name_their_line),
              TEST(an_engines_block_is_inlined_only_where_that_does_the_same),
              TEST(an_indexed_lists_name_stands_for_its_item), TEST(md5_matches_the_standard),
              TEST(what_scratch_cannot_save_or_play_is_refused));
}
