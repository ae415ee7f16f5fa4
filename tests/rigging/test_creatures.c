// Bodies unlike a person's: limbs of one bone, stubs, many legs, and roles that a file states.
#include "figure/figure.h"
#include "gait/build.h"
#include "read/mannequin/mannequin.h"
#include "read/read.h"
#include "rigging/body/body.h"
#include "rigging/creatures.h"
#include "rigging/merge.h"
#include "scene/motion.h"
#include "scene/poser.h"
#include "scene/size.h"
#include "support/support.h"

static vec3s bind_point(Context *ctx, const Scene *scene, int joint) {
    assert_true(scene->body.found && joint != NO_JOINT);
    Poser poser = poser_new(ctx->arena, scene);
    return poser_joint(&poser, joint);
}

// The creature with its body found, with or without its names.
static Scene found(Context *ctx, Scene scene, bool named) {
    if (!named)
        remove_names(ctx, &scene);
    body_find_adding_ends(ctx, &scene);
    return scene;
}

static void limbs_of_one_bone_end_where_their_skin_does(void **state) {
    Context *ctx = *state;
    for (int named = 0; named <= 1; named++) {
        Scene blocky = blocky_person(ctx), scene = found(ctx, blocky, named);
        const Body *body = &scene.body;
        assert_true(limb_is_one_bone(&body->legs[LEFT]) && limb_is_one_bone(&body->arms[RIGHT]));
        assert_near_point(bind_point(ctx, &scene, body->legs[LEFT].end), v3(0.1f, 0, 0), 1e-5);
        assert_near_point(bind_point(ctx, &scene, body->arms[RIGHT].end), v3(-0.28f, 0.35f, 0),
                          1e-5);
        assert_int_equal(body->hips, joint_called(&blocky, "torso"));
        assert_int_equal(body->head, joint_called(&blocky, "head"));
        assert_int_equal(body_leg_count(body), 2);
        for (int role = 0; role < ROLE_COUNT; role++)
            if (strstr(role_name(role), "knee") || strstr(role_name(role), "elbow"))
                assert_int_equal(role_joint(body, role), NO_JOINT);

        Scene again = scene; // as when it is read back from a packed file
        assert_ok(ctx, body_find(ctx, &again, NULL, 0));
        assert_memory_equal(again.body.legs, body->legs, sizeof body->legs);
    }
}

static void a_foot_under_one_bone_is_no_shin(void **state) {
    Context *ctx = *state;
    Scene rig = creature_from_text(
        ctx, "hips,,0,50,0;leg.%,hips,10,48,0;foot.%,leg.%,10,8,0;toe.%,foot.%,10,3,16;",
        "hips,0,100,0,20;leg.%,10,8,0,6;foot.%,10,3,16,3;");
    for (int named = 0; named <= 1; named++) {
        Limb leg = found(ctx, rig, named).body.legs[LEFT];
        assert_true(limb_is_one_bone(&leg));
        assert_int_equal(leg.end, joint_called(&rig, "foot.left"));
    }
}

// A bone with the two helpers that hold its shear.
#define SHEARED(name, parent, at)                                                                  \
    name "," parent "," at ";" name "~shear1," name "," at ";" name "~shear2," name "~shear1," at  \
         ";"

static void a_sheared_bone_counts_as_one_with_its_helpers(void **state) {
    Context *ctx = *state;
    Scene rig = creature_from_text(
        ctx,
        SHEARED("a", "", "0,90,0") SHEARED("b", "a~shear2", "0,140,0")
            SHEARED("c.%", "a~shear2", "10,88,0") SHEARED("d.%", "c.%~shear2", "10,48,2"),
        "a~shear2,0,140,0,15;b~shear2,0,170,0,12;c.%~shear2,10,48,2,6;d.%~shear2,10,0,0,5;");
    Scene scene = found(ctx, rig, true);
    Limb leg = scene.body.legs[LEFT];
    assert_int_equal(scene.body.hips, joint_called(&rig, "a"));
    assert_int_equal(scene.body.head, joint_called(&rig, "b"));
    assert_int_equal(leg.upper, joint_called(&rig, "c.left"));
    assert_int_equal(leg.lower, joint_called(&rig, "d.left"));
    assert_near(bind_point(ctx, &scene, leg.end).y, 0.07, 0.02);
}

