/* Chooses the gaits to blend, and blends their strides and stances. Any gait can go in any
 * direction: against its own it plays in reverse, and across it both ways at once, which keeps the
 * knees' lift and cancels the swing. */
#include "walker/blend.h"

#include "core/channels.h"
#include "rig/maths.h"

/* In leg lengths: half the gap left between the feet at the narrowest point of a side-step. */
#define LOPEI_SIDE_STEP_GAP 0.1f
/* Going backward a foot lands on its ball and leaves by its heel, by this much of the usual roll.
 */
#define LOPEI_BACKWARD_ROLL 0.7f
/* The part of a standing landing's pose that a runner does without, as it is still striding. */
#define LOPEI_RUNNING_LANDING 0.5f

static void add_source(const lope_walker *walker, const lopei_gait *gait, const float *keys,
                       float weight, bool backward, lopei_blend *blend) {
    const lopei_travel *travel = &walker->internal.travel;
    lopei_source *source = &blend->sources[blend->source_count++];
    source->gait = gait;
    source->keys = keys;
    source->weight = weight;
    source->along = backward ? -travel->along : travel->along;
    lopei_pace *pace = &source->pace;
    *pace = lopei_gait_pace(gait, walker->speed);
    float length = 1 - travel->shortening.value;
    pace->stride *= length;
    pace->amplitude *= length;
    pace->cadence /= length;
    pace->idle *= 1 - travel->eagerness.value;
}

/* Gives the moves' gaits their weights, and the forward gait, which comes first, the rest. */
static void add_move_sources(const lope_walker *walker, const lopei_moves *moves,
                             lopei_blend *blend) {
    size_t channels = lopei_channel_count(walker->internal.character);
    for (int i = 0; i < moves->gait_count; i++) {
        const lopei_move_gait *move = &moves->gaits[i];
        float weight = walker->internal.moves.gaits[i];
        if (!(weight > 0))
            continue;
        add_source(walker, &move->gait, moves->keys + (size_t)move->first_key * channels, weight,
                   move->backward, blend);
        blend->sources->weight = lopei_max(blend->sources->weight - weight, 0);
        blend->procedural.twist -= weight * move->line;
        blend->procedural.back_twist += weight * move->hips_yaw;
    }
}

/* Strides blend, and so the time that one takes does too. All then fade into the idle together. */
static void blend_paces(lopei_blend *blend) {
    lopei_source *sources = blend->sources, *end = sources + blend->source_count;
    lopei_pace *pace = &blend->pace;
    float period = 0;
    pace->stride = pace->amplitude = pace->idle = 0;
    for (const lopei_source *source = sources; source < end; source++) {
        pace->stride += source->weight * source->pace.stride;
        pace->amplitude += source->weight * source->pace.amplitude;
        pace->idle += source->weight * source->pace.idle;
        period += source->weight / source->pace.cadence;
    }
    pace->cadence = 1 / period;
    pace->idle = lopei_min(pace->idle, 1);
    for (lopei_source *source = sources; source < end; source++)
        source->pace.idle = pace->idle;
}

/* A source's stance, for a foot that may be going against its keys. */
static lopei_stance stance_of(const lopei_source *source, int foot) {
    lopei_stance stance = lopei_stance_at(source->gait, &source->pace, foot);
    if (source->along < 1) {
        float forward = lopei_max(source->along, 0);
        float backward = LOPEI_BACKWARD_ROLL * lopei_max(-source->along, 0);
        float landing = stance.landing_pitch, lift_off = stance.lift_off_pitch;
        stance.landing_pitch = forward * landing + backward * lift_off;
        stance.lift_off_pitch = forward * lift_off + backward * landing;
    }
    return stance;
}

static lopei_stance blend_stances(const lopei_blend *blend, int foot) {
    lopei_stance sum = {0, 0, 0, 0, 0, 0, 0};
    for (int i = 0; i < blend->source_count; i++) {
        float weight = blend->sources[i].weight;
        if (weight == 0)
            continue;
        lopei_stance stance = stance_of(&blend->sources[i], foot);
        sum.middle += weight * stance.middle;
        sum.duty += weight * stance.duty;
        sum.x += weight * stance.x;
        sum.z += weight * stance.z;
        sum.landing_pitch += weight * stance.landing_pitch;
        sum.lift_off_pitch += weight * stance.lift_off_pitch;
        sum.yaw += weight * stance.yaw;
    }
    return sum;
}

