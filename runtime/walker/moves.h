/* The keys that a gait has for moves other than going forward, as they lie in memory. The walker
 * does procedurally whatever they leave out. */
#ifndef LOPE_WALKER_MOVES_H
#define LOPE_WALKER_MOVES_H

#include "walker/gait.h"

enum {
    LOPEI_MAX_MOVE_CYCLES = 2, /* in one direction: a walk and a run */
    LOPEI_MAX_MOVE_KEYS = 8    /* in one cycle */
};

/* The cycles that go in one direction, upright or crouched. Their keys and stances are turned so
 * that they travel along +Z, or along -Z if the legs go backward. The legs of every gait then pass
 * each other on the same line, and any two blend as a walk does with a run. */
typedef struct lopei_move_gait {
    lopei_gait gait; /* without keys of its own */
    float line;      /* radians from the way that it faces to +Z */
    bool backward;
    bool crouched;
    int first_key; /* among the moves' keys. Each cycle's follow in turn */

    /* Derived by lopei_finish_moves. */
    float hips_yaw; /* radians from the way that it faces. The back untwists them */
} lopei_move_gait;

/* The moves that take a single key. */
typedef enum lopei_pose_kind {
    LOPEI_POSE_CROUCH, /* the crouched idle */
    LOPEI_POSE_RISE,   /* stretched out, just off the ground */
    LOPEI_POSE_APEX,   /* at the top of a jump */
    LOPEI_POSE_FALL,   /* in a long fall */
    LOPEI_POSE_REACH,  /* about to touch down */
    LOPEI_POSE_LAND,   /* giving way under the landing */
    LOPEI_POSE_KINDS
} lopei_pose_kind;

/* It faces +Z. On the ground its feet are about the idle's, and in the air its hips are. */
typedef struct lopei_move_pose {
    bool present;
    const char *name;
    int key; /* among the moves' keys */
} lopei_move_pose;

typedef struct lopei_moves {
    int gait_count; /* up to LOPEI_MAX_MOVE_GAITS */
    int key_count;  /* in each cycle */
    lopei_move_gait *gaits;
    lopei_move_pose poses[LOPEI_POSE_KINDS];
    int pose_count; /* the keys of all the gaits and poses */
    float *keys;    /* the channels of each */

    /* Derived by lopei_finish_moves. */
    float landing_depth; /* metres that the hips are lower in LOPEI_POSE_LAND than in the idle */
} lopei_moves;

/* A walk always has a foot down. */
static inline bool lopei_cycle_is_walk(const lopei_cycle *cycle) {
    return cycle->stances[LOPE_LEFT_FOOT].duty + cycle->stances[LOPE_RIGHT_FOOT].duty > 1;
}

static inline bool lopei_has_flight_poses(const lopei_moves *moves) {
    return moves->poses[LOPEI_POSE_APEX].present || moves->poses[LOPEI_POSE_FALL].present;
}

/* Derives what the walker needs, given the finished forward gait. False if the two do not suit each
 * other. */
LOPEI_PRIVATE bool lopei_finish_moves(const lope_character *character, const lopei_gait *forward,
                                      lopei_moves *moves);

#endif
