// Likenesses: they look like the mesh, look drawn, and hold together.
#include "figure/figure.h"
#include "figure/likeness/eyes.h"
#include "figure/patches.h"
#include "figure/samples.h"
#include "figure/shades.h"
#include "read/mannequin/mannequin.h"
#include "rigging/body/body.h"
#include "scene/poser.h"
#include "support/support.h"

static Scene mannequin(Context *ctx) {
    Scene scene;
    read_mannequin(ctx, &scene);
    scene.height = MANNEQUIN_HEIGHT;
    assert_ok(ctx, body_find(ctx, &scene, NULL, 0));
    return scene;
}

static Scene likeness(Context *ctx, Scene scene, int moves) {
    assert_ok(ctx, figure_likeness(ctx, &scene, moves, NULL, 0));
    assert_in_range(scene.mesh.line_count + scene.mesh.quad_count, moves / 2, moves);
    assert_int_equal(scene.mesh.triangle_count, 0);
    return scene;
}

// Metres from a point to a line's surface; negative inside.
static float line_distance(const lope_line *line, const vec3s *vertices, vec3s point) {
    vec3s start = vertices[line->ends[0]], along = glms_vec3_sub(vertices[line->ends[1]], start);
    float t = glms_vec3_dot(glms_vec3_sub(point, start), along) / (glms_vec3_norm2(along) + 1e-12f);
    return glms_vec3_distance(point, glms_vec3_muladds(along, glm_clamp_zo(t), start)) -
           line->width / 2;
}

static bool look_alike(uint32_t a, uint32_t b) {
    return colour_distance(colour_to_bytes(a), colour_to_bytes(b)) < 70;
}

// The fraction of the mesh's surface that is within 3 cm of a line of its own colour.
static float resemblance(Arena *arena, const Mesh *mesh, const Mesh *figure) {
    SurfaceSamples samples = sample_surface(arena, mesh, 1000);
    int matched = 0;
    for (const SurfaceSample *s = samples.items; s < samples.items + samples.count; s++) {
        bool found = false;
        for (const lope_line *line = figure->lines; line < figure->lines + figure->line_count;
             line++)
            found |= fabsf(line_distance(line, figure->positions, s->position)) < 0.03f &&
                     look_alike(line->colour, mesh->triangles[s->triangle].colour);
        matched += found;
    }
    return (float)matched / (float)samples.count;
}

static void assert_symmetric(const Mesh *figure) {
    for (int v = 0; v < figure->vertex_count; v++) {
        vec3s image = glms_vec3_mul(figure->positions[v], v3(-1, 1, 1));
        float least = INFINITY;
        for (int other = 0; other < figure->vertex_count; other++)
            least = fminf(least, glms_vec3_distance(image, figure->positions[other]));
        assert_that(least < 1e-4f, "vertex %d has no mirror image", v);
    }
}

static bool touch(const lope_line *a, const lope_line *b, const vec3s *vertices) {
    for (int i = 0; i <= 20; i++) {
        vec3s point = glms_vec3_lerp(vertices[a->ends[0]], vertices[a->ends[1]], i / 20.0f);
        if (line_distance(b, vertices, point) < a->width / 2)
            return true;
    }
    return false;
}

// In poses that no clip has: every hip, knee, shoulder and elbow is bent by up to 2 radians.
static void assert_holds_together(Arena *arena, const Scene *figure) {
    const Mesh *mesh = &figure->mesh;
    Poser poser = poser_new(arena, figure);
    uint64_t seed = 7;
    for (int pose = 0; pose < 20; pose++) {
        poser_set(&poser, NULL);
        for (int i = 0; i < 2 * LIMBS; i++) {
            const Limb *limb = body_limb(&figure->body, i / 2);
            vec3s axis = random_direction(&seed);
            poser.local[i % 2 ? limb->upper : limb->lower].rotation =
                glms_quatv(random_between(&seed, 0, 2), axis);
        }
        poser_set(&poser, poser.local);
        const vec3s *vertices = poser_vertices(&poser);
        int *reached = NEW(arena, int, mesh->line_count), count = 1;
        bool *is_reached = NEW(arena, bool, mesh->line_count);
        is_reached[0] = true;
        for (int i = 0; i < count * mesh->line_count; i++) {
            int from = reached[i / mesh->line_count], to = i % mesh->line_count;
            if (!is_reached[to] && touch(&mesh->lines[from], &mesh->lines[to], vertices)) {
                is_reached[to] = true;
                reached[count++] = to;
            }
        }
        assert_int_equal(count, mesh->line_count);
    }
}

static vec3s quad_centre(const Mesh *mesh, int quad) {
    const uint32_t *corners = mesh->quads[quad].corners;
    return glms_vec3_center(mesh->positions[corners[0]], mesh->positions[corners[2]]);
}

