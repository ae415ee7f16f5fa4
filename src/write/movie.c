// Films a character for a GIF: its gait as the runtime plays it, or its clips one after another.
#include "write/pictures.h"

#include "pack/pack.h"
#include "raster/gauge.h"
#include "write/reel.h"
#include "write/take.h"

enum {
    WIDTH = STAGE_WIDTH,
    HEIGHT = STAGE_HEIGHT,
    SAMPLES = 9 * WIDTH * HEIGHT,
    LONGEST_FILM = 60, // seconds; a GIF of more is too big to share
};
#define FRAME_SECONDS (REEL_FRAME_HUNDREDTHS / 100.0)
// Among several clips, a short loop repeats until it has had about this many seconds.
static const double LEAST_TURN = 2;

// The gait's story: how far the stick is pushed, and for how many seconds.
static const struct {
    float push, seconds;
} STORY[] = {{0, 0.2f}, {PUSH_WALK, 1.9f}, {PUSH_JOG, 1.4f}, {PUSH_RUN, 1.6f}, {0, 2.1f}};

// Adjusts the marks so that they look the same after this much travel, and the film has no seam.
// Across the travel there is no such choice: the result is how far the floor must drift instead.
static vec3s fit_floor(Floor *floor, vec3s travel) {
    float longer = fmaxf(fabsf(travel.x), fabsf(travel.z)), marks = roundf(longer / floor->spacing);
    if (marks > 0)
        floor->spacing = longer / marks;
    return v3(travel.x - roundf(travel.x / floor->spacing) * floor->spacing, 0,
              travel.z - roundf(travel.z / floor->spacing) * floor->spacing);
}

// Without a film it is only rehearsed.
static void tell_story(Context *ctx, Viewer *viewer, const Canvas *canvas, Reel *reel) {
    View view = camera_view(&(Camera){.direction = viewer->direction, .field_of_view = 90});
    for (int part = 0; part < COUNT_OF(STORY); part++) {
        float push = STORY[part].push;
        Controls along_z = {.right = view.right.z * push, .away = view.forward.z * push};
        for (int frame = 0; frame < STORY[part].seconds / FRAME_SECONDS; frame++) {
            viewer_update(viewer, along_z, (float)FRAME_SECONDS);
            if (reel) {
                viewer_draw(viewer, canvas);
                gauge_viewer(canvas, viewer);
                reel_add(reel, canvas);
            }
        }
        if (reel)
            progress(ctx, "filming", (part + 1.0) / COUNT_OF(STORY));
    }
}

static bool film_gait(Context *ctx, Bytes packed, const Canvas *canvas, Reel *reel) {
    lope_character *character;
    if (!packed_load(ctx, packed, &character))
        return false;
    Viewer viewer;
    viewer_init(&viewer, character, NEW(reel->arena, char, viewer_size(character, SAMPLES)),
                SAMPLES);
    viewer.studio.finest = 3;
    viewer.direction = GAIT_DIRECTION;
    // The rehearsal leaves the feet as the story does, and shows how far it goes.
    tell_story(ctx, &viewer, canvas, NULL);
    viewer.shot.floor.spacing *= 2; // close marks flicker at a run
    fit_floor(&viewer.shot.floor, v3(0, 0, viewer.walker.position.z));
    tell_story(ctx, &viewer, canvas, reel);
    return true;
}

// False if the film ran out before the clip did.
static bool film_take(Take *take, const Studio *studio, bool alone, const Canvas *canvas,
                      Reel *reel) {
    const Clip *clip = take->clip;
    bool loops = clip && clip->looping != LOOP_NONE;
    int steps = take_steps(take);
    double seconds = clip ? steps / (double)clip->fps : 0;
    int frames = max_int(1, (int)fmin(seconds / FRAME_SECONDS + 0.5, 1e9)) + (!loops && steps > 0);
    int laps = alone || (!loops && steps > 0)
                   ? 1
                   : max_int(1, (int)(LEAST_TURN / (frames * FRAME_SECONDS) + 0.5));
    vec3s travel = loops ? clip->travel : v3(0, 0, 0), drift = fit_floor(&take->shot.floor, travel);

    for (int i = 0; i < laps * frames; i++) {
        if (reel->frame_count * FRAME_SECONDS >= LONGEST_FILM)
            return false;
        float played = (float)(i % frames) / max_int(1, frames - !loops);
        Orbit orbit = take_seek(take, played * (double)steps);
        if (loops) {
            // A camera on a leash would end the lap elsewhere than it began. This one is on rails.
            lope_vec3 start = take->framing.centre;
            orbit.target =
                (lope_vec3){start.x + travel.x * played, start.y, start.z + travel.z * played};
            take->shot.floor.origin.x = drift.x * played;
            take->shot.floor.origin.z = drift.z * played;
        }
        shot_aim(&take->shot, orbit);
        shot_draw(studio, canvas, &take->shot);
        if (clip && !alone)
            gauge_clip(canvas, clip->name, played);
        reel_add(reel, canvas);
    }
    return true;
}

static void film_clips(Context *ctx, const Scene *scene, const Canvas *canvas, Reel *reel) {
    lope_figure figure = take_figure(reel->arena, scene);
    Studio studio =
        studio_in(NEW(reel->arena, char, studio_size(&figure, SAMPLES)), &figure, SAMPLES);
    int count = max_int(scene->clip_count, 1);
    bool room = true;
    for (int i = 0; i < count && room; i++) {
        Arena arena = {0};
        Take take = take_new(&arena, scene, &figure, scene->clip_count ? &scene->clips[i] : NULL);
        room = film_take(&take, &studio, count == 1, canvas, reel);
        arena_free(&arena);
        progress(ctx, "filming", (i + 1.0) / count);
    }
    if (!room)
        note(ctx, "the GIF stops after %d seconds%s", LONGEST_FILM,
             count > 1 ? "; choose its clips with --clip" : "");
}

bool write_gif(Context *ctx, const Scene *scene, Bytes packed, Buffer *out) {
    if (!gif_available(ctx))
        return false;
    Arena arena = {0};
    Reel reel = {.arena = &arena};
    Canvas canvas = {NEW(&arena, uint32_t, WIDTH * HEIGHT), WIDTH, HEIGHT};
    bool ok = true;
    if (scene->gait)
        ok = film_gait(ctx, packed, &canvas, &reel);
    else
        film_clips(ctx, scene, &canvas, &reel);
    ok = ok && gif_encode(ctx, &reel, out);
    arena_free(&arena);
    return ok;
}
