// Collada's nodes, vertices and weights, where Assimp alone would confuse them.
#include "read/assimp/xml.h"
#include "read/errors.h"
#include "read/sample_files.h"

#define IDENTITY "1 0 0 0 0 1 0 0 0 0 1 0 0 0 0 1 "
#define MATRIX "<matrix sid='transform'>" IDENTITY "</matrix>"
#define SOURCE(id, kind, count, stride, size, values, params)                                      \
    "<source id='" id "'><" kind "_array id='" id "-a' count='" #size "'>" values "</" kind        \
    "_array><technique_common><accessor source='#" id "-a' count='" #count "' stride='" #stride    \
    "'>" params "</accessor></technique_common></source>"
#define PARAM(name, type) "<param name='" name "' type='" type "'/>"
#define BONES                                                                                      \
    "<node id='rig_hips' name='Hips' sid='Hips' type='JOINT'>" MATRIX                              \
    "<node id='rig_head' name='Head' sid='Head' type='JOINT'>" MATRIX "</node></node>"

// Two triangles that meet at (0, 1, 0). The first is on the hips, and the second on the head,
// which rises a metre. `before` holds the nodes that come before the bones.
static const char *collada(Context *ctx, const char *before) {
    // clang-format off
    static const char mesh[] =
        "<library_geometries><geometry id='g'><mesh>"
        SOURCE("p", "float", 6, 3, 18, "0 0 0 1 0 0 0 1 0  0 1 0 1 1.5 0 0 2 0",
               PARAM("X", "float") PARAM("Y", "float") PARAM("Z", "float"))
        SOURCE("uv", "float", 1, 2, 2, ".75 .75", PARAM("S", "float") PARAM("T", "float"))
        "<vertices id='v'><input semantic='POSITION' source='#p'/></vertices>"
        "<triangles count='2' material='m'><input semantic='VERTEX' source='#v' offset='0'/>"
        "<input semantic='TEXCOORD' source='#uv' offset='1' set='0'/>"
        "<p>0 0 1 0 2 0 3 0 4 0 5 0</p></triangles></mesh></geometry></library_geometries>";
    static const char skin[] =
        "<library_controllers><controller id='c'><skin source='#g'>"
        SOURCE("j", "Name", 2, 1, 2, "Hips Head", PARAM("JOINT", "name"))
        SOURCE("b", "float", 2, 16, 32, IDENTITY IDENTITY, PARAM("TRANSFORM", "float4x4"))
        SOURCE("w", "float", 2, 1, 2, "1 1.0", PARAM("WEIGHT", "float"))
        "<joints><input semantic='JOINT' source='#j'/><input semantic='INV_BIND_MATRIX' source='#b'/></joints>"
        "<vertex_weights count='6'><input semantic='JOINT' source='#j' offset='0'/>"
        "<input semantic='WEIGHT' source='#w' offset='1'/>"
        "<vcount>1 1 1 1 1 1</vcount><v>0 0 0 0 0 0 1 0 1 1 1 0</v></vertex_weights>"
        "</skin></controller></library_controllers>";
    static const char clip[] =
        "<library_animations><animation>"
        SOURCE("t", "float", 2, 1, 2, "0 1", PARAM("TIME", "float"))
        SOURCE("o", "float", 2, 16, 32, IDENTITY "1 0 0 0 0 1 0 1 0 0 1 0 0 0 0 1", PARAM("TRANSFORM", "float4x4"))
        "<sampler id='s'><input semantic='INPUT' source='#t'/><input semantic='OUTPUT' source='#o'/></sampler>"
        "<channel source='#s' target='rig_head/transform'/></animation></library_animations>";
    // clang-format on
    return arena_printf(
        ctx->arena,
        "<?xml version='1.0'?><COLLADA version='1.4.1'><asset><up_axis>Y_UP</up_axis></asset>%s%s%s"
        "<library_visual_scenes><visual_scene id='scene'>%s" BONES "<node id='body' name='Body'>"
        "<instance_controller url='#c'><skeleton>#rig_hips</skeleton></instance_controller></node>"
        "</visual_scene></library_visual_scenes>"
        "<scene><instance_visual_scene url='#scene'/></scene></COLLADA>",
        mesh, skin, clip, before);
}

static Scene scene_of(Context *ctx, const char *text) {
    Scene scene;
    ctx->notes.count = 0;
    bool ok = read_sample(ctx, "a.dae", string_bytes(text), &scene);
    if (!ok && ctx->error.kind == ERROR_UNAVAILABLE)
        skip();
    assert_ok(ctx, ok);
    return scene;
}

static Scene assert_head_rises(Context *ctx, const char *text) {
    static const float heights[] = {0, 0, 1, 2, 2.5f, 3};
    Scene scene = scene_of(ctx, text);
    assert_int_equal(scene.mesh.vertex_count, COUNT_OF(heights));
    for (int v = 0; v < COUNT_OF(heights); v++)
        assert_near(vertex_at(ctx, &scene, v, 1).y, heights[v], 1e-5);
    return scene;
}

