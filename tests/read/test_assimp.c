// Collada and rarer formats, through Assimp.
#include "read/sample_files.h"

#define MATRIX(x, y, z) "1 0 0 " #x " 0 1 0 " #y " 0 0 1 " #z " 0 0 0 1 "
#define SOURCE(id, kind, numbers, count, stride, parameters, values)                               \
    "<source id='" id "'><" kind "_array id='" id "-a' count='" #numbers "'>" values "</" kind     \
    "_array><technique_common><accessor source='#" id "-a' count='" #count "' stride='" #stride    \
    "'>" parameters "</accessor></technique_common></source>"
#define PARAMETER(name, type) "<param name='" name "' type='" type "'/>"

// clang-format off
// A red triangle on one bone that rises, Z up and in centimetres.
static const char COLLADA[] =
    "<?xml version='1.0'?><COLLADA xmlns='http://www.collada.org/2005/11/COLLADASchema' version='1.4.1'>"
    "<asset><unit meter='0.01'/><up_axis>Z_UP</up_axis></asset>"
    "<library_effects><effect id='e'><profile_COMMON><technique sid='t'><lambert><diffuse>"
    "<color>1 0 0 1</color></diffuse></lambert></technique></profile_COMMON></effect></library_effects>"
    "<library_materials><material id='red' name='red'><instance_effect url='#e'/></material></library_materials>"
    "<library_geometries><geometry id='g'><mesh>"
    SOURCE("p", "float", 9, 3, 3, PARAMETER("X", "float") PARAMETER("Y", "float") PARAMETER("Z", "float"),
           "0 0 0 100 0 0 0 0 100")
    "<vertices id='v'><input semantic='POSITION' source='#p'/></vertices><triangles count='1' material='m'>"
    "<input semantic='VERTEX' source='#v' offset='0'/><p>0 1 2</p></triangles></mesh></geometry></library_geometries>"
    "<library_controllers><controller id='c'><skin source='#g'>"
    "<bind_shape_matrix>" MATRIX(0, 0, 0) "</bind_shape_matrix>"
    SOURCE("j", "Name", 1, 1, 1, PARAMETER("JOINT", "name"), "bone")
    SOURCE("i", "float", 16, 1, 16, PARAMETER("TRANSFORM", "float4x4"), MATRIX(0, 0, 0))
    SOURCE("w", "float", 1, 1, 1, PARAMETER("WEIGHT", "float"), "1")
    "<joints><input semantic='JOINT' source='#j'/><input semantic='INV_BIND_MATRIX' source='#i'/></joints>"
    "<vertex_weights count='3'><input semantic='JOINT' source='#j' offset='0'/>"
    "<input semantic='WEIGHT' source='#w' offset='1'/><vcount>1 1 1</vcount><v>0 0 0 0 0 0</v>"
    "</vertex_weights></skin></controller></library_controllers>"
    "<library_animations><animation id='bone-anim' name='bone'>"
    SOURCE("in", "float", 2, 2, 1, PARAMETER("TIME", "float"), "0 1")
    SOURCE("out", "float", 32, 2, 16, PARAMETER("TRANSFORM", "float4x4"), MATRIX(0, 0, 0) MATRIX(0, 0, 50))
    "<sampler id='s'><input semantic='INPUT' source='#in'/><input semantic='OUTPUT' source='#out'/></sampler>"
    "<channel source='#s' target='bone/matrix'/></animation></library_animations>"
    "<library_visual_scenes><visual_scene id='scene'><node id='bone' sid='bone' name='bone' type='JOINT'>"
    "<matrix sid='matrix'>" MATRIX(0, 0, 0) "</matrix></node><node id='body' name='body'>"
    "<instance_controller url='#c'><skeleton>#bone</skeleton><bind_material><technique_common>"
    "<instance_material symbol='m' target='#red'/></technique_common></bind_material></instance_controller>"
    "</node></visual_scene></library_visual_scenes><scene><instance_visual_scene url='#scene'/></scene></COLLADA>";
// clang-format on

#ifdef LOPE_WITH_ASSIMP

static void collada_brings_its_skin_its_clip_and_its_colour(void **state) {
    Context *ctx = *state;
    Scene scene;
    assert_ok(ctx, read_sample(ctx, "à b.DAE", string_bytes(COLLADA), &scene));
    assert_int_equal(scene.joint_count, 1);
    assert_string_equal(scene.joints[0].name, "bone");
    assert_string_equal(scene.clips[0].name, "");
    assert_near_point(vertex_at(ctx, &scene, 2, 1), v3(0, 1.5f, 0), 1e-5);
    assert_int_equal(scene.mesh.triangles[0].colour, 0xFF0000);
}

static void collada_reads_the_same_however_it_was_saved(void **state) {
    Context *ctx = *state;
    const char *text = replaced(ctx, replaced(ctx, COLLADA, "'0.01'", "'0,01'"),
                                "0 0 0 100 0 0 0 0 100", "0 0 0 100 0 0 0 0 100,5");
    text = replaced(ctx, text, "name='red'", "name='red 1,2'");
    Buffer wide = {.arena = ctx->arena};
    buffer_text(&wide, "\xFF\xFE");
    for (; *text; text++)
        buffer_add(&wide, (char[]){*text, 0}, 2);
    Scene scene;
    assert_ok(ctx, read_sample(ctx, "a.dae", buffer_bytes(&wide), &scene));
    assert_near_point(vertex_at(ctx, &scene, 2, 1), v3(0, 1.505f, 0), 1e-5);
    assert_string_equal(scene.mesh.parts[0].material, "red 1,2");
}

static void a_rarer_format_is_read(void **state) {
    Context *ctx = *state;
    Scene scene;
    assert_ok(ctx, read_sample(ctx, "a.off",
                               string_bytes("OFF\n4 1 0\n0 0 0\n1 0 0\n1 1 0\n0 1 0\n4 0 1 2 3\n"),
                               &scene));
    assert_int_equal(scene.mesh.triangle_count, 2);
}

static void what_assimp_cannot_read_gets_one_line(void **state) {
    Context *ctx = *state;
    Scene scene;
    assert_refused(ctx, read_sample(ctx, "a.doc", string_bytes("a letter"), &scene), "no format");
    assert_refused(ctx, read_sample(ctx, "a.dae", (Bytes){(const uint8_t *)COLLADA, 900}, &scene),
                   "export it");
    // This one makes Assimp 5.2 read far outside an array.
    const char *wild = replaced(ctx, COLLADA, "<v>0 0", "<v>0 2000000000");
    assert_refused(ctx, read_sample(ctx, "a.dae", string_bytes(wild), &scene), "export it");
    assert_null(strchr(error_line(ctx), '\n'));
}

int main(void) {
    RUN_TESTS(TEST(collada_brings_its_skin_its_clip_and_its_colour),
              TEST(collada_reads_the_same_however_it_was_saved), TEST(a_rarer_format_is_read),
              TEST(what_assimp_cannot_read_gets_one_line));
}

#else

static void without_assimp_it_says_what_to_install(void **state) {
    Context *ctx = *state;
    Scene scene;
    assert_refused(ctx, read_sample(ctx, "a.dae", string_bytes(COLLADA), &scene), "libassimp-dev");
}

int main(void) {
    RUN_TESTS(TEST(without_assimp_it_says_what_to_install));
}

#endif
