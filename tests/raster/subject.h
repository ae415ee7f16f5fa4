// The mannequin, made ready for pictures as the command would.
#ifndef LOPE_TESTS_RASTER_SUBJECT_H
#define LOPE_TESTS_RASTER_SUBJECT_H

#include "figure/figure.h"
#include "gait/build.h"
#include "pack/pack.h"
#include "read/mannequin/mannequin.h"
#include "rigging/body/body.h"
#include "scene/motion.h"
#include "support/support.h"

enum { SUBJECT_STICK = 1, SUBJECT_GAIT = 2, SUBJECT_CLIPS = 4 };

static inline Scene subject(Context *ctx, int wanted) {
    Scene scene = {0};
    read_mannequin(ctx, &scene);
    scene.height = MANNEQUIN_HEIGHT;
    assert_ok(ctx, body_find(ctx, &scene, NULL, 0));
    for (int i = 0; i < scene.clip_count; i++)
        clip_analyse(&scene, &scene.clips[i]);
    if (wanted & SUBJECT_GAIT) {
        GaitClips clips = {.idle = MANNEQUIN_IDLE,
                           .walk = MANNEQUIN_WALK,
                           .runs = {MANNEQUIN_RUN},
                           .run_count = 1};
        assert_ok(ctx, gait_build(ctx, &scene, &clips, (GaitOptions){0}));
        if (!(wanted & SUBJECT_CLIPS))
            scene.clip_count = 0;
    }
    if (wanted & SUBJECT_STICK)
        assert_ok(ctx, figure_stick(ctx, &scene, NULL, 0));
    return scene;
}

static inline Bytes packed_subject(Context *ctx, const Scene *scene) {
    Packed packed;
    assert_ok(ctx, pack_scene(ctx, scene, (PackOptions){.error = 0.005}, &packed));
    return packed.bytes;
}

#endif
