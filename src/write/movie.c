// Records a character for a GIF: its gait as the runtime plays it, or its clips one after another.
#include "write/pictures.h"

#include "pack/pack.h"
#include "raster/gauge.h"
#include "write/preview.h"
#include "write/recording.h"

enum {
    WIDTH = STAGE_WIDTH,
    HEIGHT = STAGE_HEIGHT,
    SAMPLES = 9 * WIDTH * HEIGHT,
    MAX_SECONDS = 60, // a longer GIF is too big to share
};
#define FRAME_SECONDS (GIF_FRAME_HUNDREDTHS / 100.0)
// Among several clips, a short loop repeats until it has had about this many seconds.
static const double MIN_CLIP_SECONDS = 2;

// The gait's demonstration: how far the stick is pushed, and for how many seconds.
static const struct {
    float push, seconds;
} GAIT_DEMO[] = {{0, 0.2f}, {PUSH_WALK, 1.9f}, {PUSH_JOG, 1.4f}, {PUSH_RUN, 1.6f}, {0, 2.1f}};

// Adjusts the floor's grid so that it looks the same after this much travel, and the GIF loops
// without a seam. Across the travel there is no such choice: the result is how far the floor must
// drift instead.
static vec3s fit_floor(Floor *floor, vec3s travel) {
    float longer = fmaxf(fabsf(travel.x), fabsf(travel.z)),
          squares = roundf(longer / floor->spacing);
    if (squares > 0)
        floor->spacing = longer / squares;
    return v3(travel.x - roundf(travel.x / floor->spacing) * floor->spacing, 0,
              travel.z - roundf(travel.z / floor->spacing) * floor->spacing);
}

// Drives the viewer through GAIT_DEMO. With no `recording` it is a dry run, and draws nothing.
static void drive_demo(Context *ctx, Viewer *viewer, const Canvas *canvas, Recording *recording) {
    View view = camera_view(&(Camera){.direction = viewer->direction, .field_of_view = 90});
    for (int part = 0; part < COUNT_OF(GAIT_DEMO); part++) {
        float push = GAIT_DEMO[part].push;
        ViewerControls along_z = {.right = view.right.z * push, .away = view.forward.z * push};
        for (int frame = 0; frame < GAIT_DEMO[part].seconds / FRAME_SECONDS; frame++) {
            viewer_update(viewer, along_z, (float)FRAME_SECONDS);
            if (recording) {
                viewer_draw(viewer, canvas);
                gauge_viewer(canvas, viewer);
                recording_add(recording, canvas);
            }
        }
        if (recording)
            progress(ctx, "filming", (part + 1.0) / COUNT_OF(GAIT_DEMO));
    }
}

static bool record_gait(Context *ctx, Bytes packed, bool outline, const Canvas *canvas,
                        Recording *recording) {
    lope_character *character;
    if (!packed_load(ctx, packed, &character))
        return false;
    Viewer viewer;
    viewer_init(&viewer, character, NEW(recording->arena, char, viewer_size(character, SAMPLES)),
                SAMPLES);
    viewer.renderer.supersampling = 3;
    viewer.renderer.outline = outline;
    viewer.direction = GAIT_DIRECTION;
    viewer.walker.idle_motion = 0; // its breath would not be where it was when the GIF starts again
    // The dry run leaves the feet as the demonstration ends, and shows how far it goes.
    drive_demo(ctx, &viewer, canvas, NULL);
    viewer.job.floor.spacing *= 2; // close grid lines flicker at a run
    fit_floor(&viewer.job.floor, v3(0, 0, viewer.walker.position.z));
    drive_demo(ctx, &viewer, canvas, recording);
    return true;
}

// Returns false if the GIF reached its longest before the clip ended.
static bool record_clip(ClipPreview *preview, const Renderer *renderer, bool alone,
                        const Canvas *canvas, Recording *recording) {
    const Clip *clip = preview->clip;
    bool loops = clip && clip->looping != LOOP_NONE;
    int steps = preview_steps(preview);
    double seconds = clip ? steps / (double)clip->fps : 0;
    int frames = max_int(1, (int)fmin(seconds / FRAME_SECONDS + 0.5, 1e9)) + (!loops && steps > 0);
    int repeats = alone || (!loops && steps > 0)
                      ? 1
                      : max_int(1, (int)(MIN_CLIP_SECONDS / (frames * FRAME_SECONDS) + 0.5));
    vec3s travel = loops ? clip->travel : v3(0, 0, 0),
          drift = fit_floor(&preview->job.floor, travel);

    for (int i = 0; i < repeats * frames; i++) {
        if (recording->frame_count * FRAME_SECONDS >= MAX_SECONDS)
            return false;
        float played = (float)(i % frames) / max_int(1, frames - !loops);
        Orbit orbit = preview_seek(preview, played * (double)steps);
        if (loops) {
            // The opening camera lags, and would end the loop elsewhere than it began. This one
            // moves with the root motion.
            lope_vec3 start = preview->framing.centre;
            orbit.target =
                (lope_vec3){start.x + travel.x * played, start.y, start.z + travel.z * played};
            preview->job.floor.origin.x = drift.x * played;
            preview->job.floor.origin.z = drift.z * played;
        }
        aim_camera(&preview->job, orbit);
        render(renderer, canvas, &preview->job);
        if (clip && !alone)
            gauge_clip(canvas, clip->name, played);
        recording_add(recording, canvas);
    }
    return true;
}

static bool record_clips(Context *ctx, const Scene *scene, bool outline, const Canvas *canvas,
                         Recording *recording) {
    PreviewFigure shown;
    if (!preview_figure(ctx, recording->arena, scene, &shown))
        return false;
    Renderer renderer = renderer_init(
        NEW(recording->arena, char, renderer_size(&shown.figure, SAMPLES)), &shown.figure, SAMPLES);
    renderer.outline = outline;
    int count = max_int(scene->clip_count, 1);
    bool fits = true;
    for (int i = 0; i < count && fits; i++) {
        Arena arena = {0};
        ClipPreview preview =
            preview_new(&arena, scene, &shown, scene->clip_count ? &scene->clips[i] : NULL);
        fits = record_clip(&preview, &renderer, count == 1, canvas, recording);
        arena_free(&arena);
        progress(ctx, "filming", (i + 1.0) / count);
    }
    if (!fits)
        note(ctx, "the GIF stops after %d seconds%s", MAX_SECONDS,
             count > 1 ? "; choose its clips with --clip" : "");
    return true;
}

bool write_gif(Context *ctx, const Scene *scene, Bytes packed, bool outline, Buffer *out) {
    if (!gif_available(ctx))
        return false;
    Arena arena = {0};
    Recording recording = {.arena = &arena};
    Canvas canvas = {NEW(&arena, uint32_t, WIDTH * HEIGHT), WIDTH, HEIGHT};
    bool ok = scene->gait ? record_gait(ctx, packed, outline, &canvas, &recording)
                          : record_clips(ctx, scene, outline, &canvas, &recording);
    ok = ok && gif_encode(ctx, &recording, out);
    arena_free(&arena);
    return ok;
}
