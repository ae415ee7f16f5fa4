// New shapes come from the principal axes of a patch of points. Changes are a random walk.
#include "figure/likeness/proposals.h"

enum { MAX_BRIDGED = 6 };      // joints between a line's two ends
#define MAX_SKIPPED_AREA 0.05f // of the segments between them, or it would cut a tail's curve short
enum { POWER_STEPS = 12 };

// Of the size: a patch's radius, and the least spread across one that may be a sheet.
#define MIN_PATCH 0.08f
#define MAX_PATCH 1.2f
#define MIN_SHEET 0.05f

#define MIN_COLOUR_SHARE 0.04f // of a segment's points, for a shape on it to change to that colour

static bool chance(Proposer *proposer, float probability) {
    return random_between(&proposer->random, 0, 1) < probability;
}

static int random_below(Proposer *proposer, int count) {
    return (int)(random_bits(&proposer->random) % (uint32_t)count);
}

Proposer proposer_new(Arena *arena, const Reference *reference, bool bridges_hinges) {
    Proposer proposer = {reference, .random = 1, .bridges_hinges = bridges_hinges};
    const ReferencePoint *points = reference->points;
    proposer.region_points = NEW(arena, int, reference->segment_count *MAX_PALETTE);
    for (int i = 0; i < reference->point_count; i++)
        proposer.region_points[points[i].segment * MAX_PALETTE + points[i].colour]++;
    // A region is seeded by the square root of its area, or a hand would never get its turn.
    LIST(int) seeds = {0};
    for (int i = 0; i < reference->point_count; i++) {
        int area = proposer.region_points[points[i].segment * MAX_PALETTE + points[i].colour];
        int repeats = (int)sqrtf((float)reference->point_count / (float)max_int(area, 10));
        for (int r = 0; r < max_int(repeats, 1); r++)
            LIST_ADD(arena, seeds, i);
    }
    proposer.seeds = seeds.items;
    proposer.seed_count = seeds.count;
    return proposer;
}

// Whether one line may have an end on each. One across a knee would cut the corner as it bends.
static bool may_bridge(const Proposer *proposer, int a, int b) {
    const Segment *segments = proposer->reference->segments;
    int top = min_int(a, b), segment = max_int(a, b);
    float skipped = 0;
    for (int steps = 0; segment > top && steps < MAX_BRIDGED; steps++) {
        if (segments[segment].is_hinge && !proposer->bridges_hinges)
            return false;
        segment = segments[segment].parent;
        skipped += segment > top && !segments[segment].is_spine ? segments[segment].area : 0;
    }
    return segment == top && (skipped < MAX_SKIPPED_AREA || proposer->bridges_hinges) &&
           segments[a].group == segments[b].group;
}

static bool suits_mirroring(const Reference *reference, int segment, Mirroring mirroring) {
    int mirror = reference->segments[segment].mirror;
    return mirroring == MIRROR_NONE ||
           (mirroring == MIRROR_PAIR ? mirror != NO_SEGMENT : mirror == segment);
}

// ---- New shapes ----

typedef struct PatchAxes {
    vec3s centre, normal; // the mean normal, which is short for a patch that wraps round
    mat3s normals;        // the mean outer product of the normals
    vec3s axes[3];        // the longest first
    float spreads[3];     // standard deviations along them, in metres
} PatchAxes;

// Power iteration, with deflation.
static void find_axes(mat3s covariance, vec3s start, PatchAxes *patch) {
    for (int i = 0; i < 3; i++) {
        vec3s axis = i == 0   ? start
                     : i == 1 ? glms_vec3_normalize(glms_vec3_cross(patch->axes[0], start))
                              : glms_vec3_cross(patch->axes[0], patch->axes[1]);
        for (int step = 0; i < 2 && step < POWER_STEPS; step++) {
            vec3s next = glms_mat3_mulv(covariance, axis);
            if (i == 1)
                next =
                    glms_vec3_muladds(patch->axes[0], -glms_vec3_dot(next, patch->axes[0]), next);
            float length = glms_vec3_norm(next);
            axis = length > 0 ? glms_vec3_divs(next, length) : axis;
        }
        if (glms_vec3_norm2(axis) == 0)
            axis = glms_vec3_normalize(glms_vec3_ortho(patch->axes[0]));
        patch->axes[i] = axis;
        patch->spreads[i] = sqrtf(fabsf(glms_vec3_dot(axis, glms_mat3_mulv(covariance, axis))));
    }
}

