// Chooses the scripts that a character needs, and keeps to Scratch's limits.
#include "scratch/project.h"

#include "pack/delta.h"
#include "scratch/budget.h"
#include "scratch/letters.h"

#include "format/reader.h"
#include <string.h>

#define BACKDROP 0xF4F1EAu

extern const Bytes script_bake, script_body, script_camera, script_channels, script_character,
    script_clips, script_delta, script_draw, script_fill, script_gait, script_game, script_letters,
    script_load, script_player, script_range, script_sprite, script_tight;

typedef enum Purpose { PLAYER, GAME, SPRITE } Purpose;

// What the scripts must be able to do. The blocks for the rest are left out.
typedef struct Abilities {
    bool tight, skeleton, blends, gait, clips, vertex_clips, lines, quads, triangles;
} Abilities;

static bool has_blended_vertex(const Mesh *mesh) {
    for (int v = 0; mesh->first_influence && v < mesh->vertex_count; v++) {
        if (mesh->first_influence[v + 1] - mesh->first_influence[v] > 1) {
            return true;
        }
    }
    return false;
}

static Abilities abilities_for(Purpose purpose, const char *string, const Scene *scene) {
    bool tight = !is_delta_string(string);
    if (purpose == SPRITE) { // any string of the same codec may be pasted in
        return (Abilities){tight, tight, tight, tight, true, true, true, true, true};
    }
    return (Abilities){
        .tight = tight,
        .skeleton = scene->joint_count > 0,
        .blends = has_blended_vertex(&scene->mesh),
        .gait = scene->gait != NULL,
        .clips = scene->clip_count > 0,
        .vertex_clips = scene->clip_count > 0 && scene->clips[0].positions,
        .lines = scene->mesh.line_count > 0,
        .quads = scene->mesh.quad_count > 0,
        .triangles = scene->mesh.triangle_count > 0,
    };
}

// In the editor's order, from left to right.
static void choose_files(Arena *arena, Purpose purpose, Abilities can, Sprite *sprite) {
    const struct {
        bool wanted;
        ScriptFile file;
    } all[] = {
        {purpose == PLAYER, {"player.blocks", &script_player}},
        {purpose == GAME, {"game.blocks", &script_game}},
        {purpose == SPRITE, {"sprite.blocks", &script_sprite}},
        {purpose != PLAYER, {"character.blocks", &script_character}},
        {true, {"load.blocks", &script_load}},
        {!can.tight, {"letters.blocks", &script_letters}},
        {!can.tight, {"delta.blocks", &script_delta}},
        {can.gait, {"gait.blocks", &script_gait}},
        {true, {"clips.blocks", &script_clips}},
        {true, {"bake.blocks", &script_bake}},
        {true, {"body.blocks", &script_body}},
        {true, {"camera.blocks", &script_camera}},
        {true, {"draw.blocks", &script_draw}},
        {true, {"fill.blocks", &script_fill}},
        {can.tight, {"tight.blocks", &script_tight}},
        {can.tight, {"channels.blocks", &script_channels}},
        {can.tight, {"range.blocks", &script_range}},
    };
    ScriptFile *files = NEW(arena, ScriptFile, COUNT_OF(all));
    for (int i = 0; i < COUNT_OF(all); i++) {
        if (all[i].wanted) {
            files[sprite->file_count++] = all[i].file;
        }
    }
    sprite->files = files;
}

static void choose_constants(Arena *arena, Purpose purpose, Abilities can, Sprite *sprite) {
    Buffer printable = {.arena = arena};
    for (unsigned letter = ' '; letter <= '~'; letter++) {
        buffer_byte(&printable, letter);
    }
    const Constant constants[] = {
        {"TIGHT", .number = can.tight},
        {"SKELETON", .number = can.skeleton},
        {"BLENDS", .number = can.blends},
        {"GAIT", .number = can.gait},
        {"CLIPS", .number = can.clips},
        {"VERTEX_CLIPS", .number = can.vertex_clips},
        {"LINES", .number = can.lines},
        {"QUADS", .number = can.quads},
        {"TRIANGLES", .number = can.triangles},
        {"NAMES", .number = purpose == SPRITE},
        {"CLOSE_UPS", .number = purpose == SPRITE},
        {"BAKES", .number = can.skeleton && can.triangles},
        {"FADES", .number = purpose != PLAYER},
        {"IN_PLACE", .number = purpose != PLAYER},
        {"RADIX", .number = LOPEI_TEXT_RADIX},
        {"LEVELS", .number = LOPEI_LEVELS},
        {"FIELDS", .number = LOPEI_FIELD_COUNT},
        {"CHECK_DIGITS", .number = LOPEI_CHECK_DIGITS},
        {"CHECK_MODULUS", .number = LOPEI_CHECK_MODULUS},
        {"ASCII", .text = buffer_string(&printable)},
    };
    sprite->constants = COPY(arena, constants, COUNT_OF(constants));
    sprite->constant_count = COUNT_OF(constants);
}

static void fill_lists(Arena *arena, const char *string, Sprite *sprite) {
    const char **digits = NEW(arena, const char *, LOPEI_TEXT_RADIX);
    for (int i = 0; i < LOPEI_TEXT_RADIX; i++) {
        digits[i] = arena_string(arena, &LOPEI_ALPHABET[i], 1);
    }
    const char **words = NEW(arena, const char *, LOPEI_JOINT_WORDS);
    for (int i = 0; i < LOPEI_JOINT_WORDS; i++) {
        words[i] = lopei_joint_word(i + 1);
    }
    const ListItems lists[] = {
        {"character", COPY(arena, &string, 1), 1},
        {"digits", digits, LOPEI_TEXT_RADIX},
        {"joint_words", words, LOPEI_JOINT_WORDS},
    };
    sprite->lists = COPY(arena, lists, COUNT_OF(lists));
    sprite->list_count = COUNT_OF(lists);
}

static bool write_for(Context *ctx, Purpose purpose, const char *string, const Scene *scene,
                      Buffer *out) {
    if (!budget_allows(ctx, scene)) {
        return false;
    }
    Abilities can = abilities_for(purpose, string, scene);
    Sprite sprite = {
        .name = purpose == SPRITE ? "lope" : "Player",
        .costumes = can.tight ? PLAIN_COSTUME_LIST : letter_costumes(ctx->arena),
        .costume_count = can.tight ? PLAIN_COSTUMES : LETTER_COSTUMES,
    };
    choose_files(ctx->arena, purpose, can, &sprite);
    choose_constants(ctx->arena, purpose, can, &sprite);
    fill_lists(ctx->arena, string, &sprite);
    size_t json_size = 0;
    bool built = purpose == SPRITE ? sprite_alone(ctx, &sprite, out, &json_size)
                                   : sprite_as_project(ctx, &sprite, BACKDROP, out, &json_size);
    return built && budget_report(ctx, string, scene,
                                  purpose == SPRITE ? "sprite.json" : "project.json", json_size);
}

bool scratch_project(Context *ctx, const char *string, const Scene *scene, Buffer *out) {
    return write_for(ctx, scene->gait ? GAME : PLAYER, string, scene, out);
}

bool scratch_sprite(Context *ctx, const char *string, const Scene *scene, Buffer *out) {
    return write_for(ctx, SPRITE, string, scene, out);
}
