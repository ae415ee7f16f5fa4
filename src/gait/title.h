// What a clip's name says that it is.
#ifndef LOPE_GAIT_TITLE_H
#define LOPE_GAIT_TITLE_H

#include <stdbool.h>

typedef enum Role { IDLE, WALK, RUN, JOG, SPRINT, UNNAMED, UNFIT } Role;

typedef struct Title {
    Role role;       // UNFIT for what is no part of a gait, such as "Walk_Backward"
    int extra_words; // that make it a special one, such as the first of "Sword_Walk"
} Title;

Title read_title(const char *name);

static inline bool role_takes_steps(Role role) {
    return role > IDLE && role < UNNAMED;
}

#endif
