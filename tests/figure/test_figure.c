// Stick figures, dropped parts and simplified meshes.
#include "figure/figure.h"
#include "read/mannequin/mannequin.h"
#include "rigging/body/body.h"
#include "rigging/rigs.h"
#include "scene/poser.h"
#include "support/support.h"

enum { SHIRT = 0xE8553E, TROUSERS = 0x34568B, SKIN = 0xEDB384 };

static Scene mannequin(Context *ctx) {
    Scene scene;
    read_mannequin(ctx, &scene);
    scene.height = MANNEQUIN_HEIGHT;
    assert_ok(ctx, body_find(ctx, &scene, NULL, 0));
    return scene;
}

static Scene stick(Context *ctx, Scene scene) {
    assert_ok(ctx, body_find(ctx, &scene, NULL, 0));
    assert_ok(ctx, figure_stick(ctx, &scene, NULL, 0));
    const Mesh *mesh = &scene.mesh;
    for (int v = 0; v <= mesh->vertex_count; v++)
        assert_int_equal(mesh->first_influence[v], v);
    assert_int_equal(mesh->triangle_count, 0);
    return scene;
}

static void assert_has_a_face(const Mesh *mesh) {
    assert_in_range(mesh->vertex_count, 30, 48);
    assert_in_range(mesh->line_count, 15, 30);
    assert_int_equal(mesh->quad_count, 3);
}

static int joint_of(const Mesh *mesh, uint32_t vertex) {
    return mesh->influences[mesh->first_influence[vertex]].joint;
}

// The line from one joint to another.
static lope_line bone(const Mesh *mesh, int from, int to) {
    int i = 0;
    while (i < mesh->line_count && (joint_of(mesh, mesh->lines[i].ends[0]) != from ||
                                    joint_of(mesh, mesh->lines[i].ends[1]) != to))
        i++;
    assert_that(i < mesh->line_count, "no line runs from joint %d to %d", from, to);
    return mesh->lines[i];
}

static void a_stick_figure_takes_widths_and_colours_from_its_mesh(void **state) {
    Scene source = mannequin(*state), figure = stick(*state, source);
    const Body *body = &figure.body;
    assert_has_a_face(&figure.mesh);
    lope_line left = bone(&figure.mesh, body->legs[LEFT].upper, body->legs[LEFT].lower);
    lope_line right = bone(&figure.mesh, body->legs[RIGHT].upper, body->legs[RIGHT].lower);
    assert_near(left.width, right.width, 0);
    assert_true(right.colour < left.colour); // in shadow, or the legs would merge

    for (int t = 0; t < source.mesh.triangle_count; t++)
        if (source.mesh.triangles[t].colour == TROUSERS)
            source.mesh.triangles[t].colour = 0x20A040;
    for (int v = 0; v < source.mesh.vertex_count; v++)
        source.mesh.positions[v].z *= 2;
    figure = stick(*state, source);
    lope_line stout = bone(&figure.mesh, body->legs[LEFT].upper, body->legs[LEFT].lower);
    assert_int_equal(stout.colour, 0x20A040);
    assert_true(stout.width > 1.3f * left.width);
}

static void a_brim_does_not_colour_the_face(void **state) {
    Scene source = mannequin(*state);
    Mesh *mesh = &source.mesh;
    // All that is left of the hair is one face: a wide brim, seen from below.
    const vec3s brim[3] = {v3(0, 1.55f, 0.3f), v3(-0.2f, 1.55f, 0), v3(0.2f, 1.55f, 0)};
    for (int t = 0, faces = 0; t < mesh->triangle_count; t++) {
        uint32_t *corners = mesh->triangles[t].corners;
        if (strcmp(mesh->parts[mesh->triangle_parts[t]].mesh, "Hair") != 0)
            continue;
        if (faces++)
            corners[1] = corners[2] = corners[0];
        for (int i = 0; faces == 1 && i < 3; i++)
            mesh->positions[corners[i]] = brim[i];
    }
    Scene figure = stick(*state, source);
    assert_int_equal(bone(&figure.mesh, figure.body.head, figure.body.head).colour, SKIN);
}

