// Checks a scene's invariants: the skeleton, the mesh, the clips, the body and the gait in turn.
#include "scene/validate.h"

#include "scene/gait.h"

#include <limits.h>

// How far a length, a scale or a sum of weights may be from 1. Float rounding stays well inside it.
#define UNIT_TOLERANCE 1e-3f

#define broken(ctx, ...) fail(ctx, ERROR_INTERNAL, "invalid scene: " __VA_ARGS__)

static bool is_one(float value) {
    return fabsf(value - 1) <= UNIT_TOLERANCE;
}

static bool is_positive(float value) {
    return isfinite(value) && value > 0;
}

static bool in_range(int index, int count) {
    return index >= 0 && index < count;
}

// Whether an array's count is within its limit, and the array is there unless it is empty.
static bool is_array(const void *items, int count, int limit) {
    return count == 0 || (items && count > 0 && count <= limit);
}

static bool floats_are_finite(const float *values, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (!isfinite(values[i]))
            return false;
    return true;
}

static bool points_are_finite(const vec3s *points, size_t count) {
    return floats_are_finite((const float *)points, 3 * count);
}

// What is wrong with a transform, or NULL.
static const char *transform_fault(const Transform *transform) {
    if (!is_one(glms_quat_norm(transform->rotation)))
        return "a rotation that is not of unit length";
    if (!points_are_finite(&transform->translation, 1) || !points_are_finite(&transform->scale, 1))
        return "a translation or scale that is not finite";
    return NULL;
}

static bool validate_joints(Context *ctx, const Scene *scene) {
    if (!is_array(scene->joints, scene->joint_count, MAX_JOINTS))
        return broken(ctx, "%d joints are missing or out of range", scene->joint_count);
    for (int j = 0; j < scene->joint_count; j++) {
        const Joint *joint = &scene->joints[j];
        if (!joint->name)
            return broken(ctx, "joint %d has no name", j);
        if (joint->parent != NO_JOINT && !in_range(joint->parent, j))
            return broken(ctx, "joint %d has parent %d, not an earlier joint", j, joint->parent);
        const char *fault = transform_fault(&joint->rest);
        if (fault)
            return broken(ctx, "joint %d rests with %s", j, fault);
        vec3s scale = joint->rest.scale;
        if (!is_one(scale.x) || !is_one(scale.y) || !is_one(scale.z))
            return broken(ctx, "joint %d rests with a scale that is not 1", j);
    }
    return true;
}

static bool validate_influences(Context *ctx, const Scene *scene, int vertex) {
    const Mesh *mesh = &scene->mesh;
    int first = mesh->first_influence[vertex], end = mesh->first_influence[vertex + 1];
    if (first < 0 || end < first || (end > first && !mesh->influences))
        return broken(ctx, "vertex %d has no influences from %d to %d", vertex, first, end);
    float sum = 0;
    for (int i = first; i < end; i++) {
        Influence influence = mesh->influences[i];
        if (!in_range(influence.joint, scene->joint_count))
            return broken(ctx, "vertex %d is bound to missing joint %d", vertex, influence.joint);
        if (!isfinite(influence.weight) || influence.weight < 0)
            return broken(ctx, "vertex %d has a weight of %g", vertex, influence.weight);
        if (i > first && influence.weight > mesh->influences[i - 1].weight)
            return broken(ctx, "the influences of vertex %d are not heaviest first", vertex);
        sum += influence.weight;
    }
    if (end > first && !is_one(sum))
        return broken(ctx, "the weights of vertex %d sum to %g", vertex, sum);
    return true;
}

static bool validate_vertices(Context *ctx, const Scene *scene) {
    const Mesh *mesh = &scene->mesh;
    if (!is_array(mesh->positions, mesh->vertex_count, MAX_VERTICES))
        return broken(ctx, "%d vertices are missing or out of range", mesh->vertex_count);
    if (!points_are_finite(mesh->positions, (size_t)mesh->vertex_count))
        return broken(ctx, "a vertex has a position that is not finite");
    if (!scene->joint_count && (mesh->first_influence || mesh->influences))
        return broken(ctx, "the mesh has influences, but there are no joints");
    if (scene->joint_count && mesh->vertex_count && !mesh->first_influence)
        return broken(ctx, "there are joints, but the mesh has no influences");
    for (int v = 0; mesh->first_influence && v < mesh->vertex_count; v++)
        if (!validate_influences(ctx, scene, v))
            return false;
    return true;
}

