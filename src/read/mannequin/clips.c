// The mannequin's idle, walk and run.
// The feet are animated first. In stance a foot rolls over its heel, its ball and its toe tip, and
// so never slides; in swing it follows a spline. Two-bone IK poses the legs, and sine waves drive
// the other joints.
#include "read/mannequin/clips.h"

const MannequinClip MANNEQUIN_CLIPS[MANNEQUIN_CLIP_COUNT] = {
    [MANNEQUIN_IDLE] = {.name = "idle", .cycle_frames = 90, .speed = 0, .stance = 1},
    [MANNEQUIN_WALK] = {.name = "walk", .cycle_frames = 32, .speed = 1.3f, .stance = 0.6f},
    [MANNEQUIN_RUN] = {.name = "run", .cycle_frames = 22, .speed = 3.6f, .stance = 0.3f},
};

// Lengths are in metres, angles in degrees, and times are phases of the left leg's cycle.

// mean + amplitude * cos(2 pi (phase - peak)), at twice the frequency for what every step repeats.
typedef struct SineWave {
    float mean, amplitude, peak;
} SineWave;

// A foot, seen from the side and from a point on the floor that travels with the body.
typedef union FootProfile {
    struct {
        float z, y;      // of the ankle
        float pitch;     // heel up
        float toe_pitch; // of the toes, from the floor
    };
    float channels[4];
} FootProfile;

typedef struct SwingKey {
    float phase;
    FootProfile foot;
} SwingKey;

enum { SWING_KEYS = 3 };

typedef struct MannequinStyle {
    float landing;              // how far ahead of the body the flat foot's ankle is put
    float foot_offset, toe_out; // how far to the side, and turned out by how much
    float heel_strike, flat_at; // the toes' lift on landing, and when they are down
    float heel_off_at,
        toe_off_pitch; // when the heel leaves the floor, and its pitch when the toes do
    SwingKey swing[SWING_KEYS];
    SineWave bounce, nod;                // once per step: the hips' height, and the trunk's lean
    SineWave sway, hip_yaw, hip_roll;    // to the left; left hip back; left hip up
    SineWave chest_yaw, head_yaw;        // to the left
    SineWave arm_swing, elbow, arm_roll; // forward; bent; forearm turned in across the body
    float arm_spread, fist;
} MannequinStyle;

static const MannequinStyle STYLES[MANNEQUIN_CLIP_COUNT] = {
    [MANNEQUIN_IDLE] =
        {
            .landing = -0.02f,
            .foot_offset = 0.115f,
            .toe_out = 9,
            .bounce = {0.954f, 0.001f, 0},
            .nod = {0.5f, 0.9f, 0.3f},
            .sway = {0, 0.016f, 0.25f},
            .hip_yaw = {0, 1.5f, 0.1f},
            .hip_roll = {0, 1, 0.25f},
            .chest_yaw = {0, 1.5f, 0.3f},
            .head_yaw = {0, 7, 0.4f},
            .arm_swing = {-3, 1.5f, 0.6f},
            .elbow = {16, 2, 0.7f},
            .arm_roll = {12, 0, 0},
            .arm_spread = 10,
            .fist = 25,
        },
    [MANNEQUIN_WALK] =
        {
            .landing = 0.315f,
            .foot_offset = 0.07f,
            .toe_out = 5,
            .heel_strike = 20,
            .flat_at = 0.12f,
            .heel_off_at = 0.25f,
            .toe_off_pitch = 58,
            .swing = {{0.7f, {{-0.24f, 0.23f, 54, 44}}},
                      {0.8f, {{0.01f, 0.15f, 16, 10}}},
                      {0.9f, {{0.25f, 0.114f, -9, -12}}}},
            .bounce = {0.934f, 0.016f, 0.27f},
            .nod = {3, 0.7f, 0.1f},
            .sway = {0, 0.018f, 0.28f},
            .hip_yaw = {0, 6, 0.5f},
            .hip_roll = {0, 3, 0.17f},
            .chest_yaw = {0, 6, 0.01f},
            .head_yaw = {0, 1, 0.05f},
            .arm_swing = {-4, 21, 0.52f},
            .elbow = {24, 13, 0.57f},
            .arm_roll = {3, 3, 0.55f},
            .arm_spread = 9,
            .fist = 30,
        },
    [MANNEQUIN_RUN] =
        {
            .landing = 0.25f,
            .foot_offset = 0.055f,
            .toe_out = 3,
            .heel_strike = 9,
            .flat_at = 0.06f,
            .heel_off_at = 0.12f,
            .toe_off_pitch = 58,
            .swing = {{0.5f, {{-0.52f, 0.5f, 108, 108}}},
                      {0.69f, {{-0.07f, 0.43f, 62, 58}}},
                      {0.87f, {{0.28f, 0.22f, 6, 0}}}},
            .bounce = {0.914f, 0.031f, 0.39f},
            .nod = {10, 1.5f, 0.17f},
            .sway = {0, 0.01f, 0.17f},
            .hip_yaw = {0, 7, 0.38f},
            .hip_roll = {0, 3.5f, 0.13f},
            .chest_yaw = {0, 13, 0.89f},
            .head_yaw = {0, 2, 0.95f},
            .arm_swing = {-13, 36, 0.39f},
            .elbow = {90, 16, 0.42f},
            .arm_roll = {16, 10, 0.4f},
            .arm_spread = 12,
            .fist = 95,
        },
};

