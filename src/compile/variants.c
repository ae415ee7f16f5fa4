// Another figure starts from the opened character. Another gait needs the source clips, which the
// first one replaced, so it starts again from the inputs.
#include "compile/variants.h"

#include "compile/figure.h"
#include "compile/inputs.h"
#include "compile/motion_choice.h"
#include "compile/packing.h"
#include "pack/pack.h"

static bool open_with_motion(Context *ctx, const CompileOptions *options, Character *character) {
    return character_open(ctx, options, character) && character_select_motion(ctx, character);
}

bool variants_open(Context *ctx, const CompileOptions *options, Character *character,
                   Variant *asked) {
    if (!open_with_motion(ctx, options, character))
        return false;
    *asked = (Variant){.figure = figure_kind(character, FIGURE_MESH)};
    return true;
}

static bool toggle_plain(Context *ctx, Character *character) {
    if (!character->scene.gait)
        return fail(ctx, ERROR_MISMATCH, "--plain is for a gait, and there is none");
    if (character->change == CHANGE_NONE)
        return fail(ctx, ERROR_MISMATCH, "switching --plain needs the source clips");
    CompileOptions *options = COPY(ctx->arena, character->options, 1);
    options->plain = !options->plain;
    return open_with_motion(ctx, options, character);
}

bool variant_load(Context *ctx, const Character *character, Variant variant,
                  lope_character **loaded) {
    Character moving = *character, drawn;
    Encoded packed;
    return (!variant.toggles_plain || toggle_plain(ctx, &moving)) &&
           character_make_figure(ctx, &moving, variant.figure, &drawn) &&
           character_pack(ctx, &drawn, ENCODING_BINARY, &packed) &&
           packed_load(ctx, packed.bytes, loaded);
}
