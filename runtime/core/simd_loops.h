/* The hot loops in SIMD. kernels_simd.c includes this once for each instruction set, having
 * defined:
 *
 *     LANES                   the floats in a vector: 4 or 8
 *     KERNEL(name)            a name that is unique to the set
 *     KERNEL_NAME             what lope_simd_name returns
 *     KERNEL_TARGET           the attribute that lets a function use the set
 *     SQRT, MUL_ADD           of vectors, fused where the set can
 *     MUL_ADD_FOUR            the same for four floats
 *
 * MSVC has no operators for vectors, so all other arithmetic goes through vector_operations.h.
 *
 * Each loop does what its counterpart in kernels_scalar.c does. */

#define LOOP KERNEL_TARGET static
#define STEP KERNEL_TARGET static ALWAYS_INLINE

/* Whether the common cases get specialised, branch-free loops. */
#ifdef __OPTIMIZE_SIZE__
#define FOR_SPEED 0
#define UNROLLED_FOR_SPEED
#else
#define FOR_SPEED 1
#define UNROLLED_FOR_SPEED UNROLLED
#endif

#define VECTOR KERNEL(vector)
#if LANES == 8
typedef float VECTOR __attribute__((vector_size(32), aligned(4), may_alias));
#else
typedef lopei_float4 VECTOR;
#endif

/* Row `n` of a block, from this lane on. */
#define ROW(floats, n) LOAD(VECTOR, (floats) + (n)*LOPEI_BLOCK)
#define SET_ROW(floats, n, v) STORE(VECTOR, (floats) + (n)*LOPEI_BLOCK, v)
/* Column `n` of a matrix. */
#define COLUMN(matrix, n) LOAD(lopei_float4, (matrix)->m + 4 * (n))

/* Broadcasts one number to every lane. */
STEP lopei_float4 KERNEL(splat_four)(float x) {
    return lopei_splat(x);
}

STEP VECTOR KERNEL(splat)(float x) {
#if LANES == 8
    VECTOR zero = {0};
    return x - zero; /* unlike adding zero this is exact for -0, so it compiles away */
#else
    return lopei_splat(x);
#endif
}

#if LANES == 8
/* Four floats in each half. */
STEP VECTOR KERNEL(twice)(const void *four) {
    return _mm256_broadcast_ps((const __m128 *)four);
}
#endif

/* ---- Poses: a lane for each joint ----------------------------------------------------------- */

STEP void KERNEL(read_rows)(VECTOR *rows, int count, const float *block) {
    UNROLLED for (int n = 0; n < count; n++) rows[n] = ROW(block, n);
}

STEP void KERNEL(write_rows)(float *block, int count, const VECTOR *rows) {
    UNROLLED for (int n = 0; n < count; n++) SET_ROW(block, n, rows[n]);
}

/* Sums are pairwise, here and below: the loops are bound by latency, not throughput. */
STEP void KERNEL(normalise)(VECTOR q[4]) {
    VECTOR squared = ADD(MUL_ADD(q[0], q[0], MUL_ADD(q[1], q[1], KERNEL(splat)(LOPEI_TINY))),
                         MUL_ADD(q[2], q[2], MUL(q[3], q[3])));
    VECTOR factor = DIV(KERNEL(splat)(1), SQRT(squared));
    UNROLLED for (int n = 0; n < 4; n++) q[n] = MUL(q[n], factor);
}

/* Each interpolates from the block `from` (t = 0) to `rows` (t = 1), into `rows`. Normalising
 * cancels any common factor, so nlerp needs only the ratio of the two weights. */
STEP void KERNEL(mix_rotations)(VECTOR rows[4], const float *from, float t) {
    const float min_weight = 1e-9f; /* keeps the ratio finite at t = 1, and its square too */
    VECTOR dot = ADD(MUL_ADD(ROW(from, 0), rows[0], MUL(ROW(from, 1), rows[1])),
                     MUL_ADD(ROW(from, 2), rows[2], MUL(ROW(from, 3), rows[3])));
    VECTOR ratio = KERNEL(splat)(t / (1 - t + min_weight));
    ratio = NEGATE_WHERE_NEGATIVE(VECTOR, ratio, dot);
    UNROLLED for (int n = 0; n < 4; n++) rows[n] = MUL_ADD(rows[n], ratio, ROW(from, n));
    KERNEL(normalise)(rows);
}

STEP void KERNEL(mix_placements)(VECTOR rows[6], const float *from, float t) {
    UNROLLED for (int n = 0; n < 6; n++) {
        rows[n] = MUL_ADD(SUB(rows[n], ROW(from, n)), KERNEL(splat)(t), ROW(from, n));
    }
}

