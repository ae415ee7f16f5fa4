/* A gait as it lies in memory, and its blend as a function of speed and phase. Not a public header.
 *
 * Phases are in cycles, and 0 is the middle of the left foot's stance. */
#ifndef LOPE_GAIT_H
#define LOPE_GAIT_H

#include "lope.h"

enum {
    LOPE_MAX_CYCLES = 8,
    LOPE_MIN_KEYS = 2, /* in one cycle */
    LOPE_MAX_KEYS = 32,
    LOPE_MAX_BLENDED = 2 * LOPE_MAX_KEYS + 1
};

/* How one foot meets the ground in one cycle. */
typedef struct lope_stance {
    float middle;  /* the phase half way through; within half a cycle of the slower cycle's */
    float share;   /* of the cycle that the foot is down */
    float x, z;    /* where its ankle is then, in model space */
    float landing; /* radians of pitch as it lands: negative on the heel, positive on the ball */
    float leaving; /* and as it leaves */
} lope_stance;

/* A planted foot's pitch, `progress` of the way through its stance: it comes down flat, stays so,
 * and then the heel lifts ever faster. */
#define LOPE_FLAT_FROM 0.25f
#define LOPE_FLAT_UNTIL 0.5f
static inline float lope_stance_pitch(const lope_stance *stance, float progress) {
    float early = progress < LOPE_FLAT_FROM ? 1 - progress / LOPE_FLAT_FROM : 0;
    float late =
        progress > LOPE_FLAT_UNTIL ? (progress - LOPE_FLAT_UNTIL) / (1 - LOPE_FLAT_UNTIL) : 0;
    return stance->landing * early * early + stance->leaving * late * late;
}

typedef struct lope_cycle {
    const char *name;
    float speed;     /* metres a second */
    float stride;    /* metres */
    float first_key; /* the phase of its first key; the others follow evenly */
    lope_stance stances[LOPE_MAX_FEET];
} lope_cycle;

typedef struct lope_leg {
    int hip, knee, ankle; /* the ankle need not be below the knee in the skeleton */
    int ball;             /* a child of the ankle, or LOPE_NONE */
    lope_quat flat;       /* the ankle's rotation in model space while the foot is flat */
    float ankle_height;   /* and its metres above the ground */

    /* Derived by lope_finish_gait. */
    bool attached;       /* the ankle follows the knee */
    lope_vec3 shin;      /* from the knee to the ankle, in the knee's space */
    lope_vec3 hinge;     /* the axis that the knee bends about, likewise */
    lope_vec3 to_ball;   /* from the ankle, in the ankle's space */
    lope_quat toes;      /* the ball's local rotation while the foot is flat */
    lope_transform idle; /* the ankle in the idle pose, in model space */
    float length;        /* metres, when straight */
    float bounce;        /* metres that the hip rises above its mean in the slowest cycle */
} lope_leg;

typedef struct lope_gait {
    int cycle_count; /* at least 1 */
    int key_count;   /* in each cycle */
    int foot_count;  /* 2 or 4 */
    bool plain;      /* straight from key to key, and no lean */
    bool locks_feet; /* if not, the legs and all of a stance but `middle` and `share` are unused */
    float clip_heading;                 /* radians: the way that the character's other clips face */
    lope_cycle cycles[LOPE_MAX_CYCLES]; /* slowest first */
    lope_leg legs[LOPE_MAX_FEET];

    /* The channels of each key pose: the idle, then each cycle's in turn. */
    float *keys;
    int root_reach; /* derived: how many joints there are up to the last root */
} lope_gait;

static inline int lope_gait_pose_count(const lope_gait *gait) {
    return 1 + gait->cycle_count * gait->key_count;
}

/* What a speed asks of a gait. */
typedef struct lope_pace {
    int slower, faster; /* the cycles on either side; the same one outside their range */
    float t;            /* from the slower to the faster */
    float vigour;       /* the share of a cycle's movement that is kept: under 1 in a stroll */
    float idle;         /* the idle pose's share */
    float stride;       /* metres */
    float cadence;      /* cycles a second */
} lope_pace;

lope_pace lope_gait_pace(const lope_gait *gait, float speed);

/* The weight of each of a cycle's keys at a phase. They sum to 1, and some are negative. */
void lope_key_weights(const lope_gait *gait, int cycle, float phase, float *weights);

/* The whole blend: writes up to LOPE_MAX_BLENDED key poses' numbers and their weights, and returns
 * how many. The pose is their weighted sum, with its rotations normalised. */
int lope_gait_weights(const lope_gait *gait, const lope_pace *pace, float phase, int *poses,
                      float *weights);

/* How finely the packed format holds a gait's numbers. */
#define LOPE_PHASE_STEPS 128    /* in a cycle, or in a turn of the clips' heading */
#define LOPE_LENGTH_STEPS 512   /* in the character's height */
#define LOPE_PITCH_STEPS 16     /* in a radian */
#define LOPE_ROTATION_STEPS 128 /* in a unit of a quaternion */
enum { LOPE_METHOD_LOCKED, LOPE_METHOD_UNLOCKED, LOPE_METHOD_PLAIN };

/* Checks a decoded gait, whose keys are in place, and derives the rest. Call it after lope_finish.
 * False means that the file is damaged. */
bool lope_finish_gait(const lope_character *character, lope_gait *gait);

#endif
