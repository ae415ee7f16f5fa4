// Reads a folder of the text files that fbx-extract writes: X.obj and X_skin.txt for each mesh,
// C_skel.txt with the world pose of every bone for each clip, and perhaps C_hierarchy.txt.
#include "read/extract/extract.h"

#include "base/file.h"
#include "base/text.h"
#include "read/import/weights.h"
#include "read/obj/parse.h"

#include <stdlib.h>
#include <string.h>

enum { EXTRACT_FPS = 30 }; // the files hold no rate
static const float METRES_PER_UNIT = 0.01f;
static const char SKELETON[] = "_skel.txt", HIERARCHY[] = "_hierarchy.txt", SKIN[] = "_skin.txt";

typedef struct ExtractReader {
    Context *ctx;
    Arena *arena; // temporary
    const char *folder;
    const char **names;
    int name_count;

    int joint_count;
    Joint *joints;
    int *joint_of_bone;          // joints come after their parents, which the files' bones need not
    const char *bone_count_file; // the first file to give a bone count, or NULL
    LIST(Clip) clips;
    ObjText obj;
    ImportMesh skin; // the weights of all the meshes, with a bind for each joint
    bool has_bad_weight;
    const char *skin_file; // the first with a bad weight, or else the latest
} ExtractReader;

// Reads one open file, whose name without its suffix is `stem`.
typedef bool ExtractFileParser(ExtractReader *reader, Scanner *in, const char *stem);

// `name` without `suffix`, or NULL if it does not end so.
static const char *without_suffix(Arena *arena, const char *name, const char *suffix) {
    size_t length = strlen(name), suffix_length = strlen(suffix);
    if (length < suffix_length || !text_equal_any_case(name + length - suffix_length, suffix))
        return NULL;
    return arena_string(arena, name, length - suffix_length);
}

static bool read_file(ExtractReader *reader, const char *name, const char *stem,
                      ExtractFileParser *read) {
    Arena text = {0};
    Scanner in;
    const char *path = arena_printf(&text, "%s/%s", reader->folder, name);
    bool ok = scanner_open(reader->ctx, &text, path, &in) && read(reader, &in, stem);
    arena_free(&text);
    return ok || fail_in(reader->ctx, name);
}

static bool read_each(ExtractReader *reader, const char *suffix, ExtractFileParser *read) {
    for (int i = 0; i < reader->name_count; i++) {
        const char *stem = without_suffix(reader->arena, reader->names[i], suffix);
        if (stem && !read_file(reader, reader->names[i], stem, read))
            return false;
    }
    return true;
}

static bool read_header(Scanner *in, int *counts, int count) {
    scan_line(in);
    for (int i = 0; i < count; i++)
        if (!scan_integer(in, &counts[i]))
            return false;
    return true;
}

// The first file to give a number of bones makes that many roots; the others must agree.
static bool expect_bones(ExtractReader *reader, int count, const char *stem) {
    Context *ctx = reader->ctx;
    if (reader->bone_count_file && count != reader->joint_count)
        return fail(ctx, ERROR_DAMAGED,
                    "has %d bones, but %s has %d; keep one character in a folder", count,
                    reader->bone_count_file, reader->joint_count);
    if (reader->bone_count_file)
        return true;
    if (count < 1 || count > MAX_JOINTS)
        return fail(ctx, count < 1 ? ERROR_DAMAGED : ERROR_LIMIT,
                    "has %d bones; the limit is 1 to %d", count, MAX_JOINTS);
    reader->bone_count_file = stem;
    reader->joint_count = count;
    reader->joints = NEW(ctx->arena, Joint, count);
    reader->joint_of_bone = NEW(reader->arena, int, count);
    for (int j = 0; j < count; j++) {
        reader->joints[j] =
            (Joint){arena_printf(ctx->arena, "bone%d", j), NO_JOINT, TRANSFORM_IDENTITY};
        reader->joint_of_bone[j] = j;
    }
    return true;
}

// A topological sort: each sweep adds the bones whose parents are in already.
static bool order_joints(ExtractReader *reader, const Joint *bones) {
    int count = reader->joint_count, sorted = 0, *joint_of = reader->joint_of_bone;
    for (int bone = 0; bone < count; bone++)
        joint_of[bone] = NO_JOINT;
    for (int before = -1; sorted > before;) {
        before = sorted;
        for (int bone = 0; bone < count; bone++) {
            int parent = bones[bone].parent;
            if (joint_of[bone] != NO_JOINT || (parent != NO_JOINT && joint_of[parent] == NO_JOINT))
                continue;
            reader->joints[sorted].name = bones[bone].name;
            reader->joints[sorted].parent = parent == NO_JOINT ? NO_JOINT : joint_of[parent];
            joint_of[bone] = sorted++;
        }
    }
    return sorted == count ||
           fail(reader->ctx, ERROR_DAMAGED, "its parents form a cycle; extract it again");
}

