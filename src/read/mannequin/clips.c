// The mannequin's idle, walk and run.
//
// Feet come first. On the ground a foot rolls over its heel, its ball and its toe tip, and so never
// slides; in the air it follows a spline. The legs reach for the feet, and all else swings on
// sines.
#include "read/mannequin/parts.h"

const MannequinClip MANNEQUIN_CLIPS[MANNEQUIN_CLIP_COUNT] = {
    [MANNEQUIN_IDLE] = {"idle", 90, 0, 1},
    [MANNEQUIN_WALK] = {"walk", 32, 1.3f, 0.6f},
    [MANNEQUIN_RUN] = {"run", 22, 3.6f, 0.3f},
};

// Lengths are in metres, angles in degrees, and times are phases of the left leg's lap.

// mean + size * cos(a lap's angle since `peak`); twice as fast for what happens at every step.
typedef struct Wave {
    float mean, size, peak;
} Wave;

// A foot, seen from the side and from a point on the floor that travels with the body.
typedef union Foot {
    struct {
        float z, y;      // of the ankle
        float pitch;     // heel up
        float toe_pitch; // of the toes, from the floor
    };
    float channels[4];
} Foot;

typedef struct FootKey {
    float phase;
    Foot foot;
} FootKey;

enum { SWING_KEYS = 3 };

typedef struct Style {
    float landing;         // how far ahead of the body the flat foot's ankle is put
    float track, toe_out;  // how far to the side, and turned out by how much
    float strike, flat_at; // the toes' lift on landing, and when they are down
    float rise_at, push;   // when the heel leaves the floor, and its pitch when the toes do
    FootKey swing[SWING_KEYS];
    Wave bounce, nod;                // a step each: the hips' height, and the trunk's lean
    Wave sway, hip_turn, hip_tilt;   // to the left; left hip back; left hip up
    Wave chest_turn, head_turn;      // to the left
    Wave arm_swing, elbow, arm_roll; // forward; bent; forearm turned in across the body
    float arm_spread, fist;
} Style;

static const Style STYLES[MANNEQUIN_CLIP_COUNT] = {
    [MANNEQUIN_IDLE] =
        {
            .landing = -0.02f,
            .track = 0.115f,
            .toe_out = 9,
            .bounce = {0.954f, 0.001f, 0},
            .nod = {0.5f, 0.9f, 0.3f},
            .sway = {0, 0.016f, 0.25f},
            .hip_turn = {0, 1.5f, 0.1f},
            .hip_tilt = {0, 1, 0.25f},
            .chest_turn = {0, 1.5f, 0.3f},
            .head_turn = {0, 7, 0.4f},
            .arm_swing = {-3, 1.5f, 0.6f},
            .elbow = {16, 2, 0.7f},
            .arm_roll = {12, 0, 0},
            .arm_spread = 10,
            .fist = 25,
        },
    [MANNEQUIN_WALK] =
        {
            .landing = 0.315f,
            .track = 0.07f,
            .toe_out = 5,
            .strike = 20,
            .flat_at = 0.12f,
            .rise_at = 0.25f,
            .push = 58,
            .swing = {{0.7f, {{-0.24f, 0.23f, 54, 44}}},
                      {0.8f, {{0.01f, 0.15f, 16, 10}}},
                      {0.9f, {{0.25f, 0.114f, -9, -12}}}},
            .bounce = {0.934f, 0.016f, 0.27f},
            .nod = {3, 0.7f, 0.1f},
            .sway = {0, 0.018f, 0.28f},
            .hip_turn = {0, 6, 0.5f},
            .hip_tilt = {0, 3, 0.17f},
            .chest_turn = {0, 6, 0.01f},
            .head_turn = {0, 1, 0.05f},
            .arm_swing = {-4, 21, 0.52f},
            .elbow = {24, 13, 0.57f},
            .arm_roll = {3, 3, 0.55f},
            .arm_spread = 9,
            .fist = 30,
        },
    [MANNEQUIN_RUN] =
        {
            .landing = 0.25f,
            .track = 0.055f,
            .toe_out = 3,
            .strike = 9,
            .flat_at = 0.06f,
            .rise_at = 0.12f,
            .push = 58,
            .swing = {{0.5f, {{-0.52f, 0.5f, 108, 108}}},
                      {0.69f, {{-0.07f, 0.43f, 62, 58}}},
                      {0.87f, {{0.28f, 0.22f, 6, 0}}}},
            .bounce = {0.914f, 0.031f, 0.39f},
            .nod = {10, 1.5f, 0.17f},
            .sway = {0, 0.01f, 0.17f},
            .hip_turn = {0, 7, 0.38f},
            .hip_tilt = {0, 3.5f, 0.13f},
            .chest_turn = {0, 13, 0.89f},
            .head_turn = {0, 2, 0.95f},
            .arm_swing = {-13, 36, 0.39f},
            .elbow = {90, 16, 0.42f},
            .arm_roll = {16, 10, 0.4f},
            .arm_spread = 12,
            .fist = 95,
        },
};

#define TIPTOE 28 // the toes' pitch as they leave the floor

