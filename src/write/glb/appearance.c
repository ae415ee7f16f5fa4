// A scene's materials as glTF's metallic-roughness ones.
#include "write/glb/appearance.h"

#define USUAL_ROUGHNESS 0.8f // cloth and skin, for a source that states none

// An image and how it is sampled. Each texture has a sampler of its own, with the same number.
typedef struct GlbTexture {
    int image;
    TextureWrap wrap[2];
    bool nearest;
} GlbTexture;

typedef struct MaterialWriter {
    GlbDocument *document;
    const MaterialsUsed *used;
    LIST(GlbTexture) textures;
} MaterialWriter;

static int texture_number(MaterialWriter *writer, const Material *material, ImageRole role) {
    GlbTexture wanted = {image_number(writer->used, material->images[role]),
                         {material->wrap[0], material->wrap[1]},
                         material->nearest};
    for (int i = 0; i < writer->textures.count; i++) {
        const GlbTexture *other = &writer->textures.items[i];
        if (other->image == wanted.image && other->wrap[0] == wanted.wrap[0] &&
            other->wrap[1] == wanted.wrap[1] && other->nearest == wanted.nearest)
            return i;
    }
    LIST_ADD(writer->document->arena, writer->textures, wanted);
    return writer->textures.count - 1;
}

static void add_map(MaterialWriter *writer, const char *key, const Material *material,
                    ImageRole role) {
    Buffer *json = &writer->document->json;
    if (!material->images[role])
        return;
    buffer_printf(json, ",\"%s\":{\"index\":%d", key, texture_number(writer, material, role));
    if (role == IMAGE_NORMAL)
        buffer_printf(json, ",\"scale\":%.9g", material->normal_scale);
    buffer_byte(json, '}');
}

static void add_material(MaterialWriter *writer, const Material *material) {
    Buffer *json = &writer->document->json;
    json_next(json);
    buffer_text(json, "{\"name\":");
    buffer_json(json, material->name);
    if (material->double_sided)
        buffer_text(json, ",\"doubleSided\":true");
    if (material->alpha_mode == ALPHA_MASK)
        buffer_printf(json, ",\"alphaMode\":\"MASK\",\"alphaCutoff\":%.9g", material->alpha_cutoff);
    if (material->alpha_mode == ALPHA_BLEND)
        buffer_text(json, ",\"alphaMode\":\"BLEND\"");
    if (material->has_colour && glms_vec3_max(material->emission) > 0)
        json_floats(json, "emissiveFactor", material->emission.raw, 3);
    add_map(writer, "emissiveTexture", material, IMAGE_EMISSION);
    add_map(writer, "normalTexture", material, IMAGE_NORMAL);

    buffer_printf(json,
                  ",\"pbrMetallicRoughness\":{\"metallicFactor\":%.7g,\"roughnessFactor\":%.7g",
                  material->has_finish ? material->metallic : 0,
                  material->has_finish ? material->roughness : USUAL_ROUGHNESS);
    vec4s factor = glms_vec4(material->has_colour ? material->colour : v3(1, 1, 1),
                             material->alpha_mode == ALPHA_OPAQUE ? 1 : material->alpha);
    if (!glms_vec4_eq(factor, 1))
        json_floats(json, "baseColorFactor", factor.raw, 4);
    add_map(writer, "baseColorTexture", material, IMAGE_BASE);
    add_map(writer, "metallicRoughnessTexture", material, IMAGE_ROUGHNESS);
    buffer_text(json, "}}");
}

static void add_textures(const MaterialWriter *writer) {
    enum { NEAREST = 9728, LINEAR = 9729, NEAREST_MIPMAP = 9986, LINEAR_MIPMAP = 9987 };
    static const int WRAPS[] = {[WRAP_REPEAT] = 10497, [WRAP_CLAMP] = 33071, [WRAP_MIRROR] = 33648};
    Buffer *json = &writer->document->json;
    buffer_text(json, ",\"textures\":[");
    for (int i = 0; i < writer->textures.count; i++)
        buffer_printf(json, "%s{\"source\":%d,\"sampler\":%d}", i ? "," : "",
                      writer->textures.items[i].image, i);
    buffer_text(json, "],\"samplers\":[");
    for (int i = 0; i < writer->textures.count; i++) {
        const GlbTexture *texture = &writer->textures.items[i];
        buffer_printf(json, "%s{\"magFilter\":%d,\"minFilter\":%d,\"wrapS\":%d,\"wrapT\":%d}",
                      i ? "," : "", texture->nearest ? NEAREST : LINEAR,
                      texture->nearest ? NEAREST_MIPMAP : LINEAR_MIPMAP, WRAPS[texture->wrap[0]],
                      WRAPS[texture->wrap[1]]);
    }
    buffer_byte(json, ']');
}

static void add_images(GlbDocument *document, const MaterialsUsed *used) {
    Buffer *json = &document->json;
    buffer_text(json, ",\"images\":[");
    for (int i = 0; i < used->images.count; i++) {
        const Image *image = used->images.items[i];
        json_next(json);
        buffer_text(json, "{\"name\":");
        buffer_json(json, image->name);
        buffer_printf(json, ",\"mimeType\":\"image/%s\",\"bufferView\":%d}",
                      image->format == IMAGE_PNG ? "png" : "jpeg",
                      document_add_bytes(document, image->bytes));
    }
    buffer_byte(json, ']');
}

void glb_add_materials(GlbDocument *document, const MaterialsUsed *used) {
    MaterialWriter writer = {document, .used = used};
    buffer_text(&document->json, ",\"materials\":[");
    for (int m = 0; m < used->materials.count; m++)
        add_material(&writer, &used->materials.items[m]);
    buffer_byte(&document->json, ']');
    if (used->images.count) {
        add_textures(&writer);
        add_images(document, used);
    }
}
