// Decides how each clip is stored, has it fitted and writes it.
#include "pack/clips.h"

#include "pack/gait.h"
#include "pack/moves.h"
#include "scene/poser.h"

enum { FPS_BITS = 23, TRAVEL_BITS = 17 }; // significant bits
enum { JOINT_TRACK, VERTEX_TRACK, TRACK_KINDS };
// Fractions of the error that may be spent on closing a loop exactly, and on leaving faint morphs
// out.
#define MAX_LOOP_GAP 0.1
#define MAX_IGNORED_MORPH 0.1

static vec3s quantized_travel(const Clip *clip) {
    vec3s travel;
    for (int axis = 0; axis < 3; axis++)
        travel.raw[axis] = quantize_real(clip->travel.raw[axis], TRAVEL_BITS);
    return travel;
}

static float measure_loop_gap(Arena *arena, Poser *poser, const Clip *clip) {
    const Mesh *mesh = &poser->scene->mesh;
    int count;
    poser_seek(poser, clip, 0);
    const vec3s *first = poser_points(poser, &count);
    first = COPY(arena, first, count);
    poser_seek(poser, clip, clip->frame_count - 1);
    const vec3s *last = poser_points(poser, &count);
    vec3s travel = quantized_travel(clip);
    float loop_gap = 0;
    for (int i = 0; i < count; i++) {
        loop_gap = fmaxf(loop_gap, glms_vec3_distance(glms_vec3_add(first[i], travel), last[i]));
        // A vertex that no joint moves would be left behind.
        if (clip->poses && mesh->vertex_count &&
            mesh->first_influence[i] == mesh->first_influence[i + 1])
            loop_gap = fmaxf(loop_gap, glms_vec3_norm(travel));
    }
    return loop_gap;
}

static float max_morph_distance(const Mesh *mesh, const Clip *clip) {
    float distance = 0;
    for (int m = 0; clip->morph_weights && m < mesh->morph_count; m++) {
        float weight = 0, offset = 0;
        for (size_t frame = 0; frame < (size_t)clip->frame_count; frame++)
            weight = fmaxf(
                weight, fabsf(clip->morph_weights[frame * (size_t)mesh->morph_count + (size_t)m]));
        for (int i = 0; i < mesh->morphs[m].count; i++)
            offset = fmaxf(offset, glms_vec3_norm(mesh->morphs[m].offsets[i]));
        distance += weight * offset;
    }
    return distance;
}

ClipMeasures measure_clip(const Scene *scene, const Clip *clip) {
    Arena arena = {0};
    Poser poser = poser_new(&arena, scene);
    ClipMeasures measures = {.morph_distance = max_morph_distance(&scene->mesh, clip),
                             .loop_gap = INFINITY};
    if (clip->looping == LOOP_CLOSED && clip->frame_count > 1)
        measures.loop_gap = measure_loop_gap(&arena, &poser, clip);
    for (int frame = 0; frame < clip->frame_count; frame++) {
        poser_seek(&poser, clip, frame);
        for (int j = 0; j < scene->joint_count; j++)
            measures.extent = fmaxf(measures.extent, glms_vec3_norm(poser_joint(&poser, j)));
        const vec3s *vertices = clip->positions || frame == 0 ? poser_vertices(&poser) : NULL;
        for (int v = 0; vertices && v < scene->mesh.vertex_count; v++)
            measures.extent = fmaxf(measures.extent, glms_vec3_norm(vertices[v]));
    }
    measures.extent += measures.morph_distance;
    arena_free(&arena);
    return measures;
}

ClipPlan clip_plan(const Scene *scene, const Clip *clip, ClipMeasures measures, double error,
                   bool text) {
    bool morphs = measures.morph_distance > MAX_IGNORED_MORPH * error;
    ClipPlan plan = {
        .has_positions = scene->mesh.vertex_count && (clip->positions || morphs),
        .exact_loop = measures.loop_gap <= MAX_LOOP_GAP * error,
    };
    plan.has_poses = clip->poses && !(text && plan.has_positions);
    plan.spent_error = (plan.exact_loop ? measures.loop_gap : 0) +
                       (plan.has_positions ? 0 : measures.morph_distance);
    return plan;
}

static int content_flags(const Track *joints, const Track *vertices) {
    return (joints->count ? LOPEI_HAS_POSES : 0) +
           (joints->width > SCALE_SLOT ? LOPEI_HAS_SCALES : 0) +
           (vertices->count ? LOPEI_HAS_POSITIONS : 0);
}