static void a_trunk_that_no_joint_moves_is_given_hips(void **state) {
    Context *ctx = *state;
    Scene scene =
        found(ctx, creature_from_text(ctx, "leg_%,,10,40,0;", "leg_%,10,0,0,7;,0,60,0,20;"), true);
    assert_near_point(bind_point(ctx, &scene, scene.body.hips), v3(0, 0.4f, 0), 1e-5);
    assert_int_equal(vertex_joint(&scene.mesh, scene.mesh.vertex_count - 1), scene.body.hips);
}

static void two_roles_make_a_body_of_nameless_parts(void **state) {
    Context *ctx = *state;
    Scene scene = creature_from_text(ctx, "a,,0,40,0;b,a,10,40,0;c,a,-10,30,15;",
                                     "a,0,90,0,20;b,10,0,0,5;c,-10,0,15,5;");
    assert_false(found(ctx, scene, true).body.found);
    assert_ok(ctx, body_find(ctx, &scene, (const char *[]){"left-hip=b", "right-hip=c"}, 2));
    assert_near_point(bind_point(ctx, &scene, scene.body.legs[RIGHT].end), v3(-0.1f, 0, 0.15f),
                      1e-5);
}

#define LONG_ARMS(low)                                                                                 \
    "chest,hips,0,70,0;upperarm.%,chest,30,80,0;forearm.%,upperarm.%,34,50,2;hand.%,forearm.%,34," low \
    ",0;"
#define LONG_ARMS_SKIN(low)                                                                        \
    "hips,0,70,0,20;chest,0,110,0,20;upperarm.%,34,50,2,5;forearm.%,34," low ",0,5;"

static void long_arms_are_not_taken_for_legs_over_stubs(void **state) {
    Context *ctx = *state;
    const Scene rigs[] = {
        creature_from_text(ctx, "hips,,0,22,0;leg.%,hips,10,20,0;" LONG_ARMS("22"),
                           "leg.%,10,0,0,6;" LONG_ARMS_SKIN("22")),
        creature_from_text(ctx, "hips,,0,22,0;leg.%,hips,10,20,0;" LONG_ARMS("2"),
                           "leg.%,10,0,0,6;" LONG_ARMS_SKIN("2")),
    };
    for (int i = 0; i < 2 * COUNT_OF(rigs); i++) {
        Body body = found(ctx, rigs[i / 2], i % 2).body;
        assert_true(body.found && !body.four_legged);
        assert_int_equal(body.legs[LEFT].upper, joint_called(&rigs[i / 2], "leg.left"));
        assert_int_equal(body.arms[LEFT].upper, joint_called(&rigs[i / 2], "upperarm.left"));
    }
}

static void a_ghost_does_not_walk_on_its_arms(void **state) {
    Context *ctx = *state;
    Scene ghost = creature_from_text(ctx, "hips,,0,22,0;" LONG_ARMS("22"),
                                     "hips,0,-30,0,10;" LONG_ARMS_SKIN("22"));
    assert_false(found(ctx, ghost, true).body.found);
    assert_false(found(ctx, ghost, false).body.found);
}

static void four_stubs_are_four_legs(void **state) {
    Context *ctx = *state;
    Scene pig = creature_from_text(
        ctx, "body,,0,45,0;leg-front-%,body,15,30,25;leg-back-%,body,15,30,-25;head,body,0,50,40;",
        "body,0,45,40,20;leg-front-%,15,0,25,6;leg-back-%,15,0,-25,6;head,0,50,70,15;");
    for (int named = 0; named <= 1; named++) {
        Body body = found(ctx, pig, named).body;
        assert_true(body.found && body.four_legged && !body.extra_leg_count);
        assert_int_equal(body.legs[LEFT].upper, joint_called(&pig, "leg-back-left"));
        assert_int_equal(body.arms[RIGHT].upper, joint_called(&pig, "leg-front-right"));
    }
}

