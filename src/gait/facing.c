// Decides the facing by a vote among the clips whose names say that they go forward.
#include "gait/facing.h"

#include "gait/clip_name.h"
#include "gait/extract.h"

// One alone may be misnamed, and is better refused.
enum { MIN_VOTES = 2 };

bool clips_go_backward(const GaitRig *rig) {
    const Scene *scene = rig->scene;
    int votes = 0;
    bool forward = false;
    for (int i = 0; i < scene->clip_count && !forward; i++) {
        if (!locomotion_takes_steps(parse_clip_name(scene->clips[i].name).kind))
            continue;
        Arena arena = {0};
        Context quiet = {.arena = &arena};
        GaitRig trial = *rig;
        trial.arena = &arena;
        SampledLoop *loop = NEW(&arena, SampledLoop, 1);
        forward = loop_extract(&quiet, &trial, &scene->clips[i], loop);
        votes += loop->backward;
        arena_free(&arena);
    }
    return !forward && votes >= MIN_VOTES;
}

void rig_swap_sides(GaitRig *rig) {
    for (int foot = 0; foot < LOPE_MAX_FEET; foot += 2)
        swap_sides(rig->legs + foot);
}

void body_reverse(Body *body) {
    swap_sides(body->legs);
    swap_sides(body->arms);
    body->forward = glms_vec3_negate(body->forward);
}
