/* Fades a clip in and out over the gait, with one more queued behind it. */
#include "walker/overlay.h"

#include "walker/gait.h"
#include "walker/guard.h"
#include "walker/joints.h"

void lope_walker_play_clip(lope_walker *walker, int clip, int how, int joint, float fade) {
    lope_overlay next = {clip, how | LOPE_IN_PLACE, joint, lopei_clamp(fade, 0, LOPEI_MAX_INPUT)};
    if (!lopei_in_range(clip, walker->character->clip_count))
        next.clip = LOPE_NONE;
    walker->next = next;
    walker->playing.fade = next.fade;
    walker->clip_ending = true;
    lopei_advance_overlay(walker, 0);
}

void lope_walker_end_clip(lope_walker *walker) {
    walker->next.clip = LOPE_NONE;
    walker->clip_ending = true;
}

void lopei_advance_overlay(lope_walker *walker, float seconds) {
    if (walker->clip_ending) {
        float fading = walker->clip_ramp * walker->playing.fade;
        if (fading > seconds) {
            walker->clip_ramp -= seconds / walker->playing.fade;
        } else { /* the next clip, if there is one, has the rest of the time */
            walker->playing = walker->next;
            walker->clip = walker->next.clip;
            walker->next.clip = LOPE_NONE;
            walker->clip_time = walker->clip_ramp = 0;
            walker->clip_ending = false;
            seconds -= fading;
        }
    }
    if (walker->clip != LOPE_NONE) {
        float fade = walker->playing.fade;
        walker->clip_time += seconds;
        if (!walker->clip_ending)
            walker->clip_ramp = walker->clip_time < fade ? (float)walker->clip_time / fade : 1;
        float left =
            lope_get_clip(walker->character, walker->clip).duration - (float)walker->clip_time;
        if (!(walker->playing.how & LOPE_LOOP) && left <= walker->clip_ramp * fade) {
            walker->clip_ramp = left > 0 ? left / fade : 0;
            walker->clip_ending = true;
        }
    }
    walker->clip_weight = lopei_smoothstep(walker->clip_ramp);
}

void lopei_blend_overlay(const lope_walker *walker, lope_pose *pose, lope_pose *spare) {
    lope_sample(spare, walker->clip, walker->clip_time, walker->playing.how);
    lopei_move_roots(spare, lopei_facing(-walker->character->gait->clip_heading),
                     lopei_v3(0, 0, 0));
    if (walker->playing.joint == LOPE_NONE)
        lope_blend(pose, spare, walker->clip_weight);
    else
        lope_blend_branch(pose, spare, walker->playing.joint, walker->clip_weight);
}
