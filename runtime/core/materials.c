/* The getters of materials and images. */
#include "core/materials.h"

#include "core/layout.h"

#include <string.h>

int lope_image_count(const lope_character *character) {
    return character->image_count;
}

lope_image lope_get_image(const lope_character *character, int image) {
    lope_image none = {NULL, 0, LOPE_PNG, 0, 0};
    return lopei_in_range(image, character->image_count) ? character->images[image] : none;
}

lope_material lopei_plain_material(void) {
    lope_material plain;
    memset(&plain, 0, sizeof plain);
    plain.name = "";
    plain.colour.x = plain.colour.y = plain.colour.z = plain.alpha = plain.roughness = 1;
    plain.image = plain.emission_image = LOPE_NONE;
    plain.flat_colours = true;
    return plain;
}

int lope_material_count(const lope_character *character) {
    return character->material_count ? character->material_count : 1;
}

lope_material lope_get_material(const lope_character *character, int material) {
    return lopei_in_range(material, character->material_count) ? character->materials[material]
                                                               : lopei_plain_material();
}
