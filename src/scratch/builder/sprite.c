// Puts a sprite's blocks, data and costumes together as an .sb3 or a .sprite3.
#include "scratch/builder/sprite.h"

#include "base/md5.h"
#include "base/zip.h"
#include "scratch/builder/serialise.h"

#include <stdlib.h>
#include <string.h>

typedef struct SpriteArchive {
    Buffer json;
    LIST(OutputFile) files;
    Declarations declarations;
    BroadcastNames messages;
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

static void add_sprite(SpriteArchive *archive, const Sprite *sprite) {
    Buffer *json = &archive->json;
    buffer_text(json, "{\"isStage\":false,\"name\":");
    buffer_json(json, sprite->name);
    buffer_byte(json, ',');
    serialise_data(json, &archive->declarations, sprite, false);
    buffer_text(json, ",\"broadcasts\":{},");
    serialise_scripts(json, &archive->declarations, &archive->messages);
    add_costumes(archive, sprite->costumes, sprite->costume_count);
    buffer_text(json, ",\"layerOrder\":1,\"visible\":false,\"x\":0,\"y\":0,\"size\":100,"
                      "\"direction\":90,\"draggable\":false,\"rotationStyle\":\"all around\"}");
}

static void add_project(SpriteArchive *archive, const Sprite *sprite, uint32_t backdrop) {
    // The stage comes first, but must list the messages that writing the sprite turns up.
    add_sprite(archive, sprite);
    Buffer sprite_json = archive->json, *json = &archive->json;
    *json = (Buffer){.arena = json->arena};

    buffer_text(json, "{\"targets\":[{\"isStage\":true,\"name\":\"Stage\",");
    serialise_data(json, &archive->declarations, sprite, true);
    buffer_byte(json, ',');
    serialise_messages(json, &archive->messages);
    buffer_text(json, ",\"blocks\":{},\"comments\":{},\"layerOrder\":0");
    Costume solid = {"backdrop",
                     arena_printf(json->arena,
                                  "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"480\" "
                                  "height=\"360\" viewBox=\"0 0 480 360\"><rect width=\"480\" "
                                  "height=\"360\" fill=\"#%06x\"/></svg>",
                                  (unsigned)backdrop)};
    add_costumes(archive, &solid, 1);
    buffer_text(json, "},");
    buffer_add(json, sprite_json.data, sprite_json.size);
    buffer_text(json, "],\"monitors\":[],\"extensions\":[\"pen\"],"
                      "\"meta\":{\"semver\":\"3.0.0\",\"vm\":\"0.2.0\",\"agent\":\"lope\"}}");
}

// `backdrop` is NULL for a sprite alone.
static bool write_archive(Context *ctx, const Sprite *sprite, const uint32_t *backdrop, Buffer *out,
                          size_t *json_size) {
    Arena temporary = {0};
    Context inner = {.arena = &temporary};
    SpriteArchive archive = {.json = {.arena = &temporary}};
    bool built = blocks_build(&inner, sprite, &archive.declarations);
    if (built) {
        if (backdrop) {
            add_project(&archive, sprite, *backdrop);
        } else {
            add_sprite(&archive, sprite);
        }
        OutputFile json = {backdrop ? "project.json" : "sprite.json", buffer_bytes(&archive.json)};
        LIST_ADD(&temporary, archive.files, json);
        zip_write(out, archive.files.items, archive.files.count);
        *json_size = json.bytes.size;
    }
    arena_free(&temporary);
    return built || fail(ctx, ERROR_INTERNAL, "%s", inner.error.cause);
}

bool sprite_as_project(Context *ctx, const Sprite *sprite, uint32_t backdrop, Buffer *out,
                       size_t *json_size) {
    return write_archive(ctx, sprite, &backdrop, out, json_size);
}

bool sprite_alone(Context *ctx, const Sprite *sprite, Buffer *out, size_t *json_size) {
    return write_archive(ctx, sprite, NULL, out, json_size);
}
