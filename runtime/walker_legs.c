/* Foot locking: decides where each ankle must be, and bends the leg to put it there.
 *
 * On the ground the walker has the say. In the air that passes to the blended pose, which knows how
 * this character kicks and folds a leg, and comes back in time for the landing. */
#include "walker.h"

/* The share of a swing, at each end, in which the say changes hands. */
#define LOPE_HANDOVER 0.25f
/* The share of the character's height that a foot lifts at the least, in a full step. */
#define LOPE_CLEARANCE 0.022f
/* In leg lengths. */
#define LOPE_STRAIGHTEST 0.998f   /* any straighter, and the knee snaps */
#define LOPE_SPARE_LENGTH 0.006f  /* and less by this for a walk, and again for a run */
#define LOPE_JOG_SINKING 0.012f   /* a blend of two cycles reaches less well than either */
#define LOPE_JOG_BOUNCE 0.018f    /* up and down */
#define LOPE_DEEPEST_SINKING 0.5f /* the hips follow a foot no further down */
#define LOPE_TOELESS_FOOT 0.12f   /* how long a foot with no ball joint is taken to be */
#define LOPE_TRAILING 0.3f        /* a foot this far past the end of its stance half counts */
#define LOPE_SLACK_ALOFT 0.06f    /* what a leg high in the air counts as having to spare */
#define LOPE_EASING_IN 0.006f     /* the hips start to sink this long before they must */
#define LOPE_EASING_ASIDE 0.02f   /* a detour starts gently, over twice this */
#define LOPE_LEG_ROOM 0.15f       /* a foot further than this from the middle has room to spare */
#define LOPE_CROUCH 0.2f          /* for each radian of lean */
/* Radians that a heel goes on rising after the foot has left. */
#define LOPE_FOLLOW_THROUGH 0.35f

/* A rotation and a position, in model space. The legs of a gait are not scaled. */
typedef struct lope_frame {
    lope_quat rotation;
    lope_vec3 origin;
} lope_frame;

static lope_frame local_frame(const lope_pose *pose, int joint) {
    lope_frame frame = {lope_read_quat(lope_rotation_in(pose, joint)),
                        lope_read_vec3(lope_translation_in(pose, joint))};
    return frame;
}

static lope_frame placed_in(lope_frame above, lope_frame frame) {
    frame.rotation = lope_quat_mul(above.rotation, frame.rotation);
    frame.origin = lope_add(above.origin, lope_rotate(above.rotation, frame.origin));
    return frame;
}

/* Where a joint is in the space of `top`: one of its ancestors, or LOPE_NONE for model space. */
static lope_frame frame_under(const lope_pose *pose, int joint, int top) {
    lope_frame frame = local_frame(pose, joint);
    while ((joint = pose->character->parents[joint]) > top)
        frame = placed_in(local_frame(pose, joint), frame);
    return frame;
}

static lope_frame frame_of(const lope_pose *pose, int joint) {
    return frame_under(pose, joint, LOPE_NONE);
}

static lope_vec3 seen_from(lope_frame frame, lope_vec3 point) {
    return lope_rotate(lope_inverse(frame.rotation), lope_sub(point, frame.origin));
}

