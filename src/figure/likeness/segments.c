// Merges joints that move little of the mesh into their parents, and finds the seams between the
// segments that are left.
#include "figure/likeness/segments.h"

#include "figure/patches.h"
#include "scene/poser.h"

// Fractions of the visible surface. A twist joint has less than the first, and a finger with all
// below it less than the second.
#define MIN_JOINT_AREA 0.0015f
#define MIN_BRANCH_AREA 0.012f
#define MIN_BRANCH_LENGTH 0.22f // of the size: a thin branch that is longer, such as a tail, stays
#define SEAM_WIDTH 1.6f         // of the points' spacing

typedef struct JointExtent {
    float area, branch_area; // of its own points, and with all below it
    float branch_length;     // metres to the furthest of those
} JointExtent;

static JointExtent *measure_joints(Arena *arena, const Poser *bind, const MeshPatch *patches,
                                   SurfaceSamples samples) {
    const Scene *scene = bind->scene;
    JointExtent *extents = NEW(arena, JointExtent, scene->joint_count);
    for (const SurfaceSample *s = samples.items; s < samples.items + samples.count; s++) {
        int joint = patches[s->triangle].joint;
        extents[joint].area += 1.0f / samples.count;
        for (; joint != NO_JOINT; joint = scene->joints[joint].parent) {
            float distance = glms_vec3_distance(s->position, poser_joint(bind, joint));
            extents[joint].branch_area += 1.0f / samples.count;
            extents[joint].branch_length = fmaxf(extents[joint].branch_length, distance);
        }
    }
    return extents;
}

static bool is_hinge(const Body *body, int joint) {
    for (int i = 0; body->found && i < LIMBS; i++)
        if (joint == body_limb(body, i)->upper || joint == body_limb(body, i)->lower)
            return true;
    return false;
}

// A foot must roll over its ball, however small the toes are.
static bool always_stays(const Body *body, int joint) {
    for (int side = LEFT; body->found && side <= RIGHT; side++)
        if (joint == body->legs[side].end || joint == body->legs[side].ball)
            return true;
    return is_hinge(body, joint) || (body->found && joint == body->head);
}

static bool is_under_role(const Scene *scene, int joint, int role) {
    return scene->body.found && role != NO_JOINT && joint_is_under(scene, joint, role);
}

// Fingers are merged into their hand, so a segment below one is something that it holds.
static BodyGroup group_of(const Scene *scene, int joint) {
    for (int side = LEFT; side <= RIGHT; side++) {
        const Limb *arm = &scene->body.arms[side], *leg = &scene->body.legs[side];
        if (is_under_role(scene, joint, leg->upper) || is_under_role(scene, joint, leg->end))
            return GROUP_LEGS;
        if (!is_under_role(scene, joint, arm->upper) && !is_under_role(scene, joint, arm->end))
            continue;
        if (scene->body.four_legged)
            return GROUP_LEGS;
        bool is_hand = joint == arm->end || joint == arm->ball;
        return !is_hand && is_under_role(scene, joint, arm->end) ? GROUP_HELD : GROUP_ARMS;
    }
    return is_under_role(scene, joint, scene->body.head) ? GROUP_HEAD : GROUP_TRUNK;
}

// Returns each joint's segment. Parents come before their children.
static int *merge_joints(Arena *arena, Reference *reference, JointExtent *extents) {
    const Scene *scene = reference->scene;
    bool *stays = NEW(arena, bool, scene->joint_count);
    for (int j = scene->joint_count - 1; j >= 0; j--) {
        const JointExtent *extent = &extents[j];
        int parent = scene->joints[j].parent;
        bool is_large = extent->area >= MIN_JOINT_AREA &&
                        (extent->branch_area >= MIN_BRANCH_AREA ||
                         extent->branch_length >= MIN_BRANCH_LENGTH * reference->size);
        stays[j] =
            extent->area > 0 && (is_large || parent == NO_JOINT || always_stays(&scene->body, j));
        if (!stays[j] && parent != NO_JOINT)
            extents[parent].area += extent->area;
    }
    int *segment_of = NEW(arena, int, scene->joint_count);
    reference->segments = NEW(arena, Segment, scene->joint_count);
    for (int j = 0; j < scene->joint_count; j++) {
        int parent = scene->joints[j].parent;
        segment_of[j] = parent == NO_JOINT ? NO_SEGMENT : segment_of[parent];
        if (!stays[j])
            continue;
        reference->segments[reference->segment_count] = (Segment){
            .joint = j,
            .parent = segment_of[j],
            .mirror = NO_SEGMENT,
            .area = extents[j].area,
            .is_hinge = is_hinge(&scene->body, j),
            .is_spine = is_under_role(scene, j, scene->body.hips) &&
                        is_under_role(scene, scene->body.chest, j),
            .group = group_of(scene, j),
            .neighbour = NO_SEGMENT,
        };
        segment_of[j] = reference->segment_count++;
    }
    return segment_of;
}