static void ellipses_start_at_the_top_and_face_forward(void **state) {
    Mesh mesh = stick(*state, mannequin(*state)).mesh;
    for (int q = 0; q < mesh.quad_count; q++) {
        const uint32_t *c = mesh.quads[q].corners;
        assert_true(mesh.positions[c[0]].y > mesh.positions[c[1]].y);
        assert_true(mesh.positions[c[1]].y > mesh.positions[c[2]].y);
        assert_true(mesh.positions[c[1]].x < mesh.positions[c[3]].x);
        assert_true(mesh.positions[c[0]].z > 0.1f);
    }
}

// Whichever frame a skinless clip rests in, head turned and foot in the air, it plays the same.
static void a_rest_pose_in_mid_stride_makes_no_difference(void **state) {
    Context *ctx = *state;
    Scene standing = mannequin(ctx);
    standing.mesh = (Mesh){0};
    standing.clips += MANNEQUIN_WALK;
    standing.clip_count = 1;
    Scene striding = standing;
    striding.joints = COPY(ctx->arena, standing.joints, standing.joint_count);
    striding.has_bind_pose = false;
    for (int j = 0; j < striding.joint_count; j++)
        striding.joints[j].rest = striding.clips->poses[5 * striding.joint_count + j];
    striding.joints[standing.body.head].rest.rotation = glms_quatv(1, v3(0, 1, 0));
    standing = stick(ctx, standing);
    striding = stick(ctx, striding);
    assert_has_a_face(&striding.mesh);

    Poser want = poser_new(ctx->arena, &standing), got = poser_new(ctx->arena, &striding);
    poser_seek(&want, standing.clips, 12);
    poser_seek(&got, striding.clips, 12);
    for (int v = 0; v < standing.mesh.vertex_count; v++)
        assert_near_point(poser_vertices(&got)[v], poser_vertices(&want)[v], 0.015);
}

static void a_quadruped_gets_a_tail(void **state) {
    Scene quadruped = stick(*state, rig_from_text(*state, BEAST_RIG, "Left", "Right"));
    assert_has_a_face(&quadruped.mesh);
    bone(&quadruped.mesh, quadruped.joint_count - 2, quadruped.joint_count - 1);
}

static void a_body_without_arms_or_head_still_gets_a_face(void **state) {
    const char *legs = "Hips,,0,96,0;%Thigh,Hips,9,91,0;%Shin,%Thigh,9,50,2;%Foot,%Shin,9,8,0;";
    assert_int_equal(stick(*state, rig_from_text(*state, legs, "L", "R")).mesh.quad_count, 3);
}

static void any_other_rig_gets_its_bones_drawn(void **state) {
    Scene lamp = stick(*state, rig_from_text(*state, "a,,0,0,0;b,a,0,50,0;c,b,30,90,0;", "", ""));
    assert_int_equal(lamp.mesh.line_count, 2);
    assert_near_point(lamp.mesh.positions[bone(&lamp.mesh, 1, 2).ends[1]], v3(0.3f, 0.9f, 0), 1e-6);
}

static void motion_shows_the_bones_of_a_rig_without_hierarchy(void **state) {
    Context *ctx = *state;
    Scene whole = mannequin(ctx), flat = mannequin(ctx);
    Poser poser = poser_new(ctx->arena, &whole);
    for (int j = 0; j < flat.joint_count; j++)
        flat.joints[j] = (Joint){"", NO_JOINT, transform_from_matrix(poser.world[j])};
    for (int c = 0; c < flat.clip_count; c++) {
        for (int i = 0; i < flat.clips[c].frame_count * flat.joint_count; i++) {
            int frame = i / flat.joint_count;
            poser_seek(&poser, &whole.clips[c], frame);
            flat.clips[c].poses[i] = transform_from_matrix(poser.world[i % flat.joint_count]);
        }
    }
    flat = stick(ctx, flat);
    assert_false(flat.body.found);
    assert_has_a_face(&flat.mesh);
    bone(&flat.mesh, whole.body.legs[LEFT].lower, whole.body.legs[LEFT].end);
}

