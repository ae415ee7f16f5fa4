// The tree of moving joints, and how their channels move the markers about a pose.
#include "pack/fit/linear_model.h"

static bool has_moving_channel(const Track *track, int joint) {
    for (int c = joint * track->width; c < (joint + 1) * track->width; c++)
        if (track->channels[c].mode == LOPEI_CHANNEL_MOVING)
            return true;
    return false;
}

// Numbers the links depth first, which the joints need not be.
static void find_links(LinearModel *model) {
    const Scene *skeleton = &model->points->rig->quantized;
    int *sizes = NEW(model->arena, int, skeleton->joint_count); // links in each joint's subtree
    int *next = NEW(model->arena, int, skeleton->joint_count);  // the first free number in it
    for (int j = skeleton->joint_count - 1; j >= 0; j--) {
        int parent = skeleton->joints[j].parent;
        sizes[j] += has_moving_channel(model->track, j);
        *(parent == NO_JOINT ? &model->link_count : &sizes[parent]) += sizes[j];
    }
    model->links = NEW(model->arena, Link, model->link_count);
    for (int j = 0, next_root = 0; j < skeleton->joint_count; j++) {
        int parent = skeleton->joints[j].parent;
        int *number = parent == NO_JOINT ? &next_root : &next[parent];
        int above = parent == NO_JOINT ? -1 : model->joint_links[parent];
        next[j] = *number;
        *number += sizes[j];
        model->joint_links[j] = above;
        if (has_moving_channel(model->track, j)) {
            model->joint_links[j] = next[j];
            model->links[next[j]++] = (Link){.joint = j, .parent = above, .end = *number};
        }
    }
    for (int i = model->link_count - 1; i >= 0; i--) {
        Link *link = &model->links[i];
        link->height++;
        if (link->parent >= 0)
            model->links[link->parent].height =
                max_int(model->links[link->parent].height, link->height);
    }
}

LinearModel model_new(Arena *arena, ErrorPoints *points, const Track *track, float tolerance) {
    int joints = track->count / track->width;
    LinearModel model = {
        .arena = arena,
        .points = points,
        .track = track,
        .tolerance = tolerance,
        .field_size = RIGID_FIELD_SIZE,
        .unknowns = NEW(arena, Unknown, track->count),
        .joint_links = NEW(arena, int, joints),
        .channels = NEW(arena, float, track->count),
        .world = NEW(arena, mat4s, joints),
        .targets = NEW(arena, vec3s, points->marker_capacity),
        .errors = NEW(arena, vec3s, points->marker_capacity),
        .first_attachment = NEW(arena, int, points->marker_capacity + 1),
    };
    find_links(&model);
    for (Link *link = model.links; link < model.links + model.link_count; link++) {
        link->first_unknown = model.count;
        for (int slot = 0, c = link->joint * track->width; slot < track->width; slot++, c++)
            if (track->channels[c].mode == LOPEI_CHANNEL_MOVING)
                model.unknowns[model.count++] =
                    (Unknown){.channel = c, .joint = link->joint, .slot = slot - slot % 3};
        link->end_unknown = model.count;
    }
    for (int u = 0; u < model.count; u++)
        if (model.unknowns[u].slot == SCALE_SLOT)
            model.field_size = FIELD_SIZE;
    // Allocated at once, so that these lists are never NULL.
    LIST_ADD(arena, model.attachments, (Attachment){0});
    LIST_ADD(arena, model.levers, (Lever){0});
    return model;
}

void model_errors(LinearModel *model, vec3s *errors) {
    ErrorPoints *points = model->points;
    points_pose(points, model->channels, model->track->width, model->world);
    for (int p = 0; p < points->marker_count; p++) {
        vec3s error =
            glms_vec3_sub(skin_point(&points->quantized, points->markers[p]), model->targets[p]);
        errors[p] = glms_vec3_scale(error, 1 / model->tolerance);
    }
}

// The angular velocity, in the joint's own space, as one of its modified Rodrigues parameters rises
// at unit rate.
static vec3s local_angular_velocity(vec3s mrp, int axis) {
    vec3s p = glms_vec3_scale(mrp, 0.25f), along = v3(0, 0, 0);
    along.raw[axis] = 1;
    float square = glms_vec3_norm2(p);
    vec3s velocity =
        glms_vec3_muladds(glms_vec3_cross(p, along), -2, glms_vec3_scale(along, 1 - square));
    velocity = glms_vec3_muladds(p, 2 * p.raw[axis], velocity);
    return glms_vec3_scale(velocity, 1 / ((1 + square) * (1 + square)));
}

static vec3s unknown_axis(const LinearModel *model, int channel) {
    int joint = channel / model->track->width, slot = channel % model->track->width;
    int parent = model->points->rig->quantized.joints[joint].parent;
    const float *channels = model->channels + (channel - slot);
    mat4s world = model->world[joint];
    float step = model->track->channels[channel].step / model->tolerance;
    if (slot < ROTATION_SLOT) {
        mat4s above = parent == NO_JOINT ? glms_mat4_identity() : model->world[parent];
        return glms_vec3_scale(glms_vec3(above.col[slot]), step);
    }
    if (slot < SCALE_SLOT) {
        vec3s velocity =
            local_angular_velocity(v3(channels[3], channels[4], channels[5]), slot - ROTATION_SLOT);
        float angle =
            glms_vec3_norm(velocity) * (glms_mat3_det(glms_mat4_pick3(world)) < 0 ? -step : step);
        return glms_vec3_scale_as(glms_mat4_mulv3(world, velocity, 0), angle);
    }
    // Scaling moves a point by axis * (axis . offset), with the sign of the scale.
    float scale = fmaxf(fabsf(1 + channels[slot]), 1e-3f);
    return glms_vec3_scale_as(glms_vec3(world.col[slot - SCALE_SLOT]), sqrtf(step / scale));
}

