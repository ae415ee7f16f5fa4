// A linear cost model. Its coefficients were counted on Scratch's VM, and
// tests/scratch/budget.test.mjs checks its predictions there from above and below.
#include "scratch/cost.h"

#include "draw/strokes.h"
#include "scene/gait.h"
#include "scene/poser.h"

// Blocks in a frame that poses the rig. Once a pose is kept, a frame that shows it costs far less.
enum { GAME_BUDGET = 19000, CLIP_BUDGET = 36000, FILLED_BUDGET = 57000 };
// Faces are given up only when a frame is this many blocks over budget, and never below the number
// that keeps a body recognisable.
enum { FACES_MARGIN = 2000, MIN_FACES = 100 };

// Blocks that the scripts run in a frame, for each of these.
enum {
    GAME = 2100,  // controls, steering and floor
    PLAYER = 900, // the camera that follows
    VERTEX = 84,
    JOINT_VERTEX = -41, // a saving on VERTEX
    LINE = 85,
    QUAD = 430,
    TRIANGLE = 42,
    TRIANGLE_DRAWN = 175, // on top, if it faces the camera
    TRIANGLE_STROKE = 18,
    WHOLE_FACE = 230, // all of those and its half of a vertex, on average
    JOINT = 290,
    EXTRA_WEIGHT = 109,
    TRACK_OF_FOUR_KEYS = 100,
    TRACK_OF_CLIP = 135,
    TRACK_STREAMED = 850,
};

enum {
    TYPICAL_TRACKS = 25, // in a clip
    FRAMES_COUNTED = 32, // of each clip, to find the most pen lines
};

// In character heights. From this far, the opening camera's field of view shows a character as
// large as the game does.
#define GAME_DISTANCE 3.4f
#define GOLDEN_ANGLE 137.5f // degrees; its multiples spread evenly

// What the pen does in a frame.
typedef struct PenUsage {
    int strokes, shapes;
    Stroke last;
} PenUsage;

static void count_stroke(void *user, Stroke stroke) {
    PenUsage *usage = user;
    usage->strokes++;
    usage->shapes += stroke.x0 != usage->last.x1 || stroke.y0 != usage->last.y1;
    usage->last = stroke;
}

// Raises `peak` to the clip's largest counts. A game's camera is farther than the opening one, and
// on any side.
static void count_clip(const Scene *scene, const Clip *clip, bool in_game, PenUsage *peak) {
    Arena temporary = {0};
    lope_figure figure = mesh_figure(&scene->mesh);
    void *memory = arena_new(&temporary, draw_memory_needed(&figure), 1);
    Poser poser = poser_new(&temporary, scene);
    Framing framing = {0};
    int views = in_game ? FRAMES_COUNTED : min_int(clip->frame_count, FRAMES_COUNTED);
    for (int i = 0; i < views; i++) {
        int frame = i * clip->frame_count / views;
        poser_seek(&poser, clip, frame);
        const lope_vec3 *points = (const lope_vec3 *)poser_vertices(&poser);
        if (i == 0) {
            framing = opening_framing(points, figure.vertex_count, scene->height);
        }
        Orbit orbit = opening_orbit(&framing, points, figure.vertex_count);
        if (in_game) {
            orbit.distance = GAME_DISTANCE * scene->height;
            orbit.direction += (float)i * GOLDEN_ANGLE;
        }
        Camera camera = orbit_camera(orbit);
        PenUsage usage = {0};
        draw_figure(&camera, &figure, points, memory, (Pen){count_stroke, &usage});
        peak->strokes = max_int(peak->strokes, usage.strokes);
        peak->shapes = max_int(peak->shapes, usage.shapes);
    }
    arena_free(&temporary);
}

static PenUsage peak_pen_usage(const Scene *scene, bool in_game) {
    PenUsage peak = {0};
    if (scene->gait) {
        count_clip(scene, &scene->gait->keys, in_game, &peak);
    }
    for (int i = 0; i < scene->clip_count; i++) {
        count_clip(scene, &scene->clips[i], in_game, &peak);
    }
    return peak;
}

int max_pen_lines(const Scene *scene) {
    return peak_pen_usage(scene, false).strokes;
}

FrameCosts frame_costs(const Scene *scene) {
    const Mesh *mesh = &scene->mesh;
    double frames = 0;
    bool streams = false;
    for (int c = 0; c < scene->clip_count; c++) {
        frames += scene->clips[c].frame_count;
        streams |= scene->clips[c].frame_count > SHORT_FRAMES;
    }
    streams |= frames * TYPICAL_TRACKS > SCRATCH_MAX_KEYS;
    int drawing = (scene->gait ? GAME : PLAYER) + VERTEX * mesh->vertex_count +
                  LINE * mesh->line_count + QUAD * mesh->quad_count;
    FrameCosts costs = {
        .rig_budget = scene->gait ? GAME_BUDGET : CLIP_BUDGET,
        .is_baked = !scene->gait && !streams && frames * mesh->vertex_count <= SCRATCH_MAX_KEYS,
        .track_blocks = streams ? TRACK_STREAMED : TRACK_OF_CLIP,
    };
    if (scene->gait) {
        costs.track_blocks = TRACK_OF_FOUR_KEYS * ((2 * scene->gait->plan.key_count + 3) / 4);
    }
    if (mesh->triangle_count) {
        PenUsage peak = peak_pen_usage(scene, scene->gait || costs.is_baked);
        drawing += TRIANGLE * mesh->triangle_count + TRIANGLE_DRAWN * peak.shapes +
                   TRIANGLE_STROKE * peak.strokes;
        costs.rig_budget = FILLED_BUDGET;
    }
    costs.rig_budget -= drawing;
    return costs;
}

int rig_blocks(FrameCosts costs, RigCounts counts) {
    return JOINT * counts.joints + costs.track_blocks * counts.tracks +
           EXTRA_WEIGHT * counts.extra_weights + JOINT_VERTEX * counts.joint_vertices;
}

int affordable_faces(FrameCosts costs, RigCounts counts, int faces) {
    int excess = rig_blocks(costs, counts) - costs.rig_budget;
    if (excess <= FACES_MARGIN || faces <= MIN_FACES || costs.is_baked) {
        return faces;
    }
    return max_int(MIN_FACES, (faces - excess / WHOLE_FACE) / 10 * 10);
}
