// Splits a clip's name into words, and looks them up in lists.
#include "gait/clip_name.h"

#include <string.h>

// Each list has a space before and after each word.
static const char *const KIND_WORDS[LOCOMOTION_UNKNOWN] = {
    [LOCOMOTION_IDLE] = " idle idling stand standing survey breathe breathing ",
    [LOCOMOTION_WALK] = " walk walks walking walkcycle stroll strolling ",
    [LOCOMOTION_RUN] = " run runs running runcycle ",
    [LOCOMOTION_JOG] = " jog jogging trot trotting ",
    [LOCOMOTION_SPRINT] = " sprint sprinting gallop galloping dash ",
};
static const char NEUTRAL_WORDS[] =
    " a action anim animation armature com cycle default f forward "
    "forwards fwd in inplace layer loop mixamo neutral normal place "
    "skin standard take with ";
static const char OTHER_MOVE_WORDS[] =
    " attack back backward backwards bwd climb climbing crawl crawling crouch crouched crouching "
    "dance dancing death die end fall falling hit jump jumping kick land landing left lie "
    "pose punch right roll sidestep sideways sit sitting start stop strafe strafing swim swimming to tpose turn turning up ";

static bool is_lower(char c) {
    return c >= 'a' && c <= 'z';
}

static bool is_upper(char c) {
    return c >= 'A' && c <= 'Z';
}

bool clip_name_next_word(const char **text, char *word, size_t size) {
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

ParsedClipName parse_clip_name(const char *name) {
    ParsedClipName parsed = {.kind = LOCOMOTION_UNKNOWN};
    char word[32];
    while (clip_name_next_word(&name, word, sizeof word)) {
        if (strstr(OTHER_MOVE_WORDS, word))
            return (ParsedClipName){.kind = LOCOMOTION_OTHER};
        Locomotion kind = LOCOMOTION_IDLE;
        while (kind < LOCOMOTION_UNKNOWN && !strstr(KIND_WORDS[kind], word))
            kind++;
        if (kind == LOCOMOTION_UNKNOWN)
            parsed.extra_words += !strstr(NEUTRAL_WORDS, word);
        else if (parsed.kind == LOCOMOTION_UNKNOWN ||
                 parsed.kind == LOCOMOTION_IDLE) // as in "Standing Run"
            parsed.kind = kind;
    }
    return parsed;
}
