// A stick figure's trunk, limbs and tail.
#include "figure/stick/shapes.h"

#include "figure/hierarchy.h"
#include "figure/shades.h"

enum { POSES_SAMPLED = 64, TAIL_LINES = 4 };

#define DEFAULT_FOOT_LENGTH 0.07f // of the height, from ankle to ball, where the rig has no ball
#define STRAIGHT_COSINE 0.94f     // of 20 degrees: a joint that bends less needs no line of its own

static int line_to(StrokeSet *strokes, int from, int to, LineStyle line) {
    strokes_add_line(strokes, from, to, line);
    return to;
}

static void add_hand(StrokeSet *strokes, const StickStyle *style, int wrist, const Limb *arm) {
    LineStyle line = style->lines[HAND];
    vec3s position = bind_position(strokes, arm->end);
    vec3s along = arm->ball == NO_JOINT
                      ? glms_vec3_sub(position, bind_position(strokes, arm->lower))
                      : glms_vec3_sub(bind_position(strokes, arm->ball), position);
    position = glms_vec3_muladds(glms_vec3_normalize(along), 0.8f * line.width, position);
    strokes_add_line(strokes, wrist, strokes_add_vertex(strokes, arm->end, position), line);
}

// Finds a pose in which a foot stands flat: the bind pose, or else where its ankle is lowest.
static void seek_flat_foot(Poser *poser, const Limb *leg) {
    const Scene *scene = poser->scene;
    if (scene->has_bind_pose || !scene->clip_count)
        return;
    double best = 0;
    float lowest = INFINITY;
    for (int i = 0; i < POSES_SAMPLED; i++) {
        double frame = floor(scene->clips->frame_count * i / (double)POSES_SAMPLED);
        poser_seek(poser, scene->clips, frame);
        float height = poser_joint(poser, leg->end).y;
        if (leg->ball != NO_JOINT)
            height += poser_joint(poser, leg->ball).y;
        if (height < lowest) {
            lowest = height;
            best = frame;
        }
    }
    poser_seek(poser, scene->clips, best);
}

// A shoe lies on the floor, from under the ankle to the ball of the foot.
static void add_shoe(StrokeSet *strokes, const StickStyle *style, const Limb *leg) {
    const Scene *scene = strokes->scene;
    LineStyle line = style->lines[FOOT];
    Poser poser = poser_new(strokes->arena, scene);
    seek_flat_foot(&poser, leg);
    vec3s heel = poser_joint(&poser, leg->end);
    vec3s toe = leg->ball == NO_JOINT ? glms_vec3_muladds(scene->body.forward,
                                                          DEFAULT_FOOT_LENGTH * scene->height, heel)
                                      : poser_joint(&poser, leg->ball);
    float sole =
        scene->has_bind_pose ? segment_extreme_point(style, FOOT, toe, v3(0, -1, 0)).y : toe.y;
    toe.y = fminf(heel.y, sole + line.width / 2);
    heel.y = fmaxf(toe.y, heel.y - 0.7f * line.width); // a high heel still meets the shin

    mat4s to_bind =
        glms_mat4_mul(strokes->bind.world[leg->end], glms_mat4_inv(poser.world[leg->end]));
    int back = strokes_add_vertex(strokes, leg->end, matrix_point(to_bind, heel));
    strokes_add_line(strokes, back,
                     strokes_add_vertex(strokes, leg->end, matrix_point(to_bind, toe)), line);
}

// A quadruped stands on its toes: the bone below its wrist or hock is one more length of leg.
static void add_paw(StrokeSet *strokes, const StickStyle *style, int ankle, const Limb *limb,
                    BodySegment lower) {
    LineStyle line = {style->lines[lower].width, style->lines[lower + 1].colour};
    vec3s paw = bind_position(strokes, limb->ball == NO_JOINT ? limb->end : limb->ball);
    float sole = segment_extreme_point(style, lower + 1, paw, v3(0, -1, 0)).y;
    paw = glms_vec3_muladds(strokes->scene->body.forward, line.width / 2, paw);
    paw.y = sole + line.width / 2;
    strokes_add_line(strokes, ankle, strokes_add_vertex(strokes, limb->end, paw), line);
}

