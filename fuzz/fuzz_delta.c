// Fuzzes the reader of the delta string.
#include "base/text.h"
#include "pack/delta.h"
#include "reader.h"

static bool read_delta(Context *ctx, const Source *source, Scene *scene) {
    return delta_read(ctx, text_decode(ctx->arena, source->bytes), scene);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    return fuzz_reader(read_delta, data, size);
}
