#include "base/buffer.h"
#include "scene/scene.h"
bool scratch_project(Context *ctx, const char *string, const Scene *decoded, Buffer *out);
bool scratch_sprite(Context *ctx, const char *string, const Scene *decoded, Buffer *out);