void lope_measure_leg(const lope_gait *gait, const lope_pose *idle, lope_leg *leg) {
    lope_pose pose = *idle;
    lope_frame knee = frame_of(idle, leg->knee), ankle = frame_of(idle, leg->ankle);
    leg->idle.rotation = ankle.rotation;
    leg->idle.translation = ankle.origin;
    leg->shin = seen_from(knee, ankle.origin);
    leg->length =
        lope_length(leg->shin) + lope_length(frame_under(idle, leg->knee, leg->hip).origin);
    lope_transform ball = lope_get_joint(idle, leg->ball);
    leg->toes = ball.rotation;
    leg->to_ball = ball.translation;
    if (leg->ball == LOPE_NONE)
        leg->to_ball = lope_rotate(lope_inverse(leg->flat),
                                   lope_v3(0, -leg->ankle_height, LOPE_TOELESS_FOOT * leg->length));

    /* The keys show which way the knee bends, the most bent most clearly. */
    leg->hinge = lope_v3(0, 0, 0);
    float highest = 0, mean = 0;
    for (int key = 1; key < lope_gait_pose_count(gait); key++) {
        pose.channels += lope_channel_count(pose.character);
        knee = frame_under(&pose, leg->knee, leg->hip);
        lope_vec3 to_hip = seen_from(knee, lope_v3(0, 0, 0));
        leg->hinge = lope_add(leg->hinge, lope_cross(leg->shin, to_hip));
        if (key <= gait->key_count) {
            float height = frame_of(&pose, leg->hip).origin.y;
            highest = lope_larger(highest, height);
            mean += height / (float)gait->key_count;
        }
    }
    leg->bounce = highest - mean;
    leg->hinge = lope_unit(leg->hinge);
}

/* One leg of the blended pose, and where its ankle is to go. */
typedef struct lope_reach {
    lope_frame hip, knee, ankle;
    lope_frame target;
    lope_quat toes;  /* the ball's local rotation at the target */
    float freedom;   /* the pose's say */
    float longest;   /* metres that the leg may stretch to */
    float clearance; /* the least height of the foot above the floor */
    float ball_height;
    lope_vec3 spot, up; /* a point of the floor under the foot, and its normal */
    float spare;        /* metres of room between its place and the middle, beyond what it needs */
    float across;    /* metres that a turn has left the foot toward the other one, from its place */
    float overshoot; /* metres that the body has gone since the foot left, or will until it lands */
} lope_reach;

/* Radians, positive with the heel up. */
static float pitch_of_foot(const lope_foot *foot, const lope_stance *stance) {
    if (foot->planted)
        return lope_stance_pitch(stance, foot->progress);
    float rate = 2 * stance->leaving / ((1 - LOPE_FLAT_UNTIL) * stance->share);
    float rise = rate * (1 - stance->share) * foot->progress;
    rise /= 1 + fabsf(rise) / LOPE_FOLLOW_THROUGH;
    return lope_between(stance->leaving + rise, stance->landing, lope_ease(foot->progress));
}

/* The ankle of a foot that rolls on the spot where the walker has it: about the ankle while the
 * toes are up, and about the ball, with the toes flat, while the heel is. */
static void roll_foot(const lope_walker *walker, const lope_pace *pace, int index,
                      lope_reach *reach) {
    const lope_leg *leg = &walker->character->gait->legs[index];
    const lope_foot *foot = &walker->feet[index];
    lope_stance stance = lope_stance_at(walker->character->gait, pace, index);
    lope_quat flat = lope_quat_mix(leg->flat, leg->idle.rotation, pace->idle);
    float pitch = pitch_of_foot(foot, &stance);
    lope_quat rolled = lope_quat_mul(lope_about(lope_v3(1, 0, 0), pitch), flat);
    lope_vec3 to_ball = lope_rotate(flat, leg->to_ball);
    lope_vec3 ankle = {0, lope_between(leg->ankle_height, leg->idle.translation.y, pace->idle), 0};
    reach->ball_height = ankle.y + to_ball.y;
    reach->toes = leg->toes;
    if (pitch > 0) {
        ankle = lope_add(ankle, lope_sub(to_ball, lope_rotate(rolled, leg->to_ball)));
        reach->toes = lope_quat_mul(lope_quat_mul(lope_inverse(rolled), flat), leg->toes);
    }

    lope_quat to_model = lope_facing(-walker->heading);
    lope_quat turn = lope_quat_mul(to_model, foot->rotation);
    lope_vec3 spot = lope_rotate(to_model, lope_sub(foot->position, walker->position));
    float u = foot->planted ? 0 : foot->progress;
    /* A short step lifts less, so that a last adjustment is no stamp. */
    float lift = LOPE_CLEARANCE * walker->character->height, v = 1 - u;
    float arch = 4 * u * v * (1 + v * v * v); /* it leaves promptly, and lands more gently */
    reach->clearance = arch * lift * foot->length / (foot->length + 2 * lift);
    reach->spot = spot;
    reach->up = lope_rotate(turn, lope_v3(0, 1, 0));
    reach->spare = lope_larger(0, -lope_inward(index) * stance.x - LOPE_LEG_ROOM * leg->length);
    reach->across = lope_inward(index) * (spot.x - stance.x);
    reach->overshoot = (u < 0.5f ? -u : 1 - u) * (1 - stance.share) * pace->stride;
    reach->freedom = lope_ease(u / LOPE_HANDOVER) * lope_ease((1 - u) / LOPE_HANDOVER);
    reach->target.rotation = lope_quat_mul(turn, rolled);
    reach->target.origin = lope_add(spot, lope_rotate(turn, ankle));
    reach->target.origin.y += reach->clearance;
}

