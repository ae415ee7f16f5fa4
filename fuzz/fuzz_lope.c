// Loads any bytes as a .lope file or a string, and plays whatever the runtime accepts.
#include "../tests/pack/reseal.h"

#include <lope.h>
#include <stdlib.h>
#include <string.h>

// A few bytes can ask for gigabytes, which a game would refuse too.
enum { MAX_MEMORY = 1 << 24 };

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

// It speeds up, goes every way while it faces one, crouches and jumps, so that all its keys count.
static void walk(const lope_character *character, lope_pose *pose) {
    static const lope_controls SCRIPT[] = {
        {.velocity = {1, 0, 1}},
        {.velocity = {1, 0, 7}},
        {.velocity = {2, 0, 0}, .facing = {0, 0, 1}},
        {.velocity = {0, 0, -1}, .facing = {0, 0, 1}},
        {.velocity = {-1, 0, 0}, .facing = {0, 0, 1}, .crouch = 1},
        {.crouch = 1},
    };
    lope_walker walker;
    if (!lope_walker_init(&walker, character))
        return;
    for (size_t step = 0; step < sizeof SCRIPT / sizeof *SCRIPT; step++) {
        if (step == 2)
            lope_walker_jump(&walker, 0.3f);
        lope_walker_move(&walker, &SCRIPT[step], 0.3f);
        lope_walker_pose(&walker, pose, NULL);
    }
}

static void build_surface(const lope_character *character, const lope_vec3 *positions) {
    size_t size = lope_surface_size(character);
    if (size > MAX_MEMORY)
        return;
    void *memory = malloc(size);
    const lope_surface *surface = lope_surface_init(character, memory, size);
    lope_vec3 *normals = calloc((size_t)surface->vertex_count + 1, sizeof *normals);
    lope_surface_normals(surface, positions, normals);
    free(normals);
    free(memory);
}

static void play(const lope_character *character) {
    size_t pose_size = lope_pose_size(character);
    size_t vertices = (size_t)lope_get_mesh(character).vertex_count;
    void *memory = malloc(pose_size);
    lope_mat4 *matrices = calloc((size_t)lope_joint_count(character) + 1, sizeof *matrices);
    lope_vec3 *points = calloc(2 * vertices + 1, sizeof *points);
    lope_pose *pose = lope_pose_init(character, memory, pose_size);
    for (int clip = 0; clip < lope_clip_count(character); clip++) {
        lope_sample(pose, lope_find_clip(character, lope_get_clip(character, clip).name), 0.1,
                    LOPE_HOLD);
        lope_fade(pose, clip, 1e4, LOPE_LOOP | LOPE_IN_PLACE, 0.5f);
        lope_root_motion(character, clip, -1, 3, LOPE_LOOP);
    }
    walk(character, pose);
    lope_find_joint(character, "head");
    lope_model_matrices(pose, matrices);
    lope_skinning_matrices(character, matrices, matrices);
    lope_skin(pose, matrices, points, points + vertices);
    build_surface(character, points);
    free(points);
    free(matrices);
    free(memory);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    // Nearly every mutation would fail the checksum, so a binary file's is recomputed.
    unsigned char *file = memcpy(malloc(size ? size : 1), data, size);
    if (size > LOPEI_TAG_SIZE && !memcmp(file, LOPEI_BINARY_TAG, LOPEI_TAG_SIZE))
        reseal(file, size);
    size_t needed;
    if (lope_memory_needed(file, size, &needed) == LOPE_OK && needed <= MAX_MEMORY) {
        void *memory = malloc(needed);
        lope_character *character;
        if (lope_load(file, size, memory, needed, &character) == LOPE_OK)
            play(character);
        free(memory);
    }
    free(file);
    return 0;
}
