// Of several props in one hand, one is shown.
#include "figure/props.h"
#include "read/mannequin/mannequin.h"
#include "rigging/body/body.h"
#include "scene/poser.h"
#include "support/support.h"

// A box from the wrist, in metres.
typedef struct HeldBox {
    const char *name;
    int side;
    vec3s low, high;
} HeldBox;

// The mannequin's skeleton, with one triangle across each box for its mesh.
static Scene holding(Context *ctx, const HeldBox *boxes, int count) {
    Scene scene;
    read_mannequin(ctx, &scene);
    assert_ok(ctx, body_find(ctx, &scene, NULL, 0));
    Poser bind = poser_new(ctx->arena, &scene);
    Mesh mesh = {
        .vertex_count = 3 * count,
        .positions = NEW(ctx->arena, vec3s, 3 * count),
        .first_influence = NEW(ctx->arena, int, 3 * count + 1),
        .influences = NEW(ctx->arena, Influence, 3 * count),
        .triangle_count = count,
        .triangles = NEW(ctx->arena, lope_triangle, count),
        .part_count = count,
        .parts = NEW(ctx->arena, Part, count),
        .triangle_parts = NEW(ctx->arena, int, count),
    };
    for (int v = 0; v < 3 * count; v++) {
        const HeldBox *box = &boxes[v / 3];
        int wrist = scene.body.arms[box->side].end;
        mesh.positions[v] = glms_vec3_add(poser_joint(&bind, wrist), v % 3 ? box->high : box->low);
        mesh.influences[v] = (Influence){wrist, 1};
        mesh.first_influence[v + 1] = v + 1;
        mesh.triangles[v / 3].corners[v % 3] = (uint32_t)v;
        mesh.parts[v / 3] = (Part){box->name, .material.name = ""};
        mesh.triangle_parts[v / 3] = v / 3;
    }
    scene.mesh = mesh;
    return scene;
}

static const char *shown(Context *ctx, Scene scene, const char *pattern) {
    assert_ok(ctx, figure_choose_props(ctx, &scene, "--prop", &pattern, pattern != NULL));
    Buffer names = {.arena = ctx->arena};
    for (int t = 0; t < scene.mesh.triangle_count; t++)
        buffer_printf(&names, "%s ", scene.mesh.parts[scene.mesh.triangle_parts[t]].mesh);
    return buffer_string(&names);
}

static void each_hand_shows_its_shortest_prop_or_the_one_named(void **state) {
    Context *ctx = *state;
    const HeldBox boxes[] = {
        {"spear", RIGHT, {{-0.02f, -0.02f, -0.6f}}, {{0.02f, 0.02f, 1.2f}}},
        {"sword", RIGHT, {{-0.05f, -0.02f, -0.1f}}, {{0.05f, 0.02f, 0.8f}}},
        {"glove", RIGHT, {{-0.12f, -0.05f, -0.05f}}, {{0.02f, 0.05f, 0.05f}}},
        {"dagger", LEFT, {{-0.03f, -0.02f, -0.1f}}, {{0.03f, 0.02f, 0.4f}}},
        {"shield", LEFT, {{-0.3f, 0.04f, -0.3f}}, {{0.3f, 0.1f, 0.3f}}},
    };
    Scene scene = holding(ctx, boxes, COUNT_OF(boxes));
    assert_string_equal(shown(ctx, scene, NULL), "sword glove dagger ");
    assert_noted(ctx, "holds sword, and not also spear; --prop");
    assert_string_equal(shown(ctx, scene, "SPEAR"), "spear glove dagger ");
    assert_string_equal(shown(ctx, scene, "s*"), "spear sword glove shield ");
    assert_refused(ctx, figure_choose_props(ctx, &scene, "--prop", (const char *[]){"axe"}, 1),
                   "picks nothing");
}

static void the_pieces_of_one_prop_all_stay(void **state) {
    Context *ctx = *state;
    const HeldBox boxes[] = {
        {"haft", RIGHT, {{-0.02f, -0.02f, -0.2f}}, {{0.02f, 0.02f, 0.3f}}},
        {"blade", RIGHT, {{-0.05f, -0.01f, 0.25f}}, {{0.05f, 0.01f, 1.2f}}},
        {"jewel", RIGHT, {{-0.02f, -0.02f, 0.3f}}, {{0.02f, 0.02f, 0.4f}}},
    };
    assert_string_equal(shown(ctx, holding(ctx, boxes, COUNT_OF(boxes)), NULL),
                        "haft blade jewel ");
    assert_int_equal(ctx->notes.count, 0);
}

int main(void) {
    RUN_TESTS(TEST(each_hand_shows_its_shortest_prop_or_the_one_named),
              TEST(the_pieces_of_one_prop_all_stay));
}