STEP void KERNEL(fade_blocks)(const lope_character *character, float *out, lopei_frame_pair at,
                              bool interpolates, float weight, bool blends) {
    const float *last = interpolates ? at.after : at.before;
    size_t block = 0, rotations = lopei_placement_offset(character, 0);
    size_t count = lopei_channel_count(character);
    VECTOR rows[6];
    for (; block < rotations; block += LOPEI_ROTATION_FLOATS) {
        for (size_t i = block; i - block < LOPEI_BLOCK; i += LANES) {
            KERNEL(read_rows)(rows, 4, last + i);
            if (interpolates)
                KERNEL(mix_rotations)(rows, at.before + i, at.t);
            if (blends)
                KERNEL(mix_rotations)(rows, out + i, weight);
            KERNEL(write_rows)(out + i, 4, rows);
        }
    }
    for (; block < count; block += LOPEI_PLACEMENT_FLOATS) {
        for (size_t i = block; i - block < LOPEI_BLOCK; i += LANES) {
            KERNEL(read_rows)(rows, 6, (block < at.frame_size ? last : at.constant) + i);
            if (interpolates && block < at.frame_size)
                KERNEL(mix_placements)(rows, at.before + i, at.t);
            if (blends)
                KERNEL(mix_placements)(rows, out + i, weight);
            KERNEL(write_rows)(out + i, 6, rows);
        }
    }
}

LOOP void KERNEL(fade)(const lope_character *character, float *out, const lopei_frame_pair *source,
                       float weight) {
    bool interpolates = source->t > 0, blends = weight < 1;
    if (FOR_SPEED && interpolates && blends)
        KERNEL(fade_blocks)(character, out, *source, true, weight, true);
    else if (FOR_SPEED && interpolates)
        KERNEL(fade_blocks)(character, out, *source, true, weight, false);
    else
        KERNEL(fade_blocks)(character, out, *source, interpolates, weight, blends);
}

/* Sums `rows` rows of the keys, from channel `i`. */
STEP void KERNEL(sum_rows)(VECTOR *sum, int rows, size_t i, const float *const *keys,
                           const float *weights, int key_count) {
    UNROLLED for (int n = 0; n < rows; n++) sum[n] = SCALE(ROW(keys[0] + i, n), weights[0]);
    for (int k = 1; k < key_count; k++) {
        UNROLLED for (int n = 0; n < rows; n++) {
            sum[n] = MUL_ADD(ROW(keys[k] + i, n), KERNEL(splat)(weights[k]), sum[n]);
        }
    }
}

LOOP void KERNEL(sum)(const lope_character *character, float *out, const float *const *keys,
                      const float *weights, int key_count) {
    for (int j = 0; j < character->joint_count; j += LANES) {
        size_t rotation = lopei_rotation_offset(j),
               placement = lopei_placement_offset(character, j);
        VECTOR sum[6];
        KERNEL(sum_rows)(sum, 4, rotation, keys, weights, key_count);
        KERNEL(normalise)(sum);
        KERNEL(write_rows)(out + rotation, 4, sum);
        KERNEL(sum_rows)(sum, 6, placement, keys, weights, key_count);
        KERNEL(write_rows)(out + placement, 6, sum);
    }
}

/* The matrices of LANES joints, as x, y and z of each of the four columns. */
STEP void KERNEL(find_locals)(VECTOR locals[4][3], const float *rotation, const float *placement) {
    VECTOR x = ROW(rotation, 0), y = ROW(rotation, 1), z = ROW(rotation, 2), w = ROW(rotation, 3);
    VECTOR x2 = ADD(x, x), y2 = ADD(y, y), z2 = ADD(z, z), one = KERNEL(splat)(1);
    VECTOR xx = MUL(x, x2), yy = MUL(y, y2), zz = MUL(z, z2);
    VECTOR xy = MUL(x, y2), yz = MUL(y, z2), zx = MUL(z, x2);
    VECTOR wx = MUL(w, x2), wy = MUL(w, y2), wz = MUL(w, z2);
    VECTOR basis[3][3] = {{SUB(SUB(one, yy), zz), ADD(xy, wz), SUB(zx, wy)},
                          {SUB(xy, wz), SUB(SUB(one, xx), zz), ADD(yz, wx)},
                          {ADD(zx, wy), SUB(yz, wx), SUB(SUB(one, xx), yy)}};
    UNROLLED for (int axis = 0; axis < 3; axis++) {
        UNROLLED for (int n = 0; n < 3; n++) {
            locals[axis][n] = MUL(basis[axis][n], ROW(placement, 3 + axis));
        }
        locals[3][axis] = ROW(placement, axis);
    }
}

/* ---- Matrices: a column in four lanes ------------------------------------------------------- */

