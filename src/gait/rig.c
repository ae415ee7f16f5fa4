// Finding the legs and the pelvis, and moving whole poses.
#include "gait/rig.h"

// Decomposing a matrix leaves this much noise in a scale, which would cost bytes to pack.
#define SCALE_NOISE 1e-4f
// The walker solves legs that keep their length, so a squash or a stretch up to this is left out.
#define MOST_STRETCH 0.5f
#define SAME_PLACE 0.02f // leg lengths

bool vertex_is_under(const Scene *scene, int vertex, int top) {
    return top != NO_JOINT && joint_is_under(scene, vertex_joint(&scene->mesh, vertex), top);
}

versors world_rotation(const Poser *poser, int joint) {
    return transform_from_matrix(poser->world[joint]).rotation;
}

float leg_length(const Poser *poser, Limb leg) {
    vec3s knee = poser_joint(poser, leg.lower);
    return glms_vec3_distance(knee, poser_joint(poser, leg.upper)) +
           glms_vec3_distance(knee, poser_joint(poser, leg.end));
}

static bool is_whole(const Scene *scene, Limb leg) {
    return leg.upper != NO_JOINT && leg.lower > leg.upper && leg.end != NO_JOINT &&
           joint_is_under(scene, leg.lower, leg.upper) &&
           !joint_is_under(scene, leg.lower, leg.end);
}

// How many vertices a joint carries.
static int flesh_of(const Scene *scene, int top) {
    int count = 0;
    for (int v = 0; v < scene->mesh.vertex_count; v++)
        count += vertex_is_under(scene, v, top);
    return count;
}

// A rig made for inverse kinematics may hang a foot on its target, whose name says nothing, and end
// the leg in a joint that moves little or none of it. The foot is then the loose joint in that same
// place.
static void adopt_loose_foot(const Scene *scene, const mat4s *rest, float length, Limb *leg) {
    for (int j = 0; j < scene->joint_count; j++) {
        float gap = glms_vec3_distance(matrix_origin(rest[j]), matrix_origin(rest[leg->end]));
        if (gap > SAME_PLACE * length || joint_is_under(scene, j, leg->upper) ||
            joint_is_under(scene, leg->upper, j) || flesh_of(scene, j) <= flesh_of(scene, leg->end))
            continue;
        *leg = (Limb){leg->upper, leg->lower, j, NO_JOINT, NO_JOINT};
        for (int child = scene->joint_count - 1; child > j; child--)
            if (scene->joints[child].parent == j && flesh_of(scene, child))
                leg->ball = child;
        return;
    }
}

static void find_carriers(Rig *rig) {
    const Scene *scene = rig->scene;
    int pelvis = scene->body.hips;
    for (int foot = 0; foot < rig->foot_count; foot++)
        while (!joint_is_under(scene, rig->legs[foot].upper, pelvis))
            pelvis = scene->joints[pelvis].parent;
    rig->holds = NEW(rig->arena, bool, scene->joint_count);
    rig->carries = NEW(rig->arena, bool, scene->joint_count);
    rig->bears = NEW(rig->arena, bool, scene->joint_count);
    for (int j = 0; j < scene->joint_count; j++) {
        for (const Limb *leg = rig->legs; leg < rig->legs + rig->foot_count; leg++)
            rig->bears[j] |=
                joint_is_under(scene, leg->lower, j) || joint_is_under(scene, leg->end, j);
        int parent = scene->joints[j].parent;
        rig->holds[j] = j != pelvis && joint_is_under(scene, pelvis, j);
        rig->carries[j] = !rig->holds[j] && (parent == NO_JOINT || rig->holds[parent]);
    }
}

