// Steers or plays a character, follows it with the camera, and draws it.
#include "raster/viewer.h"

#include "core/algebra.h"

#include <math.h>

static const float MIN_PITCH = -80, MAX_PITCH = 5; // degrees; the camera stays above ground
static const float MIN_DISTANCE = 0.45f, MAX_DISTANCE = 4;
// Seconds by which the camera trails the walker, so that starts and stops can be felt.
static const float CAMERA_LAG = 0.035f;
// A gait's camera stands back this much more than a clip's, to show the ground ahead.
static const float GAIT_DISTANCE = 1.12f;
// With a walk and nothing faster, a full push asks for this much of its speed.
static const float FAST_WALK = 1.4f;
static const float CLIP_FADE = 0.2f; // seconds
// The floor is put under the lowest point of this many poses of a clip.
enum { FLOOR_POSES = 24 };

static bool is_empty(const lope_figure *figure) {
    return figure->line_count + figure->quad_count + figure->triangle_count == 0;
}

// A character with nothing to draw is shown as its bones.
static lope_figure figure_of(const lope_character *character, const lope_line *bones) {
    lope_figure figure = lope_get_figure(character);
    int joints = lope_joint_count(character);
    return is_empty(&figure)
               ? (lope_figure){.lines = bones, .line_count = joints, .vertex_count = joints}
               : figure;
}

size_t viewer_size(const lope_character *character, int samples) {
    lope_figure figure = figure_of(character, NULL);
    return (size_t)lope_joint_count(character) * (2 * sizeof(lope_mat4) + sizeof(lope_line)) +
           (size_t)figure.vertex_count * sizeof(lope_vec3) + renderer_size(&figure, samples) +
           2 * lope_pose_size(character);
}

static lope_vec3 joint_position(const Viewer *viewer, uint32_t joint) {
    return lopei_column(&viewer->model[joint], 3);
}

// Forward kinematics and skinning: fills `model` and `points`.
static void update_points(Viewer *viewer) {
    lope_model_matrices(viewer->pose, viewer->model);
    if (viewer->job.figure.lines == viewer->bones) {
        for (int joint = 0; joint < viewer->job.figure.vertex_count; joint++)
            viewer->points[joint] = joint_position(viewer, (uint32_t)joint);
        return;
    }
    lope_skinning_matrices(viewer->character, viewer->model, viewer->skinning);
    lope_skin(viewer->pose, viewer->skinning, viewer->points, NULL);
}

static void frame_points(Viewer *viewer) {
    viewer->framing =
        opening_framing(viewer->points, viewer->job.figure.vertex_count, viewer->job.height);
}

// Finds the floor and the framing for the clip, or for the bind pose if there is none.
static void frame_clip(Viewer *viewer) {
    float duration = lope_get_clip(viewer->character, viewer->clip).duration, lowest = INFINITY;
    for (int i = FLOOR_POSES - 1; i >= 0; i--) {
        lope_sample(viewer->pose, viewer->clip, duration * i / FLOOR_POSES, LOPE_IN_PLACE);
        update_points(viewer);
        lowest = fast_min(lowest_point(&viewer->job.figure, viewer->points), lowest);
    }
    frame_points(viewer);
    viewer->job.floor = floor_for(viewer->framing.size, lowest);
}

void viewer_init(Viewer *viewer, const lope_character *character, void *memory, int samples) {
    int joints = lope_joint_count(character);
    *viewer = (Viewer){.character = character, .distance = 1, .clip = LOPE_NONE, .model = memory};
    viewer->skinning = viewer->model + joints;
    viewer->bones = (lope_line *)(viewer->skinning + joints);
    viewer->points = (lope_vec3 *)(viewer->bones + joints);
    lope_figure figure = figure_of(character, viewer->bones);
    char *renderer = (char *)(viewer->points + figure.vertex_count);
    char *poses = renderer + renderer_size(&figure, samples);
    size_t pose_size = lope_pose_size(character);
    viewer->renderer = renderer_init(renderer, &figure, samples);
    viewer->renderer.supersampling = 2; // it has a frame rate to keep
    viewer->pose = lope_pose_init(character, poses, pose_size);
    viewer->spare = lope_pose_init(character, poses + pose_size, pose_size);

    float height = lope_height(character);
    viewer->job = (RenderJob){.figure = figure, .positions = viewer->points, .height = height};
    for (int joint = 0; joint < joints; joint++)
        viewer->bones[joint] = bone_line(joint, lope_joint_parent(character, joint), height);

    viewer->has_gait = lope_walker_init(&viewer->walker, character);
    if (viewer->has_gait) {
        lope_walker_pose(&viewer->walker, viewer->pose, NULL);
        update_points(viewer);
        frame_points(viewer);
        viewer->job.floor = floor_for(viewer->framing.size, 0);
    } else {
        viewer->clip = lope_clip_count(character) > 0 ? 0 : LOPE_NONE;
        frame_clip(viewer);
    }
    Orbit opening = opening_orbit(&viewer->framing, viewer->points, figure.vertex_count);
    viewer->direction = opening.direction;
    viewer->pitch = opening.pitch;
}

void viewer_take_over(Viewer *viewer, const Viewer *from) {
    viewer->shows_skeleton = from->shows_skeleton;
    viewer->renderer.outline = from->renderer.outline;
    viewer->paused = from->paused;
    viewer->direction = from->direction;
    viewer->pitch = from->pitch;
    viewer->distance = from->distance;
    viewer->followed = from->followed;
    if (viewer->has_gait) {
        const lope_walker *walker = &from->walker;
        lope_walker_place(&viewer->walker, walker->position, walker->heading, walker->speed,
                          walker->phase);
    } else {
        viewer_play(viewer, from->clip);
        viewer->clip_time = from->clip_time;
    }
}

