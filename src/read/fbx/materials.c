// FBX's materials: Lambert and Phong, and the physically based ones of Maya and 3ds Max.
#include "read/fbx/materials.h"

#include "base/text.h"
#include "read/fbx/textures.h"

// What one kind of material calls its properties. Those that it lacks are NULL.
typedef struct FbxShader {
    const char *colour, *colour_map;
    const char *emission, *emission_map, *emission_factor;
    const char *opacity, *opacity_map;
    const char *normal_map, *roughness_map;
} FbxShader;

// A material has plain FBX's properties beside its own, so those come last.
static const FbxShader SHADERS[] = {
    // Maya's Stingray
    {.colour = "Maya|base_color",
     .colour_map = "Maya|TEX_color_map",
     .emission = "Maya|emissive",
     .emission_map = "Maya|TEX_emissive_map",
     .emission_factor = "Maya|emissive_intensity",
     .opacity = "Maya|opacity",
     .normal_map = "Maya|TEX_normal_map",
     .roughness_map = "Maya|TEX_roughness_map"},
    // Maya's and Arnold's standard surface
    {.colour = "Maya|baseColor",
     .colour_map = "Maya|baseColor",
     .emission = "Maya|emissionColor",
     .emission_map = "Maya|emissionColor",
     .emission_factor = "Maya|emission",
     .opacity = "Maya|opacity",
     .opacity_map = "Maya|opacity",
     .roughness_map = "Maya|specularRoughness"},
    // 3ds Max's physical material, and its OpenPBR
    {.colour = "3dsMax|Parameters|base_color",
     .colour_map = "3dsMax|Parameters|base_color_map",
     .emission = "3dsMax|Parameters|emit_color",
     .emission_map = "3dsMax|Parameters|emit_color_map",
     .emission_factor = "3dsMax|Parameters|emission",
     .opacity_map = "3dsMax|Parameters|cutout_map",
     .roughness_map = "3dsMax|Parameters|roughness_map"},
    {.emission = "3dsMax|Parameters|emission_color",
     .emission_map = "3dsMax|Parameters|emission_color_map",
     .emission_factor = "3dsMax|Parameters|emission_weight",
     .opacity_map = "3dsMax|Parameters|geometry_opacity_map"},
    // 3ds Max's PBR material
    {.colour = "3dsMax|main|basecolor",
     .colour_map = "3dsMax|main|base_color_map",
     .emission = "3dsMax|main|emit_color",
     .emission_map = "3dsMax|main|emit_color_map",
     .opacity_map = "3dsMax|main|opacity_map",
     .normal_map = "3dsMax|main|norm_map"},
    // 3ds Max's glTF material
    {.colour = "3dsMax|main|baseColor",
     .colour_map = "3dsMax|main|baseColorMap",
     .emission = "3dsMax|main|emissionColor",
     .emission_map = "3dsMax|main|emissionMap",
     .opacity_map = "3dsMax|main|AlphaMap",
     .normal_map = "3dsMax|main|normalMap"},
    // Lambert and Phong
    {.colour = "DiffuseColor",
     .colour_map = "DiffuseColor",
     .emission = "EmissiveColor",
     .emission_map = "EmissiveColor",
     .emission_factor = "EmissiveFactor",
     .opacity = "Opacity",
     .opacity_map = "TransparentColor",
     .normal_map = "NormalMap"},
    {.colour = "Diffuse", .opacity_map = "TransparencyFactor"},
};

static bool read_colour(const FbxObject *object, const char *name, vec3s *colour) {
    double rgb[3] = {-1, -1, -1};
    if (name)
        fbx_get_vector(object, name, -1, rgb);
    if (rgb[2] >= 0)
        *colour = v3((float)rgb[0], (float)rgb[1], (float)rgb[2]);
    return rgb[2] >= 0;
}

// 3ds Max keeps a switch beside each texture.
static bool is_switched_on(const Fbx *fbx, const FbxObject *object, const char *name) {
    return fbx_get(object, arena_printf(fbx->import->arena, "%s_on", name), 1) != 0;
}

static FbxObject *find_texture(const Fbx *fbx, const FbxObject *object, const char *name) {
    for (const FbxLink *link = object->children.first; name && link; link = link->next)
        if (fbx_link_is(link, name) &&
            (fbx_is(link->object, "Texture", NULL) || fbx_is(link->object, "LayeredTexture", NULL)))
            return is_switched_on(fbx, object, name) ? link->object : NULL;
    return NULL;
}

static bool contains_any(const char *name, const char *const *words, int count) {
    for (int i = 0; i < count; i++)
        if (text_contains_any_case(name, words[i]))
            return true;
    return false;
}

// Game shaders and other renderers name their own inputs, such as "Maya|DiffuseTexture".
static FbxObject *find_custom_base(const Fbx *fbx, const FbxObject *object) {
    static const char *const words[] = {"diffuse", "albedo", "basecolor", "base_color", "maintex"};
    static const char *const others[] = {"factor", "rough", "weight", "cube", "env"};
    FOR_EACH_CONNECTED(link, object, "Texture", NULL) {
        const char *name = text_decode(fbx->import->arena, fbx_link_property(link));
        if (contains_any(name, words, COUNT_OF(words)) &&
            !contains_any(name, others, COUNT_OF(others)) && is_switched_on(fbx, object, name))
            return link->object;
    }
    return NULL;
}