static bool are_vertices(const Mesh *mesh, const uint32_t *indices, int count) {
    for (int i = 0; i < count; i++)
        if (indices[i] >= (uint32_t)mesh->vertex_count)
            return false;
    return true;
}

static bool validate_faces(Context *ctx, const Mesh *mesh) {
    if (!is_array(mesh->lines, mesh->line_count, MAX_FACES) ||
        !is_array(mesh->quads, mesh->quad_count, MAX_FACES) ||
        !is_array(mesh->triangles, mesh->triangle_count, MAX_FACES))
        return broken(ctx, "lines, quads or triangles are missing or out of range");
    for (int i = 0; i < mesh->line_count; i++) {
        const lope_line *line = &mesh->lines[i];
        if (!are_vertices(mesh, line->ends, COUNT_OF(line->ends)))
            return broken(ctx, "line %d uses a missing vertex", i);
        if (!isfinite(line->width) || line->width < 0)
            return broken(ctx, "line %d has a width of %g", i, line->width);
    }
    for (int i = 0; i < mesh->quad_count; i++)
        if (!are_vertices(mesh, mesh->quads[i].corners, COUNT_OF(mesh->quads[i].corners)))
            return broken(ctx, "quad %d uses a missing vertex", i);
    for (int i = 0; i < mesh->triangle_count; i++)
        if (!are_vertices(mesh, mesh->triangles[i].corners, COUNT_OF(mesh->triangles[i].corners)))
            return broken(ctx, "triangle %d uses a missing vertex", i);
    return true;
}

static bool validate_corners(Context *ctx, const Mesh *mesh) {
    int count = 3 * mesh->triangle_count;
    if (mesh->uvs && !floats_are_finite((const float *)mesh->uvs, 2 * (size_t)count))
        return broken(ctx, "a corner has a UV that is not finite");
    for (int c = 0; mesh->normals && c < count; c++)
        if (!is_one(glms_vec3_norm(mesh->normals[c])))
            return broken(ctx, "triangle %d has a normal that is not of unit length", c / 3);
    return true;
}

static bool are_fractions(const float *values, int count) {
    for (int i = 0; i < count; i++)
        if (!(values[i] >= 0 && values[i] <= 1))
            return false;
    return true;
}

// What is wrong with a material, or NULL.
static const char *material_fault(const Material *material) {
    const float factors[] = {material->alpha, material->alpha_cutoff, material->roughness,
                             material->metallic};
    if (!are_fractions(material->colour.raw, 3) || !are_fractions(material->emission.raw, 3) ||
        !are_fractions(factors, COUNT_OF(factors)) || !isfinite(material->normal_scale))
        return "a factor out of range";
    if (material->alpha_mode > ALPHA_BLEND || material->wrap[0] > WRAP_MIRROR ||
        material->wrap[1] > WRAP_MIRROR)
        return "an unknown alpha mode or wrap";
    if (!material->has_colour && (material->images[IMAGE_BASE] || material->images[IMAGE_EMISSION]))
        return "an image but no colour";
    for (int role = 0; role < IMAGE_ROLES; role++) {
        const Image *image = material->images[role];
        if (image && (!image->name || !(image->bytes.size || image->layer_count) ||
                      image->width < 1 || image->height < 1))
            return "an image without a name, bytes or a size";
    }
    return NULL;
}

static bool validate_parts(Context *ctx, const Mesh *mesh) {
    if (!is_array(mesh->parts, mesh->part_count, INT_MAX))
        return broken(ctx, "%d parts are missing or out of range", mesh->part_count);
    for (int i = 0; i < mesh->part_count; i++) {
        const Material *material = &mesh->parts[i].material;
        if (!mesh->parts[i].mesh || !material->name)
            return broken(ctx, "part %d has no name", i);
        const char *fault = material_fault(material);
        if (fault)
            return broken(ctx, "the material of part %d has %s", i, fault);
        if (material_has_images(material) && mesh->triangle_count && !mesh->uvs)
            return broken(ctx, "part %d has an image, but there are no UVs", i);
    }
    if (mesh->part_count && mesh->triangle_count && !mesh->triangle_parts)
        return broken(ctx, "there are parts, but the triangles belong to none");
    for (int i = 0; mesh->triangle_parts && i < mesh->triangle_count; i++)
        if (!in_range(mesh->triangle_parts[i], mesh->part_count))
            return broken(ctx, "triangle %d belongs to a missing part", i);
    return true;
}

