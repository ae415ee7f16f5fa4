// Body roles, on the names and the shapes that rigs come in.
#include "read/mannequin/mannequin.h"
#include "rigging/body/body.h"
#include "rigging/rigs.h"
#include "scene/poser.h"
#include "support/support.h"

// One build of person. The names are those of hips, spine, chest, neck, head, collar bone, upper
// arm, forearm, hand, thigh, shin, foot and toes.
static const char *person(Context *ctx, const char *names) {
    const char *n[13];
    for (int i = 0; i < COUNT_OF(n); i++) {
        n[i] = arena_string(ctx->arena, names, strcspn(names, ","));
        names += strlen(n[i]) + 1;
    }
    return arena_printf(ctx->arena,
                        "%s,,0,96,0;%s,%s,0,112,0;%s,%s,0,130,0;%s,%s,0,146,0;%s,%s,0,156,0;"
                        "%s,%s,4,142,0;%s,%s,18,142,0;%s,%s,46,142,0;%s,%s,71,142,0;"
                        "%s,%s,9,91,0;%s,%s,9,50,1;%s,%s,9,8,0;%s,%s,9,1,13;",
                        n[0], n[1], n[0], n[2], n[1], n[3], n[2], n[4], n[3], n[5], n[2], n[6],
                        n[5], n[7], n[6], n[8], n[7], n[9], n[0], n[10], n[9], n[11], n[10], n[12],
                        n[11]);
}

static const char UNITY[] = "Hips,Spine,Chest,Neck,Head,%Shoulder,%UpperArm,%LowerArm,%Hand,"
                            "%UpperLeg,%LowerLeg,%Foot,%Toes";

static Scene found(Context *ctx, const char *text, const char *left, const char *right) {
    Scene scene = rig_from_text(ctx, text, left, right);
    assert_ok(ctx, body_find(ctx, &scene, NULL, 0));
    return scene;
}

static Body body_without_names(Context *ctx, Scene scene) {
    scene.joints = COPY(ctx->arena, scene.joints, scene.joint_count);
    for (int j = 0; j < scene.joint_count; j++)
        scene.joints[j].name = arena_printf(ctx->arena, "Bone.%03d", j);
    assert_ok(ctx, body_find(ctx, &scene, NULL, 0));
    return scene.body;
}

static void assert_same_roles(Body got, Body want, const char *rig) {
    assert_that(got.found, "no body in %s", rig);
    for (int role = 0; role < ROLE_COUNT; role++)
        assert_that(role_joint(&got, role) == role_joint(&want, role),
                    "%s is joint %d, not %d, in %s", role_name(role), role_joint(&got, role),
                    role_joint(&want, role), rig);
    assert_int_equal(got.four_legged, want.four_legged);
}

static void assert_limb(const Scene *scene, Limb limb, const char *upper, const char *lower,
                        const char *end) {
    assert_true(scene->body.found && limb.upper != NO_JOINT);
    assert_string_equal(scene->joints[limb.upper].name, upper);
    assert_string_equal(scene->joints[limb.lower].name, lower);
    assert_string_equal(scene->joints[limb.end].name, end);
}

