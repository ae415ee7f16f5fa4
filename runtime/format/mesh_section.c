/* Reads version 2's mesh: its header and materials, which end the character's section, and then its
 * own section and each image's. src/pack/mesh/sections.c writes them. */
#include "core/algebra.h"
#include "core/materials.h"
#include "format/sections.h"
#include "mesh/decoder.h"

#include <string.h>

static int read_mesh_number(lopei_reader *reader, int limit) {
    return lopei_read_number(reader, LOPEI_FIELD_GENERAL, limit);
}

static int read_choice(lopei_reader *reader, int count) {
    return lopei_read_number(reader, LOPEI_FIELD_CHOICE, count - 1);
}

static float read_fraction(lopei_reader *reader) {
    return 1 - (float)lopei_read_number(reader, LOPEI_FIELD_FRACTION, LOPEI_FRACTION_STEPS) /
                   (float)LOPEI_FRACTION_STEPS;
}

static lope_vec3 read_linear_colour(lopei_reader *reader) {
    float red = read_fraction(reader), green = read_fraction(reader);
    return lopei_v3(red, green, read_fraction(reader));
}

static lope_material read_material(lopei_reader *reader, int image_count) {
    lope_material material = lopei_plain_material();
    material.name = lopei_read_name(reader);
    material.double_sided = read_choice(reader, 2);
    material.flat_colours = read_choice(reader, 2);
    if (!material.flat_colours) {
        material.colour = read_linear_colour(reader);
        if (read_choice(reader, 2))
            material.emission = read_linear_colour(reader);
        material.image = read_choice(reader, image_count + 1) - 1;
        material.emission_image = read_choice(reader, image_count + 1) - 1;
        for (int axis = 0; axis < 2; axis++)
            material.wrap[axis] = (lope_wrap)read_choice(reader, LOPE_MIRROR + 1);
        material.nearest = read_choice(reader, 2);
    }
    material.alpha_mode = (lope_alpha_mode)read_choice(reader, LOPE_BLEND + 1);
    if (material.alpha_mode != LOPE_OPAQUE) {
        material.alpha = read_fraction(reader);
        material.alpha_cutoff = read_fraction(reader);
    }
    material.has_finish = read_choice(reader, 2);
    if (material.has_finish) {
        material.roughness = read_fraction(reader);
        material.metallic = 1 - read_fraction(reader);
    }
    return material;
}

static void read_mesh_header(lopei_reader *reader, lopei_mesh_header *header) {
    lope_character *character = reader->character;
    header->keeps_order = read_choice(reader, 2);
    header->has_hard_edges = read_choice(reader, 2);
    header->point_count = character->vertex_count;
    if (header->keeps_order)
        header->point_count -= read_mesh_number(reader, character->vertex_count);
    header->face_count =
        character->triangle_count - read_mesh_number(reader, character->triangle_count / 2);
    header->weight_count = read_mesh_number(reader, character->influence_count);
    header->symmetry_count = read_mesh_number(reader, header->face_count);
    header->quantum = lopei_read_real(reader);
    for (int axis = 0; axis < 3; axis++)
        header->steps[axis] = 1 + read_mesh_number(reader, LOPEI_MAX_STEP - 1);
    character->material_count = 1 + read_mesh_number(reader, LOPEI_MAX_MATERIALS - 1);
    character->image_count = read_mesh_number(reader, 2 * character->material_count);
    if (!character->image_count)
        return;
    for (int axis = 0; axis < 2; axis++)
        header->uv_steps[axis] = 1 + read_mesh_number(reader, LOPEI_MAX_NUMBER);
    header->colour_step = 1 + read_mesh_number(reader, LOPEI_MAX_STEP - 1);
}

static void read_materials(lopei_reader *reader) {
    lope_character *character = reader->character;
    lopei_allocate_materials(&reader->arena, character);
    for (int i = 0; i < character->material_count; i++) {
        lope_material material = read_material(reader, character->image_count);
        if (character->materials)
            character->materials[i] = material;
    }
    for (int i = 0; i < character->image_count; i++) {
        lope_image image = {NULL, 0, LOPE_PNG, 0, 0};
        image.format = (lope_image_format)read_choice(reader, LOPE_JPEG + 1);
        image.width = read_mesh_number(reader, LOPEI_MAX_NUMBER);
        image.height = read_mesh_number(reader, LOPEI_MAX_NUMBER);
        if (character->images)
            character->images[i] = image;
    }
}

void lopei_read_mesh(lopei_reader *reader) {
    lopei_mesh_decoder mesh;
    memset(&mesh, 0, sizeof mesh);
    lope_character *character = mesh.character = reader->character;
    read_mesh_header(reader, &mesh.header);
    lopei_require(reader, mesh.header.face_count > 0);
    read_materials(reader);
    if (!lopei_open_section(reader, LOPEI_SECTION_MESH))
        return;

    uint64_t kept = reader->arena.offset;
    lopei_allocate_mesh(&reader->arena, &mesh);
    if (reader->arena.start) {
        lopei_start_decoding(&mesh.coder, reader->at, reader->section_end);
        lopei_require(reader, lopei_decode_mesh(&mesh));
    }
    reader->arena.offset = kept; /* images and clips reuse the decoder's working space */

    for (int i = 0; i < character->image_count && lopei_open_section(reader, LOPEI_SECTION_IMAGE);
         i++) {
        size_t size = (size_t)(reader->section_end - reader->at);
        void *bytes = lopei_allocate(&reader->arena, size, 1);
        if (!bytes)
            continue;
        character->images[i].bytes = (const unsigned char *)memcpy(bytes, reader->at, size);
        character->images[i].size = size;
    }
}