// Writes the tables and the frames, and ends the section and any that follow it.
static void write_tracks(Arena *arena, Writer *writer, const ClipFit *fit,
                         const Track tracks[TRACK_KINDS], int kind) {
    lopei_channel *states[TRACK_KINDS];
    for (int i = 0; i < TRACK_KINDS; i++) {
        write_channel_table(writer, &tracks[i]);
        states[i] = NEW(arena, lopei_channel, tracks[i].count);
        for (int c = 0; c < tracks[i].count; c++)
            if (tracks[i].channels[c].mode == LOPEI_CHANNEL_MOVING)
                *fit->value_count += (size_t)fit->frame_count;
    }
    for (int frame = 0; frame < fit->frame_count; frame++) {
        for (int i = 0; i < TRACK_KINDS; i++)
            if (tracks[i].count)
                write_frame(writer, &tracks[i], frame, states[i]);
        if ((frame + 1) % fit->restart_interval == 0 || frame + 1 == fit->frame_count)
            end_section(writer, frame < fit->restart_interval ? kind : LOPEI_SECTION_FRAMES);
    }
}

bool write_clip(Writer *writer, ClipFit fit, const Clip *clip, ClipPlan plan) {
    fit.clip = clip;
    fit.frame_count = clip->frame_count - plan.exact_loop;
    fit.restart_interval = LOPEI_RESTART_UNIT;
    fit.tolerance -= plan.spent_error;
    Arena arena = {0};
    Track tracks[TRACK_KINDS] = {{0}};
    bool fitted = !plan.has_poses || !fit.rig->quantized.joint_count ||
                  fit_joints(&arena, &fit, plan.has_positions ? MEASURE_JOINTS : MEASURE_VERTICES,
                             &tracks[JOINT_TRACK]);
    if (fitted) {
        if (plan.has_positions)
            tracks[VERTEX_TRACK] = fit_vertices(&arena, &fit);
        write_name(writer, clip->name);
        write_number(writer, LOPEI_FIELD_GENERAL, fit.frame_count - 1);
        write_number(writer, LOPEI_FIELD_GENERAL, 0); // doublings of the restart unit
        write_number(writer, LOPEI_FIELD_GENERAL,
                     plan.exact_loop ? LOPEI_LOOP_EXACT : (int)clip->looping);
        write_number(writer, LOPEI_FIELD_GENERAL,
                     content_flags(&tracks[JOINT_TRACK], &tracks[VERTEX_TRACK]));
        write_real(writer, clip->fps, FPS_BITS);
        for (int axis = 0; axis < 3; axis++)
            write_real(writer, clip->travel.raw[axis], TRAVEL_BITS);
        write_tracks(&arena, writer, &fit, tracks, LOPEI_SECTION_CLIP);
    }
    arena_free(&arena);
    return fitted;
}

static void write_forward_plan(Writer *writer, const QuantizedRig *rig) {
    lopei_gait plan = gait_renumbered(rig->source->gait, rig->packed_joint);
    for (int foot = 0; plan.locks_feet && foot < plan.foot_count; foot++) {
        lope_quat *flat = &plan.legs[foot].flat;
        versors turned = glms_quat_mul((versors){{flat->x, flat->y, flat->z, flat->w}},
                                       rig->axis_change[plan.legs[foot].ankle]);
        *flat = (lope_quat){turned.x, turned.y, turned.z, turned.w};
    }
    write_gait_plan(writer, &plan, rig->quantized.height);
}

// The gait's section or that of its moves: a plan, and then key poses.
static bool write_keyed_section(Writer *writer, ClipFit fit, const Clip *keys, int kind) {
    const QuantizedRig *rig = fit.rig;
    fit.clip = keys;
    fit.frame_count = fit.restart_interval = keys->frame_count;
    Arena arena = {0};
    Track tracks[TRACK_KINDS] = {{0}};
    bool fitted = fit_joints(&arena, &fit, MEASURE_VERTICES, &tracks[JOINT_TRACK]);
    if (fitted) {
        if (kind == LOPEI_SECTION_GAIT)
            write_forward_plan(writer, rig);
        else
            write_moves_plan(writer, &rig->source->gait->moves->plan, rig->quantized.height);
        write_number(writer, LOPEI_FIELD_GENERAL,
                     content_flags(&tracks[JOINT_TRACK], &tracks[VERTEX_TRACK]));
        write_tracks(&arena, writer, &fit, tracks, kind);
    }
    arena_free(&arena);
    return fitted;
}

bool write_gait_sections(Writer *writer, ClipFit fit) {
    const Gait *gait = fit.rig->source->gait;
    return (!gait->moves ||
            write_keyed_section(writer, fit, &gait->moves->keys, LOPEI_SECTION_MOVES)) &&
           write_keyed_section(writer, fit, &gait->keys, LOPEI_SECTION_GAIT);
}
