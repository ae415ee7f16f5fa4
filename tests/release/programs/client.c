// A program written against release 1, which uses every public function and field of it. It must
// go on compiling as it is, and printing what frozen/client.txt holds. Never edit it to suit a
// change in the runtime.
//
// A line's first word says how closely its numbers must match: see client.test.mjs.
#include "stored.h"

#include <string.h>

#define SAME(format, ...) printf("same " format "\n", __VA_ARGS__)
#define NEAR(format, ...) printf("near " format "\n", __VA_ARGS__)
#define ROUGHLY(format, ...) printf("roughly " format "\n", __VA_ARGS__)
#define VEC3 "%.4f %.4f %.4f"
#define XYZ(v) (v).x, (v).y, (v).z

enum { FPS = 60 };

static lope_vec3 joint_position(const lope_character *character, const lope_pose *pose,
                                const char *name) {
    int joint = lope_find_joint(character, name);
    require(joint != LOPE_NONE, name);
    lope_mat4 matrix = lope_joint_matrix(pose, joint);
    return (lope_vec3){matrix.m[12], matrix.m[13], matrix.m[14]};
}

static void print_loading(const char *path) {
    size_t file_size, size;
    unsigned char *file = read_file(path, &file_size);
    lope_character *character;
    SAME("statuses %d %d %d %d %d %d", LOPE_OK, LOPE_ERROR_NOT_LOPE, LOPE_ERROR_VERSION,
         LOPE_ERROR_CUT, LOPE_ERROR_DAMAGED, LOPE_ERROR_MEMORY);
    SAME("constants %d %d %d %d", LOPE_NONE, LOPE_HOLD, LOPE_LOOP, LOPE_IN_PLACE);
    SAME("feet %d %d %d %d of %d", LOPE_LEFT_FOOT, LOPE_RIGHT_FOOT, LOPE_LEFT_FOREFOOT,
         LOPE_RIGHT_FOREFOOT, LOPE_MAX_FEET);
    SAME("array elements %zu %zu %zu %zu %zu %zu", sizeof(lope_vec3), sizeof(lope_mat4),
         sizeof(lope_line), sizeof(lope_quad), sizeof(lope_triangle), sizeof(lope_influence));
    SAME("version has digits and dots %d",
         strspn(lope_version(), "0123456789.") >= strlen("1.0.0"));
    SAME("has a message %d", lope_message(LOPE_ERROR_CUT)[0] != 0);
    SAME("something else %d", lope_memory_needed("a shopping list", 15, &size));
    SAME("cut %d", lope_memory_needed(file, file_size / 2, &size));
    SAME("whole %d", lope_memory_needed(file, file_size, &size));
    SAME("too little memory %d", lope_load(file, file_size, allocate(size), size - 1, &character));
    file[file_size / 2] ^= 1;
    SAME("damaged %d", lope_load(file, file_size, allocate(size), size, &character));
    SAME("gives no character %d", character == NULL);
}

static void print_contents(const lope_character *character) {
    int last = lope_joint_count(character) - 1;
    NEAR("height %.4f", lope_height(character));
    SAME("joint %d is %s under %d", last, lope_joint_name(character, last),
         lope_joint_parent(character, last));
    SAME("found %d %d %d", lope_find_joint(character, "spine"), lope_find_clip(character, "RUN"),
         lope_find_joint(character, "tail"));
    for (int i = 0; i <= lope_clip_count(character); i++) { // and one that is not there
        lope_clip_info clip = lope_get_clip(character, i);
        NEAR("clip '%s' %d %.4f %.4f " VEC3 " %d %d", clip.name, clip.frame_count, clip.fps,
             clip.duration, XYZ(clip.travel), clip.loops, clip.is_vertex_clip);
    }
    lope_gait_info gait = lope_get_gait(character);
    SAME("gait %d %d %d %d %d", gait.cycle_count, gait.key_count, gait.foot_count, gait.plain,
         gait.locks_feet);
    for (int i = 0; i <= gait.cycle_count; i++) {
        lope_cycle_info cycle = lope_get_cycle(character, i);
        NEAR("cycle '%s' %.4f %.4f", cycle.name, cycle.speed, cycle.stride);
    }
}