static PatchAxes measure_patch(Proposer *proposer, const ReferencePoint *seed,
                               Mirroring mirroring) {
    const Reference *reference = proposer->reference;
    float radius = MIN_PATCH * reference->size *
                   powf(MAX_PATCH / MIN_PATCH, random_between(&proposer->random, 0, 1));
    bool bridges = chance(proposer, 0.3f), any_colour = chance(proposer, 0.15f);
    float side = mirroring == MIRROR_PAIR ? plane_distance(reference->plane, seed->position) : 0;
    PatchAxes patch = {0};
    mat3s moments = {0};
    float count = 0;
    for (int i = 0; i < reference->point_count; i++) {
        const ReferencePoint *point = &reference->points[i];
        if ((point->colour != seed->colour && !any_colour) ||
            (point->segment != seed->segment &&
             !(bridges && may_bridge(proposer, point->segment, seed->segment))))
            continue;
        vec3s offset = glms_vec3_sub(point->position, seed->position);
        if (glms_vec3_norm2(offset) > radius * radius ||
            side * plane_distance(reference->plane, point->position) < 0)
            continue;
        count++;
        patch.centre = glms_vec3_add(patch.centre, offset);
        patch.normal = glms_vec3_add(patch.normal, point->normal);
        for (int c = 0; c < 3; c++) {
            moments.col[c] = glms_vec3_muladds(offset, offset.raw[c], moments.col[c]);
            patch.normals.col[c] =
                glms_vec3_muladds(point->normal, point->normal.raw[c], patch.normals.col[c]);
        }
    }
    vec3s mean = glms_vec3_divs(patch.centre, count);
    for (int c = 0; c < 3; c++)
        moments.col[c] =
            glms_vec3_muladds(mean, -mean.raw[c], glms_vec3_divs(moments.col[c], count));
    patch.centre = glms_vec3_add(seed->position, mean);
    patch.normal = glms_vec3_divs(patch.normal, count);
    patch.normals = glms_mat3_scale(patch.normals, 1 / count);
    find_axes(moments, random_direction(&proposer->random), &patch);
    return patch;
}

// The segment of the nearest point that a line from `from` may reach.
static int segment_near(const Proposer *proposer, vec3s position, int from, Mirroring mirroring) {
    const Reference *reference = proposer->reference;
    float least = INFINITY;
    int nearest = from;
    for (int i = 0; i < reference->point_count; i += 4) {
        const ReferencePoint *point = &reference->points[i];
        float distance = glms_vec3_distance2(point->position, position);
        if (distance < least && may_bridge(proposer, point->segment, from) &&
            suits_mirroring(reference, point->segment, mirroring)) {
            least = distance;
            nearest = point->segment;
        }
    }
    return nearest;
}

// Points spread evenly over a disc have a standard deviation of half its radius.
static void fit_ellipse(const Proposer *proposer, const PatchAxes *patch, PenShape *shape) {
    int first = 0;
    if (shape->mirroring == MIRROR_IN_PLANE) {
        vec3s across = proposer->reference->plane.normal;
        first = fabsf(glms_vec3_dot(patch->axes[1], across)) >
                fabsf(glms_vec3_dot(patch->axes[0], across));
    }
    shape->ends[0] = patch->centre;
    shape->axes[0] =
        glms_vec3_scale(patch->axes[first], 1.9f * patch->spreads[first] + FLT_EPSILON);
    shape->axes[1] =
        glms_vec3_scale(patch->axes[!first], 1.9f * patch->spreads[!first] + FLT_EPSILON);
    if (glms_vec3_dot(glms_vec3_cross(shape->axes[0], shape->axes[1]), patch->normal) < 0)
        shape->axes[1] = glms_vec3_negate(shape->axes[1]);
}

