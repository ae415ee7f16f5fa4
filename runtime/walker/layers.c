/* Starts, fades and ends the clips on a walker's layers. */
#include "walker/layers.h"

#include "rig/guard.h"
#include "rig/joints.h"
#include "walker/gait.h"

#define LOPEI_DEFAULT_FADE 0.2f /* seconds */
#define LOPEI_MAX_RATE 1000.0f  /* it only keeps the arithmetic finite */

static float duration_of_clip(const lope_character *character, int clip) {
    return (float)lopei_interval_count(&character->clips[clip]) / character->clips[clip].fps;
}

static bool is_whole_body(const lope_walker *walker, const lopei_playing *playing) {
    int hips = walker->internal.body.hips;
    return !playing->additive && lopei_is_under(walker->internal.character, hips, playing->branch);
}

static bool drives_walker(const lope_walker *walker, const lopei_playing *playing) {
    return is_whole_body(walker, playing) && !playing->in_place;
}

static float faded_weight(const lopei_playing *playing) {
    return playing->weight * lopei_smoothstep(playing->ramp);
}

/* Later clips on its layer will each take their share of the result. It is weighted up by that
 * much, so that the gait does not show through a cross-fade. */
float lopei_playing_weight(const lope_walker *walker, int index) {
    const lopei_walker_state *state = &walker->internal;
    const lopei_playing *playing = &state->playing[index];
    float weight = faded_weight(playing), left = 1;
    for (const lopei_playing *later = playing + 1; later < state->playing + state->playing_count;
         later++)
        if (later->layer == playing->layer && !later->additive && !playing->additive &&
            lopei_is_under(state->character, playing->branch, later->branch))
            left -= faded_weight(later);
    return weight > 0 ? weight / lopei_max(left, weight) : 0;
}

int lopei_playing_how(const lopei_playing *playing) {
    return (playing->repeat == LOPE_PLAY_LOOP ? LOPE_LOOP : LOPE_HOLD) | LOPE_IN_PLACE |
           LOPE_FACE_AS_GAIT;
}

/* The turn is spread evenly over the clip. The pose makes up the difference, so in the world it is
 * exact, and a somersault on the way does no harm. */
float lopei_turn_by(const lope_character *character, const lopei_playing *playing, double time) {
    if (playing->turn == 0)
        return 0;
    double loops = time / duration_of_clip(character, playing->clip);
    if (playing->repeat == LOPE_PLAY_LOOP && fabs(loops) < LOPEI_MAX_INPUT)
        loops -= (double)((int64_t)loops - (loops < 0));
    return playing->turn * lopei_clamp((float)loops, 0, 1);
}

/* The heading of the hips' left-right axis in a frame of a clip, in radians. */
static float hips_heading(const lope_walker *walker, const lopei_clip *clip, int frame) {
    const lope_character *character = walker->internal.character;
    lope_pose bind = lopei_bind_pose(character);
    const lope_body *body = &walker->internal.body;
    lope_vec3 axis = lopei_sub(lopei_model_position(&bind, body->legs[LOPE_LEFT].upper),
                               lopei_model_position(&bind, body->legs[LOPE_RIGHT].upper));
    axis = lopei_rotate(lopei_quat_inverse(lopei_model_rotation(&bind, body->hips)), axis);
    for (int joint = body->hips; joint != LOPE_NONE; joint = character->parents[joint])
        axis = lopei_rotate(lopei_get_key(character, clip, frame, joint).rotation, axis);
    return lopei_heading_of(axis);
}

static float turn_of_clip(const lope_walker *walker, int index) {
    const lopei_clip *clip = &walker->internal.character->clips[index];
    const lope_body *body = &walker->internal.body;
    if (!clip->has_poses || clip->looping != LOPEI_LOOP_NONE || clip->frame_count < 2 ||
        body->hips == LOPE_NONE)
        return 0;
    float turn = 0; /* summed in eighths, so that it goes the way round that the clip does */
    for (int part = 0, last = clip->frame_count - 1; part < 8; part++)
        turn += lopei_wrap_radians(hips_heading(walker, clip, last * (part + 1) / 8) -
                                   hips_heading(walker, clip, last * part / 8));
    return fabsf(turn) > 0.75f * LOPEI_TURN ? lopei_wrap_radians(turn) : turn;
}

