// The validator accepts the mannequin, and names each invariant that is broken in it.
#include "gait/cast.h"
#include "scene/gait.h"
#include "scene/validate.h"

// Sets one field of a valid scene, expects the refusal, and puts the field back.
#define assert_breaks(field, value, words)                                                         \
    do {                                                                                           \
        char saved[sizeof(field)];                                                                 \
        memcpy(saved, (const void *)&(field), sizeof saved);                                       \
        (field) = (value);                                                                         \
        check_refused(ctx, &scene, words);                                                         \
        memcpy((void *)&(field), saved, sizeof saved);                                             \
    } while (0)

static void check_refused(Context *ctx, const Scene *scene, const char *words) {
    assert_refused(ctx, scene_validate(ctx, scene), words);
    assert_int_equal(ctx->error.kind, ERROR_INTERNAL);
}

static void an_empty_scene_and_the_mannequin_are_valid(void **state) {
    Context *ctx = *state;
    assert_ok(ctx, scene_validate(ctx, &(Scene){0}));
    Scene scene = cast_mannequin(ctx);
    assert_ok(ctx, scene_validate(ctx, &scene));
}

static void a_broken_skeleton_or_body_is_refused(void **state) {
    Context *ctx = *state;
    Scene scene = cast_mannequin(ctx);
    assert_breaks(scene.height, NAN, "height");
    assert_breaks(scene.joint_count, MAX_JOINTS + 1, "joints are missing or out of range");
    assert_breaks(scene.joints[2].name, NULL, "joint 2 has no name");
    assert_breaks(scene.joints[2].parent, 2, "not an earlier joint");
    assert_breaks(scene.joints[2].rest.rotation.w, 2, "not of unit length");
    assert_breaks(scene.joints[2].rest.translation.x, INFINITY, "not finite");
    assert_breaks(scene.joints[2].rest.scale.z, 2, "scale that is not 1");
    assert_breaks(scene.body.head, scene.joint_count, "role of the trunk");
    assert_breaks(scene.body.legs[RIGHT].tip, -2, "role of limb 3");
    assert_breaks(scene.body.hips, NO_JOINT, "lacks hips");
    assert_breaks(scene.body.forward, v3(0, 1, 0), "not level");
}

static void a_broken_mesh_is_refused(void **state) {
    Context *ctx = *state;
    Influence influences[] = {{.joint = 1, .weight = 0.75f}, {.joint = 0, .weight = 0.25f}};
    Morph morph = {.count = 1, .vertices = (int[]){2}, .offsets = (vec3s[]){v3(0, 0, 0)}};
    Scene scene = cast_mannequin(ctx);
    Mesh *mesh = &scene.mesh;
    *mesh = (Mesh){
        .vertex_count = 3,
        .positions = (vec3s[]){v3(0, 0, 0), v3(1, 0, 0), v3(0, 1, 0)},
        .first_influence = (int[]){0, 2, 2, 2},
        .influences = influences,
        .line_count = 1,
        .lines = &(lope_line){0},
        .quad_count = 1,
        .quads = &(lope_quad){0},
        .triangle_count = 1,
        .triangles = &(lope_triangle){0},
        .part_count = 1,
        .parts = &(Part){.mesh = "", .material.name = ""},
        .triangle_parts = (int[]){0},
        .morph_count = 1,
        .morphs = &morph,
    };
    assert_ok(ctx, scene_validate(ctx, &scene));
    assert_breaks(mesh->positions[2].z, NAN, "position that is not finite");
    assert_breaks(mesh->first_influence[2], 1, "no influences from 2 to 1");
    assert_breaks(scene.joint_count, 0, "there are no joints");
    assert_breaks(influences[1].joint, scene.joint_count, "missing joint");
    assert_breaks(influences[1].weight, -1, "weight of -1");
    assert_breaks(influences[1].weight, 1, "not heaviest first");
    assert_breaks(influences[1].weight, 0.5f, "sum to 1.25");
    assert_breaks(mesh->lines[0].ends[1], 3, "line 0 uses");
    assert_breaks(mesh->lines[0].width, -1, "width of -1");
    assert_breaks(mesh->quads[0].corners[3], 3, "quad 0 uses");
    assert_breaks(mesh->triangles[0].corners[2], 3, "triangle 0 uses");
    assert_breaks(mesh->triangle_parts[0], 1, "missing part");
    mesh->uvs = (vec2s[3]){0};
    mesh->normals = (vec3s[]){v3(0, 0, 1), v3(0, 0, 1), v3(0, 0, 1)};
    Image image = {.name = "", .bytes = string_bytes("?"), .width = 1, .height = 1};
    Material *material = &mesh->parts->material;
    *material = (Material){.name = "", .has_colour = true, .images = {&image}};
    assert_ok(ctx, scene_validate(ctx, &scene));
    assert_breaks(mesh->uvs[2].y, NAN, "UV that is not finite");
    assert_breaks(mesh->normals[2].y, 1, "normal that is not");
    assert_breaks(material->colour.x, 2, "factor out of range");
    assert_breaks(material->has_colour, false, "an image but no colour");
    assert_breaks(image.width, 0, "an image without");
    assert_breaks(morph.vertices[0], 3, "morph 0 moves");
    assert_breaks(morph.offsets[0].y, NAN, "offset that is not finite");
}

static void a_broken_clip_is_refused(void **state) {
    Context *ctx = *state;
    Scene scene = cast_mannequin(ctx);
    Clip *clip = &scene.clips[MANNEQUIN_RUN];
    Transform *last = &clip->poses[clip->frame_count * scene.joint_count - 1];
    assert_breaks(clip->frame_count, 0, "has 0 frames");
    assert_breaks(clip->fps, 0, "frame rate of 0");
    assert_breaks(clip->travel.x, NAN, "travel");
    assert_breaks(last->rotation.x, NAN, "not of unit length");
    assert_breaks(last->scale.y, INFINITY, "not finite");
    clip->positions = scene.mesh.positions;
    check_refused(ctx, &scene, "both poses and positions");
    clip->poses = NULL;
    clip->frame_count = 1;
    assert_ok(ctx, scene_validate(ctx, &scene));
    clip->positions = NULL;
    check_refused(ctx, &scene, "no poses, positions or morph weights");
}

static void a_broken_gait_is_refused(void **state) {
    Context *ctx = *state;
    Scene scene = cast_mannequin(ctx);
    assert_ok(ctx, gait_build(ctx, &scene, &ALL_THREE, (GaitOptions){0}));
    Gait gait = *scene.gait;
    scene.gait = &gait;
    assert_ok(ctx, scene_validate(ctx, &scene));
    assert_breaks(gait.plan.foot_count, 3, "on 3 feet");
    assert_breaks(gait.keys.frame_count, 8, "its 9 key poses");
    assert_breaks(gait.keys.poses[0].rotation.w, 2, "not of unit length");
    assert_breaks(gait.plan.cycles[1].stride, 0, "cycle 1 lacks");
    assert_breaks(gait.plan.cycles[0].speed, 100, "not slowest first");
    assert_breaks(gait.plan.legs[1].knee, NO_JOINT, "leg 1");
    assert_breaks(gait.plan.legs[1].ball, 0, "not a child of its ankle");
}

int main(void) {
    RUN_TESTS(TEST(an_empty_scene_and_the_mannequin_are_valid),
              TEST(a_broken_skeleton_or_body_is_refused), TEST(a_broken_mesh_is_refused),
              TEST(a_broken_clip_is_refused), TEST(a_broken_gait_is_refused));
}
