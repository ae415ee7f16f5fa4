// The figures here were counted on Scratch's VM. tests/scratch/budget.test.mjs holds them to it.
#include "scratch/cost.h"

#include "draw/strokes.h"
#include "scene/gait.h"
#include "scene/poser.h"

// Blocks in a frame. Each leaves a margin under the 20,000, 40,000 and 60,000 that are promised.
enum { GAME_BUDGET = 19000, CLIP_BUDGET = 36000, FILLED_BUDGET = 57000 };
// Faces are worth more than that margin, and a body needs about this many to be told from another.
enum { FACES_MARGIN = 2000, LEAST_FACES = 100 };

// Blocks, in the scripts.
enum {
    GAME = 2100,  // controls, steering and floor
    PLAYER = 900, // the camera that follows
    VERTEX = 84,
    KNOB = -41,
    LINE = 85,
    QUAD = 430,
    TRIANGLE = 42,
    TRIANGLE_DRAWN = 175, // on top, if it faces the camera
    TRIANGLE_STROKE = 18,
    WHOLE_FACE = 230, // all of those and its half of a vertex, on average
    JOINT = 290,
    BLEND = 109,
    ROW_OF_FOUR_KEYS = 100,
    ROW_OF_CLIP = 135,
    ROW_STREAMED = 850,
};

enum {
    MOST_KEPT_ROWS = 10000, // as in scripts/load.blocks
    USUAL_ROWS = 25,        // in a frame
    FRAMES_COUNTED = 32,    // of each clip, to find the most pen lines
};

// In heights: from here the opening camera's lens shows a character as large as the game does.
#define GAME_DISTANCE 3.4f
#define GOLDEN_ANGLE 137.5f // degrees; its multiples spread evenly

// What the pen does in a frame.
typedef struct Inking {
    int strokes, shapes;
    Stroke last;
} Inking;

static void count_stroke(void *user, Stroke stroke) {
    Inking *inking = user;
    inking->strokes++;
    inking->shapes += stroke.x0 != inking->last.x1 || stroke.y0 != inking->last.y1;
    inking->last = stroke;
}

// Raises `most` to the clip's. A game's camera is farther than the opening one, and on any side.
static void count_clip(const Scene *scene, const Clip *clip, bool in_game, Inking *most) {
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
        Inking inking = {0};
        draw_figure(&camera, &figure, points, memory, (Pen){count_stroke, &inking});
        most->strokes = max_int(most->strokes, inking.strokes);
        most->shapes = max_int(most->shapes, inking.shapes);
    }
    arena_free(&temporary);
}

static Inking most_inking(const Scene *scene, bool in_game) {
    Inking most = {0};
    if (scene->gait) {
        count_clip(scene, &scene->gait->keys, in_game, &most);
    }
    for (int i = 0; i < scene->clip_count; i++) {
        count_clip(scene, &scene->clips[i], in_game, &most);
    }
    return most;
}

int most_pen_lines(const Scene *scene) {
    return most_inking(scene, false).strokes;
}

Costs frame_costs(const Scene *scene) {
    const Mesh *mesh = &scene->mesh;
    double frames = 0;
    bool streams = false;
    for (int c = 0; c < scene->clip_count; c++) {
        frames += scene->clips[c].frame_count;
        streams |= scene->clips[c].frame_count > SHORT_FRAMES;
    }
    streams |= frames * USUAL_ROWS > MOST_KEPT_ROWS;
    int drawing = (scene->gait ? GAME : PLAYER) + VERTEX * mesh->vertex_count +
                  LINE * mesh->line_count + QUAD * mesh->quad_count;
    Costs costs = {
        .spare = scene->gait ? GAME_BUDGET : CLIP_BUDGET,
        .is_baked = !scene->gait && !streams && frames * mesh->vertex_count <= MOST_KEPT_ROWS,
        .row = streams ? ROW_STREAMED : ROW_OF_CLIP,
    };
    if (scene->gait) {
        costs.row = ROW_OF_FOUR_KEYS * ((2 * scene->gait->plan.key_count + 3) / 4);
    }
    if (mesh->triangle_count) {
        Inking most = most_inking(scene, scene->gait || costs.is_baked);
        drawing += TRIANGLE * mesh->triangle_count + TRIANGLE_DRAWN * most.shapes +
                   TRIANGLE_STROKE * most.strokes;
        costs.spare = FILLED_BUDGET;
    }
    costs.spare -= drawing;
    return costs;
}

int rig_blocks(Costs costs, RigCounts counts) {
    return JOINT * counts.joints + costs.row * counts.rows + BLEND * counts.blends +
           KNOB * counts.knobs;
}

int affordable_faces(Costs costs, RigCounts counts, int faces) {
    int excess = rig_blocks(costs, counts) - costs.spare;
    if (excess <= FACES_MARGIN || faces <= LEAST_FACES || costs.is_baked) {
        return faces;
    }
    return max_int(LEAST_FACES, (faces - excess / WHOLE_FACE) / 10 * 10);
}
