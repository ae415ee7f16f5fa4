// glTF's materials: metallic-roughness, specular-glossiness, unlit, and VRM's MToon.
#include "read/gltf/materials.h"

#include "base/text.h"
#include "read/import/linked.h"

#include <string.h>

enum { NEAREST = 9728, CLAMP_TO_EDGE = 33071, MIRRORED_REPEAT = 33648 };

#define MAX_DIELECTRIC_SPECULAR 0.2f // diamond reflects 0.17, and every metal more

static Texture *read_embedded_image(Gltf *gltf, const Json *json, int index) {
    Import *import = gltf->import;
    const char *uri = json_string(json_get(json, "uri")),
               *name = json_string(json_get(json, "name"));
    name = *name ? name : arena_printf(import->arena, "%d", index);
    Bytes bytes;
    if (*uri ? gltf_read_uri(gltf, uri, &bytes)
             : gltf_read_view(gltf, json_get(json, "bufferView"), &bytes))
        return texture_open(import, bytes, name);
    note(import->ctx, "skipped the texture %s: the model %s", name, error_line(import->ctx));
    return NULL;
}

static Texture *read_image(Gltf *gltf, const Json *index) {
    const Json *json = gltf_item(gltf, "images", index);
    if (!json->kind)
        return NULL;
    GltfImage *image = &gltf->images[json_integer(index, 0)];
    if (image->read || !texture_allow(gltf->import))
        return image->texture;
    const char *uri = json_string(json_get(json, "uri"));
    image->read = true;
    image->texture =
        *uri && !text_starts_any_case(uri, "data:")
            ? linked_texture(gltf->import, gltf->source, gltf_uri_path(gltf->import->arena, uri))
            : read_embedded_image(gltf, json, json_integer(index, 0));
    return image->texture;
}

static TextureWrap read_wrap(const Json *mode) {
    int code = json_integer(mode, 0);
    return code == CLAMP_TO_EDGE ? WRAP_CLAMP : code == MIRRORED_REPEAT ? WRAP_MIRROR : WRAP_REPEAT;
}

static TextureMap read_map(Gltf *gltf, const Json *texture_info, MapRole role) {
    const Json *texture = gltf_item(gltf, "textures", json_get(texture_info, "index"));
    const Json *sampler = gltf_item(gltf, "samplers", json_get(texture, "sampler"));
    const Json *transform = gltf_extension(texture_info, "KHR_texture_transform");
    if (texture->kind && !json_get(texture, "source")->kind)
        note(gltf->import->ctx, "skipped a texture that is neither PNG nor JPEG");
    TextureMap map = {
        .texture =
            texture_for_role(gltf->import, read_image(gltf, json_get(texture, "source")), role),
        .nearest = json_integer(json_get(sampler, "magFilter"), 0) == NEAREST,
        .uv_set = json_integer(json_get(transform, "texCoord"),
                               json_integer(json_get(texture_info, "texCoord"), 0)),
        .wrap = {read_wrap(json_get(sampler, "wrapS")), read_wrap(json_get(sampler, "wrapT"))}};
    double offset[2] = {0, 0}, scale[2] = {1, 1};
    json_numbers(json_get(transform, "offset"), offset, 2);
    json_numbers(json_get(transform, "scale"), scale, 2);
    Affine rotation =
        affine_rotation(2, -fmod(json_number(json_get(transform, "rotation"), 0), 2 * PI));
    for (int row = 0; row < 2; row++) {
        map.transform[row][0] = (float)(rotation.m[row][0] * scale[0]);
        map.transform[row][1] = (float)(rotation.m[row][1] * scale[1]);
        map.transform[row][2] = (float)offset[row];
    }
    return map;
}

static vec3s read_colour(const Json *factor, double otherwise) {
    double rgb[3] = {otherwise, otherwise, otherwise};
    json_numbers(factor, rgb, 3);
    return v3((float)rgb[0], (float)rgb[1], (float)rgb[2]);
}

static ImportMaterial read_base(Gltf *gltf, const Json *json) {
    const Json *pbr = json_get(json, "pbrMetallicRoughness");
    const Json *factor = json_get(pbr, "baseColorFactor"),
               *texture = json_get(pbr, "baseColorTexture");
    const Json *glossy = gltf_extension(json, "KHR_materials_pbrSpecularGlossiness");
    if (glossy->kind) {
        factor = json_get(glossy, "diffuseFactor");
        texture = json_get(glossy, "diffuseTexture");
    }
    vec3s colour = read_colour(factor, 1);
    // There, a metal has no diffuse colour, and looks like its specular one.
    if (glossy->kind && glms_vec3_eq(colour, 0) && !texture->kind) {
        colour = read_colour(json_get(glossy, "specularFactor"), 1);
        colour = glms_vec3_max(colour) > MAX_DIELECTRIC_SPECULAR ? colour : v3(0, 0, 0);
    }
    ImportMaterial material = material_new(json_string(json_get(json, "name")), colour);
    material.alpha = (float)json_number(json_at(factor, 3), 1);
    material.maps[MAP_BASE] = read_map(gltf, texture, MAP_BASE);
    if (texture->kind && !factor->kind) // if the texture is missing, grey is better than white
        material.plain = DEFAULT_COLOUR;
    return material;
}

static void read_emission(Gltf *gltf, const Json *json, ImportMaterial *material) {
    const Json *strength =
        json_get(gltf_extension(json, "KHR_materials_emissive_strength"), "emissiveStrength");
    const Json *texture = json_get(json, "emissiveTexture");
    vec3s emission = glms_vec3_scale(read_colour(json_get(json, "emissiveFactor"), 0),
                                     (float)json_number(strength, 1));
    if (!(glms_vec3_max(emission) > 0))
        return;
    material->maps[MAP_EMISSION] = read_map(gltf, texture, MAP_EMISSION);
    if (!texture->kind || material->maps[MAP_EMISSION].texture) // or all of it would glow
        material->emission = emission;
}