static void many_legs_are_all_found_and_drawn(void **state) {
    Context *ctx = *state;
    for (int i = 0; i < 6; i++) {
        int pairs = 3 + i / 2;
        Scene scene = found(ctx, many_legged(ctx, pairs), i % 2);
        assert_true(scene.body.found);
        assert_int_equal(body_leg_count(&scene.body), 2 * pairs);
        float front = 0.15f * (float)(pairs - 1);
        assert_near_point(bind_point(ctx, &scene, scene.body.legs[LEFT].upper),
                          v3(0.15f, 0.4f, -front), 1e-5);
        assert_near_point(bind_point(ctx, &scene, scene.body.arms[RIGHT].upper),
                          v3(-0.15f, 0.4f, front), 1e-5);
        assert_ok(ctx, figure_stick(ctx, &scene, NULL, 0));
        int feet = 0;
        for (int v = 0; v < scene.mesh.vertex_count; v++)
            feet += scene.mesh.positions[v].y < 0.15f && fabsf(scene.mesh.positions[v].x) > 0.6f;
        assert_int_equal(feet, 2 * pairs);
    }
}

static void a_centaur_keeps_its_arms_and_four_legs(void **state) {
    Context *ctx = *state;
    Scene rig = creature_from_text(
        ctx,
        "hips,,0,80,-40;BackLeg1.%,hips,12,78,-40;BackLeg2.%,BackLeg1.%,12,40,-44;"
        "spine,hips,0,80,30;FrontLeg1.%,spine,12,78,30;FrontLeg2.%,FrontLeg1.%,12,40,34;"
        "chest,spine,0,130,35;upperarm.%,chest,20,135,35;forearm.%,upperarm.%,50,135,35;",
        "hips,0,80,30,20;BackLeg1.%,12,40,-44,5;BackLeg2.%,12,0,-40,4;FrontLeg1.%,12,40,34,5;"
        "FrontLeg2.%,12,0,30,4;chest,0,170,35,15;upperarm.%,50,135,35,4;forearm.%,80,135,35,4;");
    Body body = found(ctx, rig, true).body;
    assert_int_equal(body_leg_count(&body), 4);
    assert_int_equal(body.arms[LEFT].upper, joint_called(&rig, "upperarm.left"));
}

static void a_robots_legs_of_three_bones_face_forward_and_keep_their_feet(void **state) {
    Context *ctx = *state;
    Scene rig = creature_from_text(
        ctx,
        "Body,,0,100,0;Leg1.%,Body,20,100,0;Leg2.%,Leg1.%,20,70,-20;Leg3.%,Leg2.%,20,50,-60;"
        "FootBack.%,Leg3.%,20,5,0;Foot.%,,20,5,0;",
        "Body,0,160,0,30;Leg1.%,20,70,-20,5;Leg2.%,20,50,-60,5;Leg3.%,20,5,0,5;"
        "FootBack.%,20,5,-15,3;Foot.%,20,5,30,5;");
    Body body = found(ctx, rig, true).body;
    assert_near_point(body.forward, v3(0, 0, 1), 1e-6);
    assert_int_equal(body.legs[LEFT].lower, joint_called(&rig, "Leg3.left"));
    assert_int_equal(body.legs[LEFT].end, joint_called(&rig, "Foot.left"));
}

static void a_block_with_an_antenna_has_its_face_on_the_block(void **state) {
    Context *ctx = *state;
    Scene scene =
        found(ctx,
              creature_from_text(ctx, "body,,0,20,0;leg-%,body,10,20,0;antenna,body,0,80,0;",
                                 "body,0,80,0,30;leg-%,10,0,0,6;antenna,0,110,0,3;"),
              true);
    assert_ok(ctx, figure_stick(ctx, &scene, NULL, 0));
    assert_int_equal(scene.mesh.line_count, 4); // the block, its nose and two legs
    assert_true(scene.mesh.quad_count >= 2);
    for (int v = 0; v < scene.mesh.vertex_count; v++)
        assert_true(scene.mesh.positions[v].y < 0.8f);
}

