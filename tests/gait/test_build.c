// Finding a gait in clips whose true speeds and contacts are known.
#include "gait/cast.h"

#include "gait/facing.h"
#include "scene/poser.h"

static const Gait *build(Context *ctx, Scene *scene, GaitClips clips, GaitOptions options) {
    assert_ok(ctx, gait_build(ctx, scene, &clips, options));
    return scene->gait;
}

static const Gait *build_walk(Context *ctx, Scene *scene, int clip) {
    return build(ctx, scene, (GaitClips){.idle = NO_CLIP, .walk = clip}, (GaitOptions){0});
}

static void finds_true_speeds_strides_and_contacts(void **state) {
    Scene scene = cast_mannequin(*state);
    const Gait *gait = build(*state, &scene, ALL_THREE, (GaitOptions){0});
    assert_int_equal(gait->keys.frame_count, 9);
    for (int i = 0; i < 2; i++) {
        const MannequinClip *truth = &MANNEQUIN_CLIPS[MANNEQUIN_WALK + i];
        const lopei_cycle *cycle = &gait->plan.cycles[i];
        assert_string_equal(cycle->name, truth->name);
        assert_near(cycle->speed, truth->speed, 0.01);
        assert_near(cycle->stride, mannequin_stride(truth), 0.01);
        for (int foot = LEFT; foot <= RIGHT; foot++) {
            assert_near(cycle->stances[foot].middle, foot / 2.0, 0.02);
            // Its stance leaves out the moments on the heel and on the toe tip.
            assert_near(cycle->stances[foot].duty, truth->stance - 0.05, 0.05);
        }
    }
}

// The largest distance between a joint of two gaits' slowest cycles.
static float gap_between(Context *ctx, Scene scene, const Gait *a, const Gait *b) {
    Poser posers[] = {poser_new(ctx->arena, &scene), poser_new(ctx->arena, &scene)};
    Transform *pose = NEW(ctx->arena, Transform, scene.joint_count);
    float most = 0;
    for (int step = 0; step < 16; step++) {
        for (int i = 0; i < 2; i++) {
            scene.gait = i ? b : a;
            gait_pose(&scene, scene.gait->plan.cycles[0].speed, (float)step / 16, pose);
            poser_set(&posers[i], pose);
        }
        for (int j = 0; j < scene.joint_count; j++)
            most =
                fmaxf(most, glms_vec3_distance(poser_joint(posers, j), poser_joint(posers + 1, j)));
    }
    return most;
}

static void any_variant_of_a_cycle_gives_the_same_gait(void **state) {
    Context *ctx = *state;
    for (int source = MANNEQUIN_WALK; source <= MANNEQUIN_RUN; source++) {
        int steps = MANNEQUIN_CLIPS[source].cycle_frames;
        const ClipVariant variants[] = {
            {.name = "in place", .in_place = true},
            {.name = "facing away", .heading = (float)PI, .offset = {{3, 0.4f, -2}}},
            {.name = "sideways in place", .heading = -1.57f, .in_place = true},
            {.name = "other foot first", .start = steps / 2},
            {.name = "no repeated frame", .frames = steps},
            {.name = "padded", .frames = 3 * steps + 1, .held = steps, .in_place = true},
            {.name = "three cycles", .frames = 3 * steps + 1, .in_place = true},
            {.name = "raw capture",
             .start = 5,
             .frames = 5 * steps / 2,
             .heading = 0.7f,
             .t_pose_first = true},
        };
        Scene scene = cast_mannequin(ctx);
        const Gait *reference = build_walk(ctx, &scene, source);
        for (const ClipVariant *variant = variants; variant < variants + COUNT_OF(variants);
             variant++) {
            const Gait *gait =
                build_walk(ctx, &scene, cast_add_variant(ctx, &scene, source, *variant));
            float speed = gait->plan.cycles[0].speed / reference->plan.cycles[0].speed;
            float gap = gap_between(ctx, scene, reference, gait);
            assert_that(fabsf(speed - 1) < 0.03f && gap < 0.05f, "%s: speed x%g, %g m apart",
                        variant->name, speed, gap);
        }
    }
}

