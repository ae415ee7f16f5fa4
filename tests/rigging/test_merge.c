// Several inputs as one character. Each test disguises the mannequin as another download.
#include "read/mannequin/mannequin.h"
#include "read/sample_files.h"
#include "rigging/body/body.h"
#include "rigging/merge.h"
#include "rigging/names.h"
#include "rigging/rigs.h"
#include "scene/poser.h"
#include "scene/size.h"
#include "support/support.h"

static Scene mannequin(Context *ctx) {
    Scene scene;
    read_mannequin(ctx, &scene);
    return scene;
}

static int joint_named(const Scene *scene, const char *name) {
    for (int j = 0; j < scene->joint_count; j++)
        if (strcmp(bare_name(scene->joints[j].name), name) == 0)
            return j;
    fail_at(__FILE__, __LINE__, "no joint is called %s", name);
}

// Pose -1 is the rest pose, and the others are the frames of all the clips. NULL after the last.
static Transform *transform_at(Scene *scene, int pose, int joint) {
    if (pose < 0)
        return &scene->joints[joint].rest;
    for (int c = 0; c < scene->clip_count; pose -= scene->clips[c++].frame_count)
        if (pose < scene->clips[c].frame_count)
            return &scene->clips[c].poses[pose * scene->joint_count + joint];
    return NULL;
}

// The walk alone, under a prefix.
static Scene walk_download(Context *ctx, const char *prefix) {
    Scene scene = mannequin(ctx);
    scene.mesh = (Mesh){0};
    scene.clips += MANNEQUIN_WALK;
    scene.clip_count = 1;
    for (int j = 0; j < scene.joint_count; j++)
        scene.joints[j].name = arena_printf(ctx->arena, "%s%s", prefix, scene.joints[j].name);
    return scene;
}

static void rest_mid_stride(Scene *scene) {
    for (int j = 0; j < scene->joint_count; j++)
        scene->joints[j].rest = *transform_at(scene, 2, j);
    scene->has_bind_pose = false;
}

static bool is_leaf(const Scene *scene, int joint) {
    for (int j = joint; j < scene->joint_count; j++)
        if (scene->joints[j].parent == joint)
            return false;
    return true;
}

// Gives each joint other axes, by a multiple of `step` about X, Y or Z. Nothing moves. As in
// Blender, a leaf is treated like its parent.
static void turn_axes(Scene *scene, float step, uint64_t seed) {
    uint32_t picks[MAX_JOINTS];
    for (int j = 0; j < scene->joint_count; j++) {
        picks[j] = is_leaf(scene, j) ? picks[scene->joints[j].parent] : random_bits(&seed);
        uint32_t pick = picks[j], axis = pick % 3;
        versors turn =
            glms_quatv(step * (float)(pick / 3 % 4), v3(axis == 0, axis == 1, axis == 2));
        versors back = glms_quat_conjugate(turn);
        for (int pose = -1; transform_at(scene, pose, j); pose++) {
            Transform *own = transform_at(scene, pose, j);
            own->rotation = glms_quat_mul(own->rotation, turn);
            for (int k = j + 1; k < scene->joint_count; k++) {
                Transform *child = transform_at(scene, pose, k);
                if (scene->joints[k].parent != j)
                    continue;
                child->rotation = glms_quat_mul(back, child->rotation);
                child->translation = glms_quat_rotatev(back, child->translation);
            }
        }
    }
}

