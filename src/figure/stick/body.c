// A stick figure's trunk, limbs and tail.
#include "figure/stick/sketch.h"

enum { POSES_SAMPLED = 64, TAIL_LINES = 4 };

static int line_to(Sketch *sketch, int from, int to, Brush brush) {
    sketch_line(sketch, from, to, brush);
    return to;
}

static void add_hand(Sketch *sketch, const Look *look, int wrist, const Limb *arm) {
    Brush brush = look->brushes[HAND];
    vec3s place = bind_place(sketch, arm->end);
    vec3s along = arm->ball == NO_JOINT ? glms_vec3_sub(place, bind_place(sketch, arm->lower))
                                        : glms_vec3_sub(bind_place(sketch, arm->ball), place);
    place = glms_vec3_muladds(glms_vec3_normalize(along), 0.8f * brush.width, place);
    sketch_line(sketch, wrist, sketch_pin(sketch, arm->end, place), brush);
}

// Finds a pose in which a foot stands flat: the bind pose, or else where its ankle is lowest.
static void plant(Poser *poser, const Limb *leg) {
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
static void add_shoe(Sketch *sketch, const Look *look, const Limb *leg) {
    const Scene *scene = sketch->scene;
    Brush brush = look->brushes[FOOT];
    Poser poser = poser_new(sketch->arena, scene);
    plant(&poser, leg);
    vec3s heel = poser_joint(&poser, leg->end);
    vec3s toe = leg->ball == NO_JOINT
                    ? glms_vec3_muladds(scene->body.forward, 0.07f * scene->height, heel)
                    : poser_joint(&poser, leg->ball);
    float sole = scene->has_bind_pose ? look_furthest(look, FOOT, toe, v3(0, -1, 0)).y : toe.y;
    toe.y = fminf(heel.y, sole + brush.width / 2);
    heel.y = fmaxf(toe.y, heel.y - 0.7f * brush.width); // a high heel still meets the shin

    mat4s to_bind =
        glms_mat4_mul(sketch->bind.world[leg->end], glms_mat4_inv(poser.world[leg->end]));
    int back = sketch_pin(sketch, leg->end, matrix_point(to_bind, heel));
    sketch_line(sketch, back, sketch_pin(sketch, leg->end, matrix_point(to_bind, toe)), brush);
}

// A beast stands on its toes: the bone below its wrist or hock is one more length of leg.
static void add_paw(Sketch *sketch, const Look *look, int ankle, const Limb *limb, Piece lower) {
    Brush brush = {look->brushes[lower].width, look->brushes[lower + 1].colour};
    vec3s paw = bind_place(sketch, limb->ball == NO_JOINT ? limb->end : limb->ball);
    float sole = look_furthest(look, lower + 1, paw, v3(0, -1, 0)).y;
    paw = glms_vec3_muladds(sketch->scene->body.forward, brush.width / 2, paw);
    paw.y = sole + brush.width / 2;
    sketch_line(sketch, ankle, sketch_pin(sketch, limb->end, paw), brush);
}

static void add_tail(Sketch *sketch, const Look *look, int pelvis) {
    const Scene *scene = sketch->scene;
    int *chain = NEW(sketch->arena, int, scene->joint_count), count = 0;
    for (int j = look->tail; j != NO_JOINT; j = first_child(scene, j))
        chain[count++] = j;
    Brush brush = look->brushes[TAIL], root = {0.6f * brush.width, brush.colour};
    int lines = min_int(count, TAIL_LINES - 1), from = pelvis;
    for (int i = 1; i <= lines; i++)
        from = line_to(sketch, from, sketch_joint(sketch, chain[i * count / lines - 1]),
                       i < lines ? root : brush);
    vec3s last = bind_place(sketch, chain[count - 1]);
    vec3s along = glms_vec3_normalize(glms_vec3_sub(last, sketch->pins.items[pelvis].place));
    vec3s tip = glms_vec3_muladds(along, -brush.width / 2, look_furthest(look, TAIL, last, along));
    if (glms_vec3_dot(glms_vec3_sub(tip, last), along) > 0)
        sketch_line(sketch, from, sketch_pin(sketch, chain[count - 1], tip), brush);
}

// An end of a beast's trunk: above a pair of legs, wherever the rig has put their joint.
static Pin above_legs(const Sketch *sketch, const Look *look, int joint, const Limb pair[2]) {
    vec3s sockets = glms_vec3_center(bind_place(sketch, pair[LEFT].upper),
                                     bind_place(sketch, pair[RIGHT].upper));
    vec3s middle = bind_place(sketch, joint);
    look_centre(look, TRUNK, &middle);
    return (Pin){joint, v3(sockets.x, middle.y, sockets.z)};
}

// The top of the trunk: between the shoulders, and low enough for its round end to be level with
// them.
static Pin find_collar(const Sketch *sketch, const Look *look) {
    const Body *body = &sketch->scene->body;
    const Limb *arms = body->arms;
    Pin collar = {.joint = body->chest == NO_JOINT ? body->hips : body->chest};
    if (body->four_legged)
        return above_legs(sketch, look, collar.joint, arms);
    vec3s hips = bind_place(sketch, body->hips), top = bind_place(sketch, collar.joint);
    if (arms[LEFT].upper != NO_JOINT && arms[RIGHT].upper != NO_JOINT)
        top = glms_vec3_center(bind_place(sketch, arms[LEFT].upper),
                               bind_place(sketch, arms[RIGHT].upper));
    else if (body->head != NO_JOINT)
        top = glms_vec3_lerp(hips, bind_place(sketch, body->head), 0.8f);
    float drop = (look->brushes[TRUNK].width - 2 * look->brushes[UPPER_ARM].width) / 2;
    collar.place = glms_vec3_muladds(glms_vec3_normalize(glms_vec3_sub(hips, top)), drop, top);
    return collar;
}

static void add_neck(Sketch *sketch, const Look *look, int collar, int head) {
    const Brush *brushes = look->brushes;
    if (sketch->scene->body.four_legged) {
        sketch_line(sketch, collar, head,
                    (Brush){0.75f * brushes[HEAD].width, brushes[TRUNK].colour});
        return;
    }
    // It starts at the rim of the trunk, so that it looks the same drawn before or after.
    Pin base = sketch->pins.items[collar];
    vec3s up = glms_vec3_normalize(glms_vec3_sub(sketch->pins.items[head].place, base.place));
    int rim =
        sketch_pin(sketch, base.joint, glms_vec3_muladds(up, brushes[TRUNK].width / 2, base.place));
    sketch_line(sketch, rim, head, (Brush){brushes[UPPER_ARM].width, brushes[HEAD].colour});
}

// The bottom of the trunk, whose round end rests on a bar between the hips. Strokes are sorted
// whole, so those of different colours overlap as little as they can, or they would flicker.
static int add_pelvis(Sketch *sketch, const Look *look, Pin collar) {
    const Body *body = &sketch->scene->body;
    if (body->four_legged)
        return sketch_pin(sketch, body->hips,
                          above_legs(sketch, look, body->hips, body->legs).place);
    vec3s seat = glms_vec3_center(bind_place(sketch, body->legs[LEFT].upper),
                                  bind_place(sketch, body->legs[RIGHT].upper));
    float length = glms_vec3_distance(seat, collar.place);
    float rise = fminf(look->brushes[TRUNK].width / 2, length / 2);
    vec3s up = glms_vec3_normalize(glms_vec3_sub(collar.place, seat));
    return sketch_pin(sketch, body->hips, glms_vec3_muladds(up, rise, seat));
}

// Returns the vertex at the shoulder or hip.
static int add_limb(Sketch *sketch, const Look *look, const Limb *limb, Piece upper) {
    int socket = sketch_joint(sketch, limb->upper);
    int middle = line_to(sketch, socket, sketch_joint(sketch, limb->lower), look->brushes[upper]);
    int end = line_to(sketch, middle, sketch_joint(sketch, limb->end), look->brushes[upper + 1]);
    if (sketch->scene->body.four_legged)
        add_paw(sketch, look, end, limb, upper + 1);
    else if (upper == THIGH)
        add_shoe(sketch, look, limb);
    else
        add_hand(sketch, look, end, limb);
    return socket;
}

// The trunk bends at the spine's joint, unless that is outside the stretch that is drawn.
static int add_waist(Sketch *sketch, const Look *look, int pelvis, Pin collar) {
    int spine = sketch->scene->body.spine;
    if (spine == NO_JOINT)
        return pelvis;
    vec3s low = sketch->pins.items[pelvis].place, waist = bind_place(sketch, spine);
    if (glms_vec3_dot(glms_vec3_sub(waist, low), glms_vec3_sub(collar.place, waist)) <= 0)
        return pelvis;
    if (sketch->scene->body.four_legged) // its spine runs along the top of its back
        waist.y = (low.y + collar.place.y) / 2;
    return line_to(sketch, pelvis, sketch_pin(sketch, spine, waist), look->brushes[TRUNK]);
}

// Two legs of one colour would merge as they passed. The opening camera sees the left side, so the
// right is the one in shadow.
static Look look_of_side(Look look, int side, bool four_legged) {
    for (int piece = four_legged ? UPPER_ARM : THIGH; side == RIGHT && piece <= FOOT; piece++)
        look.brushes[piece].colour = set_off(look.brushes[piece].colour);
    return look;
}

void sketch_body(Sketch *sketch, const Mesh *kept) {
    const Body *body = &sketch->scene->body;
    Look look = body_look(sketch);
    const Brush *brushes = look.brushes;
    Pin top = find_collar(sketch, &look);
    int pelvis = add_pelvis(sketch, &look, top), waist = add_waist(sketch, &look, pelvis, top);
    int collar = line_to(sketch, waist, sketch_pin(sketch, top.joint, top.place), brushes[TRUNK]);
    add_neck(sketch, &look, collar, sketch_head(sketch, &look, top, kept));

    Brush yoke = {brushes[UPPER_ARM].width, brushes[TRUNK].colour};
    int hips[2];
    for (int side = LEFT; side <= RIGHT; side++) {
        Look limbs = look_of_side(look, side, body->four_legged);
        if (body->arms[side].upper != NO_JOINT)
            sketch_line(sketch, collar, add_limb(sketch, &limbs, &body->arms[side], UPPER_ARM),
                        yoke);
        hips[side] = add_limb(sketch, &limbs, &body->legs[side], THIGH);
    }
    sketch_line(sketch, hips[LEFT], hips[RIGHT], brushes[THIGH]);
    if (look.tail != NO_JOINT)
        add_tail(sketch, &look, pelvis);
}
