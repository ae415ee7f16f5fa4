// A walker on the packed mannequin, watched from outside as a player would see it.
#ifndef LOPE_TESTS_WALKER_ACTOR_H
#define LOPE_TESTS_WALKER_ACTOR_H

#include "gait/cast.h"

#define FRAME (1.0f / 60)
#define WALK (MANNEQUIN_CLIPS[MANNEQUIN_WALK].speed)
#define RUN (MANNEQUIN_CLIPS[MANNEQUIN_RUN].speed)

enum { MAX_ACTOR_JOINTS = 64 };

// A copy is another actor, which shares only the poses that it works in.
typedef struct Actor {
    Scene scene;
    lope_character *character;
    lope_walker walker;
    lope_controls controls;
    lope_pose *pose, *spare;
    vec3s joints[3][MAX_ACTOR_JOINTS]; // in the world: now, and one and two frames ago

    // Since it was started.
    int frames;
    float max_acceleration; // of any joint, in metres a second squared
    float slip;             // the fastest that a planted foot has slid, in metres a second
    float drag;             // the furthest that one has slid in one stance, in metres
    float slid[LOPE_MAX_FEET];
    int footfalls[LOPE_MAX_FEET];
} Actor;

// Packs a scene as it is, without its mesh.
Actor *actor_pack(Context *ctx, Scene scene);
// The same, with the run as its only clip.
Actor *actor_load(Context *ctx, Scene scene);
// The same, with a gait built first.
Actor *actor_of(Context *ctx, Scene scene, GaitClips clips, GaitOptions options);
Actor *actor_new(Context *ctx);
Actor *actor_on_four_legs(Context *ctx);

// Places it at the origin, under way along +Z, and forgets what was seen of it.
void start_at(Actor *actor, float speed);
void forget(Actor *actor);
// A frame by its controls, or some seconds of them.
void tick(Actor *actor);
void act_for(Actor *actor, float seconds);
// The same, with this velocity from now on.
void steer(Actor *actor, float x, float z);
void steer_for(Actor *actor, float x, float z, float seconds);

// Poses it, and returns its joints.
vec3s *pose_joints(Actor *actor);
Limb leg_of(const Actor *actor, int foot);
// Metres that a joint went in the last frame.
float moved(const Actor *actor, int joint);
// The least distance between the two shins.
float gap_between_shins(const Actor *actor);
// Radians about +Y that the shoulders face.
float shoulders_heading(const Actor *actor);
float hips_height(const Actor *actor);
void assert_same_pose(Actor *actor, Actor *other, float within);

#endif