// Swings the limbs about X by this many degrees, in 20 frames that are numbered from 101.
static Clip swinging(Context *ctx, const Scene *scene, const char *name, float degrees) {
    enum { STEPS = 20 };
    Clip clip = {.name = name,
                 .frame_count = STEPS + 1,
                 .fps = 30,
                 .numbers = {101, 101 + STEPS},
                 .numbered_fps = 30};
    clip.poses = NEW(ctx->arena, Transform, clip.frame_count * scene->joint_count);
    for (int frame = 0; frame <= STEPS; frame++) {
        Transform *pose = clip.poses + frame * scene->joint_count;
        for (int j = 0; j < scene->joint_count; j++)
            pose[j] = scene->joints[j].rest;
        float angle = glm_rad(degrees) * sinf(2 * (float)PI * (float)frame / STEPS);
        for (int i = 0; i < LIMBS; i++)
            pose[body_limb(&scene->body, i)->upper].rotation =
                glms_quatv(i == 0 || i == 3 ? angle : -angle, v3(1, 0, 0));
    }
    clip_analyse(scene, &clip);
    return clip;
}

static void legs_of_one_bone_swing_at_the_speed_of_their_soles(void **state) {
    Context *ctx = *state;
    Scene scene = found(ctx, blocky_person(ctx), true);
    scene.clips = (Clip[]){swinging(ctx, &scene, "idle", 1), swinging(ctx, &scene, "walk", 30),
                           swinging(ctx, &scene, "sprint", 50)};
    scene.clip_count = 3;
    GaitClips clips;
    assert_int_equal(gait_recognise(&scene, &clips), 3);
    assert_ok(ctx, gait_build(ctx, &scene, &clips, (GaitOptions){0}));
    const lopei_gait *plan = &scene.gait->plan;
    assert_false(plan->locks_feet);
    assert_near(plan->cycles[0].stride, 4 * 0.4 * sinf(glm_rad(30)), 0.01);
    assert_near(plan->cycles[1].stride, 4 * 0.4 * sinf(glm_rad(50)), 0.01);
    assert_noted(ctx, "\"walk\", frames 101 to 121");

    Poser poser = poser_new(ctx->arena, &scene);
    Transform *pose = NEW(ctx->arena, Transform, scene.joint_count);
    const vec3s soles[] = {v3(0.1f, 0, 0), v3(0.1f, 0.054f, -0.2f)};
    for (int quarter = 0; quarter < COUNT_OF(soles); quarter++) {
        gait_pose(&scene, plan->cycles->speed, (float)quarter / 4, pose);
        poser_set(&poser, pose);
        assert_near_point(poser_joint(&poser, scene.body.legs[LEFT].end), soles[quarter], 0.02);
    }
}

static void check_sliding_legs(Context *ctx, Scene scene) {
    Clip walk = swinging(ctx, &scene, "walk", 0);
    for (int frame = 0; frame < walk.frame_count; frame++)
        for (int side = LEFT; side <= RIGHT; side++)
            walk.poses[frame * scene.joint_count + scene.body.legs[side].upper].translation.z =
                0.15f * sinf(2 * (float)PI * ((float)frame / 20 + (float)side / 2));
    scene.clips = &walk;
    scene.clip_count = 1;
    assert_ok(ctx,
              gait_build(ctx, &scene, &(GaitClips){.idle = NO_CLIP, .walk = 0}, (GaitOptions){0}));
    assert_near(scene.gait->plan.cycles->stride, 4 * 0.15, 0.01);
}

