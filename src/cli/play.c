// lope play: the viewer in a window, with switches between versions of the character.
#include "base/file.h"
#include "cli/commands.h"
#include "cli/report.h"
#include "cli/window.h"
#include "compile/figure.h"
#include "compile/inputs.h"
#include "compile/motion_choice.h"
#include "compile/packing.h"
#include "pack/pack.h"
#include "raster/font.h"
#include "raster/gauge.h"

// The switches, as bits of a version's number. Version 0 is what the command line asked for.
enum { OTHER_METHOD = 1, OTHER_FIGURE = 2, VERSION_COUNT = 4 };
static const float MESSAGE_SECONDS = 4;

typedef struct Play {
    Character character;
    Viewer versions[VERSION_COUNT]; // each is made when it is first shown
    int shown;
    bool hides_help;
    const char *message; // why a switch did nothing
    float message_age;   // seconds
} Play;

static bool open_with_motion(Context *ctx, const CompileOptions *options, Character *character) {
    return character_open(ctx, options, character) && character_select_motion(ctx, character);
}

static bool make_version(Context *ctx, Play *play, int version) {
    Character character = play->character, figure;
    CompileOptions switched = *character.options;
    if (version & OTHER_METHOD) {
        if (!character.scene.gait)
            return fail(ctx, ERROR_MISMATCH, "--plain is for a gait, and there is none");
        if (character.change == CHANGE_NONE)
            return fail(ctx, ERROR_MISMATCH, "switching --plain needs the source clips");
        switched.plain = !switched.plain;
        if (!open_with_motion(ctx, &switched, &character))
            return false;
    }
    FigureKind kind = figure_kind(&character, FIGURE_MESH);
    if (version & OTHER_FIGURE)
        kind =
            kind != FIGURE_MESH && character.scene.mesh.vertex_count ? FIGURE_MESH : FIGURE_STICK;
    Encoded packed;
    lope_character *loaded;
    if (!character_make_figure(ctx, &character, kind, &figure) ||
        !character_pack(ctx, &figure, ENCODING_BINARY, &packed) ||
        !packed_load(ctx, packed.bytes, &loaded))
        return false;
    lope_use_simd(loaded, true);
    void *memory = NEW(ctx->arena, char, viewer_size(loaded, MAX_VIEWER_PIXELS));
    viewer_init(&play->versions[version], loaded, memory, MAX_VIEWER_PIXELS);
    return true;
}

static bool prepare(Context *ctx, void *user) {
    Play *play = user;
    if (!make_version(ctx, play, 0))
        return false;
    report_notes(ctx);
    return true;
}

static void toggle(Context *ctx, Play *play, int which) {
    int version = play->shown ^ which;
    if (play->versions[version].character || make_version(ctx, play, version)) {
        viewer_take_over(&play->versions[version], &play->versions[play->shown]);
        play->shown = version;
    } else {
        play->message = error_line(ctx);
        play->message_age = 0;
    }
    ctx->notes.count = 0; // they would repeat the first version's
}

// Down the right-hand side: the keys that do something for this character, lit while they are on.
static void draw_help(const Play *play, const Viewer *viewer, const Canvas *canvas) {
    bool walks = viewer->has_gait, has_joints = lope_joint_count(viewer->character) > 0;
    const struct {
        const char *key, *use;
        bool offered, on;
    } lines[] = {
        {"WASD", "move", walks, false},
        {"Shift", "run", walks, false},
        {"1, 2, 3", "walk, jog, run", walks, false},
        {"drag", "look", true, false},
        {"N", "next clip", lope_clip_count(viewer->character) > !walks, false},
        {"P", "plain", walks, lope_get_gait(viewer->character).plain},
        {"F", "figure", has_joints && play->character.scene.mesh.triangle_count > 0,
         play->shown & OTHER_FIGURE},
        {"K", "skeleton", has_joints, viewer->shows_skeleton},
        {"Space", "pause", true, viewer->paused},
        {"H", "hide this", true, false},
    };
    float unit = gauge_unit(canvas), x = canvas->width - 96 * unit, y = 12 * unit;
    for (int i = 0; i < COUNT_OF(lines); i++) {
        if (!lines[i].offered || (play->hides_help && !lines[i].on))
            continue;
        y += 14 * unit;
        Label key = {x, y, 7 * unit, lines[i].on ? ACCENT_COLOUR : INK_COLOUR,
                     .alignment = ALIGN_RIGHT};
        Label use = {x + 7 * unit, y, key.size,
                     .colour = lines[i].on ? ACCENT_COLOUR : FAINT_INK_COLOUR};
        canvas_text(canvas, key, lines[i].key);
        canvas_text(canvas, use, lines[i].use);
    }
}

static void frame(Context *ctx, void *user, const WindowInput *input, const Canvas *canvas) {
    Play *play = user;
    if (input->asked[ACTION_PLAIN])
        toggle(ctx, play, OTHER_METHOD);
    if (input->asked[ACTION_FIGURE])
        toggle(ctx, play, OTHER_FIGURE);
    Viewer *viewer = &play->versions[play->shown];
    viewer->shows_skeleton ^= input->asked[ACTION_SKELETON];
    viewer->paused ^= input->asked[ACTION_PAUSE];
    play->hides_help ^= input->asked[ACTION_HELP];
    int step = input->asked[ACTION_NEXT_CLIP] - input->asked[ACTION_PREVIOUS_CLIP];
    if (!viewer->has_gait)
        step += input->asked[ACTION_RIGHT] - input->asked[ACTION_LEFT];
    if (step)
        viewer_play(viewer, viewer->clip + step);

    viewer_update(viewer, input->controls, input->seconds);
    viewer_draw(viewer, canvas);
    gauge_viewer(canvas, viewer);
    draw_help(play, viewer, canvas);
    play->message_age += input->seconds;
    if (play->message && play->message_age < MESSAGE_SECONDS) {
        float unit = gauge_unit(canvas);
        canvas_text(canvas,
                    (Label){canvas->width / 2.0f, canvas->height - 48 * unit, 9 * unit,
                            ACCENT_COLOUR, ALIGN_CENTRE, canvas->width},
                    play->message);
    }
}

bool run_play(Context *ctx, const Arguments *arguments) {
    Play play = {0};
    if (!open_with_motion(ctx, &arguments->compile, &play.character))
        return false;
    const char *title = arena_printf(ctx->arena, "%s - lope", path_name(play.character.path));
    return window_run(ctx, &(WindowApp){title, prepare, frame, &play});
}
