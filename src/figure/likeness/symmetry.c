// Mirrors the surface's points in a few likely planes, and counts those that land on another.
#include "figure/likeness/symmetry.h"

#include "scene/poser.h"

#define MATCH_DISTANCE 1.6f // of the points' spacing: about eight points lie within it
#define MIN_SYMMETRY 0.4f   // the fraction of points that must match, props and all
#define MIN_REGION_SYMMETRY 0.55f
enum { TRIAL_STRIDE = 10 }; // a plane is judged by every tenth point

// The nearest point of the same colour to a point's mirror image, or NULL if none is near.
static const ReferencePoint *find_match(const Reference *reference, MirrorPlane plane,
                                        const ReferencePoint *point) {
    vec3s image = mirror_point(plane, point->position);
    const ReferencePoint *match = NULL, *end = reference->points + reference->point_count;
    float least = glm_pow2(MATCH_DISTANCE * reference->spacing);
    for (const ReferencePoint *other = reference->points; other < end; other++) {
        float distance = glms_vec3_distance2(image, other->position);
        if (distance < least && other->colour == point->colour) {
            least = distance;
            match = other;
        }
    }
    return match;
}

static float matched_fraction(const Reference *reference, MirrorPlane plane) {
    int tried = 0, matched = 0;
    for (int i = 0; i < reference->point_count; i += TRIAL_STRIDE, tried++)
        matched += find_match(reference, plane, &reference->points[i]) != NULL;
    return (float)matched / (float)tried;
}

// Characters are modelled upright and square to an axis, about the origin or their own middle.
// Props pull the mesh's middle aside, so the skeleton's is tried too.
static bool choose_plane(Arena *arena, Reference *reference) {
    const Body *body = &reference->scene->body;
    Poser bind = poser_new(arena, reference->scene);
    vec3s mean = v3(0, 0, 0), hips = poser_joint(&bind, reference->segments[0].joint);
    for (int i = 0; i < reference->point_count; i++)
        mean =
            glms_vec3_muladds(reference->points[i].position, 1.0f / reference->point_count, mean);
    vec3s left = v3(1, 0, 0);
    if (body->found) {
        hips = glms_vec3_center(poser_joint(&bind, body->legs[LEFT].upper),
                                poser_joint(&bind, body->legs[RIGHT].upper));
        left = glms_vec3_cross(v3(0, 1, 0), body->forward);
    }
    const vec3s normals[] = {left, v3(0, 0, 1)}, centres[] = {hips, v3(0, 0, 0), mean};
    const float preference = 0.03f; // for the earlier, which sampling noise must not overturn
    float best = -1;
    for (int n = 0; n < (body->found ? 1 : 2); n++) {
        for (int c = 0; c < COUNT_OF(centres); c++) {
            MirrorPlane plane = {normals[n], glms_vec3_dot(normals[n], centres[c])};
            float fraction = matched_fraction(reference, plane);
            if (fraction > best + preference) {
                best = fraction;
                reference->plane = plane;
            }
        }
    }
    return best >= MIN_SYMMETRY;
}

// Each segment's twin is the one that most of its points land on, if the vote is mutual.
static void pair_segments(Arena *arena, Reference *reference, const int *votes) {
    int count = reference->segment_count, *favourite = NEW(arena, int, count);
    for (int s = 0; s < count; s++)
        for (int other = 0; other < count; other++)
            if (votes[s * count + other] > votes[s * count + favourite[s]])
                favourite[s] = other;
    for (int s = 0; s < count; s++)
        if (votes[s * count + favourite[s]] && favourite[favourite[s]] == s)
            reference->segments[s].mirror = favourite[s];
}

void find_symmetry(Arena *arena, Reference *reference) {
    if (!choose_plane(arena, reference))
        return;
    int count = reference->segment_count, *votes = NEW(arena, int, count *count);
    // A region is the points of one segment and one colour.
    int *in_region = NEW(arena, int, count *MAX_PALETTE);
    int *matched = NEW(arena, int, count *MAX_PALETTE);
    ReferencePoint *points = reference->points, *end = points + reference->point_count;
    for (const ReferencePoint *point = points; point < end; point++) {
        const ReferencePoint *match = find_match(reference, reference->plane, point);
        int region = point->segment * MAX_PALETTE + point->colour;
        in_region[region]++;
        if (match) {
            matched[region]++;
            votes[point->segment * count + match->segment]++;
        }
    }
    pair_segments(arena, reference, votes);
    for (ReferencePoint *point = points; point < end; point++) {
        int region = point->segment * MAX_PALETTE + point->colour;
        point->is_symmetric = reference->segments[point->segment].mirror != NO_SEGMENT &&
                              matched[region] >= MIN_REGION_SYMMETRY * in_region[region];
    }
}