static void legs_that_slide_about_whole_make_a_gait(void **state) {
    Context *ctx = *state;
    check_sliding_legs(ctx, found(ctx, blocky_person(ctx), true));
    Scene kneed = creature_from_text(
        ctx,
        "hips,,0,90,0;thigh.%,hips,40,88,0;shin.%,thigh.%,40,48,0;foot.%,shin.%,40,8,0;"
        "upperarm.%,hips,30,130,0;forearm.%,upperarm.%,55,130,0;hand.%,forearm.%,80,130,0;",
        "hips,0,150,0,20;thigh.%,40,48,0,6;shin.%,40,8,0,5;foot.%,40,3,16,3;"
        "upperarm.%,55,130,0,4;forearm.%,80,130,0,4;");
    check_sliding_legs(ctx, found(ctx, kneed, true));
}

static Scene mannequin(Context *ctx) {
    Scene scene;
    read_mannequin(ctx, &scene);
    scene.height = scene_height(&scene);
    return found(ctx, scene, true);
}

static vec3s limb_direction(const Poser *poser, int limb) {
    const Limb *joints = body_limb(&poser->scene->body, limb);
    return glms_normalize(
        glms_vec3_sub(poser_joint(poser, joints->end), poser_joint(poser, joints->upper)));
}

static void limbs_of_one_bone_point_where_a_persons_reach(void **state) {
    Context *ctx = *state;
    Scene inputs[] = {found(ctx, blocky_person(ctx), true), mannequin(ctx)}, merged;
    assert_ok(ctx, scene_merge(ctx, inputs, (const char *[]){"blocky", "person"}, 2, &merged));
    Poser blocky = poser_new(ctx->arena, &merged), person = poser_new(ctx->arena, &inputs[1]);
    for (int frame = 0; frame < merged.clips[MANNEQUIN_RUN].frame_count; frame++) {
        poser_seek(&blocky, &merged.clips[MANNEQUIN_RUN], frame);
        poser_seek(&person, &inputs[1].clips[MANNEQUIN_RUN], frame);
        for (int limb = 0; limb < LIMBS; limb++)
            assert_near_point(limb_direction(&blocky, limb), limb_direction(&person, limb), 1e-3);
    }
}

// The same arm, of five joints, on top of these others. Its clip holds the rest pose.
static Scene with_arm(Context *ctx, const char *others, const char *top, int height) {
    Buffer rig = {.arena = ctx->arena};
    buffer_printf(&rig, "%sArm0,%s,5,%d,0;", others, top, height);
    for (int i = 1; i < 5; i++)
        buffer_printf(&rig, "Arm%d,Arm%d,%d,%d,0;", i, i - 1, 20 * i, height);
    const char *skin = arena_printf(ctx->arena, "%s,0,-1,0,9;", top);
    Scene scene = found(ctx, creature_from_text(ctx, buffer_string(&rig), skin), true);
    scene.clips = NEW(ctx->arena, Clip, scene.clip_count = 1);
    *scene.clips = (Clip){"pose", 1, 30, .poses = NEW(ctx->arena, Transform, scene.joint_count)};
    for (int j = 0; j < scene.joint_count; j++)
        scene.clips->poses[j] = scene.joints[j].rest;
    return scene;
}

static void a_lone_arm_stays_on_its_shoulder(void **state) {
    Context *ctx = *state;
    Scene person = with_arm(
        ctx, "Hips,,0,90,0;%Thigh,Hips,9,90,0;%Shin,%Thigh,9,50,2;%Foot,%Shin,9,8,0;", "Hips", 140);
    Scene lamp = with_arm(ctx, "Base,,0,0,0;", "Base", 30);
    Scene crane =
        with_arm(ctx, "a,,0,0,0;b,a,0,1,0;c,b,0,2,0;d,c,0,3,0;e,d,0,4,0;f,e,0,5,0;", "f", 80);
    assert_true(person.body.found);
    Scene merges[][2] = {{person, lamp}, {lamp, person}, {crane, lamp}}, merged;
    for (int i = 0; i < COUNT_OF(merges); i++) {
        assert_ok(ctx, scene_merge(ctx, merges[i], (const char *[]){"own", "other"}, 2, &merged));
        for (int j = 0; j < merged.joint_count; j++)
            assert_near_point(merged.clips[1].poses[j].translation,
                              merged.joints[j].rest.translation, 1e-5);
    }
}