static void stick_figures_and_bare_meshes_are_left_alone(void **state) {
    Scene once = stick(*state, mannequin(*state)), bare = {.mesh = mannequin(*state).mesh};
    assert_ptr_equal(stick(*state, once).mesh.positions, once.mesh.positions);
    int triangles = bare.mesh.triangle_count;
    assert_true(figure_stick(*state, &bare, NULL, 0));
    figure_none(*state, &bare);
    assert_int_equal(bare.mesh.triangle_count, triangles);
    figure_none(*state, &once);
    assert_int_equal(once.mesh.vertex_count + once.mesh.line_count + once.mesh.quad_count, 0);
}

static void a_kept_face_replaces_the_drawn_one_and_a_hat_does_not(void **state) {
    Context *ctx = *state;
    Scene face = mannequin(ctx), hair = face;
    assert_ok(ctx, figure_stick(ctx, &face, (const char *[]){"eyes", "mouth"}, 2));
    assert_int_equal(face.mesh.triangle_count, 12);
    assert_int_equal(face.mesh.quad_count, 0);
    assert_int_equal(joint_of(&face.mesh, face.mesh.triangles->corners[0]), face.body.head);
    assert_ok(ctx, figure_stick(ctx, &hair, (const char *[]){"hair"}, 1));
    assert_true(hair.mesh.triangle_count > 0);
    assert_int_equal(hair.mesh.quad_count, 3);
}

static int dropped_by(Context *ctx, const char *pattern) {
    Scene scene = mannequin(ctx);
    int before = scene.mesh.triangle_count;
    return figure_drop(ctx, &scene, &pattern, 1) ? before - scene.mesh.triangle_count : -1;
}

static void patterns_pick_meshes_and_materials(void **state) {
    Context *ctx = *state;
    assert_int_equal(dropped_by(ctx, "EYE"), 8);
    assert_int_equal(dropped_by(ctx, "face"), 12);
    assert_int_equal(dropped_by(ctx, "m?u*h*"), 4);
    assert_int_equal(dropped_by(ctx, "*s"),
                     dropped_by(ctx, "eyes") + dropped_by(ctx, "s*s") + dropped_by(ctx, "trous"));
    assert_refused(ctx, dropped_by(ctx, "ye?") >= 0, "Body, Hair, Eyes, Mouth, Skin, Shirt");
    assert_refused(ctx, dropped_by(ctx, "") >= 0, "picks nothing");
    assert_refused(ctx, dropped_by(ctx, "*") >= 0, "nothing to draw");
}

static void what_is_not_dropped_moves_as_before(void **state) {
    Context *ctx = *state;
    Scene source = mannequin(ctx);
    int last = source.mesh.vertex_count - 1;
    source.mesh.morph_count = 1;
    source.mesh.morphs = &(Morph){2, (int[]){0, last}, (vec3s[]){v3(1, 0, 0), v3(0, 1, 0)}};
    source.clips[0].morph_weights = NEW(ctx->arena, float, source.clips[0].frame_count);
    source.clips[0].morph_weights[7] = 1;
    Poser before = poser_new(ctx->arena, &source);
    poser_seek(&before, &source.clips[1], 9);
    source.clips[2] =
        (Clip){.frame_count = 1, .positions = COPY(ctx->arena, poser_vertices(&before), last + 1)};

    Scene rest = source;
    assert_ok(ctx, figure_drop(ctx, &rest, (const char *[]){"mouth"}, 1));
    int gone = source.mesh.vertex_count - rest.mesh.vertex_count; // the mouth comes first
    assert_int_equal(gone, 6);
    Poser after = poser_new(ctx->arena, &rest);
    for (int c = 0; c < source.clip_count; c++) {
        poser_seek(&before, &source.clips[c], 7);
        poser_seek(&after, &rest.clips[c], 7);
        assert_memory_equal(poser_vertices(&after), poser_vertices(&before) + gone,
                            rest.mesh.vertex_count * sizeof(vec3s));
    }
}