static float wave_at(Wave wave, float phase) {
    return wave.mean + wave.size * cosf(2 * PI * (phase - wave.peak));
}

static float step_wave_at(Wave wave, float phase) {
    return wave.mean + wave.size * cosf(4 * PI * (phase - wave.peak));
}

// Rolls about Z, then pitches about X, then turns about Y.
static versors turned(float turn, float pitch, float roll) {
    versors about_y = glms_quatv(glm_rad(turn), v3(0, 1, 0));
    versors about_x = glms_quatv(glm_rad(pitch), v3(1, 0, 0));
    return glms_quat_mul(about_y, glms_quat_mul(about_x, glms_quatv(glm_rad(roll), v3(0, 0, 1))));
}

static vec3s pitched_about(vec3s point, vec3s pivot, float pitch) {
    return glms_vec3_add(pivot,
                         glms_quat_rotatev(turned(0, pitch, 0), glms_vec3_sub(point, pivot)));
}

// Gathers speed from 0 at `from` to 1 at `to`.
static float ease_in(float from, float to, float at) {
    float t = fmaxf(0, (at - from) / (to - from));
    return t * t;
}

// A point of the sole, given the T-pose's, once the foot is turned out about the ankle.
static vec3s turned_out(const Style *style, vec3s point) {
    return v3(0, point.y, point.z * cosf(glm_rad(style->toe_out)));
}

static Foot stance_foot(const MannequinClip *clip, const Style *style, float phase) {
    Foot foot = {0};
    vec3s ankle = mannequin_place(FOOT);
    if (phase < style->flat_at) {
        foot.pitch = foot.toe_pitch = -style->strike * ease_in(style->flat_at, 0, phase);
        ankle = pitched_about(ankle, turned_out(style, v3(0, 0, -HEEL_LENGTH)), foot.pitch);
    } else if (style->push > 0) {
        float rise = ease_in(style->rise_at, clip->stance, phase);
        foot.pitch = style->push * rise * sqrtf(rise);
        foot.toe_pitch = TIPTOE * ease_in(0.45f, 1, rise);
        ankle = pitched_about(ankle, turned_out(style, mannequin_place(BALL)),
                              foot.pitch - foot.toe_pitch);
        ankle = pitched_about(ankle, turned_out(style, mannequin_place(TOE)), foot.toe_pitch);
    }
    foot.y = ankle.y;
    foot.z = ankle.z + style->landing - mannequin_stride(clip) * phase;
    return foot;
}

static float slope(const FootKey *key, int channel) {
    return (key[1].foot.channels[channel] - key[-1].foot.channels[channel]) /
           (key[1].phase - key[-1].phase);
}

// A Catmull-Rom spline through the swing's keys, led in and out by moments of the stance.
static Foot swing_foot(const MannequinClip *clip, const Style *style, float phase) {
    const float lead = 0.06f;
    const FootKey keys[] = {
        {clip->stance - lead, stance_foot(clip, style, clip->stance - lead)},
        {clip->stance, stance_foot(clip, style, clip->stance)},
        style->swing[0],
        style->swing[1],
        style->swing[2],
        {1, stance_foot(clip, style, 0)},
        {1 + 2 * lead, stance_foot(clip, style, 2 * lead)},
    };
    const FootKey *key = &keys[1];
    while (phase > key[1].phase)
        key++;
    float span = key[1].phase - key->phase, t = (phase - key->phase) / span;
    Foot foot;
    for (int c = 0; c < COUNT_OF(foot.channels); c++)
        foot.channels[c] = glm_hermite(t, key->foot.channels[c], slope(key, c) * span,
                                       slope(key + 1, c) * span, key[1].foot.channels[c]);
    return foot;
}

// A pose in the making: each joint's rotation in world space, and where the hips are.
typedef struct Pose {
    versors turns[MANNEQUIN_JOINTS];
    vec3s hips;
} Pose;

static void pose_trunk(Pose *pose, const Style *style, float phase) {
    float lean = step_wave_at(style->nod, phase), tilt = wave_at(style->hip_tilt, phase);
    versors hips = turned(wave_at(style->hip_turn, phase), 0.7f * lean, tilt);
    versors chest = turned(wave_at(style->chest_turn, phase), lean, -0.5f * tilt);
    // The head keeps nearly level, and follows the trunk a little late.
    float nod = 0.4f * step_wave_at(style->nod, phase - 0.08f);
    versors head = turned(wave_at(style->head_turn, phase), nod, 0);
    pose->hips = v3(wave_at(style->sway, phase), step_wave_at(style->bounce, phase), 0);
    pose->turns[HIPS] = hips;
    pose->turns[SPINE] = glms_quat_nlerp(hips, chest, 0.35f);
    pose->turns[RIBS] = glms_quat_nlerp(hips, chest, 0.7f);
    pose->turns[CHEST] = chest;
    pose->turns[NECK] = glms_quat_nlerp(chest, head, 0.5f);
    pose->turns[HEAD] = pose->turns[HEAD_TOP] = head;
}

