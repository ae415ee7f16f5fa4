// Which of a file's meshes and vertices are read.
#include "read/read.h"
#include "read/sample_files.h"

// The names of the meshes, with a space after each.
static const char *mesh_names(Context *ctx, Scene scene) {
    Buffer names = {.arena = ctx->arena};
    for (int p = 0; p < scene.mesh.part_count; p++)
        buffer_printf(&names, "%s ", scene.mesh.parts[p].mesh);
    return buffer_string(&names);
}

// Checks what is read by default, and that all of `count` meshes can be kept.
static void assert_shows(Context *ctx, const char *name, const char *text, const char *shown,
                         int count) {
    Source source = {.path = temporary_path(ctx, name), .bytes = string_bytes(text)};
    Scene scene;
    ctx->notes.count = 0;
    assert_ok(ctx, read_source(ctx, &source, &scene));
    assert_string_equal(mesh_names(ctx, scene), shown);
    assert_int_equal(has_note(ctx, "--keep-hidden"), scene.mesh.part_count < count);
    source.keep_hidden = true;
    assert_ok(ctx, read_source(ctx, &source, &scene));
    assert_int_equal(scene.mesh.triangle_count, count);
}

static void assert_gltf_shows(Context *ctx, const char *members, const char *shown, int count) {
    const char *meshes = "'materials':[{'alphaMode':'MASK','alphaCutoff':2}],'meshes':["
                         "{'primitives':[{'attributes':{'POSITION':<VEC3 0 0 0 1 0 0 0 1 0>}}]},"
                         "{'primitives':[{'material':0,'attributes':{'POSITION':0}}]}]";
    assert_shows(ctx, "a.gltf", gltf_text(ctx, arena_printf(ctx->arena, "%s,%s", members, meshes)),
                 shown, count);
}

#define MESH(name) "{'mesh':0,'name':'" name "'}"
#define INVISIBLE "'extensions':{'KHR_node_visibility':{'visible':false}}"

static void gltf_leaves_out_what_is_hidden_coarse_or_clear(void **state) {
    Context *ctx = *state;
    assert_gltf_shows(ctx, "'nodes':[" MESH("a") "," MESH("b") ",{'children':[1]," INVISIBLE "}]",
                      "a ", 2);
    assert_gltf_shows(ctx, "'scenes':[{'nodes':[1]}],'nodes':[" MESH("a") "," MESH("b") "]", "b ",
                      2);
    assert_gltf_shows(
        ctx, "'nodes':[" MESH("a") ",{'mesh':0,'name':'b','extensions':{'MSFT_lod':{'ids':[0]}}}]",
        "b ", 2);
    assert_gltf_shows(ctx, "'nodes':[" MESH("a") ",{'mesh':1,'name':'shadow'}]", "a ", 2);
}

static void names_mark_levels_of_detail_and_collision_shapes(void **state) {
    Context *ctx = *state;
    assert_gltf_shows(
        ctx,
        "'nodes':[" MESH("a_LOD1") "," MESH("a_LOD0") "," MESH("b_lod3") "," MESH("b_lod2") "]",
        "a_LOD0 b_lod2 ", 4);
    assert_gltf_shows(ctx,
                      "'nodes':[" MESH("a") "," MESH(
                          "b") ",{'name':'LOD0','children':[0]},{'name':'LOD1','children':[1]}]",
                      "a ", 2);
    assert_gltf_shows(ctx, "'nodes':[" MESH("clod1") "," MESH("clod2") "," MESH("a-col") "]",
                      "clod1 clod2 a-col ", 3);
    assert_gltf_shows(ctx, "'nodes':[" MESH("UCX_a_01") "," MESH("a") "," MESH("b-convcolonly") "]",
                      "a ", 3);
}

static void a_character_that_is_wholly_unseen_stays(void **state) {
    Context *ctx = *state;
    assert_gltf_shows(ctx, "'nodes':[" MESH("a") ",{'children':[0]," INVISIBLE "}]", "a ", 1);
    assert_gltf_shows(ctx, "'nodes':[{'mesh':1,'name':'ghost'}]", "ghost ", 1);
    assert_gltf_shows(ctx, "'nodes':[" MESH("UCX_a") "]", "UCX_a ", 1);
}

// Meshes a and b are numbers 1 and 2, and `other` is number 3.
static void assert_fbx_shows(Context *ctx, const char *b_properties, const char *other,
                             const char *links, const char *shown) {
    const char *objects = arena_printf(
        ctx->arena,
        "Model: 1, 'Model::a', 'Mesh' { }\nModel: 2, 'Model::b', 'Mesh' { Properties70: { %s } }\n%s\n"
        "Geometry: 4, 'Geometry::', 'Mesh' { Vertices: [0,0,0,1,0,0,0,1,0] PolygonVertexIndex: [0,1,-3] }",
        b_properties, other);
    assert_shows(ctx, "a.fbx",
                 fbx_text(ctx, "", objects, arena_printf(ctx->arena, "4>1 4>2 %s", links)), shown,
                 2);
}

static void fbx_leaves_out_what_its_maker_hides(void **state) {
    Context *ctx = *state;
    const char *group = "Model: 3, 'Model::g', 'Null' { Properties70: { <Visibility=0> } }";
    assert_fbx_shows(ctx, "<Visibility=0>", "", "", "a ");
    assert_fbx_shows(ctx, "<Show=0>", "", "", "a ");
    assert_fbx_shows(ctx, "", group, "2>3", "a ");
    assert_fbx_shows(ctx, "<Visibility Inheritance=0>", group, "2>3", "a b ");
    assert_fbx_shows(ctx, "", replaced(ctx, group, "Null", "LimbNode"), "2>3", "a b ");
    assert_fbx_shows(ctx, "", replaced(ctx, group, "Visibility", "Show"), "2>3", "a b ");
    assert_fbx_shows(
        ctx, "",
        "CollectionExclusive: 3, 'DisplayLayer::l', 'DisplayLayer' { Properties70: { <Show=0> } }",
        "2>3", "a ");
    assert_fbx_shows(ctx, "<Visibility=0>", "Model: 3, 'Model::g', 'LodGroup' { }", "2>3 1>3",
                     "b ");
}

static void primitives_share_vertices_that_move_alike(void **state) {
    Context *ctx = *state;
    const char *members =
        "'nodes':[{'mesh':0}],'meshes':[{'weights':[1],'primitives':["
        "{'attributes':{'POSITION':<VEC3 0 0 0 1 0 0 0 1 0>},'targets':[{'POSITION':<VEC3 0 0 1 0 0 1 0 0 1>}]},"
        "{'attributes':{'POSITION':0},'targets':[{'POSITION':<VEC3 0 0 2 0 0 2 0 0 2>}]},"
        "{'attributes':{'POSITION':0},'targets':[{'POSITION':1}]}]}]";
    Mesh mesh = gltf_scene(ctx, members).mesh;
    assert_int_equal(mesh.vertex_count, 6);
    for (int t = 0; t < 3; t++)
        assert_near(mesh.positions[mesh.triangles[t].corners[0]].z, t == 1 ? 2 : 1, 1e-6);
}

int main(void) {
    RUN_TESTS(TEST(gltf_leaves_out_what_is_hidden_coarse_or_clear),
              TEST(names_mark_levels_of_detail_and_collision_shapes),
              TEST(a_character_that_is_wholly_unseen_stays),
              TEST(fbx_leaves_out_what_its_maker_hides),
              TEST(primitives_share_vertices_that_move_alike));
}