// Puts a turned and shifted node above the hips of a scene without a mesh. Nothing moves.
static void add_node_above(Context *ctx, Scene *scene, const char *name) {
    Scene old = *scene;
    Transform node = {glms_quatv(-1, v3(1, 0, 0)), v3(1, 2, 3), v3(1, 1, 1)};
    mat4s undo = glms_mat4_inv(transform_matrix(node));
    scene->joints = NEW(ctx->arena, Joint, ++scene->joint_count);
    scene->clips = COPY(ctx->arena, old.clips, 1);
    scene->clips->poses = NEW(ctx->arena, Transform, scene->joint_count * old.clips->frame_count);
    scene->joints[0] = (Joint){name, NO_JOINT, node};
    for (int j = 0; j < old.joint_count; j++)
        scene->joints[j + 1] =
            (Joint){.name = old.joints[j].name, .parent = old.joints[j].parent + 1};
    for (int pose = -1; transform_at(&old, pose, 0); pose++) {
        *transform_at(scene, pose, 0) = node;
        for (int j = 0; j < old.joint_count; j++)
            *transform_at(scene, pose, j + 1) = *transform_at(&old, pose, j);
        Transform *hips = transform_at(scene, pose, 1);
        *hips = transform_from_matrix(glms_mat4_mul(undo, transform_matrix(*hips)));
    }
}

static void scale_bone(Scene *scene, const char *end, float factor) {
    Transform *transform;
    for (int pose = -1; (transform = transform_at(scene, pose, joint_named(scene, end))); pose++)
        transform->translation = glms_vec3_scale(transform->translation, factor);
}

static bool merge(Context *ctx, Scene first, Scene second, Scene *out) {
    Scene inputs[] = {first, second};
    for (int i = 0; i < 2; i++) {
        inputs[i].height = scene_height(&inputs[i]);
        assert_ok(ctx, body_find(ctx, &inputs[i], NULL, 0));
    }
    return scene_merge(ctx, inputs, (const char *[]){"first.fbx", "in/second.fbx"}, 2, out);
}

// How far the added clip puts any vertex from where the mannequin's own walk does.
static float error_from_own_walk(Context *ctx, Scene download) {
    Scene merged;
    assert_ok(ctx, merge(ctx, mannequin(ctx), download, &merged));
    Poser own = poser_new(ctx->arena, &merged), added = poser_new(ctx->arena, &merged);
    float gap = 0;
    for (int frame = 0; frame < download.clips->frame_count; frame++) {
        poser_seek(&own, &merged.clips[MANNEQUIN_WALK], frame);
        poser_seek(&added, &merged.clips[MANNEQUIN_CLIP_COUNT], frame);
        const vec3s *a = poser_vertices(&own), *b = poser_vertices(&added);
        for (int v = 0; v < merged.mesh.vertex_count; v++)
            gap = fmaxf(gap, glms_vec3_distance(a[v], b[v]));
    }
    return gap;
}

static void prefixes_are_no_part_of_a_name(void **state) {
    static const char *const prefixes[] = {
        "", "mixamorig:", "mixamorig6:", "mixamorig_", "mixamorig12", "a:b|"};
    Context *ctx = *state;
    for (int i = 0; i < COUNT_OF(prefixes); i++)
        assert_near(error_from_own_walk(ctx, walk_download(ctx, prefixes[i])), 0, 1e-5);
    assert_int_equal(ctx->notes.count, 0);
}

static void a_clip_without_skin_equals_the_one_with(void **state) {
    Scene download = walk_download(*state, "mixamorig:");
    rest_mid_stride(&download);
    assert_near(error_from_own_walk(*state, download), 0, 1e-5);
    add_node_above(*state, &download, "Armature");
    assert_near(error_from_own_walk(*state, download), 0, 1e-5);
    assert_noted(*state, "second.fbx: these joints of the clip did not bind: Armature");
    const Context *ctx = *state;
    assert_string_equal(ctx->notes.items[0].file, "in/second.fbx");
}

static void the_unit_of_a_clip_does_not_matter(void **state) {
    Context *ctx = *state;
    Scene download = walk_download(ctx, "");
    rest_mid_stride(&download);
    scene_scale(ctx->arena, &download, 1.3f);
    assert_near(error_from_own_walk(ctx, download), 0, 1e-5);
}

