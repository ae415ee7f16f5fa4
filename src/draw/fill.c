// The ellipse and triangle fillers.
#include "draw/fill.h"

#include <math.h>

#define MIN_PEN_SIZE 1.0f
#define MAX_PEN_SIZE 1200.0f

static float length(float x, float y) {
    return sqrtf(x * x + y * y);
}

static float distance(StagePoint a, StagePoint b) {
    return length(b.x - a.x, b.y - a.y);
}

static StagePoint lerp_point(StagePoint from, StagePoint to, float t) {
    return (StagePoint){from.x + (to.x - from.x) * t, from.y + (to.y - from.y) * t};
}

void fill_stroke(StagePoint from, StagePoint to, float size, uint32_t colour, Pen pen) {
    size = fminf(fmaxf(size, MIN_PEN_SIZE), MAX_PEN_SIZE);
    pen.draw(pen.user, (Stroke){from.x, from.y, to.x, to.y, size, colour});
}

// Nested strokes along the long axis, each longer and thinner than the one before.
void fill_ellipse(const StagePoint corners[4], uint32_t colour, Pen pen) {
    StagePoint centre = lerp_point(lerp_point(corners[0], corners[2], 0.5f),
                                   lerp_point(corners[1], corners[3], 0.5f), 0.5f);
    StagePoint u = {(corners[0].x - corners[2].x) / 2, (corners[0].y - corners[2].y) / 2};
    StagePoint v = {(corners[1].x - corners[3].x) / 2, (corners[1].y - corners[3].y) / 2};

    // The half diagonals u and v need not be perpendicular. The true axes are the
    // eigenvectors of uu' + vv'.
    float xx = u.x * u.x + v.x * v.x, yy = u.y * u.y + v.y * v.y, xy = u.x * u.y + v.x * v.y;
    float spread = length((xx - yy) / 2, xy);
    float major = sqrtf((xx + yy) / 2 + spread);
    float minor = fabsf(u.x * v.y - u.y * v.x) / major;
    float cos_2_angle =
        spread > 0 ? fminf(fmaxf((xx - yy) / 2 / spread, -1), 1) : 0; // cos(twice the axis's angle)
    StagePoint axis = {sqrtf((1 + cos_2_angle) / 2),
                       sqrtf((1 - cos_2_angle) / 2) * (xy < 0 ? -1.0f : 1.0f)};

    // A circle inside that touches both sides, `t` of the way to a focus, has a radius of
    // minor * sqrt(1 - t * t). The last of them, at t = focus / major, touches the tip.
    float focus = sqrtf(2 * spread);
    // The count is a fraction, so that a new stroke starts out on top of the one before it and
    // nothing pops as the ellipse grows.
    float wanted = sqrtf(ELLIPSE_DETAIL * minor * fabsf(1 - minor / major));
    float count = fminf(fmaxf(wanted, 1), MAX_ELLIPSE_STROKES), tip_t = fminf(focus / major, 1);
    for (int i = 1; i < count + 1; i++) {
        float end = fminf(i / count, 1) * tip_t, middle = end - tip_t / count / 2;
        float radius = minor * sqrtf(1 - middle * middle);
        float half_length = focus * end + minor * sqrtf(1 - end * end) - radius;
        StagePoint tip = {centre.x + axis.x * half_length, centre.y + axis.y * half_length};
        fill_stroke(lerp_point(centre, tip, -1), tip, 2 * radius, colour, pen);
    }
}

// One unbroken line: a wide ring halfway between the edges and the centre of the inscribed circle,
// then thinner rings nearer the edges, until the corners are filled. A thin triangle is only
// outlined, which saves Scratch a quarter of the blocks.
void fill_triangle(const StagePoint corners[3], uint32_t colour, Pen pen) {
    StagePoint a = corners[0], b = corners[1], c = corners[2];
    float side_a = distance(b, c), side_b = distance(a, c), side_c = distance(a, b);
    float perimeter = side_a + side_b + side_c;
    StagePoint centre = {(side_a * a.x + side_b * b.x + side_c * c.x) / perimeter,
                         (side_a * a.y + side_b * b.y + side_c * c.y) / perimeter};
    float radius = signed_area(a, b, c) / perimeter;

    if (!(radius >= THIN_RADIUS)) {
        for (int i = 0; i < 3; i++) {
            fill_stroke(corners[i], corners[(i + 1) % 3], radius + THIN_RADIUS, colour, pen);
        }
        return;
    }
    float inset = radius;
    StagePoint at = a;
    for (int ring = 0; ring == 0 || (ring < MAX_TRIANGLE_RINGS && inset >= LAST_INSET); ring++) {
        inset = (inset - TRIANGLE_BLEED) / 2;
        float size = 2 * (inset + TRIANGLE_BLEED);
        for (int i = 0; i <= 3; i++) {
            StagePoint to = lerp_point(corners[i % 3], centre, inset / radius);
            if (ring > 0 || i > 0) {
                fill_stroke(at, to, size, colour, pen);
            }
            at = to;
        }
    }
}
