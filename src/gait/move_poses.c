// Picks single frames by the heights of the hips and of the lower foot. Libraries differ on whether
// a jump's hips rise, but in all of them its feet leave the floor and its knees give.
#include "gait/move_poses.h"

// In leg lengths.
#define MIN_CLEARANCE 0.08f     // feet higher than this are in the air
#define MIN_UNNAMED_LEAP 0.2f   // and in a jump that is not named as one, they get this high
#define MIN_LANDING_DEPTH 0.08f // of the hips
#define MAX_LANDING_DEPTH 0.36f // the walker sinks no further
#define MAX_HELD_RANGE 0.2f     // of the legs' span, in a held crouch or a fall
#define MAX_HELD_STEP 0.15f     // that a foot moves in a held crouch
#define MAX_FOOT_OFFSET 0.6f    // from under the hips. Further off, it sits on something

#define MIN_UPRIGHT 0.3f     // the cosine of the back's tilt. Beyond it, it dives or flips or lies
#define MAX_JUMP_SECONDS 6.0 // a longer clip holds more than a jump
// A clip that is made for one part of a jump beats a whole jump, and one on the spot a leap.
#define WHOLE_JUMP_COST 0.5f
#define LEAP_COST 0.25f

// One frame. Heights are in leg lengths, from where the idle has them.
typedef struct FrameHeights {
    float hips, feet;
    vec3s ankles; // metres: their middle
    bool is_upright, is_over_feet;
} FrameHeights;

typedef struct PoseChoice {
    MoveClip *source; // NULL while there is none
    int frame;
    float cost;
} PoseChoice;

// A clip being searched, and the best poses of all so far.
typedef struct PoseSearch {
    const GaitRig *rig;
    Poser poser;
    FrameHeights idle; // from y = 0
    MoveClip *source;
    FrameHeights *frames;
    int frame_count;
    PoseChoice best[LOPEI_POSE_KINDS];
} PoseSearch;

static vec3s between(const Poser *poser, int left, int right) {
    return glms_vec3_center(poser_joint(poser, left), poser_joint(poser, right));
}

static FrameHeights measure_frame(const GaitRig *rig, const Poser *poser) {
    const Body *body = &rig->scene->body;
    vec3s hips = between(poser, rig->legs[LEFT].upper, rig->legs[RIGHT].upper);
    vec3s ankles = between(poser, rig->legs[LEFT].end, rig->legs[RIGHT].end);
    float feet = fminf(poser_joint(poser, rig_ball(rig, LEFT)).y,
                       poser_joint(poser, rig_ball(rig, RIGHT)).y);
    int top = body->neck != NO_JOINT ? body->neck : body->head;
    vec3s back = top == NO_JOINT ? v3(0, 1, 0) : glms_vec3_sub(poser_joint(poser, top), hips);
    vec3s offset = v3(ankles.x - hips.x, 0, ankles.z - hips.z);
    return (FrameHeights){
        .hips = hips.y / rig->leg_length,
        .feet = feet / rig->leg_length,
        .ankles = ankles,
        .is_upright = glms_normalize(back).y > MIN_UPRIGHT,
        .is_over_feet = glms_vec3_norm(offset) < MAX_FOOT_OFFSET * rig->leg_length,
    };
}

static void measure_clip_heights(PoseSearch *search, MoveClip *source) {
    search->source = source;
    search->frame_count = source->clip->frame_count;
    search->frames = NEW(search->rig->arena, FrameHeights, search->frame_count);
    for (int i = 0; i < search->frame_count; i++) {
        poser_seek(&search->poser, source->clip, i);
        search->frames[i] = measure_frame(search->rig, &search->poser);
        search->frames[i].hips -= search->idle.hips;
        search->frames[i].feet -= search->idle.feet;
    }
}