// Those on a tube have one of its radius / sqrt(2) across, and of its half length / sqrt(3) along.
static void fit_line(Proposer *proposer, const PatchAxes *patch, PenShape *shape) {
    float thickness =
        glm_lerp(patch->spreads[2], patch->spreads[1], random_between(&proposer->random, 0, 1));
    shape->radius = 1.45f * thickness;
    float half =
        shape->kind == PEN_BALL ? 0 : fmaxf(1.75f * patch->spreads[0] - 0.7f * shape->radius, 0);
    vec3s centre = glms_vec3_muladds(
        patch->normal, -shape->radius * random_between(&proposer->random, 0, 1), patch->centre);
    if (shape->mirroring == MIRROR_IN_PLANE &&
        fabsf(glms_vec3_dot(patch->axes[0], proposer->reference->plane.normal)) > 0.7f)
        shape->mirroring = MIRROR_ACROSS;
    for (int end = 0; end < 2; end++) {
        shape->ends[end] = glms_vec3_muladds(patch->axes[0], end ? half : -half, centre);
        shape->segments[end] =
            segment_near(proposer, shape->ends[end], shape->segments[!end], shape->mirroring);
    }
}

static const ReferencePoint *choose_seed(Proposer *proposer, int segment) {
    for (;;) {
        int seed = proposer->seeds[random_below(proposer, proposer->seed_count)];
        const ReferencePoint *point = &proposer->reference->points[seed];
        if (segment == NO_SEGMENT || point->segment == segment)
            return point;
    }
}

PenShape propose_shape(Proposer *proposer, int segment) {
    const Reference *reference = proposer->reference;
    const ReferencePoint *seed = choose_seed(proposer, segment);
    bool is_central = reference->segments[seed->segment].mirror == seed->segment;
    PenShape shape = {
        .mirroring = !seed->is_symmetric                    ? MIRROR_NONE
                     : is_central && chance(proposer, 0.6f) ? MIRROR_IN_PLANE
                                                            : MIRROR_PAIR,
        .colour = seed->colour,
        .segments = {seed->segment, seed->segment},
    };
    PatchAxes patch = measure_patch(proposer, seed, shape.mirroring);
    bool faces_one_way = glms_vec3_norm(patch.normal) > 0.55f;
    // A sheet's normals are square to it, and point both ways.
    bool is_flat =
        !faces_one_way && patch.spreads[2] < 0.35f * patch.spreads[1] &&
        patch.spreads[1] > MIN_SHEET * reference->size &&
        glms_vec3_dot(patch.axes[2], glms_mat3_mulv(patch.normals, patch.axes[2])) > 0.65f;
    shape.kind = faces_one_way && chance(proposer, 0.4f) ? PEN_DECAL
                 : is_flat && chance(proposer, 0.3f)     ? PEN_SHEET
                 : chance(proposer, 0.2f)                ? PEN_BALL
                                                         : PEN_LINE;
    if (shape_is_ellipse(&shape))
        fit_ellipse(proposer, &patch, &shape);
    else
        fit_line(proposer, &patch, &shape);
    shape_constrain(reference, &shape);
    return shape;
}

// ---- Changes ----

static void change_colour(Proposer *proposer, PenShape *shape) {
    const Reference *reference = proposer->reference;
    int colour = random_below(proposer, reference->colour_count), segment = shape->segments[0];
    float points = reference->segments[segment].area * (float)reference->point_count;
    if (proposer->region_points[segment * MAX_PALETTE + colour] > MIN_COLOUR_SHARE * points)
        shape->colour = colour;
}