/* out = a * b, where b's numbers are `across` apart between columns and `down` within one. */
STEP void KERNEL(multiply)(lope_mat4 *out, const lope_mat4 *a, const float *b, int across,
                           int down) {
    lopei_float4 x = COLUMN(a, 0), y = COLUMN(a, 1), z = COLUMN(a, 2), origin = COLUMN(a, 3);
    UNROLLED for (int n = 0; n < 4; n++, b += across) {
        lopei_float4 sum = SCALE(x, b[0]);
        if (n == 3)
            sum = MUL_ADD_FOUR(x, KERNEL(splat_four)(b[0]), origin);
        sum = MUL_ADD_FOUR(y, KERNEL(splat_four)(b[down]), sum);
        sum = MUL_ADD_FOUR(z, KERNEL(splat_four)(b[2 * down]), sum);
        STORE(lopei_float4, out->m + 4 * n, sum);
    }
}

#if LANES == 8
/* Two columns of the same product at once, less the origin. Each half of pair[n] holds one column's
 * nth number for four joints, of which `lane` picks one. */
STEP VECTOR KERNEL(two_columns)(const lope_mat4 *a, const VECTOR pair[3], int lane) {
    __m256i pick = _mm256_set1_epi32(lane);
    VECTOR sum = KERNEL(twice)(a->m) * _mm256_permutevar_ps(pair[0], pick);
    sum = MUL_ADD(KERNEL(twice)(a->m + 4), _mm256_permutevar_ps(pair[1], pick), sum);
    return MUL_ADD(KERNEL(twice)(a->m + 8), _mm256_permutevar_ps(pair[2], pick), sum);
}
#endif

/* Multiplies the first `count` of LANES local matrices by their parents'. */
STEP void KERNEL(chain)(VECTOR locals[4][3], int count, const int *parents, const lope_mat4 *model,
                        lope_mat4 *out) {
    static const lope_mat4 identity = {{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1}};
#if LANES == 8
    VECTOR pairs[2][2][3], zero = {0}; /* joints 0 to 3, and 4 to 7; columns 0 and 1, 2 and 3 */
    UNROLLED for (int n = 0; n < 6; n++) {
        VECTOR left = locals[n / 3 * 2][n % 3], right = locals[n / 3 * 2 + 1][n % 3];
        pairs[0][n / 3][n % 3] = _mm256_permute2f128_ps(left, right, 0x20);
        pairs[1][n / 3][n % 3] = _mm256_permute2f128_ps(left, right, 0x31);
    }
    UNROLLED for (int j = 0; j < LANES; j++) {
        if (j == count)
            return;
        const lope_mat4 *parent = parents[j] < 0 ? &identity : &model[parents[j]];
        VECTOR first = KERNEL(two_columns)(parent, pairs[j / 4][0], j % 4);
        VECTOR second = KERNEL(two_columns)(parent, pairs[j / 4][1], j % 4);
        SET_ROW(out[j].m, 1, second + _mm256_blend_ps(zero, ROW(parent->m, 1), 0xF0));
        SET_ROW(out[j].m, 0, first);
    }
#else
    /* Broadcasting a number from memory is one load, so nothing needs transposing. */
    for (int j = 0; j < count && j < LANES; j++) {
        const lope_mat4 *parent = parents[j] < 0 ? &identity : &model[parents[j]];
        KERNEL(multiply)(&out[j], parent, (const float *)locals + j, 3 * LANES, LANES);
    }
#endif
}

