// Picks the ordinary forward idle, walk and run out of a library of clips. A name proposes a kind
// and the motion must agree; where the name says nothing, the motion decides.
#include "gait/build.h"

#include "gait/clip_name.h"
#include "gait/contact.h"
#include "gait/extract.h"
#include "gait/facing.h"
#include "scene/motion.h"

// The costs that rank clips. A bare name beats a qualified one ("Sword_Walk"), and that beats none.
// Posture costs less than any one word.
#define EXTRA_WORD_COST 1.0f
#define NO_NAME_COST 10.0f
#define STILL_COST 5.0f // a held pose loses to a clip that moves, if both are named or neither is
#define BORROWED_COST 3.0f // another character's library yields to this one's clips
#define CROUCH_COST 4.0f   // for each leg length that the hips sink

// In leg lengths.
#define MIN_HIP_HEIGHT 0.6f     // the hips of a standing body are higher than this above its feet
#define MAX_IDLE_MOTION 0.05f   // an unnamed idle moves less than this (RMS)
#define MIN_UNNAMED_STRIDE 0.8f // an unnamed clip with a shorter stride is a dance or a shuffle

#define MIN_ARM_SLOPE 0.75f // the sine of the angle by which a hanging arm points down
#define MAX_LAG_ERROR 0.1f  // cycles by which the feet may be off half a cycle apart

typedef struct RankedClip {
    Locomotion kind;
    float cost; // INFINITY if its motion rules it out
} RankedClip;

// Leg lengths from the lower ankle up to the hips.
static float hip_height(const GaitRig *rig, const Poser *poser) {
    float ankle = fminf(poser_joint(poser, rig->legs[LEFT].end).y,
                        poser_joint(poser, rig->legs[RIGHT].end).y);
    return (poser_joint(poser, rig->legs[LEFT].upper).y - ankle) / rig->leg_length;
}

// Whether the hands hang down, as they do not in a T-pose.
static bool arms_hang(const GaitRig *rig, const Poser *poser) {
    for (const Limb *arm = rig->scene->body.arms; arm < rig->scene->body.arms + 2; arm++)
        if (arm->upper != NO_JOINT && arm->end != NO_JOINT && !limb_is_one_bone(arm)) {
            vec3s shoulder_to_wrist =
                glms_vec3_sub(poser_joint(poser, arm->end), poser_joint(poser, arm->upper));
            if (glms_normalize(shoulder_to_wrist).y > -MIN_ARM_SLOPE)
                return false;
        }
    return true;
}

// Whether the feet take turns, as they do not in a hop or in most dances.
static bool feet_alternate(const GaitRig *rig, const SampledLoop *loop) {
    float lag = mid_stance(&loop->feet[RIGHT]) - mid_stance(&loop->feet[LEFT]);
    float by_feet =
        loop->is_stiff ? loop->speed * loop->period : glms_vec3_norm(stride_of_feet(rig, loop));
    return (rig->foot_count == 4 || fabsf(lag - floorf(lag) - 0.5f) < MAX_LAG_ERROR) &&
           by_feet > MIN_UNNAMED_STRIDE * rig->leg_length;
}

// Whether it is a long take beside the cuts that were made from it, which hold its cycles already.
static bool was_cut_up(const Scene *scene, const Clip *clip, const SampledLoop *loop) {
    bool has_cuts = false;
    for (int i = 0; i < scene->clip_count; i++)
        has_cuts |= scene->clips[i].is_cut;
    return has_cuts && !clip->own_file && 2 * loop->span.steps < clip->frame_count;
}

