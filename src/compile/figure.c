// Chooses the kind of figure and the number of faces, and has them made.
#include "compile/figure.h"

#include "compile/textures.h"
#include "figure/figure.h"
#include "figure/props.h"
#include "pack/pack.h"
#include "scene/motion.h"
#include "scratch/adapt.h"
#include "scratch/cost.h"

enum { ALL_FACES = MAX_FACES };

// The figure that the other options imply.
static FigureKind implied_kind(const CompileOptions *options, FigureKind usual) {
    if (options->moves)
        return FIGURE_LIKENESS;
    if (usual == FIGURE_LIKENESS && options->codec == CODEC_DELTA)
        usual = FIGURE_STICK; // which pays for every vertex in every frame
    if (options->keep.count)
        return usual == FIGURE_LIKENESS ? FIGURE_LIKENESS : FIGURE_STICK;
    return options->faces ? FIGURE_MESH : usual;
}

FigureKind figure_kind(const Character *character, FigureKind usual) {
    const CompileOptions *options = character->options;
    FigureKind kind = options->figure ? options->figure : implied_kind(options, usual);
    bool needs_mesh = kind == FIGURE_MESH || kind == FIGURE_LIKENESS;
    return needs_mesh && !character->scene.mesh.vertex_count ? FIGURE_STICK : kind;
}

static int face_limit(const CompileOptions *options, int usual) {
    int faces = options->faces ? options->faces : usual;
    return options->max_faces ? min_int(faces, options->max_faces) : faces;
}

// A mesh that is kept whole is the source's, props and all, unless the options choose among them.
// A prop that is kept on a pen figure is one that is wanted.
static bool choose_props(Context *ctx, Character *figure, bool is_for_pen) {
    const CompileOptions *options = figure->options;
    if (!is_for_pen && !options->props.count)
        return true;
    const char *option = options->props.count ? "--prop" : "--keep";
    Strings wanted = options->props.count ? options->props : options->keep;
    int faces = figure->scene.mesh.triangle_count;
    if (!figure_choose_props(ctx, &figure->scene, option, wanted.items, wanted.count))
        return false;
    if (figure->scene.mesh.triangle_count != faces)
        character_mark(figure, CHANGE_CONTENT);
    return true;
}

static bool draw_with_pen(Context *ctx, Character *figure, FigureKind kind) {
    const CompileOptions *options = figure->options;
    Scene *scene = &figure->scene;
    int moves = options->moves ? options->moves : DEFAULT_MOVES;
    if (!(kind == FIGURE_STICK
              ? figure_stick(ctx, scene, options->keep.items, options->keep.count)
              : figure_likeness(ctx, scene, moves, options->keep.items, options->keep.count)))
        return false;
    if (scene->mesh.line_count) // else there were no bones to draw
        character_mark(figure, CHANGE_CONTENT);
    return true;
}

static bool draw_once(Context *ctx, Character *figure, FigureKind kind, bool shows_one_prop) {
    if (figure->is_drawn)
        return true;
    figure->is_drawn = true;
    bool reads_textures = kind == FIGURE_MESH || kind == FIGURE_LIKENESS;
    if (!reads_textures || figure->options->texture.kind == TEXTURE_NONE)
        character_drop_textures(ctx, figure);
    bool is_pen = kind == FIGURE_STICK || kind == FIGURE_LIKENESS;
    if (!choose_props(ctx, figure, shows_one_prop) ||
        (is_pen && !figure->scene.mesh.line_count && !draw_with_pen(ctx, figure, kind)))
        return false;
    if (kind == FIGURE_LIKENESS) // of the faces that it keeps
        character_drop_textures(ctx, figure);
    return true;
}

bool character_draw(Context *ctx, const Character *character, FigureKind kind, Character *drawn) {
    *drawn = *character;
    return draw_once(ctx, drawn, kind, kind == FIGURE_LIKENESS) || fail_in(ctx, character->path);
}

static bool replace_mesh(Context *ctx, Character *figure, FigureKind kind, int faces) {
    Scene *scene = &figure->scene;
    if (kind == FIGURE_NONE && scene->joint_count && scene->mesh.vertex_count) {
        figure_none(ctx, scene);
        character_mark(figure, CHANGE_CONTENT);
    }
    int before = scene->mesh.triangle_count;
    if (faces != ALL_FACES && !figure_limit_faces(ctx, scene, faces))
        return false;
    if (scene->mesh.triangle_count != before)
        character_mark(figure, CHANGE_CONTENT);
    return validate_step(ctx, scene);
}

bool character_make_figure(Context *ctx, const Character *character, FigureKind kind,
                           Character *figure) {
    return character_draw(ctx, character, kind, figure) &&
           (replace_mesh(ctx, figure, kind, face_limit(character->options, ALL_FACES)) ||
            fail_in(ctx, character->path));
}

// Whether Scratch's scripts can read a packed input as it stands.
static bool scratch_reads_input(const Character *figure) {
    const Scene *scene = &figure->scene;
    if (figure->stored.encoding == ENCODING_TIGHT && string_has_joint_scales(figure->stored.bytes))
        return false;
    if (figure->options->codec == CODEC_DELTA)
        return true;
    for (int c = 1; c < scene->clip_count; c++)
        if (!scene->clips[c].positions != !scene->clips[0].positions)
            return false;
    return !scene_has_scale(scene);
}

// Sets `affordable` to the faces that a frame has time for, which may be fewer than there are.
static bool make_adapted(Context *ctx, Character *figure, FigureKind kind, int faces,
                         int *affordable) {
    if (!replace_mesh(ctx, figure, kind, faces))
        return false;
    AdaptOptions how = {
        .keeps_frame_rate = figure->options->fps > 0,
        .is_delta = figure->options->codec == CODEC_DELTA,
        .keeps_shape = kind == FIGURE_LIKENESS,
        .is_packed = figure->change == CHANGE_NONE,
    };
    *affordable = figure->scene.mesh.triangle_count;
    if (how.is_packed && scratch_reads_input(figure))
        return true;
    character_mark(figure, CHANGE_CONTENT);
    Adapted adapted;
    if (!scratch_adapt(ctx, &figure->scene, how, &adapted))
        return false;
    *affordable = adapted.faces;
    figure->rig_error = adapted.moved;
    return validate_step(ctx, &figure->scene);
}

bool character_make_scratch_figure(Context *ctx, const Character *character, FigureKind kind,
                                   Character *figure) {
    Character drawn = *character;
    character_drop_textures(ctx, &drawn);
    if (!draw_once(ctx, &drawn, kind, kind != FIGURE_STICK))
        return fail_in(ctx, character->path);
    int first_note = ctx->notes.count, faces;
    *figure = drawn;
    if (!make_adapted(ctx, figure, kind, face_limit(character->options, SCRATCH_FACES), &faces))
        return fail_in(ctx, character->path);
    if (faces == figure->scene.mesh.triangle_count)
        return true;

    // What the rig costs is known only now, so start again from the whole mesh.
    ctx->notes.count = first_note;
    note(
        ctx,
        "Scratch: there is time for only %d faces in a frame; --faces %d or more keeps that many anyway",
        faces, SCRATCH_FACES + 1);
    *figure = drawn;
    return make_adapted(ctx, figure, kind, faces, &faces) || fail_in(ctx, character->path);
}
