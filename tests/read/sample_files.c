// Makes small FBX and glTF files from short text, in each of their forms.
#include "read/sample_files.h"

#include "base/base64.h"
#include "base/endian.h"
#include "base/file.h"
#include "base/stb.h"
#include "read/fbx/ascii.h"
#include "read/read.h"

#include <stdlib.h>

static void expand_fbx(Buffer *out, const char *text) {
    for (const char *c = text; *c; c++) {
        char *end = NULL;
        if (*c == '[') {
            int count = 1;
            for (const char *item = c; *item != ']'; item++)
                count += *item == ',';
            buffer_printf(out, "*%d { a: ", count);
        } else if (*c == '<') {
            int length = (int)strcspn(c + 1, "=");
            buffer_printf(out, "P: \"%.*s\", \"\", \"\", \"\", ", length, c + 1);
            c += length + 1;
        } else if (*c == '@') {
            buffer_printf(out, "%.0f", strtod(c + 1, &end) * 46186158000);
        } else if (*c == '~') {
            buffer_printf(out, "%d", (int)float_bits(strtof(c + 1, &end)));
        } else if (*c == ']') {
            buffer_text(out, " }\n");
        } else {
            buffer_byte(out, *c == '\'' ? '"' : *c == '>' ? '\n' : (uint8_t)*c);
        }
        c = end ? end - 1 : c;
    }
}

const char *fbx_text(Context *ctx, const char *settings, const char *objects, const char *links) {
    Buffer out = {.arena = ctx->arena};
    expand_fbx(&out,
               arena_printf(ctx->arena,
                            "; FBX 7.4.0 project file\nFBXHeaderExtension: { FBXVersion: 7400 }\n"
                            "GlobalSettings: { Properties70: { <UnitScaleFactor=100> %s } }\n"
                            "Objects: {\n%s\n}\nConnections: {\n",
                            settings, objects));
    for (const char *c = links; *c; c += strspn(c, "; ")) {
        char *end;
        long child = strtol(c, &end, 10), parent = strtol(end + 1, &end, 10);
        int length = *end == '.' ? (int)strcspn(end, ";") : 0;
        buffer_printf(&out, "C: \"%s\",%ld,%ld", length ? "OP" : "OO", child, parent);
        if (length)
            buffer_printf(&out, ",\"%.*s\"", length - 1, end + 1);
        buffer_byte(&out, '\n');
        c = end + length;
    }
    buffer_text(&out, "}\n");
    return buffer_string(&out);
}

static void put_u64(Buffer *out, uint64_t value) {
    buffer_u32(out, (uint32_t)value);
    buffer_u32(out, (uint32_t)(value >> 32));
}

static void put_double(Buffer *out, double value) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    put_u64(out, bits);
}

static void put_array(Context *ctx, Buffer *out, const char *name, const FbxValue *value) {
    double *items = NEW(ctx->arena, double, value->count);
    assert_ok(ctx, fbx_parse_text_array(ctx, value, items));
    bool whole = strstr(name, "Index") || strstr(name, "KeyAttr") || !strcmp(name, "Materials");
    int kind = strstr(name, "Float") ? 'f' : !strcmp(name, "KeyTime") ? 'l' : whole ? 'i' : 'd';
    Buffer raw = {.arena = ctx->arena};
    for (uint32_t i = 0; i < value->count; i++) {
        if (kind == 'd')
            put_double(&raw, items[i]);
        else if (kind == 'l')
            put_u64(&raw, (uint64_t)(int64_t)items[i]);
        else
            buffer_u32(&raw, whole ? (uint32_t)(int64_t)items[i] : float_bits((float)items[i]));
    }
    int size = (int)raw.size;
    uint8_t *deflated = value->count > 4 ? stbi_zlib_compress(raw.data, size, &size, 5) : NULL;
    buffer_byte(out, (unsigned)kind);
    buffer_u32(out, value->count);
    buffer_u32(out, deflated != NULL);
    buffer_u32(out, (uint32_t)size);
    buffer_add(out, deflated ? deflated : raw.data, (size_t)size);
    free(deflated);
}

static void put_string(Context *ctx, Buffer *out, const char *name, Bytes bytes) {
    const char *text = arena_string(ctx->arena, (const char *)bytes.data, bytes.size);
    const char *colons = strstr(text, "::");
    Buffer string = {.arena = ctx->arena};
    if (!strcmp(name, "Content"))
        assert_true(base64_decode(&string, bytes));
    else if (colons)
        buffer_printf(&string, "%s%c\1%.*s", colons + 2, 0, (int)(colons - text), text);
    else
        buffer_text(&string, text);
    buffer_byte(out, 'S');
    buffer_u32(out, (uint32_t)string.size);
    buffer_add(out, string.data, string.size);
}