static bool validate_morphs(Context *ctx, const Mesh *mesh) {
    if (!is_array(mesh->morphs, mesh->morph_count, INT_MAX))
        return broken(ctx, "%d morphs are missing or out of range", mesh->morph_count);
    for (int m = 0; m < mesh->morph_count; m++) {
        const Morph *morph = &mesh->morphs[m];
        if (!is_array(morph->vertices, morph->count, INT_MAX) ||
            !is_array(morph->offsets, morph->count, INT_MAX))
            return broken(ctx, "morph %d lacks its vertices or offsets", m);
        if (!points_are_finite(morph->offsets, (size_t)morph->count))
            return broken(ctx, "morph %d has an offset that is not finite", m);
        for (int i = 0; i < morph->count; i++)
            if (!in_range(morph->vertices[i], mesh->vertex_count))
                return broken(ctx, "morph %d moves a missing vertex", m);
    }
    return true;
}

static bool validate_poses(Context *ctx, const Scene *scene, const Clip *clip, const char *name) {
    const Transform *transform = clip->poses;
    for (int frame = 0; frame < clip->frame_count; frame++) {
        for (int j = 0; j < scene->joint_count; j++) {
            const char *fault = transform_fault(transform++);
            if (fault)
                return broken(ctx, "in frame %d of \"%s\", joint %d has %s", frame, name, j, fault);
        }
    }
    return true;
}

static bool validate_clip(Context *ctx, const Scene *scene, const Clip *clip) {
    const char *name = clip->name;
    if (!name)
        return broken(ctx, "a clip has no name");
    if (clip->frame_count < 1 || clip->frame_count > MAX_FRAMES)
        return broken(ctx, "\"%s\" has %d frames", name, clip->frame_count);
    if (!is_positive(clip->fps))
        return broken(ctx, "\"%s\" has a frame rate of %g", name, clip->fps);
    if (clip->looping > LOOP_OPEN || !points_are_finite(&clip->travel, 1))
        return broken(ctx, "\"%s\" has no valid looping or travel", name);
    if (clip->poses && clip->positions)
        return broken(ctx, "\"%s\" has both poses and positions", name);
    if (!clip->poses && !clip->positions && !clip->morph_weights)
        return broken(ctx, "\"%s\" has no poses, positions or morph weights", name);
    size_t frames = (size_t)clip->frame_count;
    if (clip->positions &&
        !points_are_finite(clip->positions, frames * (size_t)scene->mesh.vertex_count))
        return broken(ctx, "\"%s\" has a position that is not finite", name);
    if (clip->morph_weights &&
        !floats_are_finite(clip->morph_weights, frames * (size_t)scene->mesh.morph_count))
        return broken(ctx, "\"%s\" has a morph weight that is not finite", name);
    return !clip->poses || validate_poses(ctx, scene, clip, name);
}

static bool validate_clips(Context *ctx, const Scene *scene) {
    if (!is_array(scene->clips, scene->clip_count, MAX_CLIPS))
        return broken(ctx, "%d clips are missing or out of range", scene->clip_count);
    for (int c = 0; c < scene->clip_count; c++)
        if (!validate_clip(ctx, scene, &scene->clips[c]))
            return false;
    return true;
}

static bool are_joints_or_none(const Scene *scene, const int *joints, int count) {
    for (int i = 0; i < count; i++)
        if (joints[i] != NO_JOINT && !in_range(joints[i], scene->joint_count))
            return false;
    return true;
}

static bool validate_body(Context *ctx, const Scene *scene) {
    const Body *body = &scene->body;
    if (!body->found)
        return true;
    int trunk[] = {body->hips, body->spine, body->chest, body->neck, body->head, body->head_top};
    if (!are_joints_or_none(scene, trunk, COUNT_OF(trunk)))
        return broken(ctx, "a role of the trunk names a missing joint");
    for (int i = 0; i < LIMBS; i++) {
        const Limb *limb = body_limb(body, i);
        int joints[] = {limb->upper, limb->lower, limb->end, limb->ball, limb->tip};
        if (!are_joints_or_none(scene, joints, COUNT_OF(joints)))
            return broken(ctx, "a role of limb %d names a missing joint", i);
    }
    if (body->hips == NO_JOINT || body->legs[LEFT].upper == NO_JOINT ||
        body->legs[RIGHT].upper == NO_JOINT)
        return broken(ctx, "the body lacks hips or a leg");
    if (!is_one(glms_vec3_norm(body->forward)) || fabsf(body->forward.y) > UNIT_TOLERANCE)
        return broken(ctx, "the body's forward direction is not level and of unit length");
    return true;
}

