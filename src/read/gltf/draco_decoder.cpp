// Draco's decoder as C functions, on libdraco.
#include "read/gltf/draco_decoder.h"

#include "read/gltf/component.h"

#include <draco/compression/decode.h>

struct DracoMesh : draco::Mesh {};

DracoMesh *draco_decode(const uint8_t *data, size_t size, DracoCounts *counts) try {
    draco::DecoderBuffer buffer;
    buffer.Init(reinterpret_cast<const char *>(data), size);
    auto mesh = std::make_unique<DracoMesh>();
    if (!draco::Decoder().DecodeBufferToGeometry(&buffer, mesh.get()).ok())
        return nullptr;
    *counts = {mesh->num_points(), mesh->num_faces()};
    return mesh.release();
} catch (const std::exception &) { // a damaged count asked for more memory than there is
    return nullptr;
}

void draco_free(DracoMesh *mesh) {
    delete mesh;
}

void draco_copy_faces(const DracoMesh *mesh, uint32_t *out) {
    for (draco::FaceIndex face(0); face < mesh->num_faces(); ++face)
        for (draco::PointIndex corner : mesh->face(face))
            *out++ = corner.value();
}

template <typename Number>
static bool copy_as(const DracoMesh &mesh, const draco::PointAttribute &attribute, void *out) {
    auto *numbers = static_cast<Number *>(out);
    for (draco::PointIndex vertex(0); vertex < mesh.num_points(); ++vertex) {
        if (!attribute.ConvertValue(attribute.mapped_index(vertex), numbers))
            return false;
        numbers += attribute.num_components();
    }
    return true;
}

bool draco_copy_attribute(const DracoMesh *mesh, int id, int component, int width, void *out) {
    const draco::PointAttribute *attribute = mesh->GetAttributeByUniqueId(id);
    if (!attribute || attribute->num_components() != width)
        return false;
    switch (component) {
    case COMPONENT_BYTE:
        return copy_as<int8_t>(*mesh, *attribute, out);
    case COMPONENT_UNSIGNED_BYTE:
        return copy_as<uint8_t>(*mesh, *attribute, out);
    case COMPONENT_SHORT:
        return copy_as<int16_t>(*mesh, *attribute, out);
    case COMPONENT_UNSIGNED_SHORT:
        return copy_as<uint16_t>(*mesh, *attribute, out);
    case COMPONENT_UNSIGNED_INT:
        return copy_as<uint32_t>(*mesh, *attribute, out);
    case COMPONENT_FLOAT:
        return copy_as<float>(*mesh, *attribute, out);
    default:
        return false;
    }
}