static void put_records(Context *ctx, Buffer *out, const FbxRecord *record, size_t word_size) {
    static const uint8_t empty[25] = {0};
    for (; record; record = record->next) {
        size_t head = out->size;
        buffer_add(out, empty, 3 * word_size);
        buffer_printf(out, "%c%s", (int)strlen(record->name), record->name);
        size_t first_value = out->size;
        for (const FbxValue *v = record->values; v < record->values + record->value_count; v++) {
            if (v->kind == FBX_TEXT_ARRAY) {
                put_array(ctx, out, record->name, v);
            } else if (v->kind == FBX_STRING) {
                put_string(ctx, out, record->name, v->bytes);
            } else if (v->number == (double)v->integer) {
                buffer_byte(out, 'L');
                put_u64(out, (uint64_t)v->integer);
            } else {
                buffer_byte(out, 'D');
                put_double(out, v->number);
            }
        }
        size_t fields[] = {0, (size_t)record->value_count, out->size - first_value};
        if (record->child)
            put_records(ctx, out, record->child, word_size);
        fields[0] = out->size;
        for (size_t i = 0; i < 12; i++)
            out->data[head + i / 4 * word_size + i % 4] = (uint8_t)(fields[i / 4] >> 8 * (i % 4));
    }
    buffer_add(out, empty, 3 * word_size + 1);
}

Bytes fbx_binary(Context *ctx, const char *text, int version) {
    Import import = {.ctx = ctx, .arena = ctx->arena};
    FbxTree tree;
    assert_ok(ctx, fbx_parse_text(&import, string_bytes(text), &tree));
    Buffer out = {.arena = ctx->arena};
    buffer_add(&out, "Kaydara FBX Binary  \0\x1A", 23);
    buffer_u32(&out, (uint32_t)version);
    put_records(ctx, &out, tree.root->child, version >= 7500 ? 8 : 4);
    return buffer_bytes(&out);
}

typedef struct GltfSample {
    Buffer members, accessors, views, data;
    int count;
} GltfSample;

// Adds the accessor that `text` describes, and returns its closing >.
static const char *add_accessor(GltfSample *sample, const char *text) {
    int type_length = (int)strcspn(text, ": ");
    int width = *text == 'S' ? 1 : *text == 'M' ? 16 : text[3] - '0', numbers = 0;
    int bits = text[type_length] == ':' ? (int)strtol(text + type_length + 2, NULL, 10) : 32;
    size_t start = sample->data.size;
    char *at = strchr(text, ' ');
    for (; at[strspn(at, " ")] != '>'; numbers++) {
        float number = strtof(at, &at);
        uint32_t word_size = bits == 32 ? float_bits(number) : (uint32_t)number;
        for (int shift = 0; shift < bits; shift += 8)
            buffer_byte(&sample->data, word_size >> shift & 0xFF);
    }
    const char *comma = sample->count ? "," : "";
    buffer_printf(&sample->views, "%s{'buffer':0,'byteOffset':%zu,'byteLength':%zu}", comma, start,
                  sample->data.size - start);
    buffer_printf(&sample->accessors,
                  "%s{'bufferView':%d,'type':'%.*s','componentType':%d,'count':%d}", comma,
                  sample->count, type_length, text,
                  bits == 32  ? 5126
                  : bits == 8 ? 5121
                              : 5123,
                  numbers / width);
    buffer_printf(&sample->members, "%d", sample->count++);
    while (sample->data.size % 4)
        buffer_byte(&sample->data, 0);
    return strchr(at, '>');
}

// A test that lists accessors or views itself comes first, and so wins.
static char *gltf_json(Context *ctx, const char *members, bool embed, Bytes *data) {
    Buffer empty = {.arena = ctx->arena};
    GltfSample sample = {empty, empty, empty, empty, 0};
    for (const char *c = members; *c; c++) {
        if (*c == '<' && c[1] != '/')
            c = add_accessor(&sample, c + 1);
        else
            buffer_byte(&sample.members, (uint8_t)*c);
    }
    *data = buffer_bytes(&sample.data);
    const char *uri = arena_printf(ctx->arena, ",'uri':'data:application/gltf-buffer;base64,%s'",
                                   embed ? base64(ctx, *data) : "");
    char *json = arena_printf(ctx->arena,
                              "{%s,'asset':{'version':'2.0'},'accessors':[%s],"
                              "'bufferViews':[%s],'buffers':[{'byteLength':%zu%s}]}",
                              buffer_string(&sample.members), buffer_string(&sample.accessors),
                              buffer_string(&sample.views), data->size, embed ? uri : "");
    for (char *c = json; *c; c++)
        *c = (char)(*c == '\'' ? '"' : *c);
    return json;
}

