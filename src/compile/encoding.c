// Tells the encodings apart, and picks the decoder.
#include "compile/encoding.h"

#include "base/text.h"
#include "pack/delta.h"
#include "pack/pack.h"

static bool starts_delta_string(Arena *arena, Bytes file) {
    enum { LOOK_AHEAD = 256 };
    file.size = file.size < LOOK_AHEAD ? file.size : LOOK_AHEAD;
    return is_delta_string(text_decode(arena, file));
}

static Encoded string_from_file(Arena *arena, Bytes file, Encoding encoding) {
    const char *string = text_without_space(arena, text_decode(arena, file));
    return (Encoded){encoding, .bytes = string_bytes(string)};
}

Encoded encoded_from_file(Arena *arena, Bytes file) {
    if (starts_delta_string(arena, file))
        return string_from_file(arena, file, ENCODING_DELTA);
    if (!is_packed(file))
        return (Encoded){0};
    if (is_packed_string(file))
        return string_from_file(arena, file, ENCODING_TIGHT);
    return (Encoded){ENCODING_BINARY, .bytes = {COPY(arena, file.data, file.size), file.size}};
}

Bytes encoded_to_file(Arena *arena, Encoded encoded) {
    if (encoded.encoding != ENCODING_DELTA)
        return encoded.bytes;
    return string_bytes(arena_printf(arena, DELTA_BOM "%s", (const char *)encoded.bytes.data));
}

bool decode_scene(Context *ctx, Encoded encoded, Scene *scene) {
    if (encoded.encoding == ENCODING_DELTA)
        return delta_read(ctx, (const char *)encoded.bytes.data, scene);
    lope_character *character;
    if (!packed_load(ctx, encoded.bytes, &character))
        return false;
    packed_to_scene(ctx, character, scene);
    return true;
}
