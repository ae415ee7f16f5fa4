// Puts a sprite's blocks, data and costumes together as an .sb3 or a .sprite3.
#include "scratch/builder/sprite.h"

#include "base/md5.h"
#include "base/zip.h"
#include "scratch/builder/inliner.h"
#include "scratch/builder/serialise.h"

#include <stdlib.h>
#include <string.h>

typedef struct SpriteArchive {
    Buffer json;
    LIST(OutputFile) files;
    SharedNames names;
} SpriteArchive;

// Half of an SVG's ` width="..."` or ` height="..."`.
static long half_of_attribute(const char *svg, const char *attribute) {
    const char *found = strstr(svg, attribute);
    return found ? strtol(found + strlen(attribute), NULL, 10) / 2 : 0;
}

static void add_costumes(SpriteArchive *archive, const Costume *costumes, int count) {
    Buffer *json = &archive->json;
    buffer_text(json, ",\"currentCostume\":0,\"sounds\":[],\"volume\":100,\"costumes\":[");
    for (int i = 0; i < count; i++) {
        const char *svg = costumes[i].svg, *sum = md5_hex(json->arena, string_bytes(svg));
        OutputFile file = {arena_printf(json->arena, "%s.svg", sum), string_bytes(svg)};
        bool known = false;
        for (int other = 0; other < archive->files.count; other++) {
            known = known || strcmp(archive->files.items[other].path, file.path) == 0;
        }
        if (!known) {
            LIST_ADD(json->arena, archive->files, file);
        }
        serialise_comma(json);
        buffer_text(json, "{\"name\":");
        buffer_json(json, costumes[i].name);
        buffer_printf(json,
                      ",\"dataFormat\":\"svg\",\"assetId\":\"%s\",\"md5ext\":\"%s\","
                      "\"rotationCenterX\":%ld,\"rotationCenterY\":%ld}",
                      sum, file.path, half_of_attribute(svg, " width=\""),
                      half_of_attribute(svg, " height=\""));
    }
    buffer_byte(json, ']');
}

static void add_sprite(SpriteArchive *archive, const BuiltSprite *built, int layer) {
    Buffer *json = &archive->json;
    buffer_text(json, "{\"isStage\":false,\"name\":");
    buffer_json(json, built->sprite->name);
    buffer_byte(json, ',');
    serialise_own_data(json, built);
    buffer_text(json, ",\"broadcasts\":{},");
    serialise_scripts(json, built, &archive->names);
    add_costumes(archive, built->sprite->costumes, built->sprite->costume_count);
    buffer_printf(json,
                  ",\"layerOrder\":%d,\"visible\":false,\"x\":0,\"y\":0,\"size\":100,"
                  "\"direction\":90,\"draggable\":false,\"rotationStyle\":\"all around\"}",
                  layer);
}

static void add_project(SpriteArchive *archive, const BuiltSprite *sprites, int count,
                        const char *backdrop) {
    // The stage comes first, but must list the messages that writing the sprites turns up.
    for (int i = 0; i < count; i++) {
        buffer_byte(&archive->json, ',');
        add_sprite(archive, &sprites[i], i + 1);
    }
    Buffer sprites_json = archive->json, *json = &archive->json;
    *json = (Buffer){.arena = json->arena};

    buffer_text(json, "{\"targets\":[{\"isStage\":true,\"name\":\"Stage\",");
    serialise_stage_data(json, sprites, count);
    buffer_byte(json, ',');
    serialise_messages(json, &archive->names);
    buffer_text(json, ",\"blocks\":{},\"comments\":{},\"layerOrder\":0");
    add_costumes(archive, &(Costume){"backdrop", backdrop}, 1);
    buffer_byte(json, '}');
    buffer_add(json, sprites_json.data, sprites_json.size);
    buffer_text(json, "],\"monitors\":[");
    for (int i = 0; i < count; i++) {
        serialise_monitor(json, &sprites[i]);
    }
    buffer_text(json, "],\"extensions\":[\"pen\"],"
                      "\"meta\":{\"semver\":\"3.0.0\",\"vm\":\"0.2.0\",\"agent\":\"lope\"}}");
}

// A hash of what tells sprites apart. It is short, since every use of a variable spells out its id.
static const char *id_prefix(Arena *arena, const Sprite *sprite) {
    Buffer identity = {.arena = arena};
    buffer_printf(&identity, "%s %d", sprite->name, sprite->file_count);
    for (int i = 0; i < sprite->list_count; i++) {
        buffer_text(&identity, sprite->lists[i].count ? sprite->lists[i].items[0] : "");
    }
    const char *digits = arena_string(arena, md5_hex(arena, buffer_bytes(&identity)), 7);
    int hash = (int)strtol(digits, NULL, 16);
    return arena_printf(arena, "%c%c%c%d", 'a' + hash % 26, 'a' + hash / 26 % 26,
                        'a' + hash / (26 * 26) % 26, hash / (26 * 26 * 26) % 10);
}

// `backdrop` is NULL for a sprite alone.
static bool write_archive(Context *ctx, const Sprite *sprites, int count, const char *backdrop,
                          Buffer *out, size_t *json_size) {
    Arena temporary = {0};
    Context inner = {.arena = &temporary};
    SpriteArchive archive = {.json = {.arena = &temporary}};
    BuiltSprite *built = NEW(&temporary, BuiltSprite, count);
    bool ok = true;
    for (int i = 0; ok && i < count; i++) {
        built[i] = (BuiltSprite){&sprites[i], .is_in_project = backdrop};
        ok = blocks_build(&inner, &sprites[i], &built[i].declarations);
        if (ok) {
            inline_engine_blocks(&temporary, &built[i].declarations);
            serialise_name_data(&temporary, &built[i],
                                backdrop ? "" : id_prefix(&temporary, &sprites[i]), &archive.names);
        }
    }
    if (ok) {
        if (backdrop) {
            add_project(&archive, built, count, backdrop);
        } else {
            add_sprite(&archive, built, 1);
        }
        OutputFile json = {backdrop ? "project.json" : "sprite.json", buffer_bytes(&archive.json)};
        LIST_ADD(&temporary, archive.files, json);
        zip_write(out, archive.files.items, archive.files.count);
        *json_size = json.bytes.size;
    } else {
        set_error(ctx, ERROR_INTERNAL, "%s", inner.error.cause);
    }
    arena_free(&temporary);
    return ok;
}

bool sprites_as_project(Context *ctx, const Sprite *sprites, int count, const char *backdrop,
                        Buffer *out, size_t *json_size) {
    return write_archive(ctx, sprites, count, backdrop, out, json_size);
}

bool sprite_alone(Context *ctx, const Sprite *sprite, Buffer *out, size_t *json_size) {
    return write_archive(ctx, sprite, 1, NULL, out, json_size);
}
