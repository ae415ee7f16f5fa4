// Text reads the same however it was saved.
#include "base/text.h"
#include "support/support.h"

#define BYTES(literal) ((Bytes){(const uint8_t *)(literal), sizeof(literal) - 1})

static void every_encoding_gives_the_same_text(void **state) {
    Context *ctx = *state;
    const Bytes saved[] = {
        BYTES("caf\xC3\xA9\nb"),
        BYTES("\xEF\xBB\xBF"
              "caf\xC3\xA9\r\nb"),
        BYTES("caf\xE9\rb"),
        BYTES("\xFF\xFE"
              "c\0a\0f\0\xE9\0\r\0\n\0b\0"),
        BYTES("\xFE\xFF\0c\0a\0f\0\xE9\0\n\0b"),
        BYTES("c\0a\0f\0\xE9\0\n\0b\0"),
    };
    for (int i = 0; i < COUNT_OF(saved); i++)
        assert_string_equal(text_decode(ctx->arena, saved[i]), "caf\xC3\xA9\nb");
    assert_string_equal(text_decode(ctx->arena, BYTES("\xFF\xFE\x3D\xD8\x00\xDE")),
                        "\xF0\x9F\x98\x80");
    assert_string_equal(text_decode(ctx->arena, (Bytes){0}), "");
}

static void any_bytes_give_text_that_decodes_to_itself(void **state) {
    Context *ctx = *state;
    uint64_t seed = 7;
    for (int i = 0; i < 2000; i++) {
        size_t size = random_bits(&seed) % 12;
        uint8_t *bytes = NEW(ctx->arena, uint8_t, size);
        for (size_t b = 0; b < size; b++)
            bytes[b] = (uint8_t)(random_bits(&seed) % 4 ? random_bits(&seed) : 0);
        const char *text = text_decode(ctx->arena, (Bytes){bytes, size});
        assert_string_equal(text_decode(ctx->arena, string_bytes(text)), text);
    }
}

static void numbers_in_names_sort_by_value(void **state) {
    (void)state;
    const char *sorted[] = {"f", "f1", "f002", "f2", "f2a", "f10", "f10.obj", "g1"};
    for (int a = 0; a < COUNT_OF(sorted); a++)
        for (int b = 0; b < COUNT_OF(sorted); b++)
            assert_that((text_compare_naturally(sorted[a], sorted[b]) < 0) == (a < b), "%s, %s",
                        sorted[a], sorted[b]);
}

static void json_strings_are_safe_inside_a_script(void **state) {
    Context *ctx = *state;
    Buffer json = {.arena = ctx->arena};
    buffer_json(&json, "a\"b\\\n</script>");
    assert_string_equal(buffer_string(&json), "\"a\\\"b\\\\\\u000a\\u003c/script>\"");
}

static void an_error_stays_on_one_line(void **state) {
    Context *ctx = *state;
    set_error(ctx, ERROR_MISMATCH, "no joint %s", "a\nb");
    assert_refused(ctx, fail_in(ctx, "x.fbx"), "x.fbx: no joint a?b");
}

int main(void) {
    RUN_TESTS(TEST(every_encoding_gives_the_same_text),
              TEST(any_bytes_give_text_that_decodes_to_itself),
              TEST(numbers_in_names_sort_by_value), TEST(json_strings_are_safe_inside_a_script),
              TEST(an_error_stays_on_one_line));
}
