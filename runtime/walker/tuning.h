/* The constants that give the walker its feel, and that Scratch's port of it shares. */
#ifndef LOPE_WALKER_TUNING_H
#define LOPE_WALKER_TUNING_H

/* Seconds to reach a new speed, and a new heading. */
#define LOPEI_DEFAULT_RESPONSE 0.6f
#define LOPEI_DEFAULT_TURN_RESPONSE 0.5f
/* A critically damped spring is within 5% of its target when stiffness * time is this. */
#define LOPEI_SETTLING_TIME 4.75f
/* Turns. It keeps rounding from choosing the side of an exact about-turn. */
#define LOPEI_ABOUT_TURN_BIAS 0.01f

/* The fraction of the slowest cycle's speed below which a stopping walker snaps to rest. */
#define LOPEI_STOP_THRESHOLD 0.004f

#define LOPEI_LEAN_STIFFNESS 14.0f /* radians a second */
/* Radians for each metre a second squared: a third of what balance would take. The full angle looks
 * exaggerated at a game's accelerations. */
#define LOPEI_LEAN_GAIN 0.035f
#define LOPEI_MAX_LEAN 0.3f /* radians */

/* Below this fraction of the slowest cycle's speed the idle fades in. Many idles stand with one
 * foot forward, and would make a slow walk limp. */
#define LOPEI_IDLE_BELOW 0.4f

#endif
