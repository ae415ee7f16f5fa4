/* Checks a decoded gait, derives the rest of it, and says what it holds. */
#include "walker.h"

#include <string.h>

static bool descends_from(const lope_character *character, int joint, int top) {
    while (joint > top)
        joint = character->parents[joint];
    return joint == top;
}

static bool leg_is_sound(const lope_character *character, const lope_leg *leg) {
    int count = character->joint_count;
    return lope_within(leg->hip, count) && lope_within(leg->knee, count) &&
           lope_within(leg->ankle, count) && leg->hip < leg->knee && leg->knee != leg->ankle &&
           descends_from(character, leg->knee, leg->hip) &&
           (leg->ball == LOPE_NONE || lope_within(leg->ball, count));
}

bool lope_finish_gait(const lope_character *character, lope_gait *gait) {
    if (!character->joint_count)
        return false;
    for (int key = 1; key < lope_gait_pose_count(gait); key++)
        lope_align_channels(character, gait->keys + (size_t)key * lope_channel_count(character),
                            gait->keys);
    for (int j = 0; j < character->joint_count; j++)
        if (character->parents[j] == LOPE_NONE)
            gait->root_reach = j + 1;
    lope_pose idle;
    memset(&idle, 0, sizeof idle);
    idle.character = character;
    idle.channels = gait->keys;
    for (lope_leg *leg = gait->legs; leg < gait->legs + gait->foot_count; leg++) {
        leg->length = character->height / 2; /* enough to time the footfalls of unlocked feet */
        if (gait->locks_feet) {
            if (!leg_is_sound(character, leg))
                return false;
            leg->attached = descends_from(character, leg->ankle, leg->knee);
            lope_measure_leg(gait, &idle, leg);
        }
        if (!(leg->length > 0))
            return false;
    }
    return true;
}

lope_gait_info lope_get_gait(const lope_character *character) {
    const lope_gait *gait = character->gait;
    lope_gait_info none = {0, 0, 0, false, false};
    if (!gait)
        return none;
    lope_gait_info info = {gait->cycle_count, gait->key_count, gait->foot_count, gait->plain,
                           gait->locks_feet};
    return info;
}

lope_cycle_info lope_get_cycle(const lope_character *character, int cycle) {
    lope_cycle_info none = {"", 0, 0};
    if (!lope_within(cycle, lope_get_gait(character).cycle_count))
        return none;
    const lope_cycle *found = &character->gait->cycles[cycle];
    lope_cycle_info info = {found->name ? found->name : "", found->speed, found->stride};
    return info;
}
