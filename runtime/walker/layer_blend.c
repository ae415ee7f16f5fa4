/* Samples each clip that a walker plays, and blends or adds it to the pose, lowest layer first. */
#include "walker/layer_blend.h"

#include "rig/joints.h"
#include "walker/gait.h"
#include "walker/layers.h"

/* Adds each joint's change from the clip's first frame: a rotation in the joint's own space, and a
 * translation in its parent's. */
static void add_difference(lope_pose *pose, const lope_pose *sampled, const lopei_playing *playing,
                           float weight) {
    const lope_character *character = pose->character;
    const lopei_clip *clip = &character->clips[playing->clip];
    for (int j = 0; clip->has_poses && j < character->joint_count; j++) {
        if (!lopei_is_under(character, j, playing->branch))
            continue;
        lope_transform first = lopei_get_key(character, clip, 0, j);
        if (character->parents[j] == LOPE_NONE) {
            first.rotation = lopei_quat_mul(character->clip_turn, first.rotation);
            first.translation = lopei_rotate(character->clip_turn, first.translation);
        }
        lopei_rigid now = lopei_joint_local(sampled, j), local = lopei_joint_local(pose, j);
        lope_quat turn = lopei_quat_mul(lopei_quat_inverse(first.rotation), now.rotation);
        if (weight < 1)
            turn = lopei_nlerp(lopei_identity().rotation, turn, weight);
        lope_vec3 shift = lopei_scale(lopei_sub(now.origin, first.translation), weight);
        lopei_write_quat(lopei_rotation_in(pose, j), lopei_quat_mul(local.rotation, turn));
        lopei_write_vec3(lopei_translation_in(pose, j), lopei_add(local.origin, shift));
    }
}

/* A clip on any part of a limb takes the limb over. */
static void cover_limb(const lope_character *character, int upper, int branch, float weight,
                       float *cover) {
    if (lopei_is_under(character, upper, branch) ||
        (upper != LOPE_NONE && branch < character->joint_count &&
         lopei_is_under(character, branch, upper)))
        *cover = lopei_mix(*cover, 1, weight);
}

static void add_cover(const lope_walker *walker, const lopei_playing *playing, float weight,
                      lopei_cover *cover) {
    const lope_character *character = walker->internal.character;
    const lope_body *body = &walker->internal.body;
    for (int side = 0; side < 2; side++)
        cover_limb(character, body->arms[side].upper, playing->branch, weight, &cover->arms[side]);
    if (lopei_is_under(character, body->chest, playing->branch))
        cover->chest = lopei_mix(cover->chest, 1, weight);
    if (playing->locks_feet)
        return;
    if (lopei_is_under(character, body->hips, playing->branch))
        cover->hips = lopei_mix(cover->hips, 1, weight);
    for (int foot = 0; foot < character->leg_count; foot++)
        cover_limb(character, character->leg_joints[foot][0], playing->branch, weight,
                   &cover->legs[foot]);
}

void lopei_blend_layers(const lope_walker *walker, lope_pose *pose, lope_pose *spare,
                        lopei_cover *cover) {
    for (int i = 0; i < walker->internal.playing_count; i++) {
        const lopei_playing *playing = &walker->internal.playing[i];
        float weight = lopei_playing_weight(walker, i);
        if (weight == 0)
            continue;
        lope_sample(spare, playing->clip, playing->time, lopei_playing_how(playing));
        float turned = lopei_turn_by(pose->character, playing, playing->time);
        if (turned != 0)
            lopei_move_roots(spare, lopei_facing(-turned), lopei_v3(0, 0, 0));
        if (playing->additive) {
            add_difference(pose, spare, playing, weight);
            continue;
        }
        if (playing->branch == LOPE_NONE)
            lope_blend(pose, spare, weight);
        else
            lope_blend_branch(pose, spare, playing->branch, weight);
        add_cover(walker, playing, weight, cover);
    }
}