// The mean distance of the joints from the walk, at the best phase.
static float distance_from_walk(Context *ctx, GaitOptions options) {
    Scene scene = cast_mannequin(ctx);
    const Clip *clip =
        &scene
             .clips[cast_add_variant(ctx, &scene, MANNEQUIN_WALK, (ClipVariant){.in_place = true})];
    const Gait *gait = build(ctx, &scene, WALK_ALONE, options);
    Poser source = poser_new(ctx->arena, &scene), played = poser_new(ctx->arena, &scene);
    Transform *pose = NEW(ctx->arena, Transform, scene.joint_count);
    int steps = clip->frame_count - 1;
    float least = INFINITY;
    for (int shift = 0; shift < 128; shift++) {
        float sum = 0;
        for (int frame = 0; frame < steps; frame += 2) {
            float phase = (float)frame / (float)steps + (float)shift / 128;
            gait_pose(&scene, gait->plan.cycles[0].speed, phase, pose);
            poser_set(&played, pose);
            poser_seek(&source, clip, frame);
            for (int j = 0; j < scene.joint_count; j++)
                sum += glms_vec3_distance(poser_joint(&source, j), poser_joint(&played, j));
        }
        least = fminf(least, 2 * sum / (float)(steps * scene.joint_count));
    }
    return least;
}

static void fitted_keys_beat_plain_ones_and_more_beat_fewer(void **state) {
    float plain = distance_from_walk(*state, (GaitOptions){.plain = true});
    float four = distance_from_walk(*state, (GaitOptions){.no_lock = true});
    float nine = distance_from_walk(*state, (GaitOptions){.key_count = 9, .no_lock = true});
    assert_that(four < 0.8f * plain && nine < 0.5f * four && four < 0.013f * MANNEQUIN_HEIGHT,
                "plain %g m, four keys %g m, nine keys %g m", plain, four, nine);
}

static void plain_keys_pass_and_reach(void **state) {
    Context *ctx = *state;
    Scene scene = cast_mannequin(ctx);
    const Gait *gait = build(ctx, &scene, ALL_THREE, (GaitOptions){.plain = true});
    Poser poser = poser_new(ctx->arena, &scene);
    for (int frame = 1; frame < gait->keys.frame_count; frame++) {
        poser_seek(&poser, &gait->keys, frame);
        float lead = poser_joint(&poser, scene.body.legs[LEFT].end).z -
                     poser_joint(&poser, scene.body.legs[RIGHT].end).z;
        const char *label = gait_label(ctx->arena, gait, frame);
        bool holds = strstr(label, "pass")   ? fabsf(lead) < 0.2f
                     : strstr(label, "left") ? lead > 0.5f
                                             : lead < -0.5f;
        assert_that(holds, "in \"%s\" the left foot leads by %g m", label, lead);
    }
}

static void a_walk_alone_gets_a_standing_pose(void **state) {
    Context *ctx = *state;
    Scene scene = cast_mannequin(ctx);
    const Gait *gait = build(ctx, &scene, WALK_ALONE, (GaitOptions){0});
    assert_noted(ctx, "no idle");
    Poser rest = poser_new(ctx->arena, &scene), poser = poser_new(ctx->arena, &scene);
    poser_seek(&poser, &gait->keys, 0);
    for (const Limb *leg = scene.body.legs; leg < scene.body.legs + 2; leg++) {
        assert_near_point(poser_joint(&poser, leg->upper), poser_joint(&rest, leg->upper), 0.03);
        assert_near_point(poser_joint(&poser, leg->tip), poser_joint(&rest, leg->tip), 0.05);
    }
}

static void cycles_slot_in_by_speed(void **state) {
    Context *ctx = *state;
    Scene scene = cast_mannequin(ctx);
    GaitClips clips = ALL_THREE;
    clips.runs[1] = cast_add_variant(ctx, &scene, MANNEQUIN_RUN,
                                     (ClipVariant){.name = "sprint", .tempo = 1.4f});
    clips.runs[2] =
        cast_add_variant(ctx, &scene, MANNEQUIN_RUN, (ClipVariant){.name = "jog", .tempo = 0.75f});
    clips.runs[3] = cast_add_variant(ctx, &scene, MANNEQUIN_RUN, (ClipVariant){.name = "twin"});
    clips.run_count = 4;
    const Gait *gait = build(ctx, &scene, clips, (GaitOptions){.key_count = 2});
    assert_noted(ctx, "\"twin\" is left out");
    const char *const order[] = {"walk", "jog", "run", "sprint"};
    for (int i = 0; i < COUNT_OF(order); i++)
        assert_string_equal(gait->plan.cycles[i].name, order[i]);
}

