// Frames and renders the head, and segments the picture by flood filling.
#include "figure/likeness/portrait.h"

#include "figure/shades.h"

#define DEPTH_EDGE 10.0f // pixels of depth between neighbours that part two things

static vec3s in_head_axes(const HeadFrame *head, vec3s point) {
    return v3(glms_vec3_dot(point, head->left), glms_vec3_dot(point, head->up),
              glms_vec3_dot(point, head->forward));
}

static bool is_in_head(const Reference *reference, const HeadFrame *head, int segment) {
    return segment != NO_SEGMENT &&
           joint_is_under(reference->scene, reference->segments[segment].joint, head->joint);
}

// An animal's head may be the only thing that says which end of it is the front. Without one, a
// character faces along its plane of symmetry, and toward +Z or +X, as exporters have it.
static HeadFrame find_axes(Arena *arena, const Reference *reference) {
    const Body *body = &reference->scene->body;
    StrokeSet frame_only = strokes_new(arena, reference->scene);
    if (body->found && body->head != NO_JOINT)
        return head_frame(&frame_only, body->head, 0);
    HeadFrame whole = {NO_JOINT, .up = v3(0, 1, 0),
                       .forward = body->found ? body->forward : v3(0, 0, 1)};
    if (!body->found && fabsf(reference->plane.normal.z) > 0.5f)
        whole.forward = v3(1, 0, 0);
    whole.left = glms_vec3_cross(whole.up, whole.forward);
    return whole;
}

static void frame_head(Portrait *portrait) {
    const Reference *reference = portrait->reference;
    HeadFrame *head = &portrait->head;
    vec3s low = glms_vec3_fill(INFINITY), high = glms_vec3_fill(-INFINITY);
    int own = NO_SEGMENT; // without long hair, ears or antlers, which have joints of their own
    for (int s = 0; s < reference->segment_count; s++)
        own = reference->segments[s].joint == head->joint ? s : own;
    const Mesh *mesh = &reference->scene->mesh;
    for (int i = 0; i < 3 * mesh->triangle_count; i++) {
        int segment = reference->triangle_segments[i / 3];
        if (own == NO_SEGMENT ? is_in_head(reference, head, segment) : segment == own) {
            vec3s corner =
                in_head_axes(head, mesh->positions[mesh->triangles[i / 3].corners[i % 3]]);
            low = glms_vec3_minv(low, corner);
            high = glms_vec3_maxv(high, corner);
        }
    }
    if (low.x > high.x)
        return;
    portrait->extent = glms_vec3_sub(high, low);
    vec3s middle = glms_vec3_center(low, high);
    head->radius = 1;
    head->centre = head_point(head, (HeadOffset){middle.x, middle.y, middle.z});
    head->radius = 0.55f * fmaxf(high.x - low.x, high.y - low.y);
    bool is_symmetric = reference->segments[own == NO_SEGMENT ? 0 : own].mirror != NO_SEGMENT;
    if (is_symmetric && fabsf(glms_vec3_dot(head->left, reference->plane.normal)) > 0.99f)
        head->centre = glms_vec3_center(head->centre, mirror_point(reference->plane, head->centre));
}

vec3s portrait_pixel(const Portrait *portrait, vec3s point) {
    const HeadFrame *head = &portrait->head;
    vec3s offset = in_head_axes(head, glms_vec3_sub(point, head->centre));
    return glms_vec3_muladds(offset, PORTRAIT_MIDDLE / head->radius,
                             v3(PORTRAIT_MIDDLE, PORTRAIT_MIDDLE, 0));
}

Portrait take_portrait(Arena *arena, const Reference *reference) {
    const Mesh *mesh = &reference->scene->mesh;
    Portrait portrait = {reference, .head = find_axes(arena, reference)};
    const HeadFrame *head = &portrait.head;
    frame_head(&portrait);
    if (!(head->radius > 0))
        return portrait;
    vec3s *vertices = NEW(arena, vec3s, mesh->vertex_count);
    for (int v = 0; v < mesh->vertex_count; v++)
        vertices[v] = portrait_pixel(&portrait, mesh->positions[v]);
    bool *drawn = NEW(arena, bool, mesh->triangle_count);
    for (int t = 0; t < mesh->triangle_count; t++)
        drawn[t] = is_in_head(reference, head, reference->triangle_segments[t]);
    portrait.ids = render_ids(arena, PORTRAIT_SIDE, PORTRAIT_SIDE, mesh, vertices, drawn);
    for (int i = 0; i < PORTRAIT_PIXELS; i++)
        portrait.covered += portrait.ids.triangles[i] != NO_TRIANGLE;
    return portrait;
}

int portrait_triangle(const Portrait *portrait, int x, int y) {
    bool inside = x >= 0 && y >= 0 && x < PORTRAIT_SIDE && y < PORTRAIT_SIDE;
    return inside ? portrait->ids.triangles[y * PORTRAIT_SIDE + x] : NO_TRIANGLE;
}