static void print_figure(const lope_character *character) {
    lope_figure figure = lope_get_figure(character);
    SAME("figure %d %d %d %d", figure.line_count, figure.quad_count, figure.triangle_count,
         figure.vertex_count);
    if (figure.line_count) {
        lope_line line = figure.lines[figure.line_count - 1];
        NEAR("line %u %u %.4f #%06x", line.ends[0], line.ends[1], line.width, line.colour);
    }
    if (figure.quad_count) {
        lope_quad quad = figure.quads[figure.quad_count - 1];
        SAME("quad %u %u #%06x", quad.corners[0], quad.corners[3], quad.colour);
    }
    if (figure.triangle_count) {
        lope_triangle face = figure.triangles[figure.triangle_count - 1];
        SAME("triangle %u %u #%06x", face.corners[0], face.corners[2], face.colour);
    }

    lope_mesh mesh = lope_get_mesh(character);
    uint16_t joints[MAX_VERTICES][4];
    float weights[MAX_VERTICES][4];
    lope_gpu_weights(character, &joints[0][0], &weights[0][0]);
    for (int v = 2; v < mesh.vertex_count; v += 15) {
        lope_influence heaviest = mesh.influences[mesh.first_influence[v]];
        NEAR("vertex " VEC3 " " VEC3 " %u %.4f", XYZ(mesh.positions[v]), XYZ(mesh.normals[v]),
             heaviest.joint, heaviest.weight);
        NEAR("for a shader %d %d %.4f %.4f", joints[v][0], joints[v][1], weights[v][0],
             weights[v][1]);
    }
}

// A game may fill in a figure of its own.
static void print_own_normals(void) {
    const lope_triangle triangle = {{0, 1, 2}, 0xFF8000};
    const lope_vec3 positions[] = {{0, 0, 0}, {1, 0, 0}, {0, 1, 1}};
    lope_vec3 normals[3];
    lope_figure figure = {.triangles = &triangle, .triangle_count = 1, .vertex_count = 3};
    lope_compute_normals(&figure, positions, normals);
    NEAR("own normal " VEC3, XYZ(normals[2]));
}

static void print_skin(const char *label, const lope_character *character, const lope_pose *pose) {
    lope_mat4 model[MAX_JOINTS], skinning[MAX_JOINTS];
    lope_vec3 positions[MAX_VERTICES], normals[MAX_VERTICES];
    lope_model_matrices(pose, model);
    lope_skinning_matrices(character, model, skinning);
    lope_skin(pose, skinning, positions, normals);
    int count = lope_get_mesh(character).vertex_count;
    lope_vec3 centre = {0, 0, 0};
    for (int v = 0; v < count; v++) {
        centre.x += positions[v].x / count;
        centre.y += positions[v].y / count;
        centre.z += positions[v].z / count;
    }
    NEAR("%s " VEC3 " " VEC3 " " VEC3, label, XYZ(positions[2]), XYZ(normals[2]), XYZ(centre));
}

static void print_playing(lope_character *character) {
    lope_pose *pose = new_pose(character), *other = new_pose(character);
    int spine = lope_find_joint(character, "Spine");
    print_skin("bound", character, pose);
    for (int clip = 0; clip < lope_clip_count(character); clip++) {
        lope_sample(pose, clip, 0.11, LOPE_HOLD);
        print_skin("sampled", character, pose);
        lope_fade(pose, 0, -2.3, LOPE_LOOP | LOPE_IN_PLACE, 0.3f);
        print_skin("faded", character, pose);
        lope_vec3 travel = lope_root_motion(character, clip, 0.1, 2.5, LOPE_LOOP);
        NEAR("travelled " VEC3, XYZ(travel));
    }
    lope_sample(other, 0, 0.2, LOPE_LOOP);
    lope_blend(pose, other, 0.5f);
    print_skin("blended", character, pose);
    lope_blend_branch(pose, other, spine, 0.75f);
    print_skin("branch blended", character, pose);

    lope_transform local = lope_get_joint(pose, spine);
    NEAR("spine " VEC3 " %.4f " VEC3 " " VEC3, XYZ(local.rotation), local.rotation.w,
         XYZ(local.translation), XYZ(local.scale));
    const lope_quat nod = {0.6f, 0, 0, 0.8f};
    lope_set_joint(pose, spine, (lope_transform){nod, {0, 0.2f, 0}, {1, 2, 1}});
    lope_use_simd(character, false);
    SAME("without SIMD %s", lope_simd_name(character));
    print_skin("bent", character, pose);
}

static float ramp(void *slope, float x, float z) {
    (void)x;
    return *(const float *)slope * z;
}

// Returns how many times the left foot landed.
static int steer_for(lope_walker *walker, lope_vec3 wanted, int seconds) {
    int steps = 0;
    for (int frame = 0; frame < seconds * FPS; frame++) {
        lope_walker_steer(walker, wanted, 1.0f / FPS);
        steps += (walker->footfalls & 1U << LOPE_LEFT_FOOT) != 0;
    }
    return steps;
}

