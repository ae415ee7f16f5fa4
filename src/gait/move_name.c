// Looks each word of a name up in lists, which have a space before and after each word.
#include "gait/move_name.h"

#include "gait/clip_name.h"

#include <string.h>

static const char WALK_WORDS[] = " walk walks walking ";
static const char RUN_WORDS[] = " run runs running jog jogging sprint sprinting ";
static const char STRAFE_WORDS[] = " strafe strafing sidestep sidestepping backpedal ";
static const char CROUCH_WORDS[] = " crouch crouched crouching duck ducking sneak sneaking ";
static const char JUMP_WORDS[] = " jump jumping leap takeoff ";
static const char FALL_WORDS[] = " air airborne fall falling inair midair ";
static const char LAND_WORDS[] = " land landing ";
static const char PART_WORDS[] = " begin down end enter exit start stop up ";
static const char NEUTRAL_WORDS[] =
    " action anim animation armature back backward backwards bl br bwd clip com cycle default "
    "diagonal fl forward forwards fr full fwd hard heavy high idle in inplace layer left light "
    "long loop lt mid mixamo ne neutral normal nw place reverse right rm rt se short side "
    "sideways skin soft stand standard standing step sw take with ";
static const char OTHER_WORDS[] =
    " arc attack circle climb climbing crawl crawling dance dancing death die dive dodge dying "
    "flip hit kick lie pose punch roll sit sitting slide swim swimming to tpose turn turning ";

static bool name_has_word(const char *name, const char *word) {
    char other[32];
    while (clip_name_next_word(&name, other, sizeof other))
        if (!strcmp(word, other))
            return true;
    return false;
}

MoveName parse_move_name(const char *name, const char *style) {
    MoveName parsed = {0};
    bool is_neutral;
    const struct {
        const char *words;
        bool *found;
    } lists[] = {
        {WALK_WORDS, &parsed.walks},     {RUN_WORDS, &parsed.runs},
        {STRAFE_WORDS, &parsed.strafes}, {CROUCH_WORDS, &parsed.crouches},
        {JUMP_WORDS, &parsed.jumps},     {FALL_WORDS, &parsed.falls},
        {LAND_WORDS, &parsed.lands},     {PART_WORDS, &parsed.is_part},
        {OTHER_WORDS, &parsed.is_other}, {NEUTRAL_WORDS, &is_neutral},
    };
    char word[32];
    while (clip_name_next_word(&name, word, sizeof word)) {
        bool is_known = strlen(word) == strlen(" L "); // a side, or which of several
        for (size_t i = 0; i < sizeof lists / sizeof *lists; i++)
            if (strstr(lists[i].words, word))
                is_known = *lists[i].found = true;
        if (!is_known && name_has_word(style, word))
            parsed.style_words++;
        else if (!is_known)
            parsed.extra_words++;
    }
    return parsed;
}