static void two_bind_poses_undo_any_bone_axes(void **state) {
    for (uint64_t seed = 1; seed < 6; seed++) {
        Scene download = walk_download(*state, "");
        turn_axes(&download, 0.7f, seed);
        assert_near(error_from_own_walk(*state, download), 0, 1e-4);
    }
}

static void bones_alone_undo_quarter_turns(void **state) {
    for (uint64_t seed = 1; seed < 12; seed++) {
        Scene download = walk_download(*state, "");
        turn_axes(&download, (float)(PI / 2), seed);
        rest_mid_stride(&download);
        assert_near(error_from_own_walk(*state, download), 0, 1e-4);
    }
}

static void another_body_keeps_its_bones_and_scales_the_travel(void **state) {
    static const char *const bones[] = {"LeftLeg", "LeftFoot", "RightLeg", "RightFoot"};
    Context *ctx = *state;
    Scene character = mannequin(ctx), download = walk_download(ctx, ""), merged;
    character.mesh = (Mesh){0};
    for (int i = 0; i < COUNT_OF(bones); i++)
        scale_bone(&character, bones[i], 0.5f);
    Poser poser = poser_new(ctx->arena, &character);
    int toe = joint_named(&character, "LeftToe_End");
    character.joints[0].rest.translation.y -= poser_joint(&poser, toe).y;
    rest_mid_stride(&download);
    assert_ok(ctx, merge(ctx, character, download, &merged));
    assert_noted(ctx, "another body");

    const Clip *clip = &merged.clips[MANNEQUIN_CLIP_COUNT];
    const Transform *last = clip->poses + (clip->frame_count - 1) * merged.joint_count;
    assert_near(last->translation.z - clip->poses->translation.z,
                mannequin_stride(&MANNEQUIN_CLIPS[MANNEQUIN_WALK]) / 2, 1e-4);
    for (int j = 1; j < merged.joint_count; j++)
        assert_near_point(last[j].translation, merged.joints[j].rest.translation, 0);
    poser_seek(&poser, clip, clip->frame_count / 4.0); // the left foot is flat
    assert_near(poser_joint(&poser, toe).y, 0, 0.015);
}

static void a_joint_or_two_are_not_the_same_body(void **state) {
    Context *ctx = *state;
    static const char *const names[][3] = {{"Base", "Head", "Eye"}, {"Base", "Neck", "Head"}};
    for (int i = 0; i < COUNT_OF(names); i++) {
        Scene doll = {.joints = NEW(ctx->arena, Joint, 3), .joint_count = 3}, merged;
        Transform rest = {
            .rotation = glms_quat_identity(), .translation = v3(0, 0.2f, 0), .scale = v3(1, 1, 1)};
        for (int j = 0; j < doll.joint_count; j++)
            doll.joints[j] =
                (Joint){.name = names[i][j], .parent = j ? j - 1 : NO_JOINT, .rest = rest};
        assert_ok(ctx, merge(ctx, doll, walk_download(ctx, ""), &merged));
        assert_noted(ctx, "another body");
        for (int k = 0; k < merged.clips->frame_count * merged.joint_count; k++)
            assert_near_point(merged.clips->poses[k].translation, rest.translation, 0);
    }
}

static void unrelated_names_bind_by_role(void **state) {
    Context *ctx = *state;
    Scene download = walk_download(ctx, "");
    for (int j = 0; j < download.joint_count; j++)
        if (!strstr(download.joints[j].name, "Hand") ||
            !strcmp(strstr(download.joints[j].name, "Hand"), "Hand"))
            download.joints[j].name = arena_printf(ctx->arena, "Bone.%03d", j); // but for fingers
    turn_axes(&download, 0.7f, 3);
    // This rig was built facing the other way.
    download.joints[0].rest.rotation =
        glms_quat_mul(glms_quatv((float)PI, v3(0, 1, 0)), download.joints[0].rest.rotation);
    assert_near(error_from_own_walk(ctx, download), 0, 0.01);
    assert_noted(ctx, "by body role");
}

