// Finds the legs and the pelvis, and moves whole poses.
#include "gait/gait_rig.h"

#include "gait/clip_name.h"

// Decomposing a matrix leaves this much noise in a scale, which would cost bytes to pack.
#define SCALE_NOISE 1e-4f
// The walker solves legs that keep their length, so a squash or a stretch up to this is left out.
#define MAX_STRETCH 0.5f
#define COINCIDENT 0.02f     // leg lengths
#define MIN_LEG_LENGTH 0.01f // of the height
// Leg lengths by which one hip passes the other, if the legs slide. A swaying pelvis does less.
#define MIN_HIP_SLIDE 0.2f

enum { MAX_SLIDE_FRAMES = 120 }; // enough for a step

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
    return leg.upper != NO_JOINT && leg.lower >= leg.upper && leg.end != NO_JOINT &&
           joint_is_under(scene, leg.lower, leg.upper) &&
           !joint_is_under(scene, leg.lower, leg.end);
}

// How many vertices a joint and its descendants dominate.
static int count_vertices_under(const Scene *scene, int top) {
    int count = 0;
    for (int v = 0; v < scene->mesh.vertex_count; v++)
        count += vertex_is_under(scene, v, top);
    return count;
}

// An IK rig may parent a foot to its IK target, whose name says nothing, and end the leg in a joint
// that moves little or none of the mesh. The foot is then the detached joint at the same position.
static void adopt_detached_foot(const Scene *scene, const mat4s *rest, float length, Limb *leg) {
    for (int j = 0; j < scene->joint_count; j++) {
        float gap = glms_vec3_distance(matrix_origin(rest[j]), matrix_origin(rest[leg->end]));
        if (gap > COINCIDENT * length || joint_is_under(scene, j, leg->upper) ||
            joint_is_under(scene, leg->upper, j) ||
            count_vertices_under(scene, j) <= count_vertices_under(scene, leg->end))
            continue;
        *leg = (Limb){
            .upper = leg->upper, .lower = leg->lower, .end = j, .ball = NO_JOINT, .tip = NO_JOINT};
        for (int child = scene->joint_count - 1; child > j; child--)
            if (scene->joints[child].parent == j && count_vertices_under(scene, child))
                leg->ball = child;
        return;
    }
}

static void classify_joints(GaitRig *rig) {
    const Scene *scene = rig->scene;
    int pelvis = scene->body.hips;
    for (int foot = 0; foot < rig->foot_count; foot++)
        while (!joint_is_under(scene, rig->legs[foot].upper, pelvis))
            pelvis = scene->joints[pelvis].parent;
    rig->pelvis = pelvis;
    rig->above_pelvis = NEW(rig->arena, bool, scene->joint_count);
    rig->is_motion_root = NEW(rig->arena, bool, scene->joint_count);
    rig->in_leg_chain = NEW(rig->arena, bool, scene->joint_count);
    for (int j = 0; j < scene->joint_count; j++) {
        for (const Limb *leg = rig->legs; leg < rig->legs + rig->foot_count; leg++)
            rig->in_leg_chain[j] |=
                joint_is_under(scene, leg->lower, j) || joint_is_under(scene, leg->end, j);
        int parent = scene->joints[j].parent;
        rig->above_pelvis[j] = j != pelvis && joint_is_under(scene, pelvis, j);
        rig->is_motion_root[j] =
            !rig->above_pelvis[j] && (parent == NO_JOINT || rig->above_pelvis[parent]);
    }
}

// Whether a walk or a run steps by shifting whole legs fore and aft along the trunk.
static bool legs_slide(const GaitRig *rig, const Clip *clip) {
    if (!clip->poses || !locomotion_takes_steps(parse_clip_name(clip->name).kind))
        return false;
    const Body *body = &rig->scene->body;
    Poser poser = poser_new(rig->arena, rig->scene);
    float least = INFINITY, most = -INFINITY;
    for (int frame = 0; frame < min_int(clip->frame_count, MAX_SLIDE_FRAMES); frame++) {
        poser_seek(&poser, clip, frame);
        mat4s trunk = glms_mat4_mul(poser.world[body->hips], poser.inverse_bind[body->hips]);
        vec3s across = glms_vec3_sub(poser_joint(&poser, rig->legs[LEFT].upper),
                                     poser_joint(&poser, rig->legs[RIGHT].upper));
        float ahead = glms_dot(across, glms_normalize(glms_mat4_mulv3(trunk, body->forward, 0)));
        least = fminf(least, ahead);
        most = fmaxf(most, ahead);
    }
    return most - least > MIN_HIP_SLIDE * rig->leg_length;
}

