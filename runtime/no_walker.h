/* What the joined lope.c has in the walker's place under LOPE_NO_WALKER: a file's gait is skipped,
 * and its clips load as ever. */
#include "gait.h"
#include "unpack.h"

lope_gait *lope_read_gait(lope_reader *reader) {
    (void)reader;
    return NULL;
}

bool lope_finish_gait(const lope_character *character, lope_gait *gait) {
    (void)character;
    (void)gait;
    return true;
}
