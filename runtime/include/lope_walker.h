/* lope_walker.h: a whole third-person character, from an idle, a walk and a run. Part of lope.h.
 *
 *     lope_walker walker;
 *     if (!lope_walker_init(&walker, hero))
 *         return;                                           it has clips, but no gait
 *
 * and then, each frame:
 *
 *     if (jump_pressed && !walker.airborne)
 *         lope_walker_jump(&walker, 0.9f);
 *     lope_walker_move(&walker, &(lope_controls){.velocity = stick, .crouch = trigger}, seconds);
 *     lope_walker_pose(&walker, pose, spare);               standing at the origin, facing +Z
 *     lope_mat4 world = lope_walker_matrix(&walker);        where to draw that
 *     if (walker.footfalls)
 *         play_a_step();
 *
 * A gait is an idle pose and a few key poses of each cycle (a walk, a run), all on one phase. The
 * walker advances the phase by the distance covered, blends the cycles by speed, and keeps planted
 * feet where they are. From the same keys it goes sideways and backward, crouches, jumps, climbs
 * stairs, looks and reaches. It does the same at any frame rate.
 *
 * A walker owns no memory: copy it to save or rewind it. NaN and infinity never stay in it. The
 * next update gives a setting its default again, and the position or the heading its last value. */
#ifndef LOPE_WALKER_H
#define LOPE_WALKER_H

#include "lope_walker_state.h"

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

/* The height of the ground at a position in the world. It is called about ten times for each
 * sixtieth of a second, and some thirty beside a wall, for positions within a stride of the walker.
 * Where there is no ground it may return NaN, and the walker keeps its height. If the ground under
 * it rises or sinks between updates, the walker rides it. */
typedef float (*lope_ground)(void *user, float x, float z);

typedef struct lope_foot {
    lope_vec3 position; /* of a locked foot in the world: the ground under its ankle */
    bool planted;       /* never while the walker is airborne */
} lope_foot;

typedef struct lope_walker {
    /* Settings, which may change at any time. */
    float response;      /* about the seconds it takes to reach a new speed; 0.6 */
    float turn_response; /* the same for a new heading; 0.5 */
    float lean;          /* how much it leans into acceleration: 1, or 0 for not at all */
    lope_ground ground;  /* NULL for a level floor at position.y */
    void *user;          /* passed to `ground` */
    float max_step;      /* metres, about knee high. More is a wall going up, a fall going down */
    float gravity;       /* metres a second squared; 9.81 */
    float air_control;   /* 0 to 1: how well it steers in the air; 0.4 */
    float idle_motion;   /* how much it breathes and shifts its weight as it stands: 0, or 1 */

    /* Where it is. Move `position` a little after an update (out of a wall, onto a physics body)
     * and planted feet stay behind. To go far, use lope_walker_place or lope_walker_carry. */
    lope_vec3 position; /* under the hips: on the ground, unless it is airborne */
    float heading;      /* radians about +Y, from -pi to pi: it faces (sin, 0, cos) */

    /* What it is doing. Read only. */
    lope_vec3 velocity; /* metres a second */
    float speed;        /* metres a second over the ground, as the pose shows it */
    float blend;        /* 0 standing, 1 the slowest cycle, 2 the next; a jog might be 1.5 */
    float stride;       /* metres in one cycle at this speed */
    float phase;        /* 0 to 1. The left foot is in the middle of its stance at 0 */
    float crouch;       /* 0 to 1, as the pose shows it */
    bool airborne;      /* it is jumping or falling */
    float impact;       /* metres a second at which it landed in the last update; else 0 */
    unsigned footfalls; /* `1 << foot` for each foot that landed in the last update */
    lope_foot feet[LOPE_MAX_FEET];

    /* The clip on layer 0, as lope_walker_layer gives it. Read only. */
    int clip;          /* LOPE_NONE once it has faded out */
    float clip_weight; /* 0 to 1 */
    double clip_time;  /* seconds */

    lopei_walker_state internal;
} lope_walker;

/* Stands a walker at the origin, facing +Z. False if the character has no gait: that walker is
 * safe to use, but stays where it is, in the bind pose. */
bool lope_walker_init(lope_walker *walker, const lope_character *character);

/* Teleports it, already moving forward at `speed` (or standing, at 0) and at this phase of its
 * cycle. It is not airborne there: with a ground callback, position.y is the ground's. */
void lope_walker_place(lope_walker *walker, lope_vec3 position, float heading, float speed,
                       float phase);

/* Shifts it, and turns it by some radians about +Y, feet and all and without a step. Call it before
 * an update, with the motion of the platform that it stands on; or to move the world's origin. */
void lope_walker_carry(lope_walker *walker, lope_vec3 shift, float turn);

/* ---- Moving it ------------------------------------------------------------------------------ */

/* Who moves the walker: itself, or a game that has its own physics. */
typedef enum lope_physics {
    LOPE_STEER,     /* it eases toward the velocity, stops at walls and falls off ledges */
    LOPE_FOLLOW,    /* it goes at exactly that velocity over the ground, but falls by itself */
    LOPE_ON_GROUND, /* the same, and the game says that it has ground under it */
    LOPE_IN_AIR     /* the same, and the game says that it has none: velocity.y counts too */
} lope_physics;

