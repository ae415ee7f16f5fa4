// A stand-in for the part that is not written yet. It is linked last, so a real one wins.
#include "base/context.h"
__attribute__((weak)) bool read_assimp(Context *ctx, void *source, void *scene) { return fail(ctx, "not built yet"); }
