// The FBX reader, on small files whose poses can be worked out on paper. Each is read as ASCII and
// as both widths of binary.
#include "base/text.h"
#include "read/sample_files.h"

// Model 1 carries three points, one along each axis.
#define POINTS                                                                                     \
    "Geometry: 2, 'Geometry::', 'Mesh' { Vertices: [1,0,0,0,1,0,0,0,1] PolygonVertexIndex: [0,1,-3] }\n"
#define TAKE                                                                                       \
    "AnimationStack: 20, 'AnimStack::move', '' { Properties70: { <LocalStop=@2> } }\n"             \
    "AnimationLayer: 21, 'AnimLayer::', '' { } AnimationCurveNode: 22, 'AnimCurveNode::', '' { }\n"

// The points, with these properties on their model and on its parent.
static Scene with_properties(Context *ctx, const char *settings, const char *parent,
                             const char *own) {
    const char *objects =
        arena_printf(ctx->arena,
                     POINTS "Model: 1, 'Model::points', 'Mesh' { Properties70: { %s } }\n"
                            "Model: 3, 'Model::parent', 'Null' { Properties70: { %s } }",
                     own, parent);
    return fbx_scene(ctx, fbx_text(ctx, settings, objects, "2>1 1>3"));
}

static vec3s x_point(Context *ctx, const char *parent, const char *own) {
    return with_properties(ctx, "", parent, own).mesh.positions[0];
}

// The points, moved along z by a curve, with any more objects and links.
static Scene animated(Context *ctx, const char *curve, const char *objects, const char *links) {
    objects = arena_printf(ctx->arena,
                           POINTS TAKE "Model: 1, 'Model::points', 'Mesh' { }\n"
                                       "AnimationCurve: 23, 'AnimCurve::', '' { %s }\n%s",
                           curve, objects);
    links = arena_printf(ctx->arena, "2>1 21>20 22>21 22>1.Lcl Translation; 23>22.d|Z; %s", links);
    return fbx_scene(ctx, fbx_text(ctx, "", objects, links));
}

static float curve_at(Context *ctx, const char *curve, double seconds) {
    Scene scene = animated(ctx, curve, "", "");
    return vertex_at(ctx, &scene, 0, seconds).z;
}

static void an_arm_bends_and_bulges(void **state) {
    Context *ctx = *state;
    Scene scene = fbx_scene(ctx, fbx_arm(ctx));
    assert_int_equal(scene.joint_count, 2);
    assert_string_equal(scene.joints[1].name, "lower");
    assert_string_equal(scene.clips[0].name, "bend");
    assert_int_equal(scene.clips[0].frame_count, 31);
    assert_true(scene.has_bind_pose);
    assert_near_point(vertex_at(ctx, &scene, 3, 1), v3(-1, 1, 0), 1e-5);
    assert_near_point(vertex_at(ctx, &scene, 1, 1), v3(1, 0, 0.9f), 1e-5);
    assert_string_equal(scene.mesh.parts[0].mesh, "arm");
    assert_string_equal(scene.mesh.parts[0].material.name, "skin");
}

static void the_bind_pose_comes_from_the_skin_and_not_from_nodes_left_mid_stride(void **state) {
    Context *ctx = *state;
    Scene scene = fbx_scene(ctx, replaced(ctx, fbx_arm(ctx), "InheritType\", \"\", \"\", \"\", 2",
                                          "Lcl Rotation\", \"\", \"\", \"\", 0,0,40"));
    assert_near(scene.joints[1].rest.rotation.w, 1, 1e-6);
    assert_near_point(scene.mesh.positions[3], v3(0, 2, 0), 1e-6);
    assert_near_point(vertex_at(ctx, &scene, 3, 1), v3(-1, 1, 0), 1e-5);
}

