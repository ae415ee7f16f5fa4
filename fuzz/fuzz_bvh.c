// Fuzzes the BVH reader, and the retargeting of whatever skeleton it gives onto the mannequin.
#include "read/bvh/bvh.h"
#include "read/mannequin/mannequin.h"
#include "reader.h"
#include "rigging/body/body.h"
#include "rigging/merge.h"
#include "scene/size.h"

static bool find_height_and_body(Context *ctx, Scene *scene) {
    scene->height = scene_height(scene);
    return body_find(ctx, scene, NULL, 0);
}

static bool read_onto_mannequin(Context *ctx, const Source *source, Scene *scene) {
    Scene inputs[2];
    if (!read_bvh(ctx, source, &inputs[1]))
        return false;
    check_scene(ctx->arena, &inputs[1]);
    static Arena persistent; // the mannequin takes longer to make than most inputs to read
    static Scene mannequin;
    if (!mannequin.joint_count) {
        Context own = {.arena = &persistent};
        read_mannequin(&own, &mannequin);
        mannequin.clip_count = 0;
        require(find_height_and_body(&own, &mannequin));
    }
    inputs[0] = mannequin;
    return find_height_and_body(ctx, &inputs[1]) &&
           scene_merge(ctx, inputs, (const char *[]){"mannequin", source->path}, 2, scene);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    return fuzz_reader(read_onto_mannequin, data, size);
}
