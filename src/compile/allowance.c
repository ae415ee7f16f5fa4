// A likeness's ends lie off the bones, so it must keep twists and small joints that a stick figure
// can ignore, at a cost that grows with every frame. Fewer strokes would show, and a little more
// error does not: the strokes are themselves some 2% of the height from the mesh.
#include "compile/allowance.h"

#include "compile/packing.h"
#include "figure/figure.h"

#define MAX_ERROR 0.004 // of the height: a pixel on Scratch's stage
// Size goes about as the error to the power of minus one over this.
#define SIZE_EXPONENT 4.0
#define MIN_GROWTH 1.08 // of the error, from one try to the next

bool allowance_applies(const CompileOptions *options) {
    return options->error.unit == TOLERANCE_DEFAULT && !options->size && !options->keep.count &&
           options->moves <= DEFAULT_MOVES && options->codec != CODEC_DELTA;
}

bool pack_within_allowance(Context *ctx, const Character *likeness, const Character *stick,
                           Encoding encoding, Encoded *encoded) {
    int first_note = ctx->notes.count;
    if (!character_pack(ctx, stick, encoding, encoded))
        return false;
    double most = (double)encoded->bytes.size + LIKENESS_ALLOWANCE;

    CompileOptions options = *likeness->options;
    Character loosened = *likeness;
    loosened.options = &options;
    for (double error = tolerance_metres(options.error, 1);;) {
        ctx->notes.count = first_note;
        if (!character_pack(ctx, &loosened, encoding, encoded))
            return false;
        double excess = (double)encoded->bytes.size / most;
        if (excess <= 1 || error >= MAX_ERROR)
            break;
        error = fmin(error * MIN_GROWTH * portable_exp(SIZE_EXPONENT * portable_log(excess)),
                     MAX_ERROR);
        options.error = (Tolerance){TOLERANCE_OF_HEIGHT, error};
    }
    if (options.error.unit != TOLERANCE_DEFAULT)
        note(ctx, "the likeness has more error than usual, to stay near the stick figure's size; "
                  "--error 0.1%% keeps the usual");
    return true;
}
