/* The hot loops in plain C: the twin that the SIMD ones are tested against.
 *
 * They use only operations that IEEE 754 defines exactly, in a fixed order, so they give the same
 * bits on any CPU. The compiler judges what it packs by them. */
#include "algebra.h"
#include "character.h"

#include <string.h>

/* Each mixes one block. `out` may be `a` or `b`. */
static void plain_mix_rotations(float *out, const float *a, const float *b, float t) {
    float mixed[LOPE_ROTATION_FLOATS];
    for (int i = 0; i < LOPE_BLOCK; i++)
        lope_write_quat(mixed + i, lope_quat_mix(lope_read_quat(a + i), lope_read_quat(b + i), t));
    memcpy(out, mixed, sizeof mixed);
}

static void plain_mix_placements(float *out, const float *a, const float *b, float t) {
    for (int i = 0; i < LOPE_PLACEMENT_FLOATS; i++)
        out[i] = a[i] + (b[i] - a[i]) * t;
}

static void plain_fade(const lope_character *character, float *out,
                       const lope_between_frames *source, float weight) {
    size_t rotations = lope_placement_at(character, 0), size;
    for (size_t i = 0; i < lope_channel_count(character); i += size) {
        void (*mix)(float *, const float *, const float *, float) =
            i < rotations ? plain_mix_rotations : plain_mix_placements;
        size = i < rotations ? LOPE_ROTATION_FLOATS : LOPE_PLACEMENT_FLOATS;
        float sampled[LOPE_PLACEMENT_FLOATS];
        const float *block = (i < source->frame_size ? source->before : source->still) + i;
        if (i < source->frame_size && source->t > 0) {
            mix(sampled, block, source->after + i, source->t);
            block = sampled;
        }
        if (weight < 1)
            mix(out + i, out + i, block, weight);
        else
            memcpy(out + i, block, size * sizeof *out);
    }
}

static void plain_sum(const lope_character *character, float *out, const float *const *keys,
                      const float *weights, int key_count) {
    for (size_t i = 0; i < lope_channel_count(character); i++) {
        float sum = 0;
        for (int k = 0; k < key_count; k++)
            sum += keys[k][i] * weights[k];
        out[i] = sum;
    }
    for (int j = 0; j < character->joint_count; j++) {
        float *rotation = out + lope_rotation_at(j);
        lope_write_quat(rotation, lope_quat_unit(lope_read_quat(rotation)));
    }
}

static void plain_model(const lope_character *character, const float *channels, lope_mat4 *model) {
    for (int j = 0; j < character->joint_count; j++) {
        int parent = character->parents[j];
        lope_mat4 local = lope_matrix_of(lope_get_channels(character, channels, j));
        model[j] = parent == LOPE_NONE ? local : lope_multiply(&model[parent], &local);
    }
}

static void plain_skinning(const lope_character *character, const lope_mat4 *model,
                           lope_mat4 *out) {
    for (int j = 0; j < character->joint_count; j++)
        out[j] = lope_multiply(&model[j], &character->inverse_bind[j]);
}

static void plain_skin(const lope_character *character, const lope_mat4 *skinning,
                       lope_vec3 *positions, lope_vec3 *normals) {
    for (int v = 0; v < character->vertex_count; v++) {
        uint32_t first = character->first_influence[v], end = character->first_influence[v + 1];
        if (first == end)
            continue;
        lope_mat4 blended = {{0}};
        for (uint32_t i = first; i < end; i++) {
            lope_influence influence = character->influences[i];
            for (int n = 0; n < 16; n++)
                blended.m[n] += skinning[influence.joint].m[n] * influence.weight;
        }
        positions[v] = lope_move_point(&blended, character->positions[v]);
        if (normals)
            normals[v] = lope_move_direction(&blended, character->normals[v]);
    }
}

lope_kernels lope_plain_kernels(void) {
    lope_kernels kernels;
    kernels.name = "plain";
    kernels.fade = plain_fade;
    kernels.sum = plain_sum;
    kernels.model = plain_model;
    kernels.skinning = plain_skinning;
    kernels.skin = plain_skin;
    return kernels;
}
