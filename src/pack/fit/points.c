// Choosing the points and the probes among them, and checking them all.
#include "pack/fit/points.h"

#include "scene/gait.h"

#include <string.h>

enum {
    PROBES_A_JOINT = 8,
    SLIPS_A_JOINT = 3, // room for probes that are added later
    POINTS_A_JOINT = 4
};
// A joint that turns but moves no vertex may carry a game's props. It is judged as if it had skin
// this share of the height away.
#define BARE_JOINT_REACH 0.03f

static Skin skin_new(Arena *arena, const Mesh *mesh, int vertices, int joints) {
    int influences = vertices ? mesh->first_influence[vertices] : 0;
    int room = POINTS_A_JOINT * joints + LOPE_MAX_FEET;
    Skin skin = {
        .positions = NEW(arena, vec3s, vertices + room),
        .first_influence = NEW(arena, int, vertices + room + 1),
        .influences = NEW(arena, Influence, influences + room),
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

static void skin_add(Skin *skin, int point, int joint, vec3s position) {
    skin->positions[point] = position;
    skin->influences[skin->first_influence[point]] = (Influence){joint, 1};
    skin->first_influence[point + 1] = skin->first_influence[point] + 1;
}

static bool joint_turns(const Scene *scene, const Clip *clip, int joint) {
    for (size_t frame = 0; frame < (size_t)clip->frame_count; frame++) {
        versors rotation = clip->poses[frame * (size_t)scene->joint_count + (size_t)joint].rotation;
        if (fabsf(glms_quat_dot(rotation, scene->joints[joint].rest.rotation)) < 0.99999f)
            return true;
    }
    return false;
}

// Adds a point that a joint of the rounded rig carries, at an offset in the bind pose.
static void add_point(Points *points, int joint, vec3s offset) {
    const Rig *rig = points->rig;
    int from = rig->source_joint[joint];
    skin_add(&points->source, points->count, from,
             glms_vec3_add(poser_joint(&points->poser, from), offset));
    skin_add(&points->rounded, points->count, joint,
             glms_vec3_add(matrix_origin(rig->rest[joint]), offset));
    points->count++;
}

// `heaviest` is the most weight that each joint has on any vertex.
static void add_joint_points(Points *points, const float *heaviest) {
    const Rig *rig = points->rig;
    for (int j = 0; j < rig->rounded.joint_count; j++) {
        if (!rig->sought[j])
            continue;
        int from = rig->source_joint[j];
        bool bare = !rig->text && heaviest[j] == 0 && joint_turns(rig->source, points->clip, from);
        for (int i = 0; i < (bare ? POINTS_A_JOINT : 1); i++) {
            vec3s offset = v3(0, 0, 0);
            if (i)
                offset.raw[i - 1] = BARE_JOINT_REACH * rig->source->height;
            add_point(points, j, offset);
        }
    }
}

// The walker finds a foot that is no child of its knee at the end of the shin, so that is held too.
static void add_shin_points(Arena *arena, Points *points, const Gait *gait) {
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

typedef struct Candidate {
    int point;
    float distance; // squared, from the joint or from the nearest probe so far
} Candidate;

// Errors peak at the ends of a part, so each probe is the candidate furthest from those before.
static void spread_probes(Points *points, int joint, Candidate *candidates, int count,
                          bool *chosen) {
    vec3s last = matrix_origin(points->rig->rest[joint]);
    for (int n = 0; count && n < PROBES_A_JOINT; n++) {
        Candidate *furthest = candidates;
        for (Candidate *c = candidates; c < candidates + count; c++) {
            float distance = glms_vec3_distance2(points->rounded.positions[c->point], last);
            c->distance = n > 1 ? fminf(c->distance, distance) : distance;
            furthest = c->distance > furthest->distance ? c : furthest;
        }
        if (!chosen[furthest->point])
            points->probes[points->probe_count++] = furthest->point;
        chosen[furthest->point] = true;
        last = points->rounded.positions[furthest->point];
    }
}

static void choose_probes(Arena *arena, Points *points, const float *heaviest) {
    int joints = points->rig->rounded.joint_count;
    const Skin *skin = &points->rounded;
    struct Pool {
        LIST(Candidate) list;
    } *pools = NEW(arena, struct Pool, joints);
    for (int p = 0; p < points->count; p++)
        for (int i = skin->first_influence[p]; i < skin->first_influence[p + 1]; i++) {
            Influence influence = skin->influences[i];
            if (influence.weight >= heaviest[influence.joint] / 2)
                LIST_ADD(arena, pools[influence.joint].list, (Candidate){.point = p});
        }
    points->probes = NEW(arena, int, (PROBES_A_JOINT + SLIPS_A_JOINT) * joints);
    bool *chosen = NEW(arena, bool, points->count);
    for (int j = 0; j < joints; j++)
        spread_probes(points, j, pools[j].list.items, pools[j].list.count, chosen);
    points->spread_count = points->next_slot = points->probe_count;
    points->probe_capacity = points->probe_count + SLIPS_A_JOINT * joints;
}

Points points_new(Arena *arena, const Rig *rig, const Clip *clip, bool with_vertices) {
    int joints = rig->rounded.joint_count;
    int vertices = with_vertices ? rig->rounded.mesh.vertex_count : 0;
    Points points = {.count = vertices, .rig = rig, .clip = clip};
    points.source = skin_new(arena, &rig->source->mesh, vertices, rig->source->joint_count);
    points.rounded = skin_new(arena, &rig->rounded.mesh, vertices, joints);
    points.poser = poser_new(arena, rig->source);
    points.inverse_rest = NEW(arena, mat4s, joints);
    points.worst_distances = NEW(arena, float, joints);
    points.worst_points = NEW(arena, int, joints);
    for (int j = 0; j < joints; j++)
        points.inverse_rest[j] = glms_mat4_inv(rig->rest[j]);

    float *heaviest = NEW(arena, float, joints);
    for (int i = 0; i < points.rounded.first_influence[vertices]; i++) {
        Influence influence = points.rounded.influences[i];
        heaviest[influence.joint] = fmaxf(heaviest[influence.joint], influence.weight);
    }
    add_joint_points(&points, heaviest);
    if (rig->source->gait && clip == &rig->source->gait->keys)
        add_shin_points(arena, &points, rig->source->gait);
    choose_probes(arena, &points, heaviest);
    return points;
}

void points_seek(Points *points, int frame) {
    Poser *poser = &points->poser;
    poser_seek(poser, points->clip, frame);
    for (int j = 0; j < points->rig->rounded.joint_count; j++) {
        int from = points->rig->source_joint[j];
        points->source.matrices[from] =
            glms_mat4_mul(poser->world[from], poser->inverse_bind[from]);
    }
}

void points_pose(Points *points, const float *channels, int width, mat4s *world) {
    const Scene *rounded = &points->rig->rounded;
    for (int j = 0; j < rounded->joint_count; j++, channels += width) {
        Transform local = rounded->joints[j].rest;
        lope_quat turn = lopei_rotation_of((lope_vec3){channels[3], channels[4], channels[5]});
        local.translation =
            glms_vec3_add(local.translation, v3(channels[0], channels[1], channels[2]));
        local.rotation = glms_quat_mul(local.rotation, (versors){{turn.x, turn.y, turn.z, turn.w}});
        if (width > 6)
            local.scale = v3(1 + channels[6], 1 + channels[7], 1 + channels[8]);
        int parent = rounded->joints[j].parent;
        world[j] = transform_matrix(local);
        if (parent != NO_JOINT)
            world[j] = glms_mat4_mul(world[parent], world[j]);
        points->rounded.matrices[j] = glms_mat4_mul(world[j], points->inverse_rest[j]);
    }
}

// Once there is no room, the oldest added probe gives way.
static void add_probe(Points *points, int point) {
    if (points->next_slot == points->probe_capacity)
        points->next_slot = points->spread_count;
    points->probes[points->next_slot++] = point;
    points->probe_count = max_int(points->probe_count, points->next_slot);
}

bool points_hold(Points *points, float error) {
    int joints = points->rig->rounded.joint_count;
    memset(points->worst_distances, 0, (size_t)joints * sizeof(float));
    for (int p = 0; p < points->count; p++) {
        float distance =
            glms_vec3_distance2(skin_point(&points->source, p), skin_point(&points->rounded, p));
        int joint = distance > error * error ? point_joint(points, p) : NO_JOINT;
        if (joint != NO_JOINT && distance > points->worst_distances[joint]) {
            points->worst_distances[joint] = distance;
            points->worst_points[joint] = p;
        }
    }
    bool holds = true;
    for (int j = 0; j < joints; j++)
        if (points->worst_distances[j] > 0) {
            add_probe(points, points->worst_points[j]);
            holds = false;
        }
    return holds;
}