// The middle of the left one of the mesh "Eyes".
static vec3s left_eye(Arena *arena, const Mesh *mesh) {
    const MeshPatch *patches = mesh_patches(arena, mesh);
    vec3s sum = v3(0, 0, 0);
    float count = 0;
    for (int t = 0; t < mesh->triangle_count; t++) {
        if (!strcmp(mesh->parts[mesh->triangle_parts[t]].mesh, "Eyes") && patches[t].centre.x > 0) {
            sum = glms_vec3_add(sum, patches[t].centre);
            count++;
        }
    }
    return glms_vec3_divs(sum, count);
}

static int dark_ellipses_near(const Mesh *figure, vec3s point, float metres) {
    int count = 0;
    for (int q = 0; q < figure->quad_count; q++)
        count += glms_vec3_distance(quad_centre(figure, q), point) < metres &&
                 look_alike(figure->quads[q].colour, 0x26202B);
    return count;
}

static bool wears(const Scene *figure, int joint, uint32_t colour) {
    const Mesh *mesh = &figure->mesh;
    for (int i = 0; i < 2 * mesh->line_count; i++)
        if (vertex_joint(mesh, (int)mesh->lines[i / 2].ends[i % 2]) == joint &&
            mesh->lines[i / 2].colour == colour)
            return true;
    return false;
}

static void the_mannequin_looks_like_itself_in_any_pose(void **state) {
    Context *ctx = *state;
    Scene source = mannequin(ctx), figure = likeness(ctx, source, DEFAULT_MOVES);
    assert_true(resemblance(ctx->arena, &source.mesh, &figure.mesh) > 0.8f);
    assert_symmetric(&figure.mesh);
    assert_int_equal(dark_ellipses_near(&figure.mesh, left_eye(ctx->arena, &source.mesh), 0.02f),
                     1);
    assert_holds_together(ctx->arena, &figure);
    assert_true(wears(&figure, figure.body.chest, OUTFIT_SHIRT));
    assert_false(wears(&figure, figure.body.arms[LEFT].upper, OUTFIT_SHIRT));
}

static void a_blank_mesh_is_dressed_and_given_eyes_in_few_moves(void **state) {
    Context *ctx = *state;
    Scene source = mannequin(ctx);
    for (int t = 0; t < source.mesh.triangle_count; t++)
        source.mesh.triangles[t].colour = 0xFFFFFF;
    Scene figure = likeness(ctx, source, 18);
    assert_true(wears(&figure, figure.body.legs[LEFT].lower, OUTFIT_TROUSERS));
    assert_true(wears(&figure, figure.body.head, OUTFIT_SKIN));
    assert_int_equal(dark_ellipses_near(&figure.mesh, left_eye(ctx->arena, &source.mesh), 0.05f),
                     1);
    assert_holds_together(ctx->arena, &figure);
}

// A curved face, 0.8 m square, on one joint. Each eye is 0.32 m tall, and paler at the top.
static Scene face_with_tall_eyes(Arena *arena) {
    enum { CELLS = 40, SIDE = CELLS + 1, VERTICES = SIDE * SIDE };
    Mesh mesh = {.vertex_count = VERTICES,
                 .positions = NEW(arena, vec3s, VERTICES),
                 .first_influence = NEW(arena, int, VERTICES + 1),
                 .influences = NEW(arena, Influence, VERTICES),
                 .triangles = NEW(arena, lope_triangle, 2 * VERTICES)};
    for (uint32_t v = 0; v < VERTICES; v++) {
        int x = (int)v % SIDE - CELLS / 2, y = (int)v / SIDE;
        mesh.positions[v] = v3(0.02f * (float)x, 0.02f * (float)y, -0.0004f * (float)(x * x));
        mesh.influences[v] = (Influence){0, 1};
        mesh.first_influence[v + 1] = (int)v + 1;
        if (x == CELLS / 2 || y == CELLS)
            continue;
        bool is_eye = fabsf(fabsf((float)x + 0.5f) - 8) < 2 && y >= 12 && y < 28;
        uint32_t colour = !is_eye ? 0x78B43C : y < 18 ? 0x101010 : 0x383838;
        mesh.triangles[mesh.triangle_count++] = (lope_triangle){{v, v + 1, v + SIDE}, colour};
        mesh.triangles[mesh.triangle_count++] =
            (lope_triangle){{v + 1, v + SIDE + 1, v + SIDE}, colour};
    }
    Joint *joint = NEW(arena, Joint, 1);
    *joint = (Joint){"face", NO_JOINT, TRANSFORM_IDENTITY};
    return (Scene){.joints = joint, .joint_count = 1, .mesh = mesh, .height = 0.8f};
}

