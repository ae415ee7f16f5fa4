/* Foot locking: decides where each ankle must be, and bends the leg to put it there.
 *
 * On the ground the walker has the say. In the air that passes to the blended pose, which knows how
 * this character kicks and folds a leg, and comes back in time for the landing. */
#include "walker/walker.h"

/* The share of a swing, at each end, in which the say changes hands. */
#define LOPEI_HANDOVER 0.25f
/* The share of the character's height that a foot lifts at the least, in a full step. */
#define LOPEI_CLEARANCE 0.022f
/* In leg lengths. */
#define LOPEI_STRAIGHTEST 0.998f   /* any straighter, and the knee snaps */
#define LOPEI_SPARE_LENGTH 0.006f  /* and less by this for a walk, and again for a run */
#define LOPEI_JOG_SINKING 0.012f   /* a blend of two cycles reaches less well than either */
#define LOPEI_JOG_BOUNCE 0.018f    /* up and down */
#define LOPEI_DEEPEST_SINKING 0.5f /* the hips follow a foot no further down */
#define LOPEI_TOELESS_FOOT 0.12f   /* how long a foot with no ball joint is taken to be */
#define LOPEI_TRAILING 0.3f        /* a foot this far past the end of its stance half counts */
#define LOPEI_SLACK_ALOFT 0.06f    /* what a leg high in the air counts as having to spare */
#define LOPEI_EASING_IN 0.006f     /* the hips start to sink this long before they must */
#define LOPEI_EASING_ASIDE 0.02f   /* a detour starts gently, over twice this */
#define LOPEI_LEG_ROOM 0.15f       /* a foot further than this from the middle has room to spare */
#define LOPEI_CROUCH 0.2f          /* for each radian of lean */
/* Radians that a heel goes on rising after the foot has left. */
#define LOPEI_FOLLOW_THROUGH 0.35f

/* A rotation and a position, in model space. The legs of a gait are not scaled. */
typedef struct lopei_frame {
    lope_quat rotation;
    lope_vec3 origin;
} lopei_frame;

static lopei_frame local_frame(const lope_pose *pose, int joint) {
    lopei_frame frame = {lopei_read_quat(lopei_rotation_in(pose, joint)),
                         lopei_read_vec3(lopei_translation_in(pose, joint))};
    return frame;
}

static lopei_frame placed_in(lopei_frame above, lopei_frame frame) {
    frame.rotation = lopei_quat_mul(above.rotation, frame.rotation);
    frame.origin = lopei_add(above.origin, lopei_rotate(above.rotation, frame.origin));
    return frame;
}

/* Where a joint is in the space of `top`: one of its ancestors, or LOPE_NONE for model space. */
static lopei_frame frame_under(const lope_pose *pose, int joint, int top) {
    lopei_frame frame = local_frame(pose, joint);
    while ((joint = pose->character->parents[joint]) > top)
        frame = placed_in(local_frame(pose, joint), frame);
    return frame;
}

static lopei_frame frame_of(const lope_pose *pose, int joint) {
    return frame_under(pose, joint, LOPE_NONE);
}

static lope_vec3 seen_from(lopei_frame frame, lope_vec3 point) {
    return lopei_rotate(lopei_inverse(frame.rotation), lopei_sub(point, frame.origin));
}

