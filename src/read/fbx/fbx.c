// Reads FBX 7.x: the file's axes, unit and clock, and then its objects into an Import.
#include "read/fbx/fbx.h"

#include "read/fbx/ascii.h"
#include "read/fbx/binary.h"
#include "read/fbx/meshes.h"
#include "read/fbx/takes.h"
#include "read/import/bake.h"

// FBX counts time in ticks. Files from 2020 on may opt in to a coarser one.
static double ticks_per_second(const FbxTree *tree) {
    const double fine = 46186158000, coarse = 141120000, fine_code = 127;
    const FbxRecord *header = fbx_child(tree->root, "FBXHeaderExtension");
    const FbxRecord *choice = fbx_child(fbx_child(header, "OtherFlags"), "TCDefinition");
    if (choice && fbx_number(fbx_child(header, "FBXHeaderVersion"), 0, 0) >= 1004)
        return fbx_number(choice, 0, 0) == fine_code ? fine : coarse;
    return tree->version < 8000 ? fine : coarse;
}

// Frames per second, from the TimeMode enumeration.
static double frame_rate(const FbxObject *settings) {
    enum { CUSTOM = 14 };
    static const double rates[] = {30,         120,        100,        60, 50,   48,         30, 30,
                                   30 / 1.001, 30 / 1.001, 25,         24, 1000, 24 / 1.001, 24, 96,
                                   72,         60 / 1.001, 120 / 1.001};
    int mode = max_int(import_index(fbx_get(settings, "TimeMode", 0), COUNT_OF(rates)), 0);
    double custom = fbx_get(settings, "CustomFrameRate", 0);
    return mode == CUSTOM && custom >= 0.01 && custom <= 1000 ? custom : rates[mode];
}

// The file names its axes to the right, up and toward the viewer, and its unit in centimetres.
static Affine to_world(const FbxObject *settings) {
    static const char *const names[3][2] = {
        {"CoordAxis", "CoordAxisSign"}, {"UpAxis", "UpAxisSign"}, {"FrontAxis", "FrontAxisSign"}};
    double metres = fbx_get(settings, "UnitScaleFactor", 1) / 100;
    metres = metres > 1e-9 && metres < 1e9 ? metres : 0.01;
    Affine axes = {0};
    for (int row = 0; row < 3; row++) {
        int axis = max_int(import_index(fbx_get(settings, names[row][0], row), 3), 0);
        axes.m[row][axis] = fbx_get(settings, names[row][1], 1) < 0 ? -metres : metres;
    }
    return affine_is_singular(axes) ? affine_scaling(metres, metres, metres) : axes;
}

static bool import_fbx(Import *import, const Source *source) {
    Fbx fbx = {.import = import, .source = source};
    bool parsed = fbx_is_binary(source->bytes) ? fbx_parse_binary(import, source->bytes, &fbx.tree)
                                               : fbx_parse_text(import, source->bytes, &fbx.tree);
    FbxModels models;
    if (!parsed || !fbx_link_objects(&fbx) || !fbx_read_models(&fbx, &models))
        return false;
    FbxObject settings = {.record = fbx_child(fbx.tree.root, "GlobalSettings")};
    import->to_world = to_world(&settings);
    fbx.ticks_per_second = ticks_per_second(&fbx.tree);
    for (int i = 0; i < fbx.object_count; i++)
        if (fbx.objects[i].model && !fbx_read_mesh(&fbx, &fbx.objects[i]))
            return false;
    return fbx_read_takes(&fbx, models, frame_rate(&settings));
}

bool read_fbx(Context *ctx, const Source *source, Scene *scene) {
    return import_read(ctx, source, import_fbx, scene);
}
