// The mannequin is what its header says, since other tests rely on that, and moves like a person.
#include "read/mannequin/mannequin.h"
#include "rigging/body/body.h"
#include "scene/poser.h"
#include "scene/size.h"
#include "support/support.h"

static Scene mannequin(Context *ctx) {
    Scene scene;
    read_mannequin(ctx, &scene);
    assert_ok(ctx, body_find(ctx, &scene, NULL, 0));
    return scene;
}

static void it_stands_on_the_floor_at_its_height(void **state) {
    Scene scene = mannequin(*state);
    assert_near(scene_height(&scene), MANNEQUIN_HEIGHT, 1e-6);
    assert_near_point(scene.body.forward, v3(0, 0, 1), 1e-6);
    for (int v = 0; v < scene.mesh.vertex_count; v++) {
        const Influence *first = scene.mesh.influences + scene.mesh.first_influence[v];
        const Influence *last = scene.mesh.influences + scene.mesh.first_influence[v + 1] - 1;
        assert_true(scene.mesh.positions[v].y >= 0);
        assert_true(first->weight >= last->weight);
        assert_near(first->weight + (first == last ? 0 : last->weight), 1, 1e-6);
    }
}

static void its_faces_look_outward(void **state) {
    Mesh mesh = mannequin(*state).mesh;
    double litres = 0;
    for (int t = 0; t < mesh.triangle_count; t++) {
        const uint32_t *c = mesh.triangles[t].corners;
        vec3s cross = glms_vec3_cross(mesh.positions[c[1]], mesh.positions[c[2]]);
        litres += glms_vec3_dot(mesh.positions[c[0]], cross) * 1000 / 6;
    }
    assert_near(litres, 80, 10);
}

static void each_clip_ends_a_stride_on_from_its_start(void **state) {
    Context *ctx = *state;
    Scene scene = mannequin(ctx);
    Poser start = poser_new(ctx->arena, &scene), end = poser_new(ctx->arena, &scene);
    for (int c = 0; c < MANNEQUIN_CLIP_COUNT; c++) {
        const MannequinClip *info = &MANNEQUIN_CLIPS[c];
        assert_int_equal(scene.clips[c].frame_count, info->cycle_frames + 1);
        poser_seek(&start, &scene.clips[c], 0);
        poser_seek(&end, &scene.clips[c], info->cycle_frames);
        for (int j = 0; j < scene.joint_count; j++)
            assert_near_point(glms_vec3_sub(poser_joint(&end, j), poser_joint(&start, j)),
                              v3(0, 0, mannequin_stride(info)), 1e-5);
    }
}

// The back of the sole, the ball and the toe tip.
static void sole(const Poser *poser, const Limb *leg, vec3s points[3]) {
    points[0] = matrix_point(poser->world[leg->end], v3(0, -0.085f, -0.055f));
    points[1] = poser_joint(poser, leg->ball);
    points[2] = poser_joint(poser, leg->tip);
}

static void check_footfalls(Poser *poser, int clip, int side) {
    const MannequinClip *info = &MANNEQUIN_CLIPS[clip];
    for (int frame = 0; frame < info->cycle_frames; frame++) {
        vec3s now[3], next[3];
        poser_seek(poser, &poser->scene->clips[clip], frame);
        sole(poser, &poser->scene->body.legs[side], now);
        poser_seek(poser, &poser->scene->clips[clip], frame + 1);
        sole(poser, &poser->scene->body.legs[side], next);
        float least = INFINITY;
        for (int i = 0; i < 3; i++) {
            least = fminf(least, glms_vec3_distance(now[i], next[i]));
            assert_that(now[i].y > -0.001f, "%s goes under the floor", info->name);
        }
        int since_landing = (frame + side * info->cycle_frames / 2) % info->cycle_frames;
        if (since_landing + 1 <= info->stance * info->cycle_frames)
            assert_that(least < 0.0005f, "%s slides at frame %d", info->name, frame);
        else if (since_landing > info->stance * info->cycle_frames)
            assert_that(least > 0.01f, "%s drags at frame %d", info->name, frame);
    }
}

static void a_foot_is_still_just_while_it_is_down(void **state) {
    Context *ctx = *state;
    Scene scene = mannequin(ctx);
    Poser poser = poser_new(ctx->arena, &scene);
    for (int c = 0; c < MANNEQUIN_CLIP_COUNT; c++) {
        check_footfalls(&poser, c, LEFT);
        check_footfalls(&poser, c, RIGHT);
    }
}

static float left_ahead(const Poser *poser, int left, int right) {
    return poser_joint(poser, left).z - poser_joint(poser, right).z;
}

static void arms_and_shoulders_swing_against_the_legs(void **state) {
    Context *ctx = *state;
    Scene scene = mannequin(ctx);
    const Limb *arms = scene.body.arms, *legs = scene.body.legs;
    Poser poser = poser_new(ctx->arena, &scene);
    for (int c = MANNEQUIN_WALK; c <= MANNEQUIN_RUN; c++) {
        poser_seek(&poser, &scene.clips[c], 0);
        assert_true(left_ahead(&poser, legs[LEFT].end, legs[RIGHT].end) > 0.5f);
        assert_true(left_ahead(&poser, legs[LEFT].upper, legs[RIGHT].upper) > 0.01f);
        assert_true(left_ahead(&poser, arms[LEFT].upper, arms[RIGHT].upper) < -0.02f);
        assert_true(left_ahead(&poser, arms[LEFT].end, arms[RIGHT].end) < -0.25f);
    }
}

// A leg that cannot reach its foot snaps straight, which the eye catches at once.
static void knees_never_lock(void **state) {
    Context *ctx = *state;
    Scene scene = mannequin(ctx);
    for (const Clip *clip = scene.clips; clip < scene.clips + scene.clip_count; clip++) {
        for (int frame = 0; frame < clip->frame_count; frame++) {
            Transform knee = clip->poses[frame * scene.joint_count + scene.body.legs[LEFT].lower];
            assert_that(glm_deg(glms_quat_angle(knee.rotation)) > 3, "%s %d", clip->name, frame);
        }
    }
}

int main(void) {
    RUN_TESTS(TEST(it_stands_on_the_floor_at_its_height), TEST(its_faces_look_outward),
              TEST(each_clip_ends_a_stride_on_from_its_start),
              TEST(a_foot_is_still_just_while_it_is_down),
              TEST(arms_and_shoulders_swing_against_the_legs), TEST(knees_never_lock));
}
