// Poses a scene for pictures, with the scene's own evaluator.
#include "write/take.h"

#include "raster/viewer.h"

// The floor is put under the lowest point of at most this many frames.
enum { FLOOR_FRAMES = 40 };

#define SUNK 0.05f // of the height: further under y = 0 than any sole whose foot is above it

static bool has_shapes(const Mesh *mesh) {
    return mesh->line_count + mesh->quad_count + mesh->triangle_count > 0;
}

lope_figure take_figure(Arena *arena, const Scene *scene) {
    if (has_shapes(&scene->mesh))
        return mesh_figure(&scene->mesh);
    // Loose vertices have nothing between them, and each is a dot.
    int vertices = scene->mesh.vertex_count, count = vertices ? vertices : scene->joint_count;
    lope_line *lines = NEW(arena, lope_line, count);
    for (int i = 0; i < count; i++)
        lines[i] = bone_line(i, vertices ? NO_JOINT : scene->joints[i].parent, scene->height);
    return (lope_figure){.lines = lines, .line_count = count, .vertex_count = count};
}

// Moves the take's points `share` of the way to where they are at a frame, plus `offset`.
static void mix_points(Take *take, double frame, vec3s offset, float share) {
    if (take->clip)
        poser_seek(&take->poser, take->clip, frame);
    int count;
    const vec3s *points = poser_points(&take->poser, &count);
    for (int i = 0; i < count; i++) {
        lope_vec3 *point = &take->points[i];
        vec3s to = glms_vec3_add(points[i], offset);
        if (share < 1)
            to = glms_vec3_lerp(v3(point->x, point->y, point->z), to, share);
        *point = (lope_vec3){to.x, to.y, to.z};
    }
}

// From the right hip to the left one. Zero for what is no body.
static vec3s across_hips(const Poser *poser) {
    const Body *body = &poser->scene->body;
    return body->found ? poser_across(poser, body->legs) : v3(0, 0, 0);
}

// The height of the lowest joint of a body's feet. Minus infinity for what is no body.
static float lowest_foot(const Poser *poser) {
    const Body *body = &poser->scene->body;
    float lowest = body->found ? INFINITY : -INFINITY;
    for (const Limb *leg = body->legs; body->found && leg < body->legs + 2; leg++)
        lowest = lesser(poser_joint(poser, leg->ball == NO_JOINT ? leg->end : leg->ball).y, lowest);
    return lowest;
}

Take take_new(Arena *arena, const Scene *scene, const lope_figure *figure, const Clip *clip) {
    Take take = {.clip = clip, .poser = poser_new(arena, scene)};
    take.points = NEW(arena, lope_vec3, figure->vertex_count);
    int frames = clip ? clip->frame_count : 1, step = 1 + frames / FLOOR_FRAMES;
    float lowest = INFINITY, feet = INFINITY;
    vec3s left = v3(0, 0, 0);
    for (int frame = (frames - 1) / step * step; frame >= 0; frame -= step) {
        mix_points(&take, frame, v3(0, 0, 0), 1);
        for (int i = 0; i < figure->vertex_count; i++)
            lowest = lesser(take.points[i].y, lowest);
        feet = lesser(lowest_foot(&take.poser), feet);
        left = glms_vec3_add(left, across_hips(&take.poser));
    }
    if (feet >= 0 && lowest < -SUNK * scene->height) // a sword or a tail pokes through the ground
        lowest = 0;
    take.facing = fabsf(left.z) > fabsf(left.x) ? (left.z < 0 ? 90 : -90) : left.x < 0 ? 180 : 0;
    take.framing = opening_framing(take.points, figure->vertex_count, scene->height);
    take.shot = (Shot){.figure = *figure,
                       .positions = take.points,
                       .height = scene->height,
                       .floor = floor_for(take.framing.size, lowest)};
    return take;
}

int take_steps(const Take *take) {
    return take->clip ? take->clip->frame_count - (take->clip->looping != LOOP_OPEN) : 0;
}

Orbit take_seek(Take *take, double frame) {
    mix_points(take, frame, v3(0, 0, 0), 1);
    const Clip *clip = take->clip;
    if (clip && clip->looping == LOOP_OPEN && frame > clip->frame_count - 1)
        mix_points(take, 0, clip->travel, (float)(frame - (clip->frame_count - 1)));
    Orbit orbit = opening_orbit(&take->framing, take->points, take->shot.figure.vertex_count);
    orbit.direction += take->facing;
    return orbit;
}
