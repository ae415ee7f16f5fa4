// Frames and renders the head, and segments the picture by flood filling.
#include "figure/likeness/portrait.h"

#include "figure/shades.h"

#define BLOB_TOLERANCE 42.0f // in colour from its seed, with channels from 0 to 255
#define MIDDLE (PORTRAIT_SIDE / 2.0f)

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

static void frame_head(const Reference *reference, HeadFrame *head) {
    vec3s low = glms_vec3_fill(INFINITY), high = glms_vec3_fill(-INFINITY);
    bool is_symmetric = false;
    for (int i = 0; i < reference->point_count; i++) {
        const ReferencePoint *point = &reference->points[i];
        if (is_in_head(reference, head, point->segment)) {
            low = glms_vec3_minv(low, in_head_axes(head, point->position));
            high = glms_vec3_maxv(high, in_head_axes(head, point->position));
            is_symmetric |= point->is_symmetric;
        }
    }
    if (low.x > high.x)
        return;
    vec3s middle = glms_vec3_center(low, high);
    head->radius = 1;
    head->centre = head_point(head, (HeadOffset){middle.x, middle.y, middle.z});
    head->radius = 0.55f * fmaxf(high.x - low.x, high.y - low.y);
    if (is_symmetric && fabsf(glms_vec3_dot(head->left, reference->plane.normal)) > 0.99f)
        head->centre = glms_vec3_center(head->centre, mirror_point(reference->plane, head->centre));
}

vec3s portrait_pixel(const Portrait *portrait, vec3s point) {
    const HeadFrame *head = &portrait->head;
    vec3s offset = in_head_axes(head, glms_vec3_sub(point, head->centre));
    return glms_vec3_muladds(offset, MIDDLE / head->radius, v3(MIDDLE, MIDDLE, 0));
}

Portrait take_portrait(Arena *arena, const Reference *reference) {
    const Mesh *mesh = &reference->scene->mesh;
    Portrait portrait = {reference, .head = find_axes(arena, reference)};
    const HeadFrame *head = &portrait.head;
    frame_head(reference, &portrait.head);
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
                      (HeadOffset){at.x / MIDDLE - 1, at.y / MIDDLE - 1, depth / MIDDLE});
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

Blob grow_blob(const Portrait *portrait, int seed, bool *taken, int *queue) {
    static const int STEPS[4][2] = {{1, 0}, {-1, 0}, {0, 1}, {0, -1}};
    vec3s colour = triangle_colour(portrait, portrait->ids.triangles[seed]);
    Blob blob = {.area = 1};
    float border = 0, outside = 0;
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
        float distance = glms_vec3_distance(colour, triangle_colour(portrait, triangle));
        if (distance > BLOB_TOLERANCE) {
            border++;
            blob.contrast += distance;
        } else if (!taken[at]) {
            taken[at] = true;
            queue[blob.area++] = at;
        }
    }
    blob.contrast /= fmaxf(border, 1);
    blob.enclosed = border / fmaxf(border + outside, 1);
    measure_blob(portrait, queue, &blob);
    return blob;
}
