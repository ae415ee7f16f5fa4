// The colour that each format's materials give a face, and the faces that they make clear.
#include "base/stb.h"
#include "read/sample_files.h"

enum { RED = 0xFF0000, GREEN = 0x00FF00, BLUE = 0x0000FF, WHITE = 0xFFFFFF, CLEAR = -1 };

// Two pixels side by side, each 0xRRGGBBAA.
static Bytes two_pixels(Context *ctx, const char *format, uint32_t left, uint32_t right) {
    uint8_t pixels[8];
    for (int i = 0; i < 8; i++)
        pixels[i] = (uint8_t)((i < 4 ? left : right) >> (24 - i % 4 * 8));
    Buffer image = {.arena = ctx->arena};
    if (!strcmp(format, "tga"))
        stbi_write_tga_to_func(stb_add_to_buffer, &image, 2, 1, 4, pixels);
    else if (!strcmp(format, "bmp"))
        stbi_write_bmp_to_func(stb_add_to_buffer, &image, 2, 1, 4, pixels);
    else
        stbi_write_png_to_func(stb_add_to_buffer, &image, 2, 1, 4, pixels, 8);
    return buffer_bytes(&image);
}

static void write_images(Context *ctx) {
    temporary_file(ctx, "quarters.png", tiny_png(ctx));
    temporary_file(ctx, "holed.png", two_pixels(ctx, "png", 0x00FF0000, 0x0000FFFF));
    temporary_file(ctx, "mask.png", two_pixels(ctx, "png", 0x000000FF, 0xFFFFFFFF));
}

// Each sample has a plain face, and after it the one that is tested.
static int second_colour(Scene scene) {
    return scene.mesh.triangle_count < 2 ? CLEAR : (int)scene.mesh.triangles[1].colour;
}

typedef struct GltfCase {
    const char *material, *root; // members of each; the root's end in a comma
    int colour;
} GltfCase;

// The first UV set is on the top left, and the second one image to the right. The third spans both
// halves, and the vertices are white at half opacity.
static Scene gltf_sample(Context *ctx, GltfCase sample) {
    return gltf_scene(
        ctx,
        arena_printf(
            ctx->arena,
            "%s'nodes':[{'mesh':0}],'meshes':[{'primitives':["
            "{'attributes':{'POSITION':<VEC3 0 0 0 1 0 0 0 1 0>}},"
            "{'material':0,'attributes':{'POSITION':<VEC3 0 0 1 1 0 1 0 1 1>,"
            " 'COLOR_0':<VEC4 1 1 1 .5 1 1 1 .5 1 1 1 .5>,'TEXCOORD_0':<VEC2 .25 .25 .25 .25 .25 .25>,"
            " 'TEXCOORD_1':<VEC2 1.25 .25 1.25 .25 1.25 .25>,'TEXCOORD_2':<VEC2 0 0 0 1 1 0>}}]}],"
            "'images':[{'uri':'quarters.png'},{'uri':'holed.png'},{'uri':'gone.png'}],"
            "'samplers':[{'wrapS':33648},{'wrapS':33071}],'textures':[{'source':0},{'source':1},"
            " {'source':2},{'source':0,'sampler':0},{'source':0,'sampler':1}],'materials':[{%s}]",
            sample.root ? sample.root : "", sample.material));
}

#define BASE(members) "'pbrMetallicRoughness':{" members "}"
#define BLACK BASE("'baseColorFactor':[0,0,0,1]")
#define TEXTURE(members) BASE("'baseColorTexture':{" members "}")
#define GLOSSY(members) "'extensions':{'KHR_materials_pbrSpecularGlossiness':{" members "}}"
#define VRM0(members)                                                                              \
    "'extensions':{'VRM':{'materialProperties':[{'shader':'VRM/MToon'," members "}]}},"

