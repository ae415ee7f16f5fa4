/* A blend space of directions, cut in two: the gaits whose legs go forward, and those whose legs go
 * backward. Only neighbours in one half are blended, since the halves cross their legs in opposite
 * ways. Straight ahead in each half is the forward gait, unless a move takes its place. */
#include "walker/move_weights.h"

#include "walker/spring.h"
#include "walker/support.h"

#define LOPEI_SAME_DIRECTION 0.1f /* radians */
/* A direction that has only a walk gives way to the forward gait between these times its speed. */
#define LOPEI_HURRIED_WALK 1.5f
#define LOPEI_OUTRUN_WALK 2.5f

#define LOPEI_ARC_STIFFNESS 22.0f  /* radians a second */
#define LOPEI_LEGS_STIFFNESS 30.0f /* likewise */
/* Seconds before a landing. */
#define LOPEI_REACH_FROM 0.4f /* the pose starts to reach for the ground */
#define LOPEI_LOCK_FROM 0.28f /* the feet start to go where they will land */
#define LOPEI_REACHED 0.1f    /* both are done, but for the springs' lag */

/* A place on the way round, and the gait that is there: LOPE_NONE for the forward gait. */
typedef struct lopei_neighbour {
    int gait;
    float line;
} lopei_neighbour;

/* Crouched, the forward cycles go backward too unless there are backward ones. */
static int gait_straight_ahead(const lopei_moves *moves, bool crouched, bool backward) {
    int found = LOPE_NONE;
    for (int i = 0; i < moves->gait_count; i++) {
        const lopei_move_gait *move = &moves->gaits[i];
        if (move->crouched == crouched && move->line == 0 &&
            (move->backward == backward || (backward && found == LOPE_NONE)))
            found = i;
    }
    return found;
}

/* Shares a weight of 1 between the gaits on either side of a line. Past the last, it has all. */
static void share_by_direction(const lopei_moves *moves, bool crouched, bool backward, float line,
                               float *weights) {
    lopei_neighbour inner = {gait_straight_ahead(moves, crouched, backward), 0};
    lopei_neighbour outer = {LOPE_NONE, LOPEI_TURN};
    for (int i = 0; i < moves->gait_count; i++) {
        const lopei_move_gait *move = &moves->gaits[i];
        lopei_neighbour here = {i, fabsf(move->line)};
        if (move->crouched != crouched || move->backward != backward || move->line * line <= 0)
            continue;
        if (here.line <= fabsf(line) && here.line > inner.line)
            inner = here;
        if (here.line > fabsf(line) && here.line < outer.line)
            outer = here;
    }
    float t = 0;
    if (outer.gait != LOPE_NONE)
        t = weights[outer.gait] = (fabsf(line) - inner.line) / (outer.line - inner.line);
    if (inner.gait != LOPE_NONE)
        weights[inner.gait] = 1 - t;
}

/* A run cannot stand in for a walk, nor a walk for a run: the forward gait does that better. */
static float share_by_speed(const lopei_gait *gait, const lopei_gait *forward, float speed) {
    const lopei_cycle *slowest = gait->cycles, *fastest = &gait->cycles[gait->cycle_count - 1];
    float share = 1;
    if (!lopei_cycle_is_walk(slowest) && lopei_cycle_is_walk(forward->cycles)) {
        float walk = lopei_min(forward->cycles->speed, slowest->speed / 2);
        share = lopei_smoothstep((speed - walk) / (slowest->speed - walk));
    }
    if (lopei_cycle_is_walk(fastest))
        share *= lopei_smoothstep((LOPEI_OUTRUN_WALK - speed / fastest->speed) /
                                  (LOPEI_OUTRUN_WALK - LOPEI_HURRIED_WALK));
    return share;
}