void lopei_measure_leg(const lopei_gait *gait, const lope_pose *idle, lopei_leg *leg) {
    lope_pose pose = *idle;
    lopei_frame knee = frame_of(idle, leg->knee), ankle = frame_of(idle, leg->ankle);
    leg->idle.rotation = ankle.rotation;
    leg->idle.translation = ankle.origin;
    leg->shin = seen_from(knee, ankle.origin);
    leg->length =
        lopei_length(leg->shin) + lopei_length(frame_under(idle, leg->knee, leg->hip).origin);
    lope_transform ball = lope_get_joint(idle, leg->ball);
    leg->toes = ball.rotation;
    leg->to_ball = ball.translation;
    if (leg->ball == LOPE_NONE)
        leg->to_ball =
            lopei_rotate(lopei_inverse(leg->flat),
                         lopei_v3(0, -leg->ankle_height, LOPEI_TOELESS_FOOT * leg->length));

    /* The keys show which way the knee bends, the most bent most clearly. */
    leg->hinge = lopei_v3(0, 0, 0);
    float highest = 0, mean = 0;
    for (int key = 1; key < lopei_gait_pose_count(gait); key++) {
        pose.channels += lopei_channel_count(pose.character);
        knee = frame_under(&pose, leg->knee, leg->hip);
        lope_vec3 to_hip = seen_from(knee, lopei_v3(0, 0, 0));
        leg->hinge = lopei_add(leg->hinge, lopei_cross(leg->shin, to_hip));
        if (key <= gait->key_count) {
            float height = frame_of(&pose, leg->hip).origin.y;
            highest = lopei_larger(highest, height);
            mean += height / (float)gait->key_count;
        }
    }
    leg->bounce = highest - mean;
    leg->hinge = lopei_unit(leg->hinge);
}

/* One leg of the blended pose, and where its ankle is to go. */
typedef struct lopei_reach {
    lopei_frame hip, knee, ankle;
    lopei_frame target;
    lope_quat toes;  /* the ball's local rotation at the target */
    float freedom;   /* the pose's say */
    float longest;   /* metres that the leg may stretch to */
    float clearance; /* the least height of the foot above the floor */
    float ball_height;
    lope_vec3 spot, up; /* a point of the floor under the foot, and its normal */
    float spare;        /* metres of room between its place and the middle, beyond what it needs */
    float across;    /* metres that a turn has left the foot toward the other one, from its place */
    float overshoot; /* metres that the body has gone since the foot left, or will until it lands */
} lopei_reach;

/* Radians, positive with the heel up. */
static float pitch_of_foot(const lope_foot *foot, const lopei_stance *stance) {
    if (foot->planted)
        return lopei_stance_pitch(stance, foot->progress);
    float rate = 2 * stance->leaving / ((1 - LOPEI_FLAT_UNTIL) * stance->share);
    float rise = rate * (1 - stance->share) * foot->progress;
    rise /= 1 + fabsf(rise) / LOPEI_FOLLOW_THROUGH;
    return lopei_between(stance->leaving + rise, stance->landing, lopei_ease(foot->progress));
}

/* The ankle of a foot that rolls on the spot where the walker has it: about the ankle while the
 * toes are up, and about the ball, with the toes flat, while the heel is. */
static void roll_foot(const lope_walker *walker, const lopei_pace *pace, int index,
                      lopei_reach *reach) {
    const lopei_leg *leg = &walker->character->gait->legs[index];
    const lope_foot *foot = &walker->feet[index];
    lopei_stance stance = lopei_stance_at(walker->character->gait, pace, index);
    lope_quat flat = lopei_quat_mix(leg->flat, leg->idle.rotation, pace->idle);
    float pitch = pitch_of_foot(foot, &stance);
    lope_quat rolled = lopei_quat_mul(lopei_about(lopei_v3(1, 0, 0), pitch), flat);
    lope_vec3 to_ball = lopei_rotate(flat, leg->to_ball);
    lope_vec3 ankle = {0, lopei_between(leg->ankle_height, leg->idle.translation.y, pace->idle), 0};
    reach->ball_height = ankle.y + to_ball.y;
    reach->toes = leg->toes;
    if (pitch > 0) {
        ankle = lopei_add(ankle, lopei_sub(to_ball, lopei_rotate(rolled, leg->to_ball)));
        reach->toes = lopei_quat_mul(lopei_quat_mul(lopei_inverse(rolled), flat), leg->toes);
    }

    lope_quat to_model = lopei_facing(-walker->heading);
    lope_quat turn = lopei_quat_mul(to_model, foot->rotation);
    lope_vec3 spot = lopei_rotate(to_model, lopei_sub(foot->position, walker->position));
    float u = foot->planted ? 0 : foot->progress;
    /* A short step lifts less, so that a last adjustment is no stamp. */
    float lift = LOPEI_CLEARANCE * walker->character->height, v = 1 - u;
    float arch = 4 * u * v * (1 + v * v * v); /* it leaves promptly, and lands more gently */
    reach->clearance = arch * lift * foot->length / (foot->length + 2 * lift);
    reach->spot = spot;
    reach->up = lopei_rotate(turn, lopei_v3(0, 1, 0));
    reach->spare = lopei_larger(0, -lopei_inward(index) * stance.x - LOPEI_LEG_ROOM * leg->length);
    reach->across = lopei_inward(index) * (spot.x - stance.x);
    reach->overshoot = (u < 0.5f ? -u : 1 - u) * (1 - stance.share) * pace->stride;
    reach->freedom = lopei_ease(u / LOPEI_HANDOVER) * lopei_ease((1 - u) / LOPEI_HANDOVER);
    reach->target.rotation = lopei_quat_mul(turn, rolled);
    reach->target.origin = lopei_add(spot, lopei_rotate(turn, ankle));
    reach->target.origin.y += reach->clearance;
}