static void offer(PoseSearch *search, lopei_pose_kind kind, int frame, float cost) {
    PoseChoice *best = &search->best[kind];
    cost += move_name_cost(search->source->name);
    if (search->frames[frame].is_upright && (!best->source || cost < best->cost))
        *best = (PoseChoice){search->source, frame, cost};
}

// How much longer the legs are than in the idle.
static float span_at(const PoseSearch *search, int frame) {
    return search->frames[frame].hips - search->frames[frame].feet;
}

// The frame from `first` to `last` at which the legs are longest, or with a `sign` of -1 shortest.
static int extreme_span(const PoseSearch *search, int first, int last, float sign) {
    int best = first;
    for (int i = first + 1; i <= last; i++)
        best = sign * span_at(search, i) > sign * span_at(search, best) ? i : best;
    return best;
}

static bool holds_its_legs(const PoseSearch *search) {
    int last = search->frame_count - 1;
    return span_at(search, extreme_span(search, 0, last, 1)) -
               span_at(search, extreme_span(search, 0, last, -1)) <
           MAX_HELD_RANGE;
}

static void offer_crouch(PoseSearch *search) {
    const FrameHeights *frames = search->frames;
    for (int i = 0; i < search->frame_count; i++)
        if (glms_vec3_distance(frames[i].ankles, frames->ankles) >
            MAX_HELD_STEP * search->rig->leg_length)
            return;
    int frame = typical_frame(search->rig, search->source->clip);
    float least = search->source->name.crouches ? MIN_CROUCH_DEPTH : MIN_UNNAMED_CROUCH_DEPTH;
    if (holds_its_legs(search) && -span_at(search, frame) > least && frames[frame].is_over_feet &&
        frames[frame].feet < MIN_CLEARANCE)
        offer(search, LOPEI_POSE_CROUCH, frame, 0);
}

// The frames round the one where the feet are highest, for as long as they are in the air. It is
// empty, with `last` before `first`, if they never are.
static FrameRange find_flight(const PoseSearch *search, int *apex) {
    const FrameHeights *frames = search->frames;
    *apex = 0;
    for (int i = 1; i < search->frame_count; i++)
        *apex = frames[i].feet > frames[*apex].feet ? i : *apex;
    if (frames[*apex].feet <= MIN_CLEARANCE) {
        *apex = 0;
        return (FrameRange){0, -1};
    }
    FrameRange flight = {*apex, *apex};
    while (flight.first > 0 && frames[flight.first - 1].feet > MIN_CLEARANCE)
        flight.first--;
    while (flight.last + 1 < search->frame_count && frames[flight.last + 1].feet > MIN_CLEARANCE)
        flight.last++;
    return flight;
}

// The first frame from the touch-down on that is as deep as the walker goes, or else the deepest.
// Returns -1 if the knees do not give.
static int find_landing(const PoseSearch *search, int touch_down) {
    if (touch_down >= search->frame_count)
        return -1;
    int deepest = extreme_span(search, touch_down, search->frame_count - 1, -1);
    for (int i = touch_down; i < deepest; i++)
        if (-span_at(search, i) >= MAX_LANDING_DEPTH)
            return i;
    return -span_at(search, deepest) > MIN_LANDING_DEPTH ? deepest : -1;
}

static void offer_jump(PoseSearch *search) {
    MoveName name = search->source->name;
    int apex;
    FrameRange flight = find_flight(search, &apex);
    int touch_down = flight.last + 1, landing = find_landing(search, touch_down);
    bool takes_off = flight.first > 0 && !name.lands;
    bool lands = landing >= 0 && (flight.last >= 0 || name.lands);
    if (!move_name_flies(name) &&
        !(takes_off && lands && search->frames[apex].feet > MIN_UNNAMED_LEAP))
        return;
    float cost = takes_off && lands ? WHOLE_JUMP_COST : 0;
    if (glms_vec3_norm(search->source->clip->travel) > search->rig->leg_length)
        cost += LEAP_COST;
    if (takes_off && search->frames[apex].is_upright) {
        offer(search, LOPEI_POSE_RISE, extreme_span(search, flight.first - 1, apex, 1), cost);
        offer(search, LOPEI_POSE_APEX, apex, cost);
    }
    if (lands && search->frames[search->frame_count - 1].is_upright) {
        offer(search, LOPEI_POSE_REACH, extreme_span(search, apex, touch_down, 1), cost);
        offer(search, LOPEI_POSE_LAND, landing, cost);
    }
}