/* The crouched gaits take their part of the crouch, and the upright ones share what is left. */
static void combine_weights(lope_walker *walker) {
    const lopei_gait *forward = lopei_gait_of(walker);
    const lopei_moves *moves = forward->moves;
    lopei_move_weights *weights = &walker->internal.moves;
    float sums[2] = {0, 0}; /* upright, and crouched */
    for (int i = 0; i < moves->gait_count; i++) {
        const lopei_move_gait *move = &moves->gaits[i];
        float weight = lopei_max(weights->by_direction[i].value, 0);
        if (weight > 0)
            weight *= share_by_speed(&move->gait, forward, walker->speed);
        sums[move->crouched] += weights->gaits[i] = weight;
    }
    weights->crouched = walker->crouch * lopei_min(sums[1], 1);
    weights->sideways = weights->backward = 0;
    for (int i = 0; i < moves->gait_count; i++) {
        const lopei_move_gait *move = &moves->gaits[i];
        weights->gaits[i] *= (move->crouched ? walker->crouch : 1 - weights->crouched) /
                             lopei_max(sums[move->crouched], 1);
        weights->sideways += move->line != 0 ? weights->gaits[i] : 0;
        weights->backward += move->backward ? weights->gaits[i] : 0;
    }
}

/* Radians from the facing to the legs' line, for travel at this angle. */
static float line_of(float angle, bool backward) {
    return backward ? lopei_wrap_radians(angle + LOPEI_TURN / 2) : angle;
}

static void find_wanted_weights(const lope_walker *walker, float angle, float *wanted) {
    bool backward = walker->internal.travel.backward;
    float line = line_of(angle, backward);
    for (int crouched = 0; crouched < 2; crouched++)
        share_by_direction(lopei_gait_of(walker)->moves, crouched, backward, line, wanted);
}

void lopei_weigh_move_gaits(lope_walker *walker, float angle, float stiffness, float seconds) {
    const lopei_moves *moves = lopei_gait_of(walker)->moves;
    float wanted[LOPEI_MAX_MOVE_GAITS] = {0};
    find_wanted_weights(walker, angle, wanted);
    for (int i = 0; i < moves->gait_count; i++)
        lopei_settle(&walker->internal.moves.by_direction[i], wanted[i], stiffness, seconds);
    combine_weights(walker);
}

void lopei_reset_move_weights(lope_walker *walker) {
    lopei_move_weights none = {{{0, 0}}, {0}, 0, 0, 0, {0, 0}, {0, 0}};
    walker->internal.moves = none;
    if (!lopei_gait_of(walker)->moves)
        return;
    float wanted[LOPEI_MAX_MOVE_GAITS] = {0};
    find_wanted_weights(walker, 0, wanted);
    for (int i = 0; i < LOPEI_MAX_MOVE_GAITS; i++)
        walker->internal.moves.by_direction[i].value = wanted[i];
    combine_weights(walker);
}

/* 1 until `from` seconds before a landing, and 0 once it has reached for it. */
static float still_aloft(const lope_walker *walker, float from) {
    return lopei_smoothstep((walker->internal.support.time_to_land - LOPEI_REACHED) /
                            (from - LOPEI_REACHED));
}

void lopei_weigh_flight_poses(lope_walker *walker, float seconds) {
    const lopei_moves *moves = lopei_gait_of(walker)->moves;
    if (!moves || !lopei_has_flight_poses(moves))
        return;
    const lopei_support *support = &walker->internal.support;
    lopei_move_weights *weights = &walker->internal.moves;
    float arc = walker->internal.posture.flight.value != 0 ? 1 : -1, legs = 0;
    if (walker->airborne) {
        float rising =
            lopei_smoothstep(2 * walker->velocity.y / (support->launch + LOPEI_TINY) - 1);
        arc = 1 - still_aloft(walker, LOPEI_REACH_FROM) - rising;
        legs = lopei_smoothstep(2 * lopei_push_progress(walker) - 1) *
               still_aloft(walker, LOPEI_LOCK_FROM);
    }
    lopei_settle(&weights->arc, arc, LOPEI_ARC_STIFFNESS, seconds);
    lopei_settle(&weights->free_legs, legs,
                 walker->airborne ? LOPEI_LEGS_STIFFNESS : 2 * LOPEI_LEGS_STIFFNESS, seconds);
}

int lopei_keyed_sense(const lope_walker *walker, float angle) {
    const lopei_moves *moves = lopei_gait_of(walker)->moves;
    int sense = 0;
    for (int i = 0; moves && i < moves->gait_count; i++) {
        const lopei_move_gait *move = &moves->gaits[i];
        bool applies = move->crouched ? walker->crouch > 0.5f : !sense;
        if (applies && fabsf(move->line - line_of(angle, move->backward)) < LOPEI_SAME_DIRECTION)
            sense = move->backward ? -1 : 1;
    }
    return sense;
}
