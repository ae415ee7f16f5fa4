// Chooses the scripts that a character needs, and keeps to Scratch's limits.
#include "scratch/project.h"

#include "pack/delta.h"
#include "scratch/budget.h"
#include "scratch/constants.h"
#include "scratch/letters.h"

#include "format/reader.h"
#include <string.h>

#define BACKDROP 0xF4F1EAu

extern const Bytes script_bake, script_body, script_camera, script_channels, script_character,
    script_clips, script_delta, script_draw, script_fill, script_format, script_gait, script_game,
    script_letters, script_load, script_player, script_range, script_sprite, script_tight;

typedef enum ScratchTarget { TARGET_PLAYER, TARGET_GAME, TARGET_SPRITE } ScratchTarget;

// What the scripts must be able to do. The blocks for the rest are left out.
typedef struct ScriptFeatures {
    bool tight, skeleton, blends, gait, clips, vertex_clips, lines, quads, triangles;
} ScriptFeatures;

static bool has_blended_vertex(const Mesh *mesh) {
    for (int v = 0; mesh->first_influence && v < mesh->vertex_count; v++) {
        if (mesh->first_influence[v + 1] - mesh->first_influence[v] > 1) {
            return true;
        }
    }
    return false;
}

static ScriptFeatures features_for(ScratchTarget target, const char *string, const Scene *scene) {
    bool tight = !is_delta_string(string);
    if (target == TARGET_SPRITE) { // any string of the same codec may be pasted in
        return (ScriptFeatures){
            .tight = tight,
            .skeleton = tight,
            .blends = tight,
            .gait = tight,
            .clips = true,
            .vertex_clips = true,
            .lines = true,
            .quads = true,
            .triangles = true,
        };
    }
    return (ScriptFeatures){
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

#define SCRIPT(stem) ((ScriptFile){.name = #stem ".blocks", .text = &script_##stem})

// In the editor's order, from left to right.
static void choose_files(Arena *arena, ScratchTarget target, ScriptFeatures features,
                         Sprite *sprite) {
    const struct {
        ScriptFile file;
        bool omitted;
    } all[] = {
        {.file = SCRIPT(format)},
        {SCRIPT(player), .omitted = target != TARGET_PLAYER},
        {SCRIPT(game), .omitted = target != TARGET_GAME},
        {SCRIPT(sprite), .omitted = target != TARGET_SPRITE},
        {SCRIPT(character), .omitted = target == TARGET_PLAYER},
        {.file = SCRIPT(load)},
        {SCRIPT(letters), .omitted = features.tight},
        {SCRIPT(delta), .omitted = features.tight},
        {SCRIPT(gait), .omitted = !features.gait},
        {.file = SCRIPT(clips)},
        {.file = SCRIPT(bake)},
        {.file = SCRIPT(body)},
        {.file = SCRIPT(camera)},
        {.file = SCRIPT(draw)},
        {.file = SCRIPT(fill)},
        {SCRIPT(tight), .omitted = !features.tight},
        {SCRIPT(channels), .omitted = !features.tight},
        {SCRIPT(range), .omitted = !features.tight},
    };
    ScriptFile *files = NEW(arena, ScriptFile, COUNT_OF(all));
    for (int i = 0; i < COUNT_OF(all); i++) {
        if (!all[i].omitted) {
            files[sprite->file_count++] = all[i].file;
        }
    }
    sprite->files = files;
}

// The scripts' compile-time switches, and the text that they look letters up in.
static void set_switches(Arena *arena, ScratchTarget target, ScriptFeatures features,
                         Sprite *sprite) {
    Buffer printable = {.arena = arena};
    for (unsigned letter = ' '; letter <= '~'; letter++) {
        buffer_byte(&printable, letter);
    }
    const ScriptConstant constants[] = {
        {"TIGHT", .number = features.tight},
        {"SKELETON", .number = features.skeleton},
        {"BLENDS", .number = features.blends},
        {"GAIT", .number = features.gait},
        {"CLIPS", .number = features.clips},
        {"VERTEX_CLIPS", .number = features.vertex_clips},
        {"LINES", .number = features.lines},
        {"QUADS", .number = features.quads},
        {"TRIANGLES", .number = features.triangles},
        {"NAMES", .number = target == TARGET_SPRITE},
        {"CLOSE_UPS", .number = target == TARGET_SPRITE},
        {"BAKES", .number = features.skeleton && features.triangles},
        {"FADES", .number = target != TARGET_PLAYER},
        {"IN_PLACE", .number = target != TARGET_PLAYER},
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
        {"character", .items = COPY(arena, &string, 1), .count = 1},
        {"digits", .items = digits, .count = LOPEI_TEXT_RADIX},
        {"joint_words", .items = words, .count = LOPEI_JOINT_WORDS},
    };
    sprite->lists = COPY(arena, lists, COUNT_OF(lists));
    sprite->list_count = COUNT_OF(lists);
}

static bool write_target(Context *ctx, ScratchTarget target, const char *string, const Scene *scene,
                         Buffer *out) {
    if (!budget_allows(ctx, scene)) {
        return false;
    }
    ScriptFeatures features = features_for(target, string, scene);
    Sprite sprite = {
        .name = target == TARGET_SPRITE ? "lope" : "Player",
        .costumes = features.tight ? BASE_COSTUMES : letter_costumes(ctx->arena),
        .costume_count = features.tight ? BASE_COSTUME_COUNT : LETTER_COSTUME_COUNT,
    };
    choose_files(ctx->arena, target, features, &sprite);
    set_switches(ctx->arena, target, features, &sprite);
    import_constants(ctx->arena, &sprite);
    fill_lists(ctx->arena, string, &sprite);
    size_t json_size = 0;
    bool built = target == TARGET_SPRITE
                     ? sprite_alone(ctx, &sprite, out, &json_size)
                     : sprite_as_project(ctx, &sprite, BACKDROP, out, &json_size);
    return built &&
           budget_report(ctx, string, scene,
                         target == TARGET_SPRITE ? "sprite.json" : "project.json", json_size);
}

bool scratch_project(Context *ctx, const char *string, const Scene *scene, Buffer *out) {
    return write_target(ctx, scene->gait ? TARGET_GAME : TARGET_PLAYER, string, scene, out);
}

bool scratch_sprite(Context *ctx, const char *string, const Scene *scene, Buffer *out) {
    return write_target(ctx, TARGET_SPRITE, string, scene, out);
}