#define TOE_OFF_TOE_PITCH 28 // the toes' pitch as they leave the floor

static float wave_at(SineWave wave, float phase) {
    return wave.mean + wave.amplitude * cosf(2 * PI * (phase - wave.peak));
}

static float step_wave_at(SineWave wave, float phase) {
    return wave.mean + wave.amplitude * cosf(4 * PI * (phase - wave.peak));
}

// Rolls about Z, then pitches about X, then yaws about Y.
static versors yaw_pitch_roll(float yaw, float pitch, float roll) {
    versors about_y = glms_quatv(glm_rad(yaw), v3(0, 1, 0));
    versors about_x = glms_quatv(glm_rad(pitch), v3(1, 0, 0));
    return glms_quat_mul(about_y, glms_quat_mul(about_x, glms_quatv(glm_rad(roll), v3(0, 0, 1))));
}

static vec3s pitched_about(vec3s point, vec3s pivot, float pitch) {
    return glms_vec3_add(
        pivot, glms_quat_rotatev(yaw_pitch_roll(0, pitch, 0), glms_vec3_sub(point, pivot)));
}

// A quadratic ease-in, from 0 at `from` to 1 at `to`.
static float ease_in(float from, float to, float at) {
    float t = fmaxf(0, (at - from) / (to - from));
    return t * t;
}

// A point of the sole, given the T-pose's, once the foot is turned out about the ankle.
static vec3s turned_out(const MannequinStyle *style, vec3s point) {
    return v3(0, point.y, point.z * cosf(glm_rad(style->toe_out)));
}

static FootProfile stance_foot(const MannequinClip *clip, const MannequinStyle *style,
                               float phase) {
    FootProfile foot = {0};
    vec3s ankle = mannequin_position(FOOT);
    if (phase < style->flat_at) {
        foot.pitch = foot.toe_pitch = -style->heel_strike * ease_in(style->flat_at, 0, phase);
        ankle = pitched_about(ankle, turned_out(style, v3(0, 0, -HEEL_LENGTH)), foot.pitch);
    } else if (style->toe_off_pitch > 0) {
        float rise = ease_in(style->heel_off_at, clip->stance, phase);
        foot.pitch = style->toe_off_pitch * rise * sqrtf(rise);
        foot.toe_pitch = TOE_OFF_TOE_PITCH * ease_in(0.45f, 1, rise);
        ankle = pitched_about(ankle, turned_out(style, mannequin_position(BALL)),
                              foot.pitch - foot.toe_pitch);
        ankle = pitched_about(ankle, turned_out(style, mannequin_position(TOE)), foot.toe_pitch);
    }
    foot.y = ankle.y;
    foot.z = ankle.z + style->landing - mannequin_stride(clip) * phase;
    return foot;
}

static float slope(const SwingKey *key, int channel) {
    return (key[1].foot.channels[channel] - key[-1].foot.channels[channel]) /
           (key[1].phase - key[-1].phase);
}

