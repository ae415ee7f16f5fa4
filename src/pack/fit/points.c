// Chooses the points and the markers among them, and poses them.
#include "pack/fit/points.h"

#include "pack/track.h"
#include "scene/gait.h"

enum {
    MARKERS_PER_JOINT = 8,
    EXTRA_MARKERS_PER_JOINT = 3, // for markers that are added later
    POINTS_PER_JOINT = 4         // its origin, and a virtual vertex on each axis
};
// A joint that rotates but moves no vertex may carry a game's props. It gets virtual vertices this
// fraction of the height away.
#define VIRTUAL_VERTEX_DISTANCE 0.03f

static PointSkin skin_new(Arena *arena, const Mesh *mesh, int vertices, int joints) {
    int influences = vertices ? mesh->first_influence[vertices] : 0;
    int extra = POINTS_PER_JOINT * joints + LOPE_MAX_FEET;
    PointSkin skin = {
        .positions = NEW(arena, vec3s, vertices + extra),
        .first_influence = NEW(arena, int, vertices + extra + 1),
        .influences = NEW(arena, Influence, influences + extra),
        .matrices = NEW(arena, mat4s, joints),
    };
    for (int v = 0; v < vertices; v++) {
        skin.positions[v] = mesh->positions[v];
        skin.first_influence[v + 1] = mesh->first_influence[v + 1];
    }
    for (int i = 0; i < influences; i++)
        skin.influences[i] = mesh->influences[i];
    return skin;
}

static void skin_add(PointSkin *skin, int point, int joint, vec3s position) {
    skin->positions[point] = position;
    skin->influences[skin->first_influence[point]] = (Influence){joint, 1};
    skin->first_influence[point + 1] = skin->first_influence[point] + 1;
}

static bool joint_rotates(const Scene *scene, const Clip *clip, int joint) {
    for (size_t frame = 0; frame < (size_t)clip->frame_count; frame++) {
        versors rotation = clip->poses[frame * (size_t)scene->joint_count + (size_t)joint].rotation;
        if (fabsf(glms_quat_dot(rotation, scene->joints[joint].rest.rotation)) < 0.99999f)
            return true;
    }
    return false;
}

// Adds a point that a joint of the quantized rig carries, at an offset in the bind pose.
static void add_point(ErrorPoints *points, int joint, vec3s offset) {
    const QuantizedRig *rig = points->rig;
    int from = rig->source_joint[joint];
    skin_add(&points->source, points->count, from,
             glms_vec3_add(poser_joint(&points->poser, from), offset));
    skin_add(&points->quantized, points->count, joint,
             glms_vec3_add(matrix_origin(rig->rest[joint]), offset));
    points->count++;
}

// `max_weights` is the most weight that each joint has on any vertex.
static void add_joint_points(ErrorPoints *points, const float *max_weights) {
    const QuantizedRig *rig = points->rig;
    for (int j = 0; j < rig->quantized.joint_count; j++) {
        if (!rig->queryable[j])
            continue;
        int from = rig->source_joint[j];
        bool unskinned =
            !rig->text && max_weights[j] == 0 && joint_rotates(rig->source, points->clip, from);
        for (int i = 0; i < (unskinned ? POINTS_PER_JOINT : 1); i++) {
            vec3s offset = v3(0, 0, 0);
            if (i)
                offset.raw[i - 1] = VIRTUAL_VERTEX_DISTANCE * rig->source->height;
            add_point(points, j, offset);
        }
    }
}

// The walker puts a foot that is no child of its knee at the end of the shin, so that point is
// measured too.
static void add_shin_points(Arena *arena, ErrorPoints *points, const Gait *gait) {
    const Scene *scene = points->rig->source;
    Poser idle = poser_new(arena, scene);
    poser_seek(&idle, &gait->keys, 0);
    for (int i = 0; gait->plan.locks_feet && i < gait->plan.foot_count; i++) {
        int knee = gait->plan.legs[i].knee, ankle = gait->plan.legs[i].ankle;
        if (scene->joints[ankle].parent == knee)
            continue;
        vec3s shin = matrix_point(glms_mat4_inv(idle.world[knee]), poser_joint(&idle, ankle));
        add_point(points, points->rig->packed_joint[knee],
                  glms_mat4_mulv3(points->poser.world[knee], shin, 0));
    }
}

typedef struct MarkerCandidate {
    int point;
    float distance; // squared, from the joint or from the nearest marker so far
} MarkerCandidate;