static void vertices_at_one_place_join_only_if_their_weights_agree(void **state) {
    Context *ctx = *state;
    assert_head_rises(ctx, collada(ctx, ""));
    const char *agreeing = replaced(ctx, collada(ctx, ""), "0 0 1 0 1 1", "0 0 0 0 1 1");
    Scene scene = scene_of(ctx, agreeing);
    assert_int_equal(scene.mesh.vertex_count, 5);
    assert_int_equal(scene.mesh.triangles[1].corners[0], 2);
}

static void a_node_is_not_taken_for_another_of_its_name(void **state) {
    Context *ctx = *state;
    static const char *const others[] = {
        "<node id='prop' name='Head'/>",
        "<node id='Head' name='Head'/>",
        "<node name='rig_head'>" MATRIX "</node>",
        "<node id='twin' name='Hips' sid='Hips' type='JOINT'><node sid='Head' type='JOINT'/></node>",
        "<!-- <node sid='Head' type='JOINT'> --><node name='a > b'></node>",
    };
    for (int i = 0; i < COUNT_OF(others); i++)
        assert_head_rises(ctx, collada(ctx, others[i]));
}

static void joints_may_share_a_name_or_have_none(void **state) {
    Context *ctx = *state;
    static const char *const names[][2] = {
        {"name='Hips'", "Hips"}, {"", "rig_head"}, {"name='a \"b\" &amp; c'", "a \"b\" & c"}};
    for (int i = 0; i < COUNT_OF(names); i++) {
        Scene scene =
            assert_head_rises(ctx, replaced(ctx, collada(ctx, ""), "name='Head'", names[i][0]));
        assert_int_equal(scene.joint_count, 2);
        assert_string_equal(scene.joints[1].name, names[i][1]);
    }
}

static void a_skin_may_name_its_joints_by_id_or_by_name(void **state) {
    Context *ctx = *state;
    assert_head_rises(ctx, replaced(ctx, collada(ctx, ""), "Hips Head", "rig_hips rig_head"));
    assert_head_rises(ctx, replaced(ctx, collada(ctx, ""), "sid='Head'", ""));
}

static void a_few_bad_weights_are_mended(void **state) {
    Context *ctx = *state;
    static const char *const faults[][2] = {{"1 1.0", "1 NaN"},
                                            {"1 1.0", "1 -1"},
                                            {"1 1.0", "1 -1.#IND"},
                                            {"1 1 1 0</v>", "-1 1 1 0</v>"},
                                            {"1 1 1 0</v>", "2 1 1 0</v>"}};
    const char *text = replaced(ctx, collada(ctx, ""), "1 1.5 0", ".1 1.9 0");
    for (int i = 0; i < COUNT_OF(faults); i++) {
        Scene scene = scene_of(ctx, replaced(ctx, text, faults[i][0], faults[i][1]));
        assert_noted(ctx, "mended 1 vertex");
        assert_near(vertex_at(ctx, &scene, 4, 1).y, 2.9, 1e-5);
    }
}

static void a_texture_gives_its_colours(void **state) {
    Context *ctx = *state;
    const char *text = replaced(
        ctx, collada(ctx, ""), "<library_geometries>",
        "<library_images><image id='i'><init_from>textures/my%20skin.png</init_from></image>"
        "</library_images><library_effects><effect id='e'><profile_COMMON>"
        "<newparam sid='face'><surface type='2D'><init_from>i</init_from></surface></newparam>"
        "<newparam sid='sampler'><sampler2D><source>face</source></sampler2D></newparam>"
        "<technique sid='t'><lambert><diffuse><texture texture='sampler' texcoord='UV'/></diffuse>"
        "</lambert></technique></profile_COMMON></effect></library_effects><library_materials>"
        "<material id='skin'><instance_effect url='#e'/></material></library_materials>"
        "<library_geometries>");
    text = replaced(ctx, text, "</skeleton>",
                    "</skeleton><bind_material><technique_common><instance_material symbol='m' "
                    "target='#skin'/></technique_common></bind_material>");
    temporary_file(ctx, "textures/my skin.png", tiny_png(ctx));
    assert_int_equal(scene_of(ctx, text).mesh.triangles[0].colour, 0x00FF00);
}

static void xml_that_is_cut_anywhere_is_scanned_within_bounds(void **state) {
    Context *ctx = *state;
    const char *whole = "<?x?><a b='>' c = \"d\"><!-- <e> --><![CDATA[<e>]]><e/> f </a>";
    for (size_t size = 0; size <= strlen(whole); size++) {
        const char *text = arena_string(ctx->arena, whole, size);
        Xml xml;
        assert_ok(ctx, xml_scan(ctx, ctx->arena, text, &xml));
        XML_FOR_EACH (a, xml.root, "a")
            assert_true(xml_is(xml_attribute(a, "c"), "d") == !!strstr(text, "\"d\""));
        assert_int_equal(xml_edited(&xml).size, size);
        if (size == strlen(whole))
            assert_int_equal(xml.root[1].descendants, 1);
    }
}

int main(void) {
    RUN_TESTS(TEST(vertices_at_one_place_join_only_if_their_weights_agree),
              TEST(a_node_is_not_taken_for_another_of_its_name),
              TEST(joints_may_share_a_name_or_have_none),
              TEST(a_skin_may_name_its_joints_by_id_or_by_name), TEST(a_few_bad_weights_are_mended),
              TEST(a_texture_gives_its_colours),
              TEST(xml_that_is_cut_anywhere_is_scanned_within_bounds));
}