static void find_reach(const lope_pose *pose, const lopei_leg *leg, float straightest,
                       lopei_reach *reach) {
    reach->hip = frame_of(pose, leg->hip);
    reach->knee = placed_in(reach->hip, frame_under(pose, leg->knee, leg->hip));
    if (leg->attached) {
        reach->ankle = placed_in(reach->knee, frame_under(pose, leg->ankle, leg->knee));
    } else { /* between keys, a loose foot drifts off the end of the shin */
        reach->ankle = frame_of(pose, leg->ankle);
        reach->ankle.origin =
            lopei_add(reach->knee.origin, lopei_rotate(reach->knee.rotation, leg->shin));
    }
    float straight = lopei_length(lopei_sub(reach->knee.origin, reach->hip.origin)) +
                     lopei_length(lopei_sub(reach->ankle.origin, reach->knee.origin));
    reach->longest = straightest * straight;
}

/* How far the hips must sink for a leg to reach; negative if it has length to spare. A leg in the
 * air need not reach, but the hips cannot let go of it at once, nor catch it at the last moment:
 * for a while they allow for it as it left the ground, or as it will land. */
static float sinking_for(const lopei_reach *reach) {
    lope_vec3 gap = lopei_sub(reach->hip.origin, reach->target.origin);
    gap.y += reach->clearance;
    gap.z += reach->overshoot;
    float square = reach->longest * reach->longest;
    float sinking = gap.y - sqrtf(lopei_larger(square - gap.x * gap.x - gap.z * gap.z, square / 2));
    return lopei_between(sinking, -LOPEI_SLACK_ALOFT * reach->longest, reach->freedom);
}

/* How bent a leg is when it spans `gap`: the sine of half the knee's angle, near enough. With some
 * `softness` it never quite straightens, however wide the gap. */
static float bend_for(lope_vec3 gap, float longest, float softness) {
    float slack = 1 - lopei_dot(gap, gap) / (longest * longest);
    return sqrtf(lopei_clamp((slack + sqrtf(slack * slack + softness * softness)) / 2, 0, 1));
}

/* Metres. In a turn the body passes over a planted foot, and the lifted one must go round that. */
static float detour_of(const lopei_reach *reach, const lopei_reach *other, float say) {
    float width = LOPEI_EASING_ASIDE * reach->longest;
    float taken = (1 - other->freedom) * other->across + (1 - say) * reach->across;
    return reach->freedom * lopei_ramp(taken - reach->spare - width, width);
}

/* Moves a lifted foot's target toward the pose's own foot. What blends is the leg's direction and
 * its bend: a straight line between two ankles would pull the knee through a snap. */