// A texture takes the colour's place.
static ImportMaterial read_base(Fbx *fbx, const FbxObject *object) {
    ImportMaterial material = material_default();
    vec3s colour;
    FbxObject *texture = NULL;
    for (int i = COUNT_OF(SHADERS) - 1; i >= 0; i--)
        if (read_colour(object, SHADERS[i].colour, &colour))
            material = material_new("", colour);
    for (int i = 0; i < COUNT_OF(SHADERS) && !texture; i++)
        texture = find_texture(fbx, object, SHADERS[i].colour_map);
    texture = texture ? texture : find_custom_base(fbx, object);
    if (texture && fbx_get(object, "Maya|use_color_map", 1) != 0)
        fbx_read_base(fbx, texture, &material);
    if (material.maps[MAP_BASE].texture)
        material.base_colour = v3(1, 1, 1);
    return material;
}

static void read_emission(Fbx *fbx, const FbxObject *object, ImportMaterial *material) {
    for (const FbxShader *shader = SHADERS; shader < SHADERS + COUNT_OF(SHADERS); shader++) {
        vec3s colour = v3(0, 0, 0);
        FbxObject *texture = find_texture(fbx, object, shader->emission_map);
        if (!read_colour(object, shader->emission, &colour) && !texture)
            continue;
        float factor =
            shader->emission_factor ? (float)fbx_get(object, shader->emission_factor, 1) : 1;
        if (texture && factor > 0 && fbx_get(object, "Maya|use_emissive_map", 1) != 0) {
            material->maps[MAP_EMISSION] = fbx_read_map(fbx, texture, MAP_EMISSION);
            colour = glms_vec3_broadcast(material->maps[MAP_EMISSION].texture ? 1 : 0);
        }
        material->emission = glms_vec3_scale(colour, factor);
        return;
    }
}

// Exporters disagree on transparency's colour and factor, so a stated opacity is believed first.
static float read_opacity(const FbxObject *object) {
    for (int i = 0; i < COUNT_OF(SHADERS); i++)
        if (SHADERS[i].opacity && fbx_property(object, SHADERS[i].opacity))
            return (float)fbx_get(object, SHADERS[i].opacity, 1);
    double factor = fbx_get(object, "TransparencyFactor", 0);
    return (float)(1 - factor * fbx_get(object, "TransparentColor", factor < 1));
}

static void read_alpha(Fbx *fbx, const FbxObject *object, ImportMaterial *material) {
    enum { MAX_OPAQUE = 1, MAX_MASK = 2 }; // the glTF material's modes
    double mode = fbx_get(object, "3dsMax|main|alphaMode", 0);
    FbxObject *texture = NULL;
    for (int i = 0; i < COUNT_OF(SHADERS) && !texture; i++)
        texture = find_texture(fbx, object, SHADERS[i].opacity_map);
    if (mode == MAX_OPAQUE)
        return;
    if (texture) {
        material_set_opacity(material, fbx_read_map(fbx, texture, MAP_OPACITY));
    } else {
        material->alpha = read_opacity(object);
        material->alpha_mode = material->alpha < 1 ? ALPHA_BLEND : ALPHA_OPAQUE;
    }
    if (mode == MAX_MASK && material->alpha_mode == ALPHA_BLEND)
        material->alpha_mode = ALPHA_MASK;
    material->alpha_cutoff = (float)fbx_get(object, "3dsMax|main|alphaCutoff", 0.5);
}

// A bump map may hold heights, and Phong's shininess may be roughness or its opposite: neither is
// read.
static void read_finish(Fbx *fbx, const FbxObject *object, ImportMaterial *material) {
    FbxObject *normal = NULL, *roughness = NULL;
    for (int i = 0; i < COUNT_OF(SHADERS); i++) {
        normal = normal ? normal : find_texture(fbx, object, SHADERS[i].normal_map);
        roughness = roughness ? roughness : find_texture(fbx, object, SHADERS[i].roughness_map);
    }
    if (normal && fbx_get(object, "Maya|use_normal_map", 1) != 0)
        material->maps[MAP_NORMAL] = fbx_read_map(fbx, normal, MAP_NORMAL);
    if (roughness && fbx_get(object, "Maya|use_roughness_map", 1) != 0)
        material_set_roughness(material, fbx_read_map(fbx, roughness, MAP_ROUGHNESS));
}

const ImportMaterial *fbx_read_material(Fbx *fbx, FbxObject *object) {
    if (object && object->material)
        return object->material;
    ImportMaterial material = object ? read_base(fbx, object) : material_default();
    // Blender, Maya and 3ds Max show both sides of every face.
    material.double_sided = !object || fbx_get(object, "3dsMax|main|DoubleSided", 1) != 0;
    if (!object)
        return COPY(fbx->import->arena, &material, 1);
    material.name = fbx_name(fbx, object);
    read_emission(fbx, object, &material);
    read_alpha(fbx, object, &material);
    read_finish(fbx, object, &material);
    return object->material = COPY(fbx->import->arena, &material, 1);
}