static bool read_hierarchy(ExtractReader *reader, Scanner *in, const char *stem) {
    bool is_first = !reader->bone_count_file; // each clip has a copy
    int count;
    if (!read_header(in, &count, 1) || !expect_bones(reader, count, stem))
        return false;
    Joint *bones = NEW(reader->arena, Joint, count);
    for (int i = 0; i < count; i++) {
        int bone, parent;
        scan_line(in);
        if (!scan_integer(in, &bone) || !scan_integer(in, &parent))
            return false;
        if (bone < 0 || bone >= count || bones[bone].name || parent < NO_JOINT || parent >= count)
            return scan_fail(in, ERROR_DAMAGED, "bone %d with parent %d does not fit a list of %d",
                             bone, parent, count);
        scan_skip_word(in); // the order of Euler angles, which other files use
        bones[bone] = (Joint){.name = scan_name(in, reader->ctx->arena, ""), .parent = parent};
    }
    return !is_first || order_joints(reader, bones);
}

static bool read_pose(const ExtractReader *reader, Scanner *in, Transform *pose) {
    scan_line(in);
    for (int bone = 0; bone < reader->joint_count; bone++) {
        Transform world = TRANSFORM_IDENTITY;
        if (!scan_floats(in, world.rotation.raw, 4) || !scan_floats(in, world.translation.raw, 3))
            return false;
        world.rotation = glms_quat_normalize(world.rotation);
        world.translation = glms_vec3_scale(world.translation, METRES_PER_UNIT);
        pose[reader->joint_of_bone[bone]] = world;
    }
    // World to local transforms, children first, so that each parent is still in world space.
    for (int j = reader->joint_count - 1; j >= 0; j--) {
        if (reader->joints[j].parent == NO_JOINT)
            continue;
        const Transform *parent = &pose[reader->joints[j].parent];
        versors inverse = glms_quat_conjugate(parent->rotation);
        pose[j].rotation = glms_quat_mul(inverse, pose[j].rotation);
        pose[j].translation =
            glms_quat_rotatev(inverse, glms_vec3_sub(pose[j].translation, parent->translation));
    }
    return !scan_more(in) || scan_expected(in, "the line's end after its last bone");
}

static bool read_clip(ExtractReader *reader, Scanner *in, const char *stem) {
    Context *ctx = reader->ctx;
    int header[2]; // frames, bones
    if (!read_header(in, header, 2) || !expect_bones(reader, header[1], stem))
        return false;
    int frames = header[0], found = max_int(scan_count_lines(*in) - 1, 0);
    if (frames < 1 || frames > MAX_FRAMES)
        return fail(ctx, frames < 1 ? ERROR_DAMAGED : ERROR_LIMIT,
                    "has %d frames; the limit is 1 to %d", frames, MAX_FRAMES);
    if (found != frames)
        return fail(ctx, ERROR_DAMAGED,
                    "should have %d frames after its bind pose, but has %d; extract it again",
                    frames, found);
    if (reader->clips.count == MAX_CLIPS)
        return fail(ctx, ERROR_LIMIT, "is past the limit of %d clips", MAX_CLIPS);
    size_t joints = (size_t)reader->joint_count;
    Transform *bind = arena_new(ctx->arena, (size_t)frames + 1, joints * sizeof *bind);
    for (size_t line = 0; line <= (size_t)frames; line++)
        if (!read_pose(reader, in, bind + line * joints))
            return false;
    for (size_t j = 0; j < joints && !reader->clips.count; j++)
        reader->joints[j].rest = bind[j];
    LIST_ADD(ctx->arena, reader->clips,
             (Clip){.name = text_decode(ctx->arena, string_bytes(stem)),
                    .frame_count = frames,
                    .fps = EXTRACT_FPS,
                    .poses = bind + joints});
    return true;
}

// Whether a word is how C++ prints NaN or infinity.
static bool is_not_finite(const char *word) {
    word += *word == '-';
    return text_starts_any_case(word, "nan") || text_starts_any_case(word, "inf");
}

static bool read_weights(ExtractReader *reader, Scanner *in) {
    int vertex = reader->skin.vertex_count++, count;
    scan_line(in);
    if (!scan_integer(in, &count))
        return false;
    for (int i = 0, bone; i < count; i++) {
        float weight = NAN;
        if (!scan_integer(in, &bone))
            return false;
        if (scan_more(in) && is_not_finite(in->at))
            scan_skip_word(in);
        else if (!scan_floats(in, &weight, 1))
            return false;
        int joint = bone >= 0 && bone < reader->joint_count ? reader->joint_of_bone[bone] : -1;
        reader->has_bad_weight |= joint < 0 || !(weight >= 0);
        LIST_ADD(reader->arena, reader->skin.weights, (ImportWeight){vertex, joint, weight});
    }
    return true;
}

static int compare_weights(const void *first, const void *second) {
    const ImportWeight *a = first, *b = second;
    if (a->vertex != b->vertex)
        return a->vertex - b->vertex;
    return a->weight != b->weight ? (a->weight < b->weight ? 1 : -1) : a->bind - b->bind;
}

