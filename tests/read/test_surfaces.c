// The UVs, normals, materials and images that each format gives a scene.
#include "base/file.h"
#include "read/sample_files.h"
#include "scene/validate.h"

static const Material *material_of(const Scene *scene, int triangle) {
    return &scene->mesh.parts[scene->mesh.triangle_parts[triangle]].material;
}

// Each sample has a triangle from the origin to x = 1 and y = 1, mirrored in x or not. This is the
// UV at its corner on the x axis, whichever that has become.
static vec3s uv_on_x_axis(const Scene *scene) {
    for (int c = 0; c < 3; c++)
        if (scene->mesh.positions[corner_vertex(&scene->mesh, c)].x != 0)
            return v3(scene->mesh.uvs[c].x, scene->mesh.uvs[c].y, 0);
    return v3(NAN, NAN, NAN);
}

static void assert_shows_tiny_png(Context *ctx, const Scene *scene, ImageRole role) {
    assert_ok(ctx, scene_validate(ctx, scene));
    const Image *image = material_of(scene, 0)->images[role];
    Bytes png = tiny_png(ctx);
    assert_true(image && image->format == IMAGE_PNG && image->width == 2);
    assert_int_equal(image->bytes.size, png.size);
    assert_memory_equal(image->bytes.data, png.data, png.size);
}

static Scene gltf_sample(Context *ctx, const char *node, const char *material) {
    temporary_file(ctx, "skin.png", tiny_png(ctx));
    return gltf_scene(
        ctx,
        arena_printf(ctx->arena,
                     "'nodes':[{'mesh':0%s}],'meshes':[{'primitives':[{'material':0,'attributes':{"
                     " 'POSITION':<VEC3 0 0 0 1 0 0 0 1 0>,'NORMAL':<VEC3 1 0 1 1 0 1 1 0 1>,"
                     " 'TEXCOORD_0':<VEC2 0 0 1 0 0 1>,'TEXCOORD_1':<VEC2 0 0 .5 .25 0 1>}}]}],"
                     "'images':[{'uri':'skin.png'},{'uri':'gone.png'}],"
                     "'samplers':[{'wrapS':33648,'wrapT':33071,'magFilter':9728}],"
                     "'textures':[{'source':0,'sampler':0},{'source':1}],'materials':[{%s}]",
                     node, material));
}

static void gltf_keeps_its_material_whole(void **state) {
    Context *ctx = *state;
    Scene scene = gltf_sample(
        ctx, "",
        "'pbrMetallicRoughness':{'baseColorFactor':[1,0.5,0.25,0.75],'baseColorTexture':{'index':0},"
        " 'metallicRoughnessTexture':{'index':0},'roughnessFactor':0.5},'emissiveFactor':[0,0,1],"
        "'emissiveTexture':{'index':0},'normalTexture':{'index':0,'scale':2},'alphaMode':'MASK',"
        "'alphaCutoff':0.25");
    for (ImageRole role = 0; role < IMAGE_ROLES; role++)
        assert_shows_tiny_png(ctx, &scene, role);
    const Material *material = material_of(&scene, 0);
    assert_near_point(material->colour, v3(1, 0.5f, 0.25f), 0);
    assert_near_point(material->emission, v3(0, 0, 1), 0);
    assert_near_point(v3(material->roughness, material->metallic, material->normal_scale),
                      v3(0.5f, 1, 2), 0);
    assert_true(material->alpha_mode == ALPHA_MASK && material->alpha == 0.75f &&
                material->alpha_cutoff == 0.25f);
    assert_true(material->wrap[0] == WRAP_MIRROR && material->wrap[1] == WRAP_CLAMP &&
                material->nearest);
}

static void the_base_chooses_the_uvs_and_a_map_with_others_is_named(void **state) {
    Context *ctx = *state;
    Scene scene = gltf_sample(
        ctx, "",
        "'pbrMetallicRoughness':{'baseColorTexture':{'index':0,'texCoord':1,'extensions':{"
        "'KHR_texture_transform':{'scale':[2,2],'offset':[0.25,0]}}}},"
        "'emissiveFactor':[1,1,1],'emissiveTexture':{'index':0}");
    assert_near_point(uv_on_x_axis(&scene), v3(1.25f, 0.5f, 0), 1e-6);
    assert_noted(ctx, "skin.png: it lies by other UVs");
    assert_near_point(material_of(&scene, 0)->emission, v3(0, 0, 0), 0);
}

static void a_missing_image_is_named_and_leaves_the_uvs(void **state) {
    Context *ctx = *state;
    Scene scene = gltf_sample(ctx, "", "'pbrMetallicRoughness':{'baseColorTexture':{'index':1}}");
    assert_noted(ctx, "gone.png");
    assert_false(material_has_images(material_of(&scene, 0)));
    assert_near_point(uv_on_x_axis(&scene), v3(1, 0, 0), 0);
}

static void normals_and_uvs_follow_a_stretched_and_mirrored_node(void **state) {
    Context *ctx = *state;
    Scene scene = gltf_sample(ctx, ",'scale':[-0.75,1,1]", "");
    assert_near_point(scene.mesh.normals[0], v3(-0.8f, 0, 0.6f), 1e-6);
    assert_near_point(uv_on_x_axis(&scene), v3(1, 0, 0), 0);
}

