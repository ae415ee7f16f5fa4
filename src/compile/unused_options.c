// Such an option is no error, as a build script may give the same ones for every character.
#include "compile/unused_options.h"

static void note_unused(Context *ctx, bool is_given, const char *option, const char *reason) {
    if (is_given)
        note(ctx, "%s does nothing here: %s", option, reason);
}

void note_unused_options(Context *ctx, const Character *character) {
    const CompileOptions *options = character->options;
    if (!character->scene.gait) {
        note_unused(ctx, options->keys > 0, "--keys", "there is no gait");
        note_unused(ctx, options->plain, "--plain", "there is no gait");
        note_unused(ctx, options->no_lock, "--no-lock", "there is no gait");
        note_unused(ctx, options->procedural, "--procedural", "there is no gait");
    }
    if (options->figure == FIGURE_MESH || options->figure == FIGURE_NONE)
        note_unused(ctx, options->keep.count > 0, "--keep",
                    "it is for a likeness or a stick figure");
}