static void gltf_materials_follow_the_specification(void **state) {
    Context *ctx = *state;
    static const GltfCase cases[] = {
        {.material = TEXTURE("'index':0,'texCoord':1"), .colour = RED},
        {.material = TEXTURE("'index':3,'texCoord':1"), .colour = GREEN},
        {.material = TEXTURE("'index':4,'texCoord':1"), .colour = GREEN},
        {.material = TEXTURE("'index':3,'extensions':{'KHR_texture_transform':{'offset':[1.5,0]}}"),
         .colour = RED},
        {.material = TEXTURE("'index':1"), .colour = GREEN},
        {.material = TEXTURE("'index':1") ",'alphaMode':'BLEND'", .colour = CLEAR},
        {.material = TEXTURE("'index':1") ",'alphaMode':'MASK','alphaCutoff':0", .colour = GREEN},
        {.material = TEXTURE("'index':1,'texCoord':2") ",'alphaMode':'MASK'", .colour = BLUE},
        {.material = "'alphaMode':'MASK','alphaCutoff':0.6", .colour = CLEAR},
        {.material = "'alphaMode':'BLEND'", .colour = WHITE},
        {.material = BASE("'baseColorFactor':[1,1,1,0]"), .colour = WHITE},
        {.material = BASE(
             "'metallicFactor':0") ",'extensions':{'KHR_materials_transmission':{'transmissionFactor':1}}",
         .colour = CLEAR},
        {.material = TEXTURE("'index':0") ",'emissiveFactor':[0,0,1]", .colour = RED | BLUE},
        {.material = BLACK ",'emissiveFactor':[1,1,1],'emissiveTexture':{'index':3,'texCoord':1}",
         .colour = GREEN},
        {.material = BLACK ",'emissiveFactor':[1,1,1],'emissiveTexture':{'index':2}", .colour = 0},
        {.material = BLACK
         ",'emissiveFactor':[0.25,0,0],'extensions':{'KHR_materials_emissive_strength':{'emissiveStrength':4}}",
         .colour = RED},
        {.material = BLACK ",'emissiveFactor':[1,0,0],'extensions':{'KHR_materials_unlit':{}}",
         .colour = 0},
        {.material = BLACK
         ",'emissiveFactor':[1,0,0],'extensions':{'KHR_materials_unlit':{},'VRMC_materials_mtoon':{}}",
         .colour = RED},
        {.material = GLOSSY("'diffuseTexture':{'index':0}"), .colour = RED},
        {.material = GLOSSY("'diffuseFactor':[0,0,0,1],'specularFactor':[1,1,0]"),
         .colour = RED | GREEN},
        {.material = BLACK,
         .root = VRM0("'vectorProperties':{'_Color':[1,0.5,0,1]}"),
         .colour = 0xFF8000},
        {.material = TEXTURE("'index':1"),
         .root = VRM0("'floatProperties':{'_BlendMode':1}"),
         .colour = CLEAR},
    };
    write_images(ctx);
    for (int i = 0; i < COUNT_OF(cases); i++) {
        int colour = second_colour(gltf_sample(ctx, cases[i]));
        assert_that(colour == cases[i].colour, "%s gives %06X", cases[i].material,
                    (unsigned)colour);
    }
    Mesh mesh = gltf_sample(ctx, (GltfCase){.material = "'doubleSided':true"}).mesh;
    assert_false(triangle_is_double_sided(&mesh, 0));
    assert_true(triangle_is_double_sided(&mesh, 1));
}

typedef struct FbxCase {
    const char *material, *texture; // properties; the texture is number 10, of four colours
    const char *links, *colours;    // to the material, number 4; and the vertex colours
    int colour;
} FbxCase;

static const char *or_empty(const char *text) {
    return text ? text : "";
}

