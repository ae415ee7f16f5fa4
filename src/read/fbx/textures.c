// FBX's textures: images that are embedded or lie beside the file, placed and perhaps layered.
#include "read/fbx/textures.h"

#include "base/base64.h"
#include "base/text.h"
#include "read/import/linked.h"

enum {
    MAX_LAYERS = 16,      // that are looked at
    MAX_SHADER_DEPTH = 8, // real graphs put one or two nodes between a material and its image
};

// Where a plain texture names its file, and then where Arnold's and 3ds Max's image nodes do.
static const char *file_name(const Fbx *fbx, const FbxObject *object) {
    static const char *const fields[] = {"RelativeFilename", "FileName", "Filename"};
    static const char *const properties[] = {"Maya|filename",
                                             "3dsMax|OSLBitmap|Filename",
                                             "3dsMax|OSLBitmap2|Filename",
                                             "3dsMax|OSLBitmap3|Filename",
                                             "3dsMax|UberBitmap|Filename",
                                             "3dsMax|UberBitmap2|Filename"};
    Bytes name = {0};
    for (int i = 0; i < COUNT_OF(fields) && !name.size; i++)
        name = fbx_bytes(fbx_child(object->record, fields[i]), 0);
    for (int i = 0; i < COUNT_OF(properties) && !name.size; i++)
        name = fbx_get_bytes(object, properties[i]);
    return text_decode(fbx->import->arena, name);
}

// ASCII files hold the image as several base64 strings.
static Bytes embedded_image(const Fbx *fbx, const FbxObject *video) {
    const FbxRecord *content = fbx_child(video->record, "Content");
    if (!content || !fbx->tree.is_text)
        return fbx_bytes(content, 0);
    Buffer image = {.arena = fbx->import->arena};
    for (int i = 0; i < content->value_count; i++)
        if (!base64_decode(&image, fbx_bytes(content, i)))
            return (Bytes){0};
    return buffer_bytes(&image);
}

// An image that several videos name is embedded in only one of them.
static FbxObject *video_with_image(const Fbx *fbx, FbxObject *video) {
    Bytes name = fbx_bytes(fbx_child(video->record, "RelativeFilename"), 0);
    if (fbx_bytes(fbx_child(video->record, "Content"), 0).size || !name.size)
        return video;
    const char *text = arena_string(fbx->import->arena, (const char *)name.data, name.size);
    for (FbxObject *other = fbx->objects; other < fbx->objects + fbx->object_count; other++)
        if (fbx_is(other, "Video", NULL) &&
            fbx_string_is(fbx_child(other->record, "RelativeFilename"), 0, text) &&
            fbx_bytes(fbx_child(other->record, "Content"), 0).size)
            return other;
    return video;
}

static Texture *read_image(Fbx *fbx, FbxObject *texture) {
    FbxObject *video = fbx_connected(texture, "Video", NULL);
    FbxObject *owner = video ? video_with_image(fbx, video) : texture;
    if (!owner->texture_tried) {
        const char *name = file_name(fbx, texture);
        name = *name || !video ? name : file_name(fbx, video);
        Bytes image = embedded_image(fbx, owner);
        owner->texture = image.size ? texture_open(fbx->import, image, linked_name(name))
                                    : linked_texture(fbx->import, fbx->source, name);
        owner->texture_tried = true;
    }
    return owner->texture;
}

// UVs are scaled about one pivot, turned about another, moved, and perhaps swapped.
static void read_placement(const FbxObject *texture, TextureMap *map) {
    double offset[3], degrees[3], scale[3], turn_pivot[3], scale_pivot[3];
    fbx_get_vector(texture, "Translation", 0, offset);
    fbx_get_vector(texture, "Rotation", 0, degrees);
    fbx_get_vector(texture, "Scaling", 1, scale);
    fbx_get_vector(texture, "TextureRotationPivot", 0, turn_pivot);
    fbx_get_vector(texture, "TextureScalingPivot", 0, scale_pivot);
    Affine turn = affine_rotation(2, fmod(degrees[2], 360) * (PI / 180));
    bool swapped = fbx_get(texture, "UVSwap", 0) != 0;
    for (int row = 0; row < 2; row++) {
        int from = swapped ? 1 - row : row;
        double sign = row ? -1 : 1, shift = offset[from] + turn_pivot[from]; // v runs up
        for (int i = 0; i < 2; i++) {
            map->transform[row][i] = (float)(sign * turn.m[from][i] * scale[i]);
            shift += turn.m[from][i] * (scale_pivot[i] * (1 - scale[i]) - turn_pivot[i]);
        }
        map->transform[row][2] = (float)(row + sign * shift);
    }
    map->wrap[0] = fbx_get(texture, "WrapModeU", 0) != 0 ? WRAP_CLAMP : WRAP_REPEAT;
    map->wrap[1] = fbx_get(texture, "WrapModeV", 0) != 0 ? WRAP_CLAMP : WRAP_REPEAT;
}

// A node of a shader graph, such as a colour correction, stands for the first image that feeds it.
static TextureMap read_map(Fbx *fbx, FbxObject *texture, MapRole role) {
    if (!texture_allow(fbx->import))
        return (TextureMap){0};
    for (int depth = 0; depth < MAX_SHADER_DEPTH && !*file_name(fbx, texture); depth++) {
        FbxObject *input = fbx_connected(texture, "Texture", NULL);
        texture = input ? input : texture;
    }
    TextureMap map = {.texture = texture_for_role(fbx->import, read_image(fbx, texture), role),
                      .uv_name = text_decode(fbx->import->arena, fbx_get_bytes(texture, "UVSet"))};
    read_placement(texture, &map);
    return map;
}

// Other modes are taken as "over".
static LayerBlend layer_blend(double mode) {
    enum { ADDITIVE = 1, MODULATE = 2, MODULATE_TWICE = 3 };
    return mode == ADDITIVE                             ? LAYER_ADD
           : mode == MODULATE || mode == MODULATE_TWICE ? LAYER_MULTIPLY
                                                        : LAYER_OVER;
}

static void read_layers(Fbx *fbx, FbxObject *texture, MapRole role, TextureMap *maps,
                        int capacity) {
    if (!fbx_is(texture, "LayeredTexture", NULL)) {
        maps[0] = read_map(fbx, texture, role);
        return;
    }
    if (!texture_allow(fbx->import))
        return;
    int layer = 0, count = 0;
    FOR_EACH_CONNECTED(link, texture, "Texture", NULL) {
        if (count == capacity || layer == MAX_LAYERS)
            break;
        TextureMap map = read_map(fbx, link->object, role);
        map.blend = layer_blend(fbx_number(fbx_child(texture->record, "BlendModes"), layer, 0));
        map.weight =
            glm_clamp_zo((float)fbx_number(fbx_child(texture->record, "Alphas"), layer++, 1));
        if (map.texture && map.weight > 0)
            maps[count++] = map;
    }
}

TextureMap fbx_read_map(Fbx *fbx, FbxObject *texture, MapRole role) {
    TextureMap map = {0};
    read_layers(fbx, texture, role, &map, 1);
    return map;
}

void fbx_read_base(Fbx *fbx, FbxObject *texture, ImportMaterial *material) {
    read_layers(fbx, texture, MAP_BASE, &material->maps[MAP_BASE], MAP_LAST_LAYER + 1 - MAP_BASE);
}