LOOP void KERNEL(model)(const lope_character *character, const float *channels, lope_mat4 *model) {
    const int *parents = character->parents, count = character->joint_count;
    const float *rotation = channels, *placement = channels + lopei_placement_offset(character, 0);
    for (int first = 0; first < count; first += LOPEI_BLOCK) {
        for (int lane = 0, j = first; lane < LOPEI_BLOCK; lane += LANES, j += LANES) {
            VECTOR locals[4][3];
            KERNEL(find_locals)(locals, rotation + lane, placement + lane);
            KERNEL(chain)(locals, count - j, parents + j, model, model + j);
        }
        rotation += LOPEI_ROTATION_FLOATS;
        placement += LOPEI_PLACEMENT_FLOATS;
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
STEP lopei_float4 KERNEL(apply)(const VECTOR *matrix, const lope_vec3 *v, float w) {
#if LANES == 8
    VECTOR twice = KERNEL(twice)(v);
    VECTOR xy = _mm256_permutevar_ps(twice, _mm256_setr_epi32(0, 0, 0, 0, 1, 1, 1, 1));
    VECTOR zw = _mm256_blend_ps(KERNEL(splat)(v->z), KERNEL(splat)(w), 0xF0);
    VECTOR halves = MUL_ADD(matrix[0], xy, matrix[1] * zw);
    return _mm256_castps256_ps128(halves) + _mm256_extractf128_ps(halves, 1);
#else
    VECTOR sum = MUL_ADD(matrix[0], KERNEL(splat)(v->x), SCALE(matrix[3], w));
    return MUL_ADD(matrix[2], KERNEL(splat)(v->z), MUL_ADD(matrix[1], KERNEL(splat)(v->y), sum));
#endif
}

STEP void KERNEL(write_vec3)(lope_vec3 *out, lopei_float4 v) {
    memcpy(out, &v, 2 * sizeof(float));
    out->z = THIRD_LANE(v);
}

/* out = the matrix times (v, w), for each vertex of a rigid span. */
LOOP void KERNEL(transform_span)(const lope_mat4 *matrix, float w, const lope_vec3 *v,
                                 lope_vec3 *out, lopei_rigid_span span) {
    lopei_float4 x = COLUMN(matrix, 0), y = COLUMN(matrix, 1), z = COLUMN(matrix, 2);
    lopei_float4 origin = SCALE(COLUMN(matrix, 3), w);
    for (size_t i = span.first;; i++) {
        lopei_float4 moved = MUL_ADD_FOUR(x, KERNEL(splat_four)(v[i].x), origin);
        moved = MUL_ADD_FOUR(y, KERNEL(splat_four)(v[i].y), moved);
        moved = MUL_ADD_FOUR(z, KERNEL(splat_four)(v[i].z), moved);
        if (i == span.end - 1) {
            KERNEL(write_vec3)(&out[i], moved);
            return;
        }
        STORE(lopei_float4, &out[i], moved); /* the next vertex overwrites the fourth float */
    }
}

/* Skins the vertices of one group, and returns the next group's influences. Where `group` is a
 * constant, the loop over a vertex's influences unrolls. */
STEP const lopei_skin_influence *KERNEL(skin_group)(const lope_character *character, uint32_t group,
                                                    const lopei_skin_influence *influence,
                                                    const lope_mat4 *skinning, lope_vec3 *positions,
                                                    lope_vec3 *normals) {
    const uint32_t *first = character->first_influence;
    const lope_vec3 *bind_positions = character->positions, *bind_normals = character->normals;
    const uint32_t *vertex = character->grouped_vertices + character->group_ends[group - 1];
    const uint32_t *end = character->grouped_vertices + character->group_ends[group];
    for (; vertex < end; vertex++) {
        size_t v = *vertex;
        uint32_t count = group < LOPEI_GROUP_COUNT - 1 ? group : first[v + 1] - first[v];
        VECTOR blended[16 / LANES];
        const float *matrix = (const float *)skinning + influence->matrix;
        UNROLLED for (int n = 0; n < 16 / LANES; n++) {
            blended[n] = SCALE(LOAD(VECTOR, matrix + n * LANES), influence->weight);
        }
        UNROLLED_FOR_SPEED for (uint32_t i = 1; i < count; i++) {
            matrix = (const float *)skinning + influence[i].matrix;
            UNROLLED for (int n = 0; n < 16 / LANES; n++) {
                blended[n] = MUL_ADD(LOAD(VECTOR, matrix + n * LANES),
                                     KERNEL(splat)(influence[i].weight), blended[n]);
            }
        }
        influence += count;
        KERNEL(write_vec3)(&positions[v], KERNEL(apply)(blended, &bind_positions[v], 1));
        if (normals)
            KERNEL(write_vec3)(&normals[v], KERNEL(apply)(blended, &bind_normals[v], 0));
    }
    return influence;
}

STEP void KERNEL(skin_groups)(const lope_character *character, const lope_mat4 *skinning,
                              lope_vec3 *positions, lope_vec3 *normals) {
    const lopei_skin_influence *influence = character->grouped_influences;
    UNROLLED_FOR_SPEED for (uint32_t group = 1; group < LOPEI_GROUP_COUNT; group++) {
        influence = KERNEL(skin_group)(character, group, influence, skinning, positions, normals);
    }
}

LOOP void KERNEL(skin)(const lope_character *character, const lope_mat4 *skinning,
                       lope_vec3 *positions, lope_vec3 *normals) {
    for (uint32_t i = 0; i < character->rigid_span_count; i++) {
        lopei_rigid_span span = character->rigid_spans[i];
        uint32_t joint = character->influences[character->first_influence[span.first]].joint;
        KERNEL(transform_span)(&skinning[joint], 1, character->positions, positions, span);
        if (normals)
            KERNEL(transform_span)(&skinning[joint], 0, character->normals, normals, span);
    }
    if (FOR_SPEED && !normals)
        KERNEL(skin_groups)(character, skinning, positions, NULL);
    else
        KERNEL(skin_groups)(character, skinning, positions, normals);
}

static lopei_kernels KERNEL(kernels)(void) {
    lopei_kernels kernels;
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
#undef FOR_SPEED
#undef UNROLLED_FOR_SPEED
#undef VECTOR
#undef ROW
#undef SET_ROW
#undef COLUMN
