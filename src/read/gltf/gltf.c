// Reads Collada and rarer formats through Assimp.
#include "read/gltf.h"

bool read_gltf(Context *ctx, const Source *source, Scene *scene) {
    (void)source, (void)scene;
    return fail(ctx, "glTF is not read yet");
}