static void a_run_in_place_is_made_to_outrun_the_walk(void **state) {
    Context *ctx = *state;
    Scene scene = cast_mannequin(ctx);
    GaitClips clips = ALL_THREE;
    clips.runs[0] = cast_add_variant(ctx, &scene, MANNEQUIN_RUN,
                                     (ClipVariant){.tempo = 0.3f, .in_place = true});
    const lopei_cycle *cycles = build(ctx, &scene, clips, (GaitOptions){0})->plan.cycles;
    assert_noted(ctx, "outrun");
    assert_string_equal(cycles[1].name, "run");
    assert_true(cycles[1].speed > 1.5f * cycles[0].speed);
    assert_true(cycles[1].speed / cycles[1].stride > cycles[0].speed / cycles[0].stride);
}

static void a_body_found_back_to_front_follows_its_clips(void **state) {
    Context *ctx = *state;
    Scene scene = cast_mannequin(ctx);
    Body truth = scene.body;
    const Gait *reference = build(ctx, &scene, ALL_THREE, (GaitOptions){0});
    body_reverse(&scene.body);
    GaitClips clips;
    assert_int_equal(gait_recognise(&scene, &clips), 3);
    const Gait *gait = build(ctx, &scene, clips, (GaitOptions){0});
    assert_near(gap_between(ctx, scene, reference, gait), 0, 1e-4);
    assert_int_equal(scene.body.arms[LEFT].end, truth.arms[LEFT].end);
    assert_near_point(scene.body.forward, truth.forward, 0);

    // The same clips do not reverse it again, and clips that were never recognised reverse it too.
    build(ctx, &scene, clips, (GaitOptions){0});
    assert_near_point(scene.body.forward, truth.forward, 0);
    body_reverse(&scene.body);
    build(ctx, &scene, ALL_THREE, (GaitOptions){0});
    assert_near_point(scene.body.forward, truth.forward, 0);
}

static void a_detached_foot_with_no_role_is_found_by_its_position(void **state) {
    Scene scene = cast_mannequin(*state);
    Body truth = scene.body;
    cast_hide_feet(*state, &scene);
    const lopei_leg *legs = build(*state, &scene, ALL_THREE, (GaitOptions){0})->plan.legs;
    assert_int_equal(legs[LEFT].ankle, truth.legs[LEFT].end);
    assert_int_equal(legs[RIGHT].ankle, truth.legs[RIGHT].end);
}

static void a_stiff_shoe_rolls_only_as_far_as_the_floor_lets_it(void **state) {
    Scene scene = cast_mannequin(*state);
    const Gait *flexible = build(*state, &scene, ALL_THREE, (GaitOptions){0});
    Limb leg = scene.body.legs[LEFT];
    Poser rest = poser_new(((Context *)*state)->arena, &scene);
    scene.mesh.positions[0] = glms_vec3_add(poser_joint(&rest, leg.ball), v3(0, 0, 0.4f));
    for (int i = 0; i < scene.mesh.first_influence[1]; i++)
        scene.mesh.influences[i].joint = leg.end;
    const Gait *stiff = build(*state, &scene, ALL_THREE, (GaitOptions){0});
    assert_true(flexible->plan.cycles->stances[LEFT].lift_off_pitch > 0.5f);
    assert_near(stiff->plan.cycles->stances[LEFT].lift_off_pitch, 0.2, 0.05);
}

static void a_foot_that_never_rests_is_planted_much_as_modelled(void **state) {
    Scene scene = cast_mannequin(*state);
    Limb *leg = &scene.body.legs[LEFT];
    const Clip *walk = &scene.clips[MANNEQUIN_WALK];
    for (int frame = 0; frame < walk->frame_count; frame++)
        walk->poses[frame * scene.joint_count + leg->end] = scene.joints[leg->end].rest;
    leg->ball = leg->tip = NO_JOINT;
    lope_quat flat = build_walk(*state, &scene, MANNEQUIN_WALK)->plan.legs[LEFT].flat;
    assert_near(flat.x, 0, 0.06);
}