/* What the player or the game wants of it now. All zero stands still. Changes are eased. */
typedef struct lope_controls {
    lope_vec3 velocity;    /* metres a second. Past the fastest cycle's speed it steps faster */
    lope_vec3 facing;      /* a direction to face wherever it goes; zero to face the way it goes */
    float crouch;          /* 0 stands, and 1 is a full crouch */
    const lope_vec3 *look; /* a place in the world to turn head and chest to; NULL for ahead */
    const lope_vec3 *reach[2]; /* the same for the LOPE_LEFT and the LOPE_RIGHT hand */
    lope_physics physics;
} lope_controls;

/* Advances it by `seconds`. A time step that is not positive does nothing, and one over ten seconds
 * counts as ten. A gait that does not lock its feet has no IK for its legs: it does not crouch, and
 * it jumps without a tuck. */
void lope_walker_move(lope_walker *walker, const lope_controls *controls, float seconds);

/* lope_walker_move with only a velocity. Its y is ignored, and zero brings it to a stand. */
void lope_walker_steer(lope_walker *walker, lope_vec3 wanted, float seconds);
/* The same with LOPE_FOLLOW. The velocity's y counts only where there is no ground callback. */
void lope_walker_follow(lope_walker *walker, lope_vec3 velocity, float seconds);

/* Leaves the ground at once, to rise by `height` metres. It works in the air too, for a double
 * jump. Without a ground callback it lands at the height that it left. A game that has its own
 * physics passes LOPE_IN_AIR instead. */
void lope_walker_jump(lope_walker *walker, float height);

/* ---- Clips over the gait ---------------------------------------------------------------------
 * Each layer plays one clip at a time, over the layers below it. An invalid layer does nothing.
 *
 *     lope_walker_play(&walker, roll, NULL);
 *     lope_walker_play(&walker, wave, &(lope_play_options){.layer = 1, .branch = body.spine});
 *     if (lope_walker_passed(&walker, 1, 0.4))
 *         say_hello(); */

enum { LOPE_MAX_LAYERS = 4 };

typedef enum lope_repeat {
    LOPE_PLAY_ONCE, /* it fades out as it ends */
    LOPE_PLAY_LOOP, /* it goes round until it is stopped */
    LOPE_PLAY_HOLD  /* it stays in its last pose until it is stopped */
} lope_repeat;

typedef struct lope_play_options {
    int layer;
    int branch; /* it plays on this joint and its descendants; 0 or LOPE_NONE for the whole body */
    lope_repeat repeat;
    float weight;  /* up to 1; 0 means 1 */
    float rate;    /* 2 is twice as fast, and -1 backward from the end; 0 means 1 */
    float fade;    /* seconds to fade in and out; 0 means 0.2, and a negative number none */
    float start;   /* seconds of the clip to skip */
    bool additive; /* it adds its difference from its own first frame to the pose: a flinch */

    /* A whole-body clip that is not additive takes over the legs, and so that they do not glide, it
     * moves and turns the walker by its root motion. Either of these leaves that to the controls.
     */
    bool in_place;
    bool locks_feet; /* and the feet stay the gait's, too */
} lope_play_options;

/* Cross-fades a layer straight into a clip. `options` may be NULL. An invalid clip stops it. */
void lope_walker_play(lope_walker *walker, int clip, const lope_play_options *options);
/* Fades a layer out, in the time that its clip faded in. */
void lope_walker_stop(lope_walker *walker, int layer);
/* Changes a layer's weight and rate at once. Here 0 is 0: unseen, or paused. */
void lope_walker_adjust(lope_walker *walker, int layer, float weight, float rate);

typedef struct lope_layer_info {
    int clip;                /* LOPE_NONE once it has faded out */
    float weight;            /* 0 to 1, with its fade */
    double time;             /* seconds into the clip, counting every loop */
    lope_vec3 root_velocity; /* metres a second in the world, for a game's physics to move it by */
} lope_layer_info;

lope_layer_info lope_walker_layer(const lope_walker *walker, int layer);
/* Whether the last update took a layer's clip past this time in it: once, or once in each loop. */
bool lope_walker_passed(const lope_walker *walker, int layer, double seconds);

/* Plays a clip in place on layer 0: once with LOPE_HOLD, or with LOPE_LOOP until
 * lope_walker_end_clip. `joint` is its branch, or LOPE_NONE. There is no cross-fade: a clip that is
 * playing fades out first, in `fade` seconds too. An invalid clip just ends that one. */
void lope_walker_play_clip(lope_walker *walker, int clip, int how, int joint, float fade);
void lope_walker_end_clip(lope_walker *walker);

/* ---- Showing it ----------------------------------------------------------------------------- */

/* Sets the pose, in model space: on y = 0 and facing +Z. `spare` is a second pose to work in, which
 * is needed only while a clip plays; with NULL no clip is shown. */
void lope_walker_pose(const lope_walker *walker, lope_pose *pose, lope_pose *spare);

/* From model space to the world: the walker's heading and position. */
lope_mat4 lope_walker_matrix(const lope_walker *walker);
/* Moves a pose's roots likewise, so that its matrices and vertices come out in the world. */
void lope_walker_to_world(const lope_walker *walker, lope_pose *pose);

#ifdef __cplusplus
}
#endif

#endif
