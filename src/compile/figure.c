// Chooses the kind of figure and the number of faces, and has them made.
#include "compile/figure.h"

#include "figure/figure.h"
#include "pack/pack.h"
#include "scene/motion.h"
#include "scratch/adapt.h"
#include "scratch/cost.h"

enum { ALL_FACES = MAX_FACES };

FigureKind figure_kind(const Character *character, FigureKind usual) {
    const CompileOptions *options = character->options;
    FigureKind kind = options->figure       ? options->figure
                      : options->keep.count ? FIGURE_STICK
                      : options->faces      ? FIGURE_MESH
                                            : usual;
    return kind == FIGURE_MESH && !character->scene.mesh.vertex_count ? FIGURE_STICK : kind;
}

static int face_limit(const CompileOptions *options, int usual) {
    int faces = options->faces ? options->faces : usual;
    return options->max_faces ? min_int(faces, options->max_faces) : faces;
}

static bool replace_mesh(Context *ctx, Character *figure, FigureKind kind, int faces) {
    Scene *scene = &figure->scene;
    const Strings *keep = &figure->options->keep;
    if (kind == FIGURE_NONE && scene->joint_count && scene->mesh.vertex_count) {
        figure_none(ctx, scene);
        character_mark(figure, CHANGE_CONTENT);
    } else if (kind == FIGURE_STICK && !scene->mesh.line_count) {
        if (!figure_stick(ctx, scene, keep->items, keep->count))
            return false;
        if (scene->mesh.line_count) // else there were no bones to draw
            character_mark(figure, CHANGE_CONTENT);
    }
    const lope_triangle *before = scene->mesh.triangles;
    if (faces != ALL_FACES && !figure_limit_faces(ctx, scene, faces))
        return false;
    if (scene->mesh.triangles != before)
        character_mark(figure, CHANGE_CONTENT);
    return step_is_sound(ctx, scene);
}

bool character_make_figure(Context *ctx, const Character *character, FigureKind kind,
                           Character *figure) {
    *figure = *character;
    return replace_mesh(ctx, figure, kind, face_limit(character->options, ALL_FACES)) ||
           fail_in(ctx, character->path);
}

// Whether Scratch's scripts can read a packed input as it stands.
static bool scratch_reads_input(const Character *figure) {
    const Scene *scene = &figure->scene;
    if (figure->input.encoding == ENCODING_TIGHT && string_has_joint_scales(figure->input.bytes))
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
        .is_packed = figure->change == CHANGE_NONE,
    };
    *affordable = figure->scene.mesh.triangle_count;
    if (how.is_packed && scratch_reads_input(figure))
        return true;
    character_mark(figure, CHANGE_CONTENT);
    return scratch_adapt(ctx, &figure->scene, how, affordable) &&
           step_is_sound(ctx, &figure->scene);
}

bool character_make_scratch_figure(Context *ctx, const Character *character, FigureKind kind,
                                   Character *figure) {
    int first_note = ctx->notes.count, faces;
    *figure = *character;
    if (!make_adapted(ctx, figure, kind, face_limit(character->options, SCRATCH_FACES), &faces))
        return fail_in(ctx, character->path);
    if (faces == figure->scene.mesh.triangle_count)
        return true;

    // What the rig costs is known only now, so start again from the whole mesh.
    ctx->notes.count = first_note;
    note(ctx,
         "Scratch: there is time for only %d faces in a frame; past --faces %d, lope keeps all",
         faces, SCRATCH_FACES);
    *figure = *character;
    return make_adapted(ctx, figure, kind, faces, &faces) || fail_in(ctx, character->path);
}
