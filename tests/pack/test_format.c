// The packed format: its numbers, its frozen files, and what becomes of damaged ones.
#include "base/file.h"
#include "pack/check.h"
#include "pack/pack.h"
#include "pack/reseal.h"
#include "pack/worm.h"
#include "pack/writer.h"
#include "support/support.h"

#include <stdlib.h>

static const char *const FROZEN[] = {"worm.lope", "worm.txt", "moves.lope", "textured.lope",
                                     "reordered.lope"};

static Bytes frozen(Context *ctx, const char *name) {
    Bytes bytes;
    const char *path = arena_printf(ctx->arena, PROJECT_ROOT "/tests/pack/frozen/%s", name);
    assert_ok(ctx, file_read(ctx, ctx->arena, path, &bytes));
    return bytes;
}

// Loads from and into blocks of exactly the right size, so that a sanitizer sees any stray access.
static lope_status status_of(const uint8_t *data, size_t size) {
    enum { MAX_MEMORY = 1 << 22 };
    void *file = memcpy(malloc(size ? size : 1), data, size);
    size_t needed;
    lope_status status = lope_memory_needed(file, size, &needed);
    if (status == LOPE_OK && needed <= MAX_MEMORY) {
        void *memory = malloc(needed);
        lope_character *character;
        status = lope_load(file, size, memory, needed, &character);
        assert_true((status == LOPE_OK) == (character != NULL));
        free(memory);
    }
    free(file);
    return status;
}

static void numbers_read_back_in_either_radix(void **state) {
    Context *ctx = *state;
    lopei_reader *reader = NEW(ctx->arena, lopei_reader, 1);
    for (int count = 0; count < 400; count++) {
        Writer *writer = writer_new(ctx->arena, count % 2, LOPEI_FORMAT_VERSION);
        int numbers[400];
        uint64_t seed = (uint64_t)count + 1;
        for (int i = 0; i < count; i++) {
            int bits = (int)(random_bits(&seed) % LOPEI_LEVELS);
            numbers[i] = i == 7 ? LOPEI_MAX_NUMBER / 2 : (int)(random_bits(&seed) % (1u << bits));
            write_signed(writer, i % 3, i % 2 ? -numbers[i] : numbers[i]);
            write_uniform(writer, (uint32_t)numbers[i], (uint32_t)numbers[i] + 1);
        }
        write_real(writer, -0.1 * count, 12);
        end_section(writer, LOPEI_SECTION_CLIP);

        *reader = (lopei_reader){0};
        lopei_open_file(reader, writer->file.data, writer->file.size);
        assert_true(lopei_open_section(reader, LOPEI_SECTION_CLIP));
        for (int i = 0; i < count; i++) {
            assert_int_equal(lopei_read_signed(reader, i % 3), i % 2 ? -numbers[i] : numbers[i]);
            assert_int_equal(lopei_read_uniform(reader, (uint32_t)numbers[i] + 1), numbers[i]);
        }
        assert_true(lopei_read_real(reader) == quantize_real(-0.1 * count, 12));
        assert_true(lopei_open_section(reader, 0));
    }
}

static void frozen_clips_still_play(void **state) {
    Context *ctx = *state;
    Scene worm = frozen_worm(ctx->arena);
    for (int i = 0; i < 2; i++) {
        lope_character *character;
        assert_ok(ctx, packed_load(ctx, frozen(ctx, FROZEN[i]), &character));
        assert_int_equal(lope_clip_count(character), worm.clip_count);
        assert_int_equal(lope_find_joint(character, "Spine"), 1);
        assert_true(packed_error(&worm, character) <= FROZEN_ERROR);
    }
}

