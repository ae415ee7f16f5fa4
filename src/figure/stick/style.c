// Measures how thick each segment of a body is, and what colour.
#include "figure/stick/style.h"

#include "base/text.h"
#include "figure/hierarchy.h"
#include "figure/shades.h"

#define LIMB_WIDTH_SCALE 0.76f // a stroke's width, as a fraction of the limb's
#define WIDTH_STEP 0.002f      // of the height; few distinct widths pack smaller
#define MIN_EXPOSURE 1e-4f     // so that a segment which is wholly covered still has a colour

// Colour distances: within the first, colours are merged; within the second, they count as shades
// of one material.
enum { SAME_COLOUR = 48, SIMILAR_COLOUR = 200 };
enum { COLOUR_BINS = 4 * 4 * 4 };

// Of the default width: how thin and how thick a measured one may be.
#define MIN_WIDTH_SCALE 0.6f
#define MAX_WIDTH_SCALE 3

// The style without a mesh, with widths as fractions of the height.
static const LineStyle DEFAULT_LINES[SEGMENT_COUNT] = {
    [TRUNK] = {0.12f, 0xE8553E},    [HEAD] = {0.19f, 0xEDB384},  [UPPER_ARM] = {0.046f, 0xC9432F},
    [FOREARM] = {0.036f, 0xEDB384}, [HAND] = {0.05f, 0xEDB384},  [THIGH] = {0.062f, 0x34568B},
    [SHIN] = {0.048f, 0x34568B},    [FOOT] = {0.054f, 0xF2B632}, [TAIL] = {0.05f, 0xC9432F},
};

static bool leads_to_leg(const Scene *scene, int joint) {
    const Body *body = &scene->body;
    for (int i = 0; i < 2 + body->extra_leg_count; i++)
        if (joint_is_under(scene, (i < 2 ? body->legs[i] : body->extra_legs[i - 2]).upper, joint))
            return true;
    return false;
}

// A chain that is so named or an insect's abdomen, or else, on four legs, one that leaves the hips
// backward and is no leg.
static int find_tail(const StrokeSet *strokes) {
    const Scene *scene = strokes->scene;
    const Body *body = &scene->body;
    int unnamed = NO_JOINT;
    for (int j = body->hips + 1; j < scene->joint_count; j++) {
        const Joint *joint = &scene->joints[j];
        vec3s out = glms_vec3_sub(bind_position(strokes, j), bind_position(strokes, body->hips));
        bool behind = glms_vec3_dot(glms_vec3_normalize(out), body->forward) < -0.5f;
        bool near_hips = joint->parent == body->hips ||
                         (joint->parent != NO_JOINT && joint->parent != body->head &&
                          scene->joints[joint->parent].parent == body->hips);
        if ((near_hips && text_contains_any_case(joint->name, "tail")) ||
            (body->extra_leg_count && text_contains_any_case(joint->name, "abdomen")))
            return j;
        if (unnamed == NO_JOINT && body->four_legged && joint->parent == body->hips && behind &&
            !leads_to_leg(scene, j) && first_child(scene, j) != NO_JOINT)
            unnamed = j;
    }
    return unnamed;
}

// A joint belongs to the segment of its nearest ancestor with a role. What a hand holds does not.
static BodySegment *find_joint_segments(const StrokeSet *strokes, int tail) {
    const Scene *scene = strokes->scene;
    const Body *body = &scene->body;
    BodySegment *segments = NEW(strokes->arena, BodySegment, scene->joint_count);
    for (int j = 0; j < scene->joint_count; j++) {
        int parent = scene->joints[j].parent;
        BodySegment segment =
            parent == NO_JOINT || segments[parent] == HAND ? NO_SEGMENT : segments[parent];
        if (j == body->spine || j == body->chest || (j == body->hips && body->chest == NO_JOINT))
            segment = TRUNK;
        segment = j == body->head ? HEAD : j == tail ? TAIL : segment;
        for (int side = LEFT; side <= RIGHT; side++) {
            const Limb *arm = &body->arms[side], *leg = &body->legs[side];
            segment = j == arm->upper ? UPPER_ARM : j == arm->lower ? FOREARM : segment;
            segment = j == arm->end || j == arm->ball ? HAND : segment;
            segment = j == leg->upper   ? THIGH
                      : j == leg->lower ? SHIN
                      : j == leg->end   ? FOOT
                                        : segment;
        }
        for (int i = 0; i < body->extra_leg_count; i++)
            segment = j == body->extra_legs[i].upper ? NO_SEGMENT : segment;
        segments[j] = segment;
    }
    return segments;
}

static BodySegment patch_segment(const StickStyle *style, const MeshPatch *patch) {
    return patch->joint == NO_JOINT ? NO_SEGMENT : style->joint_segments[patch->joint];
}

