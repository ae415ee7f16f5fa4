// Applies --texture and its defaults.
#include "compile/textures.h"

#include "figure/images/images.h"
#include "scene/remap.h"

enum { PACKED_SIDE = 1024 }; // pixels

// Vertices keep their numbers, so that they are the same with images and without.
static void drop_sheer_faces(Context *ctx, Scene *scene) {
    const Mesh *mesh = &scene->mesh;
    int *corners = NEW(ctx->arena, int, 3 * mesh->triangle_count), count = 0;
    for (int c = 0; c < 3 * mesh->triangle_count; c++)
        if (!mesh->parts[mesh->triangle_parts[c / 3]].sheer)
            corners[count++] = c;
    int kept = count / 3;
    if (!kept || kept == mesh->triangle_count)
        return;
    note(ctx,
         "flat colours: left out %d of %d faces as nearly transparent (--keep-hidden keeps them)",
         mesh->triangle_count - kept, mesh->triangle_count);
    mesh_remap(ctx->arena, scene, &(MeshRemap){.triangle_count = kept, .corner_sources = corners});
}

void character_drop_textures(Context *ctx, Character *character) {
    if (mesh_has_images(&character->scene.mesh)) {
        character_mark(character, CHANGE_CONTENT);
        if (!character->options->keep_hidden)
            drop_sheer_faces(ctx, &character->scene);
    }
    mesh_drop_images(ctx->arena, &character->scene.mesh, IMAGE_BASE);
}

void fit_engine_textures(Context *ctx, Character *figure) {
    mesh_fit_images(ctx, &figure->scene.mesh, (ImageLimits){.side = figure->options->texture.side});
}

// The images of what lope packed have the size that was wanted then.
static int packed_side(const Character *figure) {
    TextureChoice choice = figure->options->texture;
    return choice.kind == TEXTURE_DEFAULT && !figure->stored.bytes.size ? PACKED_SIDE : choice.side;
}

Scene scene_without_room_for_textures(Context *ctx, const Character *figure) {
    Character flat = *figure;
    note(ctx, "--size leaves no room for textures, so the mesh has flat colours");
    character_drop_textures(ctx, &flat);
    return flat.scene;
}

Scene scene_with_packed_textures(Context *ctx, const Character *figure, size_t max_bytes) {
    Scene scene = figure->scene;
    mesh_drop_images(ctx->arena, &scene.mesh, IMAGE_NORMAL);
    int first_note = ctx->notes.count;
    mesh_fit_images(ctx, &scene.mesh, (ImageLimits){packed_side(figure), max_bytes});
    if (!max_bytes || mesh_image_bytes(&scene.mesh) <= max_bytes)
        return scene;
    ctx->notes.count = first_note;
    return scene_without_room_for_textures(ctx, figure);
}

// How the images were encoded is no news about a picture.
void fit_pictured_textures(Context *ctx, Character *figure) {
    int first_note = ctx->notes.count;
    figure->scene = scene_with_packed_textures(ctx, figure, 0);
    ctx->notes.count = first_note;
    if (figure->options->texture.side)
        character_mark(figure, CHANGE_CONTENT);
}