// The pairs of near points between one segment and another.
typedef struct SeamPoints {
    int count;
    vec3s sum;
    float sum_of_squares;
} SeamPoints;

static void gather_seams(const Reference *reference, int segment, SeamPoints *seams) {
    const ReferencePoint *points = reference->points, *end = points + reference->point_count;
    float width = SEAM_WIDTH * reference->spacing;
    for (const ReferencePoint *a = points; a < end; a++) {
        for (const ReferencePoint *b = points; a->segment == segment && b < end; b++) {
            if (glms_vec3_distance2(a->position, b->position) > width * width)
                continue;
            SeamPoints *seam = &seams[b->segment];
            vec3s middle = glms_vec3_center(a->position, b->position);
            seam->count++;
            seam->sum = glms_vec3_add(seam->sum, middle);
            seam->sum_of_squares += glms_vec3_norm2(middle);
        }
    }
}

// The nearest segment above that it touches. A foot that hangs from the root, as an IK handle,
// touches none of those, and takes the one that it touches most.
static int choose_neighbour(const Reference *reference, int segment, const SeamPoints *seams) {
    int above = reference->segments[segment].parent, most = NO_SEGMENT;
    while (above != NO_SEGMENT && !seams[above].count)
        above = reference->segments[above].parent;
    if (above != NO_SEGMENT)
        return above;
    for (int other = 0; other < reference->segment_count; other++)
        if (seams[other].count > (most == NO_SEGMENT ? 0 : seams[most].count) &&
            !segment_is_under(reference, other, segment))
            most = other;
    return most;
}

// A pivot within its seam is the better centre, as it stays put on both sides in any pose.
static void find_seam(Arena *arena, Reference *reference, const Poser *bind, int index) {
    Segment *segment = &reference->segments[index];
    SeamPoints *seams = NEW(arena, SeamPoints, reference->segment_count);
    gather_seams(reference, index, seams);
    segment->neighbour = choose_neighbour(reference, index, seams);
    if (segment->neighbour == NO_SEGMENT)
        return;
    const SeamPoints *seam = &seams[segment->neighbour];
    vec3s centre = glms_vec3_divs(seam->sum, (float)seam->count);
    float radius = sqrtf(fmaxf(seam->sum_of_squares / seam->count - glms_vec3_norm2(centre), 0));
    vec3s pivot = poser_joint(bind, segment->joint);
    segment->seam = glms_vec3_distance(pivot, centre) < radius ? pivot : centre;
}

static void measure_size(Reference *reference, const MeshPatch *patches, SurfaceSamples samples) {
    double area = 0;
    for (int t = 0; t < reference->scene->mesh.triangle_count; t++)
        area += patches[t].area;
    double area_per_point = area / samples.spread_count;
    reference->spacing = (float)sqrt(area_per_point);
    // By Cauchy's formula, a convex body's mean silhouette is a quarter of its surface.
    reference->size = (float)sqrt(area_per_point * samples.count / 4);
}

void find_segments(Arena *arena, Reference *reference, SurfaceSamples *samples) {
    const Mesh *mesh = &reference->scene->mesh;
    const MeshPatch *patches = mesh_patches(arena, mesh);
    int count = 0;
    for (int i = 0; i < samples->count; i++)
        if (patches[samples->items[i].triangle].joint != NO_JOINT)
            samples->items[count++] = samples->items[i];
    samples->count = count;
    measure_size(reference, patches, *samples);

    Poser bind = poser_new(arena, reference->scene);
    const int *segment_of =
        merge_joints(arena, reference, measure_joints(arena, &bind, patches, *samples));
    reference->triangle_segments = NEW(arena, int, mesh->triangle_count);
    for (int t = 0; t < mesh->triangle_count; t++)
        reference->triangle_segments[t] =
            patches[t].joint == NO_JOINT ? NO_SEGMENT : segment_of[patches[t].joint];

    reference->point_count = count;
    reference->points = NEW(arena, ReferencePoint, count);
    for (int i = 0; i < count; i++) {
        const SurfaceSample *sample = &samples->items[i];
        reference->points[i] =
            (ReferencePoint){sample->position, sample->normal,
                             .segment = reference->triangle_segments[sample->triangle]};
    }
    for (int s = 0; s < reference->segment_count; s++)
        find_seam(arena, reference, &bind, s);
}