// The first UV set is on the top left, and the second on the top right.
static Scene fbx_sample(Context *ctx, FbxCase sample) {
    const char *objects = arena_printf(
        ctx->arena,
        "Model: 1, 'Model::m', 'Mesh' { }\n"
        "Geometry: 2, 'Geometry::', 'Mesh' { Vertices: [0,0,0,1,0,0,0,1,0] PolygonVertexIndex: [0,1,-3,0,2,-2]\n"
        " LayerElementMaterial: 0 { MappingInformationType: 'ByPolygon' Materials: [0,1] }\n"
        " LayerElementColor: 0 { MappingInformationType: 'ByPolygon' Colors: [%s] }\n"
        " LayerElementUV: 0 { Name: 'first' MappingInformationType: 'AllSame' UV: [0.25,0.75] }\n"
        " LayerElementUV: 1 { Name: 'second' MappingInformationType: 'AllSame' UV: [0.75,0.75] } }\n"
        "Material: 3, 'Material::plain', '' { }\n"
        "Material: 4, 'Material::tested', '' { Properties70: { <DiffuseColor=0,0,1> %s } }\n"
        "Texture: 10, 'Texture::', '' { RelativeFilename: 'quarters.png' Properties70: { %s } }\n"
        "Texture: 11, 'Texture::', '' { RelativeFilename: 'holed.png' }\n"
        "Texture: 12, 'Texture::', '' { RelativeFilename: 'mask.png' }\n"
        "Texture: 13, 'Texture::a colour correction', '' { }\n"
        "LayeredTexture: 14, 'LayeredTexture::', '' { BlendModes: 4,2 Alphas: 1,1 }\n"
        "LayeredTexture: 15, 'LayeredTexture::', '' { BlendModes: 4,4 Alphas: 1,1 }",
        sample.colours ? sample.colours : "1,1,1,1", or_empty(sample.material),
        or_empty(sample.texture));
    return fbx_scene(ctx,
                     fbx_text(ctx, "", objects,
                              arena_printf(ctx->arena, "2>1 3>1 4>1 %s", or_empty(sample.links))));
}

static void fbx_materials_look_as_their_makers_show_them(void **state) {
    Context *ctx = *state;
    static const FbxCase cases[] = {
        {.links = "10>4.3dsMax|main|baseColorMap;", .colour = RED},
        {.links = "10>4.Maya|DiffuseTexture;", .colour = RED},
        {.links = "10>13 13>4.3dsMax|Parameters|base_color_map;", .colour = RED},
        {.material = "<3dsMax|Parameters|base_color_map_on=0>",
         .links = "10>4.3dsMax|Parameters|base_color_map;",
         .colour = BLUE},
        {.material = "<Maya|TEX_color_map=0,0,0> <Maya|base_color=0,1,0>", .colour = GREEN},
        {.material = "<3dsMax|main|baseColor=0,1,0,1>", .colour = GREEN},
        {.texture = "P: 'UVSet','KString','','','second'\n",
         .links = "10>4.DiffuseColor;",
         .colour = GREEN},
        {.texture = "<Rotation=0,0,180>", .links = "10>4.DiffuseColor;", .colour = WHITE},
        {.texture = "<UVSwap=1>", .links = "10>4.DiffuseColor;", .colour = WHITE},
        {.links = "10>14 12>14 14>4.DiffuseColor;", .colour = 0},
        {.links = "10>15 11>15 15>4.DiffuseColor;", .colour = RED},
        {.material = "<EmissiveColor=1,0,0>", .colour = RED | BLUE},
        {.material = "<EmissiveColor=1,0,0> <EmissiveFactor=0>", .colour = BLUE},
        {.material = "<Maya|emissionColor=1,1,1> <Maya|emission=0>", .colour = BLUE},
        {.links = "10>4.EmissiveColor;", .colour = RED | BLUE},
        {.material = "<Opacity=0>", .colour = CLEAR},
        {.material = "<TransparencyFactor=1> <TransparentColor=1,1,1>", .colour = CLEAR},
        {.material = "<TransparencyFactor=1> <TransparentColor=0,0,0>", .colour = BLUE},
        {.material = "<TransparencyFactor=1> <TransparentColor=1,1,1> <Opacity=1>", .colour = BLUE},
        {.links = "11>4.DiffuseColor;", .colour = GREEN},
        {.links = "11>4.DiffuseColor; 11>4.TransparentColor;", .colour = CLEAR},
        {.links = "12>4.DiffuseColor; 12>4.TransparentColor;", .colour = 0},
        {.links = "12>4.TransparentColor;", .colour = CLEAR},
        {.colours = "1,1,1,1,0,0,0,0", .colour = BLUE},
        {.colours = "1,1,1,1,0.3,0.3,0.3,1", .colour = BLUE},
        {.colours = "0,0,0,1,0.7,0,0,1", .colour = BLUE},
        {.colours = "0,0,0,1,1,0.5,0,1", .colour = 0xFF8000},
    };
    write_images(ctx);
    for (int i = 0; i < COUNT_OF(cases); i++) {
        int colour = second_colour(fbx_sample(ctx, cases[i]));
        assert_that(colour == cases[i].colour, "case %d gives %06X", i, (unsigned)colour);
    }
}

