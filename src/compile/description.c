// Takes the compiler's steps as far as the figure, remembering the clips that it leaves out.
#include "compile/description.h"

#include "compile/figure.h"
#include "compile/inputs.h"
#include "compile/motion_choice.h"

bool compile_description(Context *ctx, const CompileOptions *options, Description *description) {
    Character character, drawn;
    if (!character_open(ctx, options, &character))
        return false;
    int count = character.scene.clip_count;
    Clip *all = COPY(ctx->arena, character.scene.clips, count);
    if (!character_select_motion(ctx, &character) ||
        !character_make_figure(ctx, &character, figure_kind(&character, FIGURE_MESH), &drawn))
        return false;
    *description = (Description){character.scene, drawn.scene.mesh, all, count};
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