static void change_segment(Proposer *proposer, PenShape *shape) {
    int end =
        shape->kind == PEN_LINE && shape->mirroring != MIRROR_ACROSS && chance(proposer, 0.5f);
    vec3s near =
        glms_vec3_muladds(random_direction(&proposer->random), shape->radius, shape->ends[end]);
    shape->segments[end] = segment_near(proposer, near, shape->segments[!end], shape->mirroring);
}

static void change_line(Proposer *proposer, PenShape *shape, vec3s offset, float amount) {
    vec3s along = glms_vec3_normalize(glms_vec3_sub(shape->ends[1], shape->ends[0]));
    int end = shape->mirroring != MIRROR_ACROSS && chance(proposer, 0.5f);
    float choice = random_between(&proposer->random, 0, 1);
    if (choice < 0.55f) {
        shape->ends[end] = glms_vec3_add(shape->ends[end], offset);
    } else if (choice < 0.7f) {
        shape->ends[end] = glms_vec3_muladds(along, 2 * amount, shape->ends[end]);
    } else if (choice < 0.96f) { // wider, with its tips where they were
        shape->radius += amount / 2;
        shape->ends[0] = glms_vec3_muladds(along, amount / 2, shape->ends[0]);
        shape->ends[1] = glms_vec3_muladds(along, -amount / 2, shape->ends[1]);
    } else {
        shape->kind = PEN_BALL;
        shape->radius += glms_vec3_distance(shape->ends[0], shape->ends[1]) / 6;
        shape->ends[0] = glms_vec3_center(shape->ends[0], shape->ends[1]);
    }
}

static void change_ball(Proposer *proposer, PenShape *shape, vec3s offset, float amount) {
    if (chance(proposer, 0.6f)) {
        shape->radius += amount / 2;
        shape->ends[0] =
            glms_vec3_muladds(offset, random_between(&proposer->random, 0, 0.5f), shape->ends[0]);
        return;
    }
    shape->kind = PEN_LINE;
    if (shape->mirroring == MIRROR_IN_PLANE && chance(proposer, 0.3f))
        shape->mirroring = MIRROR_ACROSS;
    offset =
        glms_vec3_scale_as(offset, shape->radius * random_between(&proposer->random, 0.2f, 0.6f));
    shape->radius -= glms_vec3_norm(offset) / 3;
    shape->ends[1] = glms_vec3_sub(shape->ends[0], offset);
    shape->ends[0] = glms_vec3_add(shape->ends[0], offset);
}

PenShape propose_change(Proposer *proposer, const PenShape *shape, float step) {
    PenShape changed = *shape;
    vec3s offset = glms_vec3_scale(random_direction(&proposer->random), step);
    float amount = chance(proposer, 0.5f) ? step : -step;
    float choice = random_between(&proposer->random, 0, 1);
    if (choice < 0.04f) {
        change_colour(proposer, &changed);
    } else if (choice < 0.09f) {
        change_segment(proposer, &changed);
    } else if (choice < (shape->kind == PEN_LINE ? 0.3f : 0.45f)) {
        for (int end = 0; end < 2; end++)
            changed.ends[end] = glms_vec3_muladds(offset, 0.6f, changed.ends[end]);
    } else if (shape->kind == PEN_LINE) {
        change_line(proposer, &changed, offset, amount);
    } else if (shape->kind == PEN_BALL) {
        change_ball(proposer, &changed, offset, amount);
    } else {
        vec3s *axis = &changed.axes[random_below(proposer, 2)];
        *axis = glms_vec3_add(*axis, offset);
    }
    shape_constrain(proposer->reference, &changed);
    return changed;
}

PenShape propose_repeat(const Proposer *proposer, const PenShape *before, const PenShape *after) {
    PenShape next = *after;
    for (int i = 0; i < 2; i++) {
        next.ends[i] = glms_vec3_lerp(before->ends[i], after->ends[i], 2);
        next.axes[i] = glms_vec3_lerp(before->axes[i], after->axes[i], 2);
    }
    next.radius = 2 * after->radius - before->radius;
    shape_constrain(proposer->reference, &next);
    return next;
}
