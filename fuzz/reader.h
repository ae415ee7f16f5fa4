// The fuzz target of a reader: it refuses with a reason, or gives a valid scene.
#ifndef LOPE_FUZZ_READER_H
#define LOPE_FUZZ_READER_H

#include "read/source.h"
#include "scene/poser.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static inline void require(bool holds) {
    if (!holds)
        abort();
}

// Posing touches every influence and morph, so a sanitizer sees any bad index.
static inline void check_scene(Arena *arena, const Scene *scene) {
    const Mesh *mesh = &scene->mesh;
    require(scene->joint_count <= MAX_JOINTS);
    for (int j = 0; j < scene->joint_count; j++)
        require(scene->joints[j].parent < j);
    for (int t = 0; t < mesh->triangle_count; t++) {
        require(!mesh->triangle_parts || mesh->triangle_parts[t] < mesh->part_count);
        for (int i = 0; i < 3; i++)
            require(mesh->triangles[t].corners[i] < (uint32_t)mesh->vertex_count);
    }
    for (int c = 0; c < 3 * mesh->triangle_count; c++) {
        const Part *part = mesh->triangle_parts ? &mesh->parts[mesh->triangle_parts[c / 3]] : NULL;
        require(mesh->uvs ? isfinite(mesh->uvs[c].x + mesh->uvs[c].y)
                          : !part || !material_has_images(&part->material));
        require(!mesh->normals || fabsf(glms_vec3_norm(mesh->normals[c]) - 1) < 1e-3f);
    }
    Poser poser = poser_new(arena, scene);
    for (int c = 0; c < scene->clip_count; c++) {
        const Clip *clip = &scene->clips[c];
        require(clip->frame_count >= 1 && clip->fps > 0 && isfinite(clip->fps));
        poser_seek(&poser, clip, clip->frame_count - 1.5);
        poser_vertices(&poser);
    }
}

static inline int fuzz_reader(SourceReader *read, const uint8_t *data, size_t size) {
    Arena arena = {0};
    Context ctx = {.arena = &arena};
    Source source = {.path = "no such folder/input", .bytes = {data, size}};
    Scene scene = {0};
    if (read(&ctx, &source, &scene))
        check_scene(&arena, &scene);
    else
        require(ctx.error.kind && ctx.error.cause[0]);
    arena_free(&arena);
    return 0;
}

#endif
