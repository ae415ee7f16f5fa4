// Chooses the scripts that a character needs, and sets their switches.
#include "scratch/engine.h"

#include "pack/delta.h"
#include "scene/gait.h"
#include "scratch/constants.h"
#include "scratch/costumes.h"
#include "scratch/listing.h"

#include <string.h>

extern const Bytes script_answers, script_body, script_camera, script_channels, script_character,
    script_clips, script_delta, script_draw, script_figure, script_fill, script_flight,
    script_following, script_format, script_gait, script_jump_poses, script_layers, script_leaps,
    script_letters, script_load, script_looks, script_manual, script_parcels, script_player,
    script_polygons, script_range, script_requests, script_roles, script_rounds, script_rows,
    script_starter, script_strides, script_tight, script_world;

// What the scripts must be able to do. The blocks for the rest are left out.
typedef struct ScriptFeatures {
    bool tight, skeleton, blends, gait, jump_poses, clips, vertex_clips, lines, quads, triangles;
} ScriptFeatures;

static bool has_blended_vertex(const Mesh *mesh) {
    for (int v = 0; mesh->first_influence && v < mesh->vertex_count; v++) {
        if (mesh->first_influence[v + 1] - mesh->first_influence[v] > 1) {
            return true;
        }
    }
    return false;
}

static ScriptFeatures features_for(EngineUse use, const char *string, const Scene *scene) {
    bool tight = !is_delta_string(string);
    if (use == ENGINE_ALONE) { // any string of the same codec may be pasted in
        return (ScriptFeatures){
            .tight = tight,
            .skeleton = tight,
            .blends = tight,
            .gait = tight,
            .jump_poses = tight,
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
        .jump_poses = scene->gait && scene->gait->moves,
        .clips = scene->clip_count > 0,
        .vertex_clips = scene->clip_count > 0 && scene->clips[0].positions,
        .lines = scene->mesh.line_count > 0,
        .quads = scene->mesh.quad_count > 0,
        .triangles = scene->mesh.triangle_count > 0,
    };
}

#define SCRIPT(stem) ((ScriptFile){#stem ".blocks", &script_##stem, .is_engine = true})

// In the editor's order, from left to right.
static void choose_files(Arena *arena, EngineUse use, ScriptFeatures features, Sprite *sprite) {
    bool is_player = use == ENGINE_PLAYER;
    const struct {
        ScriptFile file;
        bool omitted;
    } all[] = {
        {.file = SCRIPT(format)},
        {{"player.blocks", .text = &script_player}, .omitted = !is_player},
        {SCRIPT(manual), .omitted = use != ENGINE_ALONE},
        {SCRIPT(starter), .omitted = use != ENGINE_ALONE},
        {SCRIPT(answers), .omitted = is_player},
        {SCRIPT(rounds), .omitted = is_player},
        {SCRIPT(requests), .omitted = is_player},
        {SCRIPT(character), .omitted = is_player},
        {SCRIPT(flight), .omitted = is_player},
        {SCRIPT(following), .omitted = is_player},
        {SCRIPT(layers), .omitted = is_player},
        {SCRIPT(figure), .omitted = is_player},
        {SCRIPT(world), .omitted = is_player},
        {SCRIPT(polygons), .omitted = is_player},
        {SCRIPT(parcels), .omitted = is_player},
        {.file = SCRIPT(load)},
        {SCRIPT(letters), .omitted = features.tight},
        {SCRIPT(delta), .omitted = features.tight},
        {SCRIPT(gait), .omitted = !features.gait},
        {SCRIPT(strides), .omitted = is_player},
        {SCRIPT(leaps), .omitted = is_player},
        {SCRIPT(jump_poses), .omitted = is_player},
        {SCRIPT(roles), .omitted = is_player},
        {.file = SCRIPT(clips)},
        {.file = SCRIPT(rows)},
        {.file = SCRIPT(body)},
        {.file = SCRIPT(camera)},
        {.file = SCRIPT(looks)},
        {.file = SCRIPT(draw)},
        {.file = SCRIPT(fill)},
        {SCRIPT(tight), .omitted = !features.tight},
        {SCRIPT(channels), .omitted = !features.tight},
        {SCRIPT(range), .omitted = !features.tight},
    };
    ScriptFile *files = NEW(arena, ScriptFile, COUNT_OF(all));
    for (int i = 0; i < COUNT_OF(all); i++) {
        if (!all[i].omitted) {
            files[sprite->file_count] = all[i].file;
            // A player shares its project with no game, and its scripts are there to be read.
            files[sprite->file_count++].is_engine &= !is_player;
        }
    }
    sprite->files = files;
}

// The scripts' compile-time switches, and the text that they look letters up in.
static void set_switches(Arena *arena, ScratchCharacter character, EngineUse use,
                         ScriptFeatures features, Sprite *sprite) {
    Buffer printable = {.arena = arena};
    for (unsigned letter = ' '; letter <= '~'; letter++) {
        buffer_byte(&printable, letter);
    }
    const Gait *gait = character.scene->gait;
    const lopei_moves *moves =
        use == ENGINE_IN_GAME && gait && gait->moves ? &gait->moves->plan : NULL;
    const ScriptConstant constants[] = {
        {"TIGHT", .number = features.tight},
        {"SKELETON", .number = features.skeleton},
        {"BLENDS", .number = features.blends},
        {"GAIT", .number = features.gait},
        {"JUMP_POSES", .number = features.jump_poses},
        {"CLIPS", .number = features.clips},
        {"VERTEX_CLIPS", .number = features.vertex_clips},
        {"LINES", .number = features.lines},
        {"QUADS", .number = features.quads},
        {"TRIANGLES", .number = features.triangles},
        {"KIT", .number = use != ENGINE_PLAYER},
        {"WHOLE", .number = use == ENGINE_ALONE},
        {"PASTES", .number = use != ENGINE_IN_GAME},
        {"STRING_LENGTH", .number = (double)strlen(character.string)},
        {"POINTS", .number = character.scene->mesh.vertex_count + character.scene->joint_count},
        {"PLAIN_GAIT", .number = gait && gait->plan.plain},
        {"FOUR_LEGS", .number = gait && gait->plan.foot_count == 4},
        {"FLIGHT_POSES", .number = moves && lopei_has_flight_poses(moves)},
        {"LANDING_POSE", .number = moves && moves->poses[LOPEI_POSE_LAND].present},
        {"KEEPS_ROWS", .number = use != ENGINE_PLAYER || features.skeleton},
        {"ASCII", .text = buffer_string(&printable)},
        {"NAME", .text = character.name},
        {"HEIGHT", .number = character.scene->height},
        {"OUTLINE", .number = character.outline},
        {"LISTED_STRING", .text = listing_mark(arena, character.string)},
    };
    sprite->constants = COPY(arena, constants, COUNT_OF(constants));
    sprite->constant_count = COUNT_OF(constants);
}

Sprite engine_sprite(Arena *arena, ScratchCharacter character, EngineUse use) {
    ScriptFeatures features = features_for(use, character.string, character.scene);
    Sprite sprite = {.name = use == ENGINE_PLAYER ? "Player" : character.name};
    dress_sprite(arena, (CostumeSet){.letters = !features.tight, .shadows = true}, &sprite);
    choose_files(arena, use, features, &sprite);
    set_switches(arena, character, use, features, &sprite);
    import_constants(arena, &sprite);
    listing_fill(arena, character.string, character.scene, character.source, &sprite);
    return sprite;
}