const char *gltf_text(Context *ctx, const char *members) {
    Bytes data;
    return gltf_json(ctx, members, true, &data);
}

Bytes gltf_binary(Context *ctx, const char *members) {
    Bytes data;
    const char *json = gltf_json(ctx, members, false, &data);
    int length = ((int)strlen(json) + 3) / 4 * 4;
    Buffer out = {.arena = ctx->arena};
    buffer_text(&out, "glTF");
    buffer_u32(&out, 2);
    buffer_u32(&out, (uint32_t)(28 + length + data.size));
    buffer_u32(&out, (uint32_t)length);
    buffer_printf(&out, "JSON%-*s", length, json);
    buffer_u32(&out, (uint32_t)data.size);
    buffer_add(&out, "BIN", 4);
    buffer_add(&out, data.data, data.size);
    return buffer_bytes(&out);
}

Bytes tiny_png(Context *ctx) {
    static const uint8_t pixels[] = {255, 0, 0, 0, 255, 0, 0, 0, 255, 255, 255, 255};
    Buffer png = {.arena = ctx->arena};
    stbi_write_png_to_func(stb_add_to_buffer, &png, 2, 2, 3, pixels, 6);
    return buffer_bytes(&png);
}

const char *base64(Context *ctx, Bytes bytes) {
    Buffer text = {.arena = ctx->arena};
    base64_encode(&text, bytes);
    return buffer_string(&text);
}

const char *fbx_arm(Context *ctx) {
    const char *objects =
        "Model: 1, 'Model::upper', 'LimbNode' { Properties70: { <PreRotation=0,0,0> } }\n"
        "Model: 2, 'Model::lower', 'LimbNode' { Properties70: { <Lcl Translation=0,1,0> <InheritType=2> } }\n"
        "Model: 3, 'Model::arm', 'Mesh' { }\n"
        "Geometry: 4, 'Geometry::', 'Mesh' { Vertices: [0,0,0,1,0,0,1,2,0,0,2,0] PolygonVertexIndex: [0,1,2,-4]\n"
        " LayerElementUV: 0 { MappingInformationType: 'ByPolygonVertex' UV: [0.25,0.75] UVIndex: [0,0,0,0] } }\n"
        "Deformer: 5, 'Deformer::', 'Skin' { }\n"
        "Deformer: 6, 'SubDeformer::', 'Cluster' { Indexes: [0,1] Weights: [1,1] Transform: [1,0,0,0,0,1,0,0,0,0,1,0,0,0,0,1] }\n"
        "Deformer: 7, 'SubDeformer::', 'Cluster' { Indexes: [2,3] Weights: [1,1] Transform: [1,0,0,0,0,1,0,0,0,0,1,0,0,-1,0,1] }\n"
        "Deformer: 8, 'Deformer::', 'BlendShape' { }\n"
        "Deformer: 9, 'SubDeformer::', 'BlendShapeChannel' { FullWeights: [100] }\n"
        "Geometry: 10, 'Geometry::bulge', 'Shape' { Indexes: [1] Vertices: [0,0,1] }\n"
        "Material: 11, 'Material::skin', '' { Properties70: { <DiffuseColor=0,0,1> } }\n"
        "Texture: 12, 'Texture::', '' { RelativeFilename: 'C:\\art\\skin.png' }\n"
        "Video: 13, 'Video::', 'Clip' { Content: , 'IMAGE' }\n"
        "AnimationStack: 20, 'AnimStack::bend', '' { Properties70: { <LocalStop=@1> } }\n"
        "AnimationLayer: 21, 'AnimLayer::', '' { }\n"
        "AnimationCurveNode: 22, 'AnimCurveNode::R', '' { }\n"
        "AnimationCurveNode: 23, 'AnimCurveNode::DeformPercent', '' { }\n"
        "AnimationCurve: 24, 'AnimCurve::', '' { KeyTime: [0,@0.5,@1] KeyValueFloat: [0,45,90]\n"
        " KeyAttrFlags: [264] KeyAttrDataFloat: [0,0,0,0] KeyAttrRefCount: [3] }";
    return fbx_text(
        ctx, "", replaced(ctx, objects, "IMAGE", base64(ctx, tiny_png(ctx))),
        "2>1 4>3 5>4 6>5 7>5 1>6 2>7 8>4 9>8 10>9 11>3 12>11.DiffuseColor; 13>12 21>20 "
        "22>21 23>21 22>2.Lcl Rotation; 23>9.DeformPercent; 24>22.d|Z; 24>23.d|DeformPercent;");
}

