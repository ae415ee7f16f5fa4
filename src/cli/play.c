// lope play: the viewer in a window, with switches between variants of the character.
#include "base/file.h"
#include "cli/commands.h"
#include "cli/report.h"
#include "cli/window.h"
#include "compile/variants.h"
#include "raster/font.h"
#include "raster/gauge.h"

static const float MESSAGE_SECONDS = 4;

typedef struct Play {
    Character character;
    Viewer viewers[FIGURE_NONE + 1][2]; // by variant; each is made when it is first shown
    Variant asked, shown;
    bool hides_help;
    const char *message; // why a switch did nothing
    float message_age;   // seconds
} Play;

static Viewer *viewer_of(Play *play, Variant variant) {
    return &play->viewers[variant.figure][variant.toggles_plain];
}

static bool make_viewer(Context *ctx, Play *play, Variant variant) {
    lope_character *loaded;
    if (!variant_load(ctx, &play->character, variant, &loaded))
        return false;
    lope_use_simd(loaded, true);
    void *memory = NEW(ctx->arena, char, viewer_size(loaded, MAX_VIEWER_PIXELS));
    viewer_init(viewer_of(play, variant), loaded, memory, MAX_VIEWER_PIXELS);
    viewer_add_course(viewer_of(play, variant));
    return true;
}

static bool prepare(Context *ctx, void *user) {
    Play *play = user;
    if (!make_viewer(ctx, play, play->shown))
        return false;
    viewer_of(play, play->shown)->renderer.outline = play->character.options->outline;
    report_notes(ctx);
    return true;
}

static bool has_several_figures(const Play *play) {
    return play->character.scene.joint_count && play->character.scene.mesh.triangle_count;
}

static FigureKind next_figure(FigureKind figure) {
    return figure == FIGURE_MESH       ? FIGURE_LIKENESS
           : figure == FIGURE_LIKENESS ? FIGURE_STICK
                                       : FIGURE_MESH;
}

static void show_variant(Context *ctx, Play *play, Variant variant) {
    if (viewer_of(play, variant)->character || make_viewer(ctx, play, variant)) {
        viewer_take_over(viewer_of(play, variant), viewer_of(play, play->shown));
        play->shown = variant;
    } else {
        play->message = error_line(ctx);
        play->message_age = 0;
    }
    ctx->notes.count = 0; // they would repeat the first variant's
}

// Down the right-hand side: the keys that do something for this character, lit while they are on.
static void draw_help(const Play *play, const Viewer *viewer, const Canvas *canvas) {
    static const char *const FIGURES[] = {[FIGURE_LIKENESS] = "likeness",
                                          [FIGURE_STICK] = "stick figure",
                                          [FIGURE_MESH] = "mesh",
                                          [FIGURE_NONE] = "bones"};
    bool walks = viewer->has_gait, has_joints = lope_joint_count(viewer->character) > 0;
    const struct {
        const char *key, *use;
        bool offered, on;
    } lines[] = {
        {"WASD", "move", walks, false},
        {"Shift", "run", walks, false},
        {"1, 2, 3", "walk, jog, run", walks, false},
        {"Space", "jump", walks, false},
        {"C", "crouch", walks, false},
        {"Q", "strafe", walks, false},
        {"E", "reach", walks, false},
        {"drag", "look", true, false},
        {"N", "next clip", lope_clip_count(viewer->character) > !walks, false},
        {"P", "plain", walks, lope_get_gait(viewer->character).plain},
        {"F", FIGURES[play->shown.figure], has_several_figures(play),
         play->shown.figure != play->asked.figure},
        {"O", "outline", true, viewer->renderer.outline},
        {"K", "skeleton", has_joints, viewer->shows_skeleton},
        {walks ? "Enter" : "Space", "pause", true, viewer->paused},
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
        show_variant(ctx, play, (Variant){play->shown.figure, !play->shown.toggles_plain});
    if (input->asked[ACTION_FIGURE] && has_several_figures(play))
        show_variant(ctx, play,
                     (Variant){next_figure(play->shown.figure), play->shown.toggles_plain});
    Viewer *viewer = viewer_of(play, play->shown);
    viewer->renderer.outline ^= input->asked[ACTION_OUTLINE];
    viewer->shows_skeleton ^= input->asked[ACTION_SKELETON];
    viewer->paused ^= input->asked[ACTION_PAUSE];
    play->hides_help ^= input->asked[ACTION_HELP];
    int step = input->asked[ACTION_NEXT_CLIP] - input->asked[ACTION_PREVIOUS_CLIP];
    if (!viewer->has_gait) {
        step += input->asked[ACTION_RIGHT] - input->asked[ACTION_LEFT];
        viewer->paused ^= input->asked[ACTION_JUMP];
    }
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
    if (!variants_open(ctx, &arguments->compile, &play.character, &play.asked))
        return false;
    play.shown = play.asked;
    const char *title = arena_printf(ctx->arena, "%s - lope", path_name(play.character.path));
    return window_run(ctx, &(WindowApp){title, prepare, frame, &play});
}
