// Edge collapse on shapes whose best result is known, and its queue.
#include "figure/simplify/cost_queue.h"
#include "figure/simplify/steps.h"
#include "support/support.h"

enum { CELLS = 8, SIDE_POINTS = (CELLS + 1) * (CELLS + 1) };

static void add_face(Arena *arena, ProxyMesh *mesh, int a, int b, int c) {
    const int corners[] = {a, b, c};
    for (int i = 0; i < 3; i++)
        LIST_ADD(arena, mesh->corners, (uint32_t)corners[i]);
}

// A square of cells, with vertices of its own.
static void add_side(Arena *arena, ProxyMesh *mesh, vec3s origin, vec3s across, vec3s up) {
    for (int y = 0; y <= CELLS; y++)
        for (int x = 0; x <= CELLS; x++) {
            int here = mesh->positions.count, below = here - CELLS - 1;
            vec3s point = glms_vec3_muladds(across, (float)x / CELLS, origin);
            LIST_ADD(arena, mesh->positions, glms_vec3_muladds(up, (float)y / CELLS, point));
            if (x && y) {
                add_face(arena, mesh, below - 1, below, here);
                add_face(arena, mesh, below - 1, here, here - 1);
            }
        }
}

static IndexedFaces collapsed(const ProxyMesh *mesh, int max_faces) {
    IndexedFaces faces = {mesh->corners.items, mesh->corners.count / 3};
    collapse_edges(mesh->positions.items, mesh->positions.count, &faces, max_faces);
    return faces;
}

static double area_of(const ProxyMesh *mesh, IndexedFaces faces) {
    double area = 0;
    for (int f = 0; f < faces.count; f++)
        area += glms_vec3_norm(face_cross(mesh->positions.items, faces.corners + 3 * f)) / 2;
    return area;
}

static void a_sheet_keeps_its_outline_however_far_away(void **state) {
    Context *ctx = *state;
    for (int far = 0; far <= 4096; far += 4096) {
        ProxyMesh sheet = {0};
        add_side(ctx->arena, &sheet, v3((float)far, 0, 0), v3(1, 0, 0), v3(0, 1, 0));
        IndexedFaces faces = collapsed(&sheet, 2);
        assert_int_equal(faces.count, 2);
        assert_near(area_of(&sheet, faces), 1, 1e-6);
    }
}

static void no_face_crosses_a_seam_and_no_seam_opens(void **state) {
    Context *ctx = *state;
    const vec3s axes[] = {v3(1, 0, 0), v3(0, 1, 0), v3(0, 0, 1)};
    ProxyMesh cube = {0};
    for (int i = 0; i < 3; i++) {
        add_side(ctx->arena, &cube, axes[i], axes[(i + 1) % 3], axes[(i + 2) % 3]);
        add_side(ctx->arena, &cube, v3(0, 0, 0), axes[(i + 2) % 3], axes[(i + 1) % 3]);
    }
    IndexedFaces faces = collapsed(&cube, 1);
    assert_int_equal(faces.count, 12); // where three seams meet, nothing moves
    assert_near(area_of(&cube, faces), 6, 1e-6);
    for (int i = 0; i < 3 * faces.count; i++)
        assert_int_equal(faces.corners[i] / SIDE_POINTS, faces.corners[i - i % 3] / SIDE_POINTS);
}

static void a_fan_of_any_size_collapses(void **state) {
    enum { RIM = 5000 };
    Context *ctx = *state;
    ProxyMesh disc = {0};
    for (int i = 0; i < RIM; i++) {
        float angle = (float)(2 * PI * i / RIM);
        LIST_ADD(ctx->arena, disc.positions, v3(cosf(angle), sinf(angle), 0));
        add_face(ctx->arena, &disc, RIM, i, (i + 1) % RIM);
    }
    LIST_ADD(ctx->arena, disc.positions, v3(0, 0, 0));
    IndexedFaces faces = collapsed(&disc, 20);
    assert_in_range(faces.count, 18, 20);
    assert_near(area_of(&disc, faces), PI, 0.1);
}

// Faces between any vertices, many of which coincide.
static void any_soup_gives_proper_faces(void **state) {
    Context *ctx = *state;
    uint64_t seed = 3;
    for (uint32_t points = 3; points < 200; points++) {
        ProxyMesh soup = {0};
        for (uint32_t i = 0; i < points; i++) {
            uint32_t bits = random_bits(&seed);
            vec3s point = v3((float)(bits & 7), (float)(bits >> 3 & 7), (float)(bits >> 6 & 3));
            LIST_ADD(ctx->arena, soup.positions, point);
            for (int corner = 0; corner < 6; corner++)
                LIST_ADD(ctx->arena, soup.corners, random_bits(&seed) % points);
        }
        IndexedFaces faces = collapsed(&soup, (int)points / 2);
        for (int i = 0; i < 3 * faces.count; i++) {
            uint32_t vertex = faces.corners[i], next = faces.corners[i - i % 3 + (i + 1) % 3];
            assert_in_range(vertex, 0, points - 1);
            assert_false(glms_vec3_eqv(soup.positions.items[vertex], soup.positions.items[next]));
        }
    }
}

static void the_queue_gives_each_item_once_at_its_least_cost(void **state) {
    enum { ITEMS = 300 };
    Context *ctx = *state;
    uint64_t seed = 5;
    CostQueue queue = queue_new(ctx->arena, ITEMS);
    float least[ITEMS];
    for (int i = 0; i < 4 * ITEMS; i++) {
        float cost = (float)(random_bits(&seed) % 50);
        least[i % ITEMS] = i < ITEMS ? cost : fminf(least[i % ITEMS], cost);
        queue_offer(&queue, i % ITEMS, cost);
    }
    assert_int_equal(queue.count, ITEMS);
    for (QueuedItem last = {.cost = -1}; queue.count;) {
        QueuedItem next = queue_pop(&queue);
        assert_true(next.cost == least[next.item]);
        assert_true(next.cost > last.cost || (next.cost == last.cost && next.item > last.item));
        last = next;
    }
}

int main(void) {
    RUN_TESTS(TEST(a_sheet_keeps_its_outline_however_far_away),
              TEST(no_face_crosses_a_seam_and_no_seam_opens), TEST(a_fan_of_any_size_collapses),
              TEST(any_soup_gives_proper_faces),
              TEST(the_queue_gives_each_item_once_at_its_least_cost));
}