static void free_foot(const lope_pose *pose, const lopei_leg *leg, float say, float aside,
                      lopei_reach *reach) {
    lope_vec3 held = lopei_sub(reach->target.origin, reach->hip.origin);
    lope_vec3 free = lopei_sub(reach->ankle.origin, reach->hip.origin);
    free.y += reach->spot.y;
    float aloft = lopei_smaller(1, 3 * reach->freedom);
    /* Just off the ground the foot trails or leads further than the leg is long. The knee heeds
     * less and less of that, so that it stops straightening before it locks. */
    lope_vec3 felt = held;
    felt.z -= (1 - reach->freedom) * reach->overshoot * fabsf(reach->overshoot) /
              (fabsf(reach->overshoot) + LOPEI_TRAILING * leg->length);
    float bend = lopei_between(bend_for(felt, reach->longest, reach->clearance / reach->longest),
                               bend_for(free, reach->longest, 0), say);
    lope_vec3 direction = lopei_lerp(held, free, say);
    direction.x += aside;
    direction = lopei_unit(direction);
    lopei_frame *target = &reach->target;
    target->origin = lopei_add(reach->hip.origin,
                               lopei_scale(direction, reach->longest * sqrtf(1 - bend * bend)));
    target->rotation = lopei_quat_mix(target->rotation, reach->ankle.rotation, say);
    reach->toes = lopei_quat_mix(reach->toes, lope_get_joint(pose, leg->ball).rotation, say);

    /* A few keys cannot promise that the foot clears the floor. Toes are half as long as it is. */
    lope_quat toes =
        lopei_quat_mul(target->rotation, lopei_quat_mul(reach->toes, lopei_inverse(leg->toes)));
    lope_quat tilt = lopei_quat_mul(toes, lopei_inverse(leg->flat));
    lope_vec3 to_tip = lopei_rotate(tilt, lopei_v3(0, 0, lopei_length(leg->to_ball) / 2));
    lope_vec3 to_ball = lopei_rotate(target->rotation, leg->to_ball);
    float tip = lopei_dot(reach->up, to_tip);
    float ball = lopei_dot(reach->up, to_ball) - reach->ball_height;
    float lowest = lopei_larger(leg->ankle_height, -ball - lopei_smaller(tip, 0));
    float height = lopei_dot(reach->up, lopei_sub(target->origin, reach->spot));
    float shortfall = reach->clearance + lowest - height;
    target->origin.y += aloft * lopei_ramp(shortfall, reach->clearance / 2 + LOPEI_TINY);
}

/* Turns a joint in its own space. */
static void turn_joint(lope_pose *pose, int joint, lope_quat turn) {
    float *rotation = lopei_rotation_in(pose, joint);
    lopei_write_quat(rotation, lopei_quat_mul(lopei_read_quat(rotation), turn));
}

/* The turn about the hinge that makes a thigh and a shin span this distance, squared. Their dot
 * product is a constant plus c cos + d sin of that turn, which is solved for it. */
static lope_quat bend_knee(lope_vec3 thigh, lope_vec3 shin, lope_vec3 hinge, float span) {
    float along = lopei_dot(thigh, hinge) * lopei_dot(shin, hinge);
    float c = lopei_dot(thigh, shin) - along, d = lopei_dot(thigh, lopei_cross(hinge, shin));
    float size = sqrtf(c * c + d * d);
    float wanted = (span - lopei_dot(thigh, thigh) - lopei_dot(shin, shin)) / 2 - along;
    wanted = lopei_clamp(wanted, -0.95f * size, size); /* no knee folds flat */
    float across = sqrtf(size * size - wanted * wanted);
    return lopei_quat_of(lopei_scale(hinge, d * wanted + c * across),
                         size * size + c * wanted - d * across + LOPEI_TINY);
}

