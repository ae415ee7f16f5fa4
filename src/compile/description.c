// Takes the compiler's steps as far as the figure, remembering the clips that it leaves out.
#include "compile/description.h"

#include "compile/figure.h"
#include "compile/inputs.h"
#include "compile/motion_choice.h"
#include "figure/props.h"

#include <string.h>

static bool has_faces_of(const Mesh *mesh, const char *name) {
    for (int t = 0; mesh->triangle_parts && t < mesh->triangle_count; t++)
        if (strcmp(mesh->parts[mesh->triangle_parts[t]].mesh, name) == 0)
            return true;
    return false;
}

static bool find_spare_props(Context *ctx, const Scene *scene, Strings *spare) {
    Scene shown = *scene;
    int note_count = ctx->notes.count;
    if (!figure_choose_props(ctx, &shown, "--prop", NULL, 0))
        return false;
    ctx->notes.count = note_count;
    if (shown.mesh.triangle_count == scene->mesh.triangle_count)
        return true;
    for (const Part *part = scene->mesh.parts; part < scene->mesh.parts + scene->mesh.part_count;
         part++) {
        bool is_listed = spare->count && strcmp(spare->items[spare->count - 1], part->mesh) == 0;
        if (!is_listed && has_faces_of(&scene->mesh, part->mesh) &&
            !has_faces_of(&shown.mesh, part->mesh))
            LIST_ADD(ctx->arena, *spare, part->mesh);
    }
    return true;
}

bool compile_description(Context *ctx, const CompileOptions *options, Description *description) {
    Character character, drawn;
    if (!character_open(ctx, options, &character))
        return false;
    int count = character.scene.clip_count;
    Clip *all = COPY(ctx->arena, character.scene.clips, count);
    if (!character_select_motion(ctx, &character) ||
        !character_make_figure(ctx, &character, figure_kind(&character, FIGURE_MESH), &drawn))
        return false;
    *description =
        (Description){character.scene, drawn.scene.mesh, .clips = all, .clip_count = count};
    if (!find_spare_props(ctx, &character.scene, &description->spare_props))
        return false;
    if (!options->clips.count)
        return character_edit_clips(ctx, &character, all, count);
    description->clips = character.scene.clips;
    description->clip_count = character.scene.clip_count;
    return true;
}

bool description_keeps_clip(const Description *description, const Clip *clip) {
    for (int c = 0; c < description->scene.clip_count; c++)
        if (description->scene.clips[c].name == clip->name)
            return true;
    return false;
}