// Mends the weights, and gives them to the mesh normalised, the heaviest first.
static bool add_influences(ExtractReader *reader, Mesh *mesh) {
    ImportMesh *skin = &reader->skin;
    skin->positions = reader->obj.positions.items;
    for (int j = 0; j < reader->joint_count; j++)
        LIST_ADD(reader->arena, skin->binds, (ImportBind){j, AFFINE_IDENTITY});
    Import import = {
        .ctx = reader->ctx, .arena = reader->arena, .meshes = {.items = skin, .count = 1}};
    if (!import_mend_weights(&import))
        return fail_in(reader->ctx, reader->skin_file);
    const ImportWeight *weights = skin->weights.items;
    int count = skin->weights.count;
    if (count)
        qsort(skin->weights.items, (size_t)count, sizeof *weights, compare_weights);
    mesh->first_influence = NEW(reader->ctx->arena, int, skin->vertex_count + 1);
    mesh->influences = NEW(reader->ctx->arena, Influence, count);
    for (int v = 0, end = 0; v < skin->vertex_count; v++) {
        double total = 0;
        for (; end < count && weights[end].vertex == v; end++)
            total += weights[end].weight;
        for (int w = mesh->first_influence[v]; w < end; w++)
            mesh->influences[w] = (Influence){weights[w].bind, (float)(weights[w].weight / total)};
        mesh->first_influence[v + 1] = end;
    }
    return true;
}

static bool read_skin(ExtractReader *reader, Scanner *in, const char *stem) {
    int header[2]; // vertices, bones
    int vertices = reader->obj.positions.count - reader->skin.vertex_count;
    if (!read_header(in, header, 2) || !expect_bones(reader, header[1], stem))
        return false;
    if (header[0] != vertices)
        return fail(reader->ctx, ERROR_DAMAGED,
                    "has weights for %d vertices, but its mesh has %d; extract both "
                    "again",
                    header[0], vertices);
    for (int v = 0; v < vertices; v++)
        if (!read_weights(reader, in))
            return false;
    return true;
}

static bool read_geometry(ExtractReader *reader, Scanner *in, const char *stem) {
    return obj_parse(in, text_decode(reader->arena, string_bytes(stem)), &reader->obj);
}

static bool read_mesh(ExtractReader *reader, const char *name, const char *stem) {
    const char *skin = arena_printf(reader->arena, "%s%s", stem, SKIN);
    for (int i = 0; i < reader->name_count; i++) {
        if (!text_equal_any_case(reader->names[i], skin))
            continue;
        if (!reader->has_bad_weight)
            reader->skin_file = reader->names[i];
        return read_file(reader, name, stem, read_geometry) &&
               read_file(reader, reader->names[i], stem, read_skin);
    }
    note(reader->ctx, "skipped %s, which has no %s", name, skin);
    return true;
}

static bool read_meshes(ExtractReader *reader, Mesh *mesh) {
    Context *ctx = reader->ctx;
    for (int i = 0; i < reader->name_count; i++) {
        const char *stem = without_suffix(reader->arena, reader->names[i], ".obj");
        if (stem && !read_mesh(reader, reader->names[i], stem))
            return false;
    }
    vec3s *positions = reader->obj.positions.items;
    for (int v = 0; v < reader->obj.positions.count; v++)
        positions[v] = glms_vec3_scale(positions[v], METRES_PER_UNIT);
    const char *path = arena_printf(reader->arena, "%s/%s", reader->folder, reader->names[0]);
    if (positions && !obj_mesh(ctx, &reader->obj, path, mesh))
        return false;
    return add_influences(reader, mesh);
}

bool is_extract_folder(Context *ctx, const char *folder) {
    const char **names;
    int count = 0;
    bool found = false;
    if (folder_list(ctx, folder, &names, &count))
        for (int i = 0; i < count && !found; i++)
            found = without_suffix(ctx->arena, names[i], SKELETON) != NULL;
    return found;
}

bool read_extract(Context *ctx, const char *folder, Scene *scene) {
    Arena arena = {0};
    ExtractReader reader = {
        .ctx = ctx, .arena = &arena, .folder = folder, .obj = {.arena = &arena}};
    *scene = (Scene){.has_bind_pose = true};
    bool ok = folder_list(ctx, folder, &reader.names, &reader.name_count) &&
              read_each(&reader, HIERARCHY, read_hierarchy);
    if (ok && !reader.bone_count_file)
        note(ctx,
             "there is no *%s, so every bone is a root: clips play, but a gait or a stick "
             "figure needs that file",
             HIERARCHY);
    ok = ok && read_each(&reader, SKELETON, read_clip) &&
         (reader.clips.count ||
          fail(ctx, ERROR_FILE, "has no *%s; extract a clip into it", SKELETON)) &&
         read_meshes(&reader, &scene->mesh);
    scene->joints = reader.joints;
    scene->joint_count = reader.joint_count;
    scene->clips = reader.clips.items;
    scene->clip_count = reader.clips.count;
    arena_free(&arena);
    return ok;
}