static void read_finish(Gltf *gltf, const Json *json, ImportMaterial *material) {
    const Json *normal = json_get(json, "normalTexture");
    material->maps[MAP_NORMAL] = read_map(gltf, normal, MAP_NORMAL);
    material->normal_scale = (float)json_number(json_get(normal, "scale"), 1);
    if (gltf_extension(json, "KHR_materials_pbrSpecularGlossiness")->kind)
        return;
    const Json *pbr = json_get(json, "pbrMetallicRoughness");
    const Json *texture = json_get(pbr, "metallicRoughnessTexture");
    material->maps[MAP_ROUGHNESS] = read_map(gltf, texture, MAP_ROUGHNESS);
    material->has_finish = !texture->kind || material->maps[MAP_ROUGHNESS].texture;
    material->roughness = (float)json_number(json_get(pbr, "roughnessFactor"), 1);
    material->metallic = (float)json_number(json_get(pbr, "metallicFactor"), 1);
}

static void read_alpha_mode(const Json *json, ImportMaterial *material) {
    const char *mode = json_string(json_get(json, "alphaMode"));
    material->alpha_mode = !strcmp(mode, "MASK")    ? ALPHA_MASK
                           : !strcmp(mode, "BLEND") ? ALPHA_BLEND
                                                    : ALPHA_OPAQUE;
    material->alpha_cutoff = (float)json_number(json_get(json, "alphaCutoff"), 0.5);
    material->states_alpha_mode = true;
}

// Untinted glass shows what is behind it, as if it were blended. Metal transmits nothing.
static void read_transmission(const Json *json, ImportMaterial *material) {
    const Json *glass = gltf_extension(json, "KHR_materials_transmission");
    double metallic =
        json_number(json_get(json_get(json, "pbrMetallicRoughness"), "metallicFactor"), 1);
    double passed = json_number(json_get(glass, "transmissionFactor"), 0) * (1 - metallic) *
                    glms_vec3_min(material->base_colour);
    if (!(passed > 0) || material->alpha_mode != ALPHA_OPAQUE || material->maps[MAP_BASE].texture ||
        json_get(glass, "transmissionTexture")->kind)
        return;
    material->alpha_mode = ALPHA_BLEND;
    material->alpha = (float)(1 - passed);
}

// VRM 0 keeps MToon's settings apart, under Unity's names, and its viewers go by those. Its
// exporters have not always copied them rightly into the glTF material.
static void read_vrm0_mtoon(const Json *mtoon, ImportMaterial *material) {
    enum { CULL_OFF = 0 };
    static const AlphaMode modes[] = {ALPHA_OPAQUE, ALPHA_MASK, ALPHA_BLEND, ALPHA_BLEND};
    const Json *floats = json_get(mtoon, "floatProperties");
    const Json *colour = json_get(json_get(mtoon, "vectorProperties"), "_Color");
    if (colour->kind) {
        material->base_colour = linear_from_srgb(read_colour(colour, 1));
        material->plain = colour_pack(read_colour(colour, 1));
        material->alpha = (float)json_number(json_at(colour, 3), 1);
    }
    int mode = import_index(json_number(json_get(floats, "_BlendMode"), -1), COUNT_OF(modes));
    material->alpha_mode = mode < 0 ? material->alpha_mode : modes[mode];
    material->alpha_cutoff =
        (float)json_number(json_get(floats, "_Cutoff"), material->alpha_cutoff);
    if (json_get(floats, "_CullMode")->kind)
        material->double_sided = json_integer(json_get(floats, "_CullMode"), 0) == CULL_OFF;
}

static ImportMaterial read_material(Gltf *gltf, const Json *json, const Json *index) {
    const Json *vrm0 =
        json_pick(json_get(gltf_extension(gltf->root, "VRM"), "materialProperties"), index);
    bool is_mtoon0 = !strcmp(json_string(json_get(vrm0, "shader")), "VRM/MToon");
    bool is_mtoon = is_mtoon0 || gltf_extension(json, "VRMC_materials_mtoon")->kind;
    ImportMaterial material = read_base(gltf, json);
    material.double_sided = json_number(json_get(json, "doubleSided"), 0) != 0;
    material.vertex_colouring = is_mtoon ? VERTEX_COLOURS_IGNORED : VERTEX_COLOURS_MULTIPLY;
    read_alpha_mode(json, &material);
    read_transmission(json, &material);
    // MToon calls itself unlit only for viewers that do not know it.
    bool is_lit = !gltf_extension(json, "KHR_materials_unlit")->kind;
    if (is_mtoon || is_lit)
        read_emission(gltf, json, &material);
    if (is_lit && !is_mtoon)
        read_finish(gltf, json, &material);
    if (is_mtoon0)
        read_vrm0_mtoon(vrm0, &material);
    return material;
}

const ImportMaterial *gltf_read_material(Gltf *gltf, const Json *index) {
    const Json *json = gltf_item(gltf, "materials", index);
    const ImportMaterial **slot =
        json->kind ? &gltf->materials[json_integer(index, 0)] : &gltf->default_material;
    if (!*slot) {
        ImportMaterial material =
            json->kind ? read_material(gltf, json, index) : material_default();
        if (!json->kind) {
            material.vertex_colouring = VERTEX_COLOURS_MULTIPLY;
            material.maps[MAP_BASE] = read_map(gltf, json, MAP_BASE);
        }
        *slot = COPY(gltf->import->arena, &material, 1);
    }
    return *slot;
}