static Scene simplified(Context *ctx, Scene scene, int faces) {
    assert_ok(ctx, figure_simplify(ctx, &scene, faces));
    assert_in_range(scene.mesh.triangle_count, 1, faces);
    return scene;
}

static double area_in(const Mesh *mesh, uint32_t colour) {
    double area = 0;
    for (const lope_triangle *t = mesh->triangles; t < mesh->triangles + mesh->triangle_count;
         t++) {
        vec3s a = mesh->positions[t->corners[0]];
        vec3s cross = glms_vec3_cross(glms_vec3_sub(mesh->positions[t->corners[1]], a),
                                      glms_vec3_sub(mesh->positions[t->corners[2]], a));
        area += t->colour == colour ? glms_vec3_norm(cross) / 2 : 0;
    }
    return area;
}

static float nearest(const vec3s *points, int count, vec3s to) {
    float least = INFINITY;
    for (int i = 0; i < count; i++)
        least = fminf(least, glms_vec3_distance(points[i], to));
    return least;
}

static void a_simple_mesh_keeps_its_colours_and_its_knees(void **state) {
    Context *ctx = *state;
    Scene source = mannequin(ctx), simple = simplified(ctx, source, 200);
    assert_true(simple.mesh.triangle_count > 190);
    const uint32_t colours[] = {SHIRT, TROUSERS, SKIN};
    for (int i = 0; i < COUNT_OF(colours); i++)
        assert_near(area_in(&simple.mesh, colours[i]) / area_in(&source.mesh, colours[i]), 1, 0.25);
    Poser poser = poser_new(ctx->arena, &simple);
    poser_seek(&poser, &simple.clips[MANNEQUIN_RUN], 4);
    for (int side = LEFT; side <= RIGHT; side++) {
        const Limb *arm = &simple.body.arms[side], *leg = &simple.body.legs[side];
        const int joints[] = {arm->lower, arm->ball, leg->lower, leg->tip};
        for (int i = 0; i < COUNT_OF(joints); i++)
            assert_true(nearest(poser_vertices(&poser), simple.mesh.vertex_count,
                                poser_joint(&poser, joints[i])) < 0.1f);
    }
}

// Each triangle as a mesh of its own, shrunk by a fraction of its size.
static Scene in_shards(Context *ctx, const Mesh *whole, float gap) {
    Scene shards = {
        .mesh = {.vertex_count = 3 * whole->triangle_count,
                 .positions = NEW(ctx->arena, vec3s, 3 * whole->triangle_count),
                 .triangle_count = whole->triangle_count,
                 .triangles = COPY(ctx->arena, whole->triangles, whole->triangle_count)}};
    for (int i = 0; i < shards.mesh.vertex_count; i++) {
        const uint32_t *c = whole->triangles[i / 3].corners;
        vec3s across =
            glms_vec3_center(whole->positions[c[(i + 1) % 3]], whole->positions[c[(i + 2) % 3]]);
        shards.mesh.positions[i] = glms_vec3_lerp(whole->positions[c[i % 3]], across, gap);
        shards.mesh.triangles[i / 3].corners[i % 3] = (uint32_t)i;
    }
    return shards;
}

// Files split vertices wherever a texture or a normal changes.
static void seams_make_no_difference(void **state) {
    Context *ctx = *state;
    Mesh whole = mannequin(ctx).mesh;
    whole.first_influence = NULL;
    Mesh want = simplified(ctx, (Scene){.mesh = whole}, 400).mesh;
    Mesh got = simplified(ctx, in_shards(ctx, &whole, 0), 400).mesh;
    assert_int_equal(got.vertex_count, want.vertex_count);
    assert_near(area_in(&got, SHIRT), area_in(&want, SHIRT), 1e-4);
}