bool segment_centroid(const StickStyle *style, BodySegment segment, vec3s *centre) {
    vec3s sum = v3(0, 0, 0);
    float area = 0;
    for (const MeshPatch *patch = style->patches; patch < style->patches + style->patch_count;
         patch++) {
        if (patch_segment(style, patch) == segment) {
            sum = glms_vec3_muladds(patch->centre, patch->area, sum);
            area += patch->area;
        }
    }
    if (area > 0)
        *centre = glms_vec3_divs(sum, area);
    return area > 0;
}

vec3s segment_extreme_point(const StickStyle *style, BodySegment segment, vec3s from,
                            vec3s direction) {
    for (const MeshPatch *patch = style->patches; patch < style->patches + style->patch_count;
         patch++)
        if (patch_segment(style, patch) == segment &&
            glms_vec3_dot(glms_vec3_sub(patch->centre, from), direction) > 0)
            from = patch->centre;
    return from;
}

// The line down the middle of a segment; for a ball, a point.
typedef struct SegmentAxis {
    vec3s from, along;
} SegmentAxis;

static SegmentAxis axis_through(const StrokeSet *strokes, int from, int to) {
    vec3s start = bind_position(strokes, from),
          end = to == NO_JOINT ? start : bind_position(strokes, to);
    return (SegmentAxis){start, glms_vec3_normalize(glms_vec3_sub(end, start))};
}

static SegmentAxis segment_axis(const StrokeSet *strokes, const StickStyle *style,
                                BodySegment segment, int side) {
    const Body *body = &strokes->scene->body;
    const Limb *limb = segment < THIGH ? &body->arms[side] : &body->legs[side];
    SegmentAxis axis = {0};
    if (segment == TRUNK || segment == HEAD || segment == TAIL) {
        segment_centroid(style, segment, &axis.from);
        if (segment == TRUNK && trunk_is_head(body))
            return axis;
        if (segment == TRUNK && body->four_legged)
            axis.along = body->forward;
        else if (segment != HEAD)
            axis.along =
                glms_vec3_normalize(glms_vec3_sub(axis.from, bind_position(strokes, body->hips)));
    } else if (limb->upper != NO_JOINT) {
        bool upper = (segment == UPPER_ARM || segment == THIGH) && !limb_is_one_bone(limb);
        axis = upper ? axis_through(strokes, limb->upper, limb->lower)
                     : axis_through(strokes, limb->lower, limb->end);
    }
    return axis;
}

static vec3s off_axis(SegmentAxis axis, vec3s point) {
    vec3s out = glms_vec3_sub(point, axis.from);
    return glms_vec3_muladds(axis.along, -glms_vec3_dot(out, axis.along), out);
}

// A weighted histogram of colours, with four bins along each channel.
typedef struct ColourHistogram {
    vec3s sums[COLOUR_BINS];
    float weights[COLOUR_BINS];
} ColourHistogram;

static void histogram_add(ColourHistogram *histogram, uint32_t colour, float weight) {
    uint32_t bin = (colour >> 18 & 48) | (colour >> 12 & 12) | (colour >> 6 & 3);
    histogram->sums[bin] = glms_vec3_muladds(colour_to_bytes(colour), weight, histogram->sums[bin]);
    histogram->weights[bin] += weight;
}

static vec3s bin_mean(const ColourHistogram *histogram, int bin) {
    return glms_vec3_divs(histogram->sums[bin], histogram->weights[bin]);
}

// The histogram's mode, or -1. A painted texture spreads one material over several bins, so it is
// smoothed with a triangular kernel.
static int dominant_bin(const ColourHistogram *histogram) {
    int dominant = -1;
    float most = 0;
    for (int bin = 0; bin < COLOUR_BINS; bin++) {
        float support = 0;
        for (int other = 0; histogram->weights[bin] > 0 && other < COLOUR_BINS; other++) {
            if (!(histogram->weights[other] > 0))
                continue;
            float distance = colour_distance(bin_mean(histogram, bin), bin_mean(histogram, other));
            support += histogram->weights[other] * fmaxf(0, 1 - distance / SIMILAR_COLOUR);
        }
        if (support > most) {
            most = support;
            dominant = bin;
        }
    }
    return dominant;
}

// A patch's weight in its segment's colour. Linings face inward, and count for little. An upright
// trunk or head is judged from the front, not by cape, hair or the brim of a hat.
static float colour_weight(const Body *body, BodySegment segment, const MeshPatch *patch,
                           vec3s out) {
    const float hidden_weight = 0.01f;
    const float front_cosine = 0.6f, facing_cosine = 0.5f;
    if (segment == TAIL) // it curls, so no axis says which way is out
        return 1;
    out = glms_vec3_normalize(out);
    if (segment > HEAD || body->four_legged)
        return fmaxf(hidden_weight, glms_vec3_dot(patch->normal, out));
    vec3s seen_from = glms_vec3_add(body->forward, v3(0, segment == HEAD ? -0.5f : 0, 0));
    float facing = glms_vec3_dot(patch->normal, body->forward);
    bool hidden = glms_vec3_dot(out, seen_from) < front_cosine || facing < facing_cosine;
    return hidden ? hidden_weight : facing;
}