static void find_reach(const lope_pose *pose, const lope_leg *leg, float straightest,
                       lope_reach *reach) {
    reach->hip = frame_of(pose, leg->hip);
    reach->knee = placed_in(reach->hip, frame_under(pose, leg->knee, leg->hip));
    if (leg->attached) {
        reach->ankle = placed_in(reach->knee, frame_under(pose, leg->ankle, leg->knee));
    } else { /* between keys, a loose foot drifts off the end of the shin */
        reach->ankle = frame_of(pose, leg->ankle);
        reach->ankle.origin =
            lope_add(reach->knee.origin, lope_rotate(reach->knee.rotation, leg->shin));
    }
    float straight = lope_length(lope_sub(reach->knee.origin, reach->hip.origin)) +
                     lope_length(lope_sub(reach->ankle.origin, reach->knee.origin));
    reach->longest = straightest * straight;
}

/* How far the hips must sink for a leg to reach; negative if it has length to spare. A leg in the
 * air need not reach, but the hips cannot let go of it at once, nor catch it at the last moment:
 * for a while they allow for it as it left the ground, or as it will land. */
static float sinking_for(const lope_reach *reach) {
    lope_vec3 gap = lope_sub(reach->hip.origin, reach->target.origin);
    gap.y += reach->clearance;
    gap.z += reach->overshoot;
    float square = reach->longest * reach->longest;
    float sinking = gap.y - sqrtf(lope_larger(square - gap.x * gap.x - gap.z * gap.z, square / 2));
    return lope_between(sinking, -LOPE_SLACK_ALOFT * reach->longest, reach->freedom);
}

/* How bent a leg is when it spans `gap`: the sine of half the knee's angle, near enough. With some
 * `softness` it never quite straightens, however wide the gap. */
static float bend_for(lope_vec3 gap, float longest, float softness) {
    float slack = 1 - lope_dot(gap, gap) / (longest * longest);
    return sqrtf(lope_clamp((slack + sqrtf(slack * slack + softness * softness)) / 2, 0, 1));
}

/* Metres. In a turn the body passes over a planted foot, and the lifted one must go round that. */
static float detour_of(const lope_reach *reach, const lope_reach *other, float say) {
    float width = LOPE_EASING_ASIDE * reach->longest;
    float taken = (1 - other->freedom) * other->across + (1 - say) * reach->across;
    return reach->freedom * lope_ramp(taken - reach->spare - width, width);
}

/* Moves a lifted foot's target toward the pose's own foot. What blends is the leg's direction and
 * its bend: a straight line between two ankles would pull the knee through a snap. */