// A fall may bob, but it does not start on the floor and then leave it.
static bool jumps_from_floor(const PoseSearch *search) {
    int apex;
    return find_flight(search, &apex).first > 0;
}

static void offer_poses(PoseSearch *search, MoveClip *source) {
    MoveName name = source->name;
    bool flies = move_name_flies(name), is_brief = clip_duration(source->clip) < MAX_JUMP_SECONDS;
    if (source->is_used || name.extra_words || (move_name_steps(name) && !flies))
        return;
    measure_clip_heights(search, source);
    bool is_whole_move = !name.lands && !name.is_part;
    if (flies && is_whole_move && holds_its_legs(search) &&
        (name.falls || source->clip->looping != LOOP_NONE) && !jumps_from_floor(search))
        offer(search, LOPEI_POSE_FALL, typical_frame(search->rig, source->clip), 0);
    else if (!name.crouches && is_brief)
        offer_jump(search);
    if (!flies && !name.is_part)
        offer_crouch(search);
}

// On the ground, a pose's feet go where the idle's are. In the air its hips do, since the walker
// does all the rising.
static void place_pose(PoseSearch *search, const Gait *forward, lopei_pose_kind kind,
                       Transform *pose) {
    const GaitRig *rig = search->rig;
    Poser *poser = &search->poser;
    poser_seek(poser, search->best[kind].source->clip, search->best[kind].frame);
    vec3s chest = chest_facing(rig, poser);
    float heading = intended_heading(atan2f(chest.x, chest.z), forward->plan.clip_heading);
    rig_recentre(rig, poser, rig_centre(rig, poser), heading, pose);
    poser_set(poser, pose);
    FrameHeights now = measure_frame(rig, poser);
    vec3s shift = v3(0, (search->idle.hips - now.hips) * rig->leg_length, 0);
    if (kind == LOPEI_POSE_CROUCH || kind == LOPEI_POSE_LAND) {
        shift = glms_vec3_sub(search->idle.ankles, now.ankles);
        shift.y = (search->idle.feet - now.feet) * rig->leg_length;
    }
    rig_shift(rig, pose, 1, shift);
}

void find_move_poses(Context *ctx, MoveSearch *moves) {
    const GaitRig *rig = moves->rig;
    PoseSearch search = {rig, .poser = poser_new(rig->arena, rig->scene)};
    poser_set(&search.poser, moves->forward->keys.poses);
    search.idle = measure_frame(rig, &search.poser);
    for (int i = 0; i < moves->clips.count; i++)
        offer_poses(&search, &moves->clips.items[i]);
    if (!search.best[LOPEI_POSE_APEX].source && !search.best[LOPEI_POSE_FALL].source)
        search.best[LOPEI_POSE_RISE].source = search.best[LOPEI_POSE_REACH].source = NULL;

    Transform *pose = NEW(rig->arena, Transform, rig->scene->joint_count);
    for (lopei_pose_kind kind = 0; kind < LOPEI_POSE_KINDS; kind++) {
        MoveClip *source = search.best[kind].source;
        if (!source)
            continue;
        place_pose(&search, moves->forward, kind, pose);
        moves->plan.poses[kind] =
            (lopei_move_pose){true, source->clip->name, search_add_key(moves, pose)};
        source->is_used = true;
        note(ctx, "gait: \"%s\" gives the %s pose, at %.2f s", source->clip->name,
             move_pose_label(kind), search.best[kind].frame / source->clip->fps);
    }
}
