// OBJ files, and folders of them as frames.
#include "base/stb.h"
#include "read/errors.h"
#include "read/obj/obj.h"
#include "support/support.h"

#define SQUARE "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\n"
#define DIAMOND "v 0 2 0\nv -1 1 0\nv 0 0 0\nv 1 1 0\n"

static bool read_text(Context *ctx, const char *text, Scene *scene) {
    return read_obj(
        ctx, &(Source){.path = temporary_path(ctx, "figure.obj"), .bytes = string_bytes(text)},
        scene);
}

static Mesh mesh_of(Context *ctx, const char *text) {
    Scene scene;
    assert_ok(ctx, read_text(ctx, text, &scene));
    return scene.mesh;
}

static void write_text(Context *ctx, const char *name, const char *text) {
    temporary_file(ctx, name, string_bytes(text));
}

// A frame whose first vertex has this x.
static void write_frame(Context *ctx, const char *name, int x) {
    write_text(ctx, name, arena_printf(ctx->arena, "v %d 0 0\nv 0 1 0\nl 1 2\n", x));
}

static void assert_frames(const Clip *clip, const int *xs, int count) {
    assert_int_equal(clip->frame_count, count);
    for (int frame = 0; frame < count; frame++)
        assert_near(clip->positions[2 * frame].x, xs[frame], 0);
}

static Scene folder_scene(Context *ctx) {
    Scene scene;
    assert_ok(ctx, read_obj_folder(ctx, temporary_path(ctx, ""), &scene));
    return scene;
}

static void one_file_is_a_clip_of_one_frame(void **state) {
    Scene scene;
    assert_true(read_text(*state, SQUARE "l 1 2 3\nf 3 4\np 1 4\n", &scene));
    assert_int_equal(scene.clips[0].frame_count, 1);
    assert_near_point(scene.clips[0].positions[2], v3(1, 1, 0), 0);
    const uint32_t ends[][2] = {{0, 1}, {1, 2}, {2, 3}, {0, 0}, {3, 3}};
    assert_int_equal(scene.mesh.line_count, COUNT_OF(ends));
    for (int i = 0; i < COUNT_OF(ends); i++)
        assert_memory_equal(scene.mesh.lines[i].ends, ends[i], sizeof ends[i]);
}

static void lines_are_as_thick_as_the_figure_is_tall(void **state) {
    assert_near(mesh_of(*state, "v 0 0 0\nv 0 2 0\nl 1 2").lines[0].width, 0.06, 1e-6);
    assert_near(mesh_of(*state, "v 0 0 0\nv 0 200 0\nl 1 2").lines[0].width, 6, 1e-4);
    assert_true(mesh_of(*state, "v 0 0 0").lines[0].width > 0);
}

static void corners_have_many_spellings(void **state) {
    static const char *const faces[] = {"1 2 3",          "-4 -3 -2", "1/1 2/1 3/1",
                                        "1//1 2//1 3//1", "1/ 2/ 3/", "1/1/1 -3/-1/-1 3/9/9"};
    Context *ctx = *state;
    for (int i = 0; i < COUNT_OF(faces); i++) {
        Mesh mesh = mesh_of(
            ctx, arena_printf(ctx->arena, SQUARE "vt nan nan\nvn 0 0 1\nf %s\nv 5 5 5", faces[i]));
        assert_int_equal(mesh.triangle_count, 1);
        assert_memory_equal(mesh.triangles[0].corners, ((uint32_t[]){0, 1, 2}),
                            sizeof(uint32_t[3]));
    }
}

static void a_lone_quad_starts_at_its_top_and_keeps_its_front(void **state) {
    Context *ctx = *state;
    for (int start = 0; start < 4; start++) {
        Mesh mesh = mesh_of(ctx, arena_printf(ctx->arena, DIAMOND "f %d %d %d %d\nl 1 2", start + 1,
                                              (start + 1) % 4 + 1, (start + 2) % 4 + 1,
                                              (start + 3) % 4 + 1));
        assert_int_equal(mesh.quad_count, 1);
        assert_memory_equal(mesh.quads[0].corners, ((uint32_t[]){0, 1, 2, 3}), sizeof(uint32_t[4]));
    }
    Mesh behind = mesh_of(ctx, DIAMOND "f 4 3 2 1");
    assert_memory_equal(behind.quads[0].corners, ((uint32_t[]){0, 3, 2, 1}), sizeof(uint32_t[4]));
}

