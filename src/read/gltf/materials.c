// glTF's materials: a base colour, times a texture.
#include "read/gltf/materials.h"

#include "base/text.h"
#include "read/import/linked.h"

enum { CLAMP_TO_EDGE = 33071 };

static const Texture *read_image(Gltf *gltf, const Json *index) {
    const Json *json = gltf_item(gltf, "images", index);
    if (!json->kind)
        return NULL;
    GltfImage *image = &gltf->images[json_integer(index, 0)];
    if (image->read || !texture_allow(gltf->import))
        return image->texture;
    Import *import = gltf->import;
    const char *uri = json_string(json_get(json, "uri")),
               *name = json_string(json_get(json, "name"));
    if (*uri && !text_starts_any_case(uri, "data:"))
        name = linked_name(uri);
    else if (!*name)
        name = arena_printf(import->arena, "%d", json_integer(index, 0));
    Bytes bytes;
    if (*uri ? gltf_read_uri(gltf, uri, &bytes)
             : gltf_read_view(gltf, json_get(json, "bufferView"), &bytes))
        image->texture = texture_decode(import, bytes, name);
    else
        note(import->ctx, "skipped the texture %s: the model %s", name, error_line(import->ctx));
    image->read = true;
    return image->texture;
}

static void read_texture(Gltf *gltf, const Json *texture_info, GltfMaterial *material) {
    const Json *texture = gltf_item(gltf, "textures", json_get(texture_info, "index"));
    const Json *sampler = gltf_item(gltf, "samplers", json_get(texture, "sampler"));
    const Json *transform = gltf_extension(texture_info, "KHR_texture_transform");
    Paint *paint = &material->paint;
    if (texture->kind && !json_get(texture, "source")->kind)
        note(gltf->import->ctx, "skipped a texture that is neither PNG nor JPEG");
    paint->texture = read_image(gltf, json_get(texture, "source"));
    paint->clamped[0] = json_integer(json_get(sampler, "wrapS"), 0) == CLAMP_TO_EDGE;
    paint->clamped[1] = json_integer(json_get(sampler, "wrapT"), 0) == CLAMP_TO_EDGE;
    material->uv_set = json_integer(json_get(transform, "texCoord"),
                                    json_integer(json_get(texture_info, "texCoord"), 0));
    double offset[2] = {0, 0}, scale[2] = {1, 1};
    json_numbers(json_get(transform, "offset"), offset, 2);
    json_numbers(json_get(transform, "scale"), scale, 2);
    Affine rotation =
        affine_rotation(2, -fmod(json_number(json_get(transform, "rotation"), 0), 2 * PI));
    for (int row = 0; row < 2; row++) {
        paint->uv_transform[row][0] = (float)(rotation.m[row][0] * scale[0]);
        paint->uv_transform[row][1] = (float)(rotation.m[row][1] * scale[1]);
        paint->uv_transform[row][2] = (float)offset[row];
    }
}

GltfMaterial gltf_read_material(Gltf *gltf, const Json *index) {
    const Json *json = gltf_item(gltf, "materials", index);
    if (!json->kind)
        return (GltfMaterial){.paint = paint_default()};
    GltfMaterial *material = &gltf->materials[json_integer(index, 0)];
    if (material->read)
        return *material;
    const Json *specular_glossiness = gltf_extension(json, "KHR_materials_pbrSpecularGlossiness");
    const Json *pbr =
        specular_glossiness->kind ? specular_glossiness : json_get(json, "pbrMetallicRoughness");
    const Json *factor =
        json_get(pbr, specular_glossiness->kind ? "diffuseFactor" : "baseColorFactor");
    double rgb[3] = {1, 1, 1};
    json_numbers(factor, rgb, 3);
    material->paint = paint_new(json_string(json_get(json, "name")),
                                v3((float)rgb[0], (float)rgb[1], (float)rgb[2]));
    const Json *texture =
        json_get(pbr, specular_glossiness->kind ? "diffuseTexture" : "baseColorTexture");
    read_texture(gltf, texture, material);
    if (texture->kind && !factor->kind) // if the texture is missing, grey is better than white
        material->paint.flat = DEFAULT_COLOUR;
    material->read = true;
    return *material;
}