// A Catmull-Rom spline through the swing's keys, with end tangents taken from the stance.
static FootProfile swing_foot(const MannequinClip *clip, const MannequinStyle *style, float phase) {
    const float lead = 0.06f;
    const SwingKey keys[] = {
        {clip->stance - lead, stance_foot(clip, style, clip->stance - lead)},
        {clip->stance, stance_foot(clip, style, clip->stance)},
        style->swing[0],
        style->swing[1],
        style->swing[2],
        {1, stance_foot(clip, style, 0)},
        {1 + 2 * lead, stance_foot(clip, style, 2 * lead)},
    };
    const SwingKey *key = &keys[1];
    while (phase > key[1].phase)
        key++;
    float span = key[1].phase - key->phase, t = (phase - key->phase) / span;
    FootProfile foot;
    for (int c = 0; c < COUNT_OF(foot.channels); c++)
        foot.channels[c] = glm_hermite(t, key->foot.channels[c], slope(key, c) * span,
                                       slope(key + 1, c) * span, key[1].foot.channels[c]);
    return foot;
}

// A pose being built: each joint's rotation in world space, and where the hips are.
typedef struct MannequinPose {
    versors rotations[MANNEQUIN_JOINTS];
    vec3s hips;
} MannequinPose;

static void pose_trunk(MannequinPose *pose, const MannequinStyle *style, float phase) {
    float lean = step_wave_at(style->nod, phase), tilt = wave_at(style->hip_roll, phase);
    versors hips = yaw_pitch_roll(wave_at(style->hip_yaw, phase), 0.7f * lean, tilt);
    versors chest = yaw_pitch_roll(wave_at(style->chest_yaw, phase), lean, -0.5f * tilt);
    // The head keeps nearly level, and follows the trunk a little late.
    float nod = 0.4f * step_wave_at(style->nod, phase - 0.08f);
    versors head = yaw_pitch_roll(wave_at(style->head_yaw, phase), nod, 0);
    pose->hips = v3(wave_at(style->sway, phase), step_wave_at(style->bounce, phase), 0);
    pose->rotations[HIPS] = hips;
    pose->rotations[SPINE] = glms_quat_nlerp(hips, chest, 0.35f);
    pose->rotations[RIBS] = glms_quat_nlerp(hips, chest, 0.7f);
    pose->rotations[CHEST] = chest;
    pose->rotations[NECK] = glms_quat_nlerp(chest, head, 0.5f);
    pose->rotations[HEAD] = pose->rotations[HEAD_TOP] = head;
}

// Sets a joint's rotation relative to its parent, as given for the left side and mirrored on the
// right.
static void set_local_rotation(MannequinPose *pose, int parent, int joint, int side,
                               versors rotation) {
    rotation.y *= side_sign(side);
    rotation.z *= side_sign(side);
    pose->rotations[on_side(joint, side)] =
        glms_quat_mul(pose->rotations[on_side(parent, side)], rotation);
}

static void pose_arm(MannequinPose *pose, const MannequinStyle *style, int side, float phase) {
    const float collar_drop = 4, wrist_lag = 0.12f;
    float swing = wave_at(style->arm_swing, phase);
    float wrist_bend = 0.25f * (wave_at(style->arm_swing, phase - wrist_lag) - swing);
    versors hanging = yaw_pitch_roll(0, -swing, style->arm_spread + collar_drop - 90);
    set_local_rotation(pose, CHEST, COLLAR, side, yaw_pitch_roll(-0.12f * swing, 0, -collar_drop));
    set_local_rotation(
        pose, COLLAR, ARM, side,
        glms_quat_mul(hanging, yaw_pitch_roll(0, wave_at(style->arm_roll, phase), 0)));
    set_local_rotation(pose, ARM, FOREARM, side,
                       yaw_pitch_roll(-wave_at(style->elbow, phase), 0, 0));
    set_local_rotation(pose, FOREARM, HAND, side, yaw_pitch_roll(-wrist_bend, 0, -5));
    set_local_rotation(pose, HAND, KNUCKLES, side, yaw_pitch_roll(0, 0, -style->fist));
}

// The rotation of a bone that hangs straight down at rest, and now runs `along`.
static versors aim_bone(vec3s along, vec3s hinge) {
    vec3s up = glms_vec3_negate(glms_vec3_normalize(along));
    return glms_mat3_quat((mat3s){.col = {hinge, up, glms_vec3_cross(hinge, up)}});
}

