// A seam's centre stays put on both of its sides. If one side's shape holds it at a depth of d, and
// the other's comes within d of it, the two overlap however the joint turns. So no pose need be
// tried.
#include "figure/likeness/seams.h"

#define MIN_OVERLAP 0.025f    // of the size
#define ESSENTIAL_AREA 0.015f // of the visible surface
#define MAX_GAP 0.25f         // likewise: a wider one is no worse

enum { MAX_BENDS = 1 }; // joints, other than the spine's, between a shape and a seam that it holds

void seams_clear(const Reference *reference, SeamCover *covers) {
    for (int s = 0; s < reference->segment_count; s++)
        covers[s] = (SeamCover){INFINITY, INFINITY};
}

// Whether a segment and one above it are so stiffly joined that a shape on either holds a seam of
// the other.
static bool are_one_piece(const Reference *reference, int segment, int above) {
    for (int bends = 0; segment > above; segment = reference->segments[segment].parent) {
        bends += !reference->segments[segment].is_spine;
        if (reference->segments[segment].is_hinge || bends > MAX_BENDS)
            return false;
    }
    return segment == above;
}

static void cover_seam(const Reference *reference, const PenShape *shape, int segment,
                       SeamCover *cover) {
    const Segment *seamed = &reference->segments[segment];
    int top = min_int(shape->segments[0], shape->segments[1]);
    int bottom = max_int(shape->segments[0], shape->segments[1]);
    // A line with an end on each side bridges the seam by itself.
    if (top < segment && segment_is_under(reference, bottom, segment)) {
        *cover = (SeamCover){-reference->size, -reference->size};
        return;
    }
    bool below = are_one_piece(reference, top, segment);
    bool above =
        !below &&
        (are_one_piece(reference, seamed->neighbour, bottom) ||
         (segment_is_under(reference, bottom, seamed->neighbour) && top <= seamed->neighbour));
    if (!below && !above)
        return;
    float distance = shape_distance(shape, seamed->seam);
    cover->below = below ? glm_min(cover->below, distance) : cover->below;
    cover->above = above ? glm_min(cover->above, distance) : cover->above;
}

void seams_add_shape(const Reference *reference, const PenShape *shape, SeamCover *covers) {
    PenShape copies[2];
    int count = shape->kind == PEN_DECAL ? 0 : shape_copies(reference, shape, copies);
    for (int i = 0; i < count; i++)
        for (int s = 0; s < reference->segment_count; s++)
            if (reference->segments[s].neighbour != NO_SEGMENT)
                cover_seam(reference, &copies[i], s, &covers[s]);
}

// A lesser segment may go undrawn, and then has no seam to close.
static bool is_essential(const Segment *segment) {
    return segment->neighbour != NO_SEGMENT &&
           (segment->is_hinge || segment->area > ESSENTIAL_AREA);
}

float seams_gap(const Reference *reference, const SeamCover *covers) {
    float sum = 0;
    for (int s = 0; s < reference->segment_count; s++) {
        float gap = (covers[s].below + covers[s].above) / reference->size + MIN_OVERLAP;
        if (covers[s].below < INFINITY || is_essential(&reference->segments[s]))
            sum += glm_clamp(gap, 0, MAX_GAP);
    }
    return sum;
}
