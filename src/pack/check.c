// The measurement behind the promise of --error.
#include "pack/check.h"

#include "scene/gait.h"
#include "scene/poser.h"

#include "core/character.h"

typedef struct Comparison {
    const lope_character *character;
    lope_pose *pose;
    lope_mat4 *matrices;
    lope_vec3 *played;
    Poser poser;
    float worst; // square metres
} Comparison;

static void compare_poses(Comparison *both) {
    int count;
    const vec3s *exact = poser_points(&both->poser, &count);
    lope_model_matrices(both->pose, both->matrices);
    if (both->character->vertex_count) {
        lope_skinning_matrices(both->character, both->matrices, both->matrices);
        lope_skin(both->pose, both->matrices, both->played, NULL);
    } else {
        for (int j = 0; j < count; j++) {
            const float *m = both->matrices[j].m;
            both->played[j] = (lope_vec3){m[12], m[13], m[14]};
        }
    }
    for (int i = 0; i < count; i++) {
        lope_vec3 played = both->played[i];
        float square = glms_vec3_distance2(exact[i], v3(played.x, played.y, played.z));
        both->worst = isnan(square) ? INFINITY : glm_max(both->worst, square);
    }
}

double packed_error(const Scene *scene, const lope_character *character) {
    Arena arena = {0};
    size_t size = lope_pose_size(character);
    Comparison both = {.character = character, .poser = poser_new(&arena, scene)};
    both.pose = lope_pose_init(character, arena_new(&arena, size, 1), size);
    both.matrices = NEW(&arena, lope_mat4, scene->joint_count);
    both.played = NEW(&arena, lope_vec3, max_int(scene->mesh.vertex_count, scene->joint_count));
    compare_poses(&both);

    for (int key = 0; scene->gait && key < scene->gait->keys.frame_count; key++) {
        const float *channels =
            character->gait->keys + (size_t)key * lopei_channel_count(character);
        const float whole = 1;
        poser_seek(&both.poser, &scene->gait->keys, key);
        lopei_sum_keys(both.pose, &channels, &whole, 1);
        compare_poses(&both);
    }
    for (int i = 0; i < scene->clip_count; i++)
        for (int frame = 0; frame < scene->clips[i].frame_count; frame++) {
            poser_seek(&both.poser, &scene->clips[i], frame);
            lope_sample(both.pose, i, frame / (double)character->clips[i].fps, LOPE_HOLD);
            compare_poses(&both);
        }
    arena_free(&arena);
    return sqrt((double)both.worst);
}
