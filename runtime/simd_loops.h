/* The hot loops in SIMD. simd.c includes this once for each instruction set, having defined:
 *
 *     LANES                   the floats in a vector: 4 or 8
 *     KERNEL(name)            a name that is unique to the set
 *     KERNEL_NAME             what lope_simd_name says
 *     KERNEL_TARGET           the attribute that lets a function use the set
 *     SQRT, MUL_ADD           of vectors, fused where the set can
 *     MUL_ADD_FOUR            the same for four floats
 *
 * Each loop does what its twin in plain.c does. */

#define LOOP KERNEL_TARGET static
#define STEP KERNEL_TARGET static inline __attribute__((always_inline))
#define UNROLLED _Pragma("GCC unroll 8")

#define VECTOR KERNEL(vector)
#define MASK KERNEL(mask)
typedef float VECTOR __attribute__((vector_size(4 * LANES), aligned(4), may_alias));
typedef int32_t MASK __attribute__((vector_size(4 * LANES)));

/* Row `n` of a block, from this lane on. */
#define ROW(floats, n) (*(const VECTOR *)((floats) + (n)*LOPE_BLOCK))
#define OUT_ROW(floats, n) (*(VECTOR *)((floats) + (n)*LOPE_BLOCK))

/* One number in every lane. */
STEP lope_four KERNEL(four_of)(float x) {
    lope_four all = {x, x, x, x};
    return all;
}

STEP VECTOR KERNEL(all)(float x) {
    VECTOR zero = {0};
    return x - zero; /* unlike adding it, this changes no number, so it costs nothing */
}

/* ---- Poses: a lane for each joint ----------------------------------------------------------- */

STEP void KERNEL(read_rows)(VECTOR *rows, int count, const float *block) {
    UNROLLED for (int n = 0; n < count; n++) rows[n] = ROW(block, n);
}

STEP void KERNEL(write_rows)(float *block, int count, const VECTOR *rows) {
    UNROLLED for (int n = 0; n < count; n++) OUT_ROW(block, n) = rows[n];
}

/* Sums go in pairs, here and below: the loops wait on these chains, not on the work. */
STEP void KERNEL(normalise)(VECTOR q[4]) {
    VECTOR squared = MUL_ADD(q[0], q[0], MUL_ADD(q[1], q[1], KERNEL(all)(LOPE_TINY))) +
                     MUL_ADD(q[2], q[2], q[3] * q[3]);
    VECTOR factor = 1 / SQRT(squared);
    UNROLLED for (int n = 0; n < 4; n++) q[n] *= factor;
}

/* Each moves `rows` to `t` of the way from a block's rows to themselves. */
STEP void KERNEL(mix_rotations)(VECTOR rows[4], const float *from, float t) {
    VECTOR dot = MUL_ADD(ROW(from, 0), rows[0], ROW(from, 1) * rows[1]) +
                 MUL_ADD(ROW(from, 2), rows[2], ROW(from, 3) * rows[3]);
    VECTOR to = (VECTOR)((MASK)KERNEL(all)(t) ^ ((MASK)(dot < 0) & INT32_MIN));
    UNROLLED for (int n = 0; n < 4; n++) rows[n] = MUL_ADD(rows[n], to, ROW(from, n) * (1 - t));
    KERNEL(normalise)(rows);
}

STEP void KERNEL(mix_placements)(VECTOR rows[6], const float *from, float t) {
    UNROLLED for (int n = 0; n < 6; n++) {
        rows[n] = MUL_ADD(rows[n] - ROW(from, n), KERNEL(all)(t), ROW(from, n));
    }
}

LOOP void KERNEL(fade)(const lope_character *character, float *out,
                       const lope_between_frames *source, float weight) {
    const lope_between_frames at = *source;
    const bool between = at.t > 0, partly = weight < 1;
    const float *last = between ? at.after : at.before;
    size_t rotations = lope_placement_at(character, 0), count = lope_channel_count(character);
    VECTOR rows[6];
    for (size_t block = 0; block < rotations; block += LOPE_ROTATION_FLOATS) {
        for (size_t i = block; i - block < LOPE_BLOCK; i += LANES) {
            KERNEL(read_rows)(rows, 4, last + i);
            if (between)
                KERNEL(mix_rotations)(rows, at.before + i, at.t);
            if (partly)
                KERNEL(mix_rotations)(rows, out + i, weight);
            KERNEL(write_rows)(out + i, 4, rows);
        }
    }
    for (size_t block = rotations; block < count; block += LOPE_PLACEMENT_FLOATS) {
        for (size_t i = block; i - block < LOPE_BLOCK; i += LANES) {
            KERNEL(read_rows)(rows, 6, (block < at.frame_size ? at.after : at.still) + i);
            if (block < at.frame_size)
                KERNEL(mix_placements)(rows, at.before + i, at.t);
            if (partly)
                KERNEL(mix_placements)(rows, out + i, weight);
            KERNEL(write_rows)(out + i, 6, rows);
        }
    }
}