static void quads_in_a_surface_become_triangles(void **state) {
    Mesh joined = mesh_of(*state, SQUARE "v 2 0 0\nv 2 1 0\nf 1 2 3 4\nf 2 5 6 3");
    Mesh split = mesh_of(*state, SQUARE "v 1 0 0\nv 2 0 0\nv 2 1 0\nv 1 1 0\nf 1 2 3 4\nf 5 6 7 8");
    assert_true(joined.triangle_count == 4 && joined.quad_count == 0);
    assert_true(split.triangle_count == 4 && split.quad_count == 0);
}

static void a_concave_polygon_keeps_its_outline(void **state) {
    Context *ctx = *state;
    uint64_t seed = 5;
    for (int corners = 5; corners < 40; corners++) {
        Buffer text = {.arena = ctx->arena};
        for (int i = 0; i < corners; i++) {
            float radius = random_between(&seed, 0.2f, 1), angle = (float)(2 * PI * i / corners);
            buffer_printf(&text, "v %f %f 0\n", radius * cosf(angle), radius * sinf(angle));
        }
        for (int i = 0; i < corners; i++)
            buffer_printf(&text, "%s %d", i ? "" : "f", i + 1);
        Mesh mesh = mesh_of(ctx, buffer_string(&text));
        assert_int_equal(mesh.triangle_count, corners - 2);
        // Signed areas always sum to the polygon's, so none lies outside unless one is flipped.
        for (int t = 0; t < mesh.triangle_count; t++) {
            const uint32_t *at = mesh.triangles[t].corners;
            vec3s a = mesh.positions[at[0]], b = mesh.positions[at[1]], c = mesh.positions[at[2]];
            assert_true(glms_cross(glms_vec3_sub(b, a), glms_vec3_sub(c, a)).z >= 0);
        }
    }
}

static void vertices_and_materials_give_colours(void **state) {
    Context *ctx = *state;
    write_text(ctx, "my paints.mtl", "newmtl red\nKd 1 0 0\nnewmtl mid grey\nKd 0.5\n");
    write_text(ctx, "blender.mtl", "# Blender 3.4.1 MTL File\nnewmtl linear\nKd .2158605 0 1\n");
    Mesh mesh = mesh_of(ctx, "mtllib C:\\art\\my paints.mtl blender.mtl\nmtllib lost.mtl\n" SQUARE
                             "v 0 0 1 0 1 0\nv 0 0 2 0 255 0\n"
                             "o Body\nf 1 2 3\nusemtl red\nf 1 2 3\nf 5 6 5\n"
                             "o Hat\ng Hat_grey\nusemtl mid grey\nf 1 2 3\nusemtl linear\nf 1 2 3");
    const uint32_t colours[] = {DEFAULT_COLOUR, 0xFF0000, 0x00FF00, 0x808080, 0x8000FF};
    for (int t = 0; t < COUNT_OF(colours); t++)
        assert_int_equal(mesh.triangles[t].colour, colours[t]);
    assert_string_equal(mesh.parts[mesh.triangle_parts[3]].mesh, "Hat");
    assert_string_equal(mesh.parts[mesh.triangle_parts[3]].material.name, "mid grey");
    assert_noted(ctx, "lost.mtl");
}

static void a_texture_gives_colours_with_v_running_up(void **state) {
    Context *ctx = *state;
    Buffer png = {.arena = ctx->arena};
    stbi_write_png_to_func(stb_add_to_buffer, &png, 1, 2, 3, (uint8_t[]){255, 0, 0, 0, 0, 255}, 3);
    temporary_file(ctx, "red over blue.png", buffer_bytes(&png));
    write_text(ctx, "a.mtl",
               "newmtl a\nKd .8 .8 .8\nmap_Kd -s 1 1 1 -clamp on /home/me/red over blue.png");
    Mesh mesh = mesh_of(ctx, "mtllib a.mtl\n" SQUARE
                             "vt .5 .9\nvt .5 .1\nusemtl a\nf 1/1 2/1 3/1\nf 1/2 2/2 3/2");
    assert_int_equal(mesh.triangles[0].colour, 0xFF0000);
    assert_int_equal(mesh.triangles[1].colour, 0x0000FF);
}