void viewer_play(Viewer *viewer, int clip) {
    int count = lope_clip_count(viewer->character);
    if (count == 0)
        return;
    viewer->clip = (clip % count + count) % count;
    viewer->clip_time = 0;
    if (viewer->has_gait)
        lope_walker_play_clip(&viewer->walker, viewer->clip, LOPE_HOLD, LOPE_NONE, CLIP_FADE);
    else
        frame_clip(viewer);
}

float viewer_speed(const Viewer *viewer, float push) {
    int last = lope_get_gait(viewer->character).cycle_count - 1;
    float walk = lope_get_cycle(viewer->character, 0).speed;
    float fastest = last > 0 ? lope_get_cycle(viewer->character, last).speed : FAST_WALK * walk;
    if (push < PUSH_WALK)
        return walk * push / PUSH_WALK;
    return walk +
           (fastest - walk) * (fast_min(push, PUSH_RUN) - PUSH_WALK) / (PUSH_RUN - PUSH_WALK);
}

static void steer(Viewer *viewer, ViewerControls controls, float seconds) {
    View level = camera_view(&(Camera){.direction = viewer->direction, .field_of_view = 90});
    lope_vec3 wanted = lopei_add(lopei_scale(level.right, controls.right),
                                 lopei_scale(level.forward, controls.away));
    float push = sqrtf(lopei_dot(wanted, wanted));
    lope_walker_steer(&viewer->walker,
                      lopei_scale(wanted, push > 0 ? viewer_speed(viewer, push) / push : 0),
                      seconds);
    // Exponential smoothing, as a backward Euler step.
    lope_vec3 behind = lopei_sub(viewer->walker.position, viewer->followed);
    viewer->followed =
        lopei_add(viewer->followed, lopei_scale(behind, seconds / (seconds + CAMERA_LAG)));
}

void viewer_update(Viewer *viewer, ViewerControls controls, float seconds) {
    float direction = viewer->direction - controls.turn;
    viewer->direction = direction - 360 * floorf(direction / 360);
    viewer->pitch = fast_clamp(viewer->pitch + controls.tilt, MIN_PITCH, MAX_PITCH);
    viewer->distance =
        fast_clamp(viewer->distance * (1 - controls.zoom), MIN_DISTANCE, MAX_DISTANCE);
    if (viewer->paused || !(seconds > 0))
        return;
    if (viewer->has_gait)
        steer(viewer, controls, seconds);
    else
        viewer->clip_time += seconds;
}

static Orbit pose_walker(Viewer *viewer) {
    lope_walker_pose(&viewer->walker, viewer->pose, viewer->spare);
    lope_walker_to_world(&viewer->walker, viewer->pose);
    update_points(viewer);
    Orbit orbit = opening_orbit(&viewer->framing, &viewer->framing.mean, 1);
    orbit.target = lopei_add(viewer->followed, (lope_vec3){0, orbit.target.y, 0});
    orbit.distance *= GAIT_DISTANCE;
    return orbit;
}

// The clip plays in place and the floor slides under it, so that it can go on for ever.
static Orbit pose_clip(Viewer *viewer) {
    lope_sample(viewer->pose, viewer->clip, viewer->clip_time, LOPE_LOOP | LOPE_IN_PLACE);
    update_points(viewer);
    lope_vec3 travelled =
        lope_root_motion(viewer->character, viewer->clip, 0, viewer->clip_time, LOPE_LOOP);
    viewer->job.floor.origin.x = -travelled.x;
    viewer->job.floor.origin.z = -travelled.z;
    return opening_orbit(&viewer->framing, viewer->points, viewer->job.figure.vertex_count);
}

// Fades the picture, and draws the skeleton over it.
static void draw_skeleton(const Viewer *viewer, const Canvas *canvas) {
    canvas_fade(canvas, SKY_COLOUR, 0.45f);
    View view = canvas_view(&viewer->job, canvas);
    // Bones first, then every joint on top of them.
    for (int joints = 0; joints <= 1; joints++) {
        for (int i = 0; i < lope_joint_count(viewer->character); i++) {
            const lope_line *bone = &viewer->bones[i];
            ScreenVertex from =
                project_vertex(&view, canvas, joint_position(viewer, bone->ends[joints]));
            ScreenVertex to = project_vertex(&view, canvas, joint_position(viewer, bone->ends[1]));
            float width = bone->width * to.scale * (joints ? 0.9f : 0.4f);
            if (from.inverse_depth > 0 && to.inverse_depth > 0)
                canvas_capsule(canvas, (Capsule){from.x, from.y, to.x, to.y, width,
                                                 joints ? ACCENT_COLOUR : INK_COLOUR});
        }
    }
}

void viewer_draw(Viewer *viewer, const Canvas *canvas) {
    Orbit orbit = viewer->has_gait ? pose_walker(viewer) : pose_clip(viewer);
    orbit.direction = viewer->direction;
    orbit.pitch = viewer->pitch;
    orbit.distance *= viewer->distance;
    aim_camera(&viewer->job, orbit);
    render(&viewer->renderer, canvas, &viewer->job);
    if (viewer->shows_skeleton)
        draw_skeleton(viewer, canvas);
}
