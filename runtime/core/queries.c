/* The public getters of a loaded character, and the search for joints and clips by name. */
#include "core/layout.h"

#include <string.h>

void lope_use_simd(lope_character *character, bool simd) {
    character->kernels = lopei_simd_kernels(simd ? LOPEI_BLOCK : 1);
}

const char *lope_simd_name(const lope_character *character) {
    return character->kernels.name;
}

float lope_height(const lope_character *character) {
    return character->height;
}

int lope_joint_count(const lope_character *character) {
    return character->joint_count;
}

const char *lope_joint_name(const lope_character *character, int joint) {
    bool named = lopei_in_range(joint, character->joint_count) && character->joint_names[joint];
    return named ? character->joint_names[joint] : "";
}

int lope_joint_parent(const lope_character *character, int joint) {
    return lopei_in_range(joint, character->joint_count) ? character->parents[joint] : LOPE_NONE;
}

int lope_clip_count(const lope_character *character) {
    return character->clip_count;
}

static const char *name_of_clip(const lope_character *character, int clip) {
    bool named = lopei_in_range(clip, character->clip_count) && character->clips[clip].name;
    return named ? character->clips[clip].name : "";
}

lope_clip_info lope_get_clip(const lope_character *character, int clip) {
    lope_clip_info info = {name_of_clip(character, clip), 0, 0, 0, {0, 0, 0}, false, false};
    if (lopei_in_range(clip, character->clip_count)) {
        const lopei_clip *found = &character->clips[clip];
        info.frame_count = found->frame_count;
        info.fps = found->fps;
        info.duration = (float)lopei_interval_count(found) / found->fps;
        info.travel = found->travel;
        info.loops = found->looping != LOPEI_LOOP_NONE;
        info.is_vertex_clip = found->has_positions;
    }
    return info;
}

/* For ASCII only, and so in any locale. */
static int fold_case(char letter) {
    return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter;
}

/* Whether `wanted` is all of the name, or all that follows a prefix, in any case. */
static bool matches_loosely(const char *name, const char *wanted) {
    size_t end = strlen(name), left = strlen(wanted);
    while (end && left && fold_case(name[end - 1]) == fold_case(wanted[left - 1])) {
        end--;
        left--;
    }
    return !left && (!end || name[end - 1] == ':' || name[end - 1] == '|');
}

static int find_by_name(const lope_character *character, int count,
                        const char *(*name_of)(const lope_character *, int), const char *wanted) {
    int loose = LOPE_NONE;
    for (int i = 0; wanted && *wanted && i < count; i++) {
        const char *name = name_of(character, i);
        if (strcmp(name, wanted) == 0)
            return i;
        if (loose == LOPE_NONE && matches_loosely(name, wanted))
            loose = i;
    }
    return loose;
}

int lope_find_joint(const lope_character *character, const char *name) {
    return find_by_name(character, character->joint_count, lope_joint_name, name);
}

int lope_find_clip(const lope_character *character, const char *name) {
    return find_by_name(character, character->clip_count, name_of_clip, name);
}

lope_figure lope_get_figure(const lope_character *character) {
    lope_figure figure = {character->lines,       character->quads,      character->triangles,
                          character->line_count,  character->quad_count, character->triangle_count,
                          character->vertex_count};
    return figure;
}

lope_mesh lope_get_mesh(const lope_character *character) {
    lope_mesh mesh = {character->vertex_count, character->positions, character->normals,
                      character->first_influence, character->influences};
    return mesh;
}