/* Its latest clip that has started; NULL if it has none. */
static const lopei_playing *current_on(const lope_walker *walker, int layer) {
    for (int i = walker->internal.playing_count - 1; i >= 0; i--)
        if (walker->internal.playing[i].layer == layer && !(walker->internal.playing[i].delay > 0))
            return &walker->internal.playing[i];
    return NULL;
}

static bool has_ended(const lopei_playing *playing) {
    return playing->ending && playing->ramp == 0;
}

static lope_vec3 root_displacement(const lope_walker *walker, const lopei_playing *playing,
                                   double from, double to) {
    const lope_character *character = walker->internal.character;
    lope_vec3 moved =
        lope_root_motion(character, playing->clip, from, to, lopei_playing_how(playing));
    return lopei_rotate(lopei_facing(walker->heading - lopei_turn_by(character, playing, from)),
                        moved);
}

lope_layer_info lope_walker_layer(const lope_walker *walker, int layer) {
    const double moment = 1.0 / 60;
    const lopei_playing *playing = current_on(walker, layer);
    lope_layer_info info = {LOPE_NONE, 0, 0, {0, 0, 0}};
    if (!playing || has_ended(playing))
        return info;
    info.clip = playing->clip;
    info.weight = faded_weight(playing);
    info.time = playing->time;
    info.root_velocity = lopei_scale(
        root_displacement(walker, playing, info.time, info.time + playing->rate * moment),
        (float)(1 / moment));
    return info;
}

static void publish_first_layer(lope_walker *walker) {
    const lopei_playing *playing = current_on(walker, 0);
    bool plays = playing && !has_ended(playing);
    walker->clip = plays ? playing->clip : LOPE_NONE;
    walker->clip_weight = plays ? faded_weight(playing) : 0;
    walker->clip_time = plays ? playing->time : 0;
}

/* The whole numbers up to a number, counted from wherever. */
static int64_t whole_part(double number) {
    int64_t truncated = fabs(number) < 4e15 ? (int64_t)number : 0;
    return truncated - ((double)truncated > number);
}

bool lope_walker_passed(const lope_walker *walker, int layer, double seconds) {
    const lopei_playing *playing = current_on(walker, layer);
    if (!playing || !(fabs(seconds) < LOPEI_MAX_INPUT))
        return false;
    /* An update covers its start but not its end, so that a clip's very first moment counts. */
    double sense = playing->time < playing->last_time ? -1 : 1;
    double from = sense * (seconds - playing->last_time), to = sense * (seconds - playing->time);
    double duration = duration_of_clip(walker->internal.character, playing->clip);
    if (playing->repeat == LOPE_PLAY_LOOP && duration > 0)
        return whole_part(from / duration) != whole_part(to / duration);
    return from >= 0 && to < 0 && seconds >= 0 && seconds <= duration;
}

static void remove_playing(lopei_walker_state *state, int index) {
    state->playing_count--;
    memmove(&state->playing[index], &state->playing[index + 1],
            (size_t)(state->playing_count - index) * sizeof *state->playing);
}

/* A clip that has ended stays for the rest of that update, for lope_walker_passed. */
void lopei_begin_layers(lope_walker *walker) {
    lopei_walker_state *state = &walker->internal;
    for (int i = state->playing_count - 1; i >= 0; i--) {
        state->playing[i].last_time = state->playing[i].time;
        if (has_ended(&state->playing[i]))
            remove_playing(state, i);
    }
}

