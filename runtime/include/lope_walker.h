/* lope_walker.h: steers a character from a stand to a run. Part of lope.h.
 *
 *     lope_walker walker;
 *     if (!lope_walker_init(&walker, hero))
 *         return;                                           it has clips, but no gait
 *
 * and then, each frame:
 *
 *     lope_walker_steer(&walker, velocity_wanted, seconds);
 *     lope_walker_pose(&walker, pose, NULL);                standing at the origin, facing +Z
 *     lope_mat4 world = lope_walker_matrix(&walker);        where to draw that
 *     if (walker.footfalls)
 *         play_a_step();
 *
 * A gait is an idle pose and a few key poses of each cycle (a walk, a run), all on one phase. The
 * walker advances the phase by the distance covered, blends the cycles by speed, leans into
 * acceleration and keeps planted feet where they are. It does the same at any frame rate.
 *
 * A walker is a few hundred bytes that own no memory: copy it to save or rewind it. NaN and
 * infinity never stay in it: the next update gives a setting its default again, and the position or
 * the heading its last value. */
#ifndef LOPE_WALKER_H
#define LOPE_WALKER_H

#include "lope_core.h"

#ifdef __cplusplus
extern "C" {
#endif

/* ---- What a gait holds ---------------------------------------------------------------------- */

/* On four legs, LOPE_LEFT_FOOT and LOPE_RIGHT_FOOT are the hind ones. */
enum { LOPE_LEFT_FOOT, LOPE_RIGHT_FOOT, LOPE_LEFT_FOREFOOT, LOPE_RIGHT_FOREFOOT, LOPE_MAX_FEET };

typedef struct lope_gait_info {
    int cycle_count; /* 0 for a character without a gait */
    int key_count;   /* key poses in each cycle */
    int foot_count;  /* 2 or 4 */
    bool plain;      /* made with --plain */
    bool locks_feet; /* made without --plain and --no-lock */
} lope_gait_info;

typedef struct lope_cycle_info {
    const char *name; /* of the clip that it came from, in UTF-8 */
    float speed;      /* metres a second */
    float stride;     /* metres in one cycle, which is a step with each foot */
} lope_cycle_info;

lope_gait_info lope_get_gait(const lope_character *character);
/* Slowest first. All zero, and named "", if there is no such cycle. */
lope_cycle_info lope_get_cycle(const lope_character *character, int cycle);

/* ---- The walker ----------------------------------------------------------------------------- */

/* The height of the ground at a position in the world. It is called up to 11 times (23 on four
 * legs) for each sixtieth of a second, for positions within a stride of the walker. Where there is
 * no ground it may return NaN, and the walker keeps its height. */
typedef float (*lope_ground)(void *user, float x, float z);

typedef struct lope_foot {
    lope_vec3 position; /* of a locked foot in the world: the ground under its ankle */
    bool planted;

    /* Private. */
    lope_vec3 raw_goal, goal; /* where it will land: before and after fitting to the ground */
    lope_quat rotation, goal_rotation;
    float goal_heading;           /* radians */
    float phase;                  /* cycles since the middle of its current or latest stance */
    float progress;               /* 0 to 1, through its current stance or swing */
    float travelled, step_length; /* metres of this swing: so far, and in all */
} lope_foot;

/* The state of a critically damped spring. Private. */
typedef struct lope_spring {
    float value, rate;
} lope_spring;

/* A clip over the gait, as passed to lope_walker_play_clip. Private. */
typedef struct lope_overlay {
    int clip, how, joint;
    float fade;
} lope_overlay;

typedef struct lope_walker {
    /* Settings, which may change at any time. */
    float response;      /* about the seconds it takes to reach a new speed; 0.6 */
    float turn_response; /* the same for a new heading; 0.5 */
    float lean;          /* how much it leans into acceleration: 1, or 0 for not at all */
    lope_ground ground;  /* NULL for a level floor at position.y */
    void *user;          /* passed to `ground` */

    /* Where it is. Move `position` a little after an update (out of a wall, onto a physics body)
     * and planted feet stay behind. To go far, use lope_walker_place. */
    lope_vec3 position; /* on the ground, under the hips */
    float heading;      /* radians about +Y, from -pi to pi: it faces (sin, 0, cos) */

    /* What it is doing. Read only. */
    lope_vec3 velocity; /* metres a second */
    float speed;        /* metres a second over the ground, as the pose shows it */
    float blend;        /* 0 standing, 1 the slowest cycle, 2 the next; a jog might be 1.5 */
    float stride;       /* metres in one cycle at this speed */
    float phase;        /* 0 to 1. The left foot is in the middle of its stance at 0 */
    unsigned footfalls; /* `1 << foot` for each foot that landed in the last update */
    lope_foot feet[LOPE_MAX_FEET];

    /* The clip over the gait. Read only. */
    int clip;          /* LOPE_NONE once it has faded out */
    float clip_weight; /* 0 to 1 */
    double clip_time;  /* seconds */

    /* Private. */
    const lope_character *character;
    lope_spring min_cadence;                   /* as a fraction of the slowest cycle's cadence */
    lope_spring pitch, roll;                   /* radians of lean */
    lope_spring slope_drop;                    /* metres that the hips are lowered on a slope */
    float acceleration, turn_rate, climb_rate; /* the rates of speed, heading and position.y */
    float clip_ramp;                           /* clip_weight before easing */
    lope_overlay playing, next;
    bool clip_ending;
    lope_vec3 last_position; /* as the last update left them */
    float last_heading;
} lope_walker;

/* Stands a walker at the origin, facing +Z. False if the character has no gait: that walker is
 * safe to use, but stays where it is, in the bind pose. */
bool lope_walker_init(lope_walker *walker, const lope_character *character);

/* Teleports it, already moving at `speed` (or standing, at 0) and at this phase
 * of its cycle. With a ground callback, position.y is the ground's. */
void lope_walker_place(lope_walker *walker, lope_vec3 position, float heading, float speed,
                       float phase);

/* Advances it by `seconds`. It turns and speeds up or slows down toward the velocity wanted, whose
 * y is ignored; zero brings it to a stand. Past the fastest cycle's speed it steps faster. A time
 * step that is not positive does nothing, and one over ten seconds counts as ten. */
void lope_walker_steer(lope_walker *walker, lope_vec3 wanted, float seconds);

/* The same for a game with its own physics: the walker moves at exactly this velocity, and turns
 * to face it. Its y counts only where there is no ground callback. */
void lope_walker_follow(lope_walker *walker, lope_vec3 velocity, float seconds);

/* Fades a clip in over the gait, in `fade` seconds. With LOPE_HOLD it fades out again as it ends;
 * with LOPE_LOOP it goes on until lope_walker_end_clip. It plays in place, on the whole body if
 * `joint` is LOPE_NONE, or else on that joint and its descendants: a wave from the shoulder. A clip
 * that is playing fades out first, in `fade` seconds too; an invalid clip just ends that one. */
void lope_walker_play_clip(lope_walker *walker, int clip, int how, int joint, float fade);
void lope_walker_end_clip(lope_walker *walker);

/* Sets the pose, in model space: on y = 0 and facing +Z. `spare` is a second pose to work in, which
 * is needed only while a clip plays; with NULL the clip is not shown. */
void lope_walker_pose(const lope_walker *walker, lope_pose *pose, lope_pose *spare);

/* From model space to the world: the walker's heading and position. */
lope_mat4 lope_walker_matrix(const lope_walker *walker);
/* Moves a pose's roots likewise, so that its matrices and vertices come out in the world. */
void lope_walker_to_world(const lope_walker *walker, lope_pose *pose);

#ifdef __cplusplus
}
#endif

#endif