bool rig_open(Context *ctx, Arena *arena, const Scene *scene, Rig *rig) {
    const Body *body = &scene->body;
    int roots = 0;
    for (int j = 0; j < scene->joint_count; j++)
        roots += scene->joints[j].parent == NO_JOINT;
    if (roots == scene->joint_count)
        return fail(ctx, ERROR_MISMATCH,
                    roots ? "a gait needs a hierarchy, and here every bone is a root"
                          : "a gait needs a skeleton, and this character has none");
    if (!body->found || !is_whole(scene, body->legs[LEFT]) || !is_whole(scene, body->legs[RIGHT]))
        return fail(ctx, ERROR_MISMATCH,
                    "a gait needs two legs, each with a hip, a knee and an ankle, and these "
                    "were not found; `lope info` lists the body's roles");

    bool forelegs = body->four_legged && is_whole(scene, body->arms[LEFT]) &&
                    is_whole(scene, body->arms[RIGHT]);
    Poser poser = poser_new(arena, scene);
    *rig = (Rig){
        .scene = scene,
        .arena = arena,
        .foot_count = forelegs ? 4 : 2,
        .legs = {body->legs[LEFT], body->legs[RIGHT], body->arms[LEFT], body->arms[RIGHT]},
        .rest = poser.world,
    };
    rig->leg_length = leg_length(&poser, rig->legs[LEFT]);
    if (!(rig->leg_length > 0.01f * scene->height))
        return fail(ctx, ERROR_MISMATCH, "a gait needs legs, and this character's have no length");
    for (int foot = 0; foot < rig->foot_count; foot++)
        adopt_loose_foot(scene, rig->rest, rig->leg_length, &rig->legs[foot]);
    find_carriers(rig);
    return true;
}

vec3s rig_centre(const Rig *rig, const Poser *poser) {
    vec3s sum = {{0}};
    for (int foot = 0; foot < rig->foot_count; foot++)
        sum = glms_vec3_add(sum, poser_joint(poser, rig->legs[foot].upper));
    return v3(sum.x / (float)rig->foot_count, 0, sum.z / (float)rig->foot_count);
}

float rig_heading(const Rig *rig, const Poser *poser) {
    vec3s left = poser_across(poser, rig->legs);
    return atan2f(-left.z, left.x);
}

vec3s turned(vec3s vector, float heading) {
    float sine = sinf(heading), cosine = cosf(heading);
    return v3(cosine * vector.x + sine * vector.z, vector.y, cosine * vector.z - sine * vector.x);
}

float wrap_angle(float radians) {
    return (float)(radians - 2 * PI * round(radians / (2 * PI)));
}

static mat4s into_parent(const Rig *rig, int joint) {
    int parent = rig->scene->joints[joint].parent;
    return parent == NO_JOINT ? glms_mat4_identity() : glms_mat4_inv(rig->rest[parent]);
}

void rig_recentre(const Rig *rig, const Poser *poser, vec3s centre, float heading,
                  Transform *pose) {
    mat4s view = glms_rotate_make(-heading, v3(0, 1, 0));
    view = glms_translate(view, glms_vec3_negate(centre));
    for (int j = 0; j < rig->scene->joint_count; j++) {
        pose[j] = rig->holds[j] ? rig->scene->joints[j].rest : poser->local[j];
        if (rig->carries[j]) {
            mat4s world = glms_mat4_mul(view, poser->world[j]);
            pose[j] = transform_from_matrix(glms_mat4_mul(into_parent(rig, j), world));
        }
        float stretch = glms_vec3_distance(pose[j].scale, v3(1, 1, 1));
        if (stretch < (rig->bears[j] ? MOST_STRETCH : SCALE_NOISE))
            pose[j].scale = v3(1, 1, 1);
    }
}

void rig_shift(const Rig *rig, Transform *poses, int count, vec3s offset) {
    int joints = rig->scene->joint_count;
    for (int j = 0; j < joints; j++) {
        if (!rig->carries[j])
            continue;
        vec3s local = glms_mat4_mulv3(into_parent(rig, j), offset, 0);
        for (Transform *pose = poses; pose < poses + count * joints; pose += joints)
            pose[j].translation = glms_vec3_add(pose[j].translation, local);
    }
}
