// Variations on the mannequin.
#include "gait/cast.h"

#include "rigging/body/body.h"
#include "scene/motion.h"
#include "scene/poser.h"

enum { CLIP_CAPACITY = 16 };

Scene cast_mannequin(Context *ctx) {
    Scene scene = {0};
    read_mannequin(ctx, &scene);
    scene.height = MANNEQUIN_HEIGHT;
    assert_ok(ctx, body_find(ctx, &scene, NULL, 0));
    Clip *clips = NEW(ctx->arena, Clip, CLIP_CAPACITY);
    for (int i = 0; i < scene.clip_count; i++) {
        clips[i] = scene.clips[i];
        clip_analyse(&scene, &clips[i]);
    }
    scene.clips = clips;
    return scene;
}

int cast_add_variant(Context *ctx, Scene *scene, int source, ClipVariant variant) {
    const MannequinClip *truth = &MANNEQUIN_CLIPS[source];
    int joints = scene->joint_count,
        frames = variant.frames ? variant.frames : truth->cycle_frames + 1;
    Clip clip = {.name = variant.name ? variant.name : truth->name, .frame_count = frames};
    clip.fps = MANNEQUIN_FPS * (variant.tempo ? variant.tempo : 1);
    clip.poses = NEW(ctx->arena, Transform, frames * joints);
    versors turn = glms_quatv(variant.heading, v3(0, 1, 0));
    for (int frame = 0; frame < frames; frame++) {
        int moving = clamp_int(frame, variant.held, frames - 1 - variant.held);
        int at = variant.start + (variant.backward ? frames - 1 - moving : moving);
        int cycles = at / truth->cycle_frames;
        Transform *pose = clip.poses + frame * joints;
        for (int j = 0; j < joints; j++)
            pose[j] = variant.t_pose_first && frame == 0
                          ? scene->joints[j].rest
                          : scene->clips[source].poses[at % truth->cycle_frames * joints + j];
        pose->translation.z += mannequin_stride(truth) * (float)cycles;
        pose->translation.z -= variant.in_place ? truth->speed * (float)at / MANNEQUIN_FPS : 0;
        pose->translation =
            glms_vec3_add(glms_quat_rotatev(turn, pose->translation), variant.offset);
        pose->rotation = glms_quat_mul(turn, pose->rotation);
    }
    clip_analyse(scene, &clip);
    scene->clips[scene->clip_count] = clip;
    return scene->clip_count++;
}

static void detach(Context *ctx, Scene *scene, int ankle) {
    Poser poser = poser_new(ctx->arena, scene);
    Transform rest = transform_from_matrix(poser.world[ankle]);
    for (Clip *clip = scene->clips; clip < scene->clips + scene->clip_count; clip++)
        for (int frame = 0; frame < clip->frame_count; frame++) {
            poser_seek(&poser, clip, frame);
            Transform *local = &clip->poses[frame * scene->joint_count + ankle];
            *local = transform_from_matrix(poser.world[ankle]);
            local->scale = v3(1, 1, 1);
        }
    scene->joints[ankle].rest = rest;
    scene->joints[ankle].parent = NO_JOINT;
}

void cast_loosen_feet(Context *ctx, Scene *scene) {
    detach(ctx, scene, scene->body.legs[LEFT].end);
    detach(ctx, scene, scene->body.legs[RIGHT].end);
}

void cast_hide_feet(Context *ctx, Scene *scene) {
    int before = scene->joint_count, joints = before + 2;
    Joint *all = memcpy(NEW(ctx->arena, Joint, joints), scene->joints, before * sizeof(Joint));
    for (int side = LEFT; side <= RIGHT; side++)
        all[before + side] = all[scene->body.legs[side].end];
    scene->joints = all;
    cast_loosen_feet(ctx, scene);
    for (Clip *clip = scene->clips; clip < scene->clips + scene->clip_count; clip++) {
        Transform *poses = NEW(ctx->arena, Transform, clip->frame_count * joints);
        for (int i = 0; i < clip->frame_count * joints; i++) {
            int j = i % joints;
            poses[i] = j < before ? clip->poses[i / joints * before + j] : all[j].rest;
        }
        clip->poses = poses;
    }
    scene->joint_count = joints;
    for (int side = LEFT; side <= RIGHT; side++) {
        Limb *leg = &scene->body.legs[side];
        *leg = (Limb){leg->upper, leg->lower, before + side, NO_JOINT, NO_JOINT};
    }
}

void cast_add_forelegs(Context *ctx, Scene *scene) {
    int before = scene->joint_count, sources[8];
    int joints = scene->joint_count = before + COUNT_OF(sources);
    const vec3s ahead = v3(0, 0, 0.9f);
    scene->joints = memcpy(NEW(ctx->arena, Joint, joints), scene->joints, before * sizeof(Joint));
    for (int side = LEFT; side <= RIGHT; side++) {
        Limb leg = scene->body.legs[side];
        int first = before + 4 * side;
        memcpy(sources + 4 * side, (int[]){leg.upper, leg.lower, leg.end, leg.ball},
               4 * sizeof(int));
        scene->body.arms[!side] = (Limb){first, first + 1, first + 2, first + 3, NO_JOINT};
        for (int j = first; j < first + 4; j++) {
            scene->joints[j] = scene->joints[sources[j - before]];
            scene->joints[j].parent = j == first ? scene->joints[j].parent : j - 1;
        }
        vec3s *rest = &scene->joints[first].rest.translation;
        *rest = glms_vec3_add(v3(-rest->x, rest->y, rest->z), ahead);
    }
    for (Clip *clip = scene->clips; clip < scene->clips + scene->clip_count; clip++) {
        Transform *poses = NEW(ctx->arena, Transform, clip->frame_count * joints);
        for (int i = 0; i < clip->frame_count * joints; i++) {
            int j = i % joints;
            poses[i] = clip->poses[i / joints * before + (j < before ? j : sources[j - before])];
            if (j >= before)
                poses[i].translation = scene->joints[j].rest.translation;
        }
        clip->poses = poses;
    }
    scene->body.four_legged = true;
}

lope_pose *new_pose(Context *ctx, const lope_character *character) {
    size_t size = lope_pose_size(character);
    return lope_pose_init(character, arena_new(ctx->arena, size, 1), size);
}