static void free_foot(const lope_pose *pose, const lope_leg *leg, float say, float aside,
                      lope_reach *reach) {
    lope_vec3 held = lope_sub(reach->target.origin, reach->hip.origin);
    lope_vec3 free = lope_sub(reach->ankle.origin, reach->hip.origin);
    free.y += reach->spot.y;
    float aloft = lope_smaller(1, 3 * reach->freedom);
    /* Just off the ground the foot trails or leads further than the leg is long. The knee heeds
     * less and less of that, so that it stops straightening before it locks. */
    lope_vec3 felt = held;
    felt.z -= (1 - reach->freedom) * reach->overshoot * fabsf(reach->overshoot) /
              (fabsf(reach->overshoot) + LOPE_TRAILING * leg->length);
    float bend = lope_between(bend_for(felt, reach->longest, reach->clearance / reach->longest),
                              bend_for(free, reach->longest, 0), say);
    lope_vec3 direction = lope_lerp(held, free, say);
    direction.x += aside;
    direction = lope_unit(direction);
    lope_frame *target = &reach->target;
    target->origin =
        lope_add(reach->hip.origin, lope_scale(direction, reach->longest * sqrtf(1 - bend * bend)));
    target->rotation = lope_quat_mix(target->rotation, reach->ankle.rotation, say);
    reach->toes = lope_quat_mix(reach->toes, lope_get_joint(pose, leg->ball).rotation, say);

    /* A few keys cannot promise that the foot clears the floor. Toes are half as long as it is. */
    lope_quat toes =
        lope_quat_mul(target->rotation, lope_quat_mul(reach->toes, lope_inverse(leg->toes)));
    lope_quat tilt = lope_quat_mul(toes, lope_inverse(leg->flat));
    lope_vec3 to_tip = lope_rotate(tilt, lope_v3(0, 0, lope_length(leg->to_ball) / 2));
    lope_vec3 to_ball = lope_rotate(target->rotation, leg->to_ball);
    float tip = lope_dot(reach->up, to_tip);
    float ball = lope_dot(reach->up, to_ball) - reach->ball_height;
    float lowest = lope_larger(leg->ankle_height, -ball - lope_smaller(tip, 0));
    float height = lope_dot(reach->up, lope_sub(target->origin, reach->spot));
    float shortfall = reach->clearance + lowest - height;
    target->origin.y += aloft * lope_ramp(shortfall, reach->clearance / 2 + LOPE_TINY);
}

/* Turns a joint in its own space. */
static void turn_joint(lope_pose *pose, int joint, lope_quat turn) {
    float *rotation = lope_rotation_in(pose, joint);
    lope_write_quat(rotation, lope_quat_mul(lope_read_quat(rotation), turn));
}

/* The turn about the hinge that makes a thigh and a shin span this distance, squared. Their dot
 * product is a constant plus c cos + d sin of that turn, which is solved for it. */
static lope_quat bend_knee(lope_vec3 thigh, lope_vec3 shin, lope_vec3 hinge, float span) {
    float along = lope_dot(thigh, hinge) * lope_dot(shin, hinge);
    float c = lope_dot(thigh, shin) - along, d = lope_dot(thigh, lope_cross(hinge, shin));
    float size = sqrtf(c * c + d * d);
    float wanted = (span - lope_dot(thigh, thigh) - lope_dot(shin, shin)) / 2 - along;
    wanted = lope_clamp(wanted, -0.95f * size, size); /* no knee folds flat */
    float across = sqrtf(size * size - wanted * wanted);
    return lope_quat_of(lope_scale(hinge, d * wanted + c * across),
                        size * size + c * wanted - d * across + LOPE_TINY);
}