static void print_motion(const char *label, const lope_walker *walker) {
    ROUGHLY("%s " VEC3 " %.4f %.4f %.4f %.4f", label, XYZ(walker->velocity), walker->heading,
            walker->speed, walker->blend, walker->stride);
}

static void print_placing(const lope_character *character) {
    lope_pose *pose = new_pose(character);
    lope_walker walker;
    require(lope_walker_init(&walker, character), "no gait");
    NEAR("settings %.4f %.4f %.4f %d", walker.response, walker.turn_response, walker.lean,
         walker.ground == NULL);
    lope_walker_place(&walker, (lope_vec3){1, 2, 3}, 0.5f, 1.3f, 0.05f);
    NEAR("placed " VEC3 " %.4f %.4f", XYZ(walker.position), walker.heading, walker.phase);
    lope_mat4 world = lope_walker_matrix(&walker);
    for (const float *column = world.m; column < world.m + 16; column += 4)
        NEAR("world " VEC3 " %.4f", column[0], column[1], column[2], column[3]);
    lope_walker_pose(&walker, pose, NULL);
    lope_vec3 head = joint_position(character, pose, "Head");
    ROUGHLY("head " VEC3, XYZ(head));
    lope_walker_to_world(&walker, pose);
    head = joint_position(character, pose, "Head");
    ROUGHLY("head in the world " VEC3, XYZ(head));

    lope_foot foot = walker.feet[LOPE_LEFT_FOOT];
    SAME("planted %d %d", foot.planted, walker.feet[LOPE_RIGHT_FOOT].planted);
    ROUGHLY("left foot " VEC3, XYZ(foot.position));

    for (int frame = 0; frame < 3 * FPS; frame++)
        lope_walker_follow(&walker, (lope_vec3){-2, 0, 0}, 1.0f / FPS);
    NEAR("followed to " VEC3, XYZ(walker.position));
    print_motion("following", &walker);
}

// Only where it settles is printed: how it turns on the way is free to improve.
static void print_steering(const lope_character *character) {
    const lope_vec3 walk = {0, 0, 1.3f}, run = {3, 0, 2}, stand = {0, 0, 0};
    float slope = 0.1f;
    lope_walker walker;
    require(lope_walker_init(&walker, character), "no gait");
    steer_for(&walker, walk, 3);
    print_motion("walking", &walker);
    lope_walker saved = walker;
    int steps = steer_for(&walker, walk, 10);
    SAME("steps once a stride %d", steps == 9 || steps == 10);
    steer_for(&saved, walk, 10);
    SAME("a copy goes the same way %d", saved.position.z == walker.position.z);

    walker.response = walker.turn_response = 0.3f;
    walker.lean = 0;
    steer_for(&walker, run, 3);
    print_motion("running", &walker);
    walker.ground = ramp;
    walker.user = &slope;
    lope_walker_place(&walker, stand, 0, 0, 0);
    steer_for(&walker, walk, 2);
    steer_for(&walker, stand, 3);
    ROUGHLY("stood %.4f %.4f, above the ground by %.4f", walker.speed, walker.blend,
            walker.position.y - slope * walker.position.z);
}

static void print_clip_over_gait(const lope_character *character) {
    const lope_vec3 stand = {0, 0, 0};
    lope_pose *pose = new_pose(character), *spare = new_pose(character);
    lope_walker walker;
    require(lope_walker_init(&walker, character), "no gait");
    lope_walker_play_clip(&walker, lope_find_clip(character, "run"), LOPE_LOOP,
                          lope_find_joint(character, "RightArm"), 0.25f);
    steer_for(&walker, stand, 1);
    NEAR("playing %d %.4f %.4f", walker.clip, walker.clip_weight, walker.clip_time);
    lope_walker_pose(&walker, pose, spare);
    lope_vec3 right = joint_position(character, pose, "RightHand");
    lope_vec3 left = joint_position(character, pose, "LeftHand");
    ROUGHLY("hands " VEC3 " " VEC3, XYZ(right), XYZ(left));
    lope_walker_end_clip(&walker);
    steer_for(&walker, stand, 1);
    NEAR("ended %d %.4f", walker.clip, walker.clip_weight);
}

int main(int argc, char **argv) {
    require(argc > 1, "usage: client FILE...");
    print_loading(argv[1]);
    print_own_normals();
    for (int i = 1; i < argc; i++) {
        lope_character *character = load_character(argv[i]);
        lope_walker walker;
        bool walks = lope_walker_init(&walker, character);
        SAME("character %d walks %d", i, walks);
        print_contents(character);
        print_figure(character);
        if (walks) {
            print_placing(character);
            print_steering(character);
        }
        if (walks && lope_clip_count(character))
            print_clip_over_gait(character);
        print_playing(character);
    }
    return 0;
}