/* Across their line the feet move in opposite senses, so each needs its half of the step to one
 * side. */
static void widen_stance(const lope_walker *walker, const lopei_pace *pace, int foot,
                         lopei_stance *stance) {
    float across = fabsf(walker->internal.travel.across);
    float gap = LOPEI_SIDE_STEP_GAP * lopei_leg_length(lopei_gait_of(walker));
    float needed =
        across * stance->duty * pace->stride / 2 + gap * lopei_min(3 * across, 1) * pace->amplitude;
    float width = lopei_max(-lopei_inward(foot) * stance->x, 0);
    stance->x -= lopei_inward(foot) * (sqrtf(width * width + needed * needed) - width);
}

/* Weighs the poses of a jump, and takes all that the moves' keys do off the procedural offsets. */
static void lay_poses_over(const lope_walker *walker, const lopei_moves *moves,
                           lopei_blend *blend) {
    const lopei_posture *posture = &walker->internal.posture;
    lopei_procedural *procedural = &blend->procedural;
    if (lopei_has_flight_poses(moves)) {
        blend->flight = lopei_clamp(posture->flight.value, 0, 1);
        blend->free_legs = lopei_clamp(walker->internal.moves.free_legs.value, 0, 1);
        procedural->flight = 0;
    }
    float squash = posture->squash.value;
    if (moves->poses[LOPEI_POSE_LAND].present && squash > 0) {
        blend->landing = lopei_min(squash / moves->landing_depth, 1) * (1 - walker->crouch) *
                         (1 - LOPEI_RUNNING_LANDING * lopei_clamp(walker->blend - 1, 0, 1));
        procedural->landing -= blend->landing * moves->landing_depth / squash;
    }
    float on_foot = (1 - blend->flight) * (1 - blend->landing), idle = blend->pace.idle;
    float cycling = on_foot * (1 - idle);
    blend->swing_from_keys *= on_foot;
    procedural->twist *= cycling;
    procedural->back_twist *= cycling;
    if (walker->crouch > 0)
        procedural->crouch -= cycling * walker->internal.moves.crouched / walker->crouch +
                              (moves->poses[LOPEI_POSE_CROUCH].present ? on_foot * idle : 0);
}

void lopei_choose_blend(const lope_walker *walker, lopei_blend *blend) {
    const lopei_gait *gait = lopei_gait_of(walker);
    const lopei_travel *travel = &walker->internal.travel;
    lopei_procedural all = {0, 0, 1, 1, 1};
    blend->procedural = all;
    blend->jog = blend->swing_from_keys = blend->free_legs = blend->flight = blend->landing = 0;
    blend->source_count = 0;
    add_source(walker, gait, gait->keys + lopei_channel_count(walker->internal.character), 1, false,
               blend);
    if (gait->moves)
        add_move_sources(walker, gait->moves, blend);
    bool is_mixed = blend->source_count > 1;
    blend->pace = blend->sources->pace;
    if (is_mixed)
        blend_paces(blend);
    blend->cadence = lopei_max(blend->pace.cadence, travel->min_cadence.value);
    for (int foot = 0; foot < gait->foot_count; foot++) {
        blend->stances[foot] =
            is_mixed ? blend_stances(blend, foot) : stance_of(blend->sources, foot);
        if (travel->along < 1)
            widen_stance(walker, &blend->pace, foot, &blend->stances[foot]);
    }
    for (int i = 0; i < blend->source_count; i++) {
        const lopei_source *source = &blend->sources[i];
        const lopei_pace *pace = &source->pace;
        /* The keys step less in a slow walk, and not at all in the idle. Reversed, four legs would
         * swing in the wrong order. */
        float along = gait->foot_count == 2 ? source->along : lopei_max(source->along, 0);
        blend->swing_from_keys +=
            source->weight * pace->amplitude * (1 - pace->idle) * along * along;
        blend->jog += source->weight * 4 * pace->t * (1 - pace->t);
    }
    if (gait->moves)
        lay_poses_over(walker, gait->moves, blend);
    blend->procedural.twist += travel->leg_yaw.value;
}
