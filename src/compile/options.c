// The options' rules and defaults.
#include "compile/options.h"

bool options_check(Context *ctx, const CompileOptions *options) {
    if (!options->inputs.count)
        return fail(ctx, ERROR_USAGE, "name an input, such as walking.fbx or builtin:mannequin");
    if (options->no_gait && options_demand_gait(options))
        return fail(ctx, ERROR_USAGE, "--no-gait cannot go with --gait, --idle, --walk or --run");
    if (options->codec == CODEC_DELTA && options_demand_gait(options))
        return fail(ctx, ERROR_USAGE,
                    "a delta string holds no gait; leave out --codec delta, or choose clips with "
                    "--clip");
    if (options->size && options->error.unit != TOLERANCE_DEFAULT)
        return fail(ctx, ERROR_USAGE, "give --error or --size, not both");
    return true;
}

double tolerance_metres(Tolerance tolerance, float height) {
    const double default_of_height = 0.001;
    if (tolerance.unit == TOLERANCE_METRES)
        return tolerance.value;
    return (tolerance.unit == TOLERANCE_DEFAULT ? default_of_height : tolerance.value) * height;
}
