// Assimp's materials: their colours, and their images with the UV set, wrap and transform of each.
#include "read/assimp/materials.h"

#ifdef LOPE_WITH_ASSIMP

#include "base/text.h"
#include "read/import/linked.h"

#include <assimp/scene.h>
#include <stdlib.h>
#include <string.h>

typedef struct AssimpMaterial {
    const AssimpLibrary *assimp;
    Import *import;
    const Source *source;
    const struct aiScene *scene;
    const struct aiMaterial *from;
} AssimpMaterial;

static Texture *open_texture(const AssimpMaterial *in, const char *path) {
    for (unsigned t = 0; t < in->scene->mNumTextures; t++) {
        const struct aiTexture *texture = in->scene->mTextures[t];
        bool named = *path == '*'
                         ? strtoul(path + 1, NULL, 10) == t
                         : !strcmp(linked_name(path), linked_name(texture->mFilename.data));
        if (named && !texture->mHeight) // a height of 0 marks an encoded image
            return texture_open(in->import, (Bytes){(uint8_t *)texture->pcData, texture->mWidth},
                                path);
    }
    return linked_texture(in->import, in->source, path);
}

// These take one of Assimp's keys, which is a macro for three arguments.
static int integer_of(const AssimpMaterial *in, const char *key, unsigned type, unsigned index) {
    int value = 0;
    in->assimp->aiGetMaterialIntegerArray(in->from, key, type, index, &value, NULL);
    return value;
}

static const char *text_of(const AssimpMaterial *in, const char *key, unsigned type,
                           unsigned index) {
    struct aiString text;
    return in->assimp->aiGetMaterialString(in->from, key, type, index, &text) == aiReturn_SUCCESS
               ? text_decode(in->import->arena, string_bytes(text.data))
               : "";
}

static TextureWrap wrap_of(int mode) {
    return mode == aiTextureMapMode_Wrap     ? WRAP_REPEAT
           : mode == aiTextureMapMode_Mirror ? WRAP_MIRROR
                                             : WRAP_CLAMP;
}

static TextureMap read_map(const AssimpMaterial *in, enum aiTextureType type, MapRole role) {
    const char *path = text_of(in, AI_MATKEY_TEXTURE(type, 0));
    if (!*path || !texture_allow(in->import))
        return texture_map_upward(NULL);
    TextureMap map = texture_map_upward(texture_for_role(in->import, open_texture(in, path), role));
    map.uv_set = integer_of(in, AI_MATKEY_UVWSRC(type, 0));
    map.wrap[0] = wrap_of(integer_of(in, AI_MATKEY_MAPPINGMODE_U(type, 0)));
    map.wrap[1] = wrap_of(integer_of(in, AI_MATKEY_MAPPINGMODE_V(type, 0)));
    float offset_and_scale[4] = {0, 0, 1, 1};
    unsigned count = COUNT_OF(offset_and_scale);
    in->assimp->aiGetMaterialFloatArray(in->from, AI_MATKEY_UVTRANSFORM(type, 0), offset_and_scale,
                                        &count);
    texture_map_place(&map, offset_and_scale, offset_and_scale + 2);
    return map;
}

static ImportMaterial read_material(const AssimpMaterial *in) {
    const AssimpLibrary *assimp = in->assimp;
    struct aiColor4D rgb;
    ImportMaterial material = material_default();
    if (assimp->aiGetMaterialColor(in->from, AI_MATKEY_COLOR_DIFFUSE, &rgb) == aiReturn_SUCCESS)
        material = material_new("", v3(rgb.r, rgb.g, rgb.b));
    material.name = text_of(in, AI_MATKEY_NAME);
    material.double_sided = integer_of(in, AI_MATKEY_TWOSIDED);
    material.base_colour = v3(1, 1, 1);
    material.maps[MAP_BASE] = read_map(in, aiTextureType_DIFFUSE, MAP_BASE);
    material.maps[MAP_EMISSION] = read_map(in, aiTextureType_EMISSIVE, MAP_EMISSION);
    if (material.maps[MAP_EMISSION].texture)
        material.emission = v3(1, 1, 1);
    else if (assimp->aiGetMaterialColor(in->from, AI_MATKEY_COLOR_EMISSIVE, &rgb) ==
             aiReturn_SUCCESS)
        material.emission = v3(rgb.r, rgb.g, rgb.b);
    material.maps[MAP_NORMAL] = read_map(in, aiTextureType_NORMALS, MAP_NORMAL);
    material_set_opacity(&material, read_map(in, aiTextureType_OPACITY, MAP_OPACITY));
    material_set_roughness(&material, read_map(in, aiTextureType_DIFFUSE_ROUGHNESS, MAP_ROUGHNESS));
    return material;
}

ImportMaterial *assimp_read_materials(const AssimpLibrary *assimp, Import *import,
                                      const Source *source, const struct aiScene *scene) {
    ImportMaterial *materials = NEW(import->arena, ImportMaterial, scene->mNumMaterials + 1);
    for (unsigned m = 0; m < scene->mNumMaterials; m++)
        materials[m] =
            read_material(&(AssimpMaterial){assimp, import, source, scene, scene->mMaterials[m]});
    materials[scene->mNumMaterials] = material_default();
    return materials;
}

#endif