static void all_six_rotation_orders_apply_their_first_axis_first(void **state) {
    Context *ctx = *state;
    static const char *const orders[] = {"xyz", "xzy", "yzx", "yxz", "zxy", "zyx"};
    const float degrees[] = {20, 50, 80};
    for (int order = 0; order < 6; order++) {
        vec3s want = v3(1, 0, 0);
        for (const char *axis = orders[order]; *axis; axis++)
            want = glms_vec3_rotate(want, glm_rad(degrees[*axis - 'x']),
                                    v3(*axis == 'x', *axis == 'y', *axis == 'z'));
        const char *own =
            arena_printf(ctx->arena, "<RotationOrder=%d> <Lcl Rotation=20,50,80>", order);
        assert_near_point(x_point(ctx, "", own), want, 1e-5);
    }
}

static void pivots_offsets_and_extra_rotations_apply_in_order(void **state) {
    Context *ctx = *state;
    const struct {
        const char *properties;
        vec3s want;
    } cases[] = {
        {"<PreRotation=90,0,0> <Lcl Rotation=0,0,90>", {{0, 0, 1}}},
        {"<PostRotation=0,0,90> <Lcl Rotation=90,0,0>", {{0, 0, -1}}},
        {"<PreRotation=0,0,90> <RotationActive=0>", {{1, 0, 0}}},
        {"<RotationPivot=2,0,0> <Lcl Rotation=0,0,90> <RotationOffset=0,0,5>", {{2, -1, 5}}},
        {"<ScalingPivot=2,0,0> <Lcl Scaling=3,1,1> <ScalingOffset=0,1,0> <Lcl Rotation=0,0,90>",
         {{-1, -1, 0}}},
        {"<GeometricTranslation=0,0,1> <GeometricScaling=2,2,2> <GeometricRotation=0,0,90> <Lcl Scaling=1,2,3>",
         {{0, 4, 3}}},
    };
    for (int i = 0; i < COUNT_OF(cases); i++)
        assert_near_point(x_point(ctx, "", cases[i].properties), cases[i].want, 1e-5);
    assert_near_point(x_point(ctx, "<GeometricTranslation=5,5,5>", ""), v3(1, 0, 0), 1e-6);
}

static void a_parent_s_scale_is_inherited_in_three_ways(void **state) {
    Context *ctx = *state;
    const float scale[] = {2, 3, 1}; // per axis, as a matrix, and not at all
    for (int type = 0; type < 3; type++) {
        const char *own = arena_printf(
            ctx->arena, "<InheritType=%d> <Lcl Rotation=0,0,90> <Lcl Translation=1,0,0>", type);
        assert_near_point(x_point(ctx, "<Lcl Scaling=2,3,1>", own), v3(2, scale[type], 0), 1e-5);
    }
}

static void z_up_centimetres_become_y_up_metres(void **state) {
    Scene scene = with_properties(
        *state, "<UnitScaleFactor=1> <UpAxis=2> <FrontAxis=1> <FrontAxisSign=-1>", "", "");
    assert_near_point(scene.mesh.positions[2], v3(0, 0.01f, 0), 1e-7);
    assert_near_point(scene.mesh.positions[1], v3(0, 0, -0.01f), 1e-7);
    assert_near(scene.unit, 0.01, 1e-7);
}

static void a_mirrored_mesh_keeps_facing_outward(void **state) {
    const char *const mirrors[] = {"<Lcl Scaling=-1,1,1>", "<GeometricScaling=-1,1,1>"};
    for (int i = 0; i < COUNT_OF(mirrors); i++) {
        Mesh mesh = with_properties(*state, "", "", mirrors[i]).mesh;
        const uint32_t *c = mesh.triangles[0].corners;
        const vec3s *p = mesh.positions;
        assert_true(glms_dot(glms_cross(p[c[0]], p[c[1]]), p[c[2]]) > 0);
    }
}