static void any_count_is_reached(void **state) {
    Scene source = mannequin(*state);
    simplified(*state, source, 20);

    assert_ptr_equal(simplified(*state, source, 5000).mesh.triangles, source.mesh.triangles);
    Context *ctx = *state;
    assert_refused(ctx, figure_simplify(ctx, &source, 1), "ask for more");
}

static void a_character_of_shards_comes_out_whole(void **state) {
    Context *ctx = *state;
    Mesh whole = mannequin(ctx).mesh;
    Mesh simple = simplified(ctx, in_shards(ctx, &whole, 0.03f), 200).mesh;
    assert_true(simple.vertex_count < 120); // 200 loose faces would have 600
    assert_near(area_in(&simple, TROUSERS) / area_in(&whole, TROUSERS), 1, 0.3);
}

// Coincident joints, limbs of no length, any joint in any role: whatever comes out can be drawn.
static void mangled_rigs_give_finite_figures(void **state) {
    Context *ctx = *state;
    uint64_t seed = 7;
    const Scene person = mannequin(ctx);
    for (int trial = 0; trial < 300; trial++) {
        Scene scene = trial % 3 ? person : rig_from_text(ctx, BEAST_RIG, "Left", "Right");
        scene.joints = COPY(ctx->arena, scene.joints, scene.joint_count);
        scene.has_bind_pose = trial % 2;
        for (int j = 1; j < scene.joint_count; j++) {
            Joint *joint = &scene.joints[j];
            uint32_t damage = random_bits(&seed) % (3 + trial / 10);
            if (damage == 0)
                joint->rest.translation = v3(0, 0, 0);
            else if (damage == 1)
                joint->parent = (int)(random_bits(&seed) % (uint32_t)(j + 1)) - 1;
            else if (damage == 2)
                joint->name = "";
        }
        const char *role = role_name((int)(random_bits(&seed) % ROLE_COUNT));
        const char *name = scene.joints[random_bits(&seed) % (uint32_t)scene.joint_count].name;
        const char *override = arena_printf(ctx->arena, "%s=%s", role, *name ? name : "none");
        if (!body_find(ctx, &scene, &override, 1))
            continue;
        assert_ok(ctx, figure_stick(ctx, &scene, NULL, 0));
        for (int v = 0; v < scene.mesh.vertex_count; v++) {
            assert_that(glms_vec3_norm(scene.mesh.positions[v]) < 20, "trial %d", trial);
            assert_in_range(joint_of(&scene.mesh, (uint32_t)v), 0, scene.joint_count - 1);
        }
        for (int i = 0; i < scene.mesh.line_count; i++)
            assert_true(scene.mesh.lines[i].width > 0);
    }
}

int main(void) {
    RUN_TESTS(TEST(a_stick_figure_takes_widths_and_colours_from_its_mesh),
              TEST(a_brim_does_not_colour_the_face),
              TEST(ellipses_start_at_the_top_and_face_forward),
              TEST(a_rest_pose_in_mid_stride_makes_no_difference), TEST(a_quadruped_gets_a_tail),
              TEST(a_body_without_arms_or_head_still_gets_a_face),
              TEST(any_other_rig_gets_its_bones_drawn),
              TEST(motion_shows_the_bones_of_a_rig_without_hierarchy),
              TEST(stick_figures_and_bare_meshes_are_left_alone),
              TEST(a_kept_face_replaces_the_drawn_one_and_a_hat_does_not),
              TEST(patterns_pick_meshes_and_materials), TEST(what_is_not_dropped_moves_as_before),
              TEST(a_simple_mesh_keeps_its_colours_and_its_knees), TEST(seams_make_no_difference),
              TEST(any_count_is_reached), TEST(a_character_of_shards_comes_out_whole),
              TEST(mangled_rigs_give_finite_figures));
}