static void a_cycle_of_two_poses_goes_the_way_that_the_body_faces(void **state) {
    Context *ctx = *state;
    const int steps = MANNEQUIN_CLIPS[MANNEQUIN_WALK].cycle_frames;
    for (int start = 0; start < steps; start += 2) {
        Scene scene = cast_mannequin(ctx);
        int walk = cast_add_variant(ctx, &scene, MANNEQUIN_WALK,
                                    (ClipVariant){.name = "walk", .in_place = true});
        Clip *clip = &scene.clips[walk];
        int joints = scene.joint_count;
        const Transform *ends = COPY(ctx->arena, clip->poses, clip->frame_count * joints);
        for (int i = 0; i < clip->frame_count * joints; i++) {
            int frame = start + i / joints;
            float t = (1 + cosf(2 * (float)PI * (float)frame / (float)steps)) / 2;
            clip->poses[i] =
                transform_mix(ends[i % joints], ends[steps / 2 * joints + i % joints], t);
        }
        assert_near(build_walk(ctx, &scene, walk)->plan.clip_heading, 0, 0.1);
    }
}

static void a_named_clip_that_is_passed_over_is_explained(void **state) {
    Context *ctx = *state;
    Scene scene = cast_mannequin(ctx);
    scene.clips[MANNEQUIN_RUN] = scene.clips[MANNEQUIN_IDLE];
    scene.clips[MANNEQUIN_RUN].name = "Jogging";
    GaitClips clips;
    assert_int_equal(gait_recognise(&scene, &clips), 2);
    build(ctx, &scene, clips, (GaitOptions){0});
    assert_noted(ctx, "\"Jogging\" holds no cycle");
    clips.walk = NO_CLIP;
    assert_refused(ctx, gait_build(ctx, &scene, &clips, (GaitOptions){0}), "take no steps");
}

static void what_is_no_gait_is_refused_with_the_reason(void **state) {
    Context *ctx = *state;
    Scene scene = cast_mannequin(ctx);
    GaitOptions usual = {0};
    GaitClips clips = {.idle = NO_CLIP, .walk = MANNEQUIN_IDLE};
    assert_refused(ctx, gait_build(ctx, &scene, &clips, usual), "take no steps");
    clips.walk = cast_add_variant(ctx, &scene, MANNEQUIN_WALK, (ClipVariant){.backward = true});
    assert_refused(ctx, gait_build(ctx, &scene, &clips, usual), "backward");
    clips.walk = cast_add_variant(ctx, &scene, MANNEQUIN_WALK, (ClipVariant){.frames = 18});
    assert_refused(ctx, gait_build(ctx, &scene, &clips, usual), "no pose comes round again");
    clips.walk = cast_add_variant(ctx, &scene, MANNEQUIN_WALK, (ClipVariant){.frames = 1});
    assert_refused(ctx, gait_build(ctx, &scene, &clips, usual), "take no steps");
    clips.walk = NO_CLIP;
    assert_refused(ctx, gait_build(ctx, &scene, &clips, usual), "--walk");

    assert_refused(ctx, gait_build(ctx, &scene, &WALK_ALONE, (GaitOptions){.key_count = 1}),
                   "keys");
    scene.body.found = false;
    assert_refused(ctx, gait_build(ctx, &scene, &WALK_ALONE, usual), "two legs");
    for (int j = 0; j < scene.joint_count; j++)
        scene.joints[j].parent = NO_JOINT;
    assert_refused(ctx, gait_build(ctx, &scene, &WALK_ALONE, usual), "hierarchy");
    assert_null(scene.gait);
}