vec3s portrait_point(const Portrait *portrait, vec2s at) {
    float depth = portrait->ids.depths[(int)at.y * PORTRAIT_SIDE + (int)at.x];
    return head_point(&portrait->head,
                      (HeadOffset){at.x / PORTRAIT_MIDDLE - 1, at.y / PORTRAIT_MIDDLE - 1,
                                   depth / PORTRAIT_MIDDLE});
}

int portrait_swatch(const Portrait *portrait, int x, int y) {
    int triangle = portrait_triangle(portrait, x, y);
    return triangle == NO_TRIANGLE ? MAX_PALETTE : portrait->reference->triangle_colours[triangle];
}

int portrait_commonest(const Portrait *portrait, vec2s centre, vec2s half) {
    int votes[MAX_PALETTE + 1] = {0}, commonest = 0;
    for (int y = (int)(centre.y - half.y); y <= (int)(centre.y + half.y); y++)
        for (int x = (int)(centre.x - half.x); x <= (int)(centre.x + half.x); x++)
            votes[portrait_swatch(portrait, x, y)]++;
    for (int i = 1; i < MAX_PALETTE; i++)
        commonest = votes[i] > votes[commonest] ? i : commonest;
    return commonest;
}

int portrait_skin(const Portrait *portrait) {
    vec2s middle = {{PORTRAIT_MIDDLE, 0.8f * PORTRAIT_MIDDLE}};
    return portrait_commonest(portrait, middle,
                              (vec2s){{0.3f * PORTRAIT_MIDDLE, 0.35f * PORTRAIT_MIDDLE}});
}

static vec3s triangle_colour(const Portrait *portrait, int triangle) {
    return colour_to_bytes(portrait->reference->scene->mesh.triangles[triangle].colour);
}

// Pixels spread evenly over an ellipse have a standard deviation of half its axis.
static void measure_blob(const Portrait *portrait, const int *pixels, Blob *blob) {
    vec2s squares = {0};
    for (int i = 0; i < blob->area; i++) {
        vec2s at = {{pixels[i] % PORTRAIT_SIDE + 0.5f, (int)(pixels[i] / PORTRAIT_SIDE) + 0.5f}};
        blob->centre = glms_vec2_muladds(at, 1.0f / blob->area, blob->centre);
        squares = glms_vec2_muladds(glms_vec2_mul(at, at), 1.0f / blob->area, squares);
        blob->colour =
            glms_vec3_muladds(triangle_colour(portrait, portrait->ids.triangles[pixels[i]]),
                              1.0f / blob->area, blob->colour);
    }
    for (int axis = 0; axis < 2; axis++)
        blob->half.raw[axis] =
            2 * sqrtf(fabsf(squares.raw[axis] - glm_pow2(blob->centre.raw[axis])) + 1 / 12.0f);
}

Blob grow_blob(const Portrait *portrait, int seed, float tolerance, bool *taken, int *queue) {
    static const int STEPS[4][2] = {{1, 0}, {-1, 0}, {0, 1}, {0, -1}};
    vec3s colour = triangle_colour(portrait, portrait->ids.triangles[seed]);
    const float *depths = portrait->ids.depths;
    Blob blob = {.area = 1};
    float border = 0, outside = 0, squares = 0;
    vec3s surround = v3(0, 0, 0);
    queue[0] = seed;
    taken[seed] = true;
    for (int i = 0; i < 4 * blob.area; i++) {
        int x = queue[i / 4] % PORTRAIT_SIDE + STEPS[i % 4][0];
        int y = queue[i / 4] / PORTRAIT_SIDE + STEPS[i % 4][1];
        int triangle = portrait_triangle(portrait, x, y), at = y * PORTRAIT_SIDE + x;
        if (triangle == NO_TRIANGLE) {
            outside++;
            continue;
        }
        vec3s other = triangle_colour(portrait, triangle);
        float distance = glms_vec3_distance(colour, other);
        if (distance > tolerance) {
            border++;
            blob.contrast += distance;
            surround = glms_vec3_add(surround, other);
            squares += glms_vec3_norm2(other);
        } else if (fabsf(depths[at] - depths[queue[i / 4]]) > DEPTH_EDGE) {
            outside++;
        } else if (!taken[at]) {
            taken[at] = true;
            queue[blob.area++] = at;
        }
    }
    blob.contrast /= fmaxf(border, 1);
    surround = glms_vec3_divs(surround, fmaxf(border, 1));
    blob.mottling = sqrtf(fabsf(squares / fmaxf(border, 1) - glms_vec3_norm2(surround)));
    blob.enclosed = border / fmaxf(border + outside, 1);
    measure_blob(portrait, queue, &blob);
    return blob;
}
