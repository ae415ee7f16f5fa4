// Measures the error of a packed character, which --error promises to bound.
#include "pack/check.h"

#include "scene/gait.h"
#include "scene/poser.h"

#include "core/character.h"

typedef struct PoseComparison {
    const lope_character *character;
    lope_pose *pose;
    lope_mat4 *matrices;
    lope_vec3 *played;
    Poser poser;
    float max_squared; // square metres
} PoseComparison;

static void compare_poses(PoseComparison *comparison) {
    int count;
    const vec3s *exact = poser_points(&comparison->poser, &count);
    lope_model_matrices(comparison->pose, comparison->matrices);
    if (comparison->character->vertex_count) {
        lope_skinning_matrices(comparison->character, comparison->matrices, comparison->matrices);
        lope_skin(comparison->pose, comparison->matrices, comparison->played, NULL);
    } else {
        for (int j = 0; j < count; j++) {
            const float *m = comparison->matrices[j].m;
            comparison->played[j] = (lope_vec3){m[12], m[13], m[14]};
        }
    }
    for (int i = 0; i < count; i++) {
        lope_vec3 played = comparison->played[i];
        float squared = glms_vec3_distance2(exact[i], v3(played.x, played.y, played.z));
        comparison->max_squared =
            isnan(squared) ? INFINITY : glm_max(comparison->max_squared, squared);
    }
}

static void compare_keys(PoseComparison *comparison, const Clip *keys, const float *channels) {
    for (int key = 0; key < keys->frame_count; key++) {
        const float full_weight = 1;
        poser_seek(&comparison->poser, keys, key);
        lopei_sum_keys(comparison->pose, &channels, &full_weight, 1);
        compare_poses(comparison);
        channels += lopei_channel_count(comparison->character);
    }
}

double packed_error(const Scene *scene, const lope_character *character) {
    Arena arena = {0};
    size_t size = lope_pose_size(character);
    PoseComparison comparison = {.character = character, .poser = poser_new(&arena, scene)};
    comparison.pose = lope_pose_init(character, arena_new(&arena, size, 1), size);
    comparison.matrices = NEW(&arena, lope_mat4, scene->joint_count);
    comparison.played =
        NEW(&arena, lope_vec3, max_int(scene->mesh.vertex_count, scene->joint_count));
    compare_poses(&comparison);

    if (scene->gait)
        compare_keys(&comparison, &scene->gait->keys, character->gait->keys);
    if (scene->gait && character->gait->moves)
        compare_keys(&comparison, &scene->gait->moves->keys, character->gait->moves->keys);
    for (int i = 0; i < scene->clip_count; i++)
        for (int frame = 0; frame < scene->clips[i].frame_count; frame++) {
            poser_seek(&comparison.poser, &scene->clips[i], frame);
            lope_sample(comparison.pose, i, frame / (double)character->clips[i].fps, LOPE_HOLD);
            compare_poses(&comparison);
        }
    arena_free(&arena);
    return sqrt((double)comparison.max_squared);
}
