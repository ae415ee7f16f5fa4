// Puts sprites together as the files that a creator opens, within Scratch's limits.
#include "scratch/project.h"

#include "scratch/budget.h"
#include "scratch/game.h"

static bool write_project(Context *ctx, ScratchCharacter character, Buffer *out,
                          size_t *json_size) {
    if (!character.scene->gait) {
        Sprite player = engine_sprite(ctx->arena, character, ENGINE_PLAYER);
        return sprites_as_project(ctx, &player, 1, PLAIN_STAGE_SVG("#f4f1ea"), out, json_size);
    }
    const Sprite sprites[] = {game_sprite(ctx->arena, character.scene),
                              engine_sprite(ctx->arena, character, ENGINE_IN_GAME)};
    return sprites_as_project(ctx, sprites, COUNT_OF(sprites), GAME_BACKDROP, out, json_size);
}

bool scratch_project(Context *ctx, ScratchCharacter character, Buffer *out) {
    size_t json_size = 0;
    return budget_allows(ctx, character.scene) && write_project(ctx, character, out, &json_size) &&
           budget_report(ctx, character.string, character.scene, "project.json", json_size);
}

bool scratch_sprite(Context *ctx, ScratchCharacter character, Buffer *out) {
    if (!budget_allows(ctx, character.scene))
        return false;
    Sprite sprite = engine_sprite(ctx->arena, character, ENGINE_ALONE);
    size_t json_size = 0;
    return sprite_alone(ctx, &sprite, out, &json_size) &&
           budget_report(ctx, character.string, character.scene, "sprite.json", json_size);
}
