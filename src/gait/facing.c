// A vote among the clips whose names say that they go forward.
#include "gait/facing.h"

#include "gait/loop.h"
#include "gait/title.h"

// One alone may be misnamed, and is better refused.
enum { LEAST_VOTES = 2 };

static bool all_go_backward(Rig rig) {
    const Scene *scene = rig.scene;
    int votes = 0;
    bool forward = false;
    for (int i = 0; i < scene->clip_count && !forward; i++) {
        if (!role_takes_steps(read_title(scene->clips[i].name).role))
            continue;
        Arena arena = {0};
        Context quiet = {.arena = rig.arena = &arena};
        Loop *loop = NEW(&arena, Loop, 1);
        forward = loop_cut(&quiet, &rig, &scene->clips[i], loop);
        votes += loop->backward;
        arena_free(&arena);
    }
    return !forward && votes >= LEAST_VOTES;
}

bool face_as_clips_go(Rig *rig) {
    if (!all_go_backward(*rig))
        return false;
    for (int foot = 0; foot < LOPE_MAX_FEET; foot += 2)
        swap_sides(rig->legs + foot);
    return true;
}

void body_turn_about(Body *body) {
    swap_sides(body->legs);
    swap_sides(body->arms);
    body->forward = glms_vec3_negate(body->forward);
}