/* Sums `rows` rows of the keys, from channel `i`. */
STEP void KERNEL(sum_rows)(VECTOR *sum, int rows, size_t i, const float *const *keys,
                           const float *weights, int key_count) {
    UNROLLED for (int n = 0; n < rows; n++) sum[n] = ROW(keys[0] + i, n) * weights[0];
    for (int k = 1; k < key_count; k++) {
        UNROLLED for (int n = 0; n < rows; n++) {
            sum[n] = MUL_ADD(ROW(keys[k] + i, n), KERNEL(all)(weights[k]), sum[n]);
        }
    }
}

LOOP void KERNEL(sum)(const lope_character *character, float *out, const float *const *keys,
                      const float *weights, int key_count) {
    for (int j = 0; j < character->joint_count; j += LANES) {
        size_t rotation = lope_rotation_at(j), placement = lope_placement_at(character, j);
        VECTOR sum[6];
        KERNEL(sum_rows)(sum, 4, rotation, keys, weights, key_count);
        KERNEL(normalise)(sum);
        KERNEL(write_rows)(out + rotation, 4, sum);
        KERNEL(sum_rows)(sum, 6, placement, keys, weights, key_count);
        KERNEL(write_rows)(out + placement, 6, sum);
    }
}

/* The matrices of LANES joints, as twelve rows: x, y and z of each of the four columns. */
STEP void KERNEL(write_locals)(float *out, const float *rotation, const float *placement) {
    VECTOR x = ROW(rotation, 0), y = ROW(rotation, 1), z = ROW(rotation, 2), w = ROW(rotation, 3);
    VECTOR x2 = x + x, y2 = y + y, z2 = z + z;
    VECTOR xx = x * x2, yy = y * y2, zz = z * z2, xy = x * y2, yz = y * z2, zx = z * x2;
    VECTOR wx = w * x2, wy = w * y2, wz = w * z2;
    VECTOR turn[9] = {1 - yy - zz, xy + wz, zx - wy, xy - wz,    1 - zz - xx,
                      yz + wx,     zx + wy, yz - wx, 1 - xx - yy};
    UNROLLED for (int axis = 0; axis < 3; axis++) {
        UNROLLED for (int n = 3 * axis; n < 3 * axis + 3; n++) {
            OUT_ROW(out, n) = turn[n] * ROW(placement, 3 + axis);
        }
        OUT_ROW(out, 9 + axis) = ROW(placement, axis);
    }
}

/* ---- Matrices: a lane for each row ---------------------------------------------------------- */

/* out = a * b, where b's numbers are `across` apart between columns and `down` within one. */
STEP void KERNEL(multiply)(lope_mat4 *out, const lope_mat4 *a, const float *b, int across,
                           int down) {
    const lope_four *columns = (const lope_four *)a->m;
    lope_four x = columns[0], y = columns[1], z = columns[2], origin = columns[3];
    UNROLLED for (int n = 0; n < 4; n++, b += across) {
        lope_four sum = x * b[0];
        if (n == 3)
            sum = MUL_ADD_FOUR(x, KERNEL(four_of)(b[0]), origin);
        sum = MUL_ADD_FOUR(y, KERNEL(four_of)(b[down]), sum);
        ((lope_four *)out->m)[n] = MUL_ADD_FOUR(z, KERNEL(four_of)(b[2 * down]), sum);
    }
}

/* Spreading a number from memory over a vector is one load, so the locals need no transposing. */
LOOP void KERNEL(model)(const lope_character *character, const float *channels, lope_mat4 *model) {
    const lope_mat4 identity = {{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1}};
    const int *parents = character->parents, count = character->joint_count;
    const float *rotation = channels, *placement = channels + lope_placement_at(character, 0);
    for (int first = 0; first < count; first += LOPE_BLOCK) {
        float locals[12 * LOPE_BLOCK] __attribute__((aligned(4 * LANES)));
        for (int lane = 0; lane < LOPE_BLOCK; lane += LANES)
            KERNEL(write_locals)(locals + lane, rotation + lane, placement + lane);
        int end = count - first < LOPE_BLOCK ? count : first + LOPE_BLOCK;
        for (int j = first; j < end; j++) {
            const lope_mat4 *parent = parents[j] == LOPE_NONE ? &identity : &model[parents[j]];
            KERNEL(multiply)(&model[j], parent, locals + (j - first), 3 * LOPE_BLOCK, LOPE_BLOCK);
        }
        rotation += LOPE_ROTATION_FLOATS;
        placement += LOPE_PLACEMENT_FLOATS;
    }
}

LOOP void KERNEL(skinning)(const lope_character *character, const lope_mat4 *model,
                           lope_mat4 *out) {
    const lope_mat4 *inverse_bind = character->inverse_bind;
    for (int j = 0, count = character->joint_count; j < count; j++)
        KERNEL(multiply)(&out[j], &model[j], inverse_bind[j].m, 4, 1);
}

/* ---- Skin: a matrix in two vectors, or in four ---------------------------------------------- */