static void advance_playing(const lope_character *character, lopei_playing *playing,
                            float seconds) {
    float waited = lopei_min(playing->delay, seconds);
    playing->delay -= waited;
    seconds -= waited;
    if (playing->delay > 0)
        return;
    playing->time += (double)playing->rate * seconds;
    float change = playing->fade > 0 ? seconds / playing->fade : 1;
    playing->ramp = lopei_clamp(playing->ramp + (playing->ending ? -change : change), 0, 1);
    if (playing->repeat != LOPE_PLAY_ONCE || playing->rate == 0 || playing->replaced)
        return;
    double end = playing->rate > 0 ? duration_of_clip(character, playing->clip) : 0;
    float left = (float)(end - playing->time) / playing->rate; /* seconds */
    if (left <= playing->ramp * playing->fade) {
        playing->ramp = left > 0 ? left / playing->fade : 0;
        playing->ending = true;
    }
}

static void add_root_motion(const lope_walker *walker, int index, double from, float seconds,
                            lopei_root_motion *root) {
    const lope_character *character = walker->internal.character;
    const lopei_playing *playing = &walker->internal.playing[index];
    float weight = lopei_playing_weight(walker, index), drives = playing->in_place ? 0.0f : 1.0f;
    if (drives > 0) {
        lope_vec3 velocity =
            lopei_scale(root_displacement(walker, playing, from, playing->time), 1 / seconds);
        float share = weight / (lopei_mix(root->weight, 1, weight) + LOPEI_TINY);
        root->velocity = lopei_lerp(root->velocity, velocity, share);
        float turn = lopei_turn_by(character, playing, playing->time) -
                     lopei_turn_by(character, playing, from);
        if (playing->repeat == LOPE_PLAY_LOOP && turn * playing->turn * playing->rate < 0)
            turn += playing->rate > 0 ? playing->turn : -playing->turn; /* it began another loop */
        root->turn += turn * (playing->replaced ? faded_weight(playing) : playing->weight);
    }
    root->weight = lopei_mix(root->weight, drives, weight);
    if (!playing->ending && !(playing->delay > 0))
        root->control = lopei_mix(root->control, drives, playing->weight);
}

void lopei_advance_layers(lope_walker *walker, float seconds, lopei_root_motion *root) {
    lopei_walker_state *state = &walker->internal;
    double before[LOPEI_MAX_PLAYING];
    memset(root, 0, sizeof *root);
    for (int i = 0; i < state->playing_count; i++) {
        before[i] = state->playing[i].time;
        advance_playing(state->character, &state->playing[i], seconds);
    }
    for (int i = 0; i < state->playing_count && seconds > 0; i++)
        if (is_whole_body(walker, &state->playing[i]))
            add_root_motion(walker, i, before[i], seconds, root);
    publish_first_layer(walker);
}

/* Fades out all that a layer plays. Returns the longest that any of it will take. With `together`
 * each takes the whole time, as a cross-fade needs; without, one that is half in takes half. */
static float end_layer(lope_walker *walker, int layer, float fade, bool together) {
    float longest = 0;
    for (int i = 0; i < walker->internal.playing_count; i++) {
        lopei_playing *playing = &walker->internal.playing[i];
        if (playing->layer != layer)
            continue;
        if (together) {
            playing->weight = faded_weight(playing);
            playing->ramp = playing->weight > 0 ? 1.0f : 0.0f;
        }
        playing->ending = true;
        playing->replaced |= together;
        playing->fade = fade;
        playing->ramp = fade > 0 ? playing->ramp : 0;
        longest = lopei_max(longest, playing->ramp * fade);
    }
    return longest;
}

/* Adds a clip after the others of its layer. With no room, the faintest that is ending makes way.
 */
static void add_playing(lope_walker *walker, const lopei_playing *added) {
    lopei_walker_state *state = &walker->internal;
    if (state->playing_count == LOPEI_MAX_PLAYING) {
        int faintest = 0;
        float least = 2;
        for (int i = 0; i < state->playing_count; i++) {
            if (state->playing[i].ending && faded_weight(&state->playing[i]) < least) {
                least = faded_weight(&state->playing[i]);
                faintest = i;
            }
        }
        remove_playing(state, faintest);
    }
    int at = state->playing_count++;
    for (; at > 0 && state->playing[at - 1].layer > added->layer; at--)
        state->playing[at] = state->playing[at - 1];
    state->playing[at] = *added;
    state->playing[at].ramp = added->fade > 0 ? 0.0f : 1.0f;
    state->playing[at].last_time = added->time;
}