static void damage_is_refused_by_line(void **state) {
    Context *ctx = *state;
    Scene scene;
    assert_read_error(ctx, ERROR_DAMAGED, read_text(ctx, SQUARE "f 1 2 5", &scene),
                      "line 5: there is no vertex 5");
    assert_read_error(ctx, ERROR_DAMAGED, read_text(ctx, SQUARE "l 0 1", &scene), "no vertex 0");
    assert_read_error(ctx, ERROR_DAMAGED, read_text(ctx, SQUARE "l -5 1", &scene), "no vertex -5");
    assert_read_error(ctx, ERROR_DAMAGED, read_text(ctx, SQUARE "f 1", &scene), "cut short");
    assert_read_error(ctx, ERROR_DAMAGED, read_text(ctx, "v 0 nan 0", &scene), "nan");
    assert_read_error(ctx, ERROR_UNSUPPORTED, read_text(ctx, "Dear reader,", &scene),
                      "no vertices");
}

static void too_many_vertices_are_refused(void **state) {
    Context *ctx = *state;
    Buffer text = {.arena = ctx->arena};
    for (int v = 0; v <= MAX_VERTICES; v++)
        buffer_text(&text, "v 0 0 0\n");
    Scene scene;
    assert_read_error(ctx, ERROR_LIMIT, read_text(ctx, buffer_string(&text), &scene),
                      "limit of 2000000 vertices");
}

static void frames_play_in_numeric_order_and_strays_are_left(void **state) {
    Context *ctx = *state;
    write_frame(ctx, "f10.obj", 10);
    write_frame(ctx, "f009.OBJ", 9);
    write_frame(ctx, "f8.obj", 8);
    write_frame(ctx, "f8 - Copy.obj", 0);
    write_frame(ctx, "._f8.obj", 0);
    write_text(ctx, "f8.mtl", "newmtl a");
    write_text(ctx, "Thumbs.db", "?");
    Scene scene = folder_scene(ctx);
    assert_int_equal(scene.clip_count, 1);
    assert_frames(scene.clips, (int[]){8, 9, 10}, 3);
    assert_noted(ctx, "skipped f8 - Copy.obj");
    assert_false(has_note(ctx, "gap"));
}

static void frames_without_numbers_play_by_name(void **state) {
    write_frame(*state, "b.obj", 2);
    write_frame(*state, "a.obj", 1);
    assert_frames(folder_scene(*state).clips, (int[]){1, 2}, 2);
}

static void each_series_is_a_clip(void **state) {
    static const char *const names[] = {"run_1.obj", "run_2.obj", "walk_1.obj", "walk_2.obj"};
    for (int i = 0; i < COUNT_OF(names); i++)
        write_frame(*state, names[i], i);
    Scene scene = folder_scene(*state);
    assert_int_equal(scene.clip_count, 2);
    assert_string_equal(scene.clips[1].name, "walk");
    assert_frames(&scene.clips[1], (int[]){2, 3}, 2);
}

static void a_gap_is_reported(void **state) {
    write_frame(*state, "f1.obj", 1);
    write_frame(*state, "f2.obj", 2);
    write_frame(*state, "f5.obj", 5);
    assert_frames(folder_scene(*state).clips, (int[]){1, 2, 5}, 3);
    assert_noted(*state, "gap between f2.obj and f5.obj, and 2 frames");
}