static void every_naming_gives_the_same_roles(void **state) {
    Context *ctx = *state;
    // clang-format off
    static const char *const NAMINGS[][3] = {
        {"Left", "Right", "mixamorig6:Hips,Spine,Spine2,Neck,Head,%Shoulder,m:%Arm,m:%ForeArm,m:%Hand,m:%UpLeg,m:%Leg,m:%Foot,m:%ToeBase"},
        {"L", "R", "DEF-hips,DEF-spine.001,DEF-spine.003,DEF-neck,DEF-head,DEF-shoulder.%,DEF-upper_arm.%,DEF-forearm.%,DEF-hand.%,DEF-thigh.%,DEF-shin.%,DEF-foot.%,DEF-toe.%"},
        {"L", "R", "spine,spine.001,spine.003,spine.004,spine.006,shoulder.%,upper_arm.%,forearm.%,hand.%,thigh.%,shin.%,foot.%,toe.%"},
        {"l", "r", "hips,spine,chest,neck,head,collar.%,upperarm.%,lowerarm.%,wrist.%,upperleg.%,lowerleg.%,foot.%,toes.%"},
        {"l", "r", "pelvis,spine_01,spine_03,neck_01,head,clavicle_%,upperarm_%,lowerarm_%,hand_%,thigh_%,calf_%,foot_%,ball_%"},
        {"L", "R", "Bip01 Pelvis,Bip01 Spine,Bip01 Spine2,Bip01 Neck,Bip01 Head,Bip01 % Clavicle,Bip01 % UpperArm,Bip01 % Forearm,Bip01 % Hand,Bip01 % Thigh,Bip01 % Calf,Bip01 % Foot,Bip01 % Toe0"},
        {"l", "r", "root,lowerback,thorax,lowerneck,head,%clavicle,%humerus,%radius,%wrist,%femur,%tibia,%foot,%toes"},
        {"l", "r", "hip,abdomen,chest,neck,head,%Collar,%ShldrBend,%ForearmBend,%Hand,%ThighBend,%Shin,%Foot,%Toe"},
        {"L", "R", "Pelvis,Spine1,Spine3,Neck,Head,%_Collar,%_Shoulder,%_Elbow,%_Wrist,%_Hip,%_Knee,%_Ankle,%_Foot"},
        {"LEFT", "RIGHT", "BOB_HIPS,BOB_SPINE,BOB_CHEST,BOB_NECK,BOB_HEAD,BOB_%_CLAV,BOB_%_ARM_1,BOB_%_ARM_2,BOB_%_HAND,BOB_%_LEG_1,BOB_%_LEG_2,BOB_%_FOOT,BOB_%_TOE"},
    };
    // clang-format on
    Scene reference = found(ctx, person(ctx, UNITY), "Left", "Right");
    assert_limb(&reference, reference.body.legs[LEFT], "LeftUpperLeg", "LeftLowerLeg", "LeftFoot");
    assert_limb(&reference, reference.body.arms[RIGHT], "RightUpperArm", "RightLowerArm",
                "RightHand");
    for (int role = 0; role < 5; role++) // hips, spine, chest, neck, head
        assert_int_equal(role_joint(&reference.body, role), role);
    for (int i = 0; i < COUNT_OF(NAMINGS); i++) {
        Scene scene = rig_from_text(ctx, person(ctx, NAMINGS[i][2]), NAMINGS[i][0], NAMINGS[i][1]);
        // Lopsided limbs leave only the names to go by.
        scene.joints[reference.body.legs[LEFT].end].rest.translation.y -= 0.3f;
        scene.joints[reference.body.arms[LEFT].end].rest.translation.x += 0.3f;
        assert_ok(ctx, body_find(ctx, &scene, NULL, 0));
        assert_same_roles(scene.body, reference.body, NAMINGS[i][2]);
    }
}

static void shape_finds_the_roles_whichever_way_it_faces_or_strides(void **state) {
    Context *ctx = *state;
    Scene scene;
    read_mannequin(ctx, &scene);
    assert_ok(ctx, body_find(ctx, &scene, NULL, 0));
    for (int eighth = 0; eighth < 8; eighth++) {
        versors turn = glms_quatv((float)PI / 4 * eighth, v3(0, 1, 0));
        scene.joints[0].rest.rotation = turn;
        Body body = body_without_names(ctx, scene);
        assert_same_roles(body, scene.body, "a turned mannequin");
        assert_near_point(body.forward, glms_quat_rotatev(turn, v3(0, 0, 1)), 1e-5);
    }
    const Clip *walk = &scene.clips[MANNEQUIN_WALK];
    scene.has_bind_pose = false;
    scene.mesh = (Mesh){0};
    for (int frame = 0; frame < walk->frame_count; frame++) {
        for (int j = 0; j < scene.joint_count; j++)
            scene.joints[j].rest = walk->poses[frame * scene.joint_count + j];
        assert_same_roles(body_without_names(ctx, scene), scene.body, "a mannequin in mid-stride");
    }
}