static void add_tail(StrokeSet *strokes, const StickStyle *style, int pelvis) {
    const Scene *scene = strokes->scene;
    int *chain = NEW(strokes->arena, int, scene->joint_count), count = 0;
    for (int j = style->tail; j != NO_JOINT; j = first_child(scene, j))
        chain[count++] = j;
    LineStyle line = style->lines[TAIL];
    LineStyle root = {.width = 0.6f * line.width, .colour = line.colour};
    int line_count = min_int(count, TAIL_LINES - 1), from = pelvis;
    for (int i = 1; i <= line_count; i++)
        from = line_to(strokes, from,
                       strokes_add_joint_vertex(strokes, chain[i * count / line_count - 1]),
                       i < line_count ? root : line);
    vec3s last = bind_position(strokes, chain[count - 1]);
    vec3s along =
        glms_vec3_normalize(glms_vec3_sub(last, strokes->vertices.items[pelvis].position));
    vec3s tip =
        glms_vec3_muladds(along, -line.width / 2, segment_extreme_point(style, TAIL, last, along));
    if (glms_vec3_dot(glms_vec3_sub(tip, last), along) > 0)
        strokes_add_line(strokes, from, strokes_add_vertex(strokes, chain[count - 1], tip), line);
}

// An end of a quadruped's trunk: above a pair of legs, wherever the rig has put their joint.
static RigidVertex above_legs(const StrokeSet *strokes, const StickStyle *style, int joint,
                              const Limb pair[2]) {
    vec3s between_legs = glms_vec3_center(bind_position(strokes, pair[LEFT].upper),
                                          bind_position(strokes, pair[RIGHT].upper));
    vec3s middle = bind_position(strokes, joint);
    segment_centroid(style, TRUNK, &middle);
    return (RigidVertex){joint, v3(between_legs.x, middle.y, between_legs.z)};
}

// The top of the trunk: between the shoulders, and low enough for its round end to be level with
// them.
static RigidVertex find_collar(const StrokeSet *strokes, const StickStyle *style) {
    const Body *body = &strokes->scene->body;
    const Limb *arms = body->arms;
    RigidVertex collar = {.joint = body->chest == NO_JOINT ? body->hips : body->chest};
    if (body->four_legged)
        return above_legs(strokes, style, collar.joint, arms);
    vec3s hips = bind_position(strokes, body->hips), top = bind_position(strokes, collar.joint);
    if (arms[LEFT].upper != NO_JOINT && arms[RIGHT].upper != NO_JOINT)
        top = glms_vec3_center(bind_position(strokes, arms[LEFT].upper),
                               bind_position(strokes, arms[RIGHT].upper));
    else if (body->head != NO_JOINT)
        top = glms_vec3_lerp(hips, bind_position(strokes, body->head), 0.8f);
    float drop = (style->lines[TRUNK].width - 2 * style->lines[UPPER_ARM].width) / 2;
    collar.position = glms_vec3_muladds(glms_vec3_normalize(glms_vec3_sub(hips, top)), drop, top);
    return collar;
}

static void add_neck(StrokeSet *strokes, const StickStyle *style, int collar, int head) {
    const LineStyle *lines = style->lines;
    if (strokes->scene->body.four_legged) {
        strokes_add_line(strokes, collar, head,
                         (LineStyle){0.75f * lines[HEAD].width, lines[TRUNK].colour});
        return;
    }
    // It starts at the rim of the trunk, so that it looks the same drawn before or after.
    RigidVertex base = strokes->vertices.items[collar];
    vec3s up =
        glms_vec3_normalize(glms_vec3_sub(strokes->vertices.items[head].position, base.position));
    int rim = strokes_add_vertex(strokes, base.joint,
                                 glms_vec3_muladds(up, lines[TRUNK].width / 2, base.position));
    strokes_add_line(strokes, rim, head, (LineStyle){lines[UPPER_ARM].width, lines[HEAD].colour});
}