static Field unknown_field(const Unknown *unknown, vec3s joint) {
    double x = unknown->axis.x, y = unknown->axis.y, z = unknown->axis.z;
    if (unknown->slot == TRANSLATION_SLOT)
        return (Field){{x, y, z}};
    if (unknown->slot == ROTATION_SLOT)
        return (Field){{joint.y * z - joint.z * y, joint.z * x - joint.x * z,
                        joint.x * y - joint.y * x, x, y, z}};
    // The matrix axis * axis, whose lower triangle the angular velocity must supply.
    double along = x * joint.x + y * joint.y + z * joint.z;
    Field field = {{0}};
    field_add(&field,
              &(Field){{-x * along, -y * along, -z * along, y * z, -x * z, x * y, x * x, 2 * x * y,
                        2 * x * z, y * y, 2 * y * z, z * z}},
              unknown->sign, FIELD_SIZE);
    return field;
}

static void set_moments(Attachment *attachment, vec3s error) {
    const vec3s position = attachment->position;
    const double at[4] = {position.x, position.y, position.z, 1};
    double weighted[4], *second = attachment->moments.second;
    Forces forces;
    for (int i = 0; i < 4; i++) {
        weighted[i] = attachment->weight * at[i];
        for (int row = 0; row < 3; row++)
            forces.m[row][i] = weighted[i] * error.raw[row];
    }
    for (int row = 0; row < 4; row++)
        for (int i = row; i < 4; i++)
            *second++ = weighted[i] * at[row];
    attachment->moments.work = field_of_work(&forces);
}

static void attach_markers(LinearModel *model) {
    const PointSkin *skin = &model->points->quantized;
    for (int p = 0, count = 0; p < model->points->marker_count; p++) {
        int point = model->points->markers[p];
        for (int i = skin->first_influence[point]; i < skin->first_influence[point + 1]; i++) {
            Influence influence = skin->influences[i];
            if (model->joint_links[influence.joint] < 0)
                continue;
            if (count == model->attachments.count)
                LIST_ADD(model->arena, model->attachments, (Attachment){0});
            Attachment *attachment = &model->attachments.items[count++];
            attachment->marker = p;
            attachment->link = model->joint_links[influence.joint];
            attachment->weight = influence.weight;
            attachment->position =
                glms_vec3_sub(matrix_point(skin->matrices[influence.joint], skin->positions[point]),
                              model->origin);
            set_moments(attachment, model->errors[p]);
        }
        model->first_attachment[p + 1] = count;
    }
    model->attachments.count = model->first_attachment[model->points->marker_count];
}

// Gives each link room for a lever for every attachment below it.
static void reserve_levers(LinearModel *model) {
    Link *links = model->links;
    for (int i = 0; i < model->link_count; i++)
        links[i].lever_count = 0;
    for (int a = 0; a < model->attachments.count; a++)
        links[model->attachments.items[a].link].lever_count++;
    int total = 0;
    for (int i = model->link_count - 1; i >= 0; i--) {
        if (links[i].height > MAX_LEVER_HEIGHT)
            links[i].lever_count = 0;
        if (links[i].parent >= 0)
            links[links[i].parent].lever_count += links[i].lever_count;
        total += links[i].lever_count;
    }
    while (model->levers.count < total)
        LIST_ADD(model->arena, model->levers, (Lever){0});
    for (int i = 0; i < model->link_count; i++) {
        total -= links[i].lever_count;
        links[i].levers = model->levers.items + total;
        links[i].lever_count = 0;
    }
}

static void add_levers(LinearModel *model, const Attachment *attachment) {
    for (int i = attachment->link; i >= 0 && model->links[i].height <= MAX_LEVER_HEIGHT;
         i = model->links[i].parent) {
        Link *link = &model->links[i];
        Lever lever = {
            .marker = attachment->marker,
            .weight = attachment->weight,
            .offset = glms_vec3_scale(glms_vec3_sub(attachment->position, link->position),
                                      attachment->weight),
        };
        if (link->lever_count && link->levers[link->lever_count - 1].marker == lever.marker) {
            Lever *last = &link->levers[link->lever_count - 1];
            last->weight += lever.weight;
            last->offset = glms_vec3_add(last->offset, lever.offset);
        } else {
            link->levers[link->lever_count++] = lever;
        }
    }
}

void model_linearise(LinearModel *model) {
    const ErrorPoints *points = model->points;
    for (int p = 0; p < points->marker_count; p++)
        model->targets[p] = skin_point(&points->source, points->markers[p]);
    model_errors(model, model->errors);
    model->origin = matrix_origin(model->world[model->track->count / model->track->width - 1]);
    for (Link *link = model->links; link < model->links + model->link_count; link++) {
        link->position = glms_vec3_sub(matrix_origin(model->world[link->joint]), model->origin);
        for (int u = link->first_unknown; u < link->end_unknown; u++) {
            Unknown *unknown = &model->unknowns[u];
            unknown->axis = unknown_axis(model, unknown->channel);
            unknown->sign = model->channels[unknown->channel] < -1 ? -1 : 1;
            unknown->field = unknown_field(unknown, link->position);
        }
    }
    attach_markers(model);
    reserve_levers(model);
    for (int a = 0; a < model->attachments.count; a++)
        add_levers(model, &model->attachments.items[a]);
}

void model_move(const Link *link, const Unknown *unknown, float steps, vec3s *errors) {
    for (const Lever *lever = link->levers; lever < link->levers + link->lever_count; lever++)
        errors[lever->marker] =
            glms_vec3_muladds(lever_displacement(lever, unknown), steps, errors[lever->marker]);
}
