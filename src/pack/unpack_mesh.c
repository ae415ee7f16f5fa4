// Converts a loaded character's mesh.
#include "pack/unpack_mesh.h"

#include "base/text.h"
#include "scene/normals.h"

#include "core/layout.h"

static vec3s linear_colour(lope_vec3 colour) {
    return v3(colour.x, colour.y, colour.z);
}

void unpack_vertices(Arena *arena, const lope_character *character, Mesh *mesh) {
    mesh->vertex_count = character->vertex_count;
    mesh->positions =
        arena_copy(arena, character->positions, (size_t)mesh->vertex_count, sizeof(vec3s));
    if (!character->joint_count)
        return;
    mesh->first_influence = NEW(arena, int, mesh->vertex_count + 1);
    for (int v = 0; v <= mesh->vertex_count; v++)
        mesh->first_influence[v] = (int)character->first_influence[v];
    mesh->influences = NEW(arena, Influence, mesh->first_influence[mesh->vertex_count]);
    for (int i = 0; i < mesh->first_influence[mesh->vertex_count]; i++)
        mesh->influences[i] =
            (Influence){(int)character->influences[i].joint, character->influences[i].weight};
}

static const Image *unpack_images(Arena *arena, const lope_character *character) {
    Image *images = NEW(arena, Image, character->image_count);
    for (int i = 0; i < character->image_count; i++) {
        lope_image image = character->images[i];
        images[i] = (Image){.name = "",
                            .bytes = {image.bytes, image.size},
                            .format = image.format == LOPE_JPEG ? IMAGE_JPEG : IMAGE_PNG,
                            .width = image.width,
                            .height = image.height};
    }
    return images;
}

static Material unpack_material(Arena *arena, const lope_material *packed, const Image *images) {
    return (Material){
        .name = text_decode(arena, string_bytes(packed->name)),
        .double_sided = packed->double_sided,
        .has_colour = !packed->flat_colours,
        .colour = linear_colour(packed->colour),
        .emission = linear_colour(packed->emission),
        .alpha_mode = (AlphaMode)packed->alpha_mode,
        .alpha = packed->alpha,
        .alpha_cutoff = packed->alpha_cutoff,
        .has_finish = packed->has_finish,
        .roughness = packed->roughness,
        .metallic = packed->metallic,
        .images[IMAGE_BASE] = packed->image == LOPE_NONE ? NULL : &images[packed->image],
        .images[IMAGE_EMISSION] =
            packed->emission_image == LOPE_NONE ? NULL : &images[packed->emission_image],
        .wrap = {(TextureWrap)packed->wrap[0], (TextureWrap)packed->wrap[1]},
        .nearest = packed->nearest,
    };
}

static void unpack_surface(Arena *arena, const lope_character *character, Mesh *mesh) {
    const Image *images = unpack_images(arena, character);
    mesh->part_count = character->material_count;
    mesh->parts = NEW(arena, Part, mesh->part_count);
    for (int p = 0; p < mesh->part_count; p++)
        mesh->parts[p] =
            (Part){"", .material = unpack_material(arena, &character->materials[p], images)};
    mesh->triangle_parts = NEW(arena, int, mesh->triangle_count);
    for (int t = 0; t < mesh->triangle_count; t++)
        mesh->triangle_parts[t] = character->triangle_materials[t];

    int corners = 3 * mesh->triangle_count, *groups = NEW(arena, int, corners);
    mesh->uvs = character->uvs ? NEW(arena, vec2s, corners) : NULL;
    for (int corner = 0; corner < corners; corner++) {
        groups[corner] = (int)character->smoothing[corner];
        if (mesh->uvs)
            mesh->uvs[corner] = (vec2s){{character->uvs[corner].u, character->uvs[corner].v}};
    }
    mesh->normals = mesh_group_normals(arena, mesh, groups);
}

Mesh unpack_mesh(Arena *arena, const lope_character *character) {
    Mesh mesh = {
        .line_count = character->line_count,
        .quad_count = character->quad_count,
        .triangle_count = character->triangle_count,
        .lines = character->lines,
        .quads = character->quads,
        .triangles = character->triangles,
    };
    unpack_vertices(arena, character, &mesh);
    if (character->material_count)
        unpack_surface(arena, character, &mesh);
    return mesh;
}