static uint32_t obj_sample(Context *ctx, const char *material) {
    temporary_file(ctx, "paint.mtl",
                   string_bytes(arena_printf(ctx->arena, "newmtl m\n%s\n", material)));
    Scene scene;
    const char *obj =
        "mtllib Paint.MTL\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt .25 .75\nusemtl m\nf 1/1 2/1 3/1\n";
    assert_ok(ctx, read_sample(ctx, "a.obj", string_bytes(obj), &scene));
    return scene.mesh.triangles[0].colour;
}

static void obj_materials_emit_and_place_their_textures(void **state) {
    Context *ctx = *state;
    write_images(ctx);
    assert_int_equal(obj_sample(ctx, "Kd 0 0 1\nKe 1 0 0"), RED | BLUE);
    assert_int_equal(obj_sample(ctx, "Kd 0 0 1\nmap_Ke quarters.png"), RED | BLUE);
    assert_int_equal(obj_sample(ctx, "map_Kd -bm 1 -o 0.5 0 0 quarters.png"), GREEN);
    assert_int_equal(obj_sample(ctx, "map_Kd -s 5 1 -clamp on quarters.png"), GREEN);
    assert_int_equal(obj_sample(ctx, "map_Kd -s 5 1 -clamp off quarters.png"), RED);
}

static void textures_are_found_as_people_ship_them(void **state) {
    Context *ctx = *state;
    temporary_file(ctx, "Art/Hero/SKIN.tga", two_pixels(ctx, "tga", 0xFF0000FF, 0));
    temporary_file(ctx, "Art/Villain/skin.tga", two_pixels(ctx, "tga", 0x00FF00FF, 0));
    temporary_file(ctx, "maps/hat.BMP", two_pixels(ctx, "bmp", 0x0000FFFF, 0));
    assert_int_equal(obj_sample(ctx, "map_Kd D:\\work\\hero\\Skin.TGA"), RED);
    assert_int_equal(obj_sample(ctx, "map_Kd ../villain/skin.tga"), GREEN);
    assert_int_equal(obj_sample(ctx, "map_Kd hat.bmp"), BLUE);
    assert_int_equal(obj_sample(ctx, "map_Kd hat.psd"), BLUE);
    assert_int_equal(obj_sample(ctx, "map_Kd coat.png"), DEFAULT_COLOUR);
    assert_noted(ctx, "skipped the texture coat.png");
}

int main(void) {
    RUN_TESTS(TEST(gltf_materials_follow_the_specification),
              TEST(fbx_materials_look_as_their_makers_show_them),
              TEST(obj_materials_emit_and_place_their_textures),
              TEST(textures_are_found_as_people_ship_them));
}
