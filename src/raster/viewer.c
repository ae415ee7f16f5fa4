// Sets a viewer up, chooses its clip, and draws it.
#include "raster/viewer.h"

#include "core/algebra.h"

#include <math.h>

// A gait's camera stands back this much more than a clip's, to show the ground ahead.
static const float GAIT_DISTANCE = 1.12f;
static const float CLIP_FADE = 0.2f;  // seconds
static const float BALL_SIZE = 0.06f; // of the character's height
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
    return sizeof(DepthMap) +
           (size_t)lope_joint_count(character) * (2 * sizeof(lope_mat4) + sizeof(lope_line)) +
           (size_t)figure.vertex_count * sizeof(lope_vec3) + renderer_size(&figure, samples) +
           2 * lope_pose_size(character) + textured_size(character);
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
    *viewer =
        (Viewer){.character = character, .distance = 1, .clip = LOPE_NONE, .depth_map = memory};
    viewer->model = (lope_mat4 *)(viewer->depth_map + 1);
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
    viewer->job.textured = textured_init(character, poses + 2 * pose_size);
    for (int joint = 0; joint < joints; joint++)
        viewer->bones[joint] = bone_line(joint, lope_joint_parent(character, joint), height);

    viewer->has_gait = lope_walker_init(&viewer->walker, character);
    if (viewer->has_gait) {
        viewer->walker.idle_motion = 1;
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

void viewer_add_course(Viewer *viewer) {
    if (!viewer->has_gait)
        return;
    viewer->course = course_for(&viewer->walker, viewer->job.height);
    viewer->walker.ground = course_ground;
    viewer->walker.user = &viewer->course;
    viewer->walker.gravity *= viewer->course.scale; // a mouse's jump then lasts as long as ours
}

void viewer_take_over(Viewer *viewer, const Viewer *from) {
    viewer->shows_skeleton = from->shows_skeleton;
    viewer->renderer.outline = from->renderer.outline;
    viewer->paused = from->paused;
    viewer->direction = from->direction;
    viewer->pitch = from->pitch;
    viewer->distance = from->distance;
    viewer->pan = from->pan;
    viewer->followed = from->followed;
    viewer->facing = from->facing;
    viewer->course.lift = from->course.lift;
    if (viewer->has_gait) {
        const lope_walker *walker = &from->walker;
        lope_walker_place(&viewer->walker, walker->position, walker->heading, walker->speed,
                          walker->phase);
    } else {
        viewer_play(viewer, from->clip);
        viewer->clip_time = from->clip_time;
    }
}

// The clip holds its last pose, so that a timeline can show it. An update fades it out from there.
static void play_over_gait(Viewer *viewer, float start) {
    lope_walker_play(
        &viewer->walker, viewer->clip,
        &(lope_play_options){.repeat = LOPE_PLAY_HOLD, .fade = CLIP_FADE, .start = start});
}

void viewer_play(Viewer *viewer, int clip) {
    int count = lope_clip_count(viewer->character);
    if (count == 0)
        return;
    viewer->clip = (clip % count + count) % count;
    viewer->clip_time = 0;
    if (viewer->has_gait)
        play_over_gait(viewer, 0);
    else
        frame_clip(viewer);
}

static float clip_duration(const Viewer *viewer) {
    return lope_get_clip(viewer->character, viewer->clip).duration;
}

float viewer_clip_time(const Viewer *viewer) {
    if (viewer->has_gait ? viewer->walker.clip == LOPE_NONE : viewer->clip == LOPE_NONE)
        return -1;
    double time = viewer->has_gait ? viewer->walker.clip_time : viewer->clip_time;
    double duration = clip_duration(viewer);
    if (viewer->has_gait || time <= duration || duration == 0)
        return fast_min((float)time, (float)duration);
    return (float)(time - floor(time / duration) * duration);
}

void viewer_seek(Viewer *viewer, float seconds) {
    if (viewer->clip == LOPE_NONE)
        return;
    viewer->paused = true;
    viewer->clip_time = fast_clamp(seconds, 0, clip_duration(viewer));
    if (!viewer->has_gait)
        return;
    // The walker settles, with the clip held still, until nothing else shows through it.
    play_over_gait(viewer, (float)viewer->clip_time);
    lope_walker_adjust(&viewer->walker, 0, 1, 0);
    lope_walker_place(&viewer->walker, viewer->walker.position, viewer->walker.heading, 0, 0);
    lope_walker_steer(&viewer->walker, (lope_vec3){0}, 2 * CLIP_FADE);
    lope_walker_adjust(&viewer->walker, 0, 1, 1);
    viewer->followed = viewer->walker.position;
}

static Orbit pose_walker(Viewer *viewer) {
    lope_walker_pose(&viewer->walker, viewer->pose, viewer->spare);
    lope_walker_to_world(&viewer->walker, viewer->pose);
    update_points(viewer);
    lope_vec3 feet = viewer->walker.position;
    if (viewer->walker.airborne)
        feet.y = course_ground(&viewer->course, feet.x, feet.z);
    viewer->job.underfoot = feet;
    Orbit orbit = opening_orbit(&viewer->framing, &viewer->framing.mean, 1);
    orbit.target = lopei_add(viewer->followed, (lope_vec3){0, orbit.target.y, 0});
    orbit.distance *= GAIT_DISTANCE;
    return orbit;
}

// The clip plays in place and the floor slides under it, so that it can go on for ever.
static Orbit pose_clip(Viewer *viewer) {
    int how = viewer->clip_time > clip_duration(viewer) ? LOPE_LOOP : LOPE_HOLD;
    lope_sample(viewer->pose, viewer->clip, viewer->clip_time, how | LOPE_IN_PLACE);
    update_points(viewer);
    lope_vec3 travelled =
        lope_root_motion(viewer->character, viewer->clip, 0, viewer->clip_time, how);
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

// Paints the ball if it is on this side of the figure.
static void draw_ball(const Viewer *viewer, const Canvas *canvas, bool in_front) {
    if (viewer->ball_seconds == 0)
        return;
    View view = canvas_view(&viewer->job, canvas);
    lope_vec3 ball = viewer->ball, offset = lopei_sub(ball, viewer->walker.position);
    ScreenVertex at = project_vertex(&view, canvas, ball);
    if ((offset.x * view.forward.x + offset.z * view.forward.z < 0) == in_front)
        canvas_capsule(canvas, (Capsule){at.x, at.y, at.x, at.y,
                                         BALL_SIZE * viewer->job.height * at.scale, ACCENT_COLOUR});
}

void viewer_draw(Viewer *viewer, const Canvas *canvas) {
    Orbit orbit = viewer->has_gait ? pose_walker(viewer) : pose_clip(viewer);
    orbit.direction = viewer->direction;
    orbit.pitch = viewer->pitch;
    orbit.distance *= viewer->distance;
    orbit.target = lopei_add(orbit.target, viewer->pan);
    aim_camera(&viewer->job, orbit);

    const Renderer *renderer = &viewer->renderer;
    bool has_course = viewer->course.scale > 0;
    render_backdrop(renderer, canvas, &viewer->job);
    if (has_course)
        scenery_paint(&viewer->course, canvas, &viewer->job, renderer->shadow);
    draw_ball(viewer, canvas, false);
    render_figure(renderer, canvas, &viewer->job);
    if (has_course)
        scenery_hide_figure(&viewer->course, canvas, &viewer->job, renderer->shadow,
                            viewer->depth_map, renderer->projected);
    draw_ball(viewer, canvas, true);
    if (viewer->shows_skeleton)
        draw_skeleton(viewer, canvas);
}