static void a_quadruped_has_four_legs(void **state) {
    Scene quadruped = found(*state, BEAST_RIG, "Left", "Right");
    assert_true(quadruped.body.four_legged);
    assert_limb(&quadruped, quadruped.body.legs[LEFT], "LeftLeg01", "LeftLeg02", "LeftFoot01");
    assert_limb(&quadruped, quadruped.body.arms[LEFT], "LeftArm", "LeftForeArm", "LeftHand");
    assert_near_point(quadruped.body.forward, v3(0, 0, 1), 1e-6);
    assert_same_roles(body_without_names(*state, quadruped), quadruped.body, "a quadruped");
}

static void helpers_get_no_roles(void **state) {
    Context *ctx = *state;
    const char *helpers = "ik_foot_%,,9,8,0;MCH-thigh.%,,9,91,0;knee_pole_%,,9,50,60;";
    const char *leaves = "thigh_twist_01_%,%UpperLeg,9,70,0;%Toes_end,%Toes,9,-9,14;"
                         "weapon_%,%Hand,71,142,90;";
    Scene scene = found(
        ctx, arena_printf(ctx->arena, "%s%s%s", helpers, person(ctx, UNITY), leaves), "L", "R");
    assert_limb(&scene, scene.body.legs[RIGHT], "RUpperLeg", "RLowerLeg", "RFoot");
    assert_int_equal(scene.body.legs[LEFT].tip, NO_JOINT); // it points into the floor
    assert_int_equal(scene.body.arms[LEFT].ball, NO_JOINT);
}

static void twist_joints_are_stepped_over(void **state) {
    Scene scene = found(*state,
                        "hips,,0,96,0;thigh.%,hips,9,91,0;thigh.%.001,thigh.%,9,70,1;"
                        "shin.%,thigh.%.001,9,50,2;shin.%.001,shin.%,9,29,1;"
                        "foot.%,shin.%.001,9,8,0;toe.%,foot.%,9,1,13;",
                        "L", "R");
    assert_limb(&scene, scene.body.legs[LEFT], "thigh.L", "shin.L", "foot.L");
    assert_same_roles(body_without_names(*state, scene), scene.body, "twisting legs");
}

static void feet_may_hang_from_the_root(void **state) {
    Scene scene = found(*state,
                        "Root,,0,0,0;Foot.%,Root,9,8,0;Body,Root,0,90,0;UpperLeg.%,Body,9,91,0;"
                        "LowerLeg.%,UpperLeg.%,9,50,2;",
                        "L", "R");
    assert_limb(&scene, scene.body.legs[RIGHT], "UpperLeg.R", "LowerLeg.R", "Foot.R");
    assert_string_equal(scene.joints[scene.body.hips].name, "Body");
    assert_same_roles(body_without_names(*state, scene), scene.body, "detached feet");
}

static void fingers_may_hang_from_the_forearm(void **state) {
    const char *legs = "Hips,,0,50,0;%Thigh,Hips,9,48,0;%Shin,%Thigh,9,26,2;%Foot,%Shin,9,4,0;";
    const char *arms = "Chest,Hips,0,70,0;UpperArm%,Chest,20,76,0;LowerArm%,UpperArm%,40,76,0;"
                       "Palm%,LowerArm%,84,76,0;Ring1%,Palm%,104,76,0;Ring2%,Ring1%,114,76,0;";
    Context *ctx = *state;
    Scene scene = found(ctx, arena_printf(ctx->arena, "%s%s", legs, arms), "L", "R");
    assert_limb(&scene, scene.body.arms[LEFT], "UpperArmL", "LowerArmL", "PalmL");
}

