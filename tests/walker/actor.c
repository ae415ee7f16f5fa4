// Packs an actor, moves it a frame at a time, and measures what is seen of it.
#include "walker/actor.h"

#include "pack/pack.h"

Actor *actor_pack(Context *ctx, Scene scene) {
    Actor *actor = NEW(ctx->arena, Actor, 1);
    scene.mesh = (Mesh){0};
    Packed packed;
    assert_ok(ctx, pack_scene(ctx, &scene, (PackOptions){.error = 0.002}, &packed));
    assert_ok(ctx, packed_load(ctx, packed.bytes, &actor->character));
    actor->scene = scene;
    actor->pose = new_pose(ctx, actor->character);
    actor->spare = new_pose(ctx, actor->character);
    assert_int_equal(lope_walker_init(&actor->walker, actor->character), scene.gait != NULL);
    return actor;
}

Actor *actor_load(Context *ctx, Scene scene) {
    scene.clips += MANNEQUIN_RUN;
    scene.clip_count = 1;
    return actor_pack(ctx, scene);
}

Actor *actor_of(Context *ctx, Scene scene, GaitClips clips, GaitOptions options) {
    assert_ok(ctx, gait_build(ctx, &scene, &clips, options));
    return actor_load(ctx, scene);
}

Actor *actor_new(Context *ctx) {
    return actor_of(ctx, cast_mannequin(ctx), ALL_THREE, (GaitOptions){0});
}

Actor *actor_on_four_legs(Context *ctx) {
    Scene scene = cast_mannequin(ctx);
    cast_add_forelegs(ctx, &scene);
    return actor_of(ctx, scene, ALL_THREE, (GaitOptions){0});
}

Limb leg_of(const Actor *actor, int foot) {
    return foot < 2 ? actor->scene.body.legs[foot] : actor->scene.body.arms[foot - 2];
}

vec3s *pose_joints(Actor *actor) {
    lope_mat4 model[MAX_ACTOR_JOINTS];
    lope_walker_pose(&actor->walker, actor->pose, actor->spare);
    lope_walker_to_world(&actor->walker, actor->pose);
    lope_model_matrices(actor->pose, model);
    for (int j = 0; j < actor->scene.joint_count; j++) {
        actor->joints[0][j] = v3(model[j].m[12], model[j].m[13], model[j].m[14]);
        assert_true(glms_vec3_isvalid(actor->joints[0][j]));
    }
    return actor->joints[0];
}

float moved(const Actor *actor, int joint) {
    return glms_vec3_distance(actor->joints[0][joint], actor->joints[1][joint]);
}

static void watch_foot(Actor *actor, int foot, bool was_planted) {
    actor->footfalls[foot] += (int)(actor->walker.footfalls >> foot & 1);
    if (actor->frames < 2 || !was_planted || !actor->walker.feet[foot].planted) {
        actor->slid[foot] = 0;
        return;
    }
    Limb leg = leg_of(actor, foot);
    float slide = fminf(moved(actor, leg.end), moved(actor, leg.ball));
    actor->slip = fmaxf(actor->slip, slide / FRAME);
    actor->slid[foot] += slide;
    actor->drag = fmaxf(actor->drag, actor->slid[foot]);
}

void tick(Actor *actor) {
    lope_walker before = actor->walker;
    lope_walker_move(&actor->walker, &actor->controls, FRAME);
    memmove(actor->joints[1], actor->joints[0], 2 * sizeof actor->joints[0]);
    pose_joints(actor);
    actor->frames++;
    for (int j = 0; actor->frames > 2 && j < actor->scene.joint_count; j++) {
        vec3s expected = glms_vec3_lerp(actor->joints[2][j], actor->joints[1][j], 2);
        actor->max_acceleration =
            fmaxf(actor->max_acceleration,
                  glms_vec3_distance(expected, actor->joints[0][j]) / FRAME / FRAME);
    }
    for (int foot = 0; foot < lope_get_gait(actor->character).foot_count; foot++)
        watch_foot(actor, foot, before.feet[foot].planted);
}

void act_for(Actor *actor, float seconds) {
    for (int frame = 0; frame < (int)roundf(seconds / FRAME); frame++)
        tick(actor);
}

void steer(Actor *actor, float x, float z) {
    steer_for(actor, x, z, FRAME);
}

void steer_for(Actor *actor, float x, float z, float seconds) {
    actor->controls.velocity = (lope_vec3){x, 0, z};
    act_for(actor, seconds);
}

void forget(Actor *actor) {
    actor->max_acceleration = actor->slip = actor->drag = 0;
    actor->frames = 0;
    memset(actor->footfalls, 0, sizeof actor->footfalls);
}

void start_at(Actor *actor, float speed) {
    lope_walker_place(&actor->walker, (lope_vec3){0, 0, 0}, 0, speed, 0);
    actor->controls.velocity = (lope_vec3){0, 0, speed};
    pose_joints(actor);
    forget(actor);
}

float gap_between_shins(const Actor *actor) {
    enum { PARTS = 8 };
    vec3s points[2][PARTS + 1];
    for (int side = LEFT; side <= RIGHT; side++)
        for (int i = 0; i <= PARTS; i++)
            points[side][i] =
                glms_vec3_lerp(actor->joints[0][leg_of(actor, side).lower],
                               actor->joints[0][leg_of(actor, side).end], (float)i / PARTS);
    float least = INFINITY;
    for (int i = 0; i <= PARTS; i++)
        for (int j = 0; j <= PARTS; j++)
            least = fminf(least, glms_vec3_distance(points[LEFT][i], points[RIGHT][j]));
    return least;
}

float shoulders_heading(const Actor *actor) {
    const Limb *arms = actor->scene.body.arms;
    vec3s left =
        glms_vec3_sub(actor->joints[0][arms[LEFT].upper], actor->joints[0][arms[RIGHT].upper]);
    return atan2f(-left.z, left.x);
}

float hips_height(const Actor *actor) {
    return actor->joints[0][actor->scene.body.hips].y;
}

void assert_same_pose(Actor *actor, Actor *other, float within) {
    pose_joints(actor);
    pose_joints(other);
    for (int j = 0; j < actor->scene.joint_count; j++)
        assert_near_point(actor->joints[0][j], other->joints[0][j], within);
}