// Adds the cost of a clip's motion to that of its name, and gives an unnamed clip its kind.
static void judge_motion(GaitRig rig, const Clip *clip, RankedClip *candidate) {
    Arena arena = {0};
    Context quiet = {.arena = &arena};
    rig.arena = &arena;
    Poser poser = poser_new(&arena, rig.scene);
    SampledLoop *loop = NEW(&arena, SampledLoop, 1);
    bool named = candidate->kind != LOCOMOTION_UNKNOWN, fits;
    float deviation = 0;
    if (candidate->kind != LOCOMOTION_IDLE && loop_extract(&quiet, &rig, clip, loop)) {
        poser_set(&poser, loop->poses);
        if (!named)
            candidate->kind = loop->is_walk ? LOCOMOTION_WALK : LOCOMOTION_RUN;
        fits = named || (feet_alternate(&rig, loop) && !was_cut_up(rig.scene, clip, loop));
    } else {
        poser_seek(&poser, clip, typical_frame(&rig, clip));
        deviation = rms_motion(&rig, clip);
        fits = named ? candidate->kind == LOCOMOTION_IDLE
                     : deviation < MAX_IDLE_MOTION && arms_hang(&rig, &poser);
        fits &= hip_height(&rig, &poser) > MIN_HIP_HEIGHT || rig.foot_count == 4;
        candidate->kind = LOCOMOTION_IDLE;
    }
    float posture = deviation + CROUCH_COST * fabsf(1 - hip_height(&rig, &poser));
    if (clip->is_cut)
        posture = 0; // it was chosen on purpose, and beats any take of as good a name
    else if (!clip_moves(rig.scene, clip))
        candidate->cost += STILL_COST;
    candidate->cost += fits ? EXTRA_WORD_COST * posture / (EXTRA_WORD_COST + posture) : INFINITY;
    arena_free(&arena);
}

static int best_for(const RankedClip *candidates, int count, Locomotion kind) {
    int best = NO_CLIP;
    for (int i = 0; i < count; i++)
        if (candidates[i].kind == kind &&
            candidates[i].cost < (best == NO_CLIP ? INFINITY : candidates[best].cost))
            best = i;
    return best;
}

// One run makes nine poses. A jog or a sprint is added to it only if it came as a file of its own.
static void choose_runs(const Scene *scene, const RankedClip *candidates, GaitClips *clips) {
    int best = NO_CLIP;
    for (Locomotion kind = LOCOMOTION_RUN; kind <= LOCOMOTION_SPRINT; kind++) {
        int clip = best_for(candidates, scene->clip_count, kind);
        if (clip == NO_CLIP)
            continue;
        if (scene->clips[clip].own_file && candidates[clip].cost < NO_NAME_COST)
            clips->runs[clips->run_count++] = clip;
        if (best == NO_CLIP || candidates[clip].cost < candidates[best].cost - EXTRA_WORD_COST / 2)
            best = clip;
    }
    if (best != NO_CLIP && !(scene->clips[best].own_file && candidates[best].cost < NO_NAME_COST))
        clips->runs[clips->run_count++] = best;
}

int gait_recognise(const Scene *scene, GaitClips *clips) {
    *clips = (GaitClips){.idle = NO_CLIP, .walk = NO_CLIP, .stepless = NO_CLIP};
    Arena arena = {0};
    Context quiet = {.arena = &arena};
    GaitRig rig;
    if (gait_rig_init(&quiet, &arena, scene, &rig)) {
        clips->forward = scene->body.forward;
        if (clips_go_backward(&rig)) {
            rig_swap_sides(&rig);
            clips->forward = glms_vec3_negate(clips->forward);
        }
        RankedClip *candidates = NEW(&arena, RankedClip, scene->clip_count);
        for (int i = 0; i < scene->clip_count; i++) {
            ParsedClipName parsed = parse_clip_name(scene->clips[i].name);
            candidates[i].kind = scene->clips[i].poses ? parsed.kind : LOCOMOTION_OTHER;
            candidates[i].cost = EXTRA_WORD_COST * (float)parsed.extra_words +
                                 (parsed.kind == LOCOMOTION_UNKNOWN ? NO_NAME_COST : 0);
            if (scene->clips[i].is_retargeted && !scene->clips[i].own_file)
                candidates[i].cost += BORROWED_COST;
            if (candidates[i].kind != LOCOMOTION_OTHER)
                judge_motion(rig, &scene->clips[i], &candidates[i]);
            if (locomotion_takes_steps(parsed.kind) && isinf(candidates[i].cost) &&
                (!parsed.extra_words || scene->clips[i].own_file))
                clips->stepless = i;
        }
        clips->idle = best_for(candidates, scene->clip_count, LOCOMOTION_IDLE);
        clips->walk = best_for(candidates, scene->clip_count, LOCOMOTION_WALK);
        choose_runs(scene, candidates, clips);
    }
    arena_free(&arena);
    return (clips->idle != NO_CLIP) + (clips->walk != NO_CLIP) + (clips->run_count > 0);
}
