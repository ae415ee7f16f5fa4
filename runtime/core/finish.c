/* Validates a decoded character, and derives what sampling and skinning need. */
#include "core/finish.h"

#include "core/algebra.h"
#include "core/corners.h"
#include "core/root_motion.h"

#include <float.h>

static bool are_vertices(const lope_character *character, const uint32_t *indices, int count) {
    for (int i = 0; i < count; i++)
        if (indices[i] >= (uint32_t)character->vertex_count)
            return false;
    return true;
}

static bool figure_is_valid(const lope_character *character) {
    bool valid = true;
    for (int i = 0; i < character->line_count; i++)
        valid &= are_vertices(character, character->lines[i].ends, 2);
    for (int i = 0; i < character->quad_count; i++)
        valid &= are_vertices(character, character->quads[i].corners, 4);
    for (int i = 0; i < character->triangle_count; i++)
        valid &= are_vertices(character, character->triangles[i].corners, 3);
    return valid;
}

static bool skeleton_is_valid(const lope_character *character) {
    const uint32_t *first = character->first_influence;
    bool valid = character->joint_count <= LOPEI_MAX_JOINTS &&
                 first[character->vertex_count] <= (uint32_t)character->influence_count;
    for (int j = 0; j < character->joint_count; j++)
        valid &= character->parents[j] >= LOPE_NONE && character->parents[j] < j;
    for (int v = 0; v < character->vertex_count; v++)
        valid &= first[v] <= first[v + 1];
    for (int i = 0; i < character->influence_count; i++)
        valid &= character->influences[i].joint < (uint32_t)character->joint_count;
    return valid;
}

static void find_rigid_spans(lope_character *character) {
    const uint32_t *first = character->first_influence, count = (uint32_t)character->vertex_count;
    const lope_influence *influences = character->influences;
    character->rigid_span_count = 0;
    for (lopei_rigid_span span = {0, 0}; span.first < count; span.first = span.end) {
        while (span.end < count && first[span.end + 1] - first[span.end] == 1 &&
               influences[first[span.end]].joint == influences[first[span.first]].joint)
            span.end++;
        if (span.end - span.first >= LOPEI_MIN_RIGID_SPAN)
            character->rigid_spans[character->rigid_span_count++] = span;
        if (span.end == span.first) /* this vertex is not rigid: skip it */
            span.end++;
    }
}

static void group_vertices(lope_character *character) {
    const uint32_t *first = character->first_influence, last_group = LOPEI_GROUP_COUNT - 1;
    uint32_t grouped = 0;
    for (uint32_t group = 0; group <= last_group; group++) {
        for (uint32_t v = 0, span = 0; v < (uint32_t)character->vertex_count; v++) {
            uint32_t count = first[v + 1] - first[v];
            if (span < character->rigid_span_count && v == character->rigid_spans[span].first)
                v = character->rigid_spans[span++].end - 1;
            else if ((count < last_group ? count : last_group) == group)
                character->grouped_vertices[grouped++] = v;
        }
        character->group_ends[group] = grouped;
    }
}

static void group_influences(lope_character *character) {
    const uint32_t *first = character->first_influence;
    lopei_skin_influence *influence = character->grouped_influences;
    for (uint32_t grouped = 0; grouped < character->group_ends[LOPEI_GROUP_COUNT - 1]; grouped++) {
        uint32_t v = character->grouped_vertices[grouped];
        for (uint32_t i = first[v]; i < first[v + 1]; i++, influence++) {
            influence->matrix = 16 * character->influences[i].joint;
            influence->weight = character->influences[i].weight;
        }
    }
}

bool lopei_finish_character(lope_character *character) {
    if (!skeleton_is_valid(character) || !figure_is_valid(character))
        return false;
    for (int i = 0; i < character->clip_count; i++) {
        lopei_clip *clip = &character->clips[i];
        if (clip->frame_count < 1 || !(clip->fps > 0 && clip->fps <= FLT_MAX))
            return false;
        lopei_trace_path(character, clip);
    }
    /* By the scalar path, so that a character has the same bits wherever it is loaded. */
    lopei_scalar_kernels().model(character, character->rest, character->inverse_bind);
    for (int j = 0; j < character->joint_count; j++)
        character->inverse_bind[j] = lopei_invert(&character->inverse_bind[j]);

    lope_figure figure = lope_get_figure(character);
    lope_compute_normals(&figure, character->positions, character->normals);
    character->max_surface_vertices =
        lopei_count_surface_vertices(character, character->grouped_vertices);
    find_rigid_spans(character);
    group_vertices(character);
    group_influences(character);
    lope_use_simd(character, true);
    return true;
}
