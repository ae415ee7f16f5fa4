// FBX's materials: a diffuse colour, or a texture that is embedded or lies beside the file.
#include "read/fbx/materials.h"
#include "base/base64.h"

#include "base/text.h"
#include "read/import/linked.h"

// The base colour's property in Maya's and 3ds Max's own materials, and last in plain FBX.
static const char *const COLOUR_NAMES[] = {
    "Maya|TEX_color_map",
    "Maya|baseColor",
    "Maya|base_color",
    "3dsMax|Parameters|base_color_map",
    "3dsMax|Parameters|base_color",
    "3dsMax|main|base_color_map",
    "3dsMax|main|basecolor",
    "DiffuseColor",
};

static const char *file_name(const Fbx *fbx, const FbxObject *object) {
    static const char *const fields[] = {"RelativeFilename", "FileName", "Filename"};
    Bytes name = {0};
    for (int i = 0; i < COUNT_OF(fields) && !name.size; i++)
        name = fbx_bytes(fbx_child(object->record, fields[i]), 0);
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

static const Texture *read_texture(Fbx *fbx, FbxObject *texture) {
    if (!texture_allow(fbx->import))
        return NULL;
    FbxObject *video = fbx_connected(texture, "Video", NULL);
    FbxObject *owner = video ? video_with_image(fbx, video) : texture;
    if (!owner->texture_tried) {
        const char *name = file_name(fbx, texture);
        Bytes image = embedded_image(fbx, owner);
        owner->texture = image.size ? texture_decode(fbx->import, image, linked_name(name))
                                    : linked_texture(fbx->import, fbx->source, name);
        owner->texture_tried = true;
    }
    return owner->texture;
}

static FbxObject *find_texture(const FbxObject *material) {
    for (int i = 0; i < COUNT_OF(COLOUR_NAMES); i++) {
        for (const FbxLink *link = material->children.first; link; link = link->next) {
            FbxObject *texture = fbx_is(link->object, "Texture", NULL) ? link->object : NULL;
            if (fbx_link_is(link, COLOUR_NAMES[i]))
                return texture ? texture : fbx_connected(link->object, "Texture", NULL); // layered
        }
    }
    return NULL;
}

static void set_uv_transform(const FbxObject *texture, Paint *paint) {
    double offset[3], scale[3];
    fbx_get_vector(texture, "Translation", 0, offset);
    fbx_get_vector(texture, "Scaling", 1, scale);
    paint->colour = v3(1, 1, 1);
    paint->uv_transform[0][0] = (float)scale[0];
    paint->uv_transform[0][2] = (float)offset[0];
    paint->uv_transform[1][1] = (float)-scale[1]; // v runs up
    paint->uv_transform[1][2] = (float)(1 - offset[1]);
    paint->clamped[0] = fbx_get(texture, "WrapModeU", 0) != 0;
    paint->clamped[1] = fbx_get(texture, "WrapModeV", 0) != 0;
}

const Paint *fbx_read_material(Fbx *fbx, FbxObject *material) {
    if (material->paint)
        return material->paint;
    Paint paint = paint_default();
    for (int i = COUNT_OF(COLOUR_NAMES) - 1; i >= 0; i--) {
        double rgb[3];
        fbx_get_vector(material, COLOUR_NAMES[i], -1, rgb);
        if (rgb[2] >= 0)
            paint = paint_new("", v3((float)rgb[0], (float)rgb[1], (float)rgb[2]));
    }
    paint.name = fbx_name(fbx, material);
    FbxObject *texture = find_texture(material);
    paint.texture = texture ? read_texture(fbx, texture) : NULL;
    if (paint.texture)
        set_uv_transform(texture, &paint);
    return material->paint = COPY(fbx->import->arena, &paint, 1);
}
