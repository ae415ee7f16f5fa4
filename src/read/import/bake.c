// Runs the steps of baking in order, and checks the numbers that come out.
#include "read/import/bake.h"

#include "read/import/hidden.h"
#include "read/import/steps.h"
#include "read/import/weights.h"

// Whether all are below a bound that is far beyond any character, yet whose square is a finite
// float. NaN fails too.
static bool in_range(const float *numbers, size_t count) {
    bool ok = true;
    for (size_t i = 0; i < count; i++)
        ok &= fabsf(numbers[i]) < 1e12f;
    return ok;
}

static bool transform_in_range(const Transform *t) {
    return in_range(t->rotation.raw, 4) && in_range(t->translation.raw, 3) &&
           in_range(t->scale.raw, 3);
}

static bool scene_in_range(const Scene *scene) {
    const Mesh *mesh = &scene->mesh;
    bool ok = true;
    for (int v = 0; v < mesh->vertex_count; v++)
        ok &= in_range(mesh->positions[v].raw, 3);
    for (int m = 0; m < mesh->morph_count; m++)
        for (int i = 0; i < mesh->morphs[m].count; i++)
            ok &= in_range(mesh->morphs[m].offsets[i].raw, 3);
    for (int j = 0; j < scene->joint_count; j++)
        ok &= transform_in_range(&scene->joints[j].rest);
    for (int c = 0; c < scene->clip_count; c++) {
        const Clip *clip = &scene->clips[c];
        for (int i = 0; clip->poses && i < clip->frame_count * scene->joint_count; i++)
            ok &= transform_in_range(&clip->poses[i]);
        if (clip->morph_weights)
            ok &= in_range(clip->morph_weights, (size_t)clip->frame_count * mesh->morph_count);
    }
    return ok;
}

static bool bake_import(Import *import, Scene *scene) {
    Bake bake = {.import = import, .order = import_order(import)};
    if (!bake.order || !import_mend_weights(import))
        return false;
    bake.nodes = NEW(import->arena, BakedNode, import->nodes.count + MAX_JOINTS); // with helpers
    bake_choose_joints(&bake);
    *scene = (Scene){.has_bind_pose = import->meshes.count > 0 && !bake.partly_skinned,
                     .unit = (float)affine_mean_scale(import->to_world)};
    if (!bake_number_joints(&bake, &scene->joint_count))
        return false;
    if (!scene->joint_count && !import->vertex_count)
        return fail(import->ctx, ERROR_UNSUPPORTED,
                    "holds no mesh and no skeleton; export it with the character selected");
    bake_choose_morphs(&bake, &scene->mesh);
    if (!bake_bind_pose(&bake) || !bake_skeleton(&bake, scene) || !bake_clips(&bake, scene) ||
        !bake_mesh(&bake, &scene->mesh))
        return false;
    return scene_in_range(scene) ||
           fail(import->ctx, ERROR_DAMAGED,
                "is damaged: a position or a key is NaN or out of range; export it again");
}

bool import_read(Context *ctx, const Source *source, bool (*fill)(Import *, const Source *),
                 Scene *scene) {
    Arena arena = {0};
    Import import = {.ctx = ctx, .arena = &arena, .to_world = AFFINE_IDENTITY};
    bool read = fill(&import, source) && (source->keep_hidden || import_drop_hidden(&import)) &&
                bake_import(&import, scene);
    arena_free(&arena);
    return read;
}