bool gait_rig_init(Context *ctx, Arena *arena, const Scene *scene, GaitRig *rig) {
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
                    "a gait needs two legs, and none were found; --role left-hip=JOINT and "
                    "right-hip=JOINT name them");

    bool forelegs = body->four_legged && is_whole(scene, body->arms[LEFT]) &&
                    is_whole(scene, body->arms[RIGHT]);
    Poser poser = poser_new(arena, scene);
    *rig = (GaitRig){
        .scene = scene,
        .arena = arena,
        .foot_count = forelegs ? 4 : 2,
        .legs = {body->legs[LEFT], body->legs[RIGHT], body->arms[LEFT], body->arms[RIGHT]},
        .rest = poser.world,
    };
    rig->leg_length = leg_length(&poser, rig->legs[LEFT]);
    if (!(rig->leg_length > MIN_LEG_LENGTH * scene->height))
        return fail(ctx, ERROR_MISMATCH, "a gait needs legs, and this character's have no length");
    for (int foot = 0; foot < rig->foot_count; foot++)
        adopt_detached_foot(scene, rig->rest, rig->leg_length, &rig->legs[foot]);
    classify_joints(rig);
    rig->slides_on = NO_JOINT;
    for (int i = 0; i < scene->clip_count && rig->slides_on == NO_JOINT; i++)
        if (legs_slide(rig, &scene->clips[i]))
            rig->slides_on = body->hips;
    return true;
}

vec3s rig_socket(const GaitRig *rig, const Poser *poser, int foot) {
    const Limb *leg = &rig->legs[foot];
    int carrier = limb_is_one_bone(leg) ? rig->pelvis : rig->slides_on;
    if (carrier == NO_JOINT)
        return poser_joint(poser, leg->upper);
    vec3s bound = matrix_point(poser->inverse_bind[carrier], matrix_origin(rig->rest[leg->upper]));
    return matrix_point(poser->world[carrier], bound);
}

vec3s rig_centre(const GaitRig *rig, const Poser *poser) {
    vec3s sum = {{0}};
    for (int foot = 0; foot < rig->foot_count; foot++)
        sum = glms_vec3_add(sum, rig_socket(rig, poser, foot));
    return v3(sum.x / (float)rig->foot_count, 0, sum.z / (float)rig->foot_count);
}

float rig_heading(const GaitRig *rig, const Poser *poser) {
    vec3s left = glms_vec3_sub(rig_socket(rig, poser, LEFT), rig_socket(rig, poser, RIGHT));
    return atan2f(-left.z, left.x) + rig->drift;
}

vec3s rotate_about_y(vec3s vector, float heading) {
    float sine = sinf(heading), cosine = cosf(heading);
    return v3(cosine * vector.x + sine * vector.z, vector.y, cosine * vector.z - sine * vector.x);
}

float wrap_angle(float radians) {
    return (float)(radians - 2 * PI * round(radians / (2 * PI)));
}

static mat4s world_to_parent(const GaitRig *rig, int joint) {
    int parent = rig->scene->joints[joint].parent;
    return parent == NO_JOINT ? glms_mat4_identity() : glms_mat4_inv(rig->rest[parent]);
}

void rig_recentre(const GaitRig *rig, const Poser *poser, vec3s centre, float heading,
                  Transform *pose) {
    mat4s view = glms_rotate_make(-heading, v3(0, 1, 0));
    view = glms_translate(view, glms_vec3_negate(centre));
    for (int j = 0; j < rig->scene->joint_count; j++) {
        pose[j] = rig->above_pelvis[j] ? rig->scene->joints[j].rest : poser->local[j];
        if (rig->is_motion_root[j]) {
            mat4s world = glms_mat4_mul(view, poser->world[j]);
            pose[j] = transform_from_matrix(glms_mat4_mul(world_to_parent(rig, j), world));
        }
        float stretch = glms_vec3_distance(pose[j].scale, v3(1, 1, 1));
        if (stretch < (rig->in_leg_chain[j] ? MAX_STRETCH : SCALE_NOISE))
            pose[j].scale = v3(1, 1, 1);
    }
}

void rig_shift(const GaitRig *rig, Transform *poses, int count, vec3s offset) {
    int joints = rig->scene->joint_count;
    for (int j = 0; j < joints; j++) {
        if (!rig->is_motion_root[j])
            continue;
        vec3s local = glms_mat4_mulv3(world_to_parent(rig, j), offset, 0);
        for (Transform *pose = poses; pose < poses + count * joints; pose += joints)
            pose[j].translation = glms_vec3_add(pose[j].translation, local);
    }
}