static void recognises_the_ordinary_forward_clips_in_a_library(void **state) {
    Context *ctx = *state;
    Scene scene = cast_mannequin(ctx);
    scene.clips[MANNEQUIN_IDLE].name = "Sword_Idle";
    scene.clips[MANNEQUIN_WALK].name = "WalkWithRifle";
    scene.clips[MANNEQUIN_RUN].name = "Run_Strafe_Left";
    cast_add_variant(ctx, &scene, MANNEQUIN_WALK,
                     (ClipVariant){.name = "Walking", .backward = true});
    cast_add_variant(ctx, &scene, MANNEQUIN_IDLE,
                     (ClipVariant){.name = "walking_forward", .frames = 2});
    cast_add_variant(ctx, &scene, MANNEQUIN_RUN,
                     (ClipVariant){.name = "Sprint_Loop", .tempo = 1.4f});
    int idle =
        cast_add_variant(ctx, &scene, MANNEQUIN_IDLE, (ClipVariant){.name = "Armature|IDLE"});
    int walk = cast_add_variant(ctx, &scene, MANNEQUIN_WALK, (ClipVariant){.name = "Walking (1)"});
    int run = cast_add_variant(ctx, &scene, MANNEQUIN_RUN, (ClipVariant){.name = "Jog_Fwd_Loop"});
    GaitClips clips;
    assert_int_equal(gait_recognise(&scene, &clips), 3);
    assert_int_equal(clips.idle, idle);
    assert_int_equal(clips.walk, walk);
    assert_int_equal(clips.run_count, 1);
    assert_int_equal(clips.runs[0], run);

    for (int i = 0; i < scene.clip_count; i++)
        scene.clips[i].own_file = true;
    gait_recognise(&scene, &clips);
    assert_int_equal(clips.run_count, 2); // a sprint that was handed over is meant to be used
}

static void its_own_run_beats_one_from_another_library(void **state) {
    Context *ctx = *state;
    Scene scene = cast_mannequin(ctx);
    int own = cast_add_variant(ctx, &scene, MANNEQUIN_RUN, (ClipVariant){.name = "Run_Fwd_Loop"});
    scene.clips[MANNEQUIN_RUN].is_retargeted = true;
    scene.clips[MANNEQUIN_RUN].own_file = scene.clips[own].own_file = false;
    GaitClips clips;
    gait_recognise(&scene, &clips);
    assert_int_equal(clips.runs[0], own);
}

static void a_bare_name_beats_any_posture(void **state) {
    Scene scene = cast_mannequin(*state);
    cast_add_variant(*state, &scene, MANNEQUIN_WALK, (ClipVariant){.name = "WalkSlow"});
    const Clip *walk = &scene.clips[MANNEQUIN_WALK];
    for (int frame = 0; frame < walk->frame_count; frame++)
        walk->poses[frame * scene.joint_count + scene.body.hips].scale.y = 0.6f;
    GaitClips clips;
    gait_recognise(&scene, &clips);
    assert_int_equal(clips.walk, MANNEQUIN_WALK);
}

static void recognises_clips_by_motion_alone(void **state) {
    Scene scene = cast_mannequin(*state);
    scene.clips[MANNEQUIN_IDLE].name = "stehen";
    scene.clips[MANNEQUIN_WALK].name = "02_01";
    scene.clips[MANNEQUIN_RUN].name = "走る";
    GaitClips clips;
    assert_int_equal(gait_recognise(&scene, &clips), 3);
    assert_int_equal(clips.idle, MANNEQUIN_IDLE);
    assert_int_equal(clips.walk, MANNEQUIN_WALK);
    assert_int_equal(clips.runs[0], MANNEQUIN_RUN);
}

int main(void) {
    RUN_TESTS(TEST(finds_true_speeds_strides_and_contacts),
              TEST(any_variant_of_a_cycle_gives_the_same_gait),
              TEST(fitted_keys_beat_plain_ones_and_more_beat_fewer),
              TEST(plain_keys_pass_and_reach), TEST(a_walk_alone_gets_a_standing_pose),
              TEST(cycles_slot_in_by_speed), TEST(a_run_in_place_is_made_to_outrun_the_walk),
              TEST(a_body_found_back_to_front_follows_its_clips),
              TEST(a_detached_foot_with_no_role_is_found_by_its_position),
              TEST(a_stiff_shoe_rolls_only_as_far_as_the_floor_lets_it),
              TEST(a_foot_that_never_rests_is_planted_much_as_modelled),
              TEST(a_cycle_of_two_poses_goes_the_way_that_the_body_faces),
              TEST(a_named_clip_that_is_passed_over_is_explained),
              TEST(what_is_no_gait_is_refused_with_the_reason),
              TEST(recognises_the_ordinary_forward_clips_in_a_library),
              TEST(its_own_run_beats_one_from_another_library), TEST(a_bare_name_beats_any_posture),
              TEST(recognises_clips_by_motion_alone));
}
