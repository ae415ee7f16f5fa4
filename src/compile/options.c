// The options' rules and defaults.
#include "compile/options.h"

#include "base/text.h"
#include "figure/figure.h"
#include "scene/gait.h"

static bool check_cuts(Context *ctx, Cuts cuts) {
    if (cuts.count > MAX_CLIPS)
        return fail(ctx, ERROR_USAGE, "give at most %d cuts", MAX_CLIPS);
    for (int i = 0; i < cuts.count; i++) {
        const Cut *cut = &cuts.items[i];
        if (cut->frames.last < cut->frames.first)
            return fail(ctx, ERROR_USAGE, "--cut %s ends at frame %d, before it starts at %d",
                        cut->name, cut->frames.last, cut->frames.first);
        for (int before = 0; before < i; before++)
            if (text_equal_any_case(cuts.items[before].name, cut->name))
                return fail(ctx, ERROR_USAGE, "two cuts are called \"%s\"", cut->name);
    }
    return true;
}

static bool check_range(Context *ctx, const char *option, double value, double low, double high) {
    return value == 0 || (value >= low && value <= high) ||
           fail(ctx, ERROR_USAGE, "%s must be from %.10g to %.10g", option, low, high);
}

static bool check_ranges(Context *ctx, const CompileOptions *options) {
    return check_range(ctx, "--keys", options->keys, LOPEI_MIN_KEYS, LOPEI_MAX_KEYS) &&
           check_range(ctx, "--moves", options->moves, MIN_MOVES, MAX_MOVES) &&
           check_range(ctx, "--faces", options->faces, MIN_FACES, MAX_FACES) &&
           check_range(ctx, "--max-faces", options->max_faces, MIN_FACES, MAX_FACES) &&
           check_range(ctx, "--texture", options->texture.side, 1, MAX_IMAGE_SIDE) &&
           check_range(ctx, "--fps", options->fps, MIN_OPTION_FPS, MAX_OPTION_FPS) &&
           check_range(ctx, "--height", options->height, MIN_OPTION_HEIGHT, MAX_OPTION_HEIGHT);
}

bool options_check(Context *ctx, const CompileOptions *options) {
    if (!options->inputs.count)
        return fail(ctx, ERROR_USAGE, "name an input, such as walking.fbx or builtin:mannequin");
    if (options->no_gait && options_demand_gait(options))
        return fail(ctx, ERROR_USAGE, "--no-gait cannot go with --gait, --idle, --walk or --run");
    if (options->codec == CODEC_DELTA && options_demand_gait(options))
        return fail(ctx, ERROR_USAGE,
                    "a delta string holds no gait; leave out --codec delta, or choose clips with "
                    "--clip");
    if (options->moves && options->figure && options->figure != FIGURE_LIKENESS)
        return fail(ctx, ERROR_USAGE, "--moves goes with --figure likeness");
    if (options->size && options->error.unit != TOLERANCE_DEFAULT)
        return fail(ctx, ERROR_USAGE, "give --error or --size, not both");
    return check_ranges(ctx, options) && check_cuts(ctx, options->cuts);
}

double tolerance_metres(Tolerance tolerance, float height) {
    const double default_of_height = 0.001;
    if (tolerance.unit == TOLERANCE_METRES)
        return tolerance.value;
    return (tolerance.unit == TOLERANCE_DEFAULT ? default_of_height : tolerance.value) * height;
}
