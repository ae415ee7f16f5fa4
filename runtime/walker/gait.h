/* A gait as it lies in memory, and its blend as a function of speed and phase.
 *
 * Phases are in cycles, and 0 is the middle of the left foot's stance. */
#ifndef LOPE_WALKER_GAIT_H
#define LOPE_WALKER_GAIT_H

#include "core/layout.h"
#include "lope_walker.h"

enum {
    LOPEI_MAX_CYCLES = 8,
    LOPEI_MIN_KEYS = 2, /* in one cycle */
    LOPEI_MAX_KEYS = 32,
    LOPEI_MAX_BLENDED = 2 * LOPEI_MAX_KEYS + 1
};

/* How one foot meets the ground in one cycle. */
typedef struct lopei_stance {
    float middle;        /* the phase at mid-stance; within half a cycle of the slower cycle's */
    float duty;          /* the duty factor: the fraction of the cycle that the foot is down */
    float x, z;          /* the ankle's position at mid-stance, in model space */
    float landing_pitch; /* radians of pitch as it lands: negative on the heel, positive on the ball
                          */
    float lift_off_pitch; /* and as it lifts off */
    float yaw;            /* radians that the foot is turned from +Z; 0 in a forward cycle */
} lopei_stance;

/* A planted foot's pitch, `progress` of the way through its stance: it comes down flat, stays so,
 * and then the heel lifts ever faster. */
#define LOPEI_FLAT_FROM 0.25f
#define LOPEI_FLAT_UNTIL 0.5f
static inline float lopei_stance_pitch(const lopei_stance *stance, float progress) {
    float early = progress < LOPEI_FLAT_FROM ? 1 - progress / LOPEI_FLAT_FROM : 0;
    float late =
        progress > LOPEI_FLAT_UNTIL ? (progress - LOPEI_FLAT_UNTIL) / (1 - LOPEI_FLAT_UNTIL) : 0;
    return stance->landing_pitch * early * early + stance->lift_off_pitch * late * late;
}

typedef struct lopei_cycle {
    const char *name;
    float speed;     /* metres a second */
    float stride;    /* metres */
    float first_key; /* the phase of its first key; the others follow evenly */
    lopei_stance stances[LOPE_MAX_FEET];
    float hip_height; /* derived: the mean of the hip joints, in metres */
} lopei_cycle;

typedef struct lopei_leg {
    int hip, knee, ankle; /* the ankle need not descend from the knee in the hierarchy */
    int ball;             /* a child of the ankle, or LOPE_NONE */
    lope_quat flat;       /* the ankle's rotation in model space while the foot is flat */
    float ankle_height;   /* and its metres above the ground */

    /* Derived by lopei_finish_gait. */
    bool attached;       /* the ankle descends from the knee, unlike an IK rig's foot */
    lope_vec3 shin;      /* from the knee to the ankle, in the knee's space */
    lope_vec3 hinge;     /* the axis that the knee bends about, likewise */
    lope_vec3 to_ball;   /* from the ankle, in the ankle's space */
    lope_quat toes;      /* the ball's local rotation while the foot is flat */
    lope_transform idle; /* the ankle in the idle pose, in model space */
    float length;        /* metres, when straight */
    float bounce;        /* metres that the hip rises above its mean in the slowest cycle */
} lopei_leg;

typedef struct lopei_gait {
    int cycle_count; /* at least 1 */
    int key_count;   /* in each cycle */
    int foot_count;  /* 2 or 4 */
    bool plain;      /* --plain: linear interpolation between keys, and no lean */
    bool locks_feet; /* if not, the legs and all of a stance but `middle` and `duty` are unused */
    float clip_heading; /* radians: the way that the character's other clips face */
    lopei_cycle cycles[LOPEI_MAX_CYCLES]; /* slowest first */
    lopei_leg legs[LOPE_MAX_FEET];
    lope_vec3 spread; /* derived: how far the idle has its feet from the origin, in x and in z */

    /* The channels of each key pose: the idle, then each cycle's in turn. */
    float *keys;
    struct lopei_moves *moves; /* its keys for other moves; NULL without any */
} lopei_gait;

static inline int lopei_gait_pose_count(const lopei_gait *gait) {
    return 1 + gait->cycle_count * gait->key_count;
}

static inline const lopei_gait *lopei_gait_of(const lope_walker *walker) {
    return walker->internal.character->gait;
}

/* The blend parameters for one speed. */
typedef struct lopei_pace {
    int slower, faster;   /* the cycles on either side; the same one outside their range */
    float t;              /* the faster one's weight, from 0 to 1 */
    float amplitude;      /* scales the cycle's motion: under 1 below the slowest cycle's speed */
    float full_amplitude; /* the same, but not lessened when the stride is shortened */
    float idle;           /* the idle pose's weight */
    float stride;         /* metres */
    float cadence;        /* cycles a second */
} lopei_pace;

LOPEI_PRIVATE lopei_pace lopei_gait_pace(const lopei_gait *gait, float speed);

/* The weight of each of a cycle's keys at a phase. They sum to 1, and some are negative. */
LOPEI_PRIVATE void lopei_key_weights(const lopei_gait *gait, int cycle, float phase,
                                     float *weights);

/* The whole blend: writes up to LOPEI_MAX_BLENDED key poses' indices and their weights, and returns
 * how many. The pose is their weighted sum, with its rotations normalised. */
LOPEI_PRIVATE int lopei_gait_weights(const lopei_gait *gait, const lopei_pace *pace, float phase,
                                     int *poses, float *weights);

/* A foot's stance, blended for this pace. */
LOPEI_PRIVATE lopei_stance lopei_stance_at(const lopei_gait *gait, const lopei_pace *pace,
                                           int foot);

/* Metres: the scale of most of the walker's distances. */
static inline float lopei_leg_length(const lopei_gait *gait) {
    return gait->legs->length;
}

/* The sign of x from a foot toward the other of its pair. */
static inline float lopei_inward(int foot) {
    return foot % 2 ? 1.0f : -1.0f;
}

#endif