// Takes the width from the mean distance of a segment's skin from its axis, and its dominant
// colour: a mean of all its colours would be mud.
static bool measure_segment(const StrokeSet *strokes, const StickStyle *style, BodySegment segment,
                            LineStyle *line) {
    ColourHistogram histogram = {0};
    float area = 0, distance = 0;
    SegmentAxis left = segment_axis(strokes, style, segment, LEFT),
                right = segment_axis(strokes, style, segment, RIGHT);
    for (const MeshPatch *patch = style->patches; patch < style->patches + style->patch_count;
         patch++) {
        if (patch_segment(style, patch) != segment)
            continue;
        vec3s out = off_axis(left, patch->centre), other = off_axis(right, patch->centre);
        out = glms_vec3_norm2(other) < glms_vec3_norm2(out) ? other : out;
        distance += patch->area * glms_vec3_norm(out);
        area += patch->area;
        float seen_area = patch->area * fmaxf(patch->exposure, MIN_EXPOSURE);
        histogram_add(&histogram, patch->colour,
                      seen_area * colour_weight(&strokes->scene->body, segment, patch, out));
    }
    int bin = isfinite(distance * area) ? dominant_bin(&histogram) : -1;
    if (bin < 0)
        return false;
    line->width = 2 * distance / area * (segment <= HEAD ? 1 : LIMB_WIDTH_SCALE);
    line->colour = colour_from_bytes(bin_mean(&histogram, bin));
    return true;
}

static bool are_same_colour(uint32_t a, uint32_t b) {
    return colour_distance(colour_to_bytes(a), colour_to_bytes(b)) < SAME_COLOUR;
}

// Strokes have no shading, so an arm would vanish as it passed a trunk or thigh of its own colour.
static void separate_colours(LineStyle lines[SEGMENT_COUNT], bool four_legged) {
    for (int segment = 0; segment < SEGMENT_COUNT; segment++)
        lines[segment].colour = dim_white(lines[segment].colour);
    for (int segment = 1; segment < SEGMENT_COUNT; segment++)
        for (int earlier = segment - 1; earlier >= 0; earlier--)
            if (are_same_colour(lines[segment].colour, lines[earlier].colour))
                lines[segment].colour = lines[earlier].colour;
    uint32_t trunk = lines[TRUNK].colour;
    for (int segment = UPPER_ARM; segment <= (four_legged ? FOOT : HAND); segment++)
        if (lines[segment].colour == trunk)
            lines[segment].colour = contrasting_shade(trunk);
}

// A segment that the mesh lacks takes the colour of the one it hangs from.
static LineStyle choose_line_style(const StrokeSet *strokes, const StickStyle *style,
                                   BodySegment segment, bool coloured) {
    float height = strokes->scene->height;
    bool extremity = segment == HAND || segment == FOOT;
    BodySegment parent = extremity || segment == FOREARM || segment == SHIN ? segment - 1 : TRUNK;
    LineStyle standard = DEFAULT_LINES[segment];
    LineStyle line = {.width = standard.width * height, .colour = standard.colour};
    if (!measure_segment(strokes, style, segment, &line) && segment != TRUNK)
        line.colour = style->lines[parent].colour;
    if (extremity) // neither is a tube: each is drawn in proportion to its limb
        line.width = style->lines[parent].width * standard.width / DEFAULT_LINES[parent].width;
    // A face needs the whole of a default head.
    float least = segment == HEAD ? standard.width : MIN_WIDTH_SCALE * standard.width;
    bool is_bulk = (segment == TAIL && strokes->scene->body.extra_leg_count) ||
                   (segment == TRUNK && trunk_is_head(&strokes->scene->body));
    float fraction =
        glm_clamp(line.width / height, least, is_bulk ? 1 : MAX_WIDTH_SCALE * standard.width);
    return (LineStyle){.width = roundf(fraction / WIDTH_STEP) * WIDTH_STEP * height,
                       .colour = coloured ? line.colour : standard.colour};
}

StickStyle measure_stick_style(const StrokeSet *strokes) {
    const Scene *scene = strokes->scene;
    StickStyle style = {.tail = find_tail(strokes), .patch_count = scene->mesh.triangle_count};
    style.patches = mesh_patches(strokes->arena, &scene->mesh);
    style.joint_segments = find_joint_segments(strokes, style.tail);
    bool coloured = false;
    for (const MeshPatch *patch = style.patches; patch < style.patches + style.patch_count; patch++)
        coloured |= patch->colour != style.patches->colour || !is_blank(patch->colour);
    for (BodySegment segment = 0; segment < SEGMENT_COUNT; segment++)
        style.lines[segment] = choose_line_style(strokes, &style, segment, coloured);
    separate_colours(style.lines, scene->body.four_legged);
    return style;
}