// The bottom of the trunk, whose round end rests on a bar between the hips. Strokes are sorted
// whole, so those of different colours overlap as little as they can, or they would flicker.
static int add_pelvis(StrokeSet *strokes, const StickStyle *style, RigidVertex collar) {
    const Body *body = &strokes->scene->body;
    if (body->four_legged)
        return strokes_add_vertex(strokes, body->hips,
                                  above_legs(strokes, style, body->hips, body->legs).position);
    vec3s between_hips = glms_vec3_center(bind_position(strokes, body->legs[LEFT].upper),
                                          bind_position(strokes, body->legs[RIGHT].upper));
    float length = glms_vec3_distance(between_hips, collar.position);
    float rise = fminf(style->lines[TRUNK].width / 2, length / 2);
    vec3s up = glms_vec3_normalize(glms_vec3_sub(collar.position, between_hips));
    return strokes_add_vertex(strokes, body->hips, glms_vec3_muladds(up, rise, between_hips));
}

// One stroke, whose round ends stay within the bone. A foot or a hand of its own is drawn too.
static int add_one_bone_limb(StrokeSet *strokes, const StickStyle *style, const Limb *limb,
                             BodySegment upper) {
    LineStyle line = style->lines[upper];
    vec3s start = bind_position(strokes, limb->upper), end = bind_position(strokes, limb->end),
          centre;
    float length = glms_vec3_distance(start, end);
    bool has_extremity = segment_centroid(style, upper + 2, &centre);
    if (length > 0)
        line.width = fminf(line.width, length);
    if (!has_extremity && length > 0)
        end = glms_vec3_lerp(end, start, line.width / 2 / length);
    int root = strokes_add_joint_vertex(strokes, limb->upper);
    int tip = line_to(strokes, root, strokes_add_vertex(strokes, limb->upper, end), line);
    if (has_extremity && upper == THIGH)
        add_shoe(strokes, style, limb);
    else if (has_extremity)
        add_hand(strokes, style, tip, limb);
    return root;
}

// Lines from `vertex`, which is on the joint `top`, to `joint`, by way of each bend between them: a
// bird's leg or a spider's has more than one. Returns the vertex on `joint`.
static int add_bones_to(StrokeSet *strokes, int vertex, int top, int joint, LineStyle line) {
    const Scene *scene = strokes->scene;
    int above = scene->joints[joint].parent;
    if (above > top && joint_is_under(scene, above, top)) {
        vec3s bend = bind_position(strokes, above);
        vec3s in = glms_vec3_sub(bend, bind_position(strokes, top)),
              out = glms_vec3_sub(bind_position(strokes, joint), bend);
        if (fminf(glms_vec3_norm(in), glms_vec3_norm(out)) > line.width / 2 &&
            glms_dot(glms_normalize(in), glms_normalize(out)) < STRAIGHT_COSINE)
            vertex = add_bones_to(strokes, vertex, top, above, line);
    }
    return line_to(strokes, vertex, strokes_add_joint_vertex(strokes, joint), line);
}

// Returns the vertex at the shoulder or hip.
static int add_limb(StrokeSet *strokes, const StickStyle *style, const Limb *limb,
                    BodySegment upper) {
    const Body *body = &strokes->scene->body;
    if (limb_is_one_bone(limb))
        return add_one_bone_limb(strokes, style, limb, upper);
    int root = strokes_add_joint_vertex(strokes, limb->upper);
    int middle = add_bones_to(strokes, root, limb->upper, limb->lower, style->lines[upper]);
    int end = add_bones_to(strokes, middle, limb->lower, limb->end, style->lines[upper + 1]);
    if (body->extra_leg_count && (body->four_legged || upper == THIGH))
        return root; // an insect stands on the tips of its legs
    if (body->four_legged)
        add_paw(strokes, style, end, limb, upper + 1);
    else if (upper == THIGH)
        add_shoe(strokes, style, limb);
    else
        add_hand(strokes, style, end, limb);
    return root;
}