static bool validate_cycles(Context *ctx, const lopei_gait *plan) {
    for (int c = 0; c < plan->cycle_count; c++) {
        const lopei_cycle *cycle = &plan->cycles[c];
        if (!cycle->name || !is_positive(cycle->speed) || !is_positive(cycle->stride))
            return broken(ctx, "cycle %d lacks a name, a speed or a stride", c);
        if (c > 0 && cycle->speed < plan->cycles[c - 1].speed)
            return broken(ctx, "the gait's cycles are not slowest first");
    }
    return true;
}

static bool validate_gait_legs(Context *ctx, const Scene *scene, const lopei_gait *plan) {
    int count = scene->joint_count;
    for (int i = 0; plan->locks_feet && i < plan->foot_count; i++) {
        const lopei_leg *leg = &plan->legs[i];
        if (!in_range(leg->hip, count) || !in_range(leg->knee, count) ||
            !in_range(leg->ankle, count))
            return broken(ctx, "leg %d of the gait names a missing joint", i);
        if (leg->ball != LOPE_NONE &&
            (!in_range(leg->ball, count) || scene->joints[leg->ball].parent != leg->ankle))
            return broken(ctx, "the ball of the gait's foot %d is not a child of its ankle", i);
    }
    return true;
}

static bool validate_moves(Context *ctx, const Scene *scene, const Gait *gait) {
    const GaitMoves *moves = gait->moves;
    if (!gait->plan.locks_feet || gait->plan.foot_count != 2)
        return broken(ctx, "the gait has moves, but does not lock two feet");
    if (!moves->keys.poses || moves->keys.frame_count != moves->plan.pose_count)
        return broken(ctx, "the moves do not have their %d key poses", moves->plan.pose_count);
    for (int i = 0; i < moves->plan.gait_count; i++)
        if (!validate_cycles(ctx, &moves->plan.gaits[i].gait))
            return false;
    return validate_poses(ctx, scene, &moves->keys, "the moves' keys");
}

static bool validate_gait(Context *ctx, const Scene *scene, const Gait *gait) {
    const lopei_gait *plan = &gait->plan;
    if (plan->cycle_count < 1 || plan->cycle_count > LOPEI_MAX_CYCLES ||
        plan->key_count < LOPEI_MIN_KEYS || plan->key_count > LOPEI_MAX_KEYS ||
        (plan->foot_count != 2 && plan->foot_count != LOPE_MAX_FEET))
        return broken(ctx, "the gait has %d cycles of %d keys on %d feet", plan->cycle_count,
                      plan->key_count, plan->foot_count);
    if (!gait->keys.poses || gait->keys.frame_count != lopei_gait_pose_count(plan))
        return broken(ctx, "the gait does not have its %d key poses", lopei_gait_pose_count(plan));
    return validate_cycles(ctx, plan) && validate_gait_legs(ctx, scene, plan) &&
           validate_poses(ctx, scene, &gait->keys, "the gait's keys") &&
           (!gait->moves || validate_moves(ctx, scene, gait));
}

bool scene_validate(Context *ctx, const Scene *scene) {
    if (!isfinite(scene->height) || scene->height < 0 || !isfinite(scene->unit) || scene->unit < 0)
        return broken(ctx, "its height is %g and its unit %g", scene->height, scene->unit);
    const Mesh *mesh = &scene->mesh;
    return validate_joints(ctx, scene) && validate_vertices(ctx, scene) &&
           validate_faces(ctx, mesh) && validate_corners(ctx, mesh) && validate_parts(ctx, mesh) &&
           validate_morphs(ctx, mesh) && validate_clips(ctx, scene) && validate_body(ctx, scene) &&
           (!scene->gait || validate_gait(ctx, scene, scene->gait));
}