// Turns a joint from its parent as the left side would, mirrored on the right.
static void bend(Pose *pose, int parent, int joint, int side, versors by) {
    by.y *= side_sign(side);
    by.z *= side_sign(side);
    pose->turns[on_side(joint, side)] = glms_quat_mul(pose->turns[on_side(parent, side)], by);
}

static void pose_arm(Pose *pose, const Style *style, int side, float phase) {
    const float collar_drop = 4, wrist_lag = 0.12f;
    float swing = wave_at(style->arm_swing, phase);
    float flop = 0.25f * (wave_at(style->arm_swing, phase - wrist_lag) - swing);
    versors hanging = turned(0, -swing, style->arm_spread + collar_drop - 90);
    bend(pose, CHEST, COLLAR, side, turned(-0.12f * swing, 0, -collar_drop));
    bend(pose, COLLAR, ARM, side,
         glms_quat_mul(hanging, turned(0, wave_at(style->arm_roll, phase), 0)));
    bend(pose, ARM, FOREARM, side, turned(-wave_at(style->elbow, phase), 0, 0));
    bend(pose, FOREARM, HAND, side, turned(-flop, 0, -5));
    bend(pose, HAND, KNUCKLES, side, turned(0, 0, -style->fist));
}

// The rotation of a bone that hangs straight down at rest, and now runs `along`.
static versors aimed(vec3s along, vec3s hinge) {
    vec3s up = glms_vec3_negate(glms_vec3_normalize(along));
    return glms_mat3_quat((mat3s){.col = {hinge, up, glms_vec3_cross(hinge, up)}});
}

static void pose_leg(Pose *pose, const Style *style, int side, Foot foot) {
    float thigh = mannequin_place(THIGH).y - mannequin_place(SHIN).y;
    float shin = mannequin_place(SHIN).y - mannequin_place(FOOT).y;
    float toe_out = style->toe_out * side_sign(side);
    vec3s ankle = v3(style->track * side_sign(side), foot.y, foot.z);
    vec3s socket = glms_vec3_sub(mannequin_place(on_side(THIGH, side)), mannequin_place(HIPS));
    vec3s hip = glms_vec3_add(pose->hips, glms_quat_rotatev(pose->turns[HIPS], socket));

    vec3s reach = glms_vec3_sub(ankle, hip), along = glms_vec3_normalize(reach);
    float span = glms_vec3_norm(reach);
    vec3s sideways = glms_quat_rotatev(turned(toe_out, 0, 0), v3(1, 0, 0));
    vec3s ahead = glms_vec3_normalize(glms_vec3_cross(along, sideways));
    vec3s hinge = glms_vec3_cross(ahead, along);
    float down = (span * span + thigh * thigh - shin * shin) / (2 * span);
    float out = sqrtf(fmaxf(0, thigh * thigh - down * down));
    vec3s knee = glms_vec3_muladds(ahead, out, glms_vec3_scale(along, down));

    pose->turns[on_side(THIGH, side)] = aimed(knee, hinge);
    pose->turns[on_side(SHIN, side)] = aimed(glms_vec3_sub(reach, knee), hinge);
    // A foot pitches about X however it is turned out, so that what it rolls over stays still.
    versors flat = turned(toe_out, 0, 0);
    pose->turns[on_side(FOOT, side)] = glms_quat_mul(turned(0, foot.pitch, 0), flat);
    pose->turns[on_side(BALL, side)] = glms_quat_mul(turned(0, foot.toe_pitch, 0), flat);
    pose->turns[on_side(TOE, side)] = pose->turns[on_side(BALL, side)];
}

static Pose pose_at(const MannequinClip *clip, const Style *style, float phase) {
    Pose pose;
    pose_trunk(&pose, style, phase);
    for (int side = LEFT; side <= RIGHT; side++) {
        float own = fmodf(phase + 0.5f * side, 1);
        pose_arm(&pose, style, side, own);
        pose_leg(&pose, style, side,
                 own <= clip->stance ? stance_foot(clip, style, own)
                                     : swing_foot(clip, style, own));
    }
    return pose;
}

Clip mannequin_clip(Arena *arena, const Joint *joints, int which) {
    const MannequinClip *facts = &MANNEQUIN_CLIPS[which];
    Clip clip = {.name = facts->name, .frame_count = facts->steps + 1, .fps = MANNEQUIN_FPS};
    clip.poses = NEW(arena, Transform, clip.frame_count * MANNEQUIN_JOINTS);
    for (int frame = 0; frame < clip.frame_count; frame++) {
        Pose pose = pose_at(facts, &STYLES[which], (float)(frame % facts->steps) / facts->steps);
        Transform *local = clip.poses + frame * MANNEQUIN_JOINTS;
        for (int j = 0; j < MANNEQUIN_JOINTS; j++) {
            versors parent = j == HIPS ? glms_quat_identity() : pose.turns[joints[j].parent];
            local[j] = joints[j].rest;
            local[j].rotation =
                glms_quat_normalize(glms_quat_mul(glms_quat_conjugate(parent), pose.turns[j]));
        }
        local[HIPS].translation = pose.hips;
        local[HIPS].translation.z += facts->speed * frame / MANNEQUIN_FPS;
    }
    return clip;
}
