// Fuzzes the GIF reader.
#include "read/gif/film.h"
#include "reader.h"

static bool read_frames(Context *ctx, const Source *source, Scene *unused) {
    (void)unused;
    Film film;
    if (!read_film(ctx, source->bytes, &film))
        return false;
    require(film.frame_count > 0 && film.width <= FILM_WIDTH && film.height <= FILM_HEIGHT);
    for (int i = 0; i < film.frame_count; i++)
        require(film.frames[i].hundredths > 0 &&
                film.frames[i].pixels[film.width * film.height - 1] < 2 * FILM_OPAQUE);
    return true;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    return fuzz_reader(read_frames, data, size);
}