static lopei_playing playing_of(int clip, int branch, lope_repeat repeat, float fade) {
    lopei_playing playing;
    memset(&playing, 0, sizeof playing);
    playing.clip = clip;
    playing.branch = branch;
    playing.repeat = (int)repeat;
    playing.fade = lopei_clamp(fade, 0, LOPEI_MAX_INPUT);
    playing.weight = playing.rate = 1;
    return playing;
}

/* An option's value, where 0 or NaN means its default. */
static float option_or(float value, float otherwise) {
    return lopei_usable_or(value, 0) != 0 ? value : otherwise;
}

void lope_walker_play(lope_walker *walker, int clip, const lope_play_options *options) {
    const lope_character *character = walker->internal.character;
    lope_play_options defaults;
    memset(&defaults, 0, sizeof defaults);
    options = options ? options : &defaults;
    if (!lopei_in_range(options->layer, LOPE_MAX_LAYERS))
        return;
    lopei_playing playing =
        playing_of(clip, options->branch ? options->branch : LOPE_NONE, options->repeat,
                   option_or(options->fade, LOPEI_DEFAULT_FADE));
    bool is_valid = lopei_in_range(clip, character->clip_count) &&
                    lopei_in_range(playing.branch + 1, character->joint_count + 1);
    end_layer(walker, options->layer, playing.fade, is_valid);
    if (is_valid) {
        playing.layer = options->layer;
        playing.weight = lopei_clamp(option_or(options->weight, 1), 0, 1);
        playing.rate = lopei_clamp(option_or(options->rate, 1), -LOPEI_MAX_RATE, LOPEI_MAX_RATE);
        float start = option_or(options->start, 0);
        playing.time = playing.rate > 0 ? start : duration_of_clip(character, clip) - start;
        playing.additive = options->additive;
        playing.locks_feet = options->locks_feet;
        playing.in_place = options->in_place || options->locks_feet;
        playing.turn = drives_walker(walker, &playing) ? turn_of_clip(walker, clip) : 0;
        add_playing(walker, &playing);
    }
    publish_first_layer(walker);
}

void lope_walker_stop(lope_walker *walker, int layer) {
    for (int i = 0; i < walker->internal.playing_count; i++)
        if (walker->internal.playing[i].layer == layer)
            walker->internal.playing[i].ending = true;
}

void lope_walker_adjust(lope_walker *walker, int layer, float weight, float rate) {
    const lopei_playing *current = current_on(walker, layer);
    if (!current)
        return;
    lopei_playing *playing = &walker->internal.playing[current - walker->internal.playing];
    playing->weight = lopei_clamp(lopei_usable_or(weight, playing->weight), 0, 1);
    playing->rate =
        lopei_clamp(lopei_usable_or(rate, playing->rate), -LOPEI_MAX_RATE, LOPEI_MAX_RATE);
    publish_first_layer(walker);
}

/* Drops a clip that is still waiting for the one before it to fade. */
static void cancel_waiting(lopei_walker_state *state) {
    for (int i = state->playing_count - 1; i >= 0; i--)
        if (state->playing[i].delay > 0)
            remove_playing(state, i);
}

void lope_walker_play_clip(lope_walker *walker, int clip, int how, int joint, float fade) {
    const lope_character *character = walker->internal.character;
    lopei_playing playing =
        playing_of(clip, joint, how & LOPE_LOOP ? LOPE_PLAY_LOOP : LOPE_PLAY_ONCE, fade);
    if (joint < LOPE_NONE) /* an invalid branch holds no joints */
        playing.branch = character->joint_count;
    cancel_waiting(&walker->internal);
    playing.delay = end_layer(walker, 0, playing.fade, false);
    playing.in_place = true;
    if (lopei_in_range(clip, character->clip_count))
        add_playing(walker, &playing);
    publish_first_layer(walker);
}

void lope_walker_end_clip(lope_walker *walker) {
    cancel_waiting(&walker->internal);
    lope_walker_stop(walker, 0);
}
