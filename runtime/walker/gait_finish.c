/* Checks a decoded gait, derives the rest of it, and says what it holds. */
#include "walker/walker.h"

#include <string.h>

static bool descends_from(const lope_character *character, int joint, int top) {
    while (joint > top)
        joint = character->parents[joint];
    return joint == top;
}

static bool leg_is_sound(const lope_character *character, const lopei_leg *leg) {
    int count = character->joint_count;
    return lopei_within(leg->hip, count) && lopei_within(leg->knee, count) &&
           lopei_within(leg->ankle, count) && leg->hip < leg->knee && leg->knee != leg->ankle &&
           descends_from(character, leg->knee, leg->hip) &&
           (leg->ball == LOPE_NONE || lopei_within(leg->ball, count));
}

bool lopei_finish_gait(const lope_character *character, lopei_gait *gait) {
    if (!character->joint_count)
        return false;
    for (int key = 1; key < lopei_gait_pose_count(gait); key++)
        lopei_align_channels(character, gait->keys + (size_t)key * lopei_channel_count(character),
                             gait->keys);
    for (int j = 0; j < character->joint_count; j++)
        if (character->parents[j] == LOPE_NONE)
            gait->root_reach = j + 1;
    lope_pose idle;
    memset(&idle, 0, sizeof idle);
    idle.character = character;
    idle.channels = gait->keys;
    for (lopei_leg *leg = gait->legs; leg < gait->legs + gait->foot_count; leg++) {
        leg->length = character->height / 2; /* enough to time the footfalls of unlocked feet */
        if (gait->locks_feet) {
            if (!leg_is_sound(character, leg))
                return false;
            leg->attached = descends_from(character, leg->ankle, leg->knee);
            lopei_measure_leg(gait, &idle, leg);
        }
        if (!(leg->length > 0))
            return false;
    }
    return true;
}

lope_gait_info lope_get_gait(const lope_character *character) {
    const lopei_gait *gait = character->gait;
    lope_gait_info none = {0, 0, 0, false, false};
    if (!gait)
        return none;
    lope_gait_info info = {gait->cycle_count, gait->key_count, gait->foot_count, gait->plain,
                           gait->locks_feet};
    return info;
}

lope_cycle_info lope_get_cycle(const lope_character *character, int cycle) {
    lope_cycle_info none = {"", 0, 0};
    if (!lopei_within(cycle, lope_get_gait(character).cycle_count))
        return none;
    const lopei_cycle *found = &character->gait->cycles[cycle];
    lope_cycle_info info = {found->name ? found->name : "", found->speed, found->stride};
    return info;
}
