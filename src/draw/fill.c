// The ellipse and triangle fillers.
#include "draw/fill.h"

#include <math.h>

#define SMALLEST_PEN 1.0f
#define LARGEST_PEN 1200.0f
// Strokes needed, squared, for each pixel by which an ellipse departs from a single stroke.
#define ELLIPSE_DETAIL 0.66f
// Pixels. A lap this near the edges leaves no gap that the neighbours' bleed does not cover.
#define LAST_INSET 2.0f
// Enough for any shape that fits the stage; they bound the work for one that does not.
enum { MOST_ELLIPSE_STROKES = 12, MOST_RINGS = 12 };

static float length(float x, float y) {
    return sqrtf(x * x + y * y);
}

static float distance(Spot a, Spot b) {
    return length(b.x - a.x, b.y - a.y);
}

static Spot between(Spot from, Spot to, float share) {
    return (Spot){from.x + (to.x - from.x) * share, from.y + (to.y - from.y) * share};
}

void fill_stroke(Spot from, Spot to, float size, uint32_t colour, Pen pen) {
    size = fminf(fmaxf(size, SMALLEST_PEN), LARGEST_PEN);
    pen.draw(pen.user, (Stroke){from.x, from.y, to.x, to.y, size, colour});
}

// Nested strokes along the long axis, each longer and thinner than the one before.
void fill_ellipse(const Spot corners[4], uint32_t colour, Pen pen) {
    Spot centre =
        between(between(corners[0], corners[2], 0.5f), between(corners[1], corners[3], 0.5f), 0.5f);
    Spot u = {(corners[0].x - corners[2].x) / 2, (corners[0].y - corners[2].y) / 2};
    Spot v = {(corners[1].x - corners[3].x) / 2, (corners[1].y - corners[3].y) / 2};

    // The half diagonals u and v need not be square to each other. The true axes are the
    // eigenvectors of uu' + vv'.
    float xx = u.x * u.x + v.x * v.x, yy = u.y * u.y + v.y * v.y, xy = u.x * u.y + v.x * v.y;
    float spread = length((xx - yy) / 2, xy);
    float major = sqrtf((xx + yy) / 2 + spread);
    float minor = fabsf(u.x * v.y - u.y * v.x) / major;
    float lean =
        spread > 0 ? fminf(fmaxf((xx - yy) / 2 / spread, -1), 1) : 0; // cos(twice the axis's angle)
    Spot axis = {sqrtf((1 + lean) / 2), sqrtf((1 - lean) / 2) * (xy < 0 ? -1.0f : 1.0f)};

    // A circle inside that touches both sides, `t` of the way to a focus, has a radius of
    // minor * sqrt(1 - t * t). The last of them, at t = focus / major, touches the tip.
    float focus = sqrtf(2 * spread);
    // The count is a fraction, so that a new stroke starts out on top of the one before it and
    // nothing pops as the ellipse grows.
    float wanted = sqrtf(ELLIPSE_DETAIL * minor * fabsf(1 - minor / major));
    float count = fminf(fmaxf(wanted, 1), MOST_ELLIPSE_STROKES), tip_t = fminf(focus / major, 1);
    for (int i = 1; i < count + 1; i++) {
        float end = fminf(i / count, 1) * tip_t, middle = end - tip_t / count / 2;
        float radius = minor * sqrtf(1 - middle * middle);
        float reach = focus * end + minor * sqrtf(1 - end * end) - radius;
        Spot tip = {centre.x + axis.x * reach, centre.y + axis.y * reach};
        fill_stroke(between(centre, tip, -1), tip, 2 * radius, colour, pen);
    }
}

// One unbroken line: a wide lap halfway between the edges and the centre of the inscribed circle,
// then thinner laps nearer the edges, until the corners are filled. A thin triangle is only
// outlined, which saves Scratch a quarter of the blocks.
void fill_triangle(const Spot corners[3], uint32_t colour, Pen pen) {
    Spot a = corners[0], b = corners[1], c = corners[2];
    float facing_a = distance(b, c), facing_b = distance(a, c), facing_c = distance(a, b);
    float perimeter = facing_a + facing_b + facing_c;
    Spot centre = {(facing_a * a.x + facing_b * b.x + facing_c * c.x) / perimeter,
                   (facing_a * a.y + facing_b * b.y + facing_c * c.y) / perimeter};
    float radius = spot_area(a, b, c) / perimeter;

    if (!(radius >= THIN_RADIUS)) {
        for (int i = 0; i < 3; i++) {
            fill_stroke(corners[i], corners[(i + 1) % 3], radius + THIN_RADIUS, colour, pen);
        }
        return;
    }
    float inset = radius;
    Spot at = a;
    for (int ring = 0; ring == 0 || (ring < MOST_RINGS && inset >= LAST_INSET); ring++) {
        inset = (inset - TRIANGLE_BLEED) / 2;
        float size = 2 * (inset + TRIANGLE_BLEED);
        for (int i = 0; i <= 3; i++) {
            Spot to = between(corners[i % 3], centre, inset / radius);
            if (ring > 0 || i > 0) {
                fill_stroke(at, to, size, colour, pen);
            }
            at = to;
        }
    }
}