static Scene fbx_sample(Context *ctx, const char *model, const char *links) {
    temporary_file(ctx, "skin.png", tiny_png(ctx));
    const char *objects = arena_printf(
        ctx->arena,
        "Model: 1, 'Model::m', 'Mesh' { Properties70: { %s } }\n"
        "Geometry: 2, 'Geometry::', 'Mesh' { Vertices: [0,0,0,1,0,0,0,1,0] PolygonVertexIndex: [0,1,-3]\n"
        " LayerElementNormal: 0 { MappingInformationType: 'AllSame' Normals: [3,0,4] }\n"
        " LayerElementUV: 0 { MappingInformationType: 'ByPolygonVertex' UV: [1,0.25,0,0] UVIndex: [1,0,1] } }\n"
        "Material: 3, 'Material::skin', '' { }\n"
        "Texture: 4, 'Texture::', '' { RelativeFilename: 'skin.png' }\n"
        "LayeredTexture: 5, 'LayeredTexture::', '' { BlendModes: 4,2 Alphas: 1,1 }\n"
        "Texture: 6, 'Texture::', '' { RelativeFilename: 'skin.png' }",
        model);
    return fbx_scene(ctx,
                     fbx_text(ctx, "", objects, arena_printf(ctx->arena, "2>1 3>1 %s", links)));
}

static void fbx_keeps_linked_embedded_and_layered_images(void **state) {
    Context *ctx = *state;
    Scene scene = fbx_sample(ctx, "<GeometricScaling=-1,1,1>", "4>3.DiffuseColor; 6>3.NormalMap;");
    assert_shows_tiny_png(ctx, &scene, IMAGE_BASE);
    assert_shows_tiny_png(ctx, &scene, IMAGE_NORMAL);
    assert_near_point(uv_on_x_axis(&scene), v3(1, 0.75f, 0), 0);
    assert_near_point(scene.mesh.normals[0], v3(-0.6f, 0, 0.8f), 1e-6);

    scene = fbx_scene(ctx, fbx_arm(ctx));
    assert_shows_tiny_png(ctx, &scene, IMAGE_BASE);

    scene = fbx_sample(ctx, "", "4>5 6>5 5>3.DiffuseColor;");
    const Image *stack = material_of(&scene, 0)->images[IMAGE_BASE];
    assert_true(stack->layer_count == 2 && stack->layers[1].blend == LAYER_MULTIPLY);
}

static void an_opacity_that_hides_nothing_is_opaque_and_a_cut_out_is_masked(void **state) {
    Context *ctx = *state;
    Scene scene = fbx_sample(ctx, "", "4>3.DiffuseColor; 6>3.TransparentColor;");
    assert_int_equal(material_of(&scene, 0)->alpha_mode, ALPHA_OPAQUE);
    scene = fbx_sample(ctx, "", "6>3.TransparentColor;");
    assert_int_equal(material_of(&scene, 0)->alpha_mode, ALPHA_MASK);
    assert_int_equal(material_of(&scene, 0)->images[IMAGE_BASE]->layers->blend, LAYER_OPACITY);
}

static void obj_keeps_its_maps_and_fills_in_missing_normals(void **state) {
    Context *ctx = *state;
    temporary_file(ctx, "skin.png", tiny_png(ctx));
    temporary_file(ctx, "a.mtl",
                   string_bytes("newmtl m\nd 0.5\nmap_Kd -clamp on skin.png\nnorm skin.png\n"));
    Scene scene;
    const char *obj = "mtllib a.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nvt 1 .25\nvn 0 3 4\n"
                      "usemtl m\nf 1/1/1 2/2/1 3/1\n";
    assert_ok(ctx, read_sample(ctx, "a.obj", string_bytes(obj), &scene));
    assert_shows_tiny_png(ctx, &scene, IMAGE_BASE);
    assert_shows_tiny_png(ctx, &scene, IMAGE_NORMAL);
    assert_near_point(uv_on_x_axis(&scene), v3(1, 0.75f, 0), 0);
    assert_near_point(scene.mesh.normals[0], v3(0, 0.6f, 0.8f), 1e-6);
    assert_near_point(scene.mesh.normals[2], v3(0, 0, 1), 1e-6);
    const Material *material = material_of(&scene, 0);
    assert_true(material->alpha_mode == ALPHA_BLEND && material->wrap[0] == WRAP_CLAMP);
}

static void collada_keeps_its_image_uvs_and_normals(void **state) {
    Context *ctx = *state;
    Bytes file;
    Scene scene;
    assert_ok(ctx,
              file_read(ctx, ctx->arena, PROJECT_ROOT "/fuzz/seeds/collada/textured.dae", &file));
    temporary_file(ctx, "skin.png", tiny_png(ctx));
    bool is_read = read_sample(ctx, "a.dae", file, &scene);
#ifdef LOPE_WITH_ASSIMP
    assert_ok(ctx, is_read);
    assert_shows_tiny_png(ctx, &scene, IMAGE_BASE);
    assert_near_point(uv_on_x_axis(&scene), v3(1, 0.75f, 0), 0);
    assert_near_point(scene.mesh.normals[0], v3(0, 0, 1), 1e-6);
#else
    assert_false(is_read);
#endif
}

int main(void) {
    RUN_TESTS(TEST(gltf_keeps_its_material_whole),
              TEST(the_base_chooses_the_uvs_and_a_map_with_others_is_named),
              TEST(a_missing_image_is_named_and_leaves_the_uvs),
              TEST(normals_and_uvs_follow_a_stretched_and_mirrored_node),
              TEST(fbx_keeps_linked_embedded_and_layered_images),
              TEST(an_opacity_that_hides_nothing_is_opaque_and_a_cut_out_is_masked),
              TEST(collada_keeps_its_image_uvs_and_normals),
              TEST(obj_keeps_its_maps_and_fills_in_missing_normals));
}
