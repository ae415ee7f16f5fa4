// Reads from a clip's name which kind of locomotion it holds.
#ifndef LOPE_GAIT_CLIP_NAME_H
#define LOPE_GAIT_CLIP_NAME_H

#include <stdbool.h>
#include <stddef.h>

typedef enum Locomotion {
    LOCOMOTION_IDLE,
    LOCOMOTION_WALK,
    LOCOMOTION_RUN,
    LOCOMOTION_JOG,
    LOCOMOTION_SPRINT,
    LOCOMOTION_UNKNOWN, // the name does not say
    LOCOMOTION_OTHER,
} Locomotion;

typedef struct ParsedClipName {
    Locomotion kind; // LOCOMOTION_OTHER for what is no part of a gait, such as "Walk_Backward"
    int extra_words; // qualifiers, such as the first word of "Sword_Walk"
} ParsedClipName;

ParsedClipName parse_clip_name(const char *name);
// Copies the next word of "Armature|SlowWalk_02", in lower case and between spaces.
bool clip_name_next_word(const char **text, char *word, size_t size);

static inline bool locomotion_takes_steps(Locomotion kind) {
    return kind > LOCOMOTION_IDLE && kind < LOCOMOTION_UNKNOWN;
}

#endif