/* The matrix times (v, w). It reads one float past v. */
STEP lope_four KERNEL(apply)(const VECTOR *matrix, const lope_vec3 *v, float w) {
#if LANES == 8
    VECTOR twice = _mm256_broadcast_ps((const __m128 *)(const void *)v);
    VECTOR xy = _mm256_permutevar_ps(twice, _mm256_setr_epi32(0, 0, 0, 0, 1, 1, 1, 1));
    VECTOR zw = _mm256_blend_ps(KERNEL(all)(v->z), KERNEL(all)(w), 0xF0);
    VECTOR halves = MUL_ADD(matrix[0], xy, matrix[1] * zw);
    return _mm256_castps256_ps128(halves) + _mm256_extractf128_ps(halves, 1);
#else
    VECTOR sum = MUL_ADD(matrix[0], KERNEL(all)(v->x), matrix[3] * w);
    return MUL_ADD(matrix[2], KERNEL(all)(v->z), MUL_ADD(matrix[1], KERNEL(all)(v->y), sum));
#endif
}

STEP void KERNEL(write_vec3)(lope_vec3 *out, lope_four v) {
    memcpy(out, &v, 2 * sizeof(float));
    out->z = v[2];
}

/* out = the matrix times (v, w), for each of a run's vertices. */
LOOP void KERNEL(move_run)(const lope_mat4 *matrix, float w, const lope_vec3 *v, lope_vec3 *out,
                           lope_run run) {
    const lope_four *columns = (const lope_four *)matrix->m;
    lope_four x = columns[0], y = columns[1], z = columns[2], origin = columns[3] * w;
    for (size_t i = run.first;; i++) {
        lope_four moved = MUL_ADD_FOUR(x, KERNEL(four_of)(v[i].x), origin);
        moved = MUL_ADD_FOUR(y, KERNEL(four_of)(v[i].y), moved);
        moved = MUL_ADD_FOUR(z, KERNEL(four_of)(v[i].z), moved);
        if (i == run.end - 1) {
            KERNEL(write_vec3)(&out[i], moved);
            return;
        }
        *(lope_four *)(void *)&out[i] = moved; /* the next vertex overwrites the fourth float */
    }
}

/* Skins one group of vertices. Where its number is a constant, the loop over influences unrolls. */
STEP void KERNEL(skin_group)(const lope_character *character, uint32_t group,
                             const lope_mat4 *skinning, lope_vec3 *positions, lope_vec3 *normals) {
    const lope_mesh bind = lope_get_mesh(character);
    const uint32_t *vertex = character->grouped_vertices + character->group_ends[group - 1];
    const uint32_t *end = character->grouped_vertices + character->group_ends[group];
    for (; vertex < end; vertex++) {
        size_t v = *vertex;
        const lope_influence *influence = bind.influences + bind.first_influence[v];
        uint32_t count = group < LOPE_GROUP_COUNT - 1
                             ? group
                             : bind.first_influence[v + 1] - bind.first_influence[v];
        VECTOR blended[16 / LANES];
        const VECTOR *matrix = (const VECTOR *)skinning[influence->joint].m;
        UNROLLED for (int n = 0; n < 16 / LANES; n++) blended[n] = matrix[n] * influence->weight;
        for (uint32_t i = 1; i < count; i++) {
            matrix = (const VECTOR *)skinning[influence[i].joint].m;
            UNROLLED for (int n = 0; n < 16 / LANES; n++) {
                blended[n] = MUL_ADD(matrix[n], KERNEL(all)(influence[i].weight), blended[n]);
            }
        }
        KERNEL(write_vec3)(&positions[v], KERNEL(apply)(blended, &bind.positions[v], 1));
        if (normals)
            KERNEL(write_vec3)(&normals[v], KERNEL(apply)(blended, &bind.normals[v], 0));
    }
}

LOOP void KERNEL(skin)(const lope_character *character, const lope_mat4 *skinning,
                       lope_vec3 *positions, lope_vec3 *normals) {
    for (uint32_t i = 0; i < character->run_count; i++) {
        lope_run run = character->runs[i];
        uint32_t joint = character->influences[character->first_influence[run.first]].joint;
        KERNEL(move_run)(&skinning[joint], 1, character->positions, positions, run);
        if (normals)
            KERNEL(move_run)(&skinning[joint], 0, character->normals, normals, run);
    }
#ifndef __OPTIMIZE_SIZE__
    UNROLLED
#endif
    for (uint32_t group = 1; group < LOPE_GROUP_COUNT; group++)
        KERNEL(skin_group)(character, group, skinning, positions, normals);
}

static lope_kernels KERNEL(kernels)(void) {
    lope_kernels kernels;
    kernels.name = KERNEL_NAME;
    kernels.fade = KERNEL(fade);
    kernels.sum = KERNEL(sum);
    kernels.model = KERNEL(model);
    kernels.skinning = KERNEL(skinning);
    kernels.skin = KERNEL(skin);
    return kernels;
}

#undef LANES
#undef KERNEL
#undef KERNEL_NAME
#undef KERNEL_TARGET
#undef SQRT
#undef MUL_ADD
#undef MUL_ADD_FOUR
#undef LOOP
#undef STEP
#undef UNROLLED
#undef VECTOR
#undef MASK
#undef ROW
#undef OUT_ROW