// Short legs far behind the hips, feet on the root, and a spine that starts beside the hips.
static void detached_parts_go_with_the_body(void **state) {
    Context *ctx = *state;
    Scene download = walk_download(ctx, ""), merged;
    rest_mid_stride(&download);
    Scene toy = rig_from_text(ctx,
                              "Root,,0,0,0;Foot.%,Root,9,3,-6;Pelvis,Root,0,42,0;"
                              "Thigh.%,Pelvis,9,38,-6;Shin.%,Thigh.%,9,14,-5;Belly,Root,0,50,0;"
                              "Torso,Belly,0,80,0;Head,Torso,0,100,0;UpperArm.%,Torso,15,90,0;"
                              "LowerArm.%,UpperArm.%,45,90,0;Hand.%,LowerArm.%,75,90,0;",
                              "L", "R");
    assert_ok(ctx, merge(ctx, toy, download, &merged));
    const Body *body = &merged.body;
    const int bones[][2] = {{body->legs[LEFT].lower, body->legs[LEFT].end},
                            {body->hips, joint_named(&merged, "Belly")},
                            {body->arms[RIGHT].upper, body->arms[RIGHT].lower}};
    Poser bind = poser_new(ctx->arena, &merged), poser = poser_new(ctx->arena, &merged);
    for (int frame = 0; frame < merged.clips->frame_count; frame++) {
        poser_seek(&poser, merged.clips, frame);
        for (int i = 0; i < COUNT_OF(bones); i++)
            assert_near(glms_vec3_distance(poser_joint(&poser, bones[i][0]),
                                           poser_joint(&poser, bones[i][1])),
                        glms_vec3_distance(poser_joint(&bind, bones[i][0]),
                                           poser_joint(&bind, bones[i][1])),
                        1e-5);
        assert_true(poser.world[body->hips].col[1].y > 0.98f); // the pelvis is upright
    }
}

static void the_first_mesh_is_the_character(void **state) {
    Scene merged;
    assert_true(merge(*state, walk_download(*state, "a:"), mannequin(*state), &merged));
    assert_true(merged.mesh.vertex_count > 0 && merged.clip_count == 1 + MANNEQUIN_CLIP_COUNT);
    assert_string_equal(merged.joints[0].name, "Hips");
    assert_string_equal(merged.clips[0].name, "walk");
}

static Scene rope(Context *ctx, const char *const names[3], int last_parent) {
    Scene scene = {.joint_count = 3, .joints = NEW(ctx->arena, Joint, 3), .clip_count = 1};
    scene.clips = NEW(ctx->arena, Clip, 1);
    *scene.clips =
        (Clip){.name = "", .frame_count = 1, .fps = 30, .poses = NEW(ctx->arena, Transform, 3)};
    for (int j = 0; j < 3; j++) {
        scene.joints[j] = (Joint){names[j], j < 2 ? j - 1 : last_parent, TRANSFORM_IDENTITY};
        scene.joints[j].rest.translation.y = 1;
        scene.clips->poses[j] = scene.joints[j].rest;
    }
    return scene;
}

static void an_empty_or_ambiguous_match_is_refused(void **state) {
    Context *ctx = *state;
    Scene merged, stranger = rope(ctx, (const char *[]){"Hips", "knot", "tassel"}, 1);
    Scene pair = rope(ctx, (const char *[]){"Ann:Hips", "Ann:Spine", "Bob:Hips"}, NO_JOINT);
    assert_refused(ctx, merge(ctx, mannequin(ctx), stranger, &merged), "in/second.fbx: its joints");
    assert_refused(ctx, merge(ctx, mannequin(ctx), pair, &merged), "\"Ann:Hips\" or \"Bob:Hips\"");
    assert_refused(ctx, merge(ctx, pair, stranger, &merged), "\"Ann:Hips\" or \"Bob:Hips\"");
    assert_ok(ctx, merge(ctx, pair, pair, &merged));
}

