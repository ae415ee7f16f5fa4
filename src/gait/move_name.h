// Reads from a clip's name which move it may hold. Its motion has the last word.
#ifndef LOPE_GAIT_MOVE_NAME_H
#define LOPE_GAIT_MOVE_NAME_H

#include <stdbool.h>

typedef struct MoveName {
    bool walks, runs, strafes; // it names a way of stepping
    bool crouches, jumps, falls, lands;
    bool is_part;    // of a longer move, as "Jump_Start" and "Run_End" are
    bool is_other;   // it names something that no move is, as "Jump_Attack" does
    int extra_words; // qualifiers that the gait's own clips lack, such as "Sword" in "Sword_Jump"
    int style_words; // and those that they have too
} MoveName;

// `style` holds the names of the gait's own clips.
MoveName parse_move_name(const char *name, const char *style);

static inline bool move_name_steps(MoveName name) {
    return name.walks || name.runs || name.strafes;
}

static inline bool move_name_flies(MoveName name) {
    return name.jumps || name.falls || name.lands;
}

// Ranks the clips for one move: the plainest name wins, unless another is in the gait's style.
static inline float move_name_cost(MoveName name) {
    bool says_nothing = !move_name_steps(name) && !move_name_flies(name) && !name.crouches;
    return (float)(name.extra_words - name.style_words + says_nothing);
}

#endif