static void solve_leg(lope_pose *pose, const lope_leg *leg, const lope_reach *reach) {
    /* The knee bends in its own space, and then the whole leg swings in the hip's. */
    lope_vec3 to_hip = seen_from(reach->knee, reach->hip.origin);
    lope_vec3 gap = seen_from(reach->hip, reach->target.origin);
    lope_vec3 shin = seen_from(reach->knee, reach->ankle.origin);
    lope_quat bend = bend_knee(lope_scale(to_hip, -1), shin, leg->hinge,
                               lope_smaller(lope_dot(gap, gap), reach->longest * reach->longest));
    turn_joint(pose, leg->knee, bend);
    lope_frame end = {{0, 0, 0, 1}, shin};
    if (leg->attached)
        end = frame_under(pose, leg->ankle, leg->knee);
    end = placed_in(frame_under(pose, leg->knee, leg->hip), end);
    lope_quat swing = lope_arc(end.origin, gap);
    turn_joint(pose, leg->hip, swing);

    lope_frame hip = {lope_quat_mul(reach->hip.rotation, swing), reach->hip.origin};
    end = placed_in(hip, end);
    if (!leg->attached) { /* a loose foot is carried to the end of the shin */
        int parent = pose->character->parents[leg->ankle];
        lope_write_vec3(lope_translation_in(pose, leg->ankle),
                        parent == LOPE_NONE ? end.origin
                                            : seen_from(frame_of(pose, parent), end.origin));
        end.rotation = frame_of(pose, leg->ankle).rotation;
    }
    turn_joint(pose, leg->ankle, lope_quat_mul(lope_inverse(end.rotation), reach->target.rotation));
    if (leg->ball != LOPE_NONE)
        lope_write_quat(lope_rotation_in(pose, leg->ball), reach->toes);
}

/* Metres that the hips are carried below the blend's, whatever the feet need. */
static float crouch_of(const lope_walker *walker, const lope_pace *pace) {
    const lope_gait *gait = walker->character->gait;
    float lean = lope_length(lope_v3(walker->pitch.value, 0, walker->roll.value));
    /* A walk is highest in mid-stance and a run lowest, so half way between the two they would
     * glide. A jog gets a run's bounce back. */
    bool from_walk = gait->foot_count == 2 && gait->cycles[pace->slower].stances->share > 0.5f;
    float bounce = from_walk ? LOPE_JOG_BOUNCE * (0.5f + lope_cosine(2 * walker->phase)) : 0;
    float jog = 4 * pace->t * (1 - pace->t) * (LOPE_JOG_SINKING + bounce);
    /* Short steps do not dip as long ones do, but they rise as high: a stroll is no crouch. */
    float stroll = (1 - pace->vigour) * (1 - pace->idle) * gait->legs->bounce;
    return gait->legs->length * (LOPE_CROUCH * lean + jog) - stroll + walker->dip.value;
}

void lope_lock_feet(const lope_walker *walker, const lope_pace *pace, lope_pose *pose) {
    const lope_gait *gait = walker->character->gait;
    lope_reach reaches[LOPE_MAX_FEET];
    float length = gait->legs->length, sinking = crouch_of(walker, pace);
    float straightest = LOPE_STRAIGHTEST - LOPE_SPARE_LENGTH * lope_smaller(walker->blend, 2);
    for (int i = 0; i < gait->foot_count; i++) {
        find_reach(pose, &gait->legs[i], straightest, &reaches[i]);
        roll_foot(walker, pace, i, &reaches[i]);
        sinking += lope_ramp(sinking_for(&reaches[i]) - sinking, LOPE_EASING_IN * length);
    }
    sinking = lope_smaller(sinking, LOPE_DEEPEST_SINKING * length);
    lope_move_roots(pose, lope_identity().rotation, lope_v3(0, -sinking, 0));
    for (int i = 0; i < gait->foot_count; i++) {
        lope_reach *reach = &reaches[i];
        reach->hip.origin.y -= sinking;
        reach->knee.origin.y -= sinking;
        reach->ankle.origin.y -= sinking;
        if (reach->freedom > 0) {
            /* A stroll's pose is shrunk, and a standing one takes no steps: they have less say. */
            float say = reach->freedom * pace->vigour * (1 - pace->idle);
            float aside = -lope_inward(i) * detour_of(reach, &reaches[i ^ 1], say);
            free_foot(pose, &gait->legs[i], say, aside, reach);
        }
        solve_leg(pose, &gait->legs[i], reach);
    }
}