static void a_bicep_below_the_shoulder_only_twists(void **state) {
    Scene scene =
        found(*state,
              "hips,,0,96,0;%_hip,hips,9,91,0;%_knee,%_hip,9,50,2;%_ankle,%_knee,9,8,0;"
              "spine,hips,0,130,0;%_clavicle,spine,4,142,0;%_shoulder,%_clavicle,16,142,0;"
              "%_bicep,%_shoulder,30,142,0;%_elbow,%_bicep,44,142,0;"
              "%_forearm,%_elbow,57,142,0;%_wrist,%_forearm,70,142,0;",
              "L", "R");
    assert_limb(&scene, scene.body.arms[LEFT], "L_shoulder", "L_elbow", "L_wrist");
}

static void front_legs_are_told_from_hind_ones_by_name(void **state) {
    Scene horse = found(*state,
                        "Root,,0,0,0;FrontFoot.%,Root,12,1,27;BackFoot.%,Root,11,1,-36;"
                        "Body,Root,0,32,0;FrontUpLeg.%,Body,12,44,26;"
                        "FrontLowLeg.%,FrontUpLeg.%,12,23,29;BackUpLeg.%,Body,10,44,-31;"
                        "BackLowLeg.%,BackUpLeg.%,10,30,-40;",
                        "L", "R");
    assert_true(horse.body.four_legged);
    assert_limb(&horse, horse.body.legs[LEFT], "BackUpLeg.L", "BackLowLeg.L", "BackFoot.L");
    assert_limb(&horse, horse.body.arms[RIGHT], "FrontUpLeg.R", "FrontLowLeg.R", "FrontFoot.R");
    assert_near_point(horse.body.forward, v3(0, 0, 1), 1e-6);
}

static void the_halves_of_a_spine_are_no_pair_of_legs(void **state) {
    Scene ox = found(*state,
                     "a,,0,40,-2;b,a,0,42,-26;Hind1%,b,7,40,-30;Hind2%,Hind1%,7,22,-28;"
                     "Hind3%,Hind2%,7,5,-30;c,,0,40,2;d,c,0,41,12;Fore1%,d,11,40,24;"
                     "Fore2%,Fore1%,11,21,25;Fore3%,Fore2%,11,3,24;"
                     "Neck,d,0,44,36;Ear%,Neck,9,48,42;Mouth,Neck,0,36,44;",
                     "L", "R");
    assert_true(ox.body.four_legged);
    assert_limb(&ox, ox.body.legs[LEFT], "Hind1L", "Hind2L", "Hind3L");
    assert_string_equal(ox.joints[ox.body.head].name, "Neck");
}

static void limbs_that_stop_at_the_knee_get_an_ankle(void **state) {
    Context *ctx = *state;
    Scene scene =
        rig_from_text(ctx, "Hips,,0,60,0;%Thigh,Hips,9,60,0;%Shin,%Thigh,9,30,0;", "L", "R");
    scene.mesh = (Mesh){.vertex_count = 2,
                        .positions = (vec3s[]){v3(0.09f, 0, 0), v3(-0.09f, 0, 0)},
                        .first_influence = (int[]){0, 1, 2},
                        .influences = (Influence[]){{3, 1}, {4, 1}}};
    Transform pose[5];
    for (int j = 0; j < scene.joint_count; j++)
        pose[j] = scene.joints[j].rest;
    pose[3].rotation = glms_quatv((float)PI / 2, v3(1, 0, 0));
    scene.clips = &(Clip){.frame_count = 1, .poses = pose};
    scene.clip_count = 1;
    body_find_adding_ends(ctx, &scene);
    assert_limb(&scene, scene.body.legs[LEFT], "LThigh", "LShin", "LShin_end");
    Poser poser = poser_new(ctx->arena, &scene);
    poser_seek(&poser, scene.clips, 0);
    assert_near_point(poser_joint(&poser, scene.body.legs[LEFT].end), v3(0.09f, 0.3f, -0.25f),
                      0.01);

    body_find_adding_ends(ctx, &scene);
    assert_int_equal(scene.joint_count, 7);
}

