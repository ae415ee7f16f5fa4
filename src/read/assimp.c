// Reads Collada and rarer formats through Assimp.
#include "read/assimp.h"

bool read_assimp(Context *ctx, const Source *source, Scene *scene) {
    (void)source, (void)scene;
    return fail(ctx, "needs Assimp, which this build lacks; export it as FBX or GLB");
}