const char *gltf_arm(Context *ctx) {
    const char *members =
        "'nodes':[{'name':'upper','children':[1]},{'name':'lower','translation':[0,1,0]},"
        " {'name':'arm','mesh':0,'skin':0}],'scenes':[{'nodes':[0,2]}],"
        "'meshes':[{'primitives':[{'material':0,'indices':<SCALAR:u16 0 1 2 0 2 3>,"
        " 'attributes':{'POSITION':<VEC3 0 0 0 1 0 0 1 2 0 0 2 0>,"
        "  'TEXCOORD_0':<VEC2 .25 .25 .25 .25 .25 .25 .25 .25>,"
        "  'JOINTS_0':<VEC4:u8 0 0 0 0 0 0 0 0 1 0 0 0 1 0 0 0>,"
        "  'WEIGHTS_0':<VEC4 1 0 0 0 1 0 0 0 1 0 0 0 1 0 0 0>},"
        " 'targets':[{'POSITION':<VEC3 0 0 0 0 0 1 0 0 0 0 0 0>}]}]}],"
        "'skins':[{'joints':[0,1],'inverseBindMatrices':"
        " <MAT4 1 0 0 0 0 1 0 0 0 0 1 0 0 0 0 1  1 0 0 0 0 1 0 0 0 0 1 0 0 -1 0 1>}],"
        "'materials':[{'name':'skin','pbrMetallicRoughness':{'baseColorTexture':{'index':0}}}],"
        "'textures':[{'source':0}],'images':[{'uri':'data:image/png;base64,IMAGE'}],"
        "'animations':[{'name':'bend','channels':[{'sampler':0,'target':{'node':1,'path':'rotation'}},"
        "  {'sampler':1,'target':{'node':2,'path':'weights'}}],"
        " 'samplers':[{'input':<SCALAR 0 1>,'output':<VEC4 0 0 0 1 0 0 .70710678 .70710678>},"
        "  {'input':<SCALAR 0 1>,'output':<SCALAR 0 .9>}]}]";
    return replaced(ctx, members, "IMAGE", base64(ctx, tiny_png(ctx)));
}

bool read_sample(Context *ctx, const char *name, Bytes bytes, Scene *scene) {
    return read_source(ctx, &(Source){.path = temporary_file(ctx, name, bytes), .bytes = bytes},
                       scene);
}

vec3s vertex_at(Context *ctx, const Scene *scene, int vertex, double seconds) {
    assert_in_range(vertex, 0, scene->mesh.vertex_count - 1);
    Poser poser = poser_new(ctx->arena, scene);
    if (scene->clip_count)
        poser_seek(&poser, scene->clips, seconds * scene->clips->fps);
    return poser_vertices(&poser)[vertex];
}

static void assert_same(Context *ctx, const Scene *a, const Scene *b) {
    assert_int_equal(a->joint_count, b->joint_count);
    assert_int_equal(a->clip_count, b->clip_count);
    assert_int_equal(a->mesh.triangle_count, b->mesh.triangle_count);
    assert_memory_equal(a->mesh.triangles, b->mesh.triangles,
                        a->mesh.triangle_count * sizeof(lope_triangle));
    for (int v = 0; v < a->mesh.vertex_count; v++)
        assert_near_point(vertex_at(ctx, a, v, 0.3), vertex_at(ctx, b, v, 0.3), 1e-5);
}

Scene fbx_scene(Context *ctx, const char *text) {
    Scene scene, other;
    assert_ok(ctx, read_sample(ctx, "sample.fbx", string_bytes(text), &scene));
    for (int version = 7400; version <= 7500; version += 100) {
        assert_ok(ctx, read_sample(ctx, "sample.fbx", fbx_binary(ctx, text, version), &other));
        assert_same(ctx, &scene, &other);
    }
    return scene;
}

Scene gltf_scene(Context *ctx, const char *members) {
    Scene scene, other;
    assert_ok(ctx, read_sample(ctx, "sample.glb", gltf_binary(ctx, members), &scene));
    assert_ok(ctx, read_sample(ctx, "sample.gltf", string_bytes(gltf_text(ctx, members)), &other));
    assert_same(ctx, &scene, &other);
    return scene;
}

const char *replaced(Context *ctx, const char *text, const char *from, const char *to) {
    const char *at = strstr(text, from);
    assert_that(at, "the sample lacks \"%s\"", from);
    return arena_printf(ctx->arena, "%.*s%s%s", (int)(at - text), text, to, at + strlen(from));
}

Scene real_file(Context *ctx, const char *name) {
    Source source = {.path = corpus_path(ctx, name)};
    Scene scene;
    assert_ok(ctx, file_read(ctx, ctx->arena, source.path, &source.bytes));
    assert_ok(ctx, read_source(ctx, &source, &scene));
    return scene;
}