#define KEYS(flags, data)                                                                          \
    "KeyTime: [0,@1] KeyValueFloat: [0,1] KeyAttrRefCount: [2] KeyAttrFlags: [" flags              \
    "] KeyAttrDataFloat: [" data ",0]"

static void curves_are_stepped_linear_or_cubic(void **state) {
    Context *ctx = *state;
    assert_near(curve_at(ctx, KEYS("2", "0,0,0"), 0.9), 0, 1e-6);
    assert_near(curve_at(ctx, KEYS("258", "0,0,0"), 0.1), 1, 1e-6);
    assert_near(curve_at(ctx, KEYS("4", "0,0,0"), 0.2), 0.2, 1e-6);
    assert_near(curve_at(ctx, KEYS("1032", "0,0,0"), 0.2), 0.104, 1e-6);  // 3t² - 2t³
    assert_near(curve_at(ctx, KEYS("1032", "0,~3,0"), 0.5), 0.125, 1e-6); // t³
    // With a first handle of no length and a second of a third, time is 2u² - u³.
    float u = 0.597f;
    assert_near(curve_at(ctx, KEYS("16778248", "0,0,0"), 0.5), 3 * u * u - 2 * u * u * u, 1e-3);
}

static void automatic_slopes_carry_motion_through_a_key(void **state) {
    Context *ctx = *state;
    const char *curve = "KeyTime: [0,@1,@2] KeyValueFloat: [0,1,2] KeyAttrRefCount: [3] "
                        "KeyAttrFlags: [264] KeyAttrDataFloat: [0,0,0,0]";
    assert_near(curve_at(ctx, curve, 0.8), 0.8, 1e-6); // the stored zeros would make it pause
    assert_near(curve_at(ctx, replaced(ctx, curve, "264", "520"), 1.2), 1.2, 1e-6); // TCB
    const char *clamped = replaced(ctx, replaced(ctx, curve, "264", "24840"), "[0,1,2]", "[0,1,1]");
    assert_near(curve_at(ctx, clamped, 1.3), 1, 1e-6);
}

static void a_curve_holds_repeats_or_mirrors_past_its_keys(void **state) {
    Context *ctx = *state;
    const float want[] = {1, 1.2f, 0.2f, 0.8f, 1.2f};
    for (int i = 0; i < COUNT_OF(want); i++) {
        const char *curve = arena_printf(
            ctx->arena, KEYS("4", "0,0,0") "Post-Extrapolation: { Type: %c }", "CKRMA"[i]);
        assert_near(curve_at(ctx, curve, 1.2), want[i], 1e-5);
    }
}

static void a_layer_adds_to_the_one_below_by_its_weight(void **state) {
    Context *ctx = *state;
    Scene scene =
        animated(ctx, KEYS("4", "0,0,0"),
                 "AnimationLayer: 30, 'AnimLayer::', '' { Properties70: { <Weight=50> } }\n"
                 "AnimationCurveNode: 31, 'AnimCurveNode::', '' { Properties70: { <d|Z=4> } }\n"
                 "AnimationCurveNode: 32, 'AnimCurveNode::', '' { Properties70: { <d|Z=180> } }",
                 "30>20 31>30 31>1.Lcl Translation; 32>30 32>1.Lcl Rotation;");
    vec3s point = vertex_at(ctx, &scene, 0, 1);
    assert_near_point(v3(point.x, fabsf(point.y), point.z), v3(0, 1, 3), 1e-5);
}

static void empty_takes_are_skipped_and_the_others_span_their_own_time(void **state) {
    Context *ctx = *state;
    Scene scene = animated(
        ctx, KEYS("4", "0,0,0"),
        "AnimationStack: 30, 'AnimStack::Take 001', '' { Properties70: { <LocalStop=@3> } }\n"
        "AnimationStack: 31, 'AnimStack::late', '' { Properties70: { <LocalStart=@0.5> <LocalStop=@1> } }",
        "21>31");
    assert_noted(ctx, "skipped the empty take \"Take 001\"");
    assert_int_equal(scene.clip_count, 2);
    assert_int_equal(scene.clips[0].frame_count, 61);
    assert_int_equal(scene.clips[1].frame_count, 16);
    assert_near(scene.clips[1].poses[0].translation.z, 0.5, 1e-6);
}