// Farthest-point sampling, because errors peak at the extremes of what a joint moves.
static void spread_markers(ErrorPoints *points, int joint, MarkerCandidate *candidates, int count,
                           bool *chosen) {
    vec3s last = matrix_origin(points->rig->rest[joint]);
    for (int n = 0; count && n < MARKERS_PER_JOINT; n++) {
        MarkerCandidate *furthest = candidates;
        for (MarkerCandidate *c = candidates; c < candidates + count; c++) {
            float distance = glms_vec3_distance2(points->quantized.positions[c->point], last);
            c->distance = n > 1 ? fminf(c->distance, distance) : distance;
            furthest = c->distance > furthest->distance ? c : furthest;
        }
        if (!chosen[furthest->point])
            points->markers[points->marker_count++] = furthest->point;
        chosen[furthest->point] = true;
        last = points->quantized.positions[furthest->point];
    }
}

static void choose_markers(Arena *arena, ErrorPoints *points, const float *max_weights) {
    int joints = points->rig->quantized.joint_count;
    const PointSkin *skin = &points->quantized;
    struct CandidatePool {
        LIST(MarkerCandidate) list;
    } *pools = NEW(arena, struct CandidatePool, joints);
    for (int p = 0; p < points->count; p++)
        for (int i = skin->first_influence[p]; i < skin->first_influence[p + 1]; i++) {
            Influence influence = skin->influences[i];
            if (influence.weight >= max_weights[influence.joint] / 2)
                LIST_ADD(arena, pools[influence.joint].list, (MarkerCandidate){.point = p});
        }
    points->markers = NEW(arena, int, (MARKERS_PER_JOINT + EXTRA_MARKERS_PER_JOINT) * joints);
    bool *chosen = NEW(arena, bool, points->count);
    for (int j = 0; j < joints; j++)
        spread_markers(points, j, pools[j].list.items, pools[j].list.count, chosen);
    points->fixed_marker_count = points->next_slot = points->marker_count;
    points->marker_capacity = points->marker_count + EXTRA_MARKERS_PER_JOINT * joints;
}

ErrorPoints points_new(Arena *arena, const QuantizedRig *rig, const Clip *clip, ErrorScope scope) {
    int joints = rig->quantized.joint_count;
    int vertices = scope == MEASURE_VERTICES ? rig->quantized.mesh.vertex_count : 0;
    ErrorPoints points = {.count = vertices, .rig = rig, .clip = clip};
    points.source = skin_new(arena, &rig->source->mesh, vertices, rig->source->joint_count);
    points.quantized = skin_new(arena, &rig->quantized.mesh, vertices, joints);
    points.poser = poser_new(arena, rig->source);
    points.inverse_rest = NEW(arena, mat4s, joints);
    for (int j = 0; j < joints; j++)
        points.inverse_rest[j] = glms_mat4_inv(rig->rest[j]);

    float *max_weights = NEW(arena, float, joints);
    for (int i = 0; i < points.quantized.first_influence[vertices]; i++) {
        Influence influence = points.quantized.influences[i];
        max_weights[influence.joint] = fmaxf(max_weights[influence.joint], influence.weight);
    }
    add_joint_points(&points, max_weights);
    const Gait *gait = rig->source->gait;
    if (gait && (clip == &gait->keys || (gait->moves && clip == &gait->moves->keys)))
        add_shin_points(arena, &points, gait);
    choose_markers(arena, &points, max_weights);
    return points;
}

void points_seek(ErrorPoints *points, int frame) {
    Poser *poser = &points->poser;
    poser_seek(poser, points->clip, frame);
    for (int j = 0; j < points->rig->quantized.joint_count; j++) {
        int from = points->rig->source_joint[j];
        points->source.matrices[from] =
            glms_mat4_mul(poser->world[from], poser->inverse_bind[from]);
    }
}

void points_pose(ErrorPoints *points, const float *channels, int width, mat4s *world) {
    const Scene *quantized = &points->rig->quantized;
    for (int j = 0; j < quantized->joint_count; j++, channels += width) {
        Transform local = quantized->joints[j].rest;
        lope_quat rotation =
            lopei_rotation_from_mrp((lope_vec3){channels[3], channels[4], channels[5]});
        local.translation =
            glms_vec3_add(local.translation, v3(channels[0], channels[1], channels[2]));
        local.rotation = glms_quat_mul(local.rotation,
                                       (versors){{rotation.x, rotation.y, rotation.z, rotation.w}});
        if (width > SCALE_SLOT)
            local.scale = v3(1 + channels[6], 1 + channels[7], 1 + channels[8]);
        int parent = quantized->joints[j].parent;
        world[j] = transform_matrix(local);
        if (parent != NO_JOINT)
            world[j] = glms_mat4_mul(world[parent], world[j]);
        points->quantized.matrices[j] = glms_mat4_mul(world[j], points->inverse_rest[j]);
    }
}

void points_add_marker(ErrorPoints *points, int point) {
    if (points->next_slot == points->marker_capacity)
        points->next_slot = points->fixed_marker_count;
    points->markers[points->next_slot++] = point;
    points->marker_count = max_int(points->marker_count, points->next_slot);
}
