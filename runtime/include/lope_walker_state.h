/* lope_walker_state.h: a walker's private state. It is here only so that a walker can be a plain
 * value. A game has no need to read this file, and any of it may change. */
#ifndef LOPE_WALKER_STATE_H
#define LOPE_WALKER_STATE_H

#include "lope_rig.h"

enum { LOPEI_MAX_STEPS = 4, LOPEI_MAX_PLAYING = 8, LOPEI_MAX_MOVE_GAITS = 16 };

/* The state of a critically damped spring. */
typedef struct lopei_spring {
    float value, rate;
} lopei_spring;

/* The velocity that the pose shows is `forward` along the heading, plus a drift in any direction.
 * A walker that faces the way it steers has no drift. */
typedef struct lopei_travel {
    lopei_spring forward, drift_x, drift_z; /* metres a second */
    float turn_rate;                        /* radians a second */
    lopei_spring leg_yaw;     /* radians from the heading to the line that the legs walk along */
    float along, across;      /* the direction of travel from that line: its cosine and sine */
    float cadence;            /* cycles a second */
    lopei_spring min_cadence; /* the least that it may be */
    lopei_spring shortening;  /* the fraction taken off the stride */
    lopei_spring eagerness;   /* 0 to 1: how far the wish to move keeps the idle out */
    bool backward;            /* the legs point away from where they go */
    bool at_rest;             /* every foot is where the idle has it */
} lopei_travel;

/* The ground, and the air above it. Heights are metres in the world. */
typedef struct lopei_support {
    float ground;      /* the height under the walker, before smoothing */
    float climb_rate;  /* of position.y, in metres a second */
    lopei_spring rise; /* of the ground, for each metre travelled */
    float air_time;    /* seconds since it left the ground */
    float takeoff;     /* its height at that moment */
    float launch;      /* and its metres a second upward */
    float time_to_land;
    float cycles_to_land; /* of phase, until the foot that it will land on comes down */
    float air_tempo;      /* the fraction of their usual rate at which the legs go on cycling */
} lopei_support;

/* How the body sits on uneven ground. */
typedef struct lopei_terrain {
    lopei_spring rise_left, rise_ahead; /* of the plane that it is tilted to, for each metre */
    lopei_spring climb; /* the rise of the way ahead, smoothed for the back to lean into */
    lopei_spring drop;  /* metres that the hips are lowered for a foot that is below that plane */
} lopei_terrain;

/* How the body is held, apart from the gait's keys. */
typedef struct lopei_posture {
    lopei_spring pitch, roll;        /* radians of lean */
    lopei_spring curve;              /* radians that a four-legged back bends into a turn */
    lopei_spring crouch;             /* 0 to 1 */
    lopei_spring squash;             /* metres that a landing has lowered them */
    lopei_spring brace;              /* the same, a moment later: the back follows through */
    float squash_stiffness;          /* radians a second */
    lopei_spring flight, tuck, fall; /* 0 to 1: in the air, knees up, and dropping fast */
    float idle_time;                 /* seconds, wrapped round */
} lopei_posture;

/* How much the keys of each move count, from 0 to 1. */
typedef struct lopei_move_weights {
    lopei_spring by_direction[LOPEI_MAX_MOVE_GAITS];
    float gaits[LOPEI_MAX_MOVE_GAITS];  /* the same, with speed and crouch counted */
    float sideways, backward, crouched; /* the sums of those that go so */
    lopei_spring arc;                   /* of a jump: -1 rising, 0 aloft, 1 reaching down */
    lopei_spring free_legs;             /* in the air, the legs are the keys' own */
} lopei_move_weights;

/* One foot's progress through its stance and its swing. */
typedef struct lopei_step {
    lope_vec3 raw_goal, goal; /* where it will land: before and after fitting to the ground */
    lope_vec3 shift; /* how far the ground has moved the foot from where it would be on a floor */
    float hurdle;    /* metres that this swing must clear, above a straight line to its goal */
    lope_quat rotation, goal_rotation;
    float goal_heading;      /* radians */
    float phase;             /* cycles since the middle of its current or latest stance */
    float progress;          /* 0 to 1, through its current stance or swing */
    float strain;            /* 0 to 1: how badly it needs to lift */
    bool in_stance;          /* in the air too, where the legs go on cycling */
    float travelled, length; /* metres of this swing: so far, and in all */
} lopei_step;

/* A clip on a layer. While a layer cross-fades it has more than one. */
typedef struct lopei_playing {
    double time, last_time; /* seconds: now, and before this update */
    int clip, layer, branch, repeat;
    float weight, rate;
    float ramp;  /* 0 to 1, before easing */
    float fade;  /* seconds for the whole ramp */
    float delay; /* seconds until it starts */
    float turn;  /* radians that it turns the walker from its start to its end */
    bool additive, in_place, locks_feet;
    bool ending;   /* it is fading out */
    bool replaced; /* by another on its layer */
} lopei_playing;

/* What the head and the hands are drawn to. */
typedef struct lopei_attention {
    lopei_spring look, yaw, pitch; /* a weight, and radians from straight ahead */
    lopei_spring reach[2];         /* weights */
    lope_vec3 hands[2];            /* their targets, in model space */
    lope_vec3 eyes;                /* in model space, standing */
    lope_vec3 gaze;                /* straight ahead, in the head's own space */
} lopei_attention;

typedef struct lopei_walker_state {
    const lope_character *character;
    lope_body body;
    lope_vec3 last_position; /* as the last update left them */
    float last_heading;
    lopei_travel travel;
    lopei_support support;
    lopei_terrain terrain;
    lopei_posture posture;
    lopei_move_weights moves;
    lopei_attention attention;
    lopei_step steps[LOPEI_MAX_STEPS];
    int playing_count;
    lopei_playing playing[LOPEI_MAX_PLAYING]; /* by layer, and oldest first within one */
} lopei_walker_state;

#endif