static void a_tall_shaded_eye_is_drawn_whole(void **state) {
    Context *ctx = *state;
    Scene figure = face_with_tall_eyes(ctx->arena);
    assert_ok(ctx, figure_likeness(ctx, &figure, 16, NULL, 0));
    assert_int_equal(dark_ellipses_near(&figure.mesh, v3(0.16f, 0.4f, 0), 0.04f), 1);
    assert_int_equal(dark_ellipses_near(&figure.mesh, v3(0.16f, 0.4f, 0), 0.2f), 1);
}

static void eyes_that_float_are_moved_onto_the_head(void **state) {
    (void)state;
    PenShape items[2] = {
        {.kind = PEN_BALL, .radius = 0.5f},
        {.kind = PEN_DECAL, .axes = {v3(0.1f, 0, 0), v3(0, 0.1f, 0)}, .is_eye = true},
    };
    const float before[] = {0.6f, 0.35f}, after[] = {0.4f, 0.35f}; // the ball reaches 0.4 up there
    for (int i = 0; i < COUNT_OF(before); i++) {
        items[1].ends[0] = items[1].ends[1] = v3(0, 0.3f, before[i]);
        seat_eyes(&(Reference){0}, (PenShapes){items, .count = 2});
        assert_true(glms_vec3_distance(items[1].ends[0], v3(0, 0.3f, after[i])) < 1e-5f);
    }
}

static void it_needs_neither_roles_nor_clips_and_repeats_itself(void **state) {
    Context *ctx = *state;
    Scene source = mannequin(ctx);
    source.body = (Body){0};
    source.clip_count = 0;
    Mesh first = likeness(ctx, source, 12).mesh, second = likeness(ctx, source, 12).mesh;
    assert_true(resemblance(ctx->arena, &source.mesh, &first) > 0.5f);
    assert_symmetric(&first);
    assert_int_equal(first.vertex_count, second.vertex_count);
    assert_memory_equal(first.positions, second.positions, first.vertex_count * sizeof(vec3s));
}

static void kept_eyes_stay_triangles_and_the_hands_can_be_found(void **state) {
    Context *ctx = *state;
    Scene source = mannequin(ctx), figure = source;
    assert_ok(ctx, figure_likeness(ctx, &figure, 10, (const char *[]){"eyes"}, 1));
    assert_true(figure.mesh.triangle_count > 0 && figure.mesh.line_count > 0);
    assert_int_equal(dark_ellipses_near(&figure.mesh, left_eye(ctx->arena, &source.mesh), 0.2f), 0);
    for (int side = LEFT; side <= RIGHT; side++) {
        bool moves_a_vertex = false;
        for (int v = 0; v < figure.mesh.vertex_count; v++)
            moves_a_vertex |=
                joint_is_under(&figure, vertex_joint(&figure.mesh, v), figure.body.arms[side].end);
        assert_true(moves_a_vertex);
    }
}

static void a_foot_on_an_ik_handle_stays_joined_to_its_shin(void **state) {
    Context *ctx = *state;
    Scene source = mannequin(ctx);
    int foot = source.body.legs[LEFT].end, shin = source.body.legs[LEFT].lower;
    Poser poser = poser_new(ctx->arena, &source);
    source.joints[foot].rest.translation = poser_joint(&poser, foot);
    source.joints[foot].parent = NO_JOINT;
    Transform *pose = NEW(ctx->arena, Transform, source.joint_count);
    for (int j = 0; j < source.joint_count; j++)
        pose[j] = source.joints[j].rest;
    pose[foot].translation.y -= 0.2f;
    source.clips = &(Clip){"stretch", .frame_count = 1, .fps = 30, .poses = pose};
    source.clip_count = 1;

    Mesh figure = likeness(ctx, source, 24).mesh;
    int bridges = 0;
    for (const lope_line *line = figure.lines; line < figure.lines + figure.line_count; line++)
        bridges += vertex_joint(&figure, (int)line->ends[0]) == foot &&
                   vertex_joint(&figure, (int)line->ends[1]) == shin;
    assert_int_equal(bridges, 1);
}

int main(void) {
    RUN_TESTS(TEST(the_mannequin_looks_like_itself_in_any_pose),
              TEST(a_blank_mesh_is_dressed_and_given_eyes_in_few_moves),
              TEST(a_tall_shaded_eye_is_drawn_whole), TEST(eyes_that_float_are_moved_onto_the_head),
              TEST(it_needs_neither_roles_nor_clips_and_repeats_itself),
              TEST(a_foot_on_an_ik_handle_stays_joined_to_its_shin),
              TEST(kept_eyes_stay_triangles_and_the_hands_can_be_found));
}