// The mannequin's stick figure.
static void a_frozen_gait_still_walks(void **state) {
    Context *ctx = *state;
    lope_character *character;
    assert_ok(ctx, packed_load(ctx, frozen(ctx, "walker.lope"), &character));
    assert_int_equal(lope_get_gait(character).key_count, 4);
    assert_string_equal(lope_get_cycle(character, 1).name, "run");
    assert_near(lope_get_cycle(character, 0).speed, 1.3, 0.01);
    assert_near(lope_get_cycle(character, 1).stride, 2.64, 0.01);

    lope_walker walker;
    size_t size = lope_pose_size(character);
    lope_pose *pose = lope_pose_init(character, arena_new(ctx->arena, size, 1), size);
    assert_true(lope_walker_init(&walker, character));
    lope_walker_place(&walker, (lope_vec3){0, 0, 0}, 0, 1.3f, 0);
    lope_walker_pose(&walker, pose, NULL);
    lope_mat4 head = lope_joint_matrix(pose, lope_find_joint(character, "Head"));
    lope_mat4 foot = lope_joint_matrix(pose, lope_find_joint(character, "LeftFoot"));
    assert_near(head.m[13], 1.47, 0.04);
    assert_near(foot.m[13], 0.085, 0.01);
}

// The mannequin in 90 faces, whose UVs are the x and y of its positions.
static void frozen_meshes_still_open(void **state) {
    Context *ctx = *state;
    for (int i = 0; i < 2; i++) {
        lope_character *character;
        assert_ok(
            ctx, packed_load(ctx, frozen(ctx, i ? "reordered.lope" : "textured.lope"), &character));
        assert_int_equal(lope_get_image(character, 0).width, 8);
        size_t size = lope_surface_size(character);
        const lope_surface *surface =
            lope_surface_init(character, NEW(ctx->arena, char, size), size);
        assert_int_equal(surface->index_count, 3 * 90);
        float top = 0, slip = 0;
        for (int v = 0; v < surface->vertex_count; v++) {
            top = fmaxf(top, surface->vertices[v].position.y);
            slip += fabsf(surface->vertices[v].uv[0] - surface->vertices[v].position.x);
        }
        assert_near(top, 1.75, 0.1);
        assert_true(slip / surface->vertex_count < 0.07f);
    }
}

static void a_string_is_safe_in_scratch_and_survives_editors(void **state) {
    Context *ctx = *state;
    assert_int_equal(strlen(LOPEI_ALPHABET), LOPEI_TEXT_RADIX);
    assert_null(strpbrk(LOPEI_ALPHABET, " \"\\,;|ABCDEFGHIJKLMNOPQRSTUVWXYZ"));
    Bytes text = frozen(ctx, "worm.txt");
    Buffer saved = {.arena = ctx->arena};
    buffer_printf(&saved, "\xEF\xBB\xBF %.*s\r\n", (int)text.size, (const char *)text.data);
    lope_character *character;
    assert_true(is_packed_string(buffer_bytes(&saved)));
    assert_int_equal(status_of(saved.data, saved.size), LOPE_OK);
    assert_int_equal(status_of(saved.data, saved.size + 1), LOPE_OK); // with its NUL
    assert_int_equal(status_of(saved.data, 4), LOPE_ERROR_NOT_LOPE);
    assert_ok(ctx, packed_load(ctx, buffer_bytes(&saved), &character));
    assert_true(is_packed(frozen(ctx, "worm.lope")) && !is_packed_string(frozen(ctx, "worm.lope")));
    assert_false(is_packed(string_bytes("delta")) || is_packed(string_bytes("")));
}

static void every_cut_and_every_altered_digit_is_refused(void **state) {
    Context *ctx = *state;
    for (int i = 0; i < COUNT_OF(FROZEN); i++) {
        Bytes file = frozen(ctx, FROZEN[i]);
        uint8_t *copy = arena_copy(ctx->arena, file.data, file.size, 1);
        assert_int_equal(status_of(copy, file.size), LOPE_OK);
        for (size_t at = 0; at < file.size; at++) {
            assert_int_equal(status_of(copy, at),
                             at < LOPEI_TAG_SIZE ? LOPE_ERROR_NOT_LOPE : LOPE_ERROR_CUT);
            copy[at] = file.data[at] == '7' ? '8' : '7';
            assert_int_not_equal(status_of(copy, file.size), LOPE_OK);
            copy[at] = file.data[at];
        }
        copy[LOPEI_TAG_SIZE] += 2; // past the latest version
        assert_int_equal(status_of(copy, file.size), LOPE_ERROR_VERSION);
    }
}

