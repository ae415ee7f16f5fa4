// Tells the plain forward idle, walk and run from the rest of a library of clips. A name proposes a
// role and the motion must agree; a name that says nothing leaves it all to the motion.
#include "gait/build.h"

#include "gait/contact.h"
#include "gait/facing.h"
#include "gait/title.h"

// What counts against a clip. A plain name beats a fancy one ("Sword_Walk"), and that beats none.
// Its bearing counts for less than any word.
#define EXTRA_WORD 1.0f
#define NO_NAME 10.0f
#define CROUCHING 4.0f // for each leg length that the hips sink

// In leg lengths.
#define UPRIGHT 0.6f // the hips of a standing body are higher than this above its feet
#define CALM 0.05f   // an idle with no name strays less than this

typedef struct Candidate {
    Role role;
    float cost; // INFINITY if its motion rules it out
} Candidate;

// Leg lengths from the lower ankle up to the hips.
static float hip_height(const Rig *rig, const Poser *poser) {
    float ankle = fminf(poser_joint(poser, rig->legs[LEFT].end).y,
                        poser_joint(poser, rig->legs[RIGHT].end).y);
    return (poser_joint(poser, rig->legs[LEFT].upper).y - ankle) / rig->leg_length;
}

// Whether the hands hang down, as they do not in a T-pose.
static bool arms_hang(const Rig *rig, const Poser *poser) {
    for (const Limb *arm = rig->scene->body.arms; arm < rig->scene->body.arms + 2; arm++)
        if (arm->upper != NO_JOINT && arm->end != NO_JOINT) {
            vec3s reach =
                glms_vec3_sub(poser_joint(poser, arm->end), poser_joint(poser, arm->upper));
            if (glms_normalize(reach).y > -0.75f)
                return false;
        }
    return true;
}

// Whether the feet take turns, as they do not in a hop or in most dances.
static bool alternates(const Rig *rig, const Loop *loop) {
    float lag = mid_stance(&loop->feet[RIGHT]) - mid_stance(&loop->feet[LEFT]);
    float by_feet = glms_vec3_norm(stride_of_feet(rig, loop));
    return (rig->foot_count == 4 || fabsf(lag - floorf(lag) - 0.5f) < 0.1f) &&
           by_feet > 0.8f * rig->leg_length;
}

static void watch(Rig rig, const Clip *clip, Candidate *candidate) {
    Arena arena = {0};
    Context quiet = {.arena = rig.arena = &arena};
    Poser poser = poser_new(&arena, rig.scene);
    Loop *loop = NEW(&arena, Loop, 1);
    bool named = candidate->role != UNNAMED, fits;
    float fidgeting = 0;
    if (candidate->role != IDLE && loop_cut(&quiet, &rig, clip, loop)) {
        poser_set(&poser, loop->poses);
        if (!named)
            candidate->role = loop->walks ? WALK : RUN;
        fits = named || alternates(&rig, loop);
    } else {
        poser_seek(&poser, clip, typical_frame(&rig, clip));
        fidgeting = restlessness(&rig, clip);
        fits = named ? candidate->role == IDLE : fidgeting < CALM && arms_hang(&rig, &poser);
        fits &= hip_height(&rig, &poser) > UPRIGHT || rig.foot_count == 4;
        candidate->role = IDLE;
    }
    float bearing = fidgeting + CROUCHING * fabsf(1 - hip_height(&rig, &poser));
    candidate->cost += fits ? EXTRA_WORD * bearing / (EXTRA_WORD + bearing) : INFINITY;
    arena_free(&arena);
}

static int best_for(const Candidate *candidates, int count, Role role) {
    int best = NO_CLIP;
    for (int i = 0; i < count; i++)
        if (candidates[i].role == role &&
            candidates[i].cost < (best == NO_CLIP ? INFINITY : candidates[best].cost))
            best = i;
    return best;
}

// One run makes nine poses. A jog or a sprint is added to it only if it came as a file of its own.
static void choose_runs(const Scene *scene, const Candidate *candidates, GaitClips *clips) {
    int best = NO_CLIP;
    for (Role role = RUN; role <= SPRINT; role++) {
        int clip = best_for(candidates, scene->clip_count, role);
        if (clip == NO_CLIP)
            continue;
        if (scene->clips[clip].own_file && candidates[clip].cost < NO_NAME)
            clips->runs[clips->run_count++] = clip;
        if (best == NO_CLIP || candidates[clip].cost < candidates[best].cost - EXTRA_WORD / 2)
            best = clip;
    }
    if (best != NO_CLIP && !(scene->clips[best].own_file && candidates[best].cost < NO_NAME))
        clips->runs[clips->run_count++] = best;
}

int gait_recognise(const Scene *scene, GaitClips *clips) {
    *clips = (GaitClips){.idle = NO_CLIP, .walk = NO_CLIP};
    Arena arena = {0};
    Context quiet = {.arena = &arena};
    Rig rig;
    if (rig_open(&quiet, &arena, scene, &rig)) {
        face_as_clips_go(&rig);
        Candidate *candidates = NEW(&arena, Candidate, scene->clip_count);
        for (int i = 0; i < scene->clip_count; i++) {
            Title title = read_title(scene->clips[i].name);
            candidates[i].role = scene->clips[i].poses ? title.role : UNFIT;
            candidates[i].cost =
                EXTRA_WORD * (float)title.extra_words + (title.role == UNNAMED ? NO_NAME : 0);
            if (candidates[i].role != UNFIT)
                watch(rig, &scene->clips[i], &candidates[i]);
        }
        clips->idle = best_for(candidates, scene->clip_count, IDLE);
        clips->walk = best_for(candidates, scene->clip_count, WALK);
        choose_runs(scene, candidates, clips);
    }
    arena_free(&arena);
    return (clips->idle != NO_CLIP) + (clips->walk != NO_CLIP) + (clips->run_count > 0);
}