// Each pair has a bar between its hips, as the hind legs have.
static void add_extra_legs(StrokeSet *strokes, const StickStyle sides[2]) {
    const Body *body = &strokes->scene->body;
    for (int i = 0; i < body->extra_leg_count; i += 2) {
        int left = add_limb(strokes, &sides[LEFT], &body->extra_legs[i + LEFT], THIGH);
        int right = add_limb(strokes, &sides[RIGHT], &body->extra_legs[i + RIGHT], THIGH);
        strokes_add_line(strokes, left, right, sides[LEFT].lines[THIGH]);
    }
}

// The trunk bends at the spine's joint, unless that is outside the stretch that is drawn.
static int add_waist(StrokeSet *strokes, const StickStyle *style, int pelvis, RigidVertex collar) {
    int spine = strokes->scene->body.spine;
    if (spine == NO_JOINT)
        return pelvis;
    vec3s low = strokes->vertices.items[pelvis].position, waist = bind_position(strokes, spine);
    if (glms_vec3_dot(glms_vec3_sub(waist, low), glms_vec3_sub(collar.position, waist)) <= 0)
        return pelvis;
    if (strokes->scene->body.four_legged) // its spine runs along the top of its back
        waist.y = (low.y + collar.position.y) / 2;
    return line_to(strokes, pelvis, strokes_add_vertex(strokes, spine, waist), style->lines[TRUNK]);
}

// Two legs of one colour would merge as they passed. The opening camera sees the left side, so the
// right is the one in shadow.
static StickStyle style_of_side(StickStyle style, int side, bool four_legged) {
    for (int segment = four_legged ? UPPER_ARM : THIGH; side == RIGHT && segment <= FOOT; segment++)
        style.lines[segment].colour = contrasting_shade(style.lines[segment].colour);
    return style;
}

// False if the trunk has no skin to take its size from.
static bool add_block_with_limbs(StrokeSet *strokes, const StickStyle *style, const Mesh *kept) {
    const Body *body = &strokes->scene->body;
    RigidVertex centre = {.joint = body->chest == NO_JOINT ? body->hips : body->chest};
    if (!segment_centroid(style, TRUNK, &centre.position))
        return false;
    stick_add_block(strokes, style, centre, kept);
    StickStyle sides[2];
    for (int side = LEFT; side <= RIGHT; side++) {
        sides[side] = style_of_side(*style, side, body->four_legged);
        if (body->arms[side].upper != NO_JOINT)
            add_limb(strokes, &sides[side], &body->arms[side], UPPER_ARM);
        add_limb(strokes, &sides[side], &body->legs[side], THIGH);
    }
    add_extra_legs(strokes, sides);
    return true;
}

void stick_add_body(StrokeSet *strokes, const Mesh *kept) {
    const Body *body = &strokes->scene->body;
    StickStyle style = measure_stick_style(strokes);
    if (trunk_is_head(body) && add_block_with_limbs(strokes, &style, kept))
        return;
    const LineStyle *lines = style.lines;
    RigidVertex top = find_collar(strokes, &style);
    int pelvis = add_pelvis(strokes, &style, top);
    int waist = add_waist(strokes, &style, pelvis, top);
    int collar =
        line_to(strokes, waist, strokes_add_vertex(strokes, top.joint, top.position), lines[TRUNK]);
    add_neck(strokes, &style, collar, stick_add_head(strokes, &style, top, kept));

    LineStyle shoulders = {lines[UPPER_ARM].width, lines[TRUNK].colour};
    int hips[2];
    StickStyle sides[2];
    for (int side = LEFT; side <= RIGHT; side++) {
        sides[side] = style_of_side(style, side, body->four_legged);
        if (body->arms[side].upper != NO_JOINT)
            strokes_add_line(strokes, collar,
                             add_limb(strokes, &sides[side], &body->arms[side], UPPER_ARM),
                             shoulders);
        hips[side] = add_limb(strokes, &sides[side], &body->legs[side], THIGH);
    }
    strokes_add_line(strokes, hips[LEFT], hips[RIGHT], lines[THIGH]);
    add_extra_legs(strokes, sides);
    if (style.tail != NO_JOINT)
        add_tail(strokes, &style, pelvis);
}
