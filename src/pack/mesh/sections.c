// Writes a mesh's header, its materials, and the sections of its bytes and its images.
#include "pack/mesh/sections.h"

#include "pack/quantized_rig.h"

enum { ALL_BITS = 23 }; // of a real number that was chosen to be short

static void write_count(Writer *writer, int count) {
    write_number(writer, LOPEI_FIELD_GENERAL, count);
}

static void write_choice(Writer *writer, int choice) {
    write_number(writer, LOPEI_FIELD_CHOICE, choice);
}

// Counted down from 1, which is the commonest.
static void write_fraction(Writer *writer, float fraction) {
    write_number(writer, LOPEI_FIELD_FRACTION,
                 round_steps((1 - glm_clamp_zo(fraction)) * LOPEI_FRACTION_STEPS));
}

static void write_linear_colour(Writer *writer, vec3s colour) {
    for (int channel = 0; channel < 3; channel++)
        write_fraction(writer, colour.raw[channel]);
}

static void write_material(Writer *writer, const MaterialsUsed *used, const Material *material) {
    write_name(writer, material->name);
    write_choice(writer, material->double_sided);
    write_choice(writer, !material->has_colour);
    if (material->has_colour) {
        write_linear_colour(writer, material->colour);
        bool glows = glms_vec3_max(material->emission) > 0;
        write_choice(writer, glows);
        if (glows)
            write_linear_colour(writer, material->emission);
        write_choice(writer, image_number(used, material->images[IMAGE_BASE]) + 1);
        write_choice(writer, image_number(used, material->images[IMAGE_EMISSION]) + 1);
        for (int axis = 0; axis < 2; axis++)
            write_choice(writer, (int)material->wrap[axis]);
        write_choice(writer, material->nearest);
    }
    write_choice(writer, (int)material->alpha_mode);
    if (material->alpha_mode != ALPHA_OPAQUE) {
        write_fraction(writer, material->alpha);
        write_fraction(writer, material->alpha_cutoff);
    }
    write_choice(writer, material->has_finish);
    if (material->has_finish) {
        write_fraction(writer, material->roughness);
        write_fraction(writer, 1 - material->metallic);
    }
}

static void write_mesh_header(Writer *writer, const lopei_mesh_header *header,
                              const lope_character *decoded) {
    write_choice(writer, header->keeps_order);
    write_choice(writer, header->has_hard_edges);
    if (header->keeps_order)
        write_count(writer, decoded->vertex_count - header->point_count);
    write_count(writer, decoded->triangle_count - header->face_count);
    write_count(writer, header->weight_count);
    write_count(writer, header->symmetry_count);
    write_real(writer, header->quantum, ALL_BITS);
    for (int axis = 0; axis < 3; axis++)
        write_count(writer, header->steps[axis] - 1);
    write_count(writer, decoded->material_count - 1);
    write_count(writer, decoded->image_count);
    if (!decoded->image_count)
        return;
    for (int axis = 0; axis < 2; axis++)
        write_count(writer, header->uv_steps[axis] - 1);
    write_count(writer, header->colour_step - 1);
}

void write_mesh_sections(Writer *writer, const MeshPlan *plan, const EncodedMesh *encoded) {
    const MaterialsUsed *used = &plan->welded.used;
    write_mesh_header(writer, &encoded->header, encoded->decoded);
    for (int i = 0; i < used->materials.count; i++)
        write_material(writer, used, &used->materials.items[i]);
    for (int i = 0; i < used->images.count; i++) {
        const Image *image = used->images.items[i];
        write_choice(writer, image->format == IMAGE_JPEG ? LOPE_JPEG : LOPE_PNG);
        write_count(writer, image->width);
        write_count(writer, image->height);
    }
    end_section(writer, LOPEI_SECTION_CHARACTER);
    write_raw_section(writer, LOPEI_SECTION_MESH, encoded->bytes);
    for (int i = 0; i < used->images.count; i++)
        write_raw_section(writer, LOPEI_SECTION_IMAGE, used->images.items[i]->bytes);
}