static void a_control_named_as_a_joint_in_capitals_is_ignored(void **state) {
    Scene download = walk_download(*state, "a:");
    download.joints[joint_named(&download, "HeadTop_End")].name = "HIPS";
    assert_near(error_from_own_walk(*state, download), 0, 1e-5);
}

static Scene vertex_clip(Context *ctx, int vertices) {
    Scene scene = {
        .mesh = {.vertex_count = vertices, .positions = NEW(ctx->arena, vec3s, vertices)}};
    scene.clips = NEW(ctx->arena, Clip, ++scene.clip_count);
    *scene.clips =
        (Clip){.name = "", .frame_count = 1, .fps = 30, .positions = scene.mesh.positions};
    return scene;
}

static void vertex_clips_need_the_same_vertices(void **state) {
    Context *ctx = *state;
    Scene merged;
    assert_ok(ctx, merge(ctx, vertex_clip(ctx, 4), vertex_clip(ctx, 4), &merged));
    assert_int_equal(merged.clip_count, 2);
    assert_refused(ctx, merge(ctx, vertex_clip(ctx, 4), vertex_clip(ctx, 5), &merged),
                   "moves 5 vertices, but the character has 4");
    assert_refused(ctx, merge(ctx, vertex_clip(ctx, 4), mannequin(ctx), &merged), "no skeleton");
}

// The largest angle, in degrees, through which any joint turns from its bind pose in a clip.
static float largest_turn(const Scene *scene, const Clip *clip) {
    float least = 1;
    for (int i = 0; i < clip->frame_count * scene->joint_count; i++) {
        versors rest = scene->joints[i % scene->joint_count].rest.rotation;
        least = fminf(least, fabsf(glms_quat_dot(clip->poses[i].rotation, rest)));
    }
    return glm_deg(2 * acosf(least));
}

static void a_skin_from_blender_takes_its_own_clips_and_others(void **state) {
    Context *ctx = *state;
    Scene timmy = real_file(ctx, "mixamo-timmy/idle_skin.fbx"), merged;
    Scene walk = real_file(ctx, "mixamo-timmy/walking.fbx");
    assert_ok(ctx, merge(ctx, timmy, walk, &merged));
    assert_false(has_note(ctx, "another body"));
    Poser own = poser_new(ctx->arena, &walk), bound = poser_new(ctx->arena, &merged);
    poser_seek(&own, walk.clips, 20);
    poser_seek(&bound, &merged.clips[timmy.clip_count], 20);
    for (int j = 0; j < walk.joint_count; j++)
        assert_near_point(poser_joint(&bound, joint_named(&merged, bare_name(walk.joints[j].name))),
                          poser_joint(&own, j), 1e-5);
    // A wrong roll leaves the joints in place, but shows as a twist that no walk has.
    assert_near(largest_turn(&merged, &merged.clips[timmy.clip_count]), 70, 20);
    assert_ok(ctx, merge(ctx, timmy, real_file(ctx, "mixamo-ybot/walking.fbx"), &merged));
    assert_near(largest_turn(&merged, &merged.clips[timmy.clip_count]), 70, 20);
}

int main(void) {
    RUN_TESTS(TEST(prefixes_are_no_part_of_a_name), TEST(a_clip_without_skin_equals_the_one_with),
              TEST(the_unit_of_a_clip_does_not_matter), TEST(two_bind_poses_undo_any_bone_axes),
              TEST(bones_alone_undo_quarter_turns),
              TEST(another_body_keeps_its_bones_and_scales_the_travel),
              TEST(a_joint_or_two_are_not_the_same_body), TEST(unrelated_names_bind_by_role),
              TEST(detached_parts_go_with_the_body), TEST(the_first_mesh_is_the_character),
              TEST(an_empty_or_ambiguous_match_is_refused),
              TEST(a_control_named_as_a_joint_in_capitals_is_ignored),
              TEST(vertex_clips_need_the_same_vertices),
              TEST(a_skin_from_blender_takes_its_own_clips_and_others));
}