static void damage_under_a_valid_checksum_does_no_harm(void **state) {
    Context *ctx = *state;
    uint64_t seed = 3;
    int refused = 0;
    const char *names[] = {"worm.lope", "walker.lope", "moves.lope", "textured.lope",
                           "reordered.lope"};
    for (int i = 0; i < 2000; i++) {
        Bytes file = frozen(ctx, names[i % COUNT_OF(names)]);
        uint8_t *copy = arena_copy(ctx->arena, file.data, file.size, 1);
        size_t at = random_bits(&seed) % file.size;
        copy[at] = (uint8_t)random_bits(&seed);
        reseal(copy, file.size);
        refused += status_of(copy, file.size) != LOPE_OK;
    }
    assert_in_range(refused, 600, 1999);
}

static void sections_of_unknown_kinds_are_skipped(void **state) {
    Context *ctx = *state;
    static const uint8_t unknown[] = {40, 3, 'n', 'e', 'w', 0, 0, 0, 0};
    Bytes file = frozen(ctx, "worm.lope");
    Buffer longer = {.arena = ctx->arena};
    buffer_add(&longer, file.data, LOPEI_TAG_SIZE + 1);
    buffer_add(&longer, unknown, sizeof unknown);
    buffer_add(&longer, file.data + LOPEI_TAG_SIZE + 1, file.size - LOPEI_TAG_SIZE - 1);
    buffer_add(&longer, unknown, sizeof unknown);
    assert_int_equal(status_of(longer.data, longer.size), LOPE_ERROR_DAMAGED);
    reseal(longer.data, longer.size);
    assert_int_equal(status_of(longer.data, longer.size), LOPE_OK);
}

static void each_refusal_has_its_kind(void **state) {
    Context *ctx = *state;
    Bytes file = frozen(ctx, "worm.lope");
    lope_character *character;
    assert_false(packed_load(ctx, (Bytes){file.data, file.size / 2}, &character));
    assert_int_equal(ctx->error.kind, ERROR_DAMAGED);
    uint8_t *newer = arena_copy(ctx->arena, file.data, file.size, 1);
    newer[LOPEI_TAG_SIZE] = 200; // the version
    assert_false(packed_load(ctx, (Bytes){newer, file.size}, &character));
    assert_int_equal(ctx->error.kind, ERROR_UNSUPPORTED);
}

static void too_little_memory_is_refused(void **state) {
    Context *ctx = *state;
    Bytes file = frozen(ctx, "worm.lope");
    size_t needed;
    lope_character *character;
    assert_int_equal(lope_memory_needed(file.data, file.size, &needed), LOPE_OK);
    char *memory = arena_new(ctx->arena, needed + 1, 1);
    assert_int_equal(lope_load(file.data, file.size, memory, needed - 1, &character),
                     LOPE_ERROR_MEMORY);
    assert_int_equal(lope_load(file.data, file.size, NULL, needed, &character), LOPE_ERROR_MEMORY);
    assert_int_equal(lope_load(NULL, 0, memory, needed, &character), LOPE_ERROR_NOT_LOPE);
    assert_null(character);
    assert_int_equal(lope_load(file.data, file.size, memory + 1, needed, &character), LOPE_OK);
}

int main(void) {
    RUN_TESTS(TEST(numbers_read_back_in_either_radix), TEST(frozen_clips_still_play),
              TEST(a_frozen_gait_still_walks), TEST(frozen_meshes_still_open),
              TEST(a_string_is_safe_in_scratch_and_survives_editors),
              TEST(every_cut_and_every_altered_digit_is_refused),
              TEST(damage_under_a_valid_checksum_does_no_harm),
              TEST(sections_of_unknown_kinds_are_skipped), TEST(each_refusal_has_its_kind),
              TEST(too_little_memory_is_refused));
}