static void solve_leg(lope_pose *pose, const lopei_leg *leg, const lopei_reach *reach) {
    /* The knee bends in its own space, and then the whole leg swings in the hip's. */
    lope_vec3 to_hip = seen_from(reach->knee, reach->hip.origin);
    lope_vec3 gap = seen_from(reach->hip, reach->target.origin);
    lope_vec3 shin = seen_from(reach->knee, reach->ankle.origin);
    lope_quat bend = bend_knee(lopei_scale(to_hip, -1), shin, leg->hinge,
                               lopei_smaller(lopei_dot(gap, gap), reach->longest * reach->longest));
    turn_joint(pose, leg->knee, bend);
    lopei_frame end = {{0, 0, 0, 1}, shin};
    if (leg->attached)
        end = frame_under(pose, leg->ankle, leg->knee);
    end = placed_in(frame_under(pose, leg->knee, leg->hip), end);
    lope_quat swing = lopei_arc(end.origin, gap);
    turn_joint(pose, leg->hip, swing);

    lopei_frame hip = {lopei_quat_mul(reach->hip.rotation, swing), reach->hip.origin};
    end = placed_in(hip, end);
    if (!leg->attached) { /* a loose foot is carried to the end of the shin */
        int parent = pose->character->parents[leg->ankle];
        lopei_write_vec3(lopei_translation_in(pose, leg->ankle),
                         parent == LOPE_NONE ? end.origin
                                             : seen_from(frame_of(pose, parent), end.origin));
        end.rotation = frame_of(pose, leg->ankle).rotation;
    }
    turn_joint(pose, leg->ankle,
               lopei_quat_mul(lopei_inverse(end.rotation), reach->target.rotation));
    if (leg->ball != LOPE_NONE)
        lopei_write_quat(lopei_rotation_in(pose, leg->ball), reach->toes);
}

/* Metres that the hips are carried below the blend's, whatever the feet need. */
static float crouch_of(const lope_walker *walker, const lopei_pace *pace) {
    const lopei_gait *gait = walker->character->gait;
    float lean = lopei_length(lopei_v3(walker->pitch.value, 0, walker->roll.value));
    /* A walk is highest in mid-stance and a run lowest, so half way between the two they would
     * glide. A jog gets a run's bounce back. */
    bool from_walk = gait->foot_count == 2 && gait->cycles[pace->slower].stances->share > 0.5f;
    float bounce = from_walk ? LOPEI_JOG_BOUNCE * (0.5f + lopei_cosine(2 * walker->phase)) : 0;
    float jog = 4 * pace->t * (1 - pace->t) * (LOPEI_JOG_SINKING + bounce);
    /* Short steps do not dip as long ones do, but they rise as high: a stroll is no crouch. */
    float stroll = (1 - pace->vigour) * (1 - pace->idle) * gait->legs->bounce;
    return gait->legs->length * (LOPEI_CROUCH * lean + jog) - stroll + walker->dip.value;
}

void lopei_lock_feet(const lope_walker *walker, const lopei_pace *pace, lope_pose *pose) {
    const lopei_gait *gait = walker->character->gait;
    lopei_reach reaches[LOPE_MAX_FEET];
    float length = gait->legs->length, sinking = crouch_of(walker, pace);
    float straightest = LOPEI_STRAIGHTEST - LOPEI_SPARE_LENGTH * lopei_smaller(walker->blend, 2);
    for (int i = 0; i < gait->foot_count; i++) {
        find_reach(pose, &gait->legs[i], straightest, &reaches[i]);
        roll_foot(walker, pace, i, &reaches[i]);
        sinking += lopei_ramp(sinking_for(&reaches[i]) - sinking, LOPEI_EASING_IN * length);
    }
    sinking = lopei_smaller(sinking, LOPEI_DEEPEST_SINKING * length);
    lopei_move_roots(pose, lopei_identity().rotation, lopei_v3(0, -sinking, 0));
    for (int i = 0; i < gait->foot_count; i++) {
        lopei_reach *reach = &reaches[i];
        reach->hip.origin.y -= sinking;
        reach->knee.origin.y -= sinking;
        reach->ankle.origin.y -= sinking;
        if (reach->freedom > 0) {
            /* A stroll's pose is shrunk, and a standing one takes no steps: they have less say. */
            float say = reach->freedom * pace->vigour * (1 - pace->idle);
            float aside = -lopei_inward(i) * detour_of(reach, &reaches[i ^ 1], say);
            free_foot(pose, &gait->legs[i], say, aside, reach);
        }
        solve_leg(pose, &gait->legs[i], reach);
    }
}
