// Splits a name into words, and looks them up.
#include "gait/title.h"

#include <string.h>

// Each list has a space before and after each word.
static const char *const ROLE_WORDS[UNNAMED] = {
    [IDLE] = " idle idling stand standing survey breathe breathing ",
    [WALK] = " walk walks walking walkcycle stroll strolling ",
    [RUN] = " run runs running runcycle ",
    [JOG] = " jog jogging trot trotting ",
    [SPRINT] = " sprint sprinting gallop galloping dash ",
};
static const char PLAIN_WORDS[] = " a action anim animation armature com cycle default f forward "
                                  "forwards fwd in inplace layer loop mixamo neutral normal place "
                                  "skin standard take with ";
static const char UNFIT_WORDS[] =
    " attack back backward backwards bwd climb climbing crawl crawling crouch crouched crouching "
    "dance dancing death die end fall falling hit jump jumping kick left lie pose punch right roll "
    "sit sitting start stop strafe strafing swim swimming to tpose turn turning up ";

static bool is_lower(char c) {
    return c >= 'a' && c <= 'z';
}

static bool is_upper(char c) {
    return c >= 'A' && c <= 'Z';
}

// Copies the next word of "Armature|SlowWalk_02", in lower case and between spaces.
static bool next_word(const char **text, char *word, size_t size) {
    const char *at = *text;
    while (*at && !is_lower(*at) && !is_upper(*at))
        at++;
    size_t length = 1;
    for (; is_lower(*at) || (is_upper(*at) && (length == 1 || is_upper(at[-1]))); at++)
        if (length + 2 < size)
            word[length++] = (char)(is_upper(*at) ? *at - 'A' + 'a' : *at);
    word[0] = word[length] = ' ';
    word[length + 1] = 0;
    *text = at;
    return length > 1;
}

Title read_title(const char *name) {
    Title title = {.role = UNNAMED};
    char word[32];
    while (next_word(&name, word, sizeof word)) {
        if (strstr(UNFIT_WORDS, word))
            return (Title){.role = UNFIT};
        Role role = IDLE;
        while (role < UNNAMED && !strstr(ROLE_WORDS[role], word))
            role++;
        if (role == UNNAMED)
            title.extra_words += !strstr(PLAIN_WORDS, word);
        else if (title.role == UNNAMED || title.role == IDLE) // as in "Standing Run"
            title.role = role;
    }
    return title;
}
