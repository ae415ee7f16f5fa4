/* A gait as it lies in memory, and its blend as a function of speed and phase. Not a public header.
 *
 * Phases are in cycles, and 0 is the middle of the left foot's stance. */
#ifndef LOPE_GAIT_H
#define LOPE_GAIT_H

#include "lope.h"

enum {
    LOPEI_MAX_CYCLES = 8,
    LOPEI_MIN_KEYS = 2, /* in one cycle */
    LOPEI_MAX_KEYS = 32,
    LOPEI_MAX_BLENDED = 2 * LOPEI_MAX_KEYS + 1
};

/* How one foot meets the ground in one cycle. */
typedef struct lopei_stance {
    float middle;  /* the phase half way through; within half a cycle of the slower cycle's */
    float share;   /* of the cycle that the foot is down */
    float x, z;    /* where its ankle is then, in model space */
    float landing; /* radians of pitch as it lands: negative on the heel, positive on the ball */
    float leaving; /* and as it leaves */
} lopei_stance;

/* A planted foot's pitch, `progress` of the way through its stance: it comes down flat, stays so,
 * and then the heel lifts ever faster. */
#define LOPEI_FLAT_FROM 0.25f
#define LOPEI_FLAT_UNTIL 0.5f
static inline float lopei_stance_pitch(const lopei_stance *stance, float progress) {
    float early = progress < LOPEI_FLAT_FROM ? 1 - progress / LOPEI_FLAT_FROM : 0;
    float late =
        progress > LOPEI_FLAT_UNTIL ? (progress - LOPEI_FLAT_UNTIL) / (1 - LOPEI_FLAT_UNTIL) : 0;
    return stance->landing * early * early + stance->leaving * late * late;
}

typedef struct lopei_cycle {
    const char *name;
    float speed;     /* metres a second */
    float stride;    /* metres */
    float first_key; /* the phase of its first key; the others follow evenly */
    lopei_stance stances[LOPE_MAX_FEET];
} lopei_cycle;

typedef struct lopei_leg {
    int hip, knee, ankle; /* the ankle need not be below the knee in the skeleton */
    int ball;             /* a child of the ankle, or LOPE_NONE */
    lope_quat flat;       /* the ankle's rotation in model space while the foot is flat */
    float ankle_height;   /* and its metres above the ground */

    /* Derived by lopei_finish_gait. */
    bool attached;       /* the ankle follows the knee */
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
    bool plain;      /* straight from key to key, and no lean */
    bool locks_feet; /* if not, the legs and all of a stance but `middle` and `share` are unused */
    float clip_heading; /* radians: the way that the character's other clips face */
    lopei_cycle cycles[LOPEI_MAX_CYCLES]; /* slowest first */
    lopei_leg legs[LOPE_MAX_FEET];

    /* The channels of each key pose: the idle, then each cycle's in turn. */
    float *keys;
    int root_reach; /* derived: how many joints there are up to the last root */
} lopei_gait;

static inline int lopei_gait_pose_count(const lopei_gait *gait) {
    return 1 + gait->cycle_count * gait->key_count;
}

/* What a speed asks of a gait. */
typedef struct lopei_pace {
    int slower, faster; /* the cycles on either side; the same one outside their range */
    float t;            /* from the slower to the faster */
    float vigour;       /* the share of a cycle's movement that is kept: under 1 in a stroll */
    float idle;         /* the idle pose's share */
    float stride;       /* metres */
    float cadence;      /* cycles a second */
} lopei_pace;

lopei_pace lopei_gait_pace(const lopei_gait *gait, float speed);

/* The weight of each of a cycle's keys at a phase. They sum to 1, and some are negative. */
void lopei_key_weights(const lopei_gait *gait, int cycle, float phase, float *weights);

/* The whole blend: writes up to LOPEI_MAX_BLENDED key poses' numbers and their weights, and returns
 * how many. The pose is their weighted sum, with its rotations normalised. */
int lopei_gait_weights(const lopei_gait *gait, const lopei_pace *pace, float phase, int *poses,
                       float *weights);

/* How finely the packed format holds a gait's numbers. */
#define LOPEI_PHASE_STEPS 128    /* in a cycle, or in a turn of the clips' heading */
#define LOPEI_LENGTH_STEPS 512   /* in the character's height */
#define LOPEI_PITCH_STEPS 16     /* in a radian */
#define LOPEI_ROTATION_STEPS 128 /* in a unit of a quaternion */
enum { LOPEI_METHOD_LOCKED, LOPEI_METHOD_UNLOCKED, LOPEI_METHOD_PLAIN };

/* Checks a decoded gait, whose keys are in place, and derives the rest. Call it after lopei_finish.
 * False means that the file is damaged. */
bool lopei_finish_gait(const lope_character *character, lopei_gait *gait);

#endif
