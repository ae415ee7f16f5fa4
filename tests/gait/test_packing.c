// A gait walks the same whichever figure and form it is packed in.
#include "gait/cast.h"

#include "figure/figure.h"
#include "pack/pack.h"

static lope_character *packed_as(Context *ctx, const Scene *scene, bool text) {
    Packed packed;
    lope_character *character;
    assert_ok(ctx, pack_scene(ctx, scene, (PackOptions){.error = 0.002, .text = text}, &packed));
    assert_ok(ctx, packed_load(ctx, packed.bytes, &character));
    return character;
}

static vec3s joint_at(Context *ctx, const lope_character *character, const char *name, float speed,
                      float phase) {
    lope_pose *pose = new_pose(ctx, character);
    lope_walker walker;
    assert_true(lope_walker_init(&walker, character));
    lope_walker_place(&walker, (lope_vec3){0, 0, 0}, 0, speed, phase);
    lope_walker_pose(&walker, pose, NULL);
    assert_int_not_equal(lope_find_joint(character, name), LOPE_NONE);
    lope_mat4 joint = lope_joint_matrix(pose, lope_find_joint(character, name));
    return v3(joint.m[12], joint.m[13], joint.m[14]);
}

// A stick's shin is a line to the foot, so no vertex says how the knee of a detached foot is
// turned.
static void a_stick_figure_with_detached_feet_keeps_its_knees(void **state) {
    Context *ctx = *state;
    Scene scene = cast_mannequin(ctx);
    cast_loosen_feet(ctx, &scene);
    assert_ok(ctx, gait_build(ctx, &scene, &ALL_THREE, (GaitOptions){0}));
    scene.clip_count = 0;
    lope_character *mesh = packed_as(ctx, &scene, false);
    assert_ok(ctx, figure_stick(ctx, &scene, NULL, 0));
    for (int text = 0; text < 2; text++) {
        lope_character *stick = packed_as(ctx, &scene, text);
        for (int i = 0; i < 16; i++) {
            const char *name = i % 2 ? "LeftFoot" : "RightLeg";
            float speed = i < 8 ? 1.3f : 3.5f, phase = (float)i / 8.5f;
            assert_near_point(joint_at(ctx, stick, name, speed, phase),
                              joint_at(ctx, mesh, name, speed, phase), 0.03);
        }
    }
}

int main(void) {
    RUN_TESTS(TEST(a_stick_figure_with_detached_feet_keeps_its_knees));
}
