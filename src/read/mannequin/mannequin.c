// Assembles the mannequin's scene from its skeleton, mesh and clips.
#include "read/mannequin/mannequin.h"

#include "read/mannequin/clips.h"
#include "read/mannequin/mesh.h"

void read_mannequin(Context *ctx, Scene *scene) {

    Joint *joints = mannequin_joints(ctx->arena);
    Clip *clips = NEW(ctx->arena, Clip, MANNEQUIN_CLIP_COUNT);
    for (int c = 0; c < MANNEQUIN_CLIP_COUNT; c++)
        clips[c] = mannequin_clip(ctx->arena, joints, c);
    *scene = (Scene){
        .joint_count = MANNEQUIN_JOINTS,
        .joints = joints,
        .clip_count = MANNEQUIN_CLIP_COUNT,
        .clips = clips,
        .mesh = mannequin_mesh(ctx->arena),
        .has_bind_pose = true,
    };
}