static void toes_overrule_sides_named_from_the_front(void **state) {
    Scene scene = found(*state, person(*state, UNITY), "Right", "Left");
    assert_near_point(scene.body.forward, v3(0, 0, 1), 1e-6);
    assert_limb(&scene, scene.body.arms[LEFT], "RightUpperArm", "RightLowerArm", "RightHand");
}

static void without_toes_the_skin_of_the_feet_shows_the_front(void **state) {
    const char *legs = "Hips,,0,60,0;%Thigh,Hips,9,60,0;%Shin,%Thigh,9,30,0;%Foot,%Shin,9,4,0;";
    Scene scene = rig_from_text(*state, legs, "R", "L");
    scene.mesh = (Mesh){.vertex_count = 2,
                        .positions = (vec3s[]){v3(0.09f, 0, 0.05f), v3(-0.09f, 0, 0.05f)},
                        .first_influence = (int[]){0, 1, 2},
                        .influences = (Influence[]){{5, 1}, {6, 1}}};
    assert_true(body_find(*state, &scene, NULL, 0));
    assert_near_point(scene.body.forward, v3(0, 0, 1), 1e-6);
}

static void other_rigs_are_no_bodies(void **state) {
    assert_false(found(*state, "a,,0,0,0;b,a,0,50,0;c,b,0,100,0;", "", "").body.found);
    assert_false(found(*state, "Hips,,0,0,0;", "", "").body.found);
    Scene empty = {0};
    assert_true(body_find(*state, &empty, NULL, 0));
    assert_int_equal(empty.body.hips, NO_JOINT);
}

static void overrides_beat_the_guess(void **state) {
    Context *ctx = *state;
    Scene scene = rig_from_text(ctx, person(ctx, UNITY), "Left", "Right");
    const char *overrides[] = {"HEAD=neck", "left-ankle=x:LeftToes", "spine=none"};
    assert_ok(ctx, body_find(ctx, &scene, overrides, 3));
    assert_string_equal(scene.joints[scene.body.head].name, "Neck");
    assert_limb(&scene, scene.body.legs[LEFT], "LeftUpperLeg", "LeftLowerLeg", "LeftToes");
    assert_int_equal(scene.body.legs[LEFT].ball, NO_JOINT);
    assert_int_equal(scene.body.spine, NO_JOINT);

    assert_refused(ctx, body_find(ctx, &scene, (const char *[]){"nose=Head"}, 1), "left-knee");
    assert_refused(ctx, body_find(ctx, &scene, (const char *[]){"head"}, 1), "ROLE=JOINT");
    assert_int_equal(ctx->error.kind, ERROR_MISMATCH); // exit status 1, as in release 1
    assert_refused(ctx, body_find(ctx, &scene, (const char *[]){"head=Kopf"}, 1), "\"Kopf\"");
    assert_refused(ctx, body_find(ctx, &scene, (const char *[]){"left-knee=LeftFoot"}, 1), "three");
}

int main(void) {
    RUN_TESTS(TEST(every_naming_gives_the_same_roles),
              TEST(shape_finds_the_roles_whichever_way_it_faces_or_strides),
              TEST(a_quadruped_has_four_legs), TEST(helpers_get_no_roles),
              TEST(twist_joints_are_stepped_over), TEST(feet_may_hang_from_the_root),
              TEST(fingers_may_hang_from_the_forearm), TEST(a_bicep_below_the_shoulder_only_twists),
              TEST(front_legs_are_told_from_hind_ones_by_name),
              TEST(the_halves_of_a_spine_are_no_pair_of_legs),
              TEST(limbs_that_stop_at_the_knee_get_an_ankle),
              TEST(toes_overrule_sides_named_from_the_front),
              TEST(without_toes_the_skin_of_the_feet_shows_the_front),
              TEST(other_rigs_are_no_bodies), TEST(overrides_beat_the_guess));
}