static void a_vrm_file_is_believed(void **state) {
    Context *ctx = *state;
    static const char *const BONES[] = {"hips",      "leftUpperLeg",  "leftLowerLeg",
                                        "leftFoot",  "rightUpperLeg", "rightLowerLeg",
                                        "rightFoot", "head"};
    // The names of its joints all mislead, and its left leg is on the -X side.
    const char *nodes = "{\"name\":\"Head\",\"children\":[1,4,7],\"translation\":[0,1,0]},"
                        "{\"name\":\"RightArm\",\"children\":[2],\"translation\":[-0.1,0,0]},"
                        "{\"name\":\"RightForeArm\",\"children\":[3],\"translation\":[0,-0.5,0.3]},"
                        "{\"name\":\"RightHand\",\"translation\":[0,-0.5,-0.3]},"
                        "{\"name\":\"LeftArm\",\"children\":[5],\"translation\":[0.1,0,0]},"
                        "{\"name\":\"LeftForeArm\",\"children\":[6],\"translation\":[0,-0.5,0.3]},"
                        "{\"name\":\"LeftHand\",\"translation\":[0,-0.5,-0.3]},"
                        "{\"name\":\"Hips\",\"translation\":[0,0.5,0]}";
    for (int version = 0; version <= 1; version++) {
        Buffer json = {.arena = ctx->arena};
        buffer_printf(&json,
                      "{\"asset\":{\"version\":\"2.0\"},\"nodes\":[%s],\"extensions\":{\"%s\":"
                      "{\"humanoid\":{\"humanBones\":%s",
                      nodes, version ? "VRMC_vrm" : "VRM",
                      version ? "{\"neck\":{\"node\":99}" : "[{\"bone\":\"neck\",\"node\":-1}");
        for (int i = 0; i < COUNT_OF(BONES); i++)
            buffer_printf(&json,
                          version ? ",\"%s\":{\"node\":%d}" : ",{\"bone\":\"%s\",\"node\":%d}",
                          BONES[i], i);
        buffer_text(&json, version ? "}}}}}" : "]}}}}");
        Scene scene;
        Source source = {.path = "avatar.vrm", .bytes = buffer_bytes(&json)};
        assert_ok(ctx, read_source(ctx, &source, &scene));
        body_find_adding_ends(ctx, &scene);
        assert_true(scene.body.found);
        assert_int_equal(scene.body.head, joint_called(&scene, "Hips"));
        assert_int_equal(scene.body.legs[LEFT].lower, joint_called(&scene, "RightForeArm"));
        assert_near_point(scene.body.forward, v3(0, 0, -1), 1e-6);

        assert_ok(ctx, body_find(ctx, &scene, (const char *[]){"head=none"}, 1));
        assert_int_equal(scene.body.head, NO_JOINT);
    }
}

int main(void) {
    RUN_TESTS(TEST(limbs_of_one_bone_end_where_their_skin_does),
              TEST(a_foot_under_one_bone_is_no_shin),
              TEST(a_sheared_bone_counts_as_one_with_its_helpers),
              TEST(a_trunk_that_no_joint_moves_is_given_hips),
              TEST(two_roles_make_a_body_of_nameless_parts),
              TEST(long_arms_are_not_taken_for_legs_over_stubs),
              TEST(a_ghost_does_not_walk_on_its_arms), TEST(four_stubs_are_four_legs),
              TEST(many_legs_are_all_found_and_drawn), TEST(a_centaur_keeps_its_arms_and_four_legs),
              TEST(a_robots_legs_of_three_bones_face_forward_and_keep_their_feet),
              TEST(a_block_with_an_antenna_has_its_face_on_the_block),
              TEST(legs_that_slide_about_whole_make_a_gait),
              TEST(legs_of_one_bone_swing_at_the_speed_of_their_soles),
              TEST(limbs_of_one_bone_point_where_a_persons_reach),
              TEST(a_lone_arm_stays_on_its_shoulder), TEST(a_vrm_file_is_believed));
}