// Two-bone IK: the law of cosines gives the knee's offset along the leg and ahead of it.
static void pose_leg(MannequinPose *pose, const MannequinStyle *style, int side, FootProfile foot) {
    float thigh = mannequin_position(THIGH).y - mannequin_position(SHIN).y;
    float shin = mannequin_position(SHIN).y - mannequin_position(FOOT).y;
    float toe_out = style->toe_out * side_sign(side);
    vec3s ankle = v3(style->foot_offset * side_sign(side), foot.y, foot.z);
    vec3s hip_offset =
        glms_vec3_sub(mannequin_position(on_side(THIGH, side)), mannequin_position(HIPS));
    vec3s hip = glms_vec3_add(pose->hips, glms_quat_rotatev(pose->rotations[HIPS], hip_offset));

    vec3s hip_to_ankle = glms_vec3_sub(ankle, hip), along = glms_vec3_normalize(hip_to_ankle);
    float span = glms_vec3_norm(hip_to_ankle);
    vec3s sideways = glms_quat_rotatev(yaw_pitch_roll(toe_out, 0, 0), v3(1, 0, 0));
    vec3s ahead = glms_vec3_normalize(glms_vec3_cross(along, sideways));
    vec3s hinge = glms_vec3_cross(ahead, along);
    float knee_along = (span * span + thigh * thigh - shin * shin) / (2 * span);
    float knee_ahead = sqrtf(fmaxf(0, thigh * thigh - knee_along * knee_along));
    vec3s knee = glms_vec3_muladds(ahead, knee_ahead, glms_vec3_scale(along, knee_along));

    pose->rotations[on_side(THIGH, side)] = aim_bone(knee, hinge);
    pose->rotations[on_side(SHIN, side)] = aim_bone(glms_vec3_sub(hip_to_ankle, knee), hinge);
    // A foot pitches about X however it is turned out, so that what it rolls over stays still.
    versors flat = yaw_pitch_roll(toe_out, 0, 0);
    pose->rotations[on_side(FOOT, side)] = glms_quat_mul(yaw_pitch_roll(0, foot.pitch, 0), flat);
    pose->rotations[on_side(BALL, side)] =
        glms_quat_mul(yaw_pitch_roll(0, foot.toe_pitch, 0), flat);
    pose->rotations[on_side(TOE, side)] = pose->rotations[on_side(BALL, side)];
}

static MannequinPose pose_at(const MannequinClip *clip, const MannequinStyle *style, float phase) {
    MannequinPose pose;
    pose_trunk(&pose, style, phase);
    for (int side = LEFT; side <= RIGHT; side++) {
        float side_phase = fmodf(phase + 0.5f * side, 1);
        pose_arm(&pose, style, side, side_phase);
        pose_leg(&pose, style, side,
                 side_phase <= clip->stance ? stance_foot(clip, style, side_phase)
                                            : swing_foot(clip, style, side_phase));
    }
    return pose;
}

Clip mannequin_clip(Arena *arena, const Joint *joints, int which) {
    const MannequinClip *info = &MANNEQUIN_CLIPS[which];
    Clip clip = {.name = info->name, .frame_count = info->cycle_frames + 1, .fps = MANNEQUIN_FPS};
    clip.poses = NEW(arena, Transform, clip.frame_count * MANNEQUIN_JOINTS);
    for (int frame = 0; frame < clip.frame_count; frame++) {
        MannequinPose pose =
            pose_at(info, &STYLES[which], (float)(frame % info->cycle_frames) / info->cycle_frames);
        Transform *local = clip.poses + frame * MANNEQUIN_JOINTS;
        for (int j = 0; j < MANNEQUIN_JOINTS; j++) {
            versors parent = j == HIPS ? glms_quat_identity() : pose.rotations[joints[j].parent];
            local[j] = joints[j].rest;
            local[j].rotation =
                glms_quat_normalize(glms_quat_mul(glms_quat_conjugate(parent), pose.rotations[j]));
        }
        local[HIPS].translation = pose.hips;
        local[HIPS].translation.z += info->speed * frame / MANNEQUIN_FPS;
    }
    return clip;
}