static void a_take_whose_span_misses_its_keys_spans_them_instead(void **state) {
    Context *ctx = *state;
    // The take claims the first two seconds.
    const struct {
        const char *times;
        int frame_count;
    } cases[] = {
        {"@4,@5,@6", 61},       // wholly after it
        {"@-3,@-2,@0", 91},     // wholly before it
        {"@1.5,@3,@4.5", 91},   // mostly after it
        {"0,@3,@9", 271},       // on far past its end
        {"0,@1,@2.5", 61},      // mostly in it
        {"0,@2,@1000", 61},     // in it, but for a stray key
        {"@-0.5,@1,@2.25", 61}, // just around it
    };
    for (int i = 0; i < COUNT_OF(cases); i++) {
        const char *curve =
            arena_printf(ctx->arena, "KeyTime: [%s] KeyValueFloat: [0,1,2]", cases[i].times);
        Clip clip = animated(ctx, curve, "", "").clips[0];
        assert_int_equal(clip.frame_count, cases[i].frame_count);
        if (i < 4)
            assert_near(clip.poses[clip.frame_count - 1].translation.z, 2, 1e-6);
    }
    assert_noted(ctx, "its keys go from 4 to 6 s");
}

static void takes_that_pick_parts_of_the_same_curves_keep_their_spans(void **state) {
    Scene scene = animated(
        *state, "KeyTime: [0,@3,@6,@9] KeyValueFloat: [0,1,2,3]",
        "AnimationStack: 31, 'AnimStack::late', '' { Properties70: { <LocalStart=@7> <LocalStop=@8> } }",
        "21>31");
    assert_int_equal(scene.clips[0].frame_count, 61);
    assert_int_equal(scene.clips[1].frame_count, 31);
}

static void curves_baked_faster_than_the_file_s_rate_keep_every_key(void **state) {
    Scene scene =
        animated(*state, "KeyTime: [0,@0.02,@0.04,@0.06] KeyValueFloat: [0,1,0,1]", "", "");
    assert_near(scene.clips[0].fps, 50, 0);
    assert_near(scene.clips[0].poses[1].translation.z, 1, 1e-6);
}

static void a_blend_channel_passes_through_its_in_between_shapes(void **state) {
    Context *ctx = *state;
    const char *objects = POINTS TAKE
        "Model: 1, 'Model::points', 'Mesh' { } Deformer: 3, 'Deformer::', 'BlendShape' { }\n"
        "Deformer: 4, 'SubDeformer::', 'BlendShapeChannel' { FullWeights: [100,50] }\n"
        "Geometry: 5, 'Geometry::', 'Shape' { Indexes: [0] Vertices: [0,0,1] }\n"
        "Geometry: 6, 'Geometry::', 'Shape' { Indexes: [0] Vertices: [0,1,0] }\n"
        "AnimationCurve: 23, 'AnimCurve::', '' { KeyTime: [0,@2] KeyValueFloat: [0,100] }";
    Scene scene = fbx_scene(
        ctx,
        fbx_text(ctx, "", objects,
                 "2>1 3>2 4>3 5>4 6>4 21>20 22>21 22>4.DeformPercent; 23>22.d|DeformPercent;"));
    assert_null(scene.clips[0].poses);
    assert_near_point(vertex_at(ctx, &scene, 0, 0.5), v3(1, 0.5f, 0), 1e-6);
    assert_near_point(vertex_at(ctx, &scene, 0, 1.5), v3(1, 0.5f, 0.5f), 1e-6);
}

