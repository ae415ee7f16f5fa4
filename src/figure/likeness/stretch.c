// A seam's centre is carried by the joint on each side, and the two copies are compared.
#include "figure/likeness/stretch.h"

#include "scene/gait.h"
#include "scene/poser.h"

#define MIN_OPENING 0.08f // of the size: shapes overlap by about this much anyway

enum { FRAMES_A_CLIP = 12 };

static vec3s carried(const Poser *poser, int joint, vec3s point) {
    return glms_mat4_mulv3(glms_mat4_mul(poser->world[joint], poser->inverse_bind[joint]), point,
                           1);
}

// Raises each of `openings` to the most metres that its seam opens in a clip.
static void measure_openings(const Reference *reference, Poser *poser, const Clip *clip,
                             float *openings) {
    for (int frame = 0; frame < clip->frame_count; frame += 1 + clip->frame_count / FRAMES_A_CLIP) {
        poser_seek(poser, clip, frame);
        for (int s = 0; s < reference->segment_count; s++) {
            const Segment *segment = &reference->segments[s];
            if (segment->neighbour == NO_SEGMENT)
                continue;
            vec3s own = carried(poser, segment->joint, segment->seam);
            vec3s other =
                carried(poser, reference->segments[segment->neighbour].joint, segment->seam);
            openings[s] = fmaxf(openings[s], glms_vec3_distance(own, other));
        }
    }
}

// Whether the skin is one piece there, unlike a sword in its sheath.
static bool is_sewn(const Reference *reference, const Segment *segment) {
    const Mesh *mesh = &reference->scene->mesh;
    int other = reference->segments[segment->neighbour].joint;
    for (int t = 0; t < mesh->triangle_count; t++) {
        bool has_own = false, has_other = false;
        for (int corner = 0; corner < 3; corner++) {
            const int *range = &mesh->first_influence[mesh->triangles[t].corners[corner]];
            for (int i = range[0]; i < range[1]; i++) {
                has_own |= (int)mesh->influences[i].joint == segment->joint;
                has_other |= (int)mesh->influences[i].joint == other;
            }
        }
        if (has_own && has_other)
            return true;
    }
    return false;
}

SegmentList find_stretched_seams(Arena *arena, const Reference *reference, const Scene *posed,
                                 int most) {
    float *openings = NEW(arena, float, reference->segment_count);
    Poser poser = poser_new(arena, posed);
    for (int c = 0; c < posed->clip_count; c++)
        measure_openings(reference, &poser, &posed->clips[c], openings);
    if (posed->gait)
        measure_openings(reference, &poser, &posed->gait->keys, openings);
    SegmentList stretched = {0};
    for (int s = 0; s < reference->segment_count && stretched.count < most; s++) {
        const Segment *segment = &reference->segments[s];
        // Between a joint and its parent, a seam only turns about a pivot that is off its centre.
        if (openings[s] > MIN_OPENING * reference->size && segment->neighbour != segment->parent &&
            is_sewn(reference, segment))
            LIST_ADD(arena, stretched, s);
    }
    return stretched;
}

// Of the lines and balls that end on a segment, the end that is nearest to a point.
typedef struct StrokeEnd {
    PenShape shape;
    vec3s position;
    float distance; // INFINITY if there is none
} StrokeEnd;

static StrokeEnd nearest_end(const Reference *reference, PenShapes shapes, int segment,
                             vec3s point) {
    StrokeEnd nearest = {.distance = INFINITY};
    for (int i = 0; i < shapes.count; i++) {
        PenShape copies[2];
        int count = shape_copies(reference, &shapes.items[i], copies);
        for (int at = 0; at < 2 * count && !shape_is_ellipse(copies); at++) {
            const PenShape *shape = &copies[at / 2];
            float distance = glms_vec3_distance(shape->ends[at % 2], point);
            if (shape->segments[at % 2] == segment && distance < nearest.distance)
                nearest = (StrokeEnd){*shape, shape->ends[at % 2], distance};
        }
    }
    return nearest;
}

void bridge_stretched_seams(Arena *arena, const Reference *reference, SegmentList stretched,
                            PenShapes *shapes) {
    const PenShapes fitted = *shapes;
    for (int i = 0; i < stretched.count; i++) {
        int own = stretched.items[i], other = reference->segments[own].neighbour;
        StrokeEnd a = nearest_end(reference, fitted, own, reference->segments[own].seam);
        StrokeEnd b = nearest_end(reference, fitted, other, reference->segments[own].seam);
        if (isinf(a.distance + b.distance))
            continue;
        const PenShape *thinner = a.shape.radius < b.shape.radius ? &a.shape : &b.shape;
        PenShape bridge = {.kind = PEN_LINE,
                           .colour = thinner->colour,
                           .segments = {own, other},
                           .ends = {a.position, b.position},
                           .radius = thinner->radius};
        LIST_ADD(arena, *shapes, bridge);
    }
}