static void a_frame_that_does_not_fit_is_refused_with_both_counts(void **state) {
    Context *ctx = *state;
    const char *folder = temporary_path(ctx, "");
    Scene scene;
    assert_read_error(ctx, ERROR_UNSUPPORTED, read_obj_folder(ctx, folder, &scene),
                      "no OBJ frames");
    write_frame(ctx, "f1.obj", 1);
    write_text(ctx, "f2.obj", SQUARE "l 1 2");
    assert_read_error(ctx, ERROR_DAMAGED, read_obj_folder(ctx, folder, &scene),
                      "f2.obj: has 4 vertices, but f1.obj has 2");
    write_text(ctx, "f2.obj", "v 0 0 0\nv 0 1 0\nl 1 2\nl 2 1");
    assert_read_error(ctx, ERROR_DAMAGED, read_obj_folder(ctx, folder, &scene),
                      "f2.obj: has 2 faces and lines, but f1.obj has 1");
    write_frame(ctx, "f02.obj", 2);
    assert_read_error(ctx, ERROR_DAMAGED, read_obj_folder(ctx, folder, &scene), "both frame 2");
}

#define FAN "f 1 2 3\nf 1 3 4\n"

static void a_renumbered_frame_is_named_and_put_in_order(void **state) {
    Context *ctx = *state;
    write_text(ctx, "f1.obj", SQUARE "v 5 5 5\n" FAN);
    write_text(ctx, "f2.obj", "v 5 5 5\nv 1 1 0\nv 0 0 0\nv 0 1 0\nv 1 0 0\nf 3 5 2\nf 3 2 4\n");
    const vec3s *positions = folder_scene(ctx).clips[0].positions;
    assert_memory_equal(positions + 5, positions, 5 * sizeof *positions);
    assert_noted(ctx, "vertices of f2.obj were numbered differently");
}

static void faces_may_come_in_any_order(void **state) {
    Context *ctx = *state;
    write_text(ctx, "f1.obj", SQUARE FAN "l 2 4\n");
    write_text(ctx, "f2.obj", SQUARE "l 4 2\nf 3 4 1\nf 1 2 3\n");
    const vec3s *positions = folder_scene(ctx).clips[0].positions;
    assert_memory_equal(positions + 4, positions, 4 * sizeof *positions);
    assert_int_equal(ctx->notes.count, 0);
}

static void frames_with_other_faces_are_named(void **state) {
    Context *ctx = *state;
    write_text(ctx, "f1.obj", SQUARE FAN);
    write_text(ctx, "f2.obj", SQUARE "f 1 2 4\nf 2 3 4\n");
    write_text(ctx, "f3.obj", SQUARE "f 1 2 4\nf 2 3 4\n");
    const vec3s *positions = folder_scene(ctx).clips[0].positions;
    assert_memory_equal(positions + 4, positions, 4 * sizeof *positions);
    assert_noted(ctx, "faces of f2.obj and 1 more join other vertices");
}

static void blenders_stick_man_has_limbs_and_a_face(void **state) {
    Context *ctx = *state;
    Scene scene;
    assert_ok(ctx, read_obj_folder(ctx, corpus_path(ctx, "objseq/stickman_walk"), &scene));
    assert_true(scene.clips[0].frame_count == 30 && scene.mesh.vertex_count == 40);
    assert_true(scene.mesh.line_count == 27 && scene.mesh.quad_count == 3);
    for (int q = 0; q < 3; q++)
        assert_int_equal(scene.mesh.quads[q].corners[0], 27 + 4 * q);
}

int main(void) {
    RUN_TESTS(
        TEST(one_file_is_a_clip_of_one_frame), TEST(lines_are_as_thick_as_the_figure_is_tall),
        TEST(corners_have_many_spellings), TEST(a_lone_quad_starts_at_its_top_and_keeps_its_front),
        TEST(quads_in_a_surface_become_triangles), TEST(a_concave_polygon_keeps_its_outline),
        TEST(vertices_and_materials_give_colours), TEST(a_texture_gives_colours_with_v_running_up),
        TEST(damage_is_refused_by_line), TEST(too_many_vertices_are_refused),
        TEST(frames_play_in_numeric_order_and_strays_are_left),
        TEST(frames_without_numbers_play_by_name), TEST(each_series_is_a_clip),
        TEST(a_gap_is_reported), TEST(a_frame_that_does_not_fit_is_refused_with_both_counts),
        TEST(a_renumbered_frame_is_named_and_put_in_order), TEST(faces_may_come_in_any_order),
        TEST(frames_with_other_faces_are_named), TEST(blenders_stick_man_has_limbs_and_a_face));
}