static void a_face_takes_its_texture_or_else_its_vertices_or_else_its_material(void **state) {
    Context *ctx = *state;
    const char *arm = fbx_arm(ctx), *linked = replaced(ctx, arm, "Content:", "Nothing:");
    assert_int_equal(fbx_scene(ctx, arm).mesh.triangles[0].colour, 0xFF0000);
    assert_int_equal(fbx_scene(ctx, linked).mesh.triangles[0].colour, 0x0000FF);
    assert_noted(ctx, "skipped the texture skin.png");
    const char *painted = replaced(ctx, linked, "LayerElementUV:",
                                   "LayerElementColor: 0 { MappingInformationType: \"AllSame\" "
                                   "Colors: *4 { a: 1,0.5,0,1 } } LayerElementUV:");
    assert_int_equal(fbx_scene(ctx, painted).mesh.triangles[0].colour, 0xFF8000);
    temporary_file(ctx, "sample.fbm/skin.png", tiny_png(ctx));
    assert_int_equal(fbx_scene(ctx, painted).mesh.triangles[1].colour, 0xFF0000);
    assert_int_equal(with_properties(ctx, "", "", "").mesh.triangles[0].colour, DEFAULT_COLOUR);
}

static void text_reads_the_same_however_it_was_saved(void **state) {
    Context *ctx = *state;
    const char *text = replaced(ctx, fbx_arm(ctx), "Model::lower", "Model::&quot;é&quot;, */");
    Buffer wide = {.arena = ctx->arena};
    buffer_u16(&wide, 0xFEFF);
    for (const char *c = text; c[0] && c[1];) {
        if (*c == '\n')
            buffer_u16(&wide, '\r');
        buffer_u16(&wide, text_next(&c));
    }
    Scene scene;
    assert_ok(ctx, read_sample(ctx, "à b.FBX", buffer_bytes(&wide), &scene));
    assert_string_equal(scene.joints[1].name, "\"é\", */");
    assert_near_point(vertex_at(ctx, &scene, 3, 1), v3(-1, 1, 0), 1e-5);
}

static void mixamo_s_downloads_keep_their_bones_and_frames(void **state) {
    Context *ctx = *state;
    Scene scene = real_file(ctx, "mixamo-ybot/walking_skin.fbx");
    assert_int_equal(scene.joint_count, 65);
    assert_int_equal(scene.mesh.vertex_count, 27850);
    assert_int_equal(scene.clip_count, 1);
    assert_int_equal(scene.clips[0].frame_count, 30);
}

int main(void) {
    RUN_TESTS(TEST(an_arm_bends_and_bulges),
              TEST(the_bind_pose_comes_from_the_skin_and_not_from_nodes_left_mid_stride),
              TEST(all_six_rotation_orders_apply_their_first_axis_first),
              TEST(pivots_offsets_and_extra_rotations_apply_in_order),
              TEST(a_parent_s_scale_is_inherited_in_three_ways),
              TEST(z_up_centimetres_become_y_up_metres), TEST(a_mirrored_mesh_keeps_facing_outward),
              TEST(curves_are_stepped_linear_or_cubic),
              TEST(automatic_slopes_carry_motion_through_a_key),
              TEST(a_curve_holds_repeats_or_mirrors_past_its_keys),
              TEST(a_layer_adds_to_the_one_below_by_its_weight),
              TEST(empty_takes_are_skipped_and_the_others_span_their_own_time),
              TEST(a_take_whose_span_misses_its_keys_spans_them_instead),
              TEST(takes_that_pick_parts_of_the_same_curves_keep_their_spans),
              TEST(curves_baked_faster_than_the_file_s_rate_keep_every_key),
              TEST(a_blend_channel_passes_through_its_in_between_shapes),
              TEST(a_face_takes_its_texture_or_else_its_vertices_or_else_its_material),
              TEST(text_reads_the_same_however_it_was_saved),
              TEST(mixamo_s_downloads_keep_their_bones_and_frames));
}
