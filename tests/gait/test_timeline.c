// Finding an idle, a walk and a run in takes that are joined from the mannequin's clips.
#include "gait/cast.h"
#include "gait/timeline.h"

static const int SOURCES[TIMELINE_KINDS] = {MANNEQUIN_IDLE, MANNEQUIN_WALK, MANNEQUIN_RUN};

typedef struct Stretch {
    int source; // one of the mannequin's clips
    ClipVariant variant;
    Locomotion kind; // what it should be found as
} Stretch;

static int cycle_frames(int source) {
    return MANNEQUIN_CLIPS[source].cycle_frames;
}

// Joins the stretches with no gap, searches them, and checks that each kind is found in its own.
static void assert_found(Context *ctx, const Stretch *stretches, int count) {
    enum { FIRST_NUMBER = 100, MAX_LENGTH = 1000 };
    Scene scene = cast_mannequin(ctx);
    Clip take = {.name = "take", .fps = MANNEQUIN_FPS, .numbered_fps = MANNEQUIN_FPS};
    take.poses = NEW(ctx->arena, Transform, MAX_LENGTH * scene.joint_count);
    Timeline truth = {0};
    for (const Stretch *stretch = stretches; stretch < stretches + count; stretch++) {
        Clip part = scene.clips[cast_add_variant(ctx, &scene, stretch->source, stretch->variant)];
        memcpy(take.poses + take.frame_count * scene.joint_count, part.poses,
               (size_t)(part.frame_count * scene.joint_count) * sizeof(Transform));
        int first = FIRST_NUMBER + take.frame_count;
        take.frame_count += part.frame_count;
        if (stretch->kind == LOCOMOTION_OTHER)
            continue;
        truth.found[stretch->kind] = true;
        truth.frames[stretch->kind] = (FrameRange){first, first + part.frame_count - 1};
    }
    take.numbers = (FrameRange){FIRST_NUMBER, FIRST_NUMBER + take.frame_count - 1};

    Timeline timeline = timeline_search(&scene, &take);
    for (int kind = 0; kind < TIMELINE_KINDS; kind++) {
        assert_int_equal(timeline.found[kind], truth.found[kind]);
        if (!truth.found[kind])
            continue;
        FrameRange got = timeline.frames[kind], want = truth.frames[kind];
        assert_that(got.first >= want.first && got.last <= want.last, "%d-%d is not in %d-%d",
                    got.first, got.last, want.first, want.last);
        if (kind != LOCOMOTION_IDLE) // one cycle, open or closed
            assert_in_range(cycle_frames(SOURCES[kind]) - (got.last - got.first), 0, 1);
    }
}

static void single_cycles_are_found_in_any_order_open_or_closed(void **state) {
    for (int trial = 0; trial < 12; trial++) {
        Stretch stretches[3];
        for (int i = 0; i < 3; i++) {
            int kind = (trial + (trial & 1 ? i : 2 - i)) % 3, closed = trial / 6;
            ClipVariant variant = {.start = 5 * trial,
                                   .frames = cycle_frames(SOURCES[kind]) + closed,
                                   .in_place = true};
            stretches[i] = (Stretch){SOURCES[kind], variant, (Locomotion)kind};
        }
        assert_found(*state, stretches, 3);
    }
}

static void travelling_laps_are_found_among_other_motions(void **state) {
    const Stretch stretches[] = {
        {MANNEQUIN_IDLE, {.frames = 1, .t_pose_first = true}, LOCOMOTION_OTHER},
        {MANNEQUIN_WALK, {.frames = 70, .backward = true}, LOCOMOTION_OTHER},
        {MANNEQUIN_RUN, {.frames = 70, .heading = 2}, LOCOMOTION_RUN},
        {MANNEQUIN_IDLE, {0}, LOCOMOTION_IDLE},
        {MANNEQUIN_RUN, {.frames = 9, .start = 4}, LOCOMOTION_OTHER},
        {MANNEQUIN_WALK, {.frames = 100, .heading = -1}, LOCOMOTION_WALK},
    };
    assert_found(*state, stretches, COUNT_OF(stretches));
}

static void what_is_not_there_is_not_found(void **state) {
    assert_found(*state, &(Stretch){MANNEQUIN_WALK, {.frames = 100}, LOCOMOTION_WALK}, 1);
    assert_found(*state, &(Stretch){MANNEQUIN_IDLE, {.frames = 200}, LOCOMOTION_OTHER}, 1);
    for (int frames = 1; frames < 8; frames++)
        assert_found(*state, &(Stretch){MANNEQUIN_RUN, {.frames = frames}, LOCOMOTION_OTHER}, 1);
}

int main(void) {
    RUN_TESTS(TEST(single_cycles_are_found_in_any_order_open_or_closed),
              TEST(travelling_laps_are_found_among_other_motions),
              TEST(what_is_not_there_is_not_found));
}
