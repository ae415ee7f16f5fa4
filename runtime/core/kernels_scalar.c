/* The hot loops in scalar code: the reference that the SIMD ones are tested against.
 *
 * They use only operations that IEEE 754 defines exactly, in a fixed order, so they give the same
 * bits on any CPU. The packer measures its error with them. */
#include "core/algebra.h"
#include "core/channels.h"

#include <string.h>

/* Each mixes one block. `out` may be `a` or `b`. */
static void scalar_mix_rotations(float *out, const float *a, const float *b, float t) {
    float mixed[LOPEI_ROTATION_FLOATS];
    for (int i = 0; i < LOPEI_BLOCK; i++)
        lopei_write_quat(mixed + i, lopei_nlerp(lopei_read_quat(a + i), lopei_read_quat(b + i), t));
    memcpy(out, mixed, sizeof mixed);
}

static void scalar_mix_placements(float *out, const float *a, const float *b, float t) {
    for (int i = 0; i < LOPEI_PLACEMENT_FLOATS; i++)
        out[i] = a[i] + (b[i] - a[i]) * t;
}

static void scalar_fade(const lope_character *character, float *out, const lopei_frame_pair *source,
                        float weight) {
    size_t rotations = lopei_placement_offset(character, 0), size;
    for (size_t i = 0; i < lopei_channel_count(character); i += size) {
        void (*mix)(float *, const float *, const float *, float) =
            i < rotations ? scalar_mix_rotations : scalar_mix_placements;
        size = i < rotations ? LOPEI_ROTATION_FLOATS : LOPEI_PLACEMENT_FLOATS;
        float sampled[LOPEI_PLACEMENT_FLOATS];
        const float *block = (i < source->frame_size ? source->before : source->constant) + i;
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

static void scalar_sum(const lope_character *character, float *out, const float *const *keys,
                       const float *weights, int key_count) {
    for (size_t i = 0; i < lopei_channel_count(character); i++) {
        float sum = 0;
        for (int k = 0; k < key_count; k++)
            sum += keys[k][i] * weights[k];
        out[i] = sum;
    }
    for (int j = 0; j < character->joint_count; j++) {
        float *rotation = out + lopei_rotation_offset(j);
        lopei_write_quat(rotation, lopei_quat_normalise(lopei_read_quat(rotation)));
    }
}

static void scalar_model(const lope_character *character, const float *channels, lope_mat4 *model) {
    for (int j = 0; j < character->joint_count; j++) {
        int parent = character->parents[j];
        lope_mat4 local = lopei_matrix_of(lopei_get_channels(character, channels, j));
        model[j] = parent == LOPE_NONE ? local : lopei_multiply(&model[parent], &local);
    }
}

static void scalar_skinning(const lope_character *character, const lope_mat4 *model,
                            lope_mat4 *out) {
    for (int j = 0; j < character->joint_count; j++)
        out[j] = lopei_multiply(&model[j], &character->inverse_bind[j]);
}

static void scalar_skin(const lope_character *character, const lope_mat4 *skinning,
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
        positions[v] = lopei_transform_point(&blended, character->positions[v]);
        if (normals)
            normals[v] = lopei_transform_direction(&blended, character->normals[v]);
    }
}

lopei_kernels lopei_scalar_kernels(void) {
    lopei_kernels kernels;
    kernels.name = "plain";
    kernels.fade = scalar_fade;
    kernels.sum = scalar_sum;
    kernels.model = scalar_model;
    kernels.skinning = scalar_skinning;
    kernels.skin = scalar_skin;
    return kernels;
}
